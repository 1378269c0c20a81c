//! What the player has set off so far, and all that follows from it.
//!
//! Progress is never lost here: a door that has opened can be open again. Keys that are used up are
//! left to the audit. So a level that is called broken is broken for the most careful player too.

use super::spots::ambush;
use crate::{Kind, Thing, Trip};

/// How often one thing is taken to be set off, at most. It ends a ring of relays.
const MOST_REPEATS: u32 = 100;

/// How the things of a level set each other off.
pub struct Wiring<'a> {
    things: &'a [Thing],
    fires: Vec<Vec<usize>>,
    removes: Vec<Vec<usize>>,
    /// The other leaves of each door.
    twins: Vec<Vec<usize>>,
    /// The keys that fit each thing.
    keys: Vec<Vec<usize>>,
    /// The teleporter that each monster waits in.
    pub ambush: Vec<Option<usize>>,
    /// Monsters that cannot be got at, and so must come to the player when they are woken.
    pub hunters: Vec<usize>,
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
        let those = |any: bool, fits: &dyn Fn(&Thing) -> bool| {
            (0..if any { things.len() } else { 0 }).filter(|&i| fits(&things[i])).collect()
        };
        let named = |names: &[String]| those(!names.is_empty(), &|other| other.answers(names));
        let twins = |thing: &Thing| those(thing.kind.is_mover(), &|other| other.is_twin_of(thing));
        let keys = |key: Option<&String>| {
            those(key.is_some(), &|other| other.kind == Kind::Key && Some(&other.name) == key)
        };
        Self {
            things,
            fires: things.iter().map(|thing| named(&thing.targets)).collect(),
            removes: things.iter().map(|thing| named(&thing.kills)).collect(),
            twins: things.iter().map(twins).collect(),
            keys: things.iter().map(|thing| keys(thing.key.as_ref())).collect(),
            ambush: things
                .iter()
                .map(|thing| ambush(things, thing).map(|(teleporter, _)| teleporter))
                .collect(),
            hunters: Vec::new(),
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
        let waits =
            matches!(thing.kind, Kind::Lift | Kind::Train | Kind::Teleporter) && !thing.works_unaided();
        !state.done[index]
            && !waits
            && (thing.key.is_none() || self.keys[index].iter().any(|&key| state.done[key]))
            && self.ambush[index].is_none_or(|teleporter| self.works(state, teleporter))
    }

    /// Whether a monster has been woken or let in.
    pub fn is_roused(&self, state: &State, index: usize) -> bool {
        state.signals[index] > 0 || self.ambush[index].is_some_and(|teleporter| self.works(state, teleporter))
    }

    /// What can be set off again, the player sets off as often as any counter wants.
    pub fn set_off(&self, state: &mut State, first: usize) {
        let mut queue = vec![(first, MOST_REPEATS)];
        while let Some((index, times)) = queue.pop() {
            let thing = &self.things[index];
            let times = match (std::mem::replace(&mut state.done[index], true), thing.wait) {
                (_, Some(_)) => times,
                (false, None) => 1,
                (true, None) => continue,
            };
            state.gone[index] |= thing.kind == Kind::Wall && thing.trip == Trip::Shot;
            self.removes[index].iter().for_each(|&removed| state.gone[removed] = true);
            for &target in self.fires[index].iter().filter(|_| thing.kind != Kind::Teleporter) {
                let needs = self.things[target].count.max(1);
                let repeats = |signals: u32| signals.saturating_sub(needs - 1).min(MOST_REPEATS);
                let before = state.signals[target];
                state.signals[target] = before.saturating_add(times);
                let more = repeats(state.signals[target]) - repeats(before);
                queue.extend((more > 0 && self.things[target].obeys_signals()).then_some((target, more)));
            }
            let roused = self.hunters.iter().filter(|&&monster| self.is_roused(state, monster));
            let others = self.twins[index].iter().chain(roused).filter(|&&other| !state.done[other]);
            queue.extend(others.map(|&other| (other, 1)));
        }
    }
}
