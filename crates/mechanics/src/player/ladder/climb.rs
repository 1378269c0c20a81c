//! Climbing. The stick towards a ladder goes up it, and away from it goes down; jump lets go.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::{Ladder, ledge};
use crate::{
    character::{CharacterConfig, CharacterInput, Stance},
    curves::{damping, turn_between, yaw_of},
    player::{Motion, Player, PlayerConfig, PlayerOutcome},
    saved::sane,
    world::World,
};

/// The cosine of the widest angle off a ladder's normal at which the stick points to it, or away from it.
/// At a wider angle the stick points sideways.
const AIM: f32 = 0.5;
/// How far the stick must be pushed to point anywhere.
const DEAD_ZONE: f32 = 0.05;
/// The share of the climbing speed at which a climber moves sideways, or is drawn to their place on the ladder.
const SIDEWAYS_PACE: f32 = 0.5;
/// Metres within which the feet have got to where they are going.
const ARRIVED: f32 = 0.02;
/// A move that makes less than this share of its way is blocked.
const LEAST_PROGRESS: f32 = 0.1;
/// Metres, beyond twice the body's radius, from which no ledge is stepped onto. Only a damaged save has one so far.
const FARTHEST_LEDGE: f32 = 4.0;
/// Seconds after letting go in which no ladder is taken hold of.
const REGRAB_SECONDS: f32 = 0.4;

/// A climb under way.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Climb {
    pub(super) ladder: Ladder,
    /// The level direction that the climber faces.
    #[serde(deserialize_with = "sane")]
    facing: Vec3,
    /// Metres to the right of the ladder's middle at which they climb.
    #[serde(deserialize_with = "sane")]
    pub(super) lane: f32,
    /// Whether they last went up, and not down.
    is_rising: bool,
    phase: Phase,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
enum Phase {
    /// They have walked off a ledge, and are moving out to the front of the ladder.
    GettingOn,
    #[default]
    OnRungs,
    /// They are moving their feet to this point over a ledge.
    GettingOff(#[serde(deserialize_with = "sane")] Vec3),
}

/// Where the stick points, for someone who faces a ladder.
#[derive(Clone, Copy, PartialEq)]
enum Push {
    None,
    Towards,
    Away,
    Sideways,
}

/// What one step of a climb is given.
struct Step<'a> {
    config: &'a PlayerConfig,
    input: &'a CharacterInput,
    /// The input's `walk` in the world, no longer than 1.
    stick: Vec3,
    seconds: f32,
    world: &'a dyn World,
}

impl Climb {
    fn new(ladder: Ladder, feet: Vec3, step: &Step) -> Self {
        let mut climb = Self { ladder, facing: ladder.facing(feet, step.world), ..Self::default() };
        climb.choose_lane(feet, &step.config.character);
        climb
    }

    /// A saved direction may be of any length.
    pub(super) fn facing(&self) -> Vec3 {
        self.facing.with_y(0.0).normalize_or(Vec3::NEG_Z)
    }

    pub(super) fn right(&self) -> Vec3 {
        self.facing().cross(Vec3::Y)
    }

    /// Metres from some feet to the plane of the rungs. It is negative behind the ladder.
    fn distance_ahead(&self, feet: Vec3) -> f32 {
        (self.ladder.middle_at(feet.y) - feet).dot(self.facing())
    }

    fn distance_to_the_right(&self, feet: Vec3) -> f32 {
        (feet - self.ladder.middle_at(feet.y)).dot(self.right())
    }

    fn is_beside_the_ladder(&self, feet: Vec3, config: &CharacterConfig) -> bool {
        self.distance_to_the_right(feet).abs() > self.ladder.width / 2.0 + config.radius
    }

    /// Takes the lane that is nearest to some feet, of those that have the whole body before the rungs.
    fn choose_lane(&mut self, feet: Vec3, config: &CharacterConfig) {
        let spare = (self.ladder.width / 2.0 - config.radius).max(0.0);
        self.lane = self.distance_to_the_right(feet).clamp(-spare, spare);
    }

    /// Where the feet belong at a height. The ladder is not solid, so this keeps the round foot just clear of it.
    fn place_at(&self, height: f32, config: &CharacterConfig) -> Vec3 {
        let before_the_foot = self.ladder.middle_at(height + config.radius).with_y(height);
        before_the_foot + self.right() * self.lane - self.facing() * config.radius / self.ladder.up().y
    }

    fn push_of(&self, stick: Vec3) -> Push {
        let (direction, length) = stick.normalize_and_length();
        let aim = direction.dot(self.facing());
        if length < DEAD_ZONE {
            Push::None
        } else if aim > AIM {
            Push::Towards
        } else if aim < -AIM {
            Push::Away
        } else {
            Push::Sideways
        }
    }

