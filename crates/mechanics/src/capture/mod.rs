//! Finger capture: a take of OpenXR's hand joints, cleaned, and put on a rigged hand.

mod clean;
mod names;
mod retarget;
mod search;

use glam::{Quat, Vec3};
use serde::{Deserialize, Serialize};

pub use self::{
    clean::CleanConfig,
    retarget::{Bone, Retarget, RetargetError},
};
use crate::{Side, world::Placement};

const VERSION: u32 = 1;
/// How many joints a hand has. In OpenXR's order they are the palm, the wrist, four of the thumb, and five of each
/// finger from the index on.
pub const JOINTS: usize = 26;
const WRIST: usize = 1;
/// Each digit's first joint.
const ROOTS: [usize; 5] = [2, 6, 11, 16, 21];

/// Each joint's position, and then its rotation as X, Y, Z and W. A joint's -Z is towards the fingertip, and its +Y
/// out of the back of the hand.
pub type Joints = [[f32; 7]; JOINTS];

/// One of [`Joints`], from a placement.
pub fn joint(placement: Placement) -> [f32; 7] {
    let Placement { position: at, rotation: turn } = placement;
    [at.x, at.y, at.z, turn.x, turn.y, turn.z, turn.w]
}

/// The other way round.
pub fn placement(joint: &[f32; 7]) -> Placement {
    Placement { position: Vec3::from_slice(joint), rotation: Quat::from_slice(&joint[3..]).normalize() }
}

/// Both hands at one time.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Frame {
    /// Seconds.
    pub t: f32,
    /// None while it is not tracked.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub left: Option<Box<Joints>>,
    /// None while it is not tracked.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub right: Option<Box<Joints>>,
}

impl Frame {
    /// One of the hands, if it is tracked.
    pub fn hand(&self, side: Side) -> Option<&Joints> {
        [&self.left, &self.right][side].as_deref()
    }
}

/// A recording. As JSON, it is a take's file.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Take {
    version: u32,
    /// In order of time, at any rate.
    pub frames: Vec<Frame>,
}

impl Default for Take {
    fn default() -> Self {
        Self { version: VERSION, frames: Vec::new() }
    }
}

/// What is wrong with a take, and where.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct TakeError(String);

impl Take {
    /// Says what is wrong. Call it on what you have read from a file.
    pub fn check(&self) -> Result<(), TakeError> {
        let fail = |cause: String| Err(TakeError(cause));
        if self.version != VERSION {
            return fail(format!("`version` is {}, and this release reads {VERSION}", self.version));
        }
        let mut last = f32::MIN;
        for (index, frame) in self.frames.iter().enumerate() {
            if !(frame.t > last && frame.t.abs() <= 1.0e6) {
                return fail(format!(
                    "frame {index}: `t` must be later than the frame before, and under a million"
                ));
            }
            last = frame.t;
            let is_sound = |own: &[f32; 7]| {
                own.iter().all(|value| value.abs() <= 1.0e6) && Quat::from_slice(&own[3..]).length() > 0.5
            };
            for (hand, side) in Side::BOTH.into_iter().zip(["left", "right"]) {
                if let Some(joint) =
                    frame.hand(hand).and_then(|joints| joints.iter().position(|own| !is_sound(own)))
                {
                    return fail(format!(
                        "frame {index}: joint {joint} of `{side}` needs a position and a unit quaternion"
                    ));
                }
            }
        }
        let is_empty = self.frames.iter().all(|frame| frame.left.is_none() && frame.right.is_none());
        if is_empty { fail("no hand is tracked in any frame".into()) } else { Ok(()) }
    }
}
