//! Directions that are spread evenly over a sphere.

use glam::Vec3;

/// One of so many.
pub fn direction(index: usize, count: usize) -> Vec3 {
    let y = 1.0 - (2 * index + 1) as f32 / count as f32;
    let (sin, cos) = (index as f32 * std::f32::consts::PI * (3.0 - 5_f32.sqrt())).sin_cos();
    let ring = (1.0 - y * y).sqrt();
    Vec3::new(cos * ring, y, sin * ring)
}
