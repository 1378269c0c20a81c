//! The way on from a solved room. Add [`TransitionPlugin`], and put a [`GazeTransition`] on an artifact.
//! Enable its [`GazeTarget`] when the room is solved, and a look from the player does the rest.

mod vignette;

use bevy::{ecs::query::QueryData, prelude::*};
pub use setpiece::transition::{Transition, TransitionConfig};
use setpiece::{
    gaze,
    transition::{Event, Pose},
};

use crate::{
    config::Checker,
    events::AddEntityMessage,
    gaze::{GazeEvent, GazePlugin, GazeState, GazeTarget},
    save::{Keep, PlacedByMechanic},
    schedule::{AddInTurn, SetpieceSystems, Turn},
    seat::{PerSeat, UsedBy},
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
        self.core.begin();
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

crate::events::entity_event!(TransitionEvent: Began, Arrived);

crate::base::plugin!(TransitionPlugin, build);

fn build(app: &mut App) {
    app.add_plugins(GazePlugin)
        .add_entity_message::<TransitionEvent>()
        .add_in_turn(SetpieceSystems::Settle, Turn::Transition, claim_parts)
        .keep::<TransitionState, _>("transition", save, restore)
        .add_in_turn(SetpieceSystems::Attend, Turn::Transition, step);
    if app.is_plugin_added::<bevy::pbr::PbrPlugin>() {
        vignette::plugin(app);
    }
}

fn claim_parts(transitions: Query<&GazeTransition, Changed<GazeTransition>>, mut commands: Commands) {
    for transition in &transitions {
        for &part in transition.glass.iter().chain(&transition.lids) {
            if let Ok(mut part) = commands.get_entity(part) {
                part.try_insert(PlacedByMechanic);
            }
        }
    }
}

fn save(entity: EntityRef) -> Option<(Transition, UsedBy)> {
    Some((entity.get::<TransitionState>()?.core, entity.get().copied().unwrap_or_default()))
}

fn restore(mut entity: EntityWorldMut, (core, user): (Transition, UsedBy)) {
    if let Some(mut state) = entity.get_mut::<TransitionState>() {
        state.core = core;
    }
    entity.insert(user);
}

#[derive(QueryData)]
#[query_data(mutable)]
struct Artifact {
    entity: Entity,
    parts: &'static GazeTransition,
    place: &'static GlobalTransform,
    state: &'static mut TransitionState,
    target: &'static mut GazeTarget,
    gaze: &'static GazeState,
    user: Option<&'static UsedBy>,
    is_shrinking: Has<Shrunk>,
}

impl ArtifactItem<'_, '_> {
    fn open(&mut self, pose: &Pose, transforms: &mut Query<&mut Transform>) {
        let [glass, eye] = self.state.opened;
        if [glass, eye] == [pose.glass, pose.eye] {
            return;
        }
        self.state.opened = [pose.glass, pose.eye];
        if let Some(mut pane) = self.parts.glass.and_then(|pane| transforms.get_mut(pane).ok()) {
            let slide = pane.rotation * self.parts.slide;
            pane.translation += slide * (pose.glass - glass);
        }
        for &lid in &self.parts.lids {
            if let Ok(mut lid) = transforms.get_mut(lid) {
                lid.rotate_local_x(self.parts.blink * (pose.eye - eye));
            }
        }
    }
}

fn step(
    mut artifacts: Query<Artifact>,
    mut gazes: MessageReader<GazeEvent>,
    mut transforms: Query<&mut Transform>,
    sightlines: PerSeat<Sightline>,
    time: Res<Time>,
    mut checker: Checker,
    mut commands: Commands,
) {
    let gazes: Vec<GazeEvent> = gazes.read().copied().collect();
    for mut artifact in &mut artifacts {
        let entity = artifact.entity;
        let has_dwelt = gazes.contains(&GazeEvent::Dwelt(entity));
        let seat = if has_dwelt { artifact.gaze.seat() } else { UsedBy::seat(artifact.user) };
        let sightline = sightlines.get(seat);
        let Some(player) = sightline.player() else { continue };
        let config = checker.valid(entity, &artifact.parts.config);
        match artifact.state.core.step_gazed(
            &config,
            has_dwelt.then_some(gaze::Event::Dwelt),
            time.delta_secs(),
        ) {
            Some(Event::Began) => {
                artifact.target.enabled = false;
                commands.entity(entity).try_insert(UsedBy(seat));
                commands.write_message(TransitionEvent::Began(entity));
            }
            Some(Event::Arrived) => {
                commands.write_message(TransitionEvent::Arrived(entity));
                if let Some(to) = artifact.parts.to {
                    commands.run_system_cached_with(arrive, (sightline.body.unwrap_or(player), to));
                }
            }
            _ => {}
        }
        let pose = artifact.state.pose(&config);
        artifact.open(&pose, &mut transforms);
        if matches!(artifact.state.core, Transition::Leaving(_)) {
            let pupil = artifact.place.translation();
            let shot = Shot {
                view: View { eye: pose.shrunk(sightline.own.eye, pupil), ..sightline.own },
                blend: [0.0; 2],
            };
            commands
                .entity(entity)
                .try_insert((shot, Shrunk { size: pose.size, about: pupil }))
                .try_insert_if_new(Engages(player));
        } else if artifact.is_shrinking {
            commands.entity(entity).try_remove::<(Engages, Shot, Shrunk)>();
        }
    }
}

fn arrive(
    In((player, to)): In<(Entity, Entity)>,
    places: Query<&GlobalTransform>,
    mut transforms: Query<&mut Transform>,
    #[cfg(feature = "character")] mut aims: Query<&mut crate::character::Aim>,
) {
    let (Ok(to), Ok(mut transform)) = (places.get(to), transforms.get_mut(player)) else { return };
    transform.translation = to.translation();
    transform.rotation = to.rotation();
    #[cfg(feature = "character")]
    if let Ok(mut aim) = aims.get_mut(player) {
        aim.0 = crate::character::Look { yaw: setpiece::curves::yaw_of(*to.forward()), pitch: 0.0 };
    }
}
