//! The classes and names of a file's nodes.

use std::path::Path;

use glam::Affine3A;
use serde_json::Value;

use super::{
    document::Document,
    extras_of,
    names::{self, Use},
};
use crate::{
    SceneNode,
    error::Flaw,
    read::outline::{BuiltIn, Entry, Label},
    setup::classes::{Role, class_extra, without_copy_suffix},
};

/// A node with more children than this is a part of the level, whatever its name suggests.
const LARGEST_THING: usize = 16;

pub fn outline(bytes: &[u8], path: &Path) -> Result<Vec<Entry>, Flaw> {
    let root = Document::parse(bytes, path)?.root;
    let mut entries = Vec::new();
    for (node, use_of_name) in root.nodes.iter().zip(names::uses(&root.nodes)) {
        let marked = SceneNode::new(&node.name, Affine3A::IDENTITY, extras_of(&root, node));
        let written_class = class_extra(&marked.extras);
        let is_plain = use_of_name == Use::Plain && node.children.len() <= LARGEST_THING;
        let (class, label, built_in) = match (Role::named(&marked.kind()), written_class) {
            (Some(Role::Thing(kind)), _) => {
                (written_class.unwrap_or(&node.name), Label::NodeClass, BuiltIn::Thing(kind))
            }
            _ if marked.is_marked() => continue,
            (_, Some(class)) => (class, Label::NodeClass, BuiltIn::Unknown),
            (_, None) if is_plain => (without_copy_suffix(&node.name), Label::Name, BuiltIn::Unknown),
            (_, None) => continue,
        };
        if class.is_empty() {
            continue;
        }
        let as_text = |value: &Value| value.as_str().map_or_else(|| value.to_string(), str::to_owned);
        let properties = marked.extras.as_object().into_iter().flatten();
        let has_shape = !node.extensions.omi_body.is_null() || !node.extensions.khr_body.is_null();
        entries.push(Entry {
            class: class.into(),
            label,
            has_geometry: node.mesh.is_some() || !node.children.is_empty() || has_shape,
            built_in,
            properties: properties.map(|(key, value)| (key.clone(), as_text(value))).collect(),
            place: format!("node {:?}", node.name),
        });
    }
    Ok(entries)
}
