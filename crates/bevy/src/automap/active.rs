//! The map of the level that is being played.

use std::sync::Arc;

use bevy::prelude::*;
use setpiece::automap::{Automap, Fog, FogConfig, FogEvent, Markers, NewerSave, Save};

use super::{AutomapEvent, Explorer};

/// The map, its fog and its markers. Until [`AutomapEvent::Ready`] the map is empty, and markers may
/// be added and a save restored all the same.
#[derive(Resource, Debug)]
pub struct ActiveMap {
    map: Arc<Automap>,
    /// What the player has seen.
    pub fog: Fog,
    /// What is pinned to the map.
    pub markers: Markers,
    /// Counts the maps that there have been, so that the drawing knows a new one.
    pub(super) edition: u32,
}

impl Default for ActiveMap {
    fn default() -> Self {
        Self::new(Arc::default(), FogConfig::default()).expect("the default config is in range")
    }
}

impl ActiveMap {
    pub(super) fn new(map: Arc<Automap>, config: FogConfig) -> Result<Self> {
        Ok(Self { fog: Fog::new(&map, config)?, markers: Markers::new(&map), map, edition: 0 })
    }

    /// The baked map.
    pub fn map(&self) -> &Automap {
        &self.map
    }

    /// What the player knows of the level. Store it with any serde format.
    pub fn save(&self) -> Save {
        Save::new(&self.fog, &self.markers)
    }

    /// Puts back what the player knew. The level may have been edited and baked again since.
    pub fn restore(&mut self, save: &Save) -> Result<(), NewerSave> {
        save.restore(&mut self.fog, &mut self.markers)
    }

    pub(super) fn replace(&mut self, next: Self) {
        *self = Self { edition: self.edition + 1, ..next };
    }
}

pub fn clear_fog(
    explorer: Single<&GlobalTransform, With<Explorer>>,
    time: Res<Time>,
    mut active: ResMut<ActiveMap>,
    mut events: MessageWriter<AutomapEvent>,
) {
    for event in active.fog.step(explorer.translation(), time.delta_secs()) {
        if let FogEvent::SecretEntered(secret) = event {
            events.write(AutomapEvent::SecretEntered(secret.clone()));
        }
    }
}
