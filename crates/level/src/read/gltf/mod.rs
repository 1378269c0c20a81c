//! glTF and GLB: walks the default scene, and places every mesh and thing in the world.

pub mod document;
pub mod glb;
mod meshopt;
mod names;
mod outline;
mod physics;
mod ruled;
pub mod schema;
mod skin;

use std::{collections::BTreeMap, path::Path};

use glam::{Affine3A, Quat, Vec3};
use rustc_hash::FxHashSet;
use serde_json::Value;

pub use self::outline::outline;
use self::{
    document::{Document, item},
    names::Use,
    physics::Body,
};
use super::{ReadOptions, in_range, stand_in_colour};
use crate::{
    Level, SceneNode, Shear, Triangle,
    error::Flaw,
    limits,
    setup::classes::{Classes, Role, class_extra, unknown_class},
};

/// Axes this far from square, in radians, are a shear that shows.
const SHEAR: f32 = 0.01;
/// The most primitives, and triangles, that room is made for on the file's word.
const FORESEEN: usize = 1 << 20;
/// Parts of the names of the extensions that are read, and of those that change no geometry.
const KNOWN: [&str; 9] = [
    "OMI_physics_",
    "KHR_physics_",
    "KHR_implicit_shapes",
    "_meshopt_compression",
    "_mesh_quantization",
    "_mesh_gpu_instancing",
    "_texture_",
    "_materials_",
    "_lights_",
];

/// What a node takes from its ancestors.
#[derive(Clone, Copy)]
struct Inherited {
    transform: Affine3A,
    /// The entry of the nearest marked ancestor, which owns the meshes below it.
    owner: Option<usize>,
    /// What the rules make of the nearest ancestor that they name, unless a marked node is nearer.
    role: Option<Role>,
    navmesh: bool,
    /// The entry of the node that passes this on, which is the parent of those that take it.
    parent: Option<usize>,
    /// Whether it is part of a physics body, whose shapes stand for its meshes, and whether that is pushed about.
    is_in_body: bool,
    is_loose: bool,
    /// The nearest ancestor with an uneven scale.
    stretched: Option<usize>,
}

pub fn read(bytes: &[u8], path: &Path, options: ReadOptions, classes: &Classes) -> Result<Level, Flaw> {
    let (scale, skill) = (options.scale.unwrap_or(1.0), options.skill);
    let mut document = Document::parse(bytes, path)?;
    document.reads_outside = options.reads_outside;
    let root = &document.root;
    let tops = if root.scenes.is_empty() {
        let children = FxHashSet::from_iter(root.nodes.iter().flat_map(|node| &node.children));
        (0..root.nodes.len()).filter(|index| !children.contains(index)).collect()
    } else {
        item(&root.scenes, root.scene.unwrap_or(0), "scene")?.nodes.clone()
    };
    let transform = options.up.to_world() * Affine3A::from_scale(Vec3::splat(scale));
    let world = Inherited {
        transform,
        owner: None,
        role: None,
        navmesh: false,
        parent: None,
        is_in_body: false,
        is_loose: false,
        stretched: None,
    };
    let mut pending: Vec<_> = tops.into_iter().rev().map(|index| (index, world)).collect();
    let mut scene = Scene {
        document: &document,
        classes,
        unknown: BTreeMap::new(),
        level: Level { skill, ..Level::default() },
        nodes: Vec::new(),
        placed: 0,
        places: vec![transform; root.nodes.len()],
        uses: names::uses(&root.nodes),
        has_colliders: false,
        shaped: FxHashSet::default(),
    };
    scene.level.sources.world_to_file = options.up.world_to_file(scale);
    let place = |index: usize| format!("node {index} {:?}", root.nodes[index].name);
    let (mut visited, mut order) = (vec![false; root.nodes.len()], Vec::new());
    while let Some((index, from)) = pending.pop() {
        let node = item(&root.nodes, index, "node")?;
        if std::mem::replace(&mut visited[index], true) {
            return Err(Flaw::new("it has two parents, or is its own ancestor").at(place(index)));
        }
        if scene.uses[index] == Use::Dropped {
            continue;
        }
        let passed = scene.visit(index, from).map_err(|flaw| flaw.at(place(index)))?;
        order.push((index, passed));
        pending.extend(node.children.iter().rev().map(|&child| (child, passed)));
    }
    scene.has_colliders = !scene.level.triangles.is_empty();
    // Growing the list would hold much of it twice.
    let meshes = order.iter().filter_map(|&(index, _)| root.meshes.get(root.nodes[index].mesh?));
    let promised =
        meshes.flat_map(|mesh| &mesh.primitives).take(FORESEEN).map(|primitive| document.promised(primitive));
    scene.level.triangles.reserve_exact(promised.fold(0, usize::saturating_add).min(FORESEEN));
    // A skin's joints may come after its mesh.
    for (index, passed) in order {
        scene.place_mesh(index, passed).map_err(|flaw| flaw.at(place(index)))?;
    }
    let Scene { mut level, mut nodes, unknown, .. } = scene;
    for (class, (first, count)) in unknown {
        level.warnings.push(format!("node {first:?}: {}", unknown_class(&class, count, "meshes")));
    }
    // A node's own up is the file's too, and a thing turns about its Y.
    for node in &mut nodes {
        node.transform *= options.up.to_world().inverse();
    }
    for name in root.extensions_required.iter().filter(|name| !KNOWN.iter().any(|part| name.contains(part))) {
        level.warnings.push(format!("it requires {name}, which is not read, so its geometry may be wrong"));
    }
    limits::THINGS.check(nodes.iter().filter(|node| node.is_marked()).count()).map_err(Flaw::new)?;
    level
        .add_things(&nodes, scale)
        .map_err(|error| Flaw::new(error.cause).at(format!("node {:?}", error.node)))?;
    Ok(level)
}

