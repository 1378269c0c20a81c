//! The things of a level, from a glTF scene's properties and from a `.map`.

use std::sync::Arc;

use bevy::{ecs::system::RunSystemOnce, prelude::*};
use bevy_setpiece::{
    avian3d::prelude::*,
    character::{Aim, Character, CharacterEvent, CharacterState, Intent, PlayerControls},
    level::*,
    save::Snapshot,
    world::PhysicsWorld,
};
use serde_json::json;
use setpiece::world::{Capsule, Purpose, World as _};
use setpiece_level::{WalkGraph, WalkOptions};

use crate::{
    blocks::block,
    physics::{assert_at, place_of},
    run,
    scenes::{Scene, app, begin, feet, is_drawn, node, walk, walker},
};

const KEEP: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../game/levels/keep.map");

fn set_off(app: &mut App, thing: Entity) {
    assert!(app.world_mut().run_system_once(move |mut levels: Levels| levels.set_off(thing)).unwrap());
}

fn carried(app: &App, character: Entity, item: &str) -> u32 {
    app.world().get::<LevelVisitor>(character).unwrap().inventory.count(item)
}

#[test]
fn the_bots_inputs_alone_play_the_keep_to_its_exit() {
    let level = Level::read(KEEP).unwrap();
    let run = WalkGraph::new(&level, &WalkOptions::default()).unwrap().play();
    assert_eq!(run.stopped, None);
    let recording = run.recording;

    let mut app = app();
    let file = LevelFile(app.world().load_asset(KEEP));
    let root = begin(&mut app, file).unwrap();
    let start =
        app.world().get::<LevelState>(root).unwrap().start().unwrap().with_translation(recording.start);
    let player = app.world_mut().spawn((Character::of(&recording.player), start)).id();
    let mut done = Vec::new();
    for step in 0..recording.controls.len() {
        let position = if step == 0 { recording.start } else { feet(&app, player) };
        let control = recording.control(step, position).unwrap();
        app.world_mut().entity_mut(player).insert(Intent(control.input));
        app.world_mut().get_mut::<LevelVisitor>(player).unwrap().attack = control.attack;
        for event in crate::run(&mut app, 1) {
            assert!(!matches!(event, LevelEvent::Killed { .. }), "at {position}");
            if let LevelEvent::SetOff { thing, visitor: Some(visitor) } = event {
                assert_eq!(visitor, player);
                done.push(level.things[app.world().get::<LevelThing>(thing).unwrap().id].kind);
            }
        }
    }
    assert!(done.contains(&Kind::Key) && done.last() == Some(&Kind::Exit), "{done:?}");
    assert_eq!(carried(&app, player, "silver"), 0, "the silver door uses its key up");
}

#[test]
fn a_scenes_key_door_lift_and_ladder_work_from_their_properties_alone() {
    let mut app = app();
    Scene::tower().spawn(&mut app);
    let [key, door, lift, ladder, exit] =
        ["key", "door", "lift", "ladder", "exit"].map(|name| node(&mut app, name));
    let player = walker(&mut app, Vec3::Z * 2.0);

    // Beside the key, and up to the door.
    assert_eq!(walk(&mut app, player, Vec2::X, 3.0), [LevelEvent::Locked { thing: door, visitor: player }]);
    assert_at(&app, player, [4.7, 0.0, 2.0], 0.02);
    assert!(is_drawn(&app, key) && is_drawn(&app, ladder) && !is_drawn(&app, exit));

    app.world_mut().entity_mut(player).insert(Transform::IDENTITY);
    let events = walk(&mut app, player, Vec2::X, 4.0);
    let by_player = |thing| LevelEvent::SetOff { thing, visitor: Some(player) };
    let opening = [LevelEvent::Departed { thing: door }, LevelEvent::Arrived { thing: door, stop: 1 }];
    assert_eq!(events, [by_player(key), by_player(door), opening[0], opening[1]]);
    assert!(!is_drawn(&app, key) && carried(&app, player, "brass") == 1);
    // It has risen by its own height.
    assert_at(&app, door, [5.1, 3.75, 0.0], 1e-3);

    // The walker pushes against the ledge until the lift is level with it, and against the ladder's wall after that.
    let mut has_climbed = false;
    let mut events = Vec::new();
    for _ in 0..100 {
        events.extend(walk(&mut app, player, Vec2::X, 0.125));
        has_climbed |= app.world().get::<CharacterState>(player).unwrap().player().is_climbing();
    }
    assert!(events.contains(&LevelEvent::Arrived { thing: lift, stop: 1 }) && has_climbed);
    assert!(events.contains(&by_player(exit)), "{events:?}");
    assert!(feet(&app, player).x > 22.5, "the exit is solid: {}", feet(&app, player));
}

