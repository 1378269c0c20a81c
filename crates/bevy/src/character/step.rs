//! Runs the core's character, and keeps it and its `Transform` together.

use avian3d::prelude::*;
use bevy::prelude::*;
use setpiece::{
    ConfigError,
    character::{self, Stance},
    curves::{heading, turn_between, yaw_of},
    world::Hit,
};

use super::{Aim, Character, CharacterEvent, Intent, Suspended};
use crate::{
    entity_of,
    world::{PhysicsWorld, Role},
};

/// Where a character is at one step.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Frame {
    pub feet: Vec3,
    pub facing: f32,
    pub eyes: Vec3,
    /// The sums of what its floors have turned it, and of the stairs that it has climbed.
    turned: f32,
    pub climbed: f32,
}

/// The core's state of a [`Character`]: read its `stance` and `velocity`, or `launch` it.
#[derive(Component, Debug, Clone, Default, Deref, DerefMut)]
pub struct CharacterState {
    #[deref]
    core: character::Character,
    /// The last two steps, and the place between them that is drawn.
    pub(crate) frames: [Frame; 2],
    pub(crate) drawn: Frame,
    /// What its `Transform` was last set to. Any other value is the game's doing.
    written: Option<Transform>,
    /// Whether a vault has it.
    pub(crate) is_lent: bool,
    pub(crate) is_valid: bool,
    bump: Option<(Hit, f32)>,
    capsule: Option<(Entity, [f32; 2])>,
}

impl CharacterState {
    /// Draws it where the core has it, with nothing to blend from, and ends any vault.
    fn arrive(&mut self, config: &character::CharacterConfig, written: Transform) {
        let frame = Frame { feet: self.feet(), facing: self.facing(), eyes: self.eyes(config), ..self.drawn };
        (self.frames, self.drawn, self.written, self.is_lent) = ([frame; 2], frame, Some(written), false);
    }
}

type Adopted = (
    Entity,
    Ref<'static, Character>,
    &'static Transform,
    &'static mut CharacterState,
    &'static mut Aim,
    Has<Suspended>,
);

/// Takes in what the game has done to a character since it was last drawn.
pub fn adopt(mut characters: Query<Adopted>) {
    for (entity, character, transform, mut state, mut aim, is_suspended) in &mut characters {
        if character.is_changed() {
            let checked =
                character.config.check().and(ConfigError::check("mass", character.mass, 1.0e-3..=1.0e6));
            state.is_valid = checked
                .inspect_err(|error| error!("the character {entity} stands still: its {error}"))
                .is_ok();
        }
        if state.written != Some(*transform) {
            let facing = yaw_of(*transform.forward());
            if state.written.is_none_or(|written| written.rotation != transform.rotation) {
                aim.yaw = facing;
            }
            state.core.place(transform.translation, facing);
            state.arrive(&character.config, *transform);
        }
        match (is_suspended || state.is_lent, state.stance() == Stance::Suspended) {
            (true, false) => state.core.suspend(),
            (false, true) => state.core.resume(Vec3::ZERO),
            _ => {}
        }
    }
}

pub fn step(
    mut characters: Query<(Entity, &Character, &Intent, &mut CharacterState)>,
    (world, time): (PhysicsWorld, Res<Time>),
    mut events: MessageWriter<CharacterEvent>,
) {
    for (entity, Character { config, .. }, intent, mut state) in
        characters.iter_mut().filter(|character| character.3.is_valid)
    {
        let outcome = state.core.step(config, intent, time.delta_secs(), &world.seen_by(entity));
        let last = state.frames[1];
        let (turned, climbed) = (last.turned + outcome.turned, last.climbed + outcome.stepped);
        state.frames = [
            last,
            Frame { feet: state.feet(), facing: state.facing(), eyes: state.eyes(config), turned, climbed },
        ];
        state.bump = outcome.bumped;
        let happened = [
            outcome.jumped.then_some(CharacterEvent::Jumped(entity)),
            outcome.landed.map(|speed| CharacterEvent::Landed(entity, speed)),
            outcome.crushed.map(|by| CharacterEvent::Crushed(entity, entity_of(by))),
        ];
        events.write_batch(happened.into_iter().flatten());
    }
}

