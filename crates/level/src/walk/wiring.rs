//! What the player has set off so far, and all that follows from it.
//!
//! Progress is never lost here: a door that has opened can be open again, and a key is not used up.
//! So a level that is called broken is broken for the most careful player too.

use super::spots::ambush;
use crate::{Kind, Thing, Trip};

/// How the things of a level set each other off.
pub struct Wiring<'a> {
    things: &'a [Thing],
    fires: Vec<Vec<usize>>,
    removes: Vec<Vec<usize>>,
    /// The teleporter that each monster waits in.
    pub ambush: Vec<Option<usize>>,
    /// Monsters that cannot be got at, and so must come to the player when they are woken.
    pub hunters: Vec<bool>,
}

/// A moment in a level.
#[derive(Debug, Clone)]
pub struct State {
    /// Taken, pressed, opened or killed.
    pub done: Vec<bool>,
    pub gone: Vec<bool>,
    pub signals: Vec<u32>,
    /// Whether the player makes jumps that are stunts.
    pub daring: bool,
}

impl<'a> Wiring<'a> {
    pub fn new(things: &'a [Thing]) -> Self {
        let named = |names: &[String]| {
            let all = 0..if names.is_empty() { 0 } else { things.len() };
            all.filter(|&i| things[i].answers(names)).collect()
        };
        Self {
            things,
            fires: things.iter().map(|thing| named(&thing.targets)).collect(),
            removes: things.iter().map(|thing| named(&thing.kills)).collect(),
            ambush: things
                .iter()
                .map(|thing| ambush(things, thing).map(|(teleporter, _)| teleporter))
                .collect(),
            hunters: vec![false; things.len()],
        }
    }

    pub fn fresh(&self) -> State {
        let count = self.things.len();
        State { done: vec![false; count], gone: vec![false; count], signals: vec![0; count], daring: true }
    }

    /// Whether a mover can be at any of its poses, or a teleporter is on.
    pub fn works(&self, state: &State, index: usize) -> bool {
        state.done[index] || self.things[index].works_unaided()
    }

    /// Whether setting a thing off can open a way.
    pub fn matters(&self, index: usize) -> bool {
        let thing = &self.things[index];
        let opens = thing.kind == Kind::Key || (thing.kind.is_mover() && !thing.works_unaided());
        opens
            || (thing.kind != Kind::Teleporter && !self.fires[index].is_empty())
            || !self.removes[index].is_empty()
    }

    /// Whether a player who is at one of a thing's spots can set it off.
    pub fn is_ready(&self, state: &State, index: usize) -> bool {
        let thing = &self.things[index];
        let holds = |key: &String| {
            self.things
                .iter()
                .zip(&state.done)
                .any(|(other, &done)| done && other.kind == Kind::Key && other.name == *key)
        };
        let waits =
            matches!(thing.kind, Kind::Lift | Kind::Train | Kind::Teleporter) && !thing.works_unaided();
        !state.done[index]
            && !waits
            && thing.key.as_ref().is_none_or(holds)
            && self.ambush[index].is_none_or(|teleporter| self.works(state, teleporter))
    }

    /// Whether a monster has been woken or let in.
    pub fn is_roused(&self, state: &State, index: usize) -> bool {
        state.signals[index] > 0 || self.ambush[index].is_some_and(|teleporter| self.works(state, teleporter))
    }

    pub fn set_off(&self, state: &mut State, first: usize) {
        let mut queue = vec![first];
        while let Some(index) = queue.pop() {
            if std::mem::replace(&mut state.done[index], true) {
                continue;
            }
            let thing = &self.things[index];
            state.gone[index] |= thing.kind == Kind::Wall && thing.trip == Trip::Shot;
            self.removes[index].iter().for_each(|&removed| state.gone[removed] = true);
            for &target in self.fires[index].iter().filter(|_| thing.kind != Kind::Teleporter) {
                state.signals[target] += 1;
                if self.things[target].obeys_signals() && state.signals[target] >= self.things[target].count {
                    queue.push(target);
                }
            }
            let follows = |&other: &usize| {
                self.things[other].is_twin_of(thing) || (self.hunters[other] && self.is_roused(state, other))
            };
            queue.extend((0..self.things.len()).filter(|&other| !state.done[other]).filter(follows));
        }
    }
}
