//! Collision shapes, as Godot writes them (`OMI_physics_body`) and as Khronos does (`KHR_physics_rigid_bodies`).

use std::f32::consts::{FRAC_PI_2, TAU};

use glam::Vec3;
use serde_json::Value;

use super::{
    document::{Document, item},
    schema::{Node, Root},
};
use crate::{
    Bounds,
    collision::hull::{Hull, hull},
    error::Flaw,
};

/// The sides of a round shape, and the rings on each of its caps.
const SIDES: u32 = 16;
const RINGS: u32 = 4;
/// Half the side of a plane that has no size, in the file's units.
const ENDLESS: f32 = 1000.0;

/// What a node's physics makes of it.
pub enum Body {
    /// Nothing.
    None,
    /// A body with no shape of its own, whose children may have some.
    Fixed,
    /// One that is pushed about, and so bars no way.
    Loose,
    /// Triangles in the node's frame that are collided with.
    Collider(Vec<[Vec3; 3]>),
    /// The same, of a region that is not solid.
    Trigger(Vec<[Vec3; 3]>),
    /// A trigger whose shape the file does not tell.
    LostTrigger,
}

pub fn body(document: &Document, index: usize) -> Result<Body, Flaw> {
    let node = &document.root.nodes[index];
    let body = extension(node);
    if is_loose(node) {
        return Ok(Body::Loose);
    }
    if let Some(triangles) = geometry(document, node, &body["collider"])? {
        return Ok(Body::Collider(triangles));
    }
    if let Some(triangles) = geometry(document, node, &body["trigger"])? {
        return Ok(Body::Trigger(triangles));
    }
    if body.get("trigger") == Some(&Value::Null) {
        return match forgotten_shape(&document.root, index) {
            Some(shape) => Ok(Body::Trigger(implicit(document, node, shape)?)),
            None => Ok(Body::LostTrigger),
        };
    }
    Ok(if body["motion"].is_object() { Body::Fixed } else { Body::None })
}

fn extension(node: &Node) -> &Value {
    if node.extensions.khr_body.is_null() { &node.extensions.omi_body } else { &node.extensions.khr_body }
}

fn is_loose(node: &Node) -> bool {
    let khr = &node.extensions.khr_body["motion"];
    node.extensions.omi_body["motion"]["type"] == "dynamic" || (khr.is_object() && khr["isKinematic"] != true)
}

fn index_of(value: &Value) -> Option<usize> {
    value.as_u64().map(|index| index as usize)
}

/// Godot 4.6 writes the shape of an area, and `null` where its index should be. It writes each distinct shape once, in
/// the order of the nodes. So the shapes that no node names are the areas', when there are as many of each.
fn forgotten_shape(root: &Root, index: usize) -> Option<usize> {
    let count = root.extensions["OMI_physics_shape"]["shapes"].as_array()?.len();
    let mut is_named = vec![false; count];
    let mut areas = Vec::new();
    for (index, body) in root.nodes.iter().map(extension).enumerate() {
        for shape in ["collider", "trigger"].iter().filter_map(|part| index_of(&body[part]["shape"])) {
            *is_named.get_mut(shape)? = true;
        }
        if body.get("trigger") == Some(&Value::Null) {
            areas.push(index);
        }
    }
    let unnamed: Vec<usize> = (0..count).filter(|&shape| !is_named[shape]).collect();
    let place = areas.iter().position(|&area| area == index)?;
    (unnamed.len() == areas.len()).then(|| unnamed[place])
}

/// The triangles of a node's collider or trigger, if it has a shape.
fn geometry(document: &Document, node: &Node, part: &Value) -> Result<Option<Vec<[Vec3; 3]>>, Flaw> {
    let geometry = part.get("geometry").unwrap_or(part);
    if let Some(shape) = index_of(&geometry["shape"]) {
        return implicit(document, node, shape).map(Some);
    }
    let mesh = match index_of(&geometry["node"]) {
        Some(other) => item(&document.root.nodes, other, "node")?.mesh,
        None => index_of(&geometry["mesh"]),
    };
    mesh.map(|mesh| of_mesh(document, mesh, geometry["convexHull"] == true)).transpose()
}

