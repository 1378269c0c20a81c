//! The level on stage: read, baked, and read again whenever its file is saved.

use std::{path::PathBuf, sync::Arc, time::SystemTime};

use bevy::{
    prelude::*,
    tasks::{AsyncComputeTaskPool, Task, futures::check_ready},
    time::common_conditions::on_real_timer,
};
use setpiece::automap::Automap;
use setpiece_level::{FileError, Level, ReadOptions, WalkOptions};

use crate::hud::Notice;

/// Which level, and how to read it.
#[derive(Debug, Clone)]
pub struct Source {
    /// None for the built-in level.
    pub path: Option<PathBuf>,
    pub reading: ReadOptions,
    pub walking: WalkOptions,
}

#[derive(Resource)]
pub struct Stage {
    pub source: Source,
    pub level: Arc<Level>,
    pub map: Arc<Automap>,
    /// The id of each thing's marker.
    pub markers: Vec<Option<String>>,
    saved_at: Option<SystemTime>,
}

pub fn built_in() -> Result<Level, FileError> {
    Level::from_bytes(include_bytes!("../levels/keep.map"), "keep.map", ReadOptions::default())
}

impl Source {
    pub fn name(&self) -> String {
        self.path
            .as_ref()
            .and_then(|path| path.file_name())
            .map_or("keep.map".into(), |name| name.to_string_lossy().into_owned())
    }

    fn saved_at(&self) -> Option<SystemTime> {
        self.path.as_ref()?.metadata().ok()?.modified().ok()
    }

    pub fn load(self) -> Result<Stage, String> {
        let saved_at = self.saved_at();
        let level = self
            .path
            .as_ref()
            .map_or_else(built_in, |path| Level::read_with(path, self.reading))
            .map_err(|error| error.to_string())?;
        let baked = level.bake(&self.walking).map_err(|error| format!("{}: {error}", self.name()))?;
        baked.warnings.iter().for_each(|warning| eprintln!("warning: {}: {warning}", self.name()));
        Ok(Stage {
            markers: level.marker_ids(),
            level: Arc::new(level),
            map: Arc::new(baked.map),
            saved_at,
            source: self,
        })
    }
}

pub fn plugin(app: &mut App) {
    app.add_systems(PreUpdate, reload.run_if(on_real_timer(std::time::Duration::from_millis(250))));
}

/// A file that does not load leaves the last good level on stage.
fn reload(
    mut stage: ResMut<Stage>,
    mut task: Local<Option<Task<Result<Stage, String>>>>,
    mut notices: MessageWriter<Notice>,
) {
    if let Some(loaded) = task.as_mut().and_then(check_ready) {
        *task = None;
        let notice = loaded.map_or_else(
            |error| format!("Not reloaded: {error}"),
            |loaded| {
                *stage = loaded;
                format!("Reloaded {}: {:.0} square metres of floor", stage.source.name(), stage.map.area())
            },
        );
        eprintln!("{notice}");
        notices.write(Notice(notice));
    }
    let saved_at = stage.source.saved_at();
    if task.is_none() && saved_at.is_some() && saved_at != stage.saved_at {
        stage.bypass_change_detection().saved_at = saved_at;
        let source = stage.source.clone();
        *task = Some(AsyncComputeTaskPool::get().spawn(async move { source.load() }));
    }
}
