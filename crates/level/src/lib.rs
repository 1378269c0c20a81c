//! Reads game levels, finds the floor that a player can reach, bakes automaps and audits routes.

pub mod audit;
mod bake;
mod carried;
mod collision;
pub mod crawl;
mod error;
mod extras;
mod field;
mod file;
mod init;
mod ladder;
mod level;
mod limits;
mod map_file;
mod mesh;
mod output;
mod plan;
pub mod play;
mod prefabs;
mod read;
mod setup;
mod source;
pub mod take;
mod tree;
pub mod vault;
mod walk;
mod walker;

pub use bake::{Baked, Reason};
pub use collision::{Body, BodyPart, Collision, Instance, Masks, Mirror, MirrorView, Motion, Shape};
pub use error::FileError;
pub use extras::{NodeError, SceneNode};
pub use file::write_file;
pub use init::FirstRules;
pub use level::{Level, Shear, Skill};
pub use map_file::{automap_from_glb, automap_to_glb, read_automap};
pub use output::{Output, check_output};
pub use plan::{ScaleError, StoreyPictures, plan_svg};
pub use read::{ReadOptions, Up};
pub use setpiece::{
    logic::{Hinge, Kind, Thing, Trip},
    world::{Bounds, Triangle, Volume},
};
pub use setup::{LevelSettings, WalkerSettings};
pub use source::Source;
pub use walk::{BakeError, Crop, WalkGraph, WalkOptions};
pub use walker::Walker;

/// A point as flags take it.
fn metres(point: glam::Vec3) -> String {
    let [x, y, z] = point.to_array().map(|value| (value * 100.0).round() / 100.0 + 0.0);
    format!("{x},{y},{z}")
}
