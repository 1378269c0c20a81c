//! A query, and the cheap tests that rule boxes and planes out before the exact ones are made.

use glam::{Vec3, Vec3A, Vec4};
use setpiece::world::{Capsule, Placement, Purpose, Touch};

use super::aabb::{Aabb, FourBoxes, is_in_range};

/// Metres by which the cheap tests err towards keeping something. It is far more than the width that the
/// exact tests give to a ray, and far less than a character's skin.
const BASE_TOLERANCE: f32 = 1e-3;
/// What is added to that for each metre of the coordinates involved: some sixteen roundings of an `f32`.
const RELATIVE_TOLERANCE: f32 = 2e-6;
/// A direction's component is taken to be at least this large, so that it can be divided by.
const MIN_COMPONENT: f32 = 1e-12;
/// The cosine below which a cast slides along a surface and does not move into it, as for a triangle.
pub const MIN_APPROACH: f32 = 1e-4;
/// Metres that a ray must start under a solid's surface to be inside it, and not on it.
const MIN_RAY_DEPTH: f32 = 1e-4;

/// Metres of error to allow for in `f32` arithmetic on coordinates of a size.
pub fn tolerance(magnitude: f32) -> f32 {
    BASE_TOLERANCE + RELATIVE_TOLERANCE * magnitude
}

/// A cast, or a search for the nearest surface.
#[derive(Debug, Clone, Copy)]
pub struct Query {
    pub capsule: Capsule,
    /// The direction of a cast. A search for the nearest surface has none.
    pub direction: Option<Vec3>,
    /// Whether triangles with no colour are passed through.
    pub skips_invisible: bool,
}

impl Query {
    pub fn new(capsule: Capsule, direction: Option<Vec3>, purpose: Purpose) -> Self {
        Self { capsule, direction, skips_invisible: matches!(purpose, Purpose::Seeing | Purpose::Hearing) }
    }

    pub fn is_valid(&self) -> bool {
        let Capsule { ends: [start, end], radius } = self.capsule;
        let is_capsule_valid =
            is_in_range(start) && is_in_range(end) && radius >= 0.0 && is_in_range(Vec3::splat(radius));
        is_capsule_valid
            && self.direction.is_none_or(|direction| is_in_range(direction) && direction != Vec3::ZERO)
    }

    /// The same query, in the frame of something that is placed.
    pub fn in_frame(&self, placement: Placement) -> Self {
        let to_local = placement.rotation.inverse();
        let ends = self.capsule.ends.map(|end| to_local * (end - placement.position));
        Self {
            capsule: Capsule { ends, ..self.capsule },
            direction: self.direction.map(|direction| to_local * direction),
            ..*self
        }
    }

    /// Metres of error to allow for against geometry whose coordinates are up to `magnitude` in size.
    pub fn tolerance(&self, magnitude: f32) -> f32 {
        let [start, end] = self.capsule.ends;
        tolerance(start.abs().max(end.abs()).max_element() + self.capsule.radius + magnitude)
    }

    /// Whether anything in a plane could be met within `limit`.
    pub fn may_reach_plane(&self, point: Vec3, normal: Vec3, limit: f32, tolerance: f32) -> bool {
        let [start_height, end_height] = self.capsule.ends.map(|end| (end - point).dot(normal));
        let side = start_height.signum();
        let segment_height = (start_height * side).min(end_height * side) - tolerance;
        if segment_height <= 0.0 {
            return true;
        }
        let clearance = segment_height - self.capsule.radius;
        match self.direction {
            Some(direction) => clearance <= (-direction.dot(normal) * side).max(0.0) * limit,
            None => clearance <= limit,
        }
    }

    /// The result of a cast that starts in touch with a convex solid, given their `overlap`. If it does not
    /// move farther in at once, it never will.
    pub fn cast_from_overlap(&self, direction: Vec3, overlap: Touch) -> Option<Touch> {
        let Capsule { ends: [start, end], radius } = self.capsule;
        let is_ray = start == end && radius == 0.0;
        if is_ray && overlap.distance < -MIN_RAY_DEPTH {
            return Some(Touch { distance: 0.0, point: start, normal: -direction, is_behind: false });
        }
        let approach = -direction.dot(overlap.normal);
        (approach >= MIN_APPROACH).then_some(Touch { distance: 0.0, ..overlap })
    }
}

