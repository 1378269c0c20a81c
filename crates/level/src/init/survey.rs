//! Every class in some levels and FGD files, with what is known of it.

use std::collections::{BTreeMap, BTreeSet};

use super::fgd;
use crate::read::{
    self,
    outline::{BuiltIn, Entry, Label},
};

/// All that has been seen of one class.
#[derive(Debug, Clone)]
pub struct Sighting {
    pub label: Label,
    /// Whether any of its things has brushes or a mesh.
    pub has_geometry: bool,
    pub built_in: BuiltIn,
    /// How many of it the levels hold.
    pub count: usize,
    /// Each property, with one of the values that it has. That may be empty.
    pub properties: BTreeMap<String, String>,
    /// What an FGD says of it.
    pub definition: Option<fgd::Class>,
    /// For each of its things, the index of the level and the place there that an error would name.
    pub places: BTreeSet<(usize, String)>,
}

impl Sighting {
    fn new(label: Label, has_geometry: bool, built_in: BuiltIn) -> Self {
        Self {
            label,
            has_geometry,
            built_in,
            count: 0,
            properties: BTreeMap::new(),
            definition: None,
            places: BTreeSet::new(),
        }
    }

    pub fn has(&self, property: &str) -> bool {
        self.properties.contains_key(property)
    }

    /// Whether it is an entity of a `.map` that has no brushes.
    pub fn is_point_entity(&self) -> bool {
        self.label == Label::EntityClass && !self.has_geometry
    }
}

/// The sightings, by class.
#[derive(Debug, Default)]
pub struct Survey(pub BTreeMap<String, Sighting>);

impl Survey {
    pub fn add_level(&mut self, level: usize, entries: Vec<Entry>) {
        for entry in entries {
            let first = || Sighting::new(entry.label, entry.has_geometry, entry.built_in);
            let sighting = self.0.entry(entry.class).or_insert_with(first);
            // Some classes are known only when they have brushes.
            if entry.has_geometry && !sighting.has_geometry {
                sighting.has_geometry = true;
                sighting.built_in = entry.built_in;
            }
            sighting.count += 1;
            sighting.places.insert((level, entry.place));
            for (key, value) in entry.properties {
                sighting.properties.entry(key).or_insert(value);
            }
        }
    }

    pub fn add_definitions(&mut self, definitions: &fgd::Definitions) {
        for class in definitions.placeable() {
            let built_in =
                read::built_in_class(&class.name, class.has_brushes, class.properties.contains_key("key"));
            let first = || Sighting::new(Label::EntityClass, class.has_brushes, built_in);
            let sighting = self.0.entry(class.name.clone()).or_insert_with(first);
            for (key, property) in &class.properties {
                sighting.properties.entry(key.clone()).or_insert_with(|| property.default.clone());
            }
            sighting.definition = Some(class);
        }
    }
}
