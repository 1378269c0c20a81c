//! Draws a level with no textures of its own: flat colours under a one-metre grid, and stand-ins for things.

use bevy::{
    asset::RenderAssetUsages,
    image::{ImageAddressMode, ImageSampler, ImageSamplerDescriptor},
    mesh::PrimitiveTopology,
    prelude::*,
    render::render_resource::{Extent3d, TextureDimension, TextureFormat},
};
use setpiece_level::{Kind, Thing, Triangle};

use super::{
    player::{Walk, Walking},
    stage::Stage,
    view::View,
};

const SKY: Color = Color::srgb(0.55, 0.68, 0.84);
/// Pixels along one metre of the grid.
const GRID: u32 = 128;

/// Part of the level on stage, and the thing that it shows, if any.
#[derive(Component)]
struct Piece(Option<usize>);

pub fn plugin(app: &mut App) {
    app.insert_resource(ClearColor(SKY))
        .add_systems(Update, (build.run_if(resource_changed::<Stage>), animate, haze).chain().after(Walking));
}

/// Light is painted on by the way that a face looks. So a closed room is as bright as a field, and a
/// machine with no GPU can draw it.
fn shade(normal: Vec3) -> Vec3 {
    let [sun, fill] =
        [vec3(0.45, 0.8, 0.6), vec3(-0.85, 0.1, -0.2)].map(|to| normal.dot(to.normalize()).max(0.0));
    vec3(0.36, 0.37, 0.42) + sun * vec3(0.9, 0.84, 0.7) + fill * vec3(0.14, 0.18, 0.24)
}

fn grid() -> Image {
    let level = |side: u32| {
        // How much of a pixel the line covers, so that each smaller copy is as bright as the first.
        let line = move |at: u32| if at == 0 || at == side - 1 { side as f32 / GRID as f32 } else { 0.0 };
        (0..side * side).flat_map(move |i| {
            [(255.0 - 70.0 * line(i % side).max(line(i / side))) as u8; 3].into_iter().chain([255])
        })
    };
    let size = Extent3d { width: GRID, height: GRID, ..default() };
    let mut image = Image::new_uninit(
        size,
        TextureDimension::D2,
        TextureFormat::Rgba8UnormSrgb,
        RenderAssetUsages::RENDER_WORLD,
    );
    image.data = Some((0..=GRID.ilog2()).flat_map(|halvings| level(GRID >> halvings)).collect());
    image.texture_descriptor.mip_level_count = GRID.ilog2() + 1;
    let mut sampler = ImageSamplerDescriptor::linear();
    sampler.set_address_mode(ImageAddressMode::Repeat);
    image.sampler = ImageSampler::Descriptor(sampler);
    image
}

/// Brought forward by `proud` metres, and in `tint` in place of its own colours.
fn mesh(triangles: impl IntoIterator<Item = Triangle>, tint: Option<Color>, proud: f32) -> Option<Mesh> {
    let (mut positions, mut uvs, mut colours) = (Vec::new(), Vec::new(), Vec::new());
    for triangle in triangles {
        let (Some([red, green, blue]), normal, [a, b, c]) =
            (triangle.colour, triangle.normal(), triangle.corners)
        else {
            continue;
        };
        // Floors at different heights differ a little, so that a ledge shows against the floor below it.
        let storey = if normal.y > 0.999 { 1.0 + 0.2 * (a.y * 0.9).cos() } else { 1.0 };
        let colour = tint.unwrap_or(Color::srgb_u8(red, green, blue)).to_linear().to_vec3() * storey;
        for (corners, normal) in
            [([a, b, c], normal), ([a, c, b], -normal)].into_iter().take(1 + usize::from(triangle.two_sided))
        {
            positions.extend(corners.map(|corner| corner + normal * proud));
            uvs.extend(
                corners.map(|corner| [corner.zy(), corner.xz(), corner.xy()][normal.abs().max_position()]),
            );
            colours.extend([(colour * shade(normal)).extend(1.0); 3]);
        }
    }
    (!positions.is_empty()).then(|| {
        Mesh::new(PrimitiveTopology::TriangleList, RenderAssetUsages::default())
            .with_inserted_attribute(Mesh::ATTRIBUTE_POSITION, positions)
            .with_inserted_attribute(Mesh::ATTRIBUTE_UV_0, uvs)
            .with_inserted_attribute(Mesh::ATTRIBUTE_COLOR, colours)
    })
}

fn key_colour(key: &str) -> Color {
    if key == "silver" { Color::srgb(0.7, 0.85, 1.0) } else { Color::srgb(1.0, 0.78, 0.2) }
}

fn liquid_colour(kind: Kind) -> Option<Color> {
    match kind {
        Kind::Water => Some(Color::srgba(0.15, 0.5, 0.7, 0.55)),
        Kind::Slime => Some(Color::srgba(0.35, 0.65, 0.1, 0.7)),
        Kind::Lava => Some(Color::srgb(1.0, 0.35, 0.08)),
        _ => None,
    }
}

