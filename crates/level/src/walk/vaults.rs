//! The ways over what can be vaulted. They are found by the sensor that the player vaults with.

use glam::{Vec2, Vec3};
use rayon::prelude::*;
use setpiece::{
    sketch::Sketch,
    vault::{VaultConfig, sense},
};

use super::{
    edges::{Edge, Way},
    start::floor_near,
};
use crate::{
    Collision,
    field::{Field, NodeId, SIDES},
};

/// Metres along a wall between the places that are tried.
const SPACING: f32 = 0.45;

/// Every vault from some nodes at the edge of the floor.
pub fn all(field: &Field, shore: &[NodeId], config: &VaultConfig, world: &Collision) -> Vec<Edge> {
    let stride = ((SPACING / field.grid.cell).round() as i32).max(1);
    let vault_from = |id: NodeId, side: usize| {
        if field.walk(id, side).is_some() || field.cell(id)[1 - side % 2].rem_euclid(stride) != 0 {
            return None;
        }
        let Vec2 { x, y } = SIDES[side].as_vec2();
        let vault =
            sense(config, field.feet(id), Vec3::new(x, 0.0, y), world, &mut Sketch::default()).ok()?;
        Some(Edge::new(id, floor_near(field, vault.landing)?, Way::Vault))
    };
    shore.par_iter().flat_map_iter(|&id| (0..4).filter_map(move |side| vault_from(id, side))).collect()
}
