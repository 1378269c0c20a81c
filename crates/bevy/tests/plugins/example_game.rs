//! The example `journey`, played with keys.
//!
//! The courtyard runs along -Z from a start at the origin. The porter stands at (3, 0, -4). The lift lies
//! between z = -6 and -9, and rises from 0.25 m to a terrace at 3 m. There the door's face is at z = -12.25,
//! and the exit begins at z = -17. The cellar's start is at the origin too, with its exit 3 m behind it.

#[path = "../../examples/journey/game.rs"]
mod game;

use std::{path::Path, thread::sleep, time::Duration};

use bevy::prelude::*;
use bevy_setpiece::prelude::*;

use crate::{app, hold_key, idle, key, wait, words};

const COURTYARD: &str = "journey/courtyard.map";
const CELLAR: &str = "journey/cellar.map";

fn new_game(folder: &Path) -> App {
    let game = game::GamePlugin { save_file: folder.join("game.json") };
    let mut app = app(60, (SoundPlugin { records: true, ..default() }, game));
    wait(&mut app, place_of::<Speaker>);
    idle(&mut app, 30);
    app
}

fn place_of<C: Component>(world: &mut World) -> Option<Vec3> {
    world.query_filtered::<&Transform, With<C>>().single(world).ok().map(|place| place.translation)
}

fn feet(world: &mut World) -> Vec3 {
    place_of::<PlayerControls>(world).expect("there is one player")
}

fn is_in(world: &World, level: &str) -> bool {
    world.resource::<Journey>().level() == Some(level)
}

fn keys_held(app: &App) -> u32 {
    app.world().resource::<Inventory>().count("brass")
}

fn shows(world: &mut World, phrase: &str) -> bool {
    let mut texts = world.query::<(&Text, &InheritedVisibility)>();
    texts.iter(world).any(|(text, visibility)| visibility.get() && text.contains(phrase))
}

/// Whether something comes true within half a minute of play. Files are read in the meantime.
fn comes_true(app: &mut App, is_true: impl Fn(&mut World) -> bool) -> bool {
    for _ in 0..1800 {
        app.update();
        if is_true(app.world_mut()) {
            return true;
        }
        sleep(Duration::from_millis(2));
    }
    false
}

#[track_caller]
fn wait_to_see(app: &mut App, phrase: &str) {
    assert!(comes_true(app, |world| shows(world, phrase)), "\"{phrase}\" is not among {:?}", words(app));
}

fn press(app: &mut App, key_code: KeyCode) {
    hold_key(app, key_code, 1);
}

#[track_caller]
fn walk(app: &mut App, key_code: KeyCode, has_arrived: impl Fn(&mut World) -> bool) {
    key(app, key_code, true);
    assert!(comes_true(app, has_arrived), "the player got only to {}", feet(app.world_mut()));
    key(app, key_code, false);
    app.update();
}

/// Reads each line to its end and goes on, until a phrase is shown.
#[track_caller]
fn talk_until(app: &mut App, phrase: &str) {
    for _ in 0..4 {
        press(app, KeyCode::KeyE);
        idle(app, 150);
        if shows(app.world_mut(), phrase) {
            return;
        }
    }
    panic!("\"{phrase}\" is not said, among {:?}", words(app));
}

fn win_the_key(app: &mut App) {
    walk(app, KeyCode::KeyD, |world| feet(world).x > 2.8);
    walk(app, KeyCode::KeyW, |world| feet(world).z < -2.5);
    wait_to_see(app, "Talk");
    talk_until(app, "Ask for the key");
    assert_eq!(keys_held(app), 0);
    press(app, KeyCode::Digit1);
    idle(app, 150);
    wait_to_see(app, "Mind the ceiling.");
    assert_eq!(keys_held(app), 1);
    press(app, KeyCode::KeyE);
    idle(app, 30);
}

fn ride_halfway_up(app: &mut App) {
    walk(app, KeyCode::KeyA, |world| feet(world).x < 0.2);
    walk(app, KeyCode::KeyW, |world| feet(world).z < -7.0);
    wait(app, |world| (feet(world).y > 1.5).then_some(()));
}

