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
pub struct PlateState(parts::Plate);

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
        let (was, needs) = (state.load(), plate.needs.max(1e-3));
        let change =
            state.0.step(needs, parts::load_on(surface_of(entity), &rests, &mass), time.delta_secs());
        events.write_batch(change.map(|is_pressed| {
            if is_pressed { PartEvent::Pressed(entity) } else { PartEvent::Released(entity) }
        }));
        let [from, to] = [was, state.load()].map(|load| (load / needs).min(1.1) * std::f32::consts::PI);
        plate
            .needle
            .filter(|_| from != to)
            .and_then(|needle| needles.get_mut(needle).ok())
            .into_iter()
            .for_each(|mut own| own.rotate_local_z(from - to));
    }
}
