//! The character, among things that stand still.

use std::path::Path;

use glam::{Affine3A, Vec2, Vec3, vec3};
use setpiece::{
    character::{Camera, CameraConfig, Character, CharacterConfig, CharacterInput, Look, Outcome, Stance},
    world::{Capsule, Purpose, World},
};
use setpiece_level::{Collision, Level};
use test_with_env::test_with_env;

use crate::{
    corpus,
    scenes::{Faces, assert_near, bank, block, on_the_ground, placed, two_rooms},
};

pub const TICK: f32 = 1.0 / 64.0;

pub fn going(x: f32, z: f32) -> CharacterInput {
    CharacterInput { walk: Vec2::new(x, z), ..CharacterInput::default() }
}

pub fn tick(player: &mut Character, input: CharacterInput, world: &Collision) -> Outcome {
    player.step(&CharacterConfig::default(), &input, TICK, world)
}

/// The feet after each step.
fn hold(player: &mut Character, input: CharacterInput, seconds: f32, world: &Collision) -> Vec<Vec3> {
    let step = |_| {
        tick(player, input, world);
        player.feet()
    };
    (0..(seconds / TICK) as u32).map(step).collect()
}

pub fn standing(feet: Vec3, world: &Collision) -> Character {
    let mut player = Character::new(feet, 0.0);
    hold(&mut player, CharacterInput::default(), 0.5, world);
    assert!(player.ground().is_some());
    player
}

fn after(faces: &[Faces], input: CharacterInput, seconds: f32) -> Character {
    let world = on_the_ground(faces);
    let mut player = standing(Vec3::ZERO, &world);
    hold(&mut player, input, seconds, &world);
    player
}

#[test]
fn it_walks_runs_and_crouches_at_its_speeds() {
    let gaits = [(false, false, 2.6), (true, false, 5.5), (true, true, 1.4)];
    for (run, crouch, speed) in gaits {
        assert_near(
            after(&[], CharacterInput { run, crouch, ..going(1.0, 1.0) }, 1.0).velocity().length(),
            speed,
            0.01,
        );
    }
}

#[test]
fn seams_do_not_snag() {
    let tile = |i: u16| {
        let [x, z] = [i % 60, i / 60].map(|n| f32::from(n) * 0.5 - 1.0);
        block([x, -0.5, z], [x + 0.5, 0.0, z + 0.5])
    };
    let wall = |i: u16| block([f32::from(i) - 1.0, 0.0, 2.0], [f32::from(i), 3.0, 3.0]);
    let world = Collision::new(&Level::new((0..480).flat_map(tile).chain((0..30).flat_map(wall))));
    let mut player = standing(Vec3::ZERO, &world);
    // It meets the wall, which is made of tiles too, and slides along it.
    let path = hold(&mut player, CharacterInput { run: true, ..going(0.8, 0.6) }, 5.0, &world);
    for pair in path[64..].windows(2) {
        assert_near(pair[1].x - pair[0].x, 0.8 * 5.5 * TICK, 1e-3);
        assert_near(pair[1].y, 0.0, 1e-3);
        assert_near(pair[1].z, 1.7, 3e-3);
    }
}

#[test]
fn it_climbs_a_step_at_any_speed_and_angle_and_no_more_than_a_step() {
    for (x, z) in [(1.0, 0.0), (0.1, 0.0), (0.3, 0.9)] {
        for (height, top) in [(0.05, 0.05), (0.3, 0.3), (0.44, 0.44), (0.48, 0.0), (0.7, 0.0)] {
            let player = after(&[block([1.0, 0.0, -50.0], [50.0, height, 50.0])], going(x, z), 8.0);
            assert!((player.feet().y - top).abs() < 0.005, "{height} m at {x}, {z}: {}", player.feet());
        }
    }
}

#[test]
fn it_runs_up_and_down_stairs_without_slowing_or_leaving_them() {
    let stair = |i: u8| block([1.0 + f32::from(i) * 0.28, 0.0, -2.0], [30.0, f32::from(i + 1) * 0.19, 2.0]);
    let world = on_the_ground(&[(0..16).flat_map(stair).collect()]);
    let mut player = standing(Vec3::NEG_X * 3.0, &world);
    for (way, height) in [(1.0, 16.0 * 0.19), (-1.0, 0.0)] {
        let from = player.feet().x;
        for _ in 0..128 {
            tick(&mut player, CharacterInput { run: true, ..going(way, 0.0) }, &world);
            assert!(player.ground().is_some(), "at {}", player.feet());
        }
        assert_near(player.feet().y, height, 0.005);
        assert!((player.feet().x - from).abs() > 9.8, "{}", player.feet());
    }
}

