//! Where on the walk graph the player is.

use glam::{Vec3, Vec3Swizzles};

use crate::{
    Bounds, WalkGraph,
    field::NodeId,
    play::{
        Playthrough,
        controls::{is_clear, place_of, swims},
    },
    walk::State,
};

/// Metres from the player within which the node that they are on is looked for.
pub const REACH: f32 = 1.5;

/// The node that the player is on, or can step or sink to.
pub fn footing(graph: &WalkGraph, game: &Playthrough, state: &State) -> Option<NodeId> {
    let feet = game.player().character.feet();
    let highest = graph.walker.step + graph.walker.radius;
    let deepest = if swims(game) { f32::MAX } else { highest };
    let fixed = graph.field.under(&Bounds::body(feet, REACH, 0.0)).filter(|&id| graph.field.is_fixed(id));
    let mut ranked = Vec::new();
    for id in fixed.chain(decks(graph, game, state, deepest)) {
        let gap = place_of(graph, game, id) - feet;
        let is_open = graph
            .zones
            .of(id)
            .is_some_and(|zone| graph.can_enter(state, zone) && !graph.zones.all[zone].sink);
        if is_open && (-deepest..highest).contains(&gap.y) && !state.lessons.nodes.contains(&id) {
            ranked.push((gap.xz().length() + gap.y.abs().min(1.0), id));
        }
    }
    ranked.sort_by(|a, b| a.0.total_cmp(&b.0));
    let chest = Vec3::Y * graph.walker.lowest() * 0.6;
    ranked
        .into_iter()
        .map(|(_, id)| id)
        .find(|&id| is_clear(game, feet + chest, place_of(graph, game, id) + chest))
}

/// The nodes near the player that are on movers, each mover at the pose that it is nearest to.
fn decks(graph: &WalkGraph, game: &Playthrough, state: &State, deepest: f32) -> Vec<NodeId> {
    let feet = game.player().character.feet();
    let below = Bounds::around([feet, feet - Vec3::Y * deepest]).grown(Vec3::splat(REACH));
    let mut nodes = Vec::new();
    for (mover, thing) in graph.level.things.iter().enumerate() {
        if graph.poses.of(mover).is_empty() || !game.logic().bounds(game.state(), mover).overlaps(&below) {
            continue;
        }
        let mut pose = usize::from(graph.resting_pose(state, mover));
        let mut feet_at_pose = feet;
        if state.works[mover] && thing.hinge.is_none() {
            let offset = game.logic().placement(game.state(), mover).position;
            let distance = |pose: &usize| graph.poses.all[*pose].offset.distance(offset);
            pose = graph.poses.of(mover).min_by(|a, b| distance(a).total_cmp(&distance(b))).unwrap_or(pose);
            feet_at_pose += graph.poses.all[pose].offset - offset;
        }
        let near = graph.field.under(&Bounds::body(feet_at_pose, REACH, 0.0));
        nodes.extend(near.filter(|&id| usize::from(graph.field.node(id).pose) == pose));
    }
    nodes
}
