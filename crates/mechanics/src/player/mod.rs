//! The whole player behind one step: a [`Character`] who also vaults, climbs ladders and shoves things.
//!
//! Call [`Player::step`] at a fixed rate, after whatever moves the world. In each frame, pass a new press of jump to
//! [`Player::press_jump`], and draw the player where [`Player::drawn`] says.

mod frame;
mod ladder;

use glam::Vec3;
use serde::{Deserialize, Serialize};

use self::ladder::Climb;
pub use self::{
    frame::Frame,
    ladder::{Ladder, LadderHolds},
};
use crate::{
    ConfigError,
    character::{Character, CharacterConfig, CharacterInput, Stance},
    curves::elapsed,
    logic::Body,
    saved::sane,
    sketch::Sketch,
    vault::{Approach, Finish, Refusal, Style, Vault, Vaulting},
    world::{SurfaceId, World},
};

/// A stick that is pushed less far than this is not reaching for anything.
const LEAST_STICK: f32 = 0.3;

/// All that a player can do.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct PlayerConfig {
    /// Their size, and how they walk, jump and swim.
    pub character: CharacterConfig,
    /// How they vault and mantle when they jump at an obstacle. With none they only jump.
    pub vault: Option<Style>,
    /// Metres a second up or down a ladder, 0 to 100. Zero leaves ladders alone.
    pub climb_speed: f32,
    /// Metres along a ladder from one rung to the next, 0.05 to 5. Match it to the ladders' models.
    pub rung_spacing: f32,
    /// Kilograms, 0.001 to 1,000,000. Raise it to shove heavier things.
    pub mass: f32,
}

impl Default for PlayerConfig {
    fn default() -> Self {
        Self {
            character: CharacterConfig::default(),
            vault: None,
            climb_speed: 2.5,
            rung_spacing: 0.3,
            mass: 80.0,
        }
    }
}

impl PlayerConfig {
    /// Names the first field that is out of range.
    pub fn check(&self) -> Result<(), ConfigError> {
        self.character.check()?;
        ConfigError::check("climb_speed", self.climb_speed, 0.0..=100.0)?;
        ConfigError::check("rung_spacing", self.rung_spacing, 0.05..=5.0)?;
        ConfigError::check("mass", self.mass, 1.0e-3..=1.0e6)?;
        self.vault.as_ref().map_or(Ok(()), Style::check)
    }
}

/// Where a teleporter puts a player.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Arrival {
    /// Their feet.
    pub feet: Vec3,
    /// Their yaw.
    pub facing: f32,
}

/// What a level does to a player's movement in one step. [`Logic::step`](crate::logic::Logic::step) fills it in.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Surroundings {
    /// Metres of water over the feet.
    pub water_depth: f32,
    /// The ladder that they are at.
    pub ladder: Option<Ladder>,
    /// The velocity that a jump pad gives them.
    pub throw: Option<Vec3>,
    /// Where a teleporter sends them.
    pub teleport: Option<Arrival>,
}

impl Surroundings {
    /// Adds what another level does to the same player. Where both have a ladder, a throw or a teleport, this one's counts.
    pub fn add(&mut self, other: &Self) {
        self.water_depth = self.water_depth.max(other.water_depth);
        self.ladder = self.ladder.or(other.ladder);
        self.throw = self.throw.or(other.throw);
        self.teleport = self.teleport.or(other.teleport);
    }
}

/// A blow to something that the player ran into, or that ran into them.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Shove {
    /// What was met.
    pub surface: SurfaceId,
    /// The level velocity at which the player closed on it.
    pub closing: Vec3,
    player_mass: f32,
}

impl Shove {
    /// What to add to the velocity of a loose body of some kilograms: the result of a collision with no bounce.
    pub fn velocity_change(&self, mass: f32) -> Vec3 {
        self.closing * self.player_mass / (self.player_mass + mass)
    }
}

/// What happened in one step.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
#[non_exhaustive]
pub struct PlayerOutcome {
    /// Whether they jumped.
    pub jumped: bool,
    /// The speed at which they landed.
    pub landed: Option<f32>,
    /// What began to crush them.
    pub crushed: Option<SurfaceId>,
    /// What they shoved.
    pub shove: Option<Shove>,
    /// The vault that they began, or why they jumped in its place.
    pub vault: Option<Result<Vault, Refusal>>,
    /// How a vault ended.
    pub vault_finish: Option<Finish>,
    /// Where they were teleported to. Turn the camera to its facing.
    pub teleported: Option<Arrival>,
}

/// What moves the body.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
enum Motion {
    #[default]
    OnFoot,
    Vaulting(Vaulting),
    Climbing(Climb),
}

