//! Holds a thing up before the camera.
//!
//! Where a wall is near, the thing is brought closer and made smaller by the same factor. It looks the same,
//! and however it is turned it stays inside the empty ball around the eye.

use glam::{Quat, Vec2, Vec3};
use serde::{Deserialize, Serialize};

use crate::{
    ConfigError,
    curves::{damping, ramp},
    gaze::View,
    saved::sane,
    world::{Capsule, Placement, Purpose, SurfaceId, World},
};

/// How a thing is held up.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "bevy_reflect", derive(bevy_reflect::Reflect))]
#[serde(default)]
pub struct InspectConfig {
    /// Seconds to pick it up, and to put it back, 0.01 to 10.
    pub lift_time: f32,
    /// The share of the screen's height that the ball around it fills, 0.05 to 1.5.
    pub size: f32,
    /// Where it is held on the screen, -1 to 1.
    pub place: Vec2,
    /// How it is turned at first. With none, its +Z is towards the player.
    pub turn: Quat,
}

impl Default for InspectConfig {
    fn default() -> Self {
        Self { lift_time: 0.45, size: 0.8, place: Vec2::new(0.0, 0.16), turn: Quat::IDENTITY }
    }
}

impl InspectConfig {
    /// Names the first field that is out of range.
    pub fn check(&self) -> Result<(), ConfigError> {
        ConfigError::check("lift_time", self.lift_time, 0.01..=10.0)?;
        ConfigError::check("size", self.size, 0.05..=1.5)?;
        ConfigError::check("place", self.place.length(), 0.0..=1.5)?;
        ConfigError::check("turn", self.turn.length(), 0.99..=1.01)
    }
}

/// The thing, the camera, and what the player does in a step.
#[derive(Debug, Clone, Copy)]
pub struct InspectionInput {
    /// The thing's own surface.
    pub id: SurfaceId,
    /// Where its middle lies when it is put back.
    pub home: Placement,
    /// Of the ball around it.
    pub radius: f32,
    /// The player's camera.
    pub view: View,
    /// Radians that its front is turned rightward and downward.
    pub turn: Vec2,
    /// Whether the player asks to put it back.
    pub puts_back: bool,
}

/// Where to draw the thing.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Held {
    /// Of its middle.
    pub placement: Placement,
    /// At most 1.
    pub scale: f32,
    /// From 0 at home to 1 before the camera.
    pub lift: f32,
}

/// A thing that is being looked at.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct Inspection {
    progress: f32,
    is_returning: bool,
    /// How the player has turned it, and how much of that shows so far.
    #[serde(deserialize_with = "sane")]
    wanted: Quat,
    #[serde(deserialize_with = "sane")]
    shown: Quat,
}

impl Inspection {
    /// None once it is back where it was.
    pub fn step(
        &mut self,
        config: &InspectConfig,
        input: &InspectionInput,
        seconds: f32,
        world: &dyn World,
    ) -> Option<Held> {
        let (InspectionInput { home, radius, view, .. }, seconds) = (*input, seconds.max(0.0));
        self.is_returning |= input.puts_back && self.progress == 1.0;
        self.progress = (self.progress
            + seconds / config.lift_time * if self.is_returning { -1.0 } else { 1.0 })
        .min(1.0);
        if self.progress < 0.0 {
            return None;
        }
        if input.turn.length().is_finite() {
            self.wanted = (Quat::from_scaled_axis(Vec3::new(input.turn.y, input.turn.x, 0.0)) * self.wanted)
                .normalize();
        }
        self.shown = self.shown.slerp(self.wanted, damping(25.0, seconds));

        let distance = radius / ((view.fov / 2.0).tan() * config.size).atan().sin();
        let wall =
            world.nearest(Capsule::ball(view.eye, 0.0), distance + radius, Purpose::Moving.but(input.id));
        let scale = wall.map_or(1.0, |wall| wall.distance / (distance + radius));
        let (held, lift) =
            (view.eye + view.ray(config.place) * distance * scale, ramp(0.0, 1.0, self.progress));
        // It is clear of its shelf before it has turned much.
        let rotation = home.rotation.slerp(view.rotation * self.shown * config.turn, lift * lift);
        let placement = Placement { position: home.position.lerp(held, lift), rotation };
        Some(Held { placement, scale: 1.0 + (scale - 1.0) * lift, lift })
    }
}
