//! One step of a character: it rides its floor, gives way, ducks, steers, and then walks or flies.

use glam::{Vec2, Vec3};

use super::{
    Character, CharacterConfig, CharacterInput, Outcome, Stance,
    body::{Blocks, Body, wall_normal},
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

impl Character {
    /// Moves it on by some seconds.
    pub fn step(
        &mut self,
        config: &CharacterConfig,
        input: &CharacterInput,
        seconds: f32,
        world: &dyn World,
    ) -> Outcome {
        let (mut outcome, seconds) = (Outcome::default(), elapsed(seconds));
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
        // A step that leaves the floor has already gone as far as the floor did.
        let ridden = if self.ground().is_some() { self.drift } else { Vec3::ZERO };
        outcome.jumped = !swims && self.can_jump > 0.0 && self.wants_jump > 0.0;
        if outcome.jumped {
            self.leave_ground();
            self.velocity.y = self.velocity.y.max(0.0) + config.speed_to_rise(config.jump_height);
            (self.can_jump, self.wants_jump) = (0.0, 0.0);
        } else if swims && input.jump {
            self.leave_ground();
        }
        (self.can_jump, self.wants_jump) =
            ((self.can_jump - seconds).max(0.0), (self.wants_jump - seconds).max(0.0));
        let blocks = match self.stance {
            Stance::Grounded(floor) => self.walk(&mut body, &floor, seconds, &mut outcome),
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

    /// In place of a step, moves it at a velocity with no gravity. True when it has come down onto a floor.
    pub(crate) fn climb(
        &mut self,
        config: &CharacterConfig,
        input: &CharacterInput,
        velocity: Vec3,
        facing: f32,
        seconds: f32,
        world: &dyn World,
    ) -> bool {
        /// Metres over a floor within which the feet are on it.
        const TOUCHDOWN: f32 = 0.02;
        let mut body = Body { world, config, feet: self.feet, height: self.height(config) };
        body.push_out(false);
        self.duck(&mut body, false, seconds);
        body.slide(velocity * seconds, Purpose::Moving.into());
        *self = Self {
            velocity,
            stance: Stance::Climbing,
            ducked: self.ducked,
            holds_jump: input.jump,
            ..Self::new(body.feet, facing)
        };
        body.settle(TOUCHDOWN, false).is_some()
    }

    /// Follows the floor by where it really is, so that it does not matter what moves it, or how fast.
    fn ride(&mut self, body: &mut Body, seconds: f32, outcome: &mut Outcome) {
        let Stance::Grounded(floor) = &mut self.stance else { return };
        let Some(now) = body.world.placement(floor.surface) else { return self.leave_ground() };
        self.drift = Vec3::ZERO;
        if now != self.anchor {
            let travel = self.anchor.carry(&now, body.feet) - body.feet;
            body.slide(travel, Purpose::Moving.but(floor.surface));
            floor.point += travel;
            (self.drift, outcome.turned) = (travel / seconds, self.anchor.turn(&now));
            self.facing += outcome.turned;
        }
    }

    fn give_way(&mut self, body: &mut Body, outcome: &mut Outcome) {
        let [pusher, left] = body.push_out(self.ground().is_some());
        let closing = |hit: Hit| (hit, (hit.velocity - self.velocity - self.drift).dot(hit.normal));
        outcome.bumped =
            pusher.filter(|hit| !body.is_floor(hit.normal)).map(closing).filter(|(_, speed)| *speed > 0.0);
        let crusher = left.filter(|hit| hit.distance < -CRUSH).map(|hit| hit.surface);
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
        let stick = if input.walk.is_finite() { input.walk.clamp_length_max(1.0) } else { Vec2::ZERO };
        let wish = Vec3::new(stick.x * speed, self.velocity.y, stick.y * speed);
        let grip = if swims || self.ground().is_some() { config.grip } else { config.air_grip };
        self.velocity = self.velocity.lerp(wish, damping(grip, seconds));
        match input.face.filter(|yaw| yaw.is_finite()) {
            Some(yaw) => self.facing = yaw,
            None if stick == Vec2::ZERO => {}
            None => {
                self.facing += turn_between(self.facing, yaw_of(wish)) * damping(config.turn_rate, seconds)
            }
        }
    }

    fn leave_ground(&mut self) {
        if self.ground().is_some() {
            (self.stance, self.velocity.y) = (Stance::Airborne, std::mem::take(&mut self.drift.y));
        }
    }

    fn walk(&mut self, body: &mut Body, floor: &Hit, seconds: f32, outcome: &mut Outcome) -> Blocks {
        let from = body.feet.y;
        let (floor, blocks) = body.walk(self.velocity.with_y(0.0) * seconds, floor);
        outcome.stepped = body.feet.y - from;
        match floor {
            Some(floor) => self.stance = Stance::Grounded(floor),
            None => self.leave_ground(),
        }
        blocks
    }

    fn fly(
        &mut self,
        body: &mut Body,
        input: &CharacterInput,
        ridden: Vec3,
        seconds: f32,
        outcome: &mut Outcome,
    ) -> Blocks {
        let (config, swims, mut rise) = (body.config, input.swims(body.config), self.velocity.y);
        if swims && input.jump && self.is_blocked && input.water_depth < config.height / 2.0 + 0.3 {
            // At the surface and against a bank, the swimmer heaves themself out.
            rise = config.speed_to_rise(config.height / 2.0 + config.step + config.jump_height * 0.7);
            self.velocity.y = rise;
        } else if swims && rise <= config.swim_speed {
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
        // The mean speed over the step makes a jump as high at any rate.
        let (from, travel) = (
            body.feet,
            (self.velocity.with_y(rise.midpoint(self.velocity.y)) + self.drift - ridden) * seconds,
        );
        let blocks = body.slide(travel, Purpose::Moving.into());
        let (mut landed, is_held_up) = (*body, body.feet.y - from.y > travel.y + 1e-4);
        let is_falling_on =
            |floor: &Hit| self.velocity.y <= floor.velocity.y + 1e-3 || (is_held_up && !swims);
        if let Some(floor) = landed.settle(0.02, false).filter(is_falling_on) {
            outcome.landed = Some((floor.velocity.y - self.velocity.y).max(0.0));
            self.velocity = (self.velocity + self.drift - floor.velocity).with_y(0.0);
            (*body, self.stance, self.drift) = (landed, Stance::Grounded(floor), floor.velocity);
        } else {
            let on_bank = blocks.hits[0].is_some_and(|hit| hit.normal.y > 0.05);
            self.stance = if swims {
                Stance::Swimming
            } else if on_bank {
                Stance::Sliding
            } else {
                Stance::Airborne
            };
            // Wedged between two banks, it can still jump out.
            if on_bank && travel.y < 0.0 && body.feet.y - from.y > travel.y * 0.02 {
                self.can_jump = seconds / 2.0;
            }
        }
        blocks
    }

    /// Takes away the speed that goes into a wall or a ceiling.
    fn stop_at(&mut self, blocks: Blocks, outcome: &mut Outcome) {
        self.is_blocked = blocks.hits[0].is_some_and(|hit| hit.normal.y.abs() < 0.8);
        for hit in blocks.hits.into_iter().flatten() {
            let closing = (hit.velocity - self.velocity - self.drift).dot(hit.normal);
            outcome.bumped = outcome.bumped.or((closing > 0.0).then_some((hit, closing)));
            for velocity in [&mut self.velocity, &mut self.drift] {
                let normal = wall_normal(hit.normal, *velocity);
                *velocity -= normal * velocity.dot(normal).min(0.0);
            }
        }
    }
}
