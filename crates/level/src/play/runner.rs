//! Makes moves in a playthrough. A try that fails is rewound, and the next is made another way or a little later.

use glam::{Vec3, Vec3Swizzles};
use setpiece::{
    character::CharacterInput,
    logic::{Attack, Event, EventKind, ThingId},
};

use super::{
    Control, Playthrough, Recording, STEP,
    moves::{Action, Move},
    pilot::{self, Pilot, Verdict, place_of},
    playthrough::Moment,
    tactics::{self, Tactic},
};
use crate::{Bounds, Kind, Thing, WalkGraph, field::NodeId};

/// Metres over its start at which the player is put, so that a floor which is not level is not in them.
const START_HEIGHT: f32 = 0.05;
/// Seconds between tries while a mover passes, and the most steps that are spent on such tries for one move.
const BEAT: f32 = 0.2;
const MOST_TIMING_STEPS: usize = 6000;
/// The longest wait for a mover in seconds: before a move, on a ride, and pressed against a door.
const LONGEST_WAIT: f32 = 120.0;
const LONGEST_RIDE: f32 = 300.0;
const LONGEST_PUSH: f32 = 20.0;
/// The longest fall after a teleporter or a touch in the air, in seconds.
const LONGEST_FALL: f32 = 12.0;
/// Metres around a move within which a mover may bear on it.
const NEARBY: f32 = 1.5;
/// Metres that the bot goes back along its way, to come at a move again.
const SECOND_RUN: f32 = 2.0;

/// A moment that can be gone back to.
#[derive(Clone)]
pub struct Save {
    moment: Moment,
    pub steps: usize,
    events: usize,
}

/// How a leg ended.
#[derive(Clone, Copy)]
pub enum Leg {
    /// The deed is done, or the player has been teleported, and it is time to plan again.
    Over,
    /// The move with this index could not be made. The runner is back where it began, having got as far as the point.
    Failed(usize, Vec3),
}

pub struct Runner<'a> {
    graph: &'a WalkGraph<'a>,
    pub game: Playthrough,
    /// The run so far, with every failed try taken out.
    pub recording: Recording,
    /// What has been set off, fired and removed in it, each with its step.
    pub history: Vec<(usize, Event)>,
    /// Every step that has been taken, in failed tries too.
    pub effort: usize,
    exits: &'a [ThingId],
    /// The monsters that matter and must come to the player.
    hunters: Vec<ThingId>,
    /// Each mover, with the box around all its way.
    movers: Vec<(ThingId, Bounds)>,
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

/// How one try at a move ended.
enum Try {
    Made,
    /// It ended the whole leg.
    Finished,
    /// It got as far as this.
    Failed(Vec3),
}

impl<'a> Runner<'a> {
    pub fn new(graph: &'a WalkGraph<'a>, exits: &'a [ThingId]) -> Self {
        let start = graph.spawn + Vec3::Y * START_HEIGHT;
        let player = graph.walker.player();
        let mut movers = Vec::new();
        for thing in 0..graph.level.things.len() {
            let way = &graph.poses.all[graph.poses.of(thing)];
            if !way.is_empty() {
                movers.push((
                    thing,
                    Bounds::around(way.iter().flat_map(|pose| [pose.bounds.min, pose.bounds.max])),
                ));
            }
        }
        Self {
            graph,
            game: Playthrough::in_world(graph.level, graph.collision().clone(), player.clone(), start),
            recording: Recording { player, start, ..Recording::default() },
            history: Vec::new(),
            effort: 0,
            exits,
            hunters: graph
                .fresh
                .hunters
                .iter()
                .copied()
                .filter(|&monster| graph.logic.matters(monster))
                .collect(),
            movers,
        }
    }

    pub fn feet(&self) -> Vec3 {
        self.game.player().character.feet()
    }

    pub fn has_finished(&self) -> bool {
        self.game.exit().is_some_and(|exit| self.exits.contains(&exit))
    }

    pub fn save(&self) -> Save {
        Save { moment: self.game.moment(), steps: self.recording.controls.len(), events: self.history.len() }
    }

    /// Goes back to a moment that the run so far has passed through.
    pub fn restore(&mut self, save: &Save) {
        self.game.restore(&save.moment);
        self.recording.controls.truncate(save.steps);
        self.recording.track.truncate(save.steps);
        self.history.truncate(save.events);
    }

