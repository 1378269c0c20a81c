//! The bot's course through a level: it plans one leg from the true state of play, runs it, and learns from a failure.

use std::sync::Arc;

use glam::{Vec3, Vec3Swizzles};
use rustc_hash::FxHashMap;
use setpiece::{
    logic::{EventKind, ThingId},
    world::{Capsule, Purpose, World},
};

use super::{
    Obstacle, Playthrough, Recording, Run, Stopped,
    learning::Lesson,
    moves::{self, Action, Move},
    pilot::{place_of, swims},
    runner::{Leg, Runner, Save},
};
use crate::{
    Bounds, Kind, WalkGraph,
    audit::planner::{PlannedLeg, Planner},
    field::NodeId,
    walk::{Errand, Lessons, Search, State},
};

/// The bot gives up after this many steps of play, failed tries included, which is an hour and a half of it.
const MOST_STEPS: usize = 350_000;
/// Or after this many failures.
const MOST_FAILURES: usize = 120;
/// Metres from the player within which the node that they are on is looked for.
const FOOTING: f32 = 1.5;

/// The moment at which a leg began.
struct Checkpoint {
    save: Save,
    /// What holds from here on, and may not have before: which things to keep off, and where not to set them off from.
    advice: Vec<Lesson>,
    deed: ThingId,
    spot: NodeId,
    /// The leg, as far as it was run, and whether its deed was done.
    leg: PlannedLeg,
    is_done: bool,
    /// How many lessons about the level itself the leg was planned with.
    lessons_known: usize,
}

pub struct Bot<'a> {
    graph: &'a WalkGraph<'a>,
    exits: &'a [ThingId],
    runner: Runner<'a>,
    search: Search<'a>,
    /// The deeds that the last plan needed.
    needed: Vec<ThingId>,
    checkpoints: Vec<Checkpoint>,
    /// What no player can do at any moment, and the same as a planner takes it.
    lessons: Vec<Lesson>,
    taught: Lessons,
    /// That of the next checkpoint.
    advice: Vec<Lesson>,
    /// How often each thing has not been as a plan needed it.
    letdowns: FxHashMap<ThingId, u32>,
    failures: usize,
    /// The failure that came after the most deeds, with their number and the run up to it.
    farthest: Option<(usize, Stopped, Recording)>,
}

impl<'a> Bot<'a> {
    pub fn new(graph: &'a WalkGraph<'a>, exits: &'a [ThingId]) -> Self {
        Self {
            graph,
            exits,
            runner: Runner::new(graph, exits),
            search: Search::new(graph),
            needed: Vec::new(),
            checkpoints: Vec::new(),
            lessons: Vec::new(),
            taught: Lessons::default(),
            advice: Vec::new(),
            letdowns: FxHashMap::default(),
            failures: 0,
            farthest: None,
        }
    }

    pub fn play(mut self) -> Run {
        // The player is put a little over the floor.
        self.runner.come_down(None);
        while !self.runner.has_finished() && self.runner.effort < MOST_STEPS && self.failures < MOST_FAILURES
        {
            match self.plan() {
                Some(leg) => self.run(leg),
                None => {
                    self.note_dead_end();
                    if !self.go_back() {
                        break;
                    }
                }
            }
        }
        if self.runner.has_finished() && self.is_confirmed() {
            return Run { legs: self.legs(), recording: self.runner.recording, stopped: None };
        }
        let here = Stopped { position: self.runner.feet(), obstacle: Obstacle::DeadEnd };
        let (_, stopped, recording) = self.farthest.unwrap_or((0, here, self.runner.recording));
        Run { recording, stopped: Some(stopped), legs: Vec::new() }
    }

    fn run(&mut self, mut leg: PlannedLeg) {
        let deed = leg.deed;
        let moves = moves::along(self.graph, &leg.state, &leg.path, deed);
        let spot = leg.path[leg.path.len() - 1].0;
        let save = self.runner.save();
        let times_before = self.runner.game.state().thing(deed).times_set_off;
        let outcome = self.runner.run(&moves, deed);

        let end = match outcome {
            Leg::Over => moves[moves.len() - 1].to,
            Leg::Failed(index, _) => moves[index].from,
        };
        if let Some(last) = leg.path.iter().position(|&(node, _)| node == end) {
            leg.path.truncate(last + 1);
        }
        let is_done = self.runner.game.state().thing(deed).times_set_off > times_before;
        let (advice, lessons_known) = (self.advice.clone(), self.lessons.len());
        self.checkpoints.push(Checkpoint { save, advice, deed, spot, leg, is_done, lessons_known });
        match outcome {
            Leg::Over => self.break_any_circle(deed, spot),
            Leg::Failed(index, reached) => self.learn(&moves[index], reached),
        }
    }

    /// The legs of the finished run, each of which ends at a deed that was done.
    fn legs(&mut self) -> Vec<PlannedLeg> {
        let mut legs = Vec::new();
        let mut path = Vec::new();
        let count = self.checkpoints.len();
        for (index, Checkpoint { mut leg, is_done, .. }) in self.checkpoints.drain(..).enumerate() {
            path.append(&mut leg.path);
            let exit = self.runner.game.exit().filter(|_| index + 1 == count);
            if is_done || exit.is_some() {
                legs.push(PlannedLeg {
                    path: std::mem::take(&mut path),
                    deed: exit.unwrap_or(leg.deed),
                    ..leg
                });
            }
        }
        legs
    }

