//! What holds of any level's logic: in levels that are wired at random, and with input that makes no sense.

use fastrand::Rng;
use glam::{Vec3, vec3};
use setpiece::{
    logic::{Attack, EventKind, Hinge, Inventory, Kind, Logic, LogicState, Outlook, Thing, ThingId, Trip},
    world::Volume,
};

use crate::stage::{AWAY, Stage, door, relay, remote, spot, surface, trigger};

const THINGS: usize = 12;
const NAMES: [&str; 6] = ["a", "b", "c", "d", "e", "f"];
const KEYS: [&str; 2] = ["gold", "silver"];

fn some_names(random: &mut Rng, most: usize) -> Vec<String> {
    (0..random.usize(..=most)).map(|_| NAMES[random.usize(..NAMES.len())].into()).collect()
}

fn random_thing(random: &mut Rng, position: Vec3) -> Thing {
    use Kind::*;
    let kinds =
        [Door, Door, Button, Trigger, Trigger, Key, Monster, Wall, Train, Lift, Teleporter, Destination];
    let kind = random.choice(kinds).unwrap();
    let mut thing = Thing::new(kind, random.choice(KEYS).unwrap(), position);
    if kind.is_solid() && kind != Wall {
        thing.stops.push(Vec3::Y);
    }
    if matches!(kind, Door | Button | Trigger | Wall) {
        thing.trip = random.choice([Trip::Touch, Trip::Shot, Trip::Signal, Trip::Signal]).unwrap();
        thing.key = random.choice(KEYS).filter(|_| random.u8(..4) == 0).map(String::from);
    }
    thing.uses_key_up = random.bool();
    thing.listens = some_names(random, 2).pop();
    thing.targets = some_names(random, 2);
    if random.u8(..6) == 0 {
        thing.kills = some_names(random, 1);
    }
    thing.count = random.choice([1, 1, 2, 3]).unwrap();
    thing.delay = random.choice([0.0, 0.3]).unwrap();
    thing.wait = random.choice([None, Some(0.4)]).unwrap();
    thing.loops_to = random.choice([None, Some(0)]).unwrap();
    thing.toggles = kind == Door && random.u8(..4) == 0;
    thing.is_dormant = kind == Trigger && random.u8(..4) == 0;
    thing.is_called = random.bool();
    thing
}

fn random_things(random: &mut Rng) -> Vec<Thing> {
    let mut things: Vec<Thing> = (0..THINGS).map(|index| random_thing(random, spot(index))).collect();
    for index in 1..THINGS {
        if things[index].kind == Kind::Door && things[index - 1].kind == Kind::Door {
            things[index].position = things[index - 1].position;
        }
    }
    things
}

/// The first visitor goes to, stands on, shoots at or fights some things, each for a few steps.
fn play(stage: &mut Stage, random: &mut Rng, deeds: usize) {
    for _ in 0..deeds {
        let thing = random.usize(..THINGS);
        let visitor = &mut stage.visitors[0];
        visitor.body.feet = AWAY;
        visitor.body.ground = None;
        match random.u8(..5) {
            0 => visitor.attack = Some(Attack::Shot { from: spot(thing) - Vec3::Y, direction: Vec3::Y }),
            1 => visitor.attack = Some(Attack::Fight(thing)),
            _ => {
                visitor.body.feet = spot(thing);
                visitor.body.ground = Some(surface(thing));
            }
        }
        for _ in 0..random.u8(1..12) {
            stage.step();
        }
    }
}

/// The outlook of a player who can get to everything.
fn whole_outlook(logic: &Logic, state: &LogicState, inventory: &Inventory) -> Outlook {
    let mut outlook = logic.outlook(state, inventory);
    let is_for_players = |thing: &Thing| thing.kind.is_set_off_by_players() && thing.trip != Trip::Signal;
    let things = logic.things();
    while let Some(next) =
        (0..things.len()).find(|&id| is_for_players(&things[id]) && logic.is_ready(&outlook, id))
    {
        logic.foresee(&mut outlook, next);
    }
    outlook
}

