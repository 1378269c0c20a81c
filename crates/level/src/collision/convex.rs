//! A query against a convex solid with flat faces. From outside it is met as a mesh is, exactly. Once a
//! capsule's segment is inside, the faces' planes say which way is out.

use glam::Vec3;
use setpiece::world::{Capsule, Touch};

use super::{
    aabb::Aabb,
    mesh::Mesh,
    query::{Query, tolerance},
};
use crate::Triangle;

/// Metres within which a cast starts in touch with the solid.
const TOUCHING: f32 = 1e-5;
/// Faces whose normals differ by less than this in each component share a plane.
const SAME_NORMAL: f32 = 1e-6;

#[derive(Debug)]
pub struct Convex {
    pub surface: Mesh,
    vertices: Vec<Vec3>,
    planes: Vec<Plane>,
}

/// The solid lies where `normal.dot(point) <= offset`.
#[derive(Debug, Clone, Copy)]
struct Plane {
    normal: Vec3,
    offset: f32,
}

impl Plane {
    fn scaled(self, scale: Vec3) -> Self {
        let normal = self.normal / scale;
        let length = normal.length();
        Self { normal: normal / length, offset: self.offset / length }
    }
}

/// A move that takes a segment out of the solid.
#[derive(Clone, Copy)]
struct Penetration {
    normal: Vec3,
    depth: f32,
}

impl Convex {
    /// Takes a convex surface whose triangles all face outward.
    pub fn new(triangles: impl IntoIterator<Item = [Vec3; 3]>) -> Self {
        let surface = Mesh::new(triangles.into_iter().map(Triangle::new));
        let mut vertices: Vec<Vec3> = surface.faces.iter().flat_map(|face| face.corners).collect();
        vertices.sort_by_key(|vertex| vertex.to_array().map(f32::to_bits));
        vertices.dedup();
        let mut planes: Vec<Plane> = Vec::new();
        for face in &surface.faces {
            if planes.iter().any(|plane| plane.normal.abs_diff_eq(face.normal, SAME_NORMAL)) {
                continue;
            }
            // The farthest vertex sets the offset, so that a sliver's plane cannot cut into the solid.
            let offset = vertices.iter().map(|vertex| vertex.dot(face.normal)).fold(f32::MIN, f32::max);
            planes.push(Plane { normal: face.normal, offset });
        }
        Self { surface, vertices, planes }
    }

    /// The touch of least distance up to `limit`.
    pub fn touch(&self, query: &Query, scale: Vec3, limit: f32) -> Option<Touch> {
        let Some(direction) = query.direction else { return self.nearest(query.capsule, scale, limit) };
        let touch = match self.nearest(query.capsule, scale, TOUCHING) {
            Some(overlap) => query.cast_from_overlap(direction, overlap)?,
            None => self.surface.touch(query, scale, limit)?,
        };
        (touch.distance <= limit).then_some(Touch { is_behind: false, ..touch })
    }

    fn nearest(&self, capsule: Capsule, scale: Vec3, limit: f32) -> Option<Touch> {
        let touch = match self.deep_overlap(capsule, scale) {
            Some(overlap) => overlap,
            None => self.nearest_on_surface(capsule, scale, limit)?,
        };
        (touch.distance <= limit).then_some(Touch { is_behind: false, ..touch })
    }

    fn nearest_on_surface(&self, capsule: Capsule, scale: Vec3, limit: f32) -> Option<Touch> {
        self.surface.touch(&Query { capsule, direction: None, skips_invisible: false }, scale, limit)
    }

    /// The overlap with a capsule whose segment is in the solid. None when its segment is outside.
    fn deep_overlap(&self, capsule: Capsule, scale: Vec3) -> Option<Touch> {
        if !self.is_crossed_by(capsule.ends, scale) {
            return None;
        }
        let Penetration { normal, depth } = self.least_penetration(capsule.ends, scale);
        // The contact is where the segment would leave the solid. Past a knife's edge, rounding can put a
        // segment inside every plane while it is far from the solid, and then there is no such contact.
        let freed_segment = Capsule { radius: 0.0, ..capsule.moved(normal * depth) };
        let magnitude =
            Aabb::around(capsule.ends).magnitude() + self.surface.bounds.magnitude() * scale.abs();
        let contact = self.nearest_on_surface(freed_segment, scale, tolerance(magnitude.max_element()))?;
        Some(Touch { distance: -depth - capsule.radius, point: contact.point, normal, is_behind: false })
    }

    /// Whether any of a segment is in the solid, which is when clipping it by every plane leaves some.
    fn is_crossed_by(&self, ends: [Vec3; 2], scale: Vec3) -> bool {
        let [start, end] = ends.map(|end| end / scale);
        let mut entry = 0.0_f32;
        let mut exit = 1.0_f32;
        for plane in &self.planes {
            let start_height = plane.normal.dot(start) - plane.offset;
            let end_height = plane.normal.dot(end) - plane.offset;
            if start_height > 0.0 && end_height > 0.0 {
                return false;
            }
            if start_height > 0.0 {
                entry = entry.max(start_height / (start_height - end_height));
            } else if end_height > 0.0 {
                exit = exit.min(start_height / (start_height - end_height));
            }
        }
        entry <= exit
    }

    /// The shortest move that frees a segment. By the separating axis theorem, it is along a face's normal,
    /// or square to both the segment and an edge.
    fn least_penetration(&self, [start, end]: [Vec3; 2], scale: Vec3) -> Penetration {
        let mut least = Penetration { normal: Vec3::Y, depth: f32::INFINITY };
        for plane in &self.planes {
            let Plane { normal, offset } = plane.scaled(scale);
            let depth = offset - normal.dot(start).min(normal.dot(end));
            if depth < least.depth {
                least = Penetration { normal, depth };
            }
        }
        // Two faces run along each edge in opposite directions, so both senses of each axis are tried.
        for face in &self.surface.faces {
            let [a, b, c] = face.corners;
            for edge in [b - a, c - b, a - c] {
                let Some(normal) = (edge * scale).cross(end - start).try_normalize() else { continue };
                let segment_offset = normal.dot(start).min(normal.dot(end));
                let mut depth = 0.0_f32;
                for &vertex in &self.vertices {
                    depth = depth.max(normal.dot(vertex * scale) - segment_offset);
                    if depth >= least.depth {
                        break;
                    }
                }
                if depth < least.depth {
                    least = Penetration { normal, depth };
                }
            }
        }
        least
    }
}
