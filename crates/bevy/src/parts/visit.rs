//! Runs a gate or a pickup as a level logic of one thing, which the viewer visits.

use bevy::{ecs::system::SystemParam, prelude::*};
use setpiece::{
    logic::{Body, Event, Logic, LogicState, ThingId, Visitor},
    world::{Capsule, Purpose, World},
};

use super::Inventory;
use crate::{entity_of, viewer::Sightline, world::PhysicsWorld};

/// The id of the one thing.
pub const PART: ThingId = 0;
/// The player is taken as a line from the head to so many metres below it, which suits a camera with no body too.
const PLAYER_HEIGHT: f32 = 1.5;

/// The logic of one part.
#[derive(Default)]
pub struct PartLogic {
    pub logic: Logic,
    pub state: LogicState,
    /// What happened in the last step.
    pub events: Vec<Event>,
    visitor: Visitor,
}

/// The player, and the world that they reach through.
#[derive(SystemParam)]
pub struct PartVisitor<'w, 's> {
    sightline: Res<'w, Sightline>,
    inventory: ResMut<'w, Inventory>,
    world: PhysicsWorld<'w, 's>,
    time: Res<'w, Time>,
}

impl PartVisitor<'_, '_> {
    /// The entity whose colliders are the player's. For a viewer that names no body, it is what the head is inside.
    pub fn body(&self) -> Entity {
        self.sightline.body.unwrap_or_else(|| {
            let line = Capsule::upright(
                self.sightline.head - Vec3::Y * PLAYER_HEIGHT / 2.0,
                0.0,
                PLAYER_HEIGHT / 2.0,
            );
            let around = self.world.seen_by(Entity::PLACEHOLDER).nearest(line, 0.0, Purpose::Seeing.into());
            around.map_or(Entity::PLACEHOLDER, |hit| entity_of(hit.surface))
        })
    }

    /// Moves a part on by one step. The player reaches through the colliders of `body`.
    pub fn step(&mut self, part: &mut PartLogic, body: Entity) {
        let feet = self.sightline.head - Vec3::Y * PLAYER_HEIGHT;
        part.visitor.body = Body { feet, height: PLAYER_HEIGHT, ..default() };
        part.events.clear();

        let inventory = &mut self.inventory.bypass_change_detection().0;
        std::mem::swap(inventory, &mut part.visitor.inventory);
        let visitors =
            if self.sightline.viewer.is_some() { std::slice::from_mut(&mut part.visitor) } else { &mut [] };
        let world = self.world.seen_by(body);
        part.logic.step(&mut part.state, visitors, self.time.delta_secs(), &world, &mut part.events);
        std::mem::swap(inventory, &mut part.visitor.inventory);
        if !part.events.is_empty() {
            self.inventory.set_changed();
        }
    }
}
