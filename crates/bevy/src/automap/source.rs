//! Gets the map, in the background.

use std::sync::Arc;

use bevy::{
    asset::{AssetLoader, LoadContext, LoadState, io::Reader},
    prelude::*,
    tasks::{AsyncComputeTaskPool, Task, futures::check_ready},
};
use setpiece::automap::{Automap, Exploration, FogConfig};
use setpiece_level::{WalkOptions, automap_from_glb};

use super::{
    ActiveMap, AutomapEvent,
    explorers::{Explorers, FoundExplorer},
    extent::Extent,
    scene::{News, SceneGeometry},
};
use crate::{
    config::Checker,
    seat::{InitPerSeat, PerSeatMut, Seated},
};

/// Where an [`Explorer`](super::Explorer)'s map comes from.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub enum MapSource {
    /// Baked from the meshes in the world once they have loaded, and again when their file is reloaded or another level
    /// takes their place.
    /// With no start in the options or the scene, it is where the explorer is. With no walker in the options, it is
    /// the explorer's own character.
    Scene(WalkOptions),
    /// An asset path to what `setpiece bake -o` wrote.
    File(String),
    /// A map that you have made. Give a new bake of the same level the same name, and the fog is kept.
    Baked {
        /// Tells one level from another.
        name: String,
        /// The map.
        map: Arc<Automap>,
    },
}

impl Default for MapSource {
    fn default() -> Self {
        Self::Scene(WalkOptions::default())
    }
}

impl MapSource {
    fn is_same_level(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Scene(a), Self::Scene(b)) => a == b,
            (Self::File(a), Self::File(b)) | (Self::Baked { name: a, .. }, Self::Baked { name: b, .. }) => {
                a == b
            }
            _ => false,
        }
    }

    fn is_same_bake(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Baked { map: a, .. }, Self::Baked { map: b, .. }) => Arc::ptr_eq(a, b),
            _ => true,
        }
    }
}

#[derive(Asset, TypePath)]
pub struct MapFile(Arc<Automap>);

/// It claims no extension, since `.glb` is the scene loader's: the asset's type picks it.
#[derive(Default, TypePath)]
struct MapLoader;

impl AssetLoader for MapLoader {
    type Asset = MapFile;
    type Settings = ();
    type Error = BevyError;

    async fn load(&self, reader: &mut dyn Reader, (): &(), context: &mut LoadContext<'_>) -> Result<MapFile> {
        let mut bytes = Vec::new();
        reader.read_to_end(&mut bytes).await?;
        Ok(MapFile(Arc::new(automap_from_glb(&bytes, context.path().path())?)))
    }
}

pub fn plugin(app: &mut App) {
    app.init_per_seat::<Charting>()
        .init_asset::<MapFile>()
        .init_asset_loader::<MapLoader>()
        .add_plugins(super::scene::plugin);
}

/// How far one player's map has come.
#[derive(Resource, Default)]
pub struct Charting {
    source: Option<MapSource>,
    file: Handle<MapFile>,
    is_due: bool,
    /// What a scene was baked from.
    extent: Option<Extent>,
    /// The level's name, and the work on its map.
    task: Option<(String, Task<Result<Exploration>>)>,
}

impl Seated for Charting {
    fn for_another_seat(&self) -> Self {
        default()
    }
}

/// A map from a file, as Bevy loads and reloads it.
#[derive(bevy::ecs::system::SystemParam)]
pub struct Files<'w, 's> {
    server: Res<'w, AssetServer>,
    loaded: Res<'w, Assets<MapFile>>,
    changes: MessageReader<'w, 's, AssetEvent<MapFile>>,
}

type Maker = Box<dyn FnOnce() -> Result<Arc<Automap>> + Send>;

impl Charting {
    /// Takes it that the scene has gone, and says whether the map was baked from it.
    pub fn end_scene(&mut self) -> bool {
        let is_from_scene = matches!(self.source, Some(MapSource::Scene(_)));
        if is_from_scene {
            self.extent = None;
            self.task = None;
            self.is_due = true;
        }
        is_from_scene
    }

    /// Takes in the explorer's source, and says whether that is another level's.
    fn follow_source(&mut self, source: &MapSource, server: &AssetServer) -> bool {
        let has_left = self.source.as_ref().is_some_and(|known| !known.is_same_level(source));
        if has_left || self.source.as_ref().is_none_or(|known| !known.is_same_bake(source)) {
            let file = if let MapSource::File(path) = source { server.load(path.clone()) } else { default() };
            *self = Self { source: Some(source.clone()), file, is_due: true, ..default() };
        }
        has_left
    }

