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
    (colliders, bodies): (Query<(&Collider, &ColliderOf, &Position, &Rotation), Solid>, Query<&RigidBody>),
    (space, time): (SpatialQuery, Res<Time>),
    mut events: MessageWriter<HandEvent>,
    mut commands: Commands,
) {
    for (palm, hand, target, driver, position, rotation, mut grip) in &mut hands {
        let is_closed = target.grip > 0.5;
        grip.closed_for = if is_closed { grip.closed_for + time.delta_secs() } else { 0.0 };
        if let Some([body, joint]) = grip.held {
            if !is_closed || driver.drive.slip.is_some() || !bodies.get(body).is_ok_and(RigidBody::is_dynamic)
            {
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
            let loose = colliders.iter_many(near).filter(|(_, of, ..)| {
                bodies.get(of.body).is_ok_and(RigidBody::is_dynamic) && Some(of.body) != hand.owner
            });
            let distances = loose
                .map(|(collider, of, at, turn)| (collider.distance_to_point(*at, *turn, cup, true), of.body));
            if let Some((_, body)) = distances.min_by(|a, b| a.0.total_cmp(&b.0)) {
                let joint = FixedJoint::new(palm, body).with_anchor(position.0).with_basis(rotation.0);
                // With `JointCollisionDisabled` on bodies that touch, Avian 0.7 corrupts their island and panics.
                grip.held = Some([body, commands.spawn((PartOf(palm), joint)).id()]);
                events.write(HandEvent::Grabbed(palm, body));
            }
        }
    }
}
