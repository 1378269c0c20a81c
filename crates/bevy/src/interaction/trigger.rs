//! Boxes that notice who comes in.

use bevy::prelude::*;
use serde::{Deserialize, Serialize};
use setpiece::{interaction::Trigger, world::Capsule};

/// A box around its entity's origin, turned and scaled with it, that notices each [`Visitor`] at any speed.
#[derive(Component, Debug, Clone, Copy, Reflect)]
#[reflect(Component, Default)]
#[require(Transform, Visitors, Spent)]
pub struct TriggerVolume {
    /// Metres from its middle to its faces.
    pub half_size: Vec3,
    /// Whether it notices only the first to come in, and never anything after.
    pub once: bool,
}

impl Default for TriggerVolume {
    /// The cube that Blender draws for an empty.
    fn default() -> Self {
        Self { half_size: Vec3::ONE, once: false }
    }
}

/// One who sets triggers off: an upright capsule, with its feet at the entity's origin.
#[derive(Component, Debug, Clone, Copy, Reflect)]
#[reflect(Component, Default)]
#[require(Transform)]
pub struct Visitor {
    /// Metres.
    pub radius: f32,
    /// Metres.
    pub height: f32,
}

impl Default for Visitor {
    fn default() -> Self {
        Self { radius: 0.3, height: 1.8 }
    }
}

/// Each names the volume, and then the visitor.
#[derive(Message, Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum TriggerEvent {
    /// They came in.
    Entered(Entity, Entity),
    /// They went out.
    Left(Entity, Entity),
}

#[derive(Component, Default)]
pub struct Visitors(Vec<(Entity, Trigger)>);

#[derive(Component, Clone, Default, Serialize, Deserialize)]
pub struct Spent(bool);

type Volume = (
    Entity,
    &'static TriggerVolume,
    Ref<'static, GlobalTransform>,
    &'static mut Visitors,
    &'static mut Spent,
);

pub fn step(
    mut volumes: Query<Volume>,
    visitors: Query<(Entity, &Visitor, Ref<GlobalTransform>)>,
    mut events: MessageWriter<TriggerEvent>,
) {
    // What is new may not have been placed yet, and would seem to come from the origin.
    for (entity, volume, place, mut known, mut spent) in
        volumes.iter_mut().filter(|volume| !volume.2.is_added())
    {
        if spent.is_changed() {
            known.0.clear();
        }
        let gone = known.0.extract_if(.., |(visitor, _)| !visitors.contains(*visitor));
        events.write_batch(
            gone.filter(|(_, trigger)| trigger.is_inside() && !spent.0)
                .map(|(visitor, _)| TriggerEvent::Left(entity, visitor)),
        );
        for (visitor, size, feet) in visitors.iter().filter(|visitor| !visitor.2.is_added()) {
            let index = known.0.iter().position(|(own, _)| *own == visitor).unwrap_or_else(|| {
                known.0.push((visitor, default()));
                known.0.len() - 1
            });
            let crossing = known.0[index].1.step(
                place.affine(),
                volume.half_size,
                Capsule::upright(feet.translation(), size.radius, size.height),
            );
            if crossing.entered && !spent.0 {
                events.write(TriggerEvent::Entered(entity, visitor));
                spent.bypass_change_detection().0 = volume.once;
            }
            events.write_batch((crossing.left && !spent.0).then_some(TriggerEvent::Left(entity, visitor)));
        }
    }
}
