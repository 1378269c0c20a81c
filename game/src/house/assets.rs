//! The assets, which are built in and loaded before play, so that no room ever waits for one.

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
    sound::{AudioSample, Rolloff, Sound, SoundConfig},
    theme::Theme,
};

static FILES: include_dir::Dir = include_dir::include_dir!("$CARGO_MANIFEST_DIR/assets");

/// Keeps them all loaded.
#[derive(Resource, Default)]
pub struct Library {
    handles: Vec<UntypedHandle>,
    pub is_loaded: bool,
}

fn files() -> impl Iterator<Item = &'static include_dir::File<'static>> {
    FILES.files().chain(FILES.dirs().flat_map(include_dir::Dir::files))
}

pub fn bytes(path: &str) -> &'static [u8] {
    FILES.get_file(path).expect("it is built in").contents()
}

/// Call it before `DefaultPlugins` are added.
pub fn embed(app: &mut App) {
    let root = Dir::default();
    files().for_each(|file| root.insert_asset(file.path(), file.contents()));
    let source = AssetSourceBuilder::new(move || Box::new(MemoryAssetReader { root: root.clone() }));
    app.register_asset_source(AssetSourceId::Default, source);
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
        let load = |path: &'static std::path::Path| match path.extension()?.to_str()? {
            "glb" => Some(assets.load::<Gltf>(path).untyped()),
            "ogg" => Some(assets.load::<AudioSample>(path).untyped()),
            "yarn" => Some(assets.load::<Script>(path).untyped()),
            "toml" => Some(assets.load::<Timeline>(path).untyped()),
            _ => (!path.starts_with("clay")).then(|| assets.load::<Image>(path).untyped()),
        };
        library.handles = files().filter_map(|file| load(file.path())).collect();
        library.handles.push(CrawlerRig::creature(&assets).gltf.untyped());
    }
    library.is_loaded = library
        .handles
        .iter()
        .all(|own| assets.is_loaded_with_dependencies(own) || assets.load_state(own).is_failed());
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
