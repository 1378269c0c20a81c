//! Joins the map to the levels that `LevelPlugin` runs.

use bevy::{ecs::system::SystemParam, prelude::*};
use setpiece_level::Level;

use super::{ActiveMap, Explorer, MapSource, scene::Spawned};
use crate::level::{LevelReady, LevelRoot, LevelState, LevelThing, Loading, PlainMesh};

/// The id of the marker of each thing in each level. It is empty when they have to be found again.
#[derive(Resource, Default)]
pub struct MarkerIds(Vec<(Entity, Vec<Option<String>>)>);

pub fn plugin(app: &mut App) {
    app.init_resource::<MarkerIds>().add_observer(begin).add_observer(end);
}

fn begin(_: On<LevelReady>, mut ids: ResMut<MarkerIds>, mut spawned: ResMut<Spawned>) {
    ids.0.clear();
    spawned.reloaded = true;
}

/// When the last level goes, so does a map that was baked from it, and the next level begins in fog.
fn end(
    _: On<Despawn, LevelState>,
    levels: Query<(), With<LevelState>>,
    explorers: Query<&Explorer>,
    mut ids: ResMut<MarkerIds>,
    mut active: ResMut<ActiveMap>,
) {
    ids.0.clear();
    let is_last = levels.count() == 1;
    if is_last && explorers.iter().any(|explorer| matches!(explorer.source, MapSource::Scene(_))) {
        active.replace(ActiveMap::default());
    }
}

#[derive(SystemParam)]
pub struct RunningLevels<'w, 's> {
    levels: Query<'w, 's, (Entity, &'static LevelState, Has<LevelRoot>)>,
    loading: Query<'w, 's, (), With<Loading>>,
    drawn: Query<'w, 's, (), Or<(With<LevelThing>, With<PlainMesh>)>>,
}

impl RunningLevels<'_, '_> {
    /// Whether a level's file has yet to load.
    pub fn is_loading(&self) -> bool {
        !self.loading.is_empty()
    }

    /// Whether an entity is the root of a level, whose things are then known.
    pub fn is_root(&self, entity: Entity) -> bool {
        self.levels.contains(entity)
    }

    /// Whether an entity only draws what [`add_to`](Self::add_to) gives.
    pub fn draws(&self, entity: Entity) -> bool {
        self.drawn.contains(entity)
    }

    /// Adds each level's things as they began, wherever they have moved since, and the geometry of those that have no scene.
    pub fn add_to(&self, whole: &mut Level) {
        for (_, state, has_no_scene) in self.levels.iter().sort::<Entity>() {
            let level = state.level();
            whole.things.extend_from_slice(&level.things);
            if has_no_scene {
                whole.triangles.extend(&level.triangles);
                whole.walker = level.walker;
            }
        }
    }

    /// The ids that a bake of all the levels together gives.
    fn marker_ids(&self) -> Vec<(Entity, Vec<Option<String>>)> {
        let mut whole = Level::default();
        for (_, state, _) in self.levels.iter().sort::<Entity>() {
            whole.things.extend_from_slice(&state.level().things);
        }
        let mut ids = whole.marker_ids().into_iter();
        let levels = self.levels.iter().sort::<Entity>();
        levels
            .map(|(root, state, _)| (root, ids.by_ref().take(state.level().things.len()).collect()))
            .collect()
    }
}

pub fn follow_markers(running: RunningLevels, mut ids: ResMut<MarkerIds>, mut active: ResMut<ActiveMap>) {
    if ids.0.is_empty() {
        ids.0 = running.marker_ids();
    }
    for (root, ids) in &ids.0 {
        if let Ok((_, level, _)) = running.levels.get(*root) {
            active.markers.follow(level.logic(), level.state(), ids);
        }
    }
}