/// The state of a player.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Player {
    /// Their body. Read its `feet`, `stance` and `velocity`, or `launch` it.
    pub character: Character,
    motion: Motion,
    /// A press of jump that no step has seen yet, and whether the last step saw jump held.
    is_jump_pending: bool,
    was_jump_down: bool,
    /// The direction and velocity of a vault that the game has asked for.
    vault_request: Option<[Vec3; 2]>,
    /// Seconds until they take hold of a ladder again, after they have let go of one.
    ladder_cooldown: f32,
    crusher: Option<SurfaceId>,
    /// The height at which something last held them up.
    floor_height: Option<f32>,
    /// The last two steps. None until a step is taken from where they were put.
    #[serde(skip)]
    frames: Option<[Frame; 2]>,
    /// The sums that the frames carry, which outlast a move.
    #[serde(deserialize_with = "sane")]
    turned: f32,
    #[serde(deserialize_with = "sane")]
    climbed: f32,
}

impl From<Character> for Player {
    fn from(character: Character) -> Self {
        Self { character, ..Self::default() }
    }
}

impl Player {
    /// One at rest. They find the floor on their first step.
    pub fn new(feet: Vec3, facing: f32) -> Self {
        Character::new(feet, facing).into()
    }

    /// Each surface that they remember, to be renamed when they are loaded into another run.
    pub fn surfaces_mut(&mut self) -> Vec<&mut SurfaceId> {
        let mut surfaces: Vec<&mut SurfaceId> = self.crusher.iter_mut().collect();
        surfaces.extend(self.character.floor_mut());
        if let Motion::Vaulting(vaulting) = &mut self.motion {
            surfaces.extend(vaulting.surfaces_mut());
        }
        surfaces
    }

    /// Keeps a press of jump until a step has seen it, since a frame may have no step.
    pub fn press_jump(&mut self) {
        self.is_jump_pending = true;
    }

    /// Tries to vault at the next step, with no jump if that is refused. With no direction it is the way that they face.
    pub fn request_vault(&mut self, direction: Vec3, velocity: Vec3) {
        self.vault_request = Some([direction, velocity]);
    }

    /// Throws them, off a ladder too. One who vaults or is suspended is not thrown.
    pub fn launch(&mut self, velocity: Vec3) {
        if self.is_climbing() {
            self.let_go(Vec3::ZERO);
        }
        self.character.launch(velocity);
    }

    /// The vault that they are in.
    pub fn vaulting(&self) -> Option<&Vaulting> {
        match &self.motion {
            Motion::Vaulting(vaulting) => Some(vaulting),
            _ => None,
        }
    }

    /// Whether they are on a ladder.
    pub fn is_climbing(&self) -> bool {
        matches!(self.motion, Motion::Climbing(_))
    }

    /// Whether the game has [suspended](Self::suspend) them.
    pub fn is_suspended(&self) -> bool {
        self.character.stance() == Stance::Suspended && self.vaulting().is_none()
    }

    /// Puts them somewhere else, at rest, with nothing to blend from. It ends any vault or climb.
    pub fn place(&mut self, feet: Vec3, facing: f32) {
        if self.vaulting().is_some() {
            self.character.resume(Vec3::ZERO);
        }
        self.character.place(feet, facing);
        self.motion = Motion::OnFoot;
        self.crusher = None;
        self.floor_height = None;
        self.frames = None;
    }

    /// Stops them until [`resume`](Self::resume), so that the game can [`place`](Self::place) them.
    pub fn suspend(&mut self) {
        self.character.suspend();
        self.motion = Motion::OnFoot;
        self.is_jump_pending = false;
    }

    /// Lets a suspended player go on from where they now are.
    pub fn resume(&mut self) {
        if self.is_suspended() {
            self.character.resume(Vec3::ZERO);
        }
    }

    /// What a level's logic needs to know of them.
    pub fn body(&self, config: &PlayerConfig) -> Body {
        Body {
            feet: self.character.feet(),
            radius: config.character.radius,
            height: self.character.height(&config.character),
            gravity: config.character.gravity,
            ground: self.character.ground().map(|floor| floor.surface),
            crusher: self.crusher,
        }
    }

    /// Moves them on by some seconds.
    pub fn step(
        &mut self,
        config: &PlayerConfig,
        input: &CharacterInput,
        surroundings: &Surroundings,
        seconds: f32,
        world: &dyn World,
    ) -> PlayerOutcome {
        let seconds = elapsed(seconds);
        let mut outcome = PlayerOutcome::default();
        if seconds == 0.0 {
            return outcome;
        }
        let input = CharacterInput {
            jump: self.latch_jump(input.jump),
            water_depth: input.water_depth.max(surroundings.water_depth),
            ..*input
        };
        if !self.is_suspended() {
            self.obey(config, surroundings, &mut outcome);
        }
        let before = self.frame(config);
        self.begin_vault(config, &input, world, &mut outcome);
        self.climb(config, &input, surroundings.ladder, seconds, world, &mut outcome);
        if !self.is_climbing() {
            self.walk(config, &input, seconds, world, &mut outcome);
        }
        self.advance_vault(config, seconds, world, &mut outcome);
        if !self.is_in_the_air() || outcome.vault_finish.is_some() {
            self.floor_height = Some(self.character.feet().y);
        }
        self.crusher = outcome.crushed;
        self.frames = Some([before, self.frame(config)]);
        outcome
    }

