//! The cost of the vault sensor and of the character, beside plain casts.

use std::hint::black_box;

use glam::{Vec2, Vec3};
use parry3d::{
    math::Pose,
    query::{ShapeCastOptions, cast_shapes},
    shape::{self, TriMesh},
};
use setpiece::{
    character::{Character, CharacterConfig, CharacterInput},
    sketch::Sketch,
    vault::{VaultConfig, sense},
    world::{Capsule, Purpose, World},
};
use setpiece_level::{Collision, Level};

use crate::{best_of_five, blocks::block};

const REPEATS: u32 = 2000;
const FEET: Vec3 = Vec3::new(-0.7, 0.0, 0.3);

pub fn run() {
    // A yard of 1 m tiles, with a wall of 1 m blocks across it: 20,000 triangles.
    let tile = |i: u16| {
        let [x, z] = [i % 40, i / 40].map(|n| f32::from(n) - 20.0);
        block([x, -0.2, z], [x + 1.0, 0.0, z + 1.0])
    };
    let wall = |i: u8| block([0.0, 0.0, f32::from(i) - 20.0], [0.3, 1.0, f32::from(i) - 19.0]);
    let faces: Vec<[Vec3; 3]> = (0..1600).flat_map(tile).chain((0..40).flat_map(wall)).collect();
    let mesh = TriMesh::new(
        faces.as_flattened().to_vec(),
        (0..faces.len() as u32).map(|i| [3 * i, 3 * i + 1, 3 * i + 2]).collect(),
    )
    .unwrap();
    let (world, config) = (Collision::new(&Level::new(faces)), VaultConfig::default());
    let plain = plain_casts();
    let ask = |feet: Vec3| sense(&config, black_box(feet), Vec3::X, &world, &mut Sketch::default()).is_ok();
    assert!(ask(FEET) && !ask(FEET * 9.0));

    println!("\n{:<52}{:>8}", "Vaulting and walking", "µs");
    let with_parry = |&(Capsule { ends: [a, b], radius }, way, reach): &(Capsule, Vec3, f32)| {
        let (shape, options) =
            (shape::Capsule::new(a, b, radius), ShapeCastOptions::with_max_time_of_impact(reach));
        cast_shapes(&Pose::IDENTITY, Vec3::ZERO, &mesh, &Pose::IDENTITY, way, &shape, options).unwrap()
    };
    row("six plain casts, by parry", || black_box(&plain).each_ref().map(with_parry));
    row("six plain casts, by Setpiece's world", || {
        black_box(plain).map(|(shape, way, reach)| world.cast(shape, way, reach, Purpose::Moving.into()))
    });
    row("a check that succeeds at the first try", || ask(FEET));
    row("one plain cast with nothing ahead", || {
        world.cast(black_box(plain[0].0).moved(FEET * 8.0), Vec3::X, 1.0, Purpose::Moving.into())
    });
    row("a check with nothing ahead", || ask(FEET * 9.0));
    let (mut player, mut angle) = (Character::new(FEET * 14.0, 0.0), 0.0);
    row("a step of a character who runs in a circle", || {
        angle += 0.02;
        let input = CharacterInput { walk: Vec2::from_angle(angle), run: true, ..CharacterInput::default() };
        player.step(&CharacterConfig::default(), &input, 1.0 / 64.0, &world)
    });
}

/// One for each measure, as a studio would write it: low, high, top, thickness, landing and room.
fn plain_casts() -> [(Capsule, Vec3, f32); 6] {
    let at = |x: f32, y: f32| Vec3::new(x, y, FEET.z);
    [
        (Capsule::upright(at(FEET.x, 0.5), 0.125, 0.8), Vec3::X, 1.0),
        (Capsule::upright(at(FEET.x, 1.3), 0.125, 0.9), Vec3::X, 1.8),
        (Capsule::ball(at(0.1, 1.5), 0.125), Vec3::NEG_Y, 1.0),
        (Capsule::ball(at(1.0, 0.85), 0.125), Vec3::NEG_X, 1.0),
        (Capsule::ball(at(0.9, 1.0), 0.125), Vec3::NEG_Y, 1.5),
        (Capsule::upright(at(0.9, 1.0), 0.3, 1.8), Vec3::NEG_Y, 1.5),
    ]
}

fn row<T>(name: &str, mut work: impl FnMut() -> T) {
    let milliseconds = best_of_five(|| (0..REPEATS).for_each(|_| _ = black_box(work())));
    println!("{name:<52}{:>8.2}", milliseconds * 1.0e3 / REPEATS as f32);
}
