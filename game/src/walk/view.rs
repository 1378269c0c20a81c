//! The camera, and the mannequin that it sees in third person.

use bevy::{camera::ShadowLodOrigin, core_pipeline::tonemapping::Tonemapping, prelude::*};
use bevy_setpiece::{
    automap::Explorer,
    rig::{Rig, RigPlugin, RigPose, Rigged},
};
use setpiece::character::{self, CameraConfig};

use super::player::{Walk, Walking};

/// On the camera.
#[derive(Component, Default)]
pub struct View {
    pub is_third_person: bool,
    camera: character::Camera,
    climbed: f32,
}

pub fn plugin(app: &mut App) {
    app.add_plugins(RigPlugin)
        .insert_resource(GlobalAmbientLight { brightness: 450.0, ..default() })
        .add_systems(Startup, spawn)
        .add_systems(Update, (take_clips.before(Walking), follow.after(Walking)));
    app.world_mut().spawn((
        View::default(),
        Camera3d::default(),
        Projection::from(PerspectiveProjection { fov: 1.2, near: 0.05, far: 5000.0, ..default() }),
        IsDefaultUiCamera,
        Tonemapping::None,
        ShadowLodOrigin,
        // There are no point lights to sort, and a machine with no GPU is slow to do it.
        bevy::light::cluster::ClusterConfig::Single,
    ));
}

fn spawn(mut commands: Commands, assets: Res<AssetServer>) {
    commands.spawn(Rig::mannequin(&assets));
    commands.spawn((
        DirectionalLight { illuminance: 2200.0, ..default() },
        Transform::default().looking_to(-vec3(0.45, 0.8, 0.6), Vec3::Y),
    ));
}

fn take_clips(rigged: Single<&Rigged, Changed<Rigged>>, mut walk: ResMut<Walk>) {
    walk.body.style.clips = rigged.clips().to_vec();
}

type Mannequin = (&'static mut Transform, &'static mut RigPose, &'static mut Visibility);

fn follow(
    (walk, time): (Res<Walk>, Res<Time>),
    camera: Single<(&mut View, &mut Transform)>,
    mannequin: Single<Mannequin, Without<View>>,
    mut head: Single<&mut Transform, (With<Explorer>, Without<View>, Without<RigPose>)>,
) {
    let ((mut view, mut place), (mut body, mut pose, mut visibility)) =
        (camera.into_inner(), mannequin.into_inner());
    let (figure, view) = (walk.figure(), &mut *view);
    let config = if view.is_third_person { CameraConfig::THIRD_PERSON } else { CameraConfig::FIRST_PERSON };
    view.camera.stepped(figure.climbed - std::mem::replace(&mut view.climbed, figure.climbed));
    **head = Transform::from_translation(figure.eyes).with_rotation(walk.look.rotation());
    *place = head.with_translation(view.camera.step(
        &config,
        figure.eyes,
        walk.look,
        time.delta_secs(),
        &walk.world,
    ));
    *body = Transform::from_translation(figure.feet).with_rotation(Quat::from_rotation_y(figure.facing));
    *pose = RigPose { vault: figure.vault, ..RigPose::of(&walk.body.character, &walk.body.config) };
    visibility.set_if_neq(if view.camera.is_too_near() { Visibility::Hidden } else { Visibility::Inherited });
}
