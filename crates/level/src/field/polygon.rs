//! Convex outlines, and their parts between two planes.

use glam::Vec3;

/// The least and greatest of some numbers.
pub type Span = (f32, f32);
/// That of none.
pub const EMPTY: Span = (f32::MAX, f32::MIN);

/// That of the coordinates along an axis.
pub fn span(points: &[Vec3], axis: usize) -> Span {
    points.iter().map(|point| point[axis]).fold(EMPTY, widened)
}

pub fn widened((low, high): Span, value: f32) -> Span {
    (lesser(value, low), greater(value, high))
}

/// `f32::min` spends instructions on NaN, which levels are free of.
pub fn lesser(a: f32, b: f32) -> f32 {
    if a < b { a } else { b }
}

pub fn greater(a: f32, b: f32) -> f32 {
    if a > b { a } else { b }
}

/// Each corner with the one before it.
pub fn sides(outline: &[Vec3]) -> impl Iterator<Item = (Vec3, Vec3)> {
    let mut before = outline.last().copied().unwrap_or_default();
    outline.iter().map(move |&corner| (std::mem::replace(&mut before, corner), corner))
}

/// An outline of three or four corners, cut by two parallel planes.
pub struct Polygon {
    points: [Vec3; 8],
    count: usize,
}

impl Polygon {
    /// The part between `low` and `high` on an axis.
    #[inline(always)]
    pub fn slab(outline: &[Vec3], axis: usize, low: f32, high: f32) -> Self {
        let mut part = Self { points: [Vec3::ZERO; 8], count: 0 };
        for (a, b) in sides(outline) {
            let (from, to) = (a[axis], b[axis]);
            if (from < low && to <= low) || (from > high && to >= high) {
                continue;
            }
            let at = |plane: f32| a + (b - a) * ((plane - from) / (to - from));
            let mut push = |point| {
                part.points[part.count] = point;
                part.count += 1;
            };
            push(if from < low {
                at(low)
            } else if from > high {
                at(high)
            } else {
                a
            });
            if to > high && from < high {
                push(at(high));
            } else if to < low && from > low {
                push(at(low));
            }
        }
        part
    }

    pub fn points(&self) -> &[Vec3] {
        &self.points[..self.count]
    }
}
