//! Baked crumbs as an asset.

use std::sync::Arc;

use bevy::{
    asset::{AssetLoader, LoadContext, io::Reader},
    prelude::*,
};
use setpiece::crawler::Crumbs;

/// Crumbs that were laid ahead of time: a `.crumbs` file from `setpiece crawl --crumbs` or from [`Crumbs::to_bytes`].
/// Put its handle in [`CrumbTrails::baked`](super::CrumbTrails::baked).
#[derive(Asset, TypePath, Debug, Clone)]
pub struct CrumbFile(pub(super) Arc<Crumbs>);

impl From<Crumbs> for CrumbFile {
    fn from(crumbs: Crumbs) -> Self {
        Self(Arc::new(crumbs))
    }
}

#[derive(Default, TypePath)]
pub struct CrumbLoader;

impl AssetLoader for CrumbLoader {
    type Asset = CrumbFile;
    type Settings = ();
    type Error = BevyError;

    async fn load(&self, reader: &mut dyn Reader, (): &(), _: &mut LoadContext<'_>) -> Result<CrumbFile> {
        let mut bytes = Vec::new();
        reader.read_to_end(&mut bytes).await?;
        Ok(Crumbs::from_bytes(&bytes)?.into())
    }

    fn extensions(&self) -> &[&str] {
        &["crumbs"]
    }
}
