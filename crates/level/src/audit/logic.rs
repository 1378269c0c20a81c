//! Findings about what can be reached, and about shear.

use super::{Finding, FindingKind};
use crate::{
    Kind, Thing, WalkGraph,
    walk::{State, ZoneId},
};

/// A few words that name a thing.
pub fn describe(thing: &Thing) -> String {
    match thing.kind {
        Kind::Key => format!("the {} key", thing.name),
        Kind::Pickup => thing.name.clone(),
        kind => format!("the {} `{}`", kind.name(), thing.name),
    }
}

/// `attainable` says of each thing whether a player can set it off, and `exits` are the exits among those.
pub fn findings(graph: &WalkGraph, attainable: &[bool], exits: &[usize], completable: bool) -> Vec<Finding> {
    let things = &graph.level.things;
    let mut findings = Vec::new();
    for (index, thing) in things.iter().enumerate().filter(|&(index, _)| !attainable[index]) {
        let has_key =
            |key: &&String| things.iter().any(|other| other.kind == Kind::Key && other.name == **key);
        let is_first_leaf = || !things[..index].iter().any(|other| other.is_twin_of(thing));
        let (kind, message) = match thing.kind {
            Kind::Key if locks_itself_in(graph, index) => {
                (FindingKind::SoftLock, format!("{} is behind a door that needs it", describe(thing)))
            }
            Kind::Key | Kind::Pickup | Kind::Objective | Kind::Note | Kind::Exit => {
                (FindingKind::Unreachable, format!("{} cannot be reached", describe(thing)))
            }
            Kind::Door
                if let Some(key) =
                    thing.key.as_ref().filter(|key| !has_key(key) && !completable && is_first_leaf()) =>
            {
                (FindingKind::SoftLock, format!("a door needs the {key} key, and the level has none"))
            }
            _ => continue,
        };
        findings.push(Finding::new(kind, &thing.name, thing.position, message));
    }
    if !things.iter().any(|thing| thing.kind == Kind::Exit) {
        findings.push(Finding::new(
            FindingKind::Unreachable,
            "exit",
            graph.start(),
            "the level has no exit".into(),
        ));
    }
    let before = findings.len();
    for &deed in
        graph.reach.deeds.iter().filter(|&&deed| matches!(things[deed].kind, Kind::Key | Kind::Button))
    {
        findings.extend(strandings(graph, exits, deed));
    }
    if let (false, Some(&exit)) = (completable || findings.len() > before, exits.first()) {
        let message = "all that the exit needs can be reached, but one-way drops rule out every order".into();
        findings.push(Finding::new(
            FindingKind::SoftLock,
            &things[exit].name,
            things[exit].position,
            message,
        ));
    }
    for shear in &graph.level.shears {
        let message = format!(
            "`{}` is sheared by {:.0}°, since it is rotated under the unevenly scaled `{2}`: apply the scale of `{2}` (Ctrl+A in Blender), or move the node out from under it",
            shear.node,
            shear.angle.to_degrees(),
            shear.ancestor
        );
        findings.push(Finding::new(FindingKind::Shear, &shear.node, shear.position, message));
    }
    findings
}

fn after(graph: &WalkGraph, state: &State, deed: usize) -> State {
    let mut state = state.clone();
    graph.logic.foresee(&mut state, deed);
    state
}

/// Whether a player who somehow held a key could get to it.
fn locks_itself_in(graph: &WalkGraph, key: usize) -> bool {
    let mut state = graph.reach.state.clone();
    state.done[key] = true;
    let reach = graph.explore(graph.reach.zones.clone(), state, |_| true);
    graph.gets_at(&reach.zones, &reach.state, key)
}

/// The one-way moves after which a player who skipped a deed cannot finish, and one who did it can.
fn strandings(graph: &WalkGraph, exits: &[usize], deed: usize) -> Vec<Finding> {
    let without = graph.explore(graph.only(graph.start_zones()), graph.fresh.clone(), |thing| thing != deed);
    let (zones, state, with) = (&graph.zones.all, &without.state, after(graph, &without.state, deed));
    let ways = |from: ZoneId| {
        zones[from].ways.iter().filter(|(to, edge)| without.zones[*to] && graph.can_take(state, edge))
    };
    let spots = exits.iter().chain([&deed]).flat_map(|&thing| &graph.zones.spots[thing]);
    let ends = spots.filter(|(zone, gate)| without.zones[*zone] && graph.is_open(state, *gate));
    let safe = graph.leading_to(ends.map(|spot| spot.0).collect(), &without.zones, state);
    let (mut findings, mut reported) = (Vec::new(), graph.only(None));
    for (to, edge) in (0..zones.len()).filter(|&from| safe[from]).flat_map(ways).filter(|(to, _)| !safe[*to])
    {
        let mut trapped = graph.only([*to]);
        graph.spread(&mut trapped, state, |_, _| true);
        if trapped.iter().zip(&reported).any(|(a, b)| *a && *b) {
            continue;
        }
        let saved = graph.explore(graph.only([*to]), with.clone(), |_| true);
        if exits.iter().any(|&exit| graph.gets_at(&saved.zones, &saved.state, exit)) {
            let thing = &graph.level.things[deed];
            let how = if edge.way == crate::walk::Way::Teleport { "teleporter" } else { "drop" };
            let message = format!("a one-way {how} strands a player who has passed by {}", describe(thing));
            findings.push(Finding::new(
                FindingKind::SoftLock,
                &thing.name,
                graph.field.feet(edge.from),
                message,
            ));
            reported.iter_mut().zip(trapped).for_each(|(known, new)| *known |= new);
        }
    }
    findings
}