struct Scene<'a> {
    document: &'a Document<'a>,
    classes: &'a Classes,
    /// For each class that the rules lack, the name of its first node, and how many nodes have it.
    unknown: BTreeMap<String, (String, usize)>,
    level: Level,
    nodes: Vec<SceneNode>,
    placed: usize,
    /// Where each of the file's nodes is.
    places: Vec<Affine3A>,
    uses: Vec<Use>,
    /// Whether collision shapes, and not meshes, say what the fixed world is.
    has_colliders: bool,
    /// The entries of the marked nodes that have collision shapes.
    shaped: FxHashSet<usize>,
}

/// The list that some triangles go to.
#[derive(Clone, Copy)]
enum Layer {
    Solid,
    Scenery,
    Navmesh,
    /// That of the marked node with this entry.
    Thing(usize),
}

impl Scene<'_> {
    fn visit(&mut self, index: usize, from: Inherited) -> Result<Inherited, Flaw> {
        let node = &self.document.root.nodes[index];
        let local = node.local();
        let transform = from.transform * local;
        let position = in_range(transform.translation.into()).map_err(Flaw::new)?;
        let angle = shear(&transform);
        if let Some(ancestor) =
            from.stretched.filter(|_| angle > SHEAR && angle > shear(&from.transform) + SHEAR)
        {
            let [node, ancestor] = [index, ancestor].map(|index| self.name(index));
            self.level.shears.push(Shear { node, ancestor, position, angle });
        }
        let lengths = Vec3::from_array(axes(&local).map(Vec3::length));
        let mut entry = SceneNode::new(self.name(index), transform, extras_of(&self.document.root, node));
        entry.parent = from.parent;
        let role = self.apply_rules(node, &mut entry, from.role);
        let owner = match role {
            _ if entry.is_marked() => Some(self.nodes.len()),
            Some(Role::Solid | Role::Scenery | Role::Ignored) => None,
            Some(Role::Thing(_)) | None => from.owner,
        };
        let body = physics::body(self.document, index)?;
        let passed = Inherited {
            transform,
            owner,
            role,
            navmesh: from.navmesh || self.uses[index] == Use::Navmesh,
            parent: Some(self.nodes.len()),
            is_in_body: from.is_in_body || matches!(body, Body::Fixed | Body::Collider(_)),
            is_loose: from.is_loose || matches!(body, Body::Loose),
            stretched: if lengths.max_element() > lengths.min_element() * 1.001 {
                Some(index)
            } else {
                from.stretched
            },
        };
        self.nodes.push(entry);
        self.places[index] = transform;
        self.place_body(index, body, passed)?;
        Ok(passed)
    }

    /// Marks a node that the rules make a thing of, and gives the role that it passes on to its children.
    fn apply_rules(
        &mut self,
        node: &schema::Node,
        entry: &mut SceneNode,
        inherited: Option<Role>,
    ) -> Option<Role> {
        if entry.is_marked() {
            return Role::named(&entry.kind()).filter(|role| matches!(role, Role::Thing(_)));
        }
        let Some((class, rule)) = self.classes.of_node(&node.name, &entry.extras) else {
            if let (Some(class), None) = (class_extra(&entry.extras), inherited) {
                let (_, count) = self.unknown.entry(class.into()).or_insert_with(|| (entry.name.clone(), 0));
                *count += 1;
            }
            return inherited;
        };
        let is_part_of_its_parent = inherited == Some(rule.role) || inherited == Some(Role::Ignored);
        if is_part_of_its_parent || ruled::is_folder(node, rule, &self.document.root.nodes, self.classes) {
            return inherited;
        }
        if let Role::Thing(kind) = rule.role {
            let class = class.to_owned();
            rule.mark(kind, &class, &mut entry.extras);
        }
        Some(rule.role)
    }

    fn place_body(&mut self, index: usize, body: Body, to: Inherited) -> Result<(), Flaw> {
        let (shape, layer, colour) = match (body, to.owner) {
            _ if matches!(to.role, Some(Role::Scenery | Role::Ignored)) => return Ok(()),
            (Body::Collider(shape), None) if !to.is_loose => (shape, Layer::Solid, Some(stand_in_colour(""))),
            (Body::Collider(shape), Some(owner)) => (shape, Layer::Thing(owner), Some(stand_in_colour(""))),
            (Body::Trigger(shape), Some(owner)) if !self.is_solid_thing(owner) => {
                (shape, Layer::Thing(owner), None)
            }
            (Body::LostTrigger, Some(_)) => {
                let name = self.name(index);
                self.level.warnings.push(format!(
                    "node {name:?}: the file does not say which shape this area has; give it a mesh of that size"
                ));
                return Ok(());
            }
            _ => return Ok(()),
        };
        self.shaped.extend(to.owner);
        let triangles = shape.into_iter().map(|corners| Triangle { corners, two_sided: false, colour });
        let first = self.level.triangles.len();
        self.place(triangles, to.transform, layer)?;
        self.note_source(first, to, false);
        Ok(())
    }

    /// Notes the node that the level's triangles from `first` on have come from.
    fn note_source(&mut self, first: usize, node: Inherited, is_see_through: bool) {
        if let Some(entry) = node.parent {
            self.level.sources.add_triangles(first..self.level.triangles.len(), entry, None, is_see_through);
        }
    }

    /// Whether a marked node is a door or the like, whose areas are no part of its body.
    fn is_solid_thing(&self, entry: usize) -> bool {
        ["door", "lift", "train", "wall"].contains(&self.nodes[entry].kind().as_str())
    }

    /// Where a node's mesh goes. None when a collision shape or a simpler mesh stands for it.
    fn layer_of_mesh(&self, index: usize, to: Inherited) -> Option<Layer> {
        match to.owner {
            _ if self.uses[index] == Use::StoodInFor => None,
            Some(owner) if self.shaped.contains(&owner) => None,
            Some(owner) => Some(Layer::Thing(owner)),
            None if to.role == Some(Role::Ignored) => None,
            None if to.role == Some(Role::Scenery) => Some(Layer::Scenery),
            None if to.role == Some(Role::Solid) && !to.is_in_body => Some(Layer::Solid),
            None if to.navmesh => Some(Layer::Navmesh),
            None if to.is_loose => Some(Layer::Scenery),
            None if !self.has_colliders => Some(Layer::Solid),
            None if to.is_in_body => None,
            None => Some(Layer::Scenery),
        }
    }

    fn name(&self, index: usize) -> String {
        let name = &self.document.root.nodes[index].name;
        if name.is_empty() { format!("node {index}") } else { name.clone() }
    }

    /// Its morph targets are applied by the node's weights, or else by its own.
    fn place_mesh(&mut self, index: usize, to: Inherited) -> Result<(), Flaw> {
        let document = self.document;
        let node = &document.root.nodes[index];
        let (Some(mesh), Some(layer)) = (node.mesh, self.layer_of_mesh(index, to)) else { return Ok(()) };
        let (mesh, instances) = (item(&document.root.meshes, mesh, "mesh")?, self.instances(node)?);
        let skin = node.skin.map(|index| item(&document.root.skins, index, "skin")).transpose()?;
        let weights = node.weights.as_ref().unwrap_or(&mesh.weights);
        for primitive in &mesh.primitives {
            let (mut positions, mut indices) = document.triangles(primitive)?;
            if indices.is_empty() {
                continue;
            }
            for (target, &weight) in primitive.targets.iter().zip(weights) {
                let Some(&moves) = target.get("POSITION").filter(|_| weight != 0.0) else { continue };
                positions.iter_mut().zip(document.points(moves)?).for_each(|(at, by)| *at += by * weight);
            }
            let mut base = to.transform;
            if let Some(skin) = skin
                && let Some(posed) = skin::pose(document, skin, primitive, &self.places, &positions)?
            {
                // The node no longer places it, and still says which way it is wound.
                if base.matrix3.determinant() < 0.0 {
                    indices.iter_mut().for_each(|corners| corners.swap(1, 2));
                }
                (positions, base) = (posed, Affine3A::IDENTITY);
            }
            limits::TRIANGLES.check(indices.len()).map_err(Flaw::new)?;
            let material = primitive.material.and_then(|index| document.root.materials.get(index));
            let two_sided = material.is_some_and(|material| material.double_sided);
            let is_see_through = material
                .is_some_and(|material| matches!(material.alpha_mode.as_str(), Some("MASK" | "BLEND")));
            let colour = Some(material.map_or(stand_in_colour(""), colour));
            let corners = indices.iter().map(|triangle| triangle.map(|i| positions[i as usize]));
            let triangles = corners.map(|corners| Triangle { corners, two_sided, colour });
            for &instance in &instances {
                let first = self.level.triangles.len();
                self.place(triangles.clone(), base * instance, layer)?;
                self.note_source(first, to, is_see_through);
            }
        }
        Ok(())
    }

    fn instances(&self, node: &schema::Node) -> Result<Vec<Affine3A>, Flaw> {
        let Some(instancing) = &node.extensions.instancing else { return Ok(vec![Affine3A::IDENTITY]) };
        let accessor = |name: &str| instancing.attributes.get(name).copied();
        let points = |name: &str| accessor(name).map_or(Ok(Vec::new()), |a| self.document.points(a));
        let (places, scales) = (points("TRANSLATION")?, points("SCALE")?);
        let turns = accessor("ROTATION").map_or(Ok(Vec::new()), |a| self.document.accessor::<4>(a))?;
        let instance = |i: usize| {
            Affine3A::from_scale_rotation_translation(
                scales.get(i).copied().unwrap_or(Vec3::ONE),
                turns.get(i).map_or(Quat::IDENTITY, |turn| schema::rotation(turn.map(|x| x as f32))),
                places.get(i).copied().unwrap_or_default(),
            )
        };
        // With none of the three attributes, every instance is where the node is.
        let count = places.len().max(scales.len()).max(turns.len()).max(1);
        limits::INSTANCES.check(count).map_err(Flaw::new)?;
        Ok((0..count).map(instance).collect())
    }

    fn place(
        &mut self,
        triangles: impl ExactSizeIterator<Item = Triangle>,
        transform: Affine3A,
        layer: Layer,
    ) -> Result<(), Flaw> {
        self.placed += triangles.len();
        limits::TRIANGLES.check(self.placed).map_err(Flaw::new)?;
        let list = match layer {
            Layer::Solid => &mut self.level.triangles,
            Layer::Scenery => &mut self.level.scenery,
            Layer::Navmesh => &mut self.level.navmesh,
            Layer::Thing(entry) => &mut self.nodes[entry].triangles,
        };
        for triangle in triangles {
            let placed = triangle.transformed(transform);
            placed
                .corners
                .into_iter()
                .try_for_each(|corner| in_range(corner).map(drop))
                .map_err(Flaw::new)?;
            list.push(placed);
        }
        Ok(())
    }
}

