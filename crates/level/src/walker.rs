//! The size and reach of the player, which decide what counts as floor.

use serde::{Deserialize, Serialize};
use setpiece::{
    ConfigError,
    character::CharacterConfig,
    player::PlayerConfig,
    vault::{Style, VaultConfig},
};

/// Metres of the walker that must be above its highest step.
const LEAST_BODY: f32 = 0.05;

/// The player that a level is baked and audited for. [`Walker::of`] takes the limits from a player's config.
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
    /// The height in metres that it can crouch to, from 0.1 to `height`. With none it cannot.
    pub crouch: Option<f32>,
    /// What it can vault and mantle. With none it does neither. [`Walker::vault`] gives the usual vault for its size.
    pub vaulting: Option<VaultConfig>,
    /// How quickly its speed follows the stick on the ground, 0 to 1,000 in 1/s.
    pub grip: f32,
    /// The same in the air. With less, a jump needs more of a run-up.
    pub air_grip: f32,
    /// Metres a second, 0 to 100.
    pub swim_speed: f32,
    /// Metres a second on a ladder, 0 to 100. Zero leaves ladders alone.
    pub climb_speed: f32,
}

impl Default for Walker {
    /// The default player, who neither crouches nor vaults.
    fn default() -> Self {
        Self { crouch: None, ..Self::of(&PlayerConfig::default()) }
    }
}

impl Walker {
    /// Quake's player, at 32 units to the metre. It is a hair over 32 by 56 units, since Quake's player does not pass
    /// a gap of exactly their own size.
    pub const QUAKE: Self = Self {
        height: 1.765,
        radius: 0.512,
        step: 0.5625,
        slope: 45.5_f32.to_radians(),
        jump: 1.35,
        speed: 10.0,
        gravity: 25.0,
        drop: f32::INFINITY,
        cell: 0.25,
        crouch: None,
        vaulting: None,
        grip: 26.0,
        air_grip: 12.0,
        swim_speed: 7.0,
        climb_speed: 5.0,
    };

    /// The limits of a player. It drops up to 4 m, and its cells are half as wide as its radius.
    pub fn of(player: &PlayerConfig) -> Self {
        let character = &player.character;
        let lowest = character.crouch_height.min(character.height);
        Self {
            height: character.height,
            radius: character.radius,
            step: character.step.min(lowest - LEAST_BODY),
            slope: character.slope,
            jump: character.jump_height,
            speed: character.run_speed,
            gravity: character.gravity.max(1.0),
            drop: 4.0,
            cell: (character.radius / 2.0).clamp(0.1, 2.0),
            crouch: (lowest < character.height).then_some(lowest),
            vaulting: player.vault.as_ref().map(|style| style.sensor),
            grip: character.grip,
            air_grip: character.air_grip,
            swim_speed: character.swim_speed,
            climb_speed: player.climb_speed,
        }
    }

    /// Names the first field that is out of range.
    pub fn check(&self) -> Result<(), ConfigError> {
        ConfigError::check("height", self.height, 0.1..=20.0)?;
        ConfigError::check("crouch", self.lowest(), 0.1..=self.height)?;
        ConfigError::check("cell", self.cell, 0.01..=2.0)?;
        ConfigError::check("radius", self.radius, 0.0..=self.cell * 32.0)?;
        ConfigError::check("step", self.step, 0.0..=self.lowest() - LEAST_BODY)?;
        ConfigError::check("slope", self.slope.to_degrees().round(), 0.0..=80.0)?;
        ConfigError::check("jump", self.jump, 0.0..=50.0)?;
        ConfigError::check("speed", self.speed, 0.0..=100.0)?;
        ConfigError::check("gravity", self.gravity, 1.0..=200.0)?;
        ConfigError::check("drop", self.drop, 0.0..=f32::INFINITY)?;
        ConfigError::check("grip", self.grip, 0.0..=1000.0)?;
        ConfigError::check("air_grip", self.air_grip, 0.0..=1000.0)?;
        ConfigError::check("swim_speed", self.swim_speed, 0.0..=100.0)?;
        ConfigError::check("climb_speed", self.climb_speed, 0.0..=100.0)?;
        self.vaulting.as_ref().map_or(Ok(()), VaultConfig::check)
    }

    /// The least height that it can have.
    pub(crate) fn lowest(&self) -> f32 {
        self.crouch.unwrap_or(self.height)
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

    /// The player who has these limits.
    pub fn player(&self) -> PlayerConfig {
        PlayerConfig {
            character: self.character(),
            vault: self.vaulting.map(|sensor| Style { sensor, ..Style::default() }),
            climb_speed: self.climb_speed,
            ..PlayerConfig::default()
        }
    }

    /// A character of this size, who runs and jumps as far.
    pub fn character(&self) -> CharacterConfig {
        let usual = CharacterConfig::default();
        let pace = self.speed / usual.run_speed;
        // A capsule has some width, and is no wider than it is tall.
        let radius = self.radius.min(self.lowest() / 2.0).max(0.05);
        CharacterConfig {
            radius,
            height: self.height,
            crouch_height: self.lowest(),
            step: self.step,
            slope: self.slope,
            walk_speed: usual.walk_speed * pace,
            run_speed: self.speed,
            crouch_speed: usual.crouch_speed * pace,
            swim_speed: self.swim_speed,
            grip: self.grip,
            air_grip: self.air_grip,
            jump_height: self.jump,
            gravity: self.gravity,
            ..usual
        }
    }

    /// The usual vault for a capsule of this size, with any mantle that the walker has.
    pub fn vault(&self) -> VaultConfig {
        let usual = VaultConfig::default();
        let (clearance, reach) =
            (usual.clearance.max(2.0 * self.radius), usual.reach + (self.radius - usual.radius));
        let mantle = self.vaulting.and_then(|config| config.mantle);
        let max_drop = self.drop.min(usual.max_drop);
        VaultConfig { radius: self.radius, height: self.height, clearance, reach, mantle, max_drop, ..usual }
    }
}
