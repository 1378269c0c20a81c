//! Triangles as a [`World`], so that mechanics run with no engine.

use glam::{Quat, Vec3};
use parry3d::partitioning::{Bvh, BvhNode, TraversalAction};
use setpiece::world::{Capsule, Filter, Hit, Placement, Purpose, SurfaceId, Touch, World};

use crate::{
    Bounds, Kind, Level, Triangle,
    tree::{Passage, tree},
};

/// Rigid sets of triangles to collide with. Those with no colour do not block sight.
#[derive(Clone, Default)]
pub struct Collision {
    solids: Vec<Option<Solid>>,
}

#[derive(Clone)]
struct Solid {
    triangles: Vec<Triangle>,
    tree: Bvh,
    placement: Placement,
    velocity: Vec3,
    /// Radians a second, about this axis.
    spin: Vec3,
    /// Whether it has never been moved, or is a wall.
    is_fixed: bool,
}

impl Collision {
    /// A level as it is at the start, with each of its doors, lifts and trains a surface of its own.
    pub fn new(level: &Level) -> Self {
        let mut collision = Self::default();
        collision.add(level.triangles.iter().copied());
        for thing in &level.things {
            let surface = collision.add(thing.triangles.iter().copied().filter(|_| thing.kind.is_mover()));
            collision.move_to(surface, Placement { position: thing.stops[0], rotation: Quat::IDENTITY }, 0.0);
            if let Some(Some(solid)) = collision.solids.last_mut() {
                solid.is_fixed = thing.kind == Kind::Wall;
            }
        }
        collision
    }

    /// The surface that [`new`](Self::new) gives to the thing with an index.
    pub fn surface_of(thing: usize) -> SurfaceId {
        SurfaceId(thing as u64 + 1)
    }

    /// The index of the thing that a surface is. None for the fixed triangles.
    pub fn thing_of(surface: SurfaceId) -> Option<usize> {
        (surface.0 as usize).checked_sub(1)
    }

    /// Adds a surface, at the origin.
    pub fn add(&mut self, triangles: impl IntoIterator<Item = Triangle>) -> SurfaceId {
        let triangles: Vec<Triangle> =
            triangles.into_iter().filter(|face| face.normal() != Vec3::ZERO).collect();
        let tree = tree(triangles.iter().map(|face| Bounds::around(face.corners)));
        let solid = Solid {
            triangles,
            tree,
            placement: Placement::default(),
            velocity: Vec3::ZERO,
            spin: Vec3::ZERO,
            is_fixed: true,
        };
        self.solids.push(Some(solid).filter(|solid| !solid.triangles.is_empty()));
        SurfaceId(self.solids.len() as u64 - 1)
    }

    /// Moves a surface. The seconds that it took give its velocity, and zero leaves it at rest.
    pub fn move_to(&mut self, surface: SurfaceId, placement: Placement, seconds: f32) {
        if let Some(Some(solid)) = self.solids.get_mut(surface.0 as usize) {
            let (was, rate) = (solid.placement, if seconds > 0.0 { seconds.recip() } else { 0.0 });
            solid.velocity = (placement.position - was.position) * rate;
            solid.spin = (placement.rotation * was.rotation.inverse()).to_scaled_axis() * rate;
            (solid.placement, solid.is_fixed) = (placement, solid.is_fixed && was == placement);
        }
    }

    /// Takes a surface away.
    pub fn remove(&mut self, surface: SurfaceId) {
        self.solids.get_mut(surface.0 as usize).and_then(Option::take);
    }

    /// The hit of least distance under `most`. `find` is given each solid, and the capsule in its frame.
    fn least(
        &self,
        shape: Capsule,
        most: f32,
        filter: Filter,
        find: impl Fn(&Solid, Capsule, f32) -> Option<Touch>,
    ) -> Option<Hit> {
        let mut best: Option<Hit> = None;
        for (index, solid) in self.solids.iter().enumerate() {
            let surface = SurfaceId(index as u64);
            let counts = |solid: &&Solid| {
                filter.ignore != Some(surface) && (solid.is_fixed || filter.purpose != Purpose::Fixed)
            };
            let Some(solid) = solid.as_ref().filter(counts) else { continue };
            let Placement { position, rotation } = solid.placement;
            let local =
                Capsule { ends: shape.ends.map(|end| rotation.inverse() * (end - position)), ..shape };
            if let Some(Touch { distance, point, normal, is_behind }) =
                find(solid, local, best.map_or(most, |hit| hit.distance))
            {
                let (arm, normal) = (rotation * point, rotation * normal);
                best = Some(Hit {
                    distance,
                    point: position + arm,
                    normal,
                    is_behind,
                    surface,
                    velocity: solid.velocity + solid.spin.cross(arm),
                });
            }
        }
        best
    }
}

impl Solid {
    /// The triangle of least `measure` under `most`, among the boxes that `may_hold` one under the least so far.
    fn least(
        &self,
        purpose: Purpose,
        most: f32,
        may_hold: impl Fn(&BvhNode, f32) -> bool,
        measure: impl Fn([Vec3; 3], f32) -> Option<Touch>,
    ) -> Option<Touch> {
        let (mut least, mut best) = (most, None);
        self.tree.traverse(|node| {
            if !may_hold(node, least) {
                return TraversalAction::Prune;
            }
            let face = node.leaf_data().map(|index| &self.triangles[index as usize]);
            let face = face.filter(|face| {
                !matches!(purpose, Purpose::Seeing | Purpose::Hearing) || face.colour.is_some()
            });
            if let Some(touch) =
                face.and_then(|face| measure(face.corners, least)).filter(|touch| touch.distance < least)
            {
                (least, best) = (touch.distance, Some(touch));
            }
            TraversalAction::Continue
        });
        best
    }
}

impl World for Collision {
    fn cast(&self, shape: Capsule, direction: Vec3, reach: f32, filter: Filter) -> Option<Hit> {
        self.least(shape, reach.next_up(), filter, |solid, shape, reach| {
            let way = solid.placement.rotation.inverse() * direction;
            let passage =
                Passage::new(Bounds::around(shape.ends).grown(Vec3::splat(shape.radius + 1e-3)), way);
            let is_crossed =
                |node: &BvhNode, reach: f32| passage.entry(node.mins(), node.maxs(), reach).is_some();
            solid.least(filter.purpose, reach, is_crossed, |face, reach| shape.cast_at(face, way, reach))
        })
    }

    fn nearest(&self, shape: Capsule, reach: f32, filter: Filter) -> Option<Hit> {
        self.least(shape, reach, filter, |solid, shape, reach| {
            let own = Bounds::around(shape.ends);
            let is_near = |node: &BvhNode, reach: f32| {
                (node.mins() - own.max).max(own.min - node.maxs()).max(Vec3::ZERO).length()
                    <= (shape.radius + reach).max(0.0)
            };
            solid.least(filter.purpose, reach, is_near, |face, _| Some(shape.gap_to(face)))
        })
    }

    fn placement(&self, surface: SurfaceId) -> Option<Placement> {
        Some(self.solids.get(surface.0 as usize)?.as_ref()?.placement)
    }
}
