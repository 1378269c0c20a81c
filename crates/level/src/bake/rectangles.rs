//! Covers the floor with rectangles of cells that are flat enough to be drawn from their corners.

use std::ops::Range;

use glam::{FloatExt, IVec2, Vec2};
use rayon::prelude::*;

use super::{choose::OFF, patches::Mapped};
use crate::{
    field::{NodeId, SIDES},
    mesh::Label,
};

/// Metres by which a rectangle may differ from its cells.
const FLAT: f32 = 0.04;
/// The cells along a side of a square.
const SMALLEST: usize = 4;
const LARGEST: usize = 16;

pub struct Rectangle {
    /// The node with the least x and z, and those that going along sides 0, 1 and 2 from it leads to.
    pub corners: [NodeId; 4],
    /// How far its cells are from flat, in metres.
    pub error: f32,
}

/// Those of each tile. None crosses to another.
pub fn cover(mapped: &Mapped) -> Vec<Vec<Rectangle>> {
    let of_tile = |ids: Range<NodeId>| {
        let is_free = ids.clone().map(|id| mapped.labels[id as usize] != OFF).collect();
        let mut cover = Cover { mapped, ids, is_free, found: Vec::new() };
        cover.add_squares();
        cover.add_rectangles();
        cover.found.shrink_to_fit();
        cover.found
    };
    mapped.field.by_tile().map(of_tile).collect()
}

struct Cover<'a> {
    mapped: &'a Mapped<'a>,
    /// The nodes of one tile, and whether each has yet to be covered.
    ids: Range<NodeId>,
    is_free: Vec<bool>,
    found: Vec<Rectangle>,
}

impl Cover<'_> {
    fn is_free(&self, id: NodeId) -> bool {
        self.is_free.get(id.wrapping_sub(self.ids.start) as usize) == Some(&true)
    }

    fn take(&mut self, ids: &[NodeId]) {
        ids.iter().for_each(|&id| self.is_free[(id - self.ids.start) as usize] = false);
    }

    /// Cuts hills into squares that line up with each other, and so share their corners.
    fn add_squares(&mut self) {
        let (field, mut cells) = (self.mapped.field, Vec::new());
        let is_lined_up = |id: NodeId, side: usize| field.cell(id) & (side as i32 - 1) == IVec2::ZERO;
        let is_seed = |&id: &NodeId| {
            self.is_free(id) && is_lined_up(id, SMALLEST) && field.node(id).slope != Vec2::ZERO
        };
        let seeds = Vec::from_iter(self.ids.clone().filter(is_seed));
        for side in [LARGEST, LARGEST / 2, SMALLEST] {
            for &first in seeds.iter().filter(|&&id| is_lined_up(id, side)) {
                let Some(error) = self.square(first, side, &mut cells) else { continue };
                let corners = [0, side - 1, side * side - 1, side * (side - 1)].map(|i| cells[i]);
                self.take(&cells);
                self.found.push(Rectangle { corners, error });
            }
        }
    }

    /// Finds the cells of a square, and how far they are from the triangles between its corners.
    fn square(&self, first: NodeId, side: usize, cells: &mut Vec<NodeId>) -> Option<f32> {
        let Mapped { field, labels, play } = self.mapped;
        let is_plain = |id: NodeId| {
            self.is_free(id) && labels[id as usize] == labels[first as usize] && play[id as usize] == 0
        };
        // Most squares that will not do are bent along a side.
        let is_straight = |way: usize| {
            let mut heights = [0.0; LARGEST];
            let along = std::iter::successors(Some(first), |&id| field.link(id, way));
            heights.iter_mut().zip(along.take(side)).for_each(|(y, id)| *y = field.node(id).y);
            let chord = |i: usize| heights[0].lerp(heights[side - 1], i as f32 / (side - 1) as f32);
            (0..side).all(|i| (chord(i) - heights[i]).abs() <= 2.0 * FLAT)
        };
        if !is_plain(first) || (side > SMALLEST && !(is_straight(0) && is_straight(1))) {
            return None;
        }
        cells.clear();
        for i in 0..side * side {
            let left = (i & (side - 1) > 0).then(|| field.link(cells[i - 1], 0));
            let above = (i >= side).then(|| field.link(cells[i - side], 1));
            let id = left.or(above).unwrap_or(Some(first))?;
            cells.push(Some(id).filter(|&id| above.is_none_or(|above| above == Some(id)) && is_plain(id))?);
        }
        let [a, b, c, d] = [0, side - 1, side * (side - 1), side * side - 1].map(|i| field.node(cells[i]).y);
        let twist = (a + d - b - c).abs() / 4.0;
        let miss = |(i, &id): (usize, &NodeId)| {
            let [x, z] = [i & (side - 1), i >> side.ilog2()].map(|along| along as f32 / (side - 1) as f32);
            (a.lerp(b, x).lerp(c.lerp(d, x), z) - field.node(id).y).abs() + twist
        };
        let mut misses = cells.iter().enumerate().map(miss);
        misses.try_fold(0.0, |worst: f32, miss| (miss <= 2.0 * FLAT).then_some(worst.max(miss)))
    }

    /// Cells beside a step have their corners half way up it, and so make rectangles of their own.
    fn class(&self, id: NodeId) -> (Label, u8) {
        let (mapped, field) = (self.mapped, self.mapped.field);
        let steps = |side: usize| {
            let rise = |next: NodeId| field.node(id).rise_to(&field.node(next), SIDES[side].as_vec2());
            mapped.next(id, side).is_some_and(|next| rise(next).abs() > FLAT)
        };
        let sides = || (0..4).fold(1, |bits, side| bits << 1 | u8::from(steps(side)));
        (mapped.labels[id as usize], if mapped.play[id as usize] > 0 { sides() } else { 0 })
    }

    /// From each cell that is left, takes the longest row, and then as many such rows as follow it.
    fn add_rectangles(&mut self) {
        let (field, mut row, mut next_row) = (self.mapped.field, Vec::new(), Vec::new());
        for first in self.ids.clone() {
            if !self.is_free(first) {
                continue;
            }
            let (seed, class) = (field.node(first), self.class(first));
            let next = |cover: &Self, id: NodeId, side: usize| {
                let is_flat =
                    |id: NodeId| (seed.height_at(field.node(id).middle()) - field.node(id).y).abs() <= FLAT;
                field
                    .link(id, side)
                    .filter(|&id| cover.is_free(id) && is_flat(id) && cover.class(id) == class)
            };
            row.clear();
            row.extend(std::iter::successors(Some(first), |&id| next(self, id, 0)));
            let second = row[row.len() - 1];
            loop {
                self.take(&row);
                next_row.clear();
                next_row.extend(row.iter().map_while(|&id| next(self, id, 1)));
                let is_whole =
                    |row: &[NodeId]| row.windows(2).all(|pair| field.link(pair[0], 0) == Some(pair[1]));
                if next_row.len() < row.len() || !is_whole(&next_row) {
                    break;
                }
                std::mem::swap(&mut row, &mut next_row);
            }
            self.found.push(Rectangle { corners: [first, second, row[row.len() - 1], row[0]], error: 0.0 });
        }
    }
}
