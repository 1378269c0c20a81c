//! A level's triangles on the grid. Here x and z are counted in cells, and y in metres.

use glam::{Vec2, Vec3, Vec3Swizzles};
use rayon::prelude::*;

use super::{
    FIXED, Grid, Pose,
    polygon::{sides, span},
};
use crate::Triangle;

/// Metres by which a corner may be off the plane of the other three.
const FLAT: f32 = 2.0e-4;
/// The triangles that one thread takes at a time.
const BATCH: usize = 1024;

/// Triangles that move as one, at one place.
#[derive(Clone, Copy)]
pub struct Part<'a> {
    pub triangles: &'a [Triangle],
    pub offset: Vec3,
    pub pose: Pose,
}

impl<'a> Part<'a> {
    pub fn placed(self) -> impl ExactSizeIterator<Item = Triangle> + use<'a> {
        self.triangles.iter().map(move |triangle| triangle.moved(self.offset))
    }
}

/// A triangle, or two that make a flat and convex whole. Levels are mostly those, and without the diagonal most
/// columns are the same as the one before.
#[derive(Debug, Clone, Copy)]
pub struct Face {
    /// A triangle's last is repeated.
    corners: [Vec3; 4],
    /// Its rise over one cell, along x and along z.
    pub slope: Vec2,
    pub pose: Pose,
    is_triangle: bool,
    /// Whether it takes up the same heights in every column, as a level floor or a plain wall does.
    pub is_even: bool,
    /// Whether it is level enough to stand on, from one side or the other.
    pub is_gentle: bool,
    /// Whether it is so from its front.
    pub is_floor: bool,
    /// Whether it has one side, which faces up.
    pub is_lid: bool,
}

impl Face {
    /// Leaves out what has no area. `upright` is the cosine of the steepest floor.
    pub fn all(parts: &[Part], grid: &Grid, upright: f32) -> Vec<Vec<Self>> {
        let batches = parts
            .iter()
            .flat_map(|&part| part.triangles.chunks(BATCH).map(move |triangles| Part { triangles, ..part }));
        Vec::from_iter(batches).into_par_iter().map(|part| Self::of(part, grid, upright)).collect()
    }

    fn of(part: Part, grid: &Grid, upright: f32) -> Vec<Self> {
        let (mut faces, mut triangles) = (Vec::with_capacity(part.triangles.len()), part.placed().peekable());
        while let Some(triangle) = triangles.next() {
            let normal = triangle.normal();
            if normal == Vec3::ZERO {
                continue;
            }
            let next = triangles.peek().filter(|next| next.two_sided == triangle.two_sided);
            let whole = next.and_then(|next| joined(triangle.corners, next.corners, normal));
            triangles.next_if(|_| whole.is_some());
            let [a, b, c] = triangle.corners;
            let corners = whole.unwrap_or([a, b, c, c]).map(|corner| grid.local(corner));
            let rise = -normal.xz() / normal.y.abs().max(0.01).copysign(normal.y);
            let is_gentle = normal.y.abs() >= upright - 1e-4;
            let is_square = |(a, b): (Vec3, Vec3)| a.y == b.y || (!is_gentle && a.xz() == b.xz());
            faces.push(Self {
                corners,
                // Adding zero turns a negative zero into the other, so that level faces have the same bits.
                slope: rise * grid.cell + 0.0,
                pose: part.pose,
                is_triangle: whole.is_none(),
                is_even: sides(&corners).all(is_square),
                is_gentle,
                is_floor: is_gentle && (triangle.two_sided || normal.y >= 0.0),
                is_lid: !triangle.two_sided && normal.y > 0.1,
            });
        }
        faces.shrink_to_fit();
        faces
    }

    pub fn outline(&self) -> &[Vec3] {
        &self.corners[..4 - usize::from(self.is_triangle)]
    }

    /// Its least and greatest coordinate along an axis.
    pub fn span(&self, axis: usize) -> (f32, f32) {
        span(&self.corners, axis)
    }

    pub fn is_fixed(&self) -> bool {
        self.pose == FIXED
    }

    /// The height of its plane.
    pub fn height_at(&self, point: Vec2) -> f32 {
        self.corners[0].y + self.slope.dot(point - self.corners[0].xz())
    }
}

/// The outline of two triangles that share a side, when it is flat and convex.
fn joined(first: [Vec3; 3], second: [Vec3; 3], normal: Vec3) -> Option<[Vec3; 4]> {
    let turns = |[a, b, c]: [Vec3; 3]| [[a, b, c], [b, c, a], [c, a, b]];
    let shared = |[a, b, c]: [Vec3; 3]| {
        turns(second).into_iter().find(|other| other[..2] == [a, c]).map(|other| [a, b, c, other[2]])
    };
    turns(first).into_iter().find_map(shared).filter(|&[a, b, c, d]| {
        let bends_in = |[a, b, c]: [Vec3; 3]| (b - a).cross(c - b).dot(normal) >= 0.0;
        normal.dot(d - a).abs() <= FLAT && [[b, c, d], [c, d, a], [d, a, b]].into_iter().all(bends_in)
    })
}
