//! The walk graph in the large: stretches of floor that are all or nothing, and the ways between them.
//!
//! A level has hundreds of thousands of nodes and a few thousand zones, so questions of what can be
//! reached, with what, are asked of zones.

use std::collections::BTreeSet;

use glam::Vec3;
use rayon::prelude::*;
use setpiece::logic::Logic;

use super::{
    clearance::movers_in_the_way,
    edges::{Edge, Way},
    movers::{Gate, Gates, InTheWay, OPEN, Poses},
    spots::Spot,
    sweep::{Patches, Special, Sweep, number, root},
};
use crate::{
    Bounds, Kind,
    field::{Field, Liquid, NodeId, Pose, RimKind},
};

pub type ZoneId = usize;

/// What all the nodes of a zone have in common.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Terms {
    pub pose: Pose,
    pub gate: Gate,
    pub liquid: Liquid,
    /// The secret or the teleporter that they are in.
    pub within: Option<usize>,
}

pub struct Zone {
    pub terms: Terms,
    /// Whether it is in a teleporter that is always on, and so cannot be left on foot.
    pub sink: bool,
    pub cells: u32,
    /// How many sides of its cells are ledges.
    pub ledges: u32,
    /// Its nodes that cannot be walked on from, on some side.
    pub shore: Vec<NodeId>,
    /// One edge for each distinct way to another zone.
    pub ways: Vec<(ZoneId, Edge)>,
}

pub struct Zones {
    pub all: Vec<Zone>,
    patches: Patches,
    of_patch: Vec<u32>,
    /// For each thing, the zones that it is set off from.
    pub spots: Vec<Vec<(ZoneId, Gate)>>,
}

impl Zones {
    /// The zones, joined by steps alone so far.
    pub fn new(field: &Field, logic: &Logic, poses: &Poses, gates: &mut Gates, spots: &[Vec<Spot>]) -> Self {
        let special = special_terms(field, logic, poses, gates, spots);
        let (patches, sweeps) = Patches::new(field, &special);
        let found = Vec::from_iter(sweeps.iter().flat_map(|sweep| &sweep.patches));
        let mut of_patch = Vec::from_iter(0..found.len() as u32);
        for pair in sweeps.iter().flat_map(|sweep| &sweep.seams) {
            let [Some(a), Some(b)] = pair.map(|id| Some(root(&mut of_patch, patches.of(id)?))) else {
                continue;
            };
            of_patch[a.max(b)] = a.min(b) as u32;
        }
        let zone = |first: usize| {
            let terms = found[first].0;
            let sink = terms.within.is_some_and(|thing| logic.things()[thing].kind == Kind::Teleporter);
            Zone { terms, sink, cells: 0, ledges: 0, shore: Vec::new(), ways: Vec::new() }
        };
        let mut all = Vec::from_iter(number(&mut of_patch).into_iter().map(zone));
        found.iter().zip(&of_patch).for_each(|((_, cells), &zone)| all[zone as usize].cells += cells);
        let mut zones = Self { all, patches, of_patch, spots: Vec::new() };
        for Sweep { shore, borders, .. } in sweeps {
            for id in shore {
                zones.of(id).into_iter().for_each(|zone| zones.all[zone].shore.push(id));
            }
            zones.join(
                borders.iter().flat_map(|&[a, b]| [Edge::new(a, b, Way::Step), Edge::new(b, a, Way::Step)]),
            );
        }
        zones.all.iter_mut().for_each(|zone| zone.shore.shrink_to_fit());
        for rim in field.rims().filter(|rim| rim.kind == RimKind::Ledge) {
            zones.of(rim.node).into_iter().for_each(|zone| zones.all[zone].ledges += 1);
        }
        zones
    }

    /// None where the walker cannot stand.
    pub fn of(&self, node: NodeId) -> Option<ZoneId> {
        self.patches.of(node).map(|patch| self.of_patch[patch] as ZoneId)
    }

    pub fn join(&mut self, edges: impl IntoIterator<Item = Edge>) {
        let key =
            |(to, edge): &(ZoneId, Edge)| (*to, edge.way, edge.gate, edge.needs, edge.secret, edge.stunt);
        for edge in edges {
            let (Some(from), Some(to)) = (self.of(edge.from), self.of(edge.to)) else { continue };
            let (zone, way) = (&mut self.all[from], (to, edge));
            if from != to
                && (!zone.sink || edge.way == Way::Teleport)
                && let Err(place) = zone.ways.binary_search_by_key(&key(&way), key)
            {
                zone.ways.insert(place, way);
            }
        }
    }

    pub fn gather(&self, spots: &[Spot]) -> Vec<(ZoneId, Gate)> {
        let mut zones = BTreeSet::new();
        zones.extend(spots.iter().filter_map(|spot| Some((self.of(spot.node)?, spot.gate))));
        zones.into_iter().collect()
    }
}

/// The nodes that have a gate or are within a thing, in order.
fn special_terms(
    field: &Field,
    logic: &Logic,
    poses: &Poses,
    gates: &mut Gates,
    spots: &[Vec<Spot>],
) -> Vec<Special> {
    let walker = &field.walker;
    let gated =
        field.by_movers().filter(|&id| field.is_safe(id)).map(|id| (id, movers_in_the_way(field, poses, id)));
    let mut gated: Vec<(NodeId, InTheWay)> = gated.filter(|(_, poses)| !poses.is_empty()).collect();
    for &pose in &poses.hazards {
        let hazard = &poses.all[usize::from(pose)];
        for id in
            field.under(&hazard.bounds.grown(Vec3::splat(walker.radius))).filter(|&id| field.is_safe(id))
        {
            let body = Bounds::body(field.feet(id), walker.radius, walker.height);
            if logic.things()[hazard.thing].volume.touches(&body) {
                gated.push((id, InTheWay::from_slice(&[pose])));
            }
        }
    }
    gated.sort_by_key(|(node, _)| *node);
    let mut special = Vec::new();
    for same_node in gated.chunk_by(|a, b| a.0 == b.0) {
        let poses = same_node.iter().flat_map(|(_, poses)| poses.iter().copied()).collect();
        special.push(Special { node: same_node[0].0, gate: gates.add(poses), within: None });
    }
    for (index, thing) in logic.things().iter().enumerate() {
        let teleports = thing.works_unaided() && logic.destination(index).is_some();
        for spot in spots[index].iter().filter(|_| teleports || thing.kind == Kind::Secret) {
            if thing.volume.touches(&Bounds::body(field.feet(spot.node), walker.radius, walker.height)) {
                special.push(Special { node: spot.node, gate: OPEN, within: Some(index as u32) });
            }
        }
    }
    special.sort_by_key(|special| special.node);
    special.dedup_by(|later, kept| {
        let is_same = later.node == kept.node;
        if is_same {
            kept.within = later.within;
        }
        is_same
    });
    special
}
