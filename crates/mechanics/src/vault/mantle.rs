//! The probes of one take-off for a mantle, in order: over the lip, the hands, a place to stand, and the body's way.

use glam::Vec3;

use super::{
    Move, Refusal, Vault,
    crossing::{HAND_DROP, Line, PALM},
    sensor::{GROUND, PROBE, SLACK, Sensor},
};
use crate::{
    Side,
    world::{Capsule, Hit, Purpose},
};

/// Metres past the face at which the hands are tried. The later ones are for a lip that is rounded or set back.
const HAND_DEPTHS: [f32; 3] = [0.08, 0.2, 0.32];
/// Metres from the body's line to each hand: the best place, and the nearest that will do.
const HAND_SPREADS: [f32; 2] = [0.24, 0.12];
/// How far past the lip the feet are put, as shares of the radius, from the best to the least that holds.
const FOOTINGS: [f32; 3] = [1.5, 1.0, 0.6];

impl Sensor<'_> {
    /// The probes begin over the highest ledge. They begin again a body lower, for a ledge under a lintel or a shelf.
    pub(super) fn mantle(&mut self, mut line: Line) -> Result<Vault, Refusal> {
        let mut refusal = Refusal::TooHigh;
        loop {
            match self.mantle_from(&line) {
                Ok(vault) => return Ok(vault),
                Err(reason) if refusal == Refusal::TooHigh => refusal = reason,
                Err(_) => {}
            }
            line.over -= (self.config.height - 2.0 * (PROBE + SLACK)).max(PROBE);
            if line.over < self.config.min_mantle {
                return Err(refusal);
            }
        }
    }

    fn mantle_from(&mut self, line: &Line) -> Result<Vault, Refusal> {
        let open = self.stage(|sensor| sensor.over_the_lip(line))?;
        let hands = self.stage(|sensor| sensor.handholds(line, open))?;
        let height = line.height(hands[0].point.midpoint(hands[1].point));
        if height < self.config.min_mantle - SLACK {
            return self.stage(|_| Err(Refusal::TooLow));
        }
        let lip = line.depth(hands[0].point) - HAND_DEPTHS[0];
        let mut refusal = Refusal::NoLanding;
        for footing in FOOTINGS {
            let depth = lip + footing * self.config.radius;
            let way = match depth < open {
                true => self.stage(|sensor| sensor.stand_at(line, depth, hands)),
                false => Err(Refusal::NoRoom),
            };
            match way {
                Ok(vault) => return Ok(vault),
                Err(reason) => refusal = refusal.max(reason),
            }
        }
        Err(refusal)
    }

    /// How many metres past the face the way is open, at the height that the probes drop from.
    fn over_the_lip(&mut self, line: &Line) -> Result<f32, Refusal> {
        let farthest = HAND_DEPTHS[2] + FOOTINGS[0] * self.config.radius;
        let ball = Capsule::upright(line.take_off + Vec3::Y * line.over, PROBE, 0.0);
        match self.cast(ball, line.across, line.distance + farthest, Purpose::Moving) {
            None => Ok(farthest + PROBE),
            Some(hit) if line.depth(hit.point) < PALM => Err(Refusal::TooHigh),
            Some(hit) => Ok(line.depth(hit.point)),
        }
    }

    /// The top at some metres past the face and to the right. A fall as far as the feet is no top.
    fn top_at(&mut self, line: &Line, depth: f32, aside: f32) -> Option<Hit> {
        let from = line.at(depth, line.over + PROBE) + line.across.cross(Vec3::Y) * aside;
        let reach = line.over + PROBE - self.config.min_height.min(self.config.min_mantle) / 2.0;
        self.cast(Capsule::ball(from, 0.0), Vec3::NEG_Y, reach, Purpose::Vaulting)
            .filter(|hit| hit.distance > 0.0)
    }

    /// The left hand's place, and the right's.
    fn handholds(&mut self, line: &Line, open: f32) -> Result<[Hit; 2], Refusal> {
        let mut refusal = Refusal::NoHandhold;
        for depth in HAND_DEPTHS.into_iter().filter(|&depth| depth < open) {
            for spread in HAND_SPREADS {
                let mut hold = |aside| self.top_at(line, depth, aside).filter(|hit| hit.normal.y >= GROUND);
                let Some((left, right)) = hold(-spread).and_then(|left| Some((left, hold(spread)?))) else {
                    continue;
                };
                if line.height(left.point.midpoint(right.point)) > self.config.max_height + SLACK {
                    refusal = Refusal::TooHigh;
                } else if (left.point.y - right.point.y).abs() <= HAND_DROP {
                    return Ok([left, right]);
                }
            }
        }
        Err(refusal)
    }

    /// The mantle that ends some metres past the face.
    fn stand_at(&mut self, line: &Line, depth: f32, [left, right]: [Hit; 2]) -> Result<Vault, Refusal> {
        let lip = left.point.midpoint(right.point);
        let is_the_ledge = |hit: &Hit| hit.normal.y >= GROUND && (hit.point.y - lip.y).abs() <= HAND_DROP;
        // A ledge that slopes up may pass over where the probes began.
        let from_above = Line { over: line.height(lip) + HAND_DROP, ..*line };
        let ground = self.top_at(&from_above, depth, 0.0).filter(is_the_ledge).ok_or(Refusal::NoLanding)?;
        let top = if ground.point.y > lip.y { ground.point } else { lip };
        let landing = self.room(ground.point, self.config.radius * (1.0 / ground.normal.y - 1.0), top.y)?;
        let mut vault = Vault {
            kind: Move::Mantle,
            take_off: line.take_off,
            across: line.across,
            distance: line.distance,
            top,
            height: line.height(lip),
            lift: 0.0,
            thickness: depth,
            hand: left.point,
            side: Side::Left,
            other_hand: Some(right.point),
            landing,
            landing_height: line.height(landing),
            surface: ground.surface,
        };
        self.way_over(line, &mut vault).map(|()| vault)
    }
}
