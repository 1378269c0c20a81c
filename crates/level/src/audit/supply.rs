//! Findings about ammo: dry spells, starvation, and large fights with nothing to fight them with.

use super::{
    Finding, FindingKind, Rules, Stretch,
    inventory::{Event, Inventory, Meeting},
    trail::Trail,
};
use crate::{Kind, WalkGraph, walk::Search};

/// A fight is cut when it has run for this many times the gap that parts two.
const LONGEST_FIGHT: f32 = 4.0;

/// One route, walked with an inventory.
pub struct Run<'a> {
    rules: &'a Rules,
    pub trail: Trail,
    pub first: Inventory,
    pub events: Vec<Event<'a>>,
}

impl<'a> Run<'a> {
    pub fn new(
        graph: &'a WalkGraph,
        search: &mut Search,
        rules: &'a Rules,
        trail: Trail,
        first: Inventory,
    ) -> Self {
        let things = &graph.level.things;
        let event = |at, position, class, meeting| Event {
            at,
            position,
            class,
            meeting,
            after: Inventory::default(),
            unpaid: 0.0,
        };
        let mut events = Vec::new();
        for (index, at) in trail.pickups(graph, search, rules.supply_reach) {
            let thing = &things[index];
            events.extend(
                rules
                    .pickups
                    .get(&thing.class)
                    .map(|pickup| event(at, thing.position, &thing.class, Meeting::Pickup(pickup))),
            );
        }
        for (index, thing) in things.iter().enumerate() {
            let never_comes =
                graph.logic.ambush(index).is_some_and(|teleporter| !graph.reach.state.works[teleporter]);
            if thing.kind != Kind::Monster || graph.is_secret(index) || never_comes {
                continue;
            }
            let position = graph.logic.ambush_arrival(index).unwrap_or(thing.position);
            let at = trail.nearest(position).at;
            events.extend(
                rules
                    .monsters
                    .get(&thing.class)
                    .map(|monster| event(at, position, &thing.class, Meeting::Monster(monster))),
            );
        }
        events.sort_by(|a, b| a.at.total_cmp(&b.at));
        let mut inventory = first.clone();
        for event in &mut events {
            event.unpaid = inventory.meet(rules, event.meeting);
            event.after = inventory.clone();
        }
        Self { rules, trail, first, events }
    }

    pub fn last(&self) -> &Inventory {
        self.events.last().map_or(&self.first, |event| &event.after)
    }

    /// The stretches between one supply of a type and the next, and the two ends.
    pub fn stretches(&self, ammo: &str) -> Vec<Stretch> {
        let supplies = self
            .events
            .iter()
            .filter(|event| event.supplies().any(|name| name == ammo))
            .map(|event| event.at);
        let marks: Vec<f32> = [0.0].into_iter().chain(supplies).chain([self.trail.length()]).collect();
        marks.windows(2).filter(|pair| pair[1] > pair[0]).map(|pair| self.stretch(pair[0], pair[1])).collect()
    }

    fn stretch(&self, from_m: f32, to_m: f32) -> Stretch {
        Stretch { from_m, to_m, from: self.trail.position_at(from_m), to: self.trail.position_at(to_m) }
    }

    fn finding(&self, kind: FindingKind, about: &str, at: f32, message: String) -> Finding {
        Finding { at_m: at, ..Finding::new(kind, about, self.trail.position_at(at), message) }
    }

    /// Only what is walked with a weapon for the ammo counts towards a finding.
    pub fn dry_spells(&self) -> Vec<Finding> {
        let mut findings = Vec::new();
        for (name, ammo) in &self.rules.ammo {
            let picked_up =
                || self.events.iter().find(|event| event.after.fires(self.rules, name)).map(|event| event.at);
            let Some(armed) = self.first.fires(self.rules, name).then_some(0.0).or_else(picked_up) else {
                continue;
            };
            let limit = ammo.dry_spell.as_ref().map_or(self.rules.dry_spell, |metres| *metres.get_ref());
            for dry in self.stretches(name).into_iter().filter(|dry| dry.to_m - dry.from_m.max(armed) > limit)
            {
                let Stretch { from_m, to_m, .. } = dry;
                let message =
                    format!("no {name} for {:.0} m, until {to_m:.0} m along the route", to_m - from_m);
                findings.push(Finding {
                    stretch: Some(dry),
                    ..self.finding(FindingKind::DrySpell, name, from_m, message)
                });
            }
        }
        findings
    }

    /// Each run of monsters that there is no ammo for.
    pub fn starvation(&self) -> Vec<Finding> {
        let unpaid: Vec<&Event> = self.events.iter().filter(|event| event.unpaid > 0.0).collect();
        let finding = |run: &[&Event]| {
            let (first, health) = (run[0], run.iter().map(|event| event.unpaid).sum::<f32>());
            let more = if run.len() > 1 { format!(" and {} more", run.len() - 1) } else { String::new() };
            let message =
                format!("out of ammo against {}{more}, with {health:.0} health left to shoot", first.class);
            let stretch = Some(self.stretch(first.at, run[run.len() - 1].at));
            Finding { stretch, ..self.finding(FindingKind::Starved, first.class, first.at, message) }
        };
        unpaid.chunk_by(|a, b| b.at - a.at <= self.rules.resupply_within).map(finding).collect()
    }

    pub fn unsupplied_fights(&self) -> Vec<Finding> {
        let (rules, mut findings) = (self.rules, Vec::new());
        let mut fights: Vec<Vec<&Event>> = Vec::new();
        for event in self.events.iter().filter(|event| event.health().is_some()) {
            let goes_on = |fight: &&mut Vec<&Event>| {
                event.at - fight[fight.len() - 1].at <= rules.fight_gap
                    && event.at - fight[0].at <= LONGEST_FIGHT * rules.fight_gap
            };
            match fights.last_mut().filter(goes_on) {
                Some(fight) => fight.push(event),
                None => fights.push(vec![event]),
            }
        }
        for fight in fights {
            let (first, last, health) = (
                fight[0],
                fight[fight.len() - 1],
                fight.iter().filter_map(|event| event.health()).sum::<f32>(),
            );
            if health < rules.large_fight || health == 0.0 {
                continue;
            }
            let has_ammo = |from: f32, to: f32, held: Option<&Inventory>| {
                let mut passed = self.events.iter().filter(|event| (from..=to).contains(&event.at));
                passed
                    .any(|event| event.supplies().any(|name| held.unwrap_or(&event.after).fires(rules, name)))
            };
            let what = format!(
                "a fight with {} {} of {health:.0} health",
                fight.len(),
                if fight.len() == 1 { "monster" } else { "monsters" }
            );
            let mut report = |about, message| {
                let position = fight.iter().map(|event| event.position).min_by(|a, b| {
                    let middle = self.trail.position_at(first.at.midpoint(last.at));
                    a.distance(middle).total_cmp(&b.distance(middle))
                });
                let finding = self.finding(FindingKind::NoResupply, about, first.at, message);
                findings.push(Finding {
                    position: position.unwrap_or(first.position),
                    stretch: Some(self.stretch(first.at, last.at)),
                    ..finding
                });
            };
            if !has_ammo(first.at - rules.nearby, last.at + rules.nearby, Some(&last.after)) {
                report("nearby", format!("{what} has no ammo for a held weapon within {} m", rules.nearby));
            }
            if !has_ammo(last.at, last.at + rules.resupply_within, None) {
                report(
                    "after",
                    format!("{what} has no resupply in the {} m after it", rules.resupply_within),
                );
            }
        }
        findings
    }
}
