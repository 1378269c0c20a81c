//! A part's way to its slot: a cubic Bézier curve whose two inner points are chosen to keep it clear.

use glam::{Quat, Vec3};
use serde::{Deserialize, Serialize};

use super::Part;
use crate::{
    curves::{bezier, ramp},
    directions::direction,
    saved::sane,
    world::{Capsule, Placement, Purpose, SurfaceId, World},
};

/// How many pieces a curve is tried in, and how many ways into the slot are tried.
const PIECES: u8 = 16;
const WAYS: usize = 40;

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Flight {
    /// Of the part's centre.
    #[serde(deserialize_with = "sane")]
    curve: [Vec3; 4],
    #[serde(deserialize_with = "sane")]
    turns: [Quat; 2],
}

impl Flight {
    /// The lowest and most direct curve along which the part's tips cross nothing; or else the one on which they
    /// cross least, and nearest to the slot, where a peg must go into its hole.
    pub fn plan(
        part: &Part,
        ends: [Placement; 2],
        base: Placement,
        own: SurfaceId,
        world: &dyn World,
    ) -> Self {
        let [from, to] = ends.map(|end| end.position + end.rotation * part.centre());
        let span = from.distance(to).max(part.radius());
        let natural =
            (to.with_y(0.0).normalize_or_zero() + (from - to).with_y(0.0) / span * 0.3 + Vec3::Y * 0.7)
                .normalize();
        let mut ways: [Vec3; WAYS + 1] =
            std::array::from_fn(|i| if i == WAYS { natural } else { direction(i, WAYS) });
        ways.sort_unstable_by(|a, b| b.dot(natural).total_cmp(&a.dot(natural)));
        let flight = |way: Vec3, [rise, lead]: [f32; 2]| {
            let raised = from.with_y(from.y.max(to.y)) + Vec3::Y * span * rise;
            Self { curve: [from, raised, to + way * span * lead, to], turns: ends.map(|end| end.rotation) }
        };
        let mut best = (f32::MAX, flight(natural, [0.35, 0.5]));
        for sizes in [[0.35, 0.5], [0.9, 0.9], [0.15, 1.1], [1.8, 1.8]] {
            for tried in ways.map(|way| flight(way, sizes)) {
                let harm = tried.harm(part, base, own, best.0, world);
                if harm < best.0 * 0.9 {
                    best = (harm, tried);
                }
                if harm < 0.05 {
                    return best.1;
                }
            }
        }
        best.1
    }

    /// The sum, over its crossings, of the square of how many radii from the slot each is. It stops at `most`.
    fn harm(&self, part: &Part, base: Placement, own: SurfaceId, most: f32, world: &dyn World) -> f32 {
        let place = |piece: u8, tip: Vec3| {
            let at = self.along(part, f32::from(piece) / f32::from(PIECES));
            base.position + base.rotation * (at.position + at.rotation * tip.lerp(part.centre(), 0.06))
        };
        let mut harm = 0.0;
        for (piece, tip) in (0..PIECES)
            .rev()
            .flat_map(|piece| part.tips.iter().copied().chain([part.centre()]).map(move |tip| (piece, tip)))
        {
            let (from, (way, length)) =
                (place(piece, tip), (place(piece + 1, tip) - place(piece, tip)).normalize_and_length());
            if let Some(hit) = world.cast(Capsule::ball(from, 0.0), way, length, Purpose::Moving.but(own)) {
                harm += (hit.point.distance(place(PIECES, tip)) / part.radius().max(1e-6)).powi(2);
            }
            if harm >= most {
                break;
            }
        }
        harm
    }

    /// After a share of its time.
    pub fn at(&self, part: &Part, share: f32) -> Placement {
        self.along(part, ramp(0.0, 1.0, share))
    }

    /// It turns only while it is clear of both the bench and the slot.
    fn along(&self, part: &Part, t: f32) -> Placement {
        let rotation = self.turns[0].slerp(self.turns[1], ramp(0.08, 0.75, t));
        Placement { position: bezier(self.curve, t) - rotation * part.centre(), rotation }
    }
}