#[test]
fn it_stands_still_on_a_slope_and_cannot_climb_or_jump_up_a_steep_one() {
    let world = on_the_ground(&[bank(1.0, 43.0, 20.0)]);
    let mut player = standing(Vec3::ZERO, &world);
    hold(&mut player, going(1.0, 0.0), 2.0, &world);
    assert_near(player.feet().x, 2.6 * (2.0 - 1.0 / 14.0), 0.1);
    let rest = hold(&mut player, going(0.0, 0.0), 3.0, &world);
    assert!(rest[64].distance(player.feet()) < 1e-3);

    let world = on_the_ground(&[bank(1.0, 50.0, 20.0)]);
    let mut player = standing(Vec3::ZERO, &world);
    for step in 0..640 {
        tick(&mut player, CharacterInput { jump: step % 4 == 0, ..going(1.0, 0.0) }, &world);
        assert!(player.feet().y < 1.1);
    }
    player.place(vec3(5.0, 5.2, 0.0), 0.0);
    hold(&mut player, going(0.0, 0.0), 0.3, &world);
    assert_eq!(player.stance(), Stance::Sliding);
}

#[test]
fn it_passes_a_doorway_that_it_just_fits_at_any_angle() {
    for degrees in (0..90).step_by(11) {
        let turn = Affine3A::from_rotation_y((degrees as f32).to_radians());
        let world = Collision::new(&Level::new(placed(&two_rooms(0.62), turn)));
        let (mut player, way) =
            (standing(turn.transform_point3(vec3(4.0, 0.0, 3.1)), &world), turn.transform_vector3(Vec3::X));
        hold(&mut player, going(way.x, way.z), 4.0, &world);
        assert_near(player.feet().dot(way), 11.7, 0.01);
    }
}

#[test]
fn a_jump_is_as_high_at_any_step_rate_and_one_press_is_one_jump() {
    let (world, config) = (on_the_ground(&[]), CharacterConfig::default());
    for rate in [30, 64, 240] {
        let (mut player, mut highest, mut jumps) = (standing(Vec3::ZERO, &world), 0.0_f32, 0);
        for _ in 0..2 * rate {
            let input = CharacterInput { jump: true, ..going(0.0, 0.0) };
            jumps += u32::from(player.step(&config, &input, 1.0 / rate as f32, &world).jumped);
            highest = highest.max(player.feet().y);
        }
        assert_near(highest, 1.0, 0.005);
        assert_eq!(jumps, 1);
    }
}

#[test]
fn a_jump_works_just_after_a_ledge_and_just_before_a_landing() {
    let world = on_the_ground(&[block([-5.0, 0.0, -5.0], [1.0, 3.0, 5.0])]);
    let jumps = |at: &dyn Fn(&Character) -> bool, wait: f32| {
        let mut player = standing(Vec3::Y * 3.0, &world);
        while !at(&player) {
            tick(&mut player, going(1.0, 0.0), &world);
        }
        hold(&mut player, going(1.0, 0.0), wait, &world);
        (0..64).any(|step| {
            tick(&mut player, CharacterInput { jump: step == 0, ..going(1.0, 0.0) }, &world).jumped
        })
    };
    assert_eq!([0.1, 0.16].map(|wait| jumps(&|player| player.ground().is_none(), wait)), [true, false]);
    // It falls at about 10 m/s there.
    assert_eq!([0.8, 1.8].map(|height| jumps(&|player| player.feet().y < height, 0.0)), [true, false]);
}

