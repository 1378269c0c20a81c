//! A clock that runs a room backward. Add [`RewindPlugin`], spawn a [`RewindClock`] with a collider, and put
//! [`Rewindable`] on each body.

use std::f32::consts::TAU;

use avian3d::prelude::*;
use bevy::prelude::*;
pub use setpiece::rewind::RewindConfig;
use setpiece::{
    rewind::{Clock, History, Moment},
    world::Placement,
};

use crate::tracking::{Grabbable, Grasp, TrackingPlugin};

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
pub struct ClockState(Clock);

/// A rigid body whose pose and size are recorded. Any parent must not be moved or scaled.
#[derive(Component, Debug, Clone, Copy, Default, Reflect)]
#[reflect(Component, Default)]
#[require(Past)]
pub struct Rewindable {
    /// The entity with the [`RewindClock`].
    #[entities]
    pub clock: Option<Entity>,
}

#[derive(Component, Default)]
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

impl Plugin for RewindPlugin {
    fn build(&self, app: &mut App) {
        crate::add_once(app, TrackingPlugin);
        app.add_message::<RewindEvent>()
            .add_systems(FixedPostUpdate, (turn, remember).chain().after(PhysicsSystems::Last));
    }
}

fn turn(
    (mut clocks, mut hands): (
        Query<(Entity, Ref<RewindClock>, &GlobalTransform, &mut ClockState)>,
        Query<&mut Transform>,
    ),
    (grasp, time): (Res<Grasp>, Res<Time>),
    mut events: MessageWriter<RewindEvent>,
) {
    for (entity, clock, place, mut state) in &mut clocks {
        if !(crate::is_valid(&clock, "clock", entity, clock.config.check()) && clock.is_running) {
            continue;
        }
        let holder = grasp
            .held()
            .iter()
            .position(|held| *held == Some(entity))
            .and_then(|hand| grasp.inputs()[hand].tracked());
        let dial = Placement { position: place.translation(), rotation: place.rotation() };
        let hand = holder.map(|own| dial.local(own));
        let (was_at_start, seconds) =
            (state.is_at_start(), state.0.step(&clock.config, hand, time.delta_secs()));
        events.write_batch(state.is_held().then_some(RewindEvent::Turned(entity, seconds)));
        events
            .write_batch((state.is_at_start() && !was_at_start).then_some(RewindEvent::ReachedStart(entity)));
        for (&hand, gear) in clock.hands.iter().zip(0..) {
            _ = hands
                .get_mut(hand)
                .map(|mut own| own.rotate_local_z(-seconds / clock.config.turn * TAU / 12_f32.powi(gear)));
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
        let clock = body
            .clock
            .and_then(|clock| clocks.get(clock).ok())
            .filter(|(own, _)| own.is_running && own.config.check().is_ok());
        let Some((clock, state)) = clock else { continue };
        if !state.is_held() {
            let placement = Placement { position: position.0, rotation: rotation.0 };
            past.0.record(
                &clock.config,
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