/// A shape in the world for a thing that has none of its own.
fn stand_in(thing: &Thing) -> Option<(Mesh, Color)> {
    let standing = |mesh: Mesh, height: f32| mesh.translated_by(thing.position + Vec3::Y * height);
    let region =
        || Mesh::from(Cuboid::from_size(thing.bounds().size() * 0.98)).translated_by(thing.bounds().centre());
    Some(match thing.kind {
        Kind::Key => (
            standing(
                Mesh::from(Torus::new(0.14, 0.3))
                    .rotated_by(Quat::from_rotation_arc(Vec3::Y, vec3(0.66, 0.36, 0.66).normalize())),
                1.0,
            ),
            key_colour(&thing.name),
        ),
        Kind::Pickup => (standing(Cuboid::new(0.6, 0.45, 0.6).into(), 0.23), Color::srgb(0.25, 0.65, 0.35)),
        Kind::Monster => (standing(Capsule3d::new(0.4, 0.9).into(), 0.85), Color::srgb(0.75, 0.2, 0.2)),
        Kind::Note => (standing(Cuboid::new(0.22, 0.28, 0.03).into(), 0.4), Color::WHITE),
        Kind::Exit => (region(), Color::srgba(0.2, 1.0, 0.5, 0.4)),
        Kind::Teleporter => (region(), Color::srgba(0.7, 0.35, 1.0, 0.4)),
        Kind::JumpPad => (region(), Color::srgba(0.3, 0.9, 1.0, 0.2)),
        _ => return None,
    })
}

fn build(
    stage: Res<Stage>,
    old: Query<Entity, With<Piece>>,
    (mut meshes, mut materials, mut images): (
        ResMut<Assets<Mesh>>,
        ResMut<Assets<StandardMaterial>>,
        ResMut<Assets<Image>>,
    ),
    mut commands: Commands,
) {
    old.iter().for_each(|piece| commands.entity(piece).despawn());
    let gridded = materials.add(StandardMaterial {
        base_color_texture: Some(images.add(grid())),
        unlit: true,
        ..default()
    });
    let mut plain = |colour: Color| materials.add(StandardMaterial { unlit: true, ..colour.into() });
    let mut spawn = |thing: Option<usize>, mesh: Option<Mesh>, material: Handle<StandardMaterial>| {
        mesh.into_iter().for_each(|mesh| {
            _ = commands.spawn((Piece(thing), Mesh3d(meshes.add(mesh)), MeshMaterial3d(material.clone())))
        });
    };
    spawn(
        None,
        mesh(stage.level.triangles.iter().chain(&stage.level.scenery).copied(), None, 0.0),
        gridded.clone(),
    );
    for (index, thing) in stage.level.things.iter().enumerate() {
        let faces = || thing.triangles.iter().copied();
        let own = |tint, proud| mesh(faces(), tint, proud);
        match (liquid_colour(thing.kind), stand_in(thing)) {
            (Some(colour), _) => spawn(
                None,
                mesh(faces().filter(|face| face.normal().y > 0.5), Some(Color::WHITE), 0.0),
                plain(colour),
            ),
            _ if thing.kind == Kind::Button => {
                spawn(Some(index), own(Some(Color::srgb(1.0, 0.3, 0.2)), 0.005), gridded.clone())
            }
            _ if thing.kind == Kind::Lift => {
                spawn(Some(index), own(Some(Color::srgb(0.68, 0.52, 0.9)), 0.005), gridded.clone())
            }
            _ if thing.kind.is_mover() => {
                spawn(Some(index), own(thing.key.as_deref().map(key_colour), 0.0), gridded.clone())
            }
            (_, Some((shape, colour))) if thing.triangles.is_empty() => {
                let faces = shape.triangles().into_iter().flatten().map(|face| Triangle::new(face.vertices));
                spawn(Some(index), mesh(faces, Some(Color::WHITE), 0.0), plain(colour));
            }
            (_, Some(_)) => spawn(Some(index), own(None, 0.0), gridded.clone()),
            _ => {}
        }
    }
}

fn animate(walk: Res<Walk>, mut pieces: Query<(&Piece, &mut Transform, &mut Visibility)>) {
    for (piece, mut transform, mut visibility) in &mut pieces {
        let Some(index) = piece.0 else { continue };
        let (thing, live) = (&walk.level.things[index], &walk.live[index]);
        let is_off = match thing.kind {
            Kind::Teleporter => !live.works(thing),
            Kind::Button => live.is_done,
            _ => live.is_gone,
        };
        transform.set_if_neq(Transform::from_translation(walk.drawn_offset(index)));
        visibility.set_if_neq(if is_off { Visibility::Hidden } else { Visibility::Inherited });
    }
}

/// Far walls fade a little, which tells them from near ones. Under a liquid they fade a lot.
fn haze(
    walk: Res<Walk>,
    camera: Single<Entity, With<View>>,
    mut was_under: Local<Option<Option<Kind>>>,
    mut commands: Commands,
) {
    let under = walk.liquid_at(walk.eye().y - walk.body.feet().y);
    if was_under.replace(under) != Some(under) {
        let (color, density) = under
            .and_then(liquid_colour)
            .map_or((SKY.darker(0.1), 0.004), |colour| (colour.with_alpha(1.0), 0.07));
        commands.entity(*camera).insert(DistanceFog {
            color,
            falloff: FogFalloff::Exponential { density },
            ..default()
        });
    }
}
