//! The ways up and down ladders.

use glam::{Vec3, Vec3Swizzles};
use setpiece::player::Ladder;

use super::{
    edges::{Edge, Edges, Way},
    zones::{ZoneId, Zones},
};
use crate::{
    Bounds, Kind, Thing,
    field::{NodeId, Sounder},
};

/// Metres beyond the body's own reach within which a floor can be stepped onto from a ladder.
const STEP_OFF: f32 = 0.5;
/// Metres beside the body within which it takes hold of a ladder.
const GRASP: f32 = 0.1;
/// How many of the nodes of one floor are tried, the nearest to the ladder first.
const TRIES: usize = 24;

/// The nodes beside a ladder that are in one zone and at one height.
struct Landing {
    zone: ZoneId,
    height: f32,
    nodes: Vec<NodeId>,
}

impl Edges<'_> {
    /// Joins each two floors at a ladder, where the body has room to go up it and then across.
    pub(super) fn climbs(&self, zones: &Zones) -> Vec<Edge> {
        let walker = &self.field.walker;
        let mut edges = Vec::new();
        for thing in self.logic.things() {
            if thing.kind != Kind::Ladder || walker.climb_speed <= 0.0 {
                continue;
            }
            let landings = self.landings(thing, zones);
            for lower in &landings {
                for upper in landings.iter().filter(|upper| upper.height > lower.height + walker.step) {
                    if let Some(edge) = self.climb_between(thing, lower, upper) {
                        edges.extend([edge, edge.reversed(Way::Climb)]);
                    }
                }
            }
        }
        edges
    }

    fn climb_between(&self, thing: &Thing, lower: &Landing, upper: &Landing) -> Option<Edge> {
        let field = self.field;
        let walker = &field.walker;
        let ladder = thing.as_ladder();
        let mut sounder = Sounder::new(field);
        for &from in &lower.nodes {
            let foot = field.feet(from);
            let reach = Bounds::body(foot, walker.radius, walker.height + walker.jump);
            let is_under_it = ladder
                .leans_towards()
                .is_some_and(|facing| (ladder.middle_at(foot.y) - foot).dot(facing) < 0.0);
            if is_under_it || !thing.volume.touches(&reach.grown(Vec3::new(GRASP, 0.0, GRASP))) {
                continue;
            }
            for &to in &upper.nodes {
                let head = field.feet(to);
                let top = foot + ladder.middle_at(head.y) - ladder.middle_at(foot.y);
                if sounder.has_room(foot, top) && sounder.has_room(top, head) {
                    return Some(Edge::new(from, to, Way::Climb));
                }
            }
        }
        None
    }

    /// Metres from a node to where a climber is as they pass its height.
    fn distance_to_climber(&self, ladder: &Ladder, node: NodeId) -> f32 {
        let feet = self.field.feet(node);
        let before_it = ladder.leans_towards().unwrap_or_default() * -self.field.walker.radius;
        feet.xz().distance((ladder.middle_at(feet.y) + before_it).xz())
    }

    fn landings(&self, thing: &Thing, zones: &Zones) -> Vec<Landing> {
        let field = self.field;
        let walker = &field.walker;
        let ladder = thing.as_ladder();
        let bounds = thing.volume.bounds();
        let heights = bounds.min.y - walker.height - walker.jump..=bounds.max.y + walker.step;
        let near = field.under(&bounds.grown(Vec3::splat(walker.radius + STEP_OFF)));
        let mut nodes: Vec<NodeId> = near.filter(|&id| heights.contains(&field.node(id).y)).collect();
        let distance = |id: NodeId| self.distance_to_climber(&ladder, id);
        if ladder.leans_towards().is_some() {
            // The box around a ladder that leans holds floors that are nowhere near its rungs.
            nodes.retain(|&id| distance(id) < ladder.width / 2.0 + 2.0 * walker.radius + STEP_OFF);
        }
        nodes.sort_by(|&a, &b| distance(a).total_cmp(&distance(b)));

        let mut landings: Vec<Landing> = Vec::new();
        for id in nodes {
            let Some(zone) = zones.of(id) else { continue };
            let height = field.node(id).y;
            let is_same = |landing: &&mut Landing| {
                landing.zone == zone && (landing.height - height).abs() <= walker.step
            };
            match landings.iter_mut().find(is_same) {
                Some(landing) if landing.nodes.len() < TRIES => landing.nodes.push(id),
                Some(_) => {}
                None => landings.push(Landing { zone, height, nodes: vec![id] }),
            }
        }
        landings
    }
}
