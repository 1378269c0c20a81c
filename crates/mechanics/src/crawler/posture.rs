//! How a crawler holds itself. None of this moves the ball that collides.

use glam::{Quat, Vec3};
use serde::{Deserialize, Serialize};

use super::{CrawlerConfig, Leg, body::Body};
use crate::curves::damping;

/// How quickly the body takes up a posture, in 1/s. It is most of the way there in a sixth of a second.
const QUICKNESS: f32 = 11.0;
/// The share of its height below which it does not press itself, so that its belly stays off the surface.
const LOWEST: f32 = 0.5;

/// What a crawler's body is doing, for a pose or a sound to be chosen by.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "bevy_reflect", derive(bevy_reflect::Reflect))]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Posture {
    /// It walks or stands at its usual height.
    #[default]
    Crawl,
    /// It creeps low, on its way to an ambush.
    Stalk,
    /// It lies flat and still, because it is watched.
    Freeze,
    /// It stands tall, and turns to a noise.
    Listen,
    /// It gathers itself for a leap.
    Crouch,
    /// It is in the air between two surfaces.
    Leap,
    /// It stands on its hind legs with its forelegs raised, and is about to pounce.
    Rear,
    /// It is in the air, with its forelegs out to its prey.
    Pounce,
    /// It lies sprawled after a miss.
    Recover,
}

impl Posture {
    /// How far the body rises, as a share of its height, and the radians by which its nose goes up.
    fn rise_and_pitch(self) -> (f32, f32) {
        match self {
            Self::Crawl => (0.0, 0.0),
            Self::Stalk => (-0.3, -0.08),
            Self::Freeze => (-0.48, 0.0),
            Self::Listen => (0.35, 0.3),
            Self::Crouch => (-0.48, 0.12),
            Self::Leap => (0.0, 0.12),
            Self::Rear => (0.6, 0.9),
            Self::Pounce => (0.1, 0.4),
            Self::Recover => (-0.45, -0.22),
        }
    }

    /// Where a leg's foot is held in the body's frame, if this posture keeps it off the ground.
    pub(super) fn raised_foot(self, leg: &Leg) -> Option<Vec3> {
        let is_foreleg = leg.foot.z < 0.0;
        // Out to the leg's own side, up, and back, in lengths of the leg from its hip.
        let [out, up, back] = match (self, is_foreleg) {
            (Self::Rear, true) => [0.42, 0.68, -0.22],
            (Self::Pounce, true) => [0.36, 0.24, -0.7],
            (Self::Leap, true) => [0.22, -0.1, -0.78],
            (Self::Leap | Self::Pounce, false) => [0.24, -0.26, 0.78],
            _ => return None,
        };
        let side = leg.foot.with_y(0.0).normalize_or_zero().x;
        Some(leg.hip + Vec3::new(side * out / side.abs().max(0.5), up, back) * leg.length)
    }
}

/// How far a crawler's body is drawn from its ball, as it moves from one posture to the next.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Carriage {
    /// Metres away from its surface.
    pub rise: f32,
    /// Radians by which its nose is raised.
    pub pitch: f32,
}

impl Carriage {
    /// The body's offset, in the crawler's frame.
    pub fn translation(&self) -> Vec3 {
        Vec3::Y * self.rise
    }

    /// The body's turn, in the crawler's frame.
    pub fn rotation(&self) -> Quat {
        Quat::from_rotation_x(self.pitch)
    }

    /// The carriage at a share of the way to another.
    pub fn lerp(&self, to: &Self, share: f32) -> Self {
        Self {
            rise: self.rise + (to.rise - self.rise) * share,
            pitch: self.pitch + (to.pitch - self.pitch) * share,
        }
    }

    pub(super) fn step(&mut self, posture: Posture, config: &CrawlerConfig, body: &Body, seconds: f32) {
        let (rise, pitch) = posture.rise_and_pitch();
        let clearance = body.grip.map_or(config.height, |grip| grip.distance);
        let lowest = (LOWEST * config.height - clearance).min(0.0);
        let wanted = Self { rise: (rise * config.height).max(lowest), pitch };
        *self = self.lerp(&wanted, damping(QUICKNESS, seconds));
    }
}
