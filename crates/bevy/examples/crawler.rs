//! A crawler hunts you through a dark hall of walls, beams and overhangs. No crumb is placed by hand.
//! Watch it to hold it off, walk so that it does not hear you, and step aside when it rears.

#[path = "film/crawler.rs"]
mod film;
#[path = "film/studio.rs"]
mod studio;

use bevy::{post_process::bloom::Bloom, prelude::*};
use bevy_setpiece::{
    avian3d::prelude::*,
    character::{CameraConfig, CharacterPlugin, CharacterState, FollowCamera, PlayerControls},
    crawler::{
        Crawler, CrawlerConfig, CrawlerEvent, CrawlerNoise, CrawlerPlugin, CrawlerRig, CrawlerState, Prey,
        Visor,
    },
};

const HELP: &str = "WASD walk   Shift run   Ctrl crouch   Click to look\nN make a noise   L lure it here   F drive it off   T plain chase   P show its senses";
const START: Vec3 = vec3(-6.5, 0.0, 6.5);
/// Metres a second above which the player's feet are heard, and metres that they and a shout carry.
const NOISY_SPEED: f32 = 4.0;
const FOOTSTEPS: f32 = 12.0;
const SHOUT: f32 = 40.0;

fn main() -> Result<AppExit> {
    if let Some(folder) = studio::folder() {
        film::shoot(scene, &folder)?;
        return Ok(AppExit::Success);
    }
    Ok(App::new().add_plugins((DefaultPlugins, scene)).add_systems(Update, (play, make_noise)).run())
}

fn scene(app: &mut App) {
    app.add_plugins((PhysicsPlugins::default(), CharacterPlugin, CrawlerPlugin))
        .insert_resource(GlobalAmbientLight {
            color: Color::srgb(0.6, 0.7, 1.0),
            brightness: 130.0,
            ..default()
        })
        .add_systems(Startup, (cast, hall));
}

fn cast(mut commands: Commands, assets: Res<AssetServer>) {
    commands.spawn((
        Crawler::default(),
        CrawlerRig::creature(&assets),
        Visor::default(),
        Transform::from_xyz(5.0, 0.0, -6.0),
    ));
    let place = Transform::from_translation(START).looking_at(Vec3::ZERO, Vec3::Y);
    let target = commands.spawn((PlayerControls::default(), Prey::default(), place)).id();
    commands.spawn((
        Camera3d::default(),
        Bloom::NATURAL,
        FollowCamera { target, config: CameraConfig::FIRST_PERSON },
    ));
    commands.spawn((
        Text::new(HELP),
        TextFont::from_font_size(15.0),
        Node { margin: px(12).all(), ..default() },
    ));
}

fn play(
    crawler: Single<(&mut Crawler, &mut CrawlerState)>,
    mut player: Single<&mut Transform, With<Prey>>,
    keys: Res<ButtonInput<KeyCode>>,
    mut events: MessageReader<CrawlerEvent>,
    mut text: Single<&mut Text>,
    mut catches: Local<u32>,
) {
    let (mut crawler, mut state) = crawler.into_inner();
    if keys.just_pressed(KeyCode::KeyP) {
        crawler.draws_senses ^= true;
    }
    if keys.just_pressed(KeyCode::KeyT) {
        let config =
            if crawler.config.stalk.enabled { CrawlerConfig::plain() } else { CrawlerConfig::default() };
        crawler.config = CrawlerConfig { legs: crawler.config.legs.clone(), ..config };
    }
    if keys.just_pressed(KeyCode::KeyL) {
        state.lure(player.translation);
    }
    if keys.just_pressed(KeyCode::KeyF) {
        state.drive_away(player.translation, 7.0, 6.0);
    }
    if events.read().any(|event| matches!(event, CrawlerEvent::Caught(..))) {
        player.translation = START;
        *catches += 1;
        state.drive_away(START, 10.0, 5.0);
    }
    text.0 = format!(
        "{HELP}\n{:?}   {:?}   closeness {:.2}   caught {}",
        state.mood(),
        state.posture(),
        state.closeness(),
        *catches
    );
}

