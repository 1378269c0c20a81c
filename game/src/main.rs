//! Walk any level, and watch its automap fill in.

mod hud;
mod hunt;
mod player;
mod saves;
mod scenery;
mod sim;
mod stage;
mod tour;
mod view;

use std::path::PathBuf;

use bevy::{
    app::ScheduleRunnerPlugin, log::LogPlugin, prelude::*, render::RenderPlugin, window::ExitCondition,
    winit::WinitPlugin,
};
use bevy_setpiece::automap::AutomapPlugin;
use clap::Parser;
use setpiece_level::{ReadOptions, Skill, WalkOptions};

/// Walk a level, with its automap. Saving the level in an editor reloads it.
#[derive(Parser)]
#[command(name = "setpiece-game", version)]
struct Flags {
    /// A .glb, .gltf, .obj or .map file [default: a small built-in keep]
    level: Option<PathBuf>,
    /// Where to start, in metres, Y up [default: the level's own start, or a guess]
    #[arg(long, value_name = "X,Y,Z", value_parser = point, allow_hyphen_values = true)]
    start: Option<Vec3>,
    /// Metres in one unit of the file [default: 1, and 1/32 for .map]
    #[arg(long, value_name = "M")]
    scale: Option<f32>,
    /// easy, normal or hard
    #[arg(long, default_value = "normal")]
    skill: Skill,
    /// Let a crawler loose from the start, as C does at any time
    #[arg(long)]
    crawler: bool,
    /// Keep what has been explored in this folder
    #[arg(long, value_name = "DIR")]
    saves: Option<PathBuf>,
    /// Play unattended and off screen, and leave numbered screenshots and events.jsonl here
    #[arg(long, value_name = "DIR")]
    tour: Option<PathBuf>,
}

fn point(text: &str) -> Result<Vec3, &'static str> {
    let numbers: Option<Vec<f32>> = text.split(',').map(|word| word.trim().parse().ok()).collect();
    let numbers: Option<[f32; 3]> = numbers.and_then(|numbers| numbers.try_into().ok());
    numbers
        .map(Vec3::from)
        .filter(|point| point.abs().cmple(Vec3::splat(1.0e6)).all())
        .ok_or("write three numbers, as in -3,0,12.5")
}

fn main() -> AppExit {
    build(Flags::parse()).map_or_else(
        |error| {
            eprintln!("error: {error}");
            AppExit::from_code(2)
        },
        |mut app| app.run(),
    )
}

fn build(flags: Flags) -> Result<App, String> {
    let (mut reading, mut walking) = (ReadOptions::default(), WalkOptions::default());
    (reading.scale, reading.skill, walking.starts) =
        (flags.scale, flags.skill, flags.start.into_iter().collect());
    let stage = stage::Source { path: flags.level, reading, walking }.load()?;
    let (name, mut app) = (stage.source.name(), App::new());
    let plugins = DefaultPlugins.set(LogPlugin { level: bevy::log::Level::WARN, ..default() });
    let has_display = ["DISPLAY", "WAYLAND_DISPLAY"]
        .iter()
        .any(|name| std::env::var_os(name).is_some_and(|value| !value.is_empty()));
    if flags.tour.is_some() {
        let windows =
            WindowPlugin { primary_window: None, exit_condition: ExitCondition::DontExit, ..default() };
        let renderer = RenderPlugin { synchronous_pipeline_compilation: true, ..default() };
        app.add_plugins((
            plugins.set(windows).set(renderer).disable::<WinitPlugin>(),
            ScheduleRunnerPlugin::default(),
        ));
    } else if has_display || !cfg!(target_os = "linux") {
        let window = Window { title: format!("Setpiece: {name}"), ..default() };
        app.add_plugins(plugins.set(WindowPlugin { primary_window: Some(window), ..default() }));
    } else {
        return Err("there is no display to open a window on; --tour DIR plays off screen".into());
    }
    app.insert_resource(stage).add_plugins((
        AutomapPlugin,
        hud::plugin,
        stage::plugin,
        player::plugin,
        view::plugin,
        scenery::plugin,
    ));
    hunt::plugin(&mut app, flags.crawler);
    flags.saves.map_or(Ok(()), |folder| saves::keep(&mut app, &folder, &name))?;
    flags.tour.map_or(Ok(()), |folder| tour::begin(&mut app, folder))?;
    Ok(app)
}
