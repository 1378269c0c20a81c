//! The bodies and joints of a hand. Sizes are an adult's, in metres.

use std::f32::consts::FRAC_PI_2;

use avian3d::prelude::*;
use bevy::prelude::*;
use setpiece::{ConfigError, curves::ramp};

use super::{PartOf, Parts, PhysicsHand, fingers::Knuckle};
use crate::world::Role;

pub const PALM: Vec3 = vec3(0.086, 0.026, 0.095);
pub const FINGER_RADIUS: f32 = 0.0098;
/// Kilograms, and kg m². Fingers are far heavier than life, since joints between unlike masses stretch.
const MASSES: [[f32; 2]; 2] = [[0.7, 3.0e-3], [0.05, 1.5e-4]];
/// For the right hand: each finger's root, its yaw and roll, its bones' lengths, and their bend in a fist.
const FINGERS: [(Vec3, [f32; 2], &[[f32; 2]]); 5] = [
    (vec3(-0.04, -0.008, 0.015), [0.85, 1.0], &[[0.046, 0.9], [0.034, 1.0]]),
    (vec3(-0.032, 0.0, -0.047), [0.08, 0.0], &[[0.04, 1.35], [0.025, 1.5], [0.02, 1.0]]),
    (vec3(-0.011, 0.0, -0.049), [0.0, 0.0], &[[0.044, 1.35], [0.028, 1.5], [0.021, 1.0]]),
    (vec3(0.011, 0.0, -0.047), [-0.06, 0.0], &[[0.041, 1.35], [0.026, 1.5], [0.02, 1.0]]),
    (vec3(0.032, 0.0, -0.044), [-0.16, 0.0], &[[0.032, 1.35], [0.02, 1.5], [0.018, 1.0]]),
];

pub fn build(
    hands: Query<(Entity, Ref<PhysicsHand>, &Transform), Without<Parts>>,
    mut meshes: Option<ResMut<Assets<Mesh>>>,
    mut commands: Commands,
) {
    for (palm, hand, place) in &hands {
        if let Err(error) = hand.config.check().and(ConfigError::check("size", hand.size, 0.5..=10.0)) {
            hand.is_changed().then(|| error!("the hand {palm} is not built: its {error}"));
            continue;
        }
        let (size, mirror) = (hand.size, hand.side.sign());
        let mut fit =
            |mut part: EntityCommands, [mass, inertia]: [f32; 2], collider: Collider, mesh: Mesh| {
                let weight = (Mass(mass * size), AngularInertia::new(Vec3::splat(inertia * size.powi(3))));
                part.try_insert((
                    RigidBody::Dynamic,
                    collider,
                    weight,
                    hand.layers,
                    Role::Hand,
                    Friction::new(0.9),
                    SleepingDisabled,
                    TransformInterpolation,
                ));
                if let Some((material, meshes)) = hand.material.clone().zip(meshes.as_mut()) {
                    part.try_insert((Mesh3d(meshes.add(mesh)), MeshMaterial3d(material)));
                }
            };
        let slab = PALM * size;
        fit(
            commands.entity(palm),
            MASSES[0],
            Collider::cuboid(slab.x, slab.y, slab.z),
            palm_mesh().scaled_by(Vec3::splat(size)),
        );
        for (root, [yaw, roll], bones) in FINGERS {
            let turn = Quat::from_euler(EulerRot::YXZ, yaw * mirror, 0.0, roll * mirror);
            let mut frame = Isometry3d::new(root * vec3(mirror, 1.0, 1.0) * size, turn);
            let (mut parent, mut parent_place) = (palm, place.to_isometry());
            for &[length, bend] in bones {
                let (half, radius) = (Vec3::Z * length * size / 2.0, FINGER_RADIUS * size);
                let own = parent_place * frame * Isometry3d::from_translation(-half);
                let bone = commands.spawn((PartOf(palm), Transform::from_isometry(own))).id();
                let mesh = Mesh::from(Capsule3d::new(radius, length * size))
                    .rotated_by(Quat::from_rotation_x(FRAC_PI_2));
                fit(commands.entity(bone), MASSES[1], Collider::capsule_endpoints(radius, -half, half), mesh);
                let joint = RevoluteJoint::new(parent, bone)
                    .with_hinge_axis(Vec3::NEG_X)
                    .with_local_frame1(frame)
                    .with_local_anchor2(half);
                commands.spawn((
                    PartOf(palm),
                    Knuckle { frame, half, fist: bend, curl: 0.0, is_root: parent == palm },
                    joint.with_angle_limits(-0.35, bend + 0.1),
                ));
                (parent, parent_place, frame) = (bone, own, Isometry3d::from_translation(-half));
            }
        }
    }
}

/// A ball, squared off and narrowed to a wrist.
fn palm_mesh() -> Mesh {
    let mut mesh = Sphere::new(1.0).mesh().ico(12).expect("it has few enough vertices");
    if let Some(bevy::mesh::VertexAttributeValues::Float32x3(points)) =
        mesh.attribute_mut(Mesh::ATTRIBUTE_POSITION)
    {
        for point in points {
            let round = Vec3::from(*point);
            let boxy = round / round.abs().powf(4.0).element_sum().powf(0.25);
            let wrist = ramp(0.0, 1.0, boxy.z);
            *point =
                (boxy * vec3(1.0 - 0.38 * wrist, 1.1 + 0.3 * wrist, 1.1 + 0.45 * wrist) * PALM * 0.52).into();
        }
    }
    mesh.with_computed_area_weighted_normals()
}
