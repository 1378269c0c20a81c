//! Gates and pickups: by themselves, and on nodes that are things of a level too.

use bevy::prelude::*;
use bevy_setpiece::{
    avian3d::prelude::*,
    character::{CameraConfig, FollowCamera},
    level::{LevelEvent, LevelThing},
    parts::{Gate, Inventory, PartEvent, Pickup},
    save::Snapshot,
    viewer::Viewer,
};
use serde_json::json;

use crate::{
    physics::{assert_at, block},
    run,
    scenes::{Scene, app, feet, node, walk, walker},
};

/// A viewer with no body, whose head is 1.6 m over the origin.
fn viewer(app: &mut App) -> Entity {
    app.world_mut().spawn((Viewer::default(), Transform::from_xyz(0.0, 1.6, 0.0))).id()
}

fn go(app: &mut App, viewer: Entity, x: f32, frames: u64) -> Vec<PartEvent> {
    app.world_mut().get_mut::<Transform>(viewer).unwrap().translation.x = x;
    run(app, frames)
}

fn pickup(app: &mut App, item: &str, count: u32, x: f32) -> Entity {
    let pickup = Pickup { item: item.into(), count, ..default() };
    app.world_mut().spawn((Name::new(item.to_owned()), pickup, Transform::from_xyz(x, 0.5, 0.0))).id()
}

#[test]
fn a_gate_is_locked_until_its_key_is_picked_up_and_is_locked_again_when_it_is_shut() {
    let mut app = app();
    let head = viewer(&mut app);
    let key = pickup(&mut app, "iron", 2, -5.0);
    let locked = Gate { key: Some("iron".into()), ..default() };
    let gate = block(&mut app, [4.9, 0.0, -1.0], [5.1, 2.0, 1.0]).insert((locked, RigidBody::Kinematic)).id();
    // A gate reaches 2 m, and a pickup 1.1 m.
    assert_eq!(go(&mut app, head, 2.9, 8), []);
    assert_eq!(go(&mut app, head, 3.1, 8), [PartEvent::Locked(gate)]);
    assert_eq!(go(&mut app, head, -3.8, 8), []);
    assert_eq!(go(&mut app, head, -4.0, 8), [PartEvent::Taken(key)]);
    assert_eq!(app.world().resource::<Inventory>().count("iron"), 2);
    assert_eq!(app.world().get(key), Some(&Visibility::Hidden));

    // It slides 2.4 m in 1.2 s, gently at both ends: 5/32 of the way after a quarter of the time.
    assert_eq!(go(&mut app, head, 3.1, 21), [PartEvent::Unlocked(gate)]);
    assert_at(&app, gate, [5.0, 1.0 + 2.4 * 5.0 / 32.0, 0.0], 0.06);
    run::<PartEvent>(&mut app, 64);
    assert_at(&app, gate, [5.0, 3.4, 0.0], 1e-3);

    go(&mut app, head, 0.0, 2);
    app.insert_resource(Inventory::default());
    app.world_mut().get_mut::<Gate>(gate).unwrap().is_open = false;
    assert_eq!(go(&mut app, head, 3.1, 90), [PartEvent::Locked(gate)]);
    assert_at(&app, gate, [5.0, 1.0, 0.0], 1e-3);
}

#[test]
fn a_pickup_is_not_taken_through_a_wall_and_its_own_collider_and_the_players_are_none() {
    let mut app = app();
    let head = viewer(&mut app);
    let coin = pickup(&mut app, "coin", 1, 0.9);
    app.world_mut().entity_mut(coin).insert((RigidBody::Static, Collider::sphere(0.2)));
    app.world_mut().spawn((
        RigidBody::Kinematic,
        Collider::capsule(0.3, 1.2),
        Transform::from_xyz(0.0, 0.9, 0.0),
    ));
    let wall = block(&mut app, [0.5, 0.0, -2.0], [0.6, 3.0, 2.0]).id();
    assert_eq!(go(&mut app, head, 0.0, 8), []);
    app.world_mut().despawn(wall);
    assert_eq!(go(&mut app, head, 0.0, 8), [PartEvent::Taken(coin)]);
}

#[test]
fn the_states_of_a_gate_and_a_pickup_are_restored_from_version_1() {
    let mut app = app();
    let coin = pickup(&mut app, "coin", 1, 9.0);
    let gate = app.world_mut().spawn((Name::new("gate"), Gate::default(), Collider::sphere(1.0))).id();
    let states =
        json!({ "gate": { "gate": true }, "pickup": { "coin": 0 }, "inventory": { "": { "coin": 3 } } });
    let snapshot: Snapshot = serde_json::from_value(json!({ "version": 1, "states": states })).unwrap();
    snapshot.restore(app.world_mut()).unwrap();
    run::<PartEvent>(&mut app, 90);
    assert_at(&app, gate, [0.0, 2.4, 0.0], 1e-3);
    assert_eq!(app.world().get(coin), Some(&Visibility::Hidden));
    assert_eq!(app.world().resource::<Inventory>().count("coin"), 3);
}

#[test]
fn a_node_that_is_a_thing_and_a_part_is_moved_or_taken_once_and_still_fires_its_target() {
    let mut app = app();
    Scene::tower()
        .with("key", "Pickup", "item: \"brass\"")
        .with("door", "Gate", "key: \"brass\", travel: (0, -2.6, 0)")
        .with("door", "Solid", "Box")
        .with("door", "target", "bell")
        .point("bell", [0.0, 20.0, 0.0], json!({ "setpiece": "trigger" }))
        .spawn(&mut app);
    let [door, bell] = ["door", "bell"].map(|name| node(&mut app, name));
    assert!(app.world().entity(door).contains::<LevelThing>());
    let player = walker(&mut app, Vec3::Z * 2.0);
    app.world_mut()
        .spawn((Viewer::default(), FollowCamera { target: player, config: CameraConfig::FIRST_PERSON }));
    walk(&mut app, player, Vec2::X, 3.0);
    assert_at(&app, player, [4.7, 0.0, 2.0], 0.02);

    app.world_mut().entity_mut(player).insert(Transform::IDENTITY);
    let events = walk(&mut app, player, Vec2::X, 4.0);
    assert_eq!(app.world().resource::<Inventory>().count("brass"), 1);
    // The gate sinks. As a door it would have risen.
    assert_at(&app, door, [5.1, 1.25 - 2.6, 0.0], 1e-3);
    assert!(feet(&app, player).x > 7.0);
    assert_eq!(
        events.iter().filter(|&&event| event == LevelEvent::Fired { thing: bell, by: door }).count(),
        1
    );
}
