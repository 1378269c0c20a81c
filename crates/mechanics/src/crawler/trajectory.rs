//! The arc of a leap or a pounce, and the check that the ball fits along it.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::ball::Ball;
use crate::world::Bounds;

/// An arc is checked as this many straight casts.
pub const CHORDS: u32 = 8;
/// The lifts that are tried, as shares of the level distance. The highest looks best, and the others fit under
/// a ceiling.
const LIFTS: [f32; 3] = [0.2, 0.08, 0.0];

/// A parabola that a crawler's centre flies along. It is the same in both directions.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Trajectory {
    pub from: Vec3,
    pub to: Vec3,
    /// Metres by which its middle is above the straight line.
    pub lift: f32,
}

impl Trajectory {
    pub fn straight(from: Vec3, to: Vec3) -> Self {
        Self { from, to, lift: 0.0 }
    }

    /// The highest arc between two places along which the ball fits, with some metres to spare.
    pub fn find(from: Vec3, to: Vec3, spare: f32, ball: Ball) -> Option<Self> {
        let level_distance = (to - from).with_y(0.0).length();
        let mut arcs = LIFTS.into_iter().map(|share| Self { from, to, lift: share * level_distance });
        arcs.find(|arc| arc.is_clear(spare, ball))
    }

    /// The place at a share of the way, from 0 to 1.
    pub fn at(&self, share: f32) -> Vec3 {
        self.from.lerp(self.to, share) + Vec3::Y * 4.0 * self.lift * share * (1.0 - share)
    }

    /// Metres between its ends.
    pub fn length(&self) -> f32 {
        self.from.distance(self.to)
    }

    pub fn bounds(&self) -> Bounds {
        let lift = Vec3::Y * self.lift;
        Bounds::around([self.from, self.to, self.from + lift, self.to + lift])
    }

    /// Whether the ball fits all along it, with some metres to spare.
    pub fn is_clear(&self, spare: f32, ball: Ball) -> bool {
        let chords = if self.lift == 0.0 { 1 } else { CHORDS };
        // The parabola bulges this far from each chord, so a ball that is so much larger covers the true curve.
        let bulge = self.lift.abs() / (chords * chords) as f32;
        for chord in 0..chords {
            let start = self.at(chord as f32 / chords as f32);
            let end = self.at((chord + 1) as f32 / chords as f32);
            if ball.cast_of(ball.radius + spare + bulge, start, end - start).is_some() {
                return false;
            }
        }
        true
    }
}
