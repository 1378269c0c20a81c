//! Where the player can set each thing off from: by touching it, or by shooting at it.

use glam::Vec3;
use rayon::prelude::*;
use setpiece::logic::Logic;

use super::{
    movers::{Gate, Gates, InTheWay, OPEN, Poses},
    sight::Sight,
};
use crate::{
    Bounds, Kind, Thing, Trip,
    field::{Field, Liquid, NodeId, Pose},
};

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Spot {
    pub node: NodeId,
    pub gate: Gate,
    /// Whether the thing is touched in a leap from here.
    pub in_air: bool,
}

/// The spots of every thing for a player of some height, but for those in mid-leap.
pub fn all(
    logic: &Logic,
    field: &Field,
    poses: &Poses,
    sight: &Sight,
    height: f32,
    gates: &mut Gates,
) -> Vec<Vec<Spot>> {
    let places = |index: usize| {
        let thing = &logic.things()[index];
        let is_touched =
            thing.kind.is_set_off_by_players() || matches!(thing.kind, Kind::Lift | Kind::JumpPad);
        let mut places = Vec::new();
        for (offset, elsewhere) in whereabouts(thing, poses) {
            let first = places.len();
            if (thing.trip == Trip::Touch && is_touched) || is_taken_by_the_game(logic, index) {
                places.extend(touching(logic, field, sight, height, index, offset));
            }
            if thing.is_shootable() && (thing.kind != Kind::Monster || logic.matters(index)) {
                places.extend(sight.shots_at(index, offset, field, height));
            }
            for (_, hiders) in &mut places[first..] {
                hiders.extend_from_slice(&elsewhere);
            }
        }
        // Nearly all have nothing in their way, and are kept small.
        let mut spots = Vec::with_capacity(places.len());
        let mut hidden = Vec::new();
        for (node, hiders) in places {
            if !hiders.is_empty() {
                hidden.push((spots.len(), hiders));
            }
            spots.push(Spot { node, gate: OPEN, in_air: false });
        }
        (spots, hidden)
    };
    let found: Vec<_> = (0..logic.things().len()).into_par_iter().map(places).collect();
    let mut all = Vec::new();
    for (mut spots, hidden) in found {
        for (index, hiders) in hidden {
            spots[index].gate = gates.add(hiders);
        }
        all.push(spots);
    }
    all
}

/// Whether a thing is one that the game's own code hands over, at the press of a key, say. It has only to be in reach.
fn is_taken_by_the_game(logic: &Logic, id: usize) -> bool {
    let thing = &logic.things()[id];
    matches!(thing.kind, Kind::Note | Kind::Pickup) && thing.trip == Trip::Signal && !logic.matters(id)
}

/// Each offset that a thing can be carried to, with the poses of its carrier at which it is not there.
fn whereabouts(thing: &Thing, poses: &Poses) -> Vec<(Vec3, InTheWay)> {
    let Some(carrier) = thing.carrier else { return vec![(Vec3::ZERO, InTheWay::new())] };
    let mut whereabouts = Vec::new();
    for (stop, &offset) in thing.stops.iter().enumerate() {
        let there = poses.at_stop(carrier, stop as u16);
        let others = poses.of(carrier).filter(|&pose| pose != there);
        whereabouts.push((offset, others.map(|pose| pose as Pose).collect()));
    }
    whereabouts
}

/// The nodes from which a thing is touched, standing, jumping or swimming, each with the movers that would be between.
fn touching(
    logic: &Logic,
    field: &Field,
    sight: &Sight,
    height: f32,
    index: usize,
    offset: Vec3,
) -> Vec<(NodeId, InTheWay)> {
    let (walker, thing) = (&field.walker, &logic.things()[index]);
    // The grid keeps the walker farther from a wall, and more so from a door, than they could get.
    let margin_in_cells = match thing.kind {
        Kind::Teleporter => 0.0,
        Kind::Door => 2.0,
        Kind::Button if thing.stops.len() > 1 => 1.25,
        _ => 0.75,
    };
    let radius = walker.radius + field.grid.cell * margin_in_cells;
    let volume = thing.volume.bounds().moved(offset);
    let bounds = volume.grown(Vec3::splat(radius + field.grid.cell));
    let mut places = Vec::new();
    for id in field.under(&bounds).filter(|&id| field.is_safe(id)) {
        let node = field.node(id);
        if node.y > bounds.max.y + 1.0 || node.ceiling < bounds.min.y {
            continue;
        }
        let feet = field.feet(id);
        let surface = if node.liquid == Liquid::Dry { feet.y } else { logic.surface_over(feet) };
        let top = (surface.max(feet.y + walker.jump) + height).min(node.ceiling - 0.01);
        if !thing.volume.touches(&Bounds::body(feet - offset, radius, top - feet.y)) {
            continue;
        }
        let height = height.min(top - feet.y);
        let level_with_it = feet.with_y(volume.min.y.min(top - height).max(feet.y));
        let reach_from =
            |feet: Vec3| sight.reaches(index, offset, &Bounds::body(feet, walker.radius, height));
        let hiders = match thing.kind {
            Kind::Lift | Kind::JumpPad => Some(InTheWay::new()),
            _ => reach_from(level_with_it).or_else(|| (level_with_it != feet).then(|| reach_from(feet))?),
        };
        places.extend(hiders.map(|hiders| (id, hiders)));
    }
    places
}
