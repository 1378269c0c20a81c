//! Touching, carrying and throwing.

use avian3d::prelude::*;
use bevy::prelude::*;
use serde::{Deserialize, Deserializer, Serialize, de::Error};
use setpiece::{
    Side,
    tracking::{Carry, TrackedInput},
    world::Placement,
};

use super::{GrabConfig, Hands, Haptic, Pulse, placement};
use crate::{character::CharacterState, interaction::Outlines, surface_of};

/// Something that a hand can take hold of. A dynamic body is carried; anything else is a handle, and stays put.
#[derive(Component, Debug, Clone, Copy, Default, Reflect)]
#[reflect(Component, Default)]
#[require(RigidBody::Dynamic, TransformInterpolation)]
pub struct Grabbable;

/// What the hands touch and hold, as of this physics step.
#[derive(Resource, Debug, Default)]
pub struct Grasp {
    /// How they carry.
    pub config: GrabConfig,
    inputs: [TrackedInput; 2],
    was_down: [bool; 2],
    /// A press that no step has seen, since a frame may have none.
    unseen: [bool; 2],
    touched: [Option<Entity>; 2],
    held: [Option<(Entity, Option<Carry>)>; 2],
    /// Whether a laser is on something that a second trigger would act on.
    pub(crate) is_aimed: bool,
}

impl Grasp {
    /// The hands as the core takes them.
    pub fn inputs(&self) -> [TrackedInput; 2] {
        self.inputs
    }

    /// What the left hand holds, and the right.
    pub fn held(&self) -> [Option<Entity>; 2] {
        self.held.map(|held| Some(held?.0))
    }

    /// What each would take if its trigger were pressed.
    pub fn touched(&self) -> [Option<Entity>; 2] {
        self.touched
    }
}

/// What a hand did with a thing.
#[derive(Message, Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum GrabEvent {
    /// It took hold.
    Grabbed(Side, Entity),
    /// It let go, lost it, or gave it to the other hand.
    Released(Side, Entity),
    /// It could not lift it.
    TooHeavy(Side, Entity),
}

