//! Chapters in a set order, and the doors that lead to them.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use crate::curves::ramp;

/// Seconds in which a door swings, and in which its light comes or goes.
const SWING: f32 = 1.1;
const GLOW: f32 = 1.5;
/// A door shuts behind a player who is between these many metres in front of it.
const CLEAR: [f32; 2] = [1.2, 4.0];

/// The chapters, and which have been completed.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Chapters {
    /// In order.
    pub names: Vec<String>,
    /// By name, so that a save still holds when a chapter is added.
    pub completed: Vec<String>,
}

impl Chapters {
    /// From their names, in order.
    pub fn new<Name: Into<String>>(names: impl IntoIterator<Item = Name>) -> Self {
        Self { names: names.into_iter().map(Into::into).collect(), completed: Vec::new() }
    }

    /// The first that has not been completed. None once all have.
    pub fn current(&self) -> Option<&str> {
        self.names.iter().find(|name| !self.completed.contains(name)).map(String::as_str)
    }

    /// Goes on to the next. False, and nothing changes, if this is not the current one.
    pub fn complete(&mut self, chapter: &str) -> bool {
        let is_current = self.current() == Some(chapter);
        self.completed.extend(is_current.then(|| chapter.into()));
        is_current
    }
}

/// A chapter's door.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct Door {
    is_open: bool,
    swung: f32,
    lit: f32,
}

impl Door {
    /// The player tries it. True if it opens, which it does in its chapter's turn.
    pub fn try_open(&mut self, is_current: bool) -> bool {
        self.is_open = is_current;
        is_current
    }

    /// `player` is measured from its middle as it is when shut, with +Z in front. Once its chapter is over, it stays
    /// open until they have come out.
    pub fn step(&mut self, is_current: bool, player: Vec3, seconds: f32) {
        let has_come_out = player.z >= CLEAR[0] && player.length() <= CLEAR[1];
        self.is_open &= is_current || !has_come_out;
        let towards = |value: f32, is_on: bool, span: f32| {
            (value + seconds.max(0.0) / span * if is_on { 1.0 } else { -1.0 }).clamp(0.0, 1.0)
        };
        (self.swung, self.lit) =
            (towards(self.swung, self.is_open, SWING), towards(self.lit, is_current, GLOW));
    }

    /// Whether it is open, or opening.
    pub fn is_open(&self) -> bool {
        self.is_open
    }

    /// How far it has swung, eased, from 0 to 1.
    pub fn swung(&self) -> f32 {
        ramp(0.0, 1.0, self.swung)
    }

    /// How bright its light is, from 0 to 1.
    pub fn lit(&self) -> f32 {
        ramp(0.0, 1.0, self.lit)
    }
}
