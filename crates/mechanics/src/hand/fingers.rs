//! Curls the fingers, round a load if there is one.
//!
//! Each joint's motor is set to the angle at which its finger would just touch the load. Motors that
//! simply pushed would sink the light fingers into it, and ones that listened to contacts would shake.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::{Anatomy, Drive, HandConfig, Phalanx};
use crate::{curves::elapsed, world::Placement};

/// How far the fingers of an open hand are bent, and how far they close in a second, as shares of a fist.
const AT_EASE: f32 = 0.06;
const CLOSING_RATE: f32 = 6.0;
/// The shares of a step's closing that are tried. The last ones open a finger that was already in the load.
const TRIES: [f32; 5] = [1.0, 0.3, 0.0, -0.3, -1.0];
/// The points of a bone that are kept out of the load, from its hinge at 1 to its tip at -1.
const PROBES: [f32; 4] = [0.5, 0.0, -0.5, -1.0];
/// The share of a finger's radius that is kept clear. The rest is its squeeze.
const CLEARANCE: f32 = 0.95;
/// The share of its strength that a limp finger keeps, or it would swing for ever.
const LIMP_TONE: f32 = 0.01;

/// How far each of a hand's joints is bent, as a share of a fist.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct Curls([f32; 14]);

/// What fingers close on.
#[derive(Debug, Clone, Copy)]
pub struct CurlInput<'a> {
    /// The hand.
    pub anatomy: Anatomy,
    /// Its [`Anatomy::phalanges`].
    pub phalanges: &'a [Phalanx],
    /// Where its palm is.
    pub palm: Placement,
    /// From 0 for open to 1 for a fist.
    pub grip: f32,
}

impl Curls {
    /// Closes or opens each finger. `gap_to_load` gives the metres from a point to what the hand holds.
    pub fn step(&mut self, input: &CurlInput, seconds: f32, gap_to_load: impl Fn(Vec3) -> f32) {
        let stride = CLOSING_RATE * elapsed(seconds);
        let clearance = input.anatomy.finger_radius() * CLEARANCE;
        for index in 0..input.phalanges.len().min(self.0.len()) {
            let before = self.0[index];
            for share in TRIES {
                self.0[index] = (before + share * stride).min(input.grip).clamp(AT_EASE, 1.0);
                if self.is_clear(input, index, |point| gap_to_load(point) > clearance) {
                    break;
                }
            }
        }
    }

    /// Whether a bone, and those beyond it in its finger, are clear of the load.
    fn is_clear(&self, input: &CurlInput, first: usize, is_free: impl Fn(Vec3) -> bool) -> bool {
        let root = input.phalanges[..=first].iter().rposition(|phalanx| phalanx.is_root).unwrap_or(0);
        let mut bone = input.palm;
        for (index, (phalanx, &curl)) in input.phalanges.iter().zip(&self.0).enumerate().skip(root) {
            if phalanx.is_root && index > root {
                break;
            }
            bone = phalanx.placement(bone, curl);
            if index >= first
                && !PROBES.iter().all(|&along| is_free(bone.transform_point(phalanx.to_hinge * along)))
            {
                return false;
            }
        }
        true
    }

    /// The radians that each joint's motor is set to.
    pub fn angles(&self, phalanges: &[Phalanx]) -> impl Iterator<Item = f32> {
        phalanges.iter().zip(self.0).map(|(phalanx, curl)| phalanx.fist_angle * curl)
    }

    /// The most torque of each joint's motor, in newton metres.
    pub fn torque(config: &HandConfig, anatomy: &Anatomy, drive: &Drive) -> f32 {
        config.finger_torque * anatomy.size * drive.vigour.max(LIMP_TONE)
    }
}