    /// The floor that the stick asks to step onto, if there is one.
    fn ledge(&self, feet: Vec3, push: Push, step: &Step) -> Option<Vec3> {
        let config = &step.config.character;
        let top = self.ladder.top();
        let knee = feet.y + ledge::reach(config);
        let is_at_the_top = self.is_rising && feet.y > top - ARRIVED;
        if push == Push::Sideways || (push == Push::Away && is_at_the_top) {
            return ledge::find(feet, step.stick.normalize(), config.radius, config, step.world);
        }
        // A floor that the ladder goes on past is not its end, and nor is the one that it stands on.
        if push != Push::Towards || knee < top - config.height {
            return None;
        }
        let past_the_rungs = self.distance_ahead(feet.with_y(knee.min(top))).max(0.0) + config.radius;
        let ledge = ledge::find(feet, self.facing(), past_the_rungs, config, step.world)?;
        (ledge.y > self.ladder.foot.y + config.step).then_some(ledge)
    }
}

impl Player {
    /// Takes hold of a ladder, moves along it, or lets go.
    pub(in crate::player) fn climb(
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
        let ladder = ladder.filter(|ladder| ladder.is_usable() && config.climb_speed > 0.0);
        let presses_jump = input.jump && !self.character.holds_jump();
        let step = Step { config, input, stick: input.stick(), seconds, world };
        // To take hold and jump off in one step would add the hop off the ladder to the jump from the floor.
        if let Some(ladder) = ladder
            && !presses_jump
        {
            self.take_hold(ladder, &step);
        }
        let Motion::Climbing(mut climb) = self.motion else { return };
        if let Phase::GettingOff(ledge) = climb.phase {
            return self.get_off(climb, ledge, &step);
        }
        let Some(ladder) = ladder else { return self.let_go(step.stick * config.character.walk_speed) };
        if ladder != climb.ladder {
            let on_the_new_ladder = Climb::new(ladder, self.character.feet(), &step);
            climb = Climb { phase: climb.phase, is_rising: climb.is_rising, ..on_the_new_ladder };
        }
        if presses_jump {
            outcome.jumped = true;
            self.jump_off(&climb, &step);
        } else if climb.phase == Phase::GettingOn {
            self.get_on(climb, &step);
        } else {
            self.move_on_the_rungs(climb, &step);
        }
    }

    /// A player takes hold by pushing towards a ladder, by walking off the ledge at its top, or by falling past it.
    fn take_hold(&mut self, ladder: Ladder, step: &Step) {
        let is_free = self.motion == Motion::OnFoot && !self.is_suspended() && self.ladder_cooldown <= 0.0;
        if !is_free {
            return;
        }
        let config = &step.config.character;
        let feet = self.character.feet();
        let velocity = self.character.velocity();
        let climb = Climb::new(ladder, feet, step);
        if climb.is_beside_the_ladder(feet, config) {
            return;
        }
        let ahead = climb.distance_ahead(feet);
        let push = climb.push_of(step.stick);
        let has_way_up = feet.y < ladder.top() - config.step;
        if push == Push::Towards && has_way_up && !step.input.crouch && ahead > -config.radius / 2.0 {
            self.motion = Motion::Climbing(climb);
            return;
        }

        let is_grounded = self.character.ground().is_some();
        let is_falling = !is_grounded && velocity.y < 0.0;
        // A runner would be out of reach a step after they had passed the rungs, so this looks a step ahead.
        let passes_the_rungs = ahead - velocity.dot(climb.facing()) * step.seconds > 0.0;
        let walks_off = push == Push::Away && passes_the_rungs && (is_grounded || is_falling);
        let falls_past = is_falling && has_way_up && ahead > -config.radius;
        let before_the_rungs = feet + climb.facing() * (ahead - config.radius);
        if (walks_off || falls_past) && ledge::floor_at(before_the_rungs, config, step.world).is_none() {
            let phase = if is_grounded { Phase::GettingOn } else { Phase::OnRungs };
            self.motion = Motion::Climbing(Climb { phase, ..climb });
        }
    }

    fn get_on(&mut self, mut climb: Climb, step: &Step) {
        let feet = self.character.feet();
        let way = climb.place_at(feet.y, &step.config.character) - feet;
        let travel = way.clamp_length_max(step.config.climb_speed * step.seconds);
        let is_blocked = self.move_climber(&climb, travel, step);
        if is_blocked || way.distance(travel) < ARRIVED {
            climb.phase = Phase::OnRungs;
        }
        self.motion = Motion::Climbing(climb);
    }

