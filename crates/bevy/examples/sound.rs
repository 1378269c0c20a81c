//! A giggle to find by ear, a tune that circles the room, and knocking from behind a wall, in an attic that echoes.

mod set;

use bevy::prelude::*;
use bevy_setpiece::sound::*;
use set::{Ready, Set, Things};

fn main() -> AppExit {
    let help = "WASD walk   Click to look   H headphones   C captions";
    App::new()
        .add_plugins((
            DefaultPlugins,
            SoundPlugin::default(),
            Set { start: vec3(0.0, 0.0, 1.5), help, without: &["porter", "attic door"] },
        ))
        .add_observer(dress)
        .add_systems(Update, (circle, settle))
        .run()
}

#[derive(Component)]
struct Circling;

fn dress(_: On<Ready>, things: Things, assets: Res<AssetServer>, mut commands: Commands) {
    let now_and_then =
        SoundConfig { repeat: Some([1.5, 4.0]), pitch_spread: 1.5, volume_spread: 0.3, ..default() };
    let giggles = Sound::new((0..3).map(|i| assets.load(format!("sounds/giggle{i}.ogg"))));
    commands.entity(things.named("crates")).insert(giggles.captioned("A child giggles").with(now_and_then));
    commands.spawn((
        Sound::new([assets.load("sounds/knock.ogg")]).captioned("Knocking").with(now_and_then),
        Transform::from_xyz(2.0, 1.2, 4.5),
    ));
    let tune = Sound::new([assets.load("sounds/tune.ogg")]).captioned("A music box plays");
    commands
        .entity(things.named("music box"))
        .insert((tune.with(SoundConfig { loops: true, volume: 0.5, doppler: 3.0, ..default() }), Circling));
    commands.spawn((
        ReverbZone { half_size: Vec3::splat(4.0), ..default() },
        Transform::from_xyz(0.0, 2.0, -1.0),
    ));
}

fn circle(mut place: Single<&mut Transform, With<Circling>>, time: Res<Time>) {
    place.translation = vec3(0.0, 1.9, -1.0) + Quat::from_rotation_y(time.elapsed_secs()) * Vec3::X * 2.2;
}

fn settle(keys: Res<ButtonInput<KeyCode>>, mut settings: ResMut<SoundSettings>) {
    settings.headphones ^= keys.just_pressed(KeyCode::KeyH);
    settings.captions ^= keys.just_pressed(KeyCode::KeyC);
}
