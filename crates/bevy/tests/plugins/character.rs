use bevy::prelude::*;
use bevy_setpiece::{
    avian3d::prelude::*,
    character::{
        Aim, CameraConfig, Character, CharacterEvent, CharacterState, FollowCamera, Intent, PlayerControls,
        Suspended,
    },
    vault::{VaultEvent, Vaulter},
};

use crate::{
    key,
    physics::{assert_at, block, place_of, yard},
    run,
};

fn spawn(app: &mut App, feet: Vec3) -> Entity {
    let character = app.world_mut().spawn((Character::default(), Transform::from_translation(feet))).id();
    run::<CharacterEvent>(app, 8);
    character
}

fn steer(app: &mut App, character: Entity, x: f32, z: f32) {
    app.world_mut().get_mut::<Intent>(character).unwrap().walk = vec2(x, z);
}

#[test]
fn a_replay_ends_in_the_same_place_at_30_60_and_144_frames_a_second() {
    use KeyCode::*;
    // In sixths of a second, at which each rate has a frame: run, vault, jump, veer up the stairs, crouch, stop.
    let replay = [
        (1, KeyW, true),
        (1, ShiftLeft, true),
        (6, Space, true),
        (7, Space, false),
        (12, Space, true),
        (13, Space, false),
        (14, KeyD, true),
        (20, ControlLeft, true),
        (26, KeyW, false),
        (26, KeyD, false),
    ];
    let ends = [30, 60, 144].map(|rate| {
        let mut app = yard(rate);
        block(&mut app, [-5.0, 0.0, -5.5], [5.0, 1.0, -5.2]);
        (1..6_u8)
            .map(f32::from)
            .for_each(|i| _ = block(&mut app, [-9.0, 0.0, -40.0], [20.0, 0.2 * i, -13.0 - 0.3 * i]));
        let player = app.world_mut().spawn((PlayerControls::default(), Vaulter::default())).id();
        let mut vaults = 0;
        for sixth in 0..36 {
            replay
                .iter()
                .filter(|press| press.0 == sixth)
                .for_each(|&(_, code, is_down)| key(&mut app, code, is_down));
            vaults +=
                run(&mut app, rate / 6).iter().filter(|event| matches!(event, VaultEvent::Began(..))).count();
        }
        (vaults, app.world().get::<CharacterState>(player).unwrap().feet())
    });
    assert!(ends[0].0 == 1 && (ends[0].1.y - 1.0).abs() < 0.01 && ends[0].1.x > 3.0, "{ends:?}");
    assert_eq!([ends[1], ends[2]], [ends[0]; 2]);
}

#[test]
fn a_tap_between_two_steps_is_one_jump_and_a_key_can_be_rebound() {
    for frames_before in 100..108 {
        let (mut app, mut controls) = (yard(500), PlayerControls::default());
        controls.jump.key = KeyCode::KeyJ;
        app.world_mut().spawn(controls);
        run::<CharacterEvent>(&mut app, frames_before);
        [true, false].into_iter().for_each(|is_down| key(&mut app, KeyCode::KeyJ, is_down));
        assert!(matches!(run(&mut app, 400)[..], [CharacterEvent::Jumped(_), CharacterEvent::Landed(..)]));
    }
}

#[test]
fn it_is_drawn_evenly_between_steps_over_tiles_and_along_a_wall() {
    let mut app = yard(144);
    (0..40_u8)
        .map(f32::from)
        .for_each(|x| _ = block(&mut app, [x / 2.0 - 1.0, 0.0, -2.0], [x / 2.0 - 0.5, 0.5, 2.0]));
    block(&mut app, [-50.0, 0.0, 1.0], [50.0, 4.0, 2.0]);
    let player = spawn(&mut app, Vec3::Y * 0.5);
    steer(&mut app, player, 0.8, 0.6);
    run::<CharacterEvent>(&mut app, 200);
    for _ in 0..500 {
        let before = place_of(&app, player);
        app.update();
        assert_at(&app, player, [before.x + 0.8 * 2.6 / 144.0, 0.5, 0.7], 0.003);
    }
}

