//! Makes the moves of one leg. A try that fails is rewound, and the next is made another way or a little later.

use glam::{Vec3, Vec3Swizzles};
use setpiece::logic::ThingId;

use super::{
    Control,
    controls::{is_held_up, place_of, shot_at},
    moves::{Action, Move},
    pilot::{Pilot, Verdict},
    runner::{Runner, Save},
    tactics::{self, Tactic},
    timing::{BEAT, IN_PLACE, LONGEST_PUSH, round_trip},
};

/// The most steps that are spent on tries at one move while movers pass, and the longest wait for those in seconds.
const MOST_TIMING_STEPS: usize = 6000;
const LONGEST_WAIT: f32 = 120.0;
/// Metres from its pose within which a mover is worth a try: by a step, and by a jump.
const STEP_TOLERANCE: f32 = 1.0;
const LEAP_TOLERANCE: f32 = 3.0;
/// Metres that the bot goes back along its way, to come at a move again.
const SECOND_RUN: f32 = 2.0;
/// Metres from a destination within which a teleported player is at it.
const ARRIVED: f32 = 2.0;

/// How a leg ended.
#[derive(Clone, Copy)]
pub enum Leg {
    /// The deed is done, or the player has been teleported, and it is time to plan again.
    Over,
    /// The move with this index could not be made. The runner is back where it began, having got as far as the point.
    Failed(usize, Vec3),
}

/// What a leg is for.
#[derive(Clone, Copy)]
struct Errand {
    deed: ThingId,
    /// How often that had been set off when the leg began.
    times_before: u32,
    /// Where the teleporter that ends the leg leads.
    teleport: Option<Vec3>,
}

/// One move of a leg, and how to come at it.
#[derive(Clone, Copy)]
struct Task<'a> {
    step: &'a Move,
    errand: Errand,
    /// Whether to end it at a standstill.
    stops: bool,
    /// Whether to try it slowly first.
    is_careful: bool,
}

/// How one try at a move ended.
enum Try {
    Made,
    /// It ended the whole leg.
    Finished,
    /// It got as far as this.
    Failed(Vec3),
}

