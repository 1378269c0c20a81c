use bevy::{ecs::system::RunSystemOnce, prelude::*};
use bevy_setpiece::{
    avian3d::prelude::*,
    character::{Character, Intent},
    vault::{InVault, Refusal, VaultConfig, VaultEvent, Vaulter},
    world::{PhysicsWorld, QueryLayers},
};
use setpiece::{sketch::Sketch, vault::sense};

use crate::{
    physics::{assert_at, block, yard},
    run,
};

/// Its face is at z = -0.7.
pub fn fence(app: &mut App, height: f32, thickness: f32) -> EntityWorldMut<'_> {
    block(app, [-5.0, 0.0, -0.7 - thickness], [5.0, height, -0.7])
}

pub fn request(app: &mut App, vaulter: Entity, speed: f32) {
    app.world_mut().get_mut::<Vaulter>(vaulter).unwrap().request(Vec3::ZERO, Vec3::NEG_Z * speed);
}

fn jump(app: &mut App) -> (Entity, Vec<VaultEvent>) {
    let player = app.world_mut().spawn((Character::default(), Vaulter::default())).id();
    run::<VaultEvent>(app, 8);
    app.world_mut().get_mut::<Intent>(player).unwrap().jump = true;
    (player, run(app, 128))
}

#[test]
fn a_jump_at_a_fence_is_a_vault_and_the_held_key_is_no_second_jump() {
    let mut app = yard(64);
    fence(&mut app, 1.0, 0.2);
    let (player, events) = jump(&mut app);
    assert!(
        matches!(events[..], [VaultEvent::Began(..), VaultEvent::Finished(_, finish)] if !finish.was_blocked),
        "{events:?}"
    );
    assert_at(&app, player, [0.0, 0.0, -1.5], 0.01);
}

#[test]
fn layers_say_what_may_be_vaulted_and_a_character_never_is() {
    let mut app = yard(64);
    fence(&mut app, 1.0, 0.2).insert(CollisionLayers::from_bits(0b10, !0));
    app.insert_resource(QueryLayers { vaulting: LayerMask(1), ..default() });
    assert!(matches!(jump(&mut app).1[..], [VaultEvent::Refused(_, Refusal::NoObstacle)]));

    for (has_fence, z, refusal) in [(false, -0.8, Refusal::NoObstacle), (true, -1.4, Refusal::NoLanding)] {
        let (mut app, mut short) = (yard(64), Character::default());
        (short.config.height, short.config.crouch_height) = (1.1, 1.0);
        app.world_mut().spawn((short, Transform::from_xyz(0.0, 0.0, z)));
        has_fence.then(|| block(&mut app, [-0.3, 0.0, -0.9], [0.3, 1.0, -0.7]));
        let (player, events) = jump(&mut app);
        assert_eq!(events, [VaultEvent::Refused(player, refusal)]);
    }
}

#[test]
fn a_body_with_a_controller_of_its_own_vaults_on_request() {
    let mut app = yard(60);
    fence(&mut app, 1.0, 0.2);
    let own =
        (RigidBody::Kinematic, children![(Collider::capsule(0.3, 1.2), Transform::from_xyz(0.0, 0.9, 0.0))]);
    let vaulter = app.world_mut().spawn((Vaulter::default(), own)).id();
    run::<VaultEvent>(&mut app, 4);
    request(&mut app, vaulter, 5.0);
    run::<VaultEvent>(&mut app, 10);
    assert!(app.world().entity(vaulter).contains::<InVault>());
    assert!(
        matches!(run(&mut app, 60)[..], [VaultEvent::Finished(_, finish)] if finish.velocity.distance(Vec3::NEG_Z * 5.0) < 0.02)
    );
    assert_at(&app, vaulter, [0.0, 0.0, -2.1], 0.01);
}

#[test]
fn the_sensor_measures_avians_boxes_meshes_and_pipes_from_any_side() {
    let (mut app, mut random, mut cases) = (yard(64), fastrand::Rng::with_seed(2), Vec::new());
    for i in 0..600_u16 {
        let [height, thickness, yaw, angle] = [(0.53, 0.74), (0.04, 0.5), (0.0, 6.3), (-0.7, 1.4)]
            .map(|(least, more)| least + more * random.f32());
        let (collider, y) = match i % 3 {
            0 => (Collider::cuboid(5.0, height, thickness), height / 2.0),
            1 => (
                Collider::trimesh_from_mesh(&Cuboid::new(5.0, height, thickness).into()).unwrap(),
                height / 2.0,
            ),
            _ => (
                Collider::capsule_endpoints(thickness / 2.0, Vec3::X * -2.5, Vec3::X * 2.5),
                height - thickness / 2.0,
            ),
        };
        let place = Transform::from_xyz(f32::from(i % 25) * 9.0 - 110.0, y, f32::from(i / 25) * 9.0 - 110.0)
            .with_rotation(Quat::from_rotation_y(yaw));
        app.world_mut().spawn((RigidBody::Static, collider, place));
        cases.push((place, height, thickness, angle));
    }
    run::<VaultEvent>(&mut app, 3);
    let check = move |world: PhysicsWorld| {
        let is_wrong = |&&(place, height, thickness, angle): &&(Transform, f32, f32, f32)| {
            let (feet, facing) = (
                place.transform_point(Vec3::Z * (thickness / 2.0 + 0.6)).with_y(0.0),
                Quat::from_rotation_y(angle) * *place.forward(),
            );
            let answer = sense(
                &VaultConfig::default(),
                feet,
                facing,
                &world.seen_by(Entity::PLACEHOLDER),
                &mut Sketch::default(),
            );
            let errors = answer.map(|vault| {
                [vault.height - height, vault.thickness - thickness, vault.across.distance(*place.forward())]
            });
            !errors.is_ok_and(|errors| errors.iter().all(|error| error.abs() < 0.02))
        };
        cases.iter().filter(is_wrong).copied().collect::<Vec<_>>()
    };
    assert_eq!(app.world_mut().run_system_once(check).unwrap(), []);
}

#[test]
fn a_character_vaults_on_request_and_one_who_is_moved_meanwhile_is_cut_short() {
    let mut app = yard(64);
    fence(&mut app, 1.0, 0.2);
    let player = app.world_mut().spawn((Character::default(), Vaulter::default())).id();
    run::<VaultEvent>(&mut app, 8);
    request(&mut app, player, 0.0);
    assert!(matches!(run(&mut app, 16)[..], [VaultEvent::Began(..)]));
    assert!(app.world().entity(player).contains::<InVault>());

    app.world_mut().entity_mut(player).insert(Transform::from_xyz(9.0, 0.0, 9.0));
    assert!(matches!(run(&mut app, 64)[..], [VaultEvent::Finished(_, finish)] if finish.was_blocked));
    assert!(!app.world().entity(player).contains::<InVault>());
    assert_at(&app, player, [9.0, 0.0, 9.0], 0.02);
}
