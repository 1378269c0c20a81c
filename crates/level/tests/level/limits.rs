//! What the walk graph says that a player can climb, clear or fit through, the player can.

use glam::Affine3A;
use setpiece::{character::CharacterConfig, player::PlayerConfig, vault::Style};
use setpiece_level::{WalkGraph, WalkOptions, Walker};

use crate::{
    blocks::block,
    hall::Hall,
    scenes::{assert_near, placed},
};

fn players() -> [PlayerConfig; 4] {
    let usual = CharacterConfig::default();
    let small = CharacterConfig {
        radius: 0.2,
        height: 1.0,
        crouch_height: 0.6,
        step: 0.2,
        jump_height: 0.6,
        run_speed: 3.5,
        ..usual
    };
    let floaty = CharacterConfig { jump_height: 1.5, gravity: 10.0, air_grip: 0.5, slope: 0.6, ..usual };
    let [usual, small, floaty] =
        [usual, small, floaty].map(|character| PlayerConfig { character, ..PlayerConfig::default() });
    [usual, small, floaty, Walker::QUAKE.player()]
}

/// The hardest size, between an easy one and an impossible one, at which the graph has a route. Each of the routes
/// on the way to it is played.
fn hardest(walker: Walker, [mut easy, mut impossible]: [f32; 2], scene: impl Fn(f32) -> Hall) -> f32 {
    let has_route = |size: f32| {
        let audit = scene(size).audit_for(walker);
        assert_eq!(audit.played, audit.completable, "at {size}, for {walker:?}: {:#?}", audit.findings);
        audit.completable
    };
    assert!(has_route(easy) && !has_route(impossible), "{walker:?}");
    while (easy - impossible).abs() > 0.02 {
        let middle = easy.midpoint(impossible);
        if has_route(middle) {
            easy = middle;
        } else {
            impossible = middle;
        }
    }
    easy
}

fn ledge(height: f32) -> Hall {
    Hall::floorless(16.0).across(0.0, 10.0, -8.0, 0.0).across(10.0, 16.0, -8.0, height).exit(height)
}

#[test]
fn the_default_walker_is_the_default_character() {
    let standing = CharacterConfig { crouch_height: 1.8, ..CharacterConfig::default() };
    assert_eq!(Walker::default().player(), PlayerConfig { character: standing, ..PlayerConfig::default() });
    let vaulter = PlayerConfig { vault: Some(Style::default()), ..PlayerConfig::default() };
    assert_eq!(Walker::of(&vaulter).player(), vaulter);
}

#[test]
fn the_highest_step_and_ledge_are_climbed() {
    for player in players() {
        let walker = Walker::of(&player);
        assert_near(hardest(Walker { jump: 0.0, ..walker }, [0.1, 1.0], ledge), player.character.step, 0.03);
        assert_near(hardest(walker, [0.3, 3.0], ledge), player.character.jump_height, 0.03);
    }
}

#[test]
fn the_widest_gap_is_cleared() {
    for player in players() {
        let character = player.character;
        let gap = |width: f32| {
            Hall::floorless(26.0).across(0.0, 10.0, -8.0, 0.0).across(10.0 + width, 26.0, -8.0, 0.0).exit(0.0)
        };
        let flight = character.run_speed * 2.0 * (2.0 * character.jump_height / character.gravity).sqrt();
        // The body is over each edge for a moment, which adds less than its own width.
        let widest = hardest(Walker::of(&player), [1.0, 12.0], gap);
        assert!(
            (flight - 0.2..flight + 2.0 * character.radius).contains(&widest),
            "{widest} for a flight of {flight}"
        );
    }
}

#[test]
fn the_narrowest_doorway_and_the_lowest_duct_are_passed() {
    for player in players() {
        let (walker, character) = (Walker::of(&player), player.character);
        let doorway = |width: f32| {
            Hall::new(12.0)
                .solid([6.0, 0.0, -3.0], [6.3, 10.0, 0.4])
                .solid([6.0, 0.0, 0.4 + width], [6.3, 10.0, 3.0])
        };
        assert_near(hardest(walker, [2.0, 0.1], doorway), 2.0 * character.radius, 0.04);
        let duct = |height: f32| Hall::new(12.0).across(6.0, 8.0, height, 10.0);
        assert_near(hardest(walker, [3.0, 0.3], duct), character.crouch_height, 0.03);
        assert_near(hardest(Walker { crouch: None, ..walker }, [3.0, 0.3], duct), character.height, 0.03);
    }
}

#[test]
fn the_steepest_slope_is_climbed() {
    for player in players() {
        let ramp = |radians: f32| {
            let foot =
                Affine3A::from_translation([6.0, 0.0, 0.0].into()) * Affine3A::from_rotation_z(radians);
            let slope = placed(&block([0.0, -1.0, -3.0], [5.0 / radians.sin(), 0.0, 3.0]), foot);
            Hall::floorless(30.0)
                .across(0.0, 30.0, -8.0, 0.0)
                .faces(slope)
                .across(6.0 + 5.0 / radians.tan(), 30.0, 0.0, 5.0)
                .exit(5.0)
        };
        assert_near(hardest(Walker::of(&player), [0.4, 1.2], ramp), player.character.slope, 0.03);
    }
}

#[test]
fn the_highest_fence_is_vaulted() {
    let player = PlayerConfig { vault: Some(Style::default()), ..PlayerConfig::default() };
    let fence = |height: f32| Hall::new(12.0).across(6.0, 6.2, 0.0, height);
    assert_near(hardest(Walker::of(&player), [1.1, 2.0], fence), 1.3, 0.03);
}

#[test]
fn a_walker_that_crouches_lower_than_its_step_is_refused() {
    let mut options = WalkOptions::default();
    options.walker = Some(Walker { crouch: Some(0.3), ..Walker::default() });
    let error = WalkGraph::new(&Hall::new(12.0).level(), &options).err().unwrap();
    assert!(error.to_string().contains("step"), "{error}");
}
