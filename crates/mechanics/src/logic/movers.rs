//! How doors, buttons, lifts and trains go from stop to stop.

use glam::{Vec3, Vec3Swizzles};

use super::{EventKind, Kind, Logic, LogicState, Step, Thing, ThingId, ThingState, Visitor, state::timer};
use crate::{curves::Ease, world::Bounds};

/// A lift comes to a player who is this near to one of its stops, in metres.
const CALLING_DISTANCE: f32 = 4.0;
/// Seconds that a lift gives a player who has just stepped on.
const BOARDING_SECONDS: f32 = 0.6;
/// Metres from its edge within which a rider is not yet aboard a lift, since the shaft would scrape them off.
const LIFT_MARGIN: f32 = 0.25;
/// Metres within which a lift's deck is level with a floor.
const LIFT_FLUSH: f32 = 0.3;
/// The most waits and legs that a mover gets through in one step. It ends the loop of a train whose stops are all in
/// one place.
const MOST_STAGES: usize = 8;

impl Step<'_> {
    pub(super) fn move_things(&mut self, visitors: &[Visitor]) {
        let logic = self.logic;
        for (id, thing) in logic.things.iter().enumerate() {
            let now = &mut self.state.things[id];
            keep_on_track(thing, now);
            if now.is_gone {
                continue;
            }
            if let Some(teleporter) = logic.links[id].ambush {
                let is_let_in = logic.is_on(self.state, teleporter);
                self.state.things[id].is_teleported |= is_let_in;
            } else if now.is_moving() || (thing.kind.is_solid() && thing.stops.len() > 1) {
                self.run_mover(id, visitors);
            }
        }
    }

    /// Spends all of the step's time on a mover's waits and legs, so that it keeps the same timetable at any rate.
    fn run_mover(&mut self, id: ThingId, visitors: &[Visitor]) {
        let mut seconds_left = self.seconds;
        for _ in 0..MOST_STAGES {
            seconds_left = if self.state.things[id].is_moving() {
                self.travel(id, seconds_left)
            } else {
                self.rest(id, seconds_left, visitors)
            };
            if seconds_left <= 0.0 {
                return;
            }
        }
    }

    /// Moves a mover towards the next stop on the way to its goal. Gives the seconds that are left when it is there.
    fn travel(&mut self, id: ThingId, seconds: f32) -> f32 {
        let thing = &self.logic.things[id];
        let now = &mut self.state.things[id];
        let departs = now.from == now.to;
        if departs {
            now.to = next_stop(thing, now);
            now.share = 0.0;
        } else if thing.kind != Kind::Train && now.goal.abs_diff(now.from) < now.goal.abs_diff(now.to) {
            std::mem::swap(&mut now.from, &mut now.to);
            now.share = reversed_share(thing.ease, now.share);
        }
        let leg_seconds = timer(thing.seconds_between(now.from, now.to));
        let seconds_left = seconds - (1.0 - now.share) * leg_seconds;
        now.waited = 0.0;
        if seconds_left >= 0.0 {
            now.from = now.to;
            now.share = 0.0;
        } else {
            now.share = (now.share + seconds / leg_seconds).min(1.0);
        }
        let now = *now;
        if departs {
            self.report(id, None, EventKind::Departed);
        }
        if !now.is_moving() {
            self.report(id, None, EventKind::Arrived(now.goal));
        }
        seconds_left
    }

    /// Has a mover wait at its stop. Gives the seconds that are left when it sets out, or zero if it stays.
    fn rest(&mut self, id: ThingId, seconds: f32, visitors: &[Visitor]) -> f32 {
        let thing = &self.logic.things[id];
        let now = &mut self.state.things[id];
        let pause = pause_at(thing, now.goal);
        now.waited = timer(now.waited + seconds);
        let seconds_over = now.waited - pause;
        self.choose_goal(id, visitors);
        if self.state.things[id].is_moving() { seconds_over.min(seconds) } else { 0.0 }
    }

    /// Decides whether a mover that is at rest sets out.
    fn choose_goal(&mut self, id: ThingId, visitors: &[Visitor]) {
        let logic = self.logic;
        let thing = &logic.things[id];
        let now = self.state.things[id];
        if thing.kind.is_switched() && !logic.is_on(self.state, id) {
            return;
        }
        match thing.kind {
            Kind::Train => {
                let next = if now.goal < thing.last_stop() { Some(now.goal + 1) } else { thing.loops_to };
                if let Some(next) = next
                    && now.waited >= pause_at(thing, now.goal)
                {
                    self.state.things[id].goal = next.min(thing.last_stop());
                }
            }
            Kind::Lift => {
                let deck = logic.bounds(self.state, id);
                let is_ridden = visitors.iter().any(|visitor| logic.is_aboard(visitor, id, &deck));
                if thing.is_called {
                    self.run_called_lift(id, is_ridden, visitors);
                } else {
                    self.run_platform(id, is_ridden);
                }
            }
            _ => {
                if !thing.toggles && thing.wait.is_some_and(|wait| now.waited >= wait) {
                    self.state.things[id].goal = 0;
                }
            }
        }
    }

    /// Such a lift takes its rider to its next stop, and comes to whoever waits for it.
    fn run_called_lift(&mut self, id: ThingId, is_ridden: bool, visitors: &[Visitor]) {
        let thing = &self.logic.things[id];
        let now = &mut self.state.things[id];
        let Some(wait) = thing.wait.or((now.goal < thing.last_stop()).then_some(0.0)) else { return };
        let wait = wait.max(BOARDING_SECONDS);
        if is_ridden {
            if now.waited >= wait {
                now.goal = (now.goal + 1) % thing.stops.len();
            }
            return;
        }
        // An empty lift is always nearly ready to leave.
        now.waited = now.waited.min(wait - BOARDING_SECONDS);
        let mut nearest = f32::INFINITY;
        for visitor in visitors.iter().filter(|visitor| visitor.body.ground.is_some()) {
            for (stop, &offset) in thing.stops.iter().enumerate() {
                let Bounds { min, max } = self.logic.extents[id].moved(offset);
                let gap =
                    Bounds { min: min.with_y(max.y), max }.nearest(visitor.body.feet) - visitor.body.feet;
                if gap.xz().length() < CALLING_DISTANCE && gap.length() < nearest {
                    nearest = gap.length();
                    now.goal = stop;
                }
            }
        }
    }

    /// Such a lift rises when it is stepped on, and sinks again once it has been left for its `wait`.
    fn run_platform(&mut self, id: ThingId, is_ridden: bool) {
        let thing = &self.logic.things[id];
        let now = &mut self.state.things[id];
        let [bottom, top] = platform_ends(thing);
        if thing.listens.is_some() && now.times_set_off == 0 {
            // One that waited at the top for a signal goes down, with any rider.
            now.times_set_off = 1;
            now.goal = bottom;
        } else if is_ridden {
            now.goal = top;
            now.waited = 0.0;
        } else if thing.wait.is_some_and(|wait| now.waited >= wait) {
            now.goal = bottom;
        }
    }

    /// A mover that has caught some players turns back from them, or kills them if it is of a sort that does not.
    pub(super) fn crush(&mut self, visitors: &[Visitor]) {
        let logic = self.logic;
        let crusher_of = |visitor: &Visitor| logic.thing_of(visitor.body.crusher?);
        for (index, visitor) in visitors.iter().enumerate() {
            let Some(id) = crusher_of(visitor) else { continue };
            let thing = &logic.things[id];
            let has_turned = visitors[..index].iter().any(|other| crusher_of(other) == Some(id));
            if thing.kind == Kind::Train || !thing.repeats() {
                self.report(id, Some(index), EventKind::Killed);
            } else if !has_turned {
                self.turn_back(id);
            }
        }
    }

    fn turn_back(&mut self, id: ThingId) {
        let thing = &self.logic.things[id];
        let now = &mut self.state.things[id];
        let was_going_on = if now.from == now.to { now.goal > 0 } else { now.to > now.from };
        now.goal = if was_going_on { 0 } else { thing.last_stop() };
    }
}

