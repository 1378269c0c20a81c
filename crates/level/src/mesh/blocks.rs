//! Cuts a mesh into blocks that can be thinned at the same time, and puts it together again.

use std::{cmp::Reverse, collections::BTreeMap};

use glam::{Vec3, Vec3Swizzles};
use index_vec::{IndexVec, index_vec};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::{Face, FaceId, Mesh, Vertex, VertexId, outline::Ties, sheet::Sheet};
use crate::field::cell_of;

/// The side of a block, in metres. It does not follow the number of threads, so neither does the result.
const SIDE: f32 = 20.0;

/// What is left of a block, by the names that its vertices have in the whole.
struct Left {
    faces: Vec<Face>,
    places: Vec<(VertexId, Vec3)>,
}

impl Mesh {
    /// Works on each block, whose vertices are frozen where other blocks share them. Those and their neighbours still
    /// wait afterwards. The borders are moved by `shift` of a block, so that a second pass can take them on.
    pub(super) fn in_blocks(mut self, ties: &Ties, shift: f32, work: impl Fn(&mut Sheet) + Sync) -> Self {
        let blocks = self.blocks(shift);
        let is_shared = self.shared_by(&blocks);
        let worked = |faces: Vec<FaceId>| {
            let (mut block, origins) = self.copy(&faces, ties);
            block.stars.iter_mut().zip(&origins).for_each(|(star, &origin)| star.frozen = is_shared[origin]);
            work(&mut block);
            let used = origins.iter_enumerated().filter(|&(own, _)| !block.stars[own].faces.is_empty());
            let places = used.map(|(own, &origin)| (origin, block.vertices[own].at)).collect();
            let faces = block.faces.iter().filter(|face| face.alive);
            let faces = faces.map(|&face| Face { corners: face.corners.map(|own| origins[own]), ..face });
            Left { faces: faces.collect(), places }
        };
        // The largest go first, so that the threads end together.
        let mut blocks = Vec::from_iter(blocks.into_iter().enumerate());
        blocks.sort_by_key(|(_, faces)| Reverse(faces.len()));
        let done: BTreeMap<usize, Left> =
            blocks.into_iter().par_bridge().map(|(index, faces)| (index, worked(faces))).collect();
        self.faces = IndexVec::new();
        done.values().flat_map(|left| &left.places).for_each(|&(vertex, at)| self.vertices[vertex].at = at);
        let mut whole = Self::default();
        let mut copies: IndexVec<VertexId, Option<VertexId>> = index_vec![None; self.vertices.len()];
        for face in done.into_values().flat_map(|left| left.faces) {
            let is_at_a_border = face.corners.iter().any(|&corner| is_shared[corner]);
            let corners = face.corners.map(|origin| {
                let old = self.vertices[origin];
                let copy = *copies[origin]
                    .get_or_insert_with(|| whole.vertices.push(Vertex { waits: false, ..old }));
                whole.vertices[copy].waits |= old.waits && is_at_a_border;
                copy
            });
            whole.faces.push(Face { corners, ..face });
        }
        whole
    }

    /// The faces of each.
    fn blocks(&self, shift: f32) -> Vec<Vec<FaceId>> {
        let block = |face: &Face| {
            let corners = face.corners.map(|corner| &self.vertices[corner]);
            let at = corners.iter().find(|corner| corner.waits).unwrap_or(&corners[0]).at;
            cell_of(at.xz() / SIDE + shift).to_array()
        };
        let mut blocks = BTreeMap::<[i32; 2], Vec<FaceId>>::new();
        self.faces.iter_enumerated().for_each(|(id, face)| blocks.entry(block(face)).or_default().push(id));
        blocks.into_values().collect()
    }

    /// Whether each vertex has faces in more than one block.
    fn shared_by(&self, blocks: &[Vec<FaceId>]) -> IndexVec<VertexId, bool> {
        let mut is_shared: IndexVec<VertexId, _> = index_vec![false; self.vertices.len()];
        let mut homes: IndexVec<VertexId, u32> = index_vec![0; self.vertices.len()];
        for (faces, block) in blocks.iter().zip(1..) {
            for corner in faces.iter().flat_map(|&face| self.faces[face].corners) {
                is_shared[corner] |= ![0, block].contains(&std::mem::replace(&mut homes[corner], block));
            }
        }
        is_shared
    }

    /// A sheet of some faces, and where each of its vertices came from.
    fn copy(&self, faces: &[FaceId], ties: &Ties) -> (Sheet, IndexVec<VertexId, VertexId>) {
        let (mut origins, mut copies) = (IndexVec::<VertexId, _>::new(), FxHashMap::default());
        let mut copy = |origin: VertexId| *copies.entry(origin).or_insert_with(|| origins.push(origin));
        let faces = faces.iter().map(|&face| self.faces[face]);
        let faces = faces.map(|face| Face { corners: face.corners.map(&mut copy), ..face }).collect();
        let mut block = Sheet::new(Self {
            vertices: origins.iter().map(|&origin| self.vertices[origin]).collect(),
            faces,
        });
        for (star, &origin) in block.stars.iter_mut().zip(&origins) {
            star.ties = ties.of(origin).iter().filter_map(|tie| copies.get(tie).copied()).collect();
        }
        (block, origins)
    }
}
