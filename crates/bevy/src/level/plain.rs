//! Draws a level that has no textures: flat colours under a grid of one metre, and stand-ins for its things.

use bevy::{
    asset::RenderAssetUsages,
    ecs::system::SystemParam,
    image::{ImageAddressMode, ImageSampler, ImageSamplerDescriptor},
    mesh::PrimitiveTopology,
    prelude::*,
    render::render_resource::{Extent3d, TextureDimension, TextureFormat},
};
use setpiece_level::{Kind, Level, Thing, Triangle};

/// Pixels along one metre of the grid.
const GRID_PIXELS: u32 = 128;
/// How much darker a line of the grid is, out of 255.
const LINE_DARKNESS: f32 = 70.0;
/// Metres by which a button or a lift is drawn in front of its faces, which are often flush with a wall or a floor.
const PROUD: f32 = 0.005;

/// On each mesh that the plugin draws a [`LevelRoot`](super::LevelRoot) with. A thing's is a child of its node.
#[derive(Component, Debug, Clone, Copy)]
pub struct PlainMesh;

/// The colour in which a key and its doors are drawn.
pub fn key_colour(key: &str) -> Color {
    if key == "silver" { Color::srgb(0.7, 0.85, 1.0) } else { Color::srgb(1.0, 0.78, 0.2) }
}

/// The colour in which a liquid is drawn.
pub fn liquid_colour(kind: Kind) -> Option<Color> {
    match kind {
        Kind::Water => Some(Color::srgba(0.15, 0.5, 0.7, 0.55)),
        Kind::Slime => Some(Color::srgba(0.35, 0.65, 0.1, 0.7)),
        Kind::Lava => Some(Color::srgb(1.0, 0.35, 0.08)),
        _ => None,
    }
}

#[derive(Bundle)]
pub(super) struct Painted {
    marker: PlainMesh,
    mesh: Mesh3d,
    material: MeshMaterial3d<StandardMaterial>,
}

/// Makes the meshes. In an app that has no meshes or materials it makes none.
#[derive(SystemParam)]
pub(super) struct Painter<'w, 's> {
    meshes: Option<ResMut<'w, Assets<Mesh>>>,
    materials: Option<ResMut<'w, Assets<StandardMaterial>>>,
    images: Option<ResMut<'w, Assets<Image>>>,
    grid: Local<'s, Option<Handle<StandardMaterial>>>,
}

impl Painter<'_, '_> {
    /// The level's fixed geometry and its scenery.
    pub fn fixed(&mut self, level: &Level) -> Option<Painted> {
        self.gridded(mesh(level.triangles.iter().chain(&level.scenery).copied(), None, 0.0)?)
    }

    /// A thing, in the world's coordinates. None for one that is not seen.
    pub fn thing(&mut self, thing: &Thing) -> Option<Painted> {
        let triangles = thing.triangles.iter().copied();
        if let Some(colour) = liquid_colour(thing.kind) {
            let surface = triangles.filter(|triangle| triangle.normal().y > 0.5);
            return self.coloured(mesh(surface, Some(Color::WHITE), 0.0)?, colour);
        }
        if thing.triangles.is_empty() {
            let (shape, colour) = stand_in(thing)?;
            let triangles = shape.triangles().ok()?.map(|triangle| Triangle::new(triangle.vertices));
            return self.coloured(mesh(triangles, Some(Color::WHITE), 0.0)?, colour);
        }
        self.gridded(match thing.kind {
            kind if kind.is_invisible() => return None,
            Kind::Button => mesh(triangles, Some(Color::srgb(1.0, 0.3, 0.2)), PROUD)?,
            Kind::Lift => mesh(triangles, Some(Color::srgb(0.68, 0.52, 0.9)), PROUD)?,
            _ => mesh(triangles, thing.key.as_deref().map(key_colour), 0.0)?,
        })
    }

    fn gridded(&mut self, mesh: Mesh) -> Option<Painted> {
        if self.grid.is_none() {
            let base_color_texture = Some(self.images.as_mut()?.add(grid()));
            let material = StandardMaterial { base_color_texture, unlit: true, ..default() };
            *self.grid = Some(self.materials.as_mut()?.add(material));
        }
        self.painted(mesh, self.grid.clone()?)
    }

    fn coloured(&mut self, mesh: Mesh, colour: Color) -> Option<Painted> {
        let material = self.materials.as_mut()?.add(StandardMaterial { unlit: true, ..colour.into() });
        self.painted(mesh, material)
    }

    fn painted(&mut self, mesh: Mesh, material: Handle<StandardMaterial>) -> Option<Painted> {
        let mesh = Mesh3d(self.meshes.as_mut()?.add(mesh));
        Some(Painted { marker: PlainMesh, mesh, material: MeshMaterial3d(material) })
    }
}

/// Light is painted on by the way that a face looks. So a closed room is as bright as a field, and a machine with no
/// GPU can draw it.
fn shade(normal: Vec3) -> Vec3 {
    let sun = normal.dot(vec3(0.45, 0.8, 0.6).normalize()).max(0.0);
    let fill = normal.dot(vec3(-0.85, 0.1, -0.2).normalize()).max(0.0);
    vec3(0.36, 0.37, 0.42) + sun * vec3(0.9, 0.84, 0.7) + fill * vec3(0.14, 0.18, 0.24)
}