    /// Takes one step, and says whether the player was teleported in it.
    fn advance(&mut self, mut control: Control) -> bool {
        let (logic, state) = (self.game.logic(), self.game.state());
        let hunter = self.hunters.iter().copied().find(|&monster| logic.is_awake(state, monster));
        control.attack = control.attack.or(hunter.map(Attack::Fight));
        let step = self.recording.controls.len();
        self.recording.track.push(self.feet());
        self.recording.controls.push(control);
        self.effort += 1;
        let outcome = self.game.step(&control);
        for &event in self.game.events() {
            if matches!(event.kind, EventKind::SetOff | EventKind::Fired(_) | EventKind::Removed(_)) {
                self.history.push((step, event));
            }
        }
        outcome.teleported.is_some()
    }

    /// Whether the run is spoilt: the player is dead, or has left by an exit that is not wanted.
    fn is_lost(&self) -> bool {
        !self.has_finished() && (self.game.is_dead() || self.game.exit().is_some())
    }

    /// Stands still, or treads water, for some seconds. False if that is the end of the player.
    pub fn wait(&mut self, seconds: f32) -> bool {
        let depth = self.feet().y;
        for _ in 0..(seconds / STEP).ceil() as u32 {
            let character = &self.game.player().character;
            let input = CharacterInput {
                walk: pilot::stick(&self.game, character.feet(), 1.0),
                jump: pilot::swims(&self.game) && character.ground().is_none() && character.feet().y < depth,
                run: true,
                ..CharacterInput::default()
            };
            if self.advance(Control { input, attack: None }) || self.is_lost() {
                return false;
            }
        }
        true
    }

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

    /// Seconds that it is worth waiting for some things, by how slow they are and by the signals on their way.
    fn patience(&self, things: &[ThingId]) -> f32 {
        let doors = things
            .iter()
            .map(|&thing| &self.graph.level.things[thing])
            .filter(|thing| thing.kind == Kind::Door);
        let slowest = doors.map(|door| door.seconds_between(0, door.last_stop())).fold(0.0, f32::max);
        let longest_delay = self.game.state().pending().map(|(_, seconds)| seconds).fold(0.0, f32::max);
        (LONGEST_PUSH + slowest + longest_delay).min(LONGEST_RIDE)
    }

    /// Whether some movers will move, or a signal that is on its way may move them.
    fn may_change(&self, movers: &[ThingId]) -> bool {
        let (logic, state) = (self.game.logic(), self.game.state());
        movers.iter().any(|&mover| logic.is_restless(state, mover)) || self.is_signal_coming(movers)
    }

