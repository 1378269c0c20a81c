//! The rules of a level's things, where no collision is needed.

use std::f32::consts::{FRAC_1_SQRT_2, FRAC_PI_2};

use glam::{Vec3, vec3};
use setpiece::{
    curves::Ease,
    logic::{
        Attack,
        EventKind::{self, Arrived, Departed, Killed, Locked, Removed, SetOff, Threw},
        Hinge, Kind, Thing, Trip,
    },
    world::Bounds,
};

use crate::stage::{AWAY, Stage, door, named, names, relay, remote, spot, surface, trigger};

/// Steps a second. Half a second is a whole number of steps at each.
const RATES: [f32; 3] = [30.0, 64.0, 240.0];

fn at_each_rate(things: &[Thing]) -> [Stage; 3] {
    RATES.map(|steps_per_second| Stage { steps_per_second, ..Stage::new(things) })
}

fn gold_door(position: Vec3) -> Thing {
    Thing { key: Some("gold".into()), uses_key_up: true, ..door(position) }
}

/// A second leaf of the door at the origin, which is touched from the next spot.
fn far_leaf(first: &Thing) -> Thing {
    Thing { volume: Bounds::body(spot(1), 0.5, 1.0).into(), ..first.clone() }
}

fn shot_at(target: Vec3) -> Option<Attack> {
    Some(Attack::Shot { from: target + vec3(0.0, 0.5, 5.0), direction: Vec3::NEG_Z })
}

#[test]
fn a_timed_door_opens_waits_and_shuts_alike_at_any_rate() {
    // It is open at 1 s, starts back at 1.9 s, and is shut at 2.9 s.
    for mut stage in at_each_rate(&[Thing { wait: Some(0.9), ..door(spot(0)) }]) {
        stage.touch(spot(0), 0.5);
        for height in [1.5, 3.0, 3.0, 2.7, 1.2, 0.0] {
            stage.assert_offset(0, Vec3::Y * height);
            stage.run(0.5);
        }
        let kinds: Vec<EventKind> = stage.events.iter().map(|event| event.kind).collect();
        assert_eq!(kinds, [SetOff, Departed, Arrived(1), Departed, Arrived(0)]);
    }
}

#[test]
fn a_door_is_held_open_by_a_visitor_and_fires_only_as_it_opens() {
    let timed = Thing { wait: Some(1.0), targets: names(&["bell"]), ..door(spot(0)) };
    let mut stage = Stage::new([timed, relay("bell", &[])]);
    stage.stand(spot(0), 10.0);
    stage.assert_offset(0, Vec3::Y * 3.0);
    assert_eq!(stage.count(1, SetOff), 1);
    stage.run(2.5);
    stage.assert_offset(0, Vec3::ZERO);
}

#[test]
fn a_door_with_no_wait_goes_through_its_stops_and_stays_open() {
    let stops = vec![Vec3::ZERO, Vec3::Z, vec3(5.0, 0.0, 1.0)];
    for mut stage in at_each_rate(&[Thing { stops, ..door(spot(0)) }]) {
        stage.touch(spot(0), 1.0);
        stage.assert_offset(0, vec3(2.0, 0.0, 1.0));
        stage.run(30.0);
        stage.assert_offset(0, vec3(5.0, 0.0, 1.0));
    }
}

#[test]
fn a_turning_door_swings_about_its_hinge() {
    let hinge = Hinge { pivot: Vec3::X, axis: Vec3::Y, angles: [0.0, FRAC_PI_2] };
    let turning = Thing { hinge: Some(hinge), stops: vec![Vec3::ZERO; 2], speed: FRAC_PI_2, ..door(spot(0)) };
    let mut stage = Stage::new([turning]);
    stage.touch(spot(0), 0.5);
    for from_pivot in [vec3(FRAC_1_SQRT_2, 0.0, -FRAC_1_SQRT_2), Vec3::NEG_Z] {
        let edge = stage.logic.placement(&stage.state, 0).transform_point(Vec3::X * 2.0);
        assert!(edge.distance(Vec3::X + from_pivot) < 0.001, "{edge}");
        stage.run(0.5);
    }
}

