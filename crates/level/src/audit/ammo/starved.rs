//! One finding for each shortage, which says who runs dry there and what would cure it.

use super::{
    Style,
    run::{Event, Run, What},
    shortages::Shortage,
};
use crate::{
    audit::{Cause, Cure, Finding, FindingKind},
    metres,
};

/// Pickups within this many metres of each other are told of as one side room.
const SIDE_ROOM: f32 = 8.0;

/// A shortage, as the first of the players to have it.
struct Shared<'a> {
    player: usize,
    shortage: Shortage<'a>,
    /// Where it begins and ends on the direct route.
    span: (f32, f32),
    /// For each player, whether they run dry there.
    runs_dry: [bool; 4],
}

/// The runs are those of [`Style::ALL`].
pub fn findings(runs: &[Run; 4]) -> Vec<Finding> {
    let mut all: Vec<Shared> = Vec::new();
    for (player, run) in runs.iter().enumerate() {
        for shortage in run.shortages() {
            let span = span_on_direct_route(&runs[0], Style::ALL[player], &shortage);
            let mut is_known = false;
            for known in all.iter_mut().filter(|known| known.player != player) {
                let overlaps = known.span.0 <= span.1 && span.0 <= known.span.1;
                if overlaps
                    || shortage.fights.iter().any(|fight| known.shortage.includes(fight.sighting.monster))
                {
                    known.runs_dry[player] = true;
                    is_known = true;
                }
            }
            // A player who both shoots badly and never looks round would run dry in most good levels.
            let has_both_faults = Style::ALL[player].is_poor_shot && !Style::ALL[player].is_thorough;
            if !is_known && !has_both_faults {
                let runs_dry = std::array::from_fn(|other| other == player);
                all.push(Shared { player, shortage, span, runs_dry });
            }
        }
    }
    all.iter().map(|shared| finding(runs, shared)).collect()
}

fn span_on_direct_route(direct: &Run, style: Style, shortage: &Shortage) -> (f32, f32) {
    if !style.is_thorough {
        return shortage.span();
    }
    let mut met = direct.course.sightings.iter().filter(|sighting| shortage.includes(sighting.monster));
    match met.next() {
        Some(first) => (first.at, met.next_back().unwrap_or(first).at),
        None => {
            let at = direct.course.trail.nearest(shortage.first().sighting.position).at;
            (at, at)
        }
    }
}

fn finding(runs: &[Run; 4], shared: &Shared) -> Finding {
    let (run, shortage) = (&runs[shared.player], &shared.shortage);
    let first = shortage.first().sighting;
    let class = &run.course.things[first.monster].class;
    let (who, missed) = who(runs, shared);
    let others = match shortage.fights.len() - 1 {
        0 => String::new(),
        more => format!(" and {more} more"),
    };
    let health: f32 = shortage.fights.iter().map(|fight| fight.unpaid).sum();
    let message =
        format!("{who} runs out of ammo against {class}{others}, with {health:.0} health left to shoot");
    let mut finding = Finding::new(FindingKind::Starved, class, first.position, message);
    finding.at_m = shared.span.0;
    finding.stretch = Some(runs[0].course.stretch(shared.span.0, shared.span.1));
    finding.causes =
        [first.monster].into_iter().chain(missed).map(|thing| Cause::of(run.course.level, thing)).collect();
    for (style, runs_dry) in Style::ALL.into_iter().zip(shared.runs_dry) {
        if runs_dry {
            finding.players.push(style.name());
        }
    }
    let before = run.course.trail.position_at(first.at);
    let mut cures = Vec::new();
    for (ammo, (amount, weapon)) in run.cure(shortage).ammo {
        cures.push(Cure { ammo: ammo.into(), amount, weapon: weapon.map(str::to_owned), before });
    }
    let is_too_much = cures.iter().any(|cure| cure.amount > run.rules.ammo[&cure.ammo].limit);
    finding.cured_by(cures);
    if is_too_much {
        let end = run.course.trail.position_at(shortage.span().1);
        finding.message +=
            &format!(", with what cannot be carried spread from there to {}", metres(end.round()));
    }
    finding
}

/// Words for those who run dry, and the pickups that they miss.
fn who(runs: &[Run; 4], shared: &Shared) -> (String, Vec<usize>) {
    let style = Style::ALL[shared.player];
    let player = if style.is_poor_shot { "a poor shot" } else { "a player" };
    if style.is_thorough {
        return (format!("{player} who explores, and so meets more monsters,"), Vec::new());
    }
    // Each direct player is followed by the thorough one of the same aim.
    let explorer = shared.player + 1;
    if shared.runs_dry[explorer] {
        return (format!("even {player} who takes every pickup"), Vec::new());
    }
    let (direct, explorer) = (&runs[shared.player], &runs[explorer]);
    let is_in_it =
        |event: &Event| event.fight().is_some_and(|fight| shared.shortage.includes(fight.sighting.monster));
    let by_then = explorer.events.iter().rposition(is_in_it).unwrap_or(0);
    let mut missed = side_room(direct, &explorer.events[..by_then], &shared.shortage);
    if missed.is_empty() {
        missed = side_room(direct, &explorer.events, &shared.shortage);
    }
    match missed.first() {
        Some(&pickup) => {
            let place = metres(runs[0].course.things[pickup].position.round());
            (format!("{player} who misses the side room at {place}"), missed)
        }
        None => (format!("{player} who keeps to the route"), missed),
    }
}

/// Of the pickups in some of an explorer's events that the direct player never takes, the cluster that helps most.
fn side_room(direct: &Run, explored: &[Event], shortage: &Shortage) -> Vec<usize> {
    let things = direct.course.things;
    let mut empty_handed = direct.held_at(shortage.span().0).clone();
    for held in empty_handed.ammo.values_mut() {
        *held = 0;
    }
    let mut missed = Vec::new();
    for event in explored {
        if let What::Took(pass, pickup) = event.what
            && !direct.taken[pass.pickup]
        {
            let mut alone = empty_handed.clone();
            alone.take(direct.rules, pickup);
            missed.push((pass.pickup, alone.firepower(direct.rules, 1.0, Some(shortage.first().monster))));
        }
    }
    missed.retain(|&(_, worth)| worth > 0.0);
    let around = |middle: usize| {
        let is_near =
            move |thing: usize| things[thing].position.distance(things[middle].position) <= SIDE_ROOM;
        missed.iter().filter(move |&&(thing, _)| is_near(thing))
    };
    let worth = |middle: usize| around(middle).map(|&(_, worth)| worth).sum::<f32>();
    let richest = missed.iter().map(|&(thing, _)| thing).max_by(|&a, &b| worth(a).total_cmp(&worth(b)));
    richest.into_iter().flat_map(around).map(|&(thing, _)| thing).collect()
}
