//! Keys that are used up, as Quake's are.
//!
//! The walk graph lets one key open every door that asks for it. Where doors vie for keys, each way of
//! spending them is tried here, and the planner is held to one of those.

use std::{
    cmp::Reverse,
    collections::{BTreeMap, BTreeSet},
};

use super::{Cause, Finding, FindingKind, trail::Trail};
use crate::{
    Kind, Thing, WalkGraph,
    walk::{Reach, State},
};

/// Nine doors that can be unlocked in any order have this many.
const MOST_SPENDINGS: usize = 512;

/// Some doors that are unlocked, and all that follows.
#[derive(Default)]
struct Spending {
    /// One leaf of each, in a possible order.
    unlocked: Vec<usize>,
    done: Vec<bool>,
    /// Each door that there is a key for now, with the spending that it leads to.
    next: Vec<(usize, usize)>,
    /// A door that there is no key left for.
    wanting: Option<usize>,
}

/// Every way to spend a level's keys.
pub struct Spendings<'a> {
    things: &'a [Thing],
    /// The leaves of the doors that vie for keys.
    doors: Vec<usize>,
    /// Those with fewer doors come first.
    all: Vec<Spending>,
}

/// For each door that vies for keys, how many must have been taken before it is unlocked.
#[derive(Default)]
pub struct Ration(Vec<(usize, usize)>);

fn are_one_door(things: &[Thing], a: usize, b: usize) -> bool {
    a == b || things[a].is_twin_of(&things[b])
}

/// How many keys for a door have been taken.
fn taken(things: &[Thing], done: &[bool], door: usize) -> usize {
    let fits = |key: &Thing| key.kind == Kind::Key && things[door].key.as_ref() == Some(&key.name);
    (0..things.len()).filter(|&key| done[key] && fits(&things[key])).count()
}

/// How many of those have gone on other doors.
fn spent(things: &[Thing], unlocked: &[usize], door: usize) -> usize {
    unlocked.iter().filter(|&&other| things[other].key == things[door].key).count()
}

impl<'a> Spendings<'a> {
    /// As if keys were kept.
    pub fn none(graph: &WalkGraph<'a>) -> Self {
        let only = Spending { done: graph.reach.state.done.clone(), ..Spending::default() };
        Self { things: &graph.level.things, doors: Vec::new(), all: vec![only] }
    }

    /// None when there are too many to try.
    pub fn new(graph: &WalkGraph<'a>) -> Option<Self> {
        let things: &'a [Thing] = &graph.level.things;
        let locked =
            Vec::from_iter((0..things.len()).filter(|&i| things[i].uses_key_up && things[i].key.is_some()));
        let vie = |a: usize, b: usize| things[a].key == things[b].key && !are_one_door(things, a, b);
        let doors = Vec::from_iter(locked.iter().copied().filter(|&a| locked.iter().any(|&b| vie(a, b))));
        if doors.is_empty() {
            return Some(Self::none(graph));
        }
        let is_first_leaf =
            |door: usize| !doors.iter().any(|&other| other < door && are_one_door(things, door, other));
        let leaves = Vec::from_iter(doors.iter().copied().filter(|&door| is_first_leaf(door)));
        let (mut all, mut known) = (vec![Spending::default()], BTreeMap::<BTreeSet<usize>, usize>::new());
        for index in 0..MOST_SPENDINGS {
            let unlocked = all[index].unlocked.clone();
            let allowed = |thing: usize| doors.binary_search(&thing).is_err() || unlocked.contains(&thing);
            let reach = graph.explore(graph.only(graph.start_zones()), graph.fresh.clone(), allowed);
            for &door in &leaves {
                if !graph.logic.is_ready(&reach.state, door)
                    || !graph.gets_at(&reach.zones, &reach.state, door)
                {
                    continue;
                }
                if taken(things, &reach.state.done, door) <= spent(things, &unlocked, door) {
                    all[index].wanting = Some(door);
                    continue;
                }
                let more = Vec::from_iter(unlocked.iter().copied().chain([door]));
                let next = *known.entry(more.iter().copied().collect()).or_insert(all.len());
                if next == all.len() {
                    all.push(Spending { unlocked: more, ..Spending::default() });
                }
                all[index].next.push((door, next));
            }
            all[index].done = reach.state.outlook.done;
            if all.len() == index + 1 {
                return Some(Self { things, doors, all });
            }
        }
        None
    }

