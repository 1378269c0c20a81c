//! The vertices of the first mesh: the corners of rectangles, and the bends of the outline.

use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use glam::{IVec2, Vec2, Vec3};
use rayon::prelude::*;
use smallvec::SmallVec;

use super::{choose::OFF, patches::Mapped, rectangles::Rectangle};
use crate::{
    field::{Field, NodeId, Rim, RimKind, SIDES, Segment},
    mesh::{Mesh, Vertex, VertexId},
};

/// How far from a wall the floor ends, so that a wall with no thickness still parts two rooms.
const INSET: f32 = 0.01;
/// Corner `k` of a cell lies between its sides `k` and `k + 1`.
const OFFSETS: [IVec2; 4] = [IVec2::ONE, IVec2::Y, IVec2::ZERO, IVec2::X];

/// One corner of one node.
#[derive(Clone, Copy, PartialEq)]
struct Corner(u32);

impl Corner {
    fn new(id: NodeId, number: usize) -> Self {
        Self(4 * id + number as u32 % 4)
    }

    fn node(self) -> NodeId {
        self.0 / 4
    }

    fn number(self) -> usize {
        self.0 as usize % 4
    }

    /// Its word in a set of corners, and its bit there.
    fn bit(self) -> (usize, u64) {
        (self.0 as usize / 64, 1 << (self.0 % 64))
    }
}

/// The corners that meet at a point, in turn around it.
type Fan = SmallVec<[Corner; 4]>;

/// Which corners are vertices. There are so few that they are kept by their rank in a set of bits.
pub struct Corners {
    marked: Vec<u64>,
    /// How many are marked before each word.
    before: Vec<u32>,
    vertices: Vec<AtomicU32>,
}

impl Corners {
    /// Adds the vertices to an empty mesh.
    pub fn new(mapped: &Mapped, rectangles: &[Vec<Rectangle>], mesh: &mut Mesh) -> Self {
        let square =
            |own: &Rectangle| std::array::from_fn::<_, 4, _>(|side| Corner::new(own.corners[side], side + 2));
        let ends = |rim: Rim| [0, 3].map(|by| Corner::new(rim.node, usize::from(rim.side) + by));
        let bends: Vec<_> =
            mapped.field.par_rims().filter(|rim| mapped.is_at_a_bend(rim)).map(ends).collect();
        let (mut marked, mut seeds) = (vec![0_u64; mapped.labels.len().div_ceil(16)], Vec::new());
        for corner in rectangles.iter().flatten().flat_map(square).chain(bends.into_iter().flatten()) {
            if marked[corner.bit().0] & corner.bit().1 == 0 {
                mapped.fan(corner).iter().for_each(|corner| marked[corner.bit().0] |= corner.bit().1);
                seeds.push(corner);
            }
        }
        let (mut count, mut before) = (0, Vec::with_capacity(marked.len()));
        for word in &marked {
            before.push(count);
            count += word.count_ones();
        }
        let corners = Self { marked, before, vertices: (0..count).map(|_| AtomicU32::new(0)).collect() };
        let vertex = |(vertex, &seed): (usize, &Corner)| {
            let fan = mapped.fan(seed);
            for rank in fan.iter().filter_map(|&corner| corners.rank(corner)) {
                corners.vertices[rank].store(vertex as u32, Relaxed);
            }
            mapped.vertex(&fan)
        };
        mesh.vertices.raw = seeds.par_iter().enumerate().map(vertex).collect();
        corners
    }

    fn rank(&self, corner: Corner) -> Option<usize> {
        let (word, bit) = corner.bit();
        let marked = self.marked[word];
        (marked & bit != 0).then(|| (self.before[word] + (marked & (bit - 1)).count_ones()) as usize)
    }

    /// Makes `ring` the vertices around a rectangle, and returns the place in it of the corner opposite the first.
    pub fn around(&self, field: &Field, rectangle: &Rectangle, ring: &mut Vec<VertexId>) -> usize {
        let mut opposite = 0;
        ring.clear();
        for side in 0..4 {
            if side == 2 {
                opposite = ring.len();
            }
            let onward =
                |&id: &NodeId| field.link(id, side).filter(|_| id != rectangle.corners[(side + 1) % 4]);
            let ids = std::iter::successors(Some(rectangle.corners[side]), onward);
            let ranks = ids.filter_map(|id| self.rank(Corner::new(id, side + 2)));
            ring.extend(ranks.map(|rank| VertexId::from_raw(self.vertices[rank].load(Relaxed))));
        }
        opposite
    }
}

