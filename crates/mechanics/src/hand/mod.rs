//! The drive of a ragdoll hand: a limited force towards a target, and what to do when that is not enough.
//!
//! The joints are the physics engine's. The drive is one change of motion, given alike to the palm, the
//! fingers and whatever they hold, so no joint has to carry it and a heavy load cannot tear the hand apart.

mod anatomy;
mod blows;
mod fingers;
mod grip;

use glam::Vec3;
use serde::{Deserialize, Serialize};

pub use self::{
    anatomy::{Anatomy, Phalanx, Weight},
    blows::{Blow, Blows},
    fingers::{CurlInput, Curls},
    grip::{Grip, GripInput, GripOrder},
};
use crate::{
    ConfigError,
    curves::{damping, elapsed, twist_between},
    world::{Capsule, Placement, Purpose, World},
};

/// How quickly the target's velocity is believed, in 1/s. A mouse moves in jerks.
const TRUST: f32 = 40.0;
/// Metres a second of closing on the target, under which the hand is making no headway.
const HEADWAY: f32 = 0.1;
/// The radius of the room that a hand needs, and how near it must be to have come back. In metres.
const ROOM: f32 = 0.06;
const HOME: f32 = 0.02;

/// How strong a hand is.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "bevy_reflect", derive(bevy_reflect::Reflect))]
#[serde(default)]
pub struct HandConfig {
    /// Newtons, 0 to 100,000. It can lift a tenth as many kilograms, less its own weight.
    pub strength: f32,
    /// Newton metres at the wrist, 0 to 10,000.
    pub torque: f32,
    /// Newton metres at each finger joint, 0.01 to 100. More squeezes small things out of the hand.
    pub finger_torque: f32,
    /// How quickly it closes on its target, 0.1 to 100 in 1/s. Less is floatier.
    pub response: f32,
    /// Metres from its target at which it may be stuck, 0.05 to 100.
    pub leash: f32,
    /// Seconds of being stuck before it lets go, and again before it comes back; 0 to 60.
    pub patience: f32,
    /// Seconds in which its strength returns after it was limp, 0 to 60.
    pub recovery: f32,
}

impl Default for HandConfig {
    fn default() -> Self {
        Self {
            strength: 200.0,
            torque: 15.0,
            finger_torque: 0.4,
            response: 20.0,
            leash: 0.35,
            patience: 0.5,
            recovery: 0.6,
        }
    }
}

impl HandConfig {
    /// Names the first field that is out of range.
    pub fn check(&self) -> Result<(), ConfigError> {
        let fields = [
            ("strength", self.strength, 0.0..=1.0e5),
            ("torque", self.torque, 0.0..=1.0e4),
            ("finger_torque", self.finger_torque, 0.01..=100.0),
            ("response", self.response, 0.1..=100.0),
            ("leash", self.leash, 0.05..=100.0),
            ("patience", self.patience, 0.0..=60.0),
            ("recovery", self.recovery, 0.0..=60.0),
        ];
        fields.into_iter().try_for_each(|(field, value, range)| ConfigError::check(field, value, range))
    }
}

/// Where a hand should be.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct HandInput {
    /// The palm's target, in the world.
    pub target: Placement,
    /// Whether it is a ragdoll.
    pub is_limp: bool,
    /// Where its owner is, if it has one. It comes back only to a target that they have a clear way to.
    pub owner: Option<Vec3>,
    /// The owner's velocity. Keeping up with it takes no strength.
    pub owner_velocity: Vec3,
}

/// The hand and its load, as the physics engine has them.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct HandBody {
    /// The palm.
    pub palm: Placement,
    /// Its velocity.
    pub velocity: Vec3,
    /// Its radians a second, about this axis.
    pub spin: Vec3,
    /// Kilograms of palm, fingers and load.
    pub mass: f32,
    /// Their moment of inertia about their centre of mass, in kg m².
    pub inertia: f32,
    /// The world's gravity.
    pub gravity: Vec3,
    /// Whether it holds something.
    pub is_holding: bool,
}

/// What to do to the hand and its load in one step.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
#[non_exhaustive]
pub struct Drive {
    /// The change of every part's velocity.
    pub push: Vec3,
    /// The change of their spin, about their common centre of mass.
    pub twist: Vec3,
    /// The share of its strength that it has, 0 to 1.
    pub vigour: f32,
    /// Why it must let go of its load.
    pub slip: Option<Slip>,
}

