//! Bevy plugins for Setpiece's gameplay mechanics: one plugin and one cargo feature for each.
//!
//! [`SetpiecePlugins`] adds them all, and the [`prelude`] has what most games use. They may be added in any order.

// What the mechanics share is used in full only by all of them.
#![cfg_attr(not(feature = "default"), allow(dead_code, unused_imports, unused_macros))]

#[cfg(feature = "achievements")]
pub mod achievements;
#[cfg(feature = "assembly")]
pub mod assembly;
#[cfg(feature = "automap")]
pub mod automap;
mod base;
#[cfg(feature = "capture")]
pub mod capture;
#[cfg(feature = "character")]
pub mod character;
mod config;
#[cfg(feature = "crawler")]
pub mod crawler;
#[cfg(feature = "cutscene")]
pub mod cutscene;
#[cfg(feature = "dialogue")]
pub mod dialogue;
mod events;
#[cfg(any(feature = "automap", feature = "level", feature = "meshes", feature = "properties"))]
mod faces;
#[cfg(feature = "gaze")]
pub mod gaze;
mod group;
#[cfg(feature = "hand")]
pub mod hand;
#[cfg(feature = "hole")]
pub mod hole;
pub mod input;
#[cfg(feature = "interaction")]
pub mod interaction;
#[cfg(feature = "level")]
pub mod level;
#[cfg(doctest)]
mod manual;
#[cfg(feature = "meshes")]
pub mod meshes;
#[cfg(any(feature = "automap", feature = "level"))]
mod nodes;
pub mod overlay;
#[cfg(feature = "parts")]
pub mod parts;
mod pause;
pub mod prelude;
#[cfg(feature = "properties")]
pub mod properties;
#[cfg(feature = "rewind")]
pub mod rewind;
#[cfg(feature = "vault")]
pub mod rig;
pub mod save;
#[cfg(feature = "scaling")]
pub mod scaling;
mod schedule;
pub mod seat;
#[cfg(feature = "seek")]
pub mod seek;
#[cfg(feature = "sequence")]
pub mod sequence;
#[cfg(any(feature = "vault", feature = "crawler", feature = "cutscene", feature = "assembly"))]
mod skeleton;
#[cfg(any(feature = "vault", feature = "crawler"))]
mod sketch;
#[cfg(feature = "sound")]
pub mod sound;
pub mod theme;
#[cfg(feature = "tracking")]
pub mod tracking;
#[cfg(feature = "transition")]
pub mod transition;
#[cfg(feature = "vault")]
pub mod vault;
pub mod viewer;
pub mod words;
#[cfg(feature = "character")]
pub mod world;
#[cfg(feature = "xr")]
pub mod xr;

#[cfg(feature = "character")]
pub use avian3d;
use bevy::prelude::*;
use setpiece::world::{Placement, SurfaceId};
pub use setpiece::{self, Side};
#[cfg(any(feature = "automap", feature = "level"))]
pub use setpiece_level;

pub use self::{config::BadConfig, group::SetpiecePlugins, schedule::SetpieceSystems};

/// The surface that an entity is to the core.
pub fn surface_of(entity: Entity) -> SurfaceId {
    SurfaceId(entity.to_bits())
}

/// The entity that a surface is.
pub fn entity_of(surface: SurfaceId) -> Entity {
    Entity::try_from_bits(surface.0).unwrap_or(Entity::PLACEHOLDER)
}

fn placement_of(transform: &GlobalTransform) -> Placement {
    Placement { position: transform.translation(), rotation: transform.rotation() }
}

async fn read_text(reader: &mut dyn bevy::asset::io::Reader) -> Result<String> {
    let mut bytes = Vec::new();
    reader.read_to_end(&mut bytes).await?;
    Ok(String::from_utf8(bytes)?)
}
