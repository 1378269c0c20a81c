//! Stepping onto movers, and being carried by them.

use glam::{Vec3, Vec3Swizzles};

use super::{
    edges::{Edge, Edges, Way, thing_id},
    movers::InTheWay,
};
use crate::field::{FIXED, NodeId, SIDES, Sounder};

/// The edges of some nodes that are on movers.
#[derive(Default)]
pub struct Rides {
    pub edges: Vec<Edge>,
    /// Those that have other movers in their way.
    pub gated: Vec<(Edge, InTheWay)>,
}

impl Edges<'_> {
    pub(super) fn rides(&self, decks: &[NodeId]) -> Rides {
        let mut rides = Rides::default();
        let mut sounder = Sounder::new(self.field);
        for &deck in decks {
            let node = self.field.node(deck);
            if let Some(mover) = self.poses.mover(node.pose).filter(|_| node.is_safe()) {
                self.board(deck, mover, &mut rides.edges);
                self.ride(deck, mover, &mut sounder, &mut rides);
            }
        }
        rides.edges.shrink_to_fit();
        rides
    }

    /// Joins a node on a mover to the floor beside it.
    fn board(&self, deck: NodeId, mover: usize, edges: &mut Vec<Edge>) {
        let (field, node) = (self.field, self.field.node(deck));
        for side in (0..4).filter(|&side| field.walk(deck, side).is_none()) {
            for other in field.column(node.cell + SIDES[side]) {
                let next = field.node(other);
                if self.poses.mover(next.pose) != Some(mover)
                    && next.is_safe()
                    && node.joins(&next, SIDES[side].as_vec2(), &field.walker)
                {
                    let edge = Edge::new(deck, other, Way::Step);
                    edges.extend([edge, edge.reversed(Way::Step)]);
                }
            }
        }
    }

    /// Joins a node on a mover to where it is at the mover's next poses, if the body has room for the whole way.
    fn ride(&self, deck: NodeId, mover: usize, sounder: &mut Sounder, rides: &mut Rides) {
        let thing = &self.logic.things()[mover];
        if thing.hinge.is_some() {
            return;
        }
        let pose = usize::from(self.field.node(deck).pose);
        let feet = self.field.feet(deck);
        for next in self.poses.of(mover) {
            let goes = self.poses.leads(thing, pose, next);
            let comes = self.poses.leads(thing, next, pose);
            if !goes && !comes {
                continue;
            }
            let travel = self.poses.all[next].offset - self.poses.all[pose].offset;
            let Some(end) = self.end_of_ride(feet, travel, next) else { continue };
            let end_feet = self.field.feet(end);
            if !sounder.has_room(feet, end_feet) {
                continue;
            }
            let blockers = self.movers_along(mover, feet, end_feet);
            let edge = Edge { needs: thing_id(mover), ..Edge::new(deck, end, Way::Ride) };
            for (edge, is_taken) in [(edge, goes), (edge.reversed(Way::Ride), comes)] {
                if is_taken && blockers.is_empty() {
                    rides.edges.push(edge);
                } else if is_taken {
                    rides.gated.push((edge, blockers.clone()));
                }
            }
        }
    }

    /// Where a rider stands once the mover has travelled to a pose: on it, or on a floor that it has sunk into.
    fn end_of_ride(&self, feet: Vec3, travel: Vec3, pose: usize) -> Option<NodeId> {
        let field = self.field;
        let end = feet + travel;
        let sinks = travel.y < 0.0 && travel.xz().length() < field.grid.cell;
        let mut best: Option<(NodeId, f32)> = None;
        for id in field.column(field.grid.cell_at(end)) {
            let node = field.node(id);
            let is_level = (node.y - end.y).abs() <= field.walker.step;
            let holds = match node.pose {
                FIXED => is_level || (sinks && (end.y..=feet.y).contains(&node.y)),
                other => usize::from(other) == pose && is_level,
            };
            if holds && best.is_none_or(|(_, highest)| node.y >= highest) {
                best = Some((id, node.y));
            }
        }
        best.map(|(id, _)| id).filter(|&id| field.is_safe(id))
    }

    /// The poses of other movers that a rider would meet. Those that travel with the rider's are no obstacle.
    fn movers_along(&self, mover: usize, from: Vec3, to: Vec3) -> InTheWay {
        let (field, things) = (self.field, self.logic.things());
        let travel = |thing: usize| things[thing].stops[things[thing].last_stop()] - things[thing].stops[0];
        let is_obstacle = |other: usize| other != mover && !travel(other).abs_diff_eq(travel(mover), 0.1);
        let parts = (from.xz().distance(to.xz()) / field.walker.radius.max(field.grid.cell)).ceil().max(1.0);
        let mut blockers = InTheWay::new();
        for part in 0..parts as u32 {
            let start = from.lerp(to, part as f32 / parts);
            let end = from.lerp(to, (part + 1) as f32 / parts);
            let knee = start.y.min(end.y) + field.walker.step;
            let head = start.y.max(end.y) + field.walker.height;
            for pose in field.poses_in(field.grid.cell_at(end), knee, head) {
                if self.poses.mover(pose).is_some_and(is_obstacle) && !blockers.contains(&pose) {
                    blockers.push(pose);
                }
            }
        }
        blockers
    }
}
