//! Gates that slide open.

use avian3d::prelude::*;
use bevy::prelude::*;
use setpiece::{
    curves::Ease,
    logic::{EventKind, Kind, Logic, Thing, Trip},
    world::Volume,
};

use super::{
    Home, PartEvent,
    visit::{PART, PartLogic, PartVisitor},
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
pub struct GateLogic(PartLogic);

pub(super) fn open(
    mut gates: Query<(Entity, &mut Gate, &mut GateLogic, &Transform, &mut Home)>,
    mut visitor: PartVisitor,
    mut events: MessageWriter<PartEvent>,
) {
    let body = visitor.body();
    for (entity, mut gate, mut part, transform, mut home) in &mut gates {
        let part = &mut part.0;
        if part.logic.things().is_empty() || gate.is_changed() {
            let now = part.state.thing(PART);
            part.logic = Logic::new(vec![gate.thing(*home.0.get_or_insert(transform.translation))]);
            part.state = part.logic.begin();
            if let Some(state) = part.state.thing_mut(PART) {
                *state = now;
                // A gate that the game shuts is locked again.
                state.times_set_off = u32::from(gate.is_open);
            }
            part.logic.send(&mut part.state, PART, usize::from(gate.is_open));
        }
        visitor.step(part, body);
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
pub(super) fn slide(
    mut gates: Query<(&GateLogic, &Transform, &mut Home, &mut LinearVelocity)>,
    time: Res<Time>,
) {
    for (GateLogic(part), transform, mut home, mut velocity) in &mut gates {
        if !part.logic.things().is_empty() {
            let offset = part.logic.placement(&part.state, PART).position;
            velocity.set_if_neq(home.velocity(transform, offset, &time));
        }
    }
}

pub fn save(entity: EntityRef) -> Option<bool> {
    Some(entity.get::<Gate>()?.is_open)
}

pub fn restore(mut entity: EntityWorldMut, is_open: bool) {
    if let Some(mut gate) = entity.get_mut::<Gate>() {
        gate.is_open = is_open;
    }
}
