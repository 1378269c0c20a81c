//! Drawing. One camera renders the floor to an image, which a UI node shows in a corner or over the screen.

mod camera;
mod floor;
mod fog_texture;
mod glow;
mod legend;
mod panel;
mod pins;

use bevy::{asset::embedded_asset, camera::visibility::RenderLayers, prelude::*};

use crate::{
    schedule::{AddInTurn, SetpieceSystems, Turn},
    seat::{InitPerSeat, Seat},
};

/// The render layer of the first player's map.
const FIRST_LAYER: usize = 29;
/// Each further seat's is this, plus twice its number.
const FURTHER_LAYERS: usize = 32;

pub fn plugin(app: &mut App) {
    embedded_asset!(app, "floor.wgsl");
    let systems = (
        camera::aim,
        floor::rebuild,
        fog_texture::queue,
        floor::paint,
        panel::show,
        panel::hide_until_fitted,
        legend::show,
        pins::update,
        glow::update,
    );
    app.add_plugins((MaterialPlugin::<floor::FloorMaterial>::default(), fog_texture::plugin))
        .init_per_seat::<camera::Sight>()
        .init_per_seat::<pins::Pins>()
        .init_resource::<pins::Icons>()
        .add_in_turn(SetpieceSystems::Draw, Turn::Map, systems);
}

fn layer_of(seat: Seat) -> RenderLayers {
    RenderLayers::layer(if seat == Seat::FIRST {
        FIRST_LAYER
    } else {
        FURTHER_LAYERS + 2 * usize::from(seat.0)
    })
}

fn colour([red, green, blue]: [u8; 3]) -> Color {
    Color::srgb_u8(red, green, blue)
}
