//! Closes the view from its edges.

use bevy::{
    camera::visibility::NoFrustumCulling, prelude::*, render::render_resource::AsBindGroup, shader::ShaderRef,
};

use super::{GazeTransition, TransitionState};
use crate::{
    config::or_default,
    meshes::Opacity,
    overlay::visible_if,
    schedule::{AddInTurn, SetpieceSystems, Turn},
};

#[derive(Asset, AsBindGroup, TypePath, Debug, Clone, Default)]
struct Vignette {
    #[uniform(0)]
    closed: Vec4,
}

impl Material for Vignette {
    fn vertex_shader() -> ShaderRef {
        "embedded://bevy_setpiece/transition/vignette.wgsl".into()
    }

    fn fragment_shader() -> ShaderRef {
        Self::vertex_shader()
    }

    fn alpha_mode(&self) -> AlphaMode {
        AlphaMode::Blend
    }

    fn depth_bias(&self) -> f32 {
        1.0e6
    }

    fn enable_prepass() -> bool {
        false
    }

    fn enable_shadows() -> bool {
        false
    }
}

pub fn plugin(app: &mut App) {
    bevy::asset::embedded_asset!(app, "vignette.wgsl");
    app.add_plugins(MaterialPlugin::<Vignette>::default()).add_in_turn(
        SetpieceSystems::Attend,
        Turn::Transition,
        darken.after(super::step),
    );
}

fn darken(
    artifacts: Query<(&GazeTransition, &TransitionState)>,
    mut quads: Query<(&MeshMaterial3d<Vignette>, &mut Visibility)>,
    mut meshes: ResMut<Assets<Mesh>>,
    mut materials: ResMut<Assets<Vignette>>,
    mut commands: Commands,
) {
    let Ok((material, mut visibility)) = quads.single_mut() else {
        let look = (
            Mesh3d(meshes.add(Rectangle::new(2.0, 2.0))),
            MeshMaterial3d(materials.add(Vignette::default())),
        );
        #[cfg(feature = "automap")]
        let look = (look, crate::automap::NotOnMap);
        commands.spawn((look, NoFrustumCulling, Opacity::Air));
        return;
    };
    // It is shown a little before it closes, which gives its pipeline time to compile.
    let is_shown = artifacts.iter().any(|(_, state)| state.is_under_way());
    if (visibility.set_if_neq(visible_if(is_shown)) || is_shown)
        && let Some(mut material) = materials.get_mut(material)
    {
        let poses = artifacts.iter().map(|(artifact, state)| state.pose(&or_default(&artifact.config)));
        material.closed.x = poses.map(|pose| pose.vignette).fold(0.0, f32::max);
    }
}