impl Mapped<'_> {
    /// Whether the true outline turns at an end of a rim, though the cells beside it may not.
    fn is_at_a_bend(&self, rim: &Rim) -> bool {
        let side = usize::from(rim.side);
        let onward = |way: usize| self.next(rim.node, way % 4).and_then(|next| self.field.rim(next, side));
        let bends = |other: Rim| {
            let off = |end: Vec2| rim.segment.direction().perp_dot(end - rim.segment.0).abs();
            other.segment != rim.segment && off(other.segment.0).max(off(other.segment.1)) > 0.1
        };
        rim.kind != RimKind::Step
            && self.labels[rim.node as usize] != OFF
            && [side + 1, side + 3].into_iter().any(|way| onward(way).is_some_and(bends))
    }

    fn fan(&self, corner: Corner) -> Fan {
        let turn = |from: Corner, side: usize, by: usize| {
            let step = move |&own: &Corner| {
                let next = self.next(own.node(), (own.number() + side) % 4)?;
                Some(Corner::new(next, own.number() + by)).filter(|&next| next != from)
            };
            std::iter::successors(Some(from), step)
        };
        turn(turn(corner, 0, 1).last().unwrap_or(corner), 1, 3).collect()
    }

    /// The vertex at a fan's point, with its target on the true edge of the floor, if the map ends there.
    fn vertex(&self, fan: &[Corner]) -> Vertex {
        let (field, [first, last]) = (self.field, [fan[0], fan[fan.len() - 1]]);
        let point = (field.node(first.node()).cell + OFFSETS[first.number()]).as_vec2();
        let place = |point: Vec2| {
            let heights = fan.iter().map(|corner| field.node(corner.node()).height_at(point));
            Vec3::new(
                point.x * field.grid.cell,
                heights.sum::<f32>() / fan.len() as f32,
                point.y * field.grid.cell,
            )
        };
        let mut vertex = Vertex::new(place(point));
        match [self.edge(first.node(), first.number()), self.edge(last.node(), (last.number() + 1) % 4)] {
            [Some(a), Some(b)] => vertex.target = place(meeting(a, b, point)),
            [Some(edge), None] | [None, Some(edge)] => vertex.target = place(edge.nearest(point)),
            [None, None] => vertex.doubt = field.grid.cell,
        }
        vertex
    }

    /// The true edge of the floor beyond a side of a node, where the map ends.
    fn edge(&self, id: NodeId, side: usize) -> Option<Segment> {
        let rim = self.next(id, side).is_none().then(|| self.field.rim(id, side))??;
        let Segment(a, b) = rim.segment;
        let middle = self.field.node(id).middle();
        let inward = match rim.kind {
            RimKind::Wall => (middle - rim.segment.nearest(middle)).normalize_or(-SIDES[side].as_vec2()),
            RimKind::Ledge | RimKind::Step => Vec2::ZERO,
        } * (INSET / self.field.grid.cell);
        Some(Segment(a + inward, b + inward))
    }
}

/// Where the outline passes from one edge to the next, near a point.
fn meeting(a: Segment, b: Segment, near: Vec2) -> Vec2 {
    let (along_a, along_b) = (a.direction(), b.direction());
    let crossing = a.0 + along_a * (b.0 - a.0).perp_dot(along_b) / along_a.perp_dot(along_b);
    let close = |edge: Segment| edge.nearest(crossing).distance(crossing) < 1.0;
    if along_a.perp_dot(along_b).abs() > 0.05 && crossing.distance(near) < 3.0 && close(a) && close(b) {
        return crossing;
    }
    let [on_a, on_b] = [a, b].map(|edge| edge.nearest(near));
    if on_a.distance(near) <= on_b.distance(near) { on_a } else { on_b }
}