#[test]
fn whatever_play_sets_off_moves_or_removes_was_foreseen() {
    let mut checked = 0;
    for seed in 0..3000 {
        let mut random = Rng::with_seed(seed);
        let mut stage = Stage::new(random_things(&mut random));
        stage.steps_per_second = 20.0;
        if random.u8(..4) == 0 {
            stage.visitors[0].inventory.add("gold", 1);
        }
        let deeds_before = random.usize(..20);
        play(&mut stage, &mut random, deeds_before);
        let outlook = whole_outlook(&stage.logic, &stage.state, &stage.visitors[0].inventory);
        stage.events.clear();
        play(&mut stage, &mut random, 60);
        for event in &stage.events {
            let was_foreseen = match event.kind {
                EventKind::SetOff => outlook.done[event.thing],
                EventKind::Departed => outlook.works[event.thing],
                EventKind::Removed(_) => outlook.gone[event.thing],
                _ => continue,
            };
            assert!(was_foreseen, "seed {seed}: {event:?} of {:?}", stage.logic.things()[event.thing]);
            checked += 1;
        }
    }
    assert!(checked > 30_000, "only {checked} events were checked");
}

#[test]
fn an_outlook_opens_a_counted_door_only_if_there_are_signals_enough() {
    for (wait, count, opens) in
        [(None, 1, true), (None, 2, false), (Some(1.0), 2, true), (Some(1.0), 500, true)]
    {
        let logic = Logic::new(vec![
            Thing { wait, ..trigger(spot(0), &["counter"]) },
            Thing { count, ..relay("counter", &["gate"]) },
            remote("gate", door(spot(1))),
        ]);
        let outlook = whole_outlook(&logic, &logic.begin(), &Inventory::default());
        assert_eq!(outlook.works[2], opens, "with a wait of {wait:?} and a count of {count}");
    }
}

#[test]
fn an_outlook_has_the_player_repeat_what_a_signal_set_off_once() {
    let logic = Logic::new(vec![
        trigger(spot(0), &["plate"]),
        Thing { trip: Trip::Touch, ..relay("plate", &["counter"]) },
        Thing { count: 2, ..relay("counter", &["gate"]) },
        remote("gate", door(spot(1))),
    ]);
    assert!(whole_outlook(&logic, &logic.begin(), &Inventory::default()).works[3]);
}

#[test]
fn a_game_that_is_saved_at_any_step_plays_on_as_if_unbroken() {
    for seed in 0..100 {
        let mut random = Rng::with_seed(seed);
        let things = random_things(&mut random);
        let mut unbroken = Stage::new(things.clone());
        let deeds_before = random.usize(..40);
        play(&mut unbroken, &mut random, deeds_before);
        let saved = serde_json::to_string(&(&unbroken.state, &unbroken.visitors)).unwrap();

        let mut loaded = Stage::new(things);
        (loaded.state, loaded.visitors) = serde_json::from_str(&saved).unwrap();
        for (visitor, original) in loaded.visitors.iter_mut().zip(&unbroken.visitors) {
            visitor.body = original.body;
        }
        unbroken.events.clear();
        play(&mut unbroken, &mut random.clone(), 60);
        play(&mut loaded, &mut random, 60);
        assert!(loaded.events == unbroken.events && loaded.state == unbroken.state, "seed {seed}");
        assert_eq!(loaded.visitors, unbroken.visitors, "seed {seed}");
    }
}

/// Asks all that a shell or a planner would of a thing.
fn ask_about(stage: &mut Stage, id: ThingId) {
    let logic = &stage.logic;
    let mut outlook = logic.outlook(&stage.state, &Inventory::default());
    logic.foresee(&mut outlook, id);
    logic.lines_of_reach(id, Vec3::ZERO, &stage.visitors[0].body.bounds());
    logic.placement(&stage.state, id);
    logic.bounds(&stage.state, id);
    logic.ladder(id);
    logic.is_restless(&stage.state, id);
    logic.send(&mut stage.state, id, usize::MAX);
    logic.set_off(&mut stage.state, id, &mut stage.events);
}

