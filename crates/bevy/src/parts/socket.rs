//! Sockets that take a thing of the right size.

use avian3d::prelude::*;
use bevy::prelude::*;
use setpiece::{
    parts::{self, Offer, SocketConfig, Verdict},
    world::Placement,
};

use super::PartEvent;
use crate::{config::Checker, entity_of, placement_of, save::Linked, surface_of};

/// Takes a dynamic body that comes near with the right scale, out of a hand too, and draws it to this entity's place.
#[derive(Component, Debug, Clone, Reflect)]
#[reflect(Component, Default)]
#[require(Transform, SocketState)]
pub struct Socket {
    /// The bodies that it is for.
    #[entities]
    pub takes: Vec<Entity>,
    /// The scale that fits.
    pub size: f32,
    /// The share by which that may be missed.
    pub tolerance: f32,
    /// Metres from a body's surface within which it is tried.
    pub reach: f32,
}

impl Default for Socket {
    fn default() -> Self {
        let SocketConfig { size, tolerance, reach } = SocketConfig::default();
        Self { takes: Vec::new(), size, tolerance, reach }
    }
}

/// What a [`Socket`] has made of what is near it.
#[derive(Component, Debug, Clone, Copy, Default)]
pub struct SocketState(parts::Socket);

impl SocketState {
    /// What it has taken.
    pub fn filled(&self) -> Option<Entity> {
        self.0.filled().map(entity_of)
    }
}

/// What keeps a thing still in its socket.
const HELD: (RigidBody, LinearVelocity, AngularVelocity) =
    (RigidBody::Kinematic, LinearVelocity::ZERO, AngularVelocity::ZERO);

#[derive(bevy::ecs::system::SystemParam)]
pub struct Things<'w, 's> {
    bodies: Query<
        'w,
        's,
        (Entity, &'static RigidBody, Option<&'static RigidBodyColliders>, &'static mut Transform),
    >,
    colliders: Query<'w, 's, (&'static Collider, &'static Position, &'static Rotation)>,
    offers: Local<'s, Vec<Offer>>,
}

impl Things<'_, '_> {
    fn offered(&mut self, socket: &Socket, point: Vec3) -> &[Offer] {
        self.offers.clear();
        for (thing, kind, parts, transform) in self.bodies.iter_many(&socket.takes) {
            let colliders = self.colliders.iter_many(parts.into_iter().flat_map(RigidBodyColliders::iter));
            let gaps =
                colliders.map(|(collider, at, turn)| collider.distance_to_point(*at, *turn, point, true));
            if kind.is_dynamic() {
                let distance = gaps.fold(f32::MAX, f32::min);
                self.offers.push(Offer { id: surface_of(thing), distance, size: transform.scale.x });
            }
        }
        &self.offers
    }
}

pub fn take(
    mut sockets: Query<(Entity, &Socket, &GlobalTransform, &mut SocketState)>,
    mut things: Things,
    time: Res<Time>,
    mut checker: Checker,
    mut events: MessageWriter<PartEvent>,
    mut commands: Commands,
) {
    for (entity, socket, place, mut state) in &mut sockets {
        let config = SocketConfig { size: socket.size, tolerance: socket.tolerance, reach: socket.reach };
        let config = checker.valid(entity, &config);
        if let Some(thing) = state.filled() {
            let Ok((.., mut transform)) = things.bodies.get_mut(thing) else {
                // What it held has been despawned.
                *state = SocketState::default();
                continue;
            };
            let lies = Placement { position: transform.translation, rotation: transform.rotation };
            if let Some((next, scale)) =
                config.draw_in(placement_of(place), lies, transform.scale, time.delta_secs())
            {
                *transform = Transform { translation: next.position, rotation: next.rotation, scale };
                // Avian undoes a turn of a `Transform` that is under a tenth of a degree, as the last ones are.
                commands.entity(thing).try_insert(Rotation(next.rotation));
            }
            continue;
        }
        match state.0.step(&config, things.offered(socket, place.translation())) {
            Some(Verdict::Filled(id)) => {
                commands.entity(entity_of(id)).try_insert(HELD);
                events.write(PartEvent::Filled(entity, entity_of(id)));
            }
            Some(Verdict::Refused(id, misfit)) => {
                _ = events.write(PartEvent::Refused(entity, entity_of(id), misfit))
            }
            None => {}
        }
    }
}

pub fn save(world: &World, entity: Entity) -> Option<Linked<parts::Socket>> {
    Some(Linked::new(world.get::<SocketState>(entity)?.0, parts::Socket::surfaces_mut, world))
}

pub fn restore(world: &mut World, entity: Entity, saved: Linked<parts::Socket>) {
    let state = SocketState(saved.resolve(parts::Socket::surfaces_mut, world));
    let earlier = world.get::<SocketState>(entity).and_then(SocketState::filled);
    if let Some(mut thing) = earlier.and_then(|thing| world.get_entity_mut(thing).ok()) {
        thing.insert(RigidBody::Dynamic);
    }
    if let Some(mut thing) = state.filled().and_then(|thing| world.get_entity_mut(thing).ok()) {
        thing.insert(HELD);
    }
    world.entity_mut(entity).insert(state);
}
