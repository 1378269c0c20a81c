//! Colliders from a node's meshes.

use avian3d::prelude::*;
use bevy::{camera::primitives::Aabb, prelude::*};

/// Gives a node a collider from its own meshes, and not from those of the nodes below it.
#[derive(Component, Debug, Clone, Copy, Default, PartialEq, Eq, Reflect)]
#[reflect(Component, Default)]
#[non_exhaustive]
pub enum Solid {
    /// Their triangles, for what never moves.
    #[default]
    Mesh,
    /// A shape with no dents, through at most 98 of their outermost corners.
    Hull,
    /// The box around them.
    Box,
}

pub fn harden(
    added: On<Insert, Solid>,
    (nodes, parts): (Query<(&Solid, Option<&Children>)>, Query<(Entity, &Mesh3d, &Transform)>),
    meshes: Res<Assets<Mesh>>,
    mut commands: Commands,
) {
    let Ok((solid, children)) = nodes.get(added.entity) else { return };
    let (mut points, mut triangles) = (Vec::<Vec3>::new(), Vec::<[Vec3; 3]>::new());
    for (part, mesh, place) in parts.iter_many(children.into_iter().flatten().chain([&added.entity])) {
        let Some(mesh) = meshes.get(mesh) else { continue };
        let place = if part == added.entity { Transform::IDENTITY } else { *place };
        let positions = mesh.try_attribute(Mesh::ATTRIBUTE_POSITION).ok().and_then(|own| own.as_float3());
        points.extend(positions.unwrap_or_default().iter().map(|&point| place * Vec3::from(point)));
        let faces = crate::faces::triangles(mesh).unwrap_or_default();
        triangles.extend(faces.into_iter().map(|face| face.map(|corner| place * corner)));
    }
    let collider = Aabb::enclosing(points.iter().copied()).and_then(|bounds| match solid {
        Solid::Mesh => trimesh(triangles),
        Solid::Hull => hull(&points, bounds),
        Solid::Box => Some(cuboid(bounds)),
    });
    match collider {
        Some(collider) => {
            _ = commands.entity(added.entity).try_insert(collider).try_insert_if_new(RigidBody::Static)
        }
        None => error!("the solid {} has no mesh in the main world to make a collider of", added.entity),
    }
}

fn trimesh(triangles: Vec<[Vec3; 3]>) -> Option<Collider> {
    let indices = (0..triangles.len() as u32).map(|face| [0, 1, 2].map(|corner| face * 3 + corner)).collect();
    Collider::try_trimesh_with_config(
        triangles.into_flattened(),
        indices,
        TrimeshFlags::MERGE_DUPLICATE_VERTICES,
    )
    .ok()
}

/// Every contact with a hull visits all its corners, so it keeps only the farthest in each of some directions.
fn hull(points: &[Vec3], bounds: Aabb) -> Option<Collider> {
    let size = Vec3::from(bounds.half_extents).max(Vec3::splat(1e-6));
    let grid =
        (0..125).map(|n| ivec3(n % 5, n / 5 % 5, n / 25) - 2).filter(|way| way.abs().max_element() == 2);
    let farthest = |way: IVec3| {
        let along = |point: &Vec3| point.dot(way.as_vec3() / size);
        points.iter().copied().max_by(|a, b| along(a).total_cmp(&along(b)))
    };
    Collider::convex_hull(grid.filter_map(farthest).collect())
}

fn cuboid(bounds: Aabb) -> Collider {
    let shape = Collider::from(Cuboid { half_size: bounds.half_extents.into() });
    if bounds.center.length() < 0.01 {
        shape
    } else {
        Collider::compound(vec![(Vec3::from(bounds.center), Quat::IDENTITY, shape)])
    }
}
