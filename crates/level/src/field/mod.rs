//! The level as columns of free space: where the walker fits, and what is one step from what.
//!
//! This does the work of Recast's first stages, with one difference that keeps it from using them:
//! a column remembers its triangles, so walls keep their exact place whatever the cell size.

mod links;
mod node;
mod raster;
mod rim;
mod room;
mod tile;

use std::ops::{Index, Range};

use glam::{IVec2, Vec2, Vec3, Vec3Swizzles};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

pub use self::{
    node::{FIXED, Footing, Liquid, NONE, Node, NodeId, Pose, SIDES, SLACK},
    raster::Polygon,
    rim::{Rim, RimKind, Segment},
    tile::square,
};
use self::{
    raster::{Face, floor},
    tile::{Solid, TILE, Tile},
};
use crate::{BakeError, Bounds, Triangle, Walker};

/// Bounds the memory of a bake at about 3 GB.
const MOST_TILES: usize = 10_000;

/// Where the cells lie in the world.
#[derive(Debug, Clone, Copy)]
pub struct Grid {
    anchor: Vec2,
    pub cell: f32,
}

impl Grid {
    /// Keeps cell borders off the round numbers that levels are built on, in cells.
    const PHASE: Vec2 = Vec2::new(0.437, 0.563);

    /// A world point with x and z in cells.
    pub fn local(&self, point: Vec3) -> Vec3 {
        let Vec2 { x, y } = (point.xz() - self.anchor) / self.cell + Self::PHASE;
        Vec3::new(x, point.y, y)
    }

    pub fn world(&self, point: Vec2, height: f32) -> Vec3 {
        let Vec2 { x, y } = (point - Self::PHASE) * self.cell + self.anchor;
        Vec3::new(x, height, y)
    }

    pub fn cell_at(&self, point: Vec3) -> IVec2 {
        cell_of(self.local(point).xz())
    }
}

pub fn cell_of(point: Vec2) -> IVec2 {
    IVec2::new(floor(point.x), floor(point.y))
}

/// Every place in a level where the walker fits.
pub struct Field {
    pub grid: Grid,
    pub walker: Walker,
    pub nodes: Vec<Node>,
    /// Sorted by node and side.
    pub rims: Vec<Rim>,
    /// What movers take up, widened to the walker's [`width`](Self::width).
    solids: FxHashMap<IVec2, Vec<Solid>>,
    tiles: FxHashMap<IVec2, usize>,
    /// For each column: its first node, and the bottom of its lowest fixed face.
    columns: Vec<(NodeId, f32)>,
}

impl Index<NodeId> for Field {
    type Output = Node;

    fn index(&self, id: NodeId) -> &Node {
        &self.nodes[id as usize]
    }
}

impl Field {
    /// The grid moves with `anchor`, so a level gives the same field wherever it is put.
    pub fn new(
        triangles: impl Iterator<Item = (Triangle, Pose)>,
        walker: Walker,
        anchor: Vec3,
        crop: Option<Bounds>,
    ) -> Result<Self, BakeError> {
        let grid = Grid { anchor: anchor.xz(), cell: walker.cell };
        let faces: Vec<Face> =
            triangles.filter_map(|(face, pose)| Face::new(&face, pose, &grid, walker.slope)).collect();
        let limit = IVec2::splat(1 << 29);
        let kept = crop.map_or([-limit, limit], |crop| {
            [crop.min, crop.max].map(|p| grid.cell_at(p).clamp(-limit, limit))
        });
        let bins =
            bin(&faces, tile::margin(&walker), kept).ok_or(BakeError::TooLarge { cell: walker.cell })?;
        let tiles: Vec<Tile> =
            bins.par_iter().map(|(at, chosen)| tile::build(*at, &faces, chosen, &walker, kept)).collect();
        let mut field = Self {
            grid,
            walker,
            nodes: Vec::with_capacity(tiles.iter().map(|tile| tile.nodes.len()).sum()),
            rims: Vec::new(),
            solids: FxHashMap::default(),
            tiles: bins.iter().enumerate().map(|(i, (at, _))| (*at, i * (TILE * TILE) as usize)).collect(),
            columns: Vec::with_capacity(tiles.len() * (TILE * TILE) as usize + 1),
        };
        tiles.into_iter().for_each(|tile| field.append(tile));
        field.columns.push((field.nodes.len() as NodeId, f32::INFINITY));
        bins.iter().for_each(|(tile, _)| field.link_onward(*tile));
        Ok(field)
    }

    fn append(&mut self, tile: Tile) {
        let (offset, girth) = (self.nodes.len() as NodeId, self.girth());
        let moved = |node: &Node| Node { links: node.links.map(|next| next.saturating_add(offset)), ..*node };
        self.nodes.extend(tile.nodes.iter().map(moved));
        self.columns.extend(tile.columns.iter().map(|&(first, base)| (first + offset, base)));
        self.rims.extend(tile.rims.iter().map(|rim| Rim { node: rim.node + offset, ..*rim }));
        for (cell, solid) in tile.solids {
            for near in square(cell - girth, self.width()) {
                let known = self.solids.entry(near).or_default();
                if !known.contains(&solid) {
                    known.push(solid);
                }
            }
        }
    }