/// A player whose lift was not under them would drop, so the whole ride is watched.
fn ride_to_the_top(app: &mut App) {
    wait(app, |world| {
        let place = feet(world);
        assert!(place.y > 1.4 && place.x.abs() < 1.5 && (-9.0..-6.0).contains(&place.z), "at {place}");
        (place.y > 2.95).then_some(())
    });
}

/// Gives the place where the crawler is first seen.
fn enter_the_cellar(app: &mut App) -> Vec3 {
    walk(app, KeyCode::KeyW, |world| is_in(world, CELLAR));
    let den = wait(app, place_of::<Crawler>);
    idle(app, 10);
    den
}

fn load_onto_the_lift(app: &mut App) {
    press(app, KeyCode::Escape);
    press(app, KeyCode::Digit3);
    assert!(is_in(app.world(), COURTYARD));
    wait(app, place_of::<Speaker>);
    idle(app, 2);
    let place = feet(app.world_mut());
    assert!((1.4..2.0).contains(&place.y), "at {place}");
    ride_to_the_top(app);
    assert_eq!(keys_held(app), 1);
    assert_eq!(place_of::<Crawler>(app.world_mut()), None);
}

#[test]
fn the_door_is_locked_without_the_key() {
    let folder = tempfile::tempdir().unwrap();
    let app = &mut new_game(folder.path());
    ride_halfway_up(app);
    ride_to_the_top(app);
    hold_key(app, KeyCode::KeyW, 300);
    // The character's radius is 0.3 m.
    let place = feet(app.world_mut());
    assert!((place.z - (-12.25 + 0.3)).abs() < 0.1, "at {place}");
}

#[test]
fn the_game_is_played_in_french_saved_loaded_and_walked_both_ways() {
    let folder = tempfile::tempdir().unwrap();
    let app = &mut new_game(folder.path());
    win_the_key(app);

    press(app, KeyCode::Escape);
    wait_to_see(app, "Resume");
    press(app, KeyCode::Digit4);
    wait_to_see(app, "Reprendre");
    press(app, KeyCode::Digit3);
    wait_to_see(app, "Aucune partie sauvegardée");
    press(app, KeyCode::Digit1);
    wait_to_see(app, "Parler");
    assert!(!shows(app.world_mut(), "Reprendre"));
    talk_until(app, "Vous avez ma clé.");
    press(app, KeyCode::KeyQ);

    ride_halfway_up(app);
    press(app, KeyCode::Escape);
    press(app, KeyCode::Digit2);
    wait_to_see(app, "La partie est sauvegardée");
    press(app, KeyCode::Escape);
    ride_to_the_top(app);

    let den = enter_the_cellar(app);
    assert!(den.distance(vec3(0.0, 1.0, -13.0)) < 1.0, "at {den}");
    assert_eq!(place_of::<Speaker>(app.world_mut()), None);
    assert_eq!(keys_held(app), 0, "the door uses the key up");

    load_onto_the_lift(app);
    load_onto_the_lift(&mut new_game(folder.path()));

    enter_the_cellar(app);
    walk(app, KeyCode::KeyS, |world| is_in(world, COURTYARD));
    wait(app, place_of::<Speaker>);
    idle(app, 30);
    let place = feet(app.world_mut());
    assert!(place.distance(vec3(0.0, 3.0, -15.0)) < 0.5, "at {place}");
    // With no key left, only a door that has stayed open lets the player through.
    assert_eq!(keys_held(app), 0);
    walk(app, KeyCode::KeyW, |world| feet(world).z > -11.0);
}

#[test]
fn being_caught_begins_the_cellar_again() {
    let folder = tempfile::tempdir().unwrap();
    let app = &mut new_game(folder.path());
    win_the_key(app);
    ride_halfway_up(app);
    ride_to_the_top(app);
    enter_the_cellar(app);
    walk(app, KeyCode::KeyW, |world| feet(world).z < -4.0);
    wait(app, |world| (feet(world).length() < 0.5 && place_of::<Crawler>(world)?.z < -12.0).then_some(()));
    assert!(is_in(app.world(), CELLAR));
}
