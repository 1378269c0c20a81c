//! Nodes as they are kept. A level has a million of them, and waiting for memory is most of a bake.
//!
//! A node is its place, its links and a [`Gap`], which it shares with the flat floor around it. A gap is two
//! heights and a [`Form`], which it shares with the floors that are like it at other heights.

use glam::{IVec2, Vec2};

use super::{FIXED, Footing, Liquid, Node, Pose, tile::TILE};

/// A node's place among those of its column.
pub type Layer = u16;
/// No node.
pub const NO_LAYER: Layer = Layer::MAX;
/// How many layers a link can tell apart.
pub const LAYERS: Layer = 15;
/// The parts of a metre that a [`Form`]'s depth is rounded up to. One is a unit of Quake's.
const PARTS: f32 = 32.0;
/// Those that headroom is rounded to, which is finer than [`SLACK`](super::SLACK). More than 250 m counts as that.
const FINE_PARTS: f32 = 128.0;
const SKY: u16 = u16::MAX >> 1;
/// Added to the headroom of a gap whose height depends on its cell. The others' is known without their form.
const TILTED: u16 = !SKY;
/// Metres by which rounding may put two points of one slope off each other's plane.
const SAME_PLANE: f32 = 1.0e-4;

#[derive(Debug, Clone, Copy, Default)]
pub struct Packed {
    /// From the lowest: six each for x and z within its tile, two for its pinched sides, and one each for whether it
    /// is safe and whether it is fixed. Those are asked most often.
    bits: u16,
    /// Four bits for each side: zero with no link, and otherwise one more than the linked layer's remainder by
    /// [`LAYERS`]. Floors that are so many layers apart are easily told from each other.
    links: u16,
    /// Among those of its page.
    pub gap: u16,
}

impl Packed {
    pub fn new(node: &Node, links: [Layer; 4], gap: u16) -> Self {
        let IVec2 { x, y } = node.cell & (TILE - 1);
        let [a, b, c, d] = links.map(|layer| layer.wrapping_add(1));
        let [a, b, c, d] = match a | b | c | d {
            ..=LAYERS => [a, b, c, d],
            _ => links.map(|layer| if layer == NO_LAYER { 0 } else { layer % LAYERS + 1 }),
        };
        let flags = node.pinched | u8::from(node.is_safe()) << 2 | u8::from(node.pose == FIXED) << 3;
        Self {
            bits: (y * TILE + x) as u16 | u16::from(flags) << 12,
            links: a | b << 4 | c << 8 | d << 12,
            gap,
        }
    }

    /// Its cell, from the corner of its tile.
    #[inline(always)]
    pub fn within(self) -> IVec2 {
        IVec2::new(i32::from(self.bits), i32::from(self.bits) / TILE) & (TILE - 1)
    }

    /// The lowest layer that its link on a side could lead to.
    #[inline(always)]
    pub fn link(self, side: usize) -> Option<Layer> {
        (self.links >> (4 * side) & 15).checked_sub(1)
    }

    #[inline(always)]
    pub fn pinched(self) -> u8 {
        (self.bits >> 12) as u8 & 3
    }

    #[inline(always)]
    pub fn is_safe(self) -> bool {
        self.bits & 1 << 14 != 0
    }

    #[inline(always)]
    pub fn is_fixed(self) -> bool {
        self.bits & 1 << 15 != 0
    }
}

#[derive(Debug, Clone, Copy, Default)]
pub struct Gap {
    /// The height of the floor's plane in the first cell of its tile.
    base: f32,
    headroom: u16,
    /// Among those of its page.
    pub form: u16,
}

impl Gap {
    /// Its form is left to be set.
    pub fn new(node: &Node) -> Self {
        let headroom = (((node.ceiling - node.y) * FINE_PARTS + 0.5) as u16).min(SKY - 1);
        let headroom = if node.ceiling == f32::INFINITY { SKY } else { headroom };
        // What is not floor may be the level top edge of a steep face.
        match node.is_floor() && node.slope != Vec2::ZERO {
            true => Self { base: node.y - rise(node.slope, node.cell), form: 0, headroom: headroom | TILTED },
            false => Self { base: node.y, form: 0, headroom },
        }
    }

    /// Whether it will do for another of its form.
    pub fn suits(&self, other: &Self) -> bool {
        let slack = if self.level().is_some() { 0.0 } else { SAME_PLANE };
        self.headroom == other.headroom && (self.base - other.base).abs() <= slack
    }

    /// Its height, when that is the same in every cell.
    #[inline(always)]
    pub fn level(&self) -> Option<f32> {
        (self.headroom & TILTED == 0).then_some(self.base)
    }

    #[inline(always)]
    pub fn y(&self, form: &Form, cell: IVec2) -> f32 {
        self.level().unwrap_or_else(|| self.base + rise(form.slope(), cell))
    }

    #[inline(always)]
    pub fn ceiling(&self, y: f32) -> f32 {
        if self.headroom & SKY == SKY {
            f32::INFINITY
        } else {
            y + f32::from(self.headroom & SKY) / FINE_PARTS
        }
    }
}

/// From the first cell of a tile to another.
#[inline(always)]
fn rise(slope: Vec2, cell: IVec2) -> f32 {
    slope.dot((cell & (TILE - 1)).as_vec2())
}

/// With no gaps between its fields, it is compared many bytes at a time.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[repr(C)]
pub struct Form {
    slope: [u32; 2],
    /// How far the solid under it goes down, when it is the lowest fixed node of its column.
    depth: u16,
    pose: Pose,
    nudge: [i8; 2],
    footing: Footing,
    liquid: Liquid,
    enclosed: bool,
}

impl Form {
    /// That of a node that only fills a block. It is in no column, and nothing can stand on it.
    pub const FILLER: Self = Self {
        slope: [0; 2],
        depth: 0,
        pose: FIXED,
        nudge: [0; 2],
        footing: Footing::Steep,
        liquid: Liquid::Dry,
        enclosed: false,
    };

    pub fn new(node: &Node, depth: f32) -> Self {
        let Node { slope, pose, nudge, footing, liquid, enclosed, .. } = *node;
        let (slope, depth) = (slope.to_array().map(f32::to_bits), (depth * PARTS + 0.99) as u16);
        Self { slope, depth, pose, nudge, footing, liquid, enclosed }
    }

    #[inline(always)]
    fn slope(&self) -> Vec2 {
        Vec2::new(f32::from_bits(self.slope[0]), f32::from_bits(self.slope[1]))
    }

    pub fn depth(&self) -> f32 {
        f32::from(self.depth) / PARTS
    }

    #[inline(always)]
    pub fn node(&self, cell: IVec2, packed: Packed, gap: &Gap) -> Node {
        let (y, slope, pinched) = (gap.y(self, cell), self.slope(), packed.pinched());
        let (ceiling, Self { pose, nudge, footing, liquid, enclosed, .. }) = (gap.ceiling(y), *self);
        Node { cell, y, ceiling, slope, pose, nudge, footing, liquid, enclosed, pinched }
    }
}
