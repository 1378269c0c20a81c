//! The vault sensor on each awkward shape. Unless it is said, the player faces +X, and a wall's face is at x = 0.

use std::cell::Cell;

use glam::{Affine3A, Quat, Vec3, vec3};
use setpiece::{
    Side,
    sketch::{Shape, Sketch, Tone},
    vault::{Refusal, Vault, VaultConfig, sense},
    world::{Capsule, Filter, Hit, Placement, SurfaceId, World},
};
use setpiece_level::{Collision, Level, Walker};

use crate::scenes::{Faces, assert_near, bank, block, from, on_the_ground, placed, room};

pub const FEET: Vec3 = vec3(-0.7, 0.0, 0.0);

pub fn wall(height: f32, thickness: f32) -> Faces {
    block([0.0, 0.0, -9.0], [thickness, height, 9.0])
}

fn ask(world: &dyn World, feet: Vec3, facing: Vec3) -> Result<Vault, Refusal> {
    sense(&VaultConfig::default(), feet, facing, world, &mut Sketch::default())
}

fn head_on(faces: &[Faces]) -> Result<Vault, Refusal> {
    ask(&on_the_ground(faces), FEET, Vec3::X)
}

#[test]
fn a_plain_wall_gives_its_own_measures() {
    let vault = ask(&on_the_ground(&[wall(1.0, 0.2)]), FEET, vec3(2.0, 5.0, 0.0)).unwrap();
    let found = [
        vault.take_off,
        vault.across,
        vault.hand,
        vault.landing,
        vec3(vault.height, vault.thickness, vault.distance),
    ];
    let expected = [FEET, Vec3::X, vec3(0.1, 1.0, -0.2), Vec3::X * 0.8, vec3(1.0, 0.2, 0.7)];
    assert!(found.iter().zip(expected).all(|(found, expected)| found.distance(expected) < 1e-3), "{vault:?}");
    for (height, thickness) in [(0.5, 0.8), (1.3, 0.8), (1.3, 0.01)] {
        assert_near(head_on(&[wall(height, thickness)]).unwrap().thickness, thickness, 1e-3);
    }
}

#[test]
fn each_refusal_has_its_reason() {
    let fence = || wall(1.0, 0.2);
    let cases = [
        (vec![], Refusal::NoObstacle),
        (vec![bank(-0.6, 40.0, 9.0)], Refusal::NoObstacle),
        (vec![wall(1.4, 0.2)], Refusal::TooHigh),
        (vec![wall(0.3, 0.2)], Refusal::TooLow),
        (vec![wall(1.0, 3.0)], Refusal::TooThick),
        (vec![block([0.0, 0.0, -0.02], [0.04, 1.0, 0.02])], Refusal::NoHandhold),
        (vec![wall(1.25, 0.2), wall(0.7, 9.0)], Refusal::NoLanding),
        (vec![fence(), block([0.7, 0.0, -9.0], [5.0, 4.0, 9.0])], Refusal::NoRoom),
        (vec![fence(), block([0.0, 1.7, -9.0], [0.2, 4.0, 9.0])], Refusal::PathBlocked),
    ];
    for (faces, refusal) in cases {
        assert_eq!(head_on(&faces), Err(refusal));
    }
    assert_eq!(ask(&on_the_ground(&[fence()]), Vec3::X * -0.4, vec3(1.0, 0.0, 1.3)), Err(Refusal::BadAngle));
    assert_eq!(ask(&on_the_ground(&[fence()]), FEET, Vec3::Y), Err(Refusal::NoObstacle));
}

#[test]
fn vault_never_passes_through_a_wall() {
    for gap in [0.0, 0.1, 0.3, 0.55] {
        for (bottom, top, depth) in [(0.0, 4.0, 0.02), (0.0, 4.0, 5.0), (1.35, 1.45, 0.1), (1.6, 1.7, 0.1)] {
            let behind = block([0.2 + gap, bottom, -9.0], [0.2 + gap + depth, top, 9.0]);
            let answer = head_on(&[wall(1.0, 0.2), behind]);
            assert!(answer.is_err(), "{gap} m behind, from {bottom} m up: {answer:?}");
        }
    }
}

