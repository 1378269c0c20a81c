//! Turns one move and one tactic into a player's inputs, step by step, and says when the try is over.

use glam::{Vec2, Vec3, Vec3Swizzles};
use setpiece::{
    character::CharacterInput,
    logic::ThingId,
    world::{Capsule, Purpose, World},
};

use super::{
    Control, Playthrough, STEP,
    controls::{is_clear, is_held_up, must_crouch, place_of, stick, swims},
    moves::{Action, Move},
    tactics::{Jump, Tactic},
};
use crate::{Bounds, Kind, WalkGraph, field::SIDES, walk::Way};

/// Metres from its goal at which a walk is over: in passing, when stopping, and when it can get no nearer.
const PASSING: f32 = 0.3;
const STOPPING: f32 = 0.12;
const NEAR_ENOUGH: f32 = 0.65;
/// Seconds without getting nearer after which a try has failed.
const PATIENCE: f32 = 0.35;
/// Seconds after which a flight has to get nearer too.
const LONGEST_FLIGHT: f32 = 8.0;
/// Seconds without getting nearer after which something is in the way.
const BLOCKED: f32 = 2.0 * STEP;
/// Metres under both its ends at which a move has become a fall.
const FALLEN: f32 = 1.5;
/// Metres from a pose at which a ride is over, so that the next move can set out in time.
const RIDE_END: f32 = 0.9;

/// How a try stands.
pub enum Verdict {
    Go(Control),
    Done,
    Failed,
}

/// One try at a move.
pub struct Pilot<'a> {
    graph: &'a WalkGraph<'a>,
    step: &'a Move,
    tactic: Tactic,
    /// Whether the move ends at a standstill.
    stops: bool,
    /// Where the player was when the try began.
    origin: Vec3,
    /// The level direction of the move.
    heading: Vec3,
    is_approaching: bool,
    has_jumped: bool,
    is_thrown: bool,
    /// Where on the deck a rider stands, as the file has the mover.
    seat: Option<Vec3>,
    /// Seconds since the try began, off the floor, and since the player last got nearer.
    seconds: f32,
    aloft: f32,
    stalled: f32,
    nearest: f32,
    last_feet: Vec3,
    held_jump: bool,
}

impl<'a> Pilot<'a> {
    pub fn new(
        graph: &'a WalkGraph,
        game: &Playthrough,
        step: &'a Move,
        tactic: Tactic,
        stops: bool,
    ) -> Self {
        let feet = game.player().character.feet();
        let mut pilot = Self {
            graph,
            step,
            tactic,
            stops: stops || tactic.pace < 1.0,
            origin: feet,
            heading: Vec3::X,
            is_approaching: tactic.approach.is_some(),
            has_jumped: false,
            is_thrown: false,
            seat: None,
            seconds: 0.0,
            aloft: 0.0,
            stalled: 0.0,
            nearest: f32::INFINITY,
            last_feet: feet,
            held_jump: true,
        };
        let goal = pilot.goal(game);
        let from_the_node = (goal - place_of(graph, game, step.from)).with_y(0.0).try_normalize();
        pilot.heading = from_the_node.or((goal - feet).with_y(0.0).try_normalize()).unwrap_or(Vec3::X);
        pilot
    }

