//! One finding for each cause that keeps the player from things, with all that lies behind it folded under it.

mod probe;
mod root;
mod solids;
mod way;
mod words;

use std::cell::OnceCell;

use glam::Vec3;

use self::{
    probe::Probe,
    root::{Flaw, Root, Roots},
};
use super::{Cause, Finding, FindingKind, Lost, logic::describe, wiring::Fault};
use crate::{Kind, Level, WalkGraph, field::NodeId};

/// The kinds of thing that a player should be able to get to, the most needed first.
const GOALS: [Kind; 5] = [Kind::Exit, Kind::Key, Kind::Objective, Kind::Note, Kind::Pickup];
/// Things with no place to be taken from are one finding while each is within this many metres of the first.
const HEAP: f32 = 4.0;

/// A goal that is this many metres from a secret's volume is part of that secret.
const BY_A_SECRET: f32 = 6.0;

/// What keeps the player from the goals that the graph does not reach.
pub struct Blockages {
    pub findings: Vec<Finding>,
    /// The secrets that take a trick which the walker does not know.
    pub warnings: Vec<String>,
    /// For each zone, whether it is unreached floor that has to do with those goals.
    pub unreached: Vec<bool>,
}

/// A cause, and the goals that lie behind it.
struct Group {
    root: Root,
    goals: Vec<usize>,
}

/// The things that a player should be able to get to, the most needed first.
pub fn goals(level: &Level) -> impl Iterator<Item = usize> {
    GOALS
        .into_iter()
        .flat_map(move |kind| (0..level.things.len()).filter(move |&id| level.things[id].kind == kind))
}

/// The goals that lie behind a fault of the `wiring` are folded under that.
pub fn find(graph: &WalkGraph, wiring: &mut [Fault]) -> Blockages {
    let level = graph.level;
    let goals: Vec<usize> = goals(level).filter(|&goal| !graph.reach.state.done[goal]).collect();
    let mut roots = Roots::new(graph);
    let solid_at_start = OnceCell::new();
    let mut groups: Vec<Group> = Vec::new();
    let mut behind_the_start = Vec::new();
    let mut behind_wiring = vec![Vec::new(); wiring.len()];
    for &goal in &goals {
        let root = roots.of(goal);
        if is_walled_in(graph, &root) && solid_at_start.get_or_init(|| buried_start(graph, &roots)).is_some()
        {
            behind_the_start.push(goal);
            continue;
        }
        let is_unwired = matches!(root.flaw, Flaw::NoKey | Flaw::NeverFired);
        if let Some(index) = wiring.iter().position(|fault| is_unwired && fault.idle.contains(&root.thing)) {
            behind_wiring[index].push(goal);
        } else if let Some(group) = groups.iter_mut().find(|group| is_one_cause(graph, &group.root, &root)) {
            group.goals.push(goal);
        } else {
            groups.push(Group { root, goals: vec![goal] });
        }
    }
    for (fault, goals) in wiring.iter_mut().zip(behind_wiring) {
        fold(level, &mut fault.finding, &goals, None);
    }
    let was_moved_aside = level.starts(&[]).first().is_some_and(|&marked| {
        let aside = (graph.spawn - marked).with_y(0.0).length();
        aside > graph.walker.radius && aside < graph.walker.height
    });
    let mut buried = solid_at_start.into_inner().flatten();
    if buried.is_none() && was_moved_aside {
        buried = buried_start(graph, &roots);
    }
    if let Some(finding) = &mut buried {
        fold(level, finding, &behind_the_start, None);
    }
    let unreached = floor_around(graph, &roots, &goals, None);
    let mut findings = Vec::from_iter(buried);
    let mut warnings = Vec::new();
    for group in groups {
        let mut finding = finding(graph, &roots, &group);
        fold(level, &mut finding, &group.goals, Some(group.root.thing));
        let floor = floor_around(graph, &roots, &group.goals, Some(&group.root));
        if is_a_trick_secret(graph, &group, &floor) {
            warnings.push(format!(
                "a secret may take a trick that the walker lacks: {} ({})",
                finding.message, finding.causes[0]
            ));
        } else {
            findings.push(finding);
        }
    }
    Blockages { findings, warnings, unreached }
}

/// The unreached zones that are joined to some goals, or to the far side of the crossing that is their root.
fn floor_around(graph: &WalkGraph, roots: &Roots, goals: &[usize], root: Option<&Root>) -> Vec<bool> {
    let mut zones: Vec<_> =
        goals.iter().flat_map(|&goal| &graph.zones.spots[goal]).map(|&(zone, _)| zone).collect();
    if let Some(Flaw::CutOff(crossing)) = root.map(|root| root.flaw) {
        zones.extend(graph.zones.of(crossing.to));
    }
    let mut floor = graph.only(zones.into_iter().filter(|&zone| !graph.reach.zones[zone]));
    roots.ways.flood(&mut floor);
    floor
}

/// Whether the goals are in what the designer has marked as a secret, and no wall shuts it off. Secrets are built for
/// rocket jumps, swims through lava and shots in mid-air, so that one which the walker misses is no fault.
fn is_a_trick_secret(graph: &WalkGraph, group: &Group, floor: &[bool]) -> bool {
    let things = &graph.level.things;
    let is_open = match group.root.flaw {
        Flaw::CutOff(crossing) => !matches!(crossing.fault, probe::Fault::Barred { .. }),
        flaw => matches!(flaw, Flaw::NoPlace),
    };
    let holds_them = |secret: usize| {
        let around = things[secret].volume.bounds().grown(Vec3::splat(BY_A_SECRET));
        graph.zones.spots[secret].iter().any(|&(zone, _)| floor[zone])
            || group.goals.iter().all(|&goal| around.overlaps(&things[goal].bounds()))
    };
    let has_a_way_out =
        (0..things.len()).any(|id| things[id].kind == Kind::Exit && graph.reach.state.done[id]);
    let mut secrets =
        (0..things.len()).filter(|&id| things[id].kind == Kind::Secret && !graph.reach.state.done[id]);
    is_open && has_a_way_out && secrets.any(holds_them)
}

