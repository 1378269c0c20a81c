//! What could come of a moment in a level, for a planner.
//!
//! An outlook leaves time out, and is hopeful: a door that has been opened can be open whenever it is needed, and a
//! key opens every door that asks for it. So what an outlook rules out cannot be played, and what it allows may be.

use super::{Inventory, Kind, Logic, LogicState, ThingId, Trip};

/// A thing that is set off this often is taken to be set off without end. That ends a ring of relays.
const MOST_REPEATS: u32 = 100;
/// The count of what can happen as often as anything wants.
const ENDLESS: u32 = u32::MAX;

/// What has been set off so far, and all that follows from it. Each list has an entry for every thing.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Outlook {
    /// Taken, pressed, opened or defeated.
    pub done: Vec<bool>,
    /// Whether a mover can be at any of its stops, or a teleporter is on.
    pub works: Vec<bool>,
    /// Removed, or able to be.
    pub gone: Vec<bool>,
    /// Used up or removed in play, so that nothing more can come of it.
    pub spent: Vec<bool>,
    /// Whether a thing has been unlocked, or its key was in the inventory to begin with.
    pub unlocked: Vec<bool>,
    /// The stop at which a mover that does not work stands.
    pub rests_at: Vec<u16>,
    /// How often it has been fired. `u32::MAX` is as often as is wanted.
    pub signals: Vec<u32>,
    /// Monsters that cannot be got at, and so are taken to come to the player when they are woken.
    pub hunters: Vec<ThingId>,
}

impl Logic {
    /// The outlook of a player at a moment of play.
    pub fn outlook(&self, state: &LogicState, inventory: &Inventory) -> Outlook {
        let count = self.things.len();
        let mut outlook = Outlook {
            done: vec![false; count],
            works: vec![false; count],
            gone: vec![false; count],
            spent: vec![false; count],
            unlocked: vec![false; count],
            rests_at: vec![0; count],
            signals: vec![0; count],
            hunters: Vec::new(),
        };
        for (id, thing) in self.things.iter().enumerate() {
            let now = state.thing(id);
            let is_restless = self.is_restless(state, id);
            let is_used = now.times_set_off > 0 && !thing.repeats() && thing.kind != Kind::Lift;
            let has_arrived = thing.kind == Kind::Train && self.is_on(state, id) && !is_restless;
            let spent = now.is_gone || (is_used && !is_restless) || has_arrived;
            let is_held = thing.item().is_none_or(|item| inventory.count(item) > 0);
            outlook.done[id] = (is_used && is_held) || self.is_open_already(state, id);
            outlook.works[id] = match thing.kind {
                _ if spent => false,
                Kind::Door | Kind::Button => is_restless || thing.works_unaided(),
                _ => thing.is_switched() && self.is_on(state, id),
            };
            outlook.gone[id] = now.is_gone;
            outlook.spent[id] = spent;
            outlook.rests_at[id] = now.goal.min(thing.last_stop()) as u16;
            outlook.signals[id] = now.signals.saturating_add(u32::from(now.is_teleported));
            if let Some(key) = &thing.key {
                outlook.unlocked[id] = now.times_set_off > 0 || inventory.count(key) > 0;
                outlook.works[id] |= thing.trip != Trip::Signal && now.times_set_off > 0 && !spent;
            }
        }
        for (sender, _) in state.pending().filter(|&(sender, _)| sender < count) {
            let mut queue = Vec::new();
            self.foresee_firing(&mut outlook, sender, 1, &mut queue);
            self.foresee_all(&mut outlook, queue);
        }
        outlook
    }

    /// Whether a thing is a door of which no more would come if it were set off again. More comes of one that has a
    /// leaf at rest, or that fires something each time that it opens.
    fn is_open_already(&self, state: &LogicState, id: ThingId) -> bool {
        let is_open = |leaf: ThingId| {
            let can_fire_again = self.things[leaf].repeats() && !self.fires(leaf).is_empty();
            self.is_restless(state, leaf) && !can_fire_again
        };
        self.things[id].kind == Kind::Door && is_open(id) && self.links[id].twins.iter().copied().all(is_open)
    }

    /// Whether setting a thing off can open a way.
    pub fn matters(&self, id: ThingId) -> bool {
        let Some(thing) = self.things.get(id) else { return false };
        let links = &self.links[id];
        let opens = matches!(thing.kind, Kind::Door | Kind::Wall) && !thing.works_unaided();
        let shifts = thing.kind == Kind::Button && thing.stops.len() > 1;
        thing.kind == Kind::Key
            || links.unlocks
            || opens
            || shifts
            || !links.fires.is_empty()
            || !links.removes.is_empty()
    }

