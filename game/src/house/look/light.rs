//! Light that was baked in Blender, and the stray light for all that has none.

use bevy::{pbr::Lightmap, prelude::*};

/// What a lightmap's brightest texel is worth. The camera divides by about a thousand, so it is three times the albedo.
pub const LIGHTMAP_EXPOSURE: f32 = 3000.0;

/// Gives a node's own mesh its baked light.
#[derive(Component, Reflect)]
#[reflect(Component, Default)]
struct Lightmapped {
    image: Handle<Image>,
    /// The part of the image that is this node's.
    rect: Rect,
}

impl Default for Lightmapped {
    fn default() -> Self {
        Self { image: default(), rect: Rect::new(0.0, 0.0, 1.0, 1.0) }
    }
}

/// Sets the room's ambient light, which reaches only meshes with no lightmap.
#[derive(Component, Default, Reflect)]
#[reflect(Component, Default)]
struct StrayLight {
    colour: Color,
    brightness: f32,
}

pub fn plugin(app: &mut App) {
    app.register_type::<Lightmapped>()
        .register_type::<StrayLight>()
        .add_observer(lay_lightmap)
        .add_observer(set_ambient);
}

fn lay_lightmap(
    added: On<Add, Lightmapped>,
    nodes: Query<(&Lightmapped, &Children)>,
    meshes: Query<Entity, With<Mesh3d>>,
    mut commands: Commands,
) {
    let Ok((baked, children)) = nodes.get(added.entity) else { return };
    for mesh in meshes.iter_many(children) {
        let lightmap = Lightmap { image: baked.image.clone(), uv_rect: baked.rect, bicubic_sampling: false };
        commands.entity(mesh).insert(lightmap);
    }
}

fn set_ambient(
    added: On<Add, StrayLight>,
    nodes: Query<&StrayLight>,
    mut ambient: ResMut<GlobalAmbientLight>,
) {
    if let Ok(&StrayLight { colour, brightness }) = nodes.get(added.entity) {
        *ambient = GlobalAmbientLight { color: colour, brightness, affects_lightmapped_meshes: false };
    }
}
