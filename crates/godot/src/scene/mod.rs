//! A Godot scene as a [`Level`]: its static colliders, and its things.
//!
//! A [`Scan`] walks the tree on the main thread, and shares shapes without copying them. Making the level's triangles
//! is left to [`Scan::into_level`], which any thread may call.

mod explorer;
mod properties;

use godot::classes::{Area3D, Viewport};
use rustc_hash::FxHashMap;
use setpiece_level::{Body, BodyPart, Kind, Level, Motion, NodeError, SceneNode, Shape, Skill, Triangle};

pub use self::{
    explorer::{Build, body_of, find_player, walker_of},
    properties::{is_marked, is_marked_as},
};
use crate::{
    level::{SetpieceLevel, SetpieceThing},
    shell::{prelude::*, visuals},
    world::{
        colliders::{self, Collider},
        shapes::Shapes,
        static_area,
    },
};

/// The group whose nodes, with their children, are no part of a level.
const IGNORED: &str = "setpiece_ignore";
/// The metadata in which a thing's node keeps the transform that it began with, since it may have moved by the next scan.
const HOME: &str = "_setpiece_home";

/// What a scan reads.
#[derive(Clone, Copy)]
pub enum Scope {
    /// The things, and the static colliders on these layers.
    Whole { mask: u32 },
    /// Only the things, and none that a nested `SetpieceLevel` runs.
    Things,
}

/// Where a thing's geometry comes from. Its shapes stand for its meshes, if it has any.
#[derive(Default)]
struct Geometry {
    shapes: Vec<Body>,
    meshes: Vec<Triangle>,
}

struct Entry {
    node: Gd<Node>,
    parent: Option<usize>,
    /// The index of the thing that it is part of.
    thing: Option<usize>,
    /// From where it is to where it began.
    to_home: Affine3A,
}

pub struct Scan {
    pub nodes: Vec<SceneNode>,
    /// Godot's node for each of those.
    pub ids: Vec<InstanceId>,
    solids: Vec<(usize, Body)>,
    geometry: FxHashMap<usize, Geometry>,
}

/// Finds Godot's node from the path by which a finding names it.
#[derive(Default)]
pub struct NodePaths(Vec<(String, InstanceId)>);

impl NodePaths {
    pub fn find(&self, path: &str) -> Option<Gd<Node>> {
        // A long path has lost its beginning.
        let is_it = |known: &str| path.strip_prefix('…').map_or(known == path, |end| known.ends_with(end));
        Gd::try_from_instance_id(self.0.iter().find(|(known, _)| is_it(known))?.1).ok()
    }
}

/// Notes where a thing's node begins, unless that is known.
pub fn note_home(node: &mut Node3D) {
    if !node.has_meta(HOME) {
        let transform = node.get_transform();
        node.set_meta(HOME, &transform.to_variant());
    }
}

/// A node's transform when it began.
pub fn home_of(node: &Node3D) -> Transform3D {
    if node.has_meta(HOME) { node.get_meta(HOME).try_to().unwrap_or_default() } else { node.get_transform() }
}

impl Scan {
    pub fn new(root: Gd<Node>, scope: Scope, shapes: &mut Shapes) -> Self {
        let mut entries = flatten(root, scope);
        let mut scan =
            Self { nodes: Vec::new(), ids: Vec::new(), solids: Vec::new(), geometry: FxHashMap::default() };
        for entry in &entries {
            let place = entry.node.clone().try_cast::<Node3D>().map(|node| nodes::global_transform(&node));
            let transform = entry.to_home * place.unwrap_or_default();
            let mut node = SceneNode::new(entry.node.get_name().to_string(), transform, Default::default());
            node.parent = entry.parent;
            scan.nodes.push(node);
            scan.ids.push(entry.node.instance_id());
        }
        let indices = scan.ids.iter().enumerate().map(|(index, &id)| (id, index)).collect();
        properties::fill_in(&mut scan.nodes, entries.iter().map(|entry| &entry.node), &indices);
        scan.assign_things(&mut entries, &indices);
        for (index, entry) in entries.iter().enumerate() {
            let Ok(node) = entry.node.clone().try_cast::<Node3D>() else { continue };
            match (entry.thing, scope) {
                (Some(thing), _) => scan.add_to_thing(thing, index, node, shapes),
                (None, Scope::Whole { mask }) => scan.add_solid(index, node, mask, shapes),
                (None, Scope::Things) => {}
            }
        }
        scan
    }

    /// A marked node is a thing with all that is below it, and so is a node that a `SetpieceThing` describes.
    fn assign_things(&self, entries: &mut [Entry], indices: &FxHashMap<InstanceId, usize>) {
        for index in 0..entries.len() {
            if let Ok(thing) = entries[index].node.clone().try_cast::<SetpieceThing>()
                && let Some(subject) = thing.bind().described()
                && let Some(&subject) = indices.get(&subject.instance_id())
            {
                entries[subject].thing = Some(index);
            }
        }
        for index in 0..entries.len() {
            let inherited = entries[index].parent.and_then(|parent| entries[parent].thing);
            let entry = &mut entries[index];
            entry.thing = if self.nodes[index].is_marked() { Some(index) } else { entry.thing.or(inherited) };
        }
    }

