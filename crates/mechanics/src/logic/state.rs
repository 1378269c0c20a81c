//! All that changes in a level as it is played.

use serde::{Deserialize, Serialize};

use super::ThingId;
use crate::saved::sane;

/// The state of a level's things. Save it with any serde format.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct LogicState {
    pub(super) things: Vec<ThingState>,
    pub(super) signals: Vec<Signal>,
}

/// A thing that has been set off, and has yet to fire.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(super) struct Signal {
    pub sender: ThingId,
    #[serde(deserialize_with = "sane")]
    pub seconds_left: f32,
}

/// The state of one thing. The default is how every thing begins.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct ThingState {
    /// Whether it has been taken, defeated or removed.
    pub is_gone: bool,
    /// How often it has been set off. A door that has been is unlocked.
    pub times_set_off: u32,
    /// Whether a player has come to it without its key.
    pub is_tried: bool,
    /// How often it has been fired. A monster that has been is awake.
    pub signals: u32,
    /// Whether a monster has come through the teleporter that it waited in.
    pub is_teleported: bool,
    /// Seconds until it can be set off again, or until a teleporter goes off.
    #[serde(deserialize_with = "sane")]
    pub cooldown: f32,
    /// The stop that a mover last left, or is at.
    pub from: usize,
    /// The stop that it comes to next, or is at.
    pub to: usize,
    /// How much of the time between those two has gone, from 0 to 1.
    #[serde(deserialize_with = "sane")]
    pub share: f32,
    /// The stop at which it will come to rest.
    pub goal: usize,
    /// Seconds that it has waited at its stop.
    #[serde(deserialize_with = "sane")]
    pub waited: f32,
}

impl ThingState {
    /// Whether it has been set off or removed.
    pub fn is_done(&self) -> bool {
        self.is_gone || self.times_set_off > 0
    }

    /// Whether a mover is on its way.
    pub fn is_moving(&self) -> bool {
        self.from != self.to || self.to != self.goal
    }
}

impl LogicState {
    /// The state of one thing.
    pub fn thing(&self, id: ThingId) -> ThingState {
        self.things.get(id).copied().unwrap_or_default()
    }

    /// The same, to restore or change.
    pub fn thing_mut(&mut self, id: ThingId) -> Option<&mut ThingState> {
        self.things.get_mut(id)
    }

    /// Each thing that has been set off and has yet to fire, with its seconds to go.
    pub fn pending(&self) -> impl Iterator<Item = (ThingId, f32)> {
        self.signals.iter().map(|signal| (signal.sender, signal.seconds_left))
    }

    /// Has a thing fire after some seconds, as [`pending`](Self::pending) lists it.
    pub fn schedule(&mut self, sender: ThingId, seconds_left: f32) {
        /// A ring of relays that each fire two others would double its signals without end. Past this many, a thing
        /// has only one on its way, which holds the ring back and leaves the rest of the level working.
        const MOST_PENDING: usize = 4096;
        if self.signals.len() < MOST_PENDING || self.signals.iter().all(|signal| signal.sender != sender) {
            self.signals.push(Signal { sender, seconds_left: timer(seconds_left) });
        }
    }
}

/// Some seconds as a state holds them: a number that can be saved, and is not negative.
pub(super) fn timer(seconds: f32) -> f32 {
    /// About thirty years, which stands for any longer time.
    const LONGEST: f32 = 1.0e9;
    if seconds > 0.0 { seconds.min(LONGEST) } else { 0.0 }
}
