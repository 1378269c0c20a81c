//! A thing's properties, from a `SetpieceThing`, from a glTF node's imported extras, or from a node's own metadata.

use godot::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use serde_json::{Map, Value, json};
use setpiece_level::SceneNode;

use crate::level::SetpieceThing;

/// The property that makes a node a thing.
const MARK: &str = "setpiece";
/// The metadata in which Godot's importer leaves a glTF node's extras.
const EXTRAS: &str = "extras";
/// The properties that name other nodes.
const REFERENCES: [&str; 4] = ["target", "kills", "reveals", "path"];

pub fn is_marked(node: &Gd<Node3D>) -> bool {
    node.clone().try_cast::<SetpieceThing>().is_ok() || metadata_of(node).is_some()
}

/// Whether a node's metadata marks it with a word.
pub fn is_marked_as(node: &Node, word: &str) -> bool {
    metadata_of(node).and_then(|metadata| metadata.get(MARK)).is_some_and(|mark| mark.to_string() == word)
}

fn metadata_of(node: &Node) -> Option<VarDictionary> {
    if node.has_meta(MARK) {
        let mut all = VarDictionary::new();
        for name in node.get_meta_list().iter_shared() {
            all.set(&GString::from(&name), &node.get_meta(&name));
        }
        return Some(all);
    }
    let extras = node.has_meta(EXTRAS).then(|| node.get_meta(EXTRAS))?;
    extras.try_to::<VarDictionary>().ok().filter(|extras| extras.contains_key(MARK))
}

/// Gives each of a scan's nodes the properties of Godot's node.
pub fn fill_in<'a>(
    nodes: &mut [SceneNode],
    sources: impl Iterator<Item = &'a Gd<Node>>,
    indices: &FxHashMap<InstanceId, usize>,
) {
    let mut references = Vec::new();
    for (index, source) in sources.enumerate() {
        if let Ok(thing) = source.clone().try_cast::<SetpieceThing>() {
            let thing = thing.bind();
            nodes[index].extras = thing.properties(nodes[index].transform);
            references.extend(thing.references().map(|(property, path)| {
                let target = source.get_node_or_null(&path).and_then(|node| indices.get(&node.instance_id()));
                (index, property, target.copied().ok_or(path))
            }));
        } else if let Some(metadata) = metadata_of(source).filter(|_| source.is_class("Node3D")) {
            nodes[index].extras = imported(&metadata);
        }
    }
    tell_apart(nodes, references.iter().filter_map(|(_, _, target)| target.clone().ok()).collect());
    for (index, property, target) in references {
        // A path that leads nowhere is passed on, for the audit to report.
        let name = target.map_or_else(|path| path.to_string(), |target| nodes[target].name.clone());
        match &mut nodes[index].extras[property] {
            Value::Array(names) => names.push(name.into()),
            unset => *unset = json!([name]),
        }
    }
}

/// The core knows nodes by name, and a path means one node. So each that a path leads to gets a name of its own.
fn tell_apart(nodes: &mut [SceneNode], targets: FxHashSet<usize>) {
    let mut counts = FxHashMap::<String, usize>::default();
    for node in nodes.iter().filter(|_| !targets.is_empty()) {
        *counts.entry(node.name.clone()).or_default() += 1;
    }
    for index in targets {
        let node = &mut nodes[index];
        if counts[&node.name] > 1 {
            if let Some(properties) = node.extras.as_object_mut() {
                for property in ["name", "class"] {
                    properties.entry(property).or_insert_with(|| node.name.as_str().into());
                }
            }
            node.name = format!("{} #{index}", node.name);
        }
    }
}

fn imported(metadata: &VarDictionary) -> Value {
    let mut properties = Map::new();
    for (name, value) in metadata.iter_shared() {
        let name = name.to_string();
        if name.starts_with('_') || name == EXTRAS {
            continue;
        }
        let value = json_of(&value, 0);
        let value = if REFERENCES.contains(&name.as_str()) { as_node_names(value) } else { value };
        properties.insert(name, value);
    }
    properties.into()
}

/// The importer renames `Door.001` to `Door_001`, and leaves the properties that name it as they were.
fn as_node_names(value: Value) -> Value {
    match value {
        Value::String(names) => GString::from(&names).validate_node_name().to_string().into(),
        Value::Array(names) => names.into_iter().map(as_node_names).collect(),
        Value::Object(mut picked) => picked.remove("name").map(as_node_names).unwrap_or_default(),
        other => other,
    }
}

fn json_of(value: &Variant, depth: usize) -> Value {
    /// No property is deeper than a list of tables, and an array may hold itself.
    const DEEPEST: usize = 2;
    if let Ok(vector) = value.try_to::<Vector3>() {
        return json!([vector.x, vector.y, vector.z]);
    }
    match value.get_type() {
        VariantType::BOOL => value.booleanize().into(),
        VariantType::INT => value.to::<i64>().into(),
        VariantType::FLOAT => value.to::<f64>().into(),
        VariantType::ARRAY | VariantType::DICTIONARY if depth >= DEEPEST => Value::Null,
        VariantType::ARRAY => {
            value.to::<AnyArray>().iter_shared().map(|item| json_of(&item, depth + 1)).collect()
        }
        VariantType::DICTIONARY => {
            let entries = value.to::<AnyDictionary>();
            entries.iter_shared().map(|(key, item)| (key.to_string(), json_of(&item, depth + 1))).collect()
        }
        VariantType::PACKED_STRING_ARRAY => {
            value.to::<PackedStringArray>().as_slice().iter().map(GString::to_string).collect()
        }
        _ => value.to_string().into(),
    }
}
