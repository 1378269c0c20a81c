//! Adds a take to a rig's file as an animation, and leaves the rest of that file as it is.

use std::{borrow::Cow, path::Path};

use glam::{Affine3A, Quat};
use serde_json::{Value, json};
use setpiece::{
    Side,
    capture::{Bone, Retarget, Take},
};

use crate::{
    FileError,
    error::Flaw,
    file,
    read::gltf::{
        document::{Document, item},
        glb,
    },
};

/// A rig with a take on it.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Animated {
    /// The bytes of a `.glb` file.
    pub glb: Vec<u8>,
    /// The names of the bones that move.
    pub bones: Vec<String>,
    /// Hands of the take that the rig does not have.
    pub warnings: Vec<String>,
}

/// Puts a take on the hands of a `.glb` file, or on Setpiece's own pair, as an animation with a name.
/// A wrist that is on an arm keeps its place, and only its fingers move.
pub fn animate(take: &Take, rig: Option<&Path>, name: &str) -> Result<Animated, FileError> {
    let bytes =
        rig.map_or(Ok(Cow::from(&include_bytes!("hands.glb")[..])), |path| file::read(path).map(Cow::from))?;
    let path = rig.unwrap_or(Path::new("hands.glb"));
    add(take, &bytes, path, name).map_err(|flaw| flaw.in_file(path))
}

/// The rig's bones, parents first, and the node that each is.
fn skeleton(document: &Document) -> Result<(Vec<Bone>, Vec<usize>), Flaw> {
    let root = &document.root;
    let tops = &item(&root.scenes, root.scene.unwrap_or(0), "scene")?.nodes;
    let mut queue = Vec::from_iter(tops.iter().map(|&node| (node, None::<usize>)));
    let mut bones = Vec::<Bone>::new();
    while let Some(&(index, parent)) = queue.get(bones.len()) {
        if bones.len() >= root.nodes.len() {
            return Err(Flaw::new("it has two parents, or is its own ancestor").at(format!("node {index}")));
        }
        let node = item(&root.nodes, index, "node")?;
        let local = node.local();
        let place = parent.map_or(local, |parent| bones[parent].place * local);
        queue.extend(node.children.iter().map(|&child| (child, Some(bones.len()))));
        bones.push(Bone { name: node.name.clone(), parent, place });
    }
    Ok((bones, queue.into_iter().map(|(node, _)| node).collect()))
}

struct Writer {
    json: Value,
    bin: Vec<u8>,
    channels: Vec<Value>,
    samplers: Vec<Value>,
}

impl Writer {
    fn push(&mut self, list: &str, item: Value) -> usize {
        let mut items = if let Value::Array(items) = self.json[list].take() { items } else { Vec::new() };
        items.push(item);
        let index = items.len() - 1;
        self.json[list] = items.into();
        index
    }

    /// glTF lets no animation move a node that has a matrix, so this gives it the matrix's parts.
    fn take_apart(&mut self, node: usize, local: Affine3A) {
        if let Some(Value::Object(fields)) = self.json["nodes"].get_mut(node)
            && fields.remove("matrix").is_some()
        {
            let (scale, rotation, translation) = local.to_scale_rotation_translation();
            fields.insert("scale".into(), json!(scale));
            fields.insert("rotation".into(), json!(rotation.normalize()));
            fields.insert("translation".into(), json!(translation));
        }
    }

    fn accessor(&mut self, numbers: &[f32], width: usize) -> usize {
        self.bin.resize(self.bin.len().next_multiple_of(4), 0);
        let view = json!({ "buffer": 0, "byteOffset": self.bin.len(), "byteLength": numbers.len() * 4 });
        self.bin.extend(numbers.iter().flat_map(|number| number.to_le_bytes()));
        let (view, shape) = (self.push("bufferViews", view), ["SCALAR", "VEC2", "VEC3", "VEC4"][width - 1]);
        let mut accessor = json!({ "bufferView": view, "componentType": 5126, "count": numbers.len() / width, "type": shape });
        if width == 1 {
            (accessor["min"], accessor["max"]) = (json!([numbers.first()]), json!([numbers.last()]));
        }
        self.push("accessors", accessor)
    }