    /// Links a tile to the next ones along x and z.
    fn link_onward(&mut self, tile: IVec2) {
        for (side, along) in (0..2).flat_map(|side| (0..TILE).map(move |along| (side, along))) {
            let cell = tile * TILE + SIDES[side] * (TILE - 1) + SIDES[1 - side] * along;
            let next = self.column(cell + SIDES[side]);
            for id in self.column(cell) {
                links::link(
                    &mut self.nodes,
                    id as usize,
                    side,
                    next.start as usize..next.end as usize,
                    &self.walker,
                );
            }
        }
    }

    pub fn ids(&self) -> Range<NodeId> {
        0..self.nodes.len() as NodeId
    }

    /// The nodes of a column, fixed ones first and from the lowest up.
    pub fn column(&self, cell: IVec2) -> Range<NodeId> {
        self.column_and_base(cell).0
    }

    /// A column's nodes, and the height under which it is empty.
    #[inline]
    pub fn column_and_base(&self, cell: IVec2) -> (Range<NodeId>, f32) {
        let Some(tile) = self.tiles.get(&(cell >> TILE.ilog2())) else { return (0..0, f32::INFINITY) };
        let index = tile + ((cell.y & (TILE - 1)) * TILE + (cell.x & (TILE - 1))) as usize;
        (self.columns[index].0..self.columns[index + 1].0, self.columns[index].1)
    }

    /// The nodes of the columns under a box, in order.
    pub fn under(&self, bounds: &Bounds) -> Vec<NodeId> {
        let [low, high] = [bounds.min, bounds.max].map(|corner| self.grid.cell_at(corner));
        let mut nodes = Vec::new();
        for &tile in self.tiles.keys() {
            let (from, to) = (low.max(tile * TILE), high.min(tile * TILE + TILE - 1));
            for z in (from.y..=to.y).filter(|_| from.x <= to.x) {
                nodes.extend(self.column(from.with_y(z)).start..self.column(to.with_y(z)).end);
            }
        }
        nodes.sort_unstable();
        nodes
    }

    /// The node that the walker can step to on one side.
    pub fn walk(&self, id: NodeId, side: usize) -> Option<NodeId> {
        let next = self[id].links[side];
        let pinched = || self[if side < 2 { id } else { next }].pinched & 1 << (side % 2) != 0;
        (next != NONE && self[next].is_safe() && !pinched()).then_some(next)
    }

    /// Where the walker's feet are, in the world.
    pub fn feet(&self, id: NodeId) -> Vec3 {
        let node = &self[id];
        self.grid.world(node.stance(), node.height_at(node.stance()))
    }

    pub fn rim(&self, node: NodeId, side: usize) -> Option<&Rim> {
        let found = self.rims.binary_search_by_key(&(node, side), |rim| (rim.node, usize::from(rim.side)));
        found.ok().map(|index| &self.rims[index])
    }

    /// The poses at which movers are in the way of a body, between two heights.
    pub fn poses_in(&self, cell: IVec2, low: f32, high: f32) -> impl Iterator<Item = Pose> {
        let solids = self.solids.get(&cell).into_iter().flatten();
        solids
            .filter(move |solid| solid.high > low + SLACK && solid.low < high - SLACK)
            .map(|solid| solid.pose)
    }

    /// How many free columns in a row the body needs in the air, and between movers.
    pub fn width(&self) -> i32 {
        ((2.0 * self.walker.radius / self.walker.cell).round() as i32).max(3)
    }

    /// How many of those are sure to lie on each side of its own.
    pub fn girth(&self) -> i32 {
        (self.width() - 1) / 2
    }

    /// The area of one cell, in m².
    pub fn cell_area(&self) -> f32 {
        self.grid.cell * self.grid.cell
    }
}

/// The faces that touch each tile or its margin. None when there are too many tiles.
fn bin(faces: &[Face], margin: i32, kept: [IVec2; 2]) -> Option<Vec<(IVec2, Vec<u32>)>> {
    let mut bins = FxHashMap::<IVec2, Vec<u32>>::default();
    let tiles = |(low, high): (f32, f32), axis: usize| {
        let low = floor(low).saturating_sub(margin).max(kept[0][axis]);
        let high = floor(high).saturating_add(margin).min(kept[1][axis]);
        low.div_euclid(TILE)..=high.div_euclid(TILE)
    };
    for (index, face) in faces.iter().enumerate() {
        for z in tiles(face.span(2), 1) {
            let strip =
                Polygon::slab(face.corners, 2, (z * TILE - margin) as f32, ((z + 1) * TILE + margin) as f32);
            for x in tiles(strip.span(0), 0) {
                bins.entry(IVec2::new(x, z)).or_default().push(index as u32);
                if bins.len() > MOST_TILES {
                    return None;
                }
            }
        }
    }
    let mut bins: Vec<_> = bins.into_iter().collect();
    bins.sort_unstable_by_key(|(tile, _)| (tile.y, tile.x));
    Some(bins)
}
