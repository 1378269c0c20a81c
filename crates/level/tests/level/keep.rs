//! The sample keep, played by a player's inputs with no engine.

use glam::{Vec2, Vec3, vec3};
use setpiece::{
    character::CharacterInput,
    curves::yaw_of,
    logic::{Attack, EventKind},
};
use setpiece_level::{
    Kind, Level, WalkGraph, WalkOptions, Walker,
    play::{Control, Playthrough, STEP},
};
use test_with_env::test_with_env;

use crate::corpus::{self, KEEP};

fn keep_at(feet: Vec3) -> Playthrough {
    let level = Level::read(KEEP).unwrap();
    Playthrough::new(&level, level.walker.player(), feet)
}

fn running(walk: Vec2) -> Control {
    Control { input: CharacterInput { walk, run: true, ..CharacterInput::default() }, attack: None }
}

/// What happened while a control was held, each with the kind of its thing.
fn hold(game: &mut Playthrough, control: Control, seconds: f32) -> Vec<(Kind, EventKind)> {
    let mut happened = Vec::new();
    for _ in 0..(seconds / STEP) as u32 {
        game.step(&control);
        happened
            .extend(game.events().iter().map(|event| (game.logic().things()[event.thing].kind, event.kind)));
    }
    happened
}

fn feet(game: &Playthrough) -> Vec3 {
    game.player().character.feet()
}

#[test]
fn the_bots_recording_takes_the_key_uses_it_up_and_gets_to_the_exit() {
    let level = Level::read(KEEP).unwrap();
    let recording = WalkGraph::new(&level, &WalkOptions::default()).unwrap().play().recording;
    let mut game = Playthrough::new(&level, recording.player.clone(), recording.start);
    let mut has_held_the_key = false;
    for control in &recording.controls {
        game.step(control);
        has_held_the_key |= game.inventory().count("silver") == 1;
    }
    assert!(game.exit().is_some() && !game.is_dead());
    assert!(has_held_the_key && game.inventory().count("silver") == 0);
    assert!((feet(&game).y - 8.0).abs() < 0.01, "{}", feet(&game));
}

#[test]
fn a_locked_door_stops_a_player_with_no_key() {
    let mut game = keep_at(vec3(35.0, 0.05, 25.5));
    assert!(hold(&mut game, running(Vec2::X), 3.0).contains(&(Kind::Door, EventKind::Locked)));
    assert!(
        (38.2..38.35).contains(&feet(&game).x),
        "the door's face is at 38.75, and the player at {}",
        feet(&game)
    );
}

#[test]
fn a_teleporter_sends_the_player_to_its_destination() {
    let mut game = keep_at(vec3(47.0, 4.05, 7.2));
    assert_eq!(hold(&mut game, Control::default(), 0.5), [(Kind::Teleporter, EventKind::SetOff)]);
    assert!(feet(&game).distance(vec3(32.0, 0.0, 27.0)) < 0.01, "{}", feet(&game));
}

#[test]
fn a_shot_opens_the_secret_door() {
    let mut game = keep_at(vec3(-4.0, 0.05, 20.5));
    hold(&mut game, running(Vec2::NEG_X), 1.0);
    assert!(feet(&game).x > -6.0);
    let from = game.player().character.eyes(&game.config().character);
    game.step(&Control { attack: Some(Attack::Shot { from, direction: Vec3::NEG_X }), ..Control::default() });
    hold(&mut game, running(Vec2::NEG_X), 5.0);
    assert!(feet(&game).x < -12.0, "{}", feet(&game));
}

#[test]
fn a_swimmer_climbs_out_of_the_pool() {
    let mut game = keep_at(vec3(26.0, -2.45, 22.0));
    let mut swimming = running(Vec2::X);
    swimming.input.jump = true;
    hold(&mut game, swimming, 1.5);
    hold(&mut game, Control::default(), 1.0);
    assert!(feet(&game).x > 28.0 && feet(&game).y.abs() < 0.01, "{}", feet(&game));
}

#[test]
fn lava_kills() {
    let mut game = keep_at(vec3(46.5, 0.05, 22.0));
    assert!(hold(&mut game, running(Vec2::NEG_Y), 0.8).contains(&(Kind::Lava, EventKind::Killed)));
    assert!(game.is_dead());
}

/// Jumps at each place that the survey names, and checks that it is a vault to the survey's landing.
fn assert_survey_is_vaulted(level: &Level) {
    let sensor = level.walker.vault();
    let survey = level.survey_vaults(&sensor, &WalkOptions::default()).unwrap();
    let player = Walker { vaulting: Some(sensor), ..level.walker }.player();
    let mut made = 0;
    for attempt in &survey.vaults {
        let mut game = Playthrough::new(level, player.clone(), attempt.at);
        let mut control = Control::default();
        control.input.face = Some(yaw_of(attempt.facing));
        hold(&mut game, control, 0.3);
        control.input.jump = true;
        let has_vaulted = matches!(game.step(&control).vault, Some(Ok(_)));
        hold(&mut game, control, 1.2);
        made += usize::from(has_vaulted && feet(&game).distance(attempt.answer.unwrap().landing) < 0.35);
    }
    // On a slope or an edge the player does not stand exactly where the survey did.
    assert!(made > 0 && made * 100 >= survey.vaults.len() * 90, "{made} of {}", survey.vaults.len());
}

#[test]
fn a_jump_at_each_place_that_the_keeps_survey_names_is_a_vault_to_its_landing() {
    assert_survey_is_vaulted(&Level::read(KEEP).unwrap());
}

#[test_with_env(SETPIECE_LEVELS)]
fn a_jump_at_each_place_that_a_real_levels_survey_names_is_a_vault_to_its_landing() {
    for file in ["godot/zdm2.glb", "godot/town_model.gltf", "navcat/proto-level.glb"] {
        assert_survey_is_vaulted(&Level::read(corpus::path(file)).unwrap());
    }
}
