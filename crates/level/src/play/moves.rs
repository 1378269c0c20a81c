//! A path over the walk graph's nodes, as the few moves that a player would make.

use glam::{Vec3, Vec3Swizzles};
use setpiece::logic::ThingId;

use crate::{
    Bounds, Kind, WalkGraph,
    field::NodeId,
    walk::{Edge, State, Way},
};

/// A straight walk is no longer than this many metres, so that a failure costs little and is placed well.
const LONGEST_WALK: f32 = 6.0;

/// One thing for the player to do.
#[derive(Debug, Clone)]
pub struct Move {
    pub from: NodeId,
    pub to: NodeId,
    pub action: Action,
    /// The floor that a walk passes over, or the two ends of anything else.
    pub nodes: Vec<NodeId>,
    /// The edges of the graph that it takes.
    pub edges: Vec<Edge>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Action {
    Walk,
    /// A jump, a drop, a vault, a mantle, or a swim up onto a ledge.
    Leap,
    Ride(ThingId),
    Climb(ThingId),
    Teleport(ThingId),
    Throw(ThingId),
    Touch(ThingId),
    Shoot(ThingId),
}

impl Move {
    pub fn way(&self) -> Way {
        self.edges.last().map_or(Way::Step, |edge| edge.way)
    }

    fn walk(nodes: Vec<NodeId>) -> Self {
        Self { from: nodes[0], to: nodes[nodes.len() - 1], action: Action::Walk, nodes, edges: Vec::new() }
    }
}

/// The moves along a path, and then the one that sets a thing off. They end early at a teleporter.
pub fn along(graph: &WalkGraph, state: &State, path: &[(NodeId, Way)], deed: ThingId) -> Vec<Move> {
    // The player is near the first node, and not on it.
    let mut moves = vec![Move::walk(vec![path[0].0])];
    let mut index = 0;
    while index + 1 < path.len() {
        let (from, (to, way)) = (path[index].0, path[index + 1]);
        let mut edges = graph.edges_from(from);
        let edge = edges.find(|edge| edge.to == to && edge.way == way && graph.can_take(state, edge));
        let Some(&edge) = edge else {
            let (walk, end) = longest_walk(graph, state, path, index);
            moves.push(walk);
            index = end;
            continue;
        };
        add_edge(graph, &mut moves, edge);
        if way == Way::Teleport {
            return moves;
        }
        index += 1;
    }
    let spot = path[path.len() - 1].0;
    let action = match &graph.level.things[deed] {
        thing if thing.kind == Kind::Teleporter => Action::Teleport(deed),
        thing if thing.is_shootable() => Action::Shoot(deed),
        _ => Action::Touch(deed),
    };
    moves.push(Move { from: spot, to: spot, action, nodes: vec![spot], edges: Vec::new() });
    moves
}

/// The straight walk from one node of a path that gets farthest along it, and the index that it gets to.
fn longest_walk(graph: &WalkGraph, state: &State, path: &[(NodeId, Way)], first: usize) -> (Move, usize) {
    let most = (LONGEST_WALK / graph.field.grid.cell) as usize;
    let pose = graph.field.node(path[first].0).pose;
    let is_on_foot = |(id, way): &&(NodeId, Way)| *way == Way::Step && graph.field.node(*id).pose == pose;
    let mut last = first + path[first + 1..].iter().take(most).take_while(is_on_foot).count();
    while last > first + 1 {
        let mut nodes = vec![path[first].0];
        let is_straight = graph.is_straight(state, path[first].0, path[last].0, |id| nodes.push(id));
        if is_straight && !nodes[1..].iter().any(|id| state.lessons.nodes.contains(id)) {
            return (Move::walk(nodes), last);
        }
        last -= 1 + (last - first) / 12;
    }
    (Move::walk(vec![path[first].0, path[first + 1].0]), first + 1)
}

fn add_edge(graph: &WalkGraph, moves: &mut Vec<Move>, edge: Edge) {
    let field = &graph.field;
    let needed = edge.needs.map(|thing| thing.get() as ThingId);
    let action = match (edge.way, needed) {
        (Way::Step, _) => Action::Walk,
        (Way::Ride, Some(mover)) => Action::Ride(mover),
        (Way::Teleport, Some(teleporter)) => Action::Teleport(teleporter),
        (Way::Climb, _) => {
            nearest(graph, Kind::Ladder, field.feet(edge.from)).map_or(Action::Leap, Action::Climb)
        }
        (Way::Throw, _) => {
            nearest(graph, Kind::JumpPad, field.feet(edge.from)).map_or(Action::Leap, Action::Throw)
        }
        _ => Action::Leap,
    };
    let mut new =
        Move { from: edge.from, to: edge.to, action, nodes: vec![edge.from, edge.to], edges: vec![edge] };
    match action {
        Action::Ride(mover) => {
            // A mover does not wait at the poses between its stops, so rides and the steps among them are one ride.
            let is_aboard = |id: NodeId| graph.poses.mover(field.node(id).pose) == Some(mover);
            let steps = moves
                .iter()
                .rev()
                .take_while(|step| step.action == Action::Walk && is_aboard(step.from))
                .count();
            let before = moves.len().saturating_sub(steps + 1);
            if moves[before].action == action && is_aboard(moves[before].to) {
                moves.truncate(before + 1);
                let earlier = moves.remove(before);
                new.from = earlier.from;
                new.nodes[0] = earlier.from;
                new.edges.splice(0..0, earlier.edges);
            }
        }
        Action::Throw(pad) => {
            // The pad throws as soon as it is touched, so the throw begins where the walk comes to it.
            let volume = &graph.level.things[pad].volume;
            let reach = graph.walker.radius + field.grid.cell;
            let is_on_pad =
                |id: &NodeId| volume.touches(&Bounds::body(field.feet(*id), reach, graph.walker.height));
            while let Some(mut walk) = moves.pop_if(|walk| walk.action == Action::Walk && is_on_pad(&walk.to))
            {
                walk.nodes.truncate(walk.nodes.iter().position(is_on_pad).unwrap_or(0));
                new.from = walk.nodes.last().copied().unwrap_or(walk.from);
                if !walk.nodes.is_empty() {
                    moves.push(Move::walk(walk.nodes));
                    break;
                }
            }
        }
        _ => {}
    }
    moves.push(new);
}

/// The thing of a kind whose volume is nearest to some feet.
fn nearest(graph: &WalkGraph, kind: Kind, feet: Vec3) -> Option<ThingId> {
    let things = &graph.level.things;
    let distance = |&id: &ThingId| {
        let gap = things[id].volume.bounds().nearest(feet) - feet;
        gap.xz().length() + gap.y.abs() / 2.0
    };
    (0..things.len()).filter(|&id| things[id].kind == kind).min_by(|a, b| distance(a).total_cmp(&distance(b)))
}
