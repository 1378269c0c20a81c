//! Finds the floor that a climber steps onto from a ladder.

use glam::Vec3;

use crate::{
    character::CharacterConfig,
    world::{Capsule, Hit, Purpose, World},
};

/// Metres past the nearest place to stand at which the floor is looked for, since a ladder may stand off its ledge.
const DISTANCES: [f32; 3] = [0.0, 0.25, 0.5];
/// Metres by which the feet pass over the ledge, and by which one that is exactly a step high is in reach.
const CLEARANCE: f32 = 0.01;
/// The share of its radius by which a round foot stands off a floor of 45°.
const SLOPE_LIFT: f32 = 0.42;
/// The share of its radius that a body must have room for. A wall that it only brushes pushes it aside.
const GIRTH: f32 = 0.8;

/// Metres over and under the feet within which a climber steps onto a floor.
pub fn reach(config: &CharacterConfig) -> f32 {
    config.step.max(config.radius) + CLEARANCE
}

/// The floor that is within a step of some feet, straight over or under them.
pub fn floor_at(feet: Vec3, config: &CharacterConfig, world: &dyn World) -> Option<Hit> {
    let knee = Capsule::ball(feet + Vec3::Y * reach(config), 0.0);
    let hit = world.cast(knee, Vec3::NEG_Y, 2.0 * reach(config), Purpose::Moving.into())?;
    (hit.distance > 0.0 && config.is_floor(hit.normal)).then_some(hit)
}

/// Where the feet go to get onto a floor that is at least `nearest` metres away in a level direction.
/// The point is over that floor, and as high as any lip on the way there.
pub fn find(
    feet: Vec3,
    direction: Vec3,
    nearest: f32,
    config: &CharacterConfig,
    world: &dyn World,
) -> Option<Vec3> {
    let knee = feet + Vec3::Y * reach(config);
    for further in DISTANCES {
        let distance = nearest + further;
        if world.cast(Capsule::ball(knee, 0.0), direction, distance, Purpose::Moving.into()).is_some() {
            return None;
        }
        let Some(floor) = floor_at(feet + direction * distance, config, world) else { continue };
        let lift = config.radius * SLOPE_LIFT;
        let body =
            Capsule::upright(floor.point + Vec3::Y * lift, config.radius * GIRTH, config.height - 2.0 * lift);
        if world.overlaps(body, Purpose::Moving.into()) {
            continue;
        }
        let way_there = Capsule { ends: [knee, knee + direction * distance], radius: CLEARANCE / 2.0 };
        let lip = world.cast(way_there, Vec3::NEG_Y, floor.distance, Purpose::Moving.into());
        let height = lip.map_or(floor.point.y, |lip| lip.point.y.max(floor.point.y));
        return Some(floor.point.with_y(height + CLEARANCE));
    }
    None
}
