//! The size and feel of a character.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use crate::ConfigError;

/// The size and feel of a character.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "bevy_reflect", derive(bevy_reflect::Reflect))]
#[serde(default)]
pub struct CharacterConfig {
    /// Metres, 0.05 to 10. It fits a doorway twice as wide.
    pub radius: f32,
    /// Metres, from twice `radius` to 20.
    pub height: f32,
    /// Metres, from twice `radius` to `height`.
    pub crouch_height: f32,
    /// The highest step in metres, from 0 to `height`. The feet also cling to floor this far below.
    pub step: f32,
    /// The steepest floor in radians, 0 to 1.4. On a steeper one it slides.
    pub slope: f32,
    /// Metres a second, 0 to 100.
    pub walk_speed: f32,
    /// Metres a second, 0 to 100.
    pub run_speed: f32,
    /// Metres a second, 0 to 100.
    pub crouch_speed: f32,
    /// Metres a second, 0 to 100.
    pub swim_speed: f32,
    /// How quickly the speed follows the stick on the ground, 0 to 1,000 in 1/s. Less is icier.
    pub grip: f32,
    /// The same in the air. Zero commits the player to a jump.
    pub air_grip: f32,
    /// Metres, 0 to 50.
    pub jump_height: f32,
    /// Metres a second squared, 0 to 200. More makes the same jump snappier.
    pub gravity: f32,
    /// Seconds after leaving a ledge in which a jump still works, 0 to 1.
    pub coyote_time: f32,
    /// Seconds before landing in which a jump is remembered, 0 to 1.
    pub jump_buffer: f32,
    /// How quickly the body turns to where it is going, 0 to 1,000 in 1/s.
    pub turn_rate: f32,
}

impl Default for CharacterConfig {
    fn default() -> Self {
        Self {
            radius: 0.3,
            height: 1.8,
            crouch_height: 1.1,
            step: 0.45,
            slope: 45_f32.to_radians(),
            walk_speed: 2.6,
            run_speed: 5.5,
            crouch_speed: 1.4,
            swim_speed: 2.5,
            grip: 14.0,
            air_grip: 3.0,
            jump_height: 1.0,
            gravity: 20.0,
            coyote_time: 0.12,
            jump_buffer: 0.12,
            turn_rate: 12.0,
        }
    }
}

impl CharacterConfig {
    /// Names the first field that is out of range.
    pub fn check(&self) -> Result<(), ConfigError> {
        let fields = [
            ("radius", self.radius, 0.05..=10.0),
            ("height", self.height, 2.0 * self.radius..=20.0),
            ("crouch_height", self.crouch_height, 2.0 * self.radius..=self.height),
            ("step", self.step, 0.0..=self.height),
            ("slope", self.slope, 0.0..=1.4),
            ("walk_speed", self.walk_speed, 0.0..=100.0),
            ("run_speed", self.run_speed, 0.0..=100.0),
            ("crouch_speed", self.crouch_speed, 0.0..=100.0),
            ("swim_speed", self.swim_speed, 0.0..=100.0),
            ("grip", self.grip, 0.0..=1000.0),
            ("air_grip", self.air_grip, 0.0..=1000.0),
            ("jump_height", self.jump_height, 0.0..=50.0),
            ("gravity", self.gravity, 0.0..=200.0),
            ("coyote_time", self.coyote_time, 0.0..=1.0),
            ("jump_buffer", self.jump_buffer, 0.0..=1.0),
            ("turn_rate", self.turn_rate, 0.0..=1000.0),
        ];
        fields.into_iter().try_for_each(|(field, value, range)| ConfigError::check(field, value, range))
    }

    /// Whether a surface with this normal is level enough to stand on.
    pub(crate) fn is_floor(&self, normal: Vec3) -> bool {
        /// Lets a floor that was built at exactly the steepest slope count, however its normal was rounded.
        const ROUNDING: f32 = 1e-3;
        normal.y >= self.slope.cos() - ROUNDING
    }

    /// The upward speed that rises so many metres.
    pub(crate) fn speed_to_rise(&self, metres: f32) -> f32 {
        (2.0 * self.gravity * metres).sqrt()
    }
}
