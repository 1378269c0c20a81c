//! What an audit finds. These types serialise to the JSON of `setpiece audit --json`.

use std::collections::BTreeMap;

use glam::Vec3;
use serde::Serialize;
use setpiece::automap::{Automap, Floor};

use super::Finding;
use crate::{Reason, Skill, play::Recording};

/// The audit of one level.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Audit {
    /// The level's file.
    pub file: String,
    /// The skill that it was read at.
    pub skill: Skill,
    /// Whether the walk graph has a route to an exit.
    pub completable: bool,
    /// Whether a bot got from the start to an exit, with a player's inputs alone.
    pub played: bool,
    /// The bot's run, as far as it got. None when there was no route to play.
    pub play: Option<Play>,
    /// The way that a player must take. Where no exit can be reached, the thorough route.
    pub route: Route,
    /// The way of a player who takes every pickup outside secrets.
    pub thorough_route: Route,
    /// The players that are followed, who differ in thoroughness and aim.
    pub players: Vec<Player>,
    /// Items, weapons and keys.
    pub pickups: Pickups,
    /// By type of ammo.
    pub ammo: BTreeMap<String, AmmoTotals>,
    /// In the order that the route meets them.
    pub findings: Vec<Finding>,
    /// What was skipped or guessed, and the classes that the rules do not know.
    pub warnings: Vec<String>,
    #[serde(skip)]
    pub(super) map: Automap,
    /// The floor around what is cut off.
    #[serde(skip)]
    pub(super) unreached: Vec<(Reason, Floor)>,
}

/// A bot's run through a level.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Play {
    /// How long it took.
    pub seconds: f32,
    /// Its inputs, and where they led.
    #[serde(skip)]
    pub recording: Recording,
}

impl Play {
    pub(super) fn new(recording: Recording) -> Self {
        Self { seconds: recording.seconds(), recording }
    }
}

/// How one sort of player fares.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Player {
    /// `direct` or `thorough`, with `, poor aim` after it for a poor shot.
    pub name: &'static str,
    /// The share of their shots that hit.
    pub accuracy: f32,
    /// How many monsters they meet.
    pub monsters: usize,
    /// Whether they run out of ammo anywhere.
    pub runs_dry: bool,
    /// What they have left of each type of ammo.
    pub left: BTreeMap<String, u32>,
}

/// A way through a level.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Route {
    /// Metres. Teleporting adds none.
    pub length_m: f32,
    /// Its corners, at the feet.
    pub points: Vec<Vec3>,
    /// How each point is arrived at.
    pub ways: Vec<super::Way>,
    /// What it goes out of its way for, in order.
    pub steps: Vec<Step>,
    /// For each type of ammo, the metres at which the player's stock changes, and what to.
    pub stock: BTreeMap<String, Vec<(f32, u32)>>,
    /// For each type of ammo, the stretches that pass no supply.
    pub dry: BTreeMap<String, Vec<Stretch>>,
    /// Where monsters are fought with no ammo.
    pub starved: Vec<Stretch>,
}

/// One thing that a route does.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Step {
    /// The [name](crate::Kind::name) of the thing's kind.
    pub kind: &'static str,
    /// The thing's name.
    pub name: String,
    /// Where the thing is.
    pub position: Vec3,
    /// The index of the route's point that it is touched or shot from.
    pub point: usize,
    /// Metres along the route.
    pub at_m: f32,
}

impl Step {
    /// A word or two for it, such as `silver key` or `button`.
    pub fn label(&self) -> String {
        if matches!(self.kind, "key" | "door") {
            format!("{} {}", self.name, self.kind)
        } else {
            self.kind.into()
        }
    }
}

/// A part of a route.
#[derive(Debug, Clone, Copy, Serialize)]
#[non_exhaustive]
pub struct Stretch {
    /// Metres along the route at which it begins.
    pub from_m: f32,
    /// And ends.
    pub to_m: f32,
    /// The place where it begins.
    pub from: Vec3,
    /// And ends.
    pub to: Vec3,
}

/// How many pickups there are.
#[derive(Debug, Clone, Copy, Serialize)]
#[non_exhaustive]
pub struct Pickups {
    /// On this skill.
    pub total: usize,
    /// Those that a player can get, in secrets too.
    pub reachable: usize,
}

/// What a level holds of one type of ammo.
#[derive(Debug, Clone, Copy, Default, Serialize)]
#[non_exhaustive]
pub struct AmmoTotals {
    /// Its boxes, reachable or not.
    pub pickups: usize,
    /// What they hold.
    pub amount: u64,
    /// What weapons come loaded with.
    pub in_weapons: u64,
    /// What monsters drop.
    pub in_drops: u64,
    /// The longest stretch of the route that passes no box or weapon with it, in metres.
    pub longest_dry_m: f32,
    /// What the player has left at the end of the route.
    pub left: u32,
    /// The most that they can carry.
    pub limit: u32,
}
