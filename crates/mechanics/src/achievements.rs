//! Achievements, defined as data and unlocked by counting what the game reports.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

const VERSION: u32 = 1;

/// What an achievements file holds.
#[derive(Debug, Clone, Default, PartialEq, Eq, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Catalogue {
    version: u32,
    /// In the order that they are listed to the player.
    #[serde(default, rename = "achievement")]
    pub achievements: Vec<Achievement>,
}

/// One of them.
#[derive(Debug, Clone, PartialEq, Eq, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Achievement {
    /// What saves and Steam know it by.
    pub id: String,
    /// Its name.
    pub title: String,
    /// What earns it.
    #[serde(default)]
    pub text: String,
    /// The event that it counts.
    pub event: String,
    /// How many of them it takes.
    #[serde(default = "one")]
    pub count: u64,
}

fn one() -> u64 {
    1
}

/// What is wrong with a catalogue.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct CatalogueError(String);

impl Catalogue {
    /// Says what is wrong. Call it on what you have read from a file.
    pub fn checked(self) -> Result<Self, CatalogueError> {
        let mut ids = BTreeSet::new();
        let fault = self.achievements.iter().find_map(|own| match own.count {
            _ if !ids.insert(&own.id) => Some(format!("two achievements have the id `{}`", own.id)),
            0 => Some(format!("the achievement `{}` needs a `count` of 1 or more", own.id)),
            _ => None,
        });
        let version = (self.version != VERSION)
            .then(|| format!("`version` is {}, and this release reads {VERSION}", self.version));
        version.or(fault).map_or(Ok(self), |fault| Err(CatalogueError(fault)))
    }
}

/// What one player has done.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Progress {
    counts: BTreeMap<String, u64>,
    unlocked: BTreeSet<String>,
    /// Those that a store has accepted.
    sent: BTreeSet<String>,
}

impl Progress {
    /// Counts an event so many times.
    pub fn count(&mut self, event: &str, times: u64) {
        let count = self.counts.entry(event.into()).or_default();
        *count = count.saturating_add(times);
    }

    /// Unlocks the first that has been earned and is still locked. Call it until it gives none.
    pub fn unlock<'a>(&mut self, catalogue: &'a Catalogue) -> Option<&'a Achievement> {
        let is_due = |own: &&Achievement| self.counted(&own.event) >= own.count && !self.is_unlocked(&own.id);
        catalogue.achievements.iter().find(is_due).inspect(|own| _ = self.unlocked.insert(own.id.clone()))
    }

    /// How often an event has happened.
    pub fn counted(&self, event: &str) -> u64 {
        self.counts.get(event).copied().unwrap_or(0)
    }

    /// Whether the achievement with this id is unlocked.
    pub fn is_unlocked(&self, id: &str) -> bool {
        self.unlocked.contains(id)
    }

    /// Offers a store each unlocked id that it has not accepted yet, and says whether it took any.
    pub fn send(&mut self, mut accepts: impl FnMut(&str) -> bool) -> bool {
        let taken = Vec::from_iter(self.unlocked.difference(&self.sent).filter(|id| accepts(id)).cloned());
        self.sent.extend(taken.iter().cloned());
        !taken.is_empty()
    }
}
