//! What a snapshot keeps of a physics hand.

use bevy::prelude::*;
use serde::{Deserialize, Serialize};
use setpiece::{
    hand::{self, Curls},
    snapshot::BodyState,
    world::SurfaceId,
};

use super::{Grip, HandTarget, build::Fingers, drive::Driver};
use crate::{
    entity_of,
    save::{Linked, body},
    surface_of,
};

#[derive(Serialize, Deserialize)]
pub struct Saved {
    /// The palm's, and then each bone's.
    bodies: Vec<BodyState>,
    drive: hand::Hand,
    curls: Curls,
    grip: hand::Grip,
    closed: f32,
    load: Linked<Option<SurfaceId>>,
}

fn load_mut(load: &mut Option<SurfaceId>) -> Vec<&mut SurfaceId> {
    load.iter_mut().collect()
}

pub fn take(world: &World, palm: Entity) -> Option<Saved> {
    let fingers = world.get::<Fingers>(palm)?;
    let grip = world.get::<Grip>(palm)?;
    let parts = [palm].into_iter().chain(fingers.bones.iter().copied());
    Some(Saved {
        bodies: parts.map(|part| body::take(world, part)).collect::<Option<_>>()?,
        drive: world.get::<Driver>(palm)?.core,
        curls: fingers.curls,
        grip: grip.core,
        closed: world.get::<HandTarget>(palm)?.grip,
        load: Linked::new(grip.body.map(surface_of), load_mut, world),
    })
}

pub fn give(world: &mut World, palm: Entity, saved: Saved) {
    let load = saved.load.resolve(load_mut, world).map(entity_of);
    let mut hands = world.query::<(&mut Fingers, &mut Grip, &mut Driver, &mut HandTarget)>();
    let Ok((mut fingers, mut grip, mut driver, mut target)) = hands.get_mut(world, palm) else { return };
    fingers.curls = saved.curls;
    driver.core = saved.drive;
    target.grip = saved.closed;
    let old_joint = std::mem::replace(&mut *grip, Grip { core: saved.grip, body: load, joint: None }).joint;
    let parts: Vec<Entity> = [palm].into_iter().chain(fingers.bones.iter().copied()).collect();
    if let Some(joint) = old_joint.and_then(|joint| world.get_entity_mut(joint).ok()) {
        joint.despawn();
    }
    for (part, state) in parts.into_iter().zip(saved.bodies) {
        body::give(world, part, state);
    }
}
