//! Looks at one column after another, as a body in flight does. Each is most often much like the last.

use std::ops::Range;

use glam::{IVec2, Vec3, Vec3Swizzles};

use super::{Field, NodeId, SIDES, SLACK, store::Rows, tile::TILE};

pub struct Sounder<'a> {
    field: &'a Field,
    /// The last tile that was looked in, and its index and rows if it is there.
    tile: (IVec2, Option<(usize, &'a Rows)>),
    /// That of the last floor that was found.
    layer: NodeId,
}

impl<'a> Sounder<'a> {
    pub fn new(field: &'a Field) -> Self {
        Self { field, tile: (IVec2::MAX, None), layer: 0 }
    }

    #[inline(always)]
    fn tile_at(&mut self, cell: IVec2) -> Option<(usize, &'a Rows)> {
        if self.tile.0 != cell >> TILE.ilog2() {
            self.enter(cell);
        }
        self.tile.1
    }

    #[cold]
    fn enter(&mut self, cell: IVec2) {
        self.tile = (
            cell >> TILE.ilog2(),
            self.field.tile_at(cell).map(|tile| (tile, &self.field.store.tiles[tile])),
        );
    }

    #[inline(always)]
    fn column(&mut self, cell: IVec2) -> Range<NodeId> {
        self.tile_at(cell).map_or(0..0, |(_, rows)| self.field.store.column(rows, cell))
    }

    /// The nodes of a column that have a height between their floor and their ceiling.
    #[inline(always)]
    pub fn around(&mut self, cell: IVec2, height: f32) -> impl Iterator<Item = NodeId> + Clone + use<'a> {
        let store = &self.field.store;
        self.column(cell).filter(move |&id| {
            let (floor, ceiling) = store.heights(id, cell);
            floor <= height && height < ceiling
        })
    }

    /// Whether [`Field::poses_in`] could find any.
    pub fn is_by_movers(&mut self, cell: IVec2) -> bool {
        self.tile_at(cell).is_some_and(|(tile, _)| self.field.solids[tile].is_near(cell))
    }

    /// The heights of the fixed floor that is at or under a height, and of the ceiling over that floor.
    #[inline(always)]
    pub fn gap(&mut self, cell: IVec2, height: f32) -> (f32, f32) {
        let (store, column) = (&self.field.store, self.column(cell));
        let id = column.start + self.layer;
        if id < column.end && store.nodes[id as usize].is_fixed() {
            let (floor, ceiling) = store.heights(id, cell);
            if floor <= height && height < ceiling - SLACK {
                return (floor, ceiling);
            }
        }
        self.find_gap(column, cell, height)
    }

    /// Whether fixed geometry leaves room for the body all along a straight line between two places of its feet.
    pub fn has_room(&mut self, from: Vec3, to: Vec3) -> bool {
        let Field { grid, walker, girth, .. } = self.field;
        let parts = (2.0 * from.xz().distance(to.xz()) / grid.cell).ceil().max(1.0);
        for part in 0..parts as u32 {
            let start = from.lerp(to, part as f32 / parts);
            let end = from.lerp(to, (part + 1) as f32 / parts);
            let knee = start.y.min(end.y) + walker.step + SLACK;
            let head = start.y.max(end.y) + walker.height - 2.0 * SLACK;
            let middle = grid.cell_at(end);
            let flanks = SIDES.map(|side| middle + side * girth);
            if flanks.into_iter().chain([middle]).any(|cell| self.gap(cell, knee).1 < head) {
                return false;
            }
        }
        true
    }

    #[inline(never)]
    fn find_gap(&mut self, column: Range<NodeId>, cell: IVec2, height: f32) -> (f32, f32) {
        let store = &self.field.store;
        let mut found = (f32::NEG_INFINITY, f32::INFINITY);
        for id in column.clone().take_while(|&id| store.nodes[id as usize].is_fixed()) {
            let (floor, ceiling) = store.heights(id, cell);
            if floor > height {
                return if id == column.start { (found.0, floor - store.depth(id)) } else { found };
            }
            (found, self.layer) = ((floor, ceiling), id - column.start);
        }
        found
    }
}
