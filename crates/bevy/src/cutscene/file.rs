//! Reads a timeline, and loads the files that it names.

use bevy::{
    asset::{AssetLoader, LoadContext, io::Reader},
    prelude::*,
};

use crate::sound::AudioSample;

/// A `.cutscene.toml` file.
#[derive(Asset, TypePath, Debug, Clone, Deref)]
pub struct Timeline {
    #[deref]
    pub(super) core: setpiece::cutscene::Timeline,
    pub(super) file: String,
    /// One for each of its sounds, and each of its clips.
    pub(super) sounds: Vec<Handle<AudioSample>>,
    pub(super) models: Vec<Handle<Gltf>>,
}

#[derive(TypePath)]
pub struct Loader;

impl AssetLoader for Loader {
    type Asset = Timeline;
    type Settings = ();
    type Error = BevyError;

    async fn load(&self, reader: &mut dyn Reader, _: &(), context: &mut LoadContext<'_>) -> Result<Timeline> {
        let (path, text) = (context.path().clone(), crate::read_text(reader).await?);
        let core = toml::from_str::<setpiece::cutscene::Timeline>(&text)?.checked()?;
        let sounds = core
            .sounds
            .iter()
            .map(|sound| Ok(context.load(path.resolve_embed_str(&sound.file)?)))
            .collect::<Result<_>>()?;
        let models = core
            .clips
            .iter()
            .map(|clip| Ok(context.load(path.resolve_embed_str(&clip.file)?)))
            .collect::<Result<_>>()?;
        Ok(Timeline { core, file: path.to_string(), sounds, models })
    }

    fn extensions(&self) -> &[&str] {
        &["cutscene.toml"]
    }
}
