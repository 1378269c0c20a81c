//! Labelled nodes to a first mesh: flat rectangles of cells, sewn together at shared corners.

use glam::{FloatExt, IVec2, Vec2, Vec3, Vec3Swizzles};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::choose::OFF;
use crate::{
    field::{Field, NodeId, Rim, RimKind, SIDES, Segment, cell_of},
    mesh::{Label, Sheet, VertexId, simplify},
};

/// Cells along the side of a rectangle, at most.
const WIDEST: usize = 48;
/// Metres by which a rectangle may differ from its cells.
const FLAT: f32 = 0.04;
/// How far to each side of a step the map may run over it as a ramp, in metres.
const RAMP: f32 = 0.5;
/// How far from a wall the floor ends, so that a wall with no thickness still parts two rooms.
const INSET: f32 = 0.01;
/// Corner `k` of a cell lies between its sides `k` and `k + 1`.
const CORNERS: [IVec2; 4] = [IVec2::ONE, IVec2::Y, IVec2::ZERO, IVec2::X];

/// The simplified mesh of the labelled nodes, in metres from the grid's corner.
pub fn mesh(field: &Field, labels: &[Label]) -> Sheet {
    let mut patches = Patches {
        field,
        labels,
        play: vec![0; labels.len()],
        marked: vec![0; labels.len()],
        vertices: FxHashMap::default(),
        sheet: Sheet::default(),
    };
    patches.allow_ramps();
    let rectangles = patches.rectangles();
    patches.mark_bends();
    let faces: Vec<_> = rectangles
        .par_chunks(256)
        .map(|some| Vec::from_iter(some.iter().flat_map(|one| patches.sew(one))))
        .collect();
    let mut sheet = std::mem::take(&mut patches.sheet);
    (patches.vertices, patches.marked) = Default::default();
    drop(rectangles);
    faces.into_iter().flatten().for_each(|(corners, label, error)| sheet.add_face(corners, label, error));
    simplify(&mut sheet, |point| patches.error(point));
    sheet
}

struct Patches<'a> {
    field: &'a Field,
    labels: &'a [Label],
    /// Half the height of the step that each node is near, in centimetres. The map may miss it by more there.
    play: Vec<u8>,
    /// A bit for each corner of a node that is a vertex.
    marked: Vec<u8>,
    vertices: FxHashMap<(NodeId, u8), VertexId>,
    sheet: Sheet,
}

struct Rectangle {
    /// The node with the least x and z.
    first: NodeId,
    size: [usize; 2],
    /// How far its cells are from flat, in metres.
    error: f32,
}

