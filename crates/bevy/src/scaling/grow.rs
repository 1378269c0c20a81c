//! Gives a thing its new size, or as much of that as there is room for.

use avian3d::{collision::collider::contact_query::contact_manifolds, prelude::*};
use bevy::{ecs::system::SystemParam, prelude::*};
use setpiece::{
    scaling::{Crowd, Growth},
    world::Bounds,
};

use super::Spell;
use crate::{character::CharacterState, entity_of, surface_of, world::Role};

type Solid = (
    &'static Collider,
    &'static Position,
    &'static Rotation,
    &'static CollisionLayers,
    Option<&'static ColliderOf>,
    Option<&'static Role>,
    Has<Sensor>,
);

#[derive(SystemParam)]
pub struct Surroundings<'w, 's> {
    space: SpatialQuery<'w, 's>,
    solids: Query<'w, 's, Solid>,
    bodies: Query<'w, 's, (&'static RigidBody, &'static RigidBodyColliders)>,
    characters: Query<'w, 's, &'static CharacterState>,
}

/// A collider that is near a member of the crowd.
struct Neighbour<'a> {
    solid: &'a Collider,
    place: Vec3,
    rotation: Rotation,
    /// What it would be in the crowd, and whether growth can move that.
    member: Entity,
    is_loose: bool,
}

impl Surroundings<'_, '_> {
    /// A capsule is where its character was drawn, which is behind where it has stepped to.
    fn place(&self, collider: &Collider, at: &Position, role: Option<&Role>) -> Vec3 {
        let Some(&Role::Capsule(owner)) = role else { return at.0 };
        let rise = collider.aabb(Vec3::ZERO, Quat::IDENTITY).max.y;
        self.characters.get(owner).map_or(at.0, |state| state.feet() + Vec3::Y * rise)
    }

    /// A body's colliders; or a capsule, which is its own.
    fn parts(&self, member: Entity) -> impl Iterator<Item = (&Collider, Vec3, Quat, CollisionLayers)> {
        let own = self.bodies.get(member).ok().map(|(_, parts)| parts.iter());
        let is_capsule = own.is_none();
        let solids = self.solids.iter_many(own.into_iter().flatten().chain(is_capsule.then_some(member)));
        solids.filter(move |solid| is_capsule || !solid.6).map(|(collider, at, turn, layers, _, role, _)| {
            (collider, self.place(collider, at, role), turn.0, *layers)
        })
    }

    /// None if a collider on these layers passes through it.
    fn neighbour(&self, entity: Entity, layers: CollisionLayers) -> Option<Neighbour<'_>> {
        let (solid, at, rotation, own_layers, of, role, is_sensor) = self.solids.get(entity).ok()?;
        let (member, is_loose) = match (role, of) {
            (Some(Role::Capsule(_)), _) => (entity, true),
            #[cfg(feature = "hand")]
            (Some(Role::Hand), _) => return None,
            _ if is_sensor || !layers.interacts_with(*own_layers) => return None,
            (_, Some(of)) => (of.body, self.bodies.get(of.body).is_ok_and(|(kind, _)| kind.is_dynamic())),
            _ => (entity, false),
        };
        Some(Neighbour { solid, place: self.place(solid, at, role), rotation: *rotation, member, is_loose })
    }

    /// Finds the contacts of all that a thing's growth would move, and says whether they have room.
    fn has_room(
        &self,
        thing: Entity,
        growth: &Growth,
        crowd: &mut Crowd,
        manifolds: &mut Vec<ContactManifold>,
    ) -> bool {
        crowd.begin(surface_of(thing));
        let mut index = 0;
        while let Some(member) = crowd.member(index) {
            for (collider, mut at, turn, layers) in self.parts(entity_of(member)) {
                let mut shape = collider.clone();
                if index == 0 {
                    shape.set_scale(collider.scale() * growth.factor, 10);
                    at = growth.carry(at);
                }
                let near = shape.aabb(at, turn).grow(Vec3::splat(growth.reach));
                self.space.aabb_intersections_with_aabb_callback(near, |entity| {
                    let Some(Neighbour { solid, place, rotation, member, is_loose }) =
                        self.neighbour(entity, layers)
                    else {
                        return true;
                    };
                    if crowd.has_met(index, surface_of(member)) {
                        return true;
                    }
                    contact_manifolds(solid, place, rotation, &shape, at, turn, growth.reach, manifolds);
                    for manifold in manifolds.iter() {
                        if let Some(deepest) = manifold.find_deepest_contact() {
                            crowd.touch(
                                index,
                                surface_of(member),
                                is_loose,
                                manifold.normal,
                                deepest.penetration,
                            );
                        }
                    }
                    true
                });
            }
            index += 1;
        }
        crowd.has_room(growth)
    }
}

pub fn resize(
    spell: Res<Spell>,
    around: Surroundings,
    mut places: Query<&mut Transform, With<RigidBody>>,
    mut crowd: Local<Crowd>,
    mut manifolds: Local<Vec<ContactManifold>>,
    mut commands: Commands,
) {
    let Some((thing, size)) = spell.resize else { return };
    let bounds =
        around.parts(thing).map(|(collider, at, turn, _)| collider.aabb(at, turn)).reduce(|a, b| a.merged(b));
    let (Some(bounds), Ok(mut place)) = (bounds, places.get_mut(thing)) else { return };
    let wanted = size / place.scale.x;
    crowd.begin(surface_of(thing));
    let has_room = |growth: &Growth| around.has_room(thing, growth, &mut crowd, &mut manifolds);
    let Some(growth) = Growth::largest(Bounds::around([bounds.min, bounds.max]), wanted, has_room) else {
        return;
    };
    place.translation = growth.carry(place.translation);
    place.scale = Vec3::splat(if growth.factor == wanted { size } else { place.scale.x * growth.factor });
    // A character steps out of the way by itself.
    for (member, moved) in crowd.moves() {
        if let Ok(mut place) = places.get_mut(entity_of(member)) {
            place.translation += moved;
        }
    }
    commands.queue_silenced(WakeBody(thing));
}
