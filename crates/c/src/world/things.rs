//! The level's logic, and the doors, lifts and walls that it moves in the collision world.

use glam::Affine3A;
use mechanics::logic::{Event, EventKind, Logic, LogicState, ThingId, ThingState};
use setpiece_level::{Collision, Kind, Level, Mirror, Motion, Shape};

use super::{LEVEL_LAYER, Members, Naming, body_of, players::Player};
use crate::api::events::{SpEvent, SpEventKind};

/// A thing that blocks.
struct Solid {
    thing: ThingId,
    shape: Shape,
    /// The state in which the mirror has it.
    placed: ThingState,
}

#[derive(Default)]
pub struct Things {
    pub logic: Logic,
    pub state: LogicState,
    /// What has happened and has not been reported yet.
    pub events: Vec<Event>,
    solids: Vec<Solid>,
}

impl Things {
    pub fn new(level: &Level, mirror: &mut Mirror) -> Self {
        let logic = level.logic();
        let mut things = Self { state: logic.begin(), logic, ..Self::default() };
        for (id, thing) in level.things.iter().enumerate() {
            if thing.kind.is_solid() {
                let shape = Shape::mesh(thing.triangles.iter().copied());
                things.solids.push(Solid { thing: id, shape, placed: ThingState::default() });
            }
        }
        things.place_solids(mirror);
        things
    }

    pub fn count(&self) -> usize {
        self.logic.things().len()
    }

    fn transform_of(&self, thing: ThingId) -> Affine3A {
        let placement = self.logic.placement(&self.state, thing);
        Affine3A::from_rotation_translation(placement.rotation, placement.position)
    }

    /// Puts every solid where the logic has it, at rest.
    pub fn place_solids(&mut self, mirror: &mut Mirror) {
        for index in 0..self.solids.len() {
            self.place_solid(index, mirror);
        }
    }

    fn place_solid(&mut self, index: usize, mirror: &mut Mirror) {
        let thing = self.solids[index].thing;
        let state = self.state.thing(thing);
        self.solids[index].placed = state;
        mirror.remove(Collision::surface_of(thing));
        if state.is_gone {
            return;
        }
        // Crawlers find their way over what is static, and ask as they go whether the rest is in the way.
        let is_static = matches!(self.logic.things()[thing].kind, Kind::Wall | Kind::Button);
        let motion = if is_static { Motion::Static } else { Motion::Kinematic };
        let body = body_of(self.solids[index].shape.clone(), self.transform_of(thing), LEVEL_LAYER, motion);
        mirror.set(Collision::surface_of(thing), body);
    }

    /// Moves the solids that the logic's last step has moved.
    pub fn move_solids(&mut self, mirror: &mut Mirror) {
        for index in 0..self.solids.len() {
            let Solid { thing, placed, .. } = self.solids[index];
            let state = self.state.thing(thing);
            if state.is_gone != placed.is_gone {
                self.place_solid(index, mirror);
            } else if (state.from, state.to, state.share) != (placed.from, placed.to, placed.share) {
                mirror.move_to(Collision::surface_of(thing), self.transform_of(thing));
                self.solids[index].placed = state;
            }
        }
    }

    /// Tells the host what has happened.
    pub fn report(&mut self, players: &Members<Player>, naming: Naming, reports: &mut Vec<SpEvent>) {
        for event in self.events.drain(..) {
            let visitor = event.visitor.and_then(|index| players.iter().nth(index));
            let mut report = SpEvent::new(SpEventKind::SetOff);
            report.thing = event.thing as u32;
            report.position = naming.frame.vector_out(self.logic.bounds(&self.state, event.thing).centre());
            if let Some((&number, _)) = visitor {
                report.player = naming.player(number);
            }
            match event.kind {
                EventKind::SetOff => {}
                EventKind::Locked => report.kind = SpEventKind::Locked,
                EventKind::Fired(by) => {
                    report.kind = SpEventKind::Fired;
                    report.index = by as u32;
                }
                EventKind::Removed(by) => {
                    report.kind = SpEventKind::Removed;
                    report.index = by as u32;
                }
                EventKind::Departed => report.kind = SpEventKind::Departed,
                EventKind::Arrived(stop) => {
                    report.kind = SpEventKind::Stopped;
                    report.index = stop as u32;
                }
                EventKind::Threw => {
                    report.kind = SpEventKind::Threw;
                    let throw = visitor.and_then(|(_, player)| player.visitor.surroundings.throw);
                    report.vector = naming.frame.vector_out(throw.unwrap_or_default());
                }
                EventKind::Hurt(damage) => {
                    report.kind = SpEventKind::Hurt;
                    report.amount = damage;
                }
                EventKind::Killed => report.kind = SpEventKind::Killed,
                _ => continue,
            }
            reports.push(report);
        }
    }
}