#[test]
fn vault_at_a_right_angle_corner() {
    for thickness in [0.05, 0.2, 0.3] {
        // Two fences run along +X and +Z from the origin.
        let fences = [block([0.0; 3], [thickness, 1.0, 9.0]), block([0.0; 3], [9.0, 1.0, thickness])];
        let world = on_the_ground(&fences);
        for (feet, way) in [(Vec3::splat(-0.5), 1.0), (Vec3::splat(thickness + 0.5), -1.0)] {
            for degrees in [-15.0_f32, -4.0, 0.0, 4.0, 15.0] {
                let facing = Quat::from_rotation_y(degrees.to_radians()) * vec3(way, 0.0, way);
                let case = format!("{thickness} m thick, from {feet}, {degrees}° off");
                let vault = ask(&world, feet.with_y(0.0), facing).expect(&case);
                assert!((vault.across * way).max_element() > 0.9999, "{case}: {vault:?}");
                assert_near(vault.thickness, thickness, 0.01);
                let is_inside = vault.landing.x.min(vault.landing.z) > thickness + 0.29;
                assert_eq!(is_inside, way > 0.0, "{case}");
            }
        }
    }
}

#[test]
fn the_other_face_of_a_corner_is_taken_when_the_first_fails() {
    let fences = [block([0.0, 0.0, -9.0], [2.0, 1.0, 0.7]), block([-9.0, 0.0, 0.7], [2.0, 1.0, 0.9])];
    let vault = ask(&on_the_ground(&fences), Vec3::X * -0.5, vec3(1.0, 0.0, 0.7)).unwrap();
    assert!(vault.across.distance(Vec3::Z) < 1e-3 && vault.landing.z > 1.2);
}

#[test]
fn a_post_in_the_way_is_passed_by_stepping_aside() {
    let vault = head_on(&[wall(1.0, 0.2), block([0.6, 0.0, -0.2], [0.8, 3.0, 0.1])]).unwrap();
    assert!((0.4..=0.6).contains(&vault.take_off.z) && vault.landing.z == vault.take_off.z);
}

#[test]
fn hand_lands_on_the_wall_end() {
    for (changes_hands, end) in
        [true, false].into_iter().flat_map(|hands| [-0.12, -0.08, -0.03, 0.0, 0.1].map(|end| (hands, end)))
    {
        // The wall runs off to the player's right, which is +Z.
        let world = on_the_ground(&[block([0.0, 0.0, end], [0.2, 1.0, 9.0])]);
        let config = VaultConfig { changes_hands, ..VaultConfig::default() };
        let vault = sense(&config, FEET, Vec3::X, &world, &mut Sketch::default()).unwrap();
        assert!(
            vault.hand.z >= end && vault.hand.with_z(0.0).distance(vec3(0.1, 1.0, 0.0)) < 0.01,
            "{end}: {vault:?}"
        );
        assert!(vault.across.distance(Vec3::X) < 1e-3);
        assert_eq!(vault.side, if changes_hands { Side::Right } else { Side::Left });
        assert!((vault.hand.z - vault.take_off.z) * vault.side.sign() > 0.04);
    }
}

#[test]
fn a_sloping_or_ridged_top_is_measured_at_its_highest() {
    for slope in [-0.5_f32, 0.5] {
        let sloping = wall(1.0, 0.4)
            .into_iter()
            .map(|face| face.map(|p| p.with_y(p.y * (1.0 + slope * p.x))))
            .collect();
        let vault = head_on(&[sloping]).unwrap();
        assert_near(vault.height, 1.0 + (0.4 * slope).max(0.0), 0.01);
        assert_near(vault.thickness, 0.4, 0.01);
        assert_near(vault.hand.y, 1.0 + slope * vault.hand.x, 0.005);
    }
    let diamond =
        Affine3A::from_translation(vec3(0.2, 0.9, 0.0)) * Affine3A::from_rotation_z(45_f32.to_radians());
    let vault =
        head_on(&[wall(0.9, 0.4), placed(&block([-0.14, -0.14, -9.0], [0.14, 0.14, 9.0]), diamond)]).unwrap();
    assert_near(vault.height, 0.9 + 0.14 * 2_f32.sqrt(), 0.005);
}

