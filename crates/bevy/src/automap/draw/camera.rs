//! The camera that looks at the map.

use std::f32::consts::FRAC_PI_2;

use bevy::{
    asset::RenderAssetUsages,
    camera::{RenderTarget, visibility::RenderLayers},
    core_pipeline::tonemapping::{DebandDither, Tonemapping},
    prelude::*,
    render::render_resource::{TextureDimension, TextureFormat, TextureUsages},
};
use setpiece::{
    automap::{Mode, View},
    world::Placement,
};

use super::{LAYER, colour};
use crate::automap::{ActiveMap, AutomapDisplay, Explorer, controls::Steering};

/// The field of view from above and from the player's eyes, in radians.
const FIELDS: [f32; 2] = [0.7, 1.2];
/// Metres from the eyes to the floor, where the map has no floor to say.
const EYE_HEIGHT: f32 = 1.6;

#[derive(Component)]
pub struct MapCamera;

/// What the map shows this frame.
#[derive(Resource, Default)]
pub struct Sight {
    view: View,
    pub is_shown: bool,
    pub is_first_person: bool,
    pub camera: Transform,
    /// In radians, from top to bottom.
    pub field: f32,
    pub feet: Vec3,
    pub facing: Vec3,
    /// The point on the floor that is looked at.
    pub focus: Vec3,
}

impl Sight {
    /// Where a point is in a frame, from -1 to 1 with y down, and whether it is in front.
    pub fn project(&self, point: Vec3, aspect: f32) -> (Vec2, bool) {
        let local = self.camera.rotation.inverse() * (point - self.camera.translation);
        (
            Vec2::new(local.x / aspect, -local.y) / (local.z.abs().max(1e-3) * (self.field / 2.0).tan()),
            local.z < 0.0,
        )
    }
}

pub fn spawn(mut commands: Commands, mut images: ResMut<Assets<Image>>) {
    let mut image = Image::new_uninit(
        default(),
        TextureDimension::D2,
        TextureFormat::Rgba8UnormSrgb,
        RenderAssetUsages::all(),
    );
    image.texture_descriptor.usage |= TextureUsages::RENDER_ATTACHMENT;
    commands.spawn((
        Name::new("Automap camera"),
        MapCamera,
        Camera3d::default(),
        Camera { order: -100, is_active: false, ..default() },
        RenderTarget::Image(images.add(image).into()),
        RenderLayers::layer(LAYER),
        Tonemapping::None,
        DebandDither::Disabled,
        bevy::light::cluster::ClusterConfig::Single,
    ));
}

pub fn aim(
    (explorer, others): (Query<(Entity, &Explorer)>, Query<&Camera, Without<MapCamera>>),
    camera: Single<(Entity, &mut Camera, &mut Projection), With<MapCamera>>,
    mut transforms: ParamSet<(TransformHelper, Query<&mut Transform>)>,
    (display, steering, active): (Res<AutomapDisplay>, Res<Steering>, Res<ActiveMap>),
    time: Res<Time<Real>>,
    mut sight: ResMut<Sight>,
) -> Result {
    let (entity, mut camera, mut projection) = camera.into_inner();
    let explorer = explorer.single().ok();
    sight.is_shown =
        explorer.is_some() && display.mode != Mode::Disabled && (display.open || display.minimap_size > 0.0);
    // With no other camera at work, nothing shows its picture.
    camera.is_active = sight.is_shown && others.iter().any(|other| other.is_active);
    let Some((player, explorer)) = explorer else { return Ok(()) };
    let (_, rotation, position) =
        transforms.p0().compute_global_transform(player)?.to_scale_rotation_translation();
    let floor = active.fog.lattice().locate(position).map_or(position.y - EYE_HEIGHT, |(_, height)| height);
    let yaw = Quat::from_rotation_y(rotation.to_euler(EulerRot::YXZ).0);
    (sight.feet, sight.facing) = (position.with_y(floor), yaw * Vec3::NEG_Z);
    let eye = if display.open {
        sight.view.step(&explorer.view, &steering.0, Placement { position, rotation }, time.delta_secs())
    } else {
        sight.view = View::default();
        let height = display.minimap_metres.max(1.0) / 2.0 / (FIELDS[0] / 2.0).tan();
        Placement {
            position: sight.feet + Vec3::Y * height,
            rotation: yaw * Quat::from_rotation_x(-FRAC_PI_2),
        }
    };
    sight.is_first_person = sight.view.is_first_person();
    sight.field = FIELDS[usize::from(sight.is_first_person)];
    sight.focus = sight.feet + sight.view.offset();
    sight.camera = Transform::from_translation(eye.position).with_rotation(eye.rotation);
    transforms.p1().get_mut(entity)?.set_if_neq(sight.camera);
    camera.clear_color = colour(display.palette.background).into();
    if !matches!(&*projection, Projection::Perspective(own) if own.fov == sight.field) {
        *projection = PerspectiveProjection { fov: sight.field, ..default() }.into();
    }
    Ok(())
}
