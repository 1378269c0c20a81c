//! Cuts a map into storeys: bands of height in which floor does not hide floor.
//!
//! Height alone never makes a storey, so terraces and hills stay whole. Each cut has a price, which is higher where the
//! cut passes through floor. The chosen cuts are those whose prices, with the floor that is still hidden, sum to the least.

use std::collections::{BTreeMap, BTreeSet};

use glam::{Mat3, Vec2, Vec3, Vec3Swizzles};
use setpiece::automap::{Automap, Floor, Storey, Surface};

use crate::{Bounds, field::Polygon, mesh::turn};

/// Heights are counted in slices this thick, in metres. A cut lies at the bottom of a slice.
const SLICE: f32 = 0.25;
/// Keeps the arithmetic of slices from overflowing. No level is that high.
const FARTHEST_SLICE: f32 = 1.0e9;
/// A triangle that rises through more slices than this is a stray one, and is not sliced.
const TALLEST_TRIANGLE: i32 = 10_000;
/// Floors that are no more slices apart than this have no room for a player between them, and are one floor.
const SAME_FLOOR: i32 = 4;
/// A storey must uncover this much floor to be worth its panel, in m². More gives fewer storeys, which hide more.
const STOREY_PRICE: f32 = 6.0;
/// In a narrow tower the price is no more than this share of the plan.
const STOREY_PRICE_SHARE: f32 = 0.2;
/// A cut through this many metres of ramp or hill adds half of `HIGHEST_SURCHARGE` to the price.
const LONG_CUT: f32 = 60.0;
/// The most that is added, in storey prices. It has a bound so that a bridge is parted from the hills under it.
const HIGHEST_SURCHARGE: f32 = 3.0;
/// Heads, jumps and markers rise this many slices over a floor, so a cut should leave them room.
const HEADROOM: i32 = 7;
/// How many metres of cut a square metre of floor counts as: within a slice of the cut, and within headroom under it.
const GRAZED_WEIGHT: f32 = 0.05;
const HEADROOM_WEIGHT: f32 = 0.02;
/// The share of the price by which a cut must be cheaper than a higher one to be preferred. Stairs thus belong to the
/// floor that they start from.
const CLEARLY_CHEAPER: f32 = 0.01;
/// Metres between the points at which floors are compared. On a large map they spread out, to number about `SAMPLES`.
const FINEST_SPACING: f32 = 0.5;
const SAMPLES: f32 = 60_000.0;
/// Radians by which the grid of those points is turned, so that no row of them runs along a wall.
const GRID_TURN: f32 = 0.4;

/// Floor that lies straight under other floor.
struct Overlap {
    /// The slice of the hidden floor.
    lower: i32,
    /// The slice of the floor that hides it.
    upper: i32,
    area: f32,
}

/// A height at which the map may be cut.
struct Cut {
    /// The first slice over it.
    slice: i32,
    price: f32,
}

/// The storeys of a map that has some floor, from the lowest up.
pub fn find(map: &Automap) -> Vec<Storey> {
    // A lift is on the map at each of its stops, and would always hide itself.
    let fixed = map.floors.iter().filter(|floor| !matches!(floor.surface, Surface::Lift | Surface::Hazard));
    let triangles: Vec<[Vec3; 3]> = fixed.flat_map(Floor::corners).collect();
    let floor_area: f32 = triangles.iter().map(|&corners| turn(corners) / 2.0).sum();
    let overlaps = find_overlaps(&triangles, (floor_area / SAMPLES).sqrt().max(FINEST_SPACING));
    let hidden_area: f32 = overlaps.iter().map(|overlap| overlap.area).sum();
    let plan_area = (floor_area - hidden_area).max(FINEST_SPACING * FINEST_SPACING);
    let candidates = candidate_cuts(&triangles, &overlaps, STOREY_PRICE.min(plan_area * STOREY_PRICE_SHARE));

    let bounds = Bounds::around(map.floors.iter().flat_map(|floor| floor.positions.iter().copied()));
    let mut storeys = Vec::new();
    let mut bottom = bounds.min.y;
    for slice in cheapest_cuts(&candidates, &overlaps) {
        let top = slice as f32 * SLICE;
        storeys.push(Storey { bottom, top });
        bottom = top;
    }
    storeys.push(Storey { bottom, top: bounds.max.y });
    storeys
}

