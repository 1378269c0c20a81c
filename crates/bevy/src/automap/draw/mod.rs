//! Drawing. One camera renders the floor to an image, which a UI node shows in a corner or over the screen.

mod camera;
mod floor;
mod fog_texture;
mod glow;
mod icons;
mod panel;
mod pins;

use bevy::{
    asset::embedded_asset, camera::CameraUpdateSystems, prelude::*, transform::TransformSystems,
    ui::UiSystems,
};

/// The render layer of the map's floor.
const LAYER: usize = 29;

pub fn plugin(app: &mut App) {
    embedded_asset!(app, "floor.wgsl");
    let systems = (
        floor::rebuild,
        fog_texture::queue,
        camera::aim,
        floor::paint,
        panel::update,
        pins::update,
        glow::update,
    );
    app.add_plugins((MaterialPlugin::<floor::FloorMaterial>::default(), fog_texture::plugin))
        .init_resource::<camera::Sight>()
        .add_systems(Startup, (camera::spawn, floor::spawn, panel::spawn).chain())
        .add_systems(
            PostUpdate,
            systems
                .chain()
                .before(UiSystems::Prepare)
                .before(UiSystems::Stack)
                .before(CameraUpdateSystems)
                .before(TransformSystems::Propagate),
        );
}

fn colour([red, green, blue]: [u8; 3]) -> Color {
    Color::srgb_u8(red, green, blue)
}
