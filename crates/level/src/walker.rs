//! The size and reach of the player, which decide what counts as floor.

use serde::{Deserialize, Serialize};
use setpiece::{ConfigError, character::CharacterConfig, vault::VaultConfig};

/// The player that a level is baked and audited for.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Walker {
    /// Metres, 0.1 to 20. Lower ceilings are walls.
    pub height: f32,
    /// Metres, 0 to 32 cells. A doorway narrower than twice this is shut.
    pub radius: f32,
    /// The highest step in metres, from 0 to just under `height`.
    pub step: f32,
    /// The steepest floor in radians, 0 to 80 degrees.
    pub slope: f32,
    /// The highest jump in metres, 0 to 50. Zero turns off jumps, over gaps too.
    pub jump: f32,
    /// Running speed in metres a second, 0 to 100. With `gravity` it sets how wide a gap is cleared.
    pub speed: f32,
    /// Metres a second squared, 1 to 200.
    pub gravity: f32,
    /// The deepest one-way drop in metres, 0 to infinity.
    pub drop: f32,
    /// The horizontal resolution in metres, 0.01 to 2. Halving it costs four times as much.
    pub cell: f32,
}

impl Default for Walker {
    fn default() -> Self {
        Self {
            height: 1.8,
            radius: 0.3,
            step: 0.5,
            slope: 45_f32.to_radians(),
            jump: 1.0,
            speed: 5.0,
            gravity: 9.81,
            drop: 4.0,
            cell: 0.15,
        }
    }
}

impl Walker {
    /// Quake's player, at 32 units to the metre.
    pub const QUAKE: Self = Self {
        height: 1.75,
        radius: 0.5,
        step: 0.5625,
        slope: 45.5_f32.to_radians(),
        jump: 1.35,
        speed: 10.0,
        gravity: 25.0,
        drop: f32::INFINITY,
        cell: 0.25,
    };

    /// Names the first field that is out of range.
    pub fn check(&self) -> Result<(), ConfigError> {
        ConfigError::check("height", self.height, 0.1..=20.0)?;
        ConfigError::check("cell", self.cell, 0.01..=2.0)?;
        ConfigError::check("radius", self.radius, 0.0..=self.cell * 32.0)?;
        ConfigError::check("step", self.step, 0.0..=self.height - 0.05)?;
        ConfigError::check("slope", self.slope.to_degrees().round(), 0.0..=80.0)?;
        ConfigError::check("jump", self.jump, 0.0..=50.0)?;
        ConfigError::check("speed", self.speed, 0.0..=100.0)?;
        ConfigError::check("gravity", self.gravity, 1.0..=200.0)?;
        ConfigError::check("drop", self.drop, 0.0..=f32::INFINITY)
    }

    /// What can be jumped up can be dropped down, whatever `drop` says.
    pub(crate) fn deepest_drop(&self) -> f32 {
        self.drop.max(self.jump).max(self.step)
    }

    /// How far a running jump carries, to a floor that is `down` metres lower.
    pub(crate) fn longest_jump(&self, down: f32) -> f32 {
        let seconds = |fall: f32| (2.0 * fall.max(0.0) / self.gravity).sqrt();
        self.speed * (seconds(self.jump) + seconds(self.jump + down)) + 2.0 * self.radius
    }

    /// A character of this size, who runs and jumps as far.
    pub fn character(&self) -> CharacterConfig {
        let usual = CharacterConfig::default();
        CharacterConfig {
            radius: self.radius,
            height: self.height,
            crouch_height: (self.height * usual.crouch_height / usual.height).max(2.0 * self.radius),
            step: self.step,
            slope: self.slope,
            walk_speed: self.speed / 2.0,
            run_speed: self.speed,
            crouch_speed: self.speed / 4.0,
            swim_speed: self.speed / 2.0,
            jump_height: self.jump,
            gravity: self.gravity,
            ..usual
        }
    }

    /// The usual vault, for a capsule of this size.
    pub fn vault(&self) -> VaultConfig {
        let usual = VaultConfig::default();
        let (clearance, reach) =
            (usual.clearance.max(2.0 * self.radius), usual.reach + (self.radius - usual.radius));
        VaultConfig { radius: self.radius, height: self.height, clearance, reach, ..usual }
    }
}