    fn add_solid(&mut self, index: usize, node: Gd<Node3D>, mask: u32, shapes: &mut Shapes) {
        if let Some(collider) = Collider::of(node)
            && collider.motion() == Motion::Static
            && collider.layers() & mask != 0
        {
            self.solids.push((index, collider.read(shapes)));
        }
    }

    fn add_to_thing(&mut self, thing: usize, index: usize, node: Gd<Node3D>, shapes: &mut Shapes) {
        let transform = self.nodes[index].transform;
        let kind = self.nodes[thing].thing_kind();
        if kind.is_none_or(Kind::is_point) {
            return;
        }
        let mut parts = Vec::new();
        if let Some(collider) = Collider::of(node.clone()) {
            parts = collider.parts(shapes);
        } else if !kind.is_some_and(Kind::is_solid) {
            parts = parts_of_region(&node, shapes);
        }
        let geometry = self.geometry.entry(thing).or_default();
        if !parts.is_empty() {
            geometry.shapes.push(Body { parts, transform, layers: 1, motion: Motion::Static });
        }
        geometry.meshes.extend(visuals::triangles_of(&node, transform));
    }

    /// The node that stands for the level: the deepest scene that holds most of what is solid.
    pub fn main_scene(&self) -> Option<Gd<Node>> {
        let mut areas = vec![0.0; self.nodes.len()];
        for (index, body) in &self.solids {
            areas[*index] += static_area(body);
        }
        for index in (0..areas.len()).rev() {
            if let Some(parent) = self.nodes[index].parent {
                areas[parent] += areas[index];
            }
        }
        let whole = *areas.first()?;
        let holders = (0..areas.len()).rev().filter(|&index| areas[index] > whole / 2.0);
        let mut holders = holders.filter_map(|index| Gd::<Node>::try_from_instance_id(self.ids[index]).ok());
        holders.find(|node| !node.get_scene_file_path().is_empty())
    }

    pub fn paths(&self) -> NodePaths {
        let mut paths: Vec<(String, InstanceId)> = Vec::new();
        for (node, &id) in self.nodes.iter().zip(&self.ids) {
            let path = node
                .parent
                .map_or_else(|| node.name.clone(), |parent| format!("{}/{}", paths[parent].0, node.name));
            paths.push((path, id));
        }
        NodePaths(paths)
    }

    pub fn has_solids(&self) -> bool {
        self.solids.iter().any(|(_, body)| !body.parts.is_empty())
    }

    /// The level, and the node of each of its things.
    pub fn into_level(mut self, skill: Skill) -> Result<(Level, Vec<InstanceId>), NodeError> {
        for (thing, geometry) in self.geometry {
            let shapes = geometry.shapes.iter().flat_map(Body::triangles);
            self.nodes[thing].triangles =
                if geometry.shapes.is_empty() { geometry.meshes } else { shapes.collect() };
        }
        let solids = self.solids.iter().map(|(node, body)| (*node, body.triangles().collect()));
        let (level, nodes_of_things) = Level::from_scene(&self.nodes, solids, skill)?;
        Ok((level, nodes_of_things.into_iter().map(|node| self.ids[node]).collect()))
    }
}

/// The shapes that mark out a region: an area's, or a thing's own box.
fn parts_of_region(node: &Gd<Node3D>, shapes: &mut Shapes) -> Vec<BodyPart> {
    let whole = |shape| BodyPart { shape, transform: Affine3A::IDENTITY };
    match_class! { node.clone(),
        area @ Area3D => colliders::parts_of_object(&area.upcast(), shapes),
        thing @ SetpieceThing => thing.bind().box_size().map(Shape::cuboid).map(whole).into_iter().collect(),
        _ => Vec::new(),
    }
}

/// Every node of the scene, each after its parent.
fn flatten(root: Gd<Node>, scope: Scope) -> Vec<Entry> {
    let mut entries: Vec<Entry> = Vec::new();
    let mut waiting = vec![(root, None::<usize>)];
    while let Some((node, parent)) = waiting.pop() {
        if parent.is_some() && is_left_out(&node, scope) {
            continue;
        }
        let mut to_home = parent.map_or(Affine3A::IDENTITY, |parent| entries[parent].to_home);
        if node.has_meta(HOME)
            && let Ok(moved) = node.clone().try_cast::<Node3D>()
            && home_of(&moved) != moved.get_transform()
        {
            let now = nodes::global_transform(&moved);
            let then = now * moved.get_transform().to_core().inverse() * home_of(&moved).to_core();
            to_home = to_home * then * now.inverse();
        }
        let children: Vec<Gd<Node>> = node.get_children().iter_shared().collect();
        waiting.extend(children.into_iter().rev().map(|child| (child, Some(entries.len()))));
        entries.push(Entry { node, parent, thing: None, to_home });
    }
    entries
}

fn is_left_out(node: &Gd<Node>, scope: Scope) -> bool {
    let is_another_world = node.clone().try_cast::<Viewport>().is_ok_and(|viewport| {
        viewport.find_world_3d()
            != node.get_parent().and_then(|parent| parent.get_viewport()?.find_world_3d())
    });
    let is_another_level = matches!(scope, Scope::Things) && nodes::child_of::<SetpieceLevel>(node).is_some();
    is_another_world || is_another_level || node.is_in_group(IGNORED) || node.is_queued_for_deletion()
}
