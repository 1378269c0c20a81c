//! How someone vaults and mantles.

use serde::{Deserialize, Serialize};

use super::{Clip, VaultConfig};
use crate::ConfigError;

/// How a vault is played.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "bevy_reflect", derive(bevy_reflect::Reflect))]
#[serde(default)]
pub struct MotionConfig {
    /// Seconds in which the body moves and turns onto the vault's line, 0 to 1.
    pub line_up: f32,
    /// Metres a second from which a vault is a running one, 0 or more.
    pub running_speed: f32,
    /// Seconds of a run that are added to the reach and to the landing's distance, 0 to 1. More is a longer dive.
    pub stride: f32,
    /// How much faster a mantle is played at a run, and a standing vault when there is no running one; 0.1 to 4.
    pub hurry: f32,
    /// Seconds in which the hand's weight comes in before the contact, and goes out after it; 0 to 1.
    pub hand_ramp: f32,
}

impl Default for MotionConfig {
    fn default() -> Self {
        Self { line_up: 0.2, running_speed: 3.5, stride: 0.12, hurry: 1.25, hand_ramp: 0.12 }
    }
}

impl MotionConfig {
    /// Names the first field that is out of range.
    pub fn check(&self) -> Result<(), ConfigError> {
        ConfigError::check("line_up", self.line_up, 0.0..=1.0)?;
        ConfigError::check("running_speed", self.running_speed, 0.0..=f32::INFINITY)?;
        ConfigError::check("stride", self.stride, 0.0..=1.0)?;
        ConfigError::check("hurry", self.hurry, 0.1..=4.0)?;
        ConfigError::check("hand_ramp", self.hand_ramp, 0.0..=1.0)
    }
}

/// All that says how someone vaults.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "bevy_reflect", derive(bevy_reflect::Reflect))]
#[serde(default)]
pub struct Style {
    /// What they can vault. The clips decide which hands they can plant.
    pub sensor: VaultConfig,
    /// How it is played.
    pub motion: MotionConfig,
    /// At least one.
    #[cfg_attr(feature = "bevy_reflect", reflect(ignore, default = "Clip::built_in"))]
    pub clips: Vec<Clip>,
    /// A climb onto a high ledge, with both hands planted through its contact. A lower ledge begins it part way through.
    #[cfg_attr(feature = "bevy_reflect", reflect(ignore, default = "Clip::built_in_mantle"))]
    pub mantle_clip: Clip,
}

impl Default for Style {
    fn default() -> Self {
        Self {
            sensor: VaultConfig::default(),
            motion: MotionConfig::default(),
            clips: Clip::built_in(),
            mantle_clip: Clip::built_in_mantle(),
        }
    }
}

impl Style {
    /// Gives the sensor the capsule of the body that vaults.
    pub fn fit_body(&mut self, radius: f32, height: f32) {
        self.sensor.radius = radius;
        self.sensor.height = height;
        self.sensor.clearance = self.sensor.clearance.max(2.0 * radius);
    }

    /// The usual vault, and a mantle onto ledges up to some metres high.
    pub fn mantling(max_height: f32) -> Self {
        Self { sensor: VaultConfig { mantle: Some(max_height), ..VaultConfig::default() }, ..Self::default() }
    }

    /// Names the first field that is out of range.
    pub fn check(&self) -> Result<(), ConfigError> {
        self.sensor.check()?;
        self.motion.check()?;
        ConfigError::check("clips", self.clips.len() as f32, 1.0..=f32::INFINITY)?;
        self.clips.iter().chain([&self.mantle_clip]).try_for_each(Clip::check)
    }
}
