//! Plays the game unattended, through the player's devices alone, and leaves pictures.

mod attic;
mod bot;
mod cellars;
mod film;
mod hands;
mod monado;
mod script;
mod sleep;
mod teleport;
mod timing;
mod views;
mod yard;

use std::{path::Path, time::Duration};

use bevy::{app::PluginsState, prelude::*, time::TimeUpdateStrategy};
use serde_json::json;

use self::bot::Bot;
pub use self::views::parse_view;
use super::settings::{Quality, Settings};
use crate::Flags;

/// Seconds in a frame.
const FRAME: f32 = 1.0 / 32.0;

type Done = Result<(), String>;

pub fn run(mut app: App, folder: &Path, flags: &Flags) -> Result<AppExit, String> {
    app.insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_secs_f32(FRAME)));
    app.world_mut().resource_mut::<Settings>().quality.get_or_insert(Quality::High);
    while app.plugins_state() == PluginsState::Adding {
        bevy::tasks::tick_global_task_pools_on_main_thread();
    }
    let mut bot = Bot::new(app, folder, flags)?;
    let played =
        if flags.view.is_empty() { bot.play(flags.room.is_some()) } else { bot.take_views(&flags.view) };
    if let Err(why) = &played {
        eprintln!("The tour failed: {why}");
        _ = bot.picture("stuck");
    }
    bot.timing.notes().into_iter().try_for_each(|note| bot.note(note))?;
    bot.note(json!({ "event": "end", "arrived": played.is_ok(), "why": played.as_ref().err(), "presses": bot.presses }))?;
    bot.app.world_mut().write_message(AppExit::Success);
    bot.app.update();
    eprintln!(
        "The tour played for {:.0} seconds, and left {} pictures in {}",
        bot.seconds(),
        bot.pictures,
        folder.display()
    );
    Ok(if played.is_ok() { AppExit::Success } else { AppExit::error() })
}
