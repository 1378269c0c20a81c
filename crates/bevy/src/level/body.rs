//! The colliders of a level, and how Avian is made to move them where the logic says.
//!
//! A solid thing's body is an entity of its own, with no parent and no scale, and with the triangles that the audit plays
//! against. So it is the same however its node is scaled, mirrored or nested.

use avian3d::{collider_tree::ColliderTrees, prelude::*};
use bevy::{ecs::query::QueryData, prelude::*};
use setpiece::{
    logic::Thing,
    world::{Placement, Triangle},
};

use super::{LevelState, SpawnedFor, state::ThingNode};
use crate::{
    save::{PlacedByMechanic, SavedAs},
    world::Role,
};

/// Metres from a solid thing within which a dynamic body makes it collide. A faster body than this in one step is
/// met a step late.
const WAKING_DISTANCE: f32 = 1.0;

/// On the rigid body of a solid thing, which is what a cast or a collision meets.
#[derive(Component, Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct ThingBody {
    /// The thing's node. Its `CollisionLayers`, if it has any, are the body's.
    pub node: Entity,
}

/// What a level keeps of a thing's body.
pub(super) struct Body {
    pub entity: Entity,
    colliders: Vec<Entity>,
}

/// The point that a thing turns about, which is its body's origin.
pub(super) fn anchor(thing: &Thing) -> Vec3 {
    thing.hinge.map_or(Vec3::ZERO, |hinge| hinge.pivot)
}

/// Where a thing's body is when the logic gives it a placement.
pub(super) fn pose(thing: &Thing, placement: Placement) -> Placement {
    Placement { position: placement.transform_point(anchor(thing)), ..placement }
}

fn trimesh(triangles: impl Iterator<Item = Triangle>, origin: Vec3) -> Option<Collider> {
    let with_area = triangles.filter(|triangle| triangle.normal() != Vec3::ZERO);
    let corners: Vec<Vec3> =
        with_area.flat_map(|triangle| triangle.corners).map(|corner| corner - origin).collect();
    let indices = (0..corners.len() as u32).step_by(3).map(|first| [first, first + 1, first + 2]).collect();
    Collider::try_trimesh_with_config(corners, indices, TrimeshFlags::MERGE_DUPLICATE_VERTICES).ok()
}

/// Gives a body a collider of some triangles, and a child with those that are invisible. It returns the colliders.
fn add_colliders(body: Entity, triangles: &[Triangle], origin: Vec3, commands: &mut Commands) -> Vec<Entity> {
    let mut colliders = Vec::new();
    let all = || triangles.iter().copied();
    if let Some(collider) = trimesh(all().filter(|triangle| triangle.colour.is_some()), origin) {
        colliders.push(commands.entity(body).insert(collider).id());
    }
    if let Some(collider) = trimesh(all().filter(|triangle| triangle.colour.is_none()), origin) {
        colliders.push(commands.spawn((collider, Role::Clip, Transform::IDENTITY, ChildOf(body))).id());
    }
    colliders
}

/// Spawns the static body of a level's fixed triangles.
pub(super) fn spawn_fixed(root: Entity, triangles: &[Triangle], commands: &mut Commands) {
    let body = commands.spawn((RigidBody::Static, Transform::IDENTITY, SpawnedFor(root))).id();
    add_colliders(body, triangles, Vec3::ZERO, commands);
}

/// Makes a thing as solid as the audit takes it to be. An item or a monster keeps any colliders that the game gives it.
pub(super) fn furnish(root: Entity, thing: &Thing, node: &mut ThingNode, commands: &mut Commands) {
    if thing.kind.is_point() {
        return;
    }
    for &member in &node.members {
        commands.entity(member).try_insert(ColliderDisabled);
    }
    if !thing.kind.is_solid() {
        return;
    }
    let kind = if thing.stops.len() > 1 { RigidBody::Kinematic } else { RigidBody::Static };
    let Placement { position, rotation } = node.poses[1];
    let entity = commands
        .spawn((
            (kind, Transform::from_translation(position).with_rotation(rotation), SleepingDisabled),
            (CenterOfMass(Vec3::ZERO), NoAutoCenterOfMass),
            (ThingBody { node: node.entity }, SpawnedFor(node.entity)),
            (SavedAs { name: format!("body of {}", node.label), scene: root }, PlacedByMechanic),
        ))
        .id();
    node.body =
        Some(Body { entity, colliders: add_colliders(entity, &thing.triangles, anchor(thing), commands) });
}

