//! Bevy's visible meshes, as the [`World`] that mechanics see. It needs no colliders and no physics.

use std::sync::OnceLock;

use bevy::{
    camera::primitives::Aabb, ecs::system::SystemParam, math::Affine3A, platform::collections::HashMap,
    prelude::*,
};
use parry3d::{
    bounding_volume::{self, BoundingVolume},
    partitioning::{Bvh, BvhBuildStrategy, BvhNode},
};
use setpiece::{
    gaze::Target,
    world::{Capsule, Filter, Hit, Placement, Purpose, SurfaceId, Touch, World},
};

use crate::{
    entity_of,
    schedule::{AddInTurn, SetpieceSystems, Turn},
    seat::PerSeat,
    surface_of,
    viewer::Sightline,
};

/// Keeps the index that [`MeshWorld`] searches. The mechanics that need it bring it.
pub(crate) struct MeshesPlugin;

/// On a mesh or any of its ancestors, says what it stops. Without one, a mesh stops everything, except that
/// a `StandardMaterial` that is less than 70% opaque, or transmits light, does not stop sight.
#[derive(Component, Debug, Clone, Copy, PartialEq, Eq, Reflect)]
#[reflect(Component)]
#[non_exhaustive]
pub enum Opacity {
    /// It stops everything, whatever its material.
    Solid,
    /// It stops all but sight.
    Glass,
    /// It stops nothing: a beam of light, or a puff of smoke.
    Air,
}

/// On a mesh with holes in it: from the world to each one's unit shape, and whether that is round.
#[derive(Component)]
pub(crate) struct Cuts(pub Vec<(Affine3A, bool)>);

impl Cuts {
    fn contains(&self, point: Vec3) -> bool {
        self.0.iter().any(|(into, is_round)| {
            let at = into.transform_point3(point).abs();
            at.max_element() < 1.0 && (!is_round || at.xz().length() < 1.0)
        })
    }
}

#[derive(Resource, Default)]
struct Index {
    tree: Bvh,
    /// By the entity's index.
    entities: HashMap<u32, Entity>,
    /// Each is built when a query first comes near it.
    shapes: HashMap<AssetId<Mesh>, OnceLock<Shape>>,
}

struct Shape {
    tree: Bvh,
    triangles: Vec<[Vec3; 3]>,
}

impl Shape {
    fn new(mesh: &Mesh) -> Self {
        let mut triangles = crate::faces::triangles(mesh).unwrap_or_default();
        triangles.retain(|&[a, b, c]| (b - a).cross(c - a).length().is_normal());
        // Parry panics on boxes whose middles are 1e-38 m apart, which a margin rounds away.
        let boxes = triangles.iter().map(|face| bounding_volume::Aabb::from_points(*face).loosened(1e-5));
        Self { tree: Bvh::from_iter(BvhBuildStrategy::Binned, boxes.enumerate()), triangles }
    }
}

crate::base::plugin!(MeshesPlugin, build);

fn build(app: &mut App) {
    app.init_resource::<Index>().add_in_turn(SetpieceSystems::Prepare, Turn::Meshes, index);
}

fn world_box(frame: Affine3A, bounds: &Aabb) -> bounding_volume::Aabb {
    let (centre, half) = (frame.transform_point3a(bounds.center), frame.matrix3.abs() * bounds.half_extents);
    bounding_volume::Aabb::new((centre - half).into(), (centre + half).into())
}

type Moved = (
    Or<(Changed<GlobalTransform>, Changed<Aabb>, Changed<Mesh3d>)>,
    Without<bevy::mesh::skinning::SkinnedMesh>,
);

fn index(
    moved: Query<(Entity, &Mesh3d, &Aabb, &GlobalTransform), Moved>,
    (mut removed, mut changes): (RemovedComponents<Mesh3d>, MessageReader<AssetEvent<Mesh>>),
    index: ResMut<Index>,
) {
    let Index { tree, entities, shapes } = index.into_inner();
    for change in changes.read() {
        match change {
            AssetEvent::Modified { id } => _ = shapes.get_mut(id).map(OnceLock::take),
            AssetEvent::Unused { id } => _ = shapes.remove(id),
            _ => {}
        }
    }
    for entity in removed.read() {
        if entities.get(&entity.index_u32()) == Some(&entity) {
            entities.remove(&entity.index_u32());
            tree.remove(entity.index_u32());
        }
    }
    for (entity, mesh, bounds, place) in moved.iter().filter(|mesh| mesh.3.affine().is_finite()) {
        shapes.entry(mesh.id()).or_default();
        entities.insert(entity.index_u32(), entity);
        tree.insert(world_box(place.affine(), bounds), entity.index_u32());
    }
}