#[test]
fn a_door_turns_about_its_node_under_a_parent_that_is_moved_and_mirrored() {
    let mut scene = Scene::with_floor();
    let hinge = json!({ "setpiece": "door", "turn": 90, "trip": "signal" });
    scene.nodes.extend([
        json!({ "name": "wing", "translation": [5, 0, 0], "scale": [1, 1, -2], "children": [2] }),
        json!({ "name": "door", "translation": [0, 0, 0.5], "extras": hinge, "children": [3] }),
        // In the world it is 2 m wide, from the hinge at z = -1.
        json!({ "name": "leaf", "mesh": 0, "translation": [0, 1, -0.5], "scale": [0.1, 2, 1] }),
    ]);
    let mut app = app();
    scene.spawn(&mut app);
    let [door, leaf] = ["door", "leaf"].map(|name| node(&mut app, name));
    let player = walker(&mut app, Vec3::X * 3.0);
    walk(&mut app, player, Vec2::X, 1.5);
    assert_at(&app, player, [4.65, 0.0, 0.0], 0.02);

    set_off(&mut app, door);
    walk(&mut app, player, Vec2::X, 2.5);
    assert!(feet(&app, player).x > 8.0, "{}", feet(&app, player));
    let middle = app.world().get::<GlobalTransform>(leaf).unwrap().translation();
    // A quarter turn about +Y takes +Z to +X. The parent's uneven scale leaves the leaf's length in doubt, and not its direction.
    let from_hinge = (middle - vec3(5.0, 1.0, -1.0)).normalize();
    assert!(from_hinge.distance(Vec3::X) < 1e-3, "{middle}");
}

#[test]
fn a_shot_at_a_button_fires_its_door_and_removes_a_wall() {
    let button = json!({ "setpiece": "button", "trip": "shot", "target": "door", "kills": "wall" });
    let mut app = app();
    Scene::with_floor()
        .block("button", [-3.0, 1.0, -0.2], [-2.8, 1.4, 0.2], button)
        .block("door", [2.0, 0.0, -4.0], [2.2, 2.5, 4.0], json!({ "setpiece": "door" }))
        .block("wall", [4.0, 0.0, -4.0], [4.2, 2.5, 4.0], json!({ "setpiece": "wall" }))
        .spawn(&mut app);
    let [button, door, wall] = ["button", "door", "wall"].map(|name| node(&mut app, name));
    let player = walker(&mut app, Vec3::ZERO);
    assert_eq!(walk(&mut app, player, Vec2::X, 1.0), []);

    let gun = Vec3::Y * 1.2;
    let look = move |levels: Levels| {
        (
            levels.named("button"),
            [Vec3::NEG_X, Vec3::X].map(|direction| levels.aimed_at(player, gun, direction)),
        )
    };
    assert_eq!(app.world_mut().run_system_once(look).unwrap(), (Some(button), [Some(button), None]));
    app.world_mut().get_mut::<LevelVisitor>(player).unwrap().shoot(gun, Vec3::NEG_X);
    let events = walk(&mut app, player, Vec2::X, 3.0);
    for event in [
        LevelEvent::SetOff { thing: button, visitor: Some(player) },
        LevelEvent::Fired { thing: door, by: button },
        LevelEvent::Removed { thing: wall, by: button },
    ] {
        assert!(events.contains(&event), "{event:?} is not in {events:?}");
    }
    assert!(feet(&app, player).x > 5.0 && !is_drawn(&app, wall));
}

