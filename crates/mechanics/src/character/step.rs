//! One step of a character: it rides its floor, gives way, ducks, steers, and then walks or flies.

use glam::Vec3;

use super::{
    Character, CharacterConfig, CharacterInput, Outcome, Stance,
    body::{Blocks, Body, Footing, inward, wall_normal},
    jump,
};
use crate::{
    curves::{damping, elapsed, turn_between, yaw_of},
    world::{Hit, Purpose, World},
};

/// Metres that something must be into the body, with no way out, to crush it.
const CRUSH: f32 = 0.06;
/// Metres a second.
const FASTEST_FALL: f32 = 55.0;
/// How quickly a swimmer's rise follows the keys, in 1/s, and the share of their speed at which they sink.
const STROKE: f32 = 6.0;
const SINK: f32 = 0.2;
/// Metres a second at which it crouches and stands.
const DUCK: f32 = 6.0;
/// Metres over a floor within which a falling character has landed, and within which a climber stands on it.
const TOUCHDOWN: f32 = 0.02;
const STEP_OFF: f32 = 0.05;
/// A steep surface whose normal rises by more than this is a bank that is slid down, and not a wall.
const BANK: f32 = 0.05;
/// A surface whose normal rises or falls by less than this blocks the way, and is not a ceiling.
const WALL: f32 = 0.8;
/// Metres under the depth at which it floats within which a swimmer is at the surface.
const SURFACE: f32 = 0.3;
/// The share of a jump by which a swimmer heaves themself higher than a step over the water.
const HEAVE: f32 = 0.7;
/// Metres, and metres a second, that are put down to rounding.
const HEIGHT_ROUNDING: f32 = 1e-4;
const SPEED_ROUNDING: f32 = 1e-3;

impl Character {
    /// Moves it on by some seconds.
    pub fn step(
        &mut self,
        config: &CharacterConfig,
        input: &CharacterInput,
        seconds: f32,
        world: &dyn World,
    ) -> Outcome {
        let mut outcome = Outcome::default();
        let seconds = elapsed(seconds);
        let pressed = input.jump && !self.holds_jump;
        self.holds_jump = input.jump;
        if self.stance == Stance::Suspended || seconds <= 0.0 {
            return outcome;
        }
        if pressed {
            self.wants_jump = config.jump_buffer + seconds;
        }
        let mut body = Body { world, config, feet: self.feet, height: self.height(config) };
        self.ride(&mut body, seconds, &mut outcome);
        self.give_way(&mut body, &mut outcome);
        let swims = input.swims(config);
        self.duck(&mut body, input.crouch && !swims, seconds);
        self.steer(config, input, swims, seconds);
        if swims {
            // A late jump from the bottom would add itself to the heave out of the water.
            self.can_jump = 0.0;
        }
        // A step that leaves the floor has already gone as far as the floor did.
        let ridden = if self.ground().is_some() { self.drift } else { Vec3::ZERO };
        outcome.jumped = !swims && self.can_jump > 0.0 && self.wants_jump > 0.0;
        if outcome.jumped {
            self.jump(&body);
        } else if swims && input.jump {
            self.leave_ground();
        }
        self.can_jump = (self.can_jump - seconds).max(0.0);
        self.wants_jump = (self.wants_jump - seconds).max(0.0);
        let blocks = match self.stance {
            Stance::Grounded(floor) => self.walk(&mut body, input, &floor, seconds, &mut outcome),
            _ => self.fly(&mut body, input, ridden, seconds, &mut outcome),
        };
        self.stop_at(blocks, &mut outcome);
        if let Some(floor) = self.ground() {
            self.can_jump = config.coyote_time + seconds / 2.0;
            self.anchor = world.placement(floor.surface).unwrap_or_default();
        }
        self.feet = body.feet;
        outcome
    }

    /// In place of a step, moves it by `travel` with no gravity.
    pub(crate) fn climb(
        &mut self,
        config: &CharacterConfig,
        input: &CharacterInput,
        travel: Vec3,
        facing: f32,
        seconds: f32,
        world: &dyn World,
    ) {
        let mut body = Body { world, config, feet: self.feet, height: self.height(config) };
        body.push_out(false);
        self.duck(&mut body, false, seconds);
        body.slide(travel, Purpose::Moving.into());
        *self = Self {
            velocity: travel / seconds,
            stance: Stance::Climbing,
            ducked: self.ducked,
            holds_jump: input.jump,
            ..Self::new(body.feet, facing)
        };
    }

