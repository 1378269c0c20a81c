//! The lists that hold a tile, or a whole field, and how they point into each other.
//!
//! A page is as many rows of a tile as hold no more than [`PAGE`] nodes, which is nearly always all of them. So two
//! bytes name a gap or a form. Each page begins a [`Block`], which tells a node where its page's lists begin.

use std::ops::Range;

use glam::IVec2;

use super::{
    Node, NodeId, Rim, RimKind, Segment,
    packed::{Form, Gap, Packed},
    tile::TILE,
};

pub const PAGE: usize = u16::MAX as usize;
/// The nodes of a block.
pub const BLOCK: usize = 256;

#[derive(Debug, Clone, Copy)]
pub struct Block {
    /// The first cell of its tile.
    pub corner: IVec2,
    pub tile: u32,
    /// The first of each in its page.
    pub gaps: u32,
    pub forms: u32,
    pub edges: u32,
    /// Its own first.
    pub rims: u32,
}

/// A row of a tile's columns.
#[derive(Debug, Clone, Copy, Default)]
pub struct Row {
    pub first: NodeId,
    pub layout: u32,
}

/// How many of a row's nodes come before each column, and before its end.
pub type Layout = [u16; TILE as usize + 1];
pub type Rows = [Row; TILE as usize];

/// A [`Rim`] as it is kept: its place in its block, and its edge among those of its page.
#[derive(Debug, Clone, Copy)]
pub struct Side(u32);

impl Side {
    /// The places of a block, four to a node.
    const PLACES: u32 = 4 * BLOCK as u32;

    pub fn new(node: NodeId, side: usize, edge: u32) -> Self {
        Self(edge * Self::PLACES + (4 * node + side as u32) % Self::PLACES)
    }

    fn place(self) -> u32 {
        self.0 % Self::PLACES
    }
}

#[derive(Default)]
pub struct Store {
    pub nodes: Vec<Packed>,
    pub blocks: Vec<Block>,
    pub gaps: Vec<Gap>,
    pub forms: Vec<Form>,
    pub tiles: Vec<Rows>,
    pub layouts: Vec<Layout>,
    /// In the order of their places.
    pub rims: Vec<Side>,
    pub edges: Vec<(RimKind, Segment)>,
}

impl Store {
    /// Room that is not used costs nothing, and growing would leave holes in the heap.
    pub fn with_room(tiles: usize) -> Self {
        let columns = (tiles * (TILE * TILE) as usize).min(1 << 20);
        Self {
            nodes: Vec::with_capacity(4 * columns),
            blocks: Vec::with_capacity(4 * columns / BLOCK),
            gaps: Vec::with_capacity(2 * columns),
            forms: Vec::with_capacity(columns / 8),
            tiles: Vec::with_capacity(tiles),
            layouts: Vec::with_capacity(columns / TILE as usize),
            rims: Vec::with_capacity(columns / 2),
            edges: Vec::with_capacity(columns / 32),
        }
    }

    pub fn append(&mut self, other: &Self) {
        let [nodes, gaps, forms, tiles] =
            [self.nodes.len(), self.gaps.len(), self.forms.len(), self.tiles.len()].map(|count| count as u32);
        let [layouts, rims, edges] =
            [self.layouts.len(), self.rims.len(), self.edges.len()].map(|count| count as u32);
        self.blocks.extend(other.blocks.iter().map(|block| Block {
            corner: block.corner,
            tile: block.tile + tiles,
            gaps: block.gaps + gaps,
            forms: block.forms + forms,
            edges: block.edges + edges,
            rims: block.rims + rims,
        }));
        let moved = |row: Row| Row { first: row.first + nodes, layout: row.layout + layouts };
        self.tiles.extend(other.tiles.iter().map(|rows| rows.map(moved)));
        self.nodes.extend_from_slice(&other.nodes);
        self.rims.extend_from_slice(&other.rims);
        self.gaps.extend_from_slice(&other.gaps);
        self.forms.extend_from_slice(&other.forms);
        self.layouts.extend_from_slice(&other.layouts);
        self.edges.extend_from_slice(&other.edges);
    }

    /// The nodes of the column of a tile that a cell falls in.
    #[inline(always)]
    pub fn column(&self, rows: &Rows, cell: IVec2) -> Range<NodeId> {
        let [x, z] = (cell & (TILE - 1)).to_array().map(|along| along as usize);
        let (first, layout) = (rows[z].first, &self.layouts[rows[z].layout as usize]);
        first + NodeId::from(layout[x])..first + NodeId::from(layout[x + 1])
    }

    #[inline(always)]
    pub fn block(&self, id: NodeId) -> &Block {
        &self.blocks[id as usize / BLOCK]
    }

    #[inline(always)]
    pub fn gap(&self, block: &Block, packed: Packed) -> &Gap {
        &self.gaps[block.gaps as usize + usize::from(packed.gap)]
    }

    #[inline(always)]
    pub fn form(&self, block: &Block, gap: &Gap) -> &Form {
        &self.forms[block.forms as usize + usize::from(gap.form)]
    }

    /// Always inlined, so that only the fields that are used are fetched.
    #[inline(always)]
    pub fn node(&self, id: NodeId) -> Node {
        let (block, packed) = (self.block(id), self.nodes[id as usize]);
        let gap = self.gap(block, packed);
        self.form(block, gap).node(block.corner + packed.within(), packed, gap)
    }

    /// Those of the floor and the ceiling of a node that is in a cell.
    #[inline(always)]
    pub fn heights(&self, id: NodeId, cell: IVec2) -> (f32, f32) {
        let block = self.block(id);
        let gap = self.gap(block, self.nodes[id as usize]);
        let y = gap.level().unwrap_or_else(|| gap.y(self.form(block, gap), cell));
        (y, gap.ceiling(y))
    }

    pub fn depth(&self, id: NodeId) -> f32 {
        let block = self.block(id);
        self.form(block, self.gap(block, self.nodes[id as usize])).depth()
    }

    fn sides(&self, block: usize) -> &[Side] {
        let end = self.blocks.get(block + 1).map_or(self.rims.len(), |next| next.rims as usize);
        &self.rims[self.blocks[block].rims as usize..end]
    }

    #[inline(always)]
    fn unpack(&self, block: usize, side: Side) -> Rim {
        let (kind, segment) = self.edges[(self.blocks[block].edges + side.0 / Side::PLACES) as usize];
        Rim {
            node: (block * BLOCK) as NodeId + side.place() / 4,
            side: side.place() as u8 % 4,
            kind,
            segment,
        }
    }

    pub fn rims_of(&self, block: usize) -> impl Iterator<Item = Rim> {
        self.sides(block).iter().map(move |&side| self.unpack(block, side))
    }

    pub fn rim(&self, node: NodeId, side: usize) -> Option<Rim> {
        let (block, place) = (node as usize / BLOCK, Side::new(node, side, 0).place());
        let found = self.sides(block).binary_search_by_key(&place, |side| side.place()).ok()?;
        Some(self.unpack(block, self.sides(block)[found]))
    }
}
