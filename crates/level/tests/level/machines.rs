//! Doors, lifts, trains, pads and liquids, as a real player meets them.

use glam::{Vec3, vec3};
use setpiece::{character::CharacterInput, logic::Attack};
use setpiece_level::{
    Bounds, Hinge, Kind, Thing, Trip,
    play::{Control, Playthrough, STEP},
};

use crate::{
    quake::Corridor,
    scenes::{assert_near, block},
    steering::{begin, feet, hold, hold_until, level_of, solid, stick, wait},
};

fn offset(game: &Playthrough, thing: usize) -> Vec3 {
    game.logic().placement(game.state(), thing).position
}

fn is_set_off(game: &Playthrough, thing: usize) -> bool {
    game.state().thing(thing).times_set_off > 0
}

/// A deck of 2 by 2 m about the origin, 0.2 m high, that rises 4 m in two seconds.
fn lift() -> Thing {
    let deck = solid(Kind::Lift, [-1.0, 0.0, -1.0], [1.0, 0.2, 1.0]);
    Thing { stops: vec![Vec3::ZERO, Vec3::Y * 4.0], speed: 2.0, wait: Some(3.0), ..deck }
}

#[test]
fn a_quake_door_bars_the_way_until_its_key_is_brought() {
    let corridor = Corridor::new(20.0).door(10.0, "spawnflags=8");
    let mut without = begin(&corridor.level(), [2.0, 0.0, 0.0]);
    hold(&mut without, stick(1.0), 12.0);
    assert_near(feet(&without).x, 9.7, 0.03);
    let mut with = begin(&corridor.put("item_key2", 5.0).level(), [2.0, 0.0, 0.0]);
    hold_until(&mut with, stick(1.0), |game| game.exit().is_some());
    assert_eq!(with.inventory().count("gold"), 0);
}

#[test]
fn a_turning_door_swings_out_of_the_way() {
    let hinge = Hinge { pivot: vec3(3.0, 0.0, 1.0), axis: Vec3::Y, angles: [0.0, -90_f32.to_radians()] };
    let leaf = solid(Kind::Door, [3.0, 0.0, -1.0], [3.1, 2.5, 1.0]);
    let door = Thing { hinge: Some(hinge), stops: vec![Vec3::ZERO; 2], ..leaf };
    let mut game = begin(&level_of(&[], [door]), [0.0; 3]);
    hold_until(&mut game, stick(1.0), |game| feet(game).x > 6.0);
    let open = game.logic().bounds(game.state(), 0);
    assert!(open.min.distance(vec3(3.0, 0.0, 1.0)) + open.max.distance(vec3(5.0, 2.5, 1.1)) < 0.001);
}

#[test]
fn a_door_that_can_move_back_does_so_from_a_player_and_one_that_cannot_crushes() {
    for (wait_seconds, is_deadly) in [(Some(3.0), false), (None, true)] {
        let slab = solid(Kind::Door, [-2.0, 3.0, -2.0], [2.0, 4.0, 2.0]);
        let door = Thing {
            stops: vec![Vec3::ZERO, Vec3::NEG_Y * 3.0],
            listens: Some("slab".into()),
            trip: Trip::Signal,
            wait: wait_seconds,
            ..slab
        };
        let plate = Thing { targets: vec!["slab".into()], ..Thing::new(Kind::Trigger, "plate", Vec3::ZERO) };
        let mut game = begin(&level_of(&[], [door, plate]), [0.0; 3]);
        wait(&mut game, 1.0);
        assert_eq!(game.is_dead(), is_deadly);
        assert_near(offset(&game, 0).y, if is_deadly { -3.0 } else { 0.0 }, 0.001);
    }
}

