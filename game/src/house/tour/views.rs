//! Takes pictures of a room from places that the command line gives, for those who work on its look.

use bevy::prelude::*;
use bevy_setpiece::{character::FollowCamera, viewer::Viewer};

use super::{Done, bot::Bot};

/// Reads `X,Y,Z,YAW,PITCH`, with the angles in degrees.
pub fn parse_view(text: &str) -> Result<Transform, &'static str> {
    let numbers: Vec<f32> = text.split(',').map(|word| word.trim().parse().unwrap_or(f32::NAN)).collect();
    match numbers[..] {
        [x, y, z, yaw, pitch] if numbers.iter().all(|number| number.is_finite()) => {
            let rotation = Quat::from_euler(EulerRot::YXZ, yaw.to_radians(), pitch.to_radians(), 0.0);
            Ok(Transform::from_xyz(x, y, z).with_rotation(rotation))
        }
        _ => Err("write five numbers, as in 0,1.6,2,180,-10"),
    }
}

impl Bot {
    pub fn take_views(&mut self, views: &[Transform]) -> Done {
        self.wake()?;
        let world = self.app.world_mut();
        let camera = world
            .query_filtered::<Entity, With<Viewer>>()
            .single(world)
            .map_err(|error| error.to_string())?;
        world.entity_mut(camera).remove::<(FollowCamera, IsDefaultUiCamera)>();
        // The panels go to a camera that is never drawn.
        let unseen = bevy::camera::RenderTarget::None { size: UVec2::ONE };
        world.spawn((Camera2d, unseen, IsDefaultUiCamera));
        for &view in views {
            self.app.world_mut().entity_mut(camera).insert(view);
            self.idle(0.5)?;
            self.picture("view")?;
        }
        Ok(())
    }
}
