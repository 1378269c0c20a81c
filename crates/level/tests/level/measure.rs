//! Measures of a map that owe nothing to the baker. The benchmark uses them too.

use glam::{Vec3, Vec3Swizzles};
use parry3d::{
    query::{Ray, RayCast},
    shape::TriMesh,
};
use setpiece::automap::{Automap, Floor};

pub fn triangles(map: &Automap) -> Vec<[Vec3; 3]> {
    map.walkable().flat_map(Floor::corners).collect()
}

fn area([a, b, c]: [Vec3; 3]) -> f32 {
    (b - a).xz().perp_dot((c - a).xz()).abs() / 2.0
}

/// Triangles to ask about.
pub struct Surfaces(TriMesh);

impl Surfaces {
    pub fn new(triangles: &[[Vec3; 3]]) -> Self {
        let indices = (0..triangles.len() as u32).map(|i| [3 * i, 3 * i + 1, 3 * i + 2]).collect();
        Self(TriMesh::new(triangles.as_flattened().to_vec(), indices).unwrap())
    }

    /// Whether one of them is within `reach` above or below a point.
    pub fn are_at(&self, point: Vec3, reach: f32) -> bool {
        self.0.intersects_local_ray(&Ray::new(point + Vec3::Y * reach, Vec3::NEG_Y), 2.0 * reach)
    }

    /// The share of some triangles' area that is within `reach` above or below these.
    pub fn share_of(&self, triangles: &[[Vec3; 3]], reach: f32) -> f32 {
        share_where(triangles, |point| self.are_at(point, reach))
    }
}

/// The share of some triangles' area, as seen from above, at whose points a condition holds.
pub fn share_where(triangles: &[[Vec3; 3]], mut condition: impl FnMut(Vec3) -> bool) -> f32 {
    const MIN_SAMPLES: f32 = 20_000.0;
    const MIN_SAMPLES_PER_M2: f32 = 8.0;
    // A small level needs as many samples as a large one.
    let density = (MIN_SAMPLES / triangles.iter().copied().map(area).sum::<f32>()).max(MIN_SAMPLES_PER_M2);
    let mut random = fastrand::Rng::with_seed(1);
    let mut matching_area = 0.0;
    let mut whole_area = 0.0;
    for &[a, b, c] in triangles {
        let samples = (area([a, b, c]) * density).ceil();
        let sample_area = f64::from(area([a, b, c]) / samples);
        for _ in 0..samples as u32 {
            let point = a.lerp(b.lerp(c, random.f32()), random.f32().sqrt());
            whole_area += sample_area;
            if condition(point) {
                matching_area += sample_area;
            }
        }
    }
    (matching_area / whole_area) as f32
}

/// The smallest angle of a triangle, in degrees.
pub fn sharpest([a, b, c]: [Vec3; 3]) -> f32 {
    [(b - a).angle_between(c - a), (a - b).angle_between(c - b), (a - c).angle_between(b - c)]
        .into_iter()
        .fold(f32::MAX, f32::min)
        .to_degrees()
}

/// Vertices in each m² of floor.
pub fn density(map: &Automap) -> f32 {
    map.walkable().map(|floor| floor.positions.len()).sum::<usize>() as f32 / map.area()
}
