//! Keeps a headset's tracking space over a character's feet.

use glam::{Quat, Vec3};
use serde::{Deserialize, Serialize};

use crate::{
    character::{CharacterConfig, Look},
    curves::{turn_between, yaw_of},
    world::{Capsule, Placement, Purpose, World},
};

/// Metres that the head may lean from over the feet before they follow.
const LEAN: f32 = 0.15;
/// Metres in one frame, from which a head has not walked: the space was recentred, or tracking has come back.
const JUMP: f32 = 0.5;
/// Metres over the floor at which the feet are swept.
const SOLE: f32 = 0.05;

/// A headset and its character, in one frame.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct FootingInput {
    /// In the tracking space, whose floor is at zero.
    pub head: Placement,
    /// The character's, in the world.
    pub feet: Vec3,
    /// The yaw of the last [`Stand::look`], with whatever has turned the character since, such as a snap turn.
    pub yaw: f32,
    /// Whether the character stands on a floor. If not, its feet do not follow the head.
    pub is_grounded: bool,
}

/// Where a headset's wearer is.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Stand {
    /// How far to move the feet.
    pub stride: Vec3,
    /// The tracking space, in the world.
    pub space: Placement,
    /// Where the head looks, in the world.
    pub look: Look,
}

/// How a tracking space lies over a character. Step it once a frame.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct Footing {
    /// How the space is turned.
    yaw: f32,
    /// From the feet to under the head, in the world.
    lean: Vec3,
    /// The head in the space, and the yaw of the look, in the last frame.
    last: Option<(Vec3, f32)>,
}

impl Footing {
    /// Puts the head right over the feet, as after a teleport.
    pub fn centre(&mut self) {
        self.lean = Vec3::ZERO;
    }

    /// Says that the runtime has moved or turned the tracking space since the last step, as when the player recentres.
    /// The next step then lays the space so that the head is where it was, and looks the same way.
    pub fn recentre(&mut self) {
        self.last = None;
        self.yaw = 0.0;
    }

    /// The feet follow the head as far as walls let them, and a turn of the character turns the space about the head.
    pub fn step(&mut self, body: &CharacterConfig, input: &FootingInput, world: &dyn World) -> Stand {
        let (head, forward) = (input.head.position.with_y(0.0), input.head.rotation * Vec3::NEG_Z);
        let (was, looked) = self.last.unwrap_or((head, yaw_of(forward)));
        self.yaw += Some(turn_between(looked, input.yaw)).filter(|turn| turn.is_finite()).unwrap_or(0.0);
        let rotation = Quat::from_rotation_y(self.yaw);
        if head.distance(was) < JUMP {
            self.lean += rotation * (head - was);
        }
        let ((way, reach), mut stride) = (self.lean.normalize_and_length(), Vec3::ZERO);
        if reach > LEAN && input.is_grounded {
            let shape = Capsule::upright(input.feet + Vec3::Y * SOLE, body.radius, body.height - SOLE);
            stride =
                way * world.cast(shape, way, reach, Purpose::Moving.into()).map_or(reach, |hit| hit.distance);
        }
        // A head that is pushed into a wall pushes the world away.
        self.lean = (self.lean - stride).clamp_length_max(LEAN * 1.01);
        let look = Look { yaw: yaw_of(rotation * forward), pitch: forward.y.clamp(-1.0, 1.0).asin() };
        self.last = Some((head, look.yaw));
        let position = input.feet + stride + self.lean - rotation * head;
        Stand { stride, space: Placement { position, rotation }, look }
    }
}