#[test]
fn a_quake_platform_rises_at_once_stays_up_under_its_rider_and_sinks_when_left() {
    let landing = block([1.0, 0.0, -1.0], [6.0, 4.2, 1.0]);
    let mut game = begin(&level_of(&[landing], [Thing { is_called: false, ..lift() }]), [-2.0, 0.0, 0.0]);
    hold_until(&mut game, stick(1.0), |game| game.state().thing(0).is_moving());
    wait(&mut game, 1.0);
    assert_near(feet(&game).y, 2.2, 0.05);
    wait(&mut game, 10.0);
    assert_near(feet(&game).y, 4.2, 0.02);
    hold_until(&mut game, stick(1.0), |game| feet(game).x > 1.0);
    wait(&mut game, 2.5);
    assert_near(offset(&game, 0).y, 4.0, 0.001);
    wait(&mut game, 3.0);
    assert_near(offset(&game, 0).y, 0.0, 0.001);
}

#[test]
fn a_called_lift_comes_to_a_player_who_is_near_and_takes_them_down() {
    let landing = block([1.0, 0.0, -1.0], [9.0, 4.2, 1.0]);
    let mut game = begin(&level_of(&[landing], [lift()]), [8.0, 4.2, 0.0]);
    wait(&mut game, 5.0);
    assert_eq!(offset(&game, 0), Vec3::ZERO);
    hold_until(&mut game, stick(-1.0), |game| feet(game).x < 2.0);
    wait(&mut game, 6.0);
    assert_near(offset(&game, 0).y, 4.0, 0.001);
    hold_until(&mut game, stick(-1.0), |game| feet(game).x < 0.3);
    wait(&mut game, 3.0);
    assert_near(feet(&game).y, 0.2, 0.02);
}

#[test]
fn a_lift_turns_back_from_a_ceiling_that_would_crush_its_rider() {
    let ceiling = block([-3.0, 4.0, -3.0], [3.0, 5.0, 3.0]);
    let mut game = begin(&level_of(&[ceiling], [Thing { is_called: false, ..lift() }]), [0.0, 0.2, 0.0]);
    for _ in 0..640 {
        wait(&mut game, STEP);
        // The head meets the ceiling when the deck has risen 2 m.
        assert!(offset(&game, 0).y < 2.2 && !game.is_dead());
    }
}

#[test]
fn a_train_carries_its_rider_and_crushes_whoever_it_pins() {
    let train =
        Thing { kind: Kind::Train, stops: vec![Vec3::ZERO, Vec3::X * 8.0], wait: Some(1.0), ..lift() };
    let mut riding = begin(&level_of(&[], [train.clone()]), [0.5, 0.2, 0.0]);
    wait(&mut riding, 2.75);
    assert_near(feet(&riding).x, 4.5, 0.01);

    let ram = Thing { triangles: solid(Kind::Train, [-1.0, 0.0, -1.0], [1.0, 3.0, 1.0]).triangles, ..train };
    let mut pinned = begin(&level_of(&[block([5.0, 0.0, -3.0], [6.0, 3.0, 3.0])], [ram]), [3.0, 0.0, 0.0]);
    hold_until(&mut pinned, stick(0.0), Playthrough::is_dead);
    // The ram's face meets a body that is 0.6 m wide against the wall.
    assert_near(offset(&pinned, 0).x, 3.4, 0.15);
}

#[test]
fn a_wall_that_has_been_shot_is_no_longer_solid() {
    let wall = Thing { trip: Trip::Shot, ..solid(Kind::Wall, [2.0, 0.0, -2.0], [2.5, 3.0, 2.0]) };
    let mut game = begin(&level_of(&[], [wall]), [0.0; 3]);
    hold(&mut game, stick(1.0), 2.0);
    assert_near(feet(&game).x, 1.7, 0.03);
    game.step(&Control {
        attack: Some(Attack::Shot { from: Vec3::Y, direction: Vec3::X }),
        input: stick(0.0),
    });
    hold_until(&mut game, stick(1.0), |game| feet(game).x > 3.0);
}

