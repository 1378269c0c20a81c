//! Gates that slide open.

use avian3d::prelude::*;
use bevy::prelude::*;
use serde::{Deserialize, Serialize};
use setpiece::{
    curves::Ease,
    logic::{EventKind, Kind, Logic, Thing, ThingState, Trip, Visitor},
    world::Volume,
};

use super::{
    Home, PartEvent,
    home::Slider,
    visit::{PART, PartLogic, PartVisitors},
};

/// The fewest seconds that a gate takes, by which its travel is divided.
const LEAST_SECONDS: f32 = 1e-3;

/// Something with a collider that slides open.
#[derive(Component, Debug, Clone, Reflect)]
#[reflect(Component, Default)]
#[require(RigidBody::Kinematic, TransformInterpolation, Home, GateLogic)]
pub struct Gate {
    /// Set it, or let a key do that.
    pub is_open: bool,
    /// The item with which the player opens it by coming near.
    pub key: Option<String>,
    /// Metres within which they do.
    pub reach: f32,
    /// How far it slides, in the world.
    pub travel: Vec3,
    /// How long that takes.
    pub seconds: f32,
}

impl Default for Gate {
    fn default() -> Self {
        Self { is_open: false, key: None, reach: 2.0, travel: Vec3::Y * 2.4, seconds: 1.2 }
    }
}

impl Gate {
    fn thing(&self, position: Vec3) -> Thing {
        Thing {
            key: self.key.clone(),
            trip: if self.key.is_some() { Trip::Touch } else { Trip::Signal },
            volume: Volume::ball(position, self.reach),
            stops: vec![Vec3::ZERO, self.travel],
            speed: self.travel.length() / self.seconds.max(LEAST_SECONDS),
            ease: Ease::Smooth,
            ..Thing::new(Kind::Door, "gate", position)
        }
    }
}

#[derive(Component, Default)]
pub struct GateLogic {
    part: PartLogic,
    /// What a snapshot held of its door, until the next step.
    restored: Option<ThingState>,
}

pub(super) fn open(
    mut gates: Query<(Entity, &mut Gate, &mut GateLogic, &Transform, &mut Home)>,
    mut visitors: PartVisitors,
    mut events: MessageWriter<PartEvent>,
) {
    let body = visitors.body();
    for (entity, mut gate, logic, transform, mut home) in &mut gates {
        let GateLogic { part, restored } = logic.into_inner();
        if part.logic.things().is_empty() || gate.is_changed() {
            let now = restored.take().unwrap_or(part.state.thing(PART));
            part.logic = Logic::new(vec![gate.thing(home.place(transform))]);
            part.state = part.logic.begin();
            if let Some(state) = part.state.thing_mut(PART) {
                *state = now;
                // A gate that the game shuts is locked again.
                state.times_set_off = u32::from(gate.is_open);
            }
            part.logic.send(&mut part.state, PART, usize::from(gate.is_open));
        }
        visitors.step(part, body);
        for event in &part.events {
            match event.kind {
                EventKind::SetOff => {
                    gate.is_open = true;
                    events.write(PartEvent::Unlocked(entity));
                }
                EventKind::Locked => _ = events.write(PartEvent::Locked(entity)),
                _ => {}
            }
        }
    }
}

/// Gives each gate the velocity that takes it to where its logic has it.
pub(super) fn slide(mut gates: Query<(&GateLogic, Slider)>, time: Res<Time>) {
    for (GateLogic { part, .. }, mut slider) in &mut gates {
        if !part.logic.things().is_empty() {
            slider.slide_to(part.logic.placement(&part.state, PART).position, time.delta_secs());
        }
    }
}

#[derive(Serialize, Deserialize)]
#[serde(untagged)]
pub enum Saved {
    Whole {
        is_open: bool,
        door: ThingState,
        visitors: Vec<Visitor>,
    },
    /// Whether it is open, which is all that a snapshot of version 1 has.
    Version1(bool),
}

pub fn save(entity: EntityRef) -> Option<Saved> {
    let GateLogic { part, restored } = entity.get()?;
    let door = restored.unwrap_or(part.state.thing(PART));
    Some(Saved::Whole { is_open: entity.get::<Gate>()?.is_open, door, visitors: part.visitors.clone() })
}

pub fn restore(mut entity: EntityWorldMut, saved: Saved) {
    let (is_open, door, visitors) = match saved {
        Saved::Whole { is_open, door, visitors } => (is_open, door, visitors),
        Saved::Version1(is_open) => {
            let stop = usize::from(is_open);
            (is_open, ThingState { from: stop, to: stop, goal: stop, ..default() }, Vec::new())
        }
    };
    if let Some(mut gate) = entity.get_mut::<Gate>() {
        gate.is_open = is_open;
    }
    if let Some(mut logic) = entity.get_mut::<GateLogic>() {
        let [from, to, goal] = [door.from, door.to, door.goal].map(|stop| stop.min(1));
        logic.restored = Some(ThingState { from, to, goal, share: door.share.clamp(0.0, 1.0), ..door });
        logic.part.visitors = visitors;
    }
    if let Some(mut home) = entity.get_mut::<Home>() {
        home.jumps = true;
    }
}