#[test]
fn a_door_that_turns_round_does_not_jump_whatever_its_ease() {
    for ease in [Ease::Linear, Ease::Smooth, Ease::In, Ease::Out] {
        let mut stage = Stage::new([Thing { toggles: true, ease, ..door(spot(0)) }]);
        stage.touch(spot(0), 0.5);
        let before = stage.offset(0).y;
        stage.stand(spot(0), 1.0 / 64.0);
        // No ease is more than twice as fast as the door's 3 m/s.
        let sunk = before - stage.offset(0).y;
        assert!(sunk > 0.0 && sunk <= 6.0 / 64.0, "{ease:?} sank {sunk} m");
    }
}

#[test]
fn a_keyed_door_takes_one_key_for_both_its_leaves() {
    let keys = Thing { amount: 2, ..Thing::new(Kind::Key, "gold", spot(1)) };
    let mut stage = Stage::new([gold_door(spot(0)), gold_door(spot(0)), keys]);
    stage.stand(spot(0), 1.0);
    assert_eq!(stage.events.iter().map(|event| event.kind).collect::<Vec<_>>(), [Locked]);
    stage.touch(spot(1), 0.5);
    stage.stand(spot(0), 1.0);
    stage.assert_offset(0, Vec3::Y * 3.0);
    stage.assert_offset(1, Vec3::Y * 3.0);
    assert_eq!(stage.visitors[0].inventory.count("gold"), 1);
}

#[test]
fn either_leaf_says_that_a_door_is_locked() {
    let first = gold_door(spot(0));
    let mut stage = Stage::new([first.clone(), far_leaf(&first)]);
    stage.stand(spot(1), 1.0);
    assert_eq!(stage.count(1, Locked), 1);
}

#[test]
fn a_toggled_door_turns_once_for_each_touch_of_any_leaf() {
    let first = Thing { toggles: true, ..door(spot(0)) };
    let mut stage = Stage::new([first.clone(), first.clone(), far_leaf(&first)]);
    for (place, height) in [(spot(0), 3.0), (spot(1), 0.0), (spot(1), 3.0)] {
        stage.stand(place, 2.0);
        stage.run(5.0);
        for leaf in 0..3 {
            stage.assert_offset(leaf, Vec3::Y * height);
        }
    }
}

#[test]
fn a_toggled_door_takes_one_signal_for_all_its_leaves() {
    let leaf = remote("gate", Thing { toggles: true, ..door(spot(1)) });
    let mut stage = Stage::new([trigger(spot(0), &["gate"]), leaf.clone(), leaf]);
    stage.touch(spot(0), 2.0);
    stage.assert_offset(1, Vec3::Y * 3.0);
    stage.assert_offset(2, Vec3::Y * 3.0);
}

#[test]
fn a_key_is_spent_only_on_what_it_sets_off() {
    let locked = |thing: Thing| Thing { key: Some("gold".into()), uses_key_up: true, ..thing };
    let dead_teleporter = named("never", Thing::new(Kind::Teleporter, "teleporter", spot(0)));
    let mut stage = Stage::new([locked(dead_teleporter), Thing { toggles: true, ..gold_door(spot(1)) }]);
    stage.visitors[0].body.feet = spot(1);
    stage.run(0.5);
    // The visitor is handed keys as they stand at the door.
    stage.visitors[0].inventory.add("gold", 5);
    stage.stand(spot(1), 1.0);
    stage.stand(spot(0), 1.0);
    stage.assert_offset(1, Vec3::Y * 3.0);
    assert_eq!(stage.visitors[0].inventory.count("gold"), 4);
}

#[test]
fn nobody_carries_more_than_the_limit() {
    let shells = |index| Thing {
        amount: 20,
        carry_limit: Some(30),
        ..Thing::new(Kind::Pickup, "shells", spot(index))
    };
    let mut stage = Stage::new([shells(0), shells(1), shells(2)]);
    for (index, held, is_taken) in [(0, 20, true), (1, 30, true), (2, 30, false)] {
        stage.stand(spot(index), 0.5);
        assert_eq!(stage.visitors[0].inventory.count("shells"), held);
        assert_eq!(stage.state.thing(index).is_gone, is_taken);
    }
}

