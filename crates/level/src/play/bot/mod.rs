//! The bot's course through a level: it plans one leg from the true state of play, runs it, and learns from a failure.

mod footing;
mod setbacks;

use std::sync::Arc;

use rustc_hash::FxHashMap;
use setpiece::logic::ThingId;

use self::footing::footing;
use super::{
    Obstacle, Playthrough, Recording, Run, Stopped,
    learning::Lesson,
    legs::Leg,
    moves,
    runner::{Runner, Save},
};
use crate::{
    WalkGraph,
    audit::planner::{PlannedLeg, Planner},
    field::NodeId,
    walk::{Lessons, Search, State, Way},
};

/// The bot gives up after this many steps of play, failed tries included, which is an hour and a half of it.
const MOST_STEPS: usize = 350_000;
/// Or after this many failures.
const MOST_FAILURES: usize = 120;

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
    /// How the player got from the end of that to where the next leg begins, if that is somewhere else.
    way_on: Way,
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
        let way_on = if self.runner.was_teleported_since(&save) { Way::Teleport } else { Way::Leap };
        let (advice, lessons_known) = (self.advice.clone(), self.lessons.len());
        self.checkpoints.push(Checkpoint { save, advice, deed, spot, leg, is_done, way_on, lessons_known });
        match outcome {
            Leg::Over => self.break_any_circle(deed, spot),
            Leg::Failed(index, reached) => self.learn(&moves[index], reached),
        }
    }

    /// The legs of the finished run. Each begins where the one before it ended, and ends at a deed that was done.
    fn legs(&mut self) -> Vec<PlannedLeg> {
        let field = &self.graph.field;
        let mut legs = Vec::new();
        let mut at = self.graph.starts[0];
        let mut path = vec![(at, Way::Step)];
        let mut way_here = Way::Leap;
        let count = self.checkpoints.len();
        for (index, Checkpoint { mut leg, is_done, way_on, .. }) in self.checkpoints.drain(..).enumerate() {
            let is_elsewhere = field.feet(at).distance(field.feet(leg.path[0].0)) > footing::REACH;
            leg.path[0].1 = if is_elsewhere { way_here } else { Way::Step };
            path.append(&mut leg.path);
            at = path[path.len() - 1].0;
            way_here = way_on;
            let exit = self.runner.game.exit().filter(|_| index + 1 == count);
            if is_done || exit.is_some() {
                let path = std::mem::replace(&mut path, vec![(at, Way::Step)]);
                legs.push(PlannedLeg { path, deed: exit.unwrap_or(leg.deed), ..leg });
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
        let at = footing(self.graph, &self.runner.game, &state)?;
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
}
