//! Runs a gate or a pickup as a level logic of one thing, which the players visit.

use bevy::{ecs::system::SystemParam, prelude::*};
use setpiece::{
    logic::{Body, Event, Logic, LogicState, ThingId, Visitor},
    world::{Capsule, Purpose, World},
};

use super::Inventory;
use crate::{
    entity_of,
    seat::{PerSeat, PerSeatMut, Seat},
    viewer::Sightline,
    world::PhysicsWorld,
};

/// The id of the one thing.
pub const PART: ThingId = 0;
/// A player is taken as a line from the head to so many metres below it, which suits a camera with no body too.
const PLAYER_HEIGHT: f32 = 1.5;

/// The logic of one part.
#[derive(Default)]
pub struct PartLogic {
    pub logic: Logic,
    pub state: LogicState,
    /// What happened in the last step.
    pub events: Vec<Event>,
    /// One for each seat that is taken.
    pub visitors: Vec<Visitor>,
}

/// The players, and the world that they reach through.
#[derive(SystemParam)]
pub struct PartVisitors<'w, 's> {
    sightlines: PerSeat<'w, Sightline>,
    inventories: PerSeatMut<'w, Inventory>,
    world: PhysicsWorld<'w, 's>,
    time: Res<'w, Time>,
}

fn present<'a>(sightlines: &'a PerSeat<Sightline>) -> impl Iterator<Item = (Seat, &'a Sightline)> {
    sightlines.iter().filter(|(_, sightline)| sightline.player().is_some())
}

impl PartVisitors<'_, '_> {
    /// The entity whose colliders are the first player's. For a viewer that names no body, it is what the head is inside.
    pub fn body(&self) -> Entity {
        let sightline = self.sightlines.get(Seat::FIRST);
        sightline.body.unwrap_or_else(|| {
            let line =
                Capsule::upright(sightline.head - Vec3::Y * PLAYER_HEIGHT / 2.0, 0.0, PLAYER_HEIGHT / 2.0);
            let around = self.world.seen_by(Entity::PLACEHOLDER).nearest(line, 0.0, Purpose::Seeing.into());
            around.map_or(Entity::PLACEHOLDER, |hit| entity_of(hit.surface))
        })
    }

    /// Moves a part on by one step. The players reach through the colliders of `body`.
    pub fn step(&mut self, part: &mut PartLogic, body: Entity) {
        part.visitors.resize_with(present(&self.sightlines).count(), Visitor::default);
        for ((_, sightline), visitor) in present(&self.sightlines).zip(&mut part.visitors) {
            visitor.body =
                Body { feet: sightline.head - Vec3::Y * PLAYER_HEIGHT, height: PLAYER_HEIGHT, ..default() };
        }
        part.events.clear();
        self.swap_inventories(part);
        let seconds = self.time.delta_secs();
        part.logic.step(
            &mut part.state,
            &mut part.visitors,
            seconds,
            &self.world.seen_by(body),
            &mut part.events,
        );
        self.swap_inventories(part);
    }

    /// Lends the logic each player's inventory, or takes it back.
    fn swap_inventories(&mut self, part: &mut PartLogic) {
        for ((seat, _), visitor) in present(&self.sightlines).zip(&mut part.visitors) {
            let mut inventory = self.inventories.get_mut(seat);
            std::mem::swap(&mut inventory.bypass_change_detection().0, &mut visitor.inventory);
            if !part.events.is_empty() {
                inventory.set_changed();
            }
        }
    }
}
