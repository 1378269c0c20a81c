//! Trees of boxes, and what passes through them.

use glam::{Vec3, Vec3A};
use parry3d::{
    bounding_volume::{Aabb, BoundingVolume},
    partitioning::{Bvh, BvhBuildStrategy},
};

use crate::Bounds;

/// Its leaves are numbered as the boxes are.
pub fn tree(boxes: impl Iterator<Item = Bounds>) -> Bvh {
    // Parry panics on boxes whose middles are 1e-38 m apart, which a margin rounds away.
    let leaves = Vec::from_iter(boxes.map(|Bounds { min, max }| Aabb::new(min, max).loosened(1e-5)));
    Bvh::from_leaves(BvhBuildStrategy::Binned, &leaves)
}

/// A box that moves in a line. It is tried against many others, which parry would divide for each time.
pub struct Passage {
    min: Vec3A,
    max: Vec3A,
    rate: Vec3A,
}

impl Passage {
    pub fn new(Bounds { min, max }: Bounds, way: Vec3) -> Self {
        let rate = Vec3::select(way.abs().cmplt(Vec3::splat(1e-12)), Vec3::splat(1e12), way.recip());
        Self { min: min.into(), max: max.into(), rate: rate.into() }
    }

    /// How many times its way it goes before it meets a box, when that is no more than `most`.
    #[inline]
    pub fn entry(&self, min: Vec3, max: Vec3, most: f32) -> Option<f32> {
        let [a, b] = [Vec3A::from(min) - self.max, Vec3A::from(max) - self.min].map(|side| side * self.rate);
        let entry = a.min(b).max(Vec3A::ZERO).max_element();
        (entry <= a.max(b).min_element() && entry <= most).then_some(entry)
    }
}
