//! The walk graph in the large: patches of floor that are all or nothing, and the ways between them.
//!
//! A level has hundreds of thousands of nodes and a few thousand zones, so questions of what can be
//! reached, with what, are asked of zones.

use glam::Vec3;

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
        let terms = |id: NodeId| {
            let (gate, within) = special.get(id as usize).copied().unwrap_or_default();
            Terms {
                pose: field[id].pose,
                gate,
                liquid: field[id].liquid,
                within: (within as usize).checked_sub(1),
            }
        };
        // Sides 2 and 3 lead to earlier nodes, so one sweep finds the patches and merges them as they meet.
        let (mut parent, mut borders, mut shore) = (vec![NONE; field.nodes.len()], Vec::new(), Vec::new());
        for id in field.ids().filter(|&id| field[id].is_safe()) {
            let mut own = id;
            for side in [2, 3] {
                let Some(next) = field.walk(id, side) else { continue };
                if terms(next) != terms(id) {
                    borders.extend([Edge::new(id, next, Way::Step), Edge::new(next, id, Way::Step)]);
                    continue;
                }
                let other = root(&mut parent, next);
                parent[own.max(other) as usize] = own.min(other);
                own = own.min(other);
            }
            parent[id as usize] = own;
            if (0..4).any(|side| field.walk(id, side).is_none()) {
                shore.push(id);
            }
        }
        let mut zones = Self { all: Vec::new(), of_node: parent, spots: Vec::new() };
        for id in 0..field.nodes.len() {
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
        shore.into_iter().for_each(|id| zones.all[zones.of_node[id as usize] as usize].shore.push(id));
        for rim in field.rims.iter().filter(|rim| rim.kind == RimKind::Ledge) {
            zones.of(rim.node).into_iter().for_each(|zone| zones.all[zone].ledges += 1);
        }
        zones.join(&borders);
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
        let mut zones: Vec<_> =
            spots.iter().filter_map(|spot| Some((self.of(spot.node)?, spot.gate))).collect();
        zones.sort_unstable();
        zones.dedup();
        zones
    }
}

fn root(parent: &mut [NodeId], mut id: NodeId) -> NodeId {
    while parent[id as usize] != id {
        parent[id as usize] = parent[parent[id as usize] as usize];
        id = parent[id as usize];
    }
    id
}

/// For each node its gate, and one more than the thing that it is within. Empty when there are no things.
fn special_terms(
    field: &Field,
    things: &[Thing],
    poses: &Poses,
    gates: &mut Gates,
    spots: &[Vec<Spot>],
) -> Vec<(Gate, u32)> {
    let (walker, mut special) =
        (&field.walker, vec![(OPEN, 0); if things.is_empty() { 0 } else { field.nodes.len() }]);
    for placing in &poses.all {
        let reach = Vec3::splat((field.width()) as f32 * field.grid.cell);
        for id in field.under(&things[placing.thing].bounds().moved(placing.offset).grown(reach)) {
            let node = &field[id];
            let in_the_way = field.poses_in(node.cell, node.y + walker.step, node.y + walker.height);
            special[id as usize].0 =
                gates.add(in_the_way.filter(|&pose| poses.mover(pose) != poses.mover(node.pose)).collect());
        }
    }
    for (index, thing) in things.iter().enumerate() {
        let teleports = thing.works_unaided() && destination(things, thing).is_some();
        for spot in spots[index].iter().filter(|_| teleports || thing.kind == Kind::Secret) {
            if thing.volume.touches(&Bounds::body(field.feet(spot.node), walker.radius, walker.height)) {
                special[spot.node as usize].1 = index as u32 + 1;
            }
        }
    }
    special
}
