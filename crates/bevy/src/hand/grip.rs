//! Taking hold, and letting go.

use avian3d::prelude::*;
use bevy::prelude::*;

use super::{HandEvent, HandTarget, PartOf, PhysicsHand, build::PALM, drive::Driver};
use crate::world::Role;

/// The middle and the radius of the space that the fingers close on, for an adult's hand.
const CUP: (Vec3, f32) = (vec3(0.0, -PALM.y / 2.0 - 0.01, -0.025), 0.05);
/// Seconds after closing in which it still takes hold. After that it is a fist, and things do not stick to it.
const CLOSING: f32 = 0.2;

/// What a hand holds.
#[derive(Component, Debug, Default)]
pub struct Grip {
    /// The body, and the joint to it.
    held: Option<[Entity; 2]>,
    closed_for: f32,
}

impl Grip {
    /// The body in the hand.
    pub fn held(&self) -> Option<Entity> {
        self.held.map(|[body, _]| body)
    }
}

type Holder = (
    Entity,
    &'static PhysicsHand,
    &'static HandTarget,
    &'static Driver,
    &'static Position,
    &'static Rotation,
    &'static mut Grip,
);
type Solid = (Without<Role>, Without<Sensor>);

pub fn grip(
    mut hands: Query<Holder>,
    colliders: Query<(&Collider, &ColliderOf, &Position, &Rotation), Solid>,
    bodies: Query<(&RigidBody, &Rotation), Without<RigidBodyDisabled>>,
    (space, time): (SpatialQuery, Res<Time>),
    mut events: MessageWriter<HandEvent>,
    mut commands: Commands,
) {
    let loose_turn = |body| bodies.get(body).ok().filter(|own| own.0.is_dynamic()).map(|own| own.1.0);
    for (palm, hand, target, driver, position, rotation, mut grip) in &mut hands {
        let is_closed = target.grip > 0.5;
        grip.closed_for = if is_closed { grip.closed_for + time.delta_secs() } else { 0.0 };
        if let Some([body, joint]) = grip.held {
            if !is_closed || driver.drive.slip.is_some() || loose_turn(body).is_none() {
                (grip.held, grip.closed_for) = (None, grip.closed_for.max(CLOSING) * f32::from(is_closed));
                commands.entity(joint).try_despawn();
                events.write(
                    driver
                        .drive
                        .slip
                        .map_or(HandEvent::Released(palm, body), |slip| HandEvent::Slipped(palm, body, slip)),
                );
            }
        } else if is_closed && grip.closed_for < CLOSING && !target.is_limp {
            let (cup, filter) = (
                position.0 + rotation.0 * CUP.0 * hand.size,
                SpatialQueryFilter::from_mask(hand.layers.filters),
            );
            let near =
                space.shape_intersections(&Collider::sphere(CUP.1 * hand.size), cup, Quat::IDENTITY, &filter);
            let others = colliders.iter_many(near).filter(|(_, of, ..)| Some(of.body) != hand.owner);
            let loose = others.filter_map(|(collider, of, at, turn)| {
                Some((collider.distance_to_point(*at, *turn, cup, true), of.body, loose_turn(of.body)?))
            });
            if let Some((_, body, turn)) = loose.min_by(|a, b| a.0.total_cmp(&b.0)) {
                // Avian 0.7 makes a basis local in the wrong order, so `with_basis` would twist the load.
                let joint = FixedJoint::new(palm, body)
                    .with_anchor(position.0)
                    .with_local_basis2(turn.inverse() * rotation.0);
                // With `JointCollisionDisabled` on bodies that touch, Avian 0.7 corrupts their island and panics.
                grip.held = Some([body, commands.spawn((PartOf(palm), joint)).id()]);
                events.write(HandEvent::Grabbed(palm, body));
            }
        }
    }
}
