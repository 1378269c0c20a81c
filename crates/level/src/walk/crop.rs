//! Finds where the level is, when it stands on a ground plane or in a sky box far larger than itself.

use glam::{IVec2, Vec3, Vec3Swizzles};
use rustc_hash::FxHashMap;

use crate::{Bounds, Level, Triangle};

/// A triangle wider than this is backdrop, and a gap wider than this ends the level. In metres.
const WIDE: f32 = 48.0;
/// Less backdrop than this is baked whole, in m².
const LEAST_BACKDROP: f32 = 100_000.0;
/// Metres kept around the level.
const MARGIN: f32 = 10.0;

/// The part of a level to bake.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
#[non_exhaustive]
pub enum Crop {
    /// All of it, unless it stands on a far larger ground plane.
    #[default]
    Auto,
    /// All of it.
    None,
    /// What lies in a box, at any height.
    To(Bounds),
}

pub fn is_backdrop(triangle: &Triangle) -> bool {
    Bounds::around(triangle.corners).size().xz().max_element() > WIDE
}

/// The box around the detail that is joined to the starts, when most of the area lies outside it.
pub fn find(level: &Level, starts: &[Vec3]) -> Option<Bounds> {
    let area =
        |&Triangle { corners: [a, b, c], .. }: &Triangle| (b - a).xz().perp_dot((c - a).xz()).abs() / 2.0;
    let backdrop: f32 = level.triangles.iter().filter(|triangle| is_backdrop(triangle)).map(area).sum();
    if backdrop < LEAST_BACKDROP {
        return None;
    }
    let block = |point: Vec3| (point.xz() / WIDE).floor().as_ivec2();
    let mut blocks = FxHashMap::<IVec2, Vec<Vec3>>::default();
    for triangle in level.triangles.iter().filter(|triangle| !is_backdrop(triangle)) {
        blocks.entry(block(triangle.corners[0])).or_default().extend(triangle.corners);
    }
    // A sea or a plane that kills may be as wide as the backdrop, and is cut with it.
    let regions = level.things.iter().map(|thing| thing.volume.bounds());
    let narrow = regions.filter(|bounds| bounds.size().xz().max_element() <= WIDE);
    let points = level.things.iter().filter(|thing| thing.kind.is_point()).map(|thing| thing.position);
    let points =
        points.chain(narrow.flat_map(|bounds| [bounds.min, bounds.max]).filter(|point| point.is_finite()));
    let mut kept: Vec<Vec3> =
        starts.iter().flat_map(|&start| [start - WIDE / 2.0, start + WIDE / 2.0]).chain(points).collect();
    let busiest = blocks.iter().max_by_key(|(at, points)| (points.len(), at.to_array())).map(|(at, _)| *at);
    let mut stack: Vec<IVec2> = starts.iter().map(|&start| block(start)).chain(busiest).collect();
    while let Some(at) = stack.pop() {
        for near in crate::field::square(at - 1, 3) {
            if let Some(points) = blocks.remove(&near) {
                kept.extend(points);
                stack.push(near);
            }
        }
    }
    let crop = Bounds::around(kept).grown(Vec3::splat(MARGIN));
    (backdrop > 4.0 * crop.size().xz().element_product()).then_some(crop)
}
