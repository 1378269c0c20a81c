//! What the audit takes from the bot's play: a truer route, or a finding.

use super::{Cause, Finding, FindingKind, logic::describe, trail::Trail};
use crate::{
    Kind, Level, WalkGraph, metres,
    play::{Obstacle, Run},
    walk::Way,
};

/// A played route that is this many times as long as the planned one shows that the plan cannot be followed.
const DETOUR: f32 = 1.25;

/// The planned route, unless play had to go far round it: after a key that a train has carried off, say.
pub fn truer_trail(graph: &WalkGraph, planned: Trail, run: Option<&Run>) -> Trail {
    let mut played = Trail::new(graph, graph.starts[0]);
    for leg in run.iter().flat_map(|run| &run.legs) {
        played.extend(graph, &leg.state, &leg.path, leg.deed);
    }
    if played.length() > planned.length() * DETOUR { played } else { planned }
}

impl Run {
    /// What stopped the bot in the level that it played, in the audit's words. None when it got to an exit.
    pub fn why_stopped(&self, level: &Level) -> Option<String> {
        finding(level, self).map(|finding| finding.message)
    }
}

/// The finding for a route that the bot could not finish.
pub fn finding(level: &Level, run: &Run) -> Option<Finding> {
    let stopped = run.stopped?;
    let things = &level.things;
    let (about, why) = match stopped.obstacle {
        Obstacle::Thing { thing, cause } => {
            let cause = cause.filter(|&cause| cause != thing).map(|cause| describe(&things[cause]));
            (things[thing].name.as_str(), letdown(level, thing, cause))
        }
        Obstacle::OutOfReach(thing) => {
            (things[thing].name.as_str(), format!("it could not set off {}", describe(&things[thing])))
        }
        Obstacle::Move { way, to } => {
            let (about, verb) = match way {
                Way::Step => ("walk", "walk"),
                Way::Leap => ("jump", "jump or drop"),
                Way::Swim => ("swim", "swim up"),
                Way::Ride => ("ride", "ride"),
                Way::Teleport => ("teleport", "teleport"),
                Way::Throw => ("jump-pad", "be thrown"),
                Way::Climb => ("ladder", "climb"),
                Way::Vault => ("vault", "vault"),
                Way::Mantle => ("mantle", "mantle"),
            };
            (about, format!("it could not {verb} to {}", metres(to)))
        }
        Obstacle::DeadEnd => ("dead-end", "no way led on from there".into()),
    };
    let message = format!("the bot was stopped after {:.0} s: {why}", run.recording.seconds());
    let causes = match stopped.obstacle {
        Obstacle::Thing { thing, cause } => [Some(thing), cause.filter(|&cause| cause != thing)],
        Obstacle::OutOfReach(thing) => [Some(thing), None],
        Obstacle::Move { .. } | Obstacle::DeadEnd => [None, None],
    };
    let finding = Finding::new(FindingKind::Unplayed, about, stopped.position, message);
    Some(finding.with_causes(causes.into_iter().flatten().map(|thing| Cause::of(level, thing))))
}

/// What was wrong with a thing that the route needed. `cause` names what the player had set off that last acted on it.
fn letdown(level: &Level, id: usize, cause: Option<String>) -> String {
    let thing = &level.things[id];
    let name = describe(thing);
    let Some(cause) = cause else {
        return match (&thing.key, thing.kind) {
            (Some(key), _) => format!("{name} needs the {key} key, and none could be had there"),
            (None, Kind::Teleporter) => format!("{name} was off"),
            (None, _) => format!("{name} was not where the route needs it, and nothing could move it"),
        };
    };
    let is_removed = level.things.iter().any(|other| thing.answers(&other.kills));
    match (thing.kind, thing.wait) {
        (Kind::Teleporter, Some(wait)) => format!("{name} works for only {wait} s after {cause} fires it"),
        (Kind::Door, Some(wait)) => {
            format!("{name} had moved back, since it waits only {wait} s after {cause} fires it")
        }
        _ if is_removed => format!("{name} had been removed by {cause}"),
        (Kind::Door, None) if !thing.toggles => format!("{name} had been moved for good by {cause}"),
        _ => format!("{name} had been moved by {cause}"),
    }
}
