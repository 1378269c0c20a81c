//! One pause for everything.

use bevy::{
    prelude::*,
    window::{CursorGrabMode, CursorOptions},
};
use bevy_setpiece::{
    prelude::*,
    sound::{Recording, SoundConfig},
};

use crate::{
    attention::{player, slab},
    dialogue::speaker,
    idle, key,
    physics::place_of,
    run,
    scenes::{saved, whole_app},
    set_paused,
    sound::tone,
    tap, words,
};

fn cursor(app: &mut App) -> Mut<'_, CursorOptions> {
    let world = app.world_mut();
    world.query::<&mut CursorOptions>().single_mut(world).unwrap()
}

/// The loudest sample of some frames.
fn peak(app: &mut App, frames: u64) -> f32 {
    app.world_mut().resource_mut::<Recording>().0.clear();
    idle(app, frames);
    app.world().resource::<Recording>().0.iter().flatten().fold(0.0, |peak, sample| sample.abs().max(peak))
}

#[test]
fn pause_stops_every_mechanic() {
    let mut app = whole_app();
    let [body, _] = player(&mut app);
    let host = speaker(&mut app, "Host", "title: Start\n---\nHost: Tea?\n-> Yes\n    <<pour>>\n===");
    let hum = tone(&mut app, 440.0).captioned("A hum");
    app.world_mut().spawn((Name::new("hum"), hum, Transform::from_xyz(1.0, 1.6, 0.0)));
    let crawler = app.world_mut().spawn((Crawler::default(), Transform::from_xyz(9.0, 0.0, 9.0))).id();
    *cursor(&mut app) = CursorOptions { visible: false, grab_mode: CursorGrabMode::Locked, ..default() };
    idle(&mut app, 5);
    tap::<DialogueEvent>(&mut app, KeyCode::KeyE);
    assert!(peak(&mut app, 60) > 0.05);
    let on_screen = words(&mut app);
    assert!(on_screen.contains(&"Yes".into()) && on_screen.contains(&"A hum".into()), "{on_screen:?}");

    set_paused(&mut app, true);
    idle(&mut app, 12);
    let before = (saved(&mut app), place_of(&app, body), place_of(&app, crawler));
    key(&mut app, KeyCode::KeyW, true);
    for key_code in [KeyCode::Digit1, KeyCode::KeyE, KeyCode::KeyQ, KeyCode::Space, KeyCode::Tab] {
        assert_eq!(tap::<DialogueEvent>(&mut app, key_code), []);
    }
    key(&mut app, KeyCode::KeyW, false);
    assert!(peak(&mut app, 30) < 1e-4);
    assert!((saved(&mut app), place_of(&app, body), place_of(&app, crawler)) == before);
    assert_eq!(words(&mut app), [""; 0]);
    assert!(!app.world().resource::<AutomapDisplay>().open);
    assert_eq!((cursor(&mut app).visible, cursor(&mut app).grab_mode), (true, CursorGrabMode::None));

    set_paused(&mut app, false);
    assert!(peak(&mut app, 12) > 0.05);
    assert_eq!(words(&mut app), on_screen);
    assert_eq!((cursor(&mut app).visible, cursor(&mut app).grab_mode), (false, CursorGrabMode::Locked));
    assert!(tap(&mut app, KeyCode::Digit1).contains(&DialogueEvent::Command(host, "pour".into(), vec![])));
}

#[test]
fn the_press_that_ends_a_pause_uses_nothing() {
    let mut app = whole_app();
    let resume = |mut presses: Presses, controls: Res<Controls>, mut time: ResMut<Time<Virtual>>| {
        if time.is_paused() && presses.take(controls.interact) {
            time.unpause();
        }
    };
    app.add_systems(PreUpdate, resume.after(SetpieceSystems::Prepare));
    player(&mut app);
    let lever = slab(&mut app, [0.2; 3], [0.0, 1.6, -1.5]).insert(Interactable::new("Pull")).id();
    run::<Interacted>(&mut app, 5);
    set_paused(&mut app, true);
    assert_eq!(tap::<Interacted>(&mut app, KeyCode::KeyE), []);
    assert_eq!(tap::<Interacted>(&mut app, KeyCode::KeyE), [Interacted(lever)]);
}

#[test]
fn a_menus_music_and_clicks_are_heard_in_a_pause() {
    let mut app = whole_app();
    player(&mut app);
    idle(&mut app, 5);
    let sound = tone(&mut app, 440.0);
    let music = app.world_mut().spawn((sound.clone(), Unpausable)).id();
    idle(&mut app, 12);
    set_paused(&mut app, true);
    idle(&mut app, 12);
    assert!(peak(&mut app, 12) > 0.05);
    app.world_mut().despawn(music);
    idle(&mut app, 12);
    assert!(peak(&mut app, 12) < 1e-4);
    app.world_mut().spawn(sound.with(SoundConfig::default()).at(Vec3::Y));
    assert!(peak(&mut app, 12) > 0.05);
}
