//! Joins the map to the levels that `LevelPlugin` runs.

use bevy::{ecs::system::SystemParam, prelude::*};
use setpiece_level::{Level, Thing};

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

    /// Whether an entity only draws what a level knows of already.
    pub fn draws(&self, entity: Entity) -> bool {
        self.drawn.contains(entity)
    }

    /// Adds the fixed triangles of the levels that have no scene, and takes their walker.
    pub fn add_geometry(&self, whole: &mut Level) {
        for (_, state, has_no_scene) in &self.levels {
            if has_no_scene {
                whole.triangles.extend(&state.level().triangles);
                whole.walker = state.level().walker;
            }
        }
    }

    /// Adds each level's things as they began, wherever they have moved since.
    pub fn add_things(&self, whole: &mut Level) {
        for (_, state, _) in self.levels.iter().sort::<Entity>() {
            let first = whole.things.len();
            for thing in &state.level().things {
                whole.things.push(Thing { carrier: thing.carrier.map(|id| first + id), ..thing.clone() });
            }
        }
    }

    /// The ids that a bake of all the levels together gives.
    fn marker_ids(&self) -> Vec<(Entity, Vec<Option<String>>)> {
        let mut whole = Level::default();
        self.add_things(&mut whole);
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
