//! Shortest ways over the nodes of the walk graph.

use std::{cell::OnceCell, f32::consts::SQRT_2};

use glam::Vec3Swizzles;

use super::{State, WalkGraph, Way, queue::Queue};
use crate::{
    Kind,
    field::{Liquid, NONE, NodeId, Pose, SIDES},
};

/// A metre of slime, of a secret, or of a race with a closing door is worth walking this far round.
const SHUNNED: f32 = 20.0;
/// Metres of walking that a player would rather do than make one jump.
const JUMP_RISK: f32 = 3.0;

/// Dijkstra's search, with its memory kept from one run to the next.
pub struct Search<'a> {
    graph: &'a WalkGraph<'a>,
    costs: Vec<f32>,
    came_from: Vec<(NodeId, Way)>,
    touched: Vec<NodeId>,
    has_edges: Vec<bool>,
    queue: Queue,
}

/// What a search is for.
#[derive(Clone, Copy, PartialEq)]
pub enum Errand {
    /// Getting somewhere by any means, and by the way that a player would choose.
    Travel,
    /// Stepping aside and back: steps and small hops, for at most so many metres.
    Fetch(f32),
}

impl<'a> Search<'a> {
    pub fn new(graph: &'a WalkGraph<'a>) -> Self {
        let count = graph.field.ids().len();
        let mut has_edges = vec![false; count];
        graph.edges.iter().for_each(|edge| has_edges[edge.from as usize] = true);
        Self {
            graph,
            costs: vec![f32::INFINITY; count],
            came_from: vec![(NONE, Way::Step); count],
            touched: Vec::new(),
            has_edges,
            queue: Queue::new(graph.field.grid.cell),
        }
    }

    /// Spreads from some nodes until it meets one that is a goal.
    pub fn run(
        &mut self,
        from: &[NodeId],
        state: &State,
        errand: Errand,
        mut is_goal: impl FnMut(NodeId) -> bool,
    ) -> Option<NodeId> {
        let (graph, field) = (self.graph, &self.graph.field);
        self.touched.drain(..).for_each(|id| self.costs[id as usize] = f32::INFINITY);
        let weights = vec![OnceCell::new(); graph.zones.all.len()];
        let of_zone = |zone: usize| *weights[zone].get_or_init(|| graph.weight(state, zone, errand));
        let limit = if let Errand::Fetch(metres) = errand { metres } else { f32::MAX };
        self.queue.clear();
        // Nothing is cheaper than this, so no way leads onto such a node.
        for &shunned in state.lessons.nodes.iter().filter(|shunned| !from.contains(shunned)) {
            self.costs[shunned as usize] = f32::NEG_INFINITY;
            self.touched.push(shunned);
        }
        from.iter().for_each(|&id| self.offer(id, 0.0, (NONE, Way::Step)));
        while let Some((cost, id)) = self.queue.pop() {
            if cost > self.costs[id as usize] {
                continue;
            }
            if is_goal(id) {
                return Some(id);
            }
            let weight = |id: NodeId| graph.zones.of(id).map_or(f32::INFINITY, of_zone);
            let is_sink = graph.zones.of(id).is_some_and(|zone| graph.zones.all[zone].sink);
            for side in (0..4).filter(|_| !is_sink) {
                // Whatever lies beyond a node that is already settled is nearer by way of that node.
                let is_open = |&next: &NodeId| self.cost(next) >= cost && weight(next).is_finite();
                let Some(next) = field.walk(id, side).filter(is_open) else { continue };
                let mut step = |to: NodeId, cells: f32| {
                    let metres = field.grid.cell * cells;
                    // No weight is below 1.
                    if cost + metres < self.cost(to) {
                        let cost = cost + metres * weight(to);
                        if cost <= limit {
                            self.offer(to, cost, (id, Way::Step));
                        }
                    }
                };
                step(next, 1.0);
                for turn in [1, 3] {
                    field.walk(next, (side + turn) % 4).into_iter().for_each(|to| step(to, SQRT_2));
                }
            }
            let edges = self.has_edges[id as usize].then(|| graph.edges_from(id)).into_iter().flatten();
            for edge in
                edges.filter(|edge| (!is_sink || edge.way == Way::Teleport) && graph.can_take(state, edge))
            {
                if state.lessons.edges.contains(&(edge.from, edge.to)) {
                    continue;
                }
                let offset = field.feet(edge.to) - field.feet(id);
                let is_hop = matches!(edge.way, Way::Step | Way::Leap)
                    && offset.y.abs() <= field.walker.jump.max(field.walker.step);
                let metres = match (errand, edge.way) {
                    (Errand::Fetch(_), _) if is_hop => offset.xz().length(),
                    (Errand::Fetch(_), _) => continue,
                    (_, Way::Teleport) => 1.0,
                    (_, Way::Leap) => 2.0 * offset.xz().length() + offset.y.abs() / 2.0 + JUMP_RISK,
                    (_, Way::Vault | Way::Mantle) => offset.length() + JUMP_RISK,
                    // A bridge that slides is easier to walk along than to catch.
                    (_, Way::Ride) => offset.length() + offset.xz().length(),
                    _ => offset.length(),
                };
                let cost = cost + (metres + 0.01) * weight(edge.to);
                if cost <= limit {
                    self.offer(edge.to, cost, (id, edge.way));
                }
            }
        }
        None
    }

