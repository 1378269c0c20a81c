//! Loads a level's file as an asset.

use std::sync::Arc;

use bevy::{
    asset::{AssetLoader, LoadContext, LoadState, io::Reader},
    prelude::*,
};
use serde::{Deserialize, Serialize};
use setpiece_level::{Level, ReadOptions, Skill};

use super::{LevelFailed, LevelRoot};

/// A level that has been read from a `.map`, an `.obj` or a `.glb`.
#[derive(Asset, TypePath, Debug, Clone)]
pub struct LevelAsset(pub Arc<Level>);

/// Spawns a level from its file, as a [`LevelRoot`], and again whenever Bevy reloads that.
#[derive(Component, Debug, Clone)]
#[require(crate::save::Building)]
pub struct LevelFile(pub Handle<LevelAsset>);

/// The loader's settings.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct LevelFileSettings {
    /// Metres in one unit of the file. The default is 1, and 1/32 for `.map`.
    pub scale: Option<f32>,
    /// Things that do not appear on this skill are left out.
    pub skill: Skill,
}

/// It claims only `.map`. For the other formats, the asset's type picks it.
#[derive(Default, TypePath)]
pub(super) struct LevelLoader;

impl AssetLoader for LevelLoader {
    type Asset = LevelAsset;
    type Settings = LevelFileSettings;
    type Error = BevyError;

    async fn load(
        &self,
        reader: &mut dyn Reader,
        settings: &LevelFileSettings,
        context: &mut LoadContext<'_>,
    ) -> Result<LevelAsset> {
        let mut bytes = Vec::new();
        reader.read_to_end(&mut bytes).await?;
        let mut options = ReadOptions::default();
        options.scale = settings.scale;
        options.skill = settings.skill;
        let level = Level::from_bytes(&bytes, context.path().path(), options)?;
        for warning in &level.warnings {
            warn!("{}: {warning}", context.path());
        }
        Ok(LevelAsset(Arc::new(level)))
    }

    fn extensions(&self) -> &[&str] {
        &["map"]
    }
}

/// On a [`LevelFile`] until its asset has loaded or failed.
#[derive(Component)]
pub(crate) struct Loading;

pub(super) fn load(
    files: Query<(Entity, Ref<LevelFile>, Option<&LevelRoot>, Has<Loading>)>,
    levels: Res<Assets<LevelAsset>>,
    server: Res<AssetServer>,
    mut commands: Commands,
) {
    for (entity, file, root, is_loading) in &files {
        if let Some(LevelAsset(level)) = levels.get(&file.0) {
            if root.is_none_or(|root| !Arc::ptr_eq(&root.0, level)) {
                commands.entity(entity).try_insert(LevelRoot(level.clone())).try_remove::<Loading>();
            }
        } else if let LoadState::Failed(error) = server.load_state(&file.0) {
            if is_loading || file.is_changed() {
                commands.entity(entity).try_remove::<Loading>();
                // Bevy's errors end in a backtrace.
                let reason = error.to_string().lines().next().unwrap_or_default().to_owned();
                LevelFailed::report(entity, reason, &mut commands);
            }
        } else if !is_loading {
            commands.entity(entity).try_insert(Loading);
        }
    }
}
