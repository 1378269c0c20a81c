//! The way on from a solved room. Add [`TransitionPlugin`], and put a [`GazeTransition`] on an artifact.
//! Enable its [`GazeTarget`] when the room is solved, and a look from the player does the rest.

use bevy::{
    camera::visibility::NoFrustumCulling, prelude::*, render::render_resource::AsBindGroup, shader::ShaderRef,
};
pub use setpiece::transition::{Transition, TransitionConfig};

use crate::{
    gaze::{GazeEvent, GazePlugin, GazeTarget},
    meshes::Opacity,
    viewer::{Engages, Shot, Shrunk, Sightline, View},
};

/// Plays each [`GazeTransition`]. It brings [`GazePlugin`].
pub struct TransitionPlugin;

/// An artifact, with its pupil at this entity's origin.
#[derive(Component, Debug, Clone, Reflect)]
#[reflect(Component, Default)]
#[require(GazeTarget { enabled: false, ..default() }, TransitionState)]
pub struct GazeTransition {
    /// Its pace.
    pub config: TransitionConfig,
    /// Where the player arrives, facing its -Z. With none, move them yourself on [`TransitionEvent::Arrived`].
    #[entities]
    pub to: Option<Entity>,
    /// What slides away first.
    #[entities]
    pub glass: Option<Entity>,
    /// How far that slides, in its own frame.
    pub slide: Vec3,
    /// What opens next. Each turns about its own X.
    #[entities]
    pub lids: Vec<Entity>,
    /// Radians that they turn.
    pub blink: f32,
}

impl Default for GazeTransition {
    fn default() -> Self {
        Self { config: default(), to: None, glass: None, slide: Vec3::X * 1.1, lids: Vec::new(), blink: 0.9 }
    }
}

/// How far a [`GazeTransition`] has got.
#[derive(Component, Debug, Clone, Copy, Default, Deref)]
pub struct TransitionState {
    #[deref]
    core: Transition,
    /// How far the glass and the eye have been opened.
    opened: [f32; 2],
}

impl TransitionState {
    /// Begins without waiting for a look.
    pub fn begin(&mut self) {
        self.core = Transition::Leaving(0.0);
    }
}

/// What happened in the transition that each names.
#[derive(Message, Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum TransitionEvent {
    /// The player looked, and the glass is opening.
    Began(Entity),
    /// The view is dark, and they are in the next room.
    Arrived(Entity),
}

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

impl Plugin for TransitionPlugin {
    fn build(&self, app: &mut App) {
        crate::add_once(app, GazePlugin);
        bevy::asset::embedded_asset!(app, "vignette.wgsl");
        app.add_plugins(MaterialPlugin::<Vignette>::default())
            .add_message::<TransitionEvent>()
            .add_systems(Startup, |assets: Res<AssetServer>, mut commands: Commands| {
                let look = (
                    Mesh3d(assets.add(Rectangle::new(2.0, 2.0).into())),
                    MeshMaterial3d(assets.add(Vignette::default())),
                );
                #[cfg(feature = "automap")]
                let look = (look, crate::automap::NotOnMap);
                commands.spawn((look, NoFrustumCulling, Opacity::Air));
            })
            .add_systems(Update, (step, darken).chain());
    }
}

type Artifact = (
    Entity,
    Ref<'static, GazeTransition>,
    &'static GlobalTransform,
    &'static mut TransitionState,
    &'static mut GazeTarget,
    Has<Engages>,
);

fn step(
    (mut artifacts, mut gazes): (Query<Artifact>, MessageReader<GazeEvent>),
    (mut transforms, places): (Query<&mut Transform>, Query<&GlobalTransform>),
    (sightline, time): (Res<Sightline>, Res<Time>),
    mut events: MessageWriter<TransitionEvent>,
    mut commands: Commands,
) {
    for gaze in gazes.read() {
        if let &GazeEvent::Dwelt(entity) = gaze
            && let Ok((.., mut state, mut target, _)) = artifacts.get_mut(entity)
        {
            state.begin();
            target.enabled = false;
            events.write(TransitionEvent::Began(entity));
        }
    }
    for (entity, artifact, place, mut state, _, is_engaging) in &mut artifacts {
        let Some(viewer) =
            sightline.viewer.filter(|_| !matches!(state.core, Transition::Waiting | Transition::Over))
        else {
            continue;
        };
        let config = if crate::is_valid(&artifact, "transition", entity, artifact.config.check()) {
            artifact.config
        } else {
            default()
        };
        let (arrives, pose) = (state.core.step(&config, time.delta_secs()), state.core.pose(&config));
        let [glass, eye] = std::mem::replace(&mut state.opened, [pose.glass, pose.eye]);
        if let Some(mut own) = artifact.glass.and_then(|glass| transforms.get_mut(glass).ok()) {
            own.translation = own.translation + own.rotation * artifact.slide * (pose.glass - glass);
        }
        artifact.lids.iter().for_each(|&lid| {
            _ = transforms.get_mut(lid).map(|mut own| own.rotate_local_x(artifact.blink * (pose.eye - eye)))
        });
        if arrives {
            commands.entity(entity).try_remove::<(Engages, Shot, Shrunk)>();
            events.write(TransitionEvent::Arrived(entity));
            let to = artifact.to.and_then(|to| places.get(to).ok());
            if let (Some(to), Ok(mut player)) = (to, transforms.get_mut(sightline.body.unwrap_or(viewer))) {
                (player.translation, player.rotation) = (to.translation(), to.rotation());
            }
            #[cfg(feature = "character")]
            if let (Some(to), Some(body)) = (to, sightline.body) {
                let look =
                    crate::character::Look { yaw: setpiece::curves::yaw_of(*to.forward()), pitch: 0.0 };
                commands.entity(body).try_insert(crate::character::Aim(look));
            }
        } else if matches!(state.core, Transition::Leaving(_)) {
            let (pupil, own) = (place.translation(), sightline.own);
            let shot = Shot { view: View { eye: pose.shrunk(own.eye, pupil), ..own }, blend: [0.0; 2] };
            commands
                .entity(entity)
                .try_insert((shot, Shrunk { size: pose.size, about: pupil }))
                .try_insert_if(Engages(viewer), || !is_engaging);
        }
    }
}

fn darken(
    artifacts: Query<(&GazeTransition, &TransitionState)>,
    quad: Single<(&MeshMaterial3d<Vignette>, &mut Visibility)>,
    mut materials: ResMut<Assets<Vignette>>,
) {
    let (material, mut visibility) = quad.into_inner();
    let closed = artifacts.iter().map(|(own, state)| state.pose(&own.config).vignette).fold(0.0, f32::max);
    // It is shown a little before it closes, which gives its pipeline time to compile.
    let is_shown = artifacts
        .iter()
        .any(|(_, state)| matches!(state.core, Transition::Leaving(_) | Transition::Arriving(_)));
    if visibility.set_if_neq(if is_shown { Visibility::Inherited } else { Visibility::Hidden }) || is_shown {
        materials.get_mut(material).into_iter().for_each(|mut own| own.closed.x = closed);
    }
}
