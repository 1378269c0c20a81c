//! Names that do not meet: a target that matches nothing, a door that nothing opens, a key that opens nothing.

use std::collections::{BTreeMap, BTreeSet};

use super::{Cause, Finding, FindingKind, logic::describe};
use crate::{Kind, Level, Thing, Trip, error::nearest_word};

/// A finding, and the things that wait for ever because of it.
pub struct Fault {
    pub finding: Finding,
    pub idle: Vec<usize>,
}

/// Things by a name that they share.
type ByName<'a> = BTreeMap<&'a str, Vec<usize>>;

pub fn faults(level: &Level) -> Vec<Fault> {
    let mut faults = signals(level);
    faults.extend(keys(level));
    faults
}

/// What a thing cannot do until it is fired. None for one that needs no signal.
fn awaited(thing: &Thing) -> Option<&'static str> {
    match thing.kind {
        Kind::Door if thing.trip == Trip::Signal => Some("opens"),
        Kind::Lift | Kind::Train => Some("starts"),
        Kind::Teleporter => Some("switches on"),
        Kind::Trigger if thing.trip == Trip::Signal || thing.is_dormant => Some("fires"),
        _ => None,
    }
}

/// Lights, and entities of other skills and of unknown classes, count as listeners and as senders.
fn signals(level: &Level) -> Vec<Fault> {
    let (things, bystanders) = (&level.things, &level.bystanders);
    let mut listened = BTreeSet::from_iter(bystanders.iter().filter_map(|other| other.listens.as_deref()));
    let mut sent =
        BTreeSet::from_iter(bystanders.iter().flat_map(|other| &other.targets).map(String::as_str));
    for thing in things {
        listened.extend(thing.listens.as_deref());
        sent.extend(thing.targets.iter().chain(&thing.kills).map(String::as_str));
    }
    let mut strays = ByName::new();
    let mut unfired = ByName::new();
    for (id, thing) in things.iter().enumerate() {
        for target in
            thing.targets.iter().chain(&thing.kills).filter(|name| !listened.contains(name.as_str()))
        {
            strays.entry(target).or_default().push(id);
        }
        let is_fired = |leaf: &Thing| leaf.listens.as_deref().is_some_and(|name| sent.contains(name));
        if let Some(name) = thing.listens.as_deref().filter(|_| awaited(thing).is_some() && !is_fired(thing))
            && !things
                .iter()
                .any(|leaf| leaf.is_twin_of(thing) && (is_fired(leaf) || leaf.trip != Trip::Signal))
        {
            unfired.entry(name).or_default().push(id);
        }
    }
    let mut faults = Vec::new();
    let mut leftovers = ByName::new();
    for (target, senders) in strays {
        let sender = &things[senders[0]];
        // In a map, a button has no name but that of its target.
        let sender =
            if sender.name == target { format!("a {}", sender.kind.name()) } else { describe(sender) };
        let mut message = format!("{sender} targets `{target}`, and nothing has that name");
        // Names that differ only in a number are siblings, and not slips.
        let letters = |name: &str| name.replace(|letter: char| letter.is_ascii_digit(), "");
        let never_sent = || {
            things
                .iter()
                .filter_map(|thing| thing.listens.as_deref())
                .filter(|name| !sent.contains(name) && letters(name) != letters(target))
        };
        let meant =
            nearest_word(target, unfired.keys().copied()).or_else(|| nearest_word(target, never_sent()));
        let idle = meant.and_then(|name| unfired.remove(name)).unwrap_or_default();
        let Some(meant) = meant else {
            leftovers.insert(target, senders);
            continue;
        };
        message += &format!(": it likely means `{meant}`");
        if let Some(&waiting) = idle.first() {
            message += &format!(", the {} that nothing fires", things[waiting].kind.name());
        }
        faults.push(fault(level, target, message, &senders, idle));
    }
    // Those that nothing waits for are what is left of things that were deleted, and are cleared up in one go.
    if !leftovers.is_empty() {
        let names = Vec::from_iter(leftovers.keys().copied());
        let message = match names.len() {
            1 => format!("the target `{}` matches nothing", names[0]),
            count => format!("{count} targets match nothing: `{}`", names.join("`, `")),
        };
        let senders: Vec<usize> = leftovers.into_values().flatten().collect();
        faults.push(fault(level, &names.join(", "), message, &senders, Vec::new()));
    }
    for (name, idle) in unfired {
        let waiting = &things[idle[0]];
        let message = format!(
            "nothing {} {}: no target is `{name}`",
            awaited(waiting).unwrap_or("fires"),
            describe(waiting)
        );
        faults.push(fault(level, name, message, &[], idle));
    }
    faults
}

fn keys(level: &Level) -> Vec<Fault> {
    let things = &level.things;
    let held = BTreeSet::from_iter(things.iter().filter_map(Thing::item));
    let asked = BTreeSet::from_iter(things.iter().filter_map(|thing| thing.key.as_deref()));
    let mut locked = ByName::new();
    let mut useless = ByName::new();
    for (id, thing) in things.iter().enumerate() {
        if let Some(key) = thing.key.as_deref().filter(|key| !held.contains(key)) {
            locked.entry(key).or_default().push(id);
        }
        if thing.kind == Kind::Key
            && !asked.contains(thing.name.as_str())
            && thing.targets.is_empty()
            && thing.kills.is_empty()
        {
            useless.entry(&thing.name).or_default().push(id);
        }
    }
    let mut faults = Vec::new();
    for (key, doors) in locked {
        let mut message =
            format!("a {} needs the {key} key, and the level has none", things[doors[0]].kind.name());
        let only_one = useless.keys().next().copied().filter(|_| useless.len() == 1);
        let meant = nearest_word(key, useless.keys().copied()).or(only_one);
        let spare = meant.and_then(|name| useless.remove(name)).unwrap_or_default();
        if let Some(meant) = meant {
            message += &format!(", while the {meant} key opens nothing");
        }
        let mut fault = fault(level, &things[doors[0]].name, message, &[], doors);
        fault.finding.causes.extend(spare.iter().map(|&id| Cause::of(level, id)));
        faults.push(fault);
    }
    for (key, ids) in useless {
        faults.push(fault(level, key, format!("the {key} key opens nothing"), &ids, Vec::new()));
    }
    faults
}

fn fault(level: &Level, about: &str, message: String, culprits: &[usize], idle: Vec<usize>) -> Fault {
    let all = [culprits, &idle].concat();
    let finding = Finding::new(FindingKind::Wiring, about, level.things[all[0]].position, message);
    Fault { finding: finding.with_causes(all.iter().map(|&id| Cause::of(level, id))), idle }
}
