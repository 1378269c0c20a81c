//! What a player's map must not show: each secret, and the passage that leads to nothing but a secret.

use crate::{Kind, Trip, WalkGraph, walk::ZoneId};

/// Behind a door that is not shot open, more floor than this is a room in its own right, in m².
const LARGEST_PASSAGE: f32 = 20.0;

/// The secret part of a level.
pub struct Hidden {
    /// For each zone, whether it is left out.
    pub zones: Vec<bool>,
    /// The secrets that are left out, as indices of things.
    pub secrets: Vec<usize>,
    /// The doors and breakable walls that lead to them.
    pub doors: Vec<usize>,
}

impl WalkGraph<'_> {
    /// What to leave out. The floor in the volumes of the secrets that are `shown` is kept, but not what they lead to.
    pub(super) fn hidden(&self, shown: &[usize]) -> Hidden {
        let mut is_secret = Vec::new();
        for (zone, secret) in self.zones.all.iter().zip(&self.secrets) {
            let is_shown =
                zone.terms.within == *secret && secret.is_some_and(|secret| shown.contains(&secret));
            is_secret.push(secret.is_some() && !is_shown);
        }
        let mut secrets: Vec<usize> = self.secrets.iter().flatten().copied().collect();
        secrets.retain(|secret| !shown.contains(secret));
        secrets.sort_unstable();
        secrets.dedup();
        let mut hidden = Hidden { zones: is_secret.clone(), secrets, doors: Vec::new() };

        let mut public = self.only(self.start_zones());
        self.spread(&mut public, &self.reach.state, |to, _| !is_secret[to]);
        // A room that two secrets lead to belongs to neither, and is no less secret.
        if !self.has_exit_beyond(&public) {
            for (zone, is_hidden) in hidden.zones.iter_mut().enumerate() {
                *is_hidden |= self.reach.zones[zone] && !public[zone];
            }
        }
        for (index, thing) in self.level.things.iter().enumerate() {
            if !matches!(thing.kind, Kind::Door | Kind::Wall) || thing.key.is_some() {
                continue;
            }
            let leaves = self.leaves_of(index);
            if let Some(passage) = self.passage_behind(&leaves, &public, &is_secret) {
                hidden.doors.push(index);
                for zone in passage {
                    hidden.zones[zone] = true;
                }
            }
        }
        hidden
    }

    /// Whether the level can be finished, but not within some zones.
    fn has_exit_beyond(&self, zones: &[bool]) -> bool {
        let exits =
            || (0..self.level.things.len()).filter(|&index| self.level.things[index].kind == Kind::Exit);
        let finishes_in = |zones: &[bool]| exits().any(|exit| self.gets_at(zones, &self.reach.state, exit));
        finishes_in(&self.reach.zones) && !finishes_in(zones)
    }

    /// A door, and those that open with it.
    fn leaves_of(&self, door: usize) -> Vec<usize> {
        let things = &self.level.things;
        let opens_with = |&other: &usize| {
            let touches = || things[other].bounds().overlaps(&things[door].bounds());
            let is_wired_alike =
                things[door].listens.is_some() && things[other].listens == things[door].listens;
            other == door || things[other].is_twin_of(&things[door]) || is_wired_alike && touches()
        };
        (0..things.len()).filter(opens_with).collect()
    }

    /// The `public` zones that only a door leads to, if they are the way to a secret and to nothing else.
    fn passage_behind(&self, leaves: &[usize], public: &[bool], is_secret: &[bool]) -> Option<Vec<ZoneId>> {
        let open = &self.reach.state;
        let mut shut = open.clone();
        for &leaf in leaves {
            shut.works[leaf] = false;
            shut.gone[leaf] = false;
            shut.rests_at[leaf] = 0;
        }
        let mut in_front = self.only(self.start_zones());
        self.spread(&mut in_front, &shut, |to, _| !is_secret[to]);
        let behind: Vec<ZoneId> = (0..public.len()).filter(|&zone| public[zone] && !in_front[zone]).collect();

        let mut leads_to_a_secret = false;
        for from in (0..public.len()).filter(|&zone| public[zone]) {
            for (to, edge) in &self.zones.all[from].ways {
                let passes = |state| self.can_take(state, edge) && self.can_enter(state, *to);
                if is_secret[*to] && passes(open) && !(in_front[from] && passes(&shut)) {
                    leads_to_a_secret = true;
                }
            }
        }

        let is_needed_and_behind = |index: usize| {
            let kind = self.level.things[index].kind;
            matches!(kind, Kind::Exit | Kind::Key | Kind::Button | Kind::Objective | Kind::Note)
                && self.gets_at(public, open, index)
                && !self.gets_at(&in_front, open, index)
        };
        let cells: u32 = behind.iter().map(|&zone| self.zones.all[zone].cells).sum();
        let is_disguised = leaves.iter().any(|&leaf| self.level.things[leaf].trip == Trip::Shot);
        let is_passage = leads_to_a_secret
            && (is_disguised || cells as f32 * self.field.cell_area() <= LARGEST_PASSAGE)
            && !(0..self.level.things.len()).any(is_needed_and_behind);
        is_passage.then_some(behind)
    }
}