fn slice_at(height: f32) -> i32 {
    (height / SLICE).floor().clamp(-FARTHEST_SLICE, FARTHEST_SLICE) as i32
}

/// Compares the floors over each point of a grid.
fn find_overlaps(triangles: &[[Vec3; 3]], spacing: f32) -> Vec<Overlap> {
    let Some(first) = triangles.first() else { return Vec::new() };
    // The grid's origin is on no vertex, since a point on an edge belongs to neither triangle.
    let origin = first[0].with_y(0.0) + Vec3::new(0.013, 0.0, 0.029);
    let to_grid = Mat3::from_rotation_y(GRID_TURN);
    let mut samples = Vec::new();
    for corners in triangles {
        sample_triangle(corners.map(|corner| to_grid * (corner - origin)), spacing, &mut samples);
    }
    samples.sort_unstable();

    let mut areas = BTreeMap::<(i32, i32), f32>::new();
    for pair in samples.windows(2) {
        let (lower, upper) = (&pair[0], &pair[1]);
        if lower.point == upper.point && upper.slice - lower.slice > SAME_FLOOR {
            *areas.entry((lower.slice, upper.slice)).or_default() += spacing * spacing;
        }
    }
    areas.into_iter().map(|((lower, upper), area)| Overlap { lower, upper, area }).collect()
}

/// A floor over one point of the grid.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Sample {
    point: [i32; 2],
    slice: i32,
}

fn sample_triangle([a, b, c]: [Vec3; 3], spacing: f32, samples: &mut Vec<Sample>) {
    let bounds = Bounds::around([a, b, c]);
    for row in (bounds.min.z / spacing).ceil() as i32..=(bounds.max.z / spacing).floor() as i32 {
        let z = row as f32 * spacing;
        let strip = Polygon::slab(&[a, b, c], 2, z - spacing / 2.0, z + spacing / 2.0);
        let strip = Bounds::around(strip.points().iter().copied());
        for column in (strip.min.x / spacing).ceil() as i32..=(strip.max.x / spacing).floor() as i32 {
            let point = Vec3::new(column as f32 * spacing, 0.0, z);
            let weights = Vec3::new(turn([b, c, point]), turn([c, a, point]), turn([a, b, point]));
            if weights.min_element() > 0.0 {
                let height = weights.dot(Vec3::new(a.y, b.y, c.y)) / weights.element_sum();
                samples.push(Sample { point: [column, row], slice: slice_at(height) });
            }
        }
    }
}

/// The cuts that are worth weighing, from the lowest up. All cuts between two neighbouring heights of overlapping floor
/// part the same floors, so only the cheapest of them is one.
fn candidate_cuts(triangles: &[[Vec3; 3]], overlaps: &[Overlap], storey_price: f32) -> Vec<Cut> {
    if overlaps.is_empty() {
        return Vec::new();
    }
    let slices = slice_up(triangles);
    let area_in = |from: i32, to: i32| slices.range(from..=to).map(|(_, slice)| slice.area).sum::<f32>();
    let cut_at = |slice: i32| {
        let length = slices.get(&slice).map_or(0.0, |slice| slice.contour)
            + GRAZED_WEIGHT * area_in(slice - 1, slice)
            + HEADROOM_WEIGHT * area_in(slice - HEADROOM, slice - 2);
        Cut { slice, price: storey_price * (1.0 + HIGHEST_SURCHARGE * length / (length + LONG_CUT)) }
    };

    let heights: BTreeSet<i32> = overlaps.iter().flat_map(|overlap| [overlap.lower, overlap.upper]).collect();
    let mut cuts = Vec::new();
    for (&below, &above) in heights.iter().zip(heights.iter().skip(1)) {
        let mut best = cut_at(above);
        // A cut gets cheaper on the way down only where it has just passed under some floor.
        for (&floor, _) in slices.range(..=above).rev().take_while(|&(&floor, _)| floor - 1 > below) {
            let cut = cut_at(floor - 1);
            if cut.price < best.price * (1.0 - CLEARLY_CHEAPER) {
                best = cut;
            }
        }
        cuts.push(best);
    }
    cuts
}

