//! Gathers the places that were tried into walls.

use glam::{IVec3, Vec3};
use rustc_hash::FxHashMap;
use setpiece::vault::{Move, Refusal, VaultConfig};

use super::{
    Attempt,
    probe::{NEARLY, Probe, SHORTEST_EDGE},
};

/// Stretches of wall whose ends are this close are joined, in metres. It bridges an edge that was too short to try.
const WIDEST_JOINT: f32 = 1.5 * SHORTEST_EDGE;
/// The cosine of the most that a wall may bend. A curved one is listed as several.
const STRAIGHT: f32 = 0.94;
/// Metres by which the height or thickness may change from one place of a wall to the next.
const LIKE_SIZE: f32 = 0.12;
/// Metres by which one side of a wall may run on past the other, as at the outside of a corner.
const OVERHANG: f32 = 1.0;

/// A run of like answers along one wall. Where its two sides give like answers, they are one wall.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Wall {
    /// Its ends, at the foot of the side that `attempt` faces.
    pub ends: [Vec3; 2],
    /// The try that is nearest to its middle, with the answer.
    pub attempt: Attempt,
    /// Its greatest height, in metres. None where it could not be measured, for want of any way over.
    pub height: Option<f32>,
    /// Its greatest thickness, likewise. A ledge has none.
    pub thickness: Option<f32>,
    /// Whether the answer is the same from the far side, along half of it or more.
    pub is_two_sided: bool,
}

impl Wall {
    /// Metres from end to end.
    pub fn length(&self) -> f32 {
        self.ends[0].distance(self.ends[1])
    }

    /// Why it cannot be vaulted. None if it can.
    pub fn refusal(&self) -> Option<Refusal> {
        self.attempt.answer.err()
    }

    /// Whether it is climbed onto, and not vaulted.
    pub fn is_mantled(&self) -> bool {
        self.attempt.answer.is_ok_and(|vault| vault.kind == Move::Mantle)
    }

    fn middle(&self) -> Vec3 {
        self.ends[0].midpoint(self.ends[1])
    }
}

/// The walls, in the order of their refusals and then of their places.
pub fn gather(probes: &[Probe], config: &VaultConfig) -> Vec<Wall> {
    let mut sides: Vec<Wall> = runs(probes).iter().map(|run| side(run)).collect();
    let by_place = |a: &Wall, b: &Wall| {
        let [a, b] = [a, b].map(Wall::middle);
        a.x.total_cmp(&b.x).then(a.z.total_cmp(&b.z)).then(a.y.total_cmp(&b.y))
    };
    // The longer side stands for a wall. Of two that are as long, to the decimetre, the first by place does.
    let decimetres = |wall: &Wall| (wall.length() * 10.0).round() as u32;
    sides.sort_by(|a, b| decimetres(b).cmp(&decimetres(a)).then(by_place(a, b)));

    let mut walls: Vec<Wall> = Vec::new();
    let mut far_lengths: Vec<f32> = Vec::new();
    for side in sides {
        if let Some(index) = walls.iter().position(|wall| is_far_side(wall, &side, config)) {
            far_lengths[index] += side.length();
            walls[index].is_two_sided = far_lengths[index] >= walls[index].length() / 2.0;
        } else {
            walls.push(side);
            far_lengths.push(0.0);
        }
    }
    walls.sort_by(|a, b| {
        (a.refusal(), a.is_mantled()).cmp(&(b.refusal(), b.is_mantled())).then(by_place(a, b))
    });
    walls
}