    /// Ends a climb on the floor that is just under the feet, with no landing. False when there is none.
    pub(crate) fn stand(&mut self, config: &CharacterConfig, velocity: Vec3, world: &dyn World) -> bool {
        let mut body = Body { world, config, feet: self.feet, height: self.height(config) };
        let Some(floor) = body.settle(STEP_OFF, Footing::Floor) else { return false };
        self.feet = body.feet;
        self.velocity = velocity;
        self.stance = Stance::Grounded(floor);
        self.anchor = world.placement(floor.surface).unwrap_or_default();
        true
    }

    /// Follows the floor by where it really is, so that it does not matter what moves it, or how fast.
    fn ride(&mut self, body: &mut Body, seconds: f32, outcome: &mut Outcome) {
        let Stance::Grounded(floor) = &mut self.stance else { return };
        let Some(now) = floor.surface.placement_since(self.anchor, body.world) else {
            return self.leave_ground();
        };
        self.drift = Vec3::ZERO;
        if now != self.anchor {
            let travel = self.anchor.carry(&now, body.feet) - body.feet;
            body.slide(travel, Purpose::Moving.but(floor.surface));
            floor.point += travel;
            self.drift = travel / seconds;
            outcome.turned = self.anchor.turn(&now);
            self.facing += outcome.turned;
        }
    }

    fn give_way(&mut self, body: &mut Body, outcome: &mut Outcome) {
        let overlaps = body.push_out(self.ground().is_some());
        if let Some(pusher) = overlaps.first
            && !body.is_floor(pusher.normal)
        {
            self.note_bump(pusher, outcome);
        }
        let crusher = overlaps.left.filter(|hit| hit.distance < -CRUSH).map(|hit| hit.surface);
        outcome.crushed = crusher.filter(|_| !self.is_crushed);
        self.is_crushed = crusher.is_some();
    }

    fn duck(&mut self, body: &mut Body, crouches: bool, seconds: f32) {
        self.ducked = self.ducked(body.config);
        if crouches {
            self.ducked = (self.ducked + DUCK * seconds).min(body.config.height - body.config.crouch_height);
        } else if self.ducked > 0.0 {
            self.ducked -= body.free(Vec3::Y, self.ducked.min(DUCK * seconds), Purpose::Moving.into()).0;
        }
        body.height = self.height(body.config);
    }

    fn steer(&mut self, config: &CharacterConfig, input: &CharacterInput, swims: bool, seconds: f32) {
        let speed = if swims {
            config.swim_speed
        } else if self.ducked > 0.0 && self.ground().is_some() {
            config.crouch_speed
        } else if input.run {
            config.run_speed
        } else {
            config.walk_speed
        };
        let stick = input.stick();
        let wish = (stick * speed).with_y(self.velocity.y);
        let grip = if swims || self.ground().is_some() { config.grip } else { config.air_grip };
        self.velocity = self.velocity.lerp(wish, damping(grip, seconds));
        match input.face.filter(|yaw| yaw.is_finite()) {
            Some(yaw) => self.facing = yaw,
            None if stick == Vec3::ZERO => {}
            None => {
                self.facing += turn_between(self.facing, yaw_of(wish)) * damping(config.turn_rate, seconds)
            }
        }
    }

    fn leave_ground(&mut self) {
        if self.ground().is_some() {
            self.stance = Stance::Airborne;
            self.velocity.y = self.drift.y;
            self.drift.y = 0.0;
        }
    }

    fn jump(&mut self, body: &Body) {
        let speed = jump::take_off_speed(body, self.ground(), self.velocity.with_y(0.0));
        self.leave_ground();
        self.velocity.y = self.velocity.y.max(0.0) + speed;
        self.can_jump = 0.0;
        self.wants_jump = 0.0;
    }

    fn walk(
        &mut self,
        body: &mut Body,
        input: &CharacterInput,
        ground: &Hit,
        seconds: f32,
        outcome: &mut Outcome,
    ) -> Blocks {
        let from = body.feet.y;
        let stride = body.walk(self.velocity.with_y(0.0) * seconds, input.stick(), ground);
        outcome.stepped = body.feet.y - from;
        match stride.floor {
            Some(floor) => self.stance = Stance::Grounded(floor),
            None => self.leave_ground(),
        }
        stride.blocks
    }

