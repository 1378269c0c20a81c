//! The feel of the spell, and the bounds of each thing.

use serde::{Deserialize, Serialize};

use crate::ConfigError;

/// The feel of the spell.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "bevy_reflect", derive(bevy_reflect::Reflect))]
#[serde(default)]
pub struct SpellConfig {
    /// Metres that a laser carries, 0 to 10,000.
    pub range: f32,
    /// How quickly the size follows the hands, 1 to 1,000 in 1/s. Less is calmer.
    pub smoothing: f32,
    /// Metres by which the hands may tremble with no effect, 0 to 0.1.
    pub slack: f32,
    /// The greatest factor by which a size changes in a second, 1.01 to 10,000.
    pub fastest: f32,
}

impl Default for SpellConfig {
    fn default() -> Self {
        Self { range: 30.0, smoothing: 14.0, slack: 0.006, fastest: 8.0 }
    }
}

impl SpellConfig {
    /// Names the first field that is out of range.
    pub fn check(&self) -> Result<(), ConfigError> {
        ConfigError::check("range", self.range, 0.0..=1.0e4)?;
        ConfigError::check("smoothing", self.smoothing, 1.0..=1.0e3)?;
        ConfigError::check("slack", self.slack, 0.0..=0.1)?;
        ConfigError::check("fastest", self.fastest, 1.01..=1.0e4)
    }
}

/// How one thing scales. A size of 1 is as it was modelled.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "bevy_reflect", derive(bevy_reflect::Reflect))]
#[serde(default)]
pub struct SizeConfig {
    /// Its least size, 0.001 to 1,000.
    pub least: f32,
    /// Its greatest, from `least` to 1,000.
    pub most: f32,
    /// The factor by which it grows as the hands part by a metre, 1 to 10,000.
    pub speed: f32,
    /// Kilograms at a size of 1, 0.001 to 1,000,000.
    pub mass: f32,
    /// The power of its size that its mass follows, 0 to 5. At 3 its density is constant.
    pub mass_power: f32,
}

impl Default for SizeConfig {
    fn default() -> Self {
        Self { least: 0.25, most: 4.0, speed: 12.0, mass: 5.0, mass_power: 3.0 }
    }
}

impl SizeConfig {
    /// Names the first field that is out of range.
    pub fn check(&self) -> Result<(), ConfigError> {
        ConfigError::check("least", self.least, 1.0e-3..=1.0e3)?;
        ConfigError::check("most", self.most, self.least..=1.0e3)?;
        ConfigError::check("speed", self.speed, 1.0..=1.0e4)?;
        ConfigError::check("mass", self.mass, 1.0e-3..=1.0e6)?;
        ConfigError::check("mass_power", self.mass_power, 0.0..=5.0)
    }

    /// Kilograms at a size.
    pub fn mass_at(&self, size: f32) -> f32 {
        self.mass * size.powf(self.mass_power)
    }

    /// From 0 at its least size to 1 at its greatest, evenly by ratio.
    pub fn share(&self, size: f32) -> f32 {
        ((size / self.least).ln() / (self.most / self.least).ln().max(1e-6)).clamp(0.0, 1.0)
    }

    /// The factor on its sound's pitch: an octave down for four times the size.
    pub fn pitch_at(&self, size: f32) -> f32 {
        size.powf(-0.5).clamp(0.1, 8.0)
    }
}