#[test]
fn a_sliding_crate_pushes_an_idle_player_who_can_shove_a_light_one() {
    let mut app = yard(64);
    let player = spawn(&mut app, Vec3::ZERO);
    let pusher = block(&mut app, [-3.0, 0.0, -1.0], [-1.0, 1.0, 1.0])
        .insert((RigidBody::Kinematic, LinearVelocity(Vec3::X)))
        .id();
    for _ in 0..192 {
        app.update();
        assert!(place_of(&app, player).y.abs() < 0.003);
    }
    assert_at(&app, player, [2.28, 0.0, 0.0], 0.05);
    app.world_mut().despawn(pusher);
    let light =
        block(&mut app, [3.0, 0.0, -0.5], [4.0, 0.8, 0.5]).insert((RigidBody::Dynamic, Mass(10.0))).id();
    steer(&mut app, player, 1.0, 0.0);
    run::<CharacterEvent>(&mut app, 192);
    assert!(place_of(&app, light).x > 6.0, "{}", place_of(&app, light));
}

#[test]
fn a_lift_that_is_moved_by_its_transform_carries_and_turns_the_player_and_then_crushes_them() {
    let mut app = yard(64);
    let lift = block(&mut app, [-2.0, 0.0, -2.0], [2.0, 0.2, 2.0]).insert(RigidBody::Kinematic).id();
    block(&mut app, [-9.0, 22.0, -9.0], [9.0, 23.0, 9.0]);
    let player = spawn(&mut app, vec3(1.0, 0.2, 0.0));
    let rise = |app: &mut App, metres: f32| {
        let mut place = app.world_mut().get_mut::<Transform>(lift).unwrap();
        place.translation.y += metres;
        place.rotate_y(metres * std::f32::consts::PI / 40.0);
        run::<CharacterEvent>(app, 1)
    };
    assert_eq!((0..44).flat_map(|step| rise(&mut app, if step < 40 { 0.5 } else { 0.0 })).count(), 0);
    assert_at(&app, player, [0.0, 20.2, -1.0], 0.02);
    assert!((app.world().get::<Aim>(player).unwrap().yaw - std::f32::consts::FRAC_PI_2).abs() < 0.01);
    let events: Vec<_> = (0..10).flat_map(|_| rise(&mut app, 0.02)).collect();
    assert_eq!(events, [CharacterEvent::Crushed(player, lift)]);
}

#[test]
fn slow_turntable_carries_its_rider() {
    for (rate, degrees_a_second) in [(30, 3.0_f32), (64, 0.2), (64, 3.0), (64, -6.0), (64, 20.0), (240, 3.0)]
    {
        for body in [RigidBody::Kinematic, RigidBody::Static] {
            let mut app = yard(rate);
            app.insert_resource(Time::<Fixed>::from_hz(rate as f64));
            let table = block(&mut app, [-4.0, 0.0, -4.0], [4.0, 0.2, 4.0]).insert(body).id();
            let player = spawn(&mut app, vec3(3.0, 0.2, 0.0));
            let turn = degrees_a_second.to_radians();
            for _ in 0..rate {
                app.world_mut().get_mut::<Transform>(table).unwrap().rotate_y(turn / rate as f32);
                app.update();
            }
            run::<CharacterEvent>(&mut app, 2);
            assert_at(&app, player, [3.0 * turn.cos(), 0.2, -3.0 * turn.sin()], 0.002);
            let yaw = app.world().get::<Aim>(player).unwrap().yaw;
            assert!((yaw / turn - 1.0).abs() < 0.02, "{yaw} of {turn} at {rate} Hz");
        }
    }
}

