//! A level's state by the paths of its things, so that it still fits after things have been added or taken away.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use setpiece::logic::{Logic, LogicState, ThingState};

#[derive(Default, Serialize, Deserialize)]
pub struct Progress {
    things: BTreeMap<String, ThingState>,
    /// The things that are yet to fire, with their seconds to go.
    pending: Vec<(String, f32)>,
}

impl Progress {
    /// `keys` has one name for each thing.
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