impl Patches<'_> {
    /// The neighbour on a side, when it is on the map.
    fn next(&self, id: NodeId, side: usize) -> Option<NodeId> {
        self.field.link(id, side).filter(|&next| self.labels[next as usize] != OFF)
    }

    fn allow_ramps(&mut self) {
        let mut front = Vec::new();
        for rim in self.field.rims.iter().filter(|rim| rim.kind == RimKind::Step) {
            let Some(lower) = self.next(rim.node, usize::from(rim.side)) else { continue };
            let half = (self
                .field
                .node(lower)
                .rise_to(&self.field.node(rim.node), -SIDES[usize::from(rim.side)].as_vec2())
                * 50.0)
                .ceil()
                .max(2.0) as u8;
            front.extend([(rim.node, half), (lower, half)]);
        }
        for _ in 0..(RAMP / self.field.grid.cell).ceil().max(2.0) as u32 {
            for (id, half) in std::mem::take(&mut front) {
                if self.play[id as usize] < half {
                    self.play[id as usize] = half;
                    front.extend((0..4).filter_map(|side| Some((self.next(id, side)?, half))));
                }
            }
        }
    }

    /// How far a point is from the nearest floor over or under it. Beside the floor, anything goes.
    fn error(&self, point: Vec3) -> f32 {
        let at = point.xz() / self.field.grid.cell;
        let mapped = self.field.column(cell_of(at)).filter(|&id| self.labels[id as usize] != OFF);
        let miss = |id: NodeId| {
            (self.field.node(id).height_at(at) - point.y).abs()
                - f32::from(self.play[id as usize].saturating_sub(7)) / 100.0
        };
        mapped.map(miss).reduce(f32::min).filter(|&miss| miss < self.field.walker.height * 0.6).unwrap_or(0.0)
    }

    /// Cells beside a step have their corners half way up it, and so make rectangles of their own.
    fn class(&self, id: NodeId) -> (Label, u8) {
        let steps = |side: usize| {
            self.next(id, side).is_some_and(|next| {
                self.field.node(id).rise_to(&self.field.node(next), SIDES[side].as_vec2()).abs() > FLAT
            })
        };
        let near_step = self.play[id as usize] > 0;
        (
            self.labels[id as usize],
            if near_step { (0..4).fold(1, |bits, side| bits << 1 | u8::from(steps(side))) } else { 0 },
        )
    }

    /// Cuts hills into squares that line up with each other, and so share their corners.
    fn squares(&self, taken: &mut [bool]) -> Vec<Rectangle> {
        let (field, mut squares) = (self.field, Vec::new());
        let on_a_hill = |&id: &NodeId| {
            !taken[id as usize]
                && field.node(id).slope != Vec2::ZERO
                && field.node(id).cell & 3 == IVec2::ZERO
        };
        let seeds: Vec<NodeId> = field.ids().into_par_iter().filter(on_a_hill).collect();
        for (side, seeds) in
            [16, 8, 4].into_iter().flat_map(|side| seeds.chunks(4096).map(move |seeds| (side, seeds)))
        {
            let lined_up = seeds
                .par_iter()
                .filter(|&&id| !taken[id as usize] && field.node(id).cell & (side as i32 - 1) == IVec2::ZERO);
            let found: Vec<_> = lined_up.filter_map(|&first| self.square(first, side, taken)).collect();
            for (cells, error) in found {
                if cells.iter().all(|&id| !taken[id as usize]) {
                    cells.iter().for_each(|&id| taken[id as usize] = true);
                    squares.push(Rectangle { first: cells[0], size: [side; 2], error });
                }
            }
        }
        squares
    }

    /// The cells of a square, and how far they are from the triangles between its corners.
    fn square(&self, first: NodeId, side: usize, taken: &[bool]) -> Option<(Vec<NodeId>, f32)> {
        let (field, label) = (self.field, self.labels[first as usize]);
        let mut cells = Vec::with_capacity(side * side);
        for (z, x) in (0..side).flat_map(|z| (0..side).map(move |x| (z, x))) {
            let left = (x > 0).then(|| field.link(cells[cells.len() - 1], 0));
            let above = (z > 0).then(|| field.link(cells[cells.len() - side], 1));
            let id = left.or(above).unwrap_or(Some(first))?;
            let is_plain = |id: usize| !taken[id] && self.labels[id] == label && self.play[id] == 0;
            cells.push(
                Some(id)
                    .filter(|&id| above.is_none_or(|above| above == Some(id)) && is_plain(id as usize))?,
            );
        }
        let [a, b, c, d] = [0, side - 1, side * (side - 1), side * side - 1].map(|i| field.node(cells[i]).y);
        let twist = (a + d - b - c).abs() / 4.0;
        let miss = |(i, &id): (usize, &NodeId)| {
            let [x, z] = [i & (side - 1), i >> side.ilog2()].map(|along| along as f32 / (side - 1) as f32);
            (a.lerp(b, x).lerp(c.lerp(d, x), z) - field.node(id).y).abs() + twist
        };
        let mut misses = cells.iter().enumerate().map(miss);
        let error =
            misses.try_fold(0.0, |worst: f32, miss| (miss <= 2.0 * FLAT).then_some(worst.max(miss)))?;
        Some((cells, error))
    }

    fn rectangles(&mut self) -> Vec<Rectangle> {
        let mut taken: Vec<bool> = self.labels.iter().map(|&label| label == OFF).collect();
        let (mut rectangles, mut row, mut next_row) = (self.squares(&mut taken), Vec::new(), Vec::new());
        for first in self.field.ids() {
            if taken[first as usize] {
                continue;
            }
            let (seed, class) = (self.field.node(first), self.class(first));
            let belongs = |id: NodeId, taken: &[bool]| {
                let node = self.field.node(id);
                !taken[id as usize]
                    && (seed.height_at(node.middle()) - node.y).abs() <= FLAT
                    && self.class(id) == class
            };
            let along = std::iter::successors(Some(first), |&id| {
                self.field.link(id, 0).filter(|&id| belongs(id, &taken))
            });
            row.clear();
            row.extend(along.take(WIDEST));
            let mut size = [row.len(), 0];
            loop {
                row.iter().for_each(|&id| taken[id as usize] = true);
                size[1] += 1;
                next_row.clear();
                next_row.extend(
                    row.iter().map_while(|&id| self.field.link(id, 1).filter(|&id| belongs(id, &taken))),
                );
                let whole = next_row.len() == row.len()
                    && next_row.windows(2).all(|pair| self.field.link(pair[0], 0) == Some(pair[1]));
                if !whole || size[1] == WIDEST {
                    break;
                }
                std::mem::swap(&mut row, &mut next_row);
            }
            rectangles.push(Rectangle { first, size, error: 0.0 });
        }
        for rectangle in &rectangles {
            let mut id = rectangle.first;
            for side in 0..4 {
                self.mark(id, (side + 2) % 4);
                (1..rectangle.size[side % 2]).for_each(|_| id = self.field.link(id, side).unwrap_or(id));
            }
        }
        rectangles
    }

    /// Makes vertices where the true outline turns, though the cells beside it may not.
    fn mark_bends(&mut self) {
        let is_at_a_bend = |rim: &&Rim| {
            let side = usize::from(rim.side);
            let onward =
                |way: usize| self.next(rim.node, way % 4).and_then(|next| self.field.rim(next, side));
            let bends = |other: &Rim| {
                let off = |end: Vec2| rim.segment.direction().perp_dot(end - rim.segment.0).abs();
                off(other.segment.0).max(off(other.segment.1)) > 0.1
            };
            rim.kind != RimKind::Step
                && self.labels[rim.node as usize] != OFF
                && [side + 1, side + 3].into_iter().any(|way| onward(way).is_some_and(bends))
        };
        for rim in self.field.rims.par_iter().filter(is_at_a_bend).collect::<Vec<_>>() {
            self.mark(rim.node, usize::from(rim.side));
            self.mark(rim.node, usize::from(rim.side + 3) % 4);
        }
    }

    /// The cells that share a corner, each with its own number for it, in turn around it.
    fn around(&self, id: NodeId, corner: usize) -> impl Iterator<Item = (NodeId, usize)> {
        let turn = move |from: (NodeId, usize), side: usize, by: usize| {
            let step = move |&(id, corner): &(NodeId, usize)| {
                Some((self.next(id, (corner + side) % 4)?, (corner + by) % 4)).filter(|&next| next != from)
            };
            std::iter::successors(Some(from), step)
        };
        turn(turn((id, corner), 0, 1).last().unwrap_or((id, corner)), 1, 3)
    }

    fn mark(&mut self, id: NodeId, corner: usize) {
        if self.marked[id as usize] & 1 << corner != 0 {
            return;
        }
        let cells: Vec<(NodeId, usize)> = self.around(id, corner).collect();
        let point = (self.field.node(id).cell + CORNERS[corner]).as_vec2();
        let place = |point: Vec2| {
            let height = cells.iter().map(|&(id, _)| self.field.node(id).height_at(point)).sum::<f32>()
                / cells.len() as f32;
            Vec3::new(point.x * self.field.grid.cell, height, point.y * self.field.grid.cell)
        };
        let ends = [(cells[0], 0), (cells[cells.len() - 1], 1)]
            .map(|((id, corner), by)| self.edge(id, (corner + by) % 4));
        let index = self.sheet.add_vertex(place(point));
        match ends {
            [Some(a), Some(b)] => self.sheet.vertices[index].target = place(meeting(a, b, point)),
            [Some(edge), None] | [None, Some(edge)] => {
                self.sheet.vertices[index].target = place(edge.nearest(point))
            }
            [None, None] => self.sheet.vertices[index].doubt = self.field.grid.cell,
        }
        for (id, corner) in cells {
            self.marked[id as usize] |= 1 << corner;
            self.vertices.insert((id, corner as u8), index);
        }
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

    /// The faces of a rectangle, each with its label and error.
    fn sew(&self, rectangle: &Rectangle) -> impl Iterator<Item = ([VertexId; 3], Label, f32)> {
        let (mut id, mut ring, mut opposite) = (rectangle.first, Vec::new(), 0);
        for side in 0..4 {
            let corner = (side + 2) % 4;
            if side == 2 {
                opposite = ring.len();
            }
            for i in 0..rectangle.size[side % 2] {
                id = if i == 0 { id } else { self.field.link(id, side).unwrap_or(id) };
                if self.marked[id as usize] & 1 << corner != 0 {
                    ring.push(self.vertices[&(id, corner as u8)]);
                }
            }
        }
        let label = self.labels[id as usize];
        // Triangles zigzag between the two ways round from the first corner to the opposite one.
        let along = |i: usize| self.sheet.vertices[ring[i]].at.xz().element_sum();
        let (mut left, mut right) = (1, ring.len() - 1);
        let mut faces = vec![[ring[0], ring[right], ring[left]]];
        while left + 1 < opposite || right - 1 > opposite {
            if right - 1 == opposite || (left + 1 < opposite && along(left + 1) < along(right - 1)) {
                faces.push([ring[left], ring[right], ring[left + 1]]);
                left += 1;
            } else {
                faces.push([ring[left], ring[right], ring[right - 1]]);
                right -= 1;
            }
        }
        faces.push([ring[left], ring[right], ring[opposite]]);
        faces.into_iter().map(move |corners| (corners, label, rectangle.error))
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
