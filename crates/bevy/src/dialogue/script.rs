//! A Yarn file as an asset.

use bevy::{
    asset::{AssetLoader, LoadContext, io::Reader},
    platform::collections::HashMap,
    prelude::*,
};
use setpiece::dialogue::{self, ScriptError};

/// A compiled `.yarn` file, with the icons that it names.
#[derive(Asset, TypePath, Debug, Clone, Deref)]
pub struct Script {
    #[deref]
    core: dialogue::Script,
    /// By the names in its `#icon:` tags.
    pub(super) icons: HashMap<String, Handle<Image>>,
}

impl Script {
    /// Compiles one from text. `icon` is given the name in each `#icon:` tag.
    pub fn new(
        file: &str,
        source: &str,
        mut icon: impl FnMut(&str) -> Handle<Image>,
    ) -> Result<Self, ScriptError> {
        let core = dialogue::Script::new(file, source)?;
        let icons = core.icons().map(|name| (name.into(), icon(name))).collect();
        Ok(Self { core, icons })
    }
}

#[derive(TypePath)]
pub struct Loader;

impl AssetLoader for Loader {
    type Asset = Script;
    type Settings = ();
    type Error = BevyError;

    async fn load(&self, reader: &mut dyn Reader, _: &(), context: &mut LoadContext<'_>) -> Result<Script> {
        let path = context.path().clone();
        let source = crate::read_text(reader).await?;
        let icon =
            |name: &str| path.resolve_embed_str(name).map(|path| context.load(path)).unwrap_or_default();
        Ok(Script::new(&path.to_string(), &source, icon)?)
    }

    fn extensions(&self) -> &[&str] {
        &["yarn", "YARN"]
    }
}
