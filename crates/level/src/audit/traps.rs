//! Places that a player can get to, and can then neither finish nor die.

use glam::Vec3;

use super::{Finding, FindingKind, blockage};
use crate::{
    Bounds, Kind, WalkGraph,
    field::{Liquid, NodeId, RimKind, SIDES},
    metres,
    walk::{Edge, Way, ZoneId},
};

/// Less floor than this, in m², is a crack or a ledge, where the graph cannot tell that there is no way out.
const LEAST_AREA: f32 = 1.0;

/// One finding for each trap, at the way into it. Every door is taken to be open that ever can be.
pub fn findings(graph: &WalkGraph, exits: &[usize]) -> Vec<Finding> {
    if exits.is_empty() {
        return Vec::new();
    }
    let (zones, reached, state) = (&graph.zones.all, &graph.reach.zones, &graph.reach.state);
    let spots = exits.iter().flat_map(|&exit| &graph.zones.spots[exit]);
    let mut ends: Vec<ZoneId> =
        spots.filter(|(_, gate)| graph.is_open(state, *gate)).map(|&(zone, _)| zone).collect();
    ends.retain(|&zone| reached[zone]);
    let finishes = graph.leading_to(ends.clone(), reached, state);
    ends.extend((0..zones.len()).filter(|&zone| reached[zone] && !finishes[zone] && is_deadly(graph, zone)));
    let is_free = graph.leading_to(ends, reached, state);

    let mut entries: Vec<(ZoneId, &Edge)> = Vec::new();
    for from in (0..zones.len()).filter(|&from| finishes[from]) {
        for (to, edge) in &zones[from].ways {
            if reached[*to] && !is_free[*to] && graph.can_take(state, edge) {
                entries.push((*to, edge));
            }
        }
    }
    // The shortest way into a trap shows best where it is.
    let length = |edge: &Edge| graph.field.feet(edge.from).distance(graph.field.feet(edge.to));
    entries.sort_by(|a, b| length(a.1).total_cmp(&length(b.1)));

    let machinery = machinery(graph);
    let is_by_machinery = |&id: &NodeId| {
        let feet = Bounds::around([graph.field.feet(id)]).grown(Vec3::splat(graph.walker.step));
        machinery.iter().any(|bounds| bounds.overlaps(&feet))
    };
    let mut findings = Vec::new();
    let mut reported = graph.only(None);
    for (zone, edge) in entries {
        let mut trap = graph.only([zone]);
        graph.spread(&mut trap, state, |_, _| true);
        let members: Vec<ZoneId> = (0..zones.len()).filter(|&zone| trap[zone]).collect();
        let area =
            members.iter().map(|&zone| zones[zone].cells as f32).sum::<f32>() * graph.field.cell_area();
        let mut shore = members.iter().flat_map(|&zone| &zones[zone].shore);
        if area < LEAST_AREA || shore.any(is_by_machinery) || members.iter().any(|&zone| reported[zone]) {
            continue;
        }
        for &zone in &members {
            reported[zone] = true;
        }
        let feet = graph.field.feet(edge.to);
        let how = match edge.way {
            Way::Teleport => "is teleported",
            Way::Ride => "rides",
            Way::Throw => "is thrown",
            _ => "drops",
        };
        let message = format!(
            "a player who {how} here from {} is in {area:.0} m² with no way out and no way to die",
            metres(graph.field.feet(edge.from).round())
        );
        findings.push(
            Finding::new(FindingKind::Trap, "trap", feet, message)
                .with_causes(blockage::floor_under(graph, feet)),
        );
    }
    findings
}

/// The boxes in which movers, teleporters and jump pads are at work. The graph leaves time out, and so may put a player
/// there at a moment that never comes, as under a hatch that opens only as its pit's floor rises.
fn machinery(graph: &WalkGraph) -> Vec<Bounds> {
    let (things, state) = (&graph.level.things, &graph.reach.state);
    let mut boxes = Vec::new();
    for (id, thing) in things.iter().enumerate() {
        if thing.kind == Kind::JumpPad || (thing.kind == Kind::Teleporter && state.works[id]) {
            boxes.push(thing.volume.bounds());
        } else if state.works[id] && thing.stops.iter().any(|stop| stop.y != thing.stops[0].y) {
            boxes.extend(graph.poses.all[graph.poses.of(id)].iter().map(|placing| placing.bounds));
        }
    }
    boxes
}

/// Whether a player in a zone can die: in slime, in lava beside it, or by a fall that is deeper than any drop.
pub fn is_deadly(graph: &WalkGraph, zone: ZoneId) -> bool {
    let field = &graph.field;
    let zone = &graph.zones.all[zone];
    let is_lava = |id: NodeId| field.node(id).liquid == Liquid::Lava;
    let is_over_an_abyss = |id: NodeId, side: usize| {
        let node = field.node(id);
        let beyond = field.column(node.cell + SIDES[side] * (field.width + 1)).map(|other| field.node(other));
        let mut catches =
            beyond.filter(|other| other.y > node.y - graph.walker.deepest_drop() && other.ceiling > node.y);
        field.rim(id, side).is_some_and(|rim| rim.kind == RimKind::Ledge) && catches.next().is_none()
    };
    let is_by_death = |&id: &NodeId| {
        let reach = Bounds::body(field.feet(id), graph.walker.radius + field.grid.cell, graph.walker.height);
        let mut hazards = graph.poses.hazards.iter().map(|&pose| &graph.poses.all[usize::from(pose)]);
        field.links(id).any(is_lava)
            || graph.edges_from(id).any(|edge| is_lava(edge.to))
            || (0..4).any(|side| is_over_an_abyss(id, side))
            || hazards.any(|hazard| hazard.bounds.overlaps(&reach.grown(Vec3::Y * graph.walker.jump)))
    };
    zone.terms.liquid == Liquid::Slime || zone.shore.iter().any(is_by_death)
}