/// Chains the probes into straight runs of like answers.
fn runs(probes: &[Probe]) -> Vec<Vec<&Probe>> {
    let next = successors(probes);
    let mut has_predecessor = vec![false; probes.len()];
    for &index in next.iter().flatten() {
        has_predecessor[index] = true;
    }
    // Chains are followed from their first probes. What is left then goes round in rings.
    let firsts = (0..probes.len()).filter(|&index| !has_predecessor[index]);
    let mut is_used = vec![false; probes.len()];
    let mut runs = Vec::new();
    for first in firsts.chain(0..probes.len()) {
        let mut run: Vec<&Probe> = Vec::new();
        let mut cursor = Some(first);
        while let Some(index) = cursor.filter(|&index| !is_used[index]) {
            let probe = &probes[index];
            if run.first().is_some_and(|start| start.attempt.facing.dot(probe.attempt.facing) < STRAIGHT) {
                runs.push(std::mem::take(&mut run));
            }
            run.push(probe);
            is_used[index] = true;
            cursor = next[index];
        }
        if !run.is_empty() {
            runs.push(run);
        }
    }
    runs
}

/// For each probe, the one that goes on along the same wall with a like answer.
fn successors(probes: &[Probe]) -> Vec<Option<usize>> {
    let cell_of = |point: Vec3| (point / WIDEST_JOINT).floor().as_ivec3();
    let mut beginning_in = FxHashMap::<IVec3, Vec<usize>>::default();
    for (index, probe) in probes.iter().enumerate() {
        beginning_in.entry(cell_of(probe.ends[0])).or_default().push(index);
    }
    let successor = |index: usize| {
        let end = probes[index].ends[1];
        let gap = |other: usize| probes[other].ends[0].distance(end);
        let cells = (0..27).map(|cell| cell_of(end) + IVec3::new(cell % 3, cell / 3 % 3, cell / 9) - 1);
        let near = cells.filter_map(|cell| beginning_in.get(&cell)).flatten().copied();
        near.filter(|&other| {
            other != index && gap(other) <= WIDEST_JOINT && are_alike(&probes[index], &probes[other])
        })
        .min_by(|&a, &b| gap(a).total_cmp(&gap(b)))
    };
    (0..probes.len()).map(successor).collect()
}

fn are_alike(one: &Probe, other: &Probe) -> bool {
    let is_like_size = match (one.measure, other.measure) {
        // A level wall on a slope changes its height over the ground, and one that follows the slope changes its top's.
        (Some(one), Some(other)) => {
            (one.height - other.height).abs().min((one.top.y - other.top.y).abs()) <= LIKE_SIZE
                && (one.thickness - other.thickness).abs() <= LIKE_SIZE
        }
        _ => true,
    };
    is_like_size
        && one.attempt.answer.map(|vault| vault.kind) == other.attempt.answer.map(|vault| vault.kind)
        && one.attempt.facing.dot(other.attempt.facing) >= STRAIGHT
}

/// One side of a wall, from a run that is not empty.
fn side(run: &[&Probe]) -> Wall {
    let measures = || run.iter().filter_map(|probe| probe.measure);
    Wall {
        ends: [run[0].ends[0], run[run.len() - 1].ends[1]],
        attempt: run[run.len() / 2].attempt,
        height: measures().map(|vault| vault.height).reduce(f32::max),
        thickness: measures()
            .filter(|vault| vault.kind == Move::Vault)
            .map(|vault| vault.thickness)
            .reduce(f32::max),
        is_two_sided: false,
    }
}

/// Whether a side lies back to back with a wall that is no shorter, and gives a like answer.
fn is_far_side(wall: &Wall, side: &Wall, config: &VaultConfig) -> bool {
    if wall.refusal() != side.refusal()
        || wall.is_mantled() != side.is_mantled()
        || wall.attempt.facing.dot(side.attempt.facing) > -STRAIGHT
    {
        return false;
    }
    let along = (wall.ends[1] - wall.ends[0]).normalize_or_zero();
    let metres_along = |point: Vec3| (point - wall.ends[0]).dot(along);
    let offset = side.middle() - (wall.ends[0] + along * metres_along(side.middle()));
    let thickness = wall.thickness.unwrap_or(config.max_thickness + NEARLY);
    (0.0..=wall.length()).contains(&metres_along(side.middle()))
        && side.ends.iter().all(|&end| (-OVERHANG..=wall.length() + OVERHANG).contains(&metres_along(end)))
        && (-NEARLY..=thickness + NEARLY).contains(&offset.dot(wall.attempt.facing))
        && offset.y.abs() <= config.max_height
}
