//! Avian's colliders, as the [`World`] that mechanics see.

#[cfg(feature = "crawler")]
pub(crate) mod fixed;
mod shapes;
pub(crate) mod slow_turns;

use avian3d::{
    collider_tree::{ColliderTreeProxy, ColliderTrees},
    parry::{math::Pose, shape::Shape},
    prelude::*,
};
use bevy::{ecs::system::SystemParam, prelude::*};
use setpiece::world::{Capsule, Filter, Hit, Placement, Purpose, SurfaceId, Touch, World};

use crate::{entity_of, surface_of};

/// Metres that a query with no limit reaches.
const FARTHEST: f32 = 1.0e6;

/// The collision layers that count for each purpose. Without this resource, all do. Sensors never count.
#[derive(Resource, Debug, Clone, Copy, Reflect)]
#[reflect(Resource, Default)]
pub struct QueryLayers {
    /// What blocks a character.
    pub moving: LayerMask,
    /// What may be vaulted. A [`Character`](crate::character::Character) never is.
    pub vaulting: LayerMask,
    /// What blocks the camera, and a crawler's sight.
    pub seeing: LayerMask,
}

impl Default for QueryLayers {
    fn default() -> Self {
        Self { moving: LayerMask::ALL, vaulting: LayerMask::ALL, seeing: LayerMask::ALL }
    }
}

/// On Setpiece's own colliders.
#[derive(Component, Clone, Copy)]
pub(crate) enum Role {
    /// The capsule of this character: a sensor to Avian, and solid to other characters.
    Capsule(Entity),
    /// No query meets it.
    #[cfg(feature = "hand")]
    Hand,
    /// A level's invisible wall, which blocks neither sight nor hearing.
    #[cfg(feature = "level")]
    Clip,
}

type Solid = (
    &'static Collider,
    &'static Position,
    &'static Rotation,
    Option<&'static ColliderTransform>,
    Option<&'static Role>,
);
type Motion = (&'static LinearVelocity, &'static AngularVelocity, &'static ComputedCenterOfMass);

/// A system parameter for running the core's mechanics against Avian yourself.
/// A surface is a rigid body, or a collider that has none.
#[derive(SystemParam)]
pub struct PhysicsWorld<'w, 's> {
    trees: Res<'w, ColliderTrees>,
    layers: Option<Res<'w, QueryLayers>>,
    colliders: Query<'w, 's, Solid>,
    bodies: Query<'w, 's, (&'static Position, &'static Rotation, Option<Motion>)>,
}

impl PhysicsWorld<'_, '_> {
    /// The world without the asker's own colliders.
    pub fn seen_by(&self, asker: Entity) -> impl World {
        Seen { world: self, asker }
    }
}

/// A set of colliders, which casts and searches go through in the same way however it is stored.
trait Colliders {
    /// The least touch among the colliders within a margin of a swept shape. `touch` is given each one's shape, and the
    /// inverse of its pose.
    fn least(
        &self,
        swept: [Capsule; 2],
        margin: f32,
        filter: Filter,
        touch: impl Fn(&dyn Shape, Pose) -> Option<Touch>,
    ) -> Option<Hit>;

    fn first_hit(&self, shape: Capsule, direction: Vec3, reach: f32, filter: Filter) -> Option<Hit> {
        let reach = reach.clamp(0.0, FARTHEST);
        self.least([shape, shape.moved(direction * reach)], 0.0, filter, |solid, frame| {
            shapes::cast(solid, local(shape, frame), frame.rotation * direction, reach)
        })
    }

    fn nearest_hit(&self, shape: Capsule, reach: f32, filter: Filter) -> Option<Hit> {
        let reach = reach.clamp(0.0, FARTHEST);
        self.least([shape; 2], reach, filter, |solid, frame| {
            shapes::nearest(solid, local(shape, frame), reach)
        })
    }
}

struct Seen<'a, 'w, 's> {
    world: &'a PhysicsWorld<'w, 's>,
    asker: Entity,
}

