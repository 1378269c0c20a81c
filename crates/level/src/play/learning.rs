//! What the bot takes from a failure: the floor, the edges and the spots that its next plan leaves alone.

use glam::Vec3;
use rustc_hash::FxHashSet;
use setpiece::logic::ThingId;

use super::moves::{Action, Move};
use crate::{
    Bounds, WalkGraph,
    field::NodeId,
    walk::{Edge, Lessons, Way},
};

/// Failures within this many metres of each other are taken to have one cause.
const SAME_PLACE: f32 = 4.0;

/// Metres around a failed edge or spot that are ruled out with it, the first time.
const FIRST_RADIUS: f32 = 0.4;
/// Or this share of the edge's length, since long flights that begin and end near each other fail alike.
const SHARE_OF_LENGTH: f32 = 0.08;

/// Something that a plan is not to do.
#[derive(Debug, Clone)]
pub enum Lesson {
    /// Walk within some metres of a point.
    Floor(Vec3, f32),
    /// Take an edge of the same way whose ends are each within some metres of this one's.
    Edge(Edge, f32),
    /// Set a thing off from within some metres of a node.
    Spot(ThingId, NodeId, f32),
    /// Touch a thing at all.
    Thing(ThingId),
}

impl Lesson {
    /// That of a move which got no farther than a point. Each `earlier` lesson about the same place widens it.
    pub fn of_failure(graph: &WalkGraph, step: &Move, reached: Vec3, earlier: &[Self]) -> Self {
        let feet = |id: NodeId| graph.field.feet(id);
        if let Some(&edge) = step.edges.last() {
            let mut radius: f32 = if edge.way == Way::Ride { 2.0 * FIRST_RADIUS } else { FIRST_RADIUS };
            if matches!(edge.way, Way::Throw | Way::Teleport) {
                radius = radius.max(SHARE_OF_LENGTH * feet(edge.from).distance(feet(edge.to)));
            }
            for lesson in earlier {
                if let Self::Edge(other, metres) = *lesson
                    && other.way == edge.way
                    && feet(other.from).distance(feet(edge.from)) < SAME_PLACE + metres
                    && feet(other.to).distance(feet(edge.to)) < SAME_PLACE + metres
                {
                    radius = radius.max(2.0 * metres);
                }
            }
            return Self::Edge(edge, radius);
        }
        if let Action::Touch(thing) | Action::Shoot(thing) | Action::Teleport(thing) = step.action {
            let failures =
                earlier.iter().filter(|lesson| matches!(lesson, Self::Spot(other, ..) if *other == thing));
            return Self::Spot(thing, step.from, FIRST_RADIUS * 2.0_f32.powi(failures.count() as i32));
        }
        // The trouble is a little beyond where the player got to.
        let distance = |index: &usize| feet(step.nodes[*index]).distance(reached);
        let last = (0..step.nodes.len()).min_by(|a, b| distance(a).total_cmp(&distance(b))).unwrap_or(0);
        let place = feet(step.nodes[(last + 2).min(step.nodes.len() - 1)]);
        let near = earlier.iter().filter(
            |lesson| matches!(lesson, Self::Floor(other, _) if other.distance(place) < SAME_PLACE / 2.0),
        );
        Self::Floor(place, graph.field.grid.cell * (0.8 + 0.5 * near.count() as f32))
    }

    /// Adds it to what a planner is told.
    pub fn teach(&self, graph: &WalkGraph, lessons: &mut Lessons) {
        let field = &graph.field;
        match *self {
            Self::Floor(place, metres) => {
                let near = field.under(&Bounds::body(place, metres, 0.0));
                let is_near = |&id: &NodeId| {
                    let gap = field.feet(id) - place;
                    gap.with_y(0.0).length() <= metres && gap.y.abs() <= graph.walker.step + metres
                };
                lessons.nodes.extend(near.filter(is_near));
            }
            Self::Edge(edge, metres) => shun_edges(graph, &edge, metres, lessons),
            Self::Spot(thing, node, metres) => {
                let is_near = |other: NodeId| {
                    field.node(other).pose == field.node(node).pose
                        && field.feet(other).distance(field.feet(node)) <= metres
                };
                let spots = graph.spots[thing].iter().map(|spot| spot.node);
                lessons
                    .spots
                    .extend(spots.clone().filter(|&other| is_near(other)).map(|other| (thing, other)));
                let left = spots.filter(|&other| !lessons.spots.contains(&(thing, other)));
                let zones_left: FxHashSet<_> = left.filter_map(|other| graph.zones.of(other)).collect();
                let zones = graph.zones.spots[thing].iter().map(|&(zone, _)| zone);
                lessons
                    .spot_zones
                    .extend(zones.filter(|zone| !zones_left.contains(zone)).map(|zone| (thing, zone)));
            }
            Self::Thing(thing) => {
                let volume = &graph.level.things[thing].volume;
                for spot in &graph.spots[thing] {
                    let body = Bounds::body(
                        field.feet(spot.node),
                        graph.walker.radius + field.grid.cell,
                        graph.walker.height,
                    );
                    if spot.in_air {
                        lessons.edges.extend(graph.edges_from(spot.node).map(|edge| (edge.from, edge.to)));
                    } else if volume.touches(&body) {
                        lessons.nodes.insert(spot.node);
                    }
                    lessons.spots.insert((thing, spot.node));
                }
                lessons.spot_zones.extend(graph.zones.spots[thing].iter().map(|&(zone, _)| (thing, zone)));
            }
        }
    }
}

/// Rules out the edges that are like one, and each crossing between two zones that then has none left.
fn shun_edges(graph: &WalkGraph, failed: &Edge, metres: f32, lessons: &mut Lessons) {
    let field = &graph.field;
    let is_near = |one: NodeId, other: NodeId| field.feet(one).distance(field.feet(other)) <= metres;
    let crossing = |edge: &Edge| Some((graph.zones.of(edge.from)?, graph.zones.of(edge.to)?, edge.way));
    let mut crossings = FxHashSet::default();
    let around = Bounds::body(field.feet(failed.from), metres, 0.0);
    for from in field.under(&around).filter(|&from| is_near(from, failed.from)) {
        for edge in
            graph.edges_from(from).filter(|edge| edge.way == failed.way && is_near(edge.to, failed.to))
        {
            lessons.edges.insert((edge.from, edge.to));
            crossings.extend(crossing(edge));
        }
    }
    for edge in graph.edges.iter().filter(|edge| edge.way == failed.way) {
        if crossings.is_empty() {
            break;
        }
        if let Some(known) = crossing(edge).filter(|known| crossings.contains(known))
            && !lessons.edges.contains(&(edge.from, edge.to))
        {
            crossings.remove(&known);
        }
    }
    lessons.crossings.extend(crossings);
}
