//! What the importers of game engines take a node's name to mean.

use rustc_hash::FxHashSet;

use super::schema::Node;

/// What a name makes of a node and its mesh.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Use {
    Plain,
    /// It is left out, with all that is under it.
    Dropped,
    /// A simpler mesh is collided with in its place.
    StoodInFor,
    Navmesh,
}

/// Unreal's collision meshes are named for the mesh that they stand in for: `UCX_Crate_01`.
const COLLISION_PREFIXES: [&str; 4] = ["ucx_", "ubx_", "ucp_", "usp_"];

/// The use of each node.
pub fn uses(nodes: &[Node]) -> Vec<Use> {
    let names: Vec<String> = nodes.iter().map(|node| node.name.to_lowercase()).collect();
    let all: FxHashSet<&str> = names.iter().map(String::as_str).collect();
    let mut stood_in_for = FxHashSet::default();
    let mut finest = FxHashSet::default();
    for name in &names {
        if let Some(mesh) = COLLISION_PREFIXES.iter().find_map(|prefix| name.strip_prefix(prefix)) {
            // The number at the end counts the collision meshes, unless it is part of the mesh's own name.
            let counted = unnumbered(mesh).strip_suffix('_').filter(|_| !all.contains(mesh));
            stood_in_for.insert(counted.unwrap_or(mesh));
        }
        finest.extend(without_copy_number(name).strip_suffix("_lod0"));
    }
    let use_of = |name: &String| {
        let bare = without_copy_number(name);
        let is_coarser = unnumbered(bare).strip_suffix("_lod").is_some_and(|mesh| finest.contains(mesh))
            && !bare.ends_with("_lod0");
        if is_coarser || has_godot_suffix(bare, "noimp") || has_godot_suffix(bare, "occonly") {
            Use::Dropped
        } else if name.starts_with("navmesh") || bare.ends_with("-navmesh") {
            Use::Navmesh
        } else if stood_in_for.contains(name.as_str()) {
            Use::StoodInFor
        } else {
            Use::Plain
        }
    };
    names.iter().map(use_of).collect()
}

fn has_godot_suffix(name: &str, suffix: &str) -> bool {
    unnumbered(name).strip_suffix(suffix).is_some_and(|rest| rest.ends_with(['-', '_', '$']))
}

fn unnumbered(name: &str) -> &str {
    name.trim_end_matches(|character: char| character.is_ascii_digit())
}

/// Blender names a copy `Crate.001`.
fn without_copy_number(name: &str) -> &str {
    unnumbered(name).strip_suffix('.').unwrap_or(name)
}
