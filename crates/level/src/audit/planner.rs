//! What to do next, so as to finish a level.

use rustc_hash::FxHashMap;

use super::trail::Trail;
use crate::{
    Kind, Trip, WalkGraph,
    field::NodeId,
    walk::{Errand, Reach, Search, State, ZoneId},
};

/// A player on their way through a level.
pub struct Planner<'a, 'b> {
    graph: &'a WalkGraph<'a>,
    search: &'b mut Search<'a>,
    /// Any one of these ends the level.
    exits: &'b [usize],
    state: State,
    at: NodeId,
    trail: Trail,
}

/// The things that are done, and then the nearest exit, each by the nearest way that closes none of the rest off.
pub fn tour<'a>(
    graph: &'a WalkGraph<'a>,
    search: &mut Search<'a>,
    mut wanted: Vec<usize>,
    exits: &[usize],
) -> Trail {
    let (state, at) = (graph.wiring.fresh(), graph.starts[0]);
    let mut planner = Planner { graph, search, exits, state, at, trail: Trail::new(graph, at) };
    let mut needed = Vec::new();
    loop {
        // Stunts are made only while there is no other way on.
        planner.state.daring = false;
        let mut possible = planner.explore(planner.zone(), &planner.state, |_| true);
        if !(exits.is_empty() || planner.exits_in(&possible))
            || wanted.iter().any(|&thing| !possible.state.done[thing])
        {
            planner.state.daring = true;
            possible = planner.explore(planner.zone(), &planner.state, |_| true);
        }
        wanted.retain(|&thing| possible.state.done[thing] && !planner.state.done[thing]);
        let must_exit = planner.exits_in(&possible);
        if !planner.suffices(&needed, &wanted, must_exit) {
            needed = planner.fewest(&possible, &wanted, must_exit);
        }
        needed.retain(|&thing| !planner.state.done[thing]);
        let goals: Vec<usize> = needed.iter().chain(&wanted).copied().collect();
        if wanted.is_empty() && planner.go(exits, |_| true) {
            break;
        }
        // What opens a way is a last resort, for when one-way drops have spoiled the plan.
        let any_deed: Vec<usize> =
            possible.deeds.iter().copied().filter(|&thing| graph.wiring.matters(thing)).collect();
        let exits_after = |after: &Reach| !must_exit || exits.iter().any(|&exit| after.state.done[exit]);
        let went = planner
            .go(&goals, |after| exits_after(after) && wanted.iter().all(|&thing| after.state.done[thing]))
            || planner.go(&goals, exits_after)
            || (must_exit && wanted.is_empty() && planner.go(&any_deed, exits_after));
        if !went && std::mem::take(&mut wanted).is_empty() {
            break;
        }
    }
    planner.trail
}

impl Planner<'_, '_> {
    fn zone(&self) -> Option<ZoneId> {
        self.graph.zones.of(self.at)
    }

    fn explore(&self, from: Option<ZoneId>, state: &State, allowed: impl Fn(usize) -> bool) -> Reach {
        self.graph.explore(self.graph.only(from), state.clone(), allowed)
    }

    fn exits_in(&self, reach: &Reach) -> bool {
        self.exits.iter().any(|&exit| reach.state.done[exit])
    }

    fn suffices(&self, deeds: &[usize], wanted: &[usize], must_exit: bool) -> bool {
        let mut allowed = vec![false; self.state.done.len()];
        deeds.iter().chain(wanted).chain(self.exits).for_each(|&thing| allowed[thing] = true);
        let reach = self.explore(self.zone(), &self.state, |thing| allowed[thing]);
        wanted.iter().all(|&thing| reach.state.done[thing]) && (!must_exit || self.exits_in(&reach))
    }

    /// Deeds that suffice, none of which can be left out. What a player might miss is left out first.
    fn fewest(&self, possible: &Reach, wanted: &[usize], must_exit: bool) -> Vec<usize> {
        let graph = self.graph;
        let mut deeds: Vec<usize> =
            possible.deeds.iter().copied().filter(|&thing| graph.wiring.matters(thing)).collect();
        deeds.sort_by_key(|&index| {
            let thing = &graph.level.things[index];
            (
                graph.is_secret(index),
                thing.trip == Trip::Shot || thing.kind == Kind::Monster,
                thing.key.is_none() && thing.kind != Kind::Key,
            )
        });
        for index in (0..deeds.len()).rev() {
            let deed = deeds.remove(index);
            if !self.suffices(&deeds, wanted, must_exit) {
                deeds.insert(index, deed);
            }
        }
        deeds
    }

    /// Goes to the nearest of some things that leaves a good future, and sets it off.
    fn go(&mut self, things: &[usize], is_good: impl Fn(&Reach) -> bool) -> bool {
        let (graph, state) = (self.graph, &self.state);
        let mut goals = FxHashMap::<NodeId, Vec<usize>>::default();
        let mut here = graph.only(self.zone());
        graph.spread(&mut here, state, |_, _| true);
        for &thing in things
            .iter()
            .filter(|&&thing| graph.wiring.is_ready(state, thing) && graph.gets_at(&here, state, thing))
        {
            let open = graph.spots[thing].iter().filter(|spot| graph.is_open(state, spot.gate));
            let on_foot = open
                .clone()
                .any(|spot| !spot.in_air && graph.zones.of(spot.node).is_some_and(|zone| here[zone]));
            open.filter(|spot| spot.in_air != on_foot)
                .for_each(|spot| goals.entry(spot.node).or_default().push(thing));
        }
        let (mut judged, mut chosen) = (FxHashMap::default(), None);
        let is_goal = |id: NodeId| {
            let zone = graph.zones.of(id);
            let future = |thing: usize| {
                let mut state = state.clone();
                graph.wiring.set_off(&mut state, thing);
                graph.explore(graph.only(zone), state, |_| true)
            };
            let mut things = goals.get(&id).into_iter().flatten().copied();
            chosen =
                things.find(|&thing| *judged.entry((thing, zone)).or_insert_with(|| is_good(&future(thing))));
            chosen.is_some()
        };
        let end =
            if goals.is_empty() { None } else { self.search.run(&[self.at], state, Errand::Travel, is_goal) };
        let (Some(end), Some(thing)) = (end, chosen) else { return false };
        self.trail.extend(graph, &self.state, &self.search.path(end), thing);
        graph.wiring.set_off(&mut self.state, thing);
        self.at = end;
        true
    }
}
