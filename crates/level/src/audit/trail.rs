//! A route as it is walked: pulled straight, and measured.

use std::{cell::OnceCell, ops::Range};

use glam::Vec3;

use crate::{
    Bounds, Kind, WalkGraph,
    field::NodeId,
    walk::{State, Way},
};

/// Points this much farther from something than the nearest are as good, in metres.
const AS_NEAR: f32 = 1.0;
/// A point this much higher or lower than the nearest is on another storey, and is not.
const STOREY: f32 = 2.0;
/// The treads that are passed over at once, when their box is far from what is looked for.
const BOXED: usize = 128;

#[derive(Debug, Clone, Copy)]
pub struct Tread {
    pub node: NodeId,
    pub position: Vec3,
    pub at: f32,
    /// Whether the route turns here.
    pub is_corner: bool,
    /// How it is arrived at.
    pub way: Way,
}

/// The way to one deed.
pub struct Leg {
    pub treads: Range<usize>,
    pub state: State,
    pub deed: usize,
}

pub struct Trail {
    /// One for each node that is passed.
    pub treads: Vec<Tread>,
    pub legs: Vec<Leg>,
    /// Around each few treads, once something has been looked for.
    boxes: OnceCell<Vec<Bounds>>,
}

impl Trail {
    pub fn new(graph: &WalkGraph, start: NodeId) -> Self {
        let first = Tread {
            node: start,
            position: graph.field.feet(start),
            at: 0.0,
            is_corner: true,
            way: Way::Step,
        };
        Self { treads: vec![first], legs: Vec::new(), boxes: OnceCell::new() }
    }

    fn last(&self) -> Tread {
        self.treads[self.treads.len() - 1]
    }

    pub fn length(&self) -> f32 {
        self.last().at
    }

    pub fn ends_at_an_exit(&self, graph: &WalkGraph) -> bool {
        self.legs.last().is_some_and(|leg| graph.level.things[leg.deed].kind == Kind::Exit)
    }

    /// Adds a path that begins where the trail ends.
    pub fn extend(&mut self, graph: &WalkGraph, state: &State, path: &[(NodeId, Way)], deed: usize) {
        let (first, mut from) = (self.treads.len() - 1, 0);
        self.boxes.take();
        while from + 1 < path.len() {
            let on_foot = from + path[from + 1..].iter().take_while(|(_, way)| *way == Way::Step).count();
            let is_straight = |&to: &usize| graph.is_straight(state, path[from].0, path[to].0, |_| {});
            // The farthest point in sight, tried at ever shorter distances.
            let mut tries = std::iter::successors(Some(on_foot), |&to| {
                (to > from + 1).then(|| to - 1 - (to - from) / 12)
            });
            let to = tries.find(is_straight).unwrap_or(from).max(from + 1);
            let mut nodes = Vec::new();
            if to > on_foot || !graph.is_straight(state, path[from].0, path[to].0, |id| nodes.push(id)) {
                nodes = vec![path[to].0];
            }
            // A played route may come back to a node that it has left.
            if !nodes.is_empty() {
                self.add_line(graph, &nodes, path[to].1);
            }
            from = to;
        }
        self.legs.push(Leg { treads: first..self.treads.len(), state: state.clone(), deed });
    }

    fn add_line(&mut self, graph: &WalkGraph, nodes: &[NodeId], way: Way) {
        let (start, end) = (self.last(), graph.field.feet(nodes[nodes.len() - 1]));
        let length = if way == Way::Teleport { 0.0 } else { start.position.distance(end) };
        for (i, &node) in nodes.iter().enumerate() {
            let (share, y) = ((i + 1) as f32 / nodes.len() as f32, graph.field.node(node).y);
            let line = start.position.lerp(end, share);
            // A line over a hill or a stair keeps a few points, so that it stays on the floor.
            let is_corner = i + 1 == nodes.len() || ((line.y - y).abs() > 0.3 && i % 6 == 0);
            self.treads.push(Tread {
                node,
                position: line.with_y(y),
                at: start.at + length * share,
                is_corner,
                way,
            });
        }
    }

    /// The nearest tread to a point. Of several passes on its storey that are as near, the first.
    pub fn nearest(&self, point: Vec3) -> Tread {
        let distance = |tread: &Tread| tread.position.distance_squared(point);
        let boxed = |treads: &[Tread]| Bounds::around(treads.iter().map(|tread| tread.position));
        let boxes = self.boxes.get_or_init(|| self.treads.chunks(BOXED).map(boxed).collect());
        let within = |limit: f32| {
            let is_near =
                move |around: &Bounds| point.clamp(around.min, around.max).distance_squared(point) <= limit;
            let near = boxes.iter().enumerate().filter(move |(_, around)| is_near(around));
            near.flat_map(|(index, _)| index * BOXED..self.treads.len().min((index + 1) * BOXED))
        };
        let at_most = self.treads.iter().step_by(BOXED).map(distance).fold(f32::MAX, f32::min);
        let by_distance = |a: &Tread, b: &Tread| distance(a).total_cmp(&distance(b));
        let best =
            within(at_most).map(|index| self.treads[index]).min_by(by_distance).unwrap_or(self.treads[0]);
        let limit = (distance(&best).sqrt() + AS_NEAR).powi(2);
        let is_as_near =
            |tread: &Tread| distance(tread) <= limit && (tread.position.y - best.position.y).abs() < STOREY;
        let first = within(limit).find(|&index| is_as_near(&self.treads[index])).unwrap_or(0);
        self.treads[first..].iter().copied().take_while(is_as_near).min_by(by_distance).unwrap_or(best)
    }

    pub fn position_at(&self, metres: f32) -> Vec3 {
        self.treads
            .get(self.treads.partition_point(|tread| tread.at < metres))
            .map_or(self.last().position, |tread| tread.position)
    }
}
