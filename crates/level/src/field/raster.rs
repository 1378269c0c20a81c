//! Triangles to columns. Here x and z are counted in cells, and y in metres.

use std::ops::RangeInclusive;

use glam::{IVec2, Vec2, Vec3, Vec3Swizzles};

use super::{FIXED, Grid, Pose, grid::floor};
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
    /// None for a triangle with no area. `upright` is the cosine of the steepest floor.
    pub fn new(triangle: &Triangle, pose: Pose, grid: &Grid, upright: f32) -> Option<Self> {
        let normal = Some(triangle.normal()).filter(|normal| *normal != Vec3::ZERO)?;
        let rise = -normal.xz() / normal.y.abs().max(0.01).copysign(normal.y);
        Some(Self {
            corners: triangle.corners.map(|corner| grid.local(corner)),
            // Adding zero turns a negative zero into the other, so that level faces have the same bits.
            slope: rise * grid.cell + 0.0,
            gentle: normal.y.abs() >= upright - 1e-4,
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

    /// Its part in each of some rows, as a convex outline in which a point may repeat.
    fn strips(&self, rows: RangeInclusive<i32>) -> impl Iterator<Item = (i32, [Vec3; 5])> {
        let mut corners = self.corners;
        corners.sort_unstable_by(|a, b| a.z.total_cmp(&b.z));
        let [a, b, c] = corners;
        let [long, near, far] = [c - a, b - a, c - b].map(|edge| edge / edge.z);
        let section = move |z: f32| match z {
            _ if z < b.z => [a + long * (z - a.z), a + near * (z - a.z)],
            _ => [a + long * (z - a.z), b + far * (z - b.z)],
        };
        (floor(a.z).max(*rows.start())..=floor(c.z).min(*rows.end())).map(move |row| {
            let (from, to) = (row as f32, row as f32 + 1.0);
            let first = if from <= a.z {
                [a; 2]
            } else if from < c.z {
                section(from)
            } else {
                [c; 2]
            };
            let last = if to >= c.z {
                [c; 2]
            } else if to > a.z {
                section(to)
            } else {
                [a; 2]
            };
            (
                row,
                [first[0], first[1], if (from..=to).contains(&b.z) { b } else { first[1] }, last[1], last[0]],
            )
        })
    }
}

/// The least and greatest coordinate along an axis.
pub fn span(points: &[Vec3], axis: usize) -> (f32, f32) {
    let all = points.iter().map(|point| point[axis]);
    all.fold((f32::MAX, f32::MIN), widened)
}

/// `f32::min` and `max` spend instructions on NaN, which levels are free of.
fn widened((low, high): (f32, f32), value: f32) -> (f32, f32) {
    (if value < low { value } else { low }, if value > high { value } else { high })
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

    pub fn points(&self) -> &[Vec3] {
        &self.points[..self.count]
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
///
/// Most columns are the same as the one before. A stretch of such is kept, and worked on, once. Nothing here depends on
/// where the square begins, so two that overlap agree to the last bit.
pub struct Raster {
    /// For each column.
    stretches: Vec<u32>,
    /// For each stretch, its first fragment.
    first: Vec<u32>,
    fragments: Vec<Fragment>,
}

/// A fragment, and the first and last of the columns that it is in.
type Run = ([u32; 2], Fragment);

impl Raster {
    pub fn new(faces: &[Face], chosen: &[u32], corner: IVec2, side: i32) -> Self {
        let mut runs: Vec<Run> = Vec::new();
        let mut ranges = vec![(f32::MAX, f32::MIN); side as usize];
        let cells = |from: f32, to: f32| (floor(from).max(corner.x), floor(to).min(corner.x + side - 1));
        for &index in chosen {
            let face = &faces[index as usize];
            for (row, strip) in face.strips(corner.y..=corner.y + side - 1) {
                let ((left, right), (low, high)) = (span(&strip, 0), span(&strip, 1));
                let (first, last) = cells(left, right);
                let column = |x: i32| ((row - corner.y) * side + x - corner.x) as u32;
                if first > last {
                    continue;
                }
                if (low == high && face.slope.x == 0.0)
                    || (left >= first as f32 && right < first as f32 + 1.0)
                {
                    runs.push(([first, last].map(column), Fragment { low, high, face: index }));
                    continue;
                }
                // The strip is convex, so its heights in a column are bounded by those of its edges.
                for (a, b) in (0..5).map(|i| (strip[i], strip[(i + 1) % 5])).filter(|(a, b)| a != b) {
                    let (a, b) = if a.x <= b.x { (a, b) } else { (b, a) };
                    let (first, last) = cells(a.x, b.x);
                    let rise = (b.y - a.y) / (b.x - a.x).max(1e-9);
                    let at = |x: f32| if x >= b.x { b.y } else { a.y + rise * (x - a.x) };
                    let mut left = if first as f32 <= a.x { a.y } else { at(first as f32) };
                    for x in first..last + 1 {
                        let (right, range) = (at(x as f32 + 1.0), &mut ranges[(x - corner.x) as usize]);
                        (*range, left) = (widened(widened(*range, left), right), right);
                    }
                }
                let is_even = !face.gentle || face.slope.x == 0.0;
                for x in first..last + 1 {
                    let (low, high) =
                        std::mem::replace(&mut ranges[(x - corner.x) as usize], (f32::MAX, f32::MIN));
                    match runs.last_mut().filter(|_| is_even && x > first) {
                        Some((columns, same)) if (same.low, same.high) == (low, high) => columns[1] += 1,
                        _ => runs.push(([column(x); 2], Fragment { low, high, face: index })),
                    }
                }
            }
        }
        Self::sorted(&runs, side as usize)
    }

    fn sorted(runs: &[Run], side: usize) -> Self {
        let mut stretches = vec![0_u32; side * side + 1];
        let ends = runs.iter().flat_map(|&([first, last], _)| [first as usize, last as usize + 1]);
        ends.chain((0..side).map(|row| row * side)).for_each(|column| stretches[column] = 1);
        stretches[0] = 0;
        let count = add_up(&mut stretches) as usize + 1;
        let covered = |[first, last]: [u32; 2]| {
            stretches[first as usize] as usize..stretches[last as usize] as usize + 1
        };
        let mut first = vec![0_u32; count + 1];
        runs.iter().for_each(|run| first[covered(run.0)].iter_mut().for_each(|count| *count += 1));
        let mut fragments = vec![Fragment::default(); add_up(&mut first) as usize];
        for &(columns, fragment) in runs {
            for place in &mut first[covered(columns)] {
                *place -= 1;
                fragments[*place as usize] = fragment;
            }
        }
        for ends in first.windows(2).filter(|ends| ends[1] > ends[0] + 1) {
            fragments[ends[0] as usize..ends[1] as usize].sort_unstable_by(|a, b| a.low.total_cmp(&b.low));
        }
        Self { stretches, first, fragments }
    }

    pub fn column(&self, column: usize) -> &[Fragment] {
        let stretch = self.stretches[column] as usize;
        &self.fragments[self.first[stretch] as usize..self.first[stretch + 1] as usize]
    }

    /// Whether a column is the same as the one before it in its row.
    pub fn repeats(&self, column: usize) -> bool {
        column > 0 && self.stretches[column] == self.stretches[column - 1]
    }
}

/// Turns counts into running totals, and returns the last.
fn add_up(counts: &mut [u32]) -> u32 {
    counts.iter_mut().fold(0, |total, count| {
        *count += total;
        *count
    })
}
