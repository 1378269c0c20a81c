//! One finding for each cause that keeps the player from things, with all that lies behind it folded under it.

mod probe;
mod root;
mod solids;
mod way;
mod words;

use std::cell::OnceCell;

use glam::Vec3;

use self::root::{Flaw, Root, Roots};
use super::{Cause, Finding, FindingKind, Lost, logic::describe, wiring::Fault};
use crate::{Kind, Level, WalkGraph, field::NodeId};

/// The kinds of thing that a player should be able to get to, the most needed first.
const GOALS: [Kind; 5] = [Kind::Exit, Kind::Key, Kind::Objective, Kind::Note, Kind::Pickup];
/// Things with no place to be taken from are one finding while each is within this many metres of the first.
const HEAP: f32 = 4.0;

/// A cause, and the goals that lie behind it.
struct Group {
    root: Root,
    goals: Vec<usize>,
}

/// The things that a player should be able to get to, the most needed first.
pub fn goals(level: &Level) -> impl Iterator<Item = usize> {
    GOALS.into_iter().flat_map(move |kind| (0..level.things.len()).filter(move |&id| level.things[id].kind == kind))
}

/// The findings for the goals that the graph does not reach. Those behind a fault of the `wiring` are folded under that.
pub fn findings(graph: &WalkGraph, wiring: &mut [Fault]) -> Vec<Finding> {
    let level = graph.level;
    let goals: Vec<usize> = goals(level).filter(|&goal| !graph.reach.state.done[goal]).collect();
    let mut roots = Roots::new(graph);
    let solid_at_start = OnceCell::new();
    let mut groups: Vec<Group> = Vec::new();
    let mut behind_the_start = Vec::new();
    let mut behind_wiring = vec![Vec::new(); wiring.len()];
    for goal in goals {
        let root = roots.of(goal);
        if is_walled_in(graph, &root) && solid_at_start.get_or_init(|| buried_start(graph, &roots)).is_some() {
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
    let mut findings = Vec::from_iter(buried);
    for group in groups {
        let mut finding = finding(graph, &roots, &group);
        fold(level, &mut finding, &group.goals, Some(group.root.thing));
        findings.push(finding);
    }
    findings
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
    crossing.hit.is_some_and(|hit| hit.is_behind) && graph.zones.of(crossing.from) == graph.zones.of(graph.starts[0])
}

/// The finding for a start that is inside a solid.
fn buried_start(graph: &WalkGraph, roots: &Roots) -> Option<Finding> {
    let level = graph.level;
    let start = level.things.iter().position(|thing| thing.kind == Kind::Start)?;
    let marked = level.things[start].position;
    let solid = words::solid_around(roots.ways.probe(), marked + Vec3::Y * graph.walker.height / 2.0)?;
    let message = format!("the start is inside a solid, {}", words::name(&solid));
    Some(Finding::new(FindingKind::Unreachable, "start", marked, message).with_causes([Cause::of(level, start), solid]))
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
            (FindingKind::Wiring, format!("{subject} is fired by nothing that a player can set off on {skill}"))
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
