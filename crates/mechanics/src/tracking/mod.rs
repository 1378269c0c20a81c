//! A hand as plain input, from a headset or from whatever stands in for one; and how it carries things.

mod bare;
mod grasp;
mod wheel;

use glam::Vec3;
use serde::{Deserialize, Serialize};

pub use self::{
    bare::{Gesture, bare_aim},
    grasp::{Grasp, GraspEvent, GraspInput, GraspOutcome, Load, Push},
    wheel::{WheelHands, WheelInput},
};
use crate::{
    ConfigError,
    curves::{damping, twist_between},
    world::Placement,
};

/// One hand at one moment. Two of them are always given left first.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct TrackedInput {
    /// Where it is. It points along -Z. None while it is not tracked.
    pub pose: Option<Placement>,
    /// Whether its trigger is down.
    pub is_down: bool,
    /// Whether it touches something that it could take hold of.
    pub touches: bool,
}

impl TrackedInput {
    /// Its pose, unless that is missing or is not a number.
    pub fn tracked(&self) -> Option<Placement> {
        self.pose.filter(|pose| pose.position.length().is_finite() && pose.rotation.length().is_normal())
    }
}

/// A vibration.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Pulse {
    /// From 0 to 1.
    pub strength: f32,
    /// Hertz.
    pub frequency: f32,
    /// How long it lasts.
    pub seconds: f32,
}

/// How a hand carries.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "bevy_reflect", derive(bevy_reflect::Reflect))]
#[serde(default)]
pub struct GrabConfig {
    /// Metres within which a hand touches a thing, 0 to 10.
    pub reach: f32,
    /// Kilograms that it can lift, 0 to 1,000,000.
    pub strength: f32,
    /// How quickly a load catches up, 1 to 100 in 1/s.
    pub response: f32,
    /// Metres by which a load may be left behind before it is lost, 0.01 to 100.
    pub leash: f32,
}

impl Default for GrabConfig {
    fn default() -> Self {
        Self { reach: 0.08, strength: 40.0, response: 30.0, leash: 1.6 }
    }
}

impl GrabConfig {
    /// Names the first field that is out of range.
    pub fn check(&self) -> Result<(), ConfigError> {
        ConfigError::check("reach", self.reach, 0.0..=10.0)?;
        ConfigError::check("strength", self.strength, 0.0..=1.0e6)?;
        ConfigError::check("response", self.response, 1.0..=100.0)?;
        ConfigError::check("leash", self.leash, 0.01..=100.0)
    }
}

/// A load in a hand.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Carry {
    /// The load, in the hand's frame.
    offset: Placement,
    last: Vec3,
    throw: Vec3,
}

impl Carry {
    /// Takes hold of it as it lies.
    pub fn new(hand: Placement, load: Placement) -> Self {
        Self { offset: hand.local(load), last: load.position, throw: Vec3::ZERO }
    }

    /// The linear and angular velocity to give the load. None if it has been left behind.
    pub fn step(
        &mut self,
        config: &GrabConfig,
        hand: Placement,
        load: Placement,
        seconds: f32,
    ) -> Option<[Vec3; 2]> {
        if !seconds.is_normal() {
            return Some([Vec3::ZERO; 2]);
        }
        let goal = hand.position + hand.rotation * self.offset.position;
        let moved = load.position - std::mem::replace(&mut self.last, load.position);
        self.throw = self.throw.lerp(moved / seconds, damping(40.0, seconds));
        let twist = twist_between(load.rotation, hand.rotation * self.offset.rotation);
        let rate = damping(config.response, seconds) / seconds;
        (goal.distance(load.position) <= config.leash).then(|| [(goal - load.position) * rate, twist * rate])
    }

    /// The velocity that the load leaves with: that of the last moments, since a hand slows as it opens.
    pub fn throw(&self) -> Vec3 {
        self.throw
    }
}
