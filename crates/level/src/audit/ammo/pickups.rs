//! The pickups that a route passes: those that lie on its way, and those in plain sight of it.

use glam::{Vec3, Vec3Swizzles};
use rustc_hash::FxHashMap;

use crate::{
    Bounds, Kind, WalkGraph,
    audit::{
        Rules,
        trail::{Leg, Trail, Tread},
    },
    field::NodeId,
    walk::{Errand, Search, Sight},
};

/// A path along the grid is at most this many times as long as the straight line.
const DETOUR: f32 = 1.083;
/// The player looks at a pickup from one tread in so many.
const TREADS_BETWEEN_LOOKS: usize = 4;

/// One chance to take a pickup. A route that doubles back may give several.
#[derive(Debug, Clone, Copy)]
pub struct Pass {
    pub pickup: usize,
    /// Metres along the route.
    pub at: f32,
    /// Metres on foot from the route.
    pub aside: f32,
}

/// Every pass by a pickup that holds a weapon or ammo, in order.
pub fn passes(graph: &WalkGraph, sight: &Sight, rules: &Rules, trail: &Trail) -> Vec<Pass> {
    let things = &graph.level.things;
    let is_supply = |&id: &usize| {
        let pickup = rules.pickups.get(&things[id].class).filter(|_| things[id].kind == Kind::Pickup);
        pickup.is_some_and(|pickup| pickup.weapon.is_some() || !pickup.ammo.is_empty())
    };
    let supplies: Vec<usize> = (0..things.len()).filter(is_supply).collect();
    let farthest = rules.supply_reach.max(rules.plain_sight);
    let mut search = Search::new(graph);
    let mut passes = Vec::new();
    for leg in &trail.legs {
        let treads = &trail.treads[leg.treads.clone()];
        let around = Bounds::around(treads.iter().map(|tread| tread.position)).grown(Vec3::splat(farthest));
        let mut near = Vec::new();
        for &pickup in &supplies {
            if pickup == leg.deed {
                passes.push(Pass { pickup, at: treads[treads.len() - 1].at, aside: 0.0 });
            } else if around.overlaps(&things[pickup].bounds())
                && !leg.state.done[pickup]
                && !graph.is_secret(pickup)
            {
                near.push(pickup);
            }
        }
        if near.is_empty() {
            continue;
        }
        let nodes: Vec<NodeId> = treads.iter().map(|tread| tread.node).collect();
        search.run(&nodes, &leg.state, Errand::Fetch(farthest * DETOUR), |_| false);
        for pickup in near {
            let Some(pass) = nearest_pass(graph, &search, treads, pickup) else { continue };
            let is_in_plain_sight =
                || pass.aside <= farthest && is_seen(graph, sight, leg, treads, pickup, farthest);
            if pass.aside <= rules.supply_reach || is_in_plain_sight() {
                passes.push(pass);
            }
        }
    }
    passes.sort_by(|a, b| a.at.total_cmp(&b.at));
    passes
}

/// Where some treads come nearest to a pickup on foot, by a search that has spread from all of them.
fn nearest_pass(graph: &WalkGraph, search: &Search, treads: &[Tread], pickup: usize) -> Option<Pass> {
    let place = graph.level.things[pickup].position.xz();
    let last_stretch = |node: NodeId| graph.field.feet(node).xz().distance(place);
    let spots =
        graph.spots[pickup].iter().map(|spot| spot.node).filter(|&node| search.cost(node).is_finite());
    let spot = spots.min_by(|&a, &b| last_stretch(a).total_cmp(&last_stretch(b)))?;
    let (from, _) = search.path(spot)[0];
    let tread = treads.iter().find(|tread| tread.node == from)?;
    let on_foot = search.cost(spot) / DETOUR + last_stretch(spot);
    Some(Pass { pickup, at: tread.at, aside: on_foot.max(tread.position.xz().distance(place)) })
}

fn is_seen(graph: &WalkGraph, sight: &Sight, leg: &Leg, treads: &[Tread], pickup: usize, range: f32) -> bool {
    let aim = graph.level.things[pickup].bounds().centre();
    treads.iter().step_by(TREADS_BETWEEN_LOOKS).any(|tread| {
        tread.position.distance(aim) <= range
            && sight.is_clear(graph.walker.eye(tread.position), aim, &leg.state)
    })
}

/// The first pass within `reach` of each pickup. Of passes that follow closely on each other, it is the nearest.
pub fn on_the_way(passes: &[Pass], reach: f32) -> Vec<Pass> {
    let mut firsts = FxHashMap::<usize, Pass>::default();
    for &pass in passes.iter().filter(|pass| pass.aside <= reach) {
        let first = firsts.entry(pass.pickup).or_insert(pass);
        if pass.aside < first.aside && pass.at - first.at <= 2.0 * reach {
            *first = pass;
        }
    }
    let mut firsts: Vec<Pass> = firsts.into_values().collect();
    firsts.sort_by(|a, b| a.at.total_cmp(&b.at));
    firsts
}