#[test]
fn a_teleporter_a_jump_pad_water_and_a_hazard_act_on_a_character() {
    let mut scene = Scene::with_floor()
        .block(
            "portal",
            [-0.5, 0.0, -0.5],
            [0.5, 2.0, 0.5],
            json!({ "setpiece": "teleporter", "target": "there" }),
        )
        .block(
            "pad",
            [9.5, 0.0, -0.5],
            [10.5, 0.1, 0.5],
            json!({ "setpiece": "jump-pad", "velocity": "0, 10, 0" }),
        )
        .block("pool", [14.0, 0.0, -2.0], [18.0, 5.0, 2.0], json!({ "setpiece": "water" }))
        .block("spikes", [21.0, 0.0, -1.0], [23.0, 0.3, 1.0], json!({ "setpiece": "hazard", "damage": 8 }));
    let turned = Quat::from_rotation_y(1.0);
    scene.nodes.push(json!({ "name": "there", "translation": [5, 0, 0], "rotation": turned }));
    let mut app = app();
    scene.spawn(&mut app);
    let [sent, thrown, swimmer, hurt] = [0.0, 10.0, 16.0, 22.0].map(|x| walker(&mut app, Vec3::X * x));
    app.world_mut().get_mut::<Intent>(swimmer).unwrap().jump = true;

    let mut events = Vec::new();
    let mut teleports = Vec::new();
    for _ in 0..32 {
        events.extend(run::<LevelEvent>(&mut app, 1));
        let mut messages = app.world_mut().resource_mut::<Messages<CharacterEvent>>();
        teleports.extend(messages.drain().filter(|event| matches!(event, CharacterEvent::Teleported(_))));
    }
    assert_eq!(teleports, [CharacterEvent::Teleported(sent)]);
    assert_at(&app, sent, [5.0, 0.0, 0.0], 0.02);
    assert!((app.world().get::<Aim>(sent).unwrap().yaw - 1.0).abs() < 1e-4);
    // 10 m/s under 20 m/s² is 2.5 m after half a second.
    assert!((feet(&app, thrown).y - 2.6).abs() < 0.15, "{}", feet(&app, thrown));
    assert!(events.contains(&LevelEvent::Threw { thing: node(&mut app, "pad"), visitor: thrown }));
    assert_eq!(
        app.world().get::<CharacterState>(swimmer).unwrap().stance(),
        setpiece::character::Stance::Swimming
    );
    let damage = events.iter().filter_map(|event| match *event {
        LevelEvent::Hurt { visitor, damage, .. } if visitor == hurt => Some(damage),
        _ => None,
    });
    assert!((damage.sum::<f32>() - 4.0).abs() < 1e-3);
}

#[test]
fn each_character_has_their_own_keys_and_the_players_are_the_inventory() {
    let mut app = app();
    Scene::tower()
        .block("coin", [-2.1, 0.9, -0.1], [-1.9, 1.1, 0.1], json!({ "setpiece": "pickup", "amount": 5 }))
        .spawn(&mut app);
    let door = node(&mut app, "door");
    let ghost = walker(&mut app, Vec3::X * 2.0);
    app.world_mut().get_mut::<LevelVisitor>(ghost).unwrap().enabled = false;
    assert_eq!(run::<LevelEvent>(&mut app, 4), []);
    app.world_mut().despawn(ghost);

    let holder = walker(&mut app, Vec3::X * 2.0);
    let other = walker(&mut app, vec3(3.0, 0.0, 2.0));
    app.world_mut().spawn((PlayerControls::default(), Transform::from_xyz(-2.0, 0.0, 0.0)));
    assert!(
        walk(&mut app, other, Vec2::X, 1.5).contains(&LevelEvent::Locked { thing: door, visitor: other })
    );
    assert_eq!([carried(&app, holder, "brass"), carried(&app, other, "brass")], [1, 0]);
    let inventory = app.world().resource::<Inventory>();
    assert_eq!([inventory.count("coin"), inventory.count("brass")], [5, 0]);
    assert!(
        walk(&mut app, holder, Vec2::X, 1.5)
            .contains(&LevelEvent::SetOff { thing: door, visitor: Some(holder) })
    );
}

