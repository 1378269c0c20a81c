//! Blocks to grow and shrink: one with a load on it, and one under a shelf.

mod lab;

use bevy::prelude::*;
use bevy_setpiece::{avian3d::prelude::RigidBody, scaling::Scalable};
use lab::{Blocks, SLATE};

fn main() -> AppExit {
    lab::app("The left block lifts its load, and the right one stops at the shelf")
        .add_systems(Startup, furnish)
        .run()
}

fn furnish(mut blocks: Blocks) {
    for middle in [vec3(-1.2, 0.25, -1.0), vec3(0.0, 0.25, -0.5), vec3(1.6, 0.25, -1.0)] {
        blocks.spawn(Vec3::splat(0.5), middle, SLATE).insert(Scalable::default());
    }
    blocks
        .spawn(Vec3::splat(0.25), vec3(-1.2, 0.63, -1.0), Color::srgb(0.9, 0.7, 0.3))
        .insert(Scalable::default());
    blocks
        .spawn(vec3(3.0, 0.1, 1.6), vec3(2.5, 1.15, -1.0), Color::srgb(0.4, 0.28, 0.2))
        .insert(RigidBody::Static);
}
