//! The plugins, in an app with no window or renderer.

mod assembly;
mod attention;
mod attic;
mod automap;
#[path = "../../../level/tests/level/blocks.rs"]
mod blocks;
mod character;
mod crawler;
mod cutscene;
mod despawning;
mod dialogue;
mod escape;
mod example_game;
mod gates;
mod hand;
mod headset;
mod hole;
mod input;
mod journey;
mod level;
mod level_map;
mod order;
mod pausing;
mod physics;
mod players;
mod properties;
mod rig;
mod saving;
mod scaling;
mod scenes;
mod snapshots;
mod sound;
mod translating;
mod vault;
mod whole_saves;

use std::time::Duration;

use bevy::{
    ecs::schedule::SingleThreadedExecutor,
    input::{
        ButtonState,
        keyboard::{Key, KeyboardInput},
    },
    log::LogPlugin,
    prelude::*,
    render::{RenderPlugin, settings::WgpuSettings},
    time::TimeUpdateStrategy,
    winit::WinitPlugin,
};

/// An app in which each update is one frame at the given rate.
fn app<M>(frames_a_second: u64, plugins: impl bevy::app::Plugins<M>) -> App {
    let mut app = threaded_app(frames_a_second, plugins);
    // Tests run side by side, and in a world this small, handing systems to threads costs more than they do.
    for (_, schedule) in app.world_mut().resource_mut::<Schedules>().iter_mut() {
        schedule.set_executor(SingleThreadedExecutor::new());
    }
    app
}

/// The same, with its systems on as many threads as a game's.
fn threaded_app<M>(frames_a_second: u64, plugins: impl bevy::app::Plugins<M>) -> App {
    let mut app = App::new();
    let renderer =
        RenderPlugin { render_creation: WgpuSettings { backends: None, ..default() }.into(), ..default() };
    let assets = AssetPlugin { unapproved_path_mode: bevy::asset::UnapprovedPathMode::Allow, ..default() };
    app.add_plugins(DefaultPlugins.set(renderer).set(assets).disable::<WinitPlugin>().disable::<LogPlugin>())
        .insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_nanos(
            1_000_000_000_u64.div_ceil(frames_a_second),
        )))
        // With no renderer, Bevy leaves out what it needs to despawn a mesh.
        .add_plugins(bevy::render::sync_world::SyncWorldPlugin)
        .add_plugins(plugins);
    app.finish();
    app.cleanup();
    app
}

fn key(app: &mut App, key_code: KeyCode, is_down: bool) {
    let (state, window) =
        (if is_down { ButtonState::Pressed } else { ButtonState::Released }, Entity::PLACEHOLDER);
    app.world_mut().write_message(KeyboardInput {
        key_code,
        logical_key: Key::Dead(None),
        state,
        text: None,
        repeat: false,
        window,
    });
}

/// Presses a key for a frame, and gives the messages of that frame and the next.
fn tap<M: Message>(app: &mut App, key_code: KeyCode) -> Vec<M> {
    let frame = |is_down| {
        key(app, key_code, is_down);
        run(app, 1)
    };
    [true, false].into_iter().flat_map(frame).collect()
}

/// All the words on the screen, sorted.
fn words(app: &mut App) -> Vec<String> {
    let world = app.world_mut();
    let mut words = Vec::from_iter(
        world.query::<&Text>().iter(world).map(|text| text.0.clone()).filter(|text| !text.is_empty()),
    );
    words.sort();
    words
}

/// The messages of some frames.
fn run<M: Message>(app: &mut App, frames: u64) -> Vec<M> {
    let frame = |_| {
        app.update();
        app.world_mut().resource_mut::<Messages<M>>().drain().collect::<Vec<_>>()
    };
    (0..frames).flat_map(frame).collect()
}

fn idle(app: &mut App, frames: u64) {
    for _ in 0..frames {
        app.update();
    }
}

/// Holds a key down for some frames.
fn hold_key(app: &mut App, key_code: KeyCode, frames: u64) {
    key(app, key_code, true);
    idle(app, frames);
    key(app, key_code, false);
    app.update();
}

fn set_paused(app: &mut App, is_paused: bool) {
    let mut time = app.world_mut().resource_mut::<Time<Virtual>>();
    if is_paused { time.pause() } else { time.unpause() }
}

/// Runs until some work in the background is done.
fn wait<T>(app: &mut App, mut outcome: impl FnMut(&mut World) -> Option<T>) -> T {
    let frame = |_| {
        app.update();
        std::thread::sleep(Duration::from_millis(5));
        outcome(app.world_mut())
    };
    (0..12_000).find_map(frame).expect("it is done or refused")
}
