//! A box that notices who comes in.

use glam::{Affine3A, Vec3};
use serde::{Deserialize, Serialize};

use crate::world::Capsule;

/// What a visitor did in a step. One who passes right through does both.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Crossing {
    /// They came in.
    pub entered: bool,
    /// They went out.
    pub left: bool,
}

/// One visitor, as one box knows them.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct Trigger {
    /// Where they were, in the box's frame, so that a box that moves is not missed either.
    last: Option<Vec3>,
    is_inside: bool,
}

impl Trigger {
    /// Metres in one step beyond which a visitor has been teleported, and has crossed nothing on the way.
    const TELEPORT: f32 = 30.0;
    /// Metres that a visitor must go beyond the box to have left, so that one who stands on its edge is in it.
    const MARGIN: f32 = 0.05;

    /// The box lies around the origin of `frame`. The whole of the visitor's way since the last step counts.
    pub fn step(&mut self, frame: Affine3A, half_size: Vec3, visitor: Capsule) -> Crossing {
        let (scale, rotation, centre) = frame.to_scale_rotation_translation();
        let [a, b] = visitor.ends.map(|end| rotation.inverse() * (end - centre));
        let (to, margin) = (a.midpoint(b), Self::MARGIN * f32::from(self.is_inside));
        if !to.is_finite() {
            return Crossing::default();
        }
        let half = (half_size * scale).abs() + (a - b).abs() / 2.0 + visitor.radius + margin;
        let from = self.last.replace(to).filter(|from| from.distance(to) < Self::TELEPORT).unwrap_or(to);
        let travel = Vec3::select((to - from).abs().cmplt(Vec3::splat(1e-9)), Vec3::splat(1e-9), to - from);
        let [near, far] = [-half, half].map(|side| (side - from) / travel);
        let touches = near.min(far).max_element().max(0.0) <= near.max(far).min_element().min(1.0);
        let was_inside = std::mem::replace(&mut self.is_inside, to.abs().cmple(half).all());
        Crossing {
            entered: !was_inside && (touches || self.is_inside),
            left: (was_inside || touches) && !self.is_inside,
        }
    }

    /// Whether they are in the box.
    pub fn is_inside(&self) -> bool {
        self.is_inside
    }
}
