//! The core's player as a component, and what a snapshot keeps of it.

use std::ops::{Deref, DerefMut};

use bevy::prelude::*;
use serde::{Deserialize, Serialize};
use setpiece::{
    character::{self, CharacterInput, Look},
    curves::{heading, yaw_of},
    player::{Frame, Player, PlayerConfig, PlayerOutcome, Surroundings},
};

use super::{Aim, Intent};
use crate::save::Linked;

/// The core's state of a [`Character`](super::Character): read its `stance` and `velocity`, or `launch` it.
#[derive(Component, Debug, Clone, Default)]
pub struct CharacterState {
    /// What the world does to its next step, which clears this. The level's plugin adds water, ladders, jump pads and
    /// teleporters. To make your own, set it in `FixedUpdate`.
    pub surroundings: Surroundings,
    pub(crate) player: Player,
    pub(crate) config: PlayerConfig,
    /// What happened in the last step.
    pub(crate) outcome: PlayerOutcome,
    /// The place between the last two steps that is drawn.
    pub(crate) drawn: Frame,
    /// From its feet to a camera that follows it, when that is in its head.
    pub(crate) first_person: Option<Vec3>,
    /// Whether its config has been read from its components.
    pub(crate) is_configured: bool,
    /// What its `Transform` was last set to. Any other value is the game's doing.
    pub(super) written: Option<Transform>,
    pub(super) sensor: Option<SensorCapsule>,
}

/// The child collider by which triggers and other characters meet a character.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) struct SensorCapsule {
    pub entity: Entity,
    pub radius: f32,
    pub height: f32,
}

impl Deref for CharacterState {
    type Target = character::Character;

    fn deref(&self) -> &Self::Target {
        &self.player.character
    }
}

impl DerefMut for CharacterState {
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.player.character
    }
}

impl CharacterState {
    /// The whole player, who knows whether they climb or vault.
    pub fn player(&self) -> &Player {
        &self.player
    }

    /// All that the character can do, as its components say.
    pub fn config(&self) -> &PlayerConfig {
        &self.config
    }

    /// Throws it, as a jump pad does. The stick adds to the throw, and does not slow it.
    pub fn launch(&mut self, velocity: Vec3) {
        self.player.launch(velocity);
    }

    /// Keeps a press of jump until a step has seen it. Call it from controls of your own, since a frame may have no step.
    pub fn press_jump(&mut self) {
        self.player.press_jump();
    }

    /// Puts the player where a transform says, with nothing to blend from.
    pub(super) fn move_to(&mut self, transform: Transform) {
        self.player.place(transform.translation, yaw_of(*transform.forward()));
        self.drawn = self.player.frame(&self.config);
        self.written = Some(transform);
    }
}

/// What a snapshot keeps of a character.
#[derive(Serialize, Deserialize)]
pub struct Saved {
    player: Linked<Player>,
    look: Look,
    intent: CharacterInput,
}

pub fn save(world: &World, entity: Entity) -> Option<Saved> {
    let character = world.entity(entity);
    let state = character.get::<CharacterState>()?;
    let transform = character.get::<Transform>()?;
    let mut player = state.player;
    if state.written != Some(*transform) {
        player.place(transform.translation, yaw_of(*transform.forward()));
    }
    Some(Saved {
        player: Linked::new(player, Player::surfaces_mut, world),
        look: character.get::<Aim>()?.0,
        intent: character.get::<Intent>()?.0,
    })
}

pub fn restore(world: &mut World, entity: Entity, saved: Saved) {
    let player = saved.player.resolve(Player::surfaces_mut, world);
    let mut character = world.entity_mut(entity);
    character.insert(Intent(saved.intent));
    put(character, player, saved.look);
}

/// A snapshot of version 1 has only the body, at rest.
pub fn restore_version_1(entity: EntityWorldMut, (mut body, look): (character::Character, Look)) {
    body.place(body.feet(), body.facing());
    put(entity, body.into(), look);
}

fn put(mut entity: EntityWorldMut, player: Player, look: Look) {
    let body = player.character;
    let transform = Transform::from_translation(body.feet()).looking_to(heading(body.facing()), Vec3::Y);
    let Some(mut state) = entity.get_mut::<CharacterState>() else { return };
    state.player = player;
    state.drawn = player.frame(&state.config);
    state.written = Some(transform);
    entity.insert((transform, Aim(look)));
}
