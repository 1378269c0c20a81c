//! Two players on a split screen.

use bevy::{
    input::gamepad::{RawGamepadButtonChangedEvent, RawGamepadEvent},
    prelude::*,
};
use bevy_setpiece::prelude::*;
use serde_json::json;
use setpiece::automap::Seen;

use crate::{
    attention::slab,
    idle,
    physics::assert_at,
    run,
    scenes::{Scene, saved, whole_app},
    wait,
};

struct Player {
    body: Entity,
    camera: Entity,
    pad: Entity,
}

/// They stand at x = 0 and x = 24, facing -Z. A coin lies 2 m to the right of the second.
fn two_players() -> (App, [Player; 2]) {
    let mut app = whole_app();
    Scene::with_floor()
        .block("coin", [25.9, 0.9, -0.1], [26.1, 1.1, 0.1], json!({ "setpiece": "pickup" }))
        .spawn(&mut app);
    let players = [0, 1].map(|number| {
        let world = app.world_mut();
        let place = Transform::from_xyz(24.0 * f32::from(number), 0.0, 0.0);
        let body = world.spawn((Seat(number), PlayerControls::default(), place)).id();
        let follow = FollowCamera { target: body, config: CameraConfig::FIRST_PERSON };
        let camera = world.spawn((Camera3d::default(), follow, Viewer::default(), Explorer::default())).id();
        let pad = world.spawn(Gamepad::default()).id();
        app.update();
        Player { body, camera, pad }
    });
    wait(&mut app, |world| {
        Seat::all(world).all(|seat| !seat.get::<ActiveMap>(world).map().floors.is_empty()).then_some(())
    });
    idle(&mut app, 5);
    (app, players)
}

fn press<M: Message>(app: &mut App, pad: Entity, button: GamepadButton) -> Vec<M> {
    let mut messages = Vec::new();
    for value in [1.0, 0.0] {
        app.world_mut()
            .write_message(RawGamepadEvent::Button(RawGamepadButtonChangedEvent::new(pad, button, value)));
        messages.extend(run(app, 1));
    }
    messages
}

fn push_right(app: &mut App, pad: Entity, frames: u64) {
    for (value, frames) in [(1.0, frames), (0.0, 30)] {
        app.world_mut().get_mut::<Gamepad>(pad).unwrap().analog_mut().set(GamepadAxis::LeftStickX, value);
        idle(app, frames);
    }
}

/// The words on one camera's part of the screen.
fn words_of(app: &mut App, camera: Entity) -> Vec<String> {
    let world = app.world_mut();
    let mut texts = world.query::<(&Text, &ComputedUiTargetCamera)>();
    let shown = texts.iter(world).filter(|(text, target)| target.get() == Some(camera) && !text.is_empty());
    shown.map(|(text, _)| text.0.clone()).collect()
}

fn coins(app: &App) -> [u32; 2] {
    [0, 1].map(|number| Seat(number).get::<Inventory>(app.world()).count("coin"))
}

#[test]
fn two_players_are_apart() {
    let (mut app, [first, second]) = two_players();
    // A second of walking is 2.6 m.
    push_right(&mut app, second.pad, 64);
    assert_at(&app, first.body, [0.0; 3], 0.02);
    assert_at(&app, second.body, [26.6, 0.0, 0.0], 0.1);
    assert_eq!(coins(&app), [0, 1]);
    let seen =
        |number: u8| [0.0, 26.0].map(|x| Seat(number).get::<ActiveMap>(app.world()).fog.at(Vec3::X * x));
    assert_eq!([seen(0)[0], seen(1)[1]], [Seen::Explored; 2]);
    assert!(seen(0)[1] != Seen::Explored && seen(1)[0] != Seen::Explored);

    let lever = slab(&mut app, [0.2; 3], [0.0, 1.6, -1.5]).insert(Interactable::new("Pull")).id();
    let cup = slab(&mut app, [0.2; 3], [26.6, 1.6, -1.5]).insert(Inspectable::default()).id();
    idle(&mut app, 5);
    assert!(words_of(&mut app, first.camera).contains(&"Pull".into()));
    assert!(!words_of(&mut app, second.camera).contains(&"Pull".into()));
    assert_eq!(press::<Interacted>(&mut app, first.pad, GamepadButton::West), [Interacted(lever)]);
    assert_eq!(press::<InspectEvent>(&mut app, second.pad, GamepadButton::West), [InspectEvent::Began(cup)]);

    // One plays on while the other is busy.
    push_right(&mut app, first.pad, 64);
    assert_at(&app, first.body, [2.6, 0.0, 0.0], 0.1);
    assert!(words_of(&mut app, second.camera).contains(&"Put back".into()));
    press::<InspectEvent>(&mut app, first.pad, GamepadButton::Select);
    assert_eq!([0, 1].map(|number| Seat(number).get::<AutomapDisplay>(app.world()).open), [true, false]);
}

#[test]
fn a_snapshot_gives_each_player_their_own_back() {
    let (mut app, [_, second]) = two_players();
    push_right(&mut app, second.pad, 64);
    let (mut loaded, [first, second]) = two_players();
    saved(&mut app).restore(loaded.world_mut()).unwrap();
    idle(&mut loaded, 3);
    assert_at(&loaded, first.body, [0.0; 3], 0.02);
    assert_at(&loaded, second.body, [26.6, 0.0, 0.0], 0.1);
    assert_eq!(coins(&loaded), [0, 1]);
}

#[test]
fn a_cutscenes_camera_takes_no_pickup_and_clears_no_fog() {
    use bevy_setpiece::viewer::{Engages, Shot, View};
    let (mut app, [first, _]) = two_players();
    let gem = Pickup { item: "gem".into(), ..default() };
    app.world_mut().spawn((gem, Transform::from_xyz(12.0, 0.5, 0.0)));
    let view = View { eye: vec3(12.0, 1.6, 0.0), ..default() };
    app.world_mut().spawn((Engages(first.camera), Shot { view, blend: [0.0; 2] }));
    idle(&mut app, 30);
    assert_eq!(app.world().get::<GlobalTransform>(first.camera).unwrap().translation(), view.eye);
    assert_eq!(app.world().resource::<Inventory>().count("gem"), 0);
    assert_eq!(app.world().resource::<ActiveMap>().fog.at(Vec3::X * 12.0), Seen::Revealed);
}
