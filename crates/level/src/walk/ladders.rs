//! The ways up and down ladders.

use glam::{Vec3, Vec3Swizzles};

use super::{
    edges::{Edge, Edges, Way},
    zones::{ZoneId, Zones},
};
use crate::{
    Bounds, Kind,
    field::{NodeId, Sounder},
};

/// Metres beyond the body's own reach within which a floor can be stepped onto from a ladder.
const STEP_OFF: f32 = 0.5;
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
        let (field, walker) = (self.field, &self.field.walker);
        let mut sounder = Sounder::new(field);
        let mut edges = Vec::new();
        for (id, thing) in self.logic.things().iter().enumerate() {
            if thing.kind != Kind::Ladder || walker.climb_speed <= 0.0 {
                continue;
            }
            let landings = self.landings(id, zones);
            for lower in &landings {
                let holds_on = |&node: &NodeId| {
                    let reach = Bounds::body(field.feet(node), walker.radius, walker.height + walker.jump);
                    thing.volume.touches(&reach)
                };
                for upper in landings.iter().filter(|upper| upper.height > lower.height + walker.step) {
                    let mut pairs = lower.nodes.iter().copied().filter(holds_on).flat_map(|foot| {
                        upper.nodes.iter().map(move |&head| Edge::new(foot, head, Way::Climb))
                    });
                    let climb = pairs.find(|edge| {
                        let (foot, head) = (field.feet(edge.from), field.feet(edge.to));
                        let top = foot.with_y(head.y);
                        sounder.has_room(foot, top) && sounder.has_room(top, head)
                    });
                    edges.extend(climb.into_iter().flat_map(|edge| [edge, edge.reversed(Way::Climb)]));
                }
            }
        }
        edges
    }

    fn landings(&self, ladder: usize, zones: &Zones) -> Vec<Landing> {
        let (field, walker) = (self.field, &self.field.walker);
        let bounds = self.logic.things()[ladder].volume.bounds();
        let heights = bounds.min.y - walker.height - walker.jump..=bounds.max.y + walker.step;
        let near = field.under(&bounds.grown(Vec3::splat(walker.radius + STEP_OFF)));
        let mut nodes: Vec<NodeId> = near.filter(|&id| heights.contains(&field.node(id).y)).collect();
        let distance = |id: NodeId| field.feet(id).xz().distance(bounds.centre().xz());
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
