//! Cuts a sheet into blocks that can be thinned at the same time, and puts it together again.

use std::collections::BTreeMap;

use glam::Vec3Swizzles;
use index_vec::IndexVec;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::{Face, Sheet, Vertex, VertexId};

/// The side of a block, in metres. It does not follow the number of threads, so neither does the result.
const SIDE: f32 = 20.0;

impl Sheet {
    /// Works on each block, whose vertices are frozen where other blocks share them. Returns the
    /// vertices that were frozen, and their neighbours.
    pub(super) fn in_blocks(&mut self, work: impl Fn(&mut Self) + Sync) -> Vec<VertexId> {
        let mut blocks = BTreeMap::<[i32; 2], Vec<Face>>::new();
        for face in std::mem::take(&mut self.faces) {
            let block = (self.vertices[face.corners[0]].at.xz() / SIDE).as_ivec2();
            blocks.entry(block.to_array()).or_default().push(face);
        }
        let worked = |faces: Vec<Face>| {
            let (mut block, origins) = self.copy(&faces);
            work(&mut block);
            block.faces.retain(|face| face.alive);
            block.faces.shrink_to_fit();
            let state = |(vertex, origin): (&Vertex, VertexId)| (origin, vertex.at, vertex.frozen);
            let vertices: IndexVec<VertexId, _> = block.vertices.iter().zip(origins).map(state).collect();
            (block.faces, vertices)
        };
        let done: Vec<_> = blocks.into_values().collect::<Vec<_>>().into_par_iter().map(worked).collect();
        for vertex in &mut self.vertices {
            vertex.faces.clear();
            vertex.ties.clear();
        }
        let mut seams = Vec::new();
        for (faces, vertices) in done {
            vertices.iter().for_each(|&(origin, at, _)| self.vertices[origin].at = at);
            for Face { corners, label, error, .. } in faces {
                let origins = corners.map(|corner| vertices[corner].0);
                self.add_face(origins, label, error);
                seams
                    .extend(origins.into_iter().filter(|_| corners.iter().any(|&corner| vertices[corner].2)));
            }
        }
        self.tie();
        seams.sort_unstable();
        seams.dedup();
        seams
    }

    /// A sheet of some faces, and where each of its vertices came from.
    fn copy(&self, faces: &[Face]) -> (Self, Vec<VertexId>) {
        let (mut block, mut origins, mut copies) = (Self::default(), Vec::new(), FxHashMap::default());
        for face in faces {
            let corners = face.corners.map(|origin| {
                *copies.entry(origin).or_insert_with(|| {
                    let Vertex { at, target, pinned, .. } = self.vertices[origin];
                    origins.push(origin);
                    block.vertices.push(Vertex { at, target, pinned, ..Vertex::default() })
                })
            });
            block.add_face(corners, face.label, face.error);
        }
        for (vertex, &origin) in block.vertices.iter_mut().zip(&origins) {
            let whole = &self.vertices[origin];
            vertex.frozen = vertex.faces.len() < whole.faces.len();
            vertex.ties = whole.ties.iter().filter_map(|tie| copies.get(tie).copied()).collect();
        }
        (block, origins)
    }
}
