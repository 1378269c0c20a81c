//! Any model with separate parts, as a puzzle: `./x example assembly [MODEL.glb] [LOOSE_NODE...]`.

use bevy::{asset::UnapprovedPathMode, prelude::*};
use bevy_setpiece::{
    assembly::{Assembly, AssemblyEvent, AssemblyPlugin, AssemblyState},
    sound::Sound,
    viewer::Viewer,
};

fn main() -> AppExit {
    let anywhere = AssetPlugin { unapproved_path_mode: UnapprovedPathMode::Allow, ..default() };
    App::new()
        .add_plugins((DefaultPlugins.set(anywhere), AssemblyPlugin))
        .insert_resource(ClearColor(Color::srgb(0.13, 0.12, 0.13)))
        .insert_resource(GlobalAmbientLight { brightness: 500.0, ..default() })
        .add_systems(Startup, bench)
        .add_systems(Update, give_up)
        .run()
}

fn bench(mut commands: Commands, assets: Res<AssetServer>) -> Result {
    let mut words = std::env::args().skip(1);
    let gltf = assets.load(words.next().map_or(Ok("horse.glb".into()), std::path::absolute)?);
    let sounds =
        ["pick", "refuse", "snap"].map(|name| Sound::new([assets.load(format!("sounds/{name}.ogg"))]));
    let mut state = AssemblyState::default();
    state.enter();
    commands
        .spawn((Assembly { loose: words.collect(), size: Some(0.45), sounds, ..Assembly::new(gltf) }, state));

    let wood = StandardMaterial { perceptual_roughness: 0.9, ..Color::srgb(0.36, 0.29, 0.24).into() };
    commands.spawn((
        Mesh3d(assets.add(Cylinder::new(4.0, 0.1).into())),
        MeshMaterial3d(assets.add(wood)),
        Transform::from_xyz(0.0, -0.051, 0.0),
    ));
    let shadows =
        bevy::light::CascadeShadowConfigBuilder { num_cascades: 1, maximum_distance: 5.0, ..default() };
    let sun = DirectionalLight { illuminance: 3500.0, shadow_maps_enabled: true, ..default() };
    commands.spawn((sun, shadows.build(), Transform::default().looking_to(vec3(0.5, -1.0, -0.6), Vec3::Y)));
    commands.spawn((
        Camera3d::default(),
        Viewer::default(),
        Transform::from_xyz(0.0, 0.8, 1.6).looking_at(Vec3::Y * 0.15, Vec3::Y),
    ));
    Ok(())
}

fn give_up(mut events: MessageReader<AssemblyEvent>, mut exit: MessageWriter<AppExit>) {
    exit.write_batch(
        events
            .read()
            .filter(|event| matches!(event, AssemblyEvent::Failed(..)))
            .map(|_| AppExit::from_code(2)),
    );
}
