//! Whether the player looks at something, and means it. Add [`GazePlugin`], put a
//! [`Viewer`](crate::viewer::Viewer) on the camera, and a [`GazeTarget`] on anything with meshes.

use std::f32::consts::TAU;

use bevy::prelude::*;
pub use setpiece::gaze::GazeConfig;
use setpiece::gaze::{Event, Gaze};

use crate::{
    config::Checker,
    events::AddEntityMessage,
    meshes::{MeshWorld, MeshesPlugin},
    overlay::{Overlays, Panel, Panels},
    save::Keep,
    schedule::{AddInTurn, SetpieceSystems, Turn},
    seat::{PerSeat, Seat},
    theme::Theme,
    viewer::Sightline,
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
    seat: Seat,
}

impl GazeState {
    /// The player whose gaze it is. The first to look has it until they look away.
    pub fn seat(&self) -> Seat {
        self.seat
    }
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

crate::events::entity_event!(GazeEvent: Began, Dwelt, Ended);

/// Pixels across the ring.
const RING_SIZE: f32 = 44.0;

#[derive(PartialEq)]
struct RingPanel;

impl Panel for RingPanel {
    fn is_on(panels: &Panels) -> bool {
        panels.gaze
    }
}

#[derive(Component)]
struct Ring(Seat);

crate::base::plugin!(GazePlugin, build);

fn build(app: &mut App) {
    app.add_plugins(MeshesPlugin)
        .add_entity_message::<GazeEvent>()
        .keep::<GazeTarget, _>("gaze", save, restore)
        .add_in_turn(SetpieceSystems::Attend, Turn::Gaze, watch.run_if(crate::pause::is_playing))
        .add_in_turn(SetpieceSystems::Draw, Turn::Gaze, (spawn_rings, fill_rings));
}

fn save(entity: EntityRef) -> Option<(bool, Gaze, Seat)> {
    let state = entity.get::<GazeState>()?;
    Some((entity.get::<GazeTarget>()?.enabled, state.core, state.seat))
}

fn restore(mut entity: EntityWorldMut, (enabled, core, seat): (bool, Gaze, Seat)) {
    if let Some(mut target) = entity.get_mut::<GazeTarget>() {
        target.enabled = enabled;
    }
    entity.insert(GazeState { core, seat, ..default() });
}

fn watch(
    mut targets: Query<(Entity, &GazeTarget, &InheritedVisibility, &mut GazeState)>,
    world: MeshWorld,
    sightlines: PerSeat<Sightline>,
    time: Res<Time>,
    mut checker: Checker,
    mut events: MessageWriter<GazeEvent>,
) {
    for (entity, watched, visibility, mut state) in &mut targets {
        let config = checker.valid(entity, &watched.config);
        let is_on = watched.enabled && visibility.get();
        let target = if is_on { world.target(entity, world.bounds(entity)) } else { None };
        let mut next = GazeState { centre: target.map_or(Vec3::ZERO, |target| target.centre()), ..*state };
        let is_anyones = state.core == Gaze::Away;
        for (seat, sightline) in sightlines.iter().filter(|&(seat, _)| is_anyones || seat == state.seat) {
            let seen = target.filter(|_| sightline.is_free);
            let Some(event) =
                next.core.step(&config, &sightline.own, seen.as_ref(), time.delta_secs(), &world)
            else {
                continue;
            };
            next.seat = seat;
            match event {
                Event::Began => _ = events.write(GazeEvent::Began(entity)),
                Event::Dwelt => _ = events.write(GazeEvent::Dwelt(entity)),
                Event::Ended => _ = events.write(GazeEvent::Ended(entity)),
                _ => {}
            }
            break;
        }
        state.set_if_neq(next);
    }
}

/// Of the targets that a player dwells on, the one that is nearest to done.
fn dwelt_on(targets: &Query<(&GazeTarget, &GazeState)>, seat: Seat) -> Option<GazeState> {
    let dwelling = targets.iter().filter(|(target, state)| {
        target.shows_ring && state.seat == seat && matches!(state.core, Gaze::Dwelling(_))
    });
    dwelling.map(|(_, state)| *state).max_by(|a, b| a.progress().total_cmp(&b.progress()))
}

fn spawn_rings(
    targets: Query<(&GazeTarget, &GazeState)>,
    overlays: Overlays<RingPanel>,
    mut commands: Commands,
) {
    for (seat, _) in overlays.sightlines.iter() {
        if let Some(root) = overlays.show(seat, dwelt_on(&targets, seat).map(|_| RingPanel), &mut commands) {
            let node = Node {
                position_type: PositionType::Absolute,
                width: px(RING_SIZE),
                height: px(RING_SIZE),
                border: px(5).all(),
                border_radius: BorderRadius::MAX,
                ..default()
            };
            commands.spawn((Ring(seat), node, BorderGradient::default(), Pickable::IGNORE, ChildOf(root)));
        }
    }
}

fn fill_rings(
    targets: Query<(&GazeTarget, &GazeState)>,
    mut rings: Query<(&Ring, &mut Node, &mut BorderGradient)>,
    sightlines: PerSeat<Sightline>,
    theme: Res<Theme>,
) {
    for (&Ring(seat), mut node, mut gradient) in &mut rings {
        let sightline = sightlines.get(seat);
        let Some(state) = dwelt_on(&targets, seat) else { continue };
        let at = sightline.ui.project(state.centre).unwrap_or_default();
        let corner = sightline.pixel(at.clamp(Vec2::splat(-0.9), Vec2::splat(0.9))) - RING_SIZE / 2.0;
        node.left = px(corner.x);
        node.top = px(corner.y);
        let angle = state.progress() * TAU;
        let rest = theme.paper.with_alpha(0.7);
        let stops = [(theme.accent, 0.0), (theme.accent, angle), (rest, angle), (rest, TAU)];
        let stops = stops.map(|(colour, at)| AngularColorStop::new(colour, at));
        *gradient = ConicGradient::new(UiPosition::CENTER, stops.to_vec()).into();
    }
}
