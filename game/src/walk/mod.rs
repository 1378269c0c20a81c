//! Walk any level, and watch its automap fill in; or watch a bot play it.

mod hud;
mod hunt;
mod plan;
mod player;
mod regions;
mod replay;
mod rescue;
mod saves;
mod stage;
mod tour;
mod view;

use std::path::PathBuf;

use bevy::prelude::*;
use bevy_setpiece::{
    automap::AutomapPlugin, avian3d::PhysicsPlugins, level::LevelPlugin, vault::VaultPlugin,
};
use setpiece_level::LevelSettings;

use self::stage::{Driver, Source};
use crate::{Flags, screen::Screen};

pub fn play(path: PathBuf, flags: Flags) -> Result<AppExit, String> {
    let mut settings = LevelSettings::default();
    settings.scale = flags.scale;
    settings.up = flags.up;
    settings.skill = flags.skill;
    settings.starts.extend(flags.start);
    settings.walker.crouch = flags.crouch;
    settings.walker.vault = flags.vault.then_some(true);
    settings.walker.mantle = flags.mantle;
    let driver = match (flags.watch, &flags.tour) {
        (true, _) => Driver::Watch,
        (false, Some(_)) => Driver::Tour,
        (false, None) => Driver::Person,
    };
    let source = Source { path, rules: flags.rules, settings, driver };
    let name = source.name();
    let stage = source.load()?;

    let screen = if flags.tour.is_some() { Screen::Image } else { Screen::Window };
    let mut app = App::new();
    app.add_plugins(screen.plugins(format!("Setpiece: {name}"))?)
        .add_plugins((PhysicsPlugins::default(), VaultPlugin, LevelPlugin, AutomapPlugin))
        .insert_resource(stage)
        .add_systems(Update, crate::screen::fit_ui)
        .add_plugins((
            hud::plugin,
            stage::plugin,
            player::plugin,
            view::plugin,
            regions::plugin,
            rescue::plugin,
        ));
    if driver != Driver::Person {
        app.add_plugins(replay::plugin);
    }
    hunt::plugin(&mut app, flags.crawler);
    if let Some(folder) = &flags.saves {
        saves::keep(&mut app, folder, &name)?;
    }
    if let Some(folder) = flags.tour {
        tour::begin(&mut app, folder, flags.width)?;
    }
    Ok(app.run())
}
