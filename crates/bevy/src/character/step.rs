//! Runs the core's player, and keeps it and its `Transform` together.

use avian3d::prelude::*;
use bevy::{ecs::query::QueryData, prelude::*};
use setpiece::{
    curves::{heading, yaw_of},
    player::{PlayerConfig, PlayerOutcome},
};

use super::{
    Aim, Character, CharacterEvent, CharacterState, Climber, Intent, Suspended, state::SensorCapsule,
};
use crate::{
    config::Checker,
    entity_of,
    viewer::Engaged,
    world::{PhysicsWorld, Role},
};

#[derive(QueryData)]
#[query_data(mutable)]
pub struct Adopted {
    character: Ref<'static, Character>,
    climber: Ref<'static, Climber>,
    transform: &'static Transform,
    state: &'static mut CharacterState,
    aim: &'static mut Aim,
    is_suspended: Has<Suspended>,
    is_engaged: Has<Engaged>,
}

pub fn check(
    characters: Query<(Entity, &Character, &Climber), Or<(Changed<Character>, Changed<Climber>)>>,
    mut checker: Checker,
) {
    for (entity, character, climber) in &characters {
        checker.valid(entity, &character.player_config(climber));
    }
}

/// Takes in what the game has done to a character since it was last drawn.
pub fn adopt(mut characters: Query<Adopted>) {
    for AdoptedItem { character, climber, transform, mut state, mut aim, is_suspended, is_engaged } in
        &mut characters
    {
        if character.is_changed() || climber.is_changed() {
            let config = crate::config::or_default(&character.player_config(&climber)).into_owned();
            // The vault's plugin sets the vault, and checks it.
            state.config = PlayerConfig { vault: state.config.vault.take(), ..config };
            state.is_configured = true;
        }
        if state.written != Some(*transform) {
            if state.written.is_none_or(|written| written.rotation != transform.rotation) {
                aim.yaw = yaw_of(*transform.forward());
            }
            state.move_to(*transform);
        }
        match (is_suspended || is_engaged, state.player.is_suspended()) {
            (true, false) => state.player.suspend(),
            (false, true) => state.player.resume(),
            _ => {}
        }
    }
}

pub fn step(
    mut characters: Query<(Entity, &Intent, &mut CharacterState, &mut Aim)>,
    world: PhysicsWorld,
    time: Res<Time>,
    mut events: MessageWriter<CharacterEvent>,
) {
    for (entity, intent, state, mut aim) in &mut characters {
        let state = state.into_inner();
        let surroundings = std::mem::take(&mut state.surroundings);
        if !state.is_configured {
            state.outcome = PlayerOutcome::default();
            continue;
        }
        let outcome = state.player.step(
            &state.config,
            intent,
            &surroundings,
            time.delta_secs(),
            &world.seen_by(entity),
        );
        state.outcome = outcome;
        if let Some(arrival) = outcome.teleported {
            aim.yaw = arrival.facing;
            events.write(CharacterEvent::Teleported(entity));
        }
        if outcome.jumped {
            events.write(CharacterEvent::Jumped(entity));
        }
        if let Some(speed) = outcome.landed {
            events.write(CharacterEvent::Landed(entity, speed));
        }
        if let Some(crusher) = outcome.crushed {
            events.write(CharacterEvent::Crushed(entity, entity_of(crusher)));
        }
    }
}

/// Passes each character's shove on to the body that it met, if that is loose.
pub fn shove(
    characters: Query<&CharacterState>,
    mut bodies: Query<(&RigidBody, &ComputedMass, &mut LinearVelocity)>,
) {
    for state in &characters {
        if let Some(shove) = state.outcome.shove
            && let Ok((RigidBody::Dynamic, mass, mut velocity)) = bodies.get_mut(entity_of(shove.surface))
        {
            velocity.0 += shove.velocity_change(mass.value());
        }
    }
}

pub fn place(
    mut characters: Query<(&mut CharacterState, &mut Transform, &mut Aim), Without<Suspended>>,
    time: Res<Time<Fixed>>,
) {
    for (mut state, mut transform, mut aim) in &mut characters {
        if state.written != Some(*transform) {
            continue;
        }
        let drawn = state.player.drawn(&state.config, time.overstep_fraction());
        aim.yaw += drawn.turned - state.drawn.turned;
        transform
            .set_if_neq(transform.with_translation(drawn.feet).looking_to(heading(drawn.facing), Vec3::Y));
        state.drawn = drawn;
        state.written = Some(*transform);
    }
}

/// Gives each character a sensor of its own size, for triggers and other characters to meet.
pub fn fit_capsule(mut characters: Query<(Entity, &mut CharacterState)>, mut commands: Commands) {
    for (character, mut state) in &mut characters {
        if !state.is_configured {
            continue;
        }
        let entity = match state.sensor {
            Some(sensor) => sensor.entity,
            None => commands.spawn((Sensor, Role::Capsule(character), ChildOf(character))).id(),
        };
        let radius = state.config.character.radius;
        let height = state.height(&state.config.character);
        let wanted = Some(SensorCapsule { entity, radius, height });
        if state.sensor != wanted {
            commands.entity(entity).try_insert((
                Collider::capsule(radius, height - 2.0 * radius),
                Transform::from_xyz(0.0, height / 2.0, 0.0),
            ));
            state.sensor = wanted;
        }
    }
}
