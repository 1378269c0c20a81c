//! What is drawn of a vault or a mantle at one moment.

use glam::{FloatExt, Vec2, Vec3};

use super::{Clip, Move};
use crate::Side;
use crate::curves::turn_between;

/// Where a vaulter is at one moment.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Pose {
    /// Which move they are in.
    pub kind: Move,
    /// The model's origin. It may be under the obstacle's top, since the legs are tucked up.
    pub root: Vec3,
    /// Their yaw.
    pub facing: f32,
    /// Where a first-person camera goes.
    pub eyes: Vec3,
    /// Where it goes with its motion turned right down: the levellest way that clears the obstacle.
    pub steady_eyes: Vec3,
    /// Radians by which it nods towards the hands, and leans to the left.
    pub tilt: Vec2,
    /// For a vault, the index of the clip in the [`Style`](super::Style).
    pub clip: usize,
    /// Seconds into it.
    pub clip_time: f32,
    /// The hand's target. In a mantle it is the left's.
    pub hand: Vec3,
    /// The right hand's, in a mantle.
    pub other_hand: Option<Vec3>,
    /// How much the hands are on them, from 0 to 1.
    pub hand_weight: f32,
}

impl Pose {
    /// Where the left wrist and the right go, for those that are planted. The clips are the style's.
    pub fn wrists(&self, clips: &[Clip]) -> [Option<Vec3>; 2] {
        let hands = match (self.kind, clips.get(self.clip).map(|clip| clip.side)) {
            (Move::Mantle, _) => [Some(self.hand), self.other_hand],
            (Move::Vault, Some(Side::Left)) => [Some(self.hand), None],
            (Move::Vault, Some(Side::Right)) => [None, Some(self.hand)],
            (Move::Vault, None) => [None; 2],
        };
        hands.map(|hand| Some(hand? + Vec3::Y * Clip::WRIST_HEIGHT))
    }

    /// The pose part of the way to a later one, for drawing between steps.
    pub fn lerp(&self, later: &Self, share: f32) -> Self {
        Self {
            kind: later.kind,
            root: self.root.lerp(later.root, share),
            facing: self.facing + turn_between(self.facing, later.facing) * share,
            eyes: self.eyes.lerp(later.eyes, share),
            steady_eyes: self.steady_eyes.lerp(later.steady_eyes, share),
            tilt: self.tilt.lerp(later.tilt, share),
            clip: later.clip,
            clip_time: self.clip_time.lerp(later.clip_time, share),
            hand: self.hand.lerp(later.hand, share),
            other_hand: later.other_hand.map(|hand| self.other_hand.unwrap_or(hand).lerp(hand, share)),
            hand_weight: self.hand_weight.lerp(later.hand_weight, share),
        }
    }
}
