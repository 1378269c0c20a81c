//! A character controller over Avian. Add [`CharacterPlugin`], and spawn a [`Character`] with its origin at the feet.
//!
//! [`PlayerControls`] or your own code sets its [`Intent`], and a [`FollowCamera`] looks from or at it.
//! Write to its `Transform` at any time to move or turn it.

mod camera;
mod controls;
mod sightline;
mod split;
mod state;
mod step;

use bevy::prelude::*;
pub use setpiece::character::{CameraConfig, CharacterConfig, CharacterInput, Look, Stance};
use setpiece::player::PlayerConfig;

pub use self::{camera::FollowCamera, controls::PlayerControls, state::CharacterState};
pub use crate::input::Binding;
use crate::{
    events::AddEntityMessage,
    save::{Keep, KeepInWorld},
    schedule::{AddInTurn, SetpieceSystems, Turn},
};

/// Moves characters in the fixed step, after Avian's `PhysicsPlugins`, and draws them between steps.
pub struct CharacterPlugin;

/// A character. It must have no parent, and needs no collider or rigid body.
#[derive(Component, Debug, Clone, Copy, Reflect)]
#[reflect(Component, Default)]
#[require(Transform, Visibility, Intent, Aim, Climber, CharacterState)]
pub struct Character {
    /// Its size and feel.
    pub config: CharacterConfig,
    /// Kilograms, 0.001 to 1,000,000. They decide how hard it shoves dynamic bodies, and press a plate.
    pub mass: f32,
}

impl Default for Character {
    fn default() -> Self {
        Self { config: CharacterConfig::default(), mass: PlayerConfig::default().mass }
    }
}

/// How a [`Character`] climbs ladders. Each has one.
#[derive(Component, Debug, Clone, Copy, Reflect)]
#[reflect(Component, Default)]
pub struct Climber {
    /// Metres a second up or down, 0 to 100. Zero leaves ladders alone.
    pub speed: f32,
    /// Metres along a ladder from one rung to the next, 0.05 to 5. Match it to the ladders' models.
    pub rung_spacing: f32,
}

impl Default for Climber {
    fn default() -> Self {
        let player = PlayerConfig::default();
        Self { speed: player.climb_speed, rung_spacing: player.rung_spacing }
    }
}

impl Character {
    /// The components of a character who moves as a player of the core does. That player's vault takes a `Vaulter` too.
    pub fn of(player: &PlayerConfig) -> (Self, Climber) {
        (
            Self { config: player.character, mass: player.mass },
            Climber { speed: player.climb_speed, rung_spacing: player.rung_spacing },
        )
    }

    fn player_config(&self, climber: &Climber) -> PlayerConfig {
        PlayerConfig {
            character: self.config,
            vault: None,
            climb_speed: climber.speed,
            rung_spacing: climber.rung_spacing,
            mass: self.mass,
        }
    }
}

/// What a character is asked to do, until it is changed.
#[derive(Component, Debug, Clone, Copy, Default, Reflect, Deref, DerefMut)]
#[reflect(Component, Default)]
pub struct Intent(pub CharacterInput);

/// Where a character's player looks.
#[derive(Component, Debug, Clone, Copy, Default, Reflect, Deref, DerefMut)]
#[reflect(Component, Default)]
pub struct Aim(pub Look);

/// While a character has this it stands still, and its `Transform` is yours. It resumes from where it then is.
#[derive(Component, Debug, Clone, Copy, Default, Reflect)]
#[reflect(Component, Default)]
pub struct Suspended;

/// What happened to the character that each names.
#[derive(Message, Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub enum CharacterEvent {
    /// It jumped.
    Jumped(Entity),
    /// It landed, at this speed.
    Landed(Entity, f32),
    /// The second entity is closing on it, and it has nowhere to go.
    Crushed(Entity, Entity),
    /// A level's teleporter sent it on.
    Teleported(Entity),
}

/// Where the character's systems run.
#[derive(SystemSet, Debug, Clone, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum CharacterSystems {
    /// In `FixedPostUpdate`, before the physics: it takes in what the game has done to its components.
    Prepare,
    /// In `FixedPostUpdate`: the step.
    Step,
    /// In `RunFixedMainLoop`, after the steps: its `Transform` is set for drawing.
    Place,
}

crate::events::entity_event!(CharacterEvent: Jumped, Landed, Crushed, Teleported);

crate::base::plugin!(CharacterPlugin, build);

fn build(app: &mut App) {
    use SetpieceSystems::*;
    crate::world::slow_turns::plugin(app);
    crate::save::body::plugin(app);
    let following = (camera::hold, step::adopt, camera::release, camera::follow, split::set_layers);
    app.add_entity_message::<CharacterEvent>()
        .keep::<Character, _>("character", |_| None, state::restore_version_1)
        .keep_in_world::<Character, _>("player", state::save, state::restore)
        .add_in_turn(Prepare, Turn::Character, controls::share_keys)
        .add_in_turn(Controls, Turn::Adoption, (step::check, step::adopt))
        .add_in_turn(Controls, Turn::Character, controls::read)
        .add_in_turn(Controls, Turn::Viewer, sightline::follow_bodies)
        .add_in_turn(BeforePhysics, Turn::Adoption, step::adopt.in_set(CharacterSystems::Prepare))
        .add_in_turn(AfterPhysics, Turn::Character, (step::step, step::shove).in_set(CharacterSystems::Step))
        .add_in_turn(AfterPhysics, Turn::Viewer, sightline::follow_bodies)
        .add_in_turn(Place, Turn::Character, (step::place.in_set(CharacterSystems::Place), step::fit_capsule))
        .add_in_turn(Settle, Turn::Character, camera::share_seats)
        .add_in_turn(Follow, Turn::Character, following);
}
