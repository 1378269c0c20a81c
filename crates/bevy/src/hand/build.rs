//! Spawns the bodies and the joints of the core's hand.

use std::f32::consts::FRAC_PI_2;

use avian3d::prelude::*;
use bevy::{mesh::VertexAttributeValues, prelude::*};
use setpiece::{
    hand::{Anatomy, Curls, Phalanx, Weight},
    world::Placement,
};

use super::{PartOf, PhysicsHand};
use crate::{config::Checker, save::PlacedByMechanic, world::Role};

const FRICTION: f32 = 0.9;

/// On a palm whose fingers have been spawned. Its lists are in the same order.
#[derive(Component)]
pub struct Fingers {
    pub anatomy: Anatomy,
    pub phalanges: Vec<Phalanx>,
    pub bones: Vec<Entity>,
    pub joints: Vec<Entity>,
    pub curls: Curls,
}

fn body(hand: &PhysicsHand, weight: Weight, collider: Collider) -> impl Bundle {
    (
        (RigidBody::Dynamic, collider, hand.layers, Role::Hand, Friction::new(FRICTION)),
        (Mass(weight.mass), AngularInertia::new(Vec3::splat(weight.inertia))),
        (SleepingDisabled, TransformInterpolation, PlacedByMechanic),
    )
}

pub fn build(
    hands: Query<(Entity, &PhysicsHand, &Transform), Without<Fingers>>,
    mut meshes: ResMut<Assets<Mesh>>,
    mut checker: Checker,
    mut commands: Commands,
) {
    for (palm, hand, transform) in &hands {
        let anatomy = Anatomy { side: hand.side, size: hand.size };
        let anatomy = Anatomy { side: hand.side, ..*checker.valid(palm, &anatomy) };
        let mut dress = |mut part: EntityCommands, mesh: Mesh| {
            if let Some(material) = hand.material.clone() {
                part.try_insert((Mesh3d(meshes.add(mesh)), MeshMaterial3d(material)));
            }
        };
        let slab = anatomy.palm();
        commands.entity(palm).try_insert(body(
            hand,
            anatomy.palm_weight(),
            Collider::cuboid(slab.x, slab.y, slab.z),
        ));
        dress(commands.entity(palm), palm_mesh(&anatomy));

        let palm_placement = Placement { position: transform.translation, rotation: transform.rotation };
        let mut parent = (palm, palm_placement);
        let mut bones = Vec::new();
        let mut joints = Vec::new();
        let phalanges = anatomy.phalanges();
        for phalanx in &phalanges {
            if phalanx.is_root {
                parent = (palm, palm_placement);
            }
            let placement = phalanx.placement(parent.1, 0.0);
            let radius = anatomy.finger_radius();
            let collider = Collider::capsule_endpoints(radius, -phalanx.to_hinge, phalanx.to_hinge);
            let transform = Transform::from_translation(placement.position).with_rotation(placement.rotation);
            let bone = commands
                .spawn((PartOf(palm), transform, body(hand, anatomy.phalanx_weight(), collider)))
                .id();
            dress(commands.entity(bone), phalanx_mesh(&anatomy, phalanx));

            let [least, most] = phalanx.limits();
            let joint = RevoluteJoint::new(parent.0, bone)
                .with_hinge_axis(Vec3::NEG_X)
                .with_local_frame1(Isometry3d::new(phalanx.hinge.position, phalanx.hinge.rotation))
                .with_local_anchor2(phalanx.to_hinge)
                .with_angle_limits(least, most);
            joints.push(commands.spawn((PartOf(palm), joint)).id());
            bones.push(bone);
            parent = (bone, placement);
        }
        commands.entity(palm).try_insert(Fingers { anatomy, phalanges, bones, joints, curls: default() });
    }
}

pub fn phalanx_mesh(anatomy: &Anatomy, phalanx: &Phalanx) -> Mesh {
    let capsule = Capsule3d::new(anatomy.finger_radius(), 2.0 * phalanx.to_hinge.length());
    Mesh::from(capsule).rotated_by(Quat::from_rotation_x(FRAC_PI_2))
}

pub fn palm_mesh(anatomy: &Anatomy) -> Mesh {
    let mut mesh = Sphere::new(1.0).mesh().ico(12).expect("it has few enough vertices");
    if let Some(VertexAttributeValues::Float32x3(points)) = mesh.attribute_mut(Mesh::ATTRIBUTE_POSITION) {
        for point in points {
            *point = anatomy.palm_point(Vec3::from(*point)).into();
        }
    }
    mesh.with_computed_area_weighted_normals()
}
