//! A level's triangles on the grid. Here x and z are counted in cells, and y in metres.

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::{
    FIXED, Grid, Pose,
    polygon::{sides, span},
};
use crate::Triangle;

/// Metres by which a corner may be off the plane of the other three, and a side off level or plumb. Turning a model
/// upright leaves such errors all over it.
const FLAT: f32 = 2.0e-4;

/// Triangles that move as one, at one place.
#[derive(Clone, Copy)]
pub struct Part<'a> {
    pub triangles: &'a [Triangle],
    pub offset: Vec3,
    pub pose: Pose,
}

impl<'a> Part<'a> {
    pub fn batches(self, most: usize) -> impl Iterator<Item = Self> {
        self.triangles.chunks(most).map(move |triangles| Self { triangles, ..self })
    }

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

/// Where a face comes from. Each tile makes its own faces, which are eight times the size.
#[derive(Clone, Copy)]
pub struct Source {
    /// Among the triangles of its part.
    first: u16,
    /// The corner that it begins at, and its fourth. The next triangle's corners are 3 to 5.
    corners: [u8; 2],
}

impl Source {
    /// Those of a part of few enough triangles. What has no area is left out.
    pub fn all(part: Part) -> impl Iterator<Item = Self> {
        let mut triangles = part.placed().zip(0..).peekable();
        std::iter::from_fn(move || {
            let has_area = |(own, first): (Triangle, u16)| {
                Some((own, first, own.normal())).filter(|own| own.2 != Vec3::ZERO)
            };
            let (triangle, first, normal) = triangles.find_map(has_area)?;
            let next = triangles.peek().filter(|(next, _)| next.two_sided == triangle.two_sided);
            let whole = next.and_then(|(next, _)| joined(triangle.corners, next.corners, normal));
            triangles.next_if(|_| whole.is_some());
            Some(Self { first, corners: whole.unwrap_or([0, 2]) })
        })
    }

    /// A triangle's last is repeated.
    pub fn corners(self, part: &Part, grid: &Grid) -> [Vec3; 4] {
        let ([start, fourth], own) =
            (self.corners.map(usize::from), &part.triangles[usize::from(self.first)..]);
        [start, (start + 1) % 3, (start + 2) % 3, fourth]
            .map(|i| grid.local(own[i / 3].corners[i % 3] + part.offset))
    }
}

impl Face {
    /// `upright` is the cosine of the steepest floor.
    pub fn new(source: Source, part: &Part, grid: &Grid, upright: f32) -> Self {
        let triangle = part.triangles[usize::from(source.first)].moved(part.offset);
        let (corners, normal) = (source.corners(part, grid), triangle.normal());
        let rise = -normal.xz() / normal.y.abs().max(0.01).copysign(normal.y);
        let is_gentle = normal.y.abs() >= upright - 1e-4;
        let is_plumb = |a: Vec3, b: Vec3| (a - b).xz().abs().max_element() * grid.cell <= FLAT;
        let is_even =
            sides(&corners).all(|(a, b)| (a.y - b.y).abs() <= FLAT || (!is_gentle && is_plumb(a, b)));
        Self {
            corners,
            slope: if is_even && is_gentle { Vec2::ZERO } else { rise * grid.cell },
            pose: part.pose,
            is_triangle: source.corners[1] < 3,
            is_even,
            is_gentle,
            is_floor: is_gentle && (triangle.two_sided || normal.y >= 0.0),
            is_lid: !triangle.two_sided && normal.y > 0.1,
        }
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

/// A [`Source`]'s corners for two triangles that share a side, when their outline is flat and convex.
fn joined(first: [Vec3; 3], second: [Vec3; 3], normal: Vec3) -> Option<[u8; 2]> {
    let shared = |own: usize| {
        let is_side =
            |&other: &usize| second[other] == first[own] && second[(other + 1) % 3] == first[(own + 2) % 3];
        (0..3).find(is_side).map(|other| (own, (other + 2) % 3))
    };
    let (start, fourth) = (0..3).find_map(shared)?;
    let [a, b, c, d] = [first[start], first[(start + 1) % 3], first[(start + 2) % 3], second[fourth]];
    let bends_in = |[a, b, c]: [Vec3; 3]| (b - a).cross(c - b).dot(normal) >= 0.0;
    let is_one =
        normal.dot(d - a).abs() <= FLAT && [[b, c, d], [c, d, a], [d, a, b]].into_iter().all(bends_in);
    is_one.then_some([start as u8, 3 + fourth as u8])
}
