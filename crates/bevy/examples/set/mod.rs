//! The attic that several examples play in, and a player to walk it.

use bevy::{ecs::system::SystemParam, prelude::*, world_serialization::WorldInstanceReady};
use bevy_setpiece::{
    avian3d::prelude::*,
    character::{CameraConfig, CharacterPlugin, FollowCamera, PlayerControls},
    viewer::Viewer,
};

/// Sent once the attic's things are there to be found.
#[derive(Event)]
pub struct Ready;

/// Where the player starts, what the help says, and the things to leave out.
#[derive(Clone, Copy)]
pub struct Set {
    pub start: Vec3,
    pub help: &'static str,
    pub without: &'static [&'static str],
}

#[derive(SystemParam)]
pub struct Things<'w, 's>(Query<'w, 's, (Entity, &'static Name), Without<Mesh3d>>);

impl Things<'_, '_> {
    pub fn named(&self, name: &str) -> Entity {
        self.0
            .iter()
            .find(|(_, own)| own.as_str() == name)
            .unwrap_or_else(|| panic!("the attic has no {name}"))
            .0
    }
}

impl Plugin for Set {
    fn build(&self, app: &mut App) {
        let set = *self;
        app.add_plugins((PhysicsPlugins::default(), CharacterPlugin))
            .insert_resource(GlobalAmbientLight {
                color: Color::srgb(0.8, 0.82, 1.0),
                brightness: 190.0,
                ..default()
            })
            .add_systems(Startup, move |commands: Commands, assets: Res<AssetServer>| {
                set.spawn(commands, &assets)
            });
    }
}

impl Set {
    fn spawn(self, mut commands: Commands, assets: &AssetServer) {
        let target = commands
            .spawn((Name::new("player"), PlayerControls::default(), Transform::from_translation(self.start)))
            .id();
        let lens = Projection::from(PerspectiveProjection { fov: 1.05, near: 0.03, ..default() });
        commands.spawn((
            Camera3d::default(),
            lens,
            Viewer::default(),
            FollowCamera { target, config: CameraConfig::FIRST_PERSON },
        ));
        let corner = Node { position_type: PositionType::Absolute, left: px(12), bottom: px(8), ..default() };
        commands.spawn((Text::new(self.help), TextFont::from_font_size(13.0), corner));
        for (place, intensity, shadow_maps_enabled) in
            [(vec3(0.0, 2.7, -0.4), 2.6e5, true), (vec3(-1.4, 2.4, 5.6), 5.0e4, false)]
        {
            let color = Color::srgb(1.0, 0.8, 0.58);
            commands.spawn((
                PointLight { color, intensity, range: 12.0, shadow_maps_enabled, ..default() },
                Transform::from_translation(place),
            ));
        }
        let moon = assets.add(StandardMaterial {
            base_color: Color::srgb(0.55, 0.7, 1.0),
            unlit: true,
            ..default()
        });
        let dress = move |ready: On<WorldInstanceReady>,
                          children: Query<&Children>,
                          names: Query<&Name, Without<Mesh3d>>,
                          mut commands: Commands| {
            for (thing, name) in children
                .iter_descendants(ready.entity)
                .filter_map(|thing| Some((thing, names.get(thing).ok()?.as_str())))
            {
                let Some(&mesh) = children
                    .get(thing)
                    .ok()
                    .and_then(|own| own.first())
                    .filter(|&&first| !names.contains(first))
                else {
                    continue;
                };
                commands.entity(thing).remove::<ChildOf>();
                match name {
                    _ if self.without.contains(&name) => commands.entity(thing).despawn(),
                    "window" => _ = commands.entity(mesh).insert(MeshMaterial3d(moon.clone())),
                    "room" => _ = commands.entity(mesh).insert(ColliderConstructor::TrimeshFromMesh),
                    "rug" | "bird" | "music box" => {}
                    _ => _ = commands.entity(mesh).insert(ColliderConstructor::ConvexHullFromMesh),
                }
            }
            commands.trigger(Ready);
        };
        commands.spawn(WorldAssetRoot(assets.load("attic.glb#Scene0"))).observe(dress);
    }
}
