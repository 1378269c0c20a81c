//! Where a player is drawn between two fixed steps.

use glam::{FloatExt, Quat, Vec2, Vec3};

use super::{Player, PlayerConfig};
use crate::{
    character::{CameraConfig, Look},
    curves::turn_between,
    vault::Pose,
};

/// What is drawn of a player at one moment.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
#[non_exhaustive]
pub struct Frame {
    /// The model's origin.
    pub feet: Vec3,
    /// Its yaw.
    pub facing: f32,
    /// Where a first-person camera goes.
    pub eyes: Vec3,
    /// The sum of the radians that floors have turned the player. Turn the camera by as much as this changes.
    pub turned: f32,
    /// The sum of the stairs that they have climbed. Give each change to
    /// [`Camera::stepped`](crate::character::Camera::stepped).
    pub climbed: f32,
    /// Their pose in a vault.
    pub vault: Option<Pose>,
}

impl Frame {
    /// Where the eyes are, and how a camera that follows them is turned. Only one in first person is tilted by a vault.
    pub fn view(&self, config: &CameraConfig, look: Look) -> (Vec3, Quat) {
        let Some(pose) = self.vault else { return (self.eyes, look.rotation()) };
        let eyes = self.eyes + (pose.steady_eyes - pose.eyes) * (1.0 - config.motion);
        let tilt = if config.distance == 0.0 { pose.tilt * config.motion } else { Vec2::ZERO };
        // A player who already looks at their hands is not turned past them.
        let nodded = if tilt.x < 0.0 {
            look.pitch + tilt.x.max(tilt.x - look.pitch).min(0.0)
        } else {
            look.pitch + tilt.x.min(tilt.x - look.pitch).max(0.0)
        };
        (eyes, Look { pitch: nodded, ..look }.rotation() * Quat::from_rotation_z(tilt.y))
    }
}

impl Player {
    /// Where they are at the last step.
    pub fn frame(&self, config: &PlayerConfig) -> Frame {
        let vault = self.vaulting().zip(config.vault.as_ref()).map(|(vaulting, style)| vaulting.pose(style));
        Frame {
            feet: self.character.feet(),
            facing: self.character.facing(),
            eyes: vault.map_or(self.character.eyes(&config.character), |pose| pose.eyes),
            turned: self.turned,
            climbed: self.climbed,
            vault,
        }
    }

    /// Where they are drawn, when a share of the next step's time has gone, from 0 to 1.
    pub fn drawn(&self, config: &PlayerConfig, share: f32) -> Frame {
        let Some([from, to]) = self.frames else { return self.frame(config) };
        let share = if share.is_nan() { 1.0 } else { share.clamp(0.0, 1.0) };
        Frame {
            feet: from.feet.lerp(to.feet, share),
            facing: from.facing + turn_between(from.facing, to.facing) * share,
            eyes: from.eyes.lerp(to.eyes, share),
            turned: from.turned.lerp(to.turned, share),
            climbed: from.climbed.lerp(to.climbed, share),
            vault: to.vault.map(|pose| from.vault.unwrap_or(pose).lerp(&pose, share)),
        }
    }
}
