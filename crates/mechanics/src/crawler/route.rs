//! Follows crumbs, and notices when it cannot.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::{Crumbs, ball::Ball, body::Wish, knowledge::Knowledge, trajectory::Trajectory};
use crate::{
    sketch::{Shape, Sketch, Tone},
    world::Purpose,
};

/// Seconds without getting closer after which it squeezes, and after which it gives up.
const SQUEEZE: f32 = 0.25;
const GIVE_UP: f32 = 0.9;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Route {
    /// The next is last.
    pub crumbs: Vec<u32>,
    /// Where to go after them, with the next last.
    pub ends: Vec<Vec3>,
    /// The crumb that it ate last.
    pub last: Option<u32>,
    /// The least that it has been from its target, and seconds since.
    closest: Option<f32>,
    stalled: f32,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Progress {
    Going,
    Ate,
    /// It is where it should leap from, and the arc to this crumb is clear.
    Leap(u32),
    /// There is nothing left to follow.
    Done,
    /// The way was not what the crumbs said, and is forgotten.
    Blocked,
}

impl Route {
    pub fn clear(&mut self) {
        self.crumbs.clear();
        self.ends.clear();
        self.restart();
    }

    pub fn restart(&mut self) {
        self.closest = None;
        self.stalled = 0.0;
    }

    pub fn points(&self, crumbs: &Crumbs) -> impl Iterator<Item = Vec3> {
        self.crumbs.iter().rev().map(|&index| crumbs.at(index)).chain(self.ends.iter().rev().copied())
    }

    pub fn sketch(&self, mut from: Vec3, crumbs: &Crumbs, sketch: &mut Sketch) {
        if !sketch.is_on() {
            return;
        }
        for to in self.points(crumbs) {
            sketch.add_in(Tone::Chosen, Shape::Line([std::mem::replace(&mut from, to), to]));
        }
    }

    pub fn follow(
        &mut self,
        at: Vec3,
        speed: f32,
        seconds: f32,
        crumbs: &Crumbs,
        known: &mut Knowledge,
        ball: Ball,
    ) -> (Wish, Progress) {
        let (target, next) = {
            let mut points = self.points(crumbs);
            (points.next(), points.next())
        };
        let Some(target) = target else { return (Wish::default(), Progress::Done) };
        let distance = at.distance(target);
        let is_near = distance < 2.0 * ball.radius;
        let is_there = distance < ball.radius / 4.0;
        if let [.., landing, takeoff] = self.crumbs[..]
            && let Some(laid_arc) = crumbs.leap_between(takeoff, landing)
        {
            if distance < ball.radius && Trajectory::find(at, laid_arc.to, 0.0, ball).is_some() {
                self.eat(known);
                return (Wish::default(), Progress::Leap(landing));
            }
            if is_there {
                // A search would find nothing wrong with this leap, so it must be told to keep off.
                if laid_arc.is_clear(0.0, ball) {
                    known.shun(landing);
                }
                return self.give_up(target, crumbs, known);
            }
        } else {
            // It cuts a corner only where it fits, and otherwise goes to the very crumb.
            let is_done = match next {
                Some(next) => is_near && ball.passes(at, next),
                None => is_near && self.ends.is_empty(),
            };
            if let Some(next) = next.filter(|_| is_near && !is_done)
                && let Some(hit) = ball.cast_of(ball.radius - ball.skin(), target, next - target)
            {
                return self.give_up(hit.point, crumbs, known);
            }
            if is_done || is_there {
                let velocity = (next.unwrap_or(target) - at).normalize_or_zero() * speed;
                return (Wish { velocity, ..Wish::default() }, self.eat(known));
            }
        }
        self.stalled += seconds;
        if self
            .closest
            .is_none_or(|closest| distance < closest - (speed * SQUEEZE / 8.0).min(ball.radius / 8.0))
        {
            self.closest = Some(distance);
            self.stalled = 0.0;
        }
        if self.stalled > GIVE_UP {
            // The crumb behind a door is not to blame, and is wanted again as soon as the door opens.
            let fixed = Ball { filter: Purpose::Fixed.into(), ..ball };
            let is_behind_a_door = !ball.passes(at, target) && fixed.passes(at, target);
            if let Some(&crumb) = self.crumbs.last()
                && !is_behind_a_door
            {
                known.shun(crumb);
            }
            return self.give_up(at, crumbs, known);
        }
        let speed = if is_near { speed.min(distance * 6.0 + ball.radius) } else { speed };
        let velocity = (target - at) / distance * speed;
        (Wish { velocity, facing: velocity, squeezes: self.stalled > SQUEEZE || is_near }, Progress::Going)
    }

    /// Forgets the way, and doubts the links near the place where it failed.
    fn give_up(&mut self, place: Vec3, crumbs: &Crumbs, known: &mut Knowledge) -> (Wish, Progress) {
        known.doubt(place, crumbs);
        self.clear();
        (Wish::default(), Progress::Blocked)
    }

    fn eat(&mut self, known: &mut Knowledge) -> Progress {
        self.restart();
        let Some(crumb) = self.crumbs.pop() else {
            self.ends.pop();
            return if self.ends.is_empty() { Progress::Done } else { Progress::Going };
        };
        known.eat(crumb);
        self.last = Some(crumb);
        Progress::Ate
    }
}
