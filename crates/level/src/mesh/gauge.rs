//! Keeps a sheet near the real floor.
//!
//! Each face carries an estimate of its error, to which each edit adds its own change. The floor itself is
//! probed only when that sum passes the tolerance.

use glam::Vec3;

/// Metres between the points at which a triangle is compared with the real floor.
const PROBE_SPACING: f32 = 0.6;
const MOST_PROBES_ACROSS: f32 = 8.0;
/// A smaller change leaves the surface as it was, in metres.
const NO_CHANGE: f32 = 0.003;

pub struct Gauge<'a> {
    /// How far a point is above or below the real floor.
    pub error: &'a (dyn Fn(Vec3) -> f32 + Sync),
    pub tolerance: f32,
}

impl Gauge<'_> {
    /// The error after an edit, when it is within the tolerance. `likely_worst` is probed first. Each triangle says
    /// whether its last side, back to its first corner, is also another's, and so need not be probed twice.
    pub fn check(
        &self,
        before: f32,
        change: f32,
        likely_worst: impl Iterator<Item = Vec3>,
        mut triangles: impl Iterator<Item = ([Vec3; 3], bool)>,
    ) -> Option<f32> {
        if change < NO_CHANGE || before + change <= self.tolerance {
            return Some(before + change);
        }
        let worst = self.worst(0.0, likely_worst)?;
        triangles
            .try_fold(worst, |worst, (triangle, is_shared)| self.worst(worst, probes(triangle, is_shared)))
    }

    fn worst(&self, so_far: f32, points: impl Iterator<Item = Vec3>) -> Option<f32> {
        points
            .map(self.error)
            .try_fold(so_far, |worst, error| (error <= self.tolerance).then_some(worst.max(error)))
    }
}

/// Rows run across the two longer sides, so that a thin triangle takes few probes.
fn probes([a, b, c]: [Vec3; 3], skips_last_side: bool) -> impl Iterator<Item = Vec3> {
    let opposite = Vec3::new(b.distance(c), c.distance(a), a.distance(b));
    let turns = opposite.min_position();
    let [a, b, c] = [[a, b, c], [b, c, a], [c, a, b]][turns];
    let [skips_right, skips_last_row, skips_left] = [0, 1, 2].map(|own| skips_last_side && turns == own);
    let parts = |length: f32| (length / PROBE_SPACING).min(MOST_PROBES_ACROSS) as u32 + 1;
    let rows = parts(opposite.max_element()).max(2);
    (1..rows + u32::from(!skips_last_row)).flat_map(move |row| {
        let share = row as f32 / rows as f32;
        let (left, right, across) =
            (a.lerp(b, share), a.lerp(c, share), parts(opposite.min_element() * share));
        let [first, after] = [skips_left, skips_right].map(|skips| u32::from(skips || row == rows));
        (first..across + 1 - after).map(move |i| left.lerp(right, i as f32 / across as f32))
    })
}