/// Its place, turn and scale.
#[derive(Serialize, Deserialize)]
pub struct Saved(Vec3, Quat, #[serde(deserialize_with = "simulable")] Vec3);

/// The largest scale that is restored. Far past it, Avian's numbers overflow and it panics.
const LARGEST: f32 = 1.0e6;

fn simulable<'de, D: Deserializer<'de>>(source: D) -> Result<Vec3, D::Error> {
    let scale = Vec3::deserialize(source)?;
    if scale.abs().max_element() > LARGEST {
        return Err(D::Error::custom(format!("its scale is over {LARGEST}")));
    }
    Ok(scale)
}

pub fn save(entity: EntityRef) -> Option<Saved> {
    entity.get::<Transform>().map(|own| Saved(own.translation, own.rotation, own.scale))
}

pub fn restore(mut entity: EntityWorldMut, Saved(translation, rotation, scale): Saved) {
    // Only the level can mirror it: a mirrored box has a negative mass.
    let scale = scale.copysign(entity.get::<Transform>().map_or(Vec3::ONE, |own| own.scale));
    entity.insert((Transform { translation, rotation, scale }, LinearVelocity::ZERO, AngularVelocity::ZERO));
}

pub fn latch(hands: Res<Hands>, mut grasp: ResMut<Grasp>) {
    (0..2).for_each(|hand| grasp.unseen[hand] |= hands[hand].trigger && !grasp.inputs[hand].is_down);
}

pub fn touch(
    (hands, mut grasp): (Res<Hands>, ResMut<Grasp>),
    (space, things): (SpatialQuery, Query<(), With<Grabbable>>),
    colliders: Query<(&Collider, &ColliderOf, &Position, &Rotation), Without<Sensor>>,
) {
    if let Err(error) = grasp.config.check() {
        error!("hands carry in the usual way: their {error}");
        grasp.config = default();
    }
    for (index, hand) in hands.iter().enumerate() {
        let mut input = TrackedInput { pose: hand.pose.map(placement), ..default() };
        let mut nearest = (grasp.config.reach, None);
        if let Some(Placement { position, .. }) = input.tracked().filter(|_| !hand.is_ghost) {
            space.aabb_intersections_with_aabb_callback(
                ColliderAabb::new(position, Vec3::splat(nearest.0)),
                |entity| {
                    let found = colliders.get(entity).ok().filter(|(_, of, ..)| things.contains(of.body));
                    let gap = found.map(|(collider, of, at, turn)| {
                        (collider.distance_to_point(*at, *turn, position, true), Some(of.body))
                    });
                    nearest = gap.filter(|gap| gap.0 <= nearest.0).unwrap_or(nearest);
                    true
                },
            );
        }
        (input.is_down, input.touches) =
            (std::mem::take(&mut grasp.unseen[index]) || hand.trigger, nearest.1.is_some());
        (grasp.was_down[index], grasp.inputs[index], grasp.touched[index]) =
            (grasp.inputs[index].is_down, input, nearest.1);
    }
}

type Load = (
    &'static RigidBody,
    &'static Position,
    &'static Rotation,
    &'static ComputedMass,
    &'static mut LinearVelocity,
    &'static mut AngularVelocity,
);

pub fn carry(
    (grasp, time): (ResMut<Grasp>, Res<Time>),
    (mut loads, characters): (Query<Load, With<Grabbable>>, Query<&CharacterState>),
    (mut events, mut haptics): (MessageWriter<GrabEvent>, MessageWriter<Haptic>),
) {
    let Grasp { config, inputs, was_down, touched, held, .. } = grasp.into_inner();
    for (hand, input) in Side::BOTH.into_iter().zip(&*inputs) {
        let pose = input.tracked().filter(|_| input.is_down);
        if let (Some(pose), Some(entity), false) = (pose, touched[hand], was_down[hand])
            && let Ok((body, at, turn, mass, ..)) = loads.get(entity)
        {
            let is_heavy = body.is_dynamic() && mass.value() > config.strength;
            let carry =
                body.is_dynamic().then(|| Carry::new(pose, Placement { position: at.0, rotation: turn.0 }));
            held[hand] = (!is_heavy).then_some((entity, carry));
            events.write_batch(
                held[hand.other()]
                    .take_if(|own| own.0 == entity)
                    .map(|_| GrabEvent::Released(hand.other(), entity)),
            );
            events.write(if is_heavy {
                GrabEvent::TooHeavy(hand, entity)
            } else {
                GrabEvent::Grabbed(hand, entity)
            });
            haptics.write(Haptic(
                hand,
                Pulse { strength: 0.4, frequency: 160.0, seconds: if is_heavy { 0.2 } else { 0.03 } },
            ));
        }
        let Some((entity, carry)) = &mut held[hand] else { continue };
        // Nobody lifts what they stand on.
        let is_ridden = characters
            .iter()
            .any(|own| own.ground().is_some_and(|ground| ground.surface == surface_of(*entity)));
        let holds = match (loads.get_mut(*entity), carry) {
            (Ok((RigidBody::Dynamic, at, turn, _, mut linear, mut angular)), Some(carry)) => {
                let load = Placement { position: at.0, rotation: turn.0 };
                let driven = pose
                    .filter(|_| !is_ridden)
                    .and_then(|pose| carry.step(config, pose, load, time.delta_secs()));
                [linear.0, angular.0] = driven.unwrap_or([carry.throw(), angular.0]);
                driven.is_some()
            }
            (Ok(_), None) => pose.is_some(),
            _ => false,
        };
        events
            .write_batch(held[hand].take_if(|_| !holds).map(|(entity, _)| GrabEvent::Released(hand, entity)));
    }
}

pub fn outline(
    grasp: Res<Grasp>,
    mut outlines: ResMut<Outlines>,
    mut owners: Local<Option<[Entity; 2]>>,
    mut commands: Commands,
) {
    let owners = owners
        .get_or_insert_with(|| ["Left hand", "Right hand"].map(|name| commands.spawn(Name::new(name)).id()));
    (0..2).for_each(|hand| {
        outlines.hover(owners[hand], grasp.touched[hand].filter(|_| grasp.held[hand].is_none()))
    });
}
