//! The room that the VR examples play in, on a flat screen or, with `--xr`, in a headset.

use bevy::{ecs::system::SystemParam, prelude::*};
use bevy_setpiece::{
    avian3d::prelude::*,
    character::{Aim, CameraConfig, CharacterPlugin, FollowCamera, PlayerControls},
    scaling::ScalingPlugin,
    setpiece::character::Look,
    viewer::Viewer,
};

pub const SLATE: Color = Color::srgb(0.3, 0.5, 0.58);

/// Spawns solid boxes.
#[derive(SystemParam)]
pub struct Blocks<'w, 's> {
    pub commands: Commands<'w, 's>,
    assets: Res<'w, AssetServer>,
}

impl Blocks<'_, '_> {
    pub fn spawn(&mut self, size: Vec3, middle: Vec3, colour: Color) -> EntityCommands<'_> {
        let (shape, paint) =
            (Cuboid::from_size(size), StandardMaterial { perceptual_roughness: 0.85, ..colour.into() });
        let look = (Mesh3d(self.assets.add(shape.into())), MeshMaterial3d(self.assets.add(paint)));
        self.commands.spawn((look, Collider::from(shape), Transform::from_translation(middle)))
    }
}

/// With a player, the scaling spell, and a floor whose top is at zero and which is named `floor`.
pub fn app(help: &'static str) -> App {
    let mut app = App::new();
    if std::env::args().any(|word| word == "--xr") {
        app.add_plugins(bevy_setpiece::xr::plugins(DefaultPlugins).unwrap_or_else(|error| {
            eprintln!("error: {error}. To play on a flat screen, leave out --xr");
            std::process::exit(2)
        }));
    } else {
        app.add_plugins(DefaultPlugins);
    }
    app.add_plugins((PhysicsPlugins::default(), CharacterPlugin, ScalingPlugin))
        .insert_resource(GlobalAmbientLight { brightness: 260.0, ..default() })
        .add_systems(PreStartup, move |blocks: Blocks| build(blocks, help));
    app
}

fn build(mut blocks: Blocks, help: &str) {
    blocks
        .spawn(vec3(8.0, 0.2, 8.0), Vec3::Y * -0.1, Color::srgb(0.72, 0.62, 0.5))
        .insert((RigidBody::Static, Name::new("floor")));
    for way in [Vec3::X, Vec3::NEG_X, Vec3::Z, Vec3::NEG_Z] {
        blocks
            .spawn(
                vec3(8.4, 3.6, 8.4) - way.abs() * 8.2,
                way * 4.1 + Vec3::Y * 1.8,
                Color::srgb(0.75, 0.48, 0.36),
            )
            .insert(RigidBody::Static);
    }
    let commands = &mut blocks.commands;
    commands.spawn((
        PointLight { intensity: 6.0e5, shadow_maps_enabled: true, ..default() },
        Transform::from_xyz(1.0, 3.4, 1.0),
    ));
    let aim = Aim(Look { yaw: 0.0, pitch: -0.3 });
    let target = commands.spawn((PlayerControls::default(), aim, Transform::from_xyz(0.0, 0.0, 3.0))).id();
    let lens = Projection::from(PerspectiveProjection { fov: 1.1, near: 0.03, ..default() });
    commands.spawn((
        Camera3d::default(),
        lens,
        Viewer::default(),
        FollowCamera { target, config: CameraConfig::FIRST_PERSON },
    ));
    let corner = Node { position_type: PositionType::Absolute, left: px(12), top: px(8), ..default() };
    commands.spawn((
        Text::new(format!("WASD walk   Click to look, hold to carry   Wheel scale\n{help}")),
        TextFont::from_font_size(14.0),
        corner,
    ));
}
