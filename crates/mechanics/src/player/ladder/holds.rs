//! Where a climber's hands and feet are. It depends only on their height, so it runs backwards on the way down.
//!
//! The left foot and the right hand stay on their rungs while the body rises by one stride, and the other two limbs
//! go up by two strides. Then the pairs change places.

use std::f32::consts::PI;

use glam::{FloatExt, Vec3};

use super::Climb;
use crate::{
    Side,
    curves::ramp,
    player::{Motion, Player, PlayerConfig},
};

/// The stride that suits a climber, as a share of their height. The real one is the nearest whole number of rungs.
const STRIDE: f32 = 0.17;
/// How far along the ladder a hand is from the opposite foot, as a share of the climber's height.
const HAND_OVER_FOOT: f32 = 0.7;
/// How far a hand and a foot are from the middle of the body, as shares of the climber's height.
const HAND_SPREAD: f32 = 0.11;
const FOOT_SPREAD: f32 = 0.065;
/// How far a travelling limb swings out from the rungs, as a share of the climber's height.
const SWING: f32 = 0.045;
/// How far past the ladder's end a limb would have to be for its grip to be gone, as a share of the climber's height.
const LETTING_GO: f32 = 0.35;

/// Where a climber's limbs are, in the world. Each pair is the left and then the right.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct LadderHolds {
    /// The middle of each palm's grip.
    pub hands: [Vec3; 2],
    /// The ball of each foot.
    pub feet: [Vec3; 2],
    /// The level direction that the climber faces.
    pub facing: Vec3,
    /// The direction up the ladder. Lean the body along it, or the hands do not reach a ladder that leans.
    pub up: Vec3,
    /// From 1 to 0 as the shoulders rise past the top rung, where the hands stay. Blend their IK out by it.
    pub hand_grip: f32,
    /// From 1 to 0 as the feet hang under the lowest rung, where their holds stay.
    pub foot_grip: f32,
}

/// The rungs of one ladder, as one climber uses them. They are numbered from 0 at the ladder's foot.
struct Rungs<'a> {
    climb: &'a Climb,
    /// Metres along the ladder from one to the next.
    spacing: f32,
    last: f32,
    /// How many the body rises by while a limb is planted.
    stride: f32,
    /// The number of the one that the bottom of the body is at, with a fraction.
    climbed: f32,
    /// Metres that a travelling limb swings out by.
    swing: f32,
}

impl Rungs<'_> {
    /// The hold of a limb that moves with one of the feet, `above` rungs over it and `aside` metres to the right.
    fn hold(&self, foot: Side, above: f32, aside: f32) -> Vec3 {
        let delay = if foot == Side::Left { 0.0 } else { 1.0 };
        let cycles = (self.climbed / self.stride - delay) / 2.0;
        let planted_on = (2.0 * cycles.floor() + delay + 1.0) * self.stride + above;
        let [from, to] =
            [planted_on, planted_on + 2.0 * self.stride].map(|rung| rung.min(self.last).max(0.0));
        let travelled = ramp(0.5, 1.0, cycles - cycles.floor());

        let ladder = &self.climb.ladder;
        let outward = self.climb.right().cross(ladder.up());
        let swing = self.swing * (PI * travelled).sin() * (to - from) / (2.0 * self.stride);
        let along_the_rung = (self.climb.lane + aside).min(ladder.width / 2.0).max(-ladder.width / 2.0);
        let middle = ladder.foot + ladder.up() * from.lerp(to, travelled) * self.spacing;
        middle + self.climb.right() * along_the_rung + outward * swing
    }
}

impl Player {
    /// Where their hands and feet are at the last step. None unless they are on a ladder.
    pub fn ladder_holds(&self, config: &PlayerConfig) -> Option<LadderHolds> {
        self.ladder_holds_at(config, self.character.feet())
    }

    /// The same for a body whose feet are somewhere else, such as where it is [drawn](Self::drawn) between steps.
    pub fn ladder_holds_at(&self, config: &PlayerConfig, feet: Vec3) -> Option<LadderHolds> {
        /// The share of a spacing by which rounding may leave a ladder short of its top rung.
        const ROUNDING: f32 = 0.01;
        let Motion::Climbing(climb) = &self.motion else { return None };
        let ladder = &climb.ladder;
        let height = config.character.height;
        let spacing = config.rung_spacing;
        let up = ladder.up();
        let length = ladder.height / up.y;
        let climbed = (feet.y - ladder.foot.y) / up.y;
        let rungs = Rungs {
            climb,
            spacing,
            last: (length / spacing + ROUNDING).floor(),
            stride: (STRIDE * height / spacing).round().max(1.0),
            climbed: climbed / spacing,
            swing: SWING * height,
        };
        let hand_over_foot = (HAND_OVER_FOOT * height / spacing).round();
        let hands_past_the_top = climbed + HAND_OVER_FOOT * height - length;
        Some(LadderHolds {
            hands: Side::BOTH
                .map(|side| rungs.hold(side.other(), hand_over_foot, side.sign() * HAND_SPREAD * height)),
            feet: Side::BOTH.map(|side| rungs.hold(side, 0.0, side.sign() * FOOT_SPREAD * height)),
            facing: climb.facing(),
            up,
            hand_grip: 1.0 - ramp(0.0, LETTING_GO * height, hands_past_the_top),
            foot_grip: 1.0 - ramp(0.0, LETTING_GO * height, -climbed - rungs.stride * spacing),
        })
    }
}
