//! Keeps a map's markers in step with a level's logic.

use super::{Markers, Progress};
use crate::logic::{Kind, Logic, LogicState};

impl Markers {
    /// Makes the markers of keys, pickups, objectives, notes and locked doors say what the logic says: finished once
    /// the thing has been set off or removed, and granted once a locked door has been tried.
    ///
    /// `ids` holds the id of each thing's marker. The result depends only on `state`, so call this in every frame,
    /// and a map that comes late or a game that is loaded needs nothing more.
    pub fn follow(&mut self, logic: &Logic, state: &LogicState, ids: &[Option<String>]) {
        let followed = || {
            let marked = ids.iter().zip(logic.things()).enumerate();
            marked.filter_map(|(index, (id, thing))| {
                let is_followed = matches!(
                    thing.kind,
                    Kind::Key | Kind::Pickup | Kind::Objective | Kind::Note | Kind::Door
                );
                // The leaves of a door share the marker of the first.
                let is_later_leaf = thing.kind == Kind::Door && id.is_some() && ids[..index].contains(id);
                let id = id.as_deref().filter(|_| is_followed && !is_later_leaf)?;
                Some((id, state.thing(index)))
            })
        };

        let mut has_reopened = false;
        for (id, thing) in followed() {
            if !thing.is_done() && self.progress(id) == Progress::Finished {
                self.progress.remove(id);
                has_reopened = true;
            }
        }
        // A thing that is out of reach has no marker, and neither has any until the map is made.
        for (id, thing) in followed() {
            if thing.is_done() {
                // Finishing a note again grants the markers that were reopened.
                if has_reopened || self.progress(id) != Progress::Finished {
                    _ = self.finish(id);
                }
            } else if thing.is_tried && self.progress(id) == Progress::Untouched {
                _ = self.grant(id);
            }
        }
    }
}
