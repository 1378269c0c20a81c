//! A collision world of shared shapes and their instances, so that mechanics run with no engine, or in an
//! engine whose own queries cannot answer what [`World`] asks.
//!
//! A query descends the tree of instances (`instance_tree`), is taken into each instance's frame
//! (`collider`), and is answered there by a `mesh`, a `convex` solid or a `round` one. The trees only rule
//! things out, and ties go to the lowest id, so the answer does not depend on how the trees are arranged.

mod aabb;
mod collider;
mod convex;
pub(crate) mod hull;
mod instance_tree;
mod lathe;
mod level;
mod mesh;
mod mesh_tree;
mod mirror;
mod query;
mod round;
mod shape;
mod slots;

pub use collider::Instance;
use glam::Vec3;
pub use mirror::{Body, BodyPart, Masks, Mirror, MirrorView, Motion};
use setpiece::world::{Capsule, Filter, Hit, Placement, Purpose, SurfaceId, World};
pub use shape::Shape;

use self::{
    collider::Collider,
    instance_tree::InstanceTree,
    query::{BoxTest, Query},
    slots::Slots,
};
use crate::Triangle;

/// Metres by which the tree's box for a movable instance exceeds the instance on each side. Moves that stay
/// in that box leave the tree alone. More makes moves cheaper, and has queries try more instances.
const MOVE_MARGIN: f32 = 0.25;

/// A collision world: [`Instance`]s of shared [`Shape`]s, which mechanics query through [`World`].
///
/// A method that is given the id of a removed surface does nothing. A clone shares the shapes, so it costs
/// as much as there are instances, whatever their triangles.
#[derive(Clone, Default)]
pub struct Collision {
    colliders: Slots<Collider>,
    tree: InstanceTree,
    /// The masks that have been set. Any other purpose meets every layer.
    masks: Vec<(Purpose, u32)>,
}

impl Collision {
    /// Adds an instance of a shape, and gives the id by which hits and the other methods know it.
    pub fn insert(&mut self, instance: Instance) -> SurfaceId {
        let surface = self.colliders.insert(Collider::new(instance));
        self.refit(surface);
        surface
    }

    /// Adds a fixed mesh at the origin. Triangles with no colour block neither sight nor hearing.
    pub fn add(&mut self, triangles: impl IntoIterator<Item = Triangle>) -> SurfaceId {
        self.insert(Instance::new(Shape::mesh(triangles)))
    }

    /// Takes a surface away for good.
    pub fn remove(&mut self, surface: SurfaceId) {
        if let Some(collider) = self.colliders.remove(surface)
            && let Some(leaf) = collider.leaf
        {
            self.tree.remove(leaf);
        }
    }

    /// Moves a surface. The seconds that it took give its velocity, and zero leaves it at rest. It keeps that
    /// velocity until the next call. A fixed surface that is moved to another place stops being fixed.
    pub fn move_to(&mut self, surface: SurfaceId, placement: Placement, seconds: f32) {
        let Some(collider) = self.colliders.get_mut(surface) else { return };
        let has_moved = collider.move_to(placement, seconds);
        if has_moved {
            self.refit(surface);
        }
    }

    /// Changes a surface's [`scale`](Instance::scale).
    pub fn set_scale(&mut self, surface: SurfaceId, scale: Vec3) {
        if let Some(collider) = self.colliders.get_mut(surface)
            && collider.instance.scale != scale
        {
            collider.instance.scale = scale;
            self.refit(surface);
        }
    }

    /// Changes the [`layers`](Instance::layers) that a surface is on.
    pub fn set_layers(&mut self, surface: SurfaceId, layers: u32) {
        if let Some(collider) = self.colliders.get_mut(surface) {
            collider.instance.layers = layers;
        }
    }

    /// Changes whether a surface [is fixed](Instance::is_fixed).
    pub fn set_fixed(&mut self, surface: SurfaceId, is_fixed: bool) {
        if let Some(collider) = self.colliders.get_mut(surface) {
            collider.instance.is_fixed = is_fixed;
        }
    }

