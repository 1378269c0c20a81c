//! A query against a ball or a capsule, from the closed form of the distance between two segments.

use std::sync::OnceLock;

use glam::{DVec3, Vec3};
use setpiece::world::Touch;

use super::{
    aabb::Aabb,
    convex::Convex,
    lathe,
    query::{MIN_APPROACH, Query},
};

/// The share by which a scale's components may differ and still be uniform. An engine that takes its scales
/// out of matrices leaves them a few roundings apart.
const UNIFORM_SCALE: f32 = 1e-5;
/// Metres within which a cast has arrived.
const TOUCHING: f64 = 1e-6;
/// Newton's steps in a cast. Even one that grazes the shape halves its distance from it with each step.
const MAX_STEPS: usize = 64;
/// Metres under which a length gives no direction.
const NO_LENGTH: f64 = 1e-9;
/// The squared sine of the angle under which two segments are parallel.
const PARALLEL: f64 = 1e-12;

/// All that lies within `radius` of a segment along Y, which is centred on the origin.
#[derive(Debug)]
pub struct Round {
    radius: f32,
    half_length: f32,
    /// What stands in for the shape under an uneven scale, where it has no closed form.
    faceted: OnceLock<Convex>,
}

impl Round {
    pub fn new(radius: f32, half_length: f32) -> Self {
        Self { radius, half_length, faceted: OnceLock::new() }
    }

    pub fn bounds(&self) -> Aabb {
        let top = Vec3::Y * self.half_length;
        Aabb::around([-top, top]).grown(self.radius)
    }

    /// The stand-in that a scale needs, which is built the first time. None for a uniform scale.
    pub fn faceted_for(&self, scale: Vec3) -> Option<&Convex> {
        let size = scale.abs();
        if size.max_element() - size.min_element() <= UNIFORM_SCALE * size.max_element() {
            return None;
        }
        Some(self.faceted())
    }

    /// The shape as a solid of flat faces.
    pub fn faceted(&self) -> &Convex {
        self.faceted.get_or_init(|| lathe::capsule(self.radius, self.half_length))
    }

    /// The touch of least distance up to `limit`.
    pub fn touch(&self, query: &Query, scale: Vec3, limit: f32) -> Option<Touch> {
        if let Some(faceted) = self.faceted_for(scale) {
            return faceted.touch(query, scale, limit);
        }
        let size = f64::from(scale.abs().min_element());
        let pair = Pair {
            segment: query.capsule.ends.map(DVec3::from),
            query_radius: query.capsule.radius.into(),
            half_length: f64::from(self.half_length) * size,
            radius: f64::from(self.radius) * size,
        };
        let start = pair.gap_after(DVec3::ZERO);
        let touch = match query.direction {
            None => start.touch(start.distance),
            Some(direction) if start.distance < TOUCHING => {
                query.cast_from_overlap(direction, start.touch(start.distance))?
            }
            Some(direction) => pair.cast(direction.into())?,
        };
        (touch.distance <= limit).then_some(touch)
    }
}

/// A query's capsule and a scaled round shape, in the shape's frame.
struct Pair {
    segment: [DVec3; 2],
    query_radius: f64,
    half_length: f64,
    radius: f64,
}

struct Gap {
    distance: f64,
    /// The point on the round shape that is nearest to the query's capsule.
    point: DVec3,
    normal: DVec3,
}

impl Gap {
    fn touch(&self, distance: f64) -> Touch {
        Touch {
            distance: distance as f32,
            point: self.point.as_vec3(),
            normal: self.normal.as_vec3(),
            is_behind: false,
        }
    }
}

impl Pair {
    /// The gap is convex in the distance travelled, so each of Newton's steps falls short of the touch.
    fn cast(&self, direction: DVec3) -> Option<Touch> {
        let mut travelled = 0.0;
        for _ in 0..MAX_STEPS {
            let gap = self.gap_after(direction * travelled);
            let approach = -direction.dot(gap.normal);
            if approach < f64::from(MIN_APPROACH) {
                return None;
            }
            if gap.distance < TOUCHING {
                return Some(gap.touch(travelled));
            }
            travelled += gap.distance / approach;
        }
        None
    }

    /// The gap once the query's capsule has been moved by an offset.
    fn gap_after(&self, offset: DVec3) -> Gap {
        let start = self.segment[0] + offset;
        let along = self.segment[1] - self.segment[0];

        // Seen from above, the shape's axis is a point. The segment's nearest approach to that point gives a
        // height on the axis, and the segment's nearest point to that height is the other of the pair.
        let level = along.with_y(0.0);
        let mut share = 0.0;
        if level.length_squared() > PARALLEL * along.length_squared() {
            share = (-start.dot(level) / level.length_squared()).clamp(0.0, 1.0);
        }
        let on_axis = DVec3::Y * (start.y + along.y * share).clamp(-self.half_length, self.half_length);
        if along.length() > NO_LENGTH {
            share = ((on_axis - start).dot(along) / along.length_squared()).clamp(0.0, 1.0);
        }
        let between = start + along * share - on_axis;

        let length = between.length();
        // Where the two segments cross, the shortest way out is square to both.
        let normal =
            if length > NO_LENGTH { between / length } else { along.cross(DVec3::Y).normalize_or(DVec3::X) };
        Gap {
            distance: length - self.radius - self.query_radius,
            point: on_axis + normal * self.radius,
            normal,
        }
    }
}
