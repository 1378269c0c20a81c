//! Makes one hand of all that a runtime says about it.

use bevy::prelude::*;
use openxr::SpaceLocationFlags;
use setpiece::{
    capture::Joints,
    tracking::{Gesture, bare_aim},
    world::Placement,
};

use crate::tracking::TrackedHand;

/// How far a trigger is pulled to press it, and how far it comes back to let go.
const PRESSING_PULL: f32 = 0.6;
const RELEASING_PULL: f32 = 0.4;

/// What a runtime says of one hand in one frame. Places are in the world, and a control that cannot be read is None.
#[derive(Debug, Clone, Copy, Default)]
pub struct Reading {
    /// Where its controller aims from, with how well that is known.
    pub aim: Option<(Placement, SpaceLocationFlags)>,
    /// Its fingers, if they are seen.
    pub joints: Option<Joints>,
    /// How far its trigger is pulled, from 0 to 1.
    pub pull: Option<f32>,
    /// How its stick is pushed.
    pub stick: Option<Vec2>,
    /// What must be pressed for the stick to count. With no stick, it is a push forward.
    pub click: Option<bool>,
    /// Whether its button is down.
    pub button: Option<bool>,
    /// The wearer's size.
    pub size: f32,
}

impl Reading {
    /// A controller that is hidden from the headset's cameras has a pose that is only inferred. Fingers that are seen are
    /// better than that, but it is better than none, with which the hand would drop its load.
    fn pose(&self) -> Option<Placement> {
        let valid = SpaceLocationFlags::POSITION_VALID | SpaceLocationFlags::ORIENTATION_VALID;
        let aim = self.aim.filter(|(_, flags)| flags.contains(valid));
        match (aim, &self.joints) {
            (Some((pose, flags)), _) if flags.contains(SpaceLocationFlags::POSITION_TRACKED) => Some(pose),
            (_, Some(joints)) => Some(bare_aim(joints)),
            (inferred, None) => inferred.map(|(pose, _)| pose),
        }
    }

    /// Brings a hand up to date, and the gesture that it makes while it has no controller.
    pub fn apply(&self, hand: &mut TrackedHand, gesture: &mut Gesture) {
        hand.pose = self.pose().map(|pose| Isometry3d::new(pose.position, pose.rotation));
        hand.joints = self.joints;
        hand.is_ghost = false;
        if let (None, Some(joints)) = (self.pull, &self.joints) {
            *gesture = gesture.next(joints, self.size);
            hand.trigger = *gesture == Gesture::Pinch;
            hand.button = *gesture == Gesture::MiddlePinch;
            hand.stick = Some(gesture.stick());
            return;
        }
        if let Some(pull) = self.pull {
            hand.trigger = pull > if hand.trigger { RELEASING_PULL } else { PRESSING_PULL };
        }
        hand.button = self.button == Some(true);
        hand.stick = match self.click {
            Some(true) => Some(self.stick.unwrap_or(Vec2::Y).normalize_or(Vec2::Y)),
            Some(false) => Some(Vec2::ZERO),
            None => self.stick,
        };
    }
}
