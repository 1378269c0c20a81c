//! Keeps every rigid body that moves: where it is, its size and its velocity.

use avian3d::prelude::*;
use bevy::{math::Affine3A, prelude::*};
use setpiece::snapshot::BodyState;

use super::{KeepInWorld, PlacedByMechanic, roster::frame_of};

struct BodiesPlugin;

crate::base::plugin!(BodiesPlugin, build);

pub fn plugin(app: &mut App) {
    app.add_plugins(BodiesPlugin);
}

fn build(app: &mut App) {
    app.keep_in_world::<RigidBody, _>("body", take_if_loose, give);
}

fn take_if_loose(world: &World, entity: Entity) -> Option<BodyState> {
    let body = world.entity(entity);
    if body.get::<RigidBody>()?.is_static() || body.contains::<PlacedByMechanic>() {
        return None;
    }
    take(world, entity)
}

pub fn take(world: &World, entity: Entity) -> Option<BodyState> {
    let body = world.get_entity(entity).ok()?;
    let (_, mut rotation, mut position) = frame_of(world, entity).to_scale_rotation_translation();
    // Its `Transform` is drawn between two steps. One that Avian has not seen yet has nothing else.
    if let (Some(stepped), Some(turned)) = (body.get::<Position>(), body.get::<Rotation>())
        && *stepped != Position::PLACEHOLDER
        && *turned != Rotation::PLACEHOLDER
    {
        position = stepped.0;
        rotation = turned.0;
    }
    let state = BodyState {
        position,
        rotation,
        scale: body.get::<Transform>()?.scale,
        linear: body.get::<LinearVelocity>().map_or(Vec3::ZERO, |velocity| velocity.0),
        angular: body.get::<AngularVelocity>().map_or(Vec3::ZERO, |velocity| velocity.0),
    };
    let is_finite =
        [position, state.scale, state.linear, state.angular].iter().all(|vector| vector.is_finite());
    (is_finite && rotation.is_normalized()).then(|| state.limited())
}

pub fn give(world: &mut World, entity: Entity, state: BodyState) {
    let Some(&was) = world.get::<Transform>(entity) else { return };
    let parent =
        world.get::<ChildOf>(entity).map_or(Affine3A::IDENTITY, |child| frame_of(world, child.parent()));
    let transform = Transform {
        translation: parent.inverse().transform_point3(state.position),
        rotation: parent.to_scale_rotation_translation().1.inverse() * state.rotation,
        // Only the level can mirror it: a mirrored box has a negative mass.
        scale: state.scale.copysign(was.scale),
    };
    if transform.is_finite() {
        world.entity_mut(entity).insert((
            transform,
            Position(state.position),
            Rotation(state.rotation),
            LinearVelocity(state.linear),
            AngularVelocity(state.angular),
        ));
        // One that Avian has not seen yet has no island to wake.
        _ = WakeBody(entity).apply(world);
    }
}
