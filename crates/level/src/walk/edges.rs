//! Every way from node to node that is not a plain step.

use glam::Vec3;
use nonmax::NonMaxU32;
use rayon::prelude::*;
use setpiece::{logic::Logic, vault::Style};

use super::{
    landing::{Landings, Outcome, bodies},
    leap::{self, Leap},
    liquid::Pools,
    movers::{Gate, Gates, OPEN, Poses},
    rides::Rides,
    sight::Sight,
    spots::Spot,
    throws, vaults,
    zones::{Zone, Zones},
};
use crate::{
    Bounds, Collision, Kind, Thing,
    field::{FIXED, Field, NodeId},
};

/// How the player gets from one place to the next.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Way {
    /// On foot.
    Step,
    /// By a jump or a drop.
    Leap,
    /// Up through water, and out of it.
    Swim,
    /// On a lift, a train or a door.
    Ride,
    /// By a teleporter.
    Teleport,
    /// By a jump pad.
    Throw,
    /// Up or down a ladder.
    Climb,
    /// Over an obstacle, with a hand on it.
    Vault,
    /// Up onto a ledge, by both hands.
    Mantle,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Edge {
    pub from: NodeId,
    pub to: NodeId,
    pub way: Way,
    pub gate: Gate,
    /// The mover or teleporter that must be working.
    pub needs: Option<ThingId>,
    /// The secret that it passes through in the air.
    pub secret: Option<ThingId>,
    /// Whether it is a jump that few players would try.
    pub stunt: bool,
}

/// The index of a thing, in no more room when it is optional.
pub type ThingId = NonMaxU32;

pub fn thing_id(index: usize) -> Option<ThingId> {
    ThingId::new(index as u32)
}

impl Edge {
    pub fn new(from: NodeId, to: NodeId, way: Way) -> Self {
        Self { from, to, way, gate: OPEN, needs: None, secret: None, stunt: false }
    }

    pub fn reversed(self, way: Way) -> Self {
        Self { from: self.to, to: self.from, way, ..self }
    }
}

/// Finds the edges of a level, and adds the spots from which things are touched in the air.
pub struct Edges<'a> {
    pub field: &'a Field,
    pub logic: &'a Logic,
    pub sight: &'a Sight<'a>,
    pub vault: Option<&'a Style>,
    /// The level's triangles, when the walker vaults.
    pub collision: Option<&'a Collision>,
    pub poses: &'a Poses,
    pub pools: &'a Pools<'a>,
    pub gates: &'a mut Gates,
    pub spots: &'a mut [Vec<Spot>],
    /// In the lists that they were found in.
    pub found: Vec<Vec<Edge>>,
}

