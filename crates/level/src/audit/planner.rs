//! What to do next, so as to finish a level.

use std::cell::OnceCell;

use rustc_hash::FxHashMap;

use super::{keys::Ration, trail::Trail};
use crate::{
    Kind, Trip, WalkGraph,
    field::NodeId,
    walk::{Errand, Reach, Search, State, Way, ZoneId},
};

/// A player on their way through a level.
pub struct Planner<'a, 'b> {
    graph: &'a WalkGraph<'a>,
    search: &'b mut Search<'a>,
    /// Any one of these ends the level.
    exits: &'b [usize],
    ration: &'b Ration,
    state: State,
    at: NodeId,
    /// What the player wants to have done before they leave.
    wanted: Vec<usize>,
    /// The deeds that lead to that and to an exit. They are kept from one leg to the next, while they suffice.
    pub needed: Vec<usize>,
    pub legs: Vec<PlannedLeg>,
}

/// The way to one deed.
#[derive(Debug, Clone)]
pub struct PlannedLeg {
    /// Each node, and how it is arrived at.
    pub path: Vec<(NodeId, Way)>,
    /// What has been done when the leg begins.
    pub state: State,
    pub deed: usize,
}

/// The things that are done, and then the nearest exit, each by the nearest way that closes none of the rest off.
pub fn tour<'a>(
    graph: &'a WalkGraph<'a>,
    search: &mut Search<'a>,
    wanted: &[usize],
    exits: &[usize],
    ration: &Ration,
) -> Trail {
    let start = graph.starts[0];
    let mut planner = Planner::new(graph, search, exits, ration, graph.fresh.clone(), start);
    planner.wanted = wanted.to_vec();
    let mut trail = Trail::new(graph, start);
    loop {
        let goes_on = planner.advance();
        for leg in planner.legs.drain(..) {
            trail.extend(graph, &leg.state, &leg.path, leg.deed);
        }
        if !goes_on {
            return trail;
        }
    }
}

impl<'a, 'b> Planner<'a, 'b> {
    /// A player at a node, who wants nothing but an exit.
    pub fn new(
        graph: &'a WalkGraph<'a>,
        search: &'b mut Search<'a>,
        exits: &'b [usize],
        ration: &'b Ration,
        state: State,
        at: NodeId,
    ) -> Self {
        Self {
            graph,
            search,
            exits,
            ration,
            state,
            at,
            wanted: Vec::new(),
            needed: Vec::new(),
            legs: Vec::new(),
        }
    }

    /// Adds the legs to the next deed or few. False once the player has left, or can do no more.
    pub fn advance(&mut self) -> bool {
        let (graph, exits) = (self.graph, self.exits);
        // Stunts are made only while there is no other way on.
        self.state.daring = false;
        let mut possible = self.explore(self.zone(), &self.state, |_| true);
        if !(exits.is_empty() || self.exits_in(&possible))
            || self.wanted.iter().any(|&thing| !possible.state.done[thing])
        {
            self.state.daring = true;
            possible = self.explore(self.zone(), &self.state, |_| true);
        }
        let mut wanted = std::mem::take(&mut self.wanted);
        wanted.retain(|&thing| possible.state.done[thing] && !self.state.done[thing]);
        let must_exit = self.exits_in(&possible);
        if !self.suffices(&self.needed, &wanted, must_exit) {
            self.needed = self.fewest(&possible, &wanted, must_exit);
        }
        self.needed.retain(|&thing| !self.state.done[thing]);
        if wanted.is_empty() && self.go(exits, |_| true) {
            return false;
        }

        let goals: Vec<usize> = self.needed.iter().chain(&wanted).copied().collect();
        // What opens a way is a last resort, for when one-way drops have spoiled the plan.
        let any_deed: Vec<usize> =
            possible.deeds.iter().copied().filter(|&thing| graph.logic.matters(thing)).collect();
        let exits_after = |after: &Reach| !must_exit || exits.iter().any(|&exit| after.state.done[exit]);
        let went = self
            .go(&goals, |after| exits_after(after) && wanted.iter().all(|&thing| after.state.done[thing]))
            || self.go(&goals, exits_after)
            || (must_exit && wanted.is_empty() && self.go(&any_deed, exits_after));
        if went {
            self.wanted = wanted;
            return true;
        }
        !wanted.is_empty()
    }

