//! Findings about the order in which a level must be played, and about shear.

use super::{
    Cause, Finding, FindingKind,
    blockage::{self, Blockages},
    keys::Spendings,
    strandings,
    trail::Trail,
    wiring,
};
use crate::{Kind, Source, Thing, WalkGraph};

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
pub fn blockages(
    graph: &WalkGraph,
    spendings: &Spendings,
    attainable: &[bool],
    completable: bool,
) -> Blockages {
    let (level, things) = (graph.level, &graph.level.things);
    let mut faults = wiring::faults(level);
    let mut blockages = blockage::find(graph, &mut faults);
    for mut fault in faults {
        let lacks_a_key = fault.idle.iter().any(|&door| things[door].key.is_some());
        if lacks_a_key && !completable {
            fault.finding.kind = FindingKind::SoftLock;
        }
        blockages.findings.push(fault.finding);
    }
    let is_unpaid_for = |&id: &usize| graph.reach.state.done[id] && !attainable[id];
    let unpaid_for: Vec<usize> = blockage::goals(level).filter(is_unpaid_for).collect();
    let mut locks = spendings.soft_locks(graph);
    if let Some(&first) = unpaid_for.first() {
        if locks.is_empty() {
            let message = "the keys run out, since each door uses one up".into();
            let finding =
                Finding::new(FindingKind::Unreachable, &things[first].name, things[first].position, message);
            locks.push(finding.with_causes([Cause::of(level, first)]));
        }
        blockage::fold(level, &mut locks[0], &unpaid_for, None);
    }
    blockages.findings.extend(locks);
    blockages
}

/// `exits` are those that a player can set off.
pub fn findings(graph: &WalkGraph, exits: &[usize], route: &Trail) -> Vec<Finding> {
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
    let drops = strandings::findings(graph, exits, route);
    if let Some(&exit) = exits.first().filter(|_| !route.ends_at_an_exit(graph) && drops.is_empty()) {
        let message = "all that the exit needs can be reached, but one-way drops rule out every order".into();
        let finding = Finding::new(FindingKind::SoftLock, &things[exit].name, things[exit].position, message);
        findings.push(finding.with_causes([Cause::of(level, exit)]));
    }
    findings.extend(drops);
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
