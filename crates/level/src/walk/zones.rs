//! The walk graph in the large: patches of floor that are all or nothing, and the ways between them.
//!
//! A level has hundreds of thousands of nodes and a few thousand zones, so questions of what can be
//! reached, with what, are asked of zones.

use std::collections::BTreeSet;

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::{
    edges::{Edge, Way, destination},
    movers::{Gate, Gates, OPEN, Poses},
    spots::Spot,
};
use crate::{
    Bounds, Kind, Thing,
    field::{Field, Liquid, NONE, NodeId, Pose, RimKind},
};

pub type ZoneId = usize;

/// The nodes that one thread sweeps at a time.
const CHUNK: usize = 1 << 15;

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
    of_node: Vec<u32>,
    /// For each thing, the zones that it is set off from.
    pub spots: Vec<Vec<(ZoneId, Gate)>>,
}

impl Zones {
    /// The zones, joined by steps alone so far.
    pub fn new(
        field: &Field,
        things: &[Thing],
        poses: &Poses,
        gates: &mut Gates,
        spots: &[Vec<Spot>],
    ) -> Self {
        let special = special_terms(field, things, poses, gates, spots);
        let mut is_special = vec![false; field.ids().len()];
        special.keys().for_each(|&id| is_special[id as usize] = true);
        let terms = |id: NodeId| {
            let (gate, within) = if is_special[id as usize] { special[&id] } else { (OPEN, None) };
            Terms { pose: field.node(id).pose, gate, liquid: field.node(id).liquid, within }
        };
        let mut parent = vec![NONE; field.ids().len()];
        let sweep = |(chunk, parent)| Sweep::new(field, (chunk * CHUNK) as NodeId, parent, terms);
        let sweeps: Vec<Sweep> = parent.par_chunks_mut(CHUNK).enumerate().map(sweep).collect();
        for &pair in sweeps.iter().flat_map(|sweep| &sweep.seams) {
            let [a, b] = pair.map(|id| root(&mut parent, 0, id));
            parent[a.max(b) as usize] = a.min(b);
        }
        let mut zones = Self { all: Vec::new(), of_node: parent, spots: Vec::new() };
        for id in 0..field.ids().len() {
            zones.of_node[id] = match zones.of_node[id] {
                NONE => continue,
                parent if parent as usize != id => zones.of_node[parent as usize],
                first => {
                    let terms = terms(first);
                    let sink = terms.within.is_some_and(|thing| things[thing].kind == Kind::Teleporter);
                    zones.all.push(Zone {
                        terms,
                        sink,
                        cells: 0,
                        ledges: 0,
                        shore: Vec::new(),
                        ways: Vec::new(),
                    });
                    zones.all.len() as u32 - 1
                }
            };
            zones.all[zones.of_node[id] as usize].cells += 1;
        }
        for Sweep { shore, borders, .. } in sweeps {
            shore.into_iter().for_each(|id| zones.all[zones.of_node[id as usize] as usize].shore.push(id));
            zones.join(&borders);
        }
        for rim in field.rims().filter(|rim| rim.kind == RimKind::Ledge) {
            zones.of(rim.node).into_iter().for_each(|zone| zones.all[zone].ledges += 1);
        }
        zones
    }

    /// None where the walker cannot stand.
    pub fn of(&self, node: NodeId) -> Option<ZoneId> {
        Some(self.of_node[node as usize]).filter(|&zone| zone != NONE).map(|zone| zone as ZoneId)
    }

    pub fn join(&mut self, edges: &[Edge]) {
        let key =
            |(to, edge): &(ZoneId, Edge)| (*to, edge.way, edge.gate, edge.needs, edge.secret, edge.stunt);
        for edge in edges {
            let (Some(from), Some(to)) = (self.of(edge.from), self.of(edge.to)) else { continue };
            let (zone, way) = (&mut self.all[from], (to, *edge));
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

/// What is found in a chunk of nodes while its patches are.
#[derive(Default)]
struct Sweep {
    shore: Vec<NodeId>,
    /// The steps between patches.
    borders: Vec<Edge>,
    /// Nodes that are in the same patch as one of an earlier chunk.
    seams: Vec<[NodeId; 2]>,
}

impl Sweep {
    /// Gives each node from `first` on a parent: an earlier node of its patch, or else itself. Sides 2 and 3 lead to
    /// earlier nodes, so one sweep finds the patches and merges them as they meet.
    fn new(field: &Field, first: NodeId, parent: &mut [NodeId], terms: impl Fn(NodeId) -> Terms) -> Self {
        let (mut sweep, ids) = (Self::default(), first..first + parent.len() as NodeId);
        // How many of each node's sides are known to lead on.
        let mut ways = vec![0_u8; parent.len()];
        for id in ids.clone().filter(|&id| field.is_safe(id)) {
            let mut own = id;
            for next in [field.walk(id, 2), field.walk(id, 3)].into_iter().flatten() {
                for end in [id, next].into_iter().filter(|&end| end >= first) {
                    ways[(end - first) as usize] += 1;
                }
                if terms(next) != terms(id) {
                    sweep.borders.extend([Edge::new(id, next, Way::Step), Edge::new(next, id, Way::Step)]);
                } else if next < first {
                    sweep.seams.push([id, next]);
                } else {
                    let other = root(parent, first, next);
                    parent[(own.max(other) - first) as usize] = own.min(other);
                    own = own.min(other);
                }
            }
            parent[(id - first) as usize] = own;
        }
        let is_shore = |id: NodeId| field.is_safe(id) && (0..4).any(|side| field.walk(id, side).is_none());
        sweep.shore = ids.filter(|&id| ways[(id - first) as usize] < 4 && is_shore(id)).collect();
        sweep
    }
}

/// `parent` holds those of the nodes from `first` on.
fn root(parent: &mut [NodeId], first: NodeId, mut id: NodeId) -> NodeId {
    let at = |id: NodeId| (id - first) as usize;
    while parent[at(id)] != id {
        parent[at(id)] = parent[at(parent[at(id)])];
        id = parent[at(id)];
    }
    id
}

/// The nodes that have a gate or are within a thing.
fn special_terms(
    field: &Field,
    things: &[Thing],
    poses: &Poses,
    gates: &mut Gates,
    spots: &[Vec<Spot>],
) -> FxHashMap<NodeId, (Gate, Option<usize>)> {
    let walker = &field.walker;
    let in_the_way = |id: NodeId| {
        let node = field.node(id);
        let all = field.poses_in(node.cell, node.y + walker.step, node.y + walker.height);
        let others = Vec::from_iter(all.filter(|&pose| poses.mover(pose) != poses.mover(node.pose)));
        (!others.is_empty()).then_some((id, others))
    };
    let gated: Vec<_> = field.by_movers().filter(|&id| field.is_safe(id)).filter_map(in_the_way).collect();
    let mut special: FxHashMap<_, _> =
        gated.into_iter().map(|(id, poses)| (id, (gates.add(poses), None))).collect();
    for (index, thing) in things.iter().enumerate() {
        let teleports = thing.works_unaided() && destination(things, thing).is_some();
        for spot in spots[index].iter().filter(|_| teleports || thing.kind == Kind::Secret) {
            if thing.volume.touches(&Bounds::body(field.feet(spot.node), walker.radius, walker.height)) {
                special.entry(spot.node).or_default().1 = Some(index);
            }
        }
    }
    special
}
