//! The UI, on a panel that hangs in the world; and the corner map, on the left wrist.

use bevy::{camera::RenderTarget, prelude::*, render::render_resource::TextureFormat};
use setpiece::{Side, curves::ramp, teleport::FloatingPanel, world::Placement};

use super::{WornPart, hands::palm_of, prop, put};
use crate::{
    tracking::Hands,
    viewer::{Shrunk, Sightline, UiSize, View, WristCamera},
};

/// The panel's pixels, its metres from the head, and the radians from its bottom to its top.
const PIXELS: UVec2 = UVec2::new(1280, 720);
const DISTANCE: f32 = 0.7;
const FOV: f32 = 0.75;
/// The pixels and the metres along a side of what is worn on the wrist.
const WRIST_PIXELS: u32 = 384;
const WRIST_SIZE: f32 = 0.17;
/// Metres from the palm back to the wrist, and from that up to the middle of what it wears.
const WRIST_BEHIND: f32 = 0.07;
const WRIST_ABOVE: f32 = 0.13;
/// Radians from the middle of the view at which it begins to unfold, and at which it is whole.
const WRIST_UNFOLDS: f32 = 0.5;
const WRIST_IS_WHOLE: f32 = 0.35;

#[derive(Component, Default)]
pub struct Panel(FloatingPanel);

#[derive(Component)]
pub struct WristPanel;

/// A camera for UI, and a material that shows what it draws.
fn canvas(
    pixels: UVec2,
    order: isize,
    images: &mut Assets<Image>,
    materials: &mut Assets<StandardMaterial>,
) -> (impl Bundle + use<>, Handle<StandardMaterial>) {
    let image =
        images.add(Image::new_target_texture(pixels.x, pixels.y, TextureFormat::Rgba8UnormSrgb, None));
    let camera = Camera { order, clear_color: Color::NONE.into(), ..default() };
    let paint = StandardMaterial {
        unlit: true,
        alpha_mode: AlphaMode::Premultiplied,
        fog_enabled: false,
        ..image.clone().into()
    };
    ((WornPart, Camera2d, camera, RenderTarget::from(image), Msaa::Off), materials.add(paint))
}

pub fn spawn(
    assets: Res<AssetServer>,
    mut images: ResMut<Assets<Image>>,
    mut materials: ResMut<Assets<StandardMaterial>>,
    mut commands: Commands,
) {
    commands.insert_resource(UiSize(PIXELS.as_vec2()));
    let (camera, paint) = canvas(PIXELS, -1, &mut images, &mut materials);
    let size = PIXELS.as_vec2() / PIXELS.y as f32 * 2.0 * DISTANCE * (FOV / 2.0).tan();
    let sheet = Mesh::from(Rectangle::from_size(size)).translated_by(Vec3::NEG_Z * DISTANCE);
    commands.spawn((camera, IsDefaultUiCamera));
    commands.spawn((Panel::default(), prop(&assets.add(sheet), &paint)));

    let (camera, paint) = canvas(UVec2::splat(WRIST_PIXELS), -2, &mut images, &mut materials);
    commands.spawn((camera, WristCamera));
    commands.spawn((WristPanel, prop(&assets.add(Rectangle::from_length(WRIST_SIZE).into()), &paint)));
}

/// The UI goes on the panel, whichever camera a game gives it on a flat screen.
pub fn keep_ui(flat: Query<Entity, (With<IsDefaultUiCamera>, With<Camera3d>)>, mut commands: Commands) {
    for camera in &flat {
        commands.entity(camera).try_remove::<IsDefaultUiCamera>();
    }
}

/// Says in the sightline where the panel is, so that a prompt on it lies over its thing.
pub fn hang(
    panel: Single<(&mut Panel, &mut Transform, &mut Visibility)>,
    shrunk: Query<&Shrunk>,
    time: Res<Time<Real>>,
    mut sightline: ResMut<Sightline>,
) {
    let (mut panel, transform, visibility) = panel.into_inner();
    let head = sightline.own;
    let anchor = panel.0.step(Placement { position: head.eye, rotation: head.rotation }, time.delta_secs());
    let ui = View { eye: anchor.position, rotation: anchor.rotation, fov: FOV, ..head };
    sightline.ui = ui;
    sightline.gaze = ui.project(head.eye + head.rotation * Vec3::NEG_Z * DISTANCE).unwrap_or_default();
    let place = Transform::from_translation(ui.eye).with_rotation(ui.rotation);
    put(shrunk.is_empty().then_some(place), transform, visibility);
}

/// It stands over the wrist and faces the head, so that it can be read however the hand is turned. It folds away
/// while the player looks elsewhere.
pub fn wear(
    panel: Single<(&mut Transform, &mut Visibility), With<WristPanel>>,
    hands: Res<Hands>,
    sightline: Res<Sightline>,
) {
    let place = palm_of(&hands.0[Side::Left], Side::Left).and_then(|palm| {
        let middle = palm.transform_point(Vec3::Z * WRIST_BEHIND) + Vec3::Y * WRIST_ABOVE;
        let from_eye = middle - sightline.own.eye;
        let aside = from_eye.angle_between(sightline.own.rotation * Vec3::NEG_Z);
        let size = 1.0 - ramp(WRIST_IS_WHOLE, WRIST_UNFOLDS, aside);
        let place = Transform::from_translation(middle).looking_to(from_eye, Vec3::Y);
        (size > 0.0).then(|| place.with_scale(Vec3::splat(size)))
    });
    let (transform, visibility) = panel.into_inner();
    put(place, transform, visibility);
}
