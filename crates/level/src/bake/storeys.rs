//! Cuts a map into bands of height that each read as one plan.
//!
//! A storey is made for each large flat floor, and then wherever floor still covers floor.

use std::collections::BTreeMap;

use glam::{Vec2, Vec3, Vec3Swizzles};
use setpiece::automap::{Automap, Floor, Storey, Surface};

use crate::{Bounds, mesh::turn};

/// Metres in one bar of the histogram of heights.
const BAR: f32 = 0.25;
/// Floors nearer than this are one storey, in bars.
const APART: i32 = 9;
/// The share of the map that makes a flat floor a storey.
const FLOOR_SHARE: f32 = 0.05;
/// What may lie hidden within a storey: this share of the map, and in a tower no more than this share of its plan.
const HIDDEN_SHARE: f32 = 0.02;
const HIDDEN_SHARE_OF_PLAN: f32 = 0.5;

pub fn find(map: &Automap) -> Vec<Storey> {
    let all = Bounds::around(map.floors.iter().flat_map(|floor| floor.positions.iter().copied()));
    let fixed = map.floors.iter().filter(|floor| !matches!(floor.surface, Surface::Lift | Surface::Hazard));
    let triangles: Vec<[Vec3; 3]> = fixed.flat_map(Floor::corners).collect();
    let total: f32 = triangles.iter().map(|&corners| turn(corners) / 2.0).sum();
    let mut flat = BTreeMap::<i32, f32>::new();
    for &[a, b, c] in triangles.iter().filter(|[a, b, c]| (b - a).cross(c - a).normalize_or_zero().y > 0.998)
    {
        *flat.entry(bar((a.y + b.y + c.y) / 3.0)).or_default() += turn([a, b, c]) / 2.0;
    }
    let near = |at: i32, reach: i32| flat.range(at - reach..=at + reach).map(|(_, area)| area).sum::<f32>();
    let mut levels: Vec<i32> =
        flat.keys().copied().filter(|&at| near(at, 1) >= total * FLOOR_SHARE).collect();
    levels.sort_by(|a, b| flat[b].total_cmp(&flat[a]));
    let mut peaks: Vec<i32> = Vec::new();
    for level in levels {
        if peaks.iter().all(|peak| (peak - level).abs() >= APART) {
            peaks.push(level);
        }
    }
    peaks.sort_unstable();
    // Of equally empty heights the highest is cut at, so that stairs belong to the floor that they start from.
    let emptiest = |heights: &mut dyn Iterator<Item = i32>| {
        heights.min_by(|&a, &b| near(a, 1).total_cmp(&near(b, 1)).then(b.cmp(&a)))
    };
    let mut cuts: Vec<i32> =
        peaks.windows(2).filter_map(|pair| emptiest(&mut (pair[0] + 6..pair[1] - 1))).collect();
    let spacing = (total / 20_000.0).sqrt().max(0.5);
    let mut covered = overlaps(&triangles, spacing);
    let plan_area = (total - covered.len() as f32 * spacing * spacing).max(0.0);
    let may_be_hidden = (total * HIDDEN_SHARE).min(plan_area * HIDDEN_SHARE_OF_PLAN);
    loop {
        covered.retain(|&(low, high)| !cuts.iter().any(|cut| (low + 1..high).contains(cut)));
        let mut parted = BTreeMap::<i32, u32>::new();
        for at in covered.iter().flat_map(|&(low, high)| (low + 1).max(high - 200)..high) {
            *parted.entry(at).or_default() += u32::from(cuts.iter().all(|cut| (cut - at).abs() >= 6));
        }
        let most = parted.values().copied().max().unwrap_or(0);
        let mut best = parted.iter().filter(|&(_, &count)| count * 10 >= most * 9).map(|(&at, _)| at);
        match emptiest(&mut best).filter(|_| most as f32 * spacing * spacing > may_be_hidden) {
            Some(cut) => cuts.push(cut),
            None => break,
        }
    }
    cuts.sort_unstable();
    let heights = cuts.into_iter().map(|cut| cut as f32 * BAR);
    let heights: Vec<f32> = [all.min.y].into_iter().chain(heights).chain([all.max.y]).collect();
    heights.windows(2).map(|pair| Storey { bottom: pair[0], top: pair[1] }).collect()
}

fn bar(height: f32) -> i32 {
    (height / BAR).round() as i32
}

/// The heights of each two floors that lie one over the other, on a grid of points.
fn overlaps(triangles: &[[Vec3; 3]], spacing: f32) -> Vec<(i32, i32)> {
    let mut hits = Vec::new();
    let origin =
        triangles.first().map_or(Vec3::ZERO, |corners| corners[0].with_y(0.0)) + Vec3::new(0.013, 0.0, 0.029);
    for corners in triangles.iter().map(|corners| corners.map(|corner| corner - origin)) {
        let ([a, b, c], bounds) = (corners, Bounds::around(corners));
        let (low, high) =
            ((bounds.min.xz() / spacing).ceil().as_ivec2(), (bounds.max.xz() / spacing).floor().as_ivec2());
        for (x, z) in (low.x..=high.x).flat_map(|x| (low.y..=high.y).map(move |z| (x, z))) {
            let point = (Vec2::new(x as f32, z as f32) * spacing).extend(0.0).xzy();
            let weights = Vec3::new(turn([b, c, point]), turn([c, a, point]), turn([a, b, point]));
            if weights.min_element() > 0.0 {
                hits.push((x, z, bar(weights.dot(Vec3::new(a.y, b.y, c.y)) / weights.element_sum())));
            }
        }
    }
    hits.sort_unstable();
    let stacked = hits.windows(2).filter(|pair| (pair[0].0, pair[0].1) == (pair[1].0, pair[1].1));
    stacked.map(|pair| (pair[0].2, pair[1].2)).filter(|(low, high)| high - low > 4).collect()
}