#[test]
fn a_lift_whose_collider_is_a_child_carries_the_player_on_its_deck() {
    let mut app = yard(64);
    let deck = (Collider::cuboid(4.0, 0.2, 4.0), Transform::from_xyz(0.0, 0.1, 0.0));
    let lift = app.world_mut().spawn((RigidBody::Kinematic, Transform::default(), children![deck])).id();
    let player = spawn(&mut app, Vec3::Y * 0.2);
    for speed in [6.4, 0.0, -6.4] {
        app.world_mut().entity_mut(lift).insert(LinearVelocity(Vec3::Y * speed));
        assert_eq!(run::<CharacterEvent>(&mut app, 16), []);
        let feet = app.world().get::<CharacterState>(player).unwrap().feet();
        let over = feet.y - app.world().get::<Position>(lift).unwrap().y;
        assert!((over - 0.2).abs() < 0.01, "{over} m at {speed} m/s");
    }
}

#[test]
fn a_suspended_player_is_moved_and_turned_and_does_not_snap_back() {
    let mut app = yard(144);
    let player = app.world_mut().spawn(PlayerControls::default()).id();
    let camera =
        app.world_mut().spawn(FollowCamera { target: player, config: CameraConfig::FIRST_PERSON }).id();
    key(&mut app, KeyCode::KeyW, true);
    run::<CharacterEvent>(&mut app, 72);
    app.world_mut()
        .entity_mut(player)
        .insert((Suspended, Transform::from_xyz(9.0, 0.0, 9.0).looking_to(Vec3::X, Vec3::Y)));
    run::<CharacterEvent>(&mut app, 72);
    app.world_mut().entity_mut(player).remove::<Suspended>();
    app.update();
    assert_at(&app, camera, [9.0, 1.635, 9.0], 0.01);
    run::<CharacterEvent>(&mut app, 143);
    assert_at(&app, player, [9.0 + 2.6 * (1.0 - 1.0 / 14.0), 0.0, 9.0], 0.1);
}

#[test]
fn the_view_key_backs_the_camera_off_as_far_as_the_wall_and_shows_the_model() {
    let mut app = yard(60);
    block(&mut app, [-5.0, 0.0, 2.0], [5.0, 4.0, 3.0]);
    let player = app.world_mut().spawn(PlayerControls::default()).id();
    let camera =
        app.world_mut().spawn(FollowCamera { target: player, config: CameraConfig::FIRST_PERSON }).id();
    for (z, visibility) in [(0.0, Visibility::Hidden), (1.85, Visibility::Inherited)] {
        run::<CharacterEvent>(&mut app, 60);
        assert_at(&app, camera, [z * 0.12, 1.635, z], 0.01);
        assert_eq!(app.world().get(player), Some(&visibility));
        key(&mut app, KeyCode::KeyT, true);
    }
}

#[test]
fn a_key_that_went_down_while_the_controls_were_off_is_no_jump() {
    let mut app = yard(64);
    let player = app.world_mut().spawn(PlayerControls { enabled: false, ..default() }).id();
    key(&mut app, KeyCode::Space, true);
    run::<CharacterEvent>(&mut app, 8);
    app.world_mut().get_mut::<PlayerControls>(player).unwrap().enabled = true;
    assert_eq!(run::<CharacterEvent>(&mut app, 16), []);
}

#[test]
fn a_launch_throws_it_as_far_as_its_velocity_and_gravity_say() {
    let mut app = yard(64);
    let player = spawn(&mut app, Vec3::ZERO);
    app.world_mut().get_mut::<CharacterState>(player).unwrap().launch(vec3(4.0, 10.0, 0.0));
    // Under 20 m/s² it is at the top after half a second, and drawn a step late.
    run::<CharacterEvent>(&mut app, 33);
    assert_at(&app, player, [2.0, 2.5, 0.0], 0.07);
}

#[test]
fn a_model_that_a_camera_has_hidden_is_shown_again_when_that_camera_goes() {
    let mut app = crate::physics::yard(60);
    let [body, camera] = crate::attention::player(&mut app);
    crate::idle(&mut app, 3);
    assert_eq!(app.world().get(body), Some(&Visibility::Hidden));
    app.world_mut().despawn(camera);
    app.update();
    assert_eq!(app.world().get(body), Some(&Visibility::Inherited));
}
