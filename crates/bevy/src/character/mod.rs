//! A character controller over Avian. Add [`CharacterPlugin`], and spawn a [`Character`] with its origin at the feet.
//!
//! [`PlayerControls`] or your own code sets its [`Intent`], and a [`FollowCamera`] looks from or at it.
//! Write to its `Transform` at any time to move or turn it.

mod camera;
mod controls;
mod state;
mod step;

use avian3d::prelude::*;
use bevy::prelude::*;
pub use setpiece::character::{CameraConfig, CharacterConfig, CharacterInput, Look, Stance};
use setpiece::player::PlayerConfig;

pub use self::{camera::FollowCamera, controls::PlayerControls, state::CharacterState};
pub use crate::input::Binding;
use crate::{
    save::Keep,
    viewer::{ViewerPlugin, ViewerSystems},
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

impl Plugin for CharacterPlugin {
    fn build(&self, app: &mut App) {
        use RunFixedMainLoopSystems::{AfterFixedMainLoop, BeforeFixedMainLoop};
        crate::add_once(app, ViewerPlugin);
        app.add_plugins(crate::world::slow_turns::plugin);
        app.add_message::<CharacterEvent>()
            .keep::<Character, _>("character", state::save, state::restore)
            .configure_sets(FixedPostUpdate, CharacterSystems::Prepare.before(PhysicsSystems::First))
            .configure_sets(FixedPostUpdate, CharacterSystems::Step.after(PhysicsSystems::Last))
            .configure_sets(RunFixedMainLoop, CharacterSystems::Place.in_set(AfterFixedMainLoop))
            .add_systems(RunFixedMainLoop, (step::adopt, controls::read).chain().in_set(BeforeFixedMainLoop))
            .add_systems(FixedPostUpdate, step::adopt.in_set(CharacterSystems::Prepare))
            .add_systems(FixedPostUpdate, (step::step, step::shove).chain().in_set(CharacterSystems::Step))
            .add_systems(
                RunFixedMainLoop,
                (step::place.in_set(CharacterSystems::Place), step::fit_capsule.in_set(AfterFixedMainLoop)),
            )
            .add_systems(
                PostUpdate,
                (camera::hold, step::adopt, camera::follow).chain().in_set(ViewerSystems::Own),
            );
    }
}
