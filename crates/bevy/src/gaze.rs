//! Whether the player looks at something, and means it. Add [`GazePlugin`], put a
//! [`Viewer`](crate::viewer::Viewer) on the camera, and a [`GazeTarget`] on anything with meshes.

use bevy::prelude::*;
pub use setpiece::gaze::GazeConfig;
use setpiece::gaze::{Event, Gaze};

use crate::{
    meshes::{MeshWorld, MeshesPlugin},
    theme::{Theme, ThemePlugin},
    viewer::{Sightline, ViewerSystems},
};

/// Watches each [`GazeTarget`], in `Update`.
pub struct GazePlugin;

/// Something that notices being looked at. Its size is that of the meshes at and below it.
#[derive(Component, Debug, Clone, Copy, Reflect)]
#[reflect(Component, Default)]
#[require(Transform, Visibility, GazeState)]
pub struct GazeTarget {
    /// What counts as looking.
    pub config: GazeConfig,
    /// Whether it notices anything. A hidden one never does.
    pub enabled: bool,
    /// Whether a ring over it shows the dwell.
    pub shows_ring: bool,
}

impl Default for GazeTarget {
    fn default() -> Self {
        Self { config: default(), enabled: true, shows_ring: true }
    }
}

/// The gaze on a [`GazeTarget`]. Read its `progress` to draw it yourself.
#[derive(Component, Debug, Clone, Copy, Default, PartialEq, Deref)]
pub struct GazeState {
    #[deref]
    core: Gaze,
    centre: Vec3,
}

/// What the gaze did to the target that each names.
#[derive(Message, Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum GazeEvent {
    /// It came to it.
    Began(Entity),
    /// It stayed for the whole dwell. That happens again only once it has left.
    Dwelt(Entity),
    /// It left, or the target was disabled.
    Ended(Entity),
}

#[derive(Component)]
struct Ring;

impl Plugin for GazePlugin {
    fn build(&self, app: &mut App) {
        crate::add_once(app, MeshesPlugin);
        crate::add_once(app, ThemePlugin);
        app.add_message::<GazeEvent>()
            .add_systems(Update, watch)
            .add_systems(PostUpdate, draw.in_set(ViewerSystems::Overlay));
        let node = Node {
            position_type: PositionType::Absolute,
            width: px(44),
            height: px(44),
            border: px(5).all(),
            border_radius: BorderRadius::MAX,
            ..default()
        };
        app.world_mut().spawn((Ring, node, BorderGradient::default(), Visibility::Hidden, Pickable::IGNORE));
    }
}

fn watch(
    mut targets: Query<(Entity, Ref<GazeTarget>, &InheritedVisibility, &mut GazeState)>,
    (world, sightline, time): (MeshWorld, Res<Sightline>, Res<Time>),
    mut events: MessageWriter<GazeEvent>,
) {
    for (entity, own, visibility, mut state) in &mut targets {
        let is_valid = crate::is_valid(&own, "gaze target", entity, own.config.check());
        let is_on = own.enabled && visibility.get() && sightline.is_free && is_valid;
        let target = is_on.then(|| world.target(entity, world.bounds(entity))).flatten();
        let mut core = state.core;
        events.write_batch(
            match core.step(&own.config, &sightline.view, target.as_ref(), time.delta_secs(), &world) {
                Some(Event::Began) => Some(GazeEvent::Began(entity)),
                Some(Event::Dwelt) => Some(GazeEvent::Dwelt(entity)),
                Some(Event::Ended) => Some(GazeEvent::Ended(entity)),
                _ => None,
            },
        );
        state.set_if_neq(GazeState { core, centre: target.map_or(Vec3::ZERO, |target| target.centre()) });
    }
}

fn draw(
    targets: Query<(&GazeTarget, &GazeState)>,
    ring: Single<(&mut Node, &mut BorderGradient, &mut Visibility), With<Ring>>,
    (sightline, theme): (Res<Sightline>, Res<Theme>),
) {
    let (mut node, mut gradient, mut visibility) = ring.into_inner();
    let dwelling =
        targets.iter().filter(|(own, state)| own.shows_ring && matches!(state.core, Gaze::Dwelling(_)));
    let most = dwelling.map(|(_, state)| state).max_by(|a, b| a.progress().total_cmp(&b.progress()));
    let shown = most.and_then(|state| Some((sightline.view.project(state.centre)?, state.progress())));
    visibility.set_if_neq(if shown.is_some() { Visibility::Inherited } else { Visibility::Hidden });
    if let Some((at, progress)) = shown {
        let (corner, angle) = (
            sightline.pixel(at.clamp(Vec2::splat(-0.9), Vec2::splat(0.9))) - 22.0,
            progress * std::f32::consts::TAU,
        );
        (node.left, node.top) = (px(corner.x), px(corner.y));
        let rest = theme.paper.with_alpha(0.7);
        let stops =
            [(theme.accent, 0.0), (theme.accent, angle), (rest, angle), (rest, std::f32::consts::TAU)];
        *gradient = ConicGradient::new(
            UiPosition::CENTER,
            stops.map(|(colour, at)| AngularColorStop::new(colour, at)).to_vec(),
        )
        .into();
    }
}
