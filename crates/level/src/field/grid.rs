//! Where the cells lie in the world.

use glam::{IVec2, Vec2, Vec3, Vec3Swizzles};

#[derive(Debug, Clone, Copy)]
pub struct Grid {
    pub anchor: Vec2,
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

/// `f32::floor` is a library call on plain x86-64, and this is in the hottest loops of a bake.
pub fn floor(value: f32) -> i32 {
    let whole = value as i32;
    whole.saturating_sub(i32::from(whole as f32 > value))
}

/// The cells of a square, row by row.
pub fn square(corner: IVec2, side: i32) -> impl Iterator<Item = IVec2> {
    (0..side).flat_map(move |z| (0..side).map(move |x| corner + IVec2::new(x, z)))
}
