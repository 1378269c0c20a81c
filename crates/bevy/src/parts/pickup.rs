//! Keys and other things that the player picks up.

use bevy::{ecs::query::QueryData, prelude::*};
use setpiece::{
    logic::{EventKind, Kind, Logic, Thing},
    world::Volume,
};

use super::{
    PartEvent,
    visit::{PART, PartLogic, PartVisitors},
};
use crate::surface_of;

/// Goes into the [`Inventory`](super::Inventory) when the player walks up to it, and is hidden from then on.
#[derive(Component, Debug, Clone, Reflect)]
#[reflect(Component, Default)]
#[require(Transform, Visibility, PickupLogic)]
pub struct Pickup {
    /// What it is.
    pub item: String,
    /// How many are left here.
    pub count: u32,
    /// Metres from the player within which it is taken, unless a wall is between them.
    pub reach: f32,
}

impl Default for Pickup {
    fn default() -> Self {
        Self { item: String::new(), count: 1, reach: 1.1 }
    }
}

impl Pickup {
    fn thing(&self, position: Vec3) -> Thing {
        Thing {
            amount: self.count,
            volume: Volume::ball(position, self.reach),
            ..Thing::new(Kind::Pickup, &self.item, position)
        }
    }
}

#[derive(Component, Default)]
pub struct PickupLogic(PartLogic);

#[derive(QueryData)]
#[query_data(mutable)]
pub struct Lying {
    entity: Entity,
    pickup: &'static mut Pickup,
    part: &'static mut PickupLogic,
    transform: &'static GlobalTransform,
    visibility: &'static mut Visibility,
}

pub fn pick_up(
    mut pickups: Query<Lying>,
    children: Query<&Children>,
    parents: Query<&ChildOf>,
    mut visitors: PartVisitors,
    mut events: MessageWriter<PartEvent>,
) {
    let body = visitors.body();
    for LyingItem { entity, mut pickup, mut part, transform, mut visibility } in &mut pickups {
        let part = &mut part.0;
        // What is new may not have been placed yet.
        if pickup.count > 0 && !pickup.is_added() {
            let position = transform.translation();
            if pickup.is_changed()
                || part.logic.things().first().is_none_or(|thing| thing.position != position)
            {
                part.logic = Logic::new(vec![pickup.thing(position)]);
                part.state = part.logic.begin();
                // Its own colliders, and those of what holds it, are no wall.
                let family = children.iter_descendants(entity).chain(parents.iter_ancestors(entity));
                for member in family.chain([entity]) {
                    part.logic.bind(PART, surface_of(member));
                }
            }
            visitors.step(part, body);
            if part.events.iter().any(|event| event.kind == EventKind::SetOff) {
                pickup.count = 0;
                events.write(PartEvent::Taken(entity));
            }
        }
        visibility.set_if_neq(if pickup.count == 0 { Visibility::Hidden } else { Visibility::Inherited });
    }
}

pub fn save(entity: EntityRef) -> Option<u32> {
    Some(entity.get::<Pickup>()?.count)
}

pub fn restore(mut entity: EntityWorldMut, count: u32) {
    if let Some(mut pickup) = entity.get_mut::<Pickup>() {
        pickup.count = count;
    }
}