/// A node's properties, and those of its mesh that it does not set itself.
fn extras_of(root: &schema::Root, node: &schema::Node) -> Value {
    let mesh = node.mesh.and_then(|mesh| root.meshes.get(mesh));
    let sources = mesh.map(|mesh| &mesh.extras).into_iter().chain([&node.extras]);
    Value::Object(
        sources
            .filter_map(Value::as_object)
            .flatten()
            .map(|(key, value)| (key.clone(), value.clone()))
            .collect(),
    )
}

fn axes(transform: &Affine3A) -> [Vec3; 3] {
    transform.matrix3.to_cols_array_2d().map(Vec3::from)
}

/// How far a transform's axes are from square, in radians.
fn shear(transform: &Affine3A) -> f32 {
    let [x, y, z] = axes(transform).map(Vec3::normalize_or_zero);
    Vec3::new(x.dot(y), y.dot(z), z.dot(x)).abs().max_element().min(1.0).asin()
}

fn colour(material: &schema::Material) -> [u8; 3] {
    let pbr = &material.pbr_metallic_roughness;
    match pbr.base_color_factor[..] {
        [red, green, blue, ..] if pbr.base_color_texture.is_null() => {
            [red, green, blue].map(|linear| (linear.powf(1.0 / 2.2) * 255.0) as u8)
        }
        _ => stand_in_colour(&material.name),
    }
}
