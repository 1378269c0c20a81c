//! Sockets that take a thing of the right size.

use avian3d::prelude::*;
use bevy::prelude::*;
use setpiece::{curves::damping, parts::fit};

use super::{Misfit, PartEvent};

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
        Self { takes: Vec::new(), size: 1.0, tolerance: 0.2, reach: 0.35 }
    }
}

/// What a [`Socket`] has made of what is near it.
#[derive(Component, Debug, Clone, Copy, Default)]
pub struct SocketState(Option<(Entity, Result<(), Misfit>)>);

impl SocketState {
    /// What it has taken.
    pub fn filled(&self) -> Option<Entity> {
        self.0.filter(|(_, fit)| fit.is_ok()).map(|(thing, _)| thing)
    }
}

pub fn take(
    mut sockets: Query<(Entity, &Socket, &GlobalTransform, &mut SocketState)>,
    (mut things, colliders): (
        Query<(Entity, &RigidBody, &RigidBodyColliders, &mut Transform)>,
        Query<(&Collider, &Position, &Rotation)>,
    ),
    time: Res<Time>,
    mut events: MessageWriter<PartEvent>,
    mut commands: Commands,
) {
    for (entity, socket, place, mut state) in &mut sockets {
        if let Some((thing, .., mut own)) = state.filled().and_then(|thing| things.get_mut(thing).ok()) {
            let (share, size) = (damping(9.0, time.delta_secs()), Vec3::splat(socket.size));
            let is_askew = own.rotation.angle_between(place.rotation()) > 0.01;
            if is_askew || own.translation.distance(place.translation()) + own.scale.distance(size) > 1e-4 {
                let (translation, rotation) = (
                    own.translation.lerp(place.translation(), share),
                    own.rotation.slerp(place.rotation(), share),
                );
                *own = Transform { translation, rotation, scale: own.scale.lerp(size, share) };
                // Avian undoes a turn of a `Transform` that is under a tenth of a degree, as the last ones are.
                commands.entity(thing).try_insert(Rotation(rotation));
            }
            continue;
        }
        // It is a little harder to leave than to come near, so that it does not refuse one thing over and over.
        let reach = socket.reach * if state.0.is_some() { 1.3 } else { 1.0 };
        let is_near = |parts: &RigidBodyColliders| {
            colliders
                .iter_many(parts.iter())
                .any(|(own, at, turn)| own.distance_to_point(*at, *turn, place.translation(), true) < reach)
        };
        let near =
            things.iter_many(&socket.takes).filter(|(_, kind, parts, _)| kind.is_dynamic() && is_near(parts));
        let tried = near
            .map(|(thing, .., own)| (thing, fit(own.scale.x, socket.size, socket.tolerance)))
            .max_by_key(|(_, fit)| fit.is_ok());
        match (std::mem::replace(&mut state.0, tried), tried) {
            (_, Some((thing, Ok(())))) => {
                commands.entity(thing).try_insert((
                    RigidBody::Kinematic,
                    LinearVelocity::ZERO,
                    AngularVelocity::ZERO,
                ));
                events.write(PartEvent::Filled(entity, thing));
            }
            (was, Some((thing, Err(why)))) if was != tried => {
                _ = events.write(PartEvent::Refused(entity, thing, why))
            }
            _ => {}
        }
    }
}
