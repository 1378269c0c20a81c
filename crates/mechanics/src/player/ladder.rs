//! Climbing. The stick towards a ladder goes up it, and away from it goes down; jump lets go.

use glam::{Vec2, Vec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};

use super::{Motion, Player, PlayerConfig, PlayerOutcome};
use crate::{
    character::{CharacterInput, Stance},
    curves::yaw_of,
    saved::sane,
    world::{Capsule, Purpose, World},
};

/// How much of the stick must point along a ladder's normal to take hold of it from the floor.
const GRAB_STICK: f32 = 0.5;
/// Metres from a ladder within which a wall is the one that it leans on.
const WALL_REACH: f32 = 1.0;
/// Metres under the top from which a climber leans in, to get onto the ledge.
const TOP_OUT: f32 = 0.5;
/// Metres that a climber hops as they leave the top, which clears the ledge's lip.
const TOP_HOP: f32 = 0.35;
/// Seconds after letting go in which no ladder is taken hold of.
const REGRAB_SECONDS: f32 = 0.4;

/// An upright ladder.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Ladder {
    /// The middle of its lower end.
    pub foot: Vec3,
    /// Metres.
    pub height: f32,
    /// The level direction, as X and Z, that is square to its rungs. Either sign will do.
    pub normal: Vec2,
}

impl Ladder {
    fn is_finite(&self) -> bool {
        self.foot.is_finite() && self.height.is_finite() && self.normal.is_finite()
    }

    /// The level direction that someone at `feet` faces to climb it: to its wall, or else to the ladder itself.
    pub fn facing(&self, feet: Vec3, world: &dyn World) -> Vec3 {
        let normal = Vec3::new(self.normal.x, 0.0, self.normal.y);
        let middle = Capsule::ball(self.foot + Vec3::Y * self.height / 2.0, 0.0);
        let [ahead, behind] = [normal, -normal].map(|direction| {
            let wall = world.cast(middle, direction, WALL_REACH, Purpose::Moving.into());
            wall.map_or(WALL_REACH, |wall| wall.distance)
        });
        if ahead == behind {
            normal * (self.foot - feet).dot(normal).signum()
        } else {
            normal * (behind - ahead).signum()
        }
    }
}

/// A climb under way.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(super) struct Climb {
    /// The level direction that the climber faces.
    #[serde(deserialize_with = "sane")]
    facing: Vec3,
    /// Whether they were going up in the last step.
    is_rising: bool,
}

impl Player {
    /// Takes hold of a ladder, moves along it, or lets go.
    pub(super) fn climb(
        &mut self,
        config: &PlayerConfig,
        input: &CharacterInput,
        ladder: Option<Ladder>,
        seconds: f32,
        world: &dyn World,
        outcome: &mut PlayerOutcome,
    ) {
        self.ladder_cooldown = (self.ladder_cooldown - seconds).clamp(0.0, REGRAB_SECONDS);
        if self.is_climbing() && self.character.stance() != Stance::Climbing {
            // The game has launched the character, or put it somewhere else.
            self.motion = Motion::OnFoot;
            self.ladder_cooldown = REGRAB_SECONDS;
        }
        let ladder = ladder.filter(|ladder| ladder.is_finite() && config.climb_speed > 0.0);
        let presses_jump = input.jump && !self.character.holds_jump();
        let walk = if input.walk.is_finite() { input.walk.clamp_length_max(1.0) } else { Vec2::ZERO };
        let stick = Vec3::new(walk.x, 0.0, walk.y);
        // To take hold and jump off in one step would add the hop off the ladder to the jump from the floor.
        if let Some(ladder) = ladder
            && !presses_jump
        {
            self.take_hold(config, &ladder, stick, world);
        }
        let Motion::Climbing(mut climb) = self.motion else { return };
        // A saved direction may be of any length.
        climb.facing = climb.facing.with_y(0.0).normalize_or(Vec3::NEG_Z);
        let feet = self.character.feet();
        let Some(ladder) = ladder.filter(|ladder| feet.y < ladder.foot.y + ladder.height || !climb.is_rising)
        else {
            let hop = if climb.is_rising { config.character.speed_to_rise(TOP_HOP) } else { 0.0 };
            return self.let_go(stick * config.character.walk_speed + Vec3::Y * hop);
        };
        if presses_jump {
            outcome.jumped = true;
            let hop = config.character.speed_to_rise(config.character.jump_height / 2.0);
            return self.let_go(Vec3::Y * hop - climb.facing * config.character.walk_speed);
        }

        let rise = if input.crouch { -1.0 } else { stick.dot(climb.facing) };
        let sideways = stick.reject_from_normalized(climb.facing) / 2.0;
        // The ladder is not solid, so the climber keeps a body's radius from it until they are nearly at the top.
        let is_at_the_top = rise > 0.0 && feet.y > ladder.foot.y + ladder.height - TOP_OUT;
        let gap = (ladder.foot - feet).dot(climb.facing) - config.character.radius;
        let lean = if is_at_the_top { 0.5 } else { (gap / (config.climb_speed * seconds)).clamp(-0.5, 0.5) };
        let velocity = (Vec3::Y * rise + sideways + climb.facing * lean) * config.climb_speed;
        let facing = input.face.filter(|yaw| yaw.is_finite()).unwrap_or(yaw_of(climb.facing));
        let is_on_a_floor = self.character.climb(&config.character, input, velocity, facing, seconds, world);
        self.motion = Motion::Climbing(Climb { is_rising: rise > 0.0, ..climb });
        if is_on_a_floor && rise < 0.0 {
            self.let_go(Vec3::ZERO);
        }
    }

    /// From the floor it takes a push towards the ladder. In the air it is enough not to be going up.
    fn take_hold(&mut self, config: &PlayerConfig, ladder: &Ladder, stick: Vec3, world: &dyn World) {
        let is_free = self.motion == Motion::OnFoot && !self.is_suspended() && self.ladder_cooldown <= 0.0;
        if !is_free {
            return;
        }
        let feet = self.character.feet();
        let facing = ladder.facing(feet, world);
        let is_before_it = (ladder.foot - feet).xz().dot(facing.xz()) > -config.character.radius;
        let has_way_up = feet.y < ladder.foot.y + ladder.height - config.character.step;
        let pushes = stick.dot(facing) > GRAB_STICK;
        let falls = self.character.ground().is_none() && self.character.velocity().y < 0.0;
        // One who walks off the top would be out of reach before they had fallen by a step.
        let steps_off = falls && stick.dot(facing) < -GRAB_STICK && feet.y < ladder.foot.y + ladder.height;
        if is_before_it && (steps_off || (has_way_up && (pushes || falls))) {
            self.motion = Motion::Climbing(Climb { facing, is_rising: false });
        }
    }

    pub(super) fn let_go(&mut self, velocity: Vec3) {
        self.character.resume(velocity);
        self.motion = Motion::OnFoot;
        self.ladder_cooldown = REGRAB_SECONDS;
    }
}
