//! A level with an automap, baked from the scene in the background. The arrows walk, and Tab opens the map.

use bevy::prelude::*;
use bevy_setpiece::automap::{AutomapPlugin, Explorer, automap_is_closed};

fn main() -> AppExit {
    App::new()
        .add_plugins((DefaultPlugins, AutomapPlugin))
        .add_systems(Startup, setup)
        .add_systems(Update, walk.run_if(automap_is_closed))
        .run()
}

fn setup(mut commands: Commands, assets: Res<AssetServer>) {
    commands.spawn(WorldAssetRoot(assets.load("yard.glb#Scene0")));
    commands.spawn((
        DirectionalLight::default(),
        Transform::default().looking_to(vec3(-1.0, -3.0, -2.0), Vec3::Y),
    ));
    commands.spawn((Camera3d::default(), Transform::from_xyz(0.0, 1.6, 10.0), Explorer::default()));
}

fn walk(
    keys: Res<ButtonInput<KeyCode>>,
    time: Res<Time>,
    mut player: Single<&mut Transform, With<Explorer>>,
) {
    let axis = |less, more| f32::from(keys.pressed(more)) - f32::from(keys.pressed(less));
    player.rotate_y(axis(KeyCode::ArrowRight, KeyCode::ArrowLeft) * 2.0 * time.delta_secs());
    let stride = player.forward() * axis(KeyCode::ArrowDown, KeyCode::ArrowUp) * 5.0 * time.delta_secs();
    player.translation += stride;
}