#[test]
fn nothing_is_touched_or_shot_through_a_wall_or_a_shut_door() {
    let (min, max) = ([1.0, 0.0, -3.0], [1.05, 3.0, 3.0]);
    let within_reach = Bounds { min: vec3(0.5, 0.0, -1.0), max: vec3(1.5, 2.0, 1.0) };
    let targets = [
        Thing { volume: within_reach.into(), ..Thing::new(Kind::Key, "gold", Vec3::X * 1.2) },
        Thing { volume: within_reach.into(), ..solid(Kind::Button, [1.1, 0.0, -0.2], [1.3, 2.0, 0.2]) },
        Thing { volume: within_reach.into(), ..solid(Kind::Exit, [1.1, 0.0, -0.2], [1.3, 2.0, 0.2]) },
        Thing { trip: Trip::Shot, ..solid(Kind::Button, [1.1, 0.0, -0.2], [1.3, 2.0, 0.2]) },
        Thing::new(Kind::Monster, "ogre", Vec3::X * 20.0),
    ];
    for target in targets {
        let door = Thing { trip: Trip::Signal, ..solid(Kind::Door, min, max) };
        let levels = [
            (level_of(&[], [target.clone()]), true),
            (level_of(&[block(min, max)], [target.clone()]), false),
            (level_of(&[], [target.clone(), door]), false),
        ];
        for (level, is_open) in levels {
            let mut game = begin(&level, [0.0; 3]);
            let shot = Attack::Shot { from: Vec3::Y * 0.5, direction: Vec3::X };
            game.step(&Control { attack: Some(shot), input: stick(0.0) });
            hold(&mut game, stick(1.0), 1.0);
            assert_eq!(is_set_off(&game, 0), is_open, "{:?}", target.kind);
        }
    }
}

#[test]
fn a_teleporter_sends_the_player_once_and_turns_them() {
    let pad = Thing { targets: vec!["there".into()], ..Thing::new(Kind::Teleporter, "pad", Vec3::X * 2.0) };
    let there = Thing::new(Kind::Destination, "there", Vec3::Z * 20.0);
    let there = Thing { listens: Some("there".into()), facing: 1.0, ..there };
    let mut game = begin(&level_of(&[], [pad, there]), [0.0; 3]);
    let outcomes = hold(&mut game, stick(1.0), 2.0);
    let facings: Vec<f32> = outcomes.iter().filter_map(|outcome| Some(outcome.teleported?.facing)).collect();
    assert_eq!(facings, [1.0]);
    assert_near(feet(&game).z, 20.0, 0.001);
}

#[test]
fn a_jump_pad_throws_by_its_velocity_or_to_its_apex() {
    // 20 m/s rises 10 m in one second.
    let bounds = Bounds { min: vec3(-1.0, 0.0, -1.0), max: vec3(1.0, 0.1, 1.0) };
    let pad = Thing::region(Kind::JumpPad, "pad", bounds);
    let plain = Thing { velocity: vec3(6.0, 20.0, 0.0), ..pad.clone() };
    let aimed = Thing { apex: Some(vec3(6.0, 10.0, 0.0)), ..pad };
    for pad in [plain, aimed] {
        let mut game = begin(&level_of(&[], [pad]), [0.0; 3]);
        wait(&mut game, 0.75);
        assert!(feet(&game).distance(vec3(6.0, 10.0, 0.0)) < 0.05, "{}", feet(&game));
        wait(&mut game, 1.0);
        assert_near(feet(&game).x, 12.0, 0.1);
    }
}

#[test]
fn a_player_swims_up_through_water_and_dies_in_lava() {
    let pool = Bounds { min: vec3(2.0, 0.0, -5.0), max: vec3(20.0, 5.0, 5.0) };
    let mut game = begin(&level_of(&[], [Thing::region(Kind::Water, "pool", pool)]), [5.0, 0.0, 0.0]);
    assert_near(game.surroundings().water_depth, 5.0, 0.02);
    hold(&mut game, CharacterInput { jump: true, ..stick(0.0) }, 5.0);
    // A swimmer bobs with half of their 1.8 m under the surface.
    assert_near(feet(&game).y, 4.1, 0.2);

    let mut game = begin(&level_of(&[], [Thing::region(Kind::Lava, "pool", pool)]), [0.0; 3]);
    hold_until(&mut game, stick(1.0), Playthrough::is_dead);
    assert_near(feet(&game).x, 2.0, 0.1);
}
