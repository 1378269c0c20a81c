//! A clock that runs a room backward. Add [`RewindPlugin`], spawn a [`RewindClock`] with a collider, and put
//! [`Rewindable`] on each body.

use std::f32::consts::TAU;

use avian3d::prelude::*;
use bevy::prelude::*;
use serde::{Deserialize, Serialize};
pub use setpiece::rewind::RewindConfig;
use setpiece::{
    rewind::{Clock, History, Moment},
    world::Placement,
};

use crate::{
    config::{Checker, or_default},
    events::AddEntityMessage,
    placement_of,
    save::Keep,
    schedule::{AddInTurn, SetpieceSystems, Turn},
    tracking::{Grabbable, Grasp, TrackingPlugin},
};

/// Records and rewinds, after Avian's step. It brings [`TrackingPlugin`].
pub struct RewindPlugin;

/// A dial that faces +Z. While it is held its room stands still, and stirring or twisting it turns the time.
#[derive(Component, Debug, Clone, Reflect)]
#[reflect(Component, Default)]
#[require(Grabbable, RigidBody::Static, ClockState)]
pub struct RewindClock {
    /// Its memory and gearing.
    pub config: RewindConfig,
    /// Whether it runs and records.
    pub is_running: bool,
    /// What turns about its own Z: the first once in `config.turn`, and each next twelve times as slowly.
    #[entities]
    pub hands: Vec<Entity>,
}

impl Default for RewindClock {
    fn default() -> Self {
        Self { config: default(), is_running: true, hands: Vec::new() }
    }
}

/// The core's state of a [`RewindClock`].
#[derive(Component, Debug, Clone, Copy, Default, Deref)]
pub struct ClockState {
    #[deref]
    core: Clock,
    /// The time that its hands have been turned to.
    shown: f32,
}

/// A rigid body whose pose and size are recorded. Any parent must not be moved or scaled.
#[derive(Component, Debug, Clone, Copy, Default, Reflect)]
#[reflect(Component, Default)]
#[require(Past)]
pub struct Rewindable {
    /// The entity with the [`RewindClock`].
    #[entities]
    pub clock: Option<Entity>,
}

#[derive(Component, Clone, Default, Serialize, Deserialize)]
struct Past(History);

/// What happened to the clock that each names.
#[derive(Message, Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub enum RewindEvent {
    /// It is held, and was turned by these seconds in this step. Back is negative.
    Turned(Entity, f32),
    /// It has been turned as far back as it goes.
    ReachedStart(Entity),
}

crate::events::entity_event!(RewindEvent: Turned, ReachedStart);

crate::base::plugin!(RewindPlugin, build);

fn build(app: &mut App) {
    app.add_plugins(TrackingPlugin)
        .add_entity_message::<RewindEvent>()
        .keep::<RewindClock, _>("clock", save, restore)
        .keep_component::<Past>("past")
        .add_in_turn(SetpieceSystems::AfterPhysics, Turn::Rewind, (turn, show_time, remember));
}

fn save(entity: EntityRef) -> Option<(Clock, bool)> {
    Some((entity.get::<ClockState>()?.core, entity.get::<RewindClock>()?.is_running))
}

fn restore(mut entity: EntityWorldMut, (core, is_running): (Clock, bool)) {
    if let Some(mut state) = entity.get_mut::<ClockState>() {
        state.core = core;
    }
    if let Some(mut clock) = entity.get_mut::<RewindClock>() {
        clock.is_running = is_running;
    }
}

fn turn(
    mut clocks: Query<(Entity, &RewindClock, &GlobalTransform, &mut ClockState)>,
    grasp: Res<Grasp>,
    time: Res<Time>,
    mut checker: Checker,
    mut events: MessageWriter<RewindEvent>,
) {
    for (entity, clock, place, mut state) in &mut clocks {
        if !clock.is_running {
            continue;
        }
        let holder = grasp.held().iter().position(|held| *held == Some(entity));
        let hand = holder
            .and_then(|hand| grasp.inputs()[hand].tracked())
            .map(|hand| placement_of(place).local(hand));
        let was_at_start = state.is_at_start();
        let seconds = state.core.step(&checker.valid(entity, &clock.config), hand, time.delta_secs());
        if state.is_held() {
            events.write(RewindEvent::Turned(entity, seconds));
        }
        if state.is_at_start() && !was_at_start {
            events.write(RewindEvent::ReachedStart(entity));
        }
    }
}

fn show_time(mut clocks: Query<(&RewindClock, &mut ClockState)>, mut hands: Query<&mut Transform>) {
    for (clock, mut state) in &mut clocks {
        let mut angle = (state.shown - state.now()) / or_default(&clock.config).turn * TAU;
        state.shown = state.now();
        for &hand in &clock.hands {
            if let Ok(mut hand) = hands.get_mut(hand) {
                hand.rotate_local_z(angle);
            }
            angle /= 12.0;
        }
    }
}

type Body = (
    &'static Rewindable,
    &'static mut Past,
    (&'static mut Transform, &'static mut Position, &'static mut Rotation),
    (&'static mut LinearVelocity, &'static mut AngularVelocity),
);

fn remember(mut bodies: Query<Body>, clocks: Query<(&RewindClock, &ClockState)>) {
    for (body, mut past, (mut transform, mut position, mut rotation), (mut linear, mut angular)) in
        &mut bodies
    {
        let clock = body.clock.and_then(|clock| clocks.get(clock).ok()).filter(|(clock, _)| clock.is_running);
        let Some((clock, state)) = clock else { continue };
        if !state.is_held() {
            let placement = Placement { position: position.0, rotation: rotation.0 };
            past.0.record(
                &or_default(&clock.config),
                state.now(),
                Moment { placement, size: transform.scale.x, velocity: [linear.0, angular.0] },
            );
        } else if let Some(Moment { placement, size, velocity }) = past.0.at(state.now()) {
            (position.0, rotation.0, [linear.0, angular.0]) =
                (placement.position, placement.rotation, velocity);
            *transform = Transform {
                translation: position.0,
                rotation: rotation.0,
                scale: transform.scale * (size / transform.scale.x),
            };
        }
    }
}
