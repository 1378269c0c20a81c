//! What a thing does when it is set off, and the signals that pass from one to the next.

use super::{EventKind, Kind, Step, ThingId, state::timer};

impl Step<'_> {
    /// Sets a thing off if it is ready, and says whether it was. The leaves of a door go together.
    pub(super) fn set_off(&mut self, id: ThingId, visitor: Option<usize>) -> bool {
        // A player gets nothing more from a leaf that is used up, though a signal still passes to the other leaves.
        if visitor.is_some() && self.is_used_up(id) {
            return false;
        }
        let was_ready = self.set_off_alone(id, visitor);
        for &twin in &self.logic.links[id].twins {
            self.set_off_alone(twin, visitor);
        }
        was_ready
    }

    fn is_used_up(&self, id: ThingId) -> bool {
        let now = &self.state.things[id];
        now.is_gone || (now.times_set_off > 0 && !self.logic.things[id].repeats())
    }

    fn set_off_alone(&mut self, id: ThingId, visitor: Option<usize>) -> bool {
        if self.is_used_up(id) {
            return false;
        }
        let thing = &self.logic.things[id];
        let now = &mut self.state.things[id];
        let mut delay = thing.delay;
        match thing.kind {
            Kind::Door if thing.toggles => now.goal = if now.goal == 0 { thing.last_stop() } else { 0 },
            // A door that is open already is held open, and fires nothing.
            Kind::Door if now.goal != 0 => {
                now.waited = 0.0;
                return false;
            }
            Kind::Door => now.goal = thing.last_stop(),
            kind if kind == Kind::Teleporter || kind.vanishes() => {}
            _ if now.cooldown > 0.0 => return false,
            _ => {
                // A button fires once it is all the way in, and is ready again once it is back.
                let travel = thing.seconds_between(0, thing.last_stop());
                delay += travel;
                now.goal = thing.last_stop();
                now.cooldown = timer(thing.wait.unwrap_or(0.0) + 2.0 * travel);
            }
        }
        now.times_set_off = now.times_set_off.saturating_add(1);
        now.is_gone = thing.kind.vanishes();
        self.report(id, visitor, EventKind::SetOff);
        let links = &self.logic.links[id];
        if !links.fires.is_empty() || !links.removes.is_empty() {
            self.state.schedule(id, delay - self.overdue);
        }
        true
    }

    /// Runs the cooldowns on. That comes before the signals, so a teleporter's window lasts for at least one visit.
    pub(super) fn cool_down(&mut self) {
        for now in &mut self.state.things {
            now.cooldown = timer(now.cooldown - self.seconds);
        }
    }

    /// Fires the things whose delay is up. What those set off fires in the next step, so a ring of relays never hangs.
    pub(super) fn deliver_signals(&mut self) {
        let mut index = 0;
        for _ in 0..self.state.signals.len() {
            let signal = &mut self.state.signals[index];
            signal.seconds_left -= self.seconds;
            if signal.seconds_left > 0.0 {
                index += 1;
            } else {
                self.overdue = (-signal.seconds_left).min(self.seconds);
                let sender = self.state.signals.remove(index).sender;
                self.fire(sender);
            }
        }
    }

    fn fire(&mut self, sender: ThingId) {
        let logic = self.logic;
        let Some(links) = logic.links.get(sender) else { return };
        for &removed in &links.removes {
            if !self.state.things[removed].is_gone {
                self.state.things[removed].is_gone = true;
                self.report(removed, None, EventKind::Removed(sender));
            }
        }
        for &target in &links.signals {
            if !self.state.things[target].is_gone {
                self.report(target, None, EventKind::Fired(sender));
                self.receive_signal(target);
            }
        }
    }

    fn receive_signal(&mut self, id: ThingId) {
        let thing = &self.logic.things[id];
        let now = &mut self.state.things[id];
        now.signals = now.signals.saturating_add(1);
        if now.signals < thing.count {
            return;
        }
        if thing.kind == Kind::Teleporter {
            now.cooldown = timer(thing.wait.unwrap_or(0.0));
        } else if thing.kind.obeys_signals() && !thing.is_dormant {
            self.set_off(id, None);
        }
    }
}
