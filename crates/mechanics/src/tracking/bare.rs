//! Reads a controller's trigger, button and stick from a hand that holds no controller.

use glam::{Vec2, Vec3};

use crate::{
    capture::{Joints, placement},
    world::Placement,
};

/// Indices of joints.
const PALM: usize = 0;
const THUMB_TIP: usize = 5;
const INDEX_TIP: usize = 10;
const MIDDLE_TIP: usize = 15;
/// Metres between thumb and finger that make a pinch, and that end one.
const PINCH_GAP: f32 = 0.02;
const RELEASE_GAP: f32 = 0.04;
/// How far down the back of the hand must face for the palm to be up, as a cosine.
const PALM_UP: f32 = 0.6;

/// What the fingers are doing. A gesture lasts until its pinch opens, however the hand turns meanwhile.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Gesture {
    /// Nothing is pinched.
    #[default]
    Open,
    /// The thumb is on the index finger. It stands for the trigger.
    Pinch,
    /// The same, begun with the palm up. It stands for the stick, pushed forward.
    PalmUpPinch,
    /// The thumb is on the middle finger. It stands for the button.
    MiddlePinch,
}

impl Gesture {
    /// The gesture that follows this one. `size` is the wearer's, which is one unless they have been shrunk.
    pub fn next(self, joints: &Joints, size: f32) -> Self {
        let thumb = placement(&joints[THUMB_TIP]).position;
        let gap_to = |tip: usize| placement(&joints[tip]).position.distance(thumb) / size;
        let (index_gap, middle_gap) = (gap_to(INDEX_TIP), gap_to(MIDDLE_TIP));
        let is_palm_up = (placement(&joints[PALM]).rotation * Vec3::Y).y < -PALM_UP;
        match self {
            Self::Pinch | Self::PalmUpPinch if index_gap < RELEASE_GAP => self,
            Self::MiddlePinch if middle_gap < RELEASE_GAP => self,
            _ if index_gap.min(middle_gap) >= PINCH_GAP => Self::Open,
            _ if middle_gap < index_gap => Self::MiddlePinch,
            _ if is_palm_up => Self::PalmUpPinch,
            _ => Self::Pinch,
        }
    }

    /// How the stick that it stands for is pushed.
    pub fn stick(self) -> Vec2 {
        if self == Self::PalmUpPinch { Vec2::Y } else { Vec2::ZERO }
    }
}

/// A bare hand points from between its thumb and index finger, along its palm.
pub fn bare_aim(joints: &Joints) -> Placement {
    let [thumb, index] = [THUMB_TIP, INDEX_TIP].map(|tip| placement(&joints[tip]).position);
    Placement { position: thumb.midpoint(index), ..placement(&joints[PALM]) }
}
