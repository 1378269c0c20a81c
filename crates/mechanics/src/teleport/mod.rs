//! Getting about in a headset: a teleport's arc, the snap turn, and walking in the real room.

mod footing;
mod panel;

use glam::{Vec2, Vec3};
use serde::{Deserialize, Serialize};

pub use self::{
    footing::{Footing, FootingInput, Stand},
    panel::FloatingPanel,
};
use crate::{
    ConfigError,
    character::CharacterConfig,
    world::{Capsule, Placement, Purpose, World},
};

/// How many points an arc has.
const POINTS: usize = 32;
/// How far a stick is pushed to count, and how far it comes back before it counts again.
const STICK: [f32; 2] = [0.7, 0.3];

/// How far one teleports and turns.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "bevy_reflect", derive(bevy_reflect::Reflect))]
#[serde(default)]
pub struct TeleportConfig {
    /// Metres that the arc carries, to the height of the hand, 0.1 to 1,000.
    pub range: f32,
    /// Metres over the feet that a landing may be, 0 to 1,000.
    pub rise: f32,
    /// Radians of one snap turn, 0 to π.
    pub turn: f32,
}

impl Default for TeleportConfig {
    fn default() -> Self {
        Self { range: 6.0, rise: 1.0, turn: std::f32::consts::FRAC_PI_6 }
    }
}

impl TeleportConfig {
    /// Names the first field that is out of range.
    pub fn check(&self) -> Result<(), ConfigError> {
        ConfigError::check("range", self.range, 0.1..=1.0e3)?;
        ConfigError::check("rise", self.rise, 0.0..=1.0e3)?;
        ConfigError::check("turn", self.turn, 0.0..=std::f32::consts::PI)
    }
}

/// Why one cannot go where an arc ends.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Refusal {
    /// It meets nothing.
    #[error("there is no floor")]
    NoFloor,
    /// It meets a wall or a slope.
    #[error("it is too steep")]
    TooSteep,
    /// The floor is more than `rise` up.
    #[error("it is too high")]
    TooHigh,
    /// The body does not fit.
    #[error("there is no room")]
    NoRoom,
    /// The hand has been put through a wall.
    #[error("the hand is behind a wall")]
    HandBlocked,
}

/// A throw from the hand.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Arc {
    /// Its curve. Those after it has landed are all at the landing.
    pub points: [Vec3; POINTS],
    /// Where the feet would be.
    pub landing: Result<Vec3, Refusal>,
}

impl Arc {
    /// Throws one for a body with its feet at a point.
    pub fn new(
        config: &TeleportConfig,
        body: &CharacterConfig,
        feet: Vec3,
        hand: Placement,
        world: &dyn World,
    ) -> Self {
        let ray = |from: Vec3, to: Vec3| {
            let (way, reach) = (to - from).normalize_and_length();
            world.cast(Capsule::ball(from, 0.0), way, reach, Purpose::Moving.into())
        };
        let (mut points, way, mut hit) = ([hand.position; POINTS], hand.rotation * Vec3::NEG_Z, None);
        for index in 1..POINTS {
            let along = 2.4 * index as f32 / POINTS as f32;
            let next = hand.position + (way * along - Vec3::Y * along * along / 2.0) * config.range;
            hit = hit.or_else(|| ray(points[index - 1], next));
            points[index] = hit.map_or(next, |hit| hit.point);
        }
        let fits = |point: Vec3| {
            let shape = Capsule::upright(
                point + Vec3::Y * body.radius / 2.0,
                body.radius,
                body.height - body.radius / 2.0,
            );
            !world.overlaps(shape, Purpose::Moving.into())
        };
        let landing = match hit {
            _ if ray(feet + Vec3::Y * body.height * 0.75, hand.position).is_some() => {
                Err(Refusal::HandBlocked)
            }
            None => Err(Refusal::NoFloor),
            Some(hit) if hit.normal.y < body.slope.cos() => Err(Refusal::TooSteep),
            Some(hit) if hit.point.y > feet.y + config.rise => Err(Refusal::TooHigh),
            Some(hit) if !fits(hit.point) => Err(Refusal::NoRoom),
            Some(hit) => Ok(hit.point),
        };
        Self { points, landing }
    }
}

/// One thumbstick: forward aims, and letting go teleports; to a side turns.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Stick {
    /// It is in the middle.
    #[default]
    Resting,
    /// The arc shows.
    Aiming,
    /// It has turned, or was lost, and has not come back to the middle yet.
    Spent,
}

/// What a stick asks for.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub enum Move {
    /// To turn by these radians about Y.
    Turn(f32),
    /// To go where the arc last ended.
    Teleport,
}

impl Stick {
    /// `push` is rightward and forward, -1 to 1. It is none while the stick cannot be read, as under the system's
    /// menu, and that ends an aim with no teleport.
    pub fn step(&mut self, config: &TeleportConfig, push: Option<Vec2>) -> Option<Move> {
        let Some(push) = push else {
            *self = Self::Spent;
            return None;
        };
        let asked;
        (*self, asked) = match *self {
            Self::Resting if push.y > STICK[0] => (Self::Aiming, None),
            Self::Resting if push.x.abs() > STICK[0] => {
                (Self::Spent, Some(Move::Turn(-config.turn * push.x.signum())))
            }
            own if push.length() < STICK[1] => {
                (Self::Resting, (own == Self::Aiming).then_some(Move::Teleport))
            }
            own => (own, None),
        };
        asked
    }
}