#[test]
fn a_thing_that_is_not_there_does_nothing() {
    let mut stage = Stage::new([door(spot(0))]);
    let outlook = stage.logic.outlook(&stage.state, &Inventory::default());
    for id in [1, usize::MAX] {
        ask_about(&mut stage, id);
        let logic = &stage.logic;
        assert!(logic.fires(id).is_empty() && logic.removes(id).is_empty());
        assert!(logic.destination(id).is_none() && logic.ambush_arrival(id).is_none());
        assert!(!logic.is_on(&stage.state, id) && !logic.is_removable(id) && !logic.is_part_of(0, id));
        assert!(!logic.matters(id) && !logic.is_ready(&outlook, id) && !logic.is_roused(&outlook, id));
        stage.state.schedule(id, 0.0);
        stage.visitors[0].attack = Some(Attack::Fight(id));
        stage.run(0.5);
    }
    assert_eq!(stage.events, []);
}

#[test]
fn a_shot_from_nowhere_hits_nothing() {
    let mut stage = Stage::new([Thing::new(Kind::Monster, "ogre", spot(0))]);
    for (from, direction) in [(Vec3::NAN, Vec3::X), (Vec3::INFINITY, Vec3::ONE), (Vec3::ZERO, Vec3::NAN)] {
        stage.visitors[0].attack = Some(Attack::Shot { from, direction });
        stage.step();
    }
    assert_eq!(stage.events, []);
}

fn spoil(thing: &mut Thing, random: &mut Rng) {
    let wild = random.choice([f32::NAN, f32::INFINITY, -1.0, 0.0, 1.0e30]).unwrap();
    match random.u8(..11) {
        0 => thing.stops.clear(),
        1 => thing.stops.push(vec3(0.0, wild, 0.0)),
        2 => thing.stops.fill(Vec3::ZERO),
        3 => thing.speed = wild,
        4 => thing.wait = Some(wild),
        5 => thing.delay = wild,
        6 => thing.loops_to = Some(usize::MAX),
        7 => thing.carrier = Some(random.usize(..2 * THINGS)),
        8 => thing.volume = Volume::default(),
        9 => thing.count = random.choice([0, u32::MAX]).unwrap(),
        _ => thing.hinge = Some(Hinge { pivot: Vec3::ZERO, axis: Vec3::Y, angles: [0.0, wild] }),
    }
}

#[test]
fn a_level_with_senseless_things_plays_and_can_be_saved() {
    for seed in 0..300 {
        let mut random = Rng::with_seed(seed);
        let mut things = random_things(&mut random);
        for thing in &mut things {
            spoil(thing, &mut random);
        }
        let mut stage = Stage::new(things);
        for id in 0..THINGS {
            play(&mut stage, &mut random, 4);
            ask_about(&mut stage, id);
            let saved = serde_json::to_string(&stage.state).unwrap();
            assert!(serde_json::from_str::<LogicState>(&saved).is_ok(), "seed {seed}: {saved}");
        }
    }
}

#[test]
fn a_state_from_before_the_level_was_edited_is_brought_within_it() {
    let long_way = Thing { stops: (0..9).map(spot).collect(), speed: 100.0, ..door(spot(0)) };
    let mut before =
        Stage::new([long_way, Thing { delay: 5.0, ..trigger(spot(0), &["bell"]) }, relay("bell", &[])]);
    before.touch(spot(0), 2.0);
    let mut after = Stage { state: before.state, ..Stage::new([door(spot(0))]) };
    after.run(5.0);
    // The door was open, and still is. The signal of the trigger that has gone comes to nothing.
    after.assert_offset(0, Vec3::Y * 3.0);
    assert_eq!(after.state.pending().count(), 0);
}
