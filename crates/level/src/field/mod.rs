//! The level as columns of free space: where the walker fits, and what is one step from what.
//!
//! This does the work of Recast's first stages, with one difference that keeps it from using them:
//! a column remembers its triangles, so walls keep their exact place whatever the cell size.

mod face;
mod finish;
mod grid;
mod node;
mod packed;
mod polygon;
mod raster;
mod rim;
mod room;
mod solids;
mod tile;

use std::{
    ops::Range,
    sync::{Mutex, PoisonError},
};

use glam::{IVec2, Vec3, Vec3Swizzles};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use self::{
    face::Face,
    grid::floor,
    packed::{Form, NO_LAYER, Packed},
    polygon::span,
    solids::Solids,
    tile::{TILE, Tile},
};
pub use self::{
    grid::{Grid, cell_of, square},
    node::{FIXED, Footing, Liquid, NONE, Node, NodeId, Pose, SIDES, SLACK},
    polygon::Polygon,
    rim::{Rim, RimKind, Segment},
};
use crate::{BakeError, Bounds, Triangle, Walker};

/// Bounds the memory of a bake at about 1 GB for each storey that covers it all.
const MOST_TILES: usize = 10_000;
/// The columns of a tile.
const COLUMNS: usize = (TILE * TILE) as usize;