    /// Whether a signal that is on its way comes to one of some things, directly or through relays.
    fn is_signal_coming(&self, things: &[ThingId]) -> bool {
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

    /// Makes the moves of a leg, one after another.
    pub fn run(&mut self, moves: &[Move], deed: ThingId) -> Leg {
        let teleport = moves.last().and_then(|last| match last.action {
            Action::Teleport(teleporter) => Some(self.graph.logic.destination(teleporter)?.position),
            _ => None,
        });
        let errand = Errand { deed, times_before: self.game.state().thing(deed).times_set_off, teleport };
        let mut saves: Vec<Save> = Vec::new();
        // The move that is being come at for the second time, with how far the first got.
        let mut retried: Option<(usize, Vec3)> = None;
        while let Some(step) = moves.get(saves.len()) {
            let index = saves.len();
            saves.push(self.save());
            let is_careful = retried.is_some_and(|(failed, _)| index < failed);
            let stops = is_careful || moves.get(index + 1).is_some_and(|next| self.must_stop_before(next));
            match self.make(step, errand, stops, is_careful) {
                Try::Finished => return Leg::Over,
                Try::Made if self.is_done(errand) => return Leg::Over,
                Try::Made => {}
                Try::Failed(farthest) => {
                    let is_again = retried.is_some_and(|(failed, _)| index <= failed);
                    if is_again || index == 0 {
                        self.restore(&saves[index]);
                        return Leg::Failed(index, farthest);
                    }
                    // The player may have come to it too fast, or may stand where its mover has to go.
                    retried = Some((index, farthest));
                    let start = self.graph.field.feet(step.from);
                    let is_far_enough = |&earlier: &usize| {
                        moves[earlier].action != Action::Walk
                            || self.graph.field.feet(moves[earlier].from).distance(start) > SECOND_RUN
                    };
                    let earlier = (0..index).rev().find(is_far_enough).unwrap_or(0);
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

    fn must_stop_before(&self, next: &Move) -> bool {
        !self.is_in_place(next, 0.1) || matches!(next.action, Action::Shoot(_) | Action::Climb(_))
    }

    fn is_done(&self, errand: Errand) -> bool {
        let deed = self.game.state().thing(errand.deed);
        deed.times_set_off > errand.times_before || deed.is_gone
    }

    /// Whether the movers that a move steps on or off are within some metres of where it needs them.
    fn is_in_place(&self, step: &Move, metres: f32) -> bool {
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
    fn is_stranded(&self, step: &Move, metres: f32) -> bool {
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

    /// Waits, from a little way off, for the mover that a move steps onto.
    fn wait_for_movers_of(&mut self, step: &Move) -> bool {
        let near = self.things_near(step);
        let began = self.recording.seconds();
        let deck = |runner: &Self| place_of(runner.graph, &runner.game, step.to);
        while deck(self).distance(self.graph.field.feet(step.to)) > 0.1 && self.may_change(&near) {
            if self.recording.seconds() - began > LONGEST_PUSH || !self.wait(BEAT) {
                return false;
            }
        }
        true
    }

    /// Tries a move in each likely way, now and then at each beat while things move, and at last in every other way.
    fn make(&mut self, step: &Move, errand: Errand, stops: bool, is_careful: bool) -> Try {
        let near = self.things_near(step);
        let tolerance = if step.action == Action::Walk { 1.0 } else { 3.0 };
        let began = self.recording.seconds();
        let mut farthest = self.feet();
        // The moment at which the movers were nearest to their places.
        let mut best: Option<(Save, bool)> = None;
        let mut beats = 0;
        let mut wasted = 0;
        let mut last_seen = Vec::new();
        loop {
            let seen: Vec<_> = near
                .iter()
                .map(|&thing| self.game.state().thing(thing))
                .map(|now| (now.from, now.share, now.is_gone, now.signals))
                .collect();
            if self.is_in_place(step, tolerance) && seen != last_seen || beats == 0 && near.is_empty() {
                let save = self.save();
                let careful = [Tactic::CAREFUL];
                let first = if is_careful && step.action == Action::Walk { &careful[..] } else { &[] };
                for &tactic in first.iter().chain(tactics::likely(step.action)) {
                    match self.attempt(step, errand, tactic, stops, if beats == 0 { &near } else { &[] }) {
                        Try::Failed(reached) if beats == 0 => farthest = self.nearer(step, farthest, reached),
                        Try::Failed(_) => {}
                        made => return made,
                    }
                    wasted += self.recording.controls.len() - save.steps;
                    self.restore(&save);
                }
                let is_exact = self.is_in_place(step, 0.1);
                if best.as_ref().is_none_or(|(_, was_exact)| is_exact && !was_exact) {
                    best = Some((save, is_exact));
                }
                beats += 1;
                last_seen = seen;
            }
            let is_worth_waiting =
                wasted < MOST_TIMING_STEPS && self.recording.seconds() - began < LONGEST_WAIT;
            let is_ride = matches!(step.action, Action::Ride(_));
            if is_ride
                || !is_worth_waiting
                || !self.may_change(&near)
                || self.is_stranded(step, tolerance)
                || !self.wait(BEAT)
            {
                break;
            }
        }
        let Some((save, _)) = best else { return Try::Failed(farthest) };
        for tactic in tactics::others(step.action) {
            self.restore(&save);
            match self.attempt(step, errand, tactic, stops, &[]) {
                Try::Failed(_) => {}
                made => return made,
            }
        }
        Try::Failed(farthest)
    }

    fn nearer(&self, step: &Move, one: Vec3, other: Vec3) -> Vec3 {
        let goal = self.graph.field.feet(step.to);
        if one.distance(goal) <= other.distance(goal) { one } else { other }
    }

    /// Makes one try. While one of the things that it `waits_for` is on the move, being stuck is no failure.
    fn attempt(
        &mut self,
        step: &Move,
        errand: Errand,
        tactic: Tactic,
        stops: bool,
        waits_for: &[ThingId],
    ) -> Try {
        let mut pilot = Pilot::new(self.graph, &self.game, step, tactic, stops);
        let mut farthest = self.feet();
        let began = self.recording.seconds();
        let patience = self.patience(waits_for);
        let longest = patience
            + match step.action {
                Action::Ride(mover) => round_trip(&self.graph.level.things[mover]),
                _ => LONGEST_PUSH,
            };
        loop {
            let seconds = self.recording.seconds() - began;
            let is_waiting = match step.action {
                Action::Ride(mover) => self.will_carry_on(mover),
                _ => seconds < patience && self.is_clearing(waits_for),
            };
            let shot = match step.action {
                Action::Shoot(target) => pilot::shot_at(&self.game, target),
                _ => None,
            };
            let control = match (shot, pilot.steer(&self.game, is_waiting)) {
                (Some(shot), _) if seconds < LONGEST_PUSH => {
                    Control { attack: Some(shot), ..Control::default() }
                }
                (_, Verdict::Go(control)) if seconds < longest => control,
                (_, Verdict::Done) => return Try::Made,
                _ => return Try::Failed(farthest),
            };
            let is_teleported = self.advance(control);
            if self.has_finished() {
                return Try::Finished;
            }
            if self.is_lost() {
                return Try::Failed(farthest);
            }
            if is_teleported {
                let is_there = |there: Vec3| there.xz().distance(self.feet().xz()) < 2.0;
                let is_thrown_in =
                    matches!(step.action, Action::Throw(_)) && is_there(self.graph.field.feet(step.to));
                let is_meant = is_thrown_in || errand.teleport.is_some_and(is_there);
                // The graph has the player come down on the floor at the end of its edge.
                let is_on_the_edge = matches!(step.action, Action::Teleport(_)) && step.from != step.to;
                let floor = self.graph.field.feet(step.to);
                let goal = (is_on_the_edge && floor.xz().distance(self.feet().xz()) < 2.0).then_some(floor);
                let is_down = (is_meant || self.is_done(errand)) && self.come_down(goal);
                return if is_down { Try::Finished } else { Try::Failed(farthest) };
            }
            if matches!(step.action, Action::Touch(_) | Action::Shoot(_)) && self.is_done(errand) {
                let goal = if tactic.returns {
                    place_of(self.graph, &self.game, step.from)
                } else {
                    self.feet() + self.game.player().character.velocity() * LONGEST_FALL
                };
                return if self.come_down(Some(goal)) { Try::Finished } else { Try::Failed(farthest) };
            }
            if self.game.player().character.ground().is_some() || pilot::swims(&self.game) {
                farthest = self.nearer(step, farthest, self.feet());
            }
        }
    }

    /// Whether one of some things is opening, or is about to.
    fn is_clearing(&self, things: &[ThingId]) -> bool {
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
    fn will_carry_on(&self, mover: ThingId) -> bool {
        let thing = &self.graph.level.things[mover];
        let now = self.game.state().thing(mover);
        let longest_pause = thing.pauses.iter().copied().fold(thing.wait.unwrap_or(0.0), f32::max);
        let is_pausing = now.waited <= longest_pause + BEAT;
        let is_platform = thing.kind == Kind::Lift && !thing.is_called;
        (is_pausing && !is_platform && self.game.logic().is_restless(self.game.state(), mover))
            || self.is_signal_coming(&[mover])
    }

    /// Steers for any goal until the player stands or swims. False if they never do.
    pub fn come_down(&mut self, mut goal: Option<Vec3>) -> bool {
        for _ in 0..(LONGEST_FALL / STEP) as u32 {
            let player = self.game.player();
            if self.has_finished() || player.character.ground().is_some() || pilot::swims(&self.game) {
                return true;
            }
            let walk = goal.map(|goal| pilot::stick(&self.game, goal, 1.0)).unwrap_or_default();
            let input =
                CharacterInput { walk, run: true, crouch: player.is_climbing(), ..CharacterInput::default() };
            if self.advance(Control { input, attack: None }) {
                goal = None;
            }
            if self.is_lost() {
                break;
            }
        }
        false
    }
}

/// Seconds that a mover takes to go to each of its stops and back, pausing at each.
fn round_trip(mover: &Thing) -> f32 {
    let legs = (0..mover.stops.len()).map(|stop| {
        let pause = mover.pauses.get(stop).copied().or(mover.wait).unwrap_or(0.0);
        pause + mover.seconds_between(stop, (stop + 1) % mover.stops.len())
    });
    legs.sum::<f32>().min(LONGEST_RIDE)
}
