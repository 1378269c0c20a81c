//! glTF and GLB: walks the default scene, and places every mesh and thing in the world.

pub mod document;
mod meshopt;
pub mod schema;

use std::path::Path;

use glam::{Affine3A, Mat4, Quat, Vec3, Vec4};

use self::document::{Document, item};
use super::{in_range, stand_in_colour};
use crate::{Level, SceneNode, Shear, Triangle, error::Flaw, limits};

/// Axes this far from square, in radians, are a shear that shows.
const SHEAR: f32 = 0.01;

/// What a node takes from its ancestors.
#[derive(Clone, Copy)]
struct Inherited {
    transform: Affine3A,
    /// The entry of the nearest marked ancestor, which owns the meshes below it.
    owner: Option<usize>,
    navmesh: bool,
    /// The nearest ancestor with an uneven scale.
    stretched: Option<usize>,
}

pub fn read(bytes: &[u8], path: &Path, scale: f32) -> Result<Level, Flaw> {
    let document = Document::parse(bytes, path)?;
    let root = &document.root;
    let tops = if root.scenes.is_empty() {
        let children = rustc_hash::FxHashSet::from_iter(root.nodes.iter().flat_map(|node| &node.children));
        (0..root.nodes.len()).filter(|index| !children.contains(index)).collect()
    } else {
        item(&root.scenes, root.scene.unwrap_or(0), "scene")?.nodes.clone()
    };
    let transform = Affine3A::from_scale(Vec3::splat(scale));
    let world = Inherited { transform, owner: None, navmesh: false, stretched: None };
    let mut pending: Vec<_> = tops.into_iter().rev().map(|index| (index, world)).collect();
    let mut scene = Scene {
        document: &document,
        level: Level::default(),
        nodes: Vec::new(),
        placed: 0,
        world: transform,
    };
    let mut visited = vec![false; root.nodes.len()];
    while let Some((index, from)) = pending.pop() {
        let node = item(&root.nodes, index, "node")?;
        let place = || format!("node {index} {:?}", node.name);
        if std::mem::replace(&mut visited[index], true) {
            return Err(Flaw::new("it has two parents, or is its own ancestor").at(place()));
        }
        let passed = scene.visit(index, from).map_err(|flaw| flaw.at(place()))?;
        pending.extend(node.children.iter().rev().map(|&child| (child, passed)));
    }
    let Scene { mut level, nodes, .. } = scene;
    limits::THINGS.check(nodes.iter().filter(|node| node.is_marked()).count()).map_err(Flaw::new)?;
    level
        .add_things(&nodes, scale)
        .map_err(|error| Flaw::new(error.cause).at(format!("node {:?}", error.node)))?;
    Ok(level)
}

struct Scene<'a> {
    document: &'a Document<'a>,
    level: Level,
    nodes: Vec<SceneNode>,
    placed: usize,
    /// From the file's units to metres.
    world: Affine3A,
}

impl Scene<'_> {
    fn visit(&mut self, index: usize, from: Inherited) -> Result<Inherited, Flaw> {
        let node = &self.document.root.nodes[index];
        let local = match node.matrix {
            Some(matrix) => Affine3A::from_mat4(Mat4::from_cols_array(&matrix)),
            None => Affine3A::from_scale_rotation_translation(
                node.scale.map_or(Vec3::ONE, Vec3::from),
                rotation(node.rotation.unwrap_or_default()),
                node.translation.into(),
            ),
        };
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
        let entry = SceneNode::new(self.name(index), transform, node.extras.clone());
        let passed = Inherited {
            transform,
            owner: if entry.is_marked() { Some(self.nodes.len()) } else { from.owner },
            navmesh: from.navmesh || node.name.to_lowercase().starts_with("navmesh"),
            stretched: if lengths.max_element() > lengths.min_element() * 1.001 {
                Some(index)
            } else {
                from.stretched
            },
        };
        self.nodes.push(entry);
        if let Some(mesh) = node.mesh {
            // A skinned mesh is stored in its bind pose, already in the world.
            let base = if node.skin.is_some() { self.world } else { transform };
            let triangles = self.mesh(mesh, node.weights.as_deref())?;
            for instance in self.instances(node)? {
                self.place(&triangles, base * instance, passed)?;
            }
        }
        Ok(passed)
    }

    fn name(&self, index: usize) -> String {
        let name = &self.document.root.nodes[index].name;
        if name.is_empty() { format!("node {index}") } else { name.clone() }
    }

    /// Its morph targets are applied, by the node's weights or else its own.
    fn mesh(&self, index: usize, weights: Option<&[f32]>) -> Result<Vec<Triangle>, Flaw> {
        let root = &self.document.root;
        let (mesh, mut all) = (item(&root.meshes, index, "mesh")?, Vec::new());
        for primitive in &mesh.primitives {
            let (mut positions, triangles) = self.document.triangles(primitive)?;
            for (target, &weight) in primitive.targets.iter().zip(weights.unwrap_or(&mesh.weights)) {
                let Some(&moves) = target.get("POSITION").filter(|_| weight != 0.0) else { continue };
                positions
                    .iter_mut()
                    .zip(self.document.points(moves)?)
                    .for_each(|(at, by)| *at += by * weight);
            }
            limits::TRIANGLES.check(all.len() + triangles.len()).map_err(Flaw::new)?;
            let material = primitive.material.and_then(|index| root.materials.get(index));
            let two_sided = material.is_some_and(|material| material.double_sided);
            let colour = Some(material.map_or(stand_in_colour(""), colour));
            let corners = triangles.iter().map(|triangle| triangle.map(|i| positions[i as usize]));
            all.extend(corners.map(|corners| Triangle { corners, two_sided, colour }));
        }
        Ok(all)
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
                turns.get(i).map_or(Quat::IDENTITY, |turn| rotation(turn.map(|x| x as f32))),
                places.get(i).copied().unwrap_or_default(),
            )
        };
        let count = places.len().max(scales.len()).max(turns.len());
        limits::INSTANCES.check(count).map_err(Flaw::new)?;
        Ok((0..count).map(instance).collect())
    }

    fn place(&mut self, triangles: &[Triangle], transform: Affine3A, to: Inherited) -> Result<(), Flaw> {
        self.placed += triangles.len();
        limits::TRIANGLES.check(self.placed).map_err(Flaw::new)?;
        let list = match to.owner {
            Some(owner) => &mut self.nodes[owner].triangles,
            None if to.navmesh => &mut self.level.navmesh,
            None => &mut self.level.triangles,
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

fn rotation(numbers: [f32; 4]) -> Quat {
    Quat::from_vec4(Vec4::from(numbers).normalize_or(Vec4::W))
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
