//! How far the player has got.

use std::{collections::BTreeSet, hash::BuildHasher};

use bevy::prelude::*;
use serde::{Deserialize, Deserializer, Serialize, de::Error};

use super::{guide::Lesson, rooms::last_step};

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "kebab-case")]
pub enum Room {
    #[default]
    Hall,
    Attic,
    Yard,
    Artifact,
    Cellars,
}

impl Room {
    /// Those behind the hall's doors, in order.
    pub const CHAPTERS: [Self; 4] = [Self::Attic, Self::Yard, Self::Artifact, Self::Cellars];

    pub fn name(self) -> &'static str {
        ["hall", "attic", "yard", "artifact", "cellars"][self as usize]
    }
}

#[derive(Resource, Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Story {
    pub seed: u64,
    /// How many chapters are complete.
    pub done: usize,
    pub room: Room,
    /// The checkpoint within it, which each room counts in its own way.
    pub step: usize,
    pub learnt: BTreeSet<Lesson>,
}

impl Story {
    /// At the start of a room, with the chapters before it complete.
    pub fn at(room: Room, seed: u64) -> Self {
        Self { seed, done: (room as usize).saturating_sub(1), room, step: 0, learnt: default() }
    }

    /// Reads one, unless it is at a checkpoint that its room lacks.
    pub fn checked<'de, D: Deserializer<'de>>(source: D) -> Result<Self, D::Error> {
        let story = Self::deserialize(source)?;
        if story.step > last_step(story.room) {
            return Err(D::Error::custom(format!("the {} has no step {}", story.room.name(), story.step)));
        }
        Ok(story)
    }

    pub fn is_over(&self) -> bool {
        self.done >= Room::CHAPTERS.len()
    }
}

pub fn any_seed() -> u64 {
    std::hash::RandomState::new().hash_one(0) % 1_000_000
}
