//! A camera in a character's eyes, or on a boom behind them that stays out of walls.

use glam::{EulerRot, Quat, Vec2, Vec3};
use serde::{Deserialize, Serialize};

use crate::{
    ConfigError,
    curves::damping,
    world::{Capsule, Purpose, World},
};

/// Just short of straight up or down, in radians.
const STEEPEST: f32 = 1.55;
/// Metres behind the eyes.
const TOO_NEAR: f32 = 0.45;

/// Where the player looks.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "bevy_reflect", derive(bevy_reflect::Reflect))]
pub struct Look {
    /// Radians to the left of -Z.
    pub yaw: f32,
    /// Radians above the horizon.
    pub pitch: f32,
}

impl Look {
    /// Turns right and down by so many radians.
    pub fn turn(&mut self, by: Vec2) {
        *self = Self { yaw: self.yaw - by.x, pitch: (self.pitch - by.y).clamp(-STEEPEST, STEEPEST) };
    }

    /// A camera's rotation.
    pub fn rotation(&self) -> Quat {
        Quat::from_euler(EulerRot::YXZ, self.yaw, self.pitch, 0.0)
    }

    /// A stick's right and forward, as the world's X and Z.
    pub fn steer(&self, stick: Vec2) -> Vec2 {
        Vec2::from_angle(-self.yaw).rotate(stick * Vec2::new(1.0, -1.0))
    }
}

/// How the camera follows.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "bevy_reflect", derive(bevy_reflect::Reflect))]
#[serde(default)]
pub struct CameraConfig {
    /// Metres behind the eyes, 0 to 100. Zero is first person.
    pub distance: f32,
    /// How far to the right it is for each metre behind, -1 to 1.
    pub shoulder: f32,
    /// Metres that it keeps from walls, 0.01 to 1. Make it more than the near plane needs, and less than the character's radius.
    pub clearance: f32,
    /// How quickly it backs out again once a wall is passed, 0.1 to 1,000 in 1/s. It comes in at once.
    pub recovery: f32,
    /// How quickly the eyes follow the feet up a step, 0.1 to 1,000 in 1/s. Less is smoother.
    pub step_ease: f32,
    /// How much a first-person camera nods, leans and bobs in a vault or a mantle, 0 to 1. Lower it for players who get
    /// motion sick: at zero it keeps its aim, and takes the levellest way that clears the obstacle.
    pub motion: f32,
}

impl CameraConfig {
    /// In the eyes.
    pub const FIRST_PERSON: Self =
        Self { distance: 0.0, shoulder: 0.12, clearance: 0.15, recovery: 6.0, step_ease: 16.0, motion: 1.0 };
    /// Over the shoulder.
    pub const THIRD_PERSON: Self = Self { distance: 3.2, ..Self::FIRST_PERSON };

    /// Names the first field that is out of range.
    pub fn check(&self) -> Result<(), ConfigError> {
        ConfigError::check("distance", self.distance, 0.0..=100.0)?;
        ConfigError::check("shoulder", self.shoulder, -1.0..=1.0)?;
        ConfigError::check("clearance", self.clearance, 0.01..=1.0)?;
        ConfigError::check("recovery", self.recovery, 0.1..=1000.0)?;
        ConfigError::check("motion", self.motion, 0.0..=1.0)?;
        ConfigError::check("step_ease", self.step_ease, 0.1..=1000.0)
    }
}

impl Default for CameraConfig {
    fn default() -> Self {
        Self::FIRST_PERSON
    }
}

/// The state of the camera. Step it once a frame.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct Camera {
    boom: f32,
    /// Metres that it is still behind the last steps.
    lag: f32,
}

impl Camera {
    /// Says that the feet went up by so many metres in no time, as on a stair. The camera follows gently.
    pub fn stepped(&mut self, rise: f32) {
        self.lag = (self.lag + rise).clamp(-0.5, 0.5);
    }

    /// Whether it is so near the eyes that the character's model would fill the view, and should be hidden.
    pub fn is_too_near(&self) -> bool {
        self.boom < TOO_NEAR
    }

    /// Where the camera goes. Its rotation is the look's.
    pub fn step(
        &mut self,
        config: &CameraConfig,
        eyes: Vec3,
        look: Look,
        seconds: f32,
        world: &dyn World,
    ) -> Vec3 {
        let free = |from: Vec3, way: Vec3, reach: f32| {
            let cast =
                || world.cast(Capsule::ball(from, config.clearance), way, reach, Purpose::Seeing.into());
            (reach > 1e-4).then(cast).flatten().map_or(reach, |hit| hit.distance)
        };
        self.lag *= 1.0 - damping(config.step_ease, seconds);
        let behind_the_step = Vec3::NEG_Y * self.lag.signum();
        let pivot = eyes + behind_the_step * free(eyes, behind_the_step, self.lag.abs());
        let back = look.rotation() * Vec3::new(config.shoulder, 0.0, 1.0).normalize();
        self.boom += (config.distance - self.boom) * damping(config.recovery, seconds);
        self.boom = free(pivot, back, self.boom);
        pivot + back * self.boom
    }
}
