//! Easing, and angles about Y. At a yaw of zero, things face -Z.

use std::f32::consts::{PI, TAU};

use glam::{Quat, Vec3};
use serde::{Deserialize, Serialize};

/// A time step as every mechanic takes it: none if it is negative or not a number, and at most an hour.
pub(crate) fn elapsed(seconds: f32) -> f32 {
    if seconds > 0.0 { seconds.min(3600.0) } else { 0.0 }
}

/// The share of the way to a goal that is covered in some seconds, at a rate in 1/s.
pub fn damping(rate: f32, seconds: f32) -> f32 {
    1.0 - (-rate * elapsed(seconds)).exp()
}

/// From 0 at `from` to 1 at `to`, gently at both ends.
pub fn ramp(from: f32, to: f32, at: f32) -> f32 {
    let share = ((at - from) / (to - from).max(1e-6)).clamp(0.0, 1.0);
    share * share * (3.0 - 2.0 * share)
}

/// The yaw that faces along a direction.
pub fn yaw_of(direction: Vec3) -> f32 {
    (-direction.x).atan2(-direction.z)
}

/// The level direction that a yaw faces.
pub fn heading(yaw: f32) -> Vec3 {
    Vec3::new(-yaw.sin(), 0.0, -yaw.cos())
}

/// The shorter turn from one yaw to another.
pub fn turn_between(from: f32, to: f32) -> f32 {
    (to - from + PI).rem_euclid(TAU) - PI
}

/// The shorter turn from one rotation to another, as radians about an axis.
pub(crate) fn twist_between(from: Quat, to: Quat) -> Vec3 {
    let turn = to * from.inverse();
    let shorter = if turn.w < 0.0 { -turn } else { turn };
    shorter.to_scaled_axis()
}

/// A point on a cubic Bézier curve, from 0 to 1.
pub fn bezier([a, b, c, d]: [Vec3; 4], t: f32) -> Vec3 {
    let s = 1.0 - t;
    a * (s * s * s) + b * (3.0 * s * s * t) + c * (3.0 * s * t * t) + d * (t * t * t)
}

/// How a change is spread over its time.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Ease {
    /// Gently at both ends.
    #[default]
    Smooth,
    /// Evenly.
    Linear,
    /// Gently at the start.
    In,
    /// Gently at the end.
    Out,
    /// All at once, at the end.
    Step,
}

impl Ease {
    /// From 0 at `from` to 1 at `to`.
    pub fn share(self, from: f32, to: f32, at: f32) -> f32 {
        let t = if at >= to { 1.0 } else { ((at - from) / (to - from)).max(0.0) };
        match self {
            Self::Smooth => ramp(0.0, 1.0, t),
            Self::Linear => t,
            Self::In => t * t,
            Self::Out => t * (2.0 - t),
            Self::Step => t.floor(),
        }
    }
}