fn make_noise(
    player: Single<(Entity, &CharacterState)>,
    keys: Res<ButtonInput<KeyCode>>,
    mut noises: MessageWriter<CrawlerNoise>,
) {
    let (entity, state) = *player;
    let footsteps = CrawlerNoise { position: state.feet(), range: FOOTSTEPS, source: Some(entity) };
    if keys.just_pressed(KeyCode::KeyN) {
        noises.write(CrawlerNoise { range: SHOUT, ..footsteps });
    } else if state.velocity().xz().length() > NOISY_SPEED {
        noises.write(footsteps);
    }
}

fn hall(
    mut commands: Commands,
    mut meshes: ResMut<Assets<Mesh>>,
    mut materials: ResMut<Assets<StandardMaterial>>,
) {
    let [floor, plaster, brick, timber] =
        [[96, 92, 88], [150, 140, 122], [140, 84, 62], [84, 58, 40]].map(|[red, green, blue]| {
            materials.add(StandardMaterial {
                perceptual_roughness: 0.9,
                ..Color::srgb_u8(red, green, blue).into()
            })
        });
    let mut block = |min: [f32; 3], max: [f32; 3], paint: &Handle<StandardMaterial>| {
        let (shape, middle) =
            (Cuboid::from_corners(min.into(), max.into()), Vec3::from(min).midpoint(max.into()));
        let look = (Mesh3d(meshes.add(shape)), MeshMaterial3d(paint.clone()));
        commands.spawn((RigidBody::Static, Collider::from(shape), look, Transform::from_translation(middle)));
    };
    block([-8.0, -0.5, -8.0], [8.0, 0.0, 8.0], &floor);
    block([-8.0, 5.5, -8.0], [8.0, 6.0, 8.0], &plaster);
    for side in [-8.5, 8.0] {
        block([side, 0.0, -8.0], [side + 0.5, 5.5, 8.0], &plaster);
        block([-8.0, 0.0, side], [8.0, 5.5, side + 0.5], &plaster);
    }
    for z in [-4.0, 0.0, 4.0] {
        block([-8.0, 3.9, z - 0.15], [8.0, 4.25, z + 0.15], &timber);
        block([2.8, 0.0, z - 0.2], [3.2, 3.9, z + 0.2], &timber);
    }
    // A gallery that overhangs, walls to hide behind, and one with a vent through it.
    block([3.2, 2.5, -8.0], [8.0, 2.7, 0.0], &timber);
    block([-8.0, 0.0, 2.9], [-5.0, 2.6, 3.1], &brick);
    block([-1.5, 0.0, 4.0], [-1.3, 2.2, 8.0], &brick);
    block([-1.0, 0.0, -1.0], [0.4, 1.3, 0.4], &timber);
    for (min, max) in [
        ([0.0, -8.0], [1.2, -2.0]),
        ([2.2, -8.0], [5.5, -2.0]),
        ([1.2, -8.0], [2.2, -6.0]),
        ([1.2, -5.0], [2.2, -2.0]),
    ] {
        block([-3.6, min[0], min[1]], [-3.0, max[0], max[1]], &brick);
    }
    for place in [vec3(-5.5, 3.0, 5.5), vec3(0.0, 3.2, -4.8), vec3(5.5, 3.0, 3.0)] {
        let lamp =
            PointLight { color: Color::srgb(1.0, 0.7, 0.4), intensity: 1.6e5, range: 12.0, ..default() };
        let bulb = materials.add(StandardMaterial { emissive: LinearRgba::rgb(12.0, 6.0, 2.0), ..default() });
        let bulb = (Mesh3d(meshes.add(Sphere::new(0.06))), MeshMaterial3d(bulb));
        commands.spawn((lamp, Transform::from_translation(place), children![bulb]));
    }
}
