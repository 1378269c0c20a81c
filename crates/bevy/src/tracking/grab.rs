//! Finds what the hands touch, and gives the core's pushes to their loads.

use avian3d::prelude::*;
use bevy::{ecs::query::QueryData, prelude::*};
use serde::{Deserialize, Deserializer, Serialize, de::Error};
use setpiece::{
    Side,
    tracking::{self, GraspEvent, GraspInput, Load, TrackedInput},
    world::Placement,
};

use super::{GrabConfig, Hands, Haptic, placement};
use crate::{
    character::CharacterState, config::Checker, entity_of, interaction::Outlines, save::Linked, surface_of,
};

/// Something that a hand can take hold of. A dynamic body is carried; anything else is a handle, and stays put.
#[derive(Component, Debug, Clone, Copy, Default, Reflect)]
#[reflect(Component, Default)]
#[require(RigidBody::Dynamic, TransformInterpolation)]
pub struct Grabbable;

/// What the first player's hands touch and hold, as of this physics step.
#[derive(Resource, Debug, Default)]
pub struct Grasp {
    /// How they carry.
    pub config: GrabConfig,
    core: tracking::Grasp,
    inputs: [TrackedInput; 2],
    /// A press that no step has seen, since a frame may have none.
    unseen: [bool; 2],
    touched: [Option<Entity>; 2],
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
        self.core.held().map(|held| held.map(entity_of))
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

crate::events::entity_event!(
    GrabEvent,
    thing in Self::Grabbed(_, thing) | Self::Released(_, thing) | Self::TooHeavy(_, thing)
);

#[derive(Serialize, Deserialize)]
pub struct Saved {
    core: Linked<tracking::Grasp>,
    inputs: [TrackedInput; 2],
    is_aimed: bool,
}

pub fn save(world: &World) -> Option<Saved> {
    let grasp = world.resource::<Grasp>();
    let core = Linked::new(grasp.core.clone(), tracking::Grasp::surfaces_mut, world);
    Some(Saved { core, inputs: grasp.inputs, is_aimed: grasp.is_aimed })
}

pub fn restore(world: &mut World, saved: Saved) {
    let core = saved.core.resolve(tracking::Grasp::surfaces_mut, world);
    let mut grasp = world.resource_mut::<Grasp>();
    *grasp =
        Grasp { config: grasp.config, core, inputs: saved.inputs, is_aimed: saved.is_aimed, ..default() };
}

/// A grabbable's place, turn and scale, as a snapshot of version 1 has them.
#[derive(Serialize, Deserialize)]
pub struct SavedInVersion1(Vec3, Quat, #[serde(deserialize_with = "simulable")] Vec3);

/// The largest scale that is restored. Far past it, Avian's numbers overflow and it panics.
const LARGEST: f32 = 1.0e6;

fn simulable<'de, D: Deserializer<'de>>(source: D) -> Result<Vec3, D::Error> {
    let scale = Vec3::deserialize(source)?;
    if scale.abs().max_element() > LARGEST {
        return Err(D::Error::custom(format!("its scale is over {LARGEST}")));
    }
    Ok(scale)
}

pub fn restore_version_1(
    mut entity: EntityWorldMut,
    SavedInVersion1(translation, rotation, scale): SavedInVersion1,
) {
    // Only the level can mirror it: a mirrored box has a negative mass.
    let scale = scale.copysign(entity.get::<Transform>().map_or(Vec3::ONE, |transform| transform.scale));
    entity.insert((Transform { translation, rotation, scale }, LinearVelocity::ZERO, AngularVelocity::ZERO));
}

pub fn latch(hands: Res<Hands>, mut grasp: ResMut<Grasp>, time: Res<Time>) {
    // A trigger that is pulled in a pause is not kept for after it.
    if time.delta().is_zero() {
        return;
    }
    for side in Side::BOTH {
        if hands.0[side].trigger && !grasp.inputs[side].is_down {
            grasp.unseen[side] = true;
        }
    }
}

pub fn touch(
    hands: Res<Hands>,
    mut grasp: ResMut<Grasp>,
    space: SpatialQuery,
    things: Query<(), With<Grabbable>>,
    colliders: Query<(&Collider, &ColliderOf, &Position, &Rotation), Without<Sensor>>,
    mut checker: Checker,
) {
    let reach = checker.valid(None, &grasp.config).reach;
    for (index, hand) in hands.iter().enumerate() {
        let mut input = TrackedInput { pose: hand.pose.map(placement), ..default() };
        let mut touched = None;
        if let Some(Placement { position, .. }) = input.tracked().filter(|_| !hand.is_ghost) {
            let mut least = reach;
            space.aabb_intersections_with_aabb_callback(
                ColliderAabb::new(position, Vec3::splat(reach)),
                |entity| {
                    if let Ok((collider, of, at, turn)) = colliders.get(entity)
                        && things.contains(of.body)
                        && let gap = collider.distance_to_point(*at, *turn, position, true)
                        && gap <= least
                    {
                        least = gap;
                        touched = Some(of.body);
                    }
                    true
                },
            );
        }
        input.is_down = std::mem::take(&mut grasp.unseen[index]) || hand.trigger;
        input.touches = touched.is_some();
        grasp.inputs[index] = input;
        grasp.touched[index] = touched;
    }
}

#[derive(QueryData)]
#[query_data(mutable)]
pub struct Body {
    kind: &'static RigidBody,
    position: &'static Position,
    rotation: &'static Rotation,
    mass: &'static ComputedMass,
    linear: &'static mut LinearVelocity,
    angular: &'static mut AngularVelocity,
}

pub fn carry(
    grasp: ResMut<Grasp>,
    mut bodies: Query<Body, With<Grabbable>>,
    characters: Query<&CharacterState>,
    time: Res<Time>,
    mut events: MessageWriter<GrabEvent>,
    mut haptics: MessageWriter<Haptic>,
) {
    let load = |entity: Option<Entity>| {
        let body = bodies.get(entity?).ok()?;
        let id = surface_of(entity?);
        Some(Load {
            id,
            placement: Placement { position: body.position.0, rotation: body.rotation.0 },
            mass: body.kind.is_dynamic().then(|| body.mass.value()),
            is_stood_on: characters
                .iter()
                .any(|state| state.ground().is_some_and(|ground| ground.surface == id)),
        })
    };
    let input =
        GraspInput { hands: grasp.inputs, touched: grasp.touched.map(load), held: grasp.held().map(load) };
    let grasp = grasp.into_inner();
    let outcome = grasp.core.step(&crate::config::or_default(&grasp.config), &input, time.delta_secs());
    for push in outcome.pushes.into_iter().flatten() {
        if let Ok(mut body) = bodies.get_mut(entity_of(push.id)) {
            body.linear.0 = push.linear;
            body.angular.0 = push.angular.unwrap_or(body.angular.0);
        }
    }
    for event in outcome.events {
        if let Some((side, pulse)) = event.pulse() {
            haptics.write(Haptic(side, pulse));
        }
        events.write(match *event {
            GraspEvent::Grabbed(side, id) => GrabEvent::Grabbed(side, entity_of(id)),
            GraspEvent::Released(side, id) => GrabEvent::Released(side, entity_of(id)),
            GraspEvent::TooHeavy(side, id) => GrabEvent::TooHeavy(side, entity_of(id)),
            _ => continue,
        });
    }
}

/// In whose name a hand outlines what it touches.
#[derive(Component)]
pub struct OutlineOwner(Side);

pub fn outline(
    grasp: Res<Grasp>,
    owners: Query<(Entity, &OutlineOwner)>,
    mut outlines: ResMut<Outlines>,
    mut commands: Commands,
) {
    for side in Side::BOTH {
        match owners.iter().find(|(_, owner)| owner.0 == side) {
            Some((owner, _)) => {
                outlines.hover(owner, grasp.touched[side].filter(|_| grasp.held()[side].is_none()))
            }
            None => _ = commands.spawn(OutlineOwner(side)),
        }
    }
}
