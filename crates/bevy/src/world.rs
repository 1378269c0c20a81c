//! Avian's colliders, as the [`World`] that mechanics see.

use avian3d::{
    collider_tree::ColliderTrees,
    parry::{
        math::Pose,
        query::{self, Ray, ShapeCastOptions},
        shape::{self, Shape},
    },
    prelude::*,
};
use bevy::{ecs::system::SystemParam, prelude::*};
use setpiece::world::{Capsule, Filter, Hit, Placement, Purpose, SurfaceId, World};

/// The collision layers that count for each purpose. Without this resource, all do. Sensors never count.
#[derive(Resource, Debug, Clone, Copy, Reflect)]
#[reflect(Resource, Default)]
pub struct QueryLayers {
    /// What blocks a character.
    pub moving: LayerMask,
    /// What may be vaulted. A [`Character`](crate::character::Character) never is.
    pub vaulting: LayerMask,
    /// What blocks the camera.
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
}

type Solid = (&'static Collider, &'static Position, &'static Rotation, Option<&'static Role>);
type Motion = (&'static LinearVelocity, &'static AngularVelocity, &'static ComputedCenterOfMass);

/// A system parameter for running the core's mechanics against Avian yourself.
#[derive(SystemParam)]
pub struct PhysicsWorld<'w, 's> {
    trees: Res<'w, ColliderTrees>,
    layers: Option<Res<'w, QueryLayers>>,
    colliders: Query<'w, 's, Solid>,
    bodies: Query<'w, 's, (&'static Position, &'static Rotation, Option<Motion>)>,
}

/// The surface that a rigid body is, or a collider that has none.
pub fn surface_of(entity: Entity) -> SurfaceId {
    SurfaceId(entity.to_bits())
}

/// The entity that a surface is.
pub fn entity_of(surface: SurfaceId) -> Entity {
    Entity::try_from_bits(surface.0).unwrap_or(Entity::PLACEHOLDER)
}

impl PhysicsWorld<'_, '_> {
    /// The world without the asker's own colliders.
    pub fn seen_by(&self, asker: Entity) -> impl World {
        Seen { world: self, asker }
    }
}

struct Seen<'a, 'w, 's> {
    world: &'a PhysicsWorld<'w, 's>,
    asker: Entity,
}

/// A distance, a point and a normal, in a collider's frame.
type Touch = (f32, Vec3, Vec3);

impl Seen<'_, '_, '_> {
    /// The least touch among the colliders in a box. `touch` is given each one's shape, and the inverse of its pose.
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
        let bounds = ColliderAabb::from_min_max(min, max).grow(Vec3::splat(swept[0].radius + margin));
        let mut best: Option<Hit> = None;
        for tree in self.world.trees.iter_trees() {
            tree.aabb_traverse(bounds.into(), |id| {
                let hit = tree
                    .get_proxy(id)
                    .filter(|proxy| proxy.layers.memberships & mask != LayerMask::NONE)
                    .and_then(|proxy| {
                        let (collider, position, rotation, role) =
                            self.world.colliders.get(proxy.collider).ok()?;
                        let body = match role {
                            Some(&Role::Capsule(owner)) if filter.purpose == Purpose::Moving => owner,
                            None if !proxy.is_sensor() => proxy.body.unwrap_or(proxy.collider),
                            _ => return None,
                        };
                        if body == self.asker || filter.ignore == Some(surface_of(body)) {
                            return None;
                        }
                        let pose = Pose::from_parts(position.0, rotation.0);
                        let (distance, point, normal) =
                            touch(collider.shape_scaled().as_ref(), pose.inverse())?;
                        let (point, normal) = (pose * point, (rotation.0 * normal).try_normalize()?);
                        Some(Hit {
                            distance,
                            point,
                            normal,
                            surface: surface_of(body),
                            velocity: self.velocity(body, point),
                        })
                    });
                best = hit.filter(|hit| best.is_none_or(|best| hit.distance < best.distance)).or(best);
                true
            });
        }
        best
    }

    fn velocity(&self, body: Entity, point: Vec3) -> Vec3 {
        let Ok((position, rotation, Some((linear, angular, centre)))) = self.world.bodies.get(body) else {
            return Vec3::ZERO;
        };
        linear.0 + angular.0.cross(point - position.0 - rotation.0 * centre.0)
    }
}

fn local(shape: Capsule, frame: Pose) -> shape::Capsule {
    shape::Capsule::new(frame * shape.ends[0], frame * shape.ends[1], shape.radius)
}

impl World for Seen<'_, '_, '_> {
    fn cast(&self, shape: Capsule, direction: Vec3, reach: f32, filter: Filter) -> Option<Hit> {
        self.least([shape, shape.moved(direction * reach)], 0.0, filter, |solid, frame| {
            let (shape, way) = (local(shape, frame), frame.rotation * direction);
            if shape.radius == 0.0 && shape.height() == 0.0 {
                let hit =
                    solid.cast_local_ray_and_get_normal(&Ray::new(shape.segment.a, way), reach, true)?;
                return Some((hit.time_of_impact, shape.segment.a + way * hit.time_of_impact, hit.normal));
            }
            let options = ShapeCastOptions {
                stop_at_penetration: false,
                ..ShapeCastOptions::with_max_time_of_impact(reach)
            };
            let hit =
                query::cast_shapes(&Pose::IDENTITY, Vec3::ZERO, solid, &Pose::IDENTITY, way, &shape, options)
                    .ok()??;
            Some((hit.time_of_impact, hit.witness1, hit.normal1))
        })
    }

    fn nearest(&self, shape: Capsule, reach: f32, filter: Filter) -> Option<Hit> {
        self.least([shape; 2], reach, filter, |solid, frame| {
            let contact =
                query::contact(&Pose::IDENTITY, solid, &Pose::IDENTITY, &local(shape, frame), reach)
                    .ok()??;
            Some((contact.dist, contact.point1, contact.normal1))
        })
    }

    fn placement(&self, surface: SurfaceId) -> Option<Placement> {
        let (position, rotation, _) = self.world.bodies.get(entity_of(surface)).ok()?;
        Some(Placement { position: position.0, rotation: rotation.0 })
    }
}
