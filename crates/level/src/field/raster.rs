//! Triangles to columns. Here x and z are counted in cells, and y in metres.

use glam::{IVec2, Vec2, Vec3, Vec3Swizzles};

use super::{FIXED, Grid, Pose};
use crate::Triangle;

/// A triangle on the grid.
#[derive(Debug, Clone, Copy)]
pub struct Face {
    pub corners: [Vec3; 3],
    /// Its rise over one cell, along x and along z.
    pub slope: Vec2,
    /// Whether it is level enough to stand on, from one side or the other.
    pub gentle: bool,
    /// Positive when its one side faces up, negative when down, and zero when it has two.
    pub facing: f32,
    pub pose: Pose,
}

impl Face {
    /// None for a triangle with no area.
    pub fn new(triangle: &Triangle, pose: Pose, grid: &Grid, steepest: f32) -> Option<Self> {
        let normal = Some(triangle.normal()).filter(|normal| *normal != Vec3::ZERO)?;
        let rise = -normal.xz() / normal.y.abs().max(0.01).copysign(normal.y);
        Some(Self {
            corners: triangle.corners.map(|corner| grid.local(corner)),
            slope: rise * grid.cell,
            gentle: normal.y.abs() >= steepest.cos() - 1e-4,
            facing: if triangle.two_sided { 0.0 } else { normal.y },
            pose,
        })
    }

    pub fn is_floor(&self) -> bool {
        self.gentle && self.facing >= 0.0
    }

    pub fn is_fixed(&self) -> bool {
        self.pose == FIXED
    }

    /// The height of its plane.
    pub fn height_at(&self, point: Vec2) -> f32 {
        self.corners[0].y + self.slope.dot(point - self.corners[0].xz())
    }

    /// The least and greatest coordinate along an axis.
    pub fn span(&self, axis: usize) -> (f32, f32) {
        Polygon::slab(self.corners, axis, f32::MIN, f32::MAX).span(axis)
    }
}

/// A triangle cut by two parallel planes.
pub struct Polygon {
    points: [Vec3; 9],
    count: usize,
}

impl Polygon {
    /// The part of a triangle between `low` and `high` on an axis.
    pub fn slab(corners: [Vec3; 3], axis: usize, low: f32, high: f32) -> Self {
        let mut part = Self { points: [Vec3::ZERO; 9], count: 0 };
        let mut push = |point| {
            part.points[part.count] = point;
            part.count += 1;
        };
        for (a, b) in [(corners[0], corners[1]), (corners[1], corners[2]), (corners[2], corners[0])] {
            let (from, to) = (a[axis], b[axis]);
            if (low..=high).contains(&from) {
                push(a);
            }
            for plane in if from < to { [low, high] } else { [high, low] } {
                if from.min(to) < plane && plane < from.max(to) {
                    push(a + (b - a) * ((plane - from) / (to - from)));
                }
            }
        }
        part
    }

    pub fn edges(&self) -> impl Iterator<Item = (Vec3, Vec3)> {
        (0..self.count).map(|i| (self.points[i], self.points[if i + 1 == self.count { 0 } else { i + 1 }]))
    }

    pub fn span(&self, axis: usize) -> (f32, f32) {
        let widen = |(low, high): (f32, f32), point: &Vec3| (low.min(point[axis]), high.max(point[axis]));
        self.points[..self.count].iter().fold((f32::MAX, f32::MIN), widen)
    }
}

/// The heights that one face takes up in one column.
#[derive(Debug, Clone, Copy, Default)]
pub struct Fragment {
    pub low: f32,
    pub high: f32,
    pub face: u32,
}

/// Every face that touches each column of a square, from the lowest up.
pub struct Raster {
    first: Vec<u32>,
    fragments: Vec<Fragment>,
}

impl Raster {
    pub fn new(faces: &[Face], chosen: &[u32], corner: IVec2, side: i32) -> Self {
        let mut loose: Vec<(u32, Fragment)> = Vec::with_capacity((side * side * 2) as usize);
        let mut ranges = vec![(f32::MAX, f32::MIN); side as usize];
        let cells = |(low, high): (f32, f32)| (floor(low).max(0), floor(high).min(side - 1));
        for &face in chosen {
            let corners =
                faces[face as usize].corners.map(|p| p - Vec3::new(corner.x as f32, 0.0, corner.y as f32));
            let z = Vec3::from(corners.map(|p| p.z));
            let (first_row, last_row) = cells((z.min_element(), z.max_element()));
            for row in first_row..=last_row {
                let strip = Polygon::slab(corners, 2, row as f32, row as f32 + 1.0);
                // The strip is convex, so its heights in a column are bounded by those of its edges.
                for (a, b) in strip.edges() {
                    let (a, b) = if a.x <= b.x { (a, b) } else { (b, a) };
                    let (first, last) = cells((a.x, b.x));
                    let rise = (b.y - a.y) / (b.x - a.x).max(1e-9);
                    let at = |x: f32| if x >= b.x { b.y } else { a.y + rise * (x - a.x) };
                    let mut left = if first as f32 <= a.x { a.y } else { at(first as f32) };
                    for x in first..=last {
                        let (right, range) = (at(x as f32 + 1.0), &mut ranges[x as usize]);
                        *range = (range.0.min(left.min(right)), range.1.max(left.max(right)));
                        left = right;
                    }
                }
                let (first, last) = cells(strip.span(0));
                for x in first..=last {
                    let (low, high) = std::mem::replace(&mut ranges[x as usize], (f32::MAX, f32::MIN));
                    loose.push(((row * side + x) as u32, Fragment { low, high, face }));
                }
            }
        }
        Self::sorted(&loose, (side * side) as usize)
    }

    fn sorted(loose: &[(u32, Fragment)], columns: usize) -> Self {
        let mut first = vec![0_u32; columns + 1];
        loose.iter().for_each(|&(column, _)| first[column as usize] += 1);
        (1..=columns).for_each(|column| first[column] += first[column - 1]);
        let mut fragments = vec![Fragment::default(); loose.len()];
        for &(column, fragment) in loose {
            first[column as usize] -= 1;
            fragments[first[column as usize] as usize] = fragment;
        }
        for ends in first.windows(2).filter(|ends| ends[1] > ends[0] + 1) {
            fragments[ends[0] as usize..ends[1] as usize].sort_unstable_by(|a, b| a.low.total_cmp(&b.low));
        }
        Self { first, fragments }
    }

    pub fn column(&self, column: usize) -> &[Fragment] {
        &self.fragments[self.first[column] as usize..self.first[column + 1] as usize]
    }
}

/// `f32::floor` is a library call on plain x86-64, and this is the hottest loop of a bake.
pub fn floor(value: f32) -> i32 {
    let whole = value as i32;
    whole.saturating_sub(i32::from(whole as f32 > value))
}