#[test]
fn a_controller_of_the_games_own_takes_a_key_and_is_told_of_a_ladder() {
    let mut app = app();
    Scene::tower().spawn(&mut app);
    let visitor = app.world_mut().spawn(LevelVisitor::default()).id();
    for position in [Vec3::X * 2.0, vec3(17.6, 3.0, 0.0)] {
        let body = Body { feet: position, radius: 0.3, height: 1.8, ..default() };
        app.world_mut().get_mut::<LevelVisitor>(visitor).unwrap().body = Some(body);
        app.update();
    }
    assert_eq!(carried(&app, visitor, "brass"), 1);
    assert_eq!(app.world().get::<LevelVisitor>(visitor).unwrap().surroundings.ladder.unwrap().height, 3.0);
}

#[test]
fn a_lift_carries_a_crate_and_the_key_that_lies_on_it() {
    let mut app = app();
    Scene::tower()
        .block("prize", [12.4, 0.2, 0.9], [12.6, 0.4, 1.1], json!({ "setpiece": "key" }))
        .spawn(&mut app);
    let body = (RigidBody::Dynamic, Collider::cuboid(0.5, 0.5, 0.5), Transform::from_xyz(12.0, 0.4, -1.0));
    let cargo = app.world_mut().spawn(body).id();
    walker(&mut app, vec3(10.6, 0.1, 0.0));
    // The lift waits 3 s, takes one to rise, and waits 3 s at the top.
    run::<LevelEvent>(&mut app, 6 * 64);
    assert_at(&app, cargo, [12.0, 3.25, -1.0], 0.05);
    let prize = node(&mut app, "prize");
    assert_at(&app, prize, [12.5, 3.2, 1.0], 0.01);
}

#[test]
fn a_snapshot_of_a_door_in_mid_travel_goes_on_in_a_level_that_has_been_edited() {
    let mut first = app();
    Scene::tower().spawn(&mut first);
    let player = walker(&mut first, Vec3::ZERO);
    walk(&mut first, player, Vec2::X, 2.0);
    let door = node(&mut first, "door");
    assert!((1.5..3.5).contains(&place_of(&first, door).y), "{}", place_of(&first, door));
    let text = serde_json::to_string(&Snapshot::take(first.world_mut()).unwrap()).unwrap();
    run::<LevelEvent>(&mut first, 8);

    // It is restored before there is a level, and that has gained a thing ahead of all the others.
    let mut later = app();
    serde_json::from_str::<Snapshot>(&text).unwrap().restore(later.world_mut()).unwrap();
    let mut edited = Scene::default().point("coin", [-3.0, 0.0, 3.0], json!({ "setpiece": "pickup" }));
    edited.nodes.extend(Scene::tower().nodes);
    edited.spawn(&mut later);
    let player = walker(&mut later, Vec3::ZERO);
    assert_eq!(run::<LevelEvent>(&mut later, 8), []);
    let [later_door, key] = ["door", "key"].map(|name| node(&mut later, name));
    assert_at(&later, later_door, place_of(&first, door).into(), 1e-3);
    assert!(!is_drawn(&later, key) && carried(&later, player, "brass") == 1);
}

#[test]
fn an_earlier_snapshot_brings_back_a_key_and_shuts_its_door() {
    let mut app = app();
    Scene::tower().spawn(&mut app);
    let [key, door] = ["key", "door"].map(|name| node(&mut app, name));
    let player = walker(&mut app, Vec3::ZERO);
    let snapshot = Snapshot::take(app.world_mut()).unwrap();
    walk(&mut app, player, Vec2::X, 4.0);

    snapshot.restore(app.world_mut()).unwrap();
    app.world_mut().entity_mut(player).insert(Transform::from_xyz(3.0, 0.0, 2.0));
    assert_eq!(walk(&mut app, player, Vec2::X, 2.0), [LevelEvent::Locked { thing: door, visitor: player }]);
    assert_at(&app, player, [4.7, 0.0, 2.0], 0.02);
    assert_at(&app, door, [5.1, 1.25, 0.0], 1e-3);
    assert!(is_drawn(&app, key));
}