/// Why a hand let go without being asked to.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Slip {
    /// It cannot lift the load.
    TooHeavy,
    /// It, or the load, is caught on something.
    Stuck,
    /// It went limp.
    Limp,
}

/// The state of a hand's drive.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct Hand {
    last: Option<(Placement, Vec3)>,
    /// The target's velocity, from the owner's, and its spin.
    sweep: [Vec3; 2],
    weakness: f32,
    stuck: f32,
    is_returning: bool,
}

impl Hand {
    /// Whether it is coming back from being stuck. It should collide with nothing meanwhile.
    pub fn is_returning(&self) -> bool {
        self.is_returning
    }

    /// Works out the drive for the next physics step. The world should leave out the hand and its owner.
    pub fn step(
        &mut self,
        config: &HandConfig,
        input: &HandInput,
        body: &HandBody,
        seconds: f32,
        world: &dyn World,
    ) -> Drive {
        let seconds = elapsed(seconds);
        if seconds == 0.0 || !(input.target.position.is_finite() && input.target.rotation.is_finite()) {
            return Drive::default();
        }
        let (target, carried) = (input.target, input.owner_velocity);
        let (last, last_carried) = self.last.replace((target, carried)).unwrap_or((target, Vec3::ZERO));
        let moves = [
            (target.position - last.position) / seconds - carried,
            twist_between(last.rotation, target.rotation) / seconds,
        ];
        // A target that jumps is somewhere new, and is not travelling.
        let share = damping(TRUST, seconds) * f32::from(moves[0].length() * seconds < config.leash / 2.0);
        self.sweep = [0, 1].map(|i| self.sweep[i].lerp(moves[i], share));
        self.weakness =
            if input.is_limp { 1.0 } else { (self.weakness - seconds / config.recovery).max(0.0) };

        let (error, vigour) = (target.position - body.palm.position, 1.0 - self.weakness);
        let slip = self.give_up(config, input, body, seconds, world);
        let (rate, shove) = (damping(config.response, seconds) / seconds, carried - last_carried);
        let strength = if self.is_returning { f32::INFINITY } else { config.strength * vigour };
        // It comes no faster than it could stop, so a heavy load lags and does not swing.
        let braking =
            (strength / body.mass - body.gravity.length()).max(strength / body.mass / 4.0).min(1.0e4);
        let closing = (error * rate).clamp_length_max((braking * error.length()).sqrt());
        let wish = carried + self.sweep[0] + closing - body.velocity - shove - body.gravity * seconds;
        let (angle, most) =
            (twist_between(body.palm.rotation, target.rotation), config.torque * vigour / body.inertia);
        let turning = self.sweep[1] + (angle * rate).clamp_length_max((most * angle.length()).sqrt());
        Drive {
            push: shove + wish.clamp_length_max(strength * seconds / body.mass),
            twist: (turning - body.spin).clamp_length_max(most * seconds),
            vigour,
            slip,
        }
    }

    fn give_up(
        &mut self,
        config: &HandConfig,
        input: &HandInput,
        body: &HandBody,
        seconds: f32,
        world: &dyn World,
    ) -> Option<Slip> {
        let (way, distance) = (input.target.position - body.palm.position).normalize_and_length();
        let is_stalled = (body.velocity - input.owner_velocity).dot(way) < HEADWAY;
        self.stuck = if distance > config.leash && is_stalled && self.weakness == 0.0 {
            self.stuck + seconds
        } else {
            0.0
        };
        self.is_returning &= distance > HOME && !input.is_limp;
        if body.is_holding && input.is_limp {
            return Some(Slip::Limp);
        } else if self.stuck <= config.patience {
            return None;
        } else if body.is_holding {
            self.stuck = 0.0;
            return Some(if body.mass * body.gravity.length() > config.strength {
                Slip::TooHeavy
            } else {
                Slip::Stuck
            });
        }
        // A target that is pushed into a wall, or through one, is not somewhere to come back to.
        let is_cut_off = |owner: Vec3| {
            let (way, reach) = (input.target.position - owner).normalize_and_length();
            world.cast(Capsule::ball(owner, 0.0), way, reach, Purpose::Moving.into()).is_some()
        };
        let is_taken = world.overlaps(Capsule::ball(input.target.position, ROOM), Purpose::Moving.into());
        self.is_returning |= !is_taken && !input.owner.is_some_and(is_cut_off);
        None
    }
}
