//! Gives each model's materials their look, by name: thumbprints for clay, a shine for glaze, and no shading for
//! what glows.

use bevy::{
    asset::RenderAssetUsages,
    gltf::GltfMaterialName,
    image::{CompressedImageFormats, ImageAddressMode, ImageSampler, ImageSamplerDescriptor, ImageType},
    light::NotShadowCaster,
    prelude::*,
    world_serialization::WorldInstanceReady,
};

use super::light::LIGHTMAP_EXPOSURE;
use crate::house::assets;

/// Metres after which the thumbprints repeat.
const REPEAT: f32 = 1.1;

#[derive(Resource)]
struct Looks(Vec<(&'static str, Handle<StandardMaterial>)>);

pub fn plugin(app: &mut App) {
    let mut images = app.world_mut().resource_mut::<Assets<Image>>();
    let clay = StandardMaterial {
        base_color_texture: Some(images.add(texture("clay/shade.png", true))),
        normal_map_texture: Some(images.add(texture("clay/normals.png", false))),
        perceptual_roughness: 0.85,
        reflectance: 0.2,
        lightmap_exposure: LIGHTMAP_EXPOSURE,
        ..default()
    };
    let glaze = StandardMaterial {
        perceptual_roughness: 0.22,
        reflectance: 0.8,
        lightmap_exposure: LIGHTMAP_EXPOSURE,
        ..default()
    };
    let glass = StandardMaterial { perceptual_roughness: 0.15, ..Color::srgba(0.65, 0.9, 1.0, 0.14).into() };
    let unlit = |colour: Color| StandardMaterial { base_color: colour, unlit: true, ..default() };
    // The player's arms, which are the mannequin's. No lamp is on them, so they glow a little.
    let skin = StandardMaterial {
        emissive: LinearRgba::rgb(0.3, 0.13, 0.07),
        ..Color::srgb(0.9, 0.62, 0.48).into()
    };
    let looks = [
        ("wood", skin.clone()),
        ("joint", skin),
        ("clay", clay),
        ("glaze", glaze),
        ("glass", glass),
        ("glow", unlit(LinearRgba::rgb(2.5, 2.5, 2.5).into())),
        ("sky", unlit(Color::WHITE)),
        ("moon", unlit(Color::srgb(0.55, 0.7, 1.0))),
        ("shaft", StandardMaterial { alpha_mode: AlphaMode::Add, cull_mode: None, ..unlit(Color::WHITE) }),
        ("shadow", StandardMaterial { alpha_mode: AlphaMode::Multiply, ..unlit(Color::WHITE) }),
    ];
    let mut materials = app.world_mut().resource_mut::<Assets<StandardMaterial>>();
    let looks = looks.into_iter().map(|(name, look)| (name, materials.add(look))).collect();
    app.insert_resource(Looks(looks)).add_observer(dress);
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

/// Lays the thumbprints on a mesh, from whichever axis each vertex faces most.
fn press_thumbprints(mesh: &mut Mesh) -> Option<()> {
    let points = mesh.attribute(Mesh::ATTRIBUTE_POSITION)?.as_float3()?;
    let normals = mesh.attribute(Mesh::ATTRIBUTE_NORMAL)?.as_float3()?;
    let mut places = Vec::new();
    let mut tangents = Vec::new();
    for (&point, &normal) in points.iter().zip(normals) {
        let point = Vec3::from(point) / REPEAT;
        let normal = Vec3::from(normal);
        let [across, along] =
            [[Vec3::Z, Vec3::Y], [Vec3::X, Vec3::Z], [Vec3::X, Vec3::Y]][normal.abs().max_position()];
        let tangent = across.reject_from_normalized(normal).normalize_or(across);
        places.push(vec2(point.dot(across), point.dot(along)));
        tangents.push(tangent.extend(normal.cross(across).dot(along).signum()));
    }
    mesh.insert_attribute(Mesh::ATTRIBUTE_UV_0, places);
    mesh.insert_attribute(Mesh::ATTRIBUTE_TANGENT, tangents);
    Some(())
}

fn dress(
    ready: On<WorldInstanceReady>,
    children: Query<&Children>,
    parts: Query<(Entity, &GltfMaterialName, &Mesh3d)>,
    looks: Res<Looks>,
    mut meshes: ResMut<Assets<Mesh>>,
    mut commands: Commands,
) {
    for (entity, material, handle) in parts.iter_many(children.iter_descendants(ready.entity)) {
        let Some((name, look)) = looks.0.iter().find(|(name, _)| *name == material.0) else { continue };
        commands.entity(entity).insert(MeshMaterial3d(look.clone()));
        if !matches!(*name, "clay" | "glaze") {
            commands.entity(entity).insert(NotShadowCaster);
            continue;
        }
        // A mesh may be shared, or left from an earlier visit.
        let is_dressed =
            meshes.get(handle).is_none_or(|mesh| mesh.contains_attribute(Mesh::ATTRIBUTE_TANGENT));
        if !is_dressed && let Some(mut mesh) = meshes.get_mut(handle) {
            // The file's only texture coordinates are the lightmap's, which Bevy wants second.
            if let Some(baked) = mesh.remove_attribute(Mesh::ATTRIBUTE_UV_0) {
                mesh.insert_attribute(Mesh::ATTRIBUTE_UV_1, baked);
            }
            press_thumbprints(&mut mesh);
        }
    }
}
