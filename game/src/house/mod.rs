//! Kiln House. Its rooms are glTF files whose properties attach the mechanics. What is here joins their events.

mod assets;
mod guide;
mod look;
mod menu;
mod player;
mod replay;
mod rooms;
mod saves;
mod settings;
mod story;
mod tour;
mod travel;
mod walls;

use bevy::{ecs::schedule::SingleThreadedExecutor, prelude::*};
use bevy_setpiece::{
    achievements::AchievementsPlugin, assembly::AssemblyPlugin, automap::AutomapPlugin,
    avian3d::PhysicsPlugins, capture::CapturePlugin, crawler::CrawlerPlugin, cutscene::CutscenePlugin,
    dialogue::DialoguePlugin, hand::HandPlugin, hole::HolePlugin, level::LevelPlugin, parts::PartsPlugin,
    properties::PropertiesPlugin, rewind::RewindPlugin, scaling::ScalingPlugin, seek::SeekPlugin,
    sequence::SequencePlugin, sound::SoundPlugin, transition::TransitionPlugin, vault::VaultPlugin,
};

use self::{replay::Opening, story::Story};
pub use self::{story::Room, tour::parse_view};
use crate::{Flags, screen::Screen};

const NAME: &str = "Kiln House";

/// Whether the player wears a headset.
#[derive(Resource, Clone, Copy)]
struct Headset(bool);

/// In `Update`, after the mechanics have had their say in the frame before.
#[derive(SystemSet, Debug, Clone, PartialEq, Eq, Hash)]
struct Telling;

pub fn play(flags: Flags) -> Result<AppExit, String> {
    let screen = match (flags.blind, flags.tour.is_some()) {
        (true, false) if flags.replay.is_none() => return Err("--blind needs --tour or --replay".into()),
        (true, _) => Screen::Nowhere,
        (false, true) => Screen::Image,
        (false, false) => Screen::Window,
    };
    let recording = flags.replay.as_deref().map(replay::read).transpose()?;
    let is_scripted = flags.tour.is_some() || flags.record.is_some() || recording.is_some();
    let folder =
        flags.saves.clone().or_else(|| Some(dirs::data_dir().filter(|_| !is_scripted)?.join("kiln-house")));

    let mut app = App::new();
    assets::embed(&mut app, flags.assets.as_deref())?;
    let mut plugins = screen.plugins(NAME.into());
    if flags.xr {
        // Where there is no display for a mirror, the headset is enough.
        let flat = |error| format!("{error}. To play on a flat screen, leave out --xr");
        plugins = bevy_setpiece::xr::plugins(plugins.or_else(|_| Screen::Image.plugins(NAME.into()))?)
            .map_err(flat);
    }
    app.add_plugins(plugins?);
    let mut achievements = AchievementsPlugin::from_toml(include_str!("../../achievements.toml"))
        .map_err(|error| error.to_string())?;
    if let Some(folder) = &folder {
        achievements = achievements.stored_in(folder.join("achievements.json"));
    }
    app.add_plugins((
        PhysicsPlugins::default(),
        PropertiesPlugin,
        VaultPlugin,
        LevelPlugin,
        HandPlugin,
        CrawlerPlugin,
        AutomapPlugin,
    ))
    .add_plugins(SoundPlugin::default())
    .add_plugins((DialoguePlugin, SeekPlugin, CutscenePlugin, AssemblyPlugin, SequencePlugin))
    .add_plugins((
        ScalingPlugin,
        HolePlugin,
        TransitionPlugin,
        PartsPlugin,
        RewindPlugin,
        CapturePlugin,
        achievements,
    ))
    .insert_resource(Headset(flags.xr || flags.two_hands))
    .add_plugins((assets::plugin, look::plugin, settings::plugin, player::plugin, travel::plugin))
    .add_plugins((guide::plugin, menu::plugin, saves::plugin, rooms::plugin, crate::shadow::plugin));
    if flags.two_hands && !flags.xr {
        app.add_plugins(bevy_setpiece::xr::WearerPlugin);
    }

    let is_fresh = flags.room.is_some() || flags.record.is_some() || recording.is_some();
    let seed = flags.seed.unwrap_or_else(|| if flags.tour.is_some() { 1 } else { story::any_seed() });
    let story = Story { step: flags.checkpoint, ..Story::at(flags.room.unwrap_or_default(), seed) };
    story.check()?;
    app.insert_resource(story);
    folder.map_or(Ok(()), |folder| saves::keep(&mut app, &folder, !is_fresh))?;
    if !is_fresh {
        menu::show_title(app.world_mut());
    }
    if is_scripted {
        // Systems that could run in either order then always run in the same one.
        for (_, schedule) in app.world_mut().resource_mut::<Schedules>().iter_mut() {
            schedule.set_executor(SingleThreadedExecutor::new());
        }
    }
    if let Some(file) = &flags.record {
        let opening = Opening::of(app.world_mut());
        replay::record(&mut app, file, &opening)?;
    }
    if let Some(recording) = recording {
        replay::play(&mut app, recording);
    }
    match &flags.tour {
        Some(folder) => tour::run(app, folder, &flags),
        None => Ok(app.run()),
    }
}
