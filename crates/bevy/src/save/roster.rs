//! Tells the core's roster of the entities that come and go.

use std::collections::BTreeMap;

use bevy::{math::Affine3A, prelude::*};
use serde::{Deserialize, Serialize};
use setpiece::{
    snapshot::{self, Identity, Origin},
    world::SurfaceId,
};

use crate::{entity_of, seat::Seat, surface_of, viewer::Viewer};

#[derive(Resource, Default, Deref, DerefMut)]
pub struct Roster {
    #[deref]
    core: snapshot::Roster,
    newcomers: Vec<Newcomer>,
    batches: u64,
    /// Whether an entity has come, or has got a kind of state, since a snapshot's states were last given.
    pub(super) has_news: bool,
    has_departures: bool,
}

struct Newcomer {
    entity: Entity,
    has_state: bool,
}

/// On each entity that is in the roster.
#[derive(Component)]
pub struct Enrolled {
    is_player: bool,
}

/// On an entity that a plugin has made for a level: what a snapshot knows it by, and that level's root.
#[derive(Component)]
pub struct SavedAs {
    pub name: String,
    pub scene: Entity,
}

pub fn notice_name(named: On<Insert, Name>, mut roster: ResMut<Roster>) {
    roster.newcomers.push(Newcomer { entity: named.entity, has_state: false });
}

pub fn notice_owner<C: Component>(added: On<Add, C>, mut roster: ResMut<Roster>) {
    roster.newcomers.push(Newcomer { entity: added.entity, has_state: true });
}

pub fn notice_despawn(
    despawned: On<Despawn, Enrolled>,
    members: Query<&Enrolled>,
    mut roster: ResMut<Roster>,
) {
    let id = surface_of(despawned.entity);
    if members.get(despawned.entity).is_ok_and(|member| member.is_player) {
        roster.forget(id);
    } else {
        roster.remove(id);
    }
    roster.has_departures = true;
}

fn lineage(world: &World, entity: Entity) -> impl Iterator<Item = EntityRef<'_>> {
    let first = world.get_entity(entity).ok();
    std::iter::successors(first, |child| world.get_entity(child.get::<ChildOf>()?.parent()).ok())
}

/// The seat of a player's character.
fn seat_of(entity: EntityRef) -> Option<Seat> {
    #[cfg(feature = "character")]
    if entity.contains::<crate::character::PlayerControls>() {
        return Some(entity.get::<Seat>().copied().unwrap_or_default());
    }
    entity.get::<Seat>().copied().filter(|_| !entity.contains::<Camera>())
}

/// Whether an entity is a player, or is carried by one.
pub fn is_players(world: &World, entity: Entity) -> bool {
    let is_a_body = |entity: Entity| {
        world.contains_resource::<crate::viewer::Sightline>()
            && Seat::all(world).any(|seat| seat.get::<crate::viewer::Sightline>(world).body == Some(entity))
    };
    lineage(world, entity)
        .any(|member| seat_of(member).is_some() || member.contains::<Viewer>() || is_a_body(member.id()))
}

/// Where an entity is in the world, which its `GlobalTransform` may not say yet.
pub fn frame_of(world: &World, entity: Entity) -> Affine3A {
    let mut frame = Affine3A::IDENTITY;
    for transform in lineage(world, entity).filter_map(|member| member.get::<Transform>()) {
        frame = transform.compute_affine() * frame;
    }
    frame
}

/// Adds the entities that have come since the last call.
pub fn enrol(world: &mut World) {
    let is_due = |roster: &Roster| roster.has_departures || !roster.newcomers.is_empty();
    if !world.get_resource::<Roster>().is_some_and(is_due) {
        return;
    }
    let mut roster = std::mem::take(&mut *world.resource_mut::<Roster>());
    if std::mem::take(&mut roster.has_departures) {
        // What went with its whole scene was not taken out of it.
        roster.retain_gone(|scene| scene.is_none_or(|root| world.get_entity(entity_of(root)).is_ok()));
    }
    roster.batches += 1;
    let mut enrolled = Vec::new();
    for Newcomer { entity, has_state } in std::mem::take(&mut roster.newcomers) {
        let Ok(member) = world.get_entity(entity) else { continue };
        let saved_as = member.get::<SavedAs>();
        let root = lineage(world, entity).skip(1).find(|ancestor| ancestor.contains::<WorldAssetRoot>());
        let scene = saved_as.map(|saved_as| saved_as.scene).or(root.map(|root| root.id()));
        // A glTF node's meshes have names, and so may the UI, but neither is a thing in the level.
        let is_a_detail = member.contains::<Node>() || (root.is_some() && member.contains::<Mesh3d>());
        if is_a_detail && !has_state {
            continue;
        }
        let name = match (saved_as, member.get::<Name>(), seat_of(member)) {
            (Some(saved_as), ..) => saved_as.name.clone(),
            (None, Some(name), _) => name.to_string(),
            (None, None, Some(Seat(number))) => format!("seat {number}"),
            (None, None, None) => String::new(),
        };
        roster.has_news = true;
        if roster.identity(surface_of(entity)).is_none_or(|identity| identity.name != name) {
            let identity = Identity::new(name, frame_of(world, entity).translation.into());
            roster.core.add(surface_of(entity), identity, scene.map(surface_of), roster.batches);
            enrolled.push((entity, Enrolled { is_player: is_players(world, entity) }));
        }
    }
    *world.resource_mut::<Roster>() = roster;
    _ = world.try_insert_batch(enrolled);
}

pub fn gone(world: &World) -> BTreeMap<String, Origin> {
    world.get_resource::<Roster>().map(|roster| roster.gone()).unwrap_or_default()
}

/// A state that names other entities, with what each of those is known by in any run.
#[derive(Serialize, Deserialize)]
pub struct Linked<T> {
    state: T,
    links: Vec<Option<Identity>>,
}

impl<T> Linked<T> {
    pub fn new(mut state: T, surfaces: fn(&mut T) -> Vec<&mut SurfaceId>, world: &World) -> Self {
        let roster = world.resource::<Roster>();
        let mut links = Vec::new();
        for surface in surfaces(&mut state) {
            // Fixed scenery with no name is not worth finding again, and is easily mistaken.
            let identity = roster
                .identity(*surface)
                .filter(|identity| !identity.name.is_empty() || is_loose(world, *surface));
            links.push(identity.cloned());
            *surface = SurfaceId(0);
        }
        Self { state, links }
    }

    /// The state, with this run's entities. One that is not there is as one that has been despawned.
    pub fn resolve(mut self, surfaces: fn(&mut T) -> Vec<&mut SurfaceId>, world: &World) -> T {
        let roster = world.resource::<Roster>();
        let mut links = self.links.into_iter();
        for surface in surfaces(&mut self.state) {
            let find = |identity: Identity| {
                roster.find(&identity, |id| !identity.name.is_empty() || is_loose(world, id))
            };
            *surface = match links.next().flatten() {
                Some(identity) => find(identity).unwrap_or(surface_of(Entity::PLACEHOLDER)),
                None => SurfaceId::SCENERY,
            };
        }
        self.state
    }
}

/// Whether an entity moves, or a hand can hold it.
fn is_loose(world: &World, id: SurfaceId) -> bool {
    let Ok(entity) = world.get_entity(entity_of(id)) else { return false };
    #[cfg(feature = "tracking")]
    if entity.contains::<crate::tracking::Grabbable>() {
        return true;
    }
    #[cfg(feature = "character")]
    if let Some(body) = entity.get::<avian3d::prelude::RigidBody>() {
        return !body.is_static();
    }
    entity.contains::<Transform>()
}
