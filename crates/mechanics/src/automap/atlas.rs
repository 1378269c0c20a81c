//! What one player knows of every level that they have been in.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::Save;

/// The fog and the markers of the levels that a player has left, by the levels' names.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Atlas(BTreeMap<String, Save>);

impl Atlas {
    /// Keeps what is known of a level, in place of what was. With an empty name, it is for whichever level comes next.
    pub fn keep(&mut self, level: &str, known: Save) {
        self.0.insert(level.to_owned(), known);
    }

    /// Takes out what is known of a level.
    pub fn take(&mut self, level: &str) -> Option<Save> {
        match (self.0.remove(level), self.0.remove("")) {
            (Some(mut known), Some(early)) => {
                known.merge(early);
                Some(known)
            }
            (known, early) => known.or(early),
        }
    }
}
