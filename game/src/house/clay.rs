//! Gives each model's materials their look, by name: thumbprints for clay, and no shading for what glows.

use bevy::{
    asset::RenderAssetUsages,
    gltf::GltfMaterialName,
    image::{CompressedImageFormats, ImageAddressMode, ImageSampler, ImageSamplerDescriptor, ImageType},
    light::NotShadowCaster,
    prelude::*,
    world_serialization::WorldInstanceReady,
};

use super::assets;

/// Metres after which the thumbprints repeat.
const REPEAT: f32 = 1.1;

#[derive(Resource)]
struct Looks([(&'static str, Handle<StandardMaterial>); 4]);

pub fn plugin(app: &mut App) {
    let world = app.world_mut();
    let [shade, normals] = [("clay/shade.png", true), ("clay/normals.png", false)]
        .map(|(path, is_colour)| Some(world.resource_mut::<Assets<Image>>().add(texture(path, is_colour))));
    let unlit = |colour: Color| StandardMaterial { unlit: true, ..colour.into() };
    let clay = StandardMaterial {
        base_color_texture: shade,
        normal_map_texture: normals,
        perceptual_roughness: 0.75,
        reflectance: 0.3,
        ..default()
    };
    let glass = StandardMaterial { perceptual_roughness: 0.15, ..Color::srgba(0.65, 0.9, 1.0, 0.14).into() };
    let looks = [
        ("clay", clay),
        ("glow", unlit(LinearRgba::rgb(2.5, 2.5, 2.5).into())),
        ("moon", unlit(Color::srgb(0.55, 0.7, 1.0))),
        ("glass", glass),
    ];
    let looks =
        Looks(looks.map(|(name, look)| (name, world.resource_mut::<Assets<StandardMaterial>>().add(look))));
    app.insert_resource(looks).add_observer(dress);
}

/// A square that tiles, with mipmaps, without which the ridges would shimmer. It is not anisotropic, on which a
/// software renderer can spend minutes.
fn texture(path: &str, is_colour: bool) -> Image {
    let mut sampler = ImageSamplerDescriptor::linear();
    sampler.set_address_mode(ImageAddressMode::Repeat);
    let (kind, sampler) = (ImageType::Extension("png"), ImageSampler::Descriptor(sampler));
    let image = Image::from_buffer(
        assets::bytes(path),
        kind,
        CompressedImageFormats::NONE,
        is_colour,
        sampler,
        RenderAssetUsages::RENDER_WORLD,
    );
    let mut image = image.expect("it is a PNG");
    let (mut side, data) = (image.width() as usize, image.data.get_or_insert_default());
    while side > 1 {
        let last = data.len() - side * side * 4;
        for index in 0..side * side {
            let (pixel, channel) = (index / 4, index % 4);
            let corner = last + (pixel / (side / 2) * side + pixel % (side / 2)) * 8 + channel;
            data.push(
                ([0, 1, side, side + 1].iter().map(|step| u32::from(data[corner + step * 4])).sum::<u32>()
                    / 4) as u8,
            );
        }
        (side, image.texture_descriptor.mip_level_count) =
            (side / 2, image.texture_descriptor.mip_level_count + 1);
    }
    image
}

/// Lays the texture on a mesh from whichever axis each vertex faces most.
fn press(mesh: &mut Mesh) -> Option<()> {
    let [points, normals] =
        [Mesh::ATTRIBUTE_POSITION, Mesh::ATTRIBUTE_NORMAL].map(|own| mesh.attribute(own)?.as_float3());
    let lay = |(&point, &normal): (&[f32; 3], &[f32; 3])| {
        let (point, normal) = (Vec3::from(point) / REPEAT, Vec3::from(normal));
        let [across, along] =
            [[Vec3::Z, Vec3::Y], [Vec3::X, Vec3::Z], [Vec3::X, Vec3::Y]][normal.abs().max_position()];
        let tangent = across.reject_from_normalized(normal).normalize_or(across);
        (vec2(point.dot(across), point.dot(along)), tangent.extend(normal.cross(across).dot(along).signum()))
    };
    let (places, tangents): (Vec<Vec2>, Vec<Vec4>) = points?.iter().zip(normals?).map(lay).unzip();
    mesh.insert_attribute(Mesh::ATTRIBUTE_UV_0, places);
    mesh.insert_attribute(Mesh::ATTRIBUTE_TANGENT, tangents);
    Some(())
}

fn dress(
    ready: On<WorldInstanceReady>,
    (children, parts): (Query<&Children>, Query<(Entity, &GltfMaterialName, &Mesh3d)>),
    (looks, mut meshes): (Res<Looks>, ResMut<Assets<Mesh>>),
    mut commands: Commands,
) {
    for (entity, name, mesh) in parts.iter_many(children.iter_descendants(ready.entity)) {
        let Some((name, look)) = looks.0.iter().find(|(own, _)| *own == name.0) else { continue };
        commands
            .entity(entity)
            .insert(MeshMaterial3d(look.clone()))
            .insert_if(NotShadowCaster, || *name != "clay");
        if *name == "clay"
            && meshes.get(mesh).is_some_and(|own| !own.contains_attribute(Mesh::ATTRIBUTE_TANGENT))
        {
            meshes.get_mut(mesh).and_then(|mut own| press(&mut own));
        }
    }
}