type Drawn = (
    &'static Mesh3d,
    &'static GlobalTransform,
    &'static InheritedVisibility,
    Option<&'static MeshMaterial3d<StandardMaterial>>,
);

/// A system parameter that is a [`World`] of meshes, as they were last drawn. A surface is a mesh's entity, and
/// ignoring an entity ignores all below it. Skinned meshes, and the players' own, are not in it.
#[derive(SystemParam)]
pub struct MeshWorld<'w, 's> {
    index: Res<'w, Index>,
    sightlines: PerSeat<'w, Sightline>,
    meshes: Res<'w, Assets<Mesh>>,
    materials: Res<'w, Assets<StandardMaterial>>,
    drawn: Query<'w, 's, Drawn>,
    family: Query<'w, 's, (Option<&'static ChildOf>, Option<&'static Opacity>)>,
    children: Query<'w, 's, &'static Children>,
    cuts: Query<'w, 's, &'static Cuts>,
    bounds: Query<'w, 's, (Option<&'static Aabb>, &'static GlobalTransform)>,
}

impl MeshWorld<'_, '_> {
    /// An entity, and then its ancestors.
    pub fn line(&self, entity: Entity) -> impl Iterator<Item = Entity> {
        std::iter::successors(Some(entity), |&own| Some(self.family.get(own).ok()?.0?.parent()))
    }

    /// The middle and half size of the box around all the meshes at and below an entity, in its own frame.
    pub fn bounds(&self, entity: Entity) -> Option<(Vec3, Vec3)> {
        let into = self.bounds.get(entity).ok()?.1.affine().inverse();
        let all = [entity]
            .into_iter()
            .chain(self.children.iter_descendants(entity))
            .filter_map(|own| self.bounds.get(own).ok());
        let whole = all
            .filter_map(|(bounds, place)| Some(world_box(into * place.affine(), bounds?)))
            .reduce(|a, b| a.merged(&b))?;
        Some((whole.center(), whole.half_extents()))
    }

    /// An entity as something to look at, by its [`bounds`](Self::bounds). With none, it is a ball 0.3 m wide.
    pub fn target(&self, entity: Entity, bounds: Option<(Vec3, Vec3)>) -> Option<Target> {
        let ((centre, half), place) =
            (bounds.unwrap_or((Vec3::ZERO, Vec3::splat(0.15))), self.bounds.get(entity).ok()?.1);
        Some(Target::new(surface_of(entity), place.affine() * Affine3A::from_translation(centre), half))
    }

    /// The triangles of the meshes at and below an entity, in the world.
    pub fn triangles(&self, entity: Entity) -> impl Iterator<Item = [Vec3; 3]> {
        let all = [entity]
            .into_iter()
            .chain(self.children.iter_descendants(entity))
            .filter_map(|own| self.drawn.get(own).ok());
        let shapes = all.filter_map(|(mesh, place, ..)| Some((self.shape(mesh)?, place)));
        shapes.flat_map(|(shape, place)| {
            shape.triangles.iter().map(|face| face.map(|corner| place.transform_point(corner)))
        })
    }

    /// The first mesh along a ray among those that pass a test, whatever their [`Opacity`].
    pub fn ray(&self, from: Vec3, way: Vec3, reach: f32, counts: impl Fn(Entity) -> bool) -> Option<Hit> {
        let ray = Capsule::ball(from, 0.0);
        self.least(ray, way * reach, 0.0, counts, |face| ray.cast_at(face, way, reach))
    }

    fn shape(&self, mesh: &Mesh3d) -> Option<&Shape> {
        let asset = self.meshes.get(mesh)?;
        Some(self.index.shapes.get(&mesh.id())?.get_or_init(|| Shape::new(asset)))
    }

