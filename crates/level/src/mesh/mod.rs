//! Simplifying a floor mesh. Every edit keeps each triangle facing up, so the result cannot fold or crack.

mod blocks;
mod edit;
mod gauge;
mod outline;
mod sheet;
mod simplify;

use glam::{Vec3, Vec3Swizzles};
use index_vec::IndexVec;
use rustc_hash::FxHashMap;

pub use self::simplify::simplify;

/// Tells the parts of a floor apart. Borders between labels are kept.
pub type Label = u16;

index_vec::define_index_type! { pub struct VertexId = u32; }
index_vec::define_index_type! { pub struct FaceId = u32; }

#[derive(Debug, Clone, Copy, Default)]
pub struct Vertex {
    pub at: Vec3,
    /// Where it belongs, which for a corner of a cell is on the wall beside it.
    pub target: Vec3,
    /// Metres by which the target may be off.
    pub doubt: f32,
    /// It may be moved, and not removed.
    pinned: bool,
    /// It has yet to be tried for removal.
    waits: bool,
}

impl Vertex {
    pub fn new(at: Vec3) -> Self {
        Self { at, target: at, ..Self::default() }
    }
}

#[derive(Debug, Clone, Copy)]
pub struct Face {
    corners: [VertexId; 3],
    label: Label,
    /// About how far it is from the real floor, in metres.
    error: f32,
    alive: bool,
}

impl Face {
    pub fn new(corners: [VertexId; 3], label: Label, error: f32) -> Self {
        Self { corners, label, error, alive: true }
    }

    /// The two corners that follow one.
    fn after(&self, corner: VertexId) -> [VertexId; 2] {
        match self.corners {
            [a, b, c] if a == corner => [b, c],
            [a, b, c] if b == corner => [c, a],
            [a, b, _] => [a, b],
        }
    }
}

/// Triangles that are seen from above, and may pass over each other.
#[derive(Debug, Default)]
pub struct Mesh {
    pub vertices: IndexVec<VertexId, Vertex>,
    pub faces: IndexVec<FaceId, Face>,
}

/// Twice the area from above; positive when anticlockwise.
pub fn turn([a, b, c]: [Vec3; 3]) -> f32 {
    (c - a).xz().perp_dot((b - a).xz())
}

impl Mesh {
    /// The vertices and triangles that have a label.
    pub fn part(&self, label: Label) -> (Vec<Vec3>, Vec<[u32; 3]>) {
        let (mut positions, mut moved) = (Vec::new(), FxHashMap::default());
        let mut index = |corner: VertexId| {
            *moved.entry(corner).or_insert_with(|| {
                positions.push(self.vertices[corner].at);
                positions.len() as u32 - 1
            })
        };
        let faces = self.faces.iter().filter(|face| face.label == label);
        let triangles = faces.map(|face| face.corners.map(&mut index)).collect();
        (positions, triangles)
    }

    fn area(&self) -> f32 {
        let twice = |face: &Face| f64::from(turn(face.corners.map(|corner| self.vertices[corner].at)));
        self.faces.iter().map(twice).sum::<f64>() as f32 / 2.0
    }
}
