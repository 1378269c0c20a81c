//! The answers that every [`World`] must give, worked out on paper for one small scene.
//!
//! Build the two [`BOXES`] in your world, set the second one moving at [`VELOCITY`], and call [`check`].

use glam::{Vec3, vec3};

use super::{Capsule, Hit, Purpose, SurfaceId, World};

/// The least and greatest corners of a floor, and of a crate that stands on it.
pub const BOXES: [([f32; 3], [f32; 3]); 2] =
    [([-20.0, -1.0, -20.0], [20.0, 0.0, 20.0]), ([4.0, 0.0, -1.0], [6.0, 1.0, 1.0])];
/// The crate's velocity as it passes through its place.
pub const VELOCITY: Vec3 = Vec3::Z;

/// How far an answer may be from the true one: in metres, in metres, as a difference of unit vectors, and in metres
/// a second. They leave room for engines whose casts iterate.
const DISTANCE_TOLERANCE: f32 = 3e-3;
const POINT_TOLERANCE: f32 = 0.01;
const NORMAL_TOLERANCE: f32 = 0.02;
const VELOCITY_TOLERANCE: f32 = 1e-4;

/// A query that a world answered wrongly.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[error("{query} gave {answer:?}")]
#[non_exhaustive]
pub struct WrongAnswer {
    /// What was asked.
    pub query: &'static str,
    /// What the world said.
    pub answer: Option<Hit>,
}

struct Expected {
    distance: f32,
    point: Vec3,
    normal: Vec3,
    surface: SurfaceId,
}

impl Expected {
    fn matches(&self, answer: Option<Hit>) -> bool {
        answer.is_some_and(|hit| {
            (hit.distance - self.distance).abs() < DISTANCE_TOLERANCE
                && hit.point.distance(self.point) < POINT_TOLERANCE
                && hit.normal.distance(self.normal) < NORMAL_TOLERANCE
                && hit.surface == self.surface
        })
    }
}

fn require(query: &'static str, answer: Option<Hit>, is_right: bool) -> Result<(), WrongAnswer> {
    if is_right { Ok(()) } else { Err(WrongAnswer { query, answer }) }
}

fn require_hit(query: &'static str, answer: Option<Hit>, expected: Expected) -> Result<(), WrongAnswer> {
    require(query, answer, expected.matches(answer))
}

fn require_miss(query: &'static str, answer: Option<Hit>) -> Result<(), WrongAnswer> {
    require(query, answer, answer.is_none())
}

/// Asks a world that holds the [`BOXES`], whose surfaces are given in the same order. It stops at the first wrong answer.
pub fn check(world: &dyn World, [floor, moving_crate]: [SurfaceId; 2]) -> Result<(), WrongAnswer> {
    check_crate(world, moving_crate)?;
    check_floor(world, floor)
}

fn check_crate(world: &dyn World, surface: SurfaceId) -> Result<(), WrongAnswer> {
    let all = Purpose::Moving.into();
    let ray = Capsule::ball(vec3(0.0, 0.5, 0.0), 0.0);
    let hit = world.cast(ray, Vec3::X, 9.0, all);
    let side = Expected { distance: 4.0, point: vec3(4.0, 0.5, 0.0), normal: Vec3::NEG_X, surface };
    require_hit("a ray at the crate", hit, side)?;
    let has_velocity = hit.is_some_and(|hit| hit.velocity.distance(VELOCITY) < VELOCITY_TOLERANCE);
    require("the velocity of the crate", hit, has_velocity)?;
    require_miss("a ray that stops short of the crate", world.cast(ray, Vec3::X, 3.9, all))?;
    require_miss(
        "a ray that ignores the crate",
        world.cast(ray, Vec3::X, 9.0, Purpose::Moving.but(surface)),
    )?;

    // A ball that is 0.3 m over an edge, and 0.5 m in radius, stops 0.4 m short of it.
    let ball = Capsule::ball(vec3(0.0, 1.3, 0.0), 0.5);
    let edge = Expected { distance: 3.6, point: vec3(4.0, 1.0, 0.0), normal: vec3(-0.8, 0.6, 0.0), surface };
    require_hit("a ball at the crate's edge", world.cast(ball, Vec3::X, 9.0, all), edge)
}

fn check_floor(world: &dyn World, surface: SurfaceId) -> Result<(), WrongAnswer> {
    let all = Purpose::Moving.into();
    let floor_at = |distance| Expected { distance, point: vec3(1.0, 0.0, 3.0), normal: Vec3::Y, surface };
    let body = Capsule::upright(vec3(1.0, 2.0, 3.0), 0.3, 1.8);
    require_hit("a capsule that is dropped", world.cast(body, Vec3::NEG_Y, 9.0, all), floor_at(2.0))?;
    require_hit("the surface nearest to a capsule", world.nearest(body, 2.1, all), floor_at(2.0))?;
    require_miss("a search that stops short of the floor", world.nearest(body, 1.9, all))?;
    require("whether a capsule in the air overlaps", None, !world.overlaps(body, all))?;

    let sunk = body.moved(Vec3::Y * -2.1);
    require_hit("the depth of a capsule in the floor", world.nearest(sunk, 0.0, all), floor_at(-0.1))?;
    require("whether a capsule in the floor overlaps", None, world.overlaps(sunk, all))?;
    require_miss("a capsule that moves out of the floor", world.cast(sunk, Vec3::Y, 1.0, all))?;
    let hit = world.cast(sunk, Vec3::NEG_Y, 1.0, all);
    require("a capsule that moves farther into the floor", hit, hit.is_some_and(|hit| hit.distance == 0.0))?;
    require("the placement of the floor", None, world.placement(surface).is_some())
}
