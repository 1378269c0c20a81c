//! The walk graph in the large: patches of floor that are all or nothing, and the ways between them.
//!
//! A level has hundreds of thousands of nodes and a few thousand zones, so questions of what can be
//! reached, with what, are asked of zones.

use rustc_hash::FxHashMap;

use super::{
    edges::{Edge, Way},
    movers::{Gate, Gates, OPEN, Poses},
    spots::Spot,
};
use crate::{
    Bounds, Kind, Thing,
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
    pub fn new(
        field: &Field,
        things: &[Thing],
        poses: &Poses,
        gates: &mut Gates,
        edges: &[Edge],
        spots: &[Vec<Spot>],
    ) -> Self {
        let special = special_terms(field, things, poses, gates, spots);
        let terms = |id: NodeId| {
            let (gate, within) =
                if special.is_empty() { None } else { special.get(&id).copied() }.unwrap_or((OPEN, None));
            Terms { pose: field[id].pose, gate, liquid: field[id].liquid, within }
        };
        let mut zones =
            Self { all: Vec::new(), of_node: vec![u32::MAX; field.nodes.len()], spots: Vec::new() };
        let (mut stack, mut borders) = (Vec::new(), Vec::new());
        for seed in field.ids().filter(|&id| field[id].is_safe()) {
            if zones.of(seed).is_some() {
                continue;
            }
            let (index, shared) = (zones.all.len() as u32, terms(seed));
            let sink = shared.within.is_some_and(|thing| things[thing].kind == Kind::Teleporter);
            let mut cells = 0;
            zones.of_node[seed as usize] = index;
            stack.push(seed);
            while let Some(id) = stack.pop() {
                cells += 1;
                for next in (0..4).filter_map(|side| field.walk(id, side)) {
                    if zones.of_node[next as usize] == index {
                    } else if terms(next) == shared {
                        zones.of_node[next as usize] = index;
                        stack.push(next);
                    } else {
                        borders.push(Edge::new(id, next, Way::Step));
                    }
                }
            }
            zones.all.push(Zone { terms: shared, sink, cells, ledges: 0, ways: Vec::new() });
        }
        for rim in field.rims.iter().filter(|rim| rim.kind == RimKind::Ledge) {
            zones.of(rim.node).into_iter().for_each(|zone| zones.all[zone].ledges += 1);
        }
        zones.join(borders.iter().chain(edges));
        zones.spots = spots.iter().map(|spots| zones.gather(spots)).collect();
        zones
    }

    /// None where the walker cannot stand.
    pub fn of(&self, node: NodeId) -> Option<ZoneId> {
        Some(self.of_node[node as usize]).filter(|&zone| zone != u32::MAX).map(|zone| zone as ZoneId)
    }

    fn join<'a>(&mut self, edges: impl Iterator<Item = &'a Edge>) {
        for edge in edges {
            let (Some(from), Some(to)) = (self.of(edge.from), self.of(edge.to)) else { continue };
            if from != to && (!self.all[from].sink || edge.way == Way::Teleport) {
                self.all[from].ways.push((to, *edge));
            }
        }
        let key = |(to, edge): &(ZoneId, Edge)| (*to, edge.way, edge.gate, edge.needs, edge.secret);
        for zone in &mut self.all {
            zone.ways.sort_by_key(key);
            zone.ways.dedup_by_key(|way| key(way));
        }
    }

    fn gather(&self, spots: &[Spot]) -> Vec<(ZoneId, Gate)> {
        let mut zones: Vec<_> =
            spots.iter().filter_map(|spot| Some((self.of(spot.node)?, spot.gate))).collect();
        zones.sort_unstable();
        zones.dedup();
        zones
    }
}

/// The nodes that a mover can block, or that are in a secret or a teleporter.
fn special_terms(
    field: &Field,
    things: &[Thing],
    poses: &Poses,
    gates: &mut Gates,
    spots: &[Vec<Spot>],
) -> FxHashMap<NodeId, (Gate, Option<usize>)> {
    let (walker, mut special) = (&field.walker, FxHashMap::default());
    for id in field.ids().filter(|_| !poses.all.is_empty()) {
        let node = &field[id];
        let in_the_way = field.poses_in(node.cell, node.y + walker.step, node.y + walker.height);
        let gate =
            gates.add(in_the_way.filter(|&pose| poses.mover(pose) != poses.mover(node.pose)).collect());
        if gate != OPEN {
            special.insert(id, (gate, None));
        }
    }
    for (index, thing) in things.iter().enumerate() {
        let teleports = thing.works_unaided() && super::edges::destination(things, thing).is_some();
        for spot in spots[index].iter().filter(|_| teleports || thing.kind == Kind::Secret) {
            if thing.volume.touches(&Bounds::body(field.feet(spot.node), walker.radius, walker.height)) {
                special.entry(spot.node).or_insert((OPEN, None)).1 = Some(index);
            }
        }
    }
    special
}
