//! A copy of the colliders that never move, as a [`World`] that another thread can query.

use std::sync::Arc;

use avian3d::parry::{
    bounding_volume::{Aabb, BoundingVolume},
    math::Pose,
    partitioning::{Bvh, BvhBuildStrategy},
    shape::{Shape, SharedShape},
};
use bevy::prelude::*;
use setpiece::world::{Bounds, Capsule, Filter, Hit, Placement, Purpose, SurfaceId, Touch, World};

use super::{Colliders, FARTHEST, PhysicsWorld, Role};
use crate::surface_of;

/// A static collider. It shares its shape with Avian's, so a copy costs the same whatever its triangles.
#[derive(Clone)]
pub(crate) struct FixedCollider {
    pub entity: Entity,
    surface: SurfaceId,
    shape: SharedShape,
    pose: Pose,
    blocks_bodies: bool,
    blocks_sight: bool,
}

impl PartialEq for FixedCollider {
    fn eq(&self, other: &Self) -> bool {
        self.entity == other.entity
            && Arc::ptr_eq(&self.shape.0, &other.shape.0)
            && self.pose.translation == other.pose.translation
            && self.pose.rotation == other.pose.rotation
            && self.blocks_bodies == other.blocks_bodies
            && self.blocks_sight == other.blocks_sight
    }
}

impl FixedCollider {
    /// Its box. That of a half-space is cut down to a size that can be reckoned with.
    pub fn bounds(&self) -> Bounds {
        let aabb = self.shape.compute_aabb(&self.pose);
        Bounds { min: aabb.mins.max(Vec3::splat(-FARTHEST)), max: aabb.maxs.min(Vec3::splat(FARTHEST)) }
    }
}

impl PhysicsWorld<'_, '_> {
    /// The colliders that [`Purpose::Fixed`] meets, and the static ones that block sight, less those of some bodies.
    pub(crate) fn fixed_colliders(&self, is_left_out: impl Fn(Entity) -> bool) -> Vec<FixedCollider> {
        let layers = self.layers.as_deref().copied().unwrap_or_default();
        let mut all = Vec::new();
        for (_, proxy) in
            self.trees.static_tree.proxies.iter().chain(self.trees.standalone_tree.proxies.iter())
        {
            let Ok((collider, position, rotation, _, role)) = self.colliders.get(proxy.collider) else {
                continue;
            };
            let is_visible = match role {
                #[cfg(feature = "level")]
                Some(Role::Clip) => false,
                None::<&Role> if !proxy.is_sensor() => true,
                _ => continue,
            };
            let body = proxy.body.unwrap_or(proxy.collider);
            // Until Avian has placed a new collider, its position is a huge placeholder.
            let is_placed = position.0.abs().max_element() < FARTHEST && rotation.0.is_normalized();
            let blocks_bodies = (proxy.layers.memberships & layers.moving).0 != 0;
            let blocks_sight = is_visible && (proxy.layers.memberships & layers.seeing).0 != 0;
            if is_placed && (blocks_bodies || blocks_sight) && !is_left_out(body) {
                all.push(FixedCollider {
                    entity: proxy.collider,
                    surface: surface_of(body),
                    shape: collider.shape_scaled().clone(),
                    pose: Pose::from_parts(position.0, rotation.0),
                    blocks_bodies,
                    blocks_sight,
                });
            }
        }
        all
    }
}

/// Some static colliders, under a tree of their boxes.
pub(crate) struct FixedWorld<'a> {
    colliders: &'a [FixedCollider],
    tree: Bvh,
}

impl<'a> FixedWorld<'a> {
    pub fn new(colliders: &'a [FixedCollider]) -> Self {
        let boxes: Vec<Aabb> = colliders
            .iter()
            .map(FixedCollider::bounds)
            .map(|bounds| Aabb::new(bounds.min, bounds.max))
            .collect();
        Self { colliders, tree: Bvh::from_leaves(BvhBuildStrategy::Binned, &boxes) }
    }
}

impl Colliders for FixedWorld<'_> {
    fn least(
        &self,
        [start, end]: [Capsule; 2],
        margin: f32,
        filter: Filter,
        touch: impl Fn(&dyn Shape, Pose) -> Option<Touch>,
    ) -> Option<Hit> {
        let corners = [start.ends[0], start.ends[1], end.ends[0], end.ends[1]];
        let margin = start.radius + margin;
        // Parry panics at a box that is inside out, or is not a number.
        if !(corners.iter().all(|corner| corner.is_finite()) && margin >= 0.0) {
            return None;
        }
        let swept = Aabb::from_points(corners).loosened(margin);
        let mut best: Option<Hit> = None;
        for index in self.tree.intersect_aabb(&swept) {
            let collider = &self.colliders[index as usize];
            let blocks = if filter.purpose == Purpose::Seeing {
                collider.blocks_sight
            } else {
                collider.blocks_bodies
            };
            if blocks
                && filter.ignore != Some(collider.surface)
                && let Some(touch) = touch(collider.shape.as_ref(), collider.pose.inverse())
                && best.is_none_or(|best| touch.distance < best.distance)
            {
                best = Some(Hit {
                    distance: touch.distance,
                    point: collider.pose * touch.point,
                    normal: collider.pose.rotation * touch.normal,
                    is_behind: touch.is_behind,
                    surface: collider.surface,
                    velocity: Vec3::ZERO,
                });
            }
        }
        best
    }
}

impl World for FixedWorld<'_> {
    fn cast(&self, shape: Capsule, direction: Vec3, reach: f32, filter: Filter) -> Option<Hit> {
        self.first_hit(shape, direction, reach, filter)
    }

    fn nearest(&self, shape: Capsule, reach: f32, filter: Filter) -> Option<Hit> {
        self.nearest_hit(shape, reach, filter)
    }

    fn placement(&self, surface: SurfaceId) -> Option<Placement> {
        let collider = self.colliders.iter().find(|collider| collider.surface == surface)?;
        Some(Placement { position: collider.pose.translation, rotation: collider.pose.rotation })
    }
}
