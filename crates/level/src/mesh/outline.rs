//! Chooses the corners of outlines and borders, by Douglas and Peucker's method.

use glam::{Vec2, Vec3Swizzles};
use index_vec::{IndexVec, index_vec};
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::{Face, FaceId, Mesh, VertexId};
use crate::field::{Segment, add_up};

/// A hole narrower than this every way is closed, in metres.
const LEAST_HOLE: f32 = 0.25;

/// A vertex's neighbours along outlines and borders.
pub type Tied = SmallVec<[VertexId; 2]>;

/// Those of each vertex that has any.
#[derive(Default)]
pub struct Ties(FxHashMap<VertexId, Tied>);

impl Ties {
    pub fn of(&self, vertex: VertexId) -> &[VertexId] {
        self.0.get(&vertex).map_or(&[], |tied| tied)
    }

    /// Along ties to the next junction, or back to the start.
    fn follow(&self, first: VertexId, second: VertexId) -> Vec<VertexId> {
        let mut chain = vec![first, second];
        while let [.., before, last] = chain[..]
            && let [a, b] = *self.of(last)
            && last != first
        {
            chain.push(if a == before { b } else { a });
        }
        chain
    }
}

impl Mesh {
    /// Ties together the ends of each edge that has no face, or another label, on its other side.
    pub(super) fn ties(&self) -> Ties {
        let (firsts, around) = self.faces_by_vertex();
        let is_open = |[a, b]: [VertexId; 2], own: &Face| {
            let mut faces =
                around[firsts[b] as usize..firsts[b + 1] as usize].iter().map(|&face| &self.faces[face]);
            faces.find(|other| other.after(b)[0] == a).is_none_or(|other| other.label != own.label)
        };
        let open = self.faces.raw.par_iter().flat_map_iter(|face| {
            let [a, b, c] = face.corners;
            [[a, b], [b, c], [c, a]].into_iter().filter(move |&side| is_open(side, face))
        });
        let mut ties = Ties::default();
        for [a, b] in open.collect::<Vec<_>>() {
            if !ties.of(a).contains(&b) {
                ties.0.entry(a).or_default().push(b);
                ties.0.entry(b).or_default().push(a);
            }
        }
        ties
    }

    /// Where the faces of each vertex begin in a list, and that list.
    fn faces_by_vertex(&self) -> (IndexVec<VertexId, u32>, Vec<FaceId>) {
        let mut firsts: IndexVec<VertexId, u32> = index_vec![0; self.vertices.len() + 1];
        self.faces.iter().flat_map(|face| face.corners).for_each(|corner| firsts[corner] += 1);
        let mut around = vec![FaceId::new(0); add_up(&mut firsts.raw) as usize];
        for (id, face) in self.faces.iter_enumerated().rev() {
            for corner in face.corners {
                firsts[corner] -= 1;
                around[firsts[corner] as usize] = id;
            }
        }
        (firsts, around)
    }

    /// Pins the vertices that the outlines need, to stay within `tolerance` of their targets.
    pub(super) fn pin(&mut self, ties: &Ties, tolerance: f32) {
        let mut tied = Vec::from_iter(ties.0.iter().map(|(&vertex, tied)| (tied.len() == 2, vertex)));
        tied.sort_unstable();
        self.vertices.iter_mut().for_each(|vertex| vertex.pinned = false);
        let mut seen: IndexVec<VertexId, _> = index_vec![false; self.vertices.len()];
        // Junctions come first, so all that is left for the others is loops.
        for (is_in_a_loop, first) in tied {
            self.vertices[first].pinned |= !is_in_a_loop;
            for &second in ties.of(first) {
                if seen[second] || ties.of(second).len() != 2 {
                    continue;
                }
                let mut chain = ties.follow(first, second);
                chain.iter().for_each(|&vertex| seen[vertex] = ties.of(vertex).len() == 2);
                if is_in_a_loop {
                    // A loop has no ends, so it starts again from what is surely a corner.
                    chain.pop();
                    let (corner, width) = self.farthest(&chain, Segment(self.aim(first), self.aim(first)));
                    if width < LEAST_HOLE {
                        continue;
                    }
                    chain.rotate_left(corner);
                    chain.push(chain[0]);
                }
                self.corners(&chain, tolerance)
                    .into_iter()
                    .for_each(|i| self.vertices[chain[i]].pinned = true);
            }
        }
    }

    fn aim(&self, vertex: VertexId) -> Vec2 {
        self.vertices[vertex].target.xz()
    }

    /// The vertex that is farthest from a segment, beyond doubt, and by how much.
    fn farthest(&self, chain: &[VertexId], segment: Segment) -> (usize, f32) {
        let distance =
            |&v: &VertexId| segment.nearest(self.aim(v)).distance(self.aim(v)) - self.vertices[v].doubt;
        chain.iter().map(distance).enumerate().max_by(|a, b| a.1.total_cmp(&b.1)).unwrap_or_default()
    }

    fn corners(&self, chain: &[VertexId], tolerance: f32) -> Vec<usize> {
        let stray = |from: usize, to: usize| {
            let (index, distance) =
                self.farthest(&chain[from..to], Segment(self.aim(chain[from]), self.aim(chain[to])));
            (distance > tolerance).then_some(from + index)
        };
        let (mut kept, mut ahead) = (vec![0], vec![chain.len() - 1]);
        while let (Some(&from), Some(&to)) = (kept.last(), ahead.last()) {
            if let Some(corner) = stray(from, to) {
                ahead.push(corner);
                continue;
            }
            // The middle of a wall is as far from a parallel chord as its ends, and may have been taken.
            if let [.., before, _] = kept[..]
                && stray(before, to).is_none()
            {
                kept.pop();
            }
            kept.extend(ahead.pop());
        }
        kept
    }
}
