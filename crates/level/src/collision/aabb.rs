//! Axis-aligned bounding boxes, laid out for SIMD.

use glam::{Vec3, Vec3A, Vec4};

/// Metres from the origin beyond which a point is taken for bad input. Areas and products of such
/// coordinates still fit in an `f32`.
const MAX_COORDINATE: f32 = 1e9;

/// Whether a point is a number, and near enough to the origin to compute with.
pub fn is_in_range(point: Vec3) -> bool {
    point.abs().cmple(Vec3::splat(MAX_COORDINATE)).all()
}

#[derive(Debug, Clone, Copy)]
pub struct Aabb {
    pub min: Vec3A,
    pub max: Vec3A,
}

impl Aabb {
    /// The box around nothing. Its union with another box is that box.
    pub const EMPTY: Self = Self { min: Vec3A::INFINITY, max: Vec3A::NEG_INFINITY };

    pub fn around(points: impl IntoIterator<Item = Vec3>) -> Self {
        let mut bounds = Self::EMPTY;
        for point in points {
            bounds = bounds.union(Self { min: point.into(), max: point.into() });
        }
        bounds
    }

    pub fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    pub fn grown(self, margin: f32) -> Self {
        Self { min: self.min - margin, max: self.max + margin }
    }

    pub fn contains(self, other: Self) -> bool {
        self.min.cmple(other.min).all() && other.max.cmple(self.max).all()
    }

    pub fn centre(self) -> Vec3A {
        self.min.midpoint(self.max)
    }

    /// The surface area, to which the chance that a query meets the box is roughly proportional.
    pub fn area(self) -> f32 {
        let size = self.max - self.min;
        2.0 * (size.x * size.y + size.y * size.z + size.z * size.x)
    }

    /// The size of the box's largest coordinate on each axis.
    pub fn magnitude(self) -> Vec3 {
        self.min.abs().max(self.max.abs()).into()
    }
}

/// Four boxes that are tested at once. Each array holds X, Y and Z, and each vector has a lane for each box.
#[derive(Debug, Clone, Copy)]
pub struct FourBoxes {
    pub min: [Vec4; 3],
    pub max: [Vec4; 3],
}

impl FourBoxes {
    /// Four points so far out of range that hardly any query meets them.
    pub const UNUSED: Self =
        Self { min: [Vec4::splat(1e6 * MAX_COORDINATE); 3], max: [Vec4::splat(1e6 * MAX_COORDINATE); 3] };

    pub fn set(&mut self, lane: usize, bounds: Aabb) {
        for axis in 0..3 {
            self.min[axis][lane] = bounds.min[axis];
            self.max[axis][lane] = bounds.max[axis];
        }
    }
}
