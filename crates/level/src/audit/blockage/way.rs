//! The way that was most likely meant to lead to a thing, and the first obstacle on it.
//!
//! The search runs back from the thing until it meets floor that the player reaches. It may pass shut doors and make
//! moves that the walker cannot, each at the cost of its doubt.

use std::{cell::OnceCell, cmp::Reverse, collections::BinaryHeap};

use glam::IVec2;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::probe::{Crossing, Fault, Probe};
use crate::{
    WalkGraph,
    field::{NodeId, SIDES},
    walk::{Edge, Way, ZoneId},
};

/// The doubt of passing a door that never opens.
const SHUT: f32 = 1.0;
/// The doubt of a jump that the probes allow, from floor where the graph has looked and found none.
const TOO_TIGHT: f32 = 2.0;
/// A way of more doubt than this tells the designer nothing.
const FAR_FETCHED: f32 = 16.0;
/// A crossing is looked for as far as this many of the walker's longest jumps, and at least this many metres.
const JUMPS_AWAY: f32 = 1.6;
const METRES_AWAY: f32 = 6.0;
/// Level floor is looked for farther, as it may lie beyond a lake of lava or a field of grass.
const LEVEL_METRES_AWAY: f32 = 32.0;
/// A crossing is looked for as many of the walker's heights up or down.
const HEIGHTS_AWAY: f32 = 8.0;

#[derive(Debug, Clone, Copy)]
pub enum Obstacle {
    /// A mover that is in the way or does not come, a hazard, or a teleporter that is off.
    Thing(usize),
    Shape(Crossing),
}

pub struct Ways<'a> {
    graph: &'a WalkGraph<'a>,
    /// For each zone, the graph's ways into it, and the zones that they come from.
    into: Vec<Vec<(ZoneId, Edge)>>,
    probe: OnceCell<Probe<'a>>,
    /// For each zone, the likeliest crossing from each zone near it.
    crossings: Vec<OnceCell<Vec<(ZoneId, Crossing)>>>,
}

/// The best way so far from a zone to the goal.
#[derive(Clone, Copy)]
struct Onward {
    doubt: f32,
    first: Option<Obstacle>,
}

impl Onward {
    /// The same way, with a thing in front of it.
    fn behind(self, thing: Option<usize>) -> Self {
        match (thing, self.first) {
            (None, _) => self,
            (Some(thing), Some(Obstacle::Thing(known))) if thing == known => self,
            (Some(thing), _) => Self { doubt: self.doubt + SHUT, first: Some(Obstacle::Thing(thing)) },
        }
    }
}

impl<'a> Ways<'a> {
    pub fn new(graph: &'a WalkGraph<'a>) -> Self {
        let mut into = vec![Vec::new(); graph.zones.all.len()];
        for (from, zone) in graph.zones.all.iter().enumerate() {
            for &(to, edge) in &zone.ways {
                into[to].push((from, edge));
            }
        }
        Self { graph, crossings: vec![OnceCell::new(); into.len()], into, probe: OnceCell::new() }
    }