    /// The control for the next step. `is_waiting` says that something is still moving which may clear the way.
    pub fn steer(&mut self, game: &Playthrough, is_waiting: bool) -> Verdict {
        let character = &game.player().character;
        let feet = character.feet();
        let is_held_up = is_held_up(game);
        self.seconds += STEP;
        self.aloft = if character.ground().is_some() { 0.0 } else { self.aloft + STEP };
        if game.surroundings().throw.is_some() {
            self.is_thrown = true;
            self.aloft = 0.0;
        }
        let goal = self.goal(game);
        if let Action::Ride(mover) = self.step.action {
            return self.ride(game, mover, is_waiting);
        }
        if is_held_up && !self.is_approaching && self.has_arrived(game, goal) {
            return Verdict::Done;
        }

        let approach = self.tactic.approach.filter(|_| self.is_approaching);
        let aim = match approach {
            Some(offset) => place_of(self.graph, game, self.step.from) + self.ahead_and_right(offset),
            None => self.aim(game, goal),
        };
        self.note_progress(game, aim, is_waiting);
        if approach.is_some() && (aim.xz().distance(feet.xz()) < STOPPING || self.stalled > PATIENCE / 2.0) {
            self.is_approaching = false;
            self.nearest = f32::INFINITY;
            self.stalled = 0.0;
        }
        let has_fallen =
            feet.y < goal.y.min(self.origin.y) - FALLEN && !swims(game) && character.velocity().y <= 0.0;
        let held_stick = self.tactic.held_stick.filter(|_| self.is_thrown && !is_held_up);
        if held_stick.is_none() && (has_fallen || self.stalled > PATIENCE + self.tactic.hesitation) {
            return Verdict::Failed;
        }

        let mut input = CharacterInput { run: true, ..CharacterInput::default() };
        let hesitates =
            (self.has_jumped || self.is_thrown || swims(game)) && self.aloft < self.tactic.hesitation;
        if !hesitates || character.ground().is_some() {
            input.walk = held_stick.unwrap_or_else(|| stick(game, aim, self.tactic.pace));
        }
        if let Action::Climb(ladder) = self.step.action {
            self.climb(game, ladder, goal, &mut input);
        } else if game.player().is_climbing() {
            input.crouch = goal.y < feet.y;
        } else if swims(game) {
            self.swim(game, goal, &mut input);
        } else {
            input.crouch = must_crouch(game, input.walk);
            input.jump = approach.is_none() && !self.held_jump && self.wants_to_jump(game, goal);
            self.has_jumped |= input.jump;
            // A held jump catches what lies across a gap.
            let catches = matches!(self.step.way(), Way::Vault | Way::Mantle);
            input.jump |= catches && self.has_jumped && character.ground().is_none();
        }
        self.held_jump = input.jump;
        self.last_feet = feet;
        Verdict::Go(Control { input, attack: None })
    }

    fn ahead_and_right(&self, offset: Vec2) -> Vec3 {
        self.heading * offset.x + self.heading.cross(Vec3::Y) * offset.y
    }

    /// Where the feet should get to.
    fn goal(&self, game: &Playthrough) -> Vec3 {
        let spot = place_of(self.graph, game, self.step.from);
        let (Action::Touch(id) | Action::Shoot(id) | Action::Teleport(id)) = self.step.action else {
            return place_of(self.graph, game, self.step.to);
        };
        let thing = &game.logic().things()[id];
        let bounds = match thing.kind {
            Kind::Monster => game.logic().bounds(game.state(), id),
            _ if thing.carrier.is_some() => {
                thing.volume.bounds().moved(game.logic().placement(game.state(), id).position)
            }
            _ => nearest_hull(&thing.volume, spot),
        };
        // A little way inside it, with the chest level with it if that can be had.
        let chest = Vec3::Y * self.graph.walker.height / 2.0;
        let core = bounds.grown(-(bounds.size() / 2.0).min(Vec3::splat(self.graph.walker.radius)));
        let goal = core.nearest(spot + chest) - chest;
        if goal.y >= spot.y - self.graph.walker.height {
            return goal;
        }
        // What lies under the floor is got at over the floor's edge.
        let field = &self.graph.field;
        let open_sides = (0..4)
            .filter(|&side| field.link(self.step.from, side).is_none())
            .map(|side| SIDES[side].as_vec2());
        let outward = open_sides.sum::<Vec2>().normalize_or_zero();
        let short = (2.0 * self.graph.walker.radius - (goal - spot).xz().dot(outward)).max(0.0);
        goal + Vec3::new(outward.x, 0.0, outward.y) * short
    }

    /// The point to steer for now.
    fn aim(&self, game: &Playthrough, goal: Vec3) -> Vec3 {
        let character = &game.player().character;
        let feet = character.feet();
        match self.step.action {
            Action::Throw(pad) if !self.is_thrown => {
                let spot = self.graph.field.feet(self.step.edges[0].from);
                let bounds = nearest_hull(&game.logic().things()[pad].volume, spot);
                spot.move_towards(bounds.centre().with_y(spot.y), self.graph.walker.radius)
            }
            // Keeping to the line keeps off the edges beside it.
            Action::Walk if self.tactic.approach.is_none() && !self.has_jumped => {
                let left = (goal - feet).dot(self.heading);
                let lookahead = if self.stops { 0.5 } else { 1.0 };
                let beyond = if self.stops { 0.0 } else { lookahead };
                goal - self.heading * (left - lookahead).max(-beyond)
            }
            // A body still stands on a ledge when its middle is just past the edge.
            Action::Leap | Action::Climb(_) | Action::Touch(_) | Action::Teleport(_)
                if character.ground().is_some() && goal.y < feet.y - self.graph.walker.step =>
            {
                goal + self.ahead_and_right(self.tactic.aim + Vec2::X * self.graph.walker.radius * 1.5)
            }
            _ => goal + self.ahead_and_right(self.tactic.aim),
        }
    }

