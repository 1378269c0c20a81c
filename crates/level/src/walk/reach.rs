//! What can be reached, with what has been set off.

use super::{WalkGraph, edges::Edge, movers::Gate, state::State, zones::ZoneId};
use crate::{Kind, field::Pose};

/// Where the player can get to, and what they have done by then.
#[derive(Clone)]
pub struct Reach {
    pub zones: Vec<bool>,
    pub state: State,
    /// What the player set off themself, in a possible order.
    pub deeds: Vec<usize>,
}

impl WalkGraph<'_> {
    pub(crate) fn is_open(&self, state: &State, gate: Gate) -> bool {
        self.barrier(state, gate).is_none()
    }

    /// A mover that keeps a gate shut.
    pub(crate) fn barrier(&self, state: &State, gate: Gate) -> Option<usize> {
        let same_mover = |a: &Pose, b: &Pose| self.poses.mover(*a) == self.poses.mover(*b);
        for blocking in self.gates.poses(gate).chunk_by(same_mover) {
            let mover = self.poses.all[usize::from(blocking[0])].thing;
            let is_in_the_way = if state.works[mover] {
                blocking.len() == self.poses.of(mover).len()
            } else {
                blocking.contains(&self.resting_pose(state, mover))
            };
            if is_in_the_way && !state.gone[mover] {
                return Some(mover);
            }
        }
        None
    }

    /// Where a mover that does not work stands.
    pub(crate) fn resting_pose(&self, state: &State, mover: usize) -> Pose {
        self.poses.at_stop(mover, state.rests_at[mover]) as Pose
    }

    pub(crate) fn can_enter(&self, state: &State, zone: ZoneId) -> bool {
        self.bar_to(state, zone).is_none()
    }

    /// A mover that is in the way in a zone, or is not there to be its floor.
    pub(crate) fn bar_to(&self, state: &State, zone: ZoneId) -> Option<usize> {
        let terms = self.zones.all[zone].terms;
        let is_missing = |&mover: &usize| {
            let is_lost = state.gone[mover] && state.spent[mover];
            is_lost || !(state.works[mover] || self.resting_pose(state, mover) == terms.pose)
        };
        self.barrier(state, terms.gate).or(self.poses.mover(terms.pose).filter(is_missing))
    }

    pub(crate) fn can_take(&self, state: &State, edge: &Edge) -> bool {
        let has_failed = || match (self.zones.of(edge.from), self.zones.of(edge.to)) {
            (Some(from), Some(to)) => state.lessons.crossings.contains(&(from, to, edge.way)),
            _ => false,
        };
        (state.daring || !edge.stunt)
            && self.is_open(state, edge.gate)
            && edge.needs.is_none_or(|thing| state.works[thing.get() as usize])
            && (state.lessons.crossings.is_empty() || !has_failed())
    }

    /// Adds to `reached` all that can be reached from it, by the ways that `takes` allows.
    pub(crate) fn spread(&self, reached: &mut [bool], state: &State, takes: impl Fn(ZoneId, &Edge) -> bool) {
        let mut stack: Vec<ZoneId> = (0..reached.len()).filter(|&zone| reached[zone]).collect();
        while let Some(zone) = stack.pop() {
            for (to, edge) in &self.zones.all[zone].ways {
                if !reached[*to]
                    && takes(*to, edge)
                    && self.can_take(state, edge)
                    && self.can_enter(state, *to)
                {
                    reached[*to] = true;
                    stack.push(*to);
                }
            }
        }
    }

    /// The zones from which one of `ends` can be reached, of those that are `among` some.
    pub(crate) fn leading_to(&self, mut ends: Vec<ZoneId>, among: &[bool], state: &State) -> Vec<bool> {
        let mut into = vec![Vec::new(); among.len()];
        for (from, zone) in self.zones.all.iter().enumerate().filter(|&(from, _)| among[from]) {
            let ways = zone.ways.iter().filter(|(to, edge)| among[*to] && self.can_take(state, edge));
            ways.for_each(|(to, _)| into[*to].push(from));
        }
        let mut leads = self.only(None);
        while let Some(zone) = ends.pop() {
            if !std::mem::replace(&mut leads[zone], true) {
                ends.extend(&into[zone]);
            }
        }
        leads
    }

    /// Nothing reached but some zones.
    pub(crate) fn only(&self, zones: impl IntoIterator<Item = ZoneId>) -> Vec<bool> {
        let mut reached = vec![false; self.zones.all.len()];
        zones.into_iter().for_each(|zone| reached[zone] = true);
        reached
    }

    pub(crate) fn start_zones(&self) -> impl Iterator<Item = ZoneId> {
        self.starts.iter().filter_map(|&start| self.zones.of(start))
    }

    pub(crate) fn gets_at(&self, reached: &[bool], state: &State, thing: usize) -> bool {
        self.zones.spots[thing].iter().any(|&(zone, gate)| {
            reached[zone] && self.is_open(state, gate) && !state.lessons.spot_zones.contains(&(thing, zone))
        })
    }

    /// Goes everywhere, setting off all that is `allowed`, until nothing more opens.
    pub(crate) fn explore(&self, zones: Vec<bool>, state: State, allowed: impl Fn(usize) -> bool) -> Reach {
        let mut reach = Reach { zones, state, deeds: Vec::new() };
        loop {
            self.spread(&mut reach.zones, &reach.state, |_, _| true);
            let before = reach.deeds.len();
            for thing in (0..self.level.things.len()).filter(|&thing| allowed(thing)) {
                if self.logic.is_ready(&reach.state, thing) && self.gets_at(&reach.zones, &reach.state, thing)
                {
                    self.logic.foresee(&mut reach.state, thing);
                    reach.deeds.push(thing);
                }
            }
            if reach.deeds.len() == before {
                return reach;
            }
        }
    }

    /// All that can be reached from the start. A monster that is woken and cannot be got at is taken
    /// to come to the player.
    pub(super) fn explore_all(&mut self) -> Reach {
        loop {
            let reach = self.explore(self.only(self.start_zones()), self.fresh.clone(), |_| true);
            let hunts = |&index: &usize| {
                let waits = !reach.state.done[index] && !self.fresh.hunters.contains(&index);
                self.level.things[index].kind == Kind::Monster
                    && waits
                    && self.logic.is_roused(&reach.state, index)
            };
            let hunters: Vec<usize> = (0..self.level.things.len()).filter(hunts).collect();
            if hunters.is_empty() {
                return reach;
            }
            self.fresh.hunters.extend(hunters);
        }
    }

    /// For each zone, the secret that it can be reached only through. Of nested secrets, the inner.
    pub(super) fn find_secrets(&self) -> Vec<Option<usize>> {
        let (things, state) = (&self.level.things, &self.reach.state);
        let exits = || (0..things.len()).filter(|&exit| things[exit].kind == Kind::Exit && state.done[exit]);
        let behind = |secret: usize| {
            let inside = |zone: ZoneId| self.zones.all[zone].terms.within == Some(secret);
            let mut outside = self.only(self.start_zones());
            self.spread(&mut outside, state, |to, edge| {
                !inside(to) && edge.secret != super::thing_id(secret)
            });
            // A secret that lies across the only way out hides no more than itself.
            let bars_the_way =
                exits().count() > 0 && !exits().any(|exit| self.gets_at(&outside, state, exit));
            let hidden =
                |&zone: &ZoneId| self.reach.zones[zone] && !outside[zone] && (!bars_the_way || inside(zone));
            (secret, (0..outside.len()).filter(hidden).collect::<Vec<_>>())
        };
        let mut secrets: Vec<_> =
            (0..things.len()).filter(|&i| things[i].kind == Kind::Secret).map(behind).collect();
        secrets.sort_by_key(|(_, zones)| std::cmp::Reverse(zones.len()));
        let mut of_zone = vec![None; self.zones.all.len()];
        for (secret, zones) in secrets {
            zones.into_iter().for_each(|zone| of_zone[zone] = Some(secret));
        }
        of_zone
    }
}
