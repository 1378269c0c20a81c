//! Saves and loads a whole game in one call.

use std::path::PathBuf;

use bevy::prelude::*;

use super::{SaveError, SaveFile, Snapshot};

/// That of the file around the snapshot, which has a version of its own.
const FILE_VERSION: u32 = 1;

/// What came of [`SaveCommands`].
#[derive(Message, Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub enum SaveEvent {
    /// The game is in this file.
    Saved(PathBuf),
    /// It has been restored from this file, or from the save before if that was damaged.
    Loaded(PathBuf),
    /// There is no saved game there.
    NotFound(PathBuf),
    /// A damaged file has been put aside under this name.
    PutAside(PathBuf),
    /// Nothing was saved or loaded, for this reason. It is logged too.
    Failed(String),
}

/// A [`Snapshot`] in a [`SaveFile`], from any system.
pub trait SaveCommands {
    /// Takes one, and writes it.
    fn save_game(&mut self, path: impl Into<PathBuf>);

    /// Reads one, and restores it.
    fn load_game(&mut self, path: impl Into<PathBuf>);
}

impl SaveCommands for Commands<'_, '_> {
    fn save_game(&mut self, path: impl Into<PathBuf>) {
        let path = path.into();
        self.queue(|world: &mut World| {
            let outcome = save(path, world);
            report(outcome, world);
        });
    }

    fn load_game(&mut self, path: impl Into<PathBuf>) {
        let path = path.into();
        self.queue(|world: &mut World| {
            let outcome = load(path, world);
            report(outcome, world);
        });
    }
}

type Outcome = Result<SaveEvent, Box<dyn std::error::Error>>;

fn save(path: PathBuf, world: &mut World) -> Outcome {
    SaveFile::new(&path, FILE_VERSION).write(&Snapshot::take(world)?)?;
    Ok(SaveEvent::Saved(path))
}

fn load(path: PathBuf, world: &mut World) -> Outcome {
    let is_whole = |snapshot: &Snapshot| !matches!(snapshot.check(world), Err(SaveError::Damaged(..)));
    let loaded = SaveFile::new(&path, FILE_VERSION).read_if(is_whole)?;
    for aside in loaded.damaged {
        warn!("a damaged save was put aside as {}", aside.display());
        world.write_message(SaveEvent::PutAside(aside));
    }
    let Some(snapshot) = loaded.value else { return Ok(SaveEvent::NotFound(path)) };
    snapshot.restore(world).map_err(|error| format!("{}: {error}", path.display()))?;
    Ok(SaveEvent::Loaded(path))
}

fn report(outcome: Outcome, world: &mut World) {
    let event = outcome.unwrap_or_else(|error| {
        error!("{error}");
        SaveEvent::Failed(error.to_string())
    });
    world.write_message(event);
}
