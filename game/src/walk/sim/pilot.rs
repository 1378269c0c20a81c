//! Plays a level along a route, with the inputs that a player has.

use std::sync::Arc;

use bevy::math::{Vec2, Vec3, Vec3Swizzles};
use setpiece::{
    curves::{turn_between, yaw_of},
    world::{Capsule, Purpose, World},
};
use setpiece_level::{
    Bounds, Kind, Level, Thing, Trip,
    audit::{Route, Way},
};

use super::{Event, Input, LOOK, Sim, body::GRIP};

/// Seconds in a frame of an unattended walk.
pub const FRAME: f32 = 1.0 / 60.0;
/// Seconds without reaching a point after which the walk has failed.
const PATIENCE: f32 = 45.0;

#[derive(Debug, Clone, Copy)]
enum Task {
    Go(Vec3, Way),
    SetOff(usize),
}

#[derive(Debug, Clone)]
pub struct Pilot {
    tasks: Vec<Task>,
    next: usize,
    seconds: f32,
    has_leapt: bool,
    holds_jump: bool,
}

impl Pilot {
    pub fn new(level: &Level, route: &Route) -> Self {
        let mut tasks = Vec::new();
        for (index, (&point, &way)) in route.points.iter().zip(&route.ways).enumerate() {
            tasks.extend((index > 0).then_some(Task::Go(point, way)));
            for step in route.steps.iter().filter(|step| step.point == index) {
                let thing = level
                    .things
                    .iter()
                    .position(|thing| thing.position == step.position && thing.kind.name() == step.kind);
                tasks.extend(thing.map(Task::SetOff));
            }
        }
        Self { tasks, next: 0, seconds: 0.0, has_leapt: false, holds_jump: false }
    }

    /// From 0 at the start to 1 at the end.
    pub fn progress(&self) -> f32 {
        self.next as f32 / self.tasks.len() as f32
    }

    pub fn is_stuck(&self) -> bool {
        self.seconds > PATIENCE
    }

    /// The point that it is making for, unless it is after a thing.
    pub fn point(&self) -> Option<Vec3> {
        self.tasks
            .get(self.next)
            .and_then(|&task| if let Task::Go(point, _) = task { Some(point) } else { None })
    }

    /// Walks the whole route with no engine. Returns the frames that it took, or where it stuck.
    pub fn rehearse(mut self, level: &Arc<Level>, start: Vec3) -> Result<u32, String> {
        let (mut sim, mut frames) = (Sim::new(level.clone(), start), 0);
        while let Some(input) = self.steer(&sim) {
            if self.is_stuck() {
                let goal = self.point().map_or("a thing".into(), |point| format!("{point:.1}"));
                return Err(format!("it sticks at {:.1}, on the way to {goal}", sim.body.feet()));
            }
            sim.step(&input, FRAME);
            frames += 1;
        }
        Ok(frames)
    }

    /// The input for the next frame. None at the end of the route.
    pub fn steer(&mut self, sim: &Sim) -> Option<Input> {
        self.seconds += FRAME;
        if sim.events.contains(&Event::Teleported) {
            let is_teleport = |task: &Task| matches!(task, Task::Go(_, Way::Teleport));
            self.next +=
                self.tasks[self.next..].iter().take(3).position(is_teleport).map_or(0, |ahead| ahead + 1);
        }
        // A floor that has sunk, or a fall, may have brought the walker to a later point.
        let ahead = self.tasks.iter().skip(self.next).take(4).take_while(|task| matches!(task, Task::Go(..)));
        let is_near =
            |task: &Task| matches!(task, Task::Go(point, _) if point.distance(sim.body.feet()) < 1.5);
        if let Some(skipped @ 1..) = ahead
            .enumerate()
            .filter(|(_, task)| is_near(task))
            .map(|(i, _)| i)
            .last()
            .filter(|_| self.seconds > PATIENCE * 0.7)
        {
            (self.next, self.seconds) = (self.next + skipped, 0.0);
        }
        while self.is_done(sim, *self.tasks.get(self.next)?) {
            (self.next, self.seconds, self.has_leapt) = (self.next + 1, 0.0, false);
        }
        let input = match self.tasks[self.next] {
            Task::Go(_, Way::Teleport) => {
                let teleporters = sim
                    .level
                    .things
                    .iter()
                    .filter(|thing| thing.kind == Kind::Teleporter)
                    .map(|thing| thing.position);
                let nearest = teleporters
                    .min_by(|a, b| a.distance(sim.body.feet()).total_cmp(&b.distance(sim.body.feet())));
                Input { walk: Vec2::Y, ..face(sim, nearest?.with_y(sim.eye().y)) }
            }
            Task::Go(point, way) => self.go(sim, point, way),
            Task::SetOff(index) => {
                let (thing, middle) =
                    (&sim.level.things[index], sim.sizes[index].moved(sim.offset(index)).centre());
                let is_shot = thing.trip == Trip::Shot || thing.kind == Kind::Monster;
                let is_overhead = thing.volume.bounds().min.y > sim.bounds().max.y;
                let walks = !is_shot || self.seconds > 3.0;
                Input {
                    walk: Vec2::Y * f32::from(walks),
                    jump: walks && (is_overhead || self.seconds > 4.0),
                    shoot: is_shot && self.seconds % 0.2 < 0.1,
                    ..face(sim, middle)
                }
            }
        };
        // On land each jump takes a new press.
        self.holds_jump =
            input.jump && (!self.holds_jump || sim.liquid_at(sim.level.walker.height / 2.0).is_some());
        Some(Input { jump: self.holds_jump, ..input })
    }

