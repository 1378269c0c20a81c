//! A query against a triangle mesh.

use glam::{DVec3, Vec3};
use setpiece::world::Touch;

use super::{
    aabb::{Aabb, is_in_range},
    mesh_tree::MeshTree,
    query::{BoxTest, Query},
};
use crate::Triangle;

#[derive(Debug)]
pub struct Mesh {
    pub faces: Vec<Face>,
    pub bounds: Aabb,
    tree: MeshTree,
}

/// A triangle that has some area.
#[derive(Debug, Clone, Copy)]
pub struct Face {
    pub corners: [Vec3; 3],
    pub normal: Vec3,
    is_visible: bool,
    is_two_sided: bool,
}

impl Face {
    /// None for a triangle that has no area.
    fn new(corners: [Vec3; 3], is_visible: bool, is_two_sided: bool) -> Option<Self> {
        // In `f32`, the normal of a sliver would be too far out to rule anything out by.
        let [a, b, c] = corners.map(DVec3::from);
        let normal = (b - a).cross(c - a).try_normalize()?.as_vec3();
        Some(Self { corners, normal, is_visible, is_two_sided })
    }

    /// The triangle that it was made of, but in grey.
    pub fn triangle(&self) -> Triangle {
        let grey = Triangle::new(self.corners);
        Triangle { two_sided: self.is_two_sided, colour: grey.colour.filter(|_| self.is_visible), ..grey }
    }

    /// The face under a scale. A mirror leaves its front on the same side of the solid.
    fn scaled(&self, scale: Vec3) -> Option<Self> {
        if scale == Vec3::ONE {
            return Some(*self);
        }
        let [a, b, c] = self.corners.map(|corner| corner * scale);
        let is_mirrored = scale.element_product() < 0.0;
        Self::new(if is_mirrored { [a, c, b] } else { [a, b, c] }, self.is_visible, self.is_two_sided)
    }
}

impl Mesh {
    /// Leaves out the triangles that have no area, or a corner out of range.
    pub fn new(triangles: impl IntoIterator<Item = Triangle>) -> Self {
        let mut faces = Vec::new();
        for triangle in triangles {
            if triangle.corners.into_iter().all(is_in_range) && triangle.normal() != Vec3::ZERO {
                faces.extend(Face::new(triangle.corners, triangle.colour.is_some(), triangle.two_sided));
            }
        }
        let bounds = Aabb::around(faces.iter().flat_map(|face| face.corners));
        let tree = MeshTree::new(faces.iter().map(|face| Aabb::around(face.corners)));
        Self { faces, bounds, tree }
    }

    /// Calls `visit` for each face, under a scale, that may lie within `limit` of a query's capsule.
    pub fn visit_near(&self, query: &Query, scale: Vec3, limit: f32, mut visit: impl FnMut(Face)) {
        let tolerance = query.tolerance((self.bounds.magnitude() * scale.abs()).max_element());
        self.tree.search(&BoxTest::new(query, scale, tolerance), limit, |index, _| {
            visit(self.faces[index].scaled(scale)?);
            None
        });
    }

    /// The touch of least distance up to `limit`. Of equal touches, that of the first triangle wins.
    pub fn touch(&self, query: &Query, scale: Vec3, limit: f32) -> Option<Touch> {
        let tolerance = query.tolerance((self.bounds.magnitude() * scale.abs()).max_element());
        let mut best: Option<Touch> = None;
        let mut best_index = 0;
        self.tree.search(&BoxTest::new(query, scale, tolerance), limit, |index, limit| {
            let face = self.faces[index].scaled(scale)?;
            if query.skips_invisible && !face.is_visible {
                return None;
            }
            if !query.may_reach_plane(face.corners[0], face.normal, limit, tolerance) {
                return None;
            }
            let touch = match query.direction {
                // The cast is made in `f64`, where a distance that rounds to the limit may lie beyond it.
                Some(direction) => query.capsule.cast_at(face.corners, direction, limit.next_up())?,
                None => query.capsule.gap_to(face.corners),
            };
            let is_better = match best {
                Some(best) => (touch.distance, index) < (best.distance, best_index),
                None => touch.distance <= limit,
            };
            if !is_better {
                return None;
            }
            best = Some(touch);
            best_index = index;
            Some(touch.distance)
        });
        best
    }
}
