//! Gives a snapshot's states to their entities, as those come.

use bevy::{asset::LoadState, prelude::*, world_serialization::WorldInstanceReady};
use setpiece::snapshot::Snapshot;

use super::{Roster, kinds, roster};
use crate::entity_of;

/// Seconds of play, with no level loading, after which what is spawned is new, and no part of the level that was saved.
const SETTLING_TIME: f32 = 1.0;

#[derive(Resource, Default)]
pub struct Pending {
    /// What waits for its entities.
    left: Snapshot,
    /// All of it, while a level is loading. It is given again then, so that nothing has run on or fallen meanwhile.
    whole: Option<Snapshot>,
    /// Seconds until the level has settled.
    unsettled: f32,
}

impl Pending {
    /// What a snapshot that is taken now must hold besides.
    pub fn held(&self) -> Snapshot {
        self.whole.as_ref().unwrap_or(&self.left).clone()
    }
}

/// On a scene or a level until it has been spawned.
#[derive(Component, Default)]
pub struct Building;

pub fn notice_scene(added: On<Add, WorldAssetRoot>, mut commands: Commands) {
    commands.entity(added.entity).try_insert(Building);
}

pub fn notice_scene_ready(ready: On<WorldInstanceReady>, mut commands: Commands) {
    if let Ok(mut root) = commands.get_entity(ready.entity) {
        root.try_remove::<Building>();
    }
}

/// A scene that has a parent is some thing's model, and no level.
fn is_level_loading(world: &mut World) -> bool {
    let mut roots = world.query_filtered::<Option<&WorldAssetRoot>, (With<Building>, Without<ChildOf>)>();
    let Some(server) = world.get_resource::<AssetServer>() else { return false };
    roots.iter(world).any(|scene| {
        scene
            .is_none_or(|scene| matches!(server.load_state(&scene.0), LoadState::Loading | LoadState::Loaded))
    })
}

pub fn begin(mut snapshot: Snapshot, world: &mut World) {
    for kind in kinds::all(world).iter().filter(|kind| kind.is_journey()) {
        kind.give_from(&mut snapshot, world);
    }
    world.flush();
    let whole = is_level_loading(world).then(|| snapshot.clone());
    world.insert_resource(Pending { left: snapshot, whole, unsettled: SETTLING_TIME });
    give(world);
}

pub fn go_on(world: &mut World) {
    let pending = world.resource::<Pending>();
    if pending.left.is_empty() && pending.whole.is_none() {
        return;
    }
    let is_loading = is_level_loading(world);
    let seconds = world.get_resource::<Time<Virtual>>().map_or(0.0, Time::delta_secs);
    let mut is_due = world.resource::<Roster>().has_news;
    let mut pending = world.resource_mut::<Pending>();
    if !is_loading {
        if let Some(whole) = pending.whole.take() {
            pending.left = whole;
            is_due = true;
        } else if pending.unsettled > 0.0 {
            pending.unsettled -= seconds;
            if pending.unsettled <= 0.0 {
                pending.left.drop_strays();
            }
        }
    }
    if is_due {
        give(world);
    }
}

fn give(world: &mut World) {
    roster::enrol(world);
    let mut left = std::mem::take(&mut world.resource_mut::<Pending>().left);
    if !left.gone.is_empty() && world.resource::<Pending>().whole.is_none() {
        let gone = world.get_resource::<Roster>().map(|roster| roster.claim_gone(&mut left.gone));
        for id in gone.unwrap_or_default() {
            if let Ok(entity) = world.get_entity_mut(entity_of(id)) {
                entity.despawn();
            }
        }
    }
    for kind in kinds::all(world) {
        kind.give_from(&mut left, world);
    }
    world.resource_mut::<Pending>().left = left;
    if let Some(mut roster) = world.get_resource_mut::<Roster>() {
        roster.has_news = false;
    }
}
