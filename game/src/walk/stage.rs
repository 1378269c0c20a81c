//! The level on stage: read, baked, and read again whenever its file is saved.

use std::{path::PathBuf, sync::Arc, time::SystemTime};

use bevy::{
    prelude::*,
    tasks::{AsyncComputeTaskPool, Task, futures::check_ready},
    time::common_conditions::on_real_timer,
};
use setpiece::automap::Automap;
use setpiece_level::{Level, ReadOptions, WalkOptions};

use super::hud::Notice;

/// Which level, and how to read it.
#[derive(Debug, Clone)]
pub struct Source {
    pub path: PathBuf,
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

impl Source {
    pub fn name(&self) -> String {
        self.path.file_name().unwrap_or_default().to_string_lossy().into_owned()
    }

    fn saved_at(&self) -> Option<SystemTime> {
        self.path.metadata().ok()?.modified().ok()
    }

    pub fn load(self) -> Result<Stage, String> {
        let saved_at = self.saved_at();
        let level = Level::read_with(&self.path, self.reading).map_err(|error| error.to_string())?;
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
