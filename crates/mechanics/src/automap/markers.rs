//! What is pinned to the map, and the rules for when each pin shows.

use std::collections::BTreeMap;

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::{Automap, Fog, Seen};

/// What a marker stands for.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum MarkerKind {
    /// Where the level begins. Shows once its floor is revealed.
    Start,
    /// Where it ends. Shows once its floor is revealed.
    Exit,
    /// Somewhere to go. Shows through the fog until it is finished.
    Objective,
    /// A key. Shows once its floor is explored, until it is taken.
    Key,
    /// A locked door. Shows once tried, until it is opened.
    Door,
    /// A note. Shows once its floor is revealed, until it is read.
    Note,
    /// A secret. Shows once entered.
    Secret,
    /// An item. Shows once its floor is explored, until it is taken.
    Pickup,
    /// A teleporter. Shows once its floor is revealed.
    Teleporter,
    /// A lift. Shows once its floor is revealed.
    Lift,
}

/// A pin on the map.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Marker {
    /// Unique in its level. Saves and [`Markers`] know the marker by this.
    pub id: String,
    /// What it stands for.
    pub kind: MarkerKind,
    /// Its label.
    pub name: String,
    /// Where it is.
    pub position: Vec3,
    /// The key that a door needs.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub key: Option<String>,
    /// The ids of the markers that finishing this one grants, as reading a note does.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub grants: Vec<String>,
    /// The secret that it lies in.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub secret: Option<String>,
    /// Where a teleporter leads.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub leads_to: Option<Vec3>,
}

impl Marker {
    /// A marker whose id is its name.
    pub fn new(kind: MarkerKind, name: impl Into<String>, position: Vec3) -> Self {
        let name = name.into();
        Self {
            id: name.clone(),
            kind,
            name,
            position,
            key: None,
            grants: Vec::new(),
            secret: None,
            leads_to: None,
        }
    }

    /// The door's marker, showing the key that it needs.
    pub fn locked_door(name: impl Into<String>, position: Vec3, key: impl Into<String>) -> Self {
        Self { key: Some(key.into()), ..Self::new(MarkerKind::Door, name, position) }
    }
}

/// How far the player has got with a marker.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Progress {
    /// It shows or not by the rule of its [`MarkerKind`].
    #[default]
    Untouched,
    /// It shows through the fog: a door that was tried, or a place that a note told of.
    Granted,
    /// It is gone: completed, opened, read or taken.
    Finished,
}

/// An id that no marker has.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("the map has no marker with the id `{0}`")]
pub struct UnknownMarker(pub String);

/// The markers of one level, and the player's progress with each.
#[derive(Debug, Clone, Default)]
pub struct Markers {
    baked: Vec<Marker>,
    pub(super) added: Vec<Marker>,
    pub(super) progress: BTreeMap<String, Progress>,
}

impl Markers {
    /// The map's own markers, all untouched.
    pub fn new(map: &Automap) -> Self {
        Self { baked: map.markers.clone(), ..Self::default() }
    }

    /// Pins a marker while the game runs, and shows it at once. It replaces one with the same id.
    pub fn add(&mut self, marker: Marker) {
        self.added.retain(|old| old.id != marker.id);
        self.progress.insert(marker.id.clone(), Progress::Granted);
        self.added.push(marker);
    }

    /// Shows a marker through the fog, unless it is finished. Call it when a locked door is tried.
    pub fn grant(&mut self, id: &str) -> Result<(), UnknownMarker> {
        self.get(id).ok_or_else(|| UnknownMarker(id.to_owned()))?;
        self.advance(id, Progress::Granted);
        Ok(())
    }

    /// Takes a marker off the map, and grants those that it names. Call it when an objective is
    /// completed, a door opened, a note read or an item taken.
    pub fn finish(&mut self, id: &str) -> Result<(), UnknownMarker> {
        let marker = self.get(id).ok_or_else(|| UnknownMarker(id.to_owned()))?;
        for granted in marker.grants.clone() {
            self.advance(&granted, Progress::Granted);
        }
        self.advance(id, Progress::Finished);
        Ok(())
    }

    /// The marker with an id.
    pub fn get(&self, id: &str) -> Option<&Marker> {
        self.all().find(|marker| marker.id == id)
    }

    /// How far the player has got with a marker.
    pub fn progress(&self, id: &str) -> Progress {
        self.progress.get(id).copied().unwrap_or_default()
    }

    /// Every marker, shown or not.
    pub fn all(&self) -> impl Iterator<Item = &Marker> {
        let replaced = |marker: &Marker| self.added.iter().any(|added| added.id == marker.id);
        self.baked.iter().filter(move |marker| !replaced(marker)).chain(&self.added)
    }

    /// The markers to draw.
    pub fn shown<'a>(&'a self, fog: &'a Fog) -> impl Iterator<Item = &'a Marker> {
        self.all().filter(move |marker| match self.progress(&marker.id) {
            Progress::Finished => false,
            Progress::Granted => true,
            Progress::Untouched => self.shows_by_itself(marker, fog),
        })
    }

    fn shows_by_itself(&self, marker: &Marker, fog: &Fog) -> bool {
        if marker.secret.as_ref().is_some_and(|secret| !fog.has_entered(secret)) {
            return false;
        }
        match marker.kind {
            MarkerKind::Door => false,
            MarkerKind::Secret => marker.secret.is_some() || fog.at(marker.position) == Seen::Explored,
            MarkerKind::Objective => !self.all().any(|other| other.grants.contains(&marker.id)),
            MarkerKind::Key | MarkerKind::Pickup => fog.at(marker.position) == Seen::Explored,
            _ => fog.at(marker.position) >= Seen::Revealed,
        }
    }

    fn advance(&mut self, id: &str, to: Progress) {
        let progress = self.progress.entry(id.to_owned()).or_default();
        *progress = to.max(*progress);
    }
}
