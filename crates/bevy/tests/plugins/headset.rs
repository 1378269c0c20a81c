use bevy::prelude::*;
use bevy_setpiece::{
    avian3d::prelude::*,
    character::CharacterPlugin,
    tracking::{Grabbable, Grasp, Hands},
    xr::{Reading, WearerPlugin, XrError, XrEvent, check_extensions},
};
use openxr::{ExtensionSet, SpaceLocationFlags};
use setpiece::{tracking::Gesture, world::Placement};

use crate::{attention::player, idle, run};

const HAND: Vec3 = vec3(0.2, 1.3, -0.5);

fn inferred() -> SpaceLocationFlags {
    SpaceLocationFlags::POSITION_VALID | SpaceLocationFlags::ORIENTATION_VALID
}

fn tracked() -> SpaceLocationFlags {
    inferred() | SpaceLocationFlags::POSITION_TRACKED | SpaceLocationFlags::ORIENTATION_TRACKED
}

fn report(app: &mut App, flags: SpaceLocationFlags, position: Vec3) {
    let aim = Some((Placement { position, ..default() }, flags));
    let reading = Reading { aim, pull: Some(1.0), size: 1.0, ..default() };
    reading.apply(&mut app.world_mut().resource_mut::<Hands>()[1], &mut Gesture::Open);
}

/// A player whose right hand holds a ball.
fn holding() -> (App, Entity) {
    let mut app = crate::app(60, (PhysicsPlugins::default(), CharacterPlugin, WearerPlugin));
    player(&mut app);
    let ball = (Grabbable, Collider::sphere(0.1), GravityScale(0.0), Transform::from_translation(HAND));
    let ball = app.world_mut().spawn(ball).id();
    idle(&mut app, 10);
    report(&mut app, tracked(), HAND);
    idle(&mut app, 10);
    assert_eq!(held(&app), Some(ball));
    (app, ball)
}

fn held(app: &App) -> Option<Entity> {
    app.world().resource::<Grasp>().held()[1]
}

#[test]
fn occluded_hand_keeps_its_load() {
    let (mut app, ball) = holding();
    report(&mut app, inferred(), HAND);
    idle(&mut app, 10);
    assert_eq!(held(&app), Some(ball));
    report(&mut app, SpaceLocationFlags::EMPTY, HAND);
    idle(&mut app, 10);
    assert_eq!(held(&app), None, "a hand with no pose at all lets go");
}

#[test]
fn a_load_comes_along_in_a_teleport_that_is_longer_than_its_leash() {
    let (mut app, ball) = holding();
    let aim = Isometry3d::new(vec3(-0.3, 1.3, -0.2), Quat::from_rotation_x(-0.5));
    for (stick, frames) in [(Vec2::ZERO, 2), (Vec2::Y, 2), (Vec2::ZERO, 0)] {
        let left = &mut app.world_mut().resource_mut::<Hands>()[0];
        left.pose = Some(aim);
        left.stick = Some(stick);
        idle(&mut app, frames);
    }
    let [XrEvent::Teleported(landing)] = run(&mut app, 1)[..] else { panic!("it did not teleport") };
    report(&mut app, tracked(), landing + HAND);
    idle(&mut app, 10);
    assert!(landing.z < -1.8, "{landing}");
    assert_eq!(held(&app), Some(ball));
    assert!(app.world().get::<Transform>(ball).unwrap().translation.distance(landing + HAND) < 0.02);
}

#[test]
fn runtime_without_vulkan_falls_back() {
    let mut available = ExtensionSet::default();
    available.khr_opengl_enable = true;
    let error = check_extensions(&available).unwrap_err();
    assert!(error == XrError::NoVulkan && error.to_string().contains("XR_KHR_vulkan_enable2"));
    available.khr_vulkan_enable2 = true;
    assert_eq!(check_extensions(&available), Ok(()));
}
