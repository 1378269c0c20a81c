//! A level's state by a key for each thing, so that it still fits after things have been added or taken away.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{Logic, LogicState, ThingState};

/// A [`LogicState`] for a saved game. It knows each thing by a key of the game's choosing, such as its node's path,
/// so it still fits a level that has been edited since. Store it with any serde format.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct KeyedState {
    things: BTreeMap<String, ThingState>,
    /// The things that are yet to fire, with their seconds to go.
    pending: Vec<(String, f32)>,
}

impl KeyedState {
    /// Records a state. `keys` has a different key for each thing.
    pub fn of(state: &LogicState, keys: &[String]) -> Self {
        let things = keys.iter().enumerate().map(|(id, key)| (key.clone(), state.thing(id)));
        Self {
            things: things.filter(|(_, thing)| *thing != ThingState::default()).collect(),
            pending: state
                .pending()
                .filter_map(|(id, seconds)| Some((keys.get(id)?.clone(), seconds)))
                .collect(),
        }
    }

    /// The state of a level whose things have these keys. A thing that was not recorded is as it begins.
    pub fn state(&self, logic: &Logic, keys: &[String]) -> LogicState {
        let mut state = logic.begin();
        for (id, key) in keys.iter().enumerate() {
            if let (Some(thing), Some(saved)) = (state.thing_mut(id), self.things.get(key)) {
                *thing = *saved;
            }
        }
        for (key, seconds) in &self.pending {
            if let Some(id) = keys.iter().position(|known| known == key) {
                state.schedule(id, *seconds);
            }
        }
        state
    }
}
