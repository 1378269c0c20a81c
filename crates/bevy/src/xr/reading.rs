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

/// What the runtime says in one frame. Places are in the world, and a control that cannot be read is None.
#[derive(Default)]
pub struct Reading {
    pub aim: Option<(Placement, SpaceLocationFlags)>,
    pub joints: Option<Joints>,
    pub pull: Option<f32>,
    pub stick: Option<Vec2>,
    /// What must be pressed for the stick to count. With no stick, it is a push forward.
    pub click: Option<bool>,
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

#[cfg(test)]
mod tests {
    use setpiece::{
        tracking::{GrabConfig, Grasp, GraspInput, Load, TrackedInput},
        world::SurfaceId,
    };

    use super::*;
    use crate::tracking::placement;

    #[test]
    fn occluded_hand_keeps_its_load() {
        let inferred = SpaceLocationFlags::POSITION_VALID | SpaceLocationFlags::ORIENTATION_VALID;
        let tracked = inferred | SpaceLocationFlags::POSITION_TRACKED;
        let load = Load { id: SurfaceId(7), placement: default(), mass: Some(1.0), is_stood_on: false };
        let (mut hand, mut grasp) = (TrackedHand::default(), Grasp::default());
        let mut holds_after = |flags| {
            let reading = Reading { aim: Some((default(), flags)), pull: Some(1.0), size: 1.0, ..default() };
            reading.apply(&mut hand, &mut Gesture::Open);
            let input = TrackedInput { pose: hand.pose.map(placement), is_down: hand.trigger, touches: true };
            let input = GraspInput {
                hands: [input, default()],
                touched: [Some(load), None],
                held: [Some(load), None],
            };
            grasp.step(&GrabConfig::default(), &input, 1.0 / 64.0);
            grasp.held()[0].is_some()
        };
        assert!(holds_after(tracked));
        assert!(holds_after(inferred));
        assert!(!holds_after(SpaceLocationFlags::EMPTY), "a hand with no pose at all lets go");
    }
}