/// The brush or mesh that someone stands on.
pub fn floor_under(graph: &WalkGraph, feet: Vec3) -> Option<Cause> {
    let probe = Probe::new(graph);
    let hit = probe.ray(feet + Vec3::Y * graph.walker.step, Vec3::NEG_Y, graph.walker.height)?;
    Some(probe.solids.cause(&hit))
}

/// Lists some goals under a finding, and ends its message with those that it does not name already.
pub fn fold(level: &Level, finding: &mut Finding, goals: &[usize], named: Option<usize>) {
    finding.behind.extend(goals.iter().map(|&goal| Lost::of(level, goal)));
    let others: Vec<usize> = goals.iter().copied().filter(|&goal| Some(goal) != named).collect();
    if !others.is_empty() {
        let also = if others.len() < goals.len() { "also " } else { "" };
        finding.message += &format!("; that {also}cuts off {}", words::list(level, &others));
    }
}

/// Whether the back of a face keeps the player on the floor that they start on.
fn is_walled_in(graph: &WalkGraph, root: &Root) -> bool {
    let Flaw::CutOff(crossing) = root.flaw else { return false };
    crossing.hit.is_some_and(|hit| hit.is_behind)
        && graph.zones.of(crossing.from) == graph.zones.of(graph.starts[0])
}

/// The finding for a start that is inside a solid.
fn buried_start(graph: &WalkGraph, roots: &Roots) -> Option<Finding> {
    let level = graph.level;
    let start = level.things.iter().position(|thing| thing.kind == Kind::Start)?;
    let marked = level.things[start].position;
    let solid = words::solid_around(roots.ways.probe(), marked + Vec3::Y * graph.walker.height / 2.0)?;
    let message = format!("the start is inside a solid, {}", words::name(&solid));
    Some(
        Finding::new(FindingKind::Unreachable, "start", marked, message)
            .with_causes([Cause::of(level, start), solid]),
    )
}

fn is_one_cause(graph: &WalkGraph, a: &Root, b: &Root) -> bool {
    let (one, other) = (&graph.level.things[a.thing], &graph.level.things[b.thing]);
    match (a.flaw, b.flaw) {
        (Flaw::CutOff(a), Flaw::CutOff(b)) => are_joined(graph, a.to, b.to),
        (Flaw::NoPlace, Flaw::NoPlace) => one.position.distance(other.position) <= HEAP,
        _ => a.thing == b.thing || one.is_twin_of(other),
    }
}

/// Whether a player who had got to one node could go on to another.
fn are_joined(graph: &WalkGraph, from: NodeId, to: NodeId) -> bool {
    let mut reached = graph.only(graph.zones.of(from));
    graph.spread(&mut reached, &graph.reach.state, |zone, _| !graph.reach.zones[zone]);
    graph.zones.of(to).is_some_and(|zone| reached[zone])
}

fn finding(graph: &WalkGraph, roots: &Roots, Group { root, goals }: &Group) -> Finding {
    let level = graph.level;
    let (thing, name) = (&level.things[root.thing], describe(&level.things[root.thing]));
    let subject = match root.opens {
        Some(door) => format!("{name}, which {} waits for,", describe(&level.things[door])),
        None => name.clone(),
    };
    let mut causes = vec![Cause::of(level, root.thing)];
    causes.extend(root.opens.map(|door| Cause::of(level, door)));
    let (kind, message) = match root.flaw {
        Flaw::NoKey => (FindingKind::Wiring, format!("{subject} needs a key that the level lacks")),
        Flaw::NeverFired => {
            let skill = level.skill.name();
            (
                FindingKind::Wiring,
                format!("{subject} is fired by nothing that a player can set off on {skill}"),
            )
        }
        Flaw::TooFewSignals => {
            let (count, signals) = (thing.count, graph.reach.state.signals[root.thing]);
            (FindingKind::Wiring, format!("{subject} counts {count} signals, and can get only {signals}"))
        }
        Flaw::InTheWay if thing.kind == Kind::Hazard => {
            (FindingKind::Unreachable, format!("{name} kills whoever passes, and nothing removes it"))
        }
        Flaw::InTheWay => (FindingKind::Unreachable, format!("{name} bars the way, wherever it moves to")),
        Flaw::Circle { door } => {
            let ends_the_game = thing.kind == Kind::Key || level.things[goals[0]].kind == Kind::Exit;
            let kind = if ends_the_game { FindingKind::SoftLock } else { FindingKind::Wiring };
            let message = match thing.kind {
                Kind::Key => format!("{name} is behind a door that needs it"),
                _ => format!("{name} is behind {}, which waits for it", describe(&level.things[door])),
            };
            (kind, message)
        }
        Flaw::CutOff(crossing) => {
            let solid = crossing.hit.map(|hit| roots.ways.probe().solids.cause(&hit));
            let why = words::fault(graph, &crossing, solid.as_ref());
            causes.splice(0..0, solid);
            (FindingKind::Unreachable, format!("{subject} cannot be reached: {why}"))
        }
        Flaw::NoPlace => {
            let (why, solid) = words::no_place(graph, roots.ways.probe(), root.thing);
            causes.extend(solid);
            (FindingKind::Unreachable, format!("{subject} cannot be reached: {why}"))
        }
    };
    Finding::new(kind, &thing.name, thing.position, message).with_causes(causes)
}
