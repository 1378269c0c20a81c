//! Nodes as they are kept. A level has a million of them, and waiting for memory is most of a bake.
//!
//! All but a node's place and heights is the same as for many around it, so that is kept once for each tile.

use glam::{IVec2, Vec2};

use super::{Footing, Liquid, Node, Pose};

/// A node's place among those of its column.
pub type Layer = u16;
/// No node.
pub const NO_LAYER: Layer = Layer::MAX;
/// The parts of a metre that a [`Form`]'s depth is rounded up to. One is a unit of Quake's.
const PARTS: f32 = 32.0;
/// Those that headroom is rounded to, which is finer than [`SLACK`](super::SLACK). More than 500 m counts as that.
const FINE_PARTS: f32 = 128.0;
const SKY: u16 = u16::MAX;

#[derive(Debug, Clone, Copy)]
pub struct Packed {
    pub y: f32,
    pub form: u32,
    /// Among those of its tile.
    pub column: u16,
    headroom: u16,
}

impl Packed {
    pub fn new(node: &Node, column: u16, form: u32) -> Self {
        let headroom = (((node.ceiling - node.y) * FINE_PARTS + 0.5) as u16).min(SKY - 1);
        Self { y: node.y, form, column, headroom: if node.ceiling == f32::INFINITY { SKY } else { headroom } }
    }

    pub fn is_under_sky(&self) -> bool {
        self.headroom == SKY
    }

    #[inline(always)]
    pub fn ceiling(&self) -> f32 {
        if self.is_under_sky() { f32::INFINITY } else { self.y + f32::from(self.headroom) / FINE_PARTS }
    }
}

/// What a node has in common with others.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Form {
    pub tile: u16,
    slope: [u32; 2],
    /// The node that is one step away, in the column on each side.
    pub links: [Layer; 4],
    /// How far the solid under it goes down, when it is the lowest fixed node of its column.
    depth: u16,
    pub pose: Pose,
    nudge: [i8; 2],
    footing: Footing,
    pub liquid: Liquid,
    enclosed: bool,
    pinched: u8,
}

impl Form {
    pub fn new(node: &Node, links: [Layer; 4], depth: f32) -> Self {
        let Node { slope, pose, nudge, footing, liquid, enclosed, pinched, .. } = *node;
        let (slope, depth) = (slope.to_array().map(f32::to_bits), (depth * PARTS + 0.99) as u16);
        Self { tile: 0, slope, links, depth, pose, nudge, footing, liquid, enclosed, pinched }
    }

    pub fn depth(&self) -> f32 {
        f32::from(self.depth) / PARTS
    }

    #[inline(always)]
    pub fn node(&self, cell: IVec2, packed: &Packed) -> Node {
        let (y, ceiling) = (packed.y, packed.ceiling());
        let Self { slope: [x, z], pose, nudge, footing, liquid, enclosed, pinched, .. } = *self;
        let slope = Vec2::new(f32::from_bits(x), f32::from_bits(z));
        Node { cell, y, ceiling, slope, pose, nudge, footing, liquid, enclosed, pinched }
    }
}
