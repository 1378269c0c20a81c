//! What can be reached, with what has been set off.

use super::{WalkGraph, edges::Edge, movers::Gate, wiring::State, zones::ZoneId};
use crate::Kind;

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
        let same_mover = |a: &u16, b: &u16| self.poses.mover(*a) == self.poses.mover(*b);
        self.gates.poses(gate).chunk_by(same_mover).all(|blocking| {
            let mover = self.poses.all[usize::from(blocking[0])].thing;
            let poses = self.poses.of(mover);
            let clear = match self.wiring.works(state, mover) {
                true => blocking.len() < poses.len(),
                false => usize::from(blocking[0]) != poses.start,
            };
            clear || state.gone[mover]
        })
    }

    pub(crate) fn can_enter(&self, state: &State, zone: ZoneId) -> bool {
        let terms = self.zones.all[zone].terms;
        let is_there =
            |mover| self.poses.of(mover).start == usize::from(terms.pose) || self.wiring.works(state, mover);
        self.is_open(state, terms.gate) && self.poses.mover(terms.pose).is_none_or(is_there)
    }

    pub(crate) fn can_take(&self, state: &State, edge: &Edge) -> bool {
        (state.daring || !edge.stunt)
            && self.is_open(state, edge.gate)
            && edge.needs.is_none_or(|thing| self.wiring.works(state, thing.get() as usize))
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
        self.zones.spots[thing].iter().any(|&(zone, gate)| reached[zone] && self.is_open(state, gate))
    }

    /// Goes everywhere, setting off all that is `allowed`, until nothing more opens.
    pub(crate) fn explore(&self, zones: Vec<bool>, state: State, allowed: impl Fn(usize) -> bool) -> Reach {
        let mut reach = Reach { zones, state, deeds: Vec::new() };
        loop {
            self.spread(&mut reach.zones, &reach.state, |_, _| true);
            let before = reach.deeds.len();
            for thing in (0..self.level.things.len()).filter(|&thing| allowed(thing)) {
                if self.wiring.is_ready(&reach.state, thing)
                    && self.gets_at(&reach.zones, &reach.state, thing)
                {
                    self.wiring.set_off(&mut reach.state, thing);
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
            let reach = self.explore(self.only(self.start_zones()), self.wiring.fresh(), |_| true);
            let hunts = |&index: &usize| {
                let waits = !reach.state.done[index] && !self.wiring.hunters.contains(&index);
                self.level.things[index].kind == Kind::Monster
                    && waits
                    && self.wiring.is_roused(&reach.state, index)
            };
            let hunters: Vec<usize> = (0..self.level.things.len()).filter(hunts).collect();
            if hunters.is_empty() {
                return reach;
            }
            self.wiring.hunters.extend(hunters);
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
