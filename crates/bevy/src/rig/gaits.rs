//! Blends a rig's loops by its posture and its speed.

use bevy::prelude::*;
use setpiece::curves::damping;

use super::{Posture, Rig, RigPose, Rigged};

/// How quickly one gait gives way to another, in 1/s.
const GAIT_BLEND: f32 = 12.0;
/// A gait of less weight than this is not sampled.
const UNSEEN: f32 = 0.005;

#[derive(Default)]
pub struct Gaits {
    weights: Vec<f32>,
    /// Strides, which every moving gait shares, so that their feet agree; and seconds, for the others.
    strides: f32,
    seconds: f32,
}

impl Gaits {
    /// Moves the weights towards the two gaits of the posture that are nearest in speed.
    fn weigh(&mut self, rig: &Rig, wish: &RigPose, seconds: f32) {
        let has_posture = rig.gaits.iter().any(|gait| gait.posture == wish.posture);
        let posture = if has_posture { wish.posture } else { Posture::Upright };
        let speeds = || rig.gaits.iter().filter(|gait| gait.posture == posture).map(|gait| gait.speed);
        let slower = speeds().filter(|&speed| speed <= wish.speed).reduce(f32::max);
        let faster = speeds().filter(|&speed| speed > wish.speed).reduce(f32::min);
        let share_of_faster = match (slower, faster) {
            (Some(slower), Some(faster)) => (wish.speed - slower) / (faster - slower),
            (None, _) => 1.0,
            (_, None) => 0.0,
        };
        for (gait, weight) in rig.gaits.iter().zip(&mut self.weights) {
            let wanted = match Some(gait.speed) {
                _ if gait.posture != posture => 0.0,
                speed if speed == slower => 1.0 - share_of_faster,
                speed if speed == faster => share_of_faster,
                _ => 0.0,
            };
            *weight = weight.lerp(wanted, damping(GAIT_BLEND, seconds));
        }
    }

    pub fn play(
        &mut self,
        rig: &Rig,
        rigged: &Rigged,
        wish: &RigPose,
        animations: &Assets<AnimationClip>,
        seconds: f32,
        pose: &mut [Transform],
    ) {
        self.weights.resize(rigged.gaits.len(), 0.0);
        // A vault stops the character, and the gait that it ends in is the one that it began in. A mantle ends at rest.
        if wish.vault.is_none_or(|vault| vault.other_hand.is_some() && vault.hand_weight > 0.0) {
            self.weigh(rig, wish, seconds);
        }
        let (mut total_weight, mut stride) = (0.0, 0.0);
        for ((gait, handle), &weight) in rig.gaits.iter().zip(&rigged.gaits).zip(&self.weights) {
            let Some(clip) = animations.get(handle).filter(|clip| weight > UNSEEN && clip.duration() > 0.0)
            else {
                continue;
            };
            let time = if gait.speed > 0.0 {
                self.strides * clip.duration()
            } else {
                self.seconds % clip.duration()
            };
            total_weight += weight;
            stride += weight * gait.speed * clip.duration();
            rigged.skeleton.blend(pose, clip, time, weight / total_weight);
        }
        if stride > 0.0 {
            self.strides = (self.strides + wish.speed * seconds * total_weight / stride).fract();
        }
        self.seconds = (self.seconds + seconds) % 3600.0;
    }
}
