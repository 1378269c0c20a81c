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

    /// Refuses a checkpoint that the room lacks.
    pub fn check(&self) -> Result<(), String> {
        if self.step > last_step(self.room) {
            return Err(format!("the {} has no step {}", self.room.name(), self.step));
        }
        Ok(())
    }

    /// Reads one that passes its check.
    pub fn checked<'de, D: Deserializer<'de>>(source: D) -> Result<Self, D::Error> {
        let story = Self::deserialize(source)?;
        story.check().map_err(D::Error::custom)?;
        Ok(story)
    }

    pub fn is_over(&self) -> bool {
        self.done >= Room::CHAPTERS.len()
    }
}

pub fn any_seed() -> u64 {
    std::hash::RandomState::new().hash_one(0) % 1_000_000
}
