//! Plates that weigh.

use avian3d::prelude::*;
use bevy::prelude::*;
use setpiece::{parts, world::SurfaceId};

use super::PartEvent;
use crate::{
    character::{Character, CharacterState},
    entity_of, surface_of,
};

/// A body with a collider that weighs what stands on it: stacks, and characters too.
#[derive(Component, Debug, Clone, Copy, Reflect)]
#[reflect(Component, Default)]
#[require(RigidBody::Static, PlateState)]
pub struct Plate {
    /// Kilograms that press it.
    pub needs: f32,
    /// Something that turns clockwise about its own Z with the load, by half a turn when that is enough.
    #[entities]
    pub needle: Option<Entity>,
}

impl Default for Plate {
    fn default() -> Self {
        Self { needs: 50.0, needle: None }
    }
}

/// The core's state of a [`Plate`]: read its `load`.
#[derive(Component, Debug, Clone, Copy, Default, Deref)]
pub struct PlateState {
    #[deref]
    core: parts::Plate,
    /// Radians that its needle has been turned.
    turned: f32,
}

pub fn save(entity: EntityRef) -> Option<parts::Plate> {
    Some(entity.get::<PlateState>()?.core)
}

pub fn restore(mut entity: EntityWorldMut, core: parts::Plate) {
    if let Some(mut state) = entity.get_mut::<PlateState>() {
        state.core = core;
    }
}

pub fn weigh(
    (mut plates, mut needles): (Query<(Entity, &Plate, &mut PlateState)>, Query<&mut Transform>),
    (collisions, bodies, characters): (
        Collisions,
        Query<(&RigidBody, &ComputedMass)>,
        Query<(Entity, &Character, &CharacterState)>,
    ),
    (time, mut rests): (Res<Time>, Local<Vec<[SurfaceId; 2]>>),
    mut events: MessageWriter<PartEvent>,
) {
    rests.clear();
    for pair in collisions.iter().filter(|pair| pair.generates_constraints()) {
        let [first, second] = [pair.body1.unwrap_or(pair.collider1), pair.body2.unwrap_or(pair.collider2)];
        let bearing = pair.manifolds.iter().filter(|own| {
            own.normal.y.abs() > 0.5 && own.points.iter().any(|point| point.penetration > -0.01)
        });
        let stacks = bearing.map(|own| if own.normal.y > 0.0 { [second, first] } else { [first, second] });
        rests.extend(
            stacks
                .filter(|[upper, _]| bodies.get(*upper).is_ok_and(|(kind, _)| kind.is_dynamic()))
                .map(|own| own.map(surface_of)),
        );
    }
    rests.extend(
        characters
            .iter()
            .filter_map(|(entity, _, state)| Some([surface_of(entity), state.ground()?.surface])),
    );
    rests.sort_unstable_by_key(|own| own.map(|id| id.0));
    rests.dedup();
    let mass = |id| {
        let character = characters.get(entity_of(id)).map(|(_, own, _)| own.mass);
        character.or_else(|_| bodies.get(entity_of(id)).map(|(_, mass)| mass.value())).unwrap_or(0.0)
    };
    for (entity, plate, mut state) in &mut plates {
        let needs = plate.needs.max(1e-3);
        match state.core.step(needs, parts::load_on(surface_of(entity), &rests, &mass), time.delta_secs()) {
            Some(true) => _ = events.write(PartEvent::Pressed(entity)),
            Some(false) => _ = events.write(PartEvent::Released(entity)),
            None => {}
        }
        let angle = (state.load() / needs).clamp(0.0, 1.1) * std::f32::consts::PI;
        if angle != state.turned
            && let Some(mut needle) = plate.needle.and_then(|needle| needles.get_mut(needle).ok())
        {
            needle.rotate_local_z(state.turned - angle);
            state.turned = angle;
        }
    }
}
