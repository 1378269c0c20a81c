//! The root motion of a vault's animation, and how it is warped to an obstacle.
//!
//! While the hand is planted the motion is only moved, never stretched, so the body passes the hand just
//! as it was animated. The run-up and the landing take all the stretching.

use glam::{Vec2, Vec3};
use serde::{Deserialize, Serialize};

use super::Vault;
use crate::{ConfigError, Side, curves::ramp};

/// What a vault needs to know of its animation. Places are metres forward and up from where the root begins.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Clip {
    /// Its length in seconds.
    pub seconds: f32,
    /// The root's places, evenly spaced in time from the first frame to the last.
    pub root: Vec<Vec2>,
    /// The seconds at which the hand comes down, and lifts.
    pub contact: [f32; 2],
    /// Where the hand is planted, from the feet at the first frame.
    pub hand: Vec2,
    /// Which hand.
    pub side: Side,
    /// Whether it was animated at a run.
    pub is_running: bool,
}

impl Clip {
    /// Metres from a surface to the wrist of a hand that is planted on it.
    pub const WRIST_HEIGHT: f32 = 0.035;

    /// Reads a clip from an animation of some seconds. `root` and `wrist` say where those bones are at a time, in a
    /// frame that faces -Z and has the feet at its origin.
    pub fn sample(
        seconds: f32,
        contact: [f32; 2],
        side: Side,
        is_running: bool,
        mut root: impl FnMut(f32) -> Vec3,
        wrist: impl FnOnce(f32) -> Vec3,
    ) -> Result<Self, ConfigError> {
        /// Samples of root motion in a second, and in a whole clip at most.
        const RATE: f32 = 120.0;
        const MOST_SAMPLES: f32 = 1.0e4;
        let forward_and_up = |point: Vec3| Vec2::new(-point.z, point.y);
        let first = forward_and_up(root(0.0));
        let samples = (seconds * RATE).ceil().clamp(1.0, MOST_SAMPLES);
        let mut places = Vec::new();
        for sample in 0..=samples as u32 {
            places.push(forward_and_up(root(seconds * sample as f32 / samples)) - first);
        }
        let hand = forward_and_up(wrist(contact[0].midpoint(contact[1]))) - Vec2::Y * Self::WRIST_HEIGHT;
        let clip = Self { seconds, root: places, contact, hand, side, is_running };
        clip.check()?;
        Ok(clip)
    }

    /// Plain motion for a character with no model, as in first person: both hands, standing and running.
    pub(super) fn built_in() -> Vec<Self> {
        let clip = |is_running: bool, side| {
            let (seconds, length) = if is_running { (0.6, 3.0) } else { (0.8, 1.4) };
            let place = |i: u8| {
                let share = f32::from(i) / 32.0;
                let forward = if is_running { share } else { ramp(0.0, 1.0, share) };
                Vec2::new(length * forward, 0.3 * (ramp(0.0, 0.4, share) - ramp(0.55, 1.0, share)))
            };
            let contact = if is_running { [0.4, 0.55] } else { [0.33, 0.58] }.map(|share| share * seconds);
            Self {
                seconds,
                root: (0..=32).map(place).collect(),
                contact,
                hand: Vec2::new(length / 2.0, 1.0),
                side,
                is_running,
            }
        };
        [false, true]
            .into_iter()
            .flat_map(|is_running| [Side::Left, Side::Right].map(|side| clip(is_running, side)))
            .collect()
    }

    /// A plain climb onto a ledge 2 m high: a step to the face, a pull, and a press that ends standing on top.
    pub(super) fn built_in_mantle() -> Self {
        let seconds = 1.15;
        let place = |sample: u8| {
            let time = seconds * f32::from(sample) / 46.0;
            let forward = 0.3 * ramp(0.0, 0.22, time) + 0.75 * ramp(0.55, seconds, time);
            Vec2::new(forward, 2.0 * ramp(0.12, seconds, time))
        };
        let root = (0..=46).map(place).collect();
        Self {
            seconds,
            root,
            contact: [0.22, 0.82],
            hand: Vec2::new(0.68, 2.0),
            side: Side::Left,
            is_running: false,
        }
    }

    /// Names the first field that is out of range.
    pub fn check(&self) -> Result<(), ConfigError> {
        ConfigError::check("seconds", self.seconds, 0.05..=60.0)?;
        ConfigError::check("root", self.root.len() as f32, 2.0..=f32::INFINITY)?;
        self.root.iter().try_for_each(|place| ConfigError::check("root", place.length(), 0.0..=100.0))?;
        ConfigError::check("hand", self.hand.length(), 0.0..=100.0)?;
        ConfigError::check("contact", self.contact[0], 0.01..=self.seconds - 0.01)?;
        ConfigError::check("contact", self.contact[1], self.contact[0]..=self.seconds - 0.01)
    }

    /// The root's place at a time.
    pub fn root_at(&self, seconds: f32) -> Vec2 {
        let at = (seconds / self.seconds).clamp(0.0, 1.0) * self.root.len().saturating_sub(1) as f32;
        let sample = |index: f32| self.root.get(index as usize).copied().unwrap_or_default();
        sample(at.floor()).lerp(sample(at.ceil()), at.fract())
    }

    /// Where the root is in the world at a time, when the clip is played over an obstacle.
    pub fn warp(&self, vault: &Vault, seconds: f32) -> Vec3 {
        let place =
            |point: Vec3| Vec2::new((point - vault.take_off).dot(vault.across), point.y - vault.take_off.y);
        let (shift, landing) = (place(vault.hand) - self.hand, place(vault.landing));
        let planted = |seconds: f32| {
            let root = self.root_at(seconds) + shift;
            root.with_x(root.x.clamp(0.0, landing.x.max(0.0)))
        };
        let stretch = |times: [f32; 2], [from, to]: [Vec2; 2]| {
            let ([first, last], animated) = (times.map(|time| self.root_at(time)), self.root_at(seconds));
            let share = ramp(times[0], times[1], seconds);
            // A clip that was animated in place has no forward motion to stretch.
            let forward = if last.x - first.x > 0.05 {
                ((animated.x - first.x) / (last.x - first.x)).clamp(0.0, 1.0)
            } else {
                share
            };
            Vec2::new(
                from.x + (to.x - from.x) * forward,
                animated.y + (from.y - first.y) * (1.0 - share) + (to.y - last.y) * share,
            )
        };
        let [down, up] = self.contact;
        let root = match seconds {
            _ if seconds < down => stretch([0.0, down], [Vec2::ZERO, planted(down)]),
            _ if seconds > up => stretch([up, self.seconds], [planted(up), landing]),
            _ => planted(seconds),
        };
        vault.take_off + vault.across * root.x + Vec3::Y * root.y
    }
}
