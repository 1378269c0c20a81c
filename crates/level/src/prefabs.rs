//! Names that repeat, because a prefab has been placed more than once. Each resolves within its instance.

use std::{borrow::Cow, iter::successors};

use rustc_hash::{FxHashMap, FxHashSet};
use serde_json::Value;

use crate::SceneNode;

/// The properties that name other nodes.
const REFERENCES: [&str; 4] = ["target", "kills", "reveals", "path"];

/// The nodes, with a name of its own for each one that a reference has to tell from its namesakes.
pub fn told_apart(nodes: &[SceneNode]) -> Cow<'_, [SceneNode]> {
    let mut namesakes = FxHashMap::<&str, Vec<usize>>::default();
    for (index, node) in nodes.iter().enumerate() {
        namesakes.entry(&node.name).or_default().push(index);
    }
    namesakes.retain(|_, holders| holders.len() > 1);
    let marked = || nodes.iter().enumerate().filter(|(_, node)| node.is_marked());

    let mut ambiguous = FxHashSet::default();
    for (index, node) in marked() {
        for name in REFERENCES.iter().flat_map(|key| node.list(key)) {
            if let Some((&name, holders)) = namesakes.get_key_value(name.as_str())
                && nearest(nodes, index, holders).len() < holders.len()
            {
                ambiguous.insert(name);
            }
        }
    }
    if ambiguous.is_empty() {
        return Cow::Borrowed(nodes);
    }

    let unique_name = |index: usize| format!("{} #{index}", nodes[index].name);
    let mut renamed = nodes.to_vec();
    for (index, node) in marked() {
        for key in REFERENCES.into_iter().filter(|key| node.extras.get(key).is_some()) {
            let mut names = Vec::new();
            for name in node.list(key) {
                if ambiguous.contains(name.as_str()) {
                    names.extend(
                        nearest(nodes, index, &namesakes[name.as_str()]).into_iter().map(unique_name),
                    );
                } else {
                    names.push(name);
                }
            }
            renamed[index].extras[key] = Value::from(names);
        }
    }
    for &index in ambiguous.iter().flat_map(|name| &namesakes[name]) {
        renamed[index].name = unique_name(index);
        // People, and the audit's rules, still know it by the name that it was given.
        if let Some(properties) = renamed[index].extras.as_object_mut() {
            for key in ["name", "class"] {
                properties.entry(key).or_insert_with(|| nodes[index].name.as_str().into());
            }
        }
    }
    Cow::Owned(renamed)
}

/// Those of some nodes that are in the smallest branch which holds another node and any of them.
fn nearest(nodes: &[SceneNode], from: usize, candidates: &[usize]) -> Vec<usize> {
    let lineage =
        |node: usize| successors(Some(node), |&child| nodes[child].parent.filter(|&parent| parent < child));
    for branch in lineage(from) {
        let is_within =
            |&candidate: &usize| candidate != from && lineage(candidate).any(|node| node == branch);
        let within: Vec<usize> = candidates.iter().copied().filter(is_within).collect();
        if !within.is_empty() {
            return within;
        }
    }
    candidates.to_vec()
}