/// Every place in a level where the walker fits.
pub struct Field {
    pub grid: Grid,
    pub walker: Walker,
    /// How many free columns in a row the body needs in the air, and between movers.
    pub width: i32,
    /// How many of those are sure to lie on each side of its own.
    pub girth: i32,
    /// Sorted by node and side.
    pub rims: Vec<Rim>,
    /// The first cell of each tile, row by row.
    corners: Vec<IVec2>,
    tiles: FxHashMap<IVec2, usize>,
    /// For each tile.
    solids: Vec<Solids>,
    /// The first node of each column of each tile.
    columns: Vec<NodeId>,
    nodes: Vec<Packed>,
    forms: Vec<Form>,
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
        let faces = Face::all(triangles, &grid, walker.slope.cos());
        let limit = IVec2::splat(1 << 29);
        let kept = crop.map_or([-limit, limit], |crop| {
            [crop.min, crop.max].map(|p| grid.cell_at(p).clamp(-limit, limit))
        });
        let bins =
            bin(&faces, tile::margin(&walker), kept).ok_or(BakeError::TooLarge { cell: walker.cell })?;
        let width = ((2.0 * walker.radius / walker.cell).round() as i32).max(3);
        let mut field = Self {
            grid,
            walker,
            width,
            girth: (width - 1) / 2,
            rims: Vec::new(),
            corners: bins.iter().map(|(at, _)| *at * TILE).collect(),
            tiles: bins.iter().enumerate().map(|(index, (at, _))| (*at, index)).collect(),
            solids: Vec::new(),
            columns: Vec::with_capacity(bins.len() * COLUMNS + 1),
            // Room that is not used costs nothing, and growing would leave holes in the heap.
            nodes: Vec::with_capacity((4 * bins.len() * COLUMNS).min(1 << 22)),
            forms: Vec::new(),
        };
        // Each tile is added as soon as those before it are, so that few are ever held twice.
        let shared = Mutex::new((&mut field, FxHashMap::default()));
        bins.into_iter().enumerate().par_bridge().for_each(|(index, (at, mut chosen))| {
            // This leaves little to sort in each column.
            chosen.sort_by_cached_key(|&face| floor(faces[face as usize].span(1).0 * 64.0));
            let tile = tile::build(at, &faces, &chosen, &walker, kept);
            let (field, waiting) = &mut *shared.lock().unwrap_or_else(PoisonError::into_inner);
            waiting.insert(index, tile);
            while let Some(tile) = waiting.remove(&field.solids.len()) {
                field.append(tile);
            }
        });
        field.columns.push(field.nodes.len() as NodeId);
        Ok(field)
    }

    fn append(&mut self, tile: Tile) {
        let ([nodes, forms], index) =
            ([self.nodes.len(), self.forms.len()].map(|count| count as u32), self.solids.len());
        self.nodes.extend(tile.nodes);
        self.nodes[nodes as usize..].iter_mut().for_each(|node| node.form += forms);
        self.columns.extend(tile.columns.iter().map(|first| first + nodes));
        self.rims.extend(tile.rims.iter().map(|rim| Rim { node: rim.node + nodes, ..*rim }));
        self.forms.extend(tile.forms);
        self.forms[forms as usize..].iter_mut().for_each(|form| form.tile = index as u16);
        self.solids.push(tile.solids);
    }

    /// Puts some nodes under a liquid, unless they are under a worse one.
    pub fn soak(&mut self, ids: &[NodeId], liquid: Liquid) {
        let mut soaked = FxHashMap::default();
        for &id in ids {
            let node = &mut self.nodes[id as usize];
            node.form = *soaked.entry(node.form).or_insert_with(|| {
                let mut form = self.forms[node.form as usize];
                form.liquid = form.liquid.max(liquid);
                self.forms.push(form);
                self.forms.len() as u32 - 1
            });
        }
    }

    pub fn ids(&self) -> Range<NodeId> {
        0..self.nodes.len() as NodeId
    }

    /// The nodes of each tile.
    pub fn by_tile(&self) -> impl IndexedParallelIterator<Item = Range<NodeId>> {
        (0..self.corners.len())
            .into_par_iter()
            .map(|tile| self.columns[tile * COLUMNS]..self.columns[(tile + 1) * COLUMNS])
    }

    /// Always inlined, so that only the fields that are used are fetched.
    #[inline(always)]
    pub fn node(&self, id: NodeId) -> Node {
        let packed = &self.nodes[id as usize];
        let (form, column) = (&self.forms[packed.form as usize], i32::from(packed.column));
        let corner = self.corners.get(usize::from(form.tile)).copied().unwrap_or_default();
        form.node(corner + IVec2::new(column % TILE, column / TILE), packed)
    }

    #[inline]
    fn tile_at(&self, cell: IVec2) -> Option<usize> {
        self.tiles.get(&(cell >> TILE.ilog2())).copied()
    }

    #[inline]
    fn column_in(&self, tile: usize, cell: IVec2) -> Range<NodeId> {
        let index = tile * COLUMNS + ((cell.y & (TILE - 1)) * TILE + (cell.x & (TILE - 1))) as usize;
        self.columns[index]..self.columns[index + 1]
    }

    /// The nodes of a column, fixed ones first and from the lowest up.
    #[inline]
    pub fn column(&self, cell: IVec2) -> Range<NodeId> {
        self.tile_at(cell).map_or(0..0, |tile| self.column_in(tile, cell))
    }

    /// The same, each with what it is.
    #[inline(always)]
    pub fn nodes_at(&self, cell: IVec2) -> impl Iterator<Item = (NodeId, Node)> + Clone {
        let ids = self.column(cell);
        let nodes = &self.nodes[ids.start as usize..ids.end as usize];
        ids.zip(nodes).map(move |(id, packed)| (id, self.forms[packed.form as usize].node(cell, packed)))
    }

    /// The heights of the fixed floor that is at or under a height, and of the ceiling over that floor.
    #[inline]
    pub fn gap(&self, cell: IVec2, height: f32) -> (f32, f32) {
        let Range { start, end } = self.column(cell);
        let nodes = &self.nodes[start as usize..end as usize];
        let lowest = nodes.first().map(|node| (node, &self.forms[node.form as usize]));
        let Some((mut floor, form)) = lowest.filter(|(_, form)| form.pose == FIXED) else {
            return (f32::NEG_INFINITY, f32::INFINITY);
        };
        if floor.y > height {
            return (f32::NEG_INFINITY, floor.y - form.depth());
        }
        // The highest fixed node is under the sky, and movers' follow it.
        for node in &nodes[1..] {
            if node.y > height || floor.is_under_sky() {
                break;
            }
            floor = node;
        }
        (floor.y, floor.ceiling())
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

    /// The node of the same pose that is one step away on a side.
    #[inline(always)]
    pub fn link(&self, id: NodeId, side: usize) -> Option<NodeId> {
        let Packed { column, form, .. } = self.nodes[id as usize];
        let form = &self.forms[form as usize];
        let layer = Some(form.links[side]).filter(|&layer| layer != NO_LAYER)?;
        let along = [i32::from(column), i32::from(column) / TILE][side % 2] % TILE;
        let first = match along == if side < 2 { TILE - 1 } else { 0 } {
            true => self.column_beside(id, side),
            false => {
                let beside = i32::from(column) + [1, TILE, -1, -TILE][side];
                self.columns[usize::from(form.tile) * COLUMNS + beside as usize]
            }
        };
        Some(first + NodeId::from(layer))
    }

    #[cold]
    fn column_beside(&self, id: NodeId, side: usize) -> NodeId {
        self.column(self.node(id).cell + SIDES[side]).start
    }

    pub fn links(&self, id: NodeId) -> impl Iterator<Item = NodeId> {
        (0..4).filter_map(move |side| self.link(id, side))
    }

    /// The node that the walker can step to on one side.
    #[inline(always)]
    pub fn walk(&self, id: NodeId, side: usize) -> Option<NodeId> {
        let next = self.link(id, side)?;
        let is_pinched = self.node(if side < 2 { id } else { next }).pinched & 1 << (side % 2) != 0;
        (self.node(next).is_safe() && !is_pinched).then_some(next)
    }

    /// Where the walker's feet are, in the world.
    pub fn feet(&self, id: NodeId) -> Vec3 {
        let node = self.node(id);
        self.grid.world(node.stance(), node.height_at(node.stance()))
    }

    pub fn rim(&self, node: NodeId, side: usize) -> Option<&Rim> {
        let found = self.rims.binary_search_by_key(&(node, side), |rim| (rim.node, usize::from(rim.side)));
        found.ok().map(|index| &self.rims[index])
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
        let rows = tiles(face.span(2), 1);
        for z in rows.clone() {
            let [near, far] = [z * TILE - margin, (z + 1) * TILE + margin].map(|edge| edge as f32);
            let across = match rows.start() == rows.end() {
                true => face.span(0),
                false => span(Polygon::slab(face.outline(), 2, near, far).points(), 0),
            };
            for x in tiles(across, 0) {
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
