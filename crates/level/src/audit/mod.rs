//! Follows the route that a player must take through a level, and says where its ammo or logic fails.

mod ammo;
mod blockage;
mod finding;
pub(crate) mod keys;
mod logic;
pub(crate) mod planner;
mod played;
mod report;
mod result;
mod rules;
mod strandings;
mod trail;
mod traps;
mod wiring;

use std::{collections::BTreeMap, path::Path};

use self::{
    ammo::{Course, Inventory, Run, Style},
    keys::{Ration, Spendings},
};
pub use self::{
    finding::{Cause, Cure, Finding, FindingKind, Lost},
    report::report_html,
    result::{AmmoTotals, Audit, Pickups, Play, Player, Route, Step, Stretch},
    rules::Rules,
};
pub use crate::walk::Way;
use crate::{
    Kind, Level, Reason, WalkGraph,
    error::suggestion,
    field::NodeId,
    walk::{Search, Sight},
};

/// Audits levels one after another, and carries the player's weapons and ammo from each to the next.
#[derive(Debug, Clone)]
pub struct Campaign<'a> {
    rules: &'a Rules,
    /// For each sort of player, what they left the last level with.
    carried: [Option<Inventory>; 4],
}

impl<'a> Campaign<'a> {
    /// A player with the rules' starting inventory.
    pub fn new(rules: &'a Rules) -> Self {
        Self { rules, carried: Default::default() }
    }

    /// Audits the next level, which was read from `file`. Of its exits, the route takes the one that is
    /// named after the file of the level to follow, or else the nearest outside secrets.
    pub fn audit(&mut self, graph: &WalkGraph, file: impl AsRef<Path>, next: Option<&Path>) -> Audit {
        let (rules, level, mut warnings) = (self.rules, graph.level, graph.warnings.clone());
        let spendings = Spendings::new(graph).unwrap_or_else(|| {
            warnings.push("there are too many ways to spend the keys, so they are taken to be kept".into());
            Spendings::none(graph)
        });
        warnings.extend(unknown_classes(level, rules));
        let done = spendings.attainable();
        let all = |kinds: &'static [Kind]| {
            (0..level.things.len()).filter(move |&index| kinds.contains(&level.things[index].kind))
        };
        let leads_on = |exit: usize| {
            next.and_then(Path::file_stem).is_some_and(|next| *next == *level.things[exit].name)
        };
        let rank = |exit: usize| (!leads_on(exit), graph.is_secret(exit));
        let mut exits: Vec<usize> = all(&[Kind::Exit]).filter(|&exit| done[exit]).collect();
        let (every_exit, best) = (exits.clone(), exits.iter().map(|&exit| rank(exit)).min());
        exits.retain(|&exit| Some(rank(exit)) == best);
        let sights: Vec<usize> =
            all(&[Kind::Pickup, Kind::Key]).filter(|&index| !graph.is_secret(index)).collect();
        let plan = |wanted: &[usize]| {
            let mut search = Search::new(graph);
            let trail = planner::tour(graph, &mut search, wanted, &exits, &Ration::default());
            if spendings.allow(&trail) {
                return trail;
            }
            planner::tour(graph, &mut search, wanted, &exits, &spendings.ration(wanted, &exits))
        };
        let sight = Sight::new(level, &graph.logic, &graph.poses);
        let course = |trail| Course::new(graph, &sight, rules, trail);
        let plan_and_play = || {
            let planned = plan(if exits.is_empty() { &sights } else { &[] });
            let play = planned.ends_at_an_exit(graph).then(|| graph.play_to(&exits));
            (course(played::truer_trail(graph, planned, play.as_ref())), play)
        };
        let ((direct, play), (thorough, map)) =
            rayon::join(plan_and_play, || rayon::join(|| course(plan(&sights)), || graph.bake().map));
        let runs: [Run; 4] = std::array::from_fn(|player| {
            let style = Style::ALL[player];
            let first = Inventory::on_entering(rules, self.carried[player].take());
            Run::new(if style.is_thorough { &thorough } else { &direct }, style.accuracy(rules), first, None)
        });
        self.carried = runs.each_ref().map(|run| Some(run.last().clone()));

        let completable = direct.trail.ends_at_an_exit(graph);
        let blockages = logic::blockages(graph, &spendings, &done, completable);
        let is_unreached = |&node: &NodeId| {
            graph.field.is_fixed(node) && graph.zones.of(node).is_some_and(|zone| blockages.unreached[zone])
        };
        let unreached = blockages
            .unreached
            .contains(&true)
            .then(|| graph.floor_of(graph.field.ids().filter(is_unreached)));
        warnings.extend(blockages.warnings);
        let mut findings = blockages.findings;
        findings.extend(logic::findings(graph, &every_exit, &direct.trail));
        findings.extend(traps::findings(graph, &every_exit));
        findings.extend(play.as_ref().and_then(|play| played::finding(level, play)));
        findings.iter_mut().for_each(|finding| finding.at_m = direct.trail.nearest(finding.position).at);
        findings.extend(ammo::findings(&runs));
        findings.sort_by(|a, b| a.at_m.total_cmp(&b.at_m));
        for finding in &mut findings {
            finding.accepted = acceptance(rules, finding, file.as_ref()).map(str::to_owned);
        }
        let pickups = || all(&[Kind::Pickup, Kind::Key]);
        Audit {
            file: file.as_ref().display().to_string(),
            skill: level.skill,
            completable,
            played: play.as_ref().is_some_and(|play| play.stopped.is_none()),
            play: play.map(|play| Play::new(play.recording)),
            route: route(level, rules, &runs[0]),
            thorough_route: route(level, rules, &runs[1]),
            players: Style::ALL.into_iter().zip(&runs).map(|(style, run)| player(style, run)).collect(),
            pickups: Pickups {
                total: pickups().count(),
                reachable: pickups().filter(|&index| done[index]).count(),
            },
            ammo: rules
                .ammo
                .keys()
                .map(|name| (name.clone(), totals(level, rules, &runs[0], name)))
                .collect(),
            findings,
            warnings,
            map,
            unreached: unreached.map(|floor| (Reason::Unreachable, floor)).into_iter().collect(),
        }
    }
}

