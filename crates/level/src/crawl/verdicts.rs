//! Judges each node of the floor as reached or missed by a crawler, and gathers the missed ones into places.

use std::collections::VecDeque;

use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::{CoverageOptions, reach::Reach};
use crate::{
    Bounds, Kind, WalkGraph,
    field::{Field, NodeId},
    walk::nearest,
};

/// What is known of a node.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Verdict {
    Unchecked,
    Reached,
    Missed,
}

/// The verdict on each node that is checked and that the player can stand on.
pub fn judge(
    graph: &WalkGraph,
    reaches: &[Reach],
    is_checked: impl Fn(NodeId) -> bool + Sync,
) -> Vec<Verdict> {
    // The floor that a lift rests on is free only while the lift is away.
    let lifts = graph.level.things.iter().filter(|thing| matches!(thing.kind, Kind::Lift | Kind::Train));
    let lifts: Vec<Bounds> = lifts.map(|lift| lift.bounds().moved(lift.placement_at(0).position)).collect();
    let verdict = |id: NodeId| {
        if !graph.field.is_safe(id) || !is_checked(id) {
            return Verdict::Unchecked;
        }
        let feet = graph.field.feet(id);
        let body = Bounds::body(feet, 0.0, graph.walker.height);
        if reaches.iter().any(|reach| reach.includes(feet)) {
            Verdict::Reached
        } else if lifts.iter().any(|lift| lift.overlaps(&body)) {
            Verdict::Unchecked
        } else {
            Verdict::Missed
        }
    };
    graph.field.ids().into_par_iter().map(verdict).collect()
}

/// Sends the crawler to the middle of each missed place that may be large enough to list. It slides round corners that no
/// straight way from a crumb passes. Where it arrives, the floor around it is reached, and what is left is tried again.
pub fn confirm(
    field: &Field,
    verdicts: &mut [Verdict],
    reaches: &[Reach],
    options: &CoverageOptions,
    is_checked: impl Fn(NodeId) -> bool,
) {
    let mut tried = FxHashSet::default();
    loop {
        let depths = depths(field, verdicts);
        let mut extended = verdicts.to_vec();
        extend_to_the_walls(field, &mut extended, &is_checked);
        let mut trials = Vec::new();
        for nodes in missed_places(field, &extended) {
            let goal = innermost(field, &nodes, &depths);
            // A place's mesh runs on to the walls, and so is somewhat larger than its cells.
            if 2.0 * nodes.len() as f32 * field.cell_area() >= options.min_area && tried.insert(goal) {
                trials.push((goal, nodes));
            }
        }
        if trials.is_empty() {
            return;
        }
        let reached_in = |(goal, nodes): (NodeId, Vec<NodeId>)| {
            for reach in reaches {
                if let Some(centre) = reach.send(options.from, field.feet(goal)) {
                    return nodes
                        .into_iter()
                        .filter(|&id| id == goal || reach.leads(centre, field.feet(id)))
                        .collect();
                }
            }
            Vec::new()
        };
        let reached: Vec<NodeId> = trials.into_par_iter().flat_map_iter(reached_in).collect();
        for id in reached {
            verdicts[id as usize] = Verdict::Reached;
        }
    }
}

/// Gives the floor by the walls, where the player's middle cannot be, the verdict of the nearest floor that has one.
pub fn extend_to_the_walls(field: &Field, verdicts: &mut [Verdict], is_checked: impl Fn(NodeId) -> bool) {
    let mut queue: VecDeque<NodeId> =
        field.ids().filter(|&id| verdicts[id as usize] != Verdict::Unchecked).collect();
    while let Some(id) = queue.pop_front() {
        for next in field.links(id) {
            if verdicts[next as usize] == Verdict::Unchecked && is_checked(next) {
                verdicts[next as usize] = verdicts[id as usize];
                queue.push_back(next);
            }
        }
    }
}

/// For each missed node, how many cells it lies from the edge of the missed floor, counted from 1. Others have 0.
pub fn depths(field: &Field, verdicts: &[Verdict]) -> Vec<u32> {
    let is_missed = |id: NodeId| verdicts[id as usize] == Verdict::Missed;
    let mut depths = vec![0; verdicts.len()];
    let mut queue = VecDeque::new();
    for id in field.ids().filter(|&id| is_missed(id)) {
        if field.links(id).filter(|&next| is_missed(next)).count() < 4 {
            depths[id as usize] = 1;
            queue.push_back(id);
        }
    }
    while let Some(id) = queue.pop_front() {
        for next in field.links(id) {
            if is_missed(next) && depths[next as usize] == 0 {
                depths[next as usize] = depths[id as usize] + 1;
                queue.push_back(next);
            }
        }
    }
    depths
}

/// The nodes of each connected piece of missed floor.
pub fn missed_places(field: &Field, verdicts: &[Verdict]) -> Vec<Vec<NodeId>> {
    let mut is_left: Vec<bool> = verdicts.iter().map(|&verdict| verdict == Verdict::Missed).collect();
    let mut places = Vec::new();
    for first in field.ids() {
        if !is_left[first as usize] {
            continue;
        }
        let mut nodes = Vec::new();
        let mut stack = vec![first];
        while let Some(id) = stack.pop() {
            if is_left[id as usize] {
                is_left[id as usize] = false;
                nodes.push(id);
                stack.extend(field.links(id));
            }
        }
        places.push(nodes);
    }
    places
}

/// The deepest node of a place. Of several, as along a corridor, it is the one nearest to the place's middle.
pub fn innermost(field: &Field, nodes: &[NodeId], depths: &[u32]) -> NodeId {
    let middle = Bounds::around(nodes.iter().map(|&id| field.feet(id))).centre();
    let greatest = nodes.iter().map(|&id| depths[id as usize]).max().unwrap_or(0);
    let deepest = nodes.iter().copied().filter(|&id| depths[id as usize] == greatest);
    nearest(field, deepest, middle).unwrap_or(nodes[0])
}
