//! Cuts a sheet into blocks that can be thinned at the same time, and puts it together again.

use std::collections::BTreeMap;

use glam::Vec3Swizzles;
use index_vec::{IndexVec, index_vec};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::{Face, FaceId, Sheet, Vertex, VertexId};
use crate::field::cell_of;

/// The side of a block, in metres. It does not follow the number of threads, so neither does the result.
const SIDE: f32 = 20.0;

impl Vertex {
    /// A copy for another sheet.
    fn alone(&self) -> Self {
        let Self { at, target, doubt, pinned, waits, .. } = *self;
        Self { at, target, doubt, pinned, waits, ..Self::default() }
    }
}

impl Sheet {
    /// Works on each block, whose vertices are frozen where other blocks share them. Those and their neighbours still
    /// wait afterwards. The borders are moved by `shift` of a block, so that a second pass can take them on.
    pub(super) fn in_blocks(&mut self, shift: f32, work: impl Fn(&mut Self) + Sync) {
        let mut blocks = BTreeMap::<[i32; 2], Vec<FaceId>>::new();
        for (id, face) in self.faces.iter_enumerated() {
            let corners = face.corners.map(|corner| &self.vertices[corner]);
            let at = corners.iter().find(|corner| corner.waits).unwrap_or(&corners[0]).at;
            blocks.entry(cell_of(at.xz() / SIDE + shift).to_array()).or_default().push(id);
        }
        let worked = |faces: Vec<FaceId>| {
            let (mut block, origins) = self.copy(&faces);
            work(&mut block);
            block.faces.retain(|face| face.alive);
            block.faces.shrink_to_fit();
            let state = |(vertex, origin): (&Vertex, VertexId)| (origin, vertex.at, vertex.frozen);
            let vertices: IndexVec<VertexId, _> = block.vertices.iter().zip(origins).map(state).collect();
            (block.faces, vertices)
        };
        let done: Vec<_> =
            Vec::from_iter(blocks.into_values()).into_par_iter().with_max_len(1).map(worked).collect();
        let mut whole = Self::default();
        let mut copies: IndexVec<VertexId, Option<VertexId>> = index_vec![None; self.vertices.len()];
        for (faces, vertices) in done {
            for Face { corners, label, error, .. } in faces {
                let corners = corners.map(|corner| vertices[corner]);
                let is_at_a_border = corners.iter().any(|&(.., frozen)| frozen);
                let corners = corners.map(|(origin, at, _)| {
                    let old: &Vertex = &self.vertices[origin];
                    let add = || whole.vertices.push(Vertex { at, waits: false, ..old.alone() });
                    let copy = *copies[origin].get_or_insert_with(add);
                    whole.vertices[copy].waits |= old.waits && is_at_a_border;
                    copy
                });
                whole.add_face(corners, label, error);
            }
        }
        *self = whole;
        self.tie();
    }

    /// A sheet of some faces, and where each of its vertices came from.
    fn copy(&self, faces: &[FaceId]) -> (Self, Vec<VertexId>) {
        let (mut block, mut origins, mut copies) = (Self::default(), Vec::new(), FxHashMap::default());
        for face in faces.iter().map(|&face| self.faces[face]) {
            let corners = face.corners.map(|origin| {
                *copies.entry(origin).or_insert_with(|| {
                    origins.push(origin);
                    block.vertices.push(self.vertices[origin].alone())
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
