//! The level on stage: read, baked, and read again whenever its file is saved.

use std::{
    path::PathBuf,
    sync::Arc,
    time::{Duration, SystemTime},
};

use bevy::{
    prelude::*,
    tasks::{AsyncComputeTaskPool, Task, futures::check_ready},
    time::common_conditions::on_real_timer,
};
use bevy_setpiece::{
    automap::{ActiveMap, AutomapEvent, Explorer, MapSource},
    level::{Inventory, LevelRoot},
};
use setpiece::automap::{Automap, Markers};
use setpiece_level::{Level, LevelSettings, Walker, audit::Rules};

use super::{hud::Notice, plan::Plan};

/// How often the file's date is looked at.
const WATCH_INTERVAL: Duration = Duration::from_millis(250);

/// Who plays.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Driver {
    Person,
    /// The audit's bot, for as far as it gets.
    Watch,
    /// The bot, to somewhere that it does get to.
    Tour,
}

/// Which level, and how to read it.
#[derive(Debug, Clone)]
pub struct Source {
    pub path: PathBuf,
    /// The file of rules, which is read again with the level.
    pub rules: Option<PathBuf>,
    pub settings: LevelSettings,
    pub driver: Driver,
}

#[derive(Resource)]
pub struct Stage {
    pub source: Source,
    pub level: Arc<Level>,
    pub map: Arc<Automap>,
    /// The one whom the map was baked for.
    pub walker: Walker,
    /// What the bot does. A person has none.
    pub plan: Option<Plan>,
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
        let name = self.name();
        let rules = match &self.rules {
            Some(path) => Rules::read(path).map_err(|error| error.to_string())?,
            None => Rules::default(),
        };
        let (level, options) =
            rules.read_level_with(&self.path, &self.settings).map_err(|error| error.to_string())?;
        let walker = level.walker;

        let baked = level.bake(&options).map_err(|error| format!("{name}: {error}"))?;
        for warning in &baked.warnings {
            eprintln!("warning: {name}: {warning}");
        }
        let plan = match self.driver {
            Driver::Person => None,
            driver => Some(
                Plan::new(&level, &options, &baked.map, driver)
                    .map_err(|error| format!("{name}: {error}"))?,
            ),
        };
        Ok(Stage { level: Arc::new(level), map: Arc::new(baked.map), walker, plan, saved_at, source: self })
    }
}

impl Stage {
    /// Where the player begins.
    pub fn start(&self) -> Transform {
        let start = self.level.things.iter().find(|thing| thing.kind == setpiece_level::Kind::Start);
        let facing = Quat::from_rotation_y(start.map_or(0.0, |start| start.facing));
        // The map's start is on the floor to within a cell's rounding, so a person is dropped from just over it.
        let feet = self.plan.as_ref().map_or(self.map.start + Vec3::Y * 0.05, |plan| plan.recording.start);
        Transform::from_translation(feet).with_rotation(facing)
    }
}

pub fn plugin(app: &mut App) {
    let reloading = reload.run_if(on_real_timer(WATCH_INTERVAL));
    app.add_systems(PreUpdate, (reloading, spawn.run_if(resource_changed::<Stage>)).chain())
        .add_systems(Update, reset_markers);
}

/// After a reload the things are as new, and the player and the fog are as they were.
fn spawn(
    stage: Res<Stage>,
    old: Query<Entity, With<LevelRoot>>,
    mut explorer: Single<&mut Explorer>,
    mut commands: Commands,
) {
    for root in &old {
        commands.entity(root).despawn();
    }
    commands.spawn(LevelRoot(stage.level.clone()));
    commands.insert_resource(Inventory::default());
    explorer.source = MapSource::Baked { name: stage.source.name(), map: stage.map.clone() };
}

/// The fog outlasts a reload or a restart, and what was learnt from a note or a locked door does not.
fn reset_markers(mut events: MessageReader<AutomapEvent>, mut active: ResMut<ActiveMap>) {
    if events.read().any(|event| *event == AutomapEvent::Ready) {
        active.markers = Markers::new(active.map());
    }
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
