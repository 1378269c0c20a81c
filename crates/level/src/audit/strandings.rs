//! One-way moves after which a player who has passed a key or a button by cannot finish.

use glam::Vec3;
use setpiece::world::{Capsule, Filter, Purpose, SurfaceId, World};

use super::{Cause, Finding, FindingKind, logic::describe, trail::Trail, traps::is_deadly};
use crate::{
    Collision, Kind, WalkGraph,
    walk::{Edge, State, Way, ZoneId},
};

/// A drop is tried at so many places between its two ends.
const DROP_SAMPLES: u32 = 8;
/// The surface that a level's own triangles are.
const FIXED_GEOMETRY: SurfaceId = SurfaceId(0);

/// One finding for each such move, with all that must be done before it.
pub fn findings(graph: &WalkGraph, exits: &[usize], route: &Trail) -> Vec<Finding> {
    let on_the_route = graph.only(route.treads.iter().filter_map(|tread| graph.zones.of(tread.node)));
    let mut drops: Vec<Stranding> = Vec::new();
    for &deed in &graph.reach.deeds {
        if !matches!(graph.level.things[deed].kind, Kind::Key | Kind::Button) {
            continue;
        }
        for stranding in strandings(graph, exits, deed) {
            match drops
                .iter_mut()
                .find(|known| graph.zones.of(known.edge.to) == graph.zones.of(stranding.edge.to))
            {
                Some(known) => known.deeds.push(deed),
                None => drops.push(stranding),
            }
        }
    }
    // A fall beside lava, where the route does not go, is a death like any other.
    drops.retain(|stranding| {
        let zones = || (0..on_the_route.len()).filter(|&zone| stranding.trapped[zone]);
        zones().any(|zone| on_the_route[zone]) || !zones().any(|zone| is_deadly(graph, zone))
    });
    drops.iter().map(|stranding| stranding.finding(graph)).collect()
}

/// Whether the body gets from one zone down to another, past the movers that stand still. The graph knows movers only
/// to the nearest cell, and so may drop the player through a grate.
fn fits_past_movers(graph: &WalkGraph, state: &State, from: ZoneId, to: ZoneId) -> bool {
    let (field, walker) = (&graph.field, &graph.walker);
    let fits = |edge: &Edge| {
        let (top, bottom) = (field.feet(edge.from), field.feet(edge.to));
        let mut is_by_a_mover = false;
        for sample in 0..=DROP_SAMPLES {
            let feet = top.lerp(bottom, sample as f32 / DROP_SAMPLES as f32).with_y(top.y + walker.step);
            let body = Capsule::upright(feet, walker.radius, walker.lowest() - walker.step);
            let fall = |filter: Filter| graph.collision().cast(body, Vec3::NEG_Y, top.y - bottom.y, filter);
            if fall(Purpose::Moving.into()).is_none() {
                return true;
            }
            let mover =
                fall(Purpose::Moving.but(FIXED_GEOMETRY)).and_then(|hit| Collision::thing_of(hit.surface));
            is_by_a_mover |= mover.is_some_and(|mover| !state.works[mover] && !state.gone[mover]);
        }
        !is_by_a_mover
    };
    let ways =
        graph.zones.all[from].ways.iter().filter(|(zone, edge)| *zone == to && graph.can_take(state, edge));
    let is_between =
        |edge: &&Edge| graph.zones.of(edge.to) == Some(to) && graph.zones.of(edge.from) == Some(from);
    ways.clone().any(|(_, edge)| {
        edge.way != Way::Leap || field.feet(edge.to).y >= field.feet(edge.from).y || fits(edge)
    }) || graph.edges.iter().filter(is_between).any(|edge| graph.can_take(state, edge) && fits(edge))
}

fn after(graph: &WalkGraph, state: &State, deed: usize) -> State {
    let mut state = state.clone();
    graph.logic.foresee(&mut state, deed);
    state
}

/// A one-way move, and what a player must have done before they make it.
struct Stranding {
    edge: Edge,
    deeds: Vec<usize>,
    /// For each zone, whether it is beyond the move.
    trapped: Vec<bool>,
}

impl Stranding {
    fn finding(&self, graph: &WalkGraph) -> Finding {
        let thing = &graph.level.things[self.deeds[0]];
        let how = if self.edge.way == Way::Teleport { "teleporter" } else { "drop" };
        let mut message = format!("a one-way {how} strands a player who has passed by {}", describe(thing));
        if self.deeds.len() > 1 {
            message += &format!(", or any of {} more", self.deeds.len() - 1);
        }
        Finding::new(FindingKind::SoftLock, &thing.name, graph.field.feet(self.edge.from), message)
            .with_causes(self.deeds.iter().map(|&deed| Cause::of(graph.level, deed)))
    }
}

/// The one-way moves after which a player who skipped a deed cannot finish, and one who did it can.
fn strandings(graph: &WalkGraph, exits: &[usize], deed: usize) -> Vec<Stranding> {
    let without = graph.explore(graph.only(graph.start_zones()), graph.fresh.clone(), |thing| thing != deed);
    let (zones, state, with) = (&graph.zones.all, &without.state, after(graph, &without.state, deed));
    let ways = |from: ZoneId| {
        zones[from].ways.iter().filter(|(to, edge)| without.zones[*to] && graph.can_take(state, edge))
    };
    let spots = exits.iter().chain([&deed]).flat_map(|&thing| &graph.zones.spots[thing]);
    let ends = spots.filter(|(zone, gate)| without.zones[*zone] && graph.is_open(state, *gate));
    let safe = graph.leading_to(ends.map(|spot| spot.0).collect(), &without.zones, state);
    let (mut findings, mut reported) = (Vec::new(), graph.only(None));
    for (to, edge) in (0..zones.len()).filter(|&from| safe[from]).flat_map(ways).filter(|(to, _)| !safe[*to])
    {
        let mut trapped = graph.only([*to]);
        graph.spread(&mut trapped, state, |_, _| true);
        if trapped.iter().zip(&reported).any(|(a, b)| *a && *b) {
            continue;
        }
        let saved = graph.explore(graph.only([*to]), with.clone(), |_| true);
        if exits.iter().any(|&exit| graph.gets_at(&saved.zones, &saved.state, exit))
            && graph.zones.of(edge.from).is_some_and(|from| fits_past_movers(graph, state, from, *to))
        {
            for (known, &new) in reported.iter_mut().zip(&trapped) {
                *known |= new;
            }
            findings.push(Stranding { edge: *edge, deeds: vec![deed], trapped });
        }
    }
    findings
}
