//! Godot's shape resources as the collision world's, each made once.

use glam::Vec3;
use godot::{
    classes::{
        BoxShape3D, CapsuleShape3D, ConcavePolygonShape3D, ConvexPolygonShape3D, CylinderShape3D,
        HeightMapShape3D, SeparationRayShape3D, Shape3D, SphereShape3D, WorldBoundaryShape3D,
    },
    prelude::*,
};
use rustc_hash::FxHashMap;
use setpiece::world::{Bounds, Triangle};
use setpiece_level::Shape;

use crate::shell::{convert::ToCore, visuals};

/// Metres that an endless plane reaches from its middle.
const PLANE_REACH: f32 = 4000.0;

#[derive(Default)]
pub struct Shapes {
    known: FxHashMap<InstanceId, Shape>,
    /// What a resource's `changed` signal is connected to, with the resource's id as its argument.
    on_change: Option<Callable>,
    /// How many were known after the freed ones were last thrown out.
    kept: usize,
}

impl Shapes {
    pub fn watched(on_change: Callable) -> Self {
        Self { on_change: Some(on_change), ..Self::default() }
    }

    pub fn get(&mut self, mut resource: Gd<Shape3D>) -> Shape {
        let id = resource.instance_id();
        if let Some(shape) = self.known.get(&id) {
            return shape.clone();
        }
        if let Some(on_change) = &self.on_change {
            let callable = on_change.bind(&[id.to_i64().to_variant()]);
            if !resource.is_connected("changed", &callable) {
                resource.connect("changed", &callable);
            }
        }
        let shape = convert(resource);
        self.known.insert(id, shape.clone());
        shape
    }

    /// Forgets a resource that has changed, and gives the shape that it had.
    pub fn forget(&mut self, id: InstanceId) -> Option<Shape> {
        self.known.remove(&id)
    }

    /// Throws out the shapes of freed resources, whenever there may be as many of those as of the others.
    pub fn sweep(&mut self, has_bodies_gone: bool) {
        if has_bodies_gone || self.known.len() > 2 * self.kept {
            self.known.retain(|id, _| id.lookup_validity());
            self.kept = self.known.len();
        }
    }
}

/// A separation ray has no body, and so gives an empty shape.
pub fn convert(resource: Gd<Shape3D>) -> Shape {
    match_class! { resource,
        cuboid @ BoxShape3D => Shape::cuboid(cuboid.get_size().to_core()),
        ball @ SphereShape3D => Shape::ball(ball.get_radius()),
        capsule @ CapsuleShape3D => Shape::capsule(capsule.get_radius(), capsule.get_height()),
        cylinder @ CylinderShape3D => Shape::cylinder(cylinder.get_radius(), cylinder.get_height()),
        hull @ ConvexPolygonShape3D => {
            Shape::convex_hull(hull.get_points().as_slice().iter().map(|point| point.to_core()))
        },
        mesh @ ConcavePolygonShape3D => {
            let two_sided = mesh.is_backface_collision_enabled();
            let faces = mesh.get_faces();
            Shape::mesh(visuals::triangles_of_faces(&faces).map(|triangle| Triangle { two_sided, ..triangle }))
        },
        terrain @ HeightMapShape3D => {
            Shape::height_map(terrain.get_map_data().as_slice(), terrain.get_map_width() as usize)
        },
        boundary @ WorldBoundaryShape3D => plane(boundary.get_plane()),
        _ => Shape::mesh([]),
    }
}

/// Points whose box is a shape's, which are far cheaper to find than the shape. A separation ray counts, since a body
/// stands on its tip.
pub fn outline(resource: Gd<Shape3D>) -> Vec<Vec3> {
    let box_of = |size: Vec3| Bounds { min: -size / 2.0, max: size / 2.0 }.corners().to_vec();
    let round = |radius: f32, height: f32| box_of(Vec3::new(2.0 * radius, height, 2.0 * radius));
    let points_of =
        |points: PackedVector3Array| points.as_slice().iter().map(|point| point.to_core()).collect();
    match_class! { resource,
        cuboid @ BoxShape3D => box_of(cuboid.get_size().to_core()),
        ball @ SphereShape3D => round(ball.get_radius(), 2.0 * ball.get_radius()),
        capsule @ CapsuleShape3D => round(capsule.get_radius(), capsule.get_height()),
        cylinder @ CylinderShape3D => round(cylinder.get_radius(), cylinder.get_height()),
        hull @ ConvexPolygonShape3D => points_of(hull.get_points()),
        mesh @ ConcavePolygonShape3D => points_of(mesh.get_faces()),
        ray @ SeparationRayShape3D => vec![Vec3::Z * ray.get_length()],
        _ => Vec::new(),
    }
}

fn plane(plane: Plane) -> Shape {
    let Some(normal) = plane.normal.to_core().try_normalize() else { return Shape::mesh([]) };
    let middle = normal * plane.d / plane.normal.length();
    let across = normal.cross(Vec3::Z).normalize_or(Vec3::X) * PLANE_REACH;
    let along = normal.cross(across);
    let [a, b, c, d] =
        [-across - along, across - along, across + along, along - across].map(|corner| middle + corner);
    Shape::mesh([[a, b, c], [a, c, d]].map(Triangle::new))
}
