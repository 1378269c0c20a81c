//! Scenes for Avian, and Avian as the mechanics see it.

use bevy::{ecs::system::RunSystemOnce, prelude::*};
use bevy_setpiece::{
    avian3d::prelude::*, hand::HandPlugin, surface_of, vault::VaultPlugin, world::PhysicsWorld,
};
use setpiece::world::{Capsule, Purpose, World as _, conformance};

/// Every plugin, and a floor at y = 0.
pub fn yard(frames_a_second: u64) -> App {
    let mut app = crate::app(frames_a_second, (PhysicsPlugins::default(), VaultPlugin, HandPlugin));
    block(&mut app, [-200.0, -1.0, -200.0], [200.0, 0.0, 200.0]);
    app.update();
    app
}

pub fn block(app: &mut App, min: [f32; 3], max: [f32; 3]) -> EntityWorldMut<'_> {
    let (size, middle) = (Vec3::from(max) - Vec3::from(min), Vec3::from(min).midpoint(max.into()));
    app.world_mut().spawn((
        RigidBody::Static,
        Collider::cuboid(size.x, size.y, size.z),
        Transform::from_translation(middle),
    ))
}

pub fn place_of(app: &App, entity: Entity) -> Vec3 {
    app.world().get::<Transform>(entity).unwrap().translation
}

#[track_caller]
pub fn assert_at(app: &App, entity: Entity, place: [f32; 3], within: f32) {
    assert!(
        place_of(app, entity).distance(place.into()) <= within,
        "{} is not within {within} of {place:?}",
        place_of(app, entity)
    );
}

#[test]
fn avian_conforms_to_the_world_trait_with_boxes_and_with_triangles() {
    for is_mesh in [false, true] {
        let mut app = crate::app(64, PhysicsPlugins::default());
        let bodies = conformance::BOXES.map(|(min, max)| {
            let mesh =
                Collider::trimesh_from_mesh(&Cuboid::from_corners(min.into(), max.into()).into()).unwrap();
            let mut body = block(&mut app, min, max);
            if is_mesh {
                body.insert(mesh);
            }
            body.id()
        });
        block(&mut app, [1.0, 0.0, -1.0], [2.0, 2.0, 1.0]).insert(Sensor);
        (0..3).for_each(|_| app.update());
        app.world_mut().entity_mut(bodies[1]).insert(LinearVelocity(conformance::VELOCITY));
        let check = move |world: PhysicsWorld| {
            conformance::check(&world.seen_by(Entity::PLACEHOLDER), bodies.map(surface_of)).unwrap();
        };
        app.world_mut().run_system_once(check).unwrap();
    }
}

#[test]
fn a_ray_from_inside_a_ball_is_faced_by_its_normal_and_a_wild_query_meets_nothing() {
    let mut app = yard(64);
    app.world_mut().spawn((RigidBody::Static, Collider::sphere(1.0), Transform::from_xyz(0.0, 5.0, 0.0)));
    (0..3).for_each(|_| app.update());
    let check = |world: PhysicsWorld| {
        let (world, all) = (world.seen_by(Entity::PLACEHOLDER), Purpose::Moving.into());
        let hit = world.cast(Capsule::ball(vec3(0.5, 5.0, 0.0), 0.0), Vec3::NEG_X, 9.0, all).unwrap();
        assert_eq!((hit.distance, hit.normal), (0.0, Vec3::X));
        let floor = world.cast(Capsule::ball(Vec3::Y, 0.0), Vec3::NEG_Y, f32::INFINITY, all).unwrap();
        assert!((floor.distance - 1.0).abs() < 1e-3);
        for shape in [Capsule::ball(Vec3::NAN, 0.1), Capsule::ball(Vec3::ZERO, -1.0)] {
            assert_eq!([world.cast(shape, Vec3::X, 1.0, all), world.nearest(shape, 0.0, all)], [None; 2]);
        }
    };
    app.world_mut().run_system_once(check).unwrap();
}