    fn offer(&mut self, id: NodeId, cost: f32, from: (NodeId, Way)) {
        let known = &mut self.costs[id as usize];
        if cost < *known {
            if known.is_infinite() {
                self.touched.push(id);
            }
            (*known, self.came_from[id as usize]) = (cost, from);
            self.queue.push(cost, id);
        }
    }

    /// Infinite where the last run did not get to.
    pub fn cost(&self, id: NodeId) -> f32 {
        self.costs[id as usize]
    }

    /// The way that the last run found to a node: each node on it, and how that is arrived at.
    pub fn path(&self, to: NodeId) -> Vec<(NodeId, Way)> {
        let back = std::iter::successors(Some(to), |&id| {
            Some(self.came_from[id as usize].0).filter(|&from| from != NONE)
        });
        let mut path: Vec<_> = back.map(|id| (id, self.came_from[id as usize].1)).collect();
        path.reverse();
        path
    }
}

impl WalkGraph<'_> {
    /// What a metre in a zone costs. Infinite where the player cannot be.
    fn weight(&self, state: &State, zone: usize, errand: Errand) -> f32 {
        let terms = self.zones.all[zone].terms;
        let is_stale = |pose: Pose| self.has_left_for_good(state, pose) == Some(true);
        let is_taken = |&pose: &Pose| self.has_left_for_good(state, pose) == Some(false);
        let is_past = is_stale(terms.pose) || self.gates.poses(terms.gate).iter().any(is_taken);
        let is_shunned = is_past || self.secrets[zone].is_some() || terms.liquid == Liquid::Slime;
        match self.can_enter(state, zone) {
            true if is_shunned && errand == Errand::Travel => SHUNNED,
            true => 1.0,
            false => f32::INFINITY,
        }
    }

    /// For a pose of a door that has moved and will not move back: whether it is one that the door has left.
    fn has_left_for_good(&self, state: &State, pose: Pose) -> Option<bool> {
        let stays = |&mover: &usize| {
            self.level.things[mover].kind == Kind::Door && !self.level.things[mover].repeats()
        };
        let door = self.poses.mover(pose).filter(stays).filter(|&door| state.done[door])?;
        Some(usize::from(pose) + 1 != self.poses.of(door).end)
    }

    /// Whether a straight line can be walked between two nodes, over nothing worse than they are on.
    pub(crate) fn is_straight(
        &self,
        state: &State,
        from: NodeId,
        to: NodeId,
        mut passes: impl FnMut(NodeId),
    ) -> bool {
        let weight = |zone: usize| {
            if self.zones.all[zone].sink { f32::INFINITY } else { self.weight(state, zone, Errand::Travel) }
        };
        let ends = [from, to].map(|id| self.zones.of(id));
        let worst = ends
            .into_iter()
            .flatten()
            .map(|zone| self.weight(state, zone, Errand::Travel))
            .fold(1.0, f32::max);
        let (origin, whole) =
            (self.field.node(from).cell, self.field.node(to).cell - self.field.node(from).cell);
        let mut at = from;
        for _ in 0..whole.abs().element_sum() {
            let done = (self.field.node(at).cell - origin).abs().as_i64vec2();
            let along_z =
                (2 * done.x + 1) * i64::from(whole.y.abs()) > (2 * done.y + 1) * i64::from(whole.x.abs());
            let side = usize::from(along_z) + if SIDES[usize::from(along_z)].dot(whole) < 0 { 2 } else { 0 };
            let allowed = |next: &NodeId| {
                self.zones.of(*next).is_some_and(|zone| ends.contains(&Some(zone)) || weight(zone) <= worst)
            };
            let Some(next) = self.field.walk(at, side).filter(allowed) else { return false };
            at = next;
            passes(at);
        }
        at == to
    }
}
