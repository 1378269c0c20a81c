//! Chooses the corners of outlines and borders, by Douglas and Peucker's method.

use glam::{Vec2, Vec3Swizzles};
use index_vec::{IndexVec, index_vec};
use rayon::prelude::*;

use super::{Face, Sheet, VertexId};
use crate::field::Segment;

/// A hole narrower than this every way is closed, in metres.
const LEAST_HOLE: f32 = 0.25;

impl Sheet {
    /// Ties together the ends of each edge that has no face, or another label, on its other side.
    pub(super) fn tie(&mut self) {
        let open_sides = |face: &Face| {
            let (label, sides) =
                (face.label, [[0, 1], [1, 2], [2, 0]].map(|ends| ends.map(|i| face.corners[i])));
            sides.map(|[a, b]| {
                self.beside(b, a).is_none_or(|(other, _)| self.faces[other].label != label).then_some([a, b])
            })
        };
        let open: Vec<_> =
            self.faces.raw.par_iter().flat_map_iter(|face| open_sides(face).into_iter().flatten()).collect();
        for [a, b] in open {
            if !self.is_tied(a, b) {
                self.vertices[a].ties.push(b);
                self.vertices[b].ties.push(a);
            }
        }
    }

    /// Pins the vertices that the outlines need, to stay within `tolerance` of their targets.
    pub(super) fn pin(&mut self, tolerance: f32) {
        self.vertices.iter_mut().for_each(|vertex| vertex.pinned = !matches!(vertex.ties.len(), 0 | 2));
        let mut seen: IndexVec<VertexId, _> = index_vec![false; self.vertices.len()];
        let junctions: Vec<VertexId> =
            seen.indices().filter(|&vertex| self.vertices[vertex].pinned).collect();
        for first in junctions.into_iter().chain(seen.indices()) {
            for second in self.vertices[first].ties.clone() {
                if seen[second] || self.vertices[second].ties.len() != 2 {
                    continue;
                }
                let mut chain = self.follow(first, second);
                chain.iter().for_each(|&vertex| seen[vertex] = self.vertices[vertex].ties.len() == 2);
                if self.vertices[first].ties.len() == 2 {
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

    /// Along ties to the next junction, or back to the start.
    fn follow(&self, first: VertexId, second: VertexId) -> Vec<VertexId> {
        let mut chain = vec![first, second];
        while let [.., before, last] = chain[..]
            && let [a, b] = self.vertices[last].ties[..]
            && last != first
        {
            chain.push(if a == before { b } else { a });
        }
        chain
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
