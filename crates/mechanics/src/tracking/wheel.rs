//! A mouse wheel, or two keys, in place of the pair of hands that cast the scaling spell.
//!
//! The first turn of the wheel points the left hand's laser at the crosshair. Once the laser is on something that can
//! be scaled, the right hand's trigger goes down too, and further turns part the hands or bring them together.

use glam::{Vec3, vec3};
use serde::{Deserialize, Serialize};

use crate::{curves::damping, gaze::View, world::Placement};

/// Metres between the hands as a spell begins. It leaves them room to close as far as they can part.
const APART: f32 = 2.0;
/// Seconds that the spell outlasts the last turn of the wheel.
const LINGER: f32 = 0.45;
/// Metres of turns that are kept while the laser is on nothing, so that the first notch on a thing counts.
const KEPT_WHILE_AIMING: f32 = 0.1;
/// How quickly the hands follow the wheel's notches, in 1/s.
const FOLLOW_RATE: f32 = 25.0;
/// Where the left hand is from the head, in the view's frame.
const LEFT_HAND: Vec3 = vec3(-0.12, -0.14, -0.2);
/// Metres into a surface that the laser is aimed, so that it does not slip past an edge.
const AIM_DEPTH: f32 = 0.02;

/// What the player does with the wheel in one frame, and what has come of it so far.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct WheelInput {
    /// Metres by which they ask the hands to part.
    pub change: f32,
    /// Whether they hold the button that keeps the laser on.
    pub points: bool,
    /// Whether they hold the button that grabs, which ends the spell.
    pub grabs: bool,
    /// Whether the right hand holds something. The wheel then twists it, and casts nothing.
    pub is_holding: bool,
    /// Whether the laser is on something that can be scaled.
    pub is_aimed: bool,
    /// Whether the last step saw the right trigger down. The hands part only once it has seen where they began.
    pub is_trigger_seen: bool,
}

/// The imagined hands.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct WheelHands {
    /// Seconds for which the laser stays on.
    casting: f32,
    /// Metres that have been asked for, and that the hands have moved.
    parted: [f32; 2],
}

impl WheelHands {
    /// The metres that the hands usually part for a notch of the wheel.
    pub const NOTCH: f32 = 0.04;
    /// The same for a second of a key.
    pub const KEY_SPEED: f32 = 0.28;

    /// Follows the wheel for a frame of some seconds.
    pub fn step(&mut self, input: &WheelInput, seconds: f32) {
        if input.is_holding || input.grabs {
            self.casting = 0.0;
        } else if input.change != 0.0 || input.points {
            self.casting = LINGER;
        } else {
            self.casting -= seconds;
        }
        let [mut asked, mut moved] = self.parted;
        if input.is_holding || (self.is_casting() && (input.is_aimed || asked.abs() < KEPT_WHILE_AIMING)) {
            asked += input.change;
        } else {
            asked = 0.0;
            moved = 0.0;
        }
        if input.is_trigger_seen {
            moved += (asked - moved) * damping(FOLLOW_RATE, seconds);
        }
        self.parted = [asked, moved];
    }

    /// Whether the left hand's trigger is down.
    pub fn is_casting(&self) -> bool {
        self.casting > 0.0
    }

    /// Metres that the hands have parted since the spell or the hold began.
    pub fn parted(&self) -> f32 {
        self.parted[1]
    }

    /// Where the left hand and the right are in a spell, when the crosshair is on a surface so many metres from the eye.
    pub fn placements(&self, view: &View, head: Vec3, distance: f32) -> [Placement; 2] {
        let left = head + view.rotation * LEFT_HAND;
        let right = left + Vec3::Y * (APART + self.parted()).max(0.0);
        let target = view.eye + view.rotation * Vec3::NEG_Z * (distance + AIM_DEPTH);
        let rotation = view.looking(left, target).rotation;
        [left, right].map(|position| Placement { position, rotation })
    }
}