#[test]
fn each_visitor_has_their_own_inventory() {
    let mut stage = Stage::new([Thing::new(Kind::Key, "gold", spot(0)), gold_door(spot(1))]);
    stage.visitors[1].body.feet = spot(0);
    stage.stand(spot(0), 0.5);
    assert_eq!(stage.visitors.each_ref().map(|visitor| visitor.inventory.count("gold")), [1, 0]);
    stage.visitors[1].body.feet = spot(1);
    stage.run(0.5);
    stage.stand(spot(1), 0.5);
    let at_the_door = stage.events.iter().filter(|event| event.thing == 1);
    let seen: Vec<_> = at_the_door.map(|event| (event.kind, event.visitor)).collect();
    assert_eq!(seen, [(Locked, Some(1)), (SetOff, Some(0)), (Departed, None)]);
}

#[test]
fn a_looping_train_keeps_its_timetable_at_any_rate() {
    // The legs take 0.3, 0.4 and 0.5 s and the pauses 0.05 s, so 48 laps take a minute.
    let train = Thing {
        stops: vec![Vec3::ZERO, vec3(3.0, 0.0, 0.0), vec3(3.0, 4.0, 0.0)],
        pauses: vec![0.0, 0.05, 0.0],
        loops_to: Some(0),
        speed: 10.0,
        ..Thing::new(Kind::Train, "train", spot(0))
    };
    for mut stage in at_each_rate(&[train]) {
        stage.run(60.5);
        // The sums of 14,520 steps round by more than a short trip's do. One step at the finest rate is 4 cm.
        assert!(stage.offset(0).distance(vec3(3.0, 1.5, 0.0)) < 0.01, "{}", stage.offset(0));
        assert_eq!(stage.count(0, Arrived(0)), 48);
    }
}

#[test]
fn a_named_train_waits_for_its_signal_and_stays_at_its_last_stop() {
    let train = Thing { kind: Kind::Train, ..remote("go", door(spot(1))) };
    let mut stage = Stage::new([trigger(spot(0), &["go"]), train]);
    stage.run(5.0);
    stage.assert_offset(1, Vec3::ZERO);
    stage.touch(spot(0), 0.5);
    stage.assert_offset(1, Vec3::Y * 1.5);
    stage.run(10.0);
    stage.assert_offset(1, Vec3::Y * 3.0);
    assert!(!stage.logic.is_restless(&stage.state, 1));
}

#[test]
fn a_carried_key_keeps_pace_with_its_mover_and_is_taken_where_it_is() {
    let mover = Thing { ease: Ease::In, ..door(spot(0)) };
    let key =
        Thing { carrier: Some(0), stops: mover.stops.clone(), ..Thing::new(Kind::Key, "gold", spot(1)) };
    let mut stage = Stage::new([mover, key]);
    stage.touch(spot(0), 0.5);
    stage.assert_offset(1, Vec3::Y * 0.75);
    stage.run(0.5);
    stage.stand(spot(1), 0.5);
    assert!(!stage.state.thing(1).is_gone);
    stage.stand(spot(1) + Vec3::Y * 3.0, 0.5);
    assert!(stage.state.thing(1).is_gone);
}

#[test]
fn a_button_fires_once_it_is_in_and_again_once_it_has_been_out() {
    // It fires at 1 s, is back at 3 s, and fires again at 4 s.
    let button = Thing { kind: Kind::Button, wait: Some(1.0), targets: names(&["bell"]), ..door(spot(0)) };
    for mut stage in at_each_rate(&[button, relay("bell", &[])]) {
        for (seconds, rings) in [(0.9, 0), (0.2, 1), (2.8, 1), (0.2, 2)] {
            stage.stand(spot(0), seconds);
            assert_eq!(stage.count(1, SetOff), rings);
        }
    }
}