/// Brings a state that was damaged, or saved before the level was edited, within a thing's stops.
fn keep_on_track(thing: &Thing, now: &mut ThingState) {
    let last = thing.last_stop();
    now.from = now.from.min(last);
    now.to = now.to.min(last);
    now.goal = now.goal.min(last);
    if !(0.0..=1.0).contains(&now.share) {
        now.share = 0.0;
    }
}

/// Seconds that a mover stays at a stop before it sets out by itself.
fn pause_at(thing: &Thing, stop: usize) -> f32 {
    let train_pause = thing.pauses.get(stop).copied().filter(|_| thing.kind == Kind::Train);
    timer(train_pause.or(thing.wait).unwrap_or(0.0))
}

/// The share of the way back at which a mover is in the same place as at a share of the way out.
fn reversed_share(ease: Ease, share: f32) -> f32 {
    let distance_back = 1.0 - ease.share(0.0, 1.0, share);
    match ease {
        Ease::Linear | Ease::Smooth => 1.0 - share,
        Ease::In => distance_back.sqrt(),
        Ease::Out => 1.0 - (1.0 - distance_back).sqrt(),
        Ease::Step => distance_back,
    }
}

/// The stop that a mover which is at one comes to next. A train's goal is always the next on its way.
fn next_stop(thing: &Thing, now: &ThingState) -> usize {
    if thing.kind == Kind::Train || now.goal == now.to {
        now.goal
    } else if now.goal > now.to {
        now.to + 1
    } else {
        now.to - 1
    }
}

/// The lower and the higher of a lift's two ends.
fn platform_ends(lift: &Thing) -> [usize; 2] {
    let last = lift.last_stop();
    if lift.stops[0].y <= lift.stops[last].y { [0, last] } else { [last, 0] }
}

impl Logic {
    fn is_aboard(&self, visitor: &Visitor, lift: ThingId, deck: &Bounds) -> bool {
        let margin = (deck.size().xz() / 4.0).min(glam::Vec2::splat(LIFT_MARGIN));
        let inner = deck.grown(Vec3::new(-margin.x, 0.0, -margin.y));
        let feet = visitor.body.feet;
        let Some(ground) = visitor.body.ground else { return false };
        // A lift that has sunk until it is level with a floor is stood on as much as that floor is.
        let is_level = (feet.y - deck.max.y).abs() < LIFT_FLUSH;
        (self.thing_of(ground) == Some(lift) || is_level) && inner.nearest(feet).xz() == feet.xz()
    }

    /// Whether a mover is on its way, or will set out again with no help from a player.
    pub fn is_restless(&self, state: &LogicState, id: ThingId) -> bool {
        let Some(thing) = self.things.get(id) else { return false };
        let now = state.thing(id);
        if now.is_gone || !thing.kind.is_solid() || thing.stops.len() < 2 {
            return false;
        }
        now.is_moving()
            || match thing.kind {
                Kind::Train => {
                    self.is_on(state, id) && (thing.loops_to.is_some() || now.goal < thing.last_stop())
                }
                Kind::Lift => {
                    self.is_on(state, id) && (thing.is_called || now.goal != platform_ends(thing)[0])
                }
                _ => now.goal != 0 && !thing.toggles && thing.wait.is_some(),
            }
    }
}
