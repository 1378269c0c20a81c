//! Curls the fingers, round a load if there is one.
//!
//! Each joint's motor is set to the angle at which its finger would just touch the load. Motors that
//! simply pushed would sink the light fingers into it, and ones that listened to contacts would shake.

use avian3d::prelude::*;
use bevy::prelude::*;

use super::{Grip, HandTarget, Parts, PhysicsHand, build::FINGER_RADIUS, drive::Driver};

/// How far the fingers of an open hand are bent, and how far they close in a second, as shares of a fist.
const AT_EASE: f32 = 0.06;
const CLOSING: f32 = 6.0;

/// On a finger's joint.
#[derive(Component, Clone, Copy)]
pub struct Knuckle {
    /// Where it is on the bone before it, and from the middle of its own bone back to it.
    pub frame: Isometry3d,
    pub half: Vec3,
    /// Its angle in a fist, and the share of that which its motor is set to.
    pub fist: f32,
    pub curl: f32,
    /// Whether it is its finger's first.
    pub is_root: bool,
}

/// Whether a finger's bones, from one on, are clear of the load.
fn is_clear(
    palm: Isometry3d,
    finger: &[(Entity, Knuckle)],
    first: usize,
    is_free: impl Fn(Vec3) -> bool,
) -> bool {
    let bones = finger.iter().scan(palm, |bone, (_, knuckle)| {
        let bend = Isometry3d::from_rotation(Quat::from_rotation_x(-knuckle.fist * knuckle.curl));
        *bone = *bone * knuckle.frame * bend * Isometry3d::from_translation(-knuckle.half);
        Some([0.5, 0.0, -0.5, -1.0].map(|along| bone.transform_point(knuckle.half * along).into()))
    });
    bones.skip(first).flatten().all(is_free)
}

type Curled = (
    &'static PhysicsHand,
    &'static HandTarget,
    &'static Parts,
    &'static Grip,
    &'static Driver,
    &'static Position,
    &'static Rotation,
);

pub fn curl(
    hands: Query<Curled>,
    mut joints: Query<(Entity, &mut RevoluteJoint, &mut Knuckle)>,
    (loads, colliders): (
        Query<&RigidBodyColliders>,
        Query<(&Collider, &Position, &Rotation), Without<Sensor>>,
    ),
    time: Res<Time>,
    mut knuckles: Local<Vec<(Entity, Knuckle)>>,
) {
    for (hand, target, parts, grip, driver, position, rotation) in &hands {
        let (palm, load) =
            (Isometry3d::new(position.0, rotation.0), grip.held().and_then(|body| loads.get(body).ok()));
        let is_free = |point: Vec3| {
            let mut solids = colliders.iter_many(load.into_iter().flat_map(|load| load.iter()));
            solids.all(|(solid, at, turn)| {
                solid.distance_to_point(*at, *turn, point, true) > FINGER_RADIUS * hand.size * 0.95
            })
        };
        knuckles.extend(joints.iter_many(parts.iter()).map(|(joint, _, knuckle)| (joint, *knuckle)));
        for finger in knuckles.chunk_by_mut(|_, (_, next)| !next.is_root) {
            for index in 0..finger.len() {
                let (was, stride) = (finger[index].1.curl, CLOSING * time.delta_secs());
                // The last tries open it, for a finger that was already in the load.
                for share in [1.0, 0.3, 0.0, -0.3, -1.0] {
                    finger[index].1.curl = (was + share * stride).min(target.grip).clamp(AT_EASE, 1.0);
                    if is_clear(palm, finger, index, is_free) {
                        break;
                    }
                }
            }
        }
        // A limp finger keeps a trace of tone, or it would swing for ever.
        let torque = driver.config.finger_torque * hand.size * driver.drive.vigour.max(0.01);
        let motor = AngularMotor::new(MotorModel::SpringDamper { frequency: 20.0, damping_ratio: 1.0 })
            .with_max_torque(torque);
        for (joint, knuckle) in knuckles.drain(..) {
            if let Ok((_, mut joint, mut own)) = joints.get_mut(joint) {
                (joint.motor, *own) = (motor.with_target_position(knuckle.fist * knuckle.curl), knuckle);
            }
        }
    }
}
