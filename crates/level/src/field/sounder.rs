//! Looks at one column after another, as a body in flight does. Each is most often much like the last.

use std::ops::Range;

use glam::IVec2;

use super::{Field, NodeId, SLACK, packed::Packed, tile::TILE};

pub struct Sounder<'a> {
    field: &'a Field,
    /// The last tile that was looked in, and its index if it is there.
    tile: (IVec2, Option<usize>),
    /// The layer and the gap of the last level floor that was found, and its heights.
    last: (NodeId, u32),
    heights: (f32, f32),
}

impl<'a> Sounder<'a> {
    pub fn new(field: &'a Field) -> Self {
        Self { field, tile: (IVec2::MAX, None), last: (0, u32::MAX), heights: (0.0, 0.0) }
    }

    #[inline(always)]
    fn tile_at(&mut self, cell: IVec2) -> Option<usize> {
        if self.tile.0 != cell >> TILE.ilog2() {
            self.tile = (cell >> TILE.ilog2(), self.field.tile_at(cell));
        }
        self.tile.1
    }

    /// As [`Field::column`].
    #[inline(always)]
    pub fn column(&mut self, cell: IVec2) -> Range<NodeId> {
        self.tile_at(cell).map_or(0..0, |tile| self.field.column_in(tile, cell))
    }

    /// Whether [`Field::poses_in`] could find any.
    pub fn is_by_movers(&mut self, cell: IVec2) -> bool {
        self.tile_at(cell).is_some_and(|tile| self.field.solids[tile].is_near(cell))
    }

    /// The heights of the fixed floor that is at or under a height, and of the ceiling over that floor.
    #[inline(always)]
    pub fn gap(&mut self, cell: IVec2, height: f32) -> (f32, f32) {
        let (store, column) = (&self.field.store, self.column(cell));
        let id = column.start + self.last.0;
        let is_same = id < column.end
            && store.block(id).gaps + u32::from(store.nodes[id as usize].gap) == self.last.1
            && (self.heights.0..self.heights.1 - SLACK).contains(&height);
        if is_same { self.heights } else { self.find_gap(column, cell, height) }
    }

    #[inline(never)]
    fn find_gap(&mut self, column: Range<NodeId>, cell: IVec2, height: f32) -> (f32, f32) {
        let store = &self.field.store;
        let nodes = &store.nodes[column.start as usize..column.end as usize];
        if !nodes.first().is_some_and(|lowest| lowest.is_fixed()) {
            return (f32::NEG_INFINITY, f32::INFINITY);
        }
        let block = store.block(column.start);
        let unpack = |node: Packed| {
            let gap = store.gap(block, node);
            (gap.y(store.form(block, gap), cell), gap)
        };
        let (mut layer, (mut y, mut gap)) = (0, unpack(nodes[0]));
        if y > height {
            return (f32::NEG_INFINITY, y - store.form(block, gap).depth());
        }
        while gap.ceiling(y) - SLACK <= height
            && let Some(next) = nodes.get(layer + 1).filter(|next| next.is_fixed()).map(|&next| unpack(next))
            && next.0 <= height
        {
            (layer, (y, gap)) = (layer + 1, next);
        }
        if store.form(block, gap).is_level() {
            self.last = (layer as NodeId, block.gaps + u32::from(nodes[layer].gap));
            self.heights = (y, gap.ceiling(y));
        }
        (y, gap.ceiling(y))
    }
}