    fn stops(&self, mesh: Entity, filter: Filter) -> bool {
        let is_ignored = |entity: Entity| {
            let is_player =
                |sightline: &Sightline| [sightline.viewer, sightline.body].contains(&Some(entity));
            filter.ignore == Some(surface_of(entity))
                || self.sightlines.iter().any(|(_, line)| is_player(line))
        };
        let by_material = || {
            let paint = self.drawn.get(mesh).ok().and_then(|(.., paint)| self.materials.get(paint?));
            let is_clear = |paint: &StandardMaterial| match paint.alpha_mode {
                AlphaMode::Add | AlphaMode::Multiply => true,
                AlphaMode::Blend | AlphaMode::Premultiplied => paint.base_color.alpha() < 0.7,
                _ => paint.specular_transmission > 0.5,
            };
            if paint.is_some_and(is_clear) { Opacity::Glass } else { Opacity::Solid }
        };
        let said = self.line(mesh).find_map(|own| self.family.get(own).ok()?.1.copied());
        !self.line(mesh).any(is_ignored)
            && match said.unwrap_or_else(by_material) {
                Opacity::Solid => true,
                Opacity::Glass => filter.purpose != Purpose::Seeing,
                Opacity::Air => false,
            }
    }

    /// The least touch among the triangles that come within a margin of a shape's way.
    fn least(
        &self,
        shape: Capsule,
        travel: Vec3,
        margin: f32,
        counts: impl Fn(Entity) -> bool,
        touch: impl Fn([Vec3; 3]) -> Option<Touch>,
    ) -> Option<Hit> {
        let (from, radius) = (
            shape.ends[0].midpoint(shape.ends[1]),
            shape.ends[0].distance(shape.ends[1]) / 2.0 + shape.radius + margin + 1e-4,
        );
        let crossed = |into: Affine3A| {
            let (from, travel, half) = (
                into.transform_point3(from),
                into.transform_vector3(travel),
                Vec3::from(into.matrix3.abs() * Vec3A::splat(radius)),
            );
            let rate =
                Vec3::select(travel.abs().cmplt(Vec3::splat(1e-12)), Vec3::splat(1e12), travel.recip());
            move |node: &BvhNode| {
                let [a, b] = [node.mins() - half - from, node.maxs() + half - from].map(|side| side * rate);
                a.min(b).max_element().max(0.0) <= a.max(b).min_element().min(1.0)
            }
        };
        let near = self
            .index
            .tree
            .leaves(crossed(Affine3A::IDENTITY))
            .filter_map(|leaf| self.index.entities.get(&leaf).copied());
        let hits = near.filter_map(|entity| {
            let (mesh, place, ..) =
                self.drawn.get(entity).ok().filter(|drawn| drawn.2.get() && counts(entity))?;
            let (shape, frame) = (self.shape(mesh)?, place.affine());
            let faces = shape
                .tree
                .leaves(crossed(frame.inverse()))
                .map(|index| shape.triangles[index as usize].map(|corner| frame.transform_point3(corner)));
            let touches = faces.filter(|[a, b, c]| (b - a).cross(c - a) != Vec3::ZERO).filter_map(&touch);
            let touches =
                touches.filter(|touch| !self.cuts.get(entity).is_ok_and(|cuts| cuts.contains(touch.point)));
            let Touch { distance, point, normal, is_behind } =
                touches.min_by(|a, b| a.distance.total_cmp(&b.distance))?;
            Some(Hit {
                distance,
                point,
                normal,
                is_behind,
                surface: surface_of(entity),
                velocity: Vec3::ZERO,
            })
        });
        hits.min_by(|a, b| a.distance.total_cmp(&b.distance))
    }
}

impl World for MeshWorld<'_, '_> {
    fn cast(&self, shape: Capsule, direction: Vec3, reach: f32, filter: Filter) -> Option<Hit> {
        self.least(
            shape,
            direction * reach,
            0.0,
            |mesh| self.stops(mesh, filter),
            |face| shape.cast_at(face, direction, reach),
        )
    }

    fn nearest(&self, shape: Capsule, reach: f32, filter: Filter) -> Option<Hit> {
        let gap = |face| Some(shape.gap_to(face)).filter(|gap| gap.distance < reach);
        self.least(shape, Vec3::ZERO, reach.max(0.0), |mesh| self.stops(mesh, filter), gap)
    }

    fn placement(&self, surface: SurfaceId) -> Option<Placement> {
        let (_, rotation, position) =
            self.bounds.get(entity_of(surface)).ok()?.1.to_scale_rotation_translation();
        Some(Placement { position, rotation })
    }
}