    /// Takes in what has come and gone, and says whether the level has gone.
    fn follow_scene(&mut self, news: &News) -> bool {
        if news.is_reloaded && matches!(self.source, Some(MapSource::Scene(_))) {
            self.is_due = true;
        }
        let Some(extent) = &mut self.extent else { return false };
        if extent.is_outgrown_by(&news.arrivals) {
            self.is_due = true;
        }
        extent.is_gone_without(&news.despawned) && self.end_scene()
    }

    /// The level's name, and the work that makes its map. None while something that it needs is still loading.
    fn maker(
        &mut self,
        found: &FoundExplorer,
        files: &Files,
        scene: &SceneGeometry,
    ) -> Option<(String, Maker)> {
        let at_once = |name: &str, made: Result<Arc<Automap>>| {
            Some((format!("map {name}"), Box::new(|| made) as Maker))
        };
        let mut options = match &found.explorer.source {
            MapSource::Baked { name, map } => return at_once(name, Ok(map.clone())),
            MapSource::File(path) => {
                return match files.server.load_state(&self.file) {
                    LoadState::Failed(error) => at_once(path, Err(error.into())),
                    _ => at_once(path, Ok(files.loaded.get(&self.file)?.0.clone())),
                };
            }
            MapSource::Scene(options) => options.clone(),
        };
        let survey = scene.survey(found.entity)?;
        self.extent = survey.extent;
        let explorer = found.head.position;
        let bake = move || {
            let level = survey.level?;
            let has_start = level.things.iter().any(|thing| thing.kind == setpiece_level::Kind::Start);
            if options.starts.is_empty() && !has_start {
                options.starts.push(explorer);
            }
            let baked = level.bake(&options)?;
            for warning in &baked.warnings {
                warn!("automap: {warning}");
            }
            Ok(Arc::new(baked.map))
        };
        Some((survey.name, Box::new(bake)))
    }

    fn begin(&mut self, name: String, make: Maker, fog: FogConfig) {
        self.is_due = false;
        self.task = Some((
            name,
            AsyncComputeTaskPool::get().spawn(async move { Ok(Exploration::new(make()?, fog)?) }),
        ));
    }

    /// Puts a map that has been made in its place.
    fn finish(&mut self, active: &mut ActiveMap) -> Option<AutomapEvent> {
        let made = check_ready(&mut self.task.as_mut()?.1)?;
        let (name, _) = self.task.take()?;
        let Err(error) = made.and_then(|next| Ok(active.enter(name, next)?)) else {
            return Some(AutomapEvent::Ready);
        };
        // Bevy's errors end in a backtrace.
        let reason = error.to_string().lines().next().unwrap_or_default().to_owned();
        error!("there is no automap: {reason}");
        Some(AutomapEvent::Failed(reason))
    }
}

pub fn update(
    explorers: Explorers,
    mut chartings: PerSeatMut<Charting>,
    mut files: Files,
    mut scene: SceneGeometry,
    mut maps: PerSeatMut<ActiveMap>,
    mut checker: Checker,
    mut events: MessageWriter<AutomapEvent>,
) {
    let news = scene.take_news();
    let changes: Vec<_> = files.changes.read().copied().collect();
    for seat in maps.seats() {
        let mut charting = chartings.get_mut(seat);
        let found = explorers.of(seat);
        let is_another =
            found.as_ref().is_some_and(|found| charting.follow_source(&found.explorer.source, &files.server));
        // A level may go while it has no explorer.
        if is_another || charting.follow_scene(&news) {
            maps.get_mut(seat).leave();
        }
        if changes.iter().any(|change| change.is_modified(&charting.file)) {
            charting.is_due = true;
        }
        let Some(found) = found else { continue };
        checker.valid(found.entity, &found.explorer.view);
        let fog = *checker.valid(found.entity, &found.explorer.fog);
        if charting.is_due
            && let Some((name, make)) = charting.maker(&found, &files, &scene)
        {
            charting.begin(name, make, fog);
        }
        if charting.task.is_some() {
            events.write_batch(charting.finish(&mut maps.get_mut(seat)));
        }
    }
}