    /// Lets gravity or the water change the upward speed, and gives that speed's mean over the step.
    /// Moving by the mean makes a jump as high at any rate.
    fn fall_or_swim(&mut self, config: &CharacterConfig, input: &CharacterInput, seconds: f32) -> f32 {
        let swims = input.swims(config);
        let rise = self.velocity.y;
        if swims && input.jump && self.is_blocked && input.water_depth < config.height / 2.0 + SURFACE {
            // At the surface and against a bank, the swimmer heaves themself out.
            self.velocity.y =
                config.speed_to_rise(config.height / 2.0 + config.step + config.jump_height * HEAVE);
            return self.velocity.y;
        }
        if swims && rise <= config.swim_speed {
            let stroke = if input.jump {
                1.0
            } else if input.crouch {
                -1.0
            } else {
                -SINK
            };
            self.velocity.y += (stroke * config.swim_speed - rise) * damping(STROKE, seconds);
            self.drift *= 1.0 - damping(STROKE, seconds);
        } else {
            self.velocity.y = (rise - config.gravity * seconds).max(-FASTEST_FALL);
        }
        rise.midpoint(self.velocity.y)
    }

    fn fly(
        &mut self,
        body: &mut Body,
        input: &CharacterInput,
        ridden: Vec3,
        seconds: f32,
        outcome: &mut Outcome,
    ) -> Blocks {
        let swims = input.swims(body.config);
        let mean_rise = self.fall_or_swim(body.config, input, seconds);
        let travel = (self.velocity.with_y(mean_rise) + self.drift - ridden) * seconds;
        let from = body.feet;
        let mut blocks = body.slide(travel, Purpose::Moving.into());
        let is_held_up = !swims && body.feet.y - from.y > travel.y + HEIGHT_ROUNDING;
        let stair = if swims { None } else { take_out_stairs(&mut blocks, body, travel) };

        let mut landed = *body;
        if let Some(floor) = landed.settle(TOUCHDOWN, Footing::Floor)
            && (is_held_up || self.velocity.y <= floor.velocity.y + SPEED_ROUNDING)
        {
            *body = landed;
            self.land(floor, outcome);
        } else if let Some(stair) = stair
            && stair.normal.y > BANK
            && self.velocity.y <= stair.velocity.y
        {
            self.land(stair, outcome);
        } else {
            let is_on_a_bank = blocks.hits[0].is_some_and(|hit| hit.normal.y > BANK);
            self.stance = if swims {
                Stance::Swimming
            } else if is_on_a_bank {
                Stance::Sliding
            } else {
                Stance::Airborne
            };
            // Wedged between two banks, it can still jump out.
            if !swims && travel.y < 0.0 && is_held_up && body.is_wedged() {
                self.can_jump = seconds / 2.0;
            }
        }
        blocks
    }

    fn land(&mut self, floor: Hit, outcome: &mut Outcome) {
        outcome.landed = Some((floor.velocity.y - self.velocity.y).max(0.0));
        self.velocity = (self.velocity + self.drift - floor.velocity).with_y(0.0);
        self.drift = floor.velocity;
        self.stance = Stance::Grounded(floor);
    }

    /// Reports the first surface in a step that is closing on the character, or that it is closing on.
    fn note_bump(&self, hit: Hit, outcome: &mut Outcome) {
        let closing = (hit.velocity - self.velocity - self.drift).dot(hit.normal);
        if outcome.bumped.is_none() && closing > 0.0 {
            outcome.bumped = Some((hit, closing));
        }
    }

    /// Takes away the speed that goes into a wall or a ceiling.
    fn stop_at(&mut self, blocks: Blocks, outcome: &mut Outcome) {
        self.is_blocked = blocks.hits[0].is_some_and(|hit| hit.normal.y.abs() < WALL);
        for hit in blocks.hits.into_iter().flatten() {
            self.note_bump(hit, outcome);
            for velocity in [&mut self.velocity, &mut self.drift] {
                let normal = wall_normal(hit.normal, *velocity);
                *velocity -= normal * velocity.dot(normal).min(0.0);
            }
        }
    }
}

/// Stairs that are jumped into take no speed away, as they take none from a walk. This gives the last that was met.
fn take_out_stairs(blocks: &mut Blocks, body: &Body, travel: Vec3) -> Option<Hit> {
    let mut last_stair = None;
    for block in &mut blocks.hits {
        if let Some(hit) = *block
            && travel.dot(inward(&hit)) > 0.0
            && body.is_stair(&hit)
        {
            last_stair = last_stair.or(Some(hit));
            *block = None;
        }
    }
    if blocks.hits[0].is_none() {
        blocks.hits.swap(0, 1);
    }
    last_stair
}
