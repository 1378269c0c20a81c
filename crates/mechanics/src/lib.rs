//! Gameplay mechanics for 3D games, each a pure step over plain data.
//!
//! Nothing here reads a file, a clock or an engine. `setpiece-level` turns level files into the
//! data that these mechanics take, and `bevy_setpiece` runs them in Bevy.
//!
//! Units are metres, seconds and radians. Y is up, and the axes are right-handed.

pub mod achievements;
pub mod assembly;
pub mod attention;
pub mod automap;
pub mod capture;
pub mod character;
mod config;
pub mod crawler;
pub mod curves;
pub mod cutscene;
pub mod dialogue;
mod directions;
pub mod gaze;
pub mod hand;
pub mod ik;
pub mod interaction;
pub mod logic;
pub mod mechanic;
pub mod models;
pub mod parts;
pub mod player;
mod random;
pub mod rewind;
mod saved;
pub mod scaling;
pub mod seek;
pub mod sequence;
mod side;
pub mod sketch;
#[cfg(feature = "snapshot")]
pub mod snapshot;
pub mod sound;
pub mod teleport;
pub mod tracking;
pub mod transition;
pub mod vault;
#[cfg(feature = "words")]
pub mod words;
pub mod world;

pub use config::ConfigError;
pub use glam;
pub use side::Side;
