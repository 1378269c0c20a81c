//! Looks a level's things up by their entities.

use bevy::{ecs::system::SystemParam, prelude::*};
use setpiece::logic::{Thing, ThingState};

use super::{LevelState, LevelThing, ThingBody};
use crate::world::PhysicsWorld;

/// A system parameter for the things of every level. A thing is given by its node, or by its [body](ThingBody).
///
/// It reads the physics, so the same system cannot change a body's `Position` or velocity.
#[derive(SystemParam)]
pub struct Levels<'w, 's> {
    levels: Query<'w, 's, &'static mut LevelState>,
    things: Query<'w, 's, &'static LevelThing>,
    bodies: Query<'w, 's, &'static ThingBody>,
    world: PhysicsWorld<'w, 's>,
}

impl Levels<'_, '_> {
    fn find(&self, entity: Entity) -> Option<LevelThing> {
        let node = self.bodies.get(entity).map_or(entity, |body| body.node);
        self.things.get(node).ok().copied()
    }

    /// What a thing is: its kind, its name, its key and its text.
    pub fn thing(&self, entity: Entity) -> Option<&Thing> {
        let thing = self.find(entity)?;
        self.levels.get(thing.level).ok()?.level().things.get(thing.id)
    }

    /// Whether it is gone, how often it has been set off, and which stop it is at.
    pub fn state(&self, entity: Entity) -> Option<ThingState> {
        let thing = self.find(entity)?;
        Some(self.levels.get(thing.level).ok()?.state.thing(thing.id))
    }

    /// Whether a lift, a train or a teleporter is switched on.
    pub fn is_on(&self, entity: Entity) -> bool {
        let Some(thing) = self.find(entity) else { return false };
        self.levels.get(thing.level).is_ok_and(|level| level.logic.is_on(&level.state, thing.id))
    }

    /// The node of each thing, and what it is.
    pub fn iter(&self) -> impl Iterator<Item = (Entity, &Thing)> {
        self.levels
            .iter()
            .flat_map(|level| level.nodes.iter().map(|node| node.entity).zip(&level.level().things))
    }

    /// The node of the first thing that has a name, or that other things target by it.
    pub fn named(&self, name: &str) -> Option<Entity> {
        let has_name = |thing: &Thing| thing.name == name || thing.listens.as_deref() == Some(name);
        self.iter().find(|(_, thing)| has_name(thing)).map(|(node, _)| node)
    }

    /// Sets a thing off as a touch would, whatever its key: for a script, or a monster's death. An item goes into no
    /// inventory. False if the entity is no thing.
    pub fn set_off(&mut self, entity: Entity) -> bool {
        let Some(thing) = self.find(entity) else { return false };
        let Ok(mut level) = self.levels.get_mut(thing.level) else { return false };
        level.set_off(thing.id);
        true
    }

    /// The node of what a shot would set off. The shot passes through the shooter's own colliders.
    pub fn aimed_at(&self, shooter: Entity, from: Vec3, direction: Vec3) -> Option<Entity> {
        let world = self.world.seen_by(shooter);
        self.levels
            .iter()
            .find_map(|level| level.node(level.logic.aimed_at(&level.state, from, direction, &world)?))
    }

    /// The water, slime or lava at a point.
    pub fn liquid_at(&self, point: Vec3) -> Option<&Thing> {
        self.levels.iter().find_map(|level| {
            let liquid = level.logic.liquid_at(point).filter(|&id| !level.state.thing(id).is_gone)?;
            level.level().things.get(liquid)
        })
    }
}