impl Edges<'_> {
    /// Joins the zones, and returns the edges sorted by where they start. Leaps are costly, and are
    /// looked for only from zones that the starts would lead to if every door were open.
    pub fn find(mut self, zones: &mut Zones, starts: &[NodeId]) -> Vec<Edge> {
        let landings = Landings::new(self.field, self.logic, self.sight, self.pools);
        for (index, &to) in landings.arrivals.iter().enumerate() {
            let teleport = |spot: &Spot| {
                Some(Edge { needs: thing_id(index), ..Edge::new(spot.node, to?, Way::Teleport) })
            };
            let mut teleports: Vec<Edge> = self.spots[index].iter().filter_map(teleport).collect();
            for straight in teleports.clone() {
                teleports.extend(landings.steered[index].iter().map(|&to| Edge {
                    to,
                    stunt: true,
                    ..straight
                }));
            }
            self.found.push(teleports);
        }
        let decks = self.field.by_movers().filter(|&id| !self.field.is_fixed(id));
        let decks: Vec<NodeId> = decks.collect();
        let rides: Vec<Rides> = decks.par_chunks(256).map(|decks| self.rides(decks)).collect();
        for Rides { mut edges, gated } in rides {
            edges.extend(gated.into_iter().map(|(edge, poses)| Edge { gate: self.gates.add(poses), ..edge }));
            self.found.push(edges);
        }
        self.found.push(self.climbs(zones));
        self.add_leaps(
            throws::arcs(self.field, self.logic.things(), self.spots),
            Way::Throw,
            &landings,
            zones,
        );
        let walker = &self.field.walker;
        let catches =
            |thing: &Thing| matches!(thing.kind, Kind::Water | Kind::Slime | Kind::Teleporter | Kind::Exit);
        let deepest =
            if self.logic.things().iter().any(catches) { f32::INFINITY } else { walker.deepest_drop() };
        let (mut seen, mut joined) = (vec![false; zones.all.len()], 0);
        let mut stack: Vec<usize> = starts.iter().filter_map(|&start| zones.of(start)).collect();
        // The ways out of water and up onto movers are leaps down, reversed, so those places are tried too.
        let reach = Vec3::new(walker.radius + 1.0, walker.jump.max(walker.step), walker.radius + 1.0);
        let pools: Vec<Bounds> = self.pools.bounds().map(|pool| pool.grown(reach)).collect();
        let by_a_pool = |&id: &NodeId| {
            let feet = Bounds::around([self.field.feet(id)]);
            pools.iter().any(|pool| pool.overlaps(&feet))
        };
        let is_way_up =
            |zone: &Zone| zone.terms.pose != FIXED || (!pools.is_empty() && zone.shore.iter().any(by_a_pool));
        stack.par_extend(zones.all.par_iter().positions(is_way_up));
        while !stack.is_empty() {
            zones.join(
                self.found[std::mem::replace(&mut joined, self.found.len())..].iter().flatten().copied(),
            );
            let mut shore = Vec::<NodeId>::new();
            while let Some(zone) = stack.pop() {
                if !std::mem::replace(&mut seen[zone], true) {
                    shore.extend(&zones.all[zone].shore);
                    stack.extend(zones.all[zone].ways.iter().map(|(to, _)| to));
                }
            }

            if deepest > walker.step {
                // Flights from one part of the level cross the same columns.
                shore.sort();
                self.add_leaps(leap::all(self.field, &shore, deepest), Way::Leap, &landings, zones);
            }
            if let (Some(style), Some(collision)) = (self.vault, self.collision) {
                self.found.push(vaults::all(self.field, &shore, style, collision));
            }
            stack.extend(
                self.found[joined..]
                    .iter()
                    .flatten()
                    .filter_map(|edge| zones.of(edge.to))
                    .filter(|&zone| !seen[zone]),
            );
        }
        zones.join(self.found[joined..].iter().flatten().copied());
        let mut edges = self.found.concat();
        edges.par_sort_unstable();
        edges.dedup();
        edges.shrink_to_fit();
        edges
    }

    fn add_leaps(&mut self, leaps: Vec<Leap>, way: Way, landings: &Landings, zones: &Zones) {
        let field = self.field;
        let gated = |Leap { from, to, mut poses }| {
            let stood_on = [from, to].map(|id| field.node(id).pose);
            let ends = stood_on.map(|pose| self.poses.mover(pose));
            // A mover is where it is stood on, so it can be in the way there and nowhere else.
            let is_between_poses = ends[0].is_some() && ends[0] == ends[1] && stood_on[0] != stood_on[1];
            if stood_on.iter().any(|pose| poses.contains(pose)) || is_between_poses {
                return None;
            }
            poses.retain(|&mut pose| !ends.contains(&self.poses.mover(pose)));
            for &hazard in &self.poses.hazards {
                let volume = &self.logic.things()[self.poses.all[usize::from(hazard)].thing].volume;
                // The middle of a jump clears what lies low on the floor.
                let lift = Vec3::Y * field.walker.jump / 2.0;
                let mut flight = bodies(field.feet(from) + lift, field.feet(to) + lift, &field.walker);
                if flight.any(|body| volume.touches(&body)) {
                    poses.push(hazard);
                }
            }
            Some(Edge { gate: self.gates.add(poses), ..Edge::new(from, to, way) })
        };
        let leaps = Vec::from_iter(leaps.into_iter().filter_map(gated));
        let outcomes: Vec<_> = leaps.par_chunks(128).map(|leaps| landings.of(leaps, zones)).collect();
        for Outcome { edges, spots } in outcomes {
            self.found.push(edges);
            for (thing, spot, mut hiders) in spots {
                hiders.extend_from_slice(self.gates.poses(spot.gate));
                self.spots[thing].push(Spot { gate: self.gates.add(hiders), ..spot });
            }
        }
    }
}
