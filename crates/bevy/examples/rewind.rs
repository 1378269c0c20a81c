//! A tower to knock over, and a clock that puts it back.

mod lab;

use bevy::prelude::*;
use bevy_setpiece::{
    rewind::{RewindClock, RewindPlugin, Rewindable},
    scaling::Scalable,
};
use lab::{Blocks, SLATE};

fn main() -> AppExit {
    lab::app("Topple the tower. Then hold the clock, and turn the wheel down")
        .add_plugins(RewindPlugin)
        .add_systems(Startup, furnish)
        .run()
}

fn furnish(mut blocks: Blocks, assets: Res<AssetServer>) {
    let needle = Mesh::from(Cuboid::new(0.03, 0.22, 0.02)).translated_by(vec3(0.0, 0.1, 0.06));
    let hand = blocks
        .commands
        .spawn((Mesh3d(assets.add(needle)), MeshMaterial3d(assets.add(StandardMaterial::from(Color::BLACK)))))
        .id();
    let face = RewindClock { hands: vec![hand], ..default() };
    let clock = Some(
        blocks
            .spawn(vec3(0.5, 0.5, 0.1), vec3(0.9, 1.3, 1.0), Color::srgb(0.95, 0.9, 0.8))
            .insert(face)
            .add_child(hand)
            .id(),
    );
    for storey in 0..5_u8 {
        blocks
            .spawn(Vec3::splat(0.4), vec3(-0.5, 0.2 + 0.4 * f32::from(storey), -0.5), SLATE)
            .insert((Scalable::default(), Rewindable { clock }));
    }
}
