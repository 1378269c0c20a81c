//! Findings about the order in which a level must be played, and about shear.

use super::{Cause, Finding, FindingKind, blockage, keys::Spendings, wiring};
use crate::{
    Kind, Source, Thing, WalkGraph,
    walk::{Edge, State, Way, ZoneId},
};

/// A few words that name a thing.
pub fn describe(thing: &Thing) -> String {
    match thing.kind {
        Kind::Key => format!("the {} key", thing.name),
        Kind::Pickup => thing.name.clone(),
        kind if thing.name.eq_ignore_ascii_case(kind.name()) => format!("the {}", kind.name()),
        kind => format!("the {} `{}`", kind.name(), thing.name),
    }
}

/// What keeps the player from things, and the faults of the wiring. `attainable` says of each thing whether a player can
/// set it off, with the keys that there are.
pub fn blockages(graph: &WalkGraph, spendings: &Spendings, attainable: &[bool], completable: bool) -> Vec<Finding> {
    let (level, things) = (graph.level, &graph.level.things);
    let mut faults = wiring::faults(level);
    let mut findings = blockage::findings(graph, &mut faults);
    for mut fault in faults {
        let lacks_a_key = fault.idle.iter().any(|&door| things[door].key.is_some());
        if lacks_a_key && !completable {
            fault.finding.kind = FindingKind::SoftLock;
        }
        findings.push(fault.finding);
    }
    let is_unpaid_for = |&id: &usize| graph.reach.state.done[id] && !attainable[id];
    let unpaid_for: Vec<usize> = blockage::goals(level).filter(is_unpaid_for).collect();
    let mut locks = spendings.soft_locks(graph);
    if let Some(&first) = unpaid_for.first() {
        if locks.is_empty() {
            let message = "the keys run out, since each door uses one up".into();
            let finding = Finding::new(FindingKind::Unreachable, &things[first].name, things[first].position, message);
            locks.push(finding.with_causes([Cause::of(level, first)]));
        }
        blockage::fold(level, &mut locks[0], &unpaid_for, None);
    }
    findings.extend(locks);
    findings
}

/// `exits` are those that a player can set off.
pub fn findings(graph: &WalkGraph, exits: &[usize], completable: bool) -> Vec<Finding> {
    let (level, things) = (graph.level, &graph.level.things);
    let mut findings = Vec::new();
    if !things.iter().any(|thing| thing.kind == Kind::Exit) {
        findings.push(Finding::new(
            FindingKind::Unreachable,
            "exit",
            graph.start(),
            "the level has no exit".into(),
        ));
    }
    let mut drops: Vec<Stranding> = Vec::new();
    for &deed in graph.reach.deeds.iter().filter(|&&deed| matches!(things[deed].kind, Kind::Key | Kind::Button)) {
        for stranding in strandings(graph, exits, deed) {
            match drops.iter_mut().find(|known| known.trapped == stranding.trapped) {
                Some(known) => known.deeds.push(deed),
                None => drops.push(stranding),
            }
        }
    }
    findings.extend(drops.iter().map(|stranding| stranding.finding(graph)));
    if let Some(&exit) = exits.first().filter(|_| !completable && drops.is_empty()) {
        let message = "all that the exit needs can be reached, but one-way drops rule out every order".into();
        let finding = Finding::new(FindingKind::SoftLock, &things[exit].name, things[exit].position, message);
        findings.push(finding.with_causes([Cause::of(level, exit)]));
    }
    for shear in &graph.level.shears {
        let message = format!(
            "`{}` is sheared by {:.0}°, since it is rotated under the unevenly scaled `{2}`: apply the scale of `{2}` (Ctrl+A in Blender), or move the node out from under it",
            shear.node,
            shear.angle.to_degrees(),
            shear.ancestor
        );
        let source = Source {
            class: "node".into(),
            name: shear.node.clone(),
            line: None,
            node: Some(shear.node.clone()),
            file_position: level.to_file(shear.position),
        };
        let finding = Finding::new(FindingKind::Shear, &shear.node, shear.position, message);
        findings.push(finding.with_causes([Cause::new(source, shear.position)]));
    }
    findings
}

fn after(graph: &WalkGraph, state: &State, deed: usize) -> State {
    let mut state = state.clone();
    graph.logic.foresee(&mut state, deed);
    state
}

/// A one-way move, and what a player must have done before they make it.
struct Stranding {
    edge: Edge,
    deeds: Vec<usize>,
    /// For each zone, whether it is beyond the move.
    trapped: Vec<bool>,
}

impl Stranding {
    fn finding(&self, graph: &WalkGraph) -> Finding {
        let thing = &graph.level.things[self.deeds[0]];
        let how = if self.edge.way == Way::Teleport { "teleporter" } else { "drop" };
        let mut message = format!("a one-way {how} strands a player who has passed by {}", describe(thing));
        if self.deeds.len() > 1 {
            message += &format!(", or any of {} more", self.deeds.len() - 1);
        }
        Finding::new(FindingKind::SoftLock, &thing.name, graph.field.feet(self.edge.from), message)
            .with_causes(self.deeds.iter().map(|&deed| Cause::of(graph.level, deed)))
    }
}

/// The one-way moves after which a player who skipped a deed cannot finish, and one who did it can.
fn strandings(graph: &WalkGraph, exits: &[usize], deed: usize) -> Vec<Stranding> {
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
            for (known, &new) in reported.iter_mut().zip(&trapped) {
                *known |= new;
            }
            findings.push(Stranding { edge: *edge, deeds: vec![deed], trapped });
        }
    }
    findings
}
