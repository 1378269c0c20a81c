//! What may be vaulted, and what a probe answers.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use crate::{ConfigError, Side, world::SurfaceId};

/// What may be vaulted, and by whom.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "bevy_reflect", derive(bevy_reflect::Reflect))]
#[serde(default)]
pub struct VaultConfig {
    /// Metres over the feet, 0.2 to 10. Keep it over the character's step.
    pub min_height: f32,
    /// Metres, from `min_height` to 10. More looks superhuman.
    pub max_height: f32,
    /// Metres, 0 to 5. More slides over tables and cars.
    pub max_thickness: f32,
    /// Metres that must be free over the top, from twice `radius` to 10. Less dives through windows.
    pub clearance: f32,
    /// Metres from the feet to the obstacle, from `radius` to 10. More is more forgiving.
    pub reach: f32,
    /// Radians from square on, 0 to 1.2.
    pub max_angle: f32,
    /// Metres that the landing may be above or below the take-off for the vault to end on it, 0 to 10.
    pub max_landing: f32,
    /// Metres that the floor may be below the take-off, 0 to 100. Past `max_landing` the vault ends in a fall.
    /// Set it to zero where rails are meant to keep the player in.
    pub max_drop: f32,
    /// Metres past the obstacle to land, where there is room, 0 to 10.
    pub landing_distance: f32,
    /// Metres to either side that it tries when the way ahead fails, 0 to 3. Zero tries nothing else.
    pub sidestep: f32,
    /// The capsule's radius in metres, 0.15 to 2.
    pub radius: f32,
    /// The capsule's height in metres, from twice `radius` to 10.
    pub height: f32,
    /// The hand that is planted.
    pub hand: Side,
    /// Whether the other is planted at the end of a wall. If not, the take-off moves along the wall.
    pub changes_hands: bool,
    /// Whether anything is vaulted. Turn it off for someone who only mantles.
    pub vaults: bool,
    /// The highest ledge that is mantled, in metres over the floor that was left, 0.2 to 10. With none, none is.
    /// A person reaches about 2.2.
    pub mantle: Option<f32>,
    /// The lowest ledge that is mantled, in metres, 0.2 to 10. Raise it to leave more to the jump, which is quicker.
    pub min_mantle: f32,
}

impl Default for VaultConfig {
    fn default() -> Self {
        Self {
            min_height: 0.5,
            max_height: 1.3,
            max_thickness: 0.8,
            clearance: 0.9,
            reach: 1.0,
            max_angle: 45_f32.to_radians(),
            max_landing: 0.5,
            max_drop: 4.0,
            landing_distance: 0.6,
            sidestep: 0.6,
            radius: 0.3,
            height: 1.8,
            hand: Side::Left,
            changes_hands: true,
            vaults: true,
            mantle: None,
            min_mantle: 0.8,
        }
    }
}

impl VaultConfig {
    /// Names the first field that is out of range.
    pub fn check(&self) -> Result<(), ConfigError> {
        let fields = [
            ("radius", self.radius, 0.15..=2.0),
            ("height", self.height, 2.0 * self.radius..=10.0),
            ("min_height", self.min_height, 0.2..=10.0),
            ("max_height", self.max_height, self.min_height..=10.0),
            ("max_thickness", self.max_thickness, 0.0..=5.0),
            ("clearance", self.clearance, 2.0 * self.radius..=10.0),
            ("reach", self.reach, self.radius..=10.0),
            ("max_angle", self.max_angle, 0.0..=1.2),
            ("max_landing", self.max_landing, 0.0..=10.0),
            ("max_drop", self.max_drop, 0.0..=100.0),
            ("mantle", self.mantle.unwrap_or(1.0), 0.2..=10.0),
            ("min_mantle", self.min_mantle, 0.2..=10.0),
            ("landing_distance", self.landing_distance, 0.0..=10.0),
            ("sidestep", self.sidestep, 0.0..=3.0),
        ];
        fields.into_iter().try_for_each(|(field, value, range)| ConfigError::check(field, value, range))
    }
}

/// How an obstacle is taken.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Move {
    /// Over it, on one hand.
    #[default]
    Vault,
    /// Up onto it, by both hands.
    Mantle,
}

/// A way over an obstacle, or onto it.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Vault {
    /// Which of the two.
    #[serde(default)]
    pub kind: Move,
    /// Where the feet leave the ground. It may be to one side of where they were.
    pub take_off: Vec3,
    /// Level, and square to the obstacle.
    pub across: Vec3,
    /// Metres from the take-off to the obstacle.
    pub distance: f32,
    /// The highest point that is passed over.
    pub top: Vec3,
    /// Of the top, in metres over the take-off.
    pub height: f32,
    /// Metres over the top that the body passes, to clear a top that rises to one side.
    #[serde(default)]
    pub lift: f32,
    /// Metres. For a mantle, it is how far onto the ledge the landing is.
    pub thickness: f32,
    /// Where the hand is planted.
    pub hand: Vec3,
    /// Which hand.
    pub side: Side,
    /// Where the other hand is planted, in a mantle.
    #[serde(default)]
    pub other_hand: Option<Vec3>,
    /// Where the feet come down.
    pub landing: Vec3,
    /// Of the landing, in metres over the take-off.
    pub landing_height: f32,
    /// What is vaulted.
    pub surface: SurfaceId,
}

/// Why there is no vault or mantle, in the order of the probes.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, thiserror::Error)]
#[serde(rename_all = "kebab-case")]
#[error("{}", self.name())]
#[non_exhaustive]
pub enum Refusal {
    /// Nothing that may be vaulted is within reach.
    NoObstacle,
    /// It is met too much from the side.
    BadAngle,
    /// It is higher than `max_height`, or than `mantle`.
    TooHigh,
    /// It is lower than `min_height`, or than `min_mantle`.
    TooLow,
    /// It is thicker than `max_thickness`.
    TooThick,
    /// Its top has no place for the hand.
    NoHandhold,
    /// There is no floor beyond it within `max_landing` or `max_drop`, or none on top of it to mantle onto.
    NoLanding,
    /// The capsule does not fit there.
    NoRoom,
    /// Something is in the way of the body.
    PathBlocked,
}

impl Refusal {
    /// Its name in JSON and in pictures.
    pub fn name(self) -> &'static str {
        match self {
            Self::NoObstacle => "no-obstacle",
            Self::BadAngle => "bad-angle",
            Self::TooHigh => "too-high",
            Self::TooLow => "too-low",
            Self::TooThick => "too-thick",
            Self::NoHandhold => "no-handhold",
            Self::NoLanding => "no-landing",
            Self::NoRoom => "no-room",
            Self::PathBlocked => "path-blocked",
        }
    }
}
