//! When a hand takes hold, and when it lets go.

use serde::{Deserialize, Serialize};

use super::Slip;
use crate::curves::elapsed;

/// Seconds after closing in which it still takes hold. After that it is a fist, and things do not stick to it.
const CLOSING_TIME: f32 = 0.2;

/// How long a hand has been closed.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct Grip {
    closed_for: f32,
}

/// What a step of a [`Grip`] is given.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct GripInput {
    /// From 0 for open to 1 for a fist.
    pub grip: f32,
    /// Whether the hand is a ragdoll.
    pub is_limp: bool,
    /// Whether it holds something.
    pub is_holding: bool,
    /// Whether that can still be moved.
    pub is_load_loose: bool,
    /// What the last [`Drive`](super::Drive) said.
    pub slip: Option<Slip>,
}

/// What the engine is to do with a hand's load.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum GripOrder {
    /// Join the palm to the nearest loose body in its [cup](super::Anatomy::cup), if there is one.
    Take,
    /// Undo the joint, since the hand has opened or the load is no longer loose.
    Release,
    /// Undo the joint, since the load is lost.
    Slip(Slip),
}

impl Grip {
    /// Moves it on by some seconds.
    pub fn step(&mut self, input: &GripInput, seconds: f32) -> Option<GripOrder> {
        let is_closed = input.grip > 0.5;
        self.closed_for = if is_closed { self.closed_for + elapsed(seconds) } else { 0.0 };
        if !input.is_holding {
            let takes = is_closed && self.closed_for < CLOSING_TIME && !input.is_limp;
            return takes.then_some(GripOrder::Take);
        }
        if is_closed && input.slip.is_none() && input.is_load_loose {
            return None;
        }
        if is_closed {
            // It must open before it takes hold again.
            self.closed_for = self.closed_for.max(CLOSING_TIME);
        }
        Some(input.slip.map_or(GripOrder::Release, GripOrder::Slip))
    }
}
