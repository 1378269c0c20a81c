//! One set of bindings for every mechanic, and mechanics with no panels.

use bevy::{
    input::{
        ButtonState,
        keyboard::{Key, KeyboardInput},
        mouse::MouseButtonInput,
    },
    prelude::*,
};
use bevy_setpiece::{
    assembly::{LoosePart, Pick},
    interaction::Inspecting,
    prelude::*,
};

use crate::{
    attention::{player, slab},
    dialogue::speaker,
    hold_key, idle,
    level_map::await_map,
    physics::{assert_at, place_of},
    run,
    scenes::{Scene, whole_app},
    tap, wait, words,
};

const IJKL: [KeyCode; 4] = [KeyCode::KeyI, KeyCode::KeyJ, KeyCode::KeyK, KeyCode::KeyL];

/// With the player's body.
pub fn mapped_room() -> (App, Entity) {
    let mut app = whole_app();
    Scene::with_floor().spawn(&mut app);
    let [body, camera] = player(&mut app);
    app.world_mut().entity_mut(camera).insert(Explorer::default());
    await_map(&mut app);
    idle(&mut app, 5);
    (app, body)
}

/// The metres that the map's camera moves while a key is held for half a second.
fn pans(app: &mut App, key_code: KeyCode) -> f32 {
    let eye = |app: &mut App| {
        idle(app, 64);
        let world = app.world_mut();
        let camera = world.query::<&ViewportNode>().single(world).unwrap().camera.unwrap();
        place_of(app, camera)
    };
    let before = eye(app);
    hold_key(app, key_code, 32);
    eye(app).distance(before)
}

#[test]
fn open_map_takes_the_keys() {
    let (mut app, body) = mapped_room();
    slab(&mut app, [0.2; 3], [0.0, 1.6, -1.5]).insert(Interactable::new("Pull"));
    tap::<Interacted>(&mut app, KeyCode::Tab);
    assert!(pans(&mut app, KeyCode::KeyD) > 2.0);
    assert_eq!(tap::<Interacted>(&mut app, KeyCode::KeyE), []);
    assert_at(&app, body, [0.0; 3], 0.02);
    tap::<Interacted>(&mut app, KeyCode::Tab);
    hold_key(&mut app, KeyCode::KeyD, 32);
    assert!(place_of(&app, body).x > 1.0);
}

#[test]
fn rebinding_reaches_every_mechanic() {
    let (mut app, body) = mapped_room();
    app.world_mut().get_mut::<PlayerControls>(body).unwrap().walk = IJKL;
    tap::<Interacted>(&mut app, KeyCode::Tab);
    assert!(pans(&mut app, KeyCode::KeyD) < 0.01 && pans(&mut app, KeyCode::KeyL) > 2.0);
    assert!(words(&mut app).contains(&"IJKL / Right drag".into()));
    tap::<Interacted>(&mut app, KeyCode::Tab);

    let cup = slab(&mut app, [0.2; 3], [0.0, 1.6, -1.5]).insert(Inspectable::default()).id();
    idle(&mut app, 5);
    tap::<Interacted>(&mut app, KeyCode::KeyE);
    let turned = [KeyCode::KeyD, KeyCode::KeyL].map(|key_code| {
        hold_key(&mut app, key_code, 40);
        app.world().get::<GlobalTransform>(cup).unwrap().rotation().angle_between(Quat::IDENTITY)
    });
    assert!(turned[0] < 0.05 && turned[1] > 1.0, "{turned:?}");
    app.world_mut().despawn(cup);

    bench(&mut app);
    let pointed = [KeyCode::KeyD, KeyCode::KeyL].map(|key_code| {
        hold_key(&mut app, key_code, 20);
        let world = app.world_mut();
        let mut rings = world.query::<&Node>();
        let ring =
            rings.iter(world).find(|node| node.border_radius == BorderRadius::MAX && node.width == px(18));
        let Val::Px(left) = ring.unwrap().left else { panic!("the pointer has no place") };
        left + 9.0 - 640.0
    });
    assert!(pointed[0].abs() < 1.0 && pointed[1] > 50.0, "{pointed:?}");
}