#[test]
fn a_level_leaves_nothing_behind_and_another_takes_its_place() {
    let mut app = app();
    let leftovers = |app: &mut App| {
        let world = app.world_mut();
        world
            .query_filtered::<(), Or<(With<RigidBody>, With<Mesh3d>, With<LevelThing>)>>()
            .iter(world)
            .count()
    };
    let keep = begin(&mut app, LevelRoot(Arc::new(Level::read(KEEP).unwrap()))).unwrap();
    assert!(leftovers(&mut app) > 30);
    app.world_mut().despawn(keep);
    assert_eq!(leftovers(&mut app), 0);

    let player = walker(&mut app, Vec3::ZERO);
    for visits in 1..=2 {
        let tower = Scene::tower().spawn(&mut app);
        app.world_mut().entity_mut(player).insert(Transform::IDENTITY);
        walk(&mut app, player, Vec2::X, 4.0);
        assert!(feet(&app, player).x > 7.0 && carried(&app, player, "brass") == visits);
        app.world_mut().despawn(tower);
        assert_eq!(leftovers(&mut app), 0);
    }
}

#[test]
fn a_thing_whose_node_is_despawned_or_is_for_another_skill_is_not_there() {
    let mut app = app();
    Scene::tower().with("door", "skills", "hard").spawn(&mut app);
    let [key, door] = ["key", "door"].map(|name| node(&mut app, name));
    app.world_mut().despawn(key);
    let player = walker(&mut app, Vec3::ZERO);
    assert_eq!(walk(&mut app, player, Vec2::X, 3.0), []);
    assert!(feet(&app, player).x > 7.0 && !is_drawn(&app, door));
}

#[test]
fn an_invisible_wall_blocks_a_body_and_not_its_sight() {
    let mut level = Level::new(block([-4.0, -1.0, -4.0], [9.0, 0.0, 4.0]));
    let clip = Level::new(block([2.0, 0.0, -4.0], [3.0, 3.0, 4.0])).triangles;
    level
        .triangles
        .extend(clip.into_iter().map(|triangle| setpiece_level::Triangle { colour: None, ..triangle }));
    let mut app = app();
    begin(&mut app, LevelRoot(Arc::new(level))).unwrap();
    let player = walker(&mut app, Vec3::ZERO);
    walk(&mut app, player, Vec2::X, 2.0);
    assert_at(&app, player, [1.7, 0.0, 0.0], 0.02);
    let sight = move |world: PhysicsWorld| {
        world.seen_by(player).cast(Capsule::ball(Vec3::Y, 0.0), Vec3::X, 9.0, Purpose::Seeing.into())
    };
    assert_eq!(app.world_mut().run_system_once(sight).unwrap(), None);
}

#[test]
fn a_level_that_cannot_be_read_is_named_with_the_place_and_the_cause() {
    let mut app = app();
    let reason = Scene::tower().with("door", "setpiece", "dor").try_spawn(&mut app).unwrap_err();
    assert!(reason.contains("room.gltf: node \"door\": `dor` is not a kind of thing"), "{reason}");

    let folder = tempfile::TempDir::new().unwrap();
    std::fs::write(folder.path().join("cut.map"), "{\n\"classname\" \"worldspawn\"\n{\n( 0 0").unwrap();
    for (name, cause) in [("cut.map", "line 4"), ("lost.map", "not found")] {
        let file = LevelFile(app.world().load_asset(folder.path().join(name)));
        let reason = begin(&mut app, file).unwrap_err();
        assert!(reason.contains(name) && reason.contains(cause), "{reason}");
    }
}
