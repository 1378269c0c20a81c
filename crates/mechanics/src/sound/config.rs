//! How a sound plays, and how far it carries.

use serde::{Deserialize, Serialize};

use crate::{ConfigError, curves::ramp};

/// How the level falls between `near` and `far`.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "bevy_reflect", derive(bevy_reflect::Reflect))]
#[non_exhaustive]
pub enum Rolloff {
    /// By half at twice the distance, as in the open air.
    #[default]
    Inverse,
    /// To a quarter at twice the distance, for what should be heard only close by.
    InverseSquare,
    /// Evenly, down to nothing at `far`.
    Linear,
    /// It has no place, and is the same in both ears: a menu's click, or the player's own voice.
    Everywhere,
}

/// How a sound plays. All but `delay` may be changed while it does.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "bevy_reflect", derive(bevy_reflect::Reflect))]
#[serde(default)]
pub struct SoundConfig {
    /// The factor on its samples, 0 to 16.
    pub volume: f32,
    /// The factor on its speed, 0.05 to 16.
    pub pitch: f32,
    /// The share by which each play may be quieter, 0 to 1.
    pub volume_spread: f32,
    /// Semitones by which each play may be higher or lower, 0 to 24.
    pub pitch_spread: f32,
    /// Seconds before it first plays, up to a day. Under 0, it begins so far into its clip.
    pub delay: f32,
    /// Whether its clip goes round with no gap.
    pub loops: bool,
    /// The least and most seconds after each play before another clip is chosen. With none, it plays once.
    pub repeat: Option<[f32; 2]>,
    /// Metres within which it is at full volume, 0.01 to 10,000.
    pub near: f32,
    /// Metres beyond which it is silent, from `near` to 100,000.
    pub far: f32,
    /// How it falls between them.
    pub rolloff: Rolloff,
    /// How much its approach raises its pitch, 0 to 10. At 1 it is as in air.
    pub doppler: f32,
    /// How much a wall dulls and quietens it, 0 to 1. At 0 no rays are cast.
    pub muffling: f32,
    /// The share of it that a reverb zone gets, 0 to 1.
    pub reverb: f32,
}

impl Default for SoundConfig {
    fn default() -> Self {
        Self {
            volume: 1.0,
            pitch: 1.0,
            volume_spread: 0.0,
            pitch_spread: 0.0,
            delay: 0.0,
            loops: false,
            repeat: None,
            near: 1.5,
            far: 40.0,
            rolloff: Rolloff::Inverse,
            doppler: 1.0,
            muffling: 0.8,
            reverb: 1.0,
        }
    }
}

impl SoundConfig {
    /// Names the first field that is out of range.
    pub fn check(&self) -> Result<(), ConfigError> {
        let [soonest, latest] = self.repeat.unwrap_or_default();
        let fields = [
            ("volume", self.volume, 0.0..=16.0),
            ("pitch", self.pitch, 0.05..=16.0),
            ("volume_spread", self.volume_spread, 0.0..=1.0),
            ("pitch_spread", self.pitch_spread, 0.0..=24.0),
            ("delay", self.delay, -86_400.0..=86_400.0),
            ("repeat", soonest, 0.0..=86_400.0),
            ("repeat", latest, soonest..=86_400.0),
            ("near", self.near, 0.01..=1.0e4),
            ("far", self.far, self.near..=1.0e5),
            ("doppler", self.doppler, 0.0..=10.0),
            ("muffling", self.muffling, 0.0..=1.0),
            ("reverb", self.reverb, 0.0..=1.0),
        ];
        fields.into_iter().try_for_each(|(field, value, range)| ConfigError::check(field, value, range))
    }

    /// The share of its volume that is left after some metres. The last fifth of the way fades to nothing.
    pub fn carry(&self, distance: f32) -> f32 {
        let inverse = self.near / distance.max(self.near);
        let fade = 1.0 - ramp(self.far - (self.far - self.near) / 5.0, self.far, distance);
        match self.rolloff {
            Rolloff::Inverse => inverse * fade,
            Rolloff::InverseSquare => inverse * inverse * fade,
            Rolloff::Linear => ((self.far - distance) / (self.far - self.near).max(1e-6)).clamp(0.0, 1.0),
            Rolloff::Everywhere => 1.0,
        }
    }
}
