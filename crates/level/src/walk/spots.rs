//! Where the player can set each thing off from: by touching it, or by shooting at it.

use glam::Vec3;
use rayon::prelude::*;

use super::{
    edges::destination,
    liquid::Pools,
    movers::{Gate, Gates, OPEN, Poses},
    sight::Sight,
};
use crate::{
    Bounds, Kind, Level, Thing, Trip,
    field::{Field, Liquid, Node, NodeId},
};

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Spot {
    pub node: NodeId,
    pub gate: Gate,
    /// Whether the thing is touched in a leap from here.
    pub in_air: bool,
}

/// The teleporter that a monster waits in, and where that sends it.
pub fn ambush(things: &[Thing], monster: &Thing) -> Option<(usize, Vec3)> {
    let body = monster.volume.bounds();
    let waits_in = |(index, thing): (usize, &Thing)| {
        let inside =
            monster.kind == Kind::Monster && thing.kind == Kind::Teleporter && thing.volume.touches(&body);
        Some((index, inside.then(|| destination(things, thing))??.position))
    };
    things.iter().enumerate().find_map(waits_in)
}

/// The spots of every thing, but for those in mid-leap.
pub fn all(level: &Level, field: &Field, poses: &Poses, pools: &Pools, gates: &mut Gates) -> Vec<Vec<Spot>> {
    let touched = |thing: &Thing| match thing.trip {
        Trip::Signal => Vec::new(),
        _ if thing.is_touched_in_passing()
            || matches!(thing.kind, Kind::Door | Kind::Lift | Kind::Monster | Kind::JumpPad) =>
        {
            touching(field, pools, thing)
        }
        _ => Vec::new(),
    };
    let is_shot = |thing: &Thing| match thing.kind {
        Kind::Monster => !thing.targets.is_empty() || !thing.kills.is_empty(),
        _ => thing.trip == Trip::Shot,
    };
    let (sight, mut spots): (_, Vec<Vec<Spot>>) = rayon::join(
        || level.things.iter().any(is_shot).then(|| Sight::new(level, field, poses)),
        || level.things.par_iter().map(touched).collect(),
    );
    if let Some(sight) = sight {
        let seen = |thing: &Thing| if is_shot(thing) { sight.of(thing) } else { Vec::new() };
        for (spots, seen) in spots.iter_mut().zip(level.things.par_iter().map(seen).collect::<Vec<_>>()) {
            spots.extend(seen.into_iter().map(|(node, poses)| Spot {
                node,
                gate: gates.add(poses),
                in_air: false,
            }));
        }
    }
    spots.iter_mut().for_each(Vec::shrink_to_fit);
    spots
}

fn touching(field: &Field, pools: &Pools, thing: &Thing) -> Vec<Spot> {
    let walker = &field.walker;
    // The grid keeps the walker farther from a wall, and more so from a door, than they could get.
    let radius = walker.radius
        + field.grid.cell
            * match thing.kind {
                Kind::Teleporter => 0.0,
                Kind::Door => 2.0,
                _ => 0.75,
            };
    let touches = |&id: &NodeId| {
        let (node, feet) = (field.node(id), field.feet(id));
        let surface = if node.liquid == Liquid::Dry { feet.y } else { pools.surface(feet) };
        let top = (surface.max(feet.y + walker.jump) + walker.height).min(node.ceiling - 0.01);
        thing.volume.touches(&Bounds::body(feet, radius, top - feet.y))
    };
    let bounds = thing.volume.bounds().grown(Vec3::splat(radius + field.grid.cell));
    let is_level = |node: Node| node.y <= bounds.max.y + 1.0 && node.ceiling >= bounds.min.y;
    field
        .under(&bounds)
        .filter(|&id| field.is_safe(id) && is_level(field.node(id)))
        .filter(touches)
        .map(|node| Spot { node, gate: OPEN, in_air: false })
        .collect()
}
