//! Keeps a map's markers in step with the things of the levels that are running.

use setpiece::automap::{Marker, MarkerKind, Markers};
use setpiece_level::Level;

use crate::{
    level::{self, SetpieceLevel},
    shell::prelude::*,
};

/// The id of the marker of each thing in each level.
#[derive(Default)]
pub struct MarkerIds {
    /// Each level, and which reading of it the ids are for.
    editions: Vec<(InstanceId, u64)>,
    ids: Vec<Vec<Option<String>>>,
}

impl MarkerIds {
    pub fn follow(&mut self, markers: &mut Markers, beside: &Node) {
        let levels = nodes::in_group::<SetpieceLevel>(beside, level::GROUP);
        let editions: Vec<_> =
            levels.iter().map(|level| (level.instance_id(), level.bind().edition)).collect();
        if editions != self.editions {
            self.editions = editions;
            self.ids = ids_of(&levels);
        }
        for (level, ids) in levels.iter().zip(&self.ids) {
            let level = level.bind();
            markers.follow(&level.logic, &level.state, ids);
        }
    }
}

/// An id depends on the other things' names, so they are found for all the levels together, as a bake finds them.
fn ids_of(levels: &[Gd<SetpieceLevel>]) -> Vec<Vec<Option<String>>> {
    let mut whole = Level::default();
    for level in levels {
        whole.things.extend_from_slice(level.bind().logic.things());
    }
    let mut ids = whole.marker_ids().into_iter();
    levels.iter().map(|level| ids.by_ref().take(level.bind().logic.things().len()).collect()).collect()
}

pub fn kind_named(name: &str) -> Result<MarkerKind, String> {
    serde_json::from_value(name.into()).map_err(|error| error.to_string())
}

pub fn name_of(kind: MarkerKind) -> String {
    serde_json::to_value(kind).unwrap_or_default().as_str().unwrap_or_default().to_owned()
}

pub fn describe(marker: &Marker) -> VarDictionary {
    let mut entry = VarDictionary::new();
    entry.set("id", &GString::from(&marker.id));
    entry.set("kind", &GString::from(&name_of(marker.kind)));
    entry.set("name", &GString::from(&marker.name));
    entry.set("position", marker.position.to_engine());
    entry
}
