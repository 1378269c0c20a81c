//! The map of the level that is being played.

use std::sync::Arc;

use bevy::prelude::*;
use setpiece::automap::{Atlas, Automap, Fog, FogConfig, FogEvent, Markers, NewerSave, Save};

use super::{AutomapEvent, explorers::Explorers};
use crate::seat::{PerSeatMut, Seat, Seated};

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
    /// The name of the level that the map is of. Empty until there is one.
    level: String,
    /// What is known of the other levels.
    atlas: Atlas,
}

impl Default for ActiveMap {
    fn default() -> Self {
        Self::new(Arc::default(), FogConfig::default()).expect("the default config is in range")
    }
}

impl Seated for ActiveMap {
    fn for_another_seat(&self) -> Self {
        default()
    }
}

impl ActiveMap {
    pub(super) fn new(map: Arc<Automap>, config: FogConfig) -> Result<Self> {
        let fog = Fog::new(&map, config)?;
        let markers = Markers::new(&map);
        Ok(Self { map, fog, markers, edition: 0, level: String::new(), atlas: default() })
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

    /// Puts every level back in fog, as for a new game.
    pub fn forget(&mut self) {
        self.atlas = Atlas::default();
        _ = self.restore(&Self::default().save());
    }

    /// Puts the map away. What is known of its level is kept for a return.
    pub(super) fn leave(&mut self) {
        if !self.level.is_empty() {
            *self = Self { edition: self.edition + 1, atlas: self.all_levels(), ..default() };
        }
    }

    /// Takes a new map. If the last has not been left, this is another bake of the same place.
    pub(super) fn enter(&mut self, level: String, mut next: Self) -> Result<(), NewerSave> {
        let known = merged(self.atlas.take(&level), self.save());
        next.restore(&known)?;
        *self = Self { edition: self.edition + 1, level, atlas: std::mem::take(&mut self.atlas), ..next };
        Ok(())
    }

    fn all_levels(&self) -> Atlas {
        let mut atlas = self.atlas.clone();
        let known = merged(atlas.take(&self.level), self.save());
        atlas.keep(&self.level, known);
        atlas
    }
}

/// What was known of a level at an earlier visit, if there was one, with what is known now.
fn merged(earlier: Option<Save>, now: Save) -> Save {
    let Some(mut known) = earlier else { return now };
    known.merge(now);
    known
}

pub fn save_all(world: &World) -> Vec<Atlas> {
    Seat::all(world).map(|seat| seat.get::<ActiveMap>(world).all_levels()).collect()
}

pub fn restore_all(world: &mut World, atlases: Vec<Atlas>) {
    for (seat, atlas) in (0..=u8::MAX).map(Seat).zip(atlases) {
        let active = seat.get_mut::<ActiveMap>(world).into_inner();
        active.forget();
        active.atlas = atlas;
        if let Some(known) = active.atlas.take(&active.level)
            && let Err(error) = active.restore(&known)
        {
            error!("the map begins again: {error}");
        }
    }
}

pub fn clear_fog(
    explorers: Explorers,
    time: Res<Time>,
    mut maps: PerSeatMut<ActiveMap>,
    mut events: MessageWriter<AutomapEvent>,
) {
    for seat in maps.seats() {
        let mut active = maps.get_mut(seat);
        // Between two levels the player is nowhere.
        let Some(found) = explorers.of(seat).filter(|_| !active.level.is_empty()) else { continue };
        for event in active.fog.step(found.head.position, time.delta_secs()) {
            if let FogEvent::SecretEntered(secret) = event {
                events.write(AutomapEvent::SecretEntered(secret.clone()));
            }
        }
    }
}
