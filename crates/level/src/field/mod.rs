//! The level as columns of free space: where the walker fits, and what is one step from what.
//!
//! This does the work of Recast's first stages, with one difference that keeps it from using them:
//! a column remembers its triangles, so walls keep their exact place whatever the cell size.

mod build;
mod face;
mod finish;
mod grid;
mod join;
mod links;
mod node;
mod packed;
mod piles;
mod polygon;
mod raster;
mod rim;
mod room;
mod solids;
mod sounder;
mod store;
mod tile;

use std::ops::Range;

use glam::{IVec2, Vec3};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

pub use self::{
    face::Part,
    grid::{Grid, cell_of, square},
    node::{ANKLE, FIXED, Footing, Liquid, NONE, Node, NodeId, Pose, SIDES, SLACK},
    polygon::{Polygon, greater, lesser, sides},
    raster::add_up,
    rim::{Rim, RimKind, Segment},
    sounder::Sounder,
};
use self::{solids::Solids, store::Store, tile::TILE};
use crate::{Bounds, Walker};

/// Every place in a level where the walker fits.
pub struct Field {
    pub grid: Grid,
    pub walker: Walker,
    /// How many free columns in a row the body needs in the air, and between movers.
    pub width: i32,
    /// How many of those are sure to lie on each side of its own.
    pub girth: i32,
    /// The first cell of each tile, row by row.
    corners: Vec<IVec2>,
    tiles: FxHashMap<IVec2, usize>,
    /// For each tile.
    solids: Vec<Solids>,
    store: Store,
}

impl Field {
    /// A few of them are fillers, which are in no column.
    pub fn ids(&self) -> Range<NodeId> {
        0..self.store.nodes.len() as NodeId
    }

    /// The nodes of each tile.
    pub fn by_tile(&self) -> impl IndexedParallelIterator<Item = Range<NodeId>> {
        self.store
            .tiles
            .par_iter()
            .map(|rows| rows[0].first..self.store.column(rows, IVec2::splat(TILE - 1)).end)
    }

    #[inline(always)]
    pub fn node(&self, id: NodeId) -> Node {
        self.store.node(id)
    }

    /// This and the next two are quicker than a whole [`Node`].
    #[inline(always)]
    pub fn cell(&self, id: NodeId) -> IVec2 {
        self.store.block(id).corner + self.store.nodes[id as usize].within()
    }

    #[inline(always)]
    pub fn is_safe(&self, id: NodeId) -> bool {
        self.store.nodes[id as usize].is_safe()
    }

    /// Whether a node is on what never moves.
    #[inline(always)]
    pub fn is_fixed(&self, id: NodeId) -> bool {
        self.store.nodes[id as usize].is_fixed()
    }

    #[inline]
    fn tile_at(&self, cell: IVec2) -> Option<usize> {
        self.tiles.get(&(cell >> TILE.ilog2())).copied()
    }

    #[inline(always)]
    fn column_in(&self, tile: usize, cell: IVec2) -> Range<NodeId> {
        self.store.column(&self.store.tiles[tile], cell)
    }

    /// The nodes of a column, fixed ones first and from the lowest up.
    #[inline]
    pub fn column(&self, cell: IVec2) -> Range<NodeId> {
        self.tile_at(cell).map_or(0..0, |tile| self.column_in(tile, cell))
    }

    /// The nodes of the columns under a box, in order.
    pub fn under(&self, bounds: &Bounds) -> impl Iterator<Item = NodeId> + use<'_> {
        let [low, high] = [bounds.min, bounds.max].map(|corner| self.grid.cell_at(corner));
        let first = self.corners.partition_point(|corner| corner.y + TILE <= low.y);
        let tiles = (first..self.corners.len()).take_while(move |&tile| self.corners[tile].y <= high.y);
        let parts = tiles
            .map(move |tile| (tile, low.max(self.corners[tile]), high.min(self.corners[tile] + TILE - 1)));
        parts.filter(|(_, from, to)| from.x <= to.x).flat_map(move |(tile, from, to)| {
            let row =
                move |z| self.column_in(tile, from.with_y(z)).start..self.column_in(tile, to.with_y(z)).end;
            (from.y..=to.y).flat_map(row)
        })
    }

    /// Where the walker's feet are, in the world.
    pub fn feet(&self, id: NodeId) -> Vec3 {
        self.node(id).feet(&self.grid)
    }

    pub fn rim(&self, node: NodeId, side: usize) -> Option<Rim> {
        self.store.rim(node, side)
    }

    /// In the order of their nodes and sides.
    pub fn rims(&self) -> impl Iterator<Item = Rim> {
        (0..self.store.blocks.len()).flat_map(|block| self.store.rims_of(block))
    }

    pub fn par_rims(&self) -> impl ParallelIterator<Item = Rim> {
        (0..self.store.blocks.len()).into_par_iter().flat_map_iter(|block| self.store.rims_of(block))
    }

    /// The area of one cell, in m².
    pub fn cell_area(&self) -> f32 {
        self.grid.cell * self.grid.cell
    }
}
