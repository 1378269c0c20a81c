//! Whether a file may be replaced, so that a slip on a command line costs nobody their work.

use std::{
    fs,
    path::{Path, PathBuf},
};

use serde_json::Value;
use setpiece::crawler::{CrumbFileError, Crumbs};

use crate::{
    FileError,
    error::Flaw,
    file,
    read::gltf::{document::file_name, glb},
};

/// A kind of file that Setpiece writes.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Output<'a> {
    /// A baked map.
    Automap,
    /// A rig with a take on it, as the animation of this name.
    Animation(&'a str),
    /// A PNG or an SVG.
    Picture,
    /// The JSON beside the pictures of a map's storeys.
    StoreyIndex,
    /// An audit's page.
    Report,
    /// A crawler's steps, as lines of JSON.
    Trace,
    /// A crawler's baked crumbs.
    Crumbs,
    /// A first rules file. People edit these, so none is ever replaced.
    Rules,
}

/// Refuses a path that is one of the inputs, a file that one of them refers to, a read-only file, or a file that holds
/// something of another kind. An empty file, a pipe and a device may be written to.
pub fn check_output(path: &Path, kind: Output, inputs: &[&Path]) -> Result<(), FileError> {
    let Some(existing) = fs::metadata(path).ok().filter(fs::Metadata::is_file) else { return Ok(()) };
    let refuse = |cause: String| Err(Flaw::new(cause).in_file(path));
    let is_the_output = |other: &Path| other.canonicalize().ok() == path.canonicalize().ok();
    for &input in inputs {
        if is_the_output(input) {
            return refuse("is the input too".into());
        }
        if references(input).iter().any(|referred| is_the_output(referred)) {
            return refuse(format!("is a file that {} refers to", input.display()));
        }
    }
    if existing.permissions().readonly() {
        return refuse("is read-only".into());
    }
    if existing.len() > 0 && !kind.is_in(&file::read(path)?) {
        return refuse(format!("exists, and is not {}", kind.description()));
    }
    Ok(())
}

impl Output<'_> {
    fn description(self) -> String {
        match self {
            Self::Automap => "a baked map".into(),
            Self::Animation(name) => format!("a rig with an animation named `{name}`"),
            Self::Picture => "a picture".into(),
            Self::StoreyIndex => "an index of storey pictures".into(),
            Self::Report => "a web page".into(),
            Self::Rules => "empty".into(),
            Self::Crumbs => "a file of crumbs".into(),
            Self::Trace => "a crawler's trace".into(),
        }
    }

    /// Whether a file's bytes are of this kind.
    fn is_in(self, bytes: &[u8]) -> bool {
        let text = || file::text(bytes);
        match self {
            Self::Automap => gltf_json(bytes)["asset"]["extras"]["setpiece_automap"].is_object(),
            Self::Animation(name) => {
                items(&gltf_json(bytes), "animations").any(|animation| animation["name"] == name)
            }
            Self::Picture => bytes.starts_with(b"\x89PNG") || text().contains("<svg"),
            Self::StoreyIndex => serde_json::from_str::<Value>(&text())
                .is_ok_and(|index| index["setpiece_storeys"].is_number()),
            Self::Report => text().trim_start().to_lowercase().starts_with("<!doctype html"),
            Self::Rules => false,
            Self::Crumbs => !matches!(Crumbs::from_bytes(bytes), Err(CrumbFileError::NotCrumbs)),
            Self::Trace => {
                let first_line = serde_json::from_str::<Value>(text().lines().next().unwrap_or_default());
                first_line.is_ok_and(|step| step["t"].is_number() && step["feet"].is_array())
            }
        }
    }
}

/// The buffers and images that a glTF file names, or the materials that an OBJ file does.
fn references(input: &Path) -> Vec<PathBuf> {
    let extension = input.extension().unwrap_or_default().to_ascii_lowercase();
    let mut names = Vec::new();
    if extension == "gltf" || extension == "glb" {
        let root = gltf_json(&file::read(input).unwrap_or_default());
        for item in items(&root, "buffers").chain(items(&root, "images")) {
            names.extend(item["uri"].as_str().filter(|uri| !uri.starts_with("data:")).map(file_name));
        }
    } else if extension == "obj" {
        for line in file::text(&file::read(input).unwrap_or_default()).lines() {
            names.extend(line.trim().strip_prefix("mtllib ").map(|name| name.trim().to_owned()));
        }
    }
    names.into_iter().map(|name| input.with_file_name("").join(name)).collect()
}

/// The JSON of a `.glb` or a `.gltf`, and null for any other file.
fn gltf_json(bytes: &[u8]) -> Value {
    let json = glb::split(bytes).map_or(bytes, |(json, _)| json);
    serde_json::from_str(file::text(json).trim_end_matches('\0')).unwrap_or_default()
}

fn items<'a>(root: &'a Value, list: &str) -> impl Iterator<Item = &'a Value> + use<'a> {
    root[list].as_array().into_iter().flatten()
}