/// The floor in one slice.
#[derive(Default)]
struct Slice {
    /// In m², as seen from above.
    area: f32,
    /// The length of the line along which floor passes through the slice's bottom.
    contour: f32,
}

/// Each slice that has some floor.
fn slice_up(triangles: &[[Vec3; 3]]) -> BTreeMap<i32, Slice> {
    let mut slices = BTreeMap::<i32, Slice>::new();
    for corners in triangles {
        let bounds = Bounds::around(*corners);
        let (lowest, highest) = (slice_at(bounds.min.y), slice_at(bounds.max.y));
        if lowest == highest || highest - lowest > TALLEST_TRIANGLE {
            slices.entry(lowest).or_default().area += turn(*corners) / 2.0;
            continue;
        }
        for index in lowest..=highest {
            let bottom = index as f32 * SLICE;
            let slice = slices.entry(index).or_default();
            slice.area += plan_area(Polygon::slab(corners, 1, bottom, bottom + SLICE).points());
            slice.contour += contour(*corners, bottom);
        }
    }
    slices
}

/// The length of the line along which a triangle passes through a height.
fn contour([a, b, c]: [Vec3; 3], height: f32) -> f32 {
    let crosses = |[from, to]: &[Vec3; 2]| (from.y < height) != (to.y < height);
    let crossing = |[from, to]: [Vec3; 2]| from.lerp(to, (height - from.y) / (to.y - from.y));
    let mut ends = [[a, b], [b, c], [c, a]].into_iter().filter(crosses).map(crossing);
    match (ends.next(), ends.next()) {
        (Some(one), Some(other)) => one.distance(other),
        _ => 0.0,
    }
}

/// The area of a convex outline, as seen from above.
fn plan_area(outline: &[Vec3]) -> f32 {
    let from_first = |index: usize| -> Vec2 { (outline[index] - outline[0]).xz() };
    (2..outline.len()).map(|index| from_first(index - 1).perp_dot(from_first(index)).abs() / 2.0).sum()
}

/// The slices of the best cuts, from the lowest up.
///
/// The candidates part the map into layers, and a storey is a run of layers. The best way to fill the lowest `n` layers
/// with storeys is found from the best ways to fill fewer.
fn cheapest_cuts(candidates: &[Cut], overlaps: &[Overlap]) -> Vec<i32> {
    let layers = candidates.len() + 1;
    let layer_of = |slice: i32| candidates.partition_point(|cut| cut.slice <= slice);
    let mut hidden_by = vec![Vec::new(); layers];
    for overlap in overlaps {
        hidden_by[layer_of(overlap.upper)].push(overlap);
    }

    // For each number of layers, the least cost of filling them, and the layer at which their last storey then begins.
    let mut least_cost = vec![0.0; layers + 1];
    let mut last_storey = vec![0; layers + 1];
    // The floor in each layer that is hidden by the layers so far.
    let mut hidden_in = vec![0.0; layers];
    for top in 0..layers {
        for overlap in &hidden_by[top] {
            hidden_in[layer_of(overlap.lower)] += f64::from(overlap.area);
        }
        least_cost[top + 1] = f64::INFINITY;
        let mut hidden = 0.0;
        for bottom in (0..=top).rev() {
            hidden += hidden_in[bottom];
            let price = if bottom == 0 { 0.0 } else { f64::from(candidates[bottom - 1].price) };
            let cost = least_cost[bottom] + price + hidden;
            if cost < least_cost[top + 1] {
                least_cost[top + 1] = cost;
                last_storey[top + 1] = bottom;
            }
        }
    }

    let mut cuts = Vec::new();
    let mut bottom = last_storey[layers];
    while bottom > 0 {
        cuts.push(candidates[bottom - 1].slice);
        bottom = last_storey[bottom];
    }
    cuts.reverse();
    cuts
}
