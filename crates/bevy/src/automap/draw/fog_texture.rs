//! The fog's values on the GPU. Only the runs that changed are written.

use bevy::{
    asset::RenderAssetUsages,
    prelude::*,
    render::{
        ExtractSchedule, MainWorld, Render, RenderApp, RenderSystems,
        render_asset::RenderAssets,
        render_resource::{
            Extent3d, Origin3d, TexelCopyBufferLayout, TexelCopyTextureInfo, TextureDimension, TextureFormat,
        },
        renderer::RenderQueue,
        texture::GpuImage,
    },
};
use setpiece::automap::Fog;

use crate::automap::ActiveMap;

/// Values in one row of the texture.
const WIDTH: usize = 2048;

/// Runs that wait to be written: each one's first value, and its bytes. None crosses a row.
#[derive(Resource, Default)]
pub struct Uploads {
    texture: Handle<Image>,
    runs: Vec<(usize, Vec<u8>)>,
}

impl Uploads {
    /// A new texture with all of a fog in it.
    pub fn start(&mut self, fog: &Fog, images: &mut Assets<Image>) -> Handle<Image> {
        let (mut bytes, rows) = (fog.values().as_flattened().to_vec(), fog.values().len().div_ceil(WIDTH));
        bytes.resize(rows * WIDTH * 2, 0);
        let size = Extent3d { width: WIDTH as u32, height: rows as u32, ..default() };
        let image = Image::new(
            size,
            TextureDimension::D2,
            bytes,
            TextureFormat::Rg8Unorm,
            RenderAssetUsages::RENDER_WORLD,
        );
        *self = Self { texture: images.add(image), runs: Vec::new() };
        self.texture.clone()
    }
}

pub fn plugin(app: &mut App) {
    app.init_resource::<Uploads>();
    let render = app.sub_app_mut(RenderApp).init_resource::<Uploads>();
    render
        .add_systems(ExtractSchedule, extract)
        .add_systems(Render, write.in_set(RenderSystems::PrepareResources));
}

pub fn queue(mut active: ResMut<ActiveMap>, mut uploads: ResMut<Uploads>) {
    let is_drawn = !active.fog.lattice().facets().is_empty();
    active.fog.take_changes(|range, mut values| {
        while is_drawn && !values.is_empty() {
            let first = range.end - values.len();
            let (run, rest) = values.split_at(values.len().min(WIDTH - first % WIDTH));
            uploads.runs.push((first, run.as_flattened().to_vec()));
            values = rest;
        }
    });
}

fn extract(mut main: ResMut<MainWorld>, mut uploads: ResMut<Uploads>) {
    let mut new = main.resource_mut::<Uploads>();
    if uploads.texture != new.texture {
        *uploads = Uploads { texture: new.texture.clone(), runs: Vec::new() };
    }
    uploads.runs.append(&mut new.runs);
}

fn write(mut uploads: ResMut<Uploads>, images: Res<RenderAssets<GpuImage>>, queue: Res<RenderQueue>) {
    let Some(image) = images.get(&uploads.texture) else { return };
    for (first, bytes) in uploads.runs.drain(..) {
        let origin = Origin3d { x: (first % WIDTH) as u32, y: (first / WIDTH) as u32, z: 0 };
        let target = TexelCopyTextureInfo { origin, ..image.texture.as_image_copy() };
        queue.write_texture(
            target,
            &bytes,
            TexelCopyBufferLayout::default(),
            Extent3d { width: bytes.len() as u32 / 2, ..default() },
        );
    }
}
