//! Two players on a split screen. The first has the keyboard and the mouse, and the second a gamepad.

#[path = "film/studio.rs"]
mod studio;

use std::path::Path;

use bevy::{camera::Viewport, prelude::*};
use bevy_setpiece::{prelude::*, rig::Rig};

const COURTYARD: &str = "journey/courtyard.map";
/// Where each player begins, and the radians that they are turned by.
const STARTS: [(Vec3, f32); 2] = [(vec3(-1.0, 0.0, 0.0), -0.85), (vec3(1.8, 0.0, -3.4), 2.3)];

fn main() -> Result<AppExit> {
    if let Some(folder) = studio::folder() {
        film(&folder)?;
        return Ok(AppExit::Success);
    }
    Ok(App::new().add_plugins((DefaultPlugins, scene)).run())
}

fn scene(app: &mut App) {
    app.add_plugins((PhysicsPlugins::default(), VaultPlugin, LevelPlugin, AutomapPlugin, InteractPlugin))
        .insert_resource(ClearColor(Color::srgb(0.5, 0.68, 0.88)))
        .insert_resource(GlobalAmbientLight { brightness: 400.0, ..default() })
        .add_systems(Startup, furnish)
        .add_systems(Update, split_the_window)
        .add_observer(seat_the_players);
}

fn furnish(assets: Res<AssetServer>, mut commands: Commands) {
    commands.spawn(bevy_setpiece::level::LevelFile(assets.load(COURTYARD)));
    let sun = DirectionalLight { illuminance: 4000.0, ..default() };
    commands.spawn((sun, Transform::default().looking_to(vec3(1.0, -3.0, -2.0), Vec3::Y)));
    let red = MeshMaterial3d(assets.add(StandardMaterial::from(Color::srgb(0.8, 0.2, 0.15))));
    let wood = MeshMaterial3d(assets.add(StandardMaterial::from(Color::srgb(0.4, 0.28, 0.18))));
    for top in [vec3(0.3, 1.35, -0.85), vec3(0.5, 1.35, -2.55)] {
        let bead = (
            Inspectable { title: "A red bead".into(), ..default() },
            Mesh3d(assets.add(Sphere::new(0.1).into())),
        );
        commands.spawn((bead, red.clone(), Transform::from_translation(top + Vec3::Y * 0.1), NotOnMap));
        let post = Mesh3d(assets.add(Cylinder::new(0.05, top.y).into()));
        commands.spawn((post, wood.clone(), Transform::from_translation(top.with_y(top.y / 2.0)), NotOnMap));
    }
}

fn seat_the_players(_: On<LevelReady>, assets: Res<AssetServer>, mut commands: Commands) {
    for (number, (feet, yaw)) in (0..).zip(STARTS) {
        let place = Transform::from_translation(feet).with_rotation(Quat::from_rotation_y(yaw));
        let body = (Seat(number), PlayerControls::default(), Rig::mannequin(&assets), place);
        let target = commands.spawn(body).id();
        commands.spawn((
            Camera3d::default(),
            Camera { order: number.into(), ..default() },
            FollowCamera { target, config: CameraConfig::FIRST_PERSON },
            Viewer::default(),
            Explorer::default(),
        ));
    }
}

fn split_the_window(window: Single<&Window>, mut cameras: Query<(&Seat, &mut Camera), With<Viewer>>) {
    let half = window.physical_size() / uvec2(2, 1);
    for (&Seat(number), mut camera) in &mut cameras {
        let corner = uvec2(half.x * u32::from(number), 0);
        camera.viewport = Some(Viewport { physical_position: corner, physical_size: half, ..default() });
    }
}

/// Takes the manual's picture, with no window: `./x example players --film DIR`.
fn film(folder: &Path) -> Result {
    let mut studio = studio::Studio::new(scene, folder, uvec2(1024, 576))?;
    studio.until("the maps", |world| {
        Seat::all(world).filter(|seat| !seat.get::<ActiveMap>(world).map().floors.is_empty()).count() == 2
    })?;
    let world = studio.app.world_mut();
    for camera in world.query_filtered::<Entity, With<Viewer>>().iter(world).collect::<Vec<_>>() {
        studio.film_with(camera);
    }
    studio.wait(1.0);
    // An outline fades in only while it is drawn.
    studio.draw(true);
    studio.wait(0.3);
    studio.picture("split-screen")
}
