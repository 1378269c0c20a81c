//! What the bot waits for, and for how long.

use glam::Vec3;
use setpiece::logic::ThingId;

use super::{
    controls::place_of,
    moves::{Action, Move},
    runner::Runner,
};
use crate::{Bounds, Kind, Thing, field::NodeId};

/// Seconds between looks at a mover that is waited for.
pub const BEAT: f32 = 0.2;
/// The longest ride in seconds, and the longest push against a door that is not known to be slow.
const LONGEST_RIDE: f32 = 300.0;
pub const LONGEST_PUSH: f32 = 20.0;
/// Metres around a move within which a mover may bear on it.
const NEARBY: f32 = 1.5;
/// Metres from a pose within which a mover is at it.
pub const IN_PLACE: f32 = 0.1;

impl Runner<'_> {
    /// Waits until no signal is on its way and no door is about to move, or for as long as is worth it.
    /// False if the player does not live through that, though the level goes on all the same.
    pub fn wait_for_quiet(&mut self, movers: &[ThingId]) -> bool {
        let end = self.recording.seconds() + self.patience(movers);
        let mut is_alive = true;
        while self.recording.seconds() < end && self.may_change(movers) {
            is_alive &= self.wait(BEAT);
        }
        is_alive
    }

    /// Waits, from a little way off, for the mover that a move steps onto.
    pub fn wait_for_movers_of(&mut self, step: &Move) -> bool {
        let near = self.things_near(step);
        let began = self.recording.seconds();
        let deck = |runner: &Self| place_of(runner.graph, &runner.game, step.to);
        while deck(self).distance(self.graph.field.feet(step.to)) > IN_PLACE && self.may_change(&near) {
            if self.recording.seconds() - began > LONGEST_PUSH || !self.wait(BEAT) {
                return false;
            }
        }
        true
    }

    /// Seconds that it is worth waiting for some things, by how slow they are and by the signals on their way.
    pub fn patience(&self, things: &[ThingId]) -> f32 {
        let doors = things
            .iter()
            .map(|&thing| &self.graph.level.things[thing])
            .filter(|thing| thing.kind == Kind::Door);
        let slowest = doors.map(|door| door.seconds_between(0, door.last_stop())).fold(0.0, f32::max);
        let longest_delay = self.game.state().pending().map(|(_, seconds)| seconds).fold(0.0, f32::max);
        (LONGEST_PUSH + slowest + longest_delay).min(LONGEST_RIDE)
    }

    /// Whether some movers will move, or a signal that is on its way may move them.
    pub fn may_change(&self, movers: &[ThingId]) -> bool {
        let (logic, state) = (self.game.logic(), self.game.state());
        movers.iter().any(|&mover| logic.is_restless(state, mover)) || self.is_signal_coming(movers)
    }

    /// Whether a signal that is on its way comes to one of some things, directly or through relays.
    pub fn is_signal_coming(&self, things: &[ThingId]) -> bool {
        let logic = self.game.logic();
        let mut senders: Vec<ThingId> = self.game.state().pending().map(|(sender, _)| sender).collect();
        let mut next = 0;
        while let Some(&sender) = senders.get(next) {
            for &target in logic.fires(sender).iter().chain(logic.removes(sender)) {
                if things
                    .iter()
                    .any(|&thing| logic.is_part_of(target, thing) || logic.ambush(thing) == Some(target))
                {
                    return true;
                }
                if !senders.contains(&target) {
                    senders.push(target);
                }
            }
            next += 1;
        }
        false
    }

    /// The movers that could be in the way of a move or under it, and the thing that it is made for.
    pub fn things_near(&self, step: &Move) -> Vec<ThingId> {
        let walker = &self.graph.walker;
        let mut ends = vec![self.graph.field.feet(step.from), self.graph.field.feet(step.to)];
        let mut near = Vec::new();
        if let Action::Touch(thing) | Action::Shoot(thing) | Action::Teleport(thing) = step.action {
            ends[1] = self.game.logic().bounds(self.game.state(), thing).nearest(ends[0]);
            near.push(thing);
            near.extend(self.graph.level.things[thing].carrier);
        }
        let around = Bounds::around(ends).grown(Vec3::new(NEARBY, walker.height + walker.jump, NEARBY));
        near.extend(self.movers.iter().filter(|(_, way)| way.overlaps(&around)).map(|&(mover, _)| mover));
        near
    }

    /// Whether the movers that a move steps on or off are within some metres of where it needs them.
    pub fn is_in_place(&self, step: &Move, metres: f32) -> bool {
        let graph = self.graph;
        let mover_of = |id: NodeId| graph.poses.mover(graph.field.node(id).pose);
        let is_near = |id: NodeId| place_of(graph, &self.game, id).distance(graph.field.feet(id)) <= metres;
        let is_on_one_floor = mover_of(step.from) == mover_of(step.to) && step.from != step.to;
        match step.action {
            Action::Ride(_) => true,
            Action::Walk if step.from == step.to || is_on_one_floor => true,
            Action::Teleport(_) => is_near(step.from),
            _ => is_near(step.from) && is_near(step.to),
        }
    }

    /// Whether a mover that a move steps on or off is farther than some metres from its place, and will stay there.
    pub fn is_stranded(&self, step: &Move, metres: f32) -> bool {
        let graph = self.graph;
        !self.is_in_place(step, metres)
            && [step.from, step.to].into_iter().any(|id| {
                let is_away = place_of(graph, &self.game, id).distance(graph.field.feet(id)) > metres;
                is_away
                    && graph
                        .poses
                        .mover(graph.field.node(id).pose)
                        .is_some_and(|mover| !self.may_change(&[mover]))
            })
    }

    /// Whether one of some things is opening, or is about to.
    pub fn is_clearing(&self, things: &[ThingId]) -> bool {
        let is_busy = |&thing: &ThingId| {
            let now = self.game.state().thing(thing);
            match self.graph.level.things[thing].kind {
                Kind::Door => now.is_moving(),
                Kind::Button | Kind::Trigger => things[0] == thing && now.cooldown > 0.0,
                _ => false,
            }
        };
        things.iter().any(is_busy) || (!things.is_empty() && self.is_signal_coming(things))
    }

    /// Whether a mover that is ridden has more of its way to go.
    pub fn will_carry_on(&self, mover: ThingId) -> bool {
        let thing = &self.graph.level.things[mover];
        let now = self.game.state().thing(mover);
        let longest_pause = thing.pauses.iter().copied().fold(thing.wait.unwrap_or(0.0), f32::max);
        let is_pausing = now.waited <= longest_pause + BEAT;
        let is_platform = thing.kind == Kind::Lift && !thing.is_called;
        (is_pausing && !is_platform && self.game.logic().is_restless(self.game.state(), mover))
            || self.is_signal_coming(&[mover])
    }
}

/// Seconds that a mover takes to go to each of its stops and back, pausing at each.
pub fn round_trip(mover: &Thing) -> f32 {
    let legs = (0..mover.stops.len()).map(|stop| {
        let pause = mover.pauses.get(stop).copied().or(mover.wait).unwrap_or(0.0);
        pause + mover.seconds_between(stop, (stop + 1) % mover.stops.len())
    });
    legs.sum::<f32>().min(LONGEST_RIDE)
}
