//! The unit of the field: room for the walker in one column.

use glam::{IVec2, Vec2, Vec3};

use super::Grid;
use crate::Walker;

/// The index of a node.
pub type NodeId = u32;
/// No node.
pub const NONE: NodeId = NodeId::MAX;
/// One mover at one place along its way.
pub type Pose = u16;
/// The pose of what never moves.
pub const FIXED: Pose = Pose::MAX;
/// The four sides of a column. Each is a quarter turn from the last.
pub const SIDES: [IVec2; 4] = [IVec2::X, IVec2::Y, IVec2::NEG_X, IVec2::NEG_Y];
/// Metres by which a step may be too high or a ceiling too low, so that an exact fit passes.
pub const SLACK: f32 = 0.005;
/// Metres above the floor at which a liquid counts. A film thinner than this is dry.
pub const ANKLE: f32 = 0.03;

/// What the walker finds underfoot.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Footing {
    Steep,
    /// Level, but the back of a one-sided face.
    Backface,
    /// Floor that is too near a wall for the walker's middle.
    Cramped,
    Free,
}

/// What a floor lies under.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Liquid {
    Dry,
    Water,
    Slime,
    Lava,
}

/// A gap at least as tall as the walker, in one column.
#[derive(Debug, Clone, Copy)]
pub struct Node {
    pub cell: IVec2,
    /// The floor's height in the middle of the cell.
    pub y: f32,
    pub ceiling: f32,
    /// The floor's rise over one cell.
    pub slope: Vec2,
    /// The mover that it stands on.
    pub pose: Pose,
    /// From the middle of the cell to where the walker fits, in hundredths of a cell.
    pub nudge: [i8; 2],
    pub footing: Footing,
    pub liquid: Liquid,
    /// Whether the ceiling is the back of a face, as it is inside a solid.
    pub enclosed: bool,
    /// A bit for each of sides 0 and 1 whose link is too narrow to pass.
    pub pinched: u8,
}

impl Node {
    pub fn is_floor(&self) -> bool {
        self.footing >= Footing::Cramped
    }

    /// Whether the walker can stand here and live.
    pub fn is_safe(&self) -> bool {
        self.footing == Footing::Free && self.liquid != Liquid::Lava
    }

    pub fn middle(&self) -> Vec2 {
        self.cell.as_vec2() + 0.5
    }

    /// Where the walker stands, in cells.
    pub fn stance(&self) -> Vec2 {
        self.middle() + Vec2::from(self.nudge.map(f32::from)) * 0.01
    }

    /// The same in the world.
    pub fn feet(&self, grid: &Grid) -> Vec3 {
        grid.world(self.stance(), self.height_at(self.stance()))
    }

    pub fn height_at(&self, point: Vec2) -> f32 {
        self.y + self.slope.dot(point - self.middle())
    }

    /// How much higher the floor of the next column is, where the two meet. It lies `across` from here.
    pub fn rise_to(&self, next: &Self, across: Vec2) -> f32 {
        let tilt = |node: &Self| if node.is_floor() { node.slope.dot(across) } else { 0.0 };
        (next.y - self.y) - (tilt(next) + tilt(self)) / 2.0
    }

    /// Whether the two are within a step of each other, with headroom between.
    pub fn joins(&self, next: &Self, across: Vec2, walker: &Walker) -> bool {
        let (step, height) = (walker.step + SLACK, walker.height - SLACK);
        next.ceiling - self.y >= height
            && self.ceiling - next.y >= height
            && ((next.y - self.y).abs() <= step || self.rise_to(next, across).abs() <= step)
    }
}
