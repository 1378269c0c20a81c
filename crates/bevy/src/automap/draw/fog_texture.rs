//! The fog's values on the GPU. Only the runs that changed are written.

use std::collections::BTreeMap;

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

use crate::{
    automap::ActiveMap,
    seat::{PerSeatMut, Seat},
};

/// Values in one row of the texture.
const WIDTH: usize = 2048;

/// What waits to be written to each player's texture.
#[derive(Resource, Default)]
pub struct Uploads(BTreeMap<Seat, Upload>);

#[derive(Default)]
struct Upload {
    texture: Handle<Image>,
    /// Each run's first value, and its bytes. None crosses a row.
    runs: Vec<(usize, Vec<u8>)>,
}

impl Uploads {
    /// A new texture with all of a fog in it.
    pub fn start(&mut self, seat: Seat, fog: &Fog, images: &mut Assets<Image>) -> Handle<Image> {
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
        let texture = images.add(image);
        self.0.insert(seat, Upload { texture: texture.clone(), runs: Vec::new() });
        texture
    }
}

pub fn plugin(app: &mut App) {
    app.init_resource::<Uploads>();
    if let Some(render) = app.get_sub_app_mut(RenderApp) {
        render
            .init_resource::<Uploads>()
            .add_systems(ExtractSchedule, extract)
            .add_systems(Render, write.in_set(RenderSystems::PrepareResources));
    }
}

pub fn queue(mut maps: PerSeatMut<ActiveMap>, mut uploads: ResMut<Uploads>) {
    for (&seat, upload) in &mut uploads.0 {
        // With no renderer, nothing has taken those of the last frame.
        upload.runs.clear();
        let fog = &mut maps.get_mut(seat).fog;
        let is_drawn = !fog.lattice().facets().is_empty();
        fog.take_changes(|range, mut values| {
            while is_drawn && !values.is_empty() {
                let first = range.end - values.len();
                let (run, rest) = values.split_at(values.len().min(WIDTH - first % WIDTH));
                upload.runs.push((first, run.as_flattened().to_vec()));
                values = rest;
            }
        });
    }
}

fn extract(mut main: ResMut<MainWorld>, mut uploads: ResMut<Uploads>) {
    for (&seat, new) in &mut main.resource_mut::<Uploads>().0 {
        let upload = uploads.0.entry(seat).or_default();
        if upload.texture != new.texture {
            *upload = Upload { texture: new.texture.clone(), runs: Vec::new() };
        }
        upload.runs.append(&mut new.runs);
    }
}

fn write(mut uploads: ResMut<Uploads>, images: Res<RenderAssets<GpuImage>>, queue: Res<RenderQueue>) {
    for upload in uploads.0.values_mut() {
        let Some(image) = images.get(&upload.texture) else { continue };
        for (first, bytes) in upload.runs.drain(..) {
            let origin = Origin3d { x: (first % WIDTH) as u32, y: (first / WIDTH) as u32, z: 0 };
            let target = TexelCopyTextureInfo { origin, ..image.texture.as_image_copy() };
            let size = Extent3d { width: bytes.len() as u32 / 2, ..default() };
            queue.write_texture(target, &bytes, TexelCopyBufferLayout::default(), size);
        }
    }
}
