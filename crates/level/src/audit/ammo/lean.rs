//! Places where the player does not run out, and is left with too little: after a large fight, or in a dry spell.

use super::{
    Style,
    inventory::Inventory,
    run::{Event, Fight, Run},
};
use crate::audit::{Cause, Cure, Finding, FindingKind, Stretch};

/// A fight is cut when it has run for this many times the gap that parts two.
const LONGEST_FIGHT: f32 = 4.0;

/// The most of a type of ammo that is a low stock.
fn low_mark(run: &Run, ammo: &str) -> u32 {
    (run.rules.ammo[ammo].limit as f32 * run.rules.low_stock).round() as u32
}

/// Whether the player has a weapon for a type of ammo, little of it, and too little else to fall back on.
fn is_low(run: &Run, held: &Inventory, ammo: &str) -> bool {
    held.fires(run.rules, ammo) && held.ammo[ammo] <= low_mark(run, ammo) && run.is_short(held, None)
}

/// Enough to lift a low stock over its mark.
fn cure(run: &Run, held: &Inventory, ammo: &str, before: f32) -> Cure {
    let amount = (low_mark(run, ammo) + 1).saturating_sub(held.ammo[ammo]);
    Cure { ammo: ammo.into(), amount, weapon: None, before: run.course.trail.position_at(before) }
}

/// Each long way with a weapon and no supply for it, in which its stock falls low. The longest come first.
pub fn dry_spells(run: &Run) -> Vec<Finding> {
    let mut findings = Vec::new();
    for (name, ammo) in &run.rules.ammo {
        let armed_at = if run.first.fires(run.rules, name) {
            0.0
        } else {
            let armed = run.events.iter().find(|event| event.after.fires(run.rules, name));
            armed.map_or(f32::INFINITY, |event| event.at)
        };
        let longest = ammo.dry_spell.as_ref().map_or(run.rules.dry_spell, |metres| *metres.get_ref());
        let passed = run.course.passes.iter().filter(|pass| run.course.holds(pass.pickup, name) > 0);
        let mut supplies: Vec<f32> =
            passed.filter(|pass| !run.taken[pass.pickup]).map(|pass| pass.at).collect();
        supplies.extend(run.events.iter().filter_map(|event| event.supply_of(name)));
        supplies.sort_by(f32::total_cmp);
        for dry in run.course.stretches_between(supplies.into_iter()) {
            if dry.to_m - dry.from_m.max(armed_at) > longest {
                findings.extend(dry_spell(run, name, dry));
            }
        }
    }
    let length = |finding: &Finding| finding.stretch.map_or(0.0, |dry| dry.to_m - dry.from_m);
    findings.sort_by(|a, b| length(b).total_cmp(&length(a)));
    findings
}

fn dry_spell(run: &Run, ammo: &str, dry: Stretch) -> Option<Finding> {
    let within = run.events.iter().filter(|event| event.at > dry.from_m && event.at < dry.to_m);
    let stocks = [(dry.from_m, run.held_at(dry.from_m))]
        .into_iter()
        .chain(within.map(|event| (event.at, &event.after)));
    let low: Vec<(f32, &Inventory)> = stocks.filter(|(_, held)| is_low(run, held, ammo)).collect();
    let &(low_from, _) = low.first()?;
    let &(_, lowest) = low.iter().min_by_key(|(_, held)| held.ammo[ammo])?;
    let message = format!(
        "no {ammo} for {:.0} m, until {:.0} m along the route, and the player is down to {} with little else",
        dry.to_m - dry.from_m,
        dry.to_m,
        lowest.ammo[ammo]
    );
    let mut finding = Finding::new(FindingKind::DrySpell, ammo, dry.from, message);
    finding.at_m = dry.from_m;
    finding.stretch = Some(dry);
    finding.players.push(Style::ALL[0].name());
    finding.cured_by(vec![cure(run, lowest, ammo, low_from)]);
    Some(finding)
}

/// Each large fight that leaves the player low on all their ammo, and has none near it or none after it.
pub fn unsupplied_fights(run: &Run) -> Vec<Finding> {
    let gap = run.rules.fight_gap;
    let mut battles: Vec<Vec<Fight>> = Vec::new();
    for &fight in run.events.iter().filter_map(Event::fight) {
        let goes_on = |battle: &&mut Vec<Fight>| {
            fight.sighting.at - battle[battle.len() - 1].sighting.at <= gap
                && fight.sighting.at - battle[0].sighting.at <= LONGEST_FIGHT * gap
        };
        match battles.last_mut().filter(goes_on) {
            Some(battle) => battle.push(fight),
            None => battles.push(vec![fight]),
        }
    }
    battles.iter().filter_map(|battle| unsupplied_fight(run, battle)).collect()
}

fn unsupplied_fight(run: &Run, battle: &[Fight]) -> Option<Finding> {
    let (rules, course) = (run.rules, run.course);
    let health: f32 = battle.iter().map(|fight| fight.monster.health.get_ref()).sum();
    let left = run.held_at(battle[battle.len() - 1].sighting.at);
    let fired = || rules.ammo.keys().filter(|ammo| left.fires(rules, ammo));
    if health < rules.large_fight || health == 0.0 || !fired().all(|ammo| is_low(run, left, ammo)) {
        return None;
    }
    // The fight covers the ground from where it is seen to where its monsters stand.
    let begins = battle[0].sighting.at;
    let stands = |fight: &Fight| (fight.sighting.at + fight.sighting.distance).min(course.trail.length());
    let nearest = battle.iter().map(stands).fold(f32::MAX, f32::min);
    let farthest = battle.iter().map(stands).fold(0.0, f32::max);
    let has_ammo = |from: f32, to: f32| {
        run.events.iter().any(|event| {
            let mut usable = rules.ammo.keys().filter(|ammo| event.after.fires(rules, ammo));
            usable.any(|ammo| event.supply_of(ammo).is_some_and(|at| (from..=to).contains(&at)))
        })
    };
    let (about, lack) = if !has_ammo(nearest - rules.nearby, farthest + rules.nearby) {
        ("nearby", format!("there is none within {} m of it", rules.nearby))
    } else if !has_ammo(nearest, farthest + rules.resupply_within) {
        ("after", format!("there is none in the {} m after it", rules.resupply_within))
    } else {
        return None;
    };
    let monsters = if battle.len() == 1 { "monster" } else { "monsters" };
    let message = format!(
        "a fight with {} {monsters} of {health:.0} health leaves the player low on ammo, and {lack}",
        battle.len()
    );
    let toughest =
        battle.iter().max_by(|a, b| a.monster.health.get_ref().total_cmp(b.monster.health.get_ref()))?;
    let ammo = fired().max_by_key(|ammo| course.boxes_of(ammo))?;
    let mut finding = Finding::new(FindingKind::NoResupply, about, toughest.sighting.position, message);
    finding.at_m = begins;
    finding.stretch = Some(course.stretch(begins, farthest));
    finding.players.push(Style::ALL[0].name());
    finding.causes.push(Cause::of(course.level, toughest.sighting.monster));
    finding.cured_by(vec![cure(run, left, ammo, begins)]);
    Some(finding)
}
