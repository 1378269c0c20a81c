//! What every `World` must answer. The plugins' tests run it against Avian.

use setpiece::{
    glam::{Vec3, vec3},
    world::{Capsule, Hit, Purpose, SurfaceId, World},
};

/// A floor, and a crate that moves at `VELOCITY`.
pub const BOXES: [([f32; 3], [f32; 3]); 2] =
    [([-20.0, -1.0, -20.0], [20.0, 0.0, 20.0]), ([4.0, 0.0, -1.0], [6.0, 1.0, 1.0])];
pub const VELOCITY: Vec3 = Vec3::Z;

#[track_caller]
fn assert_hit(hit: Option<Hit>, distance: f32, point: Vec3, normal: Vec3, surface: SurfaceId) {
    let hit = hit.expect("a hit");
    let is_near = (hit.distance - distance).abs() < 3e-3 && hit.point.distance(point) < 0.01;
    assert!(is_near && hit.normal.distance(normal) < 0.02 && hit.surface == surface, "{hit:?}");
}

pub fn check(world: &dyn World, [floor, moving]: [SurfaceId; 2]) {
    let all = Purpose::Moving.into();
    let ray = Capsule::ball(vec3(0.0, 0.5, 0.0), 0.0);
    assert_hit(world.cast(ray, Vec3::X, 9.0, all), 4.0, vec3(4.0, 0.5, 0.0), Vec3::NEG_X, moving);
    assert_eq!(world.cast(ray, Vec3::X, 9.0, all).unwrap().velocity, VELOCITY);
    assert_eq!(world.cast(ray, Vec3::X, 3.9, all), None);
    assert_eq!(world.cast(ray, Vec3::X, 9.0, Purpose::Moving.but(moving)), None);

    // A ball that is 0.3 m over an edge, and 0.5 m in radius, stops 0.4 m short of it.
    let ball = Capsule::ball(vec3(0.0, 1.3, 0.0), 0.5);
    assert_hit(world.cast(ball, Vec3::X, 9.0, all), 3.6, vec3(4.0, 1.0, 0.0), vec3(-0.8, 0.6, 0.0), moving);
    let body = Capsule::upright(vec3(1.0, 2.0, 3.0), 0.3, 1.8);
    assert_hit(world.cast(body, Vec3::NEG_Y, 9.0, all), 2.0, vec3(1.0, 0.0, 3.0), Vec3::Y, floor);
    assert_hit(world.nearest(body, 2.1, all), 2.0, vec3(1.0, 0.0, 3.0), Vec3::Y, floor);
    assert_eq!(world.nearest(body, 1.9, all), None);

    let sunk = body.moved(Vec3::Y * -2.1);
    assert_hit(world.nearest(sunk, 0.0, all), -0.1, vec3(1.0, 0.0, 3.0), Vec3::Y, floor);
    assert_eq!([body, sunk].map(|shape| world.overlaps(shape, all)), [false, true]);
    assert_eq!(world.cast(sunk, Vec3::Y, 1.0, all), None);
    assert_eq!(world.cast(sunk, Vec3::NEG_Y, 1.0, all).map(|hit| hit.distance), Some(0.0));
    assert!(world.placement(floor).is_some());
}
