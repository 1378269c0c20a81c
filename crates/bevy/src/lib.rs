//! Bevy plugins for Setpiece's gameplay mechanics: one plugin and one cargo feature for each.

#[cfg(feature = "automap")]
pub mod automap;
#[cfg(doctest)]
mod manual;

pub use setpiece;
pub use setpiece_level;
