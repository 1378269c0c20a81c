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

use bevy::prelude::*;
use bevy_setpiece::automap::AutomapPlugin;
use setpiece_level::{ReadOptions, WalkOptions};

use crate::{Flags, screen::Screen};

pub fn play(path: PathBuf, flags: Flags) -> Result<AppExit, String> {
    let (mut reading, mut walking) = (ReadOptions::default(), WalkOptions::default());
    (reading.scale, reading.skill, walking.starts) =
        (flags.scale, flags.skill, flags.start.into_iter().collect());
    let stage = stage::Source { path, reading, walking }.load()?;
    let (name, mut app) = (stage.source.name(), App::new());
    let screen = if flags.tour.is_some() { Screen::Image } else { Screen::Window };
    app.add_plugins(screen.plugins(format!("Setpiece: {name}"))?).insert_resource(stage).add_plugins((
        AutomapPlugin,
        hud::plugin,
        stage::plugin,
        player::plugin,
        view::plugin,
        scenery::plugin,
    ));
    hunt::plugin(&mut app, flags.crawler);
    flags.saves.map_or(Ok(()), |folder| saves::keep(&mut app, &folder, &name))?;
    if let Some(folder) = flags.tour {
        // With no window there is no cursor to take, and the mouse always looks.
        let world = app.world_mut();
        world
            .query::<&mut bevy::window::CursorOptions>()
            .iter_mut(world)
            .for_each(|mut own| own.visible = false);
        tour::begin(&mut app, folder, flags.width)?;
    }
    Ok(app.run())
}