    fn move_on_the_rungs(&mut self, mut climb: Climb, step: &Step) {
        let config = &step.config.character;
        let feet = self.character.feet();
        let push = if step.input.crouch { Push::Away } else { climb.push_of(step.stick) };
        if !step.input.crouch
            && let Some(ledge) = climb.ledge(feet, push, step)
        {
            climb.phase = Phase::GettingOff(ledge);
            return self.get_off(climb, ledge, step);
        }

        let full_stride = step.config.climb_speed * step.seconds;
        let stride = if step.input.crouch { full_stride } else { full_stride * step.stick.length() };
        let mut rise = 0.0;
        let mut to_its_place = climb.place_at(feet.y, config) - feet;
        match push {
            Push::None => {}
            Push::Towards => {
                rise = (stride * climb.ladder.up().y).min(climb.ladder.top() - feet.y).max(0.0);
                climb.is_rising = true;
            }
            Push::Away => {
                rise = -stride * climb.ladder.up().y;
                climb.is_rising = false;
            }
            Push::Sideways if climb.is_beside_the_ladder(feet, config) => {
                return self.let_go(step.stick * config.walk_speed);
            }
            Push::Sideways => {
                let sideways =
                    step.stick.project_onto_normalized(climb.right()) * full_stride * SIDEWAYS_PACE;
                to_its_place = to_its_place.project_onto_normalized(climb.facing()) + sideways;
                climb.choose_lane(feet + sideways, config);
            }
        }
        let travel = climb.ladder.rise() * rise + to_its_place.clamp_length_max(full_stride * SIDEWAYS_PACE);
        self.move_climber(&climb, travel, step);
        self.motion = Motion::Climbing(climb);

        let is_held_up = rise < 0.0 && self.character.feet().y - feet.y > rise / 2.0;
        if is_held_up && self.character.stand(config, Vec3::ZERO, step.world) {
            self.motion = Motion::OnFoot;
        }
    }

    /// Carries the climber up and over a ledge's lip, whatever the stick then does.
    fn get_off(&mut self, climb: Climb, ledge: Vec3, step: &Step) {
        let config = &step.config.character;
        let stride = step.config.climb_speed * step.seconds;
        let way = ledge - self.character.feet();
        let across = way.with_y(0.0);
        let has_arrived = across.length() <= stride.max(ARRIVED) && way.y < ARRIVED;
        let is_in_reach = stride > 0.0 && way.length() < FARTHEST_LEDGE + 2.0 * config.radius + config.step;
        if !has_arrived && is_in_reach {
            // The round foot starts across only once its curve is level with the lip.
            let mut travel = Vec3::Y * way.y.clamp(-stride, stride);
            if way.y < config.radius {
                travel += across.clamp_length_max(stride);
            }
            self.motion = Motion::Climbing(climb);
            if !self.move_climber(&climb, travel.clamp_length_max(stride), step) {
                return;
            }
        }
        let velocity = step.stick * config.walk_speed.min(step.config.climb_speed);
        if !self.character.stand(config, velocity, step.world) {
            self.character.resume(velocity);
        }
        self.motion = Motion::OnFoot;
    }

    /// Moves the body, and turns it to the ladder. True when something has blocked it.
    fn move_climber(&mut self, climb: &Climb, travel: Vec3, step: &Step) -> bool {
        let config = &step.config.character;
        let from = self.character.feet();
        let turn = turn_between(self.character.facing(), yaw_of(climb.facing()));
        let turned = self.character.facing() + turn * damping(config.turn_rate, step.seconds);
        let facing = step.input.face.filter(|yaw| yaw.is_finite()).unwrap_or(turned);
        self.character.climb(config, step.input, travel, facing, step.seconds, step.world);
        (self.character.feet() - from).dot(travel) <= LEAST_PROGRESS * travel.length_squared()
    }

    fn jump_off(&mut self, climb: &Climb, step: &Step) {
        let config = &step.config.character;
        if climb.phase == Phase::GettingOn {
            // They meant to leap from the ledge, and pressed a little late.
            let speed = if step.input.run { config.run_speed } else { config.walk_speed };
            self.let_go(Vec3::Y * config.speed_to_rise(config.jump_height) + step.stick * speed);
        } else {
            let hop = config.speed_to_rise(config.jump_height / 2.0);
            self.let_go(Vec3::Y * hop - climb.facing() * config.walk_speed);
        }
    }

    pub(in crate::player) fn let_go(&mut self, velocity: Vec3) {
        self.character.resume(velocity);
        self.motion = Motion::OnFoot;
        self.ladder_cooldown = REGRAB_SECONDS;
    }
}
