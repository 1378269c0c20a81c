//! Tells which brush, mesh or thing a probe has hit.

use parry3d::{partitioning::Bvh, query::PointQuery, shape::Triangle};
use setpiece::world::Hit;

use crate::{Bounds, Collision, Level, audit::Cause, tree::tree};

/// A hit lies within this many metres of its triangle.
const TOLERANCE: f32 = 0.02;

/// Something that never moves.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Solid {
    /// The brush or mesh that has this one of the level's triangles.
    Triangle(usize),
    Thing(usize),
}

pub struct Solids<'a> {
    level: &'a Level,
    tree: Bvh,
    /// For each triangle, the diagonal of its brush or mesh in metres.
    sizes: Vec<f32>,
}

impl<'a> Solids<'a> {
    pub fn new(level: &'a Level) -> Self {
        let mut sizes = Vec::new();
        while sizes.len() < level.triangles.len() {
            let mesh = level.triangles_beside(sizes.len());
            let bounds = Bounds::around(level.triangles[mesh.clone()].iter().flat_map(|face| face.corners));
            sizes.resize(mesh.end, bounds.size().length());
        }
        Self { level, tree: tree(level.triangles.iter().map(|face| Bounds::around(face.corners))), sizes }
    }

    pub fn at(&self, hit: &Hit) -> Option<Solid> {
        if let Some(thing) = Collision::thing_of(hit.surface) {
            return Some(Solid::Thing(thing));
        }
        let near = self.tree.leaves(|node| {
            hit.point.clamp(node.mins(), node.maxs()).distance_squared(hit.point) <= TOLERANCE * TOLERANCE
        });
        let distance = |index: u32| {
            Triangle::from(self.level.triangles[index as usize].corners)
                .distance_to_local_point(hit.point, true)
        };
        near.min_by(|&a, &b| distance(a).total_cmp(&distance(b))).map(|index| Solid::Triangle(index as usize))
    }

    /// Metres from corner to corner.
    pub fn size(&self, solid: Solid) -> f32 {
        match solid {
            Solid::Triangle(index) => self.sizes[index],
            Solid::Thing(thing) => self.level.things[thing].bounds().size().length(),
        }
    }

    pub fn is_see_through(&self, solid: Solid) -> bool {
        matches!(solid, Solid::Triangle(index) if self.level.is_see_through(index))
    }

    /// What was hit, with the hit for its position, since a mesh may be as large as the level.
    pub fn cause(&self, hit: &Hit) -> Cause {
        let mut source = match self.at(hit) {
            Some(Solid::Thing(thing)) => return Cause::of(self.level, thing),
            Some(Solid::Triangle(index)) => self.level.source_of_triangle(index),
            None => None,
        }
        .unwrap_or_else(|| crate::Source { class: "mesh".into(), ..Default::default() });
        source.file_position = self.level.to_file(hit.point);
        Cause::new(source, hit.point)
    }
}
