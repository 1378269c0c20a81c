//! Joins a palm to its load, and parts them, when the core says so.

use avian3d::prelude::*;
use bevy::{
    ecs::{query::QueryData, system::SystemParam},
    prelude::*,
};
use setpiece::{
    hand::{self, GripInput, GripOrder},
    world::Placement,
};

use super::{HandEvent, HandTarget, PartOf, PhysicsHand, build::Fingers, drive::Driver};
use crate::world::Role;

/// What a hand holds.
#[derive(Component, Debug, Default)]
pub struct Grip {
    pub(super) core: hand::Grip,
    pub(super) body: Option<Entity>,
    /// None for a load that a snapshot has put back, until the next step.
    pub(super) joint: Option<Entity>,
}

impl Grip {
    /// The body in the hand.
    pub fn held(&self) -> Option<Entity> {
        self.body
    }
}

#[derive(QueryData)]
#[query_data(mutable)]
pub struct Holder {
    palm: Entity,
    hand: &'static PhysicsHand,
    fingers: &'static Fingers,
    target: &'static HandTarget,
    driver: &'static Driver,
    position: &'static Position,
    rotation: &'static Rotation,
    grip: &'static mut Grip,
}

#[derive(SystemParam)]
pub struct Loads<'w, 's> {
    space: SpatialQuery<'w, 's>,
    colliders: Query<
        'w,
        's,
        (&'static Collider, &'static ColliderOf, &'static Position, &'static Rotation),
        (Without<Role>, Without<Sensor>),
    >,
    bodies: Query<'w, 's, (&'static RigidBody, &'static Rotation), Without<RigidBodyDisabled>>,
}

impl Loads<'_, '_> {
    /// How a body is turned, if it can be moved.
    fn loose(&self, body: Entity) -> Option<Quat> {
        let (kind, rotation) = self.bodies.get(body).ok()?;
        kind.is_dynamic().then_some(rotation.0)
    }

    fn nearest_in_cup(&self, holder: &HolderItem) -> Option<Entity> {
        let palm = Placement { position: holder.position.0, rotation: holder.rotation.0 };
        let (cup, radius) = holder.fingers.anatomy.cup(palm);
        let filter = SpatialQueryFilter::from_mask(holder.hand.layers.filters);
        let near = self.space.shape_intersections(&Collider::sphere(radius), cup, Quat::IDENTITY, &filter);
        let mut nearest: Option<(Entity, f32)> = None;
        for (collider, of, position, rotation) in self.colliders.iter_many(near) {
            let distance = collider.distance_to_point(*position, *rotation, cup, true);
            let is_free_to_take = Some(of.body) != holder.hand.owner && self.loose(of.body).is_some();
            if is_free_to_take && nearest.is_none_or(|(_, least)| distance < least) {
                nearest = Some((of.body, distance));
            }
        }
        nearest.map(|(body, _)| body)
    }
}

pub fn grip(
    mut hands: Query<Holder>,
    loads: Loads,
    time: Res<Time>,
    mut events: MessageWriter<HandEvent>,
    mut commands: Commands,
) {
    for mut holder in &mut hands {
        let input = GripInput {
            grip: holder.target.grip,
            is_limp: holder.target.is_limp,
            is_holding: holder.grip.body.is_some(),
            is_load_loose: holder.grip.body.and_then(|body| loads.loose(body)).is_some(),
            slip: holder.driver.drive.slip,
        };
        match (holder.grip.core.step(&input, time.delta_secs()), holder.grip.body) {
            (Some(GripOrder::Take), _) => {
                holder.grip.body = loads.nearest_in_cup(&holder);
                if let Some(body) = holder.grip.body {
                    events.write(HandEvent::Grabbed(holder.palm, body));
                }
            }
            (Some(order), Some(body)) => {
                holder.grip.body = None;
                if let Some(joint) = holder.grip.joint.take() {
                    commands.entity(joint).try_despawn();
                }
                events.write(match order {
                    GripOrder::Slip(slip) => HandEvent::Slipped(holder.palm, body, slip),
                    _ => HandEvent::Released(holder.palm, body),
                });
            }
            _ => {}
        }
        if let (Some(body), None) = (holder.grip.body, holder.grip.joint)
            && let Some(turn) = loads.loose(body)
        {
            // Avian 0.7 makes a basis local in the wrong order, so `with_basis` would twist the load.
            let joint = FixedJoint::new(holder.palm, body)
                .with_anchor(holder.position.0)
                .with_local_basis2(turn.inverse() * holder.rotation.0);
            // With `JointCollisionDisabled` on bodies that touch, Avian 0.7 corrupts their island and panics.
            holder.grip.joint = Some(commands.spawn((PartOf(holder.palm), joint)).id());
        }
    }
}
