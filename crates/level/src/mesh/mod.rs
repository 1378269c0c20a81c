//! Simplifying a floor mesh. Every edit keeps each triangle facing up, so the result cannot fold or crack.

mod blocks;
mod edit;
mod gauge;
mod outline;
mod simplify;

use glam::{Vec3, Vec3Swizzles};
use index_vec::IndexVec;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

pub use self::simplify::simplify;

/// Tells the parts of a floor apart. Borders between labels are kept.
pub type Label = u16;

index_vec::define_index_type! { pub struct VertexId = u32; }
index_vec::define_index_type! { struct FaceId = u32; }

#[derive(Debug, Clone, Default)]
pub struct Vertex {
    pub at: Vec3,
    /// Where it belongs, which for a corner of a cell is on the wall beside it.
    pub target: Vec3,
    /// Metres by which the target may be off.
    pub doubt: f32,
    faces: SmallVec<[FaceId; 6]>,
    /// Its neighbours along outlines and borders.
    ties: SmallVec<[VertexId; 2]>,
    /// It may be moved, and not removed.
    pinned: bool,
    /// Some of its faces are in another block, so it is left alone.
    frozen: bool,
    /// It has yet to be tried for removal.
    waits: bool,
}

impl Vertex {
    pub fn new(at: Vec3) -> Self {
        Self { at, target: at, ..Self::default() }
    }
}

#[derive(Debug, Clone, Copy)]
struct Face {
    corners: [VertexId; 3],
    label: Label,
    /// About how far it is from the real floor, in metres.
    error: f32,
    alive: bool,
}

/// A mesh that is seen from above, and may pass over itself.
#[derive(Debug, Default)]
pub struct Sheet {
    pub vertices: IndexVec<VertexId, Vertex>,
    faces: IndexVec<FaceId, Face>,
    scratch: Vec<(f32, VertexId)>,
}

/// Twice the area from above; positive when anticlockwise.
pub fn turn([a, b, c]: [Vec3; 3]) -> f32 {
    (c - a).xz().perp_dot((b - a).xz())
}

impl Sheet {
    pub fn add_vertex(&mut self, at: Vec3) -> VertexId {
        self.vertices.push(Vertex::new(at))
    }

    pub fn add_face(&mut self, corners: [VertexId; 3], label: Label, error: f32) {
        corners.iter().for_each(|&corner| self.vertices[corner].faces.push(self.faces.next_idx()));
        self.faces.push(Face { corners, label, error, alive: true });
    }

    /// The vertices and triangles that have a label.
    pub fn part(&self, label: Label) -> (Vec<Vec3>, Vec<[u32; 3]>) {
        let (mut positions, mut moved) = (Vec::new(), FxHashMap::default());
        let mut index = |corner: VertexId| {
            *moved.entry(corner).or_insert_with(|| {
                positions.push(self.vertices[corner].at);
                positions.len() as u32 - 1
            })
        };
        let faces = self.faces.iter().filter(|face| face.alive && face.label == label);
        let triangles = faces.map(|face| face.corners.map(&mut index)).collect();
        (positions, triangles)
    }

    fn remove_face(&mut self, face: FaceId) {
        self.faces[face].alive = false;
        for corner in self.faces[face].corners {
            self.vertices[corner].faces.retain(|other| *other != face);
        }
    }

    fn points(&self, corners: [VertexId; 3]) -> [Vec3; 3] {
        corners.map(|corner| self.vertices[corner].at)
    }

    /// The faces around a vertex, each with its other two corners in order.
    fn fan(&self, vertex: VertexId) -> impl Iterator<Item = (FaceId, [VertexId; 2])> {
        self.vertices[vertex].faces.iter().map(move |&face| {
            let [a, b, c] = self.faces[face].corners;
            (
                face,
                if a == vertex {
                    [b, c]
                } else if b == vertex {
                    [c, a]
                } else {
                    [a, b]
                },
            )
        })
    }

    /// The face that runs from `a` to `b`, and its third corner.
    fn beside(&self, a: VertexId, b: VertexId) -> Option<(FaceId, VertexId)> {
        self.fan(a).find(|(_, [next, _])| *next == b).map(|(face, [_, third])| (face, third))
    }

    fn neighbours(&self, vertex: VertexId) -> impl Iterator<Item = VertexId> {
        self.fan(vertex).flat_map(|(_, others)| others)
    }

    fn is_tied(&self, a: VertexId, b: VertexId) -> bool {
        self.vertices[a].ties.contains(&b)
    }

    fn area(&self) -> f32 {
        let faces = self.faces.iter().filter(|face| face.alive);
        faces.map(|face| f64::from(turn(self.points(face.corners)))).sum::<f64>() as f32 / 2.0
    }

    fn vertex_count(&self) -> usize {
        self.vertices.iter().filter(|vertex| !vertex.faces.is_empty()).count()
    }
}