/// One square of the grid, with its mipmaps.
fn grid() -> Image {
    let mip_levels = GRID_PIXELS.ilog2() + 1;
    let mut pixels = Vec::new();
    for mip_level in 0..mip_levels {
        let side = GRID_PIXELS >> mip_level;
        // A line covers less of a larger pixel, so that each smaller copy is as bright as the first.
        let line = (255.0 - LINE_DARKNESS * side as f32 / GRID_PIXELS as f32) as u8;
        for y in 0..side {
            for x in 0..side {
                let is_on_line = [x, y].iter().any(|&at| at == 0 || at == side - 1);
                let grey = if is_on_line { line } else { 255 };
                pixels.extend([grey, grey, grey, 255]);
            }
        }
    }
    let size = Extent3d { width: GRID_PIXELS, height: GRID_PIXELS, ..default() };
    let mut image = Image::new_uninit(
        size,
        TextureDimension::D2,
        TextureFormat::Rgba8UnormSrgb,
        RenderAssetUsages::RENDER_WORLD,
    );
    image.data = Some(pixels);
    image.texture_descriptor.mip_level_count = mip_levels;
    let mut sampler = ImageSamplerDescriptor::linear();
    sampler.set_address_mode(ImageAddressMode::Repeat);
    image.sampler = ImageSampler::Descriptor(sampler);
    image
}

/// The visible triangles, brought forward by `proud` metres, and in `tint` in place of their own colours.
fn mesh(triangles: impl Iterator<Item = Triangle>, tint: Option<Color>, proud: f32) -> Option<Mesh> {
    let mut positions = Vec::new();
    let mut uvs = Vec::new();
    let mut colours = Vec::new();
    for triangle in triangles {
        let Some([red, green, blue]) = triangle.colour else { continue };
        let normal = triangle.normal();
        let [a, b, c] = triangle.corners;
        // Floors at different heights differ a little, so that a ledge shows against the floor below it.
        let storey = if normal.y > 0.999 { 1.0 + 0.2 * (a.y * 0.9).cos() } else { 1.0 };
        let colour = tint.unwrap_or(Color::srgb_u8(red, green, blue)).to_linear().to_vec3() * storey;
        let mut add_side = |corners: [Vec3; 3], normal: Vec3| {
            for corner in corners {
                positions.push(corner + normal * proud);
                uvs.push([corner.zy(), corner.xz(), corner.xy()][normal.abs().max_position()]);
                colours.push((colour * shade(normal)).extend(1.0));
            }
        };
        add_side([a, b, c], normal);
        if triangle.two_sided {
            add_side([a, c, b], -normal);
        }
    }
    if positions.is_empty() {
        return None;
    }
    let mesh = Mesh::new(PrimitiveTopology::TriangleList, RenderAssetUsages::default())
        .with_inserted_attribute(Mesh::ATTRIBUTE_POSITION, positions)
        .with_inserted_attribute(Mesh::ATTRIBUTE_UV_0, uvs)
        .with_inserted_attribute(Mesh::ATTRIBUTE_COLOR, colours);
    Some(mesh)
}

/// A shape in the world for a thing that has none of its own.
fn stand_in(thing: &Thing) -> Option<(Mesh, Color)> {
    let standing = |mesh: Mesh, height: f32| mesh.translated_by(thing.position + Vec3::Y * height);
    Some(match thing.kind {
        Kind::Key => {
            let tilt = Quat::from_rotation_arc(Vec3::Y, vec3(0.66, 0.36, 0.66).normalize());
            (standing(Mesh::from(Torus::new(0.14, 0.3)).rotated_by(tilt), 1.0), key_colour(&thing.name))
        }
        Kind::Pickup => (standing(Cuboid::new(0.6, 0.45, 0.6).into(), 0.23), Color::srgb(0.25, 0.65, 0.35)),
        Kind::Monster => (standing(Capsule3d::new(0.4, 0.9).into(), 0.85), Color::srgb(0.75, 0.2, 0.2)),
        Kind::Note => (standing(Cuboid::new(0.22, 0.28, 0.03).into(), 0.4), Color::WHITE),
        Kind::Ladder => (ladder(thing)?, Color::srgb(0.85, 0.6, 0.25)),
        _ => return None,
    })
}

/// Two rails, and rungs where the default player puts their hands and feet.
fn ladder(thing: &Thing) -> Option<Mesh> {
    /// Metres through a rail or a rung.
    const BAR: f32 = 0.05;
    /// A ladder that would have more rungs has them farther apart.
    const MOST_RUNGS: f32 = 500.0;
    let ladder = thing.as_ladder();
    let width = ladder.width;
    let length = ladder.height / ladder.up().y;
    let rail = |x: f32| Mesh::from(Cuboid::new(BAR, length, BAR)).translated_by(vec3(x, length / 2.0, 0.0));
    let mut mesh = rail(-width / 2.0);
    mesh.merge(&rail(width / 2.0)).ok()?;
    let spacing = setpiece::player::PlayerConfig::default().rung_spacing.max(length / MOST_RUNGS);
    for rung in 1..=((length + BAR) / spacing) as u32 {
        let middle = Vec3::Y * rung as f32 * spacing;
        mesh.merge(&Mesh::from(Cuboid::new(width, BAR, BAR)).translated_by(middle)).ok()?;
    }
    let turn = Quat::from_rotation_arc(Vec3::Y, ladder.up()) * Quat::from_rotation_y(thing.facing);
    Some(mesh.rotated_by(turn).translated_by(ladder.foot))
}
