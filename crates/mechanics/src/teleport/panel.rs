//! Where a headset's flat panel hangs.

use glam::{EulerRot, Quat, Vec3};

use crate::{
    character::Look,
    curves::{damping, turn_between, yaw_of},
    world::Placement,
};

/// Radians that the head may turn and nod, and metres that it may move, before the panel follows.
const FREE_TURN: f32 = 0.55;
const FREE_NOD: f32 = 0.36;
const FREE_MOVE: f32 = 0.3;
/// The share of each of those within which the panel has caught up.
const CAUGHT_UP: f32 = 0.1;
/// Metres from the head at which the panel is not brought along but put there, as after a teleport.
const LEFT_BEHIND: f32 = 0.8;
/// How quickly it follows, in 1/s.
const FOLLOW_RATE: f32 = 6.0;

/// A panel that stands still in the world while it is read, and glides after a head that has turned away from it.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct FloatingPanel {
    /// The eye that it is squarely in front of, and which way that looks.
    anchor: Option<(Vec3, Look)>,
    is_following: bool,
}

impl FloatingPanel {
    /// Gives the eye that the panel should hang in front of. It is never rolled.
    pub fn step(&mut self, head: Placement, seconds: f32) -> Placement {
        let forward = head.rotation * Vec3::NEG_Z;
        let head_look = Look { yaw: yaw_of(forward), pitch: forward.y.clamp(-1.0, 1.0).asin() };
        let near_anchor = self.anchor.filter(|(eye, _)| eye.distance(head.position) < LEFT_BEHIND);
        let (mut eye, mut look) = near_anchor.unwrap_or((head.position, head_look));

        let turn = turn_between(look.yaw, head_look.yaw);
        let nod = head_look.pitch - look.pitch;
        let strain =
            (turn.abs() / FREE_TURN).max(nod.abs() / FREE_NOD).max(eye.distance(head.position) / FREE_MOVE);
        self.is_following = strain > if self.is_following { CAUGHT_UP } else { 1.0 };
        if self.is_following {
            let share = damping(FOLLOW_RATE, seconds);
            eye = eye.lerp(head.position, share);
            look.yaw += turn * share;
            look.pitch += nod * share;
        }
        self.anchor = Some((eye, look));
        Placement { position: eye, rotation: Quat::from_euler(EulerRot::YXZ, look.yaw, look.pitch, 0.0) }
    }
}