    fn is_done(&self, sim: &Sim, task: Task) -> bool {
        let walker = &sim.level.walker;
        let (point, way) = match task {
            Task::SetOff(index) => return sim.live[index].is_done || sim.live[index].is_gone,
            Task::Go(point, way) => (point, way),
        };
        let (offset, swims) = (point - sim.body.feet(), sim.liquid_at(walker.height / 2.0).is_some());
        let (near, slack) = if way == Way::Ride {
            (3.0, 0.6)
        } else {
            (walker.radius.clamp(0.15, 0.3) * (0.6 + self.seconds.min(4.0) / 4.0), 0.3)
        };
        way != Way::Teleport
            && offset.xz().length() < near
            && offset.y.abs() < walker.step + slack
            && (sim.body.is_grounded() || swims || self.seconds > 4.0)
    }

    fn go(&mut self, sim: &Sim, point: Vec3, way: Way) -> Input {
        let (walker, body) = (&sim.level.walker, &sim.body);
        let (offset, swims) = (point - body.feet(), sim.liquid_at(walker.height / 2.0).is_some());
        let (distance, heading) = (offset.xz().length(), offset.with_y(0.0).normalize_or_zero());
        let has_floor = |at: Vec3| {
            let sole = Capsule::upright(at + Vec3::Y * walker.step, walker.radius * 0.6, 0.0);
            sim.world.cast(sole, Vec3::NEG_Y, 2.0 * walker.step + 0.3, Purpose::Moving.into()).is_some()
        };
        let coasts = body.character.velocity().dot(heading) / GRIP[usize::from(!body.is_grounded())];
        let mut input = Input {
            walk: Vec2::Y * f32::from(distance > coasts + 0.03),
            ..face(sim, point.with_y(sim.eye().y))
        };
        match way {
            // At the very edge of a lift, the shaft would scrape its rider off.
            Way::Ride if let Some(lift) = body.rides().filter(|_| offset.y.abs() > walker.step) => {
                let middle = sim.sizes[lift].moved(sim.offset(lift)).centre().with_y(sim.eye().y);
                input = Input {
                    walk: Vec2::Y * f32::from(self.seconds < 0.1 && distance < 0.7),
                    ..face(sim, middle)
                };
            }
            // A lift or a bridge may not be there yet.
            Way::Ride
                if offset.y.abs() > walker.step || !has_floor(body.feet() + heading) || !has_floor(point) =>
            {
                input.walk = Vec2::ZERO
            }
            Way::Step
                if self.seconds < PATIENCE / 2.0
                    && is_by_a_mover(sim)
                    && body.is_grounded()
                    && !swims
                    && !has_floor(body.feet() + heading * distance.min(0.3 + coasts)) =>
            {
                input.walk = Vec2::ZERO
            }
            Way::Leap if !self.has_leapt && !has_floor(point) => input.walk = Vec2::ZERO,
            // A drop ends just past the edge, where the body's rim is still on the floor.
            Way::Leap
                if body.is_grounded()
                    && offset.y < -walker.step
                    && distance < 2.0 * walker.radius
                    && let Task::Go(from, _) = self.tasks[self.next.saturating_sub(1)] =>
            {
                input = Input { walk: Vec2::Y, ..face(sim, sim.eye() + (point - from).with_y(0.0)) };
                self.has_leapt = true;
            }
            Way::Leap if body.is_grounded() => {
                let falls_short =
                    distance > walker.speed * (2.0 * (-offset.y).max(0.0) / walker.gravity).sqrt() * 0.7;
                let is_at_edge =
                    !has_floor(body.feet() + heading * 0.25) || offset.y > walker.step || self.seconds > 1.0;
                input.jump = (falls_short || self.seconds > 2.0) && is_at_edge;
                self.has_leapt = true;
            }
            Way::Step => {
                input.jump = self.seconds > 2.0
                    && body.character.velocity().length() < 0.5 * walker.speed
                    && offset.y > 0.2
            }
            Way::Swim => {
                (input.jump, input.crouch) = (offset.y > -0.2, offset.y < -0.6);
                input.walk *= f32::from(offset.y < walker.height + walker.step || self.seconds % 4.0 > 3.0);
            }
            _ => {}
        }
        if swims && way != Way::Swim {
            (input.jump, input.crouch) = (offset.y > 0.2, offset.y < 0.0);
        }
        input
    }
}

/// Whether floor that is missing here may be about to come.
fn is_by_a_mover(sim: &Sim) -> bool {
    let near = Bounds::body(sim.body.feet() - Vec3::Y, 1.5, 2.0);
    let stops_near = |(thing, &size): (&Thing, &Bounds)| {
        thing.kind.is_mover() && thing.stops.iter().any(|&stop| size.moved(stop).overlaps(&near))
    };
    sim.level.things.iter().zip(&sim.sizes).any(stops_near)
}

/// The move of the mouse that points the view at something.
fn face(sim: &Sim, point: Vec3) -> Input {
    let offset = point - sim.eye();
    let turn = turn_between(yaw_of(offset), sim.look.yaw);
    Input {
        look: Vec2::new(turn, sim.look.pitch - offset.y.atan2(offset.xz().length())) / LOOK,
        ..Input::default()
    }
}
