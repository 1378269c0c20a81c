//! A round hole and a glazed rectangular one, in a floor whose mesh is a plain box.

mod lab;

use bevy::prelude::*;
use bevy_setpiece::{
    hole::{Hole, HolePlugin},
    scaling::Scalable,
};
use lab::{Blocks, SLATE};

fn main() -> AppExit {
    lab::app("Carry the block over a hole, and watch its shadow fall in")
        .add_plugins(HolePlugin)
        .add_systems(Startup, furnish)
        .run()
}

fn furnish(mut blocks: Blocks, floor: Single<Entity, (With<Name>, With<Mesh3d>)>) {
    let round = Hole { surface: Some(*floor), depth: 0.5, ..default() };
    let glazed = Hole {
        is_round: false,
        half_size: vec2(0.6, 0.45),
        glass: Some(Color::srgba(0.6, 0.85, 1.0, 0.2)),
        ..round
    };
    for (hole, x) in [(round, -0.8), (glazed, 0.8)] {
        blocks.commands.spawn((hole, Transform::from_xyz(x, 0.0, 0.5)));
        blocks.spawn(vec3(1.4, 0.1, 1.4), vec3(x, -0.55, 0.5), Color::srgb(0.25, 0.4, 0.25));
        blocks.spawn(Vec3::splat(0.22), vec3(x, -0.39, 0.3), Color::srgb(0.95, 0.7, 0.2));
    }
    blocks.spawn(Vec3::splat(0.4), vec3(-0.25, 0.2, 0.9), SLATE).insert(Scalable::default());
}
