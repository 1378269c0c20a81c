//! The camera that follows a character.

use bevy::prelude::*;
use setpiece::character::{self, CameraConfig};

use super::{Aim, CharacterState, Suspended};
use crate::{
    config::Checker,
    overlay::visible_if,
    seat::Seat,
    viewer::{Engaged, Viewer},
    world::PhysicsWorld,
};

/// Puts a camera in a character's eyes or behind them, and hides the character's model when it is too near.
/// It rests while you have the character [`Suspended`], and suspends it while the camera is [`Engaged`].
/// It must have no parent.
#[derive(Component, Debug, Clone, Copy, Reflect)]
#[reflect(Component)]
#[require(Transform, Boom)]
pub struct FollowCamera {
    /// The character.
    #[entities]
    pub target: Entity,
    /// How it follows.
    pub config: CameraConfig,
}

#[derive(Component, Default)]
pub struct Boom {
    pub core: character::Camera,
    climbed: f32,
    /// Whether it has suspended its character.
    is_holding: bool,
}

pub fn share_seats(cameras: Query<(Entity, &FollowCamera)>, seats: Query<&Seat>, mut commands: Commands) {
    for (entity, camera) in &cameras {
        crate::seat::share(entity, camera.target, &seats, &mut commands);
    }
}

pub fn hold(mut cameras: Query<(&FollowCamera, &mut Boom, Has<Engaged>)>, mut commands: Commands) {
    for (camera, mut boom, is_engaged) in
        cameras.iter_mut().filter(|(_, boom, is_engaged)| boom.is_holding != *is_engaged)
    {
        boom.is_holding = is_engaged;
        if let Ok(mut character) = commands.get_entity(camera.target) {
            if is_engaged {
                character.try_insert(Suspended)
            } else {
                character.try_remove::<Suspended>()
            };
        }
    }
}

/// Shows the model of a character whose head a camera was in, once no camera follows it.
pub fn release(
    cameras: Query<&FollowCamera>,
    mut characters: Query<(Entity, &mut CharacterState, &mut Visibility)>,
) {
    for (character, mut state, mut visibility) in &mut characters {
        if state.first_person.is_some() && cameras.iter().all(|camera| camera.target != character) {
            state.first_person = None;
            *visibility = Visibility::Inherited;
        }
    }
}

pub fn follow(
    mut cameras: Query<(Entity, &FollowCamera, &mut Boom, &mut Transform, Option<&mut Viewer>)>,
    mut characters: Query<(&mut CharacterState, &Aim, &mut Visibility, Has<Suspended>)>,
    seats: Query<&Seat, With<FollowCamera>>,
    world: PhysicsWorld,
    time: Res<Time>,
    mut checker: Checker,
) {
    let is_split = super::split::is_split(&seats);
    for (entity, camera, mut boom, mut transform, viewer) in &mut cameras {
        let Ok((mut state, aim, mut visibility, is_suspended)) = characters.get_mut(camera.target) else {
            continue;
        };
        if is_suspended && !boom.is_holding {
            continue;
        }
        let config = checker.valid(entity, &camera.config);
        let rise = state.drawn.climbed - std::mem::replace(&mut boom.climbed, state.drawn.climbed);
        boom.core.stepped(rise);
        let (eyes, rotation) = state.drawn.view(&config, aim.0);
        let place = boom.core.step(&config, eyes, aim.0, time.delta_secs(), &world.seen_by(camera.target));
        *transform = Transform::from_translation(place).with_rotation(rotation);
        if let Some(mut viewer) = viewer {
            viewer.body = Some(camera.target);
            viewer.to_head = eyes - place;
        }
        let is_hidden = boom.core.is_too_near() && !is_split;
        state.bypass_change_detection().first_person = is_hidden.then_some(place - state.drawn.feet);
        visibility.set_if_neq(visible_if(!is_hidden));
    }
}
