use std::sync::Arc;

use bevy::math::{Vec2, Vec3};
use setpiece_level::{
    Kind, Level, WalkGraph, WalkOptions,
    audit::{Campaign, Rules},
};

use super::{
    Event, Input, Sim,
    pilot::{FRAME, Pilot},
};

fn keep_at(feet: Vec3, yaw_degrees: f32) -> Sim {
    let mut sim = Sim::new(
        Arc::new(
            setpiece_level::Level::read(concat!(env!("CARGO_MANIFEST_DIR"), "/levels/keep.map")).unwrap(),
        ),
        feet,
    );
    sim.look.yaw = yaw_degrees.to_radians();
    sim
}

fn hold(sim: &mut Sim, input: Input, seconds: f32) -> Vec<Event> {
    let frame = |_| {
        sim.step(&input, FRAME);
        sim.events.clone()
    };
    (0..(seconds / FRAME) as u32).flat_map(frame).collect()
}

fn forward() -> Input {
    Input { walk: Vec2::Y, ..Input::default() }
}

/// Plays the audit's route, and counts the times that the pilot had to be lifted to its next point.
fn play_to_the_exit(level: Level) -> (Sim, u32) {
    let level = Arc::new(level);
    let graph = WalkGraph::new(&level, &WalkOptions::default()).unwrap();
    let route = Campaign::new(&Rules::default()).audit(&graph, "level", None).route;
    let (mut pilot, mut sim, mut lifts) =
        (Pilot::new(&level, &route), Sim::new(level.clone(), graph.start()), 0);
    while let Some(input) = pilot.steer(&sim) {
        if pilot.is_stuck() {
            sim.place(pilot.point().expect("every thing on the route can be set off"));
            lifts += 1;
            assert!(lifts < 20, "stuck at {}", sim.body.feet());
        }
        sim.step(&input, FRAME);
    }
    assert!(level.things.iter().zip(&sim.live).any(|(thing, live)| thing.kind == Kind::Exit && live.is_done));
    (sim, lifts)
}

/// Their names, sorted.
fn keys_taken(sim: &Sim) -> String {
    let things = sim.level.things.iter().zip(&sim.live);
    let taken = things.filter(|(thing, live)| thing.kind == Kind::Key && live.is_done);
    let mut names = Vec::from_iter(taken.map(|(thing, _)| thing.name.as_str()));
    names.sort_unstable();
    names.join(" ")
}

#[test]
fn the_audited_route_of_the_keep_can_be_played_to_its_exit() {
    let (sim, lifts) = play_to_the_exit(
        setpiece_level::Level::read(concat!(env!("CARGO_MANIFEST_DIR"), "/levels/keep.map")).unwrap(),
    );
    assert_eq!(lifts, 0);
    assert_eq!(keys_taken(&sim), "silver");
    assert!(sim.keys.is_empty(), "the silver door uses its key up");
    assert!((sim.body.feet().y - 8.0).abs() < 0.01);
}

#[test]
fn a_locked_door_stops_a_player_with_no_key() {
    let mut sim = keep_at(Vec3::new(35.0, 0.0, 25.5), -90.0);
    let events = hold(&mut sim, forward(), 3.0);
    assert!(events.iter().any(|event| matches!(event, Event::Locked(_))));
    assert!(
        (38.2..38.35).contains(&sim.body.feet().x),
        "the door's face is at 38.75, and the player at {}",
        sim.body.feet()
    );
}

#[test]
fn a_teleporter_sends_the_player_to_its_destination() {
    let mut sim = keep_at(Vec3::new(47.0, 4.0, 7.2), 0.0);
    assert_eq!(hold(&mut sim, Input::default(), 0.5), [Event::Teleported]);
    assert!(sim.body.feet().distance(Vec3::new(32.0, 0.0, 27.0)) < 0.01);
}

#[test]
fn a_shot_opens_the_secret_door() {
    let mut sim = keep_at(Vec3::new(-4.0, 0.0, 20.5), 90.0);
    hold(&mut sim, forward(), 1.0);
    assert!(sim.body.feet().x > -6.0);
    hold(&mut sim, Input { shoot: true, ..forward() }, 5.0);
    assert!(sim.body.feet().x < -12.0);
}

#[test]
fn a_swimmer_climbs_out_of_the_pool() {
    let mut sim = keep_at(Vec3::new(26.0, -2.5, 22.0), -90.0);
    hold(&mut sim, Input { jump: true, ..forward() }, 1.5);
    hold(&mut sim, Input::default(), 1.0);
    assert!(sim.body.feet().x > 28.0 && sim.body.feet().y.abs() < 0.01, "{}", sim.body.feet());
}

#[test]
fn lava_puts_the_player_back_on_the_floor() {
    let mut sim = keep_at(Vec3::new(46.5, 0.0, 22.0), 0.0);
    assert!(hold(&mut sim, forward(), 0.8).contains(&Event::Rescued));
}

#[test]
fn real_quake_maps_can_be_played_to_their_exits() {
    let Some(folder) = std::env::var_os("SETPIECE_LEVELS") else { return };
    for (map, keys) in [(1, "gold"), (4, "gold"), (5, "gold silver"), (7, "")] {
        let (sim, lifts) = play_to_the_exit(
            Level::read(std::path::Path::new(&folder).join(format!("librequake/lq_e0m{map}.map"))).unwrap(),
        );
        assert_eq!(keys_taken(&sim), keys);
        // The pilot is poor at catching lifts, which a person is not.
        assert!(lifts <= 4, "map {map}: {lifts}");
    }
}

#[test]
fn a_jump_at_each_place_that_the_survey_names_is_a_vault_to_its_landing() {
    let folder = std::env::var_os("SETPIECE_LEVELS").map(std::path::PathBuf::from);
    let files = ["godot/zdm2.glb", "godot/town_model.gltf", "navcat/proto-level.glb"];
    let others = folder.iter().flat_map(|folder| files.map(|file| Level::read(folder.join(file)).unwrap()));
    for level in others
        .chain(setpiece_level::Level::read(concat!(env!("CARGO_MANIFEST_DIR"), "/levels/keep.map")))
        .map(Arc::new)
    {
        let survey = level.survey_vaults(&level.walker.vault(), &WalkOptions::default()).unwrap();
        let (mut sim, mut made) = (Sim::new(level.clone(), Vec3::ZERO), 0);
        for attempt in &survey.vaults {
            sim.place(attempt.at);
            sim.look.yaw = setpiece::curves::yaw_of(attempt.facing);
            hold(&mut sim, Input::default(), 0.3);
            let vaulted =
                hold(&mut sim, Input { jump: true, ..Input::default() }, 1.2).contains(&Event::Vaulted);
            made += usize::from(vaulted && sim.body.feet().distance(attempt.answer.unwrap().landing) < 0.35);
        }
        // On a slope or an edge the player does not stand exactly where the survey did.
        assert!(made * 100 >= survey.vaults.len() * 90, "{made} of {}", survey.vaults.len());
        assert!(made > 0);
    }
}