    fn channel(&mut self, node: usize, path: &str, times: usize, numbers: &[f32]) {
        let output = self.accessor(numbers, if path == "rotation" { 4 } else { 3 });
        self.channels
            .push(json!({ "sampler": self.samplers.len(), "target": { "node": node, "path": path } }));
        self.samplers.push(json!({ "input": times, "output": output }));
    }

    fn rotations(&mut self, node: usize, times: usize, turns: impl Iterator<Item = Quat>) {
        let steady = turns.scan(Quat::IDENTITY, |last, turn| {
            *last = if last.dot(turn) < 0.0 { -turn } else { turn };
            Some(last.to_array())
        });
        self.channel(node, "rotation", times, &Vec::from_iter(steady.flatten()));
    }
}

fn add(take: &Take, bytes: &[u8], path: &Path, name: &str) -> Result<Animated, Flaw> {
    let document = Document::parse(bytes, path)?;
    let (bones, nodes) = skeleton(&document)?;
    if !bytes.starts_with(b"glTF") || document.root.buffers.iter().any(|buffer| buffer.uri.is_some()) {
        return Err(Flaw::new("a rig must be one whole file: export it as glTF Binary (.glb)"));
    }
    let (json, bin) = glb::split(bytes)?;
    let json =
        Value::Object(serde_json::from_str(file::text(json).trim_end_matches('\0')).map_err(Flaw::new)?);
    let skinned = json["skins"].as_array().into_iter().flatten().filter_map(|skin| skin["joints"].as_array());
    let joints = Vec::from_iter(skinned.flatten().filter_map(Value::as_u64));
    let mut out =
        Writer { json, bin: bin.unwrap_or_default().to_vec(), channels: Vec::new(), samplers: Vec::new() };
    let (mut moved, mut warnings, start) =
        (Vec::new(), Vec::new(), take.frames.first().map_or(0.0, |frame| frame.t));
    // The right hand is first, and so has a rig whose names give no side.
    for hand in [Side::Right, Side::Left] {
        let (times, poses): (Vec<f32>, Vec<_>) =
            take.frames.iter().filter_map(|frame| Some((frame.t - start, frame.hand(hand)?))).unzip();
        let own = match Retarget::new(&bones, hand) {
            _ if poses.is_empty() => continue,
            Ok(own) if own.pose(poses[0]).all(|(bone, _)| !moved.contains(&bone)) => own,
            Ok(_) => {
                warnings.push("it has only one hand, which is given the take's right".into());
                continue;
            }
            Err(error) => {
                warnings.push(error.to_string());
                continue;
            }
        };
        let times = out.accessor(&times, 1);
        let turns = Vec::from_iter(poses.iter().map(|joints| Vec::from_iter(own.pose(joints))));
        for (index, &(bone, _)) in turns[0].iter().enumerate() {
            out.rotations(nodes[bone], times, turns.iter().map(|frame| frame[index].1));
            moved.push(bone);
        }
        let parent = bones[own.wrist()].parent;
        if parent.is_none_or(|parent| !joints.contains(&(nodes[parent] as u64))) {
            let into = parent.map_or(Affine3A::IDENTITY, |parent| bones[parent].place.inverse());
            let places =
                || poses.iter().map(|joints| (into * own.place(joints)).to_scale_rotation_translation());
            out.rotations(nodes[own.wrist()], times, places().map(|(_, turn, _)| turn.normalize()));
            out.channel(
                nodes[own.wrist()],
                "translation",
                times,
                &Vec::from_iter(places().flat_map(|(.., at)| at.to_array())),
            );
            moved.push(own.wrist());
        }
    }
    if moved.is_empty() {
        return Err(Flaw::new(warnings.first().map_or("the take has no hands", String::as_str)));
    }
    for &bone in &moved {
        out.take_apart(nodes[bone], document.root.nodes[nodes[bone]].local());
    }
    out.json["animations"].as_array_mut().into_iter().for_each(|old| old.retain(|own| own["name"] != name));
    out.push("animations", json!({ "name": name, "channels": out.channels, "samplers": out.samplers }));
    let first = json!({ "byteLength": out.bin.len() });
    match out.json["buffers"].get_mut(0) {
        Some(buffer) => *buffer = first,
        None => out.json["buffers"] = json!([first]),
    }
    let bones = moved.into_iter().map(|bone| bones[bone].name.clone()).collect();
    Ok(Animated { glb: glb::join(&out.json, out.bin), bones, warnings })
}
