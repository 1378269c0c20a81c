//! A level's logic in an empty world, with visitors who are put in place by hand.

use glam::Vec3;
use setpiece::{
    logic::{Body, Event, EventKind, Kind, Logic, LogicState, Thing, ThingId, Trip, Visitor},
    world::SurfaceId,
};

use crate::walls::Walls;

/// A place from which no thing is touched.
pub const AWAY: Vec3 = Vec3::new(-500.0, 0.0, 0.0);

/// Things stand in a row along X, too far apart for one visitor to touch two.
pub fn spot(index: usize) -> Vec3 {
    Vec3::X * 10.0 * index as f32
}

pub fn names(names: &[&str]) -> Vec<String> {
    names.iter().map(|name| name.to_string()).collect()
}

/// A door that rises 3 m in one second.
pub fn door(position: Vec3) -> Thing {
    Thing { stops: vec![Vec3::ZERO, Vec3::Y * 3.0], speed: 3.0, ..Thing::new(Kind::Door, "door", position) }
}

/// A trigger that works once.
pub fn trigger(position: Vec3, targets: &[&str]) -> Thing {
    Thing { targets: names(targets), ..Thing::new(Kind::Trigger, "trigger", position) }
}

/// A trigger that passes on every signal.
pub fn relay(name: &str, targets: &[&str]) -> Thing {
    Thing { wait: Some(0.0), ..remote(name, trigger(Vec3::ZERO, targets)) }
}

/// The same thing, with a name to be fired by.
pub fn named(name: &str, thing: Thing) -> Thing {
    Thing { listens: Some(name.into()), ..thing }
}

/// The same thing, set off by that name alone.
pub fn remote(name: &str, thing: Thing) -> Thing {
    Thing { trip: Trip::Signal, ..named(name, thing) }
}

/// The surface that a [`Stage`] binds to a thing.
pub fn surface(thing: ThingId) -> SurfaceId {
    SurfaceId(thing as u64)
}

pub struct Stage {
    pub logic: Logic,
    pub state: LogicState,
    pub visitors: [Visitor; 2],
    /// Every event so far.
    pub events: Vec<Event>,
    pub steps_per_second: f32,
}

impl Stage {
    pub fn new(things: impl Into<Vec<Thing>>) -> Self {
        let mut logic = Logic::new(things.into());
        for thing in 0..logic.things().len() {
            logic.bind(thing, surface(thing));
        }
        let mut visitor = Visitor::default();
        visitor.body = Body { feet: AWAY, radius: 0.3, height: 1.8, gravity: 20.0, ..Body::default() };
        let visitors = [visitor.clone(), visitor];
        Self { state: logic.begin(), logic, visitors, events: Vec::new(), steps_per_second: 64.0 }
    }

    pub fn step(&mut self) {
        let seconds = 1.0 / self.steps_per_second;
        self.logic.step(&mut self.state, &mut self.visitors, seconds, &Walls::default(), &mut self.events);
    }

    pub fn run(&mut self, seconds: f32) {
        for _ in 0..(seconds * self.steps_per_second).round() as u32 {
            self.step();
        }
    }

    /// The first visitor stands at a place for some seconds, and then leaves.
    pub fn stand(&mut self, feet: Vec3, seconds: f32) {
        self.visitors[0].body.feet = feet;
        self.run(seconds);
        self.visitors[0].body.feet = AWAY;
    }

    /// The first visitor is at a place for the first step of some seconds.
    pub fn touch(&mut self, feet: Vec3, seconds: f32) {
        let step = 1.0 / self.steps_per_second;
        self.stand(feet, step);
        self.run(seconds - step);
    }

    /// How far a thing is from where it was built.
    pub fn offset(&self, thing: ThingId) -> Vec3 {
        self.logic.placement(&self.state, thing).position
    }

    /// How often something has happened to a thing.
    pub fn count(&self, thing: ThingId, kind: EventKind) -> usize {
        self.events.iter().filter(|event| event.thing == thing && event.kind == kind).count()
    }

    /// Checks a thing's offset to within 2 mm, which leaves room for rounding and is far less than a step's travel.
    #[track_caller]
    pub fn assert_offset(&self, thing: ThingId, expected: Vec3) {
        let found = self.offset(thing);
        let rate = self.steps_per_second;
        assert!(found.distance(expected) < 0.002, "at {rate} steps a second, {found} is not {expected}");
    }
}
