//! Sets each finger's motors to the core's curl.

use avian3d::prelude::*;
use bevy::prelude::*;
use setpiece::{
    hand::{CurlInput, Curls},
    world::Placement,
};

use super::{Grip, HandTarget, build::Fingers, drive::Driver};

const MOTOR: MotorModel = MotorModel::SpringDamper { frequency: 20.0, damping_ratio: 1.0 };

pub fn curl(
    mut hands: Query<(&mut Fingers, &HandTarget, &Grip, &Driver, &Position, &Rotation)>,
    mut joints: Query<&mut RevoluteJoint>,
    loads: Query<&RigidBodyColliders>,
    colliders: Query<(&Collider, &Position, &Rotation), Without<Sensor>>,
    time: Res<Time>,
) {
    for (fingers, target, grip, driver, position, rotation) in &mut hands {
        let Fingers { anatomy, phalanges, joints: hinges, curls, .. } = fingers.into_inner();
        let load = grip.held().and_then(|body| loads.get(body).ok());
        let gap_to_load = |point: Vec3| {
            let solids = colliders.iter_many(load.into_iter().flat_map(RigidBodyColliders::iter));
            solids
                .map(|(solid, at, turn)| solid.distance_to_point(*at, *turn, point, true))
                .fold(f32::MAX, f32::min)
        };
        let palm = Placement { position: position.0, rotation: rotation.0 };
        let input = CurlInput { anatomy: *anatomy, phalanges, palm, grip: target.grip };
        curls.step(&input, time.delta_secs(), gap_to_load);

        let motor =
            AngularMotor::new(MOTOR).with_max_torque(Curls::torque(&driver.config, anatomy, &driver.drive));
        for (&hinge, angle) in hinges.iter().zip(curls.angles(phalanges)) {
            if let Ok(mut joint) = joints.get_mut(hinge) {
                joint.motor = motor.with_target_position(angle);
            }
        }
    }
}
