//! One player's map of the level that they are in, and what they know of the levels that they have left.

use std::{mem, sync::Arc};

use super::{Atlas, Automap, Fog, FogConfig, Markers, NewerSave, Save};
use crate::ConfigError;

/// A map with its fog and its markers. Until a level has been [entered](Self::enter) the map is empty, and markers
/// may be added and a save restored all the same.
#[derive(Debug)]
pub struct Exploration {
    map: Arc<Automap>,
    /// What the player has seen.
    pub fog: Fog,
    /// What is pinned to the map.
    pub markers: Markers,
    edition: u32,
    level: String,
    /// What is known of the other levels.
    atlas: Atlas,
}

impl Default for Exploration {
    fn default() -> Self {
        Self::new(Arc::default(), FogConfig::default()).expect("the default config is in range")
    }
}

impl Exploration {
    /// A map that is all in fog, to give to [`enter`](Self::enter). This takes a while, so do it on another thread.
    pub fn new(map: Arc<Automap>, config: FogConfig) -> Result<Self, ConfigError> {
        let fog = Fog::new(&map, config)?;
        let markers = Markers::new(&map);
        Ok(Self { map, fog, markers, edition: 0, level: String::new(), atlas: Atlas::default() })
    }

    /// The baked map.
    pub fn map(&self) -> &Automap {
        &self.map
    }

    /// The name of the level that the map is of. It is empty while there is none.
    pub fn level(&self) -> &str {
        &self.level
    }

    /// Counts the maps that there have been, so that what draws them knows a new one.
    pub fn edition(&self) -> u32 {
        self.edition
    }

    /// What the player knows of the level. Store it with any serde format.
    pub fn save(&self) -> Save {
        Save::new(&self.fog, &self.markers)
    }

    /// Puts back what the player knew. The level may have been edited and baked again since.
    pub fn restore(&mut self, save: &Save) -> Result<(), NewerSave> {
        save.restore(&mut self.fog, &mut self.markers)
    }

    /// What the player knows of every level, with this one.
    pub fn save_all(&self) -> Atlas {
        let mut atlas = self.atlas.clone();
        let known = merged(atlas.take(&self.level), self.save());
        atlas.keep(&self.level, known);
        atlas
    }

    /// Puts back what the player knew of every level.
    pub fn restore_all(&mut self, atlas: Atlas) -> Result<(), NewerSave> {
        self.forget();
        self.atlas = atlas;
        match self.atlas.take(&self.level) {
            Some(known) => self.restore(&known),
            None => Ok(()),
        }
    }

    /// Puts every level back in fog, as for a new game.
    pub fn forget(&mut self) {
        self.atlas = Atlas::default();
        _ = self.restore(&Self::default().save());
    }

    /// Puts the map away. What is known of its level is kept for a return.
    pub fn leave(&mut self) {
        if !self.level.is_empty() {
            *self = Self { edition: self.edition + 1, atlas: self.save_all(), ..Self::default() };
        }
    }

    /// Takes the map of a named level. If the last has not been left, this is another bake of the same place.
    pub fn enter(&mut self, level: String, mut next: Self) -> Result<(), NewerSave> {
        let known = merged(self.atlas.take(&level), self.save());
        next.restore(&known)?;
        *self = Self { edition: self.edition + 1, level, atlas: mem::take(&mut self.atlas), ..next };
        Ok(())
    }
}

/// What was known of a level at an earlier visit, if there was one, with what is known now.
fn merged(earlier: Option<Save>, now: Save) -> Save {
    let Some(mut known) = earlier else { return now };
    known.merge(now);
    known
}
