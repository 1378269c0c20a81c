//! The cone that a crawler sees with.

use glam::{Quat, Vec3};
use serde::{Deserialize, Serialize};

use super::{CrawlerConfig, body::Body};
use crate::{
    curves::damping,
    world::{Capsule, Purpose, SurfaceId, World},
};

/// Where the eye is in the body's frame, in radii. It is inside the ball, and so never in a wall.
const EYE: Vec3 = Vec3::new(0.0, 0.2, -0.9);
/// How far to either side it looks, in angles of its cone, and how fast, in radians of the sweep a second.
/// As it goes, what is straight ahead stays in the cone; as it searches, it looks wider.
const SWEEPS: [[f32; 2]; 2] = [[0.8, 1.5], [1.7, 3.2]];
/// Radians that it looks away from its surface.
const RAISE: f32 = 0.12;
/// Radians that it cranes towards the floor from a ceiling.
const CRANE: f32 = 0.45;

/// Something that a crawler hunts.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Prey {
    /// Its body. Seeing its head, its middle or its feet is seeing it.
    pub shape: Capsule,
    /// Names it in events. If it is a surface of the world too, that one does not hide it.
    pub id: SurfaceId,
}

impl Prey {
    pub(super) fn centre(&self) -> Vec3 {
        self.shape.ends[0].midpoint(self.shape.ends[1])
    }

    /// Whether nothing lies between a point and its body. A fixed surface that it is pressed against or sunk into
    /// counts too, so it is not touched through a floor that has no thickness.
    pub(super) fn is_open_to(&self, point: Vec3, world: &dyn World) -> bool {
        /// Metres before its axis at which the line ends, since the axis of a mere point may lie on a floor.
        const SHORT_OF_AXIS: f32 = 0.01;
        let axis = self.nearest(point);
        let (way, distance) = (axis - point).normalize_and_length();
        let reach = (distance - SHORT_OF_AXIS).max(0.0);
        is_clear(point, axis, self, Purpose::Moving, world)
            && world.cast(Capsule::ball(point, 0.0), way, reach, Purpose::Fixed.but(self.id)).is_none()
    }

    /// The point of its axis that is nearest to another.
    pub(super) fn nearest(&self, point: Vec3) -> Vec3 {
        let [a, b] = self.shape.ends;
        a.lerp(b, ((point - a).dot(b - a) / a.distance_squared(b).max(1e-9)).clamp(0.0, 1.0))
    }
}

/// What a crawler sees, unless something is in the way.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Cone {
    /// The eye.
    pub apex: Vec3,
    /// Along its middle.
    pub direction: Vec3,
    /// Radians from the middle to the edge.
    pub angle: f32,
    /// Metres from the eye.
    pub range: f32,
}

impl Cone {
    /// Whether a point is inside.
    pub fn contains(&self, point: Vec3) -> bool {
        let (way, distance) = (point - self.apex).normalize_and_length();
        distance <= self.range && way.dot(self.direction) >= self.angle.cos()
    }

    pub(super) fn sees(&self, prey: &Prey, world: &dyn World) -> bool {
        let [feet, head] = prey.shape.ends;
        [prey.centre(), head, feet]
            .into_iter()
            .any(|point| self.contains(point) && is_clear(self.apex, point, prey, Purpose::Seeing, world))
    }
}

fn is_clear(from: Vec3, to: Vec3, prey: &Prey, purpose: Purpose, world: &dyn World) -> bool {
    let (way, distance) = (to - from).normalize_and_length();
    world
        .cast(Capsule::ball(from, 0.0), way, (distance - prey.shape.radius).max(0.0), purpose.but(prey.id))
        .is_none()
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Head {
    direction: Vec3,
    /// Radians into its sweep.
    phase: f32,
}

impl Head {
    pub fn new(phase: f32) -> Self {
        Self { direction: Vec3::NEG_Z, phase }
    }

    pub fn cone(&self, config: &CrawlerConfig, body: &Body) -> Cone {
        let apex = body.position + body.rotation * EYE * config.radius;
        Cone { apex, direction: self.direction, angle: config.sight_angle, range: config.sight_range }
    }

    /// Turns to a point, or else sweeps.
    pub fn step(
        &mut self,
        config: &CrawlerConfig,
        body: &Body,
        at: Option<Vec3>,
        is_searching: bool,
        seconds: f32,
    ) {
        let [width, pace] = SWEEPS[usize::from(is_searching)];
        self.phase = (self.phase + pace * seconds) % std::f32::consts::TAU;
        // It holds each side, and snaps across.
        let yaw = (width * config.sight_angle).min(1.2) * (2.0 * self.phase.sin()).clamp(-1.0, 1.0);
        let pitch = RAISE + CRANE * (-body.up().y).max(0.0);
        let swept = body.rotation * Quat::from_rotation_y(yaw) * Quat::from_rotation_x(pitch) * Vec3::NEG_Z;
        let wanted = at.and_then(|at| (at - self.cone(config, body).apex).try_normalize()).unwrap_or(swept);
        let turn = Quat::IDENTITY
            .lerp(Quat::from_rotation_arc(self.direction, wanted), damping(1.5 * config.turn_rate, seconds));
        self.direction = (turn * self.direction).normalize();
    }
}
