//! One square of the field, built on its own with a margin of its neighbours' columns.

use std::ops::Range;

use glam::{IVec2, Vec3};
use setpiece::world::Hull;

use super::{
    ANKLE, Grid, Liquid, Node, Pose, SIDES,
    face::Face,
    packed::{Layer, NO_LAYER},
    raster::{Fragment, Raster},
    solids::Solids,
    store::Store,
};
use crate::Walker;

/// Columns along one side of a tile.
pub const TILE: i32 = 64;

/// What every tile of a field is built from, beside its faces.
pub struct Plan<'a> {
    pub grid: Grid,
    pub walker: Walker,
    pub pools: &'a [(&'a Hull, Liquid)],
    /// Columns outside these are left empty.
    pub kept: [IVec2; 2],
}

/// A tile and its margin, while it is worked on.
pub struct Draft<'a> {
    pub faces: &'a [Face],
    /// How many of those never move. They come first.
    pub fixed: u32,
    pub walker: &'a Walker,
    pub raster: Raster,
    pub corner: IVec2,
    pub side: i32,
    /// The first cell of the tile itself.
    pub inner: IVec2,
    /// How many cells away a wall can bear on where the walker stands.
    pub reach: i32,
    pub nodes: Vec<Node>,
    /// For each node, the layer of the one of the same pose that is one step away on each side.
    pub links: Vec<[Layer; 4]>,
    /// The first node of each column.
    pub first: Vec<u32>,
    /// Whether each column's nodes began as copies of those of the column before. Most did, and need no new work.
    pub repeats: Vec<bool>,
}

/// How many cells away a wall can bear on where the walker stands.
pub fn wall_reach(walker: &Walker) -> i32 {
    (walker.radius / walker.cell + 0.75).ceil() as i32
}

pub fn margin(walker: &Walker) -> i32 {
    wall_reach(walker) + 2
}

impl Plan<'_> {
    /// Builds a tile from the faces that touch it, fixed ones first. The error is a cell with too many floors.
    pub fn build(&self, tile: IVec2, faces: &[Face]) -> Result<(Store, Solids), IVec2> {
        let (walker, margin) = (&self.walker, margin(&self.walker));
        let (corner, side) = (tile * TILE - margin, TILE + 2 * margin);
        let columns = (side * side) as usize;
        let mut draft = Draft {
            faces,
            fixed: faces.partition_point(Face::is_fixed) as u32,
            walker,
            raster: Raster::new(faces, corner, side),
            corner,
            side,
            inner: tile * TILE,
            reach: wall_reach(walker),
            nodes: Vec::new(),
            links: Vec::new(),
            first: Vec::with_capacity(columns + 1),
            repeats: vec![false; columns],
        };
        draft.find_nodes(self.kept)?;
        draft.link();
        let (rims, walls) = draft.rims();
        draft.make_room(&walls);
        self.pools.iter().for_each(|&(hull, liquid)| draft.soak(&self.grid, hull, liquid));
        let has_movers = faces.len() > draft.fixed as usize;
        Ok((draft.finish(&rims), if has_movers { draft.solids() } else { Solids::default() }))
    }
}

impl Draft<'_> {
    pub fn index(&self, cell: IVec2) -> usize {
        let IVec2 { x, y } = cell - self.corner;
        (y * self.side + x) as usize
    }

    /// The nodes of a column, by its index.
    pub fn ids(&self, column: usize) -> Range<usize> {
        self.first[column] as usize..self.first[column + 1] as usize
    }

    /// The nodes of each row of the columns from one cell to another.
    pub fn rows(&self, from: IVec2, to: IVec2) -> impl Iterator<Item = Range<usize>> {
        let first = |cell: IVec2| self.first[self.index(cell)] as usize;
        let row = move |z: i32| first(from.with_y(z))..first(IVec2::new(to.x + 1, z));
        (from.y..to.y + 1).filter(move |_| from.x <= to.x).map(row)
    }

    /// The node that is one step away on a side, from one in a column.
    #[inline(always)]
    pub fn next(&self, column: usize, id: usize, side: usize) -> Option<usize> {
        let layer = Some(self.links[id][side]).filter(|&layer| layer != NO_LAYER)?;
        let beside = column.wrapping_add_signed((SIDES[side].x + SIDES[side].y * self.side) as isize);
        Some(self.first[beside] as usize + usize::from(layer))
    }

    /// The fragments of a column that are there when a mover is at `pose`.
    pub fn fragments(&self, cell: IVec2, pose: Pose) -> impl Iterator<Item = (&Fragment, &Face)> {
        let all = self.raster.column(self.index(cell)).iter();
        all.map(|fragment| (fragment, &self.faces[fragment.face as usize]))
            .filter(move |(_, face)| face.is_fixed() || face.pose == pose)
    }

    /// Puts the nodes that are in a hull under its liquid, unless they are under a worse one.
    fn soak(&mut self, grid: &Grid, hull: &Hull, liquid: Liquid) {
        let inner = self.inner;
        let [from, to] =
            [grid.cell_at(hull.bounds.min).max(inner), grid.cell_at(hull.bounds.max).min(inner + TILE - 1)];
        let heights = hull.bounds.min.y - 1.0..hull.bounds.max.y + 1.0;
        for row in Vec::from_iter(self.rows(from, to)) {
            for node in self.nodes[row].iter_mut().filter(|node| heights.contains(&node.y)) {
                if node.liquid < liquid && hull.contains(node.feet(grid) + Vec3::Y * ANKLE) {
                    node.liquid = liquid;
                }
            }
        }
    }
}