    /// For each thing, whether some spending gets to it.
    pub fn attainable(&self) -> Vec<bool> {
        (0..self.things.len()).map(|thing| self.all.iter().any(|spending| spending.done[thing])).collect()
    }

    /// Whether a route has a key in hand at each door that it unlocks.
    pub fn allow(&self, trail: &Trail) -> bool {
        let mut unlocked = Vec::new();
        trail.legs.iter().filter(|leg| self.doors.contains(&leg.deed)).all(|leg| {
            unlocked.push(leg.deed);
            spent(self.things, &unlocked, leg.deed) <= taken(self.things, &leg.state.done, leg.deed)
        })
    }

    /// The fewest doors that lead to an exit, and to the most of what is wanted.
    pub fn ration(&self, wanted: &[usize], exits: &[usize]) -> Ration {
        let worth = |spending: &Spending| {
            let gained = wanted.iter().filter(|&&thing| spending.done[thing]).count();
            (exits.iter().any(|&exit| spending.done[exit]), gained)
        };
        let Some(best) = self.all.iter().min_by_key(|spending| Reverse(worth(spending))) else {
            return Ration::default();
        };
        let keys = |door: usize| match best.unlocked.iter().position(|&other| other == door) {
            Some(turn) => spent(self.things, &best.unlocked[..=turn], door),
            None => usize::MAX,
        };
        Ration(self.doors.iter().map(|&door| (door, keys(door))).collect())
    }

    /// The doors at which the keys run out, or at which one is wasted that the way out needs.
    pub fn soft_locks(&self, graph: &WalkGraph) -> Vec<Finding> {
        let ends =
            |done: &[bool]| (0..done.len()).any(|exit| done[exit] && self.things[exit].kind == Kind::Exit);
        let mut has_way_out = vec![false; self.all.len()];
        for (index, spending) in self.all.iter().enumerate().rev() {
            has_way_out[index] =
                ends(&spending.done) || spending.next.iter().any(|&(_, next)| has_way_out[next]);
        }
        let finding = |door: usize, fault: &str| {
            let key = self.things[door].key.as_deref().unwrap_or_default();
            let message = format!("each door uses a {key} key up, and {fault}");
            Finding::new(FindingKind::SoftLock, key, self.things[door].position, message)
                .with_causes([Cause::of(graph.level, door)])
        };
        if !has_way_out[0] {
            let last = self.all.last().and_then(|spending| spending.wanting);
            let door = last.filter(|_| ends(&graph.reach.state.done));
            return Vec::from_iter(door.map(|door| finding(door, "none is left for this one")));
        }
        let mut wasteful = BTreeSet::new();
        for (index, spending) in self.all.iter().enumerate() {
            let spoil = spending.next.iter().filter(|&&(_, next)| has_way_out[index] && !has_way_out[next]);
            wasteful.extend(spoil.map(|&(door, _)| door));
        }
        wasteful
            .into_iter()
            .map(|door| finding(door, "this one can take the last that the way out needs"))
            .collect()
    }
}

impl Ration {
    /// The doors that too few keys have been taken for.
    pub fn shut(&self, graph: &WalkGraph, state: &State) -> Vec<usize> {
        let short =
            self.0.iter().filter(|&&(door, keys)| taken(&graph.level.things, &state.done, door) < keys);
        short.map(|&(door, _)| door).collect()
    }

    /// As the graph explores, but with each door shut until its keys are taken.
    pub fn explore(
        &self,
        graph: &WalkGraph,
        mut zones: Vec<bool>,
        mut state: State,
        allowed: impl Fn(usize) -> bool,
    ) -> Reach {
        let mut deeds = Vec::new();
        loop {
            let shut = self.shut(graph, &state);
            let mut reach = graph.explore(zones, state, |thing| allowed(thing) && !shut.contains(&thing));
            deeds.append(&mut reach.deeds);
            if self.shut(graph, &reach.state) == shut {
                reach.deeds = deeds;
                return reach;
            }
            (zones, state) = (reach.zones, reach.state);
        }
    }
}
