//! The ways over what can be vaulted, and onto what can be mantled. They are found as the player finds them.

use glam::Vec3;
use rayon::prelude::*;
use setpiece::{
    sketch::Sketch,
    vault::{Approach, Move, Style, Vaulting},
    world::{Capsule, Purpose, World},
};

use super::{
    edges::{Edge, Way},
    start::floor_near,
};
use crate::{
    Collision, Walker,
    field::{Field, NodeId, SIDES},
};

/// Metres along a wall between the places that are tried.
const SPACING: f32 = 0.45;
/// The share of full speed at which a jump is taken to cross a gap, so that it is not a stunt of timing.
const SURE_SPEED: f32 = 0.9;
/// Metres short of a wall at which it is caught.
const CATCH_GAP: f32 = 0.1;

/// Every vault and mantle from some nodes at the edge of the floor: from the floor, or else across a gap.
pub fn all(field: &Field, shore: &[NodeId], style: &Style, world: &Collision) -> Vec<Edge> {
    let stride = ((SPACING / field.grid.cell).round() as i32).max(1);
    // The field's walker is as low as the player can crouch.
    let walker = Walker { height: style.sensor.height, ..field.walker };
    let vault_from = |id: NodeId, side: usize| {
        if field.walk(id, side).is_some() || field.cell(id)[1 - side % 2].rem_euclid(stride) != 0 {
            return None;
        }
        let direction = Vec3::new(SIDES[side].x as f32, 0.0, SIDES[side].y as f32);
        let standing = Approach { feet: field.feet(id), direction, ..Approach::default() };
        let begin =
            |approach: Approach| Vaulting::begin(style, &approach, world, &mut Sketch::default()).ok();
        let ducked = walker.height - field.walker.height;
        let vaulting = begin(standing)
            .or_else(|| if ducked > 0.0 { begin(Approach { ducked, ..standing }) } else { None })
            .or_else(|| begin(after_a_jump(&walker, standing, world)?))?;
        let vault = vaulting.vault();
        let way = if vault.kind == Move::Mantle { Way::Mantle } else { Way::Vault };
        Some(Edge::new(id, floor_near(field, vault.landing)?, way))
    };
    shore.par_iter().flat_map_iter(|&id| (0..4).filter_map(move |side| vault_from(id, side))).collect()
}

/// How a running jump comes to the first wall ahead. None when that is too far, or near enough to reach from the floor.
fn after_a_jump(walker: &Walker, standing: Approach, world: &Collision) -> Option<Approach> {
    if walker.jump <= 0.0 || walker.speed <= 0.0 {
        return None;
    }
    let body = Capsule::upright(
        standing.feet + Vec3::Y * walker.step,
        walker.radius * 0.95,
        walker.height - walker.step,
    );
    let farthest = walker.longest_jump(walker.height);
    let wall = world.cast(body, standing.direction, farthest, Purpose::Moving.into())?;
    let flown = Some(wall.distance - CATCH_GAP).filter(|&flown| flown > walker.radius)?;
    // The body takes off with its middle past the edge, and is not caught before the top of its jump.
    let seconds = (flown - walker.radius) / (walker.speed * SURE_SPEED);
    let falling = (seconds - (2.0 * walker.jump / walker.gravity).sqrt()).max(0.0);
    let risen = walker.jump - walker.gravity * falling * falling / 2.0;
    let feet = standing.feet + standing.direction * flown + Vec3::Y * risen;
    Some(Approach { feet, risen: Some(risen), ..standing })
}
