//! What every node needs of Godot: conversions, signals, settings, saves, input, words and threads.

pub mod actions;
pub mod card;
pub mod convert;
pub mod cursor;
pub mod job;
pub mod lines;
pub mod models;
pub mod nodes;
pub mod refs;
pub mod saved;
pub mod settings;
pub mod visuals;
pub mod words;

/// What most modules import.
pub mod prelude {
    pub use glam::{Affine3A, Quat, Vec2, Vec3};
    pub use godot::prelude::*;

    pub use super::{
        convert::{ToCore, ToEngine},
        nodes::{self, ShellNode},
        refs::{ConfigRef, NodeRef},
        settings::{Complaints, ConfigResource},
    };
}
