//! Gives a thing its new size, or as much of that as there is room for.

use avian3d::{collision::collider::contact_query::contact_manifolds, prelude::*};
use bevy::{ecs::system::SystemParam, prelude::*};
use setpiece::scaling::{Contact, make_room};

use super::Spell;
use crate::{character::CharacterState, world::Role};

/// The most things that growth moves. Any more stand firm.
const MOST: usize = 12;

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

/// What growth would move: the thing first, then dynamic bodies and characters' capsules.
#[derive(Default)]
pub struct Crowd {
    members: Vec<Entity>,
    contacts: Vec<Contact>,
    moves: Vec<Vec3>,
    manifolds: Vec<ContactManifold>,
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

    /// Whether there is room for a thing to grow by a factor about a pivot, with no member moved more than so far.
    fn has_room(&self, thing: Entity, (pivot, factor): (Vec3, f32), most: f32, crowd: &mut Crowd) -> bool {
        let Crowd { members, contacts, moves, manifolds } = crowd;
        members.clear();
        contacts.clear();
        members.push(thing);
        for body in 0..MOST {
            let Some(&member) = members.get(body) else { break };
            for (collider, at, turn, layers) in self.parts(member) {
                let (mut shape, mut at) = (collider.clone(), at);
                if body == 0 {
                    shape.set_scale(collider.scale() * factor, 10);
                    at = pivot + (at - pivot) * factor;
                }
                let near = shape.aabb(at, turn).grow(Vec3::splat(most));
                self.space.aabb_intersections_with_aabb_callback(near, |entity| {
                    let Some(neighbour) = self.neighbour(entity, layers) else { return true };
                    let known = members.iter().position(|&own| own == neighbour.member);
                    if known.is_some_and(|known| known <= body) {
                        return true;
                    }
                    let Neighbour { solid, place, rotation, .. } = neighbour;
                    contact_manifolds(solid, place, rotation, &shape, at, turn, most, manifolds);
                    let joins = known.is_none()
                        && neighbour.is_loose
                        && members.len() < MOST
                        && !manifolds.is_empty();
                    let other = known.or(joins.then_some(members.len()));
                    members.extend(joins.then_some(neighbour.member));
                    contacts.extend(manifolds.iter().filter_map(|own| {
                        Some(Contact {
                            body,
                            other,
                            normal: own.normal,
                            depth: own.find_deepest_contact()?.penetration,
                        })
                    }));
                    true
                });
            }
        }
        moves.resize(members.len(), Vec3::ZERO);
        make_room(contacts, most, moves)
    }
}

pub fn resize(
    (spell, mut crowd): (Res<Spell>, Local<Crowd>),
    around: Surroundings,
    mut places: Query<&mut Transform, With<RigidBody>>,
    mut commands: Commands,
) {
    let Some((thing, size)) = spell.resize else { return };
    let bounds =
        around.parts(thing).map(|(collider, at, turn, _)| collider.aabb(at, turn)).reduce(|a, b| a.merged(b));
    let (Some(bounds), Ok(&was)) = (bounds, places.get(thing)) else { return };
    let (pivot, wanted) = (bounds.center().with_y(bounds.min.y), size / was.scale.x);
    let fits = |factor: &f32| {
        around.has_room(
            thing,
            (pivot, *factor),
            0.005 + (factor - 1.0) * bounds.size().length() * 1.2,
            &mut crowd,
        )
    };
    let factor = if wanted < 1.0 {
        Some(wanted)
    } else {
        [1.0, 0.5, 0.25, 0.1].map(|share| wanted.powf(share)).into_iter().find(fits)
    };
    let Some(factor) = factor else { return };
    if let Ok(mut place) = places.get_mut(thing) {
        (place.translation, place.scale) = (
            pivot + (was.translation - pivot) * factor,
            Vec3::splat(if factor == wanted { size } else { was.scale.x * factor }),
        );
    }
    // A character steps out of the way by itself.
    for (&member, &moved) in
        crowd.members.iter().zip(&crowd.moves).filter(|(_, moved)| wanted >= 1.0 && **moved != Vec3::ZERO)
    {
        _ = places.get_mut(member).map(|mut place| place.translation += moved);
    }
    commands.queue_silenced(WakeBody(thing));
}
