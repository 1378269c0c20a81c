//! The core's player as a component, and what a snapshot keeps of it.

use std::ops::{Deref, DerefMut};

use bevy::prelude::*;
use setpiece::{
    character::{self, Look},
    curves::{heading, yaw_of},
    player::{Frame, Player, PlayerConfig, PlayerOutcome, Surroundings},
};

use super::Aim;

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
    /// Whether its config passed the check. If not, it stands still.
    pub(crate) is_valid: bool,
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

type Saved = (character::Character, Look);

pub fn save(entity: EntityRef) -> Option<Saved> {
    let state = entity.get::<CharacterState>()?;
    let transform = entity.get::<Transform>()?;
    let mut body = state.player.character;
    // Placing it also forgets its floor, which in another run is another entity.
    if state.written == Some(*transform) {
        body.place(body.feet(), body.facing());
    } else {
        body.place(transform.translation, yaw_of(*transform.forward()));
    }
    Some((body, entity.get::<Aim>()?.0))
}

pub fn restore(mut entity: EntityWorldMut, (mut body, look): Saved) {
    let transform = Transform::from_translation(body.feet()).looking_to(heading(body.facing()), Vec3::Y);
    let Some(mut state) = entity.get_mut::<CharacterState>() else { return };
    state.move_to(transform);
    body.place(body.feet(), body.facing());
    state.player.character = body;
    state.drawn = state.player.frame(&state.config);
    entity.insert((transform, Aim(look)));
}
