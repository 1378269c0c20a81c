//! Fog and markers as plain data.
//!
//! A save holds where the player has been, not which triangles they saw, so it applies to any
//! bake of the level.

use std::collections::{BTreeMap, BTreeSet};

use glam::IVec3;
use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

use super::{Fog, Marker, Markers, Progress};

const VERSION: u32 = 1;

/// What the player knows of one level. Store it with any serde format.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Save {
    version: u32,
    trail_cm: Vec<IVec3>,
    secrets: BTreeSet<String>,
    added: Vec<Marker>,
    progress: BTreeMap<String, Progress>,
}

/// A save from a later release, which this one cannot read whole.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("the automap save has version {0}, and this release reads up to {VERSION}")]
pub struct NewerSave(pub u32);

impl Save {
    /// Records fog and markers as they are.
    pub fn new(fog: &Fog, markers: &Markers) -> Self {
        Self {
            version: VERSION,
            trail_cm: fog.trail.clone(),
            secrets: fog.entered.clone(),
            added: markers.added.clone(),
            progress: markers.progress.clone(),
        }
    }

    /// Adds what another save of the same level knows. Where they differ on a marker, the other is right.
    pub fn merge(&mut self, other: Self) {
        self.version = self.version.max(other.version);
        let known: FxHashSet<IVec3> = self.trail_cm.iter().copied().collect();
        self.trail_cm.extend(other.trail_cm.into_iter().filter(|point| !known.contains(point)));
        self.secrets.extend(other.secrets);
        self.added.retain(|marker| other.added.iter().all(|newer| newer.id != marker.id));
        self.added.extend(other.added);
        self.progress.extend(other.progress);
    }

    /// Puts fog and markers back as they were. They may belong to a newer bake of the level.
    pub fn restore(&self, fog: &mut Fog, markers: &mut Markers) -> Result<(), NewerSave> {
        if self.version > VERSION {
            return Err(NewerSave(self.version));
        }
        fog.replay(&self.trail_cm, &self.secrets);
        markers.added.clone_from(&self.added);
        markers.progress.clone_from(&self.progress);
        Ok(())
    }
}
