//! The classes and names in a level file, with no geometry built. `setpiece init` guesses from these.

use std::{collections::BTreeMap, path::Path};

use super::{gltf, obj, quake};
use crate::{Kind, error::Flaw, file};

/// What a file calls something by.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Label {
    /// The `classname` of a `.map` entity.
    EntityClass,
    /// The `class` or `classname` extra of a glTF node.
    NodeClass,
    /// The name of a glTF node or an OBJ object, which may mean nothing at all.
    Name,
}

/// What a reader makes of something that no rule names.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum BuiltIn {
    Unknown,
    /// It is left out, as lights are, only because of how its class begins.
    PassedOver,
    /// It is geometry, or has some other meaning that makes no thing.
    Understood,
    Thing(Kind),
}

/// An entity, a node, an OBJ object, or a class of an FGD.
#[derive(Debug, Clone)]
pub struct Entry {
    pub class: String,
    pub label: Label,
    pub has_geometry: bool,
    pub built_in: BuiltIn,
    /// Its properties and their values.
    pub properties: BTreeMap<String, String>,
    /// The place that an error about it names, such as `line 12`.
    pub place: String,
}

/// Nothing for a file of a format that is not read.
pub fn outline(bytes: &[u8], path: &Path) -> Result<Vec<Entry>, Flaw> {
    match path.extension().unwrap_or_default().to_string_lossy().to_lowercase().as_str() {
        "glb" | "gltf" => gltf::outline(bytes, path),
        "obj" => Ok(obj::outline(&file::text(bytes))),
        "map" => quake::outline(&file::text(bytes)),
        _ => Ok(Vec::new()),
    }
}