impl Colliders for Seen<'_, '_, '_> {
    fn least(
        &self,
        swept: [Capsule; 2],
        margin: f32,
        filter: Filter,
        touch: impl Fn(&dyn Shape, Pose) -> Option<Touch>,
    ) -> Option<Hit> {
        let layers = self.world.layers.as_deref().copied().unwrap_or_default();
        let mask = match filter.purpose {
            Purpose::Vaulting => layers.vaulting,
            Purpose::Seeing => layers.seeing,
            _ => layers.moving,
        };
        let ends = || swept.iter().flat_map(|shape| shape.ends);
        let (min, max) = (ends().fold(Vec3::MAX, Vec3::min), ends().fold(Vec3::MIN, Vec3::max));
        // Avian and parry panic at a box that is inside out, or is not a number.
        if !(ends().all(Vec3::is_finite) && swept[0].radius >= 0.0 && margin >= 0.0) {
            return None;
        }
        let bounds = ColliderAabb::from_min_max(min, max).grow(Vec3::splat(swept[0].radius + margin));
        let ColliderTrees { dynamic_tree, kinematic_tree, static_tree, standalone_tree } = &*self.world.trees;
        let trees =
            [(dynamic_tree, true), (kinematic_tree, true), (static_tree, false), (standalone_tree, false)];
        let mut best: Option<Hit> = None;
        for (tree, moves) in trees {
            if moves && filter.purpose == Purpose::Fixed {
                continue;
            }
            tree.aabb_traverse(bounds.into(), |id| {
                let hit = tree
                    .get_proxy(id)
                    .filter(|proxy| proxy.layers.memberships & mask != LayerMask::NONE)
                    .and_then(|proxy| self.meet(proxy, moves, filter, &touch));
                best = hit.filter(|hit| best.is_none_or(|best| hit.distance < best.distance)).or(best);
                true
            });
        }
        best
    }
}

impl Seen<'_, '_, '_> {
    /// The touch of one collider, unless the query passes through it.
    fn meet(
        &self,
        proxy: &ColliderTreeProxy,
        moves: bool,
        filter: Filter,
        touch: impl Fn(&dyn Shape, Pose) -> Option<Touch>,
    ) -> Option<Hit> {
        let (collider, position, rotation, offset, role) = self.world.colliders.get(proxy.collider).ok()?;
        let body = match role {
            Some(&Role::Capsule(owner)) if filter.purpose == Purpose::Moving => owner,
            #[cfg(feature = "level")]
            Some(Role::Clip) if !matches!(filter.purpose, Purpose::Seeing | Purpose::Hearing) => proxy.body?,
            None if !proxy.is_sensor() => proxy.body.unwrap_or(proxy.collider),
            _ => return None,
        };
        if body == self.asker || filter.ignore == Some(surface_of(body)) {
            return None;
        }
        // Avian places a child collider only as a step begins, so after one it is still where its body was.
        let carrier = proxy.body.filter(|&carrier| moves && carrier != proxy.collider);
        let pose = match (carrier.and_then(|carrier| self.world.bodies.get(carrier).ok()), offset) {
            (Some((at, turn, _)), Some(offset)) => {
                Pose::from_parts(at.0 + turn.0 * offset.translation, turn.0 * offset.rotation.0)
            }
            _ => Pose::from_parts(position.0, rotation.0),
        };
        let Touch { distance, point, normal, is_behind } =
            touch(collider.shape_scaled().as_ref(), pose.inverse())?;
        let (point, normal) = (pose * point, pose.rotation * normal);
        Some(Hit {
            distance,
            point,
            normal,
            is_behind,
            surface: surface_of(body),
            velocity: self.velocity(body, point),
        })
    }

    fn velocity(&self, body: Entity, point: Vec3) -> Vec3 {
        let Ok((position, rotation, Some((linear, angular, centre)))) = self.world.bodies.get(body) else {
            return Vec3::ZERO;
        };
        linear.0 + angular.0.cross(point - position.0 - rotation.0 * centre.0)
    }
}

fn local(shape: Capsule, frame: Pose) -> Capsule {
    Capsule { ends: shape.ends.map(|end| frame * end), ..shape }
}

impl World for Seen<'_, '_, '_> {
    fn cast(&self, shape: Capsule, direction: Vec3, reach: f32, filter: Filter) -> Option<Hit> {
        self.first_hit(shape, direction, reach, filter)
    }

    fn nearest(&self, shape: Capsule, reach: f32, filter: Filter) -> Option<Hit> {
        self.nearest_hit(shape, reach, filter)
    }

    fn placement(&self, surface: SurfaceId) -> Option<Placement> {
        let (position, rotation, _) = self.world.bodies.get(entity_of(surface)).ok()?;
        Some(Placement { position: position.0, rotation: rotation.0 })
    }
}