    pub fn probe(&self) -> &Probe<'a> {
        self.probe.get_or_init(|| Probe::new(self.graph))
    }

    /// Adds to `floor` all that the player does not reach and that the graph joins to it. One-way leaps are left out,
    /// since they lead in from the roofs and out into the void.
    pub fn flood(&self, floor: &mut [bool]) {
        let graph = self.graph;
        let mut stack: Vec<ZoneId> = (0..floor.len()).filter(|&zone| floor[zone]).collect();
        while let Some(zone) = stack.pop() {
            let (into, out) = (&self.into[zone], &graph.zones.all[zone].ways);
            for &(next, edge) in into.iter().chain(out) {
                let goes_both_ways =
                    || [into, out].iter().all(|ways| ways.iter().any(|&(other, _)| other == next));
                if !floor[next] && !graph.reach.zones[next] && (edge.way != Way::Leap || goes_both_ways()) {
                    floor[next] = true;
                    stack.push(next);
                }
            }
        }
    }

    /// The ways of the graph are tried first, since a door that would let the player in is the likeliest cause.
    /// No way is taken that one of the `shunned` things bars.
    pub fn first_obstacle(&self, thing: usize, shunned: &[usize]) -> Option<Obstacle> {
        self.search(thing, shunned, false).or_else(|| self.search(thing, shunned, true))
    }

    fn search(&self, thing: usize, shunned: &[usize], crosses: bool) -> Option<Obstacle> {
        let (graph, state) = (self.graph, &self.graph.reach.state);
        let mut best = FxHashMap::<ZoneId, Onward>::default();
        let mut queue = BinaryHeap::new();
        let mut offers: Vec<(ZoneId, Onward)> = Vec::new();
        for &(zone, gate) in &graph.zones.spots[thing] {
            offers.push((zone, Onward { doubt: 0.0, first: None }.behind(graph.barrier(state, gate))));
        }
        loop {
            for (zone, onward) in offers.drain(..) {
                let is_shunned =
                    matches!(onward.first, Some(Obstacle::Thing(first)) if shunned.contains(&first));
                if !is_shunned && best.get(&zone).is_none_or(|known| onward.doubt < known.doubt) {
                    best.insert(zone, onward);
                    // Numbers that are not negative sort as their bits do.
                    queue.push(Reverse((onward.doubt.to_bits(), zone)));
                }
            }
            let Reverse((doubt, zone)) = queue.pop()?;
            if doubt != best[&zone].doubt.to_bits() {
                continue;
            }
            if best[&zone].doubt > FAR_FETCHED && crosses {
                return None;
            }
            if graph.reach.zones[zone] {
                return best[&zone].first;
            }
            let entered = best[&zone].behind(graph.bar_to(state, zone));
            if graph.bar_to(state, zone).is_some_and(|bar| shunned.contains(&bar)) {
                continue;
            }
            for (from, edge) in &self.into[zone] {
                let needed =
                    edge.needs.map(|thing| thing.get() as usize).filter(|&thing| !state.works[thing]);
                offers.push((*from, entered.behind(needed).behind(graph.barrier(state, edge.gate))));
            }
            if !crosses {
                continue;
            }
            for &(from, crossing) in self.crossings[zone].get_or_init(|| self.crossings_into(zone)) {
                let is_free = crossing.fault == Fault::None;
                let onward = if is_free && !graph.reach.zones[from] {
                    Onward { doubt: entered.doubt + crossing.doubt, ..entered }
                } else {
                    let doubt = entered.doubt + crossing.doubt + if is_free { TOO_TIGHT } else { 0.0 };
                    Onward { doubt, first: Some(Obstacle::Shape(crossing)) }
                };
                offers.push((from, onward));
            }
        }
    }

    fn crossings_into(&self, zone: ZoneId) -> Vec<(ZoneId, Crossing)> {
        let (graph, probe) = (self.graph, self.probe());
        let from_the_shore = |&to: &NodeId| {
            let sources = floors_around(graph, zone, to).into_iter();
            sources.filter_map(move |(source, from)| Some((source, probe.measure(from, to)?)))
        };
        let mut found: Vec<_> =
            graph.zones.all[zone].shore.par_iter().flat_map_iter(from_the_shore).collect();
        found.sort_by(|a, b| a.0.cmp(&b.0).then(a.1.doubt.total_cmp(&b.1.doubt)));
        found.dedup_by_key(|(source, _)| *source);
        found.shrink_to_fit();
        found
    }
}

/// Outwards from a node on a zone's shore, straight and aslant: the first node of each other zone that no floor parts
/// from it.
fn floors_around(graph: &WalkGraph, zone: ZoneId, node: NodeId) -> Vec<(ZoneId, NodeId)> {
    let (field, walker) = (&graph.field, &graph.walker);
    let here = field.node(node);
    let near = (walker.longest_jump(0.0) * JUMPS_AWAY).max(METRES_AWAY);
    let mut directions: Vec<IVec2> = Vec::new();
    for side in (0..4).filter(|&side| field.walk(node, side).is_none()) {
        directions.push(SIDES[side]);
        if field.walk(node, (side + 1) % 4).is_none() {
            directions.push(SIDES[side] + SIDES[(side + 1) % 4]);
        }
    }
    let mut found = Vec::new();
    for direction in directions {
        let mut met = vec![zone];
        let stride = direction.as_vec2().length() * field.grid.cell;
        for cells in 1..=(near.max(LEVEL_METRES_AWAY) / stride) as i32 {
            let most_rise =
                if cells as f32 * stride <= near { HEIGHTS_AWAY * walker.height } else { walker.step };
            let mut has_met_level_floor = false;
            for id in field.column(here.cell + direction * cells).filter(|&id| field.is_safe(id)) {
                let (other, Some(source)) = (field.node(id), graph.zones.of(id)) else { continue };
                let is_in_view =
                    other.ceiling.min(here.ceiling) - other.y.max(here.y) > walker.lowest() / 2.0;
                let is_outside = other.enclosed && !graph.reach.zones[source];
                if !is_in_view || is_outside || (other.y - here.y).abs() > most_rise {
                    continue;
                }
                has_met_level_floor |= (other.y - here.y).abs() <= walker.step;
                if !met.contains(&source) {
                    met.push(source);
                    found.push((source, id));
                }
            }
            if has_met_level_floor {
                break;
            }
        }
    }
    found
}
