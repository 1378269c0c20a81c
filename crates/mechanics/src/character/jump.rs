//! How fast a jump leaves the ground.
//!
//! Someone who runs up a steep ramp or stairs already rises nearly as fast as a jump does, so the plain jump would
//! hardly leave them. Such a jump is made faster, by what a walk ahead finds the ground to do.

use glam::Vec3;

use super::body::Body;
use crate::world::Hit;

/// The least that a jump clears a slope by, as a share of its height on the level.
const CLEARANCE: f32 = 0.5;
/// How many strides the walk ahead takes for each half of the jump.
const STRIDES: u8 = 6;

/// The upward speed of a jump from `ground` at a level velocity.
pub fn take_off_speed(body: &Body, ground: Option<Hit>, velocity: Vec3) -> f32 {
    let config = body.config;
    let plain_speed = config.speed_to_rise(config.jump_height);
    if plain_speed <= 0.0 || velocity == Vec3::ZERO {
        return plain_speed;
    }
    let speed_off_the_slope = config.speed_to_rise(config.jump_height * CLEARANCE);
    let seconds_up = speed_off_the_slope / config.gravity;
    let mut scout = Scout { body: *body, ground };

    scout.walk(velocity * seconds_up);
    let speed = speed_off_the_slope + (scout.body.feet.y - body.feet.y) / seconds_up;
    if speed <= plain_speed {
        return plain_speed;
    }
    // The slope may end. The jump goes no higher than a plain one would from the ground that lies ahead.
    let halfway_height = scout.body.feet.y;
    scout.walk(velocity * seconds_up);
    let rise = scout.body.feet.y.max(halfway_height) - body.feet.y;
    speed.min(config.speed_to_rise(rise + config.jump_height))
}

/// A copy of the body that walks on in place of jumping.
struct Scout<'a> {
    body: Body<'a>,
    ground: Option<Hit>,
}

impl Scout<'_> {
    /// It stops where the floor does.
    fn walk(&mut self, travel: Vec3) {
        for _ in 0..STRIDES {
            let Some(ground) = self.ground else { return };
            self.ground = self.body.walk(travel / f32::from(STRIDES), travel, &ground).floor;
        }
    }
}