    fn has_arrived(&self, game: &Playthrough, goal: Vec3) -> bool {
        let gap = goal - game.player().character.feet();
        let distance = gap.xz().length();
        let walker = &self.graph.walker;
        // The round foot sinks on an edge.
        let is_level =
            gap.y.abs() < walker.step.max(0.1) + walker.radius * if swims(game) { 1.0 } else { 0.5 };
        let scale = (walker.radius / 0.5).clamp(0.4, 1.0);
        let is_near = match self.step.action {
            Action::Touch(_) | Action::Shoot(_) | Action::Teleport(_) => false,
            Action::Walk if self.stalled > PATIENCE / 2.0 || self.has_jumped => {
                distance < NEAR_ENOUGH * scale
            }
            Action::Walk if self.stops => distance < STOPPING,
            Action::Walk => {
                distance < PASSING * scale || (gap.dot(self.heading) < 0.0 && distance < NEAR_ENOUGH * scale)
            }
            _ => {
                distance < NEAR_ENOUGH * scale + self.tactic.aim.length()
                    && self.is_on_the_far_side(game, goal)
            }
        };
        is_level && is_near
    }

    /// Whether nothing lies between the player and a goal that is near, such as the fence that they should be over.
    fn is_on_the_far_side(&self, game: &Playthrough, goal: Vec3) -> bool {
        let knee = Vec3::Y * (self.graph.walker.step + self.graph.walker.radius / 2.0);
        is_clear(game, game.player().character.feet() + knee, goal + knee)
    }

    fn note_progress(&mut self, game: &Playthrough, aim: Vec3, is_waiting: bool) {
        /// Metres that count as getting nearer.
        const PROGRESS: f32 = 0.02;
        let character = &game.player().character;
        let feet = character.feet();
        let goal = if self.is_approaching || !matches!(self.step.action, Action::Walk) {
            aim
        } else {
            self.goal(game)
        };
        let distance = goal.distance(feet);
        let is_in_flight = character.ground().is_none() && !swims(game) && !game.player().is_climbing();
        if distance < self.nearest - PROGRESS {
            self.nearest = distance;
            self.stalled = 0.0;
        } else if is_in_flight && (feet.y != self.last_feet.y || game.player().vaulting().is_some()) {
            self.nearest = self.nearest.max(distance);
            // A pad that throws the player up and down for ever is no progress.
            if self.seconds > LONGEST_FLIGHT {
                self.stalled += STEP;
            }
        } else if !is_waiting {
            self.stalled += STEP;
        }
    }

    fn wants_to_jump(&self, game: &Playthrough, goal: Vec3) -> bool {
        let character = &game.player().character;
        let feet = character.feet();
        let walker = &self.graph.walker;
        if self.has_jumped || self.is_thrown {
            return false;
        }
        if let Action::Throw(pad) = self.step.action {
            // A pad may hang over the floor.
            let is_overhead = game.logic().things()[pad].volume.bounds().min.y > feet.y + walker.height;
            return is_overhead || (self.tactic.jump != Jump::Never && self.stalled > BLOCKED);
        }
        if character.ground().is_none() {
            let is_last_moment = self.aloft + 2.0 * STEP >= game.config().character.coyote_time / 2.0;
            return self.tactic.jump != Jump::Never && (self.tactic.jump != Jump::Late || is_last_moment);
        }
        let is_blocked = self.stalled > BLOCKED;
        let is_at_edge = || {
            let ahead = feet + character.velocity() * 2.0 * STEP + Vec3::Y * walker.step;
            let sole = Capsule::upright(ahead, walker.radius / 4.0, 0.0);
            game.world().cast(sole, Vec3::NEG_Y, 2.0 * walker.step + 0.1, Purpose::Moving.into()).is_none()
        };
        match self.tactic.jump {
            Jump::Never => false,
            Jump::AtOnce => true,
            Jump::Late => is_blocked,
            Jump::AtEdge => is_blocked || is_at_edge(),
            Jump::InRange => {
                let range = (walker.longest_jump(feet.y - goal.y) - 2.0 * walker.radius) * 0.6;
                is_blocked || goal.xz().distance(feet.xz()) < range || is_at_edge()
            }
        }
    }

