//! A character that walks, runs, crouches, jumps and swims; that moving things push and carry.
//!
//! Step it at a fixed rate, after whatever moves the world.

mod body;
mod camera;
mod config;
mod jump;
mod stairs;
mod step;

use glam::{Vec2, Vec3};
use serde::{Deserialize, Serialize};

pub use self::{
    camera::{Camera, CameraConfig, Look},
    config::CharacterConfig,
};
use crate::{
    saved::sane,
    world::{Hit, Placement, SurfaceId},
};

/// How far under the top of the head the eyes are, as a share of the radius.
pub(crate) const BROW: f32 = 0.55;

/// What the player asks of one step.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "bevy_reflect", derive(bevy_reflect::Reflect))]
#[serde(default)]
pub struct CharacterInput {
    /// Which way to go, as the world's X and Z. A length of 1 is full speed.
    pub walk: Vec2,
    /// The yaw to face, as in first person. With none it turns to where it is going.
    pub face: Option<f32>,
    /// Held.
    pub run: bool,
    /// Held. A swimmer dives.
    pub crouch: bool,
    /// Held: each press is one jump. A swimmer rises.
    pub jump: bool,
    /// Metres of water over the feet. From half its height on, it swims.
    pub water_depth: f32,
}

impl CharacterInput {
    /// `walk` as a level vector in the world, no longer than 1.
    pub(crate) fn stick(&self) -> Vec3 {
        let walk = if self.walk.is_finite() { self.walk.clamp_length_max(1.0) } else { Vec2::ZERO };
        Vec3::new(walk.x, 0.0, walk.y)
    }

    fn swims(&self, config: &CharacterConfig) -> bool {
        self.water_depth > config.height / 2.0
    }
}

/// What holds a character up.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Stance {
    /// It stands on this floor.
    Grounded(Hit),
    /// It is on a slope that is too steep.
    Sliding,
    /// Nothing.
    #[default]
    Airborne,
    /// Water.
    Swimming,
    /// A ladder.
    Climbing,
    /// Something else has it, and steps do nothing.
    Suspended,
}

/// What happened in one step.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
#[non_exhaustive]
pub struct Outcome {
    /// Whether it jumped.
    pub jumped: bool,
    /// The speed at which it landed.
    pub landed: Option<f32>,
    /// What began to crush it. It is left where it is, outside every other solid.
    pub crushed: Option<SurfaceId>,
    /// What it ran into or was pushed by, and the speed at which the two met.
    pub bumped: Option<(Hit, f32)>,
    /// Radians that its floor turned it about Y. Turn the camera by as much.
    pub turned: f32,
    /// Metres that walking took it up or down. Tell [`Camera::stepped`].
    pub stepped: f32,
}

/// The state of a character.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct Character {
    #[serde(deserialize_with = "sane")]
    feet: Vec3,
    facing: f32,
    /// On the ground it is measured from the floor, and off it from `drift`.
    velocity: Vec3,
    /// The floor's velocity, or what it was on leaving. The stick does not steer it.
    drift: Vec3,
    stance: Stance,
    /// Where the floor was when it was last stood on.
    anchor: Placement,
    /// Metres under its full height.
    ducked: f32,
    /// Seconds left in which it can jump, and in which it wants to.
    can_jump: f32,
    wants_jump: f32,
    holds_jump: bool,
    is_crushed: bool,
    is_blocked: bool,
}

impl Character {
    /// One at rest. It finds the floor on its first step.
    pub fn new(feet: Vec3, facing: f32) -> Self {
        Self { feet, facing, ..Self::default() }
    }

    /// The lowest point of its capsule.
    pub fn feet(&self) -> Vec3 {
        self.feet
    }

    /// Its yaw.
    pub fn facing(&self) -> f32 {
        self.facing
    }

    /// Its own velocity, without that of what carries it.
    pub fn velocity(&self) -> Vec3 {
        self.velocity
    }

    /// The velocity of what carries it, or of what threw it, which the stick does not steer.
    pub fn drift(&self) -> Vec3 {
        self.drift
    }

    /// What holds it up.
    pub fn stance(&self) -> Stance {
        self.stance
    }

    /// The floor that it stands on.
    pub fn ground(&self) -> Option<Hit> {
        if let Stance::Grounded(floor) = self.stance { Some(floor) } else { None }
    }

    /// Its height now, which is less while it crouches.
    pub fn height(&self, config: &CharacterConfig) -> f32 {
        config.height - self.ducked(config)
    }

    /// A saved state may have been ducked by any amount.
    fn ducked(&self, config: &CharacterConfig) -> f32 {
        self.ducked.min(config.height - config.crouch_height).max(0.0)
    }

    /// Where its eyes are.
    pub fn eyes(&self, config: &CharacterConfig) -> Vec3 {
        self.feet + Vec3::Y * (self.height(config) - config.radius * BROW)
    }

    /// Whether a step with this input would jump.
    pub fn would_jump(&self, input: &CharacterInput) -> bool {
        self.can_jump > 0.0 && (self.wants_jump > 0.0 || (input.jump && !self.holds_jump))
    }

    /// Whether the last step saw jump held.
    pub(crate) fn holds_jump(&self) -> bool {
        self.holds_jump
    }

    /// Slows it over the ground to no more than some metres a second.
    pub(crate) fn limit_speed(&mut self, speed: f32) {
        self.velocity = self.velocity.with_y(0.0).clamp_length_max(speed).with_y(self.velocity.y);
    }

    /// Puts it somewhere else, at rest. One that is suspended stays so.
    pub fn place(&mut self, feet: Vec3, facing: f32) {
        let stance = if self.stance == Stance::Suspended { Stance::Suspended } else { Stance::Airborne };
        *self = Self { stance, ducked: self.ducked, holds_jump: self.holds_jump, ..Self::new(feet, facing) };
    }

    pub(crate) fn floor_mut(&mut self) -> Option<&mut SurfaceId> {
        if let Stance::Grounded(floor) = &mut self.stance { Some(&mut floor.surface) } else { None }
    }

    /// Stops it, so that something else can [`place`](Self::place) it.
    pub fn suspend(&mut self) {
        self.stance = Stance::Suspended;
        self.place(self.feet, self.facing);
    }

    /// Lets it go on from where it now is, at a velocity.
    pub fn resume(&mut self, velocity: Vec3) {
        self.stance = Stance::Airborne;
        self.velocity = if velocity.is_finite() { velocity } else { Vec3::ZERO };
    }

    /// Throws it, as a jump pad does. The stick adds to the throw, and does not slow it.
    pub fn launch(&mut self, velocity: Vec3) {
        if self.stance != Stance::Suspended && velocity.is_finite() {
            self.stance = Stance::Airborne;
            self.can_jump = 0.0;
            self.velocity.y = velocity.y;
            self.drift = velocity.with_y(0.0);
        }
    }
}