/// A query made ready to be tried against many boxes. For each box it gives a lower bound on the distance of
/// any hit inside: infinity when a cast misses the box, and minus infinity when an overlap may be of any depth.
pub enum BoxTest {
    /// The slab test, for the box around the whole capsule.
    Cast { capsule_bounds: Aabb, inverse_direction: Vec3A },
    /// The gap to the box around the capsule's segment, less the radius.
    Nearest { segment_bounds: Aabb, scale: Vec3A, radius: f32 },
}

impl BoxTest {
    /// The test for boxes that are multiplied by `scale` to bring them into the query's frame.
    pub fn new(query: &Query, scale: Vec3, tolerance: f32) -> Self {
        let segment_bounds = Aabb::around(query.capsule.ends).grown(tolerance);
        let radius = query.capsule.radius;
        let scale = Vec3A::from(scale);
        let unscale = |bounds: Aabb| {
            let first = bounds.min / scale;
            let second = bounds.max / scale;
            Aabb { min: first.min(second), max: first.max(second) }
        };
        match query.direction.map(Vec3A::from) {
            Some(direction) => {
                let least = Vec3A::splat(MIN_COMPONENT);
                let divisor = Vec3A::select(direction.abs().cmplt(least), least, direction);
                Self::Cast {
                    capsule_bounds: unscale(segment_bounds.grown(radius)),
                    inverse_direction: scale / divisor,
                }
            }
            None => Self::Nearest { segment_bounds: unscale(segment_bounds), scale, radius },
        }
    }

    #[inline]
    pub fn lower_bound(&self, bounds: Aabb) -> f32 {
        match *self {
            Self::Cast { capsule_bounds, inverse_direction } => {
                let to_min = (bounds.min - capsule_bounds.max) * inverse_direction;
                let to_max = (bounds.max - capsule_bounds.min) * inverse_direction;
                let entry = to_min.min(to_max).max(Vec3A::ZERO).max_element();
                let exit = to_min.max(to_max).min_element();
                if entry <= exit { entry } else { f32::INFINITY }
            }
            Self::Nearest { segment_bounds, scale, radius } => {
                let gaps = (bounds.min - segment_bounds.max).max(segment_bounds.min - bounds.max);
                let gap = (gaps.max(Vec3A::ZERO) * scale).length();
                if gap > 0.0 { gap - radius } else { f32::NEG_INFINITY }
            }
        }
    }

    /// [`lower_bound`](Self::lower_bound) for four boxes at once.
    #[inline]
    pub fn lower_bounds(&self, boxes: &FourBoxes) -> Vec4 {
        match self {
            Self::Cast { capsule_bounds, inverse_direction } => {
                let mut entry = Vec4::ZERO;
                let mut exit = Vec4::INFINITY;
                for axis in 0..3 {
                    let to_min = (boxes.min[axis] - capsule_bounds.max[axis]) * inverse_direction[axis];
                    let to_max = (boxes.max[axis] - capsule_bounds.min[axis]) * inverse_direction[axis];
                    entry = entry.max(to_min.min(to_max));
                    exit = exit.min(to_min.max(to_max));
                }
                Vec4::select(entry.cmple(exit), entry, Vec4::INFINITY)
            }
            Self::Nearest { segment_bounds, scale, radius } => {
                let mut gap_squared = Vec4::ZERO;
                for axis in 0..3 {
                    let ahead = boxes.min[axis] - segment_bounds.max[axis];
                    let behind = segment_bounds.min[axis] - boxes.max[axis];
                    let gap = ahead.max(behind).max(Vec4::ZERO) * scale[axis];
                    gap_squared += gap * gap;
                }
                let gap = Vec4::from_array(gap_squared.to_array().map(f32::sqrt));
                Vec4::select(gap.cmpgt(Vec4::ZERO), gap - *radius, Vec4::NEG_INFINITY)
            }
        }
    }
}
