//! Tries the sensor along one edge of the floor.

use glam::Vec3;
use setpiece::{
    sketch::Sketch,
    vault::{Refusal, Vault, VaultConfig, sense},
    world::{Capsule, Purpose, World},
};

use super::Attempt;
use crate::Collision;

/// Metres between the places that are tried along a wall.
const SPACING: f32 = 1.0;
/// An edge shorter than this is not tried, in metres.
pub const SHORTEST_EDGE: f32 = 0.3;
/// Metres by which a limit may be missed in a near miss.
pub const NEARLY: f32 = 0.3;
/// The deepest landing that the sensor can be set to, in metres.
const DEEPEST_LANDING: f32 = 10.0;

/// A vault or a near miss, with the stretch of wall that it stands for.
pub struct Probe {
    pub attempt: Attempt,
    /// The stretch, along the foot of the wall.
    pub ends: [Vec3; 2],
    /// The vault that measured the wall. For a near miss it is that of a more lenient sensor, if that found one.
    pub measure: Option<Vault>,
}

/// The vaults and near misses along an edge, which has the floor on its left.
pub fn along([from, to]: [Vec3; 2], config: &VaultConfig, world: &Collision) -> Vec<Probe> {
    let facing = to_millimetres((to - from).cross(Vec3::Y).normalize_or_zero());
    let count = ((from.distance(to) - SHORTEST_EDGE) / SPACING + 1.0).floor();
    let mut probes = Vec::new();
    for index in 0..count as u32 {
        let ends = [index, index + 1].map(|end| from.lerp(to, end as f32 / count));
        let Some(at) = stance(ends[0].midpoint(ends[1]), facing, config, world) else { continue };
        let ask = |config: &VaultConfig| sense(config, at, facing, world, &mut Sketch::default());
        let answer = ask(config);
        let measure = match answer {
            Ok(vault) => Some(vault),
            Err(Refusal::NoHandhold | Refusal::NoLanding | Refusal::PathBlocked) => {
                ask(&VaultConfig { max_landing: DEEPEST_LANDING, ..lenient(config) }).ok()
            }
            Err(Refusal::TooHigh | Refusal::TooLow | Refusal::TooThick | Refusal::NoRoom) => {
                let Ok(vault) = ask(&lenient(config)) else { continue };
                // It may have stepped aside, and measured something that is not what was too high.
                Some(vault)
                    .filter(|vault| answer != Err(Refusal::TooHigh) || vault.height > config.max_height)
            }
            Err(_) => continue,
        };
        probes.push(Probe { attempt: Attempt { at, facing, answer }, ends, measure });
    }
    probes
}

/// Where the feet are for a vault at a point of a wall's foot. None if there is no floor or no room there.
fn stance(wall: Vec3, facing: Vec3, config: &VaultConfig, world: &Collision) -> Option<Vec3> {
    let knee = Vec3::Y * config.min_height;
    let over = wall - facing * config.radius.midpoint(config.reach) + knee;
    let floor =
        world.cast(Capsule::ball(over, 0.0), Vec3::NEG_Y, 2.0 * config.min_height, Purpose::Moving.into())?;
    let feet = to_millimetres(floor.point);
    let body = Capsule::upright(feet + knee, config.radius, config.height - config.min_height);
    (!world.overlaps(body, Purpose::Moving.into())).then_some(feet)
}

/// A sensor that takes the near misses too.
fn lenient(config: &VaultConfig) -> VaultConfig {
    VaultConfig {
        min_height: config.min_height - NEARLY / 3.0,
        max_height: config.max_height + NEARLY,
        mantle: config.mantle.map(|highest| highest + NEARLY),
        max_thickness: config.max_thickness + NEARLY,
        radius: config.radius - NEARLY / 2.0,
        height: config.height - NEARLY,
        ..*config
    }
}

/// A point as JSON gives it, so that asking again about a place gives the same answer.
fn to_millimetres(point: Vec3) -> Vec3 {
    (point * 1000.0).round() / 1000.0
}