#[test]
fn a_fence_on_sloping_ground_is_measured_from_the_feet() {
    for axis in [Vec3::Z, Vec3::NEG_Z, Vec3::X, Vec3::NEG_X] {
        let tilt = Quat::from_axis_angle(axis, 14_f32.to_radians());
        let ground = |p: Vec3| p.with_y(p.y - (tilt * Vec3::Y).with_y(0.0).dot(p) / (tilt * Vec3::Y).y);
        let faces = [block([-20.0, -1.0, -20.0], [20.0, 0.0, 20.0]), wall(0.9, 0.1)].concat();
        let world = Collision::new(&Level::new(faces.into_iter().map(|face| face.map(ground))));
        let vault = ask(&world, ground(FEET), Vec3::X).unwrap();
        assert!(vault.landing.distance(ground(Vec3::X * 0.7)) < 0.01, "{axis}: {vault:?}");
        assert_near(vault.height, 0.9 - ground(FEET).y, 0.04);
    }
}

struct Counting(Collision, Cell<u32>);

impl World for Counting {
    fn cast(&self, shape: Capsule, direction: Vec3, reach: f32, filter: Filter) -> Option<Hit> {
        self.1.update(|count| count + 1);
        self.0.cast(shape, direction, reach, filter)
    }

    fn nearest(&self, shape: Capsule, reach: f32, filter: Filter) -> Option<Hit> {
        self.1.update(|count| count + 1);
        self.0.nearest(shape, reach, filter)
    }

    fn placement(&self, surface: SurfaceId) -> Option<Placement> {
        self.0.placement(surface)
    }
}

#[test]
fn nothing_ahead_costs_one_query_and_any_plain_wall_at_most_eighteen() {
    let queries = |faces: &[Faces]| {
        let world = Counting(on_the_ground(faces), Cell::new(0));
        (ask(&world, FEET, Vec3::X).is_ok(), world.1.get())
    };
    assert_eq!(queries(&[]), (false, 1));
    for (height, thickness) in [(0.6, 0.1), (1.0, 0.2), (1.3, 0.8)] {
        assert!(
            matches!(queries(&[wall(height, thickness)]), (true, ..=18)),
            "{:?}",
            queries(&[wall(height, thickness)])
        );
    }
}

#[test]
fn the_probes_are_drawn_in_the_colour_of_their_result() {
    let (mut sketch, config) = (Sketch::on(), VaultConfig { sidestep: 0.0, ..VaultConfig::default() });
    _ = sense(&config, FEET, Vec3::X, &on_the_ground(&[wall(2.0, 0.2)]), &mut sketch);
    let shapes: Vec<_> = sketch.drain().collect();
    assert_eq!(shapes[0].1, Tone::Passed);
    assert!(matches!(shapes.last(), Some((Shape::Label(_, "too-high"), Tone::Refused))));
}

#[test]
fn a_survey_finds_vaults_and_near_misses_beyond_the_first_fence_too() {
    let across = |x: f32, height: f32| block([x, 0.0, 0.0], [x + 0.2, height, 6.0]);
    let level = Level::new([room(20.0, 6.0), across(5.0, 1.2), across(12.0, 1.45)].concat());
    let survey =
        level.survey_vaults(&VaultConfig::default(), &from([2.0, 0.0, 2.0], Walker::default())).unwrap();
    let count = |side: f32| {
        survey
            .vaults
            .iter()
            .filter(|vault| (vault.at.x - 5.1) * side > 0.0 && vault.facing.x == -side)
            .count()
    };
    assert_eq!((count(-1.0), count(1.0), survey.vaults.len(), survey.near_misses.len()), (6, 6, 12, 6));
    assert!(
        survey
            .near_misses
            .iter()
            .all(|miss| miss.answer == Err(Refusal::TooHigh) && (11.0..12.0).contains(&miss.at.x))
    );
}

#[test]
fn a_survey_goes_on_past_any_number_of_fences() {
    let fences = (1..=12).map(|index| index as f32 * 4.0);
    let fences = fences.flat_map(|x| block([x, 0.0, 0.0], [x + 0.2, 1.2, 3.0]));
    let level = Level::new(room(52.0, 3.0).into_iter().chain(fences));
    let survey =
        level.survey_vaults(&VaultConfig::default(), &from([2.0, 0.0, 1.5], Walker::default())).unwrap();
    // Each of the twelve is 3 m long, and is tried at every metre from both sides.
    assert_eq!(survey.vaults.len(), 12 * 3 * 2);
}
