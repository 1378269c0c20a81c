//! What only a headset shows: the hands, the teleport's arc, and the UI on a panel.

use bevy::{
    camera::RenderTarget, light::NotShadowCaster, prelude::*, render::render_resource::TextureFormat,
};
use setpiece::capture::{JOINTS, placement};

use super::body::Traveller;
use crate::{
    meshes::Opacity,
    tracking::Hands,
    viewer::{Shrunk, Sightline, UiSize, Viewer},
};

/// The panel's pixels, its metres from the head, and the radians from its bottom to its top.
const PIXELS: UVec2 = UVec2::new(1280, 720);
const DISTANCE: f32 = 0.7;
const FOV: f32 = 0.75;

#[derive(Component)]
pub enum Prop {
    Controller(usize),
    Joint(usize, usize),
    Bead(usize),
    /// The ring at a good landing, or at a refused one.
    Landing(bool),
}

#[derive(Component)]
pub struct Panel;

/// On all that [`spawn`] makes.
#[derive(Component)]
pub struct HeadsetPart;

/// They are made again if the game has despawned them.
pub fn spawn(
    parts: Query<(Entity, Has<Panel>), With<HeadsetPart>>,
    assets: Res<AssetServer>,
    (mut images, mut materials): (ResMut<Assets<Image>>, ResMut<Assets<StandardMaterial>>),
    mut commands: Commands,
) {
    if parts.iter().any(|(_, is_panel)| is_panel) {
        return;
    }
    for (part, _) in &parts {
        commands.entity(part).try_despawn();
    }
    let glow = |colour: Color| assets.add(StandardMaterial { unlit: true, ..colour.into() });
    let (clay, good, bad) = (
        assets.add(StandardMaterial::from(Color::srgb(0.8, 0.55, 0.4))),
        glow(Color::srgb(0.7, 1.0, 0.8)),
        glow(Color::srgb(1.0, 0.3, 0.2)),
    );
    let grip = Mesh::from(Capsule3d::new(0.022, 0.09))
        .rotated_by(Quat::from_rotation_arc(Vec3::Y, Vec3::Z))
        .translated_by(Vec3::Z * 0.06);
    let [grip, bead, ring] = [grip, Sphere::new(0.01).mesh().uv(10, 6), Torus::new(0.22, 0.26).into()]
        .map(|mesh| assets.add(mesh));
    let hands = (0..2).flat_map(|hand| {
        (0..JOINTS).map(move |joint| Prop::Joint(hand, joint)).chain([Prop::Controller(hand)])
    });
    for prop in hands.chain((1..32).map(Prop::Bead)).chain([true, false].map(Prop::Landing)) {
        let (mesh, paint) = match prop {
            Prop::Controller(_) => (&grip, &clay),
            Prop::Joint(..) => (&bead, &clay),
            Prop::Bead(_) => (&bead, &good),
            Prop::Landing(is_good) => (&ring, if is_good { &good } else { &bad }),
        };
        commands.spawn((
            HeadsetPart,
            prop,
            Mesh3d(mesh.clone()),
            MeshMaterial3d(paint.clone()),
            Opacity::Air,
            NotShadowCaster,
            Visibility::Hidden,
        ));
    }
    let image =
        images.add(Image::new_target_texture(PIXELS.x, PIXELS.y, TextureFormat::Rgba8UnormSrgb, None));
    commands.insert_resource(UiSize(PIXELS.as_vec2()));
    let camera = Camera { order: -1, clear_color: Color::NONE.into(), ..default() };
    commands.spawn((
        HeadsetPart,
        Camera2d,
        camera,
        RenderTarget::from(image.clone()),
        Msaa::Off,
        IsDefaultUiCamera,
    ));
    let size = PIXELS.as_vec2() / PIXELS.y as f32 * 2.0 * DISTANCE * (FOV / 2.0).tan();
    let sheet = assets.add(Mesh::from(Rectangle::from_size(size)).translated_by(Vec3::NEG_Z * DISTANCE));
    let paint = StandardMaterial {
        unlit: true,
        alpha_mode: AlphaMode::Premultiplied,
        fog_enabled: false,
        ..image.into()
    };
    commands.spawn((
        HeadsetPart,
        Panel,
        Mesh3d(sheet),
        MeshMaterial3d(materials.add(paint)),
        Opacity::Air,
        NotShadowCaster,
    ));
}

pub fn pose(
    mut props: Query<(&Prop, &mut Transform, &mut Visibility)>,
    (hands, traveller, sightline): (Res<Hands>, Res<Traveller>, Res<Sightline>),
) {
    for (prop, mut transform, mut visibility) in &mut props {
        let place = match *prop {
            Prop::Controller(hand) => {
                hands[hand].pose.filter(|_| hands[hand].joints.is_none()).map(Transform::from_isometry)
            }
            Prop::Joint(hand, joint) => hands[hand]
                .joints
                .as_ref()
                .map(|own| Transform::from_translation(placement(&own[joint]).position)),
            Prop::Bead(index) => {
                traveller.arc.and_then(|arc| arc.points.get(index).copied()).map(Transform::from_translation)
            }
            Prop::Landing(is_good) => traveller
                .arc
                .filter(|arc| arc.landing.is_ok() == is_good)
                .and_then(|arc| arc.points.last().copied())
                .map(Transform::from_translation),
        };
        let place = place.filter(|_| sightline.is_free);
        visibility.set_if_neq(if place.is_some() { Visibility::Inherited } else { Visibility::Hidden });
        transform.set_if_neq(place.unwrap_or(*transform));
    }
}

/// The UI goes on the panel, whichever camera a game gives it on a flat screen.
pub fn keep_ui(flat: Query<Entity, (With<IsDefaultUiCamera>, With<Camera3d>)>, mut commands: Commands) {
    flat.iter().for_each(|camera| _ = commands.entity(camera).try_remove::<IsDefaultUiCamera>());
}

/// The viewer's field of view is made the panel's, so that a prompt on it lies over its thing.
pub fn hang_panel(
    panel: Single<(&mut Transform, &mut Visibility), With<Panel>>,
    viewer: Single<(&Transform, Option<&mut Projection>), (With<Viewer>, Without<Panel>)>,
    shrunk: Query<&Shrunk>,
) {
    let ((mut place, mut visibility), (head, projection)) = (panel.into_inner(), viewer.into_inner());
    *place = *head;
    visibility.set_if_neq(if shrunk.is_empty() { Visibility::Inherited } else { Visibility::Hidden });
    crate::viewer::set_fov(projection, FOV);
}
