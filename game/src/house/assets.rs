//! The assets, which are built in and loaded before play, so that no room ever waits for one.

use std::{collections::BTreeMap, fs, io, path::Path, sync::OnceLock};

use bevy::{
    asset::io::{
        AssetSourceBuilder, AssetSourceId,
        memory::{Dir, MemoryAssetReader},
    },
    prelude::*,
};
use bevy_setpiece::{
    crawler::CrawlerRig,
    cutscene::Timeline,
    dialogue::Script,
    rig::Rig,
    sound::{AudioSample, Rolloff, Sound, SoundConfig},
    theme::Theme,
};

static BUILT_IN: include_dir::Dir = include_dir::include_dir!("$CARGO_MANIFEST_DIR/assets");
/// Each asset's bytes, by its path.
static FILES: OnceLock<BTreeMap<&Path, &[u8]>> = OnceLock::new();

/// Keeps them all loaded.
#[derive(Resource, Default)]
pub struct Library {
    handles: Vec<UntypedHandle>,
    pub is_loaded: bool,
}

fn files() -> &'static BTreeMap<&'static Path, &'static [u8]> {
    FILES.get().expect("`embed` has been called")
}

pub fn bytes(path: &str) -> &'static [u8] {
    files()[Path::new(path)]
}

/// Call it before `DefaultPlugins` are added. A folder's files take the place of those that are built in.
pub fn embed(app: &mut App, folder: Option<&Path>) -> Result<(), String> {
    let built_in = BUILT_IN.files().chain(BUILT_IN.dirs().flat_map(include_dir::Dir::files));
    let mut all: BTreeMap<&Path, &[u8]> = built_in.map(|file| (file.path(), file.contents())).collect();
    if let Some(folder) = folder {
        read_folder(folder, Path::new(""), &mut all)
            .map_err(|error| format!("{}: {error}", folder.display()))?;
    }
    let root = Dir::default();
    for (path, &contents) in FILES.get_or_init(|| all) {
        root.insert_asset(path, contents);
    }
    let source = AssetSourceBuilder::new(move || Box::new(MemoryAssetReader { root: root.clone() }));
    app.register_asset_source(AssetSourceId::Default, source);
    Ok(())
}

/// The files are kept for as long as the game runs, as those that are built in are.
fn read_folder(
    root: &Path,
    within: &Path,
    all: &mut BTreeMap<&'static Path, &'static [u8]>,
) -> io::Result<()> {
    for entry in fs::read_dir(root.join(within))? {
        let path = within.join(entry?.file_name());
        if root.join(&path).is_dir() {
            read_folder(root, &path, all)?;
        } else {
            let contents = fs::read(root.join(&path))?;
            all.insert(path.leak(), contents.leak());
        }
    }
    Ok(())
}

pub fn plugin(app: &mut App) {
    let font =
        app.world_mut().resource_mut::<Assets<Font>>().add(Font::from_bytes(dejavu::serif::regular().into()));
    app.world_mut().resource_mut::<Theme>().font = font.into();
    app.init_resource::<Library>()
        .add_systems(PreUpdate, load.run_if(|library: Res<Library>| !library.is_loaded));
}

fn load(mut library: ResMut<Library>, assets: Res<AssetServer>) {
    if library.handles.is_empty() {
        let load = |path: &'static Path| match path.extension()?.to_str()? {
            "glb" => Some(assets.load::<Gltf>(path).untyped()),
            "ogg" => Some(assets.load::<AudioSample>(path).untyped()),
            "yarn" => Some(assets.load::<Script>(path).untyped()),
            "toml" => Some(assets.load::<Timeline>(path).untyped()),
            "png" | "jpg" if !path.starts_with("clay") => Some(assets.load::<Image>(path).untyped()),
            _ => None,
        };
        library.handles = files().keys().copied().filter_map(load).collect();
        library.handles.push(CrawlerRig::creature(&assets).gltf.untyped());
        library.handles.push(Rig::mannequin(&assets).gltf.untyped());
    }
    library.is_loaded = library
        .handles
        .iter()
        .all(|handle| assets.is_loaded_with_dependencies(handle) || assets.load_state(handle).is_failed());
}

/// One of some sounds, by name.
pub fn sound(assets: &AssetServer, names: &[&str]) -> Sound {
    Sound::new(names.iter().map(|name| assets.load(format!("sounds/{name}.ogg"))))
}

/// A sound that has no place.
pub fn everywhere(assets: &AssetServer, name: &str, volume: f32) -> Sound {
    let config =
        SoundConfig { volume, rolloff: Rolloff::Everywhere, muffling: 0.0, doppler: 0.0, ..default() };
    Sound { despawns: true, ..sound(assets, &[name]).with(config) }
}
