//! The plugins, in an app with no window or renderer.

mod automap;

use std::time::Duration;

use bevy::{
    log::LogPlugin,
    prelude::*,
    render::{RenderPlugin, settings::WgpuSettings},
    time::TimeUpdateStrategy,
    winit::WinitPlugin,
};

/// An app in which each update is one frame at the given rate.
fn app<M>(frames_a_second: u32, plugins: impl bevy::app::Plugins<M>) -> App {
    let mut app = App::new();
    let renderer =
        RenderPlugin { render_creation: WgpuSettings { backends: None, ..default() }.into(), ..default() };
    let assets = AssetPlugin { unapproved_path_mode: bevy::asset::UnapprovedPathMode::Allow, ..default() };
    app.add_plugins(DefaultPlugins.set(renderer).set(assets).disable::<WinitPlugin>().disable::<LogPlugin>())
        .insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_secs(1) / frames_a_second))
        .add_plugins(plugins);
    app.finish();
    app.cleanup();
    app
}
