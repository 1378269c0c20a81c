//! How the rooms look: their materials, their baked light, and what moves in them for show.
//!
//! A room's file asks for each of these by a material's name or by a property.

mod clay;
mod dust;
mod light;
mod stop_motion;

use bevy::prelude::*;

pub use self::{
    dust::Dust,
    stop_motion::{POSES_PER_SECOND, scatter},
};

pub fn plugin(app: &mut App) {
    app.add_plugins((clay::plugin, light::plugin, stop_motion::plugin, dust::plugin));
}
