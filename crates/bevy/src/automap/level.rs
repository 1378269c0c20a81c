//! Joins the map to the levels that `LevelPlugin` runs.

use bevy::{ecs::system::SystemParam, prelude::*};
use setpiece_level::{Level, Thing};

use super::{ActiveMap, scene::Spawned, source::Charting};
use crate::{
    level::{LevelReady, LevelRoot, LevelState, LevelThing, Loading, PlainMesh},
    seat::PerSeatMut,
};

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

/// When the last level goes, so does a map that was baked from it.
fn end(
    _: On<Despawn, LevelState>,
    levels: Query<(), With<LevelState>>,
    mut ids: ResMut<MarkerIds>,
    mut chartings: PerSeatMut<Charting>,
    mut maps: PerSeatMut<ActiveMap>,
) {
    ids.0.clear();
    if levels.count() > 1 {
        return;
    }
    for seat in maps.seats() {
        if chartings.get_mut(seat).end_scene() {
            maps.get_mut(seat).leave();
        }
    }
}

#[derive(SystemParam)]
pub struct RunningLevels<'w, 's> {
    levels: Query<'w, 's, (Entity, &'static LevelState, Has<LevelRoot>)>,
    names: Query<'w, 's, &'static Name>,
    loading: Query<'w, 's, (), With<Loading>>,
    drawn: Query<'w, 's, (), Or<(With<LevelThing>, With<PlainMesh>)>>,
}

impl RunningLevels<'_, '_> {
    /// Whether a level's file has yet to load.
    pub fn is_loading(&self) -> bool {
        !self.loading.is_empty()
    }

    /// What tells the levels that are running from others. None if there are none.
    pub fn name(&self) -> Option<String> {
        let mut names = Vec::new();
        for (root, state, _) in &self.levels {
            let level = state.level();
            names.push(match self.names.get(root).map(Name::as_str) {
                Ok(name) if name != LevelState::UNNAMED => name.to_owned(),
                _ => format!("{} triangles and {} things", level.triangles.len(), level.things.len()),
            });
        }
        names.sort();
        (!names.is_empty()).then(|| names.join(", "))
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

pub fn follow_markers(running: RunningLevels, mut ids: ResMut<MarkerIds>, mut maps: PerSeatMut<ActiveMap>) {
    if ids.0.is_empty() {
        ids.0 = running.marker_ids();
    }
    for (root, ids) in &ids.0 {
        if let Ok((_, level, _)) = running.levels.get(*root) {
            for seat in maps.seats() {
                // A map that has not come yet may be another level's.
                if !maps.get(seat).map().floors.is_empty() {
                    maps.get_mut(seat).markers.follow(level.logic(), level.state(), ids);
                }
            }
        }
    }
}
