//! Films each move in the vault's example, with no window: `./x example vault --film DIR`.

use std::path::Path;

use bevy::prelude::*;
use bevy_setpiece::{character::Look, prelude::*, rig::Rigged, setpiece::curves::yaw_of};

use crate::studio::Studio;

const SIZE: UVec2 = uvec2(320, 260);

/// One move, from a standing start.
struct Take {
    name: &'static str,
    from: Vec3,
    towards: Vec3,
    runs: bool,
    /// Seconds after setting off at which jump is pressed, and then held.
    jump_at: Option<f32>,
    /// Seconds before each picture, counting from the jump or the last picture.
    pictures: [f32; 5],
    /// Where the camera is, and what it looks at. With none, it is the player's own.
    camera: Option<[Vec3; 2]>,
}

const TAKES: [Take; 6] = [
    Take {
        name: "vault",
        from: vec3(0.6, 0.0, 4.0),
        towards: Vec3::NEG_Z,
        runs: true,
        jump_at: Some(0.52),
        pictures: [0.08, 0.12, 0.1, 0.12, 0.14],
        camera: Some([vec3(-3.6, 2.1, 0.3), vec3(0.6, 1.1, 0.0)]),
    },
    Take {
        name: "drop",
        from: vec3(16.2, 3.0, -2.0),
        towards: Vec3::X,
        runs: false,
        jump_at: Some(0.25),
        pictures: [0.1, 0.2, 0.2, 0.25, 0.35],
        camera: Some([vec3(18.6, 5.0, -8.2), vec3(17.9, 3.4, -2.0)]),
    },
    Take {
        name: "mantle",
        from: vec3(-11.0, 0.0, 1.8),
        towards: Vec3::NEG_Z,
        runs: false,
        jump_at: Some(0.3),
        pictures: [0.15, 0.25, 0.25, 0.25, 0.3],
        camera: Some([vec3(-6.4, 2.6, 2.2), vec3(-11.0, 2.2, 0.4)]),
    },
    Take {
        name: "catch",
        from: vec3(-10.8, 2.1, 0.0),
        towards: Vec3::NEG_X,
        runs: true,
        jump_at: Some(0.52),
        pictures: [0.1, 0.22, 0.14, 0.14, 0.25],
        camera: Some([vec3(-14.4, 4.2, 5.2), vec3(-15.3, 3.7, 0.0)]),
    },
    Take {
        name: "eyes",
        from: vec3(-11.0, 0.0, 1.8),
        towards: Vec3::NEG_Z,
        runs: false,
        jump_at: Some(0.3),
        pictures: [0.3, 0.15, 0.08, 0.08, 0.2],
        camera: None,
    },
    Take {
        name: "ladder",
        from: vec3(13.7, 0.0, 1.2),
        towards: Vec3::NEG_Z,
        runs: false,
        jump_at: None,
        pictures: [0.4, 0.25, 0.25, 0.3, 0.3],
        camera: Some([vec3(8.8, 3.2, 3.6), vec3(13.7, 2.7, 0.0)]),
    },
];

pub fn shoot(scene: fn(&mut App), folder: &Path) -> Result {
    let mut studio = Studio::new(scene, folder, SIZE)?;
    let world = studio.app.world_mut();
    let player = world.query_filtered::<Entity, With<Vaulter>>().single(world)?;
    let camera = world.query_filtered::<Entity, With<FollowCamera>>().single(world)?;
    let help = world.query_filtered::<Entity, With<Text>>().single(world)?;
    world.despawn(help);
    world.entity_mut(player).remove::<PlayerControls>();
    studio.film_with(camera);
    studio.until("the mannequin", |world| world.entity(player).contains::<Rigged>())?;
    for take in &TAKES {
        take.film(&mut studio, player, camera)?;
    }
    Ok(())
}

impl Take {
    fn film(&self, studio: &mut Studio, player: Entity, camera: Entity) -> Result {
        let world = studio.app.world_mut();
        let start = Transform::from_translation(self.from).looking_to(self.towards, Vec3::Y);
        let aim = Aim(Look { yaw: yaw_of(self.towards), pitch: 0.0 });
        let mut intent = Intent::default();
        world.entity_mut(player).insert((start, aim, intent));
        if let Some([eye, subject]) = self.camera {
            let place = Transform::from_translation(eye).looking_at(subject, Vec3::Y);
            world.entity_mut(camera).remove::<FollowCamera>().insert(place);
        } else {
            world
                .entity_mut(camera)
                .insert(FollowCamera { target: player, config: CameraConfig::FIRST_PERSON });
        }
        studio.wait(0.5);

        intent.walk = self.towards.xz();
        intent.run = self.runs;
        studio.app.world_mut().entity_mut(player).insert(intent);
        if let Some(seconds) = self.jump_at {
            studio.wait(seconds);
            intent.jump = true;
            studio.app.world_mut().entity_mut(player).insert(intent);
        }
        for seconds in self.pictures {
            studio.wait(seconds);
            studio.picture(self.name)?;
        }
        studio.app.world_mut().entity_mut(player).insert(Intent::default());
        studio.wait(1.5);
        Ok(())
    }
}
