//! Passes on the small turns of a `Transform`. Avian drops any under 0.1° in a step, and a slow turntable makes only those.

use avian3d::{
    physics_transform::{PhysicsTransformConfig, PhysicsTransformSystems},
    prelude::*,
    schedule::LastPhysicsTick,
};
use bevy::{ecs::system::SystemChangeTick, prelude::*};

/// A quaternion that differs by less than this in each number has only been rounded on its way through a matrix.
/// At 64 Hz it is a turn of under 0.02° a second.
const ROUNDING: f32 = 1e-6;

pub(crate) fn plugin(app: &mut App) {
    app.add_systems(
        FixedPostUpdate,
        pass_on_small_turns
            .in_set(PhysicsSystems::Prepare)
            .after(PhysicsTransformSystems::Propagate)
            .before(PhysicsTransformSystems::TransformToPosition),
    );
}

fn pass_on_small_turns(
    mut bodies: Query<(&RigidBody, &GlobalTransform, &mut Rotation), Changed<GlobalTransform>>,
    config: Res<PhysicsTransformConfig>,
    last_physics_step: Res<LastPhysicsTick>,
    ticks: SystemChangeTick,
) {
    if !config.transform_to_position || !config.propagate_before_physics {
        return;
    }
    for (body, transform, mut rotation) in &mut bodies {
        // As in Avian, a `Rotation` that the game has written counts for more than the `Transform`.
        let is_written = rotation.last_changed().is_newer_than(last_physics_step.0, ticks.this_run());
        if body.is_dynamic() || is_written {
            continue;
        }
        let wanted = transform.rotation();
        let is_turned =
            !wanted.abs_diff_eq(rotation.0, ROUNDING) && !wanted.abs_diff_eq(-rotation.0, ROUNDING);
        if is_turned && wanted.is_finite() {
            rotation.0 = wanted.normalize();
        }
    }
}
