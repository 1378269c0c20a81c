//! A player, as a level's logic knows them.

use std::{
    collections::BTreeMap,
    ops::{Deref, DerefMut},
};

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::ThingId;
use crate::{
    player::Surroundings,
    world::{Bounds, Capsule, Purpose, SurfaceId, World},
};

/// How many of each item a player has.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Inventory(pub BTreeMap<String, u32>);

impl Inventory {
    /// How many there are of one.
    pub fn count(&self, item: &str) -> u32 {
        self.get(item).copied().unwrap_or(0)
    }

    /// Adds some of one.
    pub fn add(&mut self, item: &str, amount: u32) {
        match self.get_mut(item) {
            Some(count) => *count = count.saturating_add(amount),
            None => _ = self.insert(item.to_owned(), amount),
        }
    }

    /// Uses one up. False if there is none.
    pub fn spend(&mut self, item: &str) -> bool {
        match self.get_mut(item) {
            Some(count) if *count > 0 => {
                *count -= 1;
                true
            }
            _ => false,
        }
    }
}

impl Deref for Inventory {
    type Target = BTreeMap<String, u32>;

    fn deref(&self) -> &Self::Target {
        &self.0
    }
}

impl DerefMut for Inventory {
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.0
    }
}

/// Where a player is. [`Player::body`](crate::player::Player::body) gives it, or fill it in from your own controller.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Body {
    /// Their lowest point.
    pub feet: Vec3,
    /// Metres.
    pub radius: f32,
    /// Metres, as they stand or crouch now.
    pub height: f32,
    /// Metres a second squared, which an aimed jump pad allows for.
    pub gravity: f32,
    /// What they stand on.
    pub ground: Option<SurfaceId>,
    /// What began to crush them in their last step.
    pub crusher: Option<SurfaceId>,
}

impl Body {
    /// Looks under the feet for what they stand on, and sets `ground`. It is for a controller that does not say.
    pub fn find_ground(&mut self, world: &dyn World) {
        /// Metres under the feet within which a body stands on something.
        const GROUND_REACH: f32 = 0.15;
        // The ball is a little smaller than the body, so that it does not begin in a wall or the floor.
        let radius = self.radius - GROUND_REACH.min(self.radius) / 2.0;
        let sole = Capsule::ball(self.feet + Vec3::Y * self.radius, radius);
        let hit = world.cast(sole, Vec3::NEG_Y, GROUND_REACH, Purpose::Moving.into());
        self.ground = hit.map(|hit| hit.surface);
    }

    /// The box with which they touch things.
    pub fn bounds(&self) -> Bounds {
        Bounds::body(self.feet, self.radius, self.height)
    }
}

/// What a player does to things at a distance.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Attack {
    /// A shot, which sets off the first thing that it hits if that is shootable.
    Shot {
        /// Where it begins.
        from: Vec3,
        /// Which way it goes.
        direction: Vec3,
    },
    /// A fight with a monster that has come to the player. It defeats only a monster that is awake.
    Fight(ThingId),
}

/// One player in a level.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Visitor {
    /// Set it before each step.
    #[serde(skip)]
    pub body: Body,
    /// The next step makes it, and clears it.
    pub attack: Option<Attack>,
    /// The keys and pickups that they have taken.
    pub inventory: Inventory,
    /// What the level does to their movement. Each step sets it, for the player's next step to take.
    #[serde(skip)]
    pub surroundings: Surroundings,
    /// What they touched in the last step, by which a new touch is told from one that goes on.
    pub(super) touching: Vec<ThingId>,
}
