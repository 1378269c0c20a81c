//! The smaller mechanics of an escape room.

use std::f32::consts::{FRAC_PI_4, FRAC_PI_6, TAU};

use glam::{Quat, Vec2, Vec3, vec3};
use setpiece::{
    achievements::{Catalogue, Progress},
    character::CharacterConfig,
    parts::{Misfit, fit, load_on},
    rewind::{Clock, History, Moment, RewindConfig},
    teleport::{Arc, Footing, FootingInput, Move, Refusal, Stick, TeleportConfig},
    transition::{Transition, TransitionConfig},
    world::{Placement, SurfaceId},
};

use crate::walls::{Walls, block};

#[test]
fn a_plate_bears_a_stack_and_half_of_a_bridge() {
    // 0 is the plate and 9 the floor. 3 lies across both, and 4 and 5 lean on each other.
    let rests = [[1, 0], [2, 1], [3, 0], [3, 9]].map(|pair| pair.map(SurfaceId));
    assert_eq!(load_on(SurfaceId(0), &rests, &|id| id.0 as f32 * 10.0), 45.0);
    let leaning = [[4, 0], [5, 0], [4, 5], [5, 4]].map(|pair| pair.map(SurfaceId));
    assert!((1.0..=2.0).contains(&load_on(SurfaceId(0), &leaning, &|_| 1.0)));
    assert_eq!(
        [0.4, 0.46, 0.54, 0.6].map(|size| fit(size, 0.5, 0.1)),
        [Err(Misfit::TooSmall), Ok(()), Ok(()), Err(Misfit::TooBig)]
    );
}

#[test]
fn turning_the_clock_back_gives_earlier_poses_and_sizes_in_bounded_memory() {
    let config = RewindConfig { memory: 10.0, rate: 16.0, turn: 4.0 };
    let moment = |t: f32| Moment {
        placement: Placement { position: Vec3::X * t, ..Default::default() },
        size: t / 2.0,
        ..Default::default()
    };
    for stirs in [true, false] {
        let (mut clock, mut history) = (Clock::default(), History::default());
        for _ in 0..64 * 600 {
            clock.step(&config, None, 1.0 / 64.0);
            history.record(&config, clock.now(), moment(clock.now()));
        }
        assert_eq!(history.bytes(), 162 * 60);
        let mut turn_back = |turns: u16| {
            for turn in (0..=turns * 20).map(|step| Quat::from_rotation_z(f32::from(step) / 20.0 * TAU)) {
                let hand = if stirs {
                    Placement { position: turn * Vec3::Y, ..Default::default() }
                } else {
                    Placement { position: Vec3::Y, rotation: turn }
                };
                clock.step(&config, Some(hand), 0.1);
            }
            (history.at(clock.now()).unwrap(), clock.is_at_start())
        };
        for (turns, time, is_at_start) in [(1, 596.0, false), (3, 590.0, true)] {
            let (then, stops) = turn_back(turns);
            assert!(
                (then.placement.position.x - time).abs() < 0.01
                    && (then.size - time / 2.0).abs() < 0.01
                    && stops == is_at_start
            );
        }
    }
}

#[test]
fn a_teleport_lands_where_a_throw_would_and_says_why_not() {
    let land = |more: ([f32; 3], [f32; 3]), floor: f32| {
        let world = Walls([block([-9.0, -1.0, floor], [9.0, 0.0, 9.0]), block(more.0, more.1)].concat());
        let hand = Placement { position: vec3(0.0, 1.5, -0.5), rotation: Quat::from_rotation_x(FRAC_PI_4) };
        Arc::new(&TeleportConfig::default(), &CharacterConfig::default(), Vec3::ZERO, hand, &world).landing
    };
    let far = ([50.0; 3], [51.0; 3]);
    // 1.5 + x - x² / 6 is zero at 3 + 3√2.
    assert!(land(far, -20.0).unwrap().distance(vec3(0.0, 0.0, -0.5 - 3.0 - 18_f32.sqrt())) < 0.03);
    let refusals = [
        land(far, -3.0),
        land(([-1.0, 0.0, -5.0], [1.0, 9.0, -4.0]), -20.0),
        land(([-1.0, 0.0, -9.0], [1.0, 1.4, -5.0]), -20.0),
        land(([0.1, 0.0, -9.0], [1.0, 3.0, -5.0]), -20.0),
        land(([-1.0, 0.0, -0.45], [1.0, 3.0, -0.4]), -20.0),
    ];
    assert_eq!(
        refusals,
        [Refusal::NoFloor, Refusal::TooSteep, Refusal::TooHigh, Refusal::NoRoom, Refusal::HandBlocked]
            .map(Err)
    );
    let mut stick = Stick::default();
    let pushes = [[1.0, 0.0], [0.6, 0.0], [1.0, 0.0], [0.0, 0.0], [0.0, 1.0], [1.0, 0.0], [0.0, 0.0]];
    let moves =
        pushes.into_iter().filter_map(|push| stick.step(&TeleportConfig::default(), Some(Vec2::from(push))));
    assert_eq!(Vec::from_iter(moves), [Move::Turn(-FRAC_PI_6), Move::Teleport]);
    let interrupted = [Some(Vec2::Y), None, Some(Vec2::ZERO)];
    assert_eq!(interrupted.map(|push| stick.step(&TeleportConfig::default(), push)), [None; 3]);
}

