//! Plays a level with no engine: by your inputs in a [`Playthrough`], or by a bot's in [`WalkGraph::play`].
//!
//! The walk graph proposes a route, and play confirms it. The bot has only a player's inputs. When a try fails it
//! goes back to an earlier moment and tries otherwise, as a player does from a saved game, and what it ends with is
//! one unbroken [`Recording`].

mod bot;
mod controls;
mod learning;
mod legs;
mod moves;
mod pilot;
mod playthrough;
mod recording;
mod runner;
mod tactics;
mod timing;

use glam::Vec3;
use setpiece::logic::ThingId;

pub use self::{
    playthrough::{Control, Playthrough, STEP},
    recording::Recording,
};
use crate::{Kind, WalkGraph, audit::planner::PlannedLeg, walk::Way};

/// What came of a bot's play.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Run {
    /// Its inputs, up to the exit or to where it was stopped.
    pub recording: Recording,
    /// What stopped it. None when it got to an exit.
    pub stopped: Option<Stopped>,
    /// The way that it took over the graph, when it got to an exit.
    pub(crate) legs: Vec<PlannedLeg>,
}

/// Where and why a bot could not go on.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Stopped {
    /// Where its feet were.
    pub position: Vec3,
    /// What was in its way.
    pub obstacle: Obstacle,
}

/// What can stop a bot.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub enum Obstacle {
    /// A door, a lift or another thing that was not as the route needed it.
    Thing {
        /// Which.
        thing: ThingId,
        /// What the player had set off that last moved it, switched it or removed it.
        cause: Option<ThingId>,
    },
    /// A thing that it could not set off.
    OutOfReach(ThingId),
    /// A move that the graph allows and the player cannot make.
    Move {
        /// What sort of move.
        way: Way,
        /// Where it should have ended.
        to: Vec3,
    },
    /// No way leads on from where it was.
    DeadEnd,
}

impl WalkGraph<'_> {
    /// Has a bot play from the first start to any exit.
    pub fn play(&self) -> Run {
        let things = &self.level.things;
        let exits: Vec<ThingId> = (0..things.len()).filter(|&id| things[id].kind == Kind::Exit).collect();
        self.play_to(&exits)
    }

    /// The same, to one of some exits.
    pub(crate) fn play_to(&self, exits: &[ThingId]) -> Run {
        bot::Bot::new(self, exits).play()
    }
}