#[test]
fn it_crouches_under_a_beam_and_stands_only_when_there_is_room() {
    let (world, config) =
        (on_the_ground(&[block([1.0, 1.2, -5.0], [4.0, 2.0, 5.0])]), CharacterConfig::default());
    let mut player = standing(Vec3::ZERO, &world);
    hold(&mut player, going(1.0, 0.0), 1.0, &world);
    assert_near(player.feet().x, 0.7, 0.01);
    hold(&mut player, CharacterInput { crouch: true, ..going(1.0, 0.0) }, 1.5, &world);
    hold(&mut player, going(0.0, 0.0), 1.0, &world);
    assert_near(player.height(&config), 1.2, 0.01);
    hold(&mut player, going(1.0, 0.0), 3.0, &world);
    assert_eq!(player.height(&config), 1.8);
}

#[test]
fn a_suspended_character_resumes_from_where_it_was_put() {
    let world = on_the_ground(&[]);
    let mut player = after(&[], going(1.0, 0.0), 1.0);
    player.suspend();
    player.place(vec3(-9.0, 2.0, 4.0), 1.0);
    hold(&mut player, going(1.0, 0.0), 1.0, &world);
    assert_eq!(player.feet(), vec3(-9.0, 2.0, 4.0));
    player.resume(Vec3::ZERO);
    hold(&mut player, going(0.0, 0.0), 1.0, &world);
    assert!(player.feet().distance(vec3(-9.0, 0.0, 4.0)) < 1e-3 && player.facing() == 1.0);
}

#[test]
fn a_throw_or_a_facing_that_is_not_a_number_is_ignored() {
    let world = on_the_ground(&[]);
    let mut player = standing(Vec3::ZERO, &world);
    player.resume(Vec3::NAN);
    player.launch(Vec3::INFINITY);
    hold(&mut player, CharacterInput { face: Some(f32::NAN), ..going(0.0, 0.0) }, 0.5, &world);
    assert!(player.feet().length() < 0.01 && player.facing() == 0.0, "{player:?}");
}

#[test]
fn the_third_person_camera_stays_out_of_walls_and_backs_out_gently() {
    let config = CameraConfig { shoulder: 0.0, ..CameraConfig::THIRD_PERSON };
    let (world, mut camera) = (on_the_ground(&[block([-1.0, 0.0, 1.0], [1.0, 3.0, 1.1])]), Camera::default());
    let mut behind =
        |x: f32, seconds| camera.step(&config, vec3(x, 1.6, 0.0), Look::default(), seconds, &world).z;
    assert_near(behind(5.0, 9.0), 3.2, 0.01);
    assert_near(behind(0.0, TICK), 0.85, 0.01);
    assert!((0.9..1.2).contains(&behind(5.0, TICK)));
}

#[test]
fn random_play_in_the_keep_never_ends_in_a_surface_or_passes_through_one() {
    play_at_random(corpus::KEEP.as_ref(), [24.0, 0.0, 25.0], 60);
}

#[test_with_env(SETPIECE_LEVELS)]
fn random_play_in_real_levels_never_ends_in_a_surface_or_passes_through_one() {
    for (file, start) in corpus::MESHES {
        play_at_random(&corpus::path(file), start, 5);
    }
}

fn play_at_random(path: &Path, start: [f32; 3], minutes: u32) {
    let (world, mut random) = (Collision::new(&Level::read(path).unwrap()), fastrand::Rng::with_seed(3));
    let (mut player, mut input) = (Character::new(start.into(), 0.0), going(0.0, 0.0));
    for step in 0..minutes * 60 * 64 {
        if step % 40 == 0 {
            let way = Vec2::from_angle(random.f32() * 7.0);
            input = CharacterInput {
                run: random.bool(),
                crouch: random.u8(..5) == 0,
                jump: random.bool(),
                ..going(way.x, way.y)
            };
        }
        let before = player.feet();
        assert_eq!(tick(&mut player, input, &world).crushed, None, "{} at {before}", path.display());
        let (way, length) = (player.feet() - before).normalize_and_length();
        let passed =
            world.cast(Capsule::ball(before + Vec3::Y * 0.6, 0.0), way, length, Purpose::Moving.into());
        let body = Capsule::upright(player.feet(), 0.3, player.height(&CharacterConfig::default()));
        let is_in = world.overlaps(Capsule { radius: 0.28, ..body }, Purpose::Moving.into());
        assert!(!is_in && passed.is_none(), "{} from {before} to {}", path.display(), player.feet());
        if player.velocity().y < -30.0 {
            player.place(start.into(), 0.0);
        }
    }
}