    /// Whether this step sees jump held. A new press that follows an unseen release is shown as a release first.
    fn latch_jump(&mut self, is_held: bool) -> bool {
        let is_down = if self.is_jump_pending { !self.was_jump_down } else { is_held };
        self.is_jump_pending &= !is_down;
        self.was_jump_down = is_down;
        is_down
    }

    fn obey(&mut self, config: &PlayerConfig, surroundings: &Surroundings, outcome: &mut PlayerOutcome) {
        if let Some(arrival) = surroundings.teleport
            && arrival.feet.is_finite()
            && arrival.facing.is_finite()
        {
            if let (Some(vaulting), Some(style)) = (self.vaulting(), &config.vault) {
                outcome.vault_finish = Some(vaulting.cut_short(style));
            }
            self.place(arrival.feet, arrival.facing);
            outcome.teleported = Some(arrival);
        } else if let Some(velocity) = surroundings.throw
            && velocity.is_finite()
            && self.vaulting().is_none()
        {
            self.motion = Motion::OnFoot;
            // A pad that pushes along the floor throws in every step, and the throws must not add up.
            self.character.limit_speed(config.character.run_speed);
            self.character.launch(velocity);
        }
    }

    fn walk(
        &mut self,
        config: &PlayerConfig,
        input: &CharacterInput,
        seconds: f32,
        world: &dyn World,
        outcome: &mut PlayerOutcome,
    ) {
        let walked = self.character.step(&config.character, input, seconds, world);
        self.turned += walked.turned;
        self.climbed += walked.stepped;
        outcome.jumped |= walked.jumped;
        outcome.landed = walked.landed;
        outcome.crushed = walked.crushed;
        outcome.shove = walked.bumped.map(|(hit, speed)| Shove {
            surface: hit.surface,
            closing: -hit.normal.with_y(0.0) * speed,
            player_mass: config.mass,
        });
    }

    fn is_in_the_air(&self) -> bool {
        matches!(self.character.stance(), Stance::Airborne | Stance::Sliding)
    }

    /// How they would come at a vault now.
    pub fn approach(&self, config: &PlayerConfig, input: &CharacterInput) -> Approach {
        let feet = self.character.feet();
        // What a jump pad adds to a jump does not count against them.
        let risen =
            self.floor_height.map(|floor| (feet.y - floor).min(config.character.jump_height).max(0.0));
        Approach {
            feet,
            facing: self.character.facing(),
            direction: Vec3::new(input.walk.x, 0.0, input.walk.y),
            velocity: self.character.velocity(),
            ducked: config.character.height - self.character.height(&config.character),
            risen: risen.filter(|_| self.is_in_the_air()),
        }
    }

    /// Whether they reach for what is ahead in mid-air: with a new press of jump, or with jump held once they have
    /// stopped rising.
    fn catches(&self, input: &CharacterInput) -> bool {
        let is_due = !self.character.holds_jump() || self.character.velocity().y <= 0.0;
        let is_steering = input.walk.length() > LEAST_STICK;
        let has_left_a_floor = self.is_in_the_air() && self.floor_height.is_some();
        has_left_a_floor && input.jump && is_due && is_steering && !self.character.would_jump(input)
    }

    fn begin_vault(
        &mut self,
        config: &PlayerConfig,
        input: &CharacterInput,
        world: &dyn World,
        outcome: &mut PlayerOutcome,
    ) {
        let request = self.vault_request.take();
        let Some(style) = &config.vault else { return };
        let jumps = self.character.ground().is_some() && self.character.would_jump(input);
        let is_asked_for = jumps || request.is_some();
        if self.motion != Motion::OnFoot || self.is_suspended() || !(is_asked_for || self.catches(input)) {
            return;
        }
        let mut approach = self.approach(config, input);
        if let Some([direction, velocity]) = request {
            approach.direction = direction;
            approach.velocity = velocity;
        }
        let begun = Vaulting::begin(style, &approach, world, &mut Sketch::default());
        if is_asked_for || begun.is_ok() {
            outcome.vault = Some(begun.map(|vaulting| *vaulting.vault()));
        }
        if let Ok(vaulting) = begun {
            self.character.suspend();
            self.motion = Motion::Vaulting(vaulting);
        }
    }

    fn advance_vault(
        &mut self,
        config: &PlayerConfig,
        seconds: f32,
        world: &dyn World,
        outcome: &mut PlayerOutcome,
    ) {
        let Motion::Vaulting(vaulting) = &mut self.motion else { return };
        let Some(style) = &config.vault else {
            // The game has taken the vault away in the middle of one.
            return self.place(self.character.feet(), self.character.facing());
        };
        let finish = vaulting.step(style, seconds, world);
        let pose = vaulting.pose(style);
        self.character.place(finish.map_or(pose.root, |finish| finish.feet), pose.facing);
        if let Some(finish) = finish {
            self.character.resume(finish.velocity);
            self.motion = Motion::OnFoot;
            outcome.vault_finish = Some(finish);
        }
    }
}