#[derive(QueryData)]
#[query_data(mutable)]
pub(super) struct Driven {
    position: &'static mut Position,
    rotation: &'static mut Rotation,
    linear: &'static mut LinearVelocity,
    angular: &'static mut AngularVelocity,
}

impl DrivenItem<'_, '_> {
    fn put(&mut self, pose: Placement) {
        self.position.set_if_neq(Position(pose.position));
        self.rotation.set_if_neq(Rotation(pose.rotation));
    }
}

/// Gives each body the velocity that takes it to where the logic now has it, so that it pushes and carries loose bodies.
pub(super) fn drive(
    mut levels: Query<&mut LevelState>,
    mut bodies: Query<Driven, With<ThingBody>>,
    time: Res<Time>,
    mut commands: Commands,
) {
    let seconds = time.delta_secs().max(f32::EPSILON);
    for level in &mut levels {
        let LevelState { logic, state, nodes, is_restored, .. } = level.into_inner();
        for (id, (thing, node)) in logic.things().iter().zip(nodes).enumerate() {
            if node.is_handed_over {
                continue;
            }
            let is_gone = state.thing(id).is_gone;
            if node.is_hidden != is_gone {
                set_hidden(thing, node, is_gone, &mut commands);
            }
            let to = pose(thing, logic.placement(state, id));
            // A monster that is teleported in does not fly there.
            let from = if state.thing(id).is_teleported { to } else { node.poses[1] };
            node.poses = [from, to];
            if *is_restored && let Some(body) = &node.body {
                // Avian takes the place of a body that it has not seen yet from its `Transform`.
                let place = Transform::from_translation(from.position).with_rotation(from.rotation);
                commands.entity(body.entity).try_insert(place);
            }
            if let Some(mut body) = node.body.as_ref().and_then(|body| bodies.get_mut(body.entity).ok()) {
                let turn = (to.rotation * from.rotation.inverse()).to_scaled_axis();
                body.put(from);
                body.linear.set_if_neq(LinearVelocity((to.position - from.position) / seconds));
                body.angular.set_if_neq(AngularVelocity(if to == from {
                    Vec3::ZERO
                } else {
                    turn / seconds
                }));
            }
        }
        *is_restored = false;
    }
}

fn set_hidden(thing: &Thing, node: &mut ThingNode, is_hidden: bool, commands: &mut Commands) {
    node.is_hidden = is_hidden;
    let colliders = match &node.body {
        Some(body) => &body.colliders[..],
        None if thing.kind.is_point() => &node.members[..],
        None => &[],
    };
    for &collider in colliders {
        let Ok(mut collider) = commands.get_entity(collider) else { continue };
        if is_hidden {
            collider.try_insert(ColliderDisabled);
        } else {
            collider.try_remove::<ColliderDisabled>();
        }
    }
    if let Ok(mut entity) = commands.get_entity(node.entity) {
        entity.try_insert(if is_hidden { Visibility::Hidden } else { Visibility::Inherited });
    }
}

/// Puts each body exactly where the logic has it, since Avian's substeps round.
pub(super) fn arrive(levels: Query<&LevelState>, mut bodies: Query<Driven, With<ThingBody>>) {
    for node in levels.iter().flat_map(|level| &level.nodes) {
        if let Some(mut body) = node.body.as_ref().and_then(|body| bodies.get_mut(body.entity).ok()) {
            body.put(node.poses[1]);
        }
    }
}

/// Lets a thing's body collide only while a dynamic body is near it. Casts and characters meet it all the same.
///
/// Avian finds the contacts of a kinematic body with every wall that it touches, in every step, though nothing comes of
/// them. Between two triangle meshes that costs more than all the rest of a step.
pub(super) fn meet_loose_bodies(
    levels: Query<&LevelState>,
    colliders: Query<(&ColliderAabb, &CollisionLayers)>,
    layers: Query<&CollisionLayers>,
    trees: Res<ColliderTrees>,
    mut commands: Commands,
) {
    for node in levels.iter().flat_map(|level| &level.nodes) {
        for &collider in node.body.iter().flat_map(|body| &body.colliders) {
            let Ok((bounds, current)) = colliders.get(collider) else { continue };
            let mut is_needed = false;
            trees.dynamic_tree.aabb_traverse(bounds.grow(Vec3::splat(WAKING_DISTANCE)).into(), |_| {
                is_needed = true;
                false
            });
            let mut wanted = layers.get(node.entity).copied().unwrap_or_default();
            if !is_needed {
                wanted.filters = LayerMask::NONE;
            }
            if wanted != *current {
                commands.entity(collider).try_insert(wanted);
            }
        }
    }
}
