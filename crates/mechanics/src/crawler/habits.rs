//! The settings of stalking, leaping, pouncing and hearing. Each can be turned off by itself.

use serde::{Deserialize, Serialize};

use crate::ConfigError;

/// How a crawler creeps up on prey that is still far off.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "bevy_reflect", derive(bevy_reflect::Reflect))]
#[serde(default)]
pub struct StalkConfig {
    /// Whether it stalks. If not, it takes the shortest way to any prey that it sees.
    pub enabled: bool,
    /// Metres a second while it stalks, 0.01 to 50. Lower it to give the player longer to notice.
    pub speed: f32,
    /// Metres from its prey beyond which it freezes when it is watched, 0 to 1,000. Watched from nearer, it
    /// charges. Lower it for a crawler that can be held off at arm's length.
    pub freeze_distance: f32,
    /// Radians from the middle of a watcher's view within which it counts as watched, 0 to 3. Set it to about
    /// half of the camera's field of view.
    pub watch_angle: f32,
    /// Seconds of being stared at after which it charges anyway, 0 to 3,600. Raise it to make staring safe.
    pub patience: f32,
    /// How many metres of ceiling it will add to its way to avoid a metre of floor, and as many again to avoid
    /// a metre in view, 0 to 20. Raise it for longer detours. At 0 it takes the shortest way.
    pub stealth: f32,
    /// Seconds that prey must be out of sight to be lost while it stalks, 0 to 60. Raise it where there is much
    /// cover, since its own way takes it behind things.
    pub memory: f32,
}

impl Default for StalkConfig {
    fn default() -> Self {
        Self {
            enabled: true,
            speed: 3.0,
            freeze_distance: 5.0,
            watch_angle: 40_f32.to_radians(),
            patience: 8.0,
            stealth: 3.0,
            memory: 4.0,
        }
    }
}

impl StalkConfig {
    pub(super) fn check(&self) -> Result<(), ConfigError> {
        ConfigError::check("stalk.speed", self.speed, 0.01..=50.0)?;
        ConfigError::check("stalk.freeze_distance", self.freeze_distance, 0.0..=1000.0)?;
        ConfigError::check("stalk.watch_angle", self.watch_angle, 0.0..=3.0)?;
        ConfigError::check("stalk.patience", self.patience, 0.0..=3600.0)?;
        ConfigError::check("stalk.stealth", self.stealth, 0.0..=20.0)?;
        ConfigError::check("stalk.memory", self.memory, 0.0..=60.0)
    }
}

/// How a crawler jumps from one surface to another.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "bevy_reflect", derive(bevy_reflect::Reflect))]
#[serde(default)]
pub struct LeapConfig {
    /// Whether it leaps. If not, floors that no surface joins are apart for it.
    pub enabled: bool,
    /// The most metres that its centre goes in a leap, in a straight line, 0 to 1,000. Lower it to keep a place
    /// beyond a gap safe.
    pub range: f32,
    /// Metres a second along that line, 0.1 to 100. Lower it for a leap that floats.
    pub speed: f32,
    /// Seconds that it crouches first, 0 to 10. Raise it to give more warning.
    pub crouch_time: f32,
}

impl Default for LeapConfig {
    fn default() -> Self {
        Self { enabled: true, range: 6.0, speed: 9.0, crouch_time: 0.25 }
    }
}

impl LeapConfig {
    pub(super) fn check(&self) -> Result<(), ConfigError> {
        ConfigError::check("leap.range", self.range, 0.0..=1000.0)?;
        ConfigError::check("leap.speed", self.speed, 0.1..=100.0)?;
        ConfigError::check("leap.crouch_time", self.crouch_time, 0.0..=10.0)
    }

    /// The longest leap, which is none when leaps are off.
    pub(super) fn longest(&self) -> f32 {
        if self.enabled { self.range } else { 0.0 }
    }
}

/// How a crawler springs at its prey.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "bevy_reflect", derive(bevy_reflect::Reflect))]
#[serde(default)]
pub struct PounceConfig {
    /// Whether it pounces. If not, it runs up and touches its prey.
    pub enabled: bool,
    /// The most metres that it pounces, 0 to 1,000. Raise it if it should drop from higher ceilings.
    pub range: f32,
    /// Seconds that it rears first, 0 to 10. Its aim is fixed all that while, so raise it to make dodging easier.
    pub rear_time: f32,
    /// Metres a second in the air, 0.1 to 100. Lower it to make dodging easier.
    pub speed: f32,
    /// Seconds that it lies still after a miss, 0 to 60. Raise it to reward a dodge with a longer head start.
    pub recovery_time: f32,
}

impl Default for PounceConfig {
    fn default() -> Self {
        Self { enabled: true, range: 5.0, rear_time: 0.7, speed: 11.0, recovery_time: 1.0 }
    }
}

impl PounceConfig {
    pub(super) fn check(&self) -> Result<(), ConfigError> {
        ConfigError::check("pounce.range", self.range, 0.0..=1000.0)?;
        ConfigError::check("pounce.rear_time", self.rear_time, 0.0..=10.0)?;
        ConfigError::check("pounce.speed", self.speed, 0.1..=100.0)?;
        ConfigError::check("pounce.recovery_time", self.recovery_time, 0.0..=60.0)
    }
}

/// How a crawler hears the noises that a game reports.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "bevy_reflect", derive(bevy_reflect::Reflect))]
#[serde(default)]
pub struct HearingConfig {
    /// Whether it hears.
    pub enabled: bool,
    /// What the range of every noise is multiplied by, 0 to 100. Raise it for a crawler that hunts by ear.
    pub keenness: f32,
    /// The share of a noise's range that is left when anything lies between, 0 to 1. Lower it for thick walls.
    pub through_walls: f32,
    /// Seconds that it stops to listen before it goes to look, 0 to 10. Raise it to give time to hide.
    pub listen_time: f32,
}

impl Default for HearingConfig {
    fn default() -> Self {
        Self { enabled: true, keenness: 1.0, through_walls: 0.5, listen_time: 0.6 }
    }
}

impl HearingConfig {
    pub(super) fn check(&self) -> Result<(), ConfigError> {
        ConfigError::check("hearing.keenness", self.keenness, 0.0..=100.0)?;
        ConfigError::check("hearing.through_walls", self.through_walls, 0.0..=1.0)?;
        ConfigError::check("hearing.listen_time", self.listen_time, 0.0..=10.0)
    }
}