    /// Turns a surface off, or on again. While it is off, [`World`] answers as if it had been removed, but it
    /// keeps its id and can still be moved and changed.
    pub fn set_enabled(&mut self, surface: SurfaceId, is_enabled: bool) {
        if let Some(collider) = self.colliders.get_mut(surface) {
            collider.is_enabled = is_enabled;
        }
    }

    /// A surface's instance as it is now, whether it is enabled or not. None once it has been removed.
    pub fn instance(&self, surface: SurfaceId) -> Option<&Instance> {
        Some(&self.colliders.get(surface)?.instance)
    }

    /// The layers that queries for a purpose meet, one to a bit. At first that is all of them.
    pub fn mask(&self, purpose: Purpose) -> u32 {
        for &(masked_purpose, mask) in &self.masks {
            if masked_purpose == purpose {
                return mask;
            }
        }
        u32::MAX
    }

    /// Has queries for a purpose meet only the surfaces that are on one of the layers in `mask`.
    pub fn set_mask(&mut self, purpose: Purpose, mask: u32) {
        self.masks.retain(|&(masked_purpose, _)| masked_purpose != purpose);
        self.masks.push((purpose, mask));
    }

    /// Brings the tree up to date with a surface's placement and scale.
    fn refit(&mut self, surface: SurfaceId) {
        let Some(collider) = self.colliders.get_mut(surface) else { return };
        let bounds = collider.bounds();
        if bounds.is_some() {
            collider.instance.shape.prepare(collider.instance.scale);
        }
        if let (Some(leaf), Some(bounds)) = (collider.leaf, bounds) {
            let leaf_bounds = self.tree.bounds(leaf);
            let is_snug = bounds.grown(2.0 * MOVE_MARGIN).contains(leaf_bounds);
            if is_snug && leaf_bounds.contains(bounds) {
                return;
            }
        }
        if let Some(leaf) = collider.leaf.take() {
            self.tree.remove(leaf);
        }
        if let Some(bounds) = bounds {
            let margin = if collider.instance.is_fixed { 0.0 } else { MOVE_MARGIN };
            collider.leaf = Some(self.tree.insert(surface, bounds.grown(margin)));
        }
    }

    /// The hit of least distance among the surfaces that a filter lets through.
    fn best_hit(&self, query: &Query, limit: f32, filter: Filter) -> Option<Hit> {
        let mask = self.mask(filter.purpose);
        self.best_hit_among(query, limit, |surface, collider| {
            filter.ignore != Some(surface) && collider.serves(filter.purpose, mask)
        })
    }

    /// The hit of least distance, up to and including `limit`. Of equal hits, the lowest surface id wins.
    fn best_hit_among(
        &self,
        query: &Query,
        limit: f32,
        is_wanted: impl Fn(SurfaceId, &Collider) -> bool,
    ) -> Option<Hit> {
        if !query.is_valid() || limit.is_nan() {
            return None;
        }
        let box_test = BoxTest::new(query, Vec3::ONE, query.tolerance(0.0));
        let mut best: Option<Hit> = None;
        // An infinite limit would let in the boxes that a cast misses, whose distance is infinite.
        self.tree.search(&box_test, limit.min(f32::MAX), |surface, limit| {
            let collider = self.colliders.get(surface)?;
            if !is_wanted(surface, collider) {
                return None;
            }
            let hit = collider.hit(query, limit, surface)?;
            if best.is_none_or(|best| (hit.distance, surface.0) < (best.distance, best.surface.0)) {
                best = Some(hit);
            }
            Some(hit.distance)
        });
        best
    }
}

impl World for Collision {
    fn cast(&self, shape: Capsule, direction: Vec3, reach: f32, filter: Filter) -> Option<Hit> {
        self.best_hit(&Query::new(shape, Some(direction), filter.purpose), reach, filter)
    }

    fn nearest(&self, shape: Capsule, reach: f32, filter: Filter) -> Option<Hit> {
        // A surface at exactly `reach` is left out, so that a shape which only touches does not overlap.
        self.best_hit(&Query::new(shape, None, filter.purpose), reach.next_down(), filter)
    }

    fn placement(&self, surface: SurfaceId) -> Option<Placement> {
        let collider = self.colliders.get(surface)?;
        let is_present = collider.is_enabled && collider.leaf.is_some();
        is_present.then_some(collider.instance.placement)
    }
}
