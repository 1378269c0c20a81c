//! Doors, lifts, trains, and the signals between things.

use bevy::math::{Vec3, Vec3Swizzles};
use setpiece::world::Placement;
use setpiece_level::{Bounds, Collision, Kind, Thing, Trip};

use super::{Event, Sim};

/// A lift comes to a player who is this near its shaft, in metres.
const CALL: f32 = 4.0;
/// Seconds that a lift gives its rider to step on.
const BOARDING: f32 = 0.6;

/// The state of one thing.
#[derive(Debug, Clone, Copy, Default)]
pub struct Live {
    pub offset: Vec3,
    /// How far it moved in the last step.
    pub travel: Vec3,
    pub is_gone: bool,
    /// Whether it has been set off at least once.
    pub is_done: bool,
    signals: u32,
    /// The stop that a mover is at, or making for.
    stop: usize,
    /// Seconds since it was set off, or since it arrived.
    idle: f32,
}

impl Live {
    pub fn new(thing: &Thing) -> Self {
        Self { offset: thing.stops[0], ..Self::default() }
    }

    /// Whether a lift, train or teleporter is on.
    pub fn works(&self, thing: &Thing) -> bool {
        self.is_done || thing.listens.is_none()
    }
}

impl Sim {
    /// Does what a thing does when it is touched, shot or signalled.
    pub(super) fn set_off(&mut self, index: usize) {
        let level = self.level.clone();
        let (thing, live) = (&level.things[index], &mut self.live[index]);
        let is_fresh = match thing.kind {
            _ if live.is_gone => return,
            Kind::Door if thing.wait == Some(f32::INFINITY) => live.idle > 0.5 || !live.is_done,
            Kind::Door => live.stop == 0,
            _ => !live.is_done || thing.wait.is_some_and(|wait| live.idle > wait.max(0.05)),
        };
        if thing.kind == Kind::Door && thing.wait != Some(f32::INFINITY) {
            live.idle = 0.0;
        }
        if !is_fresh {
            return;
        }
        if matches!(thing.kind, Kind::Door | Kind::Lift) {
            live.stop = thing.stops.len() - 1 - live.stop;
        }
        (live.is_done, live.idle) = (true, 0.0);
        live.is_gone = matches!(thing.kind, Kind::Key | Kind::Pickup | Kind::Monster | Kind::Objective)
            || (thing.kind == Kind::Wall && thing.trip == Trip::Shot);
        self.events.push(Event::SetOff(index));
        self.pending.push((thing.delay, index));
        (0..level.things.len())
            .filter(|&other| other != index && thing.is_twin_of(&level.things[other]))
            .for_each(|other| self.set_off(other));
    }

    pub(super) fn send_signals(&mut self, seconds: f32) {
        let level = self.level.clone();
        self.pending.iter_mut().for_each(|(delay, _)| *delay -= seconds);
        for (_, sender) in self.pending.extract_if(.., |(delay, _)| *delay <= 0.0).collect::<Vec<_>>() {
            let sender = &level.things[sender];
            for (index, thing) in level.things.iter().enumerate() {
                self.live[index].is_gone |= thing.answers(&sender.kills);
                let is_deaf = matches!(
                    thing.kind,
                    Kind::Monster
                        | Kind::Pickup
                        | Kind::Key
                        | Kind::Note
                        | Kind::Exit
                        | Kind::Wall
                        | Kind::Destination
                );
                if thing.answers(&sender.targets) && !is_deaf {
                    self.live[index].signals += 1;
                    if self.live[index].signals >= thing.count {
                        self.set_off(index);
                    }
                }
            }
        }
    }

    pub(super) fn run_machines(&mut self, seconds: f32) {
        let (level, body) = (self.level.clone(), self.bounds());
        for (index, thing) in level.things.iter().enumerate() {
            let (live, is_ridden) = (&mut self.live[index], self.body.rides() == Some(index));
            let (last, goal) = (thing.stops.len() - 1, thing.stops[live.stop]);
            let from = live.offset;
            live.offset = from.move_towards(goal, thing.speed * seconds);
            live.travel = live.offset - from;
            match live.is_gone {
                true => self.world.remove(Collision::surface_of(index)),
                false => self.world.move_to(
                    Collision::surface_of(index),
                    Placement { position: live.offset, ..Default::default() },
                    seconds,
                ),
            }
            if from != goal {
                live.idle = 0.0;
                continue;
            }
            live.idle += seconds;
            let has_waited = thing.wait.is_some_and(|wait| live.idle >= wait);
            match thing.kind {
                Kind::Door
                    if has_waited
                        && (is_ridden || !self.sizes[index].moved(thing.stops[0]).overlaps(&body)) =>
                {
                    live.stop = 0
                }
                Kind::Train
                    if live.works(thing) && (has_waited || (thing.wait.is_none() && live.stop < last)) =>
                {
                    live.stop = (live.stop + 1) % (last + 1)
                }
                Kind::Lift if live.works(thing) && is_ridden && has_waited && live.idle >= BOARDING => {
                    live.stop = (live.stop + 1) % (last + 1)
                }
                Kind::Lift if live.works(thing) && !is_ridden => {
                    let distance = |&stop: &usize| {
                        let Bounds { min, max } = self.sizes[index].moved(thing.stops[stop]);
                        (self.body.feet().clamp(min.with_y(max.y), max) - self.body.feet()).abs()
                    };
                    let called = (0..=last)
                        .filter(|stop| distance(stop).xz().length() < CALL && self.body.is_grounded());
                    live.stop = called
                        .min_by(|a, b| distance(a).length().total_cmp(&distance(b).length()))
                        .unwrap_or(live.stop);
                    // An empty lift is always nearly ready to leave.
                    live.idle = live.idle.min(thing.wait.unwrap_or(0.0) - BOARDING);
                }
                _ => {}
            }
        }
    }
}
