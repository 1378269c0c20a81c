//! A capsule against one triangle, exactly.
//!
//! General casts iterate in `f32`, and against a triangle hundreds of metres wide their error is
//! larger than a character's skin. These are closed forms in `f64`.

use glam::{DVec3, Vec3};

use super::Capsule;

/// Metres within which a cast has arrived.
const TOUCH: f64 = 1e-6;
/// The cosine below which a cast slides along a surface, and does not move into it.
const LEAST_CLOSING: f64 = 1e-4;

/// Where a capsule meets one triangle: the first four fields of a [`Hit`](super::Hit).
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Touch {
    /// Metres travelled, or the gap.
    pub distance: f32,
    /// The point on the triangle.
    pub point: Vec3,
    /// From there towards the capsule.
    pub normal: Vec3,
    /// Whether the capsule is on the side from which the corners run clockwise.
    pub is_behind: bool,
}

/// For implementing [`World`](super::World) over triangles, each of which must have some area.
impl Capsule {
    /// [`World::cast`](super::World::cast) against one triangle.
    pub fn cast_at(&self, triangle: [Vec3; 3], direction: Vec3, reach: f32) -> Option<Touch> {
        let (ends, triangle) = (self.ends.map(DVec3::from), triangle.map(DVec3::from));
        let (distance, mut gap) = sweep(ends, self.radius.into(), direction.into(), reach.into(), triangle)?;
        if self.radius == 0.0 && ends[0] == ends[1] {
            gap.normal = face_met_by_ray(triangle, direction.into()).unwrap_or(gap.normal);
        }
        Some(gap.touch(distance, triangle))
    }

    /// [`World::nearest`](super::World::nearest) against one triangle.
    pub fn gap_to(&self, triangle: [Vec3; 3]) -> Touch {
        let triangle = triangle.map(DVec3::from);
        let gap = gap(self.ends.map(DVec3::from), triangle);
        gap.touch(gap.distance - f64::from(self.radius), triangle)
    }
}

/// The normal of the side of a triangle that a ray comes at, or none if the ray lies in its plane. The hair's width
/// that a ray is given would otherwise tilt its normal at the seam between two triangles of one flat face.
fn face_met_by_ray([a, b, c]: [DVec3; 3], direction: DVec3) -> Option<DVec3> {
    let face = (b - a).cross(c - a).normalize_or_zero();
    let closing = -direction.dot(face);
    (closing.abs() >= LEAST_CLOSING).then(|| face * closing.signum())
}

/// The nearest a segment comes to a triangle.
struct Gap {
    /// Negative when the segment passes through: how far it must move to be clear.
    distance: f64,
    /// On the triangle.
    point: DVec3,
    /// From there to the segment.
    normal: DVec3,
}

impl Gap {
    fn touch(&self, distance: f64, [a, b, c]: [DVec3; 3]) -> Touch {
        let is_behind = (b - a).cross(c - a).dot(self.normal) < 0.0;
        Touch {
            distance: distance as f32,
            point: self.point.as_vec3(),
            normal: self.normal.as_vec3(),
            is_behind,
        }
    }
}

fn gap([p, q]: [DVec3; 2], [a, b, c]: [DVec3; 3]) -> Gap {
    let face = (b - a).cross(c - a).normalize_or_zero();
    let edges = [[a, b], [b, c], [c, a]];
    let is_over =
        |point: DVec3| edges.iter().all(|&[from, to]| (to - from).cross(point - from).dot(face) >= 0.0);
    let [from_p, from_q] = [p, q].map(|end| (end - a).dot(face));
    let (near, height, far) =
        if from_p.abs() <= from_q.abs() { (p, from_p, from_q) } else { (q, from_q, from_p) };
    let normal = face * far.signum();
    if height * far < 0.0 {
        let point = p.lerp(q, from_p / (from_p - from_q));
        if is_over(point) {
            return Gap { distance: -height.abs(), point, normal };
        }
    } else if is_over(near) {
        return Gap { distance: height.abs(), point: near - face * height, normal };
    }
    let other = p + q - near;
    let on_face = is_over(other).then(|| [other, other - face * far]);
    let pairs = edges.into_iter().map(|edge| nearest_points([p, q], edge)).chain(on_face);
    let length = |[on_segment, on_triangle]: &[DVec3; 2]| on_segment.distance_squared(*on_triangle);
    let [on_segment, point] = pairs.min_by(|a, b| length(a).total_cmp(&length(b))).unwrap_or([p, a]);
    Gap { distance: on_segment.distance(point), point, normal: (on_segment - point).normalize_or(normal) }
}

/// Of a segment, which may be a point, and an edge, which is not.
fn nearest_points([p, q]: [DVec3; 2], [a, b]: [DVec3; 2]) -> [DVec3; 2] {
    let (along, edge, between) = (q - p, b - a, p - a);
    let (long, wide, both) = (along.length_squared(), edge.length_squared(), along.dot(edge));
    let skew = long * wide - both * both;
    let guess = if skew > 1e-12 * long * wide {
        (both * edge.dot(between) - wide * along.dot(between)) / skew
    } else {
        0.0
    };
    let on_edge = a + edge * (edge.dot(between + along * guess.clamp(0.0, 1.0)) / wide).clamp(0.0, 1.0);
    [p + along * (along.dot(on_edge - p) / long.max(1e-24)).clamp(0.0, 1.0), on_edge]
}

/// How far a capsule goes before it touches, and the gap there. The distance between two convex shapes is
/// convex in time, so each of Newton's steps falls short of the touch, and none jumps over it.
fn sweep(ends: [DVec3; 2], radius: f64, way: DVec3, reach: f64, triangle: [DVec3; 3]) -> Option<(f64, Gap)> {
    // A ray is given a hair's width, so that it cannot slip between two triangles.
    let (radius, mut travelled) = (radius.max(10.0 * TOUCH), 0.0);
    for _ in 0..40 {
        let gap = gap(ends.map(|end| end + way * travelled), triangle);
        let closing = -way.dot(gap.normal);
        if closing < LEAST_CLOSING {
            return None;
        }
        if gap.distance - radius < TOUCH {
            return Some((travelled, gap));
        }
        travelled += (gap.distance - radius) / closing;
        if travelled > reach {
            return None;
        }
    }
    None
}
