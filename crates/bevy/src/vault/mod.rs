//! Vaulting and mantling. Add [`VaultPlugin`], and put a [`Vaulter`] on a [`Character`], who then vaults on jump.
//!
//! With a controller of your own, call [`Vaulter::request`], and let it rest while the entity has [`InVault`].

mod character;
mod controller;
mod draw;

use bevy::prelude::*;
pub use setpiece::vault::{Finish, MotionConfig, Move, Refusal, Style, Vault, VaultConfig};
use setpiece::vault::{Pose, Vaulting};

use crate::{
    character::{Character, CharacterPlugin, CharacterState},
    config::Checker,
    events::AddEntityMessage,
    rig::{RigPlugin, Rigged},
    save::KeepInWorld,
    schedule::{AddInTurn, SetpieceSystems, Turn},
};

/// Senses and plays vaults, in the fixed step. It brings [`CharacterPlugin`] and [`RigPlugin`] with it.
pub struct VaultPlugin;

/// One who can vault. Their origin is at the feet, and they have no parent.
#[derive(Component, Debug, Clone, Default, Reflect)]
#[reflect(Component, Default)]
#[require(Transform)]
pub struct Vaulter {
    /// What they can vault, and how. A [`Character`] sets its capsule, and a [`Rig`](crate::rig::Rig) its clips.
    pub style: Style,
    /// Whether to draw the probes for what is ahead: green where they pass, and red where they refuse.
    pub draws_probes: bool,
    request: Option<[Vec3; 2]>,
}

impl From<Style> for Vaulter {
    fn from(style: Style) -> Self {
        Self { style, ..default() }
    }
}

impl Vaulter {
    /// One who also pulls themself onto ledges up to some metres high. A person reaches about 2.2.
    pub fn mantling(max_height: f32) -> Self {
        Style::mantling(max_height).into()
    }

    /// Tries to vault at the next step. With no direction it is the way that they face.
    pub fn request(&mut self, direction: Vec3, velocity: Vec3) {
        self.request = Some([direction, velocity]);
    }
}

/// On a [`Vaulter`] for as long as a vault moves their `Transform`.
#[derive(Component, Debug, Clone)]
pub struct InVault {
    core: Vaulting,
    /// Those of the last two steps.
    poses: [Pose; 2],
}

impl InVault {
    /// The way over.
    pub fn vault(&self) -> &Vault {
        self.core.vault()
    }

    /// The pose to draw, with the place for a first-person camera.
    pub fn pose(&self, time: &Time<Fixed>) -> Pose {
        self.poses[0].lerp(&self.poses[1], time.overstep_fraction())
    }
}

/// What happened to the vaulter that each names.
#[derive(Message, Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub enum VaultEvent {
    /// They began a vault or a mantle, as its `kind` says.
    Began(Entity, Vault),
    /// They could not vault. A character jumps instead.
    Refused(Entity, Refusal),
    /// They are over, or were cut short. Give your own controller the velocity.
    Finished(Entity, Finish),
}

crate::events::entity_event!(VaultEvent: Began, Refused, Finished);

crate::base::plugin!(VaultPlugin, build);

fn build(app: &mut App) {
    use SetpieceSystems::*;
    app.add_plugins((CharacterPlugin, RigPlugin))
        .add_entity_message::<VaultEvent>()
        .add_observer(character::disarm)
        .keep_in_world::<Vaulter, _>("vault", controller::save, controller::restore)
        .add_in_turn(AfterPhysics, Turn::VaultRequests, (fit, character::pass_requests, controller::begin))
        .add_in_turn(AfterPhysics, Turn::Vault, (character::report, controller::advance))
        .add_in_turn(Place, Turn::Vault, draw::place)
        .add_in_turn(Attend, Turn::Vault, draw::probes.run_if(resource_exists::<GizmoConfigStore>))
        // A map may be baked for the character before its first step.
        .add_in_turn(Settle, Turn::Vault, fit);
}

/// Fits each vaulter's style to their character and their rig, and gives it to the character's player.
fn fit(
    mut vaulters: Query<
        (Entity, &mut Vaulter, Option<(&Character, &mut CharacterState)>, Option<&Rigged>),
        Or<(Changed<Vaulter>, Changed<Character>, Changed<Rigged>)>,
    >,
    mut checker: Checker,
) {
    for (entity, mut vaulter, character, rigged) in &mut vaulters {
        let style = &mut vaulter.bypass_change_detection().style;
        if let Some(clips) = rigged.map(Rigged::clips)
            && !clips.is_empty()
            && style.clips != clips
        {
            style.clips = clips.to_vec();
        }
        if let Some(clip) = rigged.and_then(Rigged::mantle_clip)
            && style.mantle_clip != *clip
        {
            style.mantle_clip = clip.clone();
        }
        let Some((character, mut state)) = character else {
            checker.valid(entity, &*style);
            continue;
        };
        let body = crate::config::or_default(&character.config);
        style.fit_body(body.radius, body.height);
        if state.config.vault.as_ref() != Some(style) {
            let mut valid = checker.valid(entity, &*style).into_owned();
            valid.fit_body(body.radius, body.height);
            state.config.vault = Some(valid);
        }
    }
}

impl Vaulter {
    /// Its style, or the default if that is out of range.
    fn valid_style(&self) -> std::borrow::Cow<'_, Style> {
        crate::config::or_default(&self.style)
    }
}
