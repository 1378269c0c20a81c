//! Where the game is drawn: a window, an image, or nowhere.

use std::{fs::File, path::Path};

use bevy::{
    app::PluginGroupBuilder,
    light::cluster::GlobalClusterSettings,
    log::LogPlugin,
    prelude::*,
    render::{
        RenderApp, RenderPlugin,
        batching::gpu_preprocessing::{GpuPreprocessingMode, GpuPreprocessingSupport},
        render_resource::TextureFormat,
        renderer::RenderAdapterInfo,
        settings::WgpuSettings,
    },
    winit::WinitPlugin,
};
use bevy_setpiece::viewer::Sightline;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Screen {
    Window,
    Image,
    Nowhere,
}

impl Screen {
    /// Off screen there is still a `Window`, which is never opened, for the cursor to be in.
    pub fn plugins(self, title: String) -> Result<PluginGroupBuilder, String> {
        let has_display = ["DISPLAY", "WAYLAND_DISPLAY"]
            .iter()
            .any(|name| std::env::var_os(name).is_some_and(|value| !value.is_empty()));
        let windows = WindowPlugin { primary_window: Some(Window { title, ..default() }), ..default() };
        let mut log = LogPlugin { level: bevy::log::Level::WARN, ..default() };
        if self == Self::Nowhere {
            log.filter += ",bevy_render=off,bevy_gizmos_render=off,bevy_gltf=error";
        }
        let plugins = DefaultPlugins.set(log).set(windows).add(Software);
        let renderer = match self {
            Self::Window if has_display || !cfg!(target_os = "linux") => return Ok(plugins),
            Self::Window => {
                return Err("there is no display to open a window on; --tour DIR plays off screen".into());
            }
            Self::Image => RenderPlugin { synchronous_pipeline_compilation: true, ..default() },
            Self::Nowhere => RenderPlugin {
                render_creation: WgpuSettings { backends: None, ..default() }.into(),
                ..default()
            },
        };
        let plugins =
            plugins.set(renderer).disable::<WinitPlugin>().add(bevy::app::ScheduleRunnerPlugin::default());
        // With no renderer, Bevy leaves out what it needs to despawn a mesh.
        Ok(if self == Self::Nowhere {
            plugins.add(bevy::render::sync_world::SyncWorldPlugin)
        } else {
            plugins
        })
    }
}

pub fn is_software(adapter: Option<&RenderAdapterInfo>) -> bool {
    adapter.is_none_or(|own| format!("{:?}", own.device_type) == "Cpu")
}

/// Keeps culling and the sorting of lights off a software renderer. It is slow at them, leaves lights out of its
/// first frames, and can hang on a shadow's indirect draw.
struct Software;

impl Plugin for Software {
    fn build(&self, _: &mut App) {}

    fn finish(&self, app: &mut App) {
        if !is_software(app.world().get_resource()) {
            return;
        }
        if let Some(mut clusters) = app.world_mut().get_resource_mut::<GlobalClusterSettings>() {
            clusters.gpu_clustering = None;
        }
        if let Some(renderer) = app.get_sub_app_mut(RenderApp) {
            let support = renderer.world_mut().resource_mut::<GpuPreprocessingSupport>().into_inner();
            support.max_supported_mode = support.min(GpuPreprocessingMode::PreprocessingOnly);
        }
    }
}

/// An image for a camera to draw on, so many pixels wide.
pub fn canvas(app: &mut App, width: u32) -> Handle<Image> {
    let image = Image::new_target_texture(width, width * 9 / 16, TextureFormat::Rgba8UnormSrgb, None);
    app.world_mut().resource_mut::<Assets<Image>>().add(image)
}

/// A tour's `events.jsonl`.
pub fn open_log(folder: &Path) -> Result<File, String> {
    let log = std::fs::create_dir_all(folder).and_then(|()| File::create(folder.join("events.jsonl")));
    log.map_err(|error| format!("{}: cannot be written: {error}", folder.display()))
}

pub fn write_picture(image: &Image, path: &Path) -> Result<(), String> {
    let picture = image.clone().try_into_dynamic().map_err(|error| error.to_string());
    let written = picture.and_then(|own| own.to_rgb8().save(path).map_err(|error| error.to_string()));
    written.map_err(|error| format!("{}: {error}", path.display()))
}

/// Scales the UI with the screen. It is laid out for one of 720 pixels in height.
pub fn fit_ui(sightline: Res<Sightline>, scale: ResMut<UiScale>) {
    const HEIGHT: f32 = 720.0;
    let pixels = (sightline.screen * scale.0).round();
    if sightline.viewer.is_some() {
        scale.map_unchanged(|scale| &mut scale.0).set_if_neq(pixels.y.min(pixels.x * 0.75).max(1.0) / HEIGHT);
    }
}