/// Seats the player at the horse.
pub fn bench(app: &mut App) -> Entity {
    let horse = Assembly::new(app.world().load_asset("horse.glb"));
    let puzzle = app.world_mut().spawn((horse, Transform::from_xyz(0.0, 1.0, -2.0))).id();
    wait(app, |world| world.query::<&LoosePart>().iter(world).next().map(drop));
    app.world_mut().get_mut::<AssemblyState>(puzzle).unwrap().enter();
    idle(app, 80);
    puzzle
}

#[test]
fn a_french_keyboard_is_labelled_as_it_is_printed_after_one_step() {
    let (mut app, _) = mapped_room();
    for state in [ButtonState::Pressed, ButtonState::Released] {
        app.world_mut().write_message(KeyboardInput {
            key_code: KeyCode::KeyW,
            logical_key: Key::Character("z".into()),
            state,
            text: None,
            repeat: false,
            window: Entity::PLACEHOLDER,
        });
        app.update();
    }
    tap::<Interacted>(&mut app, KeyCode::Tab);
    let help = words(&mut app);
    assert!(help.contains(&"ZQSD / Right drag".into()) && help.contains(&"A E".into()), "{help:?}");
}

#[test]
fn a_mouse_button_can_be_bound_and_a_click_within_one_frame_counts() {
    let mut app = whole_app();
    player(&mut app);
    app.world_mut().resource_mut::<Controls>().interact =
        Binding::mouse(MouseButton::Right, GamepadButton::West);
    let lever = slab(&mut app, [0.2; 3], [0.0, 1.6, -1.5]).insert(Interactable::new("Pull")).id();
    idle(&mut app, 5);
    assert_eq!(words(&mut app), ["Pull", "Right click"]);
    assert_eq!(tap::<Interacted>(&mut app, KeyCode::KeyE), []);
    for state in [ButtonState::Pressed, ButtonState::Released] {
        app.world_mut().write_message(MouseButtonInput {
            button: MouseButton::Right,
            state,
            window: Entity::PLACEHOLDER,
        });
    }
    assert_eq!(run::<Interacted>(&mut app, 3), [Interacted(lever)]);
}

#[test]
fn with_no_panels_nothing_is_drawn_and_code_drives_each_mechanic() {
    let (mut app, _) = mapped_room();
    app.insert_resource(Panels::all(false));
    let settle = |app: &mut App| {
        idle(app, 80);
        let world = app.world_mut();
        assert_eq!(world.query::<&Node>().iter(world).count(), 0);
    };
    let source =
        "title: Start\n---\nHost: Hello.\nHost: Tea?\n-> No\n-> Yes\n    Host: Here.\n    Host: Unsaid.\n===";
    let host = speaker(&mut app, "Host", source);
    settle(&mut app);
    app.world_mut().resource_mut::<Focus>().press();
    let replies: [(&str, fn(&mut Conversation)); 3] = [
        ("Hello.", |talk| assert!(!talk.choose(0) && talk.advance())),
        ("Tea?", |talk| assert!(!talk.advance() && !talk.choose(2) && talk.choose(1))),
        ("Here.", Conversation::leave),
    ];
    for (line, reply) in replies {
        settle(&mut app);
        let mut talk = app.world_mut().get_mut::<Conversation>(host).unwrap();
        assert_eq!(talk.line().1, line);
        reply(&mut talk);
    }
    assert!(run(&mut app, 2).contains(&DialogueEvent::Ended(host)));
    app.world_mut().despawn(host);

    let cup = slab(&mut app, [0.2; 3], [0.0, 1.6, -1.5])
        .insert((Inspectable::default(), Inspecting::default()))
        .id();
    settle(&mut app);
    app.world_mut().get_mut::<Inspecting>(cup).unwrap().put_back();
    assert!(run(&mut app, 60).contains(&InspectEvent::Inspected(cup)));

    let puzzle = bench(&mut app);
    for pick in [Pick::Part(0), Pick::Slot(0)] {
        app.world_mut().get_mut::<AssemblyState>(puzzle).unwrap().pick(pick);
        settle(&mut app);
    }
    settle(&mut app);
    assert_eq!(app.world().get::<AssemblyState>(puzzle).unwrap().core().unwrap().slot_of(0), Some(0));
}
