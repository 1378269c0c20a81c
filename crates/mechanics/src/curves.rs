//! Easing, and angles about Y. At a yaw of zero, things face -Z.

use std::f32::consts::{PI, TAU};

use glam::Vec3;

/// The share of the way to a goal that is covered in some seconds, at a rate in 1/s.
pub fn damping(rate: f32, seconds: f32) -> f32 {
    1.0 - (-rate * seconds).exp()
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
