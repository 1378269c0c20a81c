//! A player's inputs, step by step.

use glam::{Vec3, Vec3Swizzles};
use setpiece::player::PlayerConfig;

use super::{Control, STEP};

/// How much of the stick goes to mending each metre by which a replay is off its track.
const STICK_PER_METRE: f32 = 2.0;

/// The inputs of one unbroken run.
#[derive(Debug, Clone, Default, PartialEq)]
#[non_exhaustive]
pub struct Recording {
    /// The player who made it.
    pub player: PlayerConfig,
    /// Where their feet began.
    pub start: Vec3,
    /// What they did in each step.
    pub controls: Vec<Control>,
    /// Where their feet were as each step began.
    pub track: Vec<Vec3>,
}

impl Recording {
    /// How long it lasts.
    pub fn seconds(&self) -> f32 {
        self.controls.len() as f32 * STEP
    }

    /// The control for a step of a replay in which the player's feet are now at `feet`. None after the last.
    ///
    /// In a [`Playthrough`](super::Playthrough) that is exactly what was recorded. An engine's colliders round
    /// differently, so there the stick leans back towards the track, and small differences do not grow.
    pub fn control(&self, step: usize, feet: Vec3) -> Option<Control> {
        let mut control = *self.controls.get(step)?;
        let astray = (*self.track.get(step)? - feet).xz();
        control.input.walk += (astray * STICK_PER_METRE).clamp_length_max(1.0);
        Some(control)
    }
}