/// A dynamic body that a character meets gets the blow of a collision with no bounce.
pub fn shove(
    characters: Query<(&Character, &CharacterState)>,
    mut bodies: Query<(&RigidBody, &ComputedMass, &mut LinearVelocity)>,
) {
    for (character, (hit, speed)) in characters
        .iter()
        .filter_map(|(character, state)| Some((character, state.bump.filter(|_| state.is_valid)?)))
    {
        if let Ok((RigidBody::Dynamic, mass, mut velocity)) = bodies.get_mut(entity_of(hit.surface)) {
            velocity.0 -= hit.normal.with_y(0.0) * speed * character.mass / (character.mass + mass.value());
        }
    }
}

pub fn place(
    mut characters: Query<(&mut CharacterState, &mut Transform, &mut Aim), Without<Suspended>>,
    time: Res<Time<Fixed>>,
) {
    let share = time.overstep_fraction();
    for (mut state, mut transform, mut aim) in
        characters.iter_mut().filter(|(state, transform, _)| state.written == Some(**transform))
    {
        let [from, to] = state.frames;
        let drawn = Frame {
            feet: from.feet.lerp(to.feet, share),
            facing: from.facing + turn_between(from.facing, to.facing) * share,
            eyes: from.eyes.lerp(to.eyes, share),
            turned: from.turned.lerp(to.turned, share),
            climbed: from.climbed.lerp(to.climbed, share),
        };
        aim.yaw += drawn.turned - state.drawn.turned;
        transform
            .set_if_neq(transform.with_translation(drawn.feet).looking_to(heading(drawn.facing), Vec3::Y));
        (state.drawn, state.written) = (drawn, Some(*transform));
    }
}

/// Gives each character a sensor of its own size, for triggers and other characters to meet.
pub fn fit_capsule(mut characters: Query<(Entity, &Character, &mut CharacterState)>, mut commands: Commands) {
    for (entity, Character { config, .. }, mut state) in
        characters.iter_mut().filter(|character| character.2.is_valid)
    {
        let size @ [radius, height] = [config.radius, state.height(config)];
        if state.capsule.is_none_or(|(_, known)| known != size) {
            let capsule = state.capsule.map_or_else(
                || commands.spawn((Sensor, Role::Capsule(entity), ChildOf(entity))).id(),
                |(capsule, _)| capsule,
            );
            commands.entity(capsule).try_insert((
                Collider::capsule(radius, height - 2.0 * radius),
                Transform::from_xyz(0.0, height / 2.0, 0.0),
            ));
            state.capsule = Some((capsule, size));
        }
    }
}

type Saved = (character::Character, character::Look);

pub fn save(entity: EntityRef) -> Option<Saved> {
    let (state, transform) = entity.get_components::<(&CharacterState, &Transform)>().ok()?;
    let mut core = state.core;
    // This also forgets its floor, which in another run is another entity.
    match state.written == Some(*transform) {
        true => core.place(core.feet(), core.facing()),
        false => core.place(transform.translation, yaw_of(*transform.forward())),
    }
    Some((core, entity.get::<Aim>()?.0))
}

pub fn restore(mut entity: EntityWorldMut, (mut core, look): Saved) {
    let transform = Transform::from_translation(core.feet()).looking_to(heading(core.facing()), Vec3::Y);
    core.place(core.feet(), core.facing());
    let Ok((character, mut state)) = entity.get_components_mut::<(&Character, &mut CharacterState)>() else {
        return;
    };
    state.core = core;
    state.arrive(&character.config, transform);
    entity.insert((transform, Aim(look)));
}
