//! What the bot does when a move fails or no plan is left: it finds the cause, and goes back as far as it must.

use std::sync::Arc;

use glam::Vec3;
use rustc_hash::FxHashSet;
use setpiece::logic::{EventKind, ThingId};

use super::{Bot, Checkpoint, footing::footing};
use crate::{
    Kind,
    field::NodeId,
    play::{
        Obstacle, Stopped,
        learning::Lesson,
        moves::{self, Action, Move},
    },
    walk::{Errand, State},
};

impl Bot<'_> {
    /// Takes a lesson from a move that could not be made. The runner is where the move began.
    pub(super) fn learn(&mut self, step: &Move, reached: Vec3) {
        self.failures += 1;
        let before = self.runner.save();
        let near = self.runner.things_near(step);
        let is_alive = self.runner.wait_for_quiet(&near);
        let culprit = self.culprit(&self.state(), step);
        let Some(thing) = culprit else {
            self.runner.restore(&before);
            let obstacle = match step.action {
                Action::Touch(thing) | Action::Shoot(thing) | Action::Teleport(thing) => {
                    Obstacle::OutOfReach(thing)
                }
                _ => Obstacle::Move { way: step.way(), to: self.graph.field.feet(step.to) },
            };
            self.note(reached, obstacle);
            let lesson = Lesson::of_failure(self.graph, step, reached, &self.lessons);
            lesson.teach(self.graph, &mut self.taught);
            self.lessons.push(lesson);
            return;
        };

        // The level has changed under the plan. A new plan may mend that: by going back to a button, say.
        let cause = self.cause_of(thing);
        self.note(reached, Obstacle::Thing { thing, cause: cause.map(|(cause, _)| cause) });
        let letdowns = self.letdowns.entry(thing).or_default();
        *letdowns += 1;
        let letdowns = *letdowns;
        // Doing again what was done just now would end the same way.
        let deed_before = self.checkpoints.iter().rev().nth(1).map(|checkpoint| checkpoint.deed);
        let is_fresh = cause.is_some_and(|(cause, _)| Some(cause) == deed_before);
        match (letdowns % 3, cause) {
            (0, Some((cause, when))) => self.undo(cause, when, thing),
            (1, Some((cause, when))) if is_fresh => self.undo(cause, when, thing),
            (1, _) if is_alive => {}
            _ => {
                if !is_alive {
                    self.runner.restore(&before);
                }
                self.advice.push(Lesson::of_failure(self.graph, step, reached, &self.advice));
            }
        }
    }

    /// The thing for whose sake a state does not allow a move.
    fn culprit(&self, state: &State, step: &Move) -> Option<ThingId> {
        let graph = self.graph;
        let needed = step.edges.iter().filter_map(|edge| Some(edge.needs?.get() as ThingId));
        let spot_gates = match step.action {
            Action::Touch(thing) | Action::Shoot(thing) => &graph.spots[thing][..],
            _ => &[],
        };
        let spot_gates = spot_gates.iter().filter(|spot| spot.node == step.from).map(|spot| spot.gate);
        let gates = step.edges.iter().map(|edge| edge.gate).chain(spot_gates.take(1));
        let zones = step.nodes.iter().filter_map(|&id| graph.zones.of(id));
        let mut culprits = needed
            .filter(|&thing| !state.works[thing])
            .chain(gates.filter_map(|gate| graph.barrier(state, gate)))
            .chain(zones.filter_map(|zone| graph.bar_to(state, zone)));
        culprits.next()
    }

    /// What the player set off that last fired or removed a thing, and the step at which they did.
    fn cause_of(&self, thing: ThingId) -> Option<(ThingId, usize)> {
        let logic = self.runner.game.logic();
        let mut wanted = thing;
        for &(step, event) in self.runner.history.iter().rev() {
            match event.kind {
                EventKind::SetOff if event.thing == wanted && event.visitor.is_some() => {
                    return Some((wanted, step));
                }
                EventKind::Fired(sender) | EventKind::Removed(sender)
                    if logic.is_part_of(event.thing, wanted) =>
                {
                    wanted = sender;
                }
                _ => {}
            }
        }
        None
    }

    /// Goes back to before the step in which a thing was set off, to do that from elsewhere or not at all.
    /// `mover` is what it had moved too soon.
    fn undo(&mut self, thing: ThingId, step: usize, mover: ThingId) {
        let kept = self.checkpoints.partition_point(|checkpoint| checkpoint.save.steps <= step);
        self.checkpoints.truncate(kept);
        let Some(checkpoint) = self.checkpoints.pop() else { return };
        self.runner.restore(&checkpoint.save);
        self.advice = checkpoint.advice;
        let is_aboard = |id: NodeId| self.graph.poses.mover(self.graph.field.node(id).pose) == Some(mover);
        let has_spots_aboard = self.graph.spots[thing].iter().any(|spot| is_aboard(spot.node));
        if checkpoint.deed == thing && has_spots_aboard && !is_aboard(checkpoint.spot) {
            // A door that serves as a lift leaves without a player who is not on it yet.
            self.advice.push(Lesson::Spot(thing, checkpoint.spot, f32::INFINITY));
        } else if checkpoint.deed == thing {
            self.advise_another_spot(thing, checkpoint.spot);
        } else {
            self.advice.push(Lesson::Thing(thing));
        }
    }

    fn advise_another_spot(&mut self, thing: ThingId, spot: NodeId) {
        /// Metres around a spot that are ruled out with it, the first time.
        const AROUND: f32 = 4.0;
        let earlier =
            self.advice.iter().filter(|lesson| matches!(lesson, Lesson::Spot(other, ..) if *other == thing));
        self.advice.push(Lesson::Spot(thing, spot, AROUND * 3.0_f32.powi(earlier.count() as i32)));
    }

    /// A plan that needs two timed things at once can go from one to the other for ever.
    pub(super) fn break_any_circle(&mut self, deed: ThingId, spot: NodeId) {
        /// How often a deed is done again, beyond what counters need.
        const REPEATS: u32 = 6;
        let counted = self.graph.level.things.iter().map(|thing| thing.count).max().unwrap_or(1);
        let is_same = |checkpoint: &&Checkpoint| checkpoint.deed == deed && checkpoint.spot == spot;
        if self.checkpoints.iter().filter(is_same).count() as u32 > REPEATS + counted {
            self.failures += 1;
            self.advise_another_spot(deed, spot);
        }
    }

    /// Goes back to the last checkpoint from which there was a way on, with a lesson about what spoilt it.
    pub(super) fn go_back(&mut self) -> bool {
        self.failures += 1;
        let history = self.runner.history.clone();
        let mut end = self.runner.recording.controls.len();
        while let Some(checkpoint) = self.checkpoints.pop() {
            self.runner.restore(&checkpoint.save);
            self.advice = checkpoint.advice;
            let steps = checkpoint.save.steps..std::mem::replace(&mut end, checkpoint.save.steps);
            if checkpoint.lessons_known < self.lessons.len() {
                if self.plan().is_some() {
                    return true;
                }
                continue;
            }
            // The same plan would be made again. First to be doubted is what was set off on the way, unmeant.
            let known = self.advice.len();
            for (step, event) in history.iter().rev() {
                let is_unmeant =
                    steps.contains(step) && event.visitor.is_some() && event.thing != checkpoint.deed;
                let logic = &self.graph.logic;
                let is_harmful = !logic.fires(event.thing).is_empty()
                    || !logic.removes(event.thing).is_empty()
                    || self.graph.level.things[event.thing].uses_key_up;
                let is_known = self
                    .advice
                    .iter()
                    .any(|lesson| matches!(lesson, Lesson::Thing(thing) if *thing == event.thing));
                if is_unmeant && is_harmful && !is_known {
                    self.advice.push(Lesson::Thing(event.thing));
                    if self.plan().is_some() {
                        return true;
                    }
                    self.advice.truncate(known);
                }
            }
            self.advise_another_spot(checkpoint.deed, checkpoint.spot);
            if self.plan().is_some() {
                return true;
            }
        }
        false
    }

    /// Notes what bars the way that the graph would take from here, if play had gone as hoped.
    pub(super) fn note_dead_end(&mut self) {
        let graph = self.graph;
        let state = State { lessons: Arc::default(), ..self.state() };
        let Some(at) = footing(graph, &self.runner.game, &state) else {
            return self.note(self.runner.feet(), Obstacle::DeadEnd);
        };
        let best = graph.explore(graph.only(graph.zones.of(at)), state, |_| true).state;
        if self.exits.iter().any(|&exit| best.done[exit]) {
            // It is the lessons that bar the way, and their failures have been noted.
            return;
        }
        let spots: Vec<NodeId> =
            self.exits.iter().flat_map(|&exit| &graph.spots[exit]).map(|spot| spot.node).collect();
        let spots: FxHashSet<NodeId> = spots.into_iter().collect();
        let end = self.search.run(&[at], &graph.reach.state, Errand::Travel, |id| spots.contains(&id));
        let path = end.map(|end| self.search.path(end)).unwrap_or_default();
        let moves = if path.is_empty() {
            Vec::new()
        } else {
            moves::along(graph, &graph.reach.state, &path, self.exits[0])
        };
        for step in moves {
            if let Some(thing) = self.culprit(&best, &step) {
                let cause = self.cause_of(thing).map(|(cause, _)| cause);
                let is_before =
                    |id: &&NodeId| graph.zones.of(**id).is_some_and(|zone| graph.can_enter(&best, zone));
                let last = step.nodes.iter().take_while(is_before).last().filter(|_| step.edges.is_empty());
                return self
                    .note(graph.field.feet(*last.unwrap_or(&step.from)), Obstacle::Thing { thing, cause });
            }
        }
        self.note(self.runner.feet(), Obstacle::DeadEnd);
    }

    /// Keeps a failure for the report, unless an earlier one came after as many deeds.
    fn note(&mut self, position: Vec3, obstacle: Obstacle) {
        let things = &self.graph.level.things;
        let state = self.runner.game.state();
        let is_deed = |&id: &ThingId| things[id].kind != Kind::Pickup && self.graph.logic.matters(id);
        let deeds = (0..things.len()).filter(is_deed).filter(|&id| state.thing(id).times_set_off > 0).count();
        let is_better = self.farthest.as_ref().is_none_or(|(known, stopped, _)| {
            let is_vague = !matches!(stopped.obstacle, Obstacle::Thing { .. });
            deeds > *known || (deeds == *known && is_vague && obstacle != Obstacle::DeadEnd)
        });
        if is_better {
            self.farthest = Some((deeds, Stopped { position, obstacle }, self.runner.recording.clone()));
        }
    }
}
