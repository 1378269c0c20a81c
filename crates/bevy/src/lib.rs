//! Bevy plugins for Setpiece's gameplay mechanics: one plugin and one cargo feature for each.

#[cfg(feature = "automap")]
pub mod automap;
#[cfg(feature = "character")]
pub mod character;
#[cfg(feature = "hand")]
pub mod hand;
#[cfg(any(feature = "automap", feature = "character"))]
mod input;
#[cfg(doctest)]
mod manual;
#[cfg(feature = "vault")]
pub mod rig;
#[cfg(feature = "vault")]
pub mod vault;
#[cfg(feature = "character")]
pub mod world;

#[cfg(feature = "character")]
pub use avian3d;
pub use setpiece;
pub use setpiece_level;