    fn zone(&self) -> Option<ZoneId> {
        self.graph.zones.of(self.at)
    }

    fn explore(&self, from: Option<ZoneId>, state: &State, allowed: impl Fn(usize) -> bool) -> Reach {
        self.ration.explore(self.graph, self.graph.only(from), state.clone(), allowed)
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
            possible.deeds.iter().copied().filter(|&thing| graph.logic.matters(thing)).collect();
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
    ///
    /// A pickup that opens nothing, in a place with a way back, changes no plan. So the planner goes straight on from
    /// one, and a level with ten times as many takes only ten times as long.
    fn go(&mut self, things: &[usize], is_good: impl Fn(&Reach) -> bool) -> bool {
        let (graph, ration) = (self.graph, self.ration);
        let mut here = graph.only(self.zone());
        graph.spread(&mut here, &self.state, |_, _| true);
        let home = graph.leading_to(Vec::from_iter(self.zone()), &here, &self.state);
        let is_plain =
            |thing: usize| graph.level.things[thing].kind == Kind::Pickup && !graph.logic.matters(thing);
        let is_errand =
            |thing: usize, zone: Option<ZoneId>| is_plain(thing) && zone.is_some_and(|zone| home[zone]);
        let (goals, legs, errands_are_good) = (self.goals(things, &here), self.legs.len(), OnceCell::new());
        let mut errands = things
            .iter()
            .filter(|&&thing| is_plain(thing) && graph.gets_at(&home, &self.state, thing))
            .count();
        while !goals.is_empty() {
            let (state, mut judged, mut chosen) = (&self.state, FxHashMap::default(), None);
            let is_goal = |id: NodeId| {
                let zone = graph.zones.of(id);
                let judge = |thing: usize| {
                    let mut state = state.clone();
                    graph.logic.foresee(&mut state, thing);
                    is_good(&ration.explore(graph, graph.only(zone), state, |_| true))
                };
                let mut things =
                    goals.get(&id).into_iter().flatten().copied().filter(|&thing| !state.done[thing]);
                chosen = things.find(|&thing| match is_errand(thing, zone) {
                    true => *errands_are_good.get_or_init(|| judge(thing)),
                    false => *judged.entry((thing, zone)).or_insert_with(|| judge(thing)),
                });
                chosen.is_some()
            };
            let end = self.search.run(&[self.at], state, Errand::Travel, is_goal);
            let (Some(end), Some(thing)) = (end, chosen) else { break };
            self.legs.push(PlannedLeg {
                path: self.search.path(end),
                state: self.state.clone(),
                deed: thing,
            });
            graph.logic.foresee(&mut self.state, thing);
            (self.at, errands) = (end, errands.saturating_sub(1));
            if errands == 0 || self.state.daring || !is_errand(thing, self.zone()) {
                break;
            }
        }
        self.legs.len() > legs
    }

    /// For each node, those of some things that can be set off from it now: on foot, or else in a leap.
    fn goals(&self, things: &[usize], here: &[bool]) -> FxHashMap<NodeId, Vec<usize>> {
        let (graph, state, mut goals) = (self.graph, &self.state, FxHashMap::<_, Vec<_>>::default());
        let shut = self.ration.shut(graph, state);
        let is_due = |thing: usize| graph.logic.is_ready(state, thing) && !shut.contains(&thing);
        for &thing in things.iter().filter(|&&thing| is_due(thing) && graph.gets_at(here, state, thing)) {
            let open = graph.spots[thing].iter().filter(|spot| {
                graph.is_open(state, spot.gate) && !state.lessons.spots.contains(&(thing, spot.node))
            });
            let on_foot = open
                .clone()
                .any(|spot| !spot.in_air && graph.zones.of(spot.node).is_some_and(|zone| here[zone]));
            open.filter(|spot| spot.in_air != on_foot)
                .for_each(|spot| goals.entry(spot.node).or_default().push(thing));
        }
        goals
    }
}