#[test]
fn the_feet_follow_a_headset_up_to_a_wall_and_stay_put_when_its_space_is_recentred() {
    let (world, mut footing) = (Walls(block([1.0, 0.0, -9.0], [2.0, 3.0, 9.0])), Footing::default());
    let mut feet = Vec3::ZERO;
    // The X of the feet and of the head in the world, and the yaw of the look.
    let mut wear = |x: f32, yaw: f32| {
        let head = Placement { position: vec3(x, 1.6, 0.0), ..Default::default() };
        let input = FootingInput { head, feet, yaw, is_grounded: true };
        let stand = footing.step(&CharacterConfig::default(), &input, &world);
        feet += stand.stride;
        vec3(feet.x, (stand.space.position + stand.space.rotation * head.position).x, stand.look.yaw)
    };
    let frames = [
        ("at rest", 0.0, 0.0, [0.0, 0.0, 0.0]),
        ("a lean", 0.1, 0.0, [0.0, 0.1, 0.0]),
        ("a step", 0.4, 0.0, [0.4, 0.4, 0.0]),
        ("recentred", -2.0, 0.0, [0.4, 0.4, 0.0]),
        ("up to the wall", -1.6, 0.0, [0.7, 0.8, 0.0]),
        ("into the wall", -1.2, 0.0, [0.7, 0.85, 0.0]),
        ("a snap turn", -1.2, 0.5, [0.7, 0.85, 0.5]),
    ];
    for (name, x, yaw, wanted) in frames {
        let found = wear(x, yaw);
        assert!(found.distance(wanted.into()) < 0.005, "{name}: {found}");
    }
}

#[test]
fn the_glass_opens_then_the_eye_and_the_player_is_moved_once_in_the_dark() {
    for seconds in [0.01, 100.0] {
        let (mut transition, config) = (Transition::Leaving(0.0), TransitionConfig::default());
        let moves = (0..400).filter(|_| {
            let (moves, pose) = (transition.step(&config, seconds), transition.pose(&config));
            assert!(
                (pose.eye == 0.0 || pose.glass == 1.0)
                    && (pose.size == 1.0 || pose.eye == 1.0 && pose.vignette > 0.5)
            );
            assert!(!moves || pose.vignette == 1.0);
            moves
        });
        assert_eq!((moves.count(), transition), (1, Transition::Over));
    }
}

#[test]
fn an_achievement_unlocks_once_and_goes_to_a_store_once_when_that_is_there() {
    let text = r#"{"version": 1, "achievement": [{"id": "A", "title": "", "event": "vault", "count": 3}]}"#;
    let (catalogue, mut progress) =
        (serde_json::from_str::<Catalogue>(text).unwrap().checked().unwrap(), Progress::default());
    let unlocks = [0; 4].map(|_| {
        progress.count("vault", 1);
        progress.unlock(&catalogue).is_some()
    });
    assert_eq!(unlocks, [false, false, true, false]);
    assert!(!progress.send(|_| false));
    progress = serde_json::from_str(&serde_json::to_string(&progress).unwrap()).unwrap();
    assert_eq!([0; 2].map(|_| progress.send(|id| id == "A")), [true, false]);
}

#[test]
fn a_lurching_wall_stands_still_and_then_catches_up_with_its_time() {
    let at = |gone: f32| setpiece::parts::Countdown { gone, is_running: true };
    // A lurch is the last half second of each five.
    assert_eq!([4.4, 5.0, 9.4, 10.0].map(|gone| at(gone).lurched(5.0)), [0.0, 5.0, 5.0, 10.0]);
    assert_eq!(at(4.75).lurched(5.0), 2.5);
    assert_eq!([4.4, 4.75].map(|gone| at(gone).is_lurching(5.0)), [false, true]);
    assert_eq!(at(4.4).lurched(0.0), 4.4);
}