fn of_mesh(document: &Document, mesh: usize, is_convex: bool) -> Result<Vec<[Vec3; 3]>, Flaw> {
    let mut triangles = Vec::new();
    for primitive in &item(&document.root.meshes, mesh, "mesh")?.primitives {
        let (positions, indices) = document.triangles(primitive)?;
        triangles.extend(indices.iter().map(|corners| corners.map(|corner| positions[corner as usize])));
    }
    if is_convex { around(triangles.as_flattened()) } else { Ok(triangles) }
}

/// One of the file's list of shapes.
fn implicit(document: &Document, node: &Node, index: usize) -> Result<Vec<[Vec3; 3]>, Flaw> {
    let list = if node.extensions.khr_body.is_null() { "OMI_physics_shape" } else { "KHR_implicit_shapes" };
    let shapes = document.root.extensions[list]["shapes"].as_array().map_or(&[][..], Vec::as_slice);
    let shape = item(shapes, index, "collision shape")?;
    let kind = shape["type"].as_str().unwrap_or_default();
    let fields = &shape[kind];
    let number = |value: &Value, usual: f32| value.as_f64().map_or(usual, |number| number as f32);
    let radius =
        number(&fields["radius"], if list == "KHR_implicit_shapes" && kind != "sphere" { 0.25 } else { 0.5 });
    let radii = [number(&fields["radiusBottom"], radius), number(&fields["radiusTop"], radius)];
    match kind {
        "box" => {
            let half = Vec3::from([0, 1, 2].map(|axis| number(&fields["size"][axis], 1.0))) / 2.0;
            around(&Bounds { min: -half, max: half }.corners())
        }
        "plane" => {
            let [x, z] = ["sizeX", "sizeZ"].map(|side| number(&fields[side], 2.0 * ENDLESS) / 2.0);
            around(&Bounds { min: Vec3::new(-x, 0.0, -z), max: Vec3::new(x, 0.0, z) }.corners())
        }
        "sphere" => around(&round(radii, 0.0, RINGS)),
        "cylinder" => around(&round(radii, number(&fields["height"], 0.5), 0)),
        // With one `radius`, as Godot writes it, the height takes in the caps.
        "capsule" if fields["radius"].is_number() => {
            around(&round(radii, (number(&fields["height"], 2.0) - 2.0 * radius).max(0.0), RINGS))
        }
        "capsule" => around(&round(radii, number(&fields["height"], 0.5), RINGS)),
        "convex" | "trimesh" if let Some(mesh) = index_of(&fields["mesh"]) => {
            of_mesh(document, mesh, kind == "convex")
        }
        _ => Err(Flaw::new(format!("collision shape {index} is a `{kind}` that cannot be read"))),
    }
}

/// Points on two circles about Y, a length apart, and on so many rings of a cap beyond each.
fn round([bottom, top]: [f32; 2], length: f32, rings: u32) -> Vec<Vec3> {
    let mut points = Vec::new();
    for (radius, way) in [(bottom, -1.0), (top, 1.0)] {
        for ring in 0..=rings {
            let (rise, spread) = (FRAC_PI_2 * ring as f32 / RINGS as f32).sin_cos();
            for side in 0..SIDES {
                let (z, x) = (TAU * side as f32 / SIDES as f32).sin_cos();
                let on_ball = Vec3::new(x * spread, way * rise, z * spread) * radius;
                points.push(on_ball + Vec3::Y * way * length / 2.0);
            }
        }
    }
    points
}

/// The convex hull.
fn around(points: &[Vec3]) -> Result<Vec<[Vec3; 3]>, Flaw> {
    for &point in points {
        crate::read::in_range(point).map_err(Flaw::new)?;
    }
    Ok(match hull(points) {
        Hull::Empty => Vec::new(),
        Hull::Flat(triangles) | Hull::Solid(triangles) => triangles,
    })
}
