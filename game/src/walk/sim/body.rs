//! The player's body: the toolkit's character, which a vault takes over for a moment.

use bevy::math::Vec3;
use setpiece::{
    character::{Character, CharacterConfig, CharacterInput, Outcome},
    sketch::Sketch,
    vault::{Approach, Pose, Style, Vaulting},
};
use setpiece_level::{Collision, Walker};

/// How quickly the speed follows the keys, on the ground and off it, in 1/s. The baker counts on a player
/// who can steer a jump.
pub const GRIP: [f32; 2] = [26.0, 12.0];

pub struct Body {
    pub character: Character,
    pub config: CharacterConfig,
    pub style: Style,
    vaulting: Option<Vaulting>,
}

impl Body {
    pub fn new(walker: &Walker, feet: Vec3) -> Self {
        Self {
            character: Character::new(feet, 0.0),
            config: CharacterConfig { grip: GRIP[0], air_grip: GRIP[1], ..walker.character() },
            style: Style { sensor: walker.vault(), ..Style::default() },
            vaulting: None,
        }
    }

    pub fn place(&mut self, feet: Vec3) {
        self.character.place(feet, self.character.facing());
        self.character.resume(Vec3::ZERO);
        self.vaulting = None;
    }

    pub fn feet(&self) -> Vec3 {
        self.character.feet()
    }

    pub fn eyes(&self) -> Vec3 {
        self.vault().map_or(self.character.eyes(&self.config), |pose| pose.eyes)
    }

    pub fn is_grounded(&self) -> bool {
        self.character.ground().is_some()
    }

    /// The thing underfoot.
    pub fn rides(&self) -> Option<usize> {
        Collision::thing_of(self.character.ground()?.surface)
    }

    pub fn vault(&self) -> Option<Pose> {
        Some(self.vaulting?.pose(&self.style))
    }

    pub fn step(&mut self, input: &CharacterInput, seconds: f32, world: &Collision) -> Outcome {
        let character = &mut self.character;
        if character.ground().is_some() && character.would_jump(input) {
            let direction = Vec3::new(input.walk.x, 0.0, input.walk.y);
            let approach = Approach {
                feet: character.feet(),
                facing: character.facing(),
                direction,
                velocity: character.velocity(),
            };
            self.vaulting = Vaulting::begin(&self.style, &approach, world, &mut Sketch::default()).ok();
            self.vaulting.inspect(|_| character.suspend());
        }
        let outcome = character.step(&self.config, input, seconds, world);
        if let Some(vaulting) = &mut self.vaulting {
            let (finish, pose) = (vaulting.step(&self.style, seconds, world), vaulting.pose(&self.style));
            character.place(finish.map_or(pose.root, |finish| finish.feet), pose.facing);
            if let Some(finish) = finish {
                character.resume(finish.velocity);
                self.vaulting = None;
            }
        }
        outcome
    }
}
