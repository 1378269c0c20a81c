//! Level files to [`Level`]. Nothing outside this module knows a file format.

pub(crate) mod gltf;
mod obj;
pub(crate) mod outline;
mod quake;
mod units;

use std::path::Path;

use glam::Vec3;
use rustc_hash::FxHashMap;

pub(crate) use self::quake::built_in as built_in_class;
pub use self::units::Up;
use crate::{FileError, Level, Skill, error::Flaw, file, limits, setup::Setup};

/// No coordinate may be larger, in metres: beyond it, `f32` cannot tell a step from a floor.
const FARTHEST: f32 = 1.0e6;

/// How to read a level file.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
#[non_exhaustive]
pub struct ReadOptions {
    /// Metres in one unit of the file. The default is 1, and 1/32 for `.map`.
    pub scale: Option<f32>,
    /// The up axis of a glTF or OBJ file. That of a `.map` is always Z.
    pub up: Up,
    /// Things that do not appear on this skill are left out.
    pub skill: Skill,
    /// Whether a glTF file's buffers may lie outside its folder. Leave it off for a file that you did not make, which
    /// could name any file of yours.
    pub reads_outside: bool,
}

impl Level {
    /// Reads a `.glb`, `.gltf`, `.obj` or Quake `.map` file.
    pub fn read(path: impl AsRef<Path>) -> Result<Self, FileError> {
        Self::read_with(path, ReadOptions::default())
    }

    /// Reads a level at another scale or skill.
    pub fn read_with(path: impl AsRef<Path>, options: ReadOptions) -> Result<Self, FileError> {
        Self::from_bytes(&file::read(path.as_ref())?, path, options)
    }

    /// Reads a level from memory. The path gives the format, and the folder of any `.bin` files.
    pub fn from_bytes(bytes: &[u8], path: impl AsRef<Path>, options: ReadOptions) -> Result<Self, FileError> {
        from_bytes(bytes, path.as_ref(), options, &Setup::default())
    }
}

/// Reads a level with a game's classes and its walker.
pub(crate) fn from_bytes(
    bytes: &[u8],
    path: &Path,
    options: ReadOptions,
    setup: &Setup,
) -> Result<Level, FileError> {
    // On one of the pool's threads, so that a bake uses the memory that reading has freed.
    rayon::scope(|_| parse(bytes, path, options, setup)).map_err(|flaw| flaw.in_file(path))
}

fn parse(bytes: &[u8], path: &Path, options: ReadOptions, setup: &Setup) -> Result<Level, Flaw> {
    if let Some(scale) = options.scale.filter(|scale| !(*scale > 0.0 && scale.is_finite())) {
        return Err(Flaw::new(format!("the scale is {scale}, and must be more than zero")));
    }
    if bytes.starts_with(b"version https://git-lfs") {
        return Err(Flaw::new("is a Git LFS pointer, and not the level: run `git lfs pull`"));
    }
    let extension = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
    let name = path.file_stem().unwrap_or_default().to_string_lossy().to_lowercase();
    let mut level = match extension.as_str() {
        "glb" | "gltf" => gltf::read(bytes, path, options, &setup.classes)?,
        "obj" => obj::read(&file::text(bytes), options.scale.unwrap_or(1.0), options.up, &setup.classes)?,
        "map" => {
            quake::read(&file::text(bytes), &name, options.scale.unwrap_or(1.0 / 32.0), options.skill, setup)?
        }
        other => return Err(Flaw::new(why_unread(other))),
    };
    limits::TRIANGLES.check(level.triangles.len()).map_err(Flaw::new)?;
    level.skill = options.skill;
    // A map may change its walker's gravity, so its reader has done this already.
    if extension != "map" {
        level.walker = setup.walker.applied_to(level.walker);
    }
    if level.triangles.is_empty() {
        level.triangles.clone_from(&level.navmesh);
    }
    if level.triangles.is_empty() {
        return Err(Flaw::new("holds no solid triangles"));
    }
    level.triangles.shrink_to_fit();
    level.sources.shrink_to_fit();
    level.warnings = counted(&level.warnings);
    Ok(level)
}

/// Of the warnings that give one cause at several places, the first, with a count of the rest.
fn counted(warnings: &[String]) -> Vec<String> {
    let mut firsts: Vec<(&String, usize)> = Vec::new();
    let mut index_by_cause = FxHashMap::default();
    for warning in warnings {
        let end_of_place = if warning.starts_with("node \"") { "\": " } else { ": " };
        let cause = warning.split_once(end_of_place).map_or(warning.as_str(), |(_, cause)| cause);
        let index = *index_by_cause.entry(cause).or_insert(firsts.len());
        match firsts.get_mut(index) {
            Some((_, more)) => *more += 1,
            None => firsts.push((warning, 0)),
        }
    }
    let with_count = |(warning, more): (&String, usize)| match more {
        0 => warning.clone(),
        _ => format!("{warning} (and {more} more)"),
    };
    firsts.into_iter().map(with_count).collect()
}

fn why_unread(extension: &str) -> &'static str {
    match extension {
        "fbx" => {
            "is FBX, which is not read: import it into Blender, and export a .glb with File > Export > glTF 2.0"
        }
        "blend" => {
            "is Blender's own file: use File > Export > glTF 2.0, and tick Include > Custom Properties"
        }
        "fgd" => "lists a game's classes, and is not a level: `setpiece init` makes rules of it",
        "bsp" => "is a compiled map: give the .map that it was compiled from",
        "tscn" | "scn" => "is a Godot scene: use Scene > Export As > glTF 2.0 Scene",
        _ => "is not a level: the name must end in .glb, .gltf, .obj or .map",
    }
}

pub(crate) fn in_range(point: Vec3) -> Result<Vec3, String> {
    if point.is_finite() && point.abs().max_element() <= FARTHEST {
        Ok(point)
    } else {
        Err(format!("the point {point} is not within 1,000 km of the origin"))
    }
}

/// A muted colour that stands in for a texture, the same for the same name.
fn stand_in_colour(texture: &str) -> [u8; 3] {
    const STONES: [[u8; 3]; 8] = [
        [196, 184, 164],
        [164, 174, 184],
        [186, 156, 132],
        [158, 174, 152],
        [202, 196, 186],
        [150, 148, 160],
        [192, 168, 128],
        [174, 146, 140],
    ];
    STONES[texture.bytes().map(usize::from).sum::<usize>() % STONES.len()]
}
