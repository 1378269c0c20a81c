//! A baked map as a plain glTF 2.0 binary. `docs/bake.md` describes the format.

use std::path::Path;

use glam::Vec3;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use setpiece::automap::{Automap, Floor, Marker, Palette, Storey, Surface};

use crate::{
    Bounds, FileError,
    error::Flaw,
    file,
    read::gltf::{
        document::{Document, item},
        glb,
    },
};

const VERSION: u32 = 1;

/// `asset.extras.setpiece_automap`.
#[derive(Serialize, Deserialize)]
struct Header {
    version: u32,
    start: Vec3,
    storeys: Vec<Storey>,
}

/// The extras of a floor's node.
#[derive(Serialize, Deserialize)]
struct FloorExtras {
    surface: Surface,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    secret: Option<String>,
}

#[derive(Default)]
struct Writer {
    bin: Vec<u8>,
    views: Vec<Value>,
    accessors: Vec<Value>,
    meshes: Vec<Value>,
    materials: Vec<Value>,
    nodes: Vec<Value>,
}

impl Writer {
    fn accessor(&mut self, words: impl Iterator<Item = u32>, target: u32, mut accessor: Value) -> usize {
        let start = self.bin.len();
        self.bin.extend(words.flat_map(u32::to_le_bytes));
        accessor["bufferView"] = self.views.len().into();
        self.views.push(json!({ "buffer": 0, "byteOffset": start, "byteLength": self.bin.len() - start, "target": target }));
        self.accessors.push(accessor);
        self.accessors.len() - 1
    }

    /// With no triangles, the points are the ends of lines.
    fn mesh(&mut self, mut node: Value, points: &[Vec3], triangles: &[[u32; 3]], colour: [u8; 3]) {
        let Bounds { min, max } = Bounds::around(points.iter().copied());
        let shape =
            json!({ "componentType": 5126, "type": "VEC3", "count": points.len(), "min": min, "max": max });
        let positions =
            self.accessor(points.iter().flat_map(|point| point.to_array().map(f32::to_bits)), 34962, shape);
        let mut primitive =
            json!({ "attributes": { "POSITION": positions }, "material": self.materials.len(), "mode": 1 });
        if !triangles.is_empty() {
            let shape = json!({ "componentType": 5125, "type": "SCALAR", "count": triangles.len() * 3 });
            primitive["indices"] = self.accessor(triangles.iter().flatten().copied(), 34963, shape).into();
            primitive["mode"] = 4.into();
        }
        let [red, green, blue] = colour.map(|byte| f64::from(u32::from(byte).pow(2)) / 65025.0);
        let paint = json!({ "baseColorFactor": [red, green, blue, 1], "metallicFactor": 0 });
        self.materials
            .push(json!({ "name": node["name"], "pbrMetallicRoughness": paint, "doubleSided": true }));
        node["mesh"] = self.meshes.len().into();
        self.meshes.push(json!({ "name": node["name"], "primitives": [primitive] }));
        self.nodes.push(node);
    }
}

/// The bytes of a `.glb` file that holds a map.
pub fn automap_to_glb(map: &Automap) -> Vec<u8> {
    let (mut out, palette) = (Writer::default(), Palette::default());
    for (index, floor) in map.floors.iter().filter(|floor| !floor.triangles.is_empty()).enumerate() {
        let (name, colour) = match floor.surface {
            Surface::Hazard => ("hazard", palette.hazard),
            Surface::Water => ("floor-water", palette.water),
            Surface::Lift => ("floor-lift", palette.transit),
            _ => ("floor", palette.explored),
        };
        let name = if index == 0 { name.to_owned() } else { format!("{name}-{index}") };
        let extras = FloorExtras { surface: floor.surface, secret: floor.secret.clone() };
        out.mesh(json!({ "name": name, "extras": extras }), &floor.positions, &floor.triangles, colour);
    }
    if !map.steps.is_empty() {
        out.mesh(json!({ "name": "steps" }), map.steps.as_flattened(), &[], palette.outline);
    }
    let node = |marker: &Marker| json!({ "name": format!("marker {}", marker.id), "translation": marker.position, "extras": marker });
    out.nodes.extend(map.markers.iter().map(node));
    let header = Header { version: VERSION, start: map.start, storeys: map.storeys.clone() };
    let mut root = json!({
        "asset": { "version": "2.0", "generator": "Setpiece", "extras": { "setpiece_automap": header } },
        "scene": 0,
        "scenes": [{}],
    });
    // glTF has no empty lists.
    if !out.nodes.is_empty() {
        root["scenes"][0]["nodes"] = Value::from_iter(0..out.nodes.len());
        root["nodes"] = out.nodes.into();
    }
    if !out.bin.is_empty() {
        root["buffers"] = json!([{ "byteLength": out.bin.len() }]);
        (root["bufferViews"], root["accessors"]) = (out.views.into(), out.accessors.into());
        (root["meshes"], root["materials"]) = (out.meshes.into(), out.materials.into());
    }
    glb::join(&root, out.bin)
}

/// Reads a map that `setpiece bake` or [`automap_to_glb`] wrote.
pub fn read_automap(path: impl AsRef<Path>) -> Result<Automap, FileError> {
    automap_from_glb(&file::read(path.as_ref())?, path)
}

/// Reads a map from memory. The path is for errors to name.
pub fn automap_from_glb(bytes: &[u8], path: impl AsRef<Path>) -> Result<Automap, FileError> {
    parse(bytes, path.as_ref()).map_err(|flaw| flaw.in_file(path.as_ref()))
}

fn parse(bytes: &[u8], path: &Path) -> Result<Automap, Flaw> {
    let document = Document::parse(bytes, path)?;
    let header = &document.root.asset.extras["setpiece_automap"];
    match header["version"].as_u64() {
        None => return Err(Flaw::new("is not a baked map: make one with `setpiece bake LEVEL -o MAP.glb`")),
        Some(version) if version > VERSION.into() => {
            return Err(Flaw::new(format!(
                "is a map of version {version}, and this Setpiece reads up to {VERSION}"
            )));
        }
        Some(_) => {}
    }
    let header = Header::deserialize(header).map_err(|error| Flaw::new(error).at("asset.extras"))?;
    let mut map = Automap::default();
    (map.start, map.storeys) = (header.start, header.storeys);
    for (index, node) in document.root.nodes.iter().enumerate() {
        let mut read = || -> Result<(), Flaw> {
            let Some(mesh) = node.mesh else {
                map.markers.push(Marker::deserialize(&node.extras).map_err(Flaw::new)?);
                return Ok(());
            };
            let primitive = item(&item(&document.root.meshes, mesh, "mesh")?.primitives, 0, "primitive")?;
            let points = primitive
                .attributes
                .get("POSITION")
                .map_or(Ok(Vec::new()), |&points| document.points(points))?;
            points.iter().try_for_each(|&point| crate::read::in_range(point).map(drop)).map_err(Flaw::new)?;
            if node.name == "steps" {
                map.steps.extend(points.as_chunks().0);
                return Ok(());
            }
            let FloorExtras { surface, secret } =
                FloorExtras::deserialize(&node.extras).map_err(Flaw::new)?;
            let mut floor = Floor::new(points, document.triangles(primitive)?.1);
            (floor.surface, floor.secret) = (surface, secret);
            map.floors.push(floor);
            Ok(())
        };
        read().map_err(|flaw| flaw.at(format!("node {index} {:?}", node.name)))?;
    }
    Ok(map)
}
