//! The automap of a level that is being played.

use bevy::prelude::*;
use bevy_setpiece::{
    automap::{ActiveMap, AutomapEvent, Explorer, FogConfig, MapSource},
    character::{CameraConfig, Character, FollowCamera},
    level::{Level, LevelFile},
    save::Snapshot,
    vault::Vaulter,
};
use serde_json::json;
use setpiece::automap::{Progress, Seen};
use setpiece_level::{WalkOptions, Walker};

use crate::{
    scenes::{Scene, app, begin, walk, walker},
    wait,
};

pub fn await_map(app: &mut App) {
    let outcome = wait(app, |world| world.resource_mut::<Messages<AutomapEvent>>().drain().next());
    assert_eq!(outcome, AutomapEvent::Ready);
}

/// Puts an explorer on a camera that follows a character, and waits for the map.
fn explore(app: &mut App, target: Entity, explorer: Explorer) {
    app.world_mut().spawn((FollowCamera { target, config: CameraConfig::FIRST_PERSON }, explorer));
    await_map(app);
}

fn active(app: &App) -> &ActiveMap {
    app.world().resource()
}

fn key_and_door(app: &App) -> [Progress; 2] {
    ["brass", "door"].map(|id| active(app).markers.progress(id))
}

#[test]
fn markers_follow_the_things_through_a_late_map_and_a_load() {
    let mut app = app();
    Scene::tower().spawn(&mut app);
    let player = walker(&mut app, Vec3::Z * 2.0);
    walk(&mut app, player, Vec2::X, 3.0);
    // The door was tried before there was a map.
    explore(&mut app, player, Explorer::default());
    assert_eq!(key_and_door(&app), [Progress::Untouched, Progress::Granted]);
    let snapshot = Snapshot::take(app.world_mut()).unwrap();
    let save = active(&app).save();

    app.world_mut().entity_mut(player).insert(Transform::IDENTITY);
    walk(&mut app, player, Vec2::X, 4.0);
    assert_eq!(key_and_door(&app), [Progress::Finished; 2]);

    app.world_mut().resource_mut::<ActiveMap>().restore(&save).unwrap();
    app.update();
    assert_eq!(
        key_and_door(&app),
        [Progress::Finished; 2],
        "an old map is loaded, and the level is as it was"
    );

    snapshot.restore(app.world_mut()).unwrap();
    app.update();
    assert_eq!(key_and_door(&app), [Progress::Untouched, Progress::Granted]);
}

#[test]
fn a_map_that_is_baked_after_a_door_has_opened_has_it_where_it_began() {
    let mut app = app();
    Scene::tower().spawn(&mut app);
    let player = walker(&mut app, Vec3::ZERO);
    walk(&mut app, player, Vec2::X, 4.0);
    explore(&mut app, player, Explorer::default());
    assert_eq!(key_and_door(&app), [Progress::Finished; 2]);
    assert!(active(&app).markers.get("door").unwrap().position.distance(Vec3::X * 5.1) < 0.01);
}

#[test]
fn a_short_teleport_leaves_no_trail_through_the_fog() {
    let mut app = app();
    Scene::with_floor()
        .block(
            "portal",
            [3.0, 0.0, -0.5],
            [3.2, 2.0, 0.5],
            json!({ "setpiece": "teleporter", "target": "there" }),
        )
        .point("there", [10.0, 0.0, 0.0], json!({}))
        .spawn(&mut app);
    let player = walker(&mut app, Vec3::ZERO);
    // At this speed the fog would take a move of 7 m in a frame for a run.
    let fog = FogConfig { explore_radius: 2.0, teleport_speed: 1000.0, ..default() };
    explore(&mut app, player, Explorer { fog, ..default() });
    walk(&mut app, player, Vec2::X, 1.5);
    let seen = [2.0, 6.5, 10.0].map(|x| active(&app).fog.at(Vec3::X * x));
    assert_eq!(seen, [Seen::Explored, Seen::Revealed, Seen::Explored]);
}

#[test]
fn a_scene_is_baked_for_the_explorers_own_character_unless_the_options_name_a_walker() {
    // Rooms of 80 m² each, behind a fence 1.1 m high and then under a lintel at 1.3 m.
    let scene = Scene::default()
        .block("floor", [-5.0, -1.0, -4.0], [25.0, 0.0, 4.0], json!({}))
        .block("fence", [4.9, 0.0, -4.0], [5.1, 1.1, 4.0], json!({}))
        .block("lintel", [14.8, 1.3, -4.0], [15.2, 5.0, 4.0], json!({}));
    let rooms = |jump_height: f32, crouch_height: f32, vaults: bool, named: Option<Walker>| {
        let mut app = app();
        scene.spawn(&mut app);
        let mut character = Character::default();
        character.config.jump_height = jump_height;
        character.config.crouch_height = crouch_height;
        let player = app.world_mut().spawn(character).id();
        if vaults {
            app.world_mut().entity_mut(player).insert(Vaulter::default());
        }
        let mut options = WalkOptions::default();
        options.walker = named;
        explore(&mut app, player, Explorer { source: MapSource::Scene(options), ..default() });
        (active(&app).map().area() / 80.0).round()
    };
    assert_eq!(rooms(0.3, 1.1, false, None), 1.0);
    assert_eq!(rooms(1.5, 1.8, false, None), 2.0);
    assert_eq!(rooms(0.3, 1.8, true, None), 2.0);
    assert_eq!(rooms(0.3, 1.1, true, None), 3.0);
    assert_eq!(rooms(0.3, 1.1, true, Some(Walker { jump: 0.3, ..default() })), 1.0);
}

#[test]
fn a_map_file_has_the_automap_of_its_bake_and_the_next_level_has_its_own() {
    let keep = concat!(env!("CARGO_MANIFEST_DIR"), "/../../game/levels/keep.map");
    let mut app = app();
    app.world_mut().spawn((Explorer::default(), Transform::from_xyz(2.0, 1.6, 0.0)));
    let file = LevelFile(app.world().load_asset(keep));
    let root = begin(&mut app, file).unwrap();
    await_map(&mut app);
    let baked = Level::read(keep).unwrap().bake(&WalkOptions::default()).unwrap().map;
    assert_eq!(active(&app).map().markers, baked.markers);
    assert_eq!(active(&app).map().area(), baked.area());

    app.world_mut().despawn(root);
    assert!(active(&app).map().floors.is_empty());
    Scene::tower().spawn(&mut app);
    await_map(&mut app);
    assert!(active(&app).markers.get("brass").is_some() && active(&app).markers.get("silver").is_none());
}
