//! The header's sections. A file's opening comment heads its section, and its doc comments are the header's.
//!
//! To keep old programs working, add a field only at the end of its struct, past any padding that the struct ended
//! with, and add a variant only at the end of its enum.

pub mod abilities;
pub mod assembly;
pub mod audit;
pub mod basics;
pub mod body;
pub mod context;
pub mod crawler;
pub mod crawler_def;
pub mod events;
pub mod fog;
pub mod gaze;
pub mod handles;
pub mod level;
pub mod map;
pub mod markers;
pub mod player;
pub mod scene;
pub mod shape;
pub mod things;
pub mod vaulter;
pub mod world;

/// What nearly every section uses.
mod prelude {
    pub use std::ffi::c_char;

    pub use glam::Vec3;

    pub use super::{basics::*, handles::*};
    pub(crate) use crate::boundary::memory::plain;
    pub use crate::boundary::{
        Error, Result, call,
        fields::Field,
        frame::{Frame, index_in, number_in, seconds_in},
        memory::{Bool, Choice, Enumerated, In, Out, Text},
        registry::{self, Object},
        strings::Strings,
    };
}
