//! Saves the game by itself, and the settings when they change.

use std::{path::Path, thread::JoinHandle, time::Duration};

use bevy::{prelude::*, time::common_conditions::on_real_timer};
use bevy_setpiece::{
    automap::Save,
    save::{SaveFile, Snapshot},
};
use serde::{Deserialize, Serialize};

use super::{
    guide::Guide,
    menu::{self, Menu},
    rooms::upgrade_snapshot,
    settings::Settings,
    story::{Room, Story},
    travel::Travel,
};

const SETTINGS_VERSION: u32 = 1;
/// In version 1 a snapshot of the cellars has a `gate` or a `pickup` state for each thing, and in 2 one `level` state.
/// In 3 it holds the map too.
const GAME_VERSION: u32 = 3;
const EVERY: Duration = Duration::from_secs(5);

#[derive(Clone, Serialize, Deserialize)]
struct Saved {
    #[serde(deserialize_with = "Story::checked")]
    story: Story,
    /// Before version 3, the artifact had none.
    snapshot: Option<Snapshot>,
    /// Read from before version 3.
    #[serde(skip_serializing)]
    map: Option<Save>,
}

/// What was on disk when the game began.
#[derive(Resource, Default)]
pub struct Found {
    saved: Option<Saved>,
    /// What to tell the player about it.
    pub news: Vec<String>,
}

#[derive(Resource)]
struct Writer {
    file: SaveFile,
    last: Option<JoinHandle<Result<(), String>>>,
}

impl Found {
    /// The room in which an unfinished game goes on.
    pub fn room(&self) -> Option<Room> {
        self.saved.as_ref().filter(|own| !own.story.is_over()).map(|own| own.story.room)
    }
}

pub fn resume(world: &mut World) {
    let Some(Saved { story, snapshot, .. }) = world.resource_mut::<Found>().saved.take() else { return };
    let mut travel = world.resource_mut::<Travel>();
    travel.go(story, 0.0);
    travel.snapshot = snapshot;
}

/// There while the player has asked for the title. If they are between two rooms, they arrive first.
#[derive(Resource)]
struct WantsTitle;

pub fn plugin(app: &mut App) {
    let can_leave = resource_exists::<WantsTitle>.and_then(|travel: Res<Travel>| travel.is_here());
    app.add_systems(Last, leave_for_title.run_if(can_leave));
}

pub fn ask_for_title(world: &mut World) {
    world.insert_resource(WantsTitle);
}

/// Saves the game, and keeps it for "Continue".
fn leave_for_title(world: &mut World) -> Result {
    world.remove_resource::<WantsTitle>();
    if world.contains_resource::<Writer>() {
        write(world)?;
    }
    let story = world.resource::<Story>().clone();
    let backdrop = Story::at(Room::Hall, story.seed);
    let saved = Saved { story, snapshot: Some(Snapshot::take(world)?), map: None };
    world.insert_resource(Found { saved: Some(saved), news: Vec::new() });
    world.resource_mut::<Travel>().go(backdrop, 0.0);
    menu::show_title(world);
    Ok(())
}

/// Reads what is in a folder, and keeps it up to date: the settings, and the game too if asked.
pub fn keep(app: &mut App, folder: &Path, saves_game: bool) -> Result<(), String> {
    let (file, mut found) = (SaveFile::new(folder.join("settings.json"), SETTINGS_VERSION), Found::default());
    let settings = file.read::<Settings>().map_err(|error| error.to_string())?;
    found.news.extend(
        settings.damaged.iter().map(|path| format!("Damaged settings were put aside as {}", path.display())),
    );
    settings.value.into_iter().for_each(|own| _ = app.insert_resource(own.within_range()));
    let store = move |settings: Res<Settings>| {
        _ = file.write(&*settings).inspect_err(|error| error!("the settings are not saved: {error}"))
    };
    app.add_systems(
        Last,
        store.run_if(resource_changed::<Settings>.and_eager(not(resource_added::<Settings>))),
    );
    if saves_game {
        let file = SaveFile::new(folder.join("game.json"), GAME_VERSION);
        let is_whole = |own: &Saved| own.snapshot.as_ref().is_none_or(|own| own.check(app.world()).is_ok());
        let game = file.read_if(is_whole).map_err(|error| error.to_string())?;
        found.news.extend(
            game.damaged.iter().map(|path| format!("A damaged save was put aside as {}", path.display())),
        );
        found.news.extend(
            (game.value.is_some() && !game.damaged.is_empty())
                .then(|| "Continue goes on from the one before it.".into()),
        );
        found.saved = game.value;
        if let Some(version) = game.version.filter(|&version| version < GAME_VERSION)
            && let Some(Saved { story, snapshot: Some(snapshot), map }) = &mut found.saved
            && story.room == Room::Cellars
        {
            *snapshot = upgrade_snapshot(snapshot, map.as_ref(), version)
                .map_err(|error| format!("{}: {error}", folder.join("game.json").display()))?;
        }
        let has_moved_on =
            |story: Res<Story>, travel: Res<Travel>, mut last: Local<Option<(Room, usize)>>| {
                let now = travel.is_here().then_some((story.room, story.step));
                std::mem::replace(&mut *last, now) != now
            };
        let is_due = on_message::<AppExit>.or_eager(on_real_timer(EVERY)).or_eager(has_moved_on);
        app.insert_resource(Writer { file, last: None })
            .add_systems(Last, write.run_if(is_due).after(bevy::window::ExitSystems));
    }
    found.news.iter().for_each(|news| eprintln!("warning: {news}"));
    app.insert_resource(found);
    Ok(())
}

/// The disk is left to a thread, so that no frame waits for it.
fn write(world: &mut World) -> Result {
    if world.resource::<Travel>().is_here() && !world.resource::<Menu>().is_at_title() {
        let story = world.resource::<Story>().clone();
        let saved = Saved { story, snapshot: Some(Snapshot::take(world)?), map: None };
        wait(world);
        let mut writer = world.resource_mut::<Writer>();
        let file = writer.file.clone();
        writer.last = Some(std::thread::spawn(move || file.write(&saved).map_err(|error| error.to_string())));
    }
    if !world.resource::<Messages<AppExit>>().is_empty() {
        wait(world);
    }
    Ok(())
}

fn wait(world: &mut World) {
    if let Some(Ok(Err(error))) = world.resource_mut::<Writer>().last.take().map(JoinHandle::join) {
        error!("the game is not saved: {error}");
        world.resource_mut::<Guide>().tell(format!("The game is not saved: {error}"));
    }
}
