//! The camera that follows a character.

use bevy::prelude::*;
use setpiece::character::{self, CameraConfig};

use super::{CharacterState, Gaze, Suspended};
use crate::world::PhysicsWorld;

/// Metres behind the eyes within which the character's model would fill the view.
const TOO_NEAR: f32 = 0.45;

/// Puts a camera in a character's eyes or behind them, and hides the character's model when it is too near.
/// It rests while the character is [`Suspended`]. It must have no parent.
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
    core: character::Camera,
    climbed: f32,
}

pub fn follow(
    mut cameras: Query<(Ref<FollowCamera>, &mut Boom, &mut Transform)>,
    mut characters: Query<(&CharacterState, &Gaze, &mut Visibility), Without<Suspended>>,
    (world, time): (PhysicsWorld, Res<Time>),
) {
    for (camera, mut boom, mut transform) in &mut cameras {
        let Ok((state, gaze, mut visibility)) = characters.get_mut(camera.target) else { continue };
        if let Err(error) = camera.config.check() {
            camera.is_changed().then(|| error!("the camera does not follow: its {error}"));
            continue;
        }
        let rise = state.drawn.climbed - std::mem::replace(&mut boom.climbed, state.drawn.climbed);
        boom.core.stepped(rise);
        let place = boom.core.step(
            &camera.config,
            state.drawn.eyes,
            gaze.0,
            time.delta_secs(),
            &world.seen_by(camera.target),
        );
        *transform = Transform::from_translation(place).with_rotation(gaze.rotation());
        visibility.set_if_neq(if boom.core.distance() < TOO_NEAR {
            Visibility::Hidden
        } else {
            Visibility::Inherited
        });
    }
}
