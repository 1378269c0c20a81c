use bevy::prelude::*;
use bevy_setpiece::{
    avian3d::prelude::*,
    character::*,
    gaze::*,
    input::{Binding, Device},
    interaction::*,
    meshes::Opacity,
    theme::Controls,
    viewer::{Engaged, Viewer},
};

use crate::{key, physics, run, tap, words};

pub fn slab(app: &mut App, size: [f32; 3], at: [f32; 3]) -> EntityWorldMut<'_> {
    let mesh = app.world_mut().add_asset(Mesh::from(Cuboid::from_size(size.into())));
    app.world_mut().spawn((Mesh3d(mesh), Transform::from_translation(at.into())))
}

/// A player on a floor, with their eyes near y = 1.65, facing -Z. Gives them and their camera.
pub fn player(app: &mut App) -> [Entity; 2] {
    physics::block(app, [-50.0, -1.0, -50.0], [50.0, 0.0, 50.0]);
    let target =
        app.world_mut().spawn((Name::new("player"), PlayerControls::default(), Visitor::default())).id();
    [
        target,
        app.world_mut()
            .spawn((
                Camera3d::default(),
                Viewer::default(),
                FollowCamera { target, config: CameraConfig::FIRST_PERSON },
            ))
            .id(),
    ]
}

fn room() -> (App, [Entity; 2]) {
    let mut app = crate::app(60, (PhysicsPlugins::default(), CharacterPlugin, GazePlugin, InteractPlugin));
    let player = player(&mut app);
    (app, player)
}

#[test]
fn curtain_blocks_gaze_and_glass_does_not() {
    let [opaque, clear] = [1.0, 0.2].map(|alpha| StandardMaterial::from(Color::srgba(1.0, 1.0, 1.0, alpha)));
    let screens = [
        (&opaque, None, false),
        (&clear, None, true),
        (&opaque, Some(Opacity::Glass), true),
        (&clear, Some(Opacity::Solid), false),
    ];
    for (paint, opacity, is_seen) in screens {
        let (mut app, _) = room();
        let paint = MeshMaterial3d::<StandardMaterial>(app.world_mut().add_asset(paint.clone()));
        let mut screen = slab(&mut app, [0.1, 0.1, 0.01], [0.0, 1.6, -2.0]);
        screen.insert(paint).get_mut::<Transform>().unwrap().scale = vec3(30.0, 30.0, 1.0);
        // Only what lets the gaze through has a collider.
        is_seen.then(|| screen.insert((RigidBody::Static, Collider::cuboid(0.1, 0.1, 0.01))));
        opacity.map(|opacity| screen.insert(opacity));
        let screen = screen.id();
        let target = slab(&mut app, [0.3; 3], [0.0, 1.6, -4.0]).insert(GazeTarget::default()).id();
        let looked = [GazeEvent::Began(target), GazeEvent::Dwelt(target)];
        assert_eq!(run::<GazeEvent>(&mut app, 40), looked[..2 * usize::from(is_seen)]);
        app.world_mut().entity_mut(screen).insert(Visibility::Hidden);
        assert_eq!(run::<GazeEvent>(&mut app, 40), looked[2 * usize::from(is_seen)..]);
        app.world_mut().get_mut::<GazeTarget>(target).unwrap().enabled = false;
        assert_eq!(run::<GazeEvent>(&mut app, 2), [GazeEvent::Ended(target)]);
    }
}

#[test]
fn a_mesh_with_no_indices_hides_what_is_behind_it() {
    let (mut app, _) = room();
    let curtain = Mesh::from(Cuboid::new(3.0, 3.0, 0.01)).with_duplicated_vertices();
    let curtain = Mesh3d(app.world_mut().add_asset(curtain));
    let curtain = app.world_mut().spawn((curtain, Transform::from_xyz(0.0, 1.6, -2.0))).id();
    let target = slab(&mut app, [0.3; 3], [0.0, 1.6, -4.0]).insert(GazeTarget::default()).id();
    assert_eq!(run::<GazeEvent>(&mut app, 10), []);
    app.world_mut().despawn(curtain);
    assert_eq!(run::<GazeEvent>(&mut app, 10), [GazeEvent::Began(target)]);
}

#[test]
fn the_prompt_follows_the_binding_and_the_device_and_goes_with_its_thing() {
    let (mut app, _) = room();
    let lever = slab(&mut app, [0.2; 3], [0.0, 1.6, -1.5]).insert(Interactable::new("Pull")).id();
    run::<Interacted>(&mut app, 5);
    assert_eq!(words(&mut app), ["E", "Pull"]);
    app.world_mut().resource_mut::<Controls>().interact.key = KeyCode::Digit7;
    assert_eq!(
        [KeyCode::KeyE, KeyCode::Digit7].map(|own| tap::<Interacted>(&mut app, own)),
        [vec![], vec![Interacted(lever)]]
    );
    assert_eq!(words(&mut app), ["7", "Pull"]);
    let mut pad = Gamepad::default();
    pad.analog_mut().set(GamepadAxis::RightStickX, 0.5);
    app.world_mut().spawn(pad);
    app.update();
    assert_eq!(words(&mut app), ["Pull", "X"]);
    assert!(app.world().entity(lever).contains::<bevy_mod_outline::OutlineVolume>());
    app.world_mut().despawn(lever);
    app.update();
    assert!(words(&mut app).is_empty());
}

