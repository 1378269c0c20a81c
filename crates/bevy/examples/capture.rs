//! Run it with `--xr`, and put the controllers down. Space starts a take, and ends it in `fingers.take.json`.

mod lab;

use bevy::prelude::*;
use bevy_setpiece::{
    capture::{Capture, CapturePlugin},
    viewer::Sightline,
};
use lab::{Blocks, SLATE};

fn main() -> AppExit {
    let furnish = |mut blocks: Blocks| _ = blocks.spawn(vec3(1.2, 0.8, 0.6), vec3(0.0, 0.4, 2.2), SLATE);
    lab::app("Space starts and ends a take")
        .add_plugins(CapturePlugin)
        .add_systems(Startup, furnish)
        .add_systems(Update, toggle)
        .run()
}

fn toggle(
    running: Query<(Entity, &Capture)>,
    keys: Res<ButtonInput<KeyCode>>,
    sightline: Res<Sightline>,
    mut commands: Commands,
) -> Result {
    match running.single() {
        _ if !keys.just_pressed(KeyCode::Space) => {}
        Err(_) => {
            _ = commands.spawn((Capture::default(), Transform::from_translation(sightline.head.with_y(0.0))))
        }
        Ok((entity, capture)) => {
            commands.entity(entity).despawn();
            match capture.take.check() {
                Ok(()) => std::fs::write("fingers.take.json", serde_json::to_vec(&capture.take)?)?,
                Err(error) => warn!("there is no take: {error}"),
            }
        }
    }
    Ok(())
}
