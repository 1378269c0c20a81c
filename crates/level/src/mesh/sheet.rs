//! A mesh while it is edited, when each vertex knows what is around it.

use glam::Vec3;
use index_vec::{IndexVec, index_vec};
use smallvec::SmallVec;

use super::{Face, FaceId, Label, Mesh, Vertex, VertexId, outline::Tied};

/// What is around a vertex.
#[derive(Clone, Default)]
pub struct Star {
    pub faces: SmallVec<[FaceId; 6]>,
    pub ties: Tied,
    /// Some of its faces are in another block, so it is left alone.
    pub frozen: bool,
}

/// It takes twice the memory of its [`Mesh`], so a large one is made only once it has been thinned in blocks.
pub struct Sheet {
    pub vertices: IndexVec<VertexId, Vertex>,
    pub stars: IndexVec<VertexId, Star>,
    pub faces: IndexVec<FaceId, Face>,
    pub scratch: Vec<(f32, VertexId)>,
}

impl Sheet {
    /// With no ties yet.
    pub fn new(Mesh { vertices, faces }: Mesh) -> Self {
        let mut stars: IndexVec<VertexId, _> = index_vec![Star::default(); vertices.len()];
        for (id, face) in faces.iter_enumerated() {
            face.corners.iter().for_each(|&corner| stars[corner].faces.push(id));
        }
        Self { vertices, stars, faces, scratch: Vec::new() }
    }

    pub fn into_mesh(mut self) -> Mesh {
        self.faces.retain(|face| face.alive);
        Mesh { vertices: self.vertices, faces: self.faces }
    }

    pub fn add_vertex(&mut self, at: Vec3) -> VertexId {
        self.stars.push(Star::default());
        self.vertices.push(Vertex::new(at))
    }

    pub fn add_face(&mut self, corners: [VertexId; 3], label: Label, error: f32) {
        let face = self.faces.push(Face::new(corners, label, error));
        corners.iter().for_each(|&corner| self.stars[corner].faces.push(face));
    }

    pub fn remove_face(&mut self, face: FaceId) {
        self.faces[face].alive = false;
        for corner in self.faces[face].corners {
            self.stars[corner].faces.retain(|other| *other != face);
        }
    }

    pub fn points(&self, corners: [VertexId; 3]) -> [Vec3; 3] {
        corners.map(|corner| self.vertices[corner].at)
    }

    /// The faces around a vertex, each with its other two corners in order.
    pub fn fan(&self, vertex: VertexId) -> impl Iterator<Item = (FaceId, [VertexId; 2])> {
        self.stars[vertex].faces.iter().map(move |&face| (face, self.faces[face].after(vertex)))
    }

    /// The face that runs from `a` to `b`, and its third corner.
    pub fn beside(&self, a: VertexId, b: VertexId) -> Option<(FaceId, VertexId)> {
        self.fan(a).find(|(_, [next, _])| *next == b).map(|(face, [_, third])| (face, third))
    }

    /// The same from `a` to `b` and from `b` to `a`, at once.
    pub fn astride(&self, a: VertexId, b: VertexId) -> [Option<(FaceId, VertexId)>; 2] {
        let mut found = [None; 2];
        for &face in self.stars[a].faces.iter().filter(|&&face| self.faces[face].corners.contains(&b)) {
            let [next, last] = self.faces[face].after(a);
            found[usize::from(last == b)] = Some((face, if last == b { next } else { last }));
        }
        found
    }

    pub fn neighbours(&self, vertex: VertexId) -> impl Iterator<Item = VertexId> {
        self.fan(vertex).flat_map(|(_, others)| others)
    }

    pub fn is_tied(&self, a: VertexId, b: VertexId) -> bool {
        self.stars[a].ties.contains(&b)
    }

    pub fn vertex_count(&self) -> usize {
        self.stars.iter().filter(|star| !star.faces.is_empty()).count()
    }
}