#[test]
fn a_trigger_works_once_unless_it_has_a_wait() {
    let mut stage = Stage::new([trigger(spot(0), &[]), Thing { wait: Some(1.0), ..trigger(spot(0), &[]) }]);
    stage.stand(spot(0), 3.5);
    assert_eq!([stage.count(0, SetOff), stage.count(1, SetOff)], [1, 4]);
}

#[test]
fn a_dormant_trigger_is_neither_touched_nor_shot_until_it_is_woken() {
    let dormant = named("wake", Thing { is_dormant: true, ..trigger(spot(1), &[]) });
    let target = Thing { trip: Trip::Shot, ..dormant.clone() };
    let mut stage = Stage::new([trigger(spot(0), &["wake"]), dormant, target]);
    for expected in [0, 1] {
        stage.visitors[0].attack = shot_at(spot(1));
        stage.stand(spot(1), 0.5);
        assert_eq!([stage.count(1, SetOff), stage.count(2, SetOff)], [expected; 2]);
        stage.touch(spot(0), 0.5);
        assert_eq!([stage.count(1, SetOff), stage.count(2, SetOff)], [expected; 2]);
    }
}

#[test]
fn a_counter_fires_once_at_its_count() {
    let counter = Thing { count: 3, wait: None, ..relay("counter", &["bell"]) };
    let plate = Thing { wait: Some(0.2), ..trigger(spot(0), &["counter"]) };
    let mut stage = Stage::new([plate, counter, relay("bell", &[])]);
    for rings in [0, 0, 1, 1] {
        stage.touch(spot(0), 0.5);
        assert_eq!(stage.count(2, SetOff), rings);
    }
}

#[test]
fn a_ring_of_delayed_relays_is_a_clock_at_any_rate() {
    // The first relay is set off at 0 s and every 0.22 s after, which is 46 times up to 9.9 s.
    let tick = Thing { delay: 0.11, ..relay("tick", &["tock"]) };
    let tock = Thing { delay: 0.11, ..relay("tock", &["tick"]) };
    for mut stage in at_each_rate(&[trigger(spot(0), &["tick"]), tick, tock]) {
        stage.touch(spot(0), 10.0);
        assert_eq!(stage.count(1, SetOff), 46);
    }
}

#[test]
fn a_ring_that_doubles_its_signals_stays_bounded_and_drowns_no_other() {
    let ring = relay("ring", &["ring", "ring"]);
    let gate = remote("gate", door(spot(2)));
    let mut stage = Stage::new([trigger(spot(0), &["ring"]), ring, trigger(spot(1), &["gate"]), gate]);
    stage.touch(spot(0), 0.5);
    assert!(stage.state.pending().count() < 5000);
    stage.touch(spot(1), 0.5);
    stage.assert_offset(3, Vec3::Y * 1.5);
}

#[test]
fn a_kill_removes_its_target_after_the_delay() {
    let killer = Thing { kills: names(&["victim"]), delay: 1.0, ..trigger(spot(0), &[]) };
    let mut stage = Stage::new([killer, named("victim", trigger(spot(1), &[]))]);
    stage.touch(spot(0), 0.9);
    assert!(!stage.state.thing(1).is_gone);
    stage.run(0.2);
    stage.stand(spot(1), 0.5);
    assert_eq!([stage.count(1, Removed(0)), stage.count(1, SetOff)], [1, 0]);
}

fn teleporter_with_window(seconds: f32) -> [Thing; 3] {
    let pad = Thing::new(Kind::Teleporter, "pad", spot(1));
    [
        trigger(spot(0), &["pad"]),
        named("pad", Thing { wait: Some(seconds), targets: names(&["there"]), ..pad }),
        named("there", Thing::new(Kind::Destination, "there", spot(2))),
    ]
}

#[test]
fn a_named_teleporter_works_only_in_its_window() {
    for (seconds_late, trips) in [(0.1, 1), (0.3, 0)] {
        for mut stage in at_each_rate(&teleporter_with_window(0.2)) {
            stage.stand(spot(1), 0.5);
            stage.touch(spot(0), seconds_late);
            stage.touch(spot(1), 0.5);
            assert_eq!(stage.count(1, SetOff), trips);
        }
    }
}

