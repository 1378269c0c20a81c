//! A saved game: the state of every mechanic, and what has been taken out of the level.
//!
//! A state is filed under its kind, such as `gate`, and then under its owner's key. A key is the owner's name, with the
//! place where it began added when several share the name or it has none. What has no owner has an empty key.

mod body;
mod roster;

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize, de::DeserializeOwned};
use serde_json::Value;

pub use self::{
    body::BodyState,
    roster::{Identity, Origin, Roster},
};

const VERSION: u32 = 2;
/// The kinds that version 1 filed with the level's, and that are a player's.
const PLAYERS_KINDS_IN_VERSION_1: [&str; 2] = ["character", "visitor"];

/// States by their kind, and then by their owner's key.
pub type States = BTreeMap<String, BTreeMap<String, Value>>;

/// The state of the mechanics. Store it as JSON, or in any serde format that describes itself.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Snapshot {
    version: u32,
    /// What stays with the level when the players leave it.
    #[serde(rename = "states")]
    pub level: States,
    /// What the players take from level to level.
    #[serde(default)]
    pub players: States,
    /// The keys of what has been taken out of the level.
    #[serde(default)]
    pub gone: BTreeMap<String, Origin>,
}

/// Why a snapshot cannot be taken or restored. Nothing has been changed.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum SaveError {
    /// It is from a later release.
    #[error("the snapshot has version {0}, and this release reads up to {VERSION}")]
    Newer(u32),
    /// A state is not what it should be. This has its kind, its key and the cause.
    #[error("the {0} of `{1}` is damaged: {2}")]
    Damaged(String, String, String),
}

impl Default for Snapshot {
    fn default() -> Self {
        Self { version: VERSION, level: States::new(), players: States::new(), gone: BTreeMap::new() }
    }
}

impl Snapshot {
    /// The same in this release's version.
    pub fn upgraded(mut self) -> Result<Self, SaveError> {
        if self.version > VERSION {
            return Err(SaveError::Newer(self.version));
        }
        if self.version < 2 {
            let is_players = |kind: &String, states: &mut BTreeMap<String, Value>| {
                PLAYERS_KINDS_IN_VERSION_1.contains(&kind.as_str()) || states.contains_key("")
            };
            self.players.extend(self.level.extract_if(.., is_players));
        }
        self.version = VERSION;
        Ok(self)
    }

    /// What stays with the level.
    pub fn without_players(self) -> Self {
        Self { players: States::new(), ..self }
    }

    /// Each state of a kind, with its key.
    pub fn states_of(&self, kind: &str) -> impl Iterator<Item = (&String, &Value)> {
        self.level.get(kind).into_iter().chain(self.players.get(kind)).flatten()
    }

    /// Takes a state out.
    pub fn remove(&mut self, kind: &str, key: &str) -> Option<Value> {
        for states in [&mut self.level, &mut self.players] {
            if let Some(of_kind) = states.get_mut(kind)
                && let Some(state) = of_kind.remove(key)
            {
                if of_kind.is_empty() {
                    states.remove(kind);
                }
                return Some(state);
            }
        }
        None
    }

    /// Whether it holds nothing.
    pub fn is_empty(&self) -> bool {
        self.level.is_empty() && self.players.is_empty() && self.gone.is_empty()
    }

    /// Drops what waits for an owner that could be mistaken for a newcomer: one that has no name, or that code spawned
    /// and is gone. Call it on what is left over, once the level has been built.
    pub fn drop_strays(&mut self) {
        self.gone.retain(|_, origin| *origin == Origin::Scene);
        for of_kind in self.level.values_mut() {
            of_kind.retain(|key, _| !key.starts_with('@'));
        }
        self.level.retain(|_, of_kind| !of_kind.is_empty());
    }
}

/// A state as a snapshot holds it. One that could not be read back is refused: JSON writes a NaN as null.
pub fn write<T: Serialize + DeserializeOwned>(state: &T) -> serde_json::Result<Value> {
    let value = serde_json::to_value(state)?;
    T::deserialize(&value)?;
    Ok(value)
}

/// Whether a value is a state of a type. Writing it again finds a number that was too large, and so became infinite.
pub fn check<T: Serialize + DeserializeOwned>(value: &Value) -> serde_json::Result<()> {
    match write(&T::deserialize(value)?) {
        Ok(_) => Ok(()),
        Err(_) => Err(serde::de::Error::custom("a number in it is too large")),
    }
}
