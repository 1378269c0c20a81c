//! Flat-faced stand-ins for round solids, made by turning a profile about the Y axis.

use std::f32::consts::{FRAC_PI_2, TAU};

use glam::{Vec2, Vec3};

use super::convex::Convex;

/// Faces around the axis. With 32, a face lies at most 0.5% of the radius inside the true circle.
const SIDES: usize = 32;
/// Bands of faces from a ball's equator to its pole, which makes them as tall as they are wide there.
const BANDS: usize = SIDES / 4;

pub fn cylinder(radius: f32, half_height: f32) -> Convex {
    lathe(&[
        Vec2::new(0.0, -half_height),
        Vec2::new(radius, -half_height),
        Vec2::new(radius, half_height),
        Vec2::new(0.0, half_height),
    ])
}

/// A capsule whose segment runs `half_length` up and down from the origin.
pub fn capsule(radius: f32, half_length: f32) -> Convex {
    let mut top = Vec::new();
    for band in 0..BANDS {
        let latitude = FRAC_PI_2 * band as f32 / BANDS as f32;
        top.push(Vec2::from_angle(latitude) * radius + Vec2::Y * half_length);
    }
    top.push(Vec2::Y * (half_length + radius));
    let mut profile: Vec<Vec2> = top.iter().rev().map(|point| Vec2::new(point.x, -point.y)).collect();
    profile.extend(top);
    lathe(&profile)
}

/// Takes points of radius and height, from the bottom of the axis to its top. The triangles that this makes
/// at the axis have no area, and a mesh leaves them out.
fn lathe(profile: &[Vec2]) -> Convex {
    let vertex = |point: Vec2, side: usize| {
        let around = Vec2::from_angle(TAU * (side % SIDES) as f32 / SIDES as f32) * point.x;
        Vec3::new(around.x, point.y, around.y)
    };
    let mut triangles = Vec::new();
    for &[lower, upper] in profile.array_windows() {
        for side in 0..SIDES {
            triangles.push([vertex(lower, side), vertex(upper, side), vertex(upper, side + 1)]);
            triangles.push([vertex(lower, side), vertex(upper, side + 1), vertex(lower, side + 1)]);
        }
    }
    Convex::new(triangles)
}