    /// Whether the recording, played once from the beginning in a fresh level, gets to the exit.
    fn is_confirmed(&self) -> bool {
        let Recording { player, start, controls, .. } = &self.runner.recording;
        let mut game =
            Playthrough::in_world(self.graph.level, self.graph.collision().clone(), player.clone(), *start);
        for control in controls {
            game.step(control);
        }
        game.exit() == self.runner.game.exit()
    }

    /// What could come of this moment, by all that has been learnt.
    fn state(&self) -> State {
        let game = &self.runner.game;
        let mut outlook = game.logic().outlook(game.state(), game.inventory());
        outlook.hunters.clone_from(&self.graph.fresh.hunters);
        game.logic().foresee_hunters(&mut outlook);
        let mut lessons = self.taught.clone();
        for advice in &self.advice {
            advice.teach(self.graph, &mut lessons);
        }
        State { outlook, daring: true, lessons: Arc::new(lessons) }
    }

    /// The way to the next deed.
    fn plan(&mut self) -> Option<PlannedLeg> {
        let state = self.state();
        let at = self.footing(&state);
        let at = at?;
        let ration = Default::default();
        let mut planner = Planner::new(self.graph, &mut self.search, self.exits, &ration, state, at);
        planner.needed = std::mem::take(&mut self.needed);
        planner.advance();
        self.needed = planner.needed;
        let leg = planner.legs.into_iter().next()?;
        // What can be set off again is never done for good, and must not stay on the list.
        self.needed.retain(|&deed| deed != leg.deed);
        Some(leg)
    }

    /// The node that the player is on, or can step to.
    fn footing(&self, state: &State) -> Option<NodeId> {
        let (graph, game) = (self.graph, &self.runner.game);
        let feet = self.runner.feet();
        let mut candidates: Vec<NodeId> = graph.field.under(&Bounds::body(feet, FOOTING, 0.0)).collect();
        candidates.retain(|&id| graph.field.is_fixed(id));
        for mover in (0..graph.level.things.len()).filter(|&thing| !graph.poses.of(thing).is_empty()) {
            if !game
                .logic()
                .bounds(game.state(), mover)
                .grown(Vec3::splat(FOOTING))
                .overlaps(&Bounds::around([feet, feet.with_y(if swims(game) { f32::MIN } else { feet.y })]))
            {
                continue;
            }
            let offset = game.logic().placement(game.state(), mover).position;
            let distance = |pose: &usize| graph.poses.all[*pose].offset.distance(offset);
            let nearest = graph.poses.of(mover).min_by(|a, b| distance(a).total_cmp(&distance(b)));
            let is_sliding = state.works[mover] && graph.level.things[mover].hinge.is_none();
            let pose = nearest.filter(|_| is_sliding).unwrap_or(graph.resting_pose(state, mover).into());
            let there = if is_sliding { feet - offset + graph.poses.all[pose].offset } else { feet };
            let deck = graph.field.under(&Bounds::body(there, FOOTING, 0.0));
            candidates.extend(deck.filter(|&id| usize::from(graph.field.node(id).pose) == pose));
        }
        let deepest = if swims(game) { f32::INFINITY } else { graph.walker.step + graph.walker.radius };
        let mut ranked = Vec::new();
        for id in candidates {
            let gap = place_of(graph, game, id) - feet;
            let is_free = graph
                .zones
                .of(id)
                .is_some_and(|zone| graph.can_enter(state, zone) && !graph.zones.all[zone].sink);
            if is_free
                && (-deepest..graph.walker.step + graph.walker.radius).contains(&gap.y)
                && !state.lessons.nodes.contains(&id)
            {
                ranked.push((gap.xz().length() + gap.y.abs().min(1.0), id));
            }
        }
        ranked.sort_by(|a, b| a.0.total_cmp(&b.0));
        let chest = Vec3::Y * graph.walker.lowest() * 0.6;
        ranked.into_iter().map(|(_, id)| id).find(|&id| {
            let (direction, length) = (place_of(graph, game, id) - feet).normalize_and_length();
            length == 0.0
                || game
                    .world()
                    .cast(Capsule::ball(feet + chest, 0.0), direction, length, Purpose::Moving.into())
                    .is_none()
        })
    }

    /// Takes a lesson from a move that could not be made. The runner is where the move began.
    fn learn(&mut self, step: &Move, reached: Vec3) {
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
    fn break_any_circle(&mut self, deed: ThingId, spot: NodeId) {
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
    fn go_back(&mut self) -> bool {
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
    fn note_dead_end(&mut self) {
        let graph = self.graph;
        let state = State { lessons: Arc::default(), ..self.state() };
        let Some(at) = self.footing(&state) else { return self.note(self.runner.feet(), Obstacle::DeadEnd) };
        let best = graph.explore(graph.only(graph.zones.of(at)), state, |_| true).state;
        if self.exits.iter().any(|&exit| best.done[exit]) {
            // It is the lessons that bar the way, and their failures have been noted.
            return;
        }
        let spots: Vec<NodeId> =
            self.exits.iter().flat_map(|&exit| &graph.spots[exit]).map(|spot| spot.node).collect();
        let spots: rustc_hash::FxHashSet<NodeId> = spots.into_iter().collect();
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
