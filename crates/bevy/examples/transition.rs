//! An artifact under glass. Look at it, and you shrink into it and come out in the far corner.

mod lab;

use bevy::prelude::*;
use bevy_setpiece::{
    gaze::GazeTarget,
    hole::{Hole, HolePlugin},
    transition::{GazeTransition, TransitionPlugin},
};
use lab::{Blocks, SLATE};

fn main() -> AppExit {
    lab::app("Rest your eyes on what is under the glass")
        .add_plugins((HolePlugin, TransitionPlugin))
        .add_systems(Startup, furnish)
        .run()
}

fn furnish(mut blocks: Blocks, floor: Single<Entity, (With<Name>, With<Mesh3d>)>) {
    blocks.commands.spawn(Hole { surface: Some(*floor), ..default() });
    blocks.spawn(vec3(1.2, 0.1, 1.2), Vec3::Y * -0.45, SLATE);
    let glass =
        Some(blocks.spawn(vec3(1.05, 0.02, 1.05), Vec3::Y * 0.01, Color::srgba(0.6, 0.85, 1.0, 0.25)).id());
    let to = Some(
        blocks.commands.spawn(Transform::from_xyz(-3.0, 0.0, -3.0).looking_at(Vec3::ZERO, Vec3::Y)).id(),
    );
    blocks
        .spawn(Vec3::splat(0.25), Vec3::Y * -0.2, Color::srgb(0.95, 0.7, 0.2))
        .insert((GazeTransition { to, glass, ..default() }, GazeTarget::default()));
}
