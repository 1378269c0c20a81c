//! A capsule against one collider's shape, in that shape's frame.
//!
//! Levels are made of boxes and meshes, which may be huge, and parry's casts are 3 cm out on a box 400 m
//! wide. So those two are met triangle by triangle, exactly.

use avian3d::parry::{
    bounding_volume::{Aabb, BoundingVolume},
    math::Pose,
    query::{self, Ray, ShapeCastOptions},
    shape::{self, Shape},
};
use bevy::math::Vec3;
use setpiece::world::{Capsule, Touch};

pub fn cast(solid: &dyn Shape, shape: Capsule, way: Vec3, reach: f32) -> Option<Touch> {
    let swept = Aabb::from_points([shape, shape.moved(way * reach)].into_iter().flat_map(|shape| shape.ends));
    let is_ray = shape.ends[0] == shape.ends[1] && shape.radius == 0.0;
    match exactly(solid, shape, swept.loosened(shape.radius + 1e-3), |face| shape.cast_at(face, way, reach)) {
        Some(touch) => touch,
        None if is_ray => cast_ray(solid, shape.ends[0], way, reach),
        None => cast_capsule(solid, shape, way, reach),
    }
}

fn cast_ray(solid: &dyn Shape, start: Vec3, way: Vec3, reach: f32) -> Option<Touch> {
    let hit = solid.cast_local_ray_and_get_normal(&Ray::new(start, way), reach, true)?;
    // From inside, parry gives a box no normal, and a ball one that points to its middle.
    let normal = if hit.time_of_impact > 0.0 { hit.normal.normalize_or(-way) } else { -way };
    Some(Touch {
        distance: hit.time_of_impact,
        point: start + way * hit.time_of_impact,
        normal,
        is_behind: false,
    })
}

fn cast_capsule(solid: &dyn Shape, shape: Capsule, way: Vec3, reach: f32) -> Option<Touch> {
    let options =
        ShapeCastOptions { stop_at_penetration: false, ..ShapeCastOptions::with_max_time_of_impact(reach) };
    let hit = query::cast_shapes(
        &Pose::IDENTITY,
        Vec3::ZERO,
        solid,
        &Pose::IDENTITY,
        way,
        &for_parry(shape),
        options,
    );
    let hit = hit.ok()??;
    Some(Touch {
        distance: hit.time_of_impact,
        point: hit.witness1,
        normal: hit.normal1.normalize_or(-way),
        is_behind: false,
    })
}

pub fn nearest(solid: &dyn Shape, shape: Capsule, reach: f32) -> Option<Touch> {
    let near = Aabb::from_points(shape.ends).loosened(shape.radius + reach);
    exactly(solid, shape, near, |face| Some(shape.gap_to(face)).filter(|gap| gap.distance < reach))
        .unwrap_or_else(|| {
            let contact =
                query::contact(&Pose::IDENTITY, solid, &Pose::IDENTITY, &for_parry(shape), reach).ok()??;
            Some(Touch {
                distance: contact.dist,
                point: contact.point1,
                normal: contact.normal1.try_normalize()?,
                is_behind: false,
            })
        })
}

fn for_parry(Capsule { ends: [a, b], radius }: Capsule) -> shape::Capsule {
    shape::Capsule::new(a, b, radius)
}

/// The least touch among a shape's triangles that are in a box. None for any other shape, and for a box that
/// the capsule is deep inside, since its faces alone do not say which way is out.
fn exactly(
    solid: &dyn Shape,
    shape: Capsule,
    within: Aabb,
    touch: impl Fn([Vec3; 3]) -> Option<Touch>,
) -> Option<Option<Touch>> {
    let less = |a: &Touch, b: &Touch| a.distance.total_cmp(&b.distance);
    if let Some(mesh) = solid.as_trimesh() {
        let faces = mesh.bvh().intersect_aabb(&within).map(|index| *mesh.triangle(index).vertices());
        return Some(
            faces.filter(|[a, b, c]| (b - a).cross(c - a) != Vec3::ZERO).filter_map(touch).min_by(less),
        );
    }
    let half = solid.as_cuboid()?.half_extents;
    if half.min_element() <= 0.0 || shape.ends.iter().any(|end| end.abs().cmplt(half).all()) {
        return None;
    }
    let side = |(axis, sign): (usize, f32)| {
        let [middle, u, v] = [0, 1, 2].map(|i| Vec3::AXES[(axis + i) % 3] * half * sign);
        [1.0, -1.0].map(|corner| [middle + (u + v) * corner, middle + u - v, middle - u + v])
    };
    let is_near =
        |&(axis, sign): &(usize, f32)| (within.mins[axis]..=within.maxs[axis]).contains(&(half[axis] * sign));
    let sides = (0..3).flat_map(|axis| [(axis, 1.0), (axis, -1.0)]).filter(is_near);
    Some(sides.flat_map(side).filter_map(touch).min_by(less).map(|touch| Touch { is_behind: false, ..touch }))
}
