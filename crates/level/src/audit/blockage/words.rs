//! What is wrong with a level's shape, in a designer's words.

use std::collections::BTreeMap;

use glam::Vec3;
use setpiece::{sketch::Sketch, vault};

use super::probe::{Crossing, Fault, Probe};
use crate::{
    Kind, Level, WalkGraph,
    audit::{Cause, logic::describe},
};

/// Metres within which a floor or a solid is taken to have to do with a thing.
const NEARBY: f32 = 50.0;

/// As in `20 cm` or `1.35 m`.
fn length(metres: f32) -> String {
    if metres < 0.995 { format!("{:.0} cm", metres * 100.0) } else { format!("{metres:.2} m") }
}

pub fn name(cause: &Cause) -> String {
    match cause.line {
        _ if !cause.name.is_empty() => format!("`{}`", cause.name),
        Some(line) => format!("the brush on line {line}"),
        None => "a mesh".into(),
    }
}

/// Why a crossing cannot be made, and what would let the player through.
pub fn fault(graph: &WalkGraph, crossing: &Crossing, solid: Option<&Cause>) -> String {
    let walker = &graph.walker;
    let solid_name = solid.map_or_else(|| "a mesh".into(), name);
    let too_high =
        |height: f32| format!("{} too high, at {}", length(height - walker.highest_climb()), length(height));
    match crossing.fault {
        Fault::None => "the nearest way in is a jump with too little room for the walker".into(),
        Fault::Ledge { height } => format!("the ledge that leads there is {}", too_high(height)),
        Fault::Steep { slope } => format!(
            "the slope that leads there is {:.0}°, and the walker climbs {:.0}°",
            slope.to_degrees(),
            walker.slope.to_degrees()
        ),
        Fault::Hurdle { height } => {
            let advice =
                if could_be_vaulted(graph, crossing) { "; a vault would clear it (--vault)" } else { "" };
            format!("{solid_name} bars the way, and is {}{advice}", too_high(height))
        }
        Fault::Drop { depth } => format!(
            "the way in is a drop of {}, and the walker drops {} (--drop)",
            length(depth),
            length(walker.deepest_drop())
        ),
        Fault::Gap { width, longest, is_lava } => format!(
            "the {} on the way is about {} too wide for a jump",
            if is_lava { "lava" } else { "gap" },
            length(width - longest)
        ),
        Fault::Low { height } => format!(
            "the gap under {solid_name} is {} high, and the walker needs {}; a crouch would pass (--crouch {})",
            length(height),
            length(walker.lowest()),
            ((height - 0.02) * 20.0).floor() / 20.0
        ),
        Fault::Narrow { width } => format!(
            "the gap beside {solid_name} is {} wide, and the walker is {}",
            length(width),
            length(2.0 * walker.radius)
        ),
        Fault::Barred { is_see_through: true } => {
            let is_brush = solid.is_some_and(|solid| solid.line.is_some());
            let cure = if is_brush {
                "make it a func_illusionary"
            } else {
                "give it the property `setpiece` = `scenery`"
            };
            format!("{solid_name} is see-through, and bars the way; if it is not meant to be solid, {cure}")
        }
        Fault::Barred { .. } => format!("{solid_name} bars the way"),
    }
}

fn could_be_vaulted(graph: &WalkGraph, crossing: &Crossing) -> bool {
    let [from, to] = [crossing.from, crossing.to].map(|node| graph.field.feet(node));
    let facing = (to - from).with_y(0.0).normalize_or_zero();
    graph.walker.vaulting.is_none_or(|config| !config.vaults)
        && vault::sense(&graph.walker.vault(), from, facing, graph.collision(), &mut Sketch::default())
            .is_ok()
}

/// The solid that a point is inside: from there, the backs of faces are seen on two opposite sides. The other two may be
/// hidden by walls that the solid is sunk into.
pub fn solid_around(probe: &Probe, point: Vec3) -> Option<Cause> {
    let back = |direction: Vec3| probe.ray(point, direction, NEARBY).filter(|hit| hit.is_behind);
    let hit = [Vec3::X, Vec3::Z].into_iter().find_map(|axis| back(axis).and(back(-axis)))?;
    Some(probe.solids.cause(&hit))
}

/// Why a thing has no place that it could be set off from, with the solid that has to do with that.
pub fn no_place(graph: &WalkGraph, probe: &Probe, thing: usize) -> (String, Option<Cause>) {
    let bounds = graph.level.things[thing].bounds();
    let middle = bounds.centre();
    if let Some(solid) = solid_around(probe, middle) {
        return (format!("it is inside {}", name(&solid)), Some(solid));
    }
    if !graph.spots[thing].is_empty() {
        return ("no floor that the player reaches is near it".into(), None);
    }
    let is_lava = |other: &&crate::Thing| other.kind == Kind::Lava && other.volume.bounds().overlaps(&bounds);
    let Some(floor) = probe.ray(middle, Vec3::NEG_Y, NEARBY) else {
        return ("there is no floor under it".into(), None);
    };
    let height = bounds.min.y - floor.point.y;
    let why = if height > graph.walker.height {
        format!("it hangs {} over the floor, out of reach", length(height))
    } else if graph.level.things.iter().any(|other| is_lava(&other)) {
        "it lies in lava".into()
    } else {
        "there is no room for the walker to stand within reach of it".into()
    };
    (why, Some(probe.solids.cause(&floor)))
}

/// Some things in a few words, as in `the exit, the gold key and 12 pickups`.
pub fn list(level: &Level, things: &[usize]) -> String {
    let mut counts = BTreeMap::<&str, Vec<usize>>::new();
    let mut parts = Vec::new();
    for &id in things {
        match level.things[id].kind {
            Kind::Exit | Kind::Key => parts.push(describe(&level.things[id])),
            kind => counts.entry(kind.name()).or_default().push(id),
        }
    }
    for (kind, ids) in counts {
        parts.push(if ids.len() == 1 {
            describe(&level.things[ids[0]])
        } else {
            format!("{} {kind}s", ids.len())
        });
    }
    match parts.split_last() {
        Some((last, rest)) if !rest.is_empty() => format!("{} and {last}", rest.join(", ")),
        _ => parts.concat(),
    }
}
