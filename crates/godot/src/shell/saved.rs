//! A node's state as a `Dictionary`, for the game's own save.
//!
//! The dictionary has the node's `class`, the format's `version`, and the `state` as a string of JSON. A string comes
//! back whole from `JSON`, `ConfigFile` and `store_var` alike, where a 64-bit seed or a vector would not.

use godot::prelude::*;
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use setpiece::world::SurfaceId;
use setpiece_level::{Mirror, Motion};

use super::{nodes, settings};

const VERSION: u32 = 1;

pub fn save(node: &Node, state: &impl Serialize) -> VarDictionary {
    let mut saved = VarDictionary::new();
    saved.set("class", &node.get_class());
    saved.set("version", VERSION);
    match serde_json::to_string(state) {
        Ok(json) => saved.set("state", &GString::from(&json)),
        Err(error) => settings::report(node, &format!("its state cannot be saved: {error}")),
    }
    saved
}

/// None, with an error printed, for a dictionary that this node cannot read.
pub fn load<T: DeserializeOwned>(node: &Node, saved: &VarDictionary) -> Option<T> {
    read(node, saved).inspect_err(|cause| settings::report(node, &format!("nothing is loaded: {cause}"))).ok()
}

/// The same for a state that has a place in the world, which a node outside the tree cannot be given.
pub fn load_in_tree<T: DeserializeOwned>(node: &Node, saved: &VarDictionary) -> Option<T> {
    if !node.is_inside_tree() {
        settings::report(node, "nothing is loaded: add the node to the tree first");
        return None;
    }
    load(node, saved)
}

fn read<T: DeserializeOwned>(node: &Node, saved: &VarDictionary) -> Result<T, String> {
    let entry = |key: &str| match saved.get(key) {
        Some(value) => Ok(value.to_string()),
        None => Err(format!("the dictionary has no `{key}`, so it did not come from `save_state`")),
    };
    let class = entry("class")?;
    if class != node.get_class().to_string() {
        return Err(format!("the state is that of a {class}"));
    }
    // JSON gives every number back as a float.
    let version = entry("version")?;
    if !version.parse().is_ok_and(|version: f64| version <= VERSION.into()) {
        return Err(format!("the state has version {version}, and this release reads up to {VERSION}"));
    }
    serde_json::from_str(&entry("state")?).map_err(|error| format!("the state is damaged: {error}"))
}

/// A state that remembers bodies. Their ids last only for one run, so each is saved as its node's path.
#[derive(Serialize, Deserialize)]
pub struct Linked<T> {
    state: T,
    /// In the order of the state's surfaces. Static scenery has none.
    paths: Vec<Option<String>>,
}

impl<T> Linked<T> {
    pub fn new(mut state: T, surfaces: fn(&mut T) -> Vec<&mut SurfaceId>, mirror: Option<&Mirror>) -> Self {
        let mut paths = Vec::new();
        for surface in surfaces(&mut state) {
            let body = mirror.and_then(|mirror| mirror.body(*surface));
            let is_scenery = body.is_some_and(|body| body.motion == Motion::Static)
                && !mirror.is_some_and(|mirror| mirror.is_unsettled(*surface));
            let node = nodes::node_of(*surface).filter(|node| node.is_inside_tree() && !is_scenery);
            paths.push(node.map(|node| node.get_path().to_string()));
            *surface = SurfaceId::SCENERY;
        }
        Self { state, paths }
    }

    pub fn resolve(mut self, surfaces: fn(&mut T) -> Vec<&mut SurfaceId>, beside: &Node) -> T {
        for (surface, path) in surfaces(&mut self.state).into_iter().zip(&self.paths) {
            if let Some(path) = path
                && beside.is_inside_tree()
                && let Some(node) = beside.get_node_or_null(path)
            {
                *surface = nodes::surface_of(node.instance_id());
            }
        }
        self.state
    }
}
