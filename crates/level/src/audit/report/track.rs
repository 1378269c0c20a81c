//! The bot's track, cut where it leaves a storey or is teleported, and thinned to what a plan can show.

use std::ops::Range;

use glam::{Vec3, Vec3Swizzles};
use setpiece::automap::Automap;

use crate::play::STEP;

/// Metres by which the thinned track may be from the played one at any moment.
const TOLERANCE: f32 = 0.15;
/// The most steps between two points that are kept. It bounds the work of thinning.
const LONGEST_STRIDE: usize = 256;
/// No fall or throw goes this many metres over the ground in one step.
const FARTHEST_MOVE: f32 = 2.5;
/// A move of this many metres is a teleport too, if the moves before and after it are under half as long.
const SUDDEN_MOVE: f32 = 0.5;
/// Steps in one second. A shorter stay in another storey, such as the top of a jump, is not shown there.
const SHORTEST_STAY: usize = (1.0 / STEP) as usize;

/// A part of the track that is drawn as one line.
pub struct Piece {
    /// The storey in whose panel it is drawn.
    pub storey: usize,
    /// The steps that are kept, each with where the feet were.
    pub points: Vec<(usize, Vec3)>,
}

/// Cuts a track, which has the feet at each step, into its pieces in the order of play.
pub fn pieces(track: &[Vec3], map: &Automap) -> Vec<Piece> {
    let storeys = storeys_along(track, map);
    let mut pieces = Vec::new();
    let mut first = 0;
    for step in 1..=track.len() {
        let breaks_off = step == track.len() || is_teleport(track, step);
        if breaks_off || storeys[step] != storeys[first] {
            // A line that goes on in another panel ends where it begins there.
            let end = if breaks_off { step } else { step + 1 };
            pieces.push(Piece { storey: storeys[first], points: thin(track, first..end) });
            first = step;
        }
    }
    pieces
}

/// The storey in which each step is shown.
fn storeys_along(track: &[Vec3], map: &Automap) -> Vec<usize> {
    let storey_of = |feet: &Vec3| map.storeys.iter().skip(1).filter(|storey| storey.bottom <= feet.y).count();
    let mut storeys: Vec<usize> = track.iter().map(storey_of).collect();
    let mut arrival = 0;
    for step in 1..storeys.len() {
        let storey = storeys[step];
        if storey == storeys[step - 1] {
            continue;
        }
        if arrival > 0 && step - arrival < SHORTEST_STAY && storeys[arrival - 1] == storey {
            storeys[arrival..step].fill(storey);
        }
        arrival = step;
    }
    storeys
}

/// Whether the feet came to where they are at a step by a teleporter.
fn is_teleport(track: &[Vec3], step: usize) -> bool {
    let metres_to = |end: usize| match track.get(end) {
        Some(feet) if end > 0 => feet.xz().distance(track[end - 1].xz()),
        _ => 0.0,
    };
    let metres = metres_to(step);
    let neighbours = metres_to(step - 1).max(metres_to(step + 1));
    metres > FARTHEST_MOVE || (metres > SUDDEN_MOVE && neighbours < metres / 2.0)
}

/// Keeps only the steps between which the feet go straight and evenly, so that a wait still shows as one.
fn thin(track: &[Vec3], steps: Range<usize>) -> Vec<(usize, Vec3)> {
    let mut from = steps.start;
    let mut kept = vec![(from, track[from])];
    for to in steps.start + 1..steps.end {
        let next = to + 1;
        if next == steps.end || next - from > LONGEST_STRIDE || !is_even(&track[from..=next]) {
            kept.push((to, track[to]));
            from = to;
        }
    }
    kept
}

/// Whether a steady move from the first of some points to the last passes each at its time, as seen from above.
fn is_even(points: &[Vec3]) -> bool {
    let last = points.len() - 1;
    points.iter().enumerate().all(|(index, point)| {
        let steady = points[0].lerp(points[last], index as f32 / last as f32);
        steady.xz().distance(point.xz()) <= TOLERANCE
    })
}