    /// Jump swims up and heaves out, and crouch dives.
    fn swim(&self, game: &Playthrough, goal: Vec3, input: &mut CharacterInput) {
        /// Metres by which a swimmer may be off the goal's depth.
        const DEPTH_SLACK: f32 = 0.3;
        let character = &game.player().character;
        let rise = goal.y - character.feet().y;
        let is_blocked =
            self.stalled > BLOCKED || character.velocity().xz().length() < 0.1 * self.graph.walker.swim_speed;
        let is_far = goal.xz().distance(character.feet().xz()) > NEAR_ENOUGH;
        // The tactics that jump go over what is in the way, and the others go under it.
        let goes_over = is_far && is_blocked && (self.tactic.jump != Jump::Never || rise > -DEPTH_SLACK);
        let is_wading = character.ground().is_some() && rise < DEPTH_SLACK;
        input.jump = goes_over || (rise > -DEPTH_SLACK / 6.0 && !is_wading);
        input.crouch = !input.jump && rise < -DEPTH_SLACK / 3.0;
    }

    fn climb(&mut self, game: &Playthrough, ladder: ThingId, goal: Vec3, input: &mut CharacterInput) {
        let feet = game.player().character.feet();
        let ladder = game.logic().ladder(ladder);
        let is_climbing = game.player().is_climbing();
        if goal.y < self.origin.y {
            input.crouch = is_climbing;
            return;
        }
        let foot = self.graph.field.feet(self.step.from);
        let facing = ladder.facing(foot, game.world());
        let is_level = if is_climbing {
            feet.y > (goal.y + 0.1).min(ladder.top() - 0.01)
        } else {
            feet.y > goal.y - self.graph.walker.step - 0.3
        };
        if !is_level && is_climbing {
            input.walk = facing.xz();
        } else if !is_level {
            let aside = (foot - feet).with_y(0.0).reject_from_normalized(facing);
            input.walk = (facing + aside * 2.0).xz().normalize_or_zero();
        }
        // A ladder may hang over the floor, and a landing may lie behind the climber.
        let leaves = is_climbing && is_level && self.tactic.jump != Jump::Never;
        let reaches_up = !is_climbing && !is_level && self.stalled > PATIENCE / 3.0;
        input.jump = (leaves || reaches_up) && !self.held_jump;
    }

    fn ride(&mut self, game: &Playthrough, mover: ThingId, is_waiting: bool) -> Verdict {
        let (graph, logic) = (self.graph, game.logic());
        let character = &game.player().character;
        let offset = logic.placement(game.state(), mover).position;
        let is_aboard = character.ground().and_then(|floor| logic.thing_of(floor.surface)) == Some(mover);
        let end = graph.field.node(self.step.to);
        let has_arrived = match graph.poses.all.get(usize::from(end.pose)) {
            Some(placing) => {
                placing.offset.distance(offset) < RIDE_END
                    && (character.feet().y - self.goal(game).y).abs() < 1.0
            }
            None => {
                // Where the mover is when the last edge of the ride ends on the floor.
                let last = self.step.edges[self.step.edges.len() - 1].from;
                let left = (graph.field.feet(self.step.to) - place_of(graph, game, last)).xz().length();
                character.ground().is_some() && (character.feet().y - end.y).abs() < 0.1 && left < RIDE_END
            }
        };
        if has_arrived {
            return Verdict::Done;
        }
        let seat = *self.seat.get_or_insert_with(|| {
            let boarded = place_of(graph, game, self.step.from) - offset;
            boarded.move_towards(logic.things()[mover].bounds().centre().with_y(boarded.y), self.tactic.aim.x)
        });
        let is_under_way = game.state().thing(mover).is_moving();
        // One who waits on the floor for a mover to rise through it is not aboard yet.
        let is_at_the_stop = character.feet().distance(graph.field.feet(self.step.from))
            < self.tactic.aim.x + PASSING
            && (character.feet().y - graph.field.feet(self.step.from).y).abs() < 0.1;
        let is_left_behind = !is_aboard && !is_at_the_stop;
        if is_left_behind || !(is_under_way || is_waiting) {
            self.stalled += STEP;
        } else {
            self.stalled = 0.0;
        }
        if self.stalled > 3.0 * PATIENCE {
            return Verdict::Failed;
        }
        let input =
            CharacterInput { walk: stick(game, seat + offset, 1.0), run: true, ..CharacterInput::default() };
        Verdict::Go(Control { input, attack: None })
    }
}

fn nearest_hull(volume: &crate::Volume, point: Vec3) -> Bounds {
    let distance = |bounds: &Bounds| bounds.nearest(point).distance(point);
    let boxes = volume.hulls.iter().map(|hull| hull.bounds);
    boxes.min_by(|a, b| distance(a).total_cmp(&distance(b))).unwrap_or(Bounds { min: point, max: point })
}
