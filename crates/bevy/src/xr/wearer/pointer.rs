//! The ray with which a hand points at a puzzle.

use bevy::prelude::*;
use setpiece::Side;

use super::{glow, prop, put};
use crate::{tracking::Hands, viewer::HandPointer};

/// Metres.
const BEAM_WIDTH: f32 = 0.003;

#[derive(Component)]
pub struct Beam;

pub fn spawn(assets: Res<AssetServer>, mut commands: Commands) {
    let mesh = Mesh::from(Cuboid::new(BEAM_WIDTH, BEAM_WIDTH, 1.0)).translated_by(Vec3::NEG_Z * 0.5);
    commands.spawn((Beam, prop(&assets.add(mesh), &glow(&assets, Color::srgb(1.0, 0.9, 0.6)))));
}

/// The hand whose trigger was last down points, and at first the right.
pub fn aim(hands: Res<Hands>, mut pointer: ResMut<HandPointer>, mut last_side: Local<Option<Side>>) {
    let mut side = last_side.unwrap_or(Side::Right);
    let (hand, other) = (&hands.0[side], &hands.0[side.other()]);
    if other.pose.is_some() && (hand.pose.is_none() || other.trigger && !hand.trigger) {
        side = side.other();
    }
    *last_side = Some(side);
    let hand = &hands.0[side];
    pointer.ray = hand.pose.map(|pose| Ray3d::new(pose.translation.into(), pose.rotation * Dir3::NEG_Z));
    pointer.is_down = hand.trigger;
}

pub fn draw(beam: Single<(&mut Transform, &mut Visibility), With<Beam>>, mut pointer: ResMut<HandPointer>) {
    let length = std::mem::take(&mut pointer.drawn_length);
    let place = pointer.ray.filter(|_| length > 0.0).map(|ray| {
        Transform::from_translation(ray.origin)
            .looking_to(ray.direction, Vec3::Y)
            .with_scale(vec3(1.0, 1.0, length))
    });
    let (transform, visibility) = beam.into_inner();
    put(place, transform, visibility);
}