#[test]
fn a_thing_is_inspected_without_leaving_its_place_or_moving_the_player() {
    let (mut app, [player, camera]) = room();
    let note = Inspectable { title: "Cup".into(), text: "<b>Chipped</b>".into(), ..default() };
    let cup = slab(&mut app, [0.2; 3], [0.1, 1.6, -1.8])
        .insert((note, RigidBody::Kinematic, Collider::sphere(0.1)))
        .id();
    run::<InspectEvent>(&mut app, 5);
    assert_eq!(tap::<InspectEvent>(&mut app, KeyCode::KeyE), [InspectEvent::Began(cup)]);
    key(&mut app, KeyCode::KeyD, true);
    assert_eq!(run::<InspectEvent>(&mut app, 60), []);
    key(&mut app, KeyCode::KeyD, false);
    let drawn = *app.world().get::<GlobalTransform>(cup).unwrap();
    assert!(drawn.translation().z > -0.7 && drawn.rotation().angle_between(Quat::IDENTITY) > 2.0);
    assert!(words(&mut app).contains(&"<b>Chipped</b>".into()));
    assert_eq!(app.world().get::<Position>(cup).unwrap().0, vec3(0.1, 1.6, -1.8));
    physics::assert_at(&app, player, [0.0; 3], 0.02);
    tap::<InspectEvent>(&mut app, KeyCode::KeyE);
    assert_eq!(run::<InspectEvent>(&mut app, 40), [InspectEvent::Inspected(cup)]);
    assert_eq!(*app.world().get::<GlobalTransform>(cup).unwrap(), GlobalTransform::from_xyz(0.1, 1.6, -1.8));

    tap::<InspectEvent>(&mut app, KeyCode::KeyE);
    app.world_mut().despawn(cup);
    app.update();
    assert!(
        !app.world().entity(camera).contains::<Engaged>()
            && !app.world().entity(player).contains::<Suspended>()
    );
}

#[test]
fn a_prompt_is_stacked_in_the_frame_that_it_appears_in() {
    let (mut app, _) = room();
    slab(&mut app, [0.2; 3], [0.0, 1.6, -1.5]).insert(Interactable::new("Pull"));
    let is_shown = (0..5).any(|_| {
        app.update();
        !words(&mut app).is_empty()
    });
    assert!(is_shown);
    let world = app.world_mut();
    let texts = Vec::from_iter(world.query_filtered::<Entity, With<Text>>().iter(world));
    assert!(texts.iter().all(|text| world.resource::<bevy::ui::UiStack>().uinodes.contains(text)));
}

#[test]
fn a_chapter_s_door_keeps_a_prompt_of_the_game_s_own() {
    use bevy_setpiece::{sequence::*, sound::SoundPlugin};
    let mut app = crate::app(60, (SoundPlugin { records: true, ..default() }, SequencePlugin));
    app.insert_resource(Sequence::new(["attic"]));
    let door = app.world_mut().spawn((ChapterDoor::new("attic"), Interactable::new("Ouvrir"))).id();
    app.world_mut().write_message(Interacted(door));
    assert_eq!(run::<SequenceEvent>(&mut app, 3), [SequenceEvent::Opened(door)]);
    let own = app.world().get::<Interactable>(door).unwrap();
    assert_eq!((&*own.prompt, own.enabled), ("Ouvrir", false));
}

#[test]
fn a_doorway_fires_once_or_every_time_however_fast_it_is_crossed() {
    let (mut app, [player, _]) = room();
    let [once, always] = [true, false].map(|once| {
        app.world_mut()
            .spawn((
                TriggerVolume { half_size: vec3(1.0, 1.0, 0.01), once },
                Transform::from_xyz(0.0, 1.0, -5.0),
            ))
            .id()
    });
    run::<TriggerEvent>(&mut app, 3);
    let mut cross = |z| {
        app.world_mut().get_mut::<Transform>(player).unwrap().translation.z = z;
        run::<TriggerEvent>(&mut app, 3)
    };
    let through = [TriggerEvent::Entered(always, player), TriggerEvent::Left(always, player)];
    assert_eq!(cross(-10.0), [TriggerEvent::Entered(once, player), through[0], through[1]]);
    assert_eq!(cross(0.0), through);
}

#[test]
fn a_label_is_what_is_printed_on_the_key_or_the_button() {
    use KeyCode::*;
    let label = |key, device| Binding::new(key, GamepadButton::DPadLeft).label(device);
    let keys = [KeyE, Digit1, ArrowLeft, ArrowRight, ShiftLeft, ControlRight, BracketLeft, Space];
    assert_eq!(
        keys.map(|key| label(key, Device::Keyboard)),
        ["E", "1", "Left", "Right", "Shift", "Right Ctrl", "[", "Space"]
    );
    assert_eq!(label(KeyE, Device::Gamepad), "D-pad Left");
}
