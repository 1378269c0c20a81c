//! Plays a level through the Rust library, as the twin that the C and C# tests must match.
//!
//! `twin LEVEL` prints the inputs of the audit's bot, and the state that they end in. `twin LEVEL --bench` prints the
//! nanoseconds that one step takes. The output is numbers between spaces, in right-handed metres with Y up:
//!
//! ```text
//! START  STEP_COUNT
//! WALK FACE SHOT_FROM SHOT_DIRECTION MONSTER FIGHTS RUN CROUCH JUMP      for each step
//! FEET VELOCITY  THING_COUNT
//! OFFSET TIMES_SET_OFF IS_GONE                                           for each thing
//! ITEM_COUNT
//! NAME AMOUNT                                                            for each item
//! ```

use std::{env, error::Error, hint::black_box, time::Instant};

use glam::{Vec3, vec3};
use mechanics::{curves::heading, logic::Attack};
use setpiece_level::{
    Level, WalkGraph,
    audit::{Campaign, Rules},
    play::{Control, Playthrough, Recording},
};

/// How often the benchmark plays the level. The fastest run counts.
const RUNS: usize = 40;

fn words(vector: Vec3) -> String {
    format!("{} {} {}", vector.x, vector.y, vector.z)
}

fn print_control(control: &Control) {
    let input = control.input;
    let (shot_from, shot_direction) = match control.attack {
        Some(Attack::Shot { from, direction }) => (from, direction),
        _ => (Vec3::ZERO, Vec3::ZERO),
    };
    let monster = if let Some(Attack::Fight(monster)) = control.attack { Some(monster) } else { None };
    let vectors = [
        vec3(input.walk.x, 0.0, input.walk.y),
        input.face.map_or(Vec3::ZERO, heading),
        shot_from,
        shot_direction,
    ];
    let [fights, run, crouch, jump] = [monster.is_some(), input.run, input.crouch, input.jump].map(u8::from);
    println!("{} {} {fights} {run} {crouch} {jump}", vectors.map(words).join(" "), monster.unwrap_or(0));
}

fn print_play(level: &Level, recording: &Recording) {
    let mut game = Playthrough::new(level, recording.player.clone(), recording.start);
    println!("{} {}", words(recording.start), recording.controls.len());
    for control in &recording.controls {
        print_control(control);
        game.step(control);
    }
    assert!(game.exit().is_some(), "the bot's inputs do not lead to the exit");

    let character = &game.player().character;
    println!("{} {} {}", words(character.feet()), words(character.velocity()), level.things.len());
    for id in 0..level.things.len() {
        let offset = game.logic().placement(game.state(), id).position;
        let state = game.state().thing(id);
        println!("{} {} {}", words(offset), state.times_set_off, u8::from(state.is_gone));
    }
    println!("{}", game.inventory().len());
    for (name, amount) in game.inventory().iter() {
        println!("{name} {amount}");
    }
}

fn print_step_time(level: &Level, recording: &Recording) {
    let mut fastest = f64::MAX;
    for _ in 0..RUNS {
        let mut game = Playthrough::new(level, recording.player.clone(), recording.start);
        let start = Instant::now();
        for control in &recording.controls {
            black_box(game.step(control));
        }
        fastest = fastest.min(start.elapsed().as_secs_f64());
    }
    println!("{:.0}", fastest * 1e9 / recording.controls.len() as f64);
}

fn main() -> Result<(), Box<dyn Error>> {
    let path = env::args().nth(1).ok_or("usage: twin LEVEL [--bench]")?;
    let rules = Rules::default();
    let (level, options) = rules.read_level(&path)?;
    let audit = Campaign::new(&rules).audit(&WalkGraph::new(&level, &options)?, &path, None);
    let recording = audit.play.ok_or("the level has no route")?.recording;
    if env::args().any(|argument| argument == "--bench") {
        print_step_time(&level, &recording);
    } else {
        print_play(&level, &recording);
    }
    Ok(())
}
