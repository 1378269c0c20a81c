//! Plays a level of boxes by hand.

use glam::{Vec2, Vec3};
use setpiece::{
    character::CharacterInput,
    player::{PlayerConfig, PlayerOutcome},
};
use setpiece_level::{
    Kind, Level, Thing, Triangle,
    play::{Control, Playthrough, STEP},
};

use crate::scenes::{Corner, Faces, block};

/// Some faces and things, on ground at y = 0.
pub fn level_of(faces: &[Faces], things: impl Into<Vec<Thing>>) -> Level {
    let mut level = Level::new([block([-50.0, -1.0, -50.0], [50.0, 0.0, 50.0]), faces.concat()].concat());
    level.things = things.into();
    level
}

/// A thing that is a box, and is touched from 5 cm away.
pub fn solid(kind: Kind, min: Corner, max: Corner) -> Thing {
    let bounds = setpiece_level::Bounds { min: min.into(), max: max.into() };
    let mut thing = Thing::region(kind, kind.name(), bounds.grown(Vec3::splat(0.05)));
    thing.triangles = block(min, max).into_iter().map(Triangle::new).collect();
    thing
}

/// The default player, who has had a quarter of a second to find the floor.
pub fn begin(level: &Level, feet: Corner) -> Playthrough {
    let mut game = Playthrough::new(level, PlayerConfig::default(), feet.into());
    wait(&mut game, 0.25);
    game
}

/// The stick, along X.
pub fn stick(x: f32) -> CharacterInput {
    CharacterInput { walk: Vec2::new(x, 0.0), ..CharacterInput::default() }
}

/// Holds an input for some seconds, and gives each step's outcome.
pub fn hold(game: &mut Playthrough, input: CharacterInput, seconds: f32) -> Vec<PlayerOutcome> {
    let steps = (seconds / STEP).round() as u32;
    (0..steps).map(|_| game.step(&Control { input, attack: None })).collect()
}

pub fn wait(game: &mut Playthrough, seconds: f32) {
    hold(game, CharacterInput::default(), seconds);
}

/// Holds an input until something is so, which must take less than 20 s.
#[track_caller]
pub fn hold_until(game: &mut Playthrough, input: CharacterInput, is_done: impl Fn(&Playthrough) -> bool) {
    for _ in 0..(20.0 / STEP) as u32 {
        if is_done(game) {
            return;
        }
        hold(game, input, STEP);
    }
    panic!("it never came about, and the player is at {}", feet(game));
}

pub fn feet(game: &Playthrough) -> Vec3 {
    game.player().character.feet()
}
