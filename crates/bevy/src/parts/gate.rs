//! Gates, and the keys and other things that the player picks up.

use std::collections::BTreeMap;

use avian3d::prelude::*;
use bevy::prelude::*;
use serde::{Deserialize, Serialize};
use setpiece::curves::ramp;

use super::{Home, PartEvent};
use crate::viewer::Sightline;

/// How many of each item the player has.
#[derive(Resource, Debug, Clone, Default, PartialEq, Eq, Deref, DerefMut, Serialize, Deserialize)]
pub struct Inventory(pub BTreeMap<String, u32>);

impl Inventory {
    /// How many there are of one.
    pub fn count(&self, item: &str) -> u32 {
        self.get(item).copied().unwrap_or(0)
    }

    /// Uses one up. False if there is none.
    pub fn spend(&mut self, item: &str) -> bool {
        self.get_mut(item).filter(|count| **count > 0).map(|count| *count -= 1).is_some()
    }
}

/// Goes into the [`Inventory`] when the player walks up to it, and is hidden from then on.
#[derive(Component, Debug, Clone, Reflect)]
#[reflect(Component, Default)]
#[require(Transform, Visibility)]
pub struct Pickup {
    /// What it is.
    pub item: String,
    /// How many are left here.
    pub count: u32,
    /// Metres from the player within which it is taken.
    pub reach: f32,
}

impl Default for Pickup {
    fn default() -> Self {
        Self { item: String::new(), count: 1, reach: 1.1 }
    }
}

/// Something with a collider that slides open.
#[derive(Component, Debug, Clone, Reflect)]
#[reflect(Component, Default)]
#[require(RigidBody::Kinematic, TransformInterpolation, Home, Opening)]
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

#[derive(Component, Default)]
pub struct Opening {
    /// From 0 when it is shut to 1.
    share: f32,
    is_player_near: bool,
}

/// Metres to a point from the player, who is taken as a line from the head to a metre and a half below it.
fn distance(sightline: &Sightline, point: Vec3) -> f32 {
    let nearest = sightline.head.with_y(point.y.min(sightline.head.y).max(sightline.head.y - 1.5));
    if sightline.viewer.is_some() { nearest.distance(point) } else { f32::INFINITY }
}

pub fn pick_up(
    mut pickups: Query<(Entity, &mut Pickup, &GlobalTransform, &mut Visibility)>,
    (sightline, mut inventory): (Res<Sightline>, ResMut<Inventory>),
    mut events: MessageWriter<PartEvent>,
) {
    for (entity, mut pickup, place, mut visibility) in &mut pickups {
        // What is new may not have been placed yet.
        if pickup.count > 0 && !pickup.is_added() && distance(&sightline, place.translation()) < pickup.reach
        {
            let count = inventory.entry(pickup.item.clone()).or_default();
            *count = count.saturating_add(std::mem::take(&mut pickup.count));
            events.write(PartEvent::Taken(entity));
        }
        visibility.set_if_neq(if pickup.count == 0 { Visibility::Hidden } else { Visibility::Inherited });
    }
}

pub(super) fn open(
    mut gates: Query<(Entity, &mut Gate, &Transform, &mut Home, &mut Opening, &mut LinearVelocity)>,
    (sightline, inventory, time): (Res<Sightline>, Res<Inventory>, Res<Time>),
    mut events: MessageWriter<PartEvent>,
) {
    for (entity, mut gate, place, mut home, mut opening, mut velocity) in &mut gates {
        let is_near = distance(&sightline, place.translation) < gate.reach;
        let was_near = std::mem::replace(&mut opening.is_player_near, is_near);
        match gate.key.as_ref().filter(|_| is_near && !gate.is_open).map(|key| inventory.count(key) > 0) {
            Some(true) => {
                gate.is_open = true;
                events.write(PartEvent::Unlocked(entity));
            }
            Some(false) if !was_near => _ = events.write(PartEvent::Locked(entity)),
            _ => {}
        }
        let change = time.delta_secs() / gate.seconds.max(1e-3) * if gate.is_open { 1.0 } else { -1.0 };
        opening.share = (opening.share + change).clamp(0.0, 1.0);
        velocity.set_if_neq(home.velocity(place, gate.travel * ramp(0.0, 1.0, opening.share), &time));
    }
}
