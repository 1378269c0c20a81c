//! Boxes that notice who comes in.

use bevy::prelude::*;
use setpiece::{
    interaction::Trigger,
    world::{Capsule, SurfaceId},
};

use crate::{entity_of, save::Linked, surface_of};

/// A box around its entity's origin, turned and scaled with it, that notices each [`Visitor`] at any speed.
#[derive(Component, Debug, Clone, Copy, Reflect)]
#[reflect(Component, Default)]
#[require(Transform, Visits)]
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

crate::events::entity_event!(TriggerEvent: Entered, Left);

type Known = Vec<(SurfaceId, Trigger)>;

#[derive(Component, Default)]
pub struct Visits {
    known: Known,
    is_spent: bool,
}

pub fn step(
    mut volumes: Query<(Entity, &TriggerVolume, Ref<GlobalTransform>, &mut Visits)>,
    visitors: Query<(Entity, &Visitor, Ref<GlobalTransform>)>,
    transforms: Query<&Transform, Without<ChildOf>>,
    mut events: MessageWriter<TriggerEvent>,
) {
    for (entity, volume, place, visits) in &mut volumes {
        // What is new may not have been placed yet, and would seem to come from the origin.
        if place.is_added() {
            continue;
        }
        let Visits { known, is_spent } = visits.into_inner();
        for (visitor, trigger) in known.extract_if(.., |(visitor, _)| !visitors.contains(entity_of(*visitor)))
        {
            if trigger.is_inside() && !*is_spent && entity_of(visitor) != Entity::PLACEHOLDER {
                events.write(TriggerEvent::Left(entity, entity_of(visitor)));
            }
        }
        for (visitor, size, drawn) in &visitors {
            let feet = match transforms.get(visitor) {
                Ok(transform) => transform.translation,
                Err(_) if drawn.is_added() => continue,
                Err(_) => drawn.translation(),
            };
            let index = known.iter().position(|(id, _)| *id == surface_of(visitor)).unwrap_or(known.len());
            if index == known.len() {
                known.push((surface_of(visitor), Trigger::default()));
            }
            let shape = Capsule::upright(feet, size.radius, size.height);
            let crossing = known[index].1.step(place.affine(), volume.half_size, shape);
            if crossing.entered && !*is_spent {
                events.write(TriggerEvent::Entered(entity, visitor));
                *is_spent = volume.once;
            }
            if crossing.left && !*is_spent {
                events.write(TriggerEvent::Left(entity, visitor));
            }
        }
    }
}

pub fn save(entity: EntityRef) -> Option<bool> {
    Some(entity.get::<Visits>()?.is_spent)
}

pub fn restore(mut entity: EntityWorldMut, is_spent: bool) {
    entity.insert(Visits { known: Vec::new(), is_spent });
}

fn visitors_mut(known: &mut Known) -> Vec<&mut SurfaceId> {
    known.iter_mut().map(|(visitor, _)| visitor).collect()
}

/// Only those who are inside. Anyone else may be somewhere far off when it is restored, and has crossed nothing.
pub fn save_visitors(world: &World, entity: Entity) -> Option<Linked<Known>> {
    let mut inside = world.get::<Visits>(entity)?.known.clone();
    inside.retain(|(_, trigger)| trigger.is_inside());
    (!inside.is_empty()).then(|| Linked::new(inside, visitors_mut, world))
}

pub fn restore_visitors(world: &mut World, entity: Entity, saved: Linked<Known>) {
    let known = saved.resolve(visitors_mut, world);
    if let Some(mut visits) = world.get_mut::<Visits>(entity) {
        visits.known = known;
    }
}