/// The designer's reason for a finding, or for each of the things that it cuts off.
fn acceptance<'a>(rules: &'a Rules, finding: &Finding, file: &Path) -> Option<&'a str> {
    if let Some(why) = rules.acceptance(finding, file) {
        return Some(why);
    }
    let mut why = None;
    for lost in &finding.behind {
        let alone = Finding::new(FindingKind::Unreachable, &lost.about, lost.place.position, String::new());
        why = Some(rules.acceptance(&alone, file)?);
    }
    why
}

fn route(level: &Level, rules: &Rules, run: &Run) -> Route {
    let turns: Vec<usize> =
        (0..run.course.trail.treads.len()).filter(|&i| run.course.trail.treads[i].is_corner).collect();
    let corners = || turns.iter().map(|&turn| &run.course.trail.treads[turn]);
    let step = |leg: &trail::Leg| {
        let thing = &level.things[leg.deed];
        let name = thing.key.as_ref().filter(|_| thing.kind == Kind::Door).unwrap_or(&thing.name).clone();
        let point = turns.partition_point(|&turn| turn < leg.treads.end) - 1;
        Step {
            kind: thing.kind.name(),
            name,
            position: thing.position,
            point,
            at_m: run.course.trail.treads[leg.treads.end - 1].at,
        }
    };
    let stock = |name: &String| {
        let changes = run.events.iter().map(|event| (event.at, event.after.ammo[name]));
        let mut stock: Vec<_> = [(0.0, run.first.ammo[name])].into_iter().chain(changes).collect();
        stock.dedup_by_key(|(_, amount)| *amount);
        (name.clone(), stock)
    };
    Route {
        length_m: run.course.trail.length(),
        points: corners().map(|tread| tread.position).collect(),
        ways: corners().map(|tread| tread.way).collect(),
        steps: run.course.trail.legs.iter().map(step).collect(),
        stock: rules.ammo.keys().map(stock).collect(),
        dry: rules.ammo.keys().map(|name| (name.clone(), run.course.dry_stretches(name))).collect(),
        starved: run
            .shortages()
            .iter()
            .map(|shortage| shortage.span())
            .map(|(from, to)| run.course.stretch(from, to))
            .collect(),
    }
}

fn player(style: Style, run: &Run) -> Player {
    Player {
        name: style.name(),
        accuracy: run.accuracy,
        monsters: run.events.iter().filter(|event| event.fight().is_some()).count(),
        runs_dry: !run.shortages().is_empty(),
        left: run.last().ammo.clone(),
    }
}

fn totals(level: &Level, rules: &Rules, run: &Run, name: &str) -> AmmoTotals {
    let longest_dry_m =
        run.course.dry_stretches(name).iter().map(|dry| dry.to_m - dry.from_m).fold(0.0, f32::max);
    let mut totals = AmmoTotals {
        longest_dry_m,
        left: run.last().ammo[name],
        limit: rules.ammo[name].limit,
        ..AmmoTotals::default()
    };
    let amount = |amounts: &rules::Amounts| u64::from(amounts.get(name).copied().unwrap_or(0));
    for thing in &level.things {
        match (thing.kind, rules.pickups.get(&thing.class), rules.monsters.get(&thing.class)) {
            (Kind::Pickup, Some(pickup), _) if pickup.weapon.is_some() => {
                totals.in_weapons += amount(&pickup.ammo)
            }
            (Kind::Pickup, Some(pickup), _) => {
                totals.pickups += usize::from(amount(&pickup.ammo) > 0);
                totals.amount += amount(&pickup.ammo);
            }
            (Kind::Monster, _, Some(monster)) => totals.in_drops += amount(&monster.drops),
            _ => {}
        }
    }
    totals
}

fn unknown_classes(level: &Level, rules: &Rules) -> impl Iterator<Item = String> {
    let mut counts = BTreeMap::<(&str, &str, String), usize>::new();
    for thing in &level.things {
        let (table, known): (_, Vec<&str>) = match thing.kind {
            Kind::Pickup => ("pickups", rules.pickups.keys().map(String::as_str).collect()),
            Kind::Monster => ("monsters", rules.monsters.keys().map(String::as_str).collect()),
            _ => continue,
        };
        if !known.contains(&thing.class.as_str()) {
            *counts.entry((table, &thing.class, suggestion(&thing.class, known))).or_default() += 1;
        }
    }
    counts.into_iter().map(|((table, class, hint), count)| {
        format!("the class `{class}` ({count} in the level) is not in the rules' [{table}], so it counts for no ammo{hint}")
    })
}
