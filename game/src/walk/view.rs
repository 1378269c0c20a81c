//! The camera, the haze before it, and the mannequin that it sees in third person.

use bevy::{camera::ShadowLodOrigin, core_pipeline::tonemapping::Tonemapping, prelude::*};
use bevy_setpiece::{
    automap::{Explorer, automap_is_closed},
    character::{CameraConfig, FollowCamera, PlayerControls},
    input::Devices,
    level::{Levels, liquid_colour},
    rig::{Rig, RigPose},
    viewer::{Sightline, Viewer, ViewerSystems},
};

use super::{
    player::Player,
    stage::{Driver, Stage},
};

const SKY: Color = Color::srgb(0.55, 0.68, 0.84);
/// How much of the light is lost in each metre of air, and of a liquid.
const AIR_HAZE: f32 = 0.004;
const LIQUID_HAZE: f32 = 0.07;
/// Straight behind the bot, and far enough back to show what it runs and jumps at.
const CHASE: CameraConfig = CameraConfig {
    distance: 4.2,
    shoulder: 0.0,
    clearance: 0.25,
    recovery: 3.0,
    ..CameraConfig::THIRD_PERSON
};

/// On a mannequin that is the child of a character whom the bot steers.
#[derive(Component)]
struct Puppet;

pub fn plugin(app: &mut App) {
    app.insert_resource(ClearColor(SKY))
        .insert_resource(GlobalAmbientLight { brightness: 450.0, ..default() })
        .add_systems(Startup, spawn)
        .add_systems(Update, (haze, pose_puppet, switch_view.run_if(automap_is_closed)))
        .add_systems(PostUpdate, carry_explorer.in_set(ViewerSystems::Overlay));
}

fn spawn(
    player: Single<Entity, With<Player>>,
    stage: Res<Stage>,
    assets: Res<AssetServer>,
    mut commands: Commands,
) {
    let config = if stage.source.driver == Driver::Watch { CHASE } else { CameraConfig::FIRST_PERSON };
    commands.spawn((
        (Viewer::default(), FollowCamera { target: *player, config }),
        Camera3d::default(),
        Projection::from(PerspectiveProjection { fov: 1.2, near: 0.05, far: 5000.0, ..default() }),
        IsDefaultUiCamera,
        Tonemapping::None,
        ShadowLodOrigin,
        DistanceFog::default(),
        // There are no point lights to sort, and a machine with no GPU is slow to do it.
        bevy::light::cluster::ClusterConfig::Single,
    ));
    commands.spawn((Explorer::default(), ChildOf(*player)));
    commands.spawn((
        DirectionalLight { illuminance: 2200.0, ..default() },
        Transform::default().looking_to(-vec3(0.45, 0.8, 0.6), Vec3::Y),
    ));

    let mut rig = Rig::mannequin(&assets);
    if stage.source.driver == Driver::Person {
        commands.entity(*player).insert(rig);
    } else {
        // On the character, a rig's clips would take the place of the built-in ones that the bot vaulted with.
        // Those have the standing vaults first.
        rig.vaults.sort_by_key(|clip| clip.is_running);
        commands.entity(*player).insert(RigPose::default()).with_child((Puppet, rig));
    }
}

fn pose_puppet(
    player: Single<&RigPose, With<Player>>,
    mut puppet: Single<&mut RigPose, (With<Puppet>, Without<Player>)>,
) {
    **puppet = **player;
}

/// Switches between first and third person for a bot, which has no controls to do it.
fn switch_view(mut camera: Single<&mut FollowCamera>, _: Single<(), With<Puppet>>, devices: Devices) {
    if devices.tapped(PlayerControls::default().view) {
        camera.config = if camera.config.distance > 0.0 { CameraConfig::FIRST_PERSON } else { CHASE };
    }
}

/// The map follows the player's head, wherever the camera is.
fn carry_explorer(
    mut explorer: Single<&mut Transform, With<Explorer>>,
    player: Single<&Transform, (With<Player>, Without<Explorer>)>,
    sightline: Res<Sightline>,
) {
    let head = Transform::from_translation(sightline.head).with_rotation(sightline.own.rotation);
    **explorer = GlobalTransform::from(head).reparented_to(&GlobalTransform::from(**player));
}

/// Far walls fade a little, which tells them from near ones. Under a liquid they fade a lot.
fn haze(mut fog: Single<&mut DistanceFog, With<Viewer>>, sightline: Res<Sightline>, levels: Levels) {
    let liquid = levels.liquid_at(sightline.view.eye).and_then(|liquid| liquid_colour(liquid.kind));
    fog.color = liquid.map_or(SKY.darker(0.1), |colour| colour.with_alpha(1.0));
    fog.falloff = FogFalloff::Exponential { density: if liquid.is_some() { LIQUID_HAZE } else { AIR_HAZE } };
}
