//! Where a route first brings each monster into view.
//!
//! The route is walked in short strides. Doors open and ambushes spring as the player touches their triggers, whether
//! or not the route needs them to.

use glam::Vec3;
use setpiece::logic::Outlook;

use crate::{
    Bounds, Kind, Trip, WalkGraph,
    audit::trail::{Trail, Tread},
    walk::{Sight, Way},
};

/// Metres between the places that the player looks from. A body is wider, so that no trigger is stepped over.
const STRIDE: f32 = 0.5;
/// The strides for which the things nearby are picked out at once.
const STRIDES_AT_ONCE: usize = 64;

/// A monster, where it is met.
#[derive(Debug, Clone, Copy)]
pub struct Sighting {
    pub monster: usize,
    /// Metres along the route.
    pub at: f32,
    /// Where it stands, or where a teleporter puts it.
    pub position: Vec3,
    /// Metres between it and the player.
    pub distance: f32,
}

/// The monsters that come within `range` metres in plain view, and those that the route needs dead, in order.
pub fn sightings(graph: &WalkGraph, sight: &Sight, trail: &Trail, range: f32) -> Vec<Sighting> {
    let mut outlook = graph.fresh.outlook.clone();
    outlook.hunters.clear();
    let mut walk = Walk { graph, sight, range, outlook, sightings: Vec::new() };
    for leg in &trail.legs {
        let strides = strides(&trail.treads[leg.treads.clone()]);
        for thing in (0..leg.state.done.len()).filter(|&thing| leg.state.done[thing]) {
            if !walk.outlook.done[thing] && graph.logic.matters(thing) {
                walk.set_off(thing, strides[0]);
            }
        }
        for some in strides.chunks(STRIDES_AT_ONCE) {
            walk.pass(some);
        }
        if !walk.outlook.done[leg.deed] {
            walk.set_off(leg.deed, strides[strides.len() - 1]);
        }
    }
    walk.sightings
}

/// A place on the route.
#[derive(Clone, Copy)]
struct Stride {
    at: f32,
    feet: Vec3,
}

/// Places along some treads, through the air too, from the first tread to the last.
fn strides(treads: &[Tread]) -> Vec<Stride> {
    let mut strides = vec![Stride { at: treads[0].at, feet: treads[0].position }];
    for pair in treads.windows(2) {
        let (from, to) = (pair[0], pair[1]);
        if to.way == Way::Teleport {
            strides.push(Stride { at: from.at, feet: from.position });
            strides.push(Stride { at: to.at, feet: to.position });
        }
        let mut at = strides[strides.len() - 1].at + STRIDE;
        while at < to.at {
            let share = (at - from.at) / (to.at - from.at);
            strides.push(Stride { at, feet: from.position.lerp(to.position, share) });
            at += STRIDE;
        }
    }
    let last = treads[treads.len() - 1];
    strides.push(Stride { at: last.at, feet: last.position });
    strides
}

struct Walk<'a> {
    graph: &'a WalkGraph<'a>,
    sight: &'a Sight<'a>,
    range: f32,
    /// What the player has set off so far.
    outlook: Outlook,
    sightings: Vec<Sighting>,
}

impl Walk<'_> {
    fn pass(&mut self, strides: &[Stride]) {
        let (graph, walker) = (self.graph, &self.graph.walker);
        let around = Bounds::around(strides.iter().map(|stride| stride.feet));
        let in_reach = around.grown(Vec3::splat(walker.height + walker.radius));
        let in_range = around.grown(Vec3::splat(self.range));
        let mut triggers = Vec::new();
        let mut monsters = Vec::new();
        for (id, thing) in graph.level.things.iter().enumerate().filter(|&(id, _)| !self.outlook.done[id]) {
            if thing.kind == Kind::Monster {
                if in_range.overlaps(&self.body_of(id)) && !graph.is_secret(id) {
                    monsters.push(id);
                }
            } else if thing.trip == Trip::Touch && in_reach.overlaps(&thing.volume.bounds()) {
                triggers.push(id);
            }
        }
        for &stride in strides {
            let body = Bounds::body(stride.feet, walker.radius, walker.height);
            for &id in &triggers {
                if self.is_waiting(id) && graph.level.things[id].volume.touches(&body) {
                    self.set_off(id, stride);
                }
            }
            for &id in &monsters {
                if self.is_waiting(id) && self.sees(stride, id) {
                    self.set_off(id, stride);
                }
            }
        }
    }

    fn is_waiting(&self, thing: usize) -> bool {
        let outlook = &self.outlook;
        !outlook.done[thing] && !outlook.gone[thing] && self.graph.logic.is_ready(outlook, thing)
    }

    fn position_of(&self, monster: usize) -> Vec3 {
        self.graph.logic.ambush_arrival(monster).unwrap_or(self.graph.level.things[monster].position)
    }

    fn body_of(&self, monster: usize) -> Bounds {
        let thing = &self.graph.level.things[monster];
        thing.bounds().moved(self.position_of(monster) - thing.position)
    }

    fn sees(&self, stride: Stride, monster: usize) -> bool {
        let eye = self.graph.walker.eye(stride.feet);
        let body = self.body_of(monster);
        let head = body.centre().with_y(body.max.y - body.size().y / 8.0);
        eye.distance(body.centre()) <= self.range
            && [body.centre(), head].into_iter().any(|aim| self.sight.is_clear(eye, aim, &self.outlook))
    }

    fn set_off(&mut self, thing: usize, stride: Stride) {
        if self.graph.level.things[thing].kind == Kind::Monster {
            let position = self.position_of(thing);
            let distance = position.distance(stride.feet).min(self.range);
            self.sightings.push(Sighting { monster: thing, at: stride.at, position, distance });
        }
        self.graph.logic.foresee(&mut self.outlook, thing);
    }
}