    /// Whether a player who gets to a thing can set it off.
    pub fn is_ready(&self, outlook: &Outlook, id: ThingId) -> bool {
        let Some(thing) = self.things.get(id) else { return false };
        // Only a touch takes a key.
        let needs_key = thing.key.is_some() && !thing.is_shootable() && !outlook.unlocked[id];
        (!outlook.done[id] || self.is_worth_repeating(outlook, id))
            && !outlook.spent[id]
            && (!thing.is_switched() || outlook.works[id])
            && (!needs_key || self.links[id].keys.iter().any(|&key| outlook.done[key]))
            && (self.links[id].ambush.is_none() || self.is_let_in(outlook, id))
    }

    /// Whether a thing that only signals have set off could bring a counter further if the player set it off too.
    fn is_worth_repeating(&self, outlook: &Outlook, id: ThingId) -> bool {
        let has_more_to_send = |leaf: ThingId| {
            let links = &self.links[leaf];
            links.feeds_counter
                && self.things[leaf].repeats()
                && !outlook.spent[leaf]
                && links.signals.iter().any(|&target| outlook.signals[target] != ENDLESS)
        };
        has_more_to_send(id) || self.links[id].twins.iter().copied().any(has_more_to_send)
    }

    /// Whether a monster has been woken or let in.
    pub fn is_roused(&self, outlook: &Outlook, id: ThingId) -> bool {
        outlook.signals.get(id).is_some_and(|&signals| signals > 0) || self.is_let_in(outlook, id)
    }

    fn is_let_in(&self, outlook: &Outlook, monster: ThingId) -> bool {
        self.links_of(monster)
            .ambush
            .is_some_and(|teleporter| outlook.works[teleporter] || outlook.signals[teleporter] > 0)
    }

    /// Adds all that comes of the player setting a thing off. What can be set off again, they set off as often as
    /// any counter wants.
    pub fn foresee(&self, outlook: &mut Outlook, id: ThingId) {
        if id < self.things.len() {
            self.foresee_all(outlook, vec![(id, ENDLESS)]);
        }
    }

    /// Adds all that comes of the hunters that are awake.
    pub fn foresee_hunters(&self, outlook: &mut Outlook) {
        self.foresee_all(outlook, Vec::new());
    }

    /// `queue` holds things that are set off, each with how often.
    fn foresee_all(&self, outlook: &mut Outlook, mut queue: Vec<(ThingId, u32)>) {
        loop {
            while let Some((id, times)) = queue.pop() {
                self.foresee_leaf(outlook, id, times, &mut queue);
                for &twin in &self.links[id].twins {
                    self.foresee_leaf(outlook, twin, times, &mut queue);
                }
            }
            for &monster in &outlook.hunters {
                if !outlook.done[monster] && !outlook.spent[monster] && self.is_roused(outlook, monster) {
                    queue.push((monster, 1));
                }
            }
            if queue.is_empty() {
                return;
            }
        }
    }

    /// Adds what comes of one thing being set off, without the other leaves of its door.
    fn foresee_leaf(&self, outlook: &mut Outlook, id: ThingId, times: u32, queue: &mut Vec<(ThingId, u32)>) {
        let thing = &self.things[id];
        if outlook.spent[id] || (outlook.done[id] && !thing.repeats()) {
            return;
        }
        outlook.done[id] = true;
        outlook.works[id] |= matches!(thing.kind, Kind::Door | Kind::Button);
        outlook.gone[id] |= thing.kind.vanishes();
        self.foresee_firing(outlook, id, if thing.repeats() { times } else { 1 }, queue);
    }

    fn foresee_firing(
        &self,
        outlook: &mut Outlook,
        sender: ThingId,
        times: u32,
        queue: &mut Vec<(ThingId, u32)>,
    ) {
        for &removed in self.removes(sender) {
            outlook.gone[removed] = true;
        }
        for &id in &self.links[sender].signals {
            let target = &self.things[id];
            let needed = target.count.max(1);
            let times_set_off = |signals: u32| signals.saturating_sub(needed - 1);
            let before = outlook.signals[id];
            let mut after = before.saturating_add(times);
            if times_set_off(after) >= MOST_REPEATS {
                after = ENDLESS;
            }
            outlook.signals[id] = after;
            if after < needed {
                continue;
            }
            if target.is_switched() {
                outlook.works[id] |= !outlook.spent[id];
            } else if target.kind.obeys_signals() && after > before {
                let more =
                    if after == ENDLESS { ENDLESS } else { times_set_off(after) - times_set_off(before) };
                queue.push((id, more));
            }
        }
    }
}
