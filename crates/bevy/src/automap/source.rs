//! Gets the map, in the background.

use std::sync::Arc;

use bevy::{
    asset::{AssetLoader, LoadContext, LoadState, io::Reader},
    prelude::*,
    tasks::{AsyncComputeTaskPool, Task, futures::check_ready},
};
use setpiece::automap::Automap;
use setpiece_level::{WalkOptions, automap_from_glb};

use super::{ActiveMap, AutomapEvent, Explorer, scene::SceneGeometry};

/// Where an [`Explorer`]'s map comes from.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub enum MapSource {
    /// Baked from the meshes in the world once they have loaded, and again when their file is reloaded.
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
    app.init_asset::<MapFile>().init_asset_loader::<MapLoader>().add_plugins(super::scene::plugin);
}

#[derive(Default)]
pub struct Loading {
    source: Option<MapSource>,
    file: Handle<MapFile>,
    is_due: bool,
    task: Option<Task<Result<ActiveMap>>>,
}

/// A map from a file, as Bevy loads and reloads it.
#[derive(bevy::ecs::system::SystemParam)]
pub struct Files<'w, 's> {
    server: Res<'w, AssetServer>,
    loaded: Res<'w, Assets<MapFile>>,
    changes: MessageReader<'w, 's, AssetEvent<MapFile>>,
}

pub fn update(
    explorer: Single<(&Explorer, &GlobalTransform)>,
    mut loading: Local<Loading>,
    mut files: Files,
    mut scene: SceneGeometry,
    mut active: ResMut<ActiveMap>,
    mut events: MessageWriter<AutomapEvent>,
) {
    let (explorer, place) = *explorer;
    let known = loading.source.as_ref();
    let is_same_level = known.map(|known| known.is_same_level(&explorer.source));
    if is_same_level != Some(true) || known.is_some_and(|known| !known.is_same_bake(&explorer.source)) {
        if is_same_level == Some(false) {
            active.replace(ActiveMap::default());
        }
        let file = if let MapSource::File(path) = &explorer.source {
            files.server.load(path.clone())
        } else {
            default()
        };
        *loading = Loading { source: Some(explorer.source.clone()), file, is_due: true, task: None };
    }
    let file_changed = files.changes.read().filter(|event| event.is_modified(&loading.file)).count() > 0;
    loading.is_due |= file_changed || (scene.take_reload() && matches!(explorer.source, MapSource::Scene(_)));
    if loading.is_due
        && let Some(make) = maker(&explorer.source, &loading.file, &files, &scene, place.translation())
    {
        let (fog, view) = (explorer.fog, explorer.view);
        loading.is_due = false;
        loading.task = Some(AsyncComputeTaskPool::get().spawn(async move {
            view.check()?;
            ActiveMap::new(make()?, fog)
        }));
    }
    let Some(made) = loading.task.as_mut().and_then(check_ready) else { return };
    loading.task = None;
    let outcome = made.and_then(|mut next| {
        next.restore(&active.save())?;
        active.replace(next);
        Ok(())
    });
    events.write(outcome.map_or_else(
        |error| {
            // Bevy's errors end in a backtrace.
            let reason = error.to_string().lines().next().unwrap_or_default().to_owned();
            error!("there is no automap: {reason}");
            AutomapEvent::Failed(reason)
        },
        |()| AutomapEvent::Ready,
    ));
}

type Maker = Box<dyn FnOnce() -> Result<Arc<Automap>> + Send>;

/// The work that makes the map. None while something that it needs is still loading.
fn maker(
    source: &MapSource,
    file: &Handle<MapFile>,
    files: &Files,
    scene: &SceneGeometry,
    explorer: Vec3,
) -> Option<Maker> {
    let at_once = |made: Result<Arc<Automap>>| Box::new(|| made) as Maker;
    match source {
        MapSource::Baked { map, .. } => Some(at_once(Ok(map.clone()))),
        MapSource::File(_) => match files.server.load_state(file) {
            LoadState::Failed(error) => Some(at_once(Err(error.into()))),
            _ => Some(at_once(Ok(files.loaded.get(file)?.0.clone()))),
        },
        MapSource::Scene(options) => {
            let (level, mut options) = (scene.level()?, options.clone());
            Some(Box::new(move || {
                let level = level?;
                if options.starts.is_empty()
                    && !level.things.iter().any(|thing| thing.kind == setpiece_level::Kind::Start)
                {
                    options.starts.push(explorer);
                }
                let baked = level.bake(&options)?;
                baked.warnings.iter().for_each(|warning| warn!("automap: {warning}"));
                Ok(Arc::new(baked.map))
            }))
        }
    }
}
