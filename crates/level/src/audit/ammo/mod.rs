//! Follows several players through a level with their weapons and ammo, and says who runs dry, where, and what cures it.

mod inventory;
mod lean;
mod monsters;
mod pickups;
mod run;
mod shortages;
mod starved;

pub use self::{inventory::Inventory, run::Run};
use self::{monsters::Sighting, pickups::Pass};
use super::{Finding, Rules, Stretch, rules::Pickup, trail::Trail};
use crate::{Kind, Level, Thing, WalkGraph, walk::Sight};

/// A sort of player.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Style {
    /// Whether they take every pickup outside secrets, or keep to the route.
    pub is_thorough: bool,
    pub is_poor_shot: bool,
}

impl Style {
    /// The players that are followed. The first is the usual one.
    pub const ALL: [Self; 4] = [
        Self { is_thorough: false, is_poor_shot: false },
        Self { is_thorough: true, is_poor_shot: false },
        Self { is_thorough: false, is_poor_shot: true },
        Self { is_thorough: true, is_poor_shot: true },
    ];

    pub fn name(self) -> &'static str {
        match (self.is_thorough, self.is_poor_shot) {
            (false, false) => "direct",
            (true, false) => "thorough",
            (false, true) => "direct, poor aim",
            (true, true) => "thorough, poor aim",
        }
    }

    pub fn accuracy(self, rules: &Rules) -> f32 {
        if self.is_poor_shot { rules.accuracy * rules.poor_aim } else { rules.accuracy }
    }
}

/// A route, with what any player who follows it comes across.
pub struct Course<'a> {
    pub rules: &'a Rules,
    level: &'a Level,
    things: &'a [Thing],
    pub trail: Trail,
    passes: Vec<Pass>,
    sightings: Vec<Sighting>,
}

impl<'a> Course<'a> {
    pub fn new(graph: &WalkGraph<'a>, sight: &Sight, rules: &'a Rules, trail: Trail) -> Self {
        Self {
            rules,
            level: graph.level,
            things: &graph.level.things,
            passes: pickups::passes(graph, sight, rules, &trail),
            sightings: monsters::sightings(graph, sight, &trail, rules.monster_sight),
            trail,
        }
    }

    /// The stretches between one supply of a type that lies on the way and the next, and the two ends.
    pub fn dry_stretches(&self, ammo: &str) -> Vec<Stretch> {
        let mut supplies = pickups::on_the_way(&self.passes, self.rules.supply_reach);
        supplies.retain(|pass| self.holds(pass.pickup, ammo) > 0);
        self.stretches_between(supplies.iter().map(|pass| pass.at))
    }

    /// The parts into which some marks cut the route.
    fn stretches_between(&self, marks: impl Iterator<Item = f32>) -> Vec<Stretch> {
        let marks: Vec<f32> = [0.0].into_iter().chain(marks).chain([self.trail.length()]).collect();
        marks.windows(2).filter(|pair| pair[1] > pair[0]).map(|pair| self.stretch(pair[0], pair[1])).collect()
    }

    pub fn stretch(&self, from_m: f32, to_m: f32) -> Stretch {
        Stretch { from_m, to_m, from: self.trail.position_at(from_m), to: self.trail.position_at(to_m) }
    }

    fn pickup(&self, pass: Pass) -> &'a Pickup {
        &self.rules.pickups[&self.things[pass.pickup].class]
    }

    /// How much of a type of ammo a thing holds.
    fn holds(&self, thing: usize, ammo: &str) -> u32 {
        let thing = &self.things[thing];
        let pickup = self.rules.pickups.get(&thing.class).filter(|_| thing.kind == Kind::Pickup);
        pickup.map_or(0, |pickup| pickup.holds(ammo))
    }

    /// How many of the level's pickups hold a type of ammo.
    fn boxes_of(&self, ammo: &str) -> usize {
        (0..self.things.len()).filter(|&thing| self.holds(thing, ammo) > 0).count()
    }
}

/// One finding for each shortage, and for each large fight or dry spell that leaves the usual player low and is no
/// part of one. The runs are those of [`Style::ALL`].
pub fn findings(runs: &[Run; 4]) -> Vec<Finding> {
    let mut findings = starved::findings(runs);
    for finding in lean::unsupplied_fights(&runs[0]).into_iter().chain(lean::dry_spells(&runs[0])) {
        let Some(lean) = finding.stretch else { continue };
        let until = runs[0].restocked_after(lean.to_m);
        let is_the_same_shortage = |known: &Finding| {
            known.stretch.is_some_and(|known| known.from_m <= until && lean.from_m <= known.to_m)
        };
        if !findings.iter().any(is_the_same_shortage) {
            findings.push(finding);
        }
    }
    findings
}