impl Runner<'_> {
    /// Makes the moves of a leg, one after another.
    pub fn run(&mut self, moves: &[Move], deed: ThingId) -> Leg {
        let teleport = match moves.last().map(|last| last.action) {
            Some(Action::Teleport(teleporter)) => self.graph.logic.destination(teleporter),
            _ => None,
        };
        let times_before = self.game.state().thing(deed).times_set_off;
        let errand = Errand { deed, times_before, teleport: teleport.map(|there| there.position) };
        // One from the start of each move so far.
        let mut saves: Vec<Save> = Vec::new();
        // The move that is being come at for the second time.
        let mut retried: Option<usize> = None;
        while let Some(step) = moves.get(saves.len()) {
            let index = saves.len();
            saves.push(self.save());
            let is_careful = retried.is_some_and(|failed| index < failed);
            let stops = is_careful || moves.get(index + 1).is_some_and(|next| self.must_stop_before(next));
            match self.make(Task { step, errand, stops, is_careful }) {
                Try::Finished => return Leg::Over,
                Try::Made if self.is_done(errand) => return Leg::Over,
                Try::Made => {}
                Try::Failed(farthest) if index == 0 || retried.is_some_and(|failed| index <= failed) => {
                    self.restore(&saves[index]);
                    return Leg::Failed(index, farthest);
                }
                Try::Failed(_) => {
                    // The player may have come to it too fast, or may stand where its mover has to go.
                    retried = Some(index);
                    let earlier = self.start_of_second_run(moves, index);
                    self.restore(&saves[earlier]);
                    if !self.wait_for_movers_of(step) {
                        self.restore(&saves[earlier]);
                    }
                    saves.truncate(earlier);
                }
            }
        }
        Leg::Over
    }

    fn start_of_second_run(&self, moves: &[Move], failed: usize) -> usize {
        let field = &self.graph.field;
        let start = field.feet(moves[failed].from);
        let is_far_enough =
            |step: &Move| step.action != Action::Walk || field.feet(step.from).distance(start) > SECOND_RUN;
        moves[..failed].iter().rposition(is_far_enough).unwrap_or(0)
    }

    fn must_stop_before(&self, next: &Move) -> bool {
        !self.is_in_place(next, IN_PLACE) || matches!(next.action, Action::Shoot(_) | Action::Climb(_))
    }

    fn is_done(&self, errand: Errand) -> bool {
        let deed = self.game.state().thing(errand.deed);
        deed.times_set_off > errand.times_before || deed.is_gone
    }

    /// Tries a move in each likely way, again at each beat while things move, and at last in every other way.
    fn make(&mut self, task: Task) -> Try {
        let step = task.step;
        let near = self.things_near(step);
        let tolerance = if step.action == Action::Walk { STEP_TOLERANCE } else { LEAP_TOLERANCE };
        let deadline = self.recording.seconds() + LONGEST_WAIT;
        let mut farthest = self.feet();
        // The first moment of a try, or a later one at which the movers were exactly in their places.
        let mut best: Option<(Save, bool)> = None;
        let mut last_tried = None;
        let mut wasted = 0;
        loop {
            // Another try is worth making only once something has changed.
            let states = near.iter().map(|&thing| self.game.state().thing(thing));
            let scene =
                Some(states.map(|now| (now.from, now.share, now.is_gone, now.signals)).collect::<Vec<_>>());
            if self.is_in_place(step, tolerance) && scene != last_tried {
                let save = self.save();
                let effort = self.effort;
                // Only the first try pushes on against a door while that opens.
                let is_first = best.is_none();
                match self.try_likely_tactics(task, &save, if is_first { &near } else { &[] }) {
                    Try::Failed(reached) if is_first => farthest = reached,
                    Try::Failed(_) => {}
                    made => return made,
                }
                wasted += self.effort - effort;
                let is_exact = self.is_in_place(step, IN_PLACE);
                if best.as_ref().is_none_or(|(_, was_exact)| is_exact && !was_exact) {
                    best = Some((save, is_exact));
                }
                last_tried = scene;
            }
            let is_worth_waiting = !matches!(step.action, Action::Ride(_))
                && wasted < MOST_TIMING_STEPS
                && self.recording.seconds() < deadline
                && self.may_change(&near)
                && !self.is_stranded(step, tolerance);
            if !is_worth_waiting || !self.wait(BEAT) {
                break;
            }
        }
        let Some((save, _)) = best else { return Try::Failed(farthest) };
        for tactic in tactics::others(step.action) {
            self.restore(&save);
            match self.attempt(task, tactic, &[]) {
                Try::Failed(_) => {}
                made => return made,
            }
        }
        Try::Failed(farthest)
    }

    /// Each is tried from a save of this moment, which the runner is back at if all fail.
    fn try_likely_tactics(&mut self, task: Task, save: &Save, waits_for: &[ThingId]) -> Try {
        let slowly = (task.is_careful && task.step.action == Action::Walk).then_some(&Tactic::CAREFUL);
        let mut farthest = self.feet();
        for &tactic in slowly.into_iter().chain(tactics::likely(task.step.action)) {
            match self.attempt(task, tactic, waits_for) {
                Try::Failed(reached) => farthest = self.nearer(task.step, farthest, reached),
                made => return made,
            }
            self.restore(save);
        }
        Try::Failed(farthest)
    }

    /// Whichever of two points is nearer to the end of a move.
    fn nearer(&self, step: &Move, one: Vec3, other: Vec3) -> Vec3 {
        let goal = self.graph.field.feet(step.to);
        if one.distance(goal) <= other.distance(goal) { one } else { other }
    }

    /// Makes one try. While one of the things that it `waits_for` is on the move, being stuck is no failure.
    fn attempt(&mut self, task: Task, tactic: Tactic, waits_for: &[ThingId]) -> Try {
        let step = task.step;
        let mut pilot = Pilot::new(self.graph, &self.game, step, tactic, task.stops);
        let mut farthest = self.feet();
        let began = self.recording.seconds();
        let patience = self.patience(waits_for);
        let duration = match step.action {
            Action::Ride(mover) => round_trip(&self.graph.level.things[mover]),
            _ => LONGEST_PUSH,
        };
        while self.recording.seconds() < began + patience + duration {
            let is_waiting = match step.action {
                Action::Ride(mover) => self.will_carry_on(mover),
                _ => self.recording.seconds() < began + patience && self.is_clearing(waits_for),
            };
            let attack = match step.action {
                Action::Shoot(target) => shot_at(&self.game, target),
                _ => None,
            };
            let control = match pilot.steer(&self.game, is_waiting) {
                _ if attack.is_some() => Control { attack, ..Control::default() },
                Verdict::Go(control) => control,
                Verdict::Done => return Try::Made,
                Verdict::Failed => break,
            };
            let is_teleported = self.advance(control);
            let is_finished = if self.has_finished() {
                true
            } else if self.is_lost() {
                false
            } else if is_teleported {
                self.finish_teleport(task)
            } else if matches!(step.action, Action::Touch(_) | Action::Shoot(_)) && self.is_done(task.errand)
            {
                self.finish_deed(step, tactic)
            } else {
                if is_held_up(&self.game) {
                    farthest = self.nearer(step, farthest, self.feet());
                }
                continue;
            };
            return if is_finished { Try::Finished } else { Try::Failed(farthest) };
        }
        Try::Failed(farthest)
    }

    /// Whether the player was meant to be teleported here, and gets down safely.
    fn finish_teleport(&mut self, task: Task) -> bool {
        let feet = self.feet();
        let is_here = |point: Vec3| point.xz().distance(feet.xz()) < ARRIVED;
        // A teleporter's edge, and that of a throw into one, ends on the floor under the destination.
        let is_by_edge =
            matches!(task.step.action, Action::Teleport(_) | Action::Throw(_)) && !task.step.edges.is_empty();
        let floor = Some(self.graph.field.feet(task.step.to)).filter(|&floor| is_by_edge && is_here(floor));
        let is_meant =
            floor.is_some() || task.errand.teleport.is_some_and(is_here) || self.is_done(task.errand);
        is_meant && self.come_down(floor)
    }

    /// Whether a player who may have touched a thing in mid-air gets down safely: back where they were, or farther on.
    fn finish_deed(&mut self, step: &Move, tactic: Tactic) -> bool {
        /// Seconds of flight ahead that a player who goes on steers for, which is more than any jump lasts.
        const ONWARD: f32 = 12.0;
        let goal = if tactic.returns {
            place_of(self.graph, &self.game, step.from)
        } else {
            self.feet() + self.game.player().character.velocity() * ONWARD
        };
        self.come_down(Some(goal))
    }
}