#[test]
fn a_window_that_is_shorter_than_a_step_still_sends_whoever_waits() {
    for mut stage in at_each_rate(&teleporter_with_window(0.01)) {
        stage.visitors[1].body.feet = spot(1);
        stage.touch(spot(0), 0.5);
        assert!(stage.count(1, SetOff) > 0);
    }
}

#[test]
fn a_monster_in_ambush_comes_through_its_teleporter_and_can_then_be_fought() {
    let mut things = teleporter_with_window(0.2).to_vec();
    things.push(Thing::new(Kind::Monster, "ogre", spot(1)));
    let mut stage = Stage::new(things);
    for is_defeated in [false, true] {
        stage.visitors[0].attack = Some(Attack::Fight(3));
        stage.touch(spot(0), 0.5);
        assert_eq!(stage.state.thing(3).is_gone, is_defeated);
        stage.assert_offset(3, spot(2) - spot(1));
    }
}

#[test]
fn an_aimed_pad_throws_to_its_apex() {
    // A rise of 10 m at 20 m/s² takes one second, from 20 m/s.
    let pad = Thing { apex: Some(vec3(6.0, 10.0, 0.0)), ..Thing::new(Kind::JumpPad, "pad", spot(0)) };
    let mut stage = Stage::new([pad]);
    stage.stand(spot(0), 0.5);
    assert_eq!(stage.visitors[0].surroundings.throw, Some(vec3(6.0, 20.0, 0.0)));
    assert_eq!(stage.count(0, Threw), 1);
}

fn pool(kind: Kind, bottom: f32, top: f32) -> Thing {
    Thing::region(kind, "pool", Bounds { min: vec3(-1.0, bottom, -1.0), max: vec3(1.0, top, 1.0) })
}

#[test]
fn slime_and_hazards_hurt_by_the_second_and_lava_kills() {
    let spikes = Thing { damage: 5.0, ..pool(Kind::Hazard, 0.0, 1.0) };
    for mut stage in at_each_rate(&[pool(Kind::Water, 0.0, 1.0), pool(Kind::Slime, 0.0, 1.0), spikes]) {
        stage.stand(spot(0), 2.0);
        let mut harm = [0.0; 3];
        for event in &stage.events {
            let EventKind::Hurt(damage) = event.kind else { panic!("{event:?}") };
            harm[event.thing] += damage;
        }
        assert!(Vec3::from(harm).distance(vec3(0.0, 20.0, 10.0)) < 0.01, "{harm:?}");
    }
    let mut stage = Stage::new([pool(Kind::Lava, 0.0, 1.0)]);
    stage.touch(spot(0), 0.5);
    assert_eq!(stage.count(0, Killed), 1);
}

#[test]
fn a_liquid_that_has_been_drained_neither_counts_nor_hides_another() {
    let drain = Thing { kills: names(&["slime"]), ..trigger(spot(1), &[]) };
    let mut stage =
        Stage::new([pool(Kind::Water, 0.0, 1.0), named("slime", pool(Kind::Slime, 0.0, 3.0)), drain]);
    for depth in [3.0, 1.0] {
        stage.stand(spot(0), 0.5);
        assert_eq!(stage.visitors[0].surroundings.water_depth, depth);
        stage.touch(spot(1), 0.5);
    }
}

#[test]
fn a_door_that_shuts_on_two_visitors_at_once_opens_again() {
    let mut stage = Stage::new([Thing { wait: Some(1.0), ..door(spot(0)) }]);
    for crusher in [Some(surface(0)), None] {
        for visitor in &mut stage.visitors {
            visitor.body.crusher = crusher;
        }
        stage.step();
    }
    stage.stand(AWAY, 1.0);
    stage.assert_offset(0, Vec3::Y * 3.0);
    assert_eq!(stage.count(0, Killed), 0);
}
