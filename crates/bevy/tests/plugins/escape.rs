//! Plates, sockets, closing walls, the clock, and the way on.

use bevy::prelude::*;
use bevy_setpiece::{
    avian3d::prelude::*,
    character::{Character, CharacterPlugin},
    gaze::GazeTarget,
    parts::*,
    rewind::{RewindClock, RewindEvent, Rewindable},
    transition::{GazeTransition, TransitionEvent, TransitionPlugin},
    viewer::Sightline,
};

use crate::{
    attention::player,
    physics::{assert_at, block, place_of},
    run,
    scaling::{cast, cube, hold, room, size_of},
};

#[test]
fn a_plate_weighs_a_stack_and_a_character() {
    let mut app = room();
    let plate =
        block(&mut app, [-2.0, 0.0, -2.0], [2.0, 0.1, 2.0]).insert(Plate { needs: 85.0, ..default() }).id();
    for middle in [[0.0, 0.35, 0.0], [0.0, 0.85, 0.0], [3.0, 0.25, 0.0]] {
        cube(&mut app, middle);
    }
    assert_eq!(run::<PartEvent>(&mut app, 192), []);
    assert!((app.world().get::<PlateState>(plate).unwrap().load() - 10.0).abs() < 0.1);
    let walker = app.world_mut().spawn((Character::default(), Transform::from_xyz(1.2, 0.1, 0.0))).id();
    assert_eq!(run::<PartEvent>(&mut app, 128), [PartEvent::Pressed(plate)]);
    app.world_mut().despawn(walker);
    assert_eq!(run::<PartEvent>(&mut app, 128), [PartEvent::Released(plate)]);
}

#[test]
fn a_socket_says_that_a_thing_is_too_big_and_takes_it_once_it_has_shrunk() {
    let mut app = room();
    let thing = cube(&mut app, [0.0, 0.25, 0.0]);
    let socket = app
        .world_mut()
        .spawn((Socket { takes: vec![thing], size: 0.5, ..default() }, Transform::from_xyz(0.1, 0.3, 0.0)))
        .id();
    assert_eq!(
        cast::<PartEvent>(&mut app, -0.3),
        [PartEvent::Refused(socket, thing, Misfit::TooBig), PartEvent::Filled(socket, thing)]
    );
    assert_at(&app, thing, [0.1, 0.3, 0.0], 0.005);
    assert!((size_of(&app, thing) - 0.5).abs() < 0.005);
}

#[test]
fn a_socket_turns_its_thing_all_the_way_to_its_own_rotation() {
    let mut app = room();
    let (thing, turn) = (cube(&mut app, [0.0, 0.25, 0.0]), Quat::from_rotation_y(0.5));
    let place = Transform::from_xyz(0.1, 0.3, 0.0).with_rotation(turn);
    let socket = app.world_mut().spawn((Socket { takes: vec![thing], ..default() }, place)).id();
    assert_eq!(run::<PartEvent>(&mut app, 128), [PartEvent::Filled(socket, thing)]);
    let rotation = app.world().get::<Rotation>(thing).unwrap().0;
    assert!(rotation.abs_diff_eq(turn, 2e-3), "{rotation}");
}

#[test]
fn a_closing_wall_pushes_a_character_and_arrives_as_the_time_runs_out() {
    let mut app = room();
    let timer = app.world_mut().spawn(ClosingRoom { seconds: 2.0 }).id();
    let closing = (ClosingWall { room: Some(timer), travel: Vec3::X * 2.0 }, RigidBody::Kinematic);
    let wall = block(&mut app, [-1.5, 0.0, -2.0], [-1.0, 3.0, 2.0]).insert(closing).id();
    let walker = app.world_mut().spawn(Character::default()).id();
    app.update();
    app.world_mut().get_mut::<ClosingState>(timer).unwrap().is_running = true;
    assert_eq!(run::<PartEvent>(&mut app, 126), []);
    assert_eq!(run::<PartEvent>(&mut app, 16), [PartEvent::Closed(timer)]);
    assert_at(&app, wall, [0.75, 1.5, 0.0], 0.01);
    assert_at(&app, walker, [1.3, 0.0, 0.0], 0.08);
}

#[test]
fn a_clock_that_is_turned_back_undoes_a_fall_and_a_spell() {
    let mut app = room();
    let clock = block(&mut app, [5.0, 1.0, 0.0], [5.4, 1.4, 0.1]).insert(RewindClock::default()).id();
    let thing = cube(&mut app, [0.0, 0.25, 0.0]);
    let stone = cube(&mut app, [-3.0, 4.0, 0.0]);
    [thing, stone]
        .into_iter()
        .for_each(|own| _ = app.world_mut().entity_mut(own).insert(Rewindable { clock: Some(clock) }));
    cast::<RewindEvent>(&mut app, 0.3);
    assert!(size_of(&app, thing) > 2.0 && place_of(&app, stone).y < 0.3);
    // It has run for under 4 s, and half a turn is 6.
    let twist = |step: u8| {
        hold(
            &mut app,
            1,
            Isometry3d::new(vec3(5.2, 1.2, 0.12), Quat::from_rotation_z(f32::from(step) * 0.05)),
            true,
        );
        run::<RewindEvent>(&mut app, 1)
    };
    assert!((0..64).flat_map(twist).collect::<Vec<_>>().contains(&RewindEvent::ReachedStart(clock)));
    assert!((size_of(&app, thing) - 1.0).abs() < 1e-3);
    assert_at(&app, stone, [-3.0, 4.0, 0.0], 0.02);
}

#[test]
fn a_look_at_a_ready_artifact_opens_its_glass_and_takes_the_player_on() {
    let mut app = crate::app(60, (PhysicsPlugins::default(), CharacterPlugin, TransitionPlugin));
    let [body, _] = player(&mut app);
    let world = app.world_mut();
    let [to, glass] =
        [vec3(6.0, 0.0, 6.0), Vec3::ZERO].map(|at| world.spawn(Transform::from_translation(at)).id());
    let mesh = Mesh3d(world.add_asset(Sphere::new(0.2)));
    let artifact = world
        .spawn((
            GazeTransition { to: Some(to), glass: Some(glass), ..default() },
            mesh,
            Transform::from_xyz(0.0, 1.6, -2.0),
        ))
        .id();
    assert_eq!(run::<TransitionEvent>(&mut app, 60), []);
    app.world_mut().get_mut::<GazeTarget>(artifact).unwrap().enabled = true;
    assert_eq!(run::<TransitionEvent>(&mut app, 27), []);
    assert_eq!(run::<TransitionEvent>(&mut app, 8), [TransitionEvent::Began(artifact)]);
    // The glass takes 0.8 s, the eye 0.7 and the shrinking 0.9.
    assert_eq!(run::<TransitionEvent>(&mut app, 136), []);
    assert_at(&app, glass, [1.1, 0.0, 0.0], 1e-3);
    assert!(app.world().resource::<Sightline>().view.eye.distance(vec3(0.0, 1.6, -2.0)) < 0.3);
    assert_eq!(run::<TransitionEvent>(&mut app, 60), [TransitionEvent::Arrived(artifact)]);
    assert_at(&app, body, [6.0, 0.0, 6.0], 0.05);
    assert!(app.world().resource::<Sightline>().is_free);
}
