//! A game that is saved and loaded goes on as if it had not been.

use std::collections::BTreeMap;

use bevy::prelude::*;
use bevy_setpiece::{
    avian3d::prelude::*,
    parts::{ClosingRoom, ClosingState, ClosingWall, SocketState},
    prelude::*,
    rewind::{RewindClock, Rewindable},
    tracking::FlatHands,
};
use serde_json::{Value, json};
use setpiece::automap::Seen;
use tempfile::TempDir;

use crate::{
    dialogue::speaker,
    idle, key,
    level_map::await_map,
    physics::{assert_at, block, place_of},
    scaling::{cube, hold, size_of},
    scenes::{self, Scene, all_plugins, feet, find, node, saved, walk, walker},
    set_paused,
};

/// The frames that the fair's script lasts.
const FRAMES: u32 = 760;
const TALK: &str = "title: Start\n---\n<<declare $luck = 0>>\nHost: Your fortune?\n-> No\n-> Yes\n    \
    <<set $luck to dice(1000)>>\n    Host: It is {$luck}, for what that may be worth to you.\n===";

/// A level with most mechanics in it, which stands still until it is played.
fn fair(mut app: App, level: &str) -> App {
    set_paused(&mut app, true);
    app.world_mut().resource_mut::<FlatHands>().enabled = false;
    let player = (Name::new("player"), PlayerControls::default(), Vaulter::default(), Prey::default());
    let target = app.world_mut().spawn(player).id();
    let follow = FollowCamera { target, config: CameraConfig::FIRST_PERSON };
    app.world_mut().spawn((Camera3d::default(), follow, Viewer::default(), Explorer::default()));
    let scene = WorldAssetRoot(app.world().load_asset(format!("{level}#Scene0")));
    app.world_mut().spawn((Name::new("fair"), scene, LevelOptions { is_solid: true, ..default() }));
    await_map(&mut app);

    speaker(&mut app, "Host", TALK);
    let clock = block(&mut app, [-12.2, 1.0, -8.0], [-11.8, 1.4, -7.9]).insert(RewindClock::default()).id();
    let timer = app.world_mut().spawn((Name::new("timer"), ClosingRoom { seconds: 20.0 })).id();
    let closing = (ClosingWall { room: Some(timer), travel: Vec3::Z * 2.0 }, RigidBody::Kinematic);
    let wall = block(&mut app, [20.0, 0.0, -9.0], [22.0, 3.0, -8.5]).insert(closing).id();
    let gate = block(&mut app, [7.0, 0.0, 1.2], [7.2, 2.0, 2.0])
        .insert((Gate { key: Some("brass".into()), ..default() }, RigidBody::Kinematic))
        .id();
    let [peg, stone, grower] =
        [[-8.0, 3.0, -8.0], [-10.0, 9.0, -8.0], [-15.0, 0.25, -8.0]].map(|at| cube(&mut app, at));
    let world = app.world_mut();
    world.entity_mut(stone).insert(Rewindable { clock: Some(clock) });
    let socket =
        world.spawn((Socket { takes: vec![peg], ..default() }, Transform::from_xyz(-8.0, 1.0, -8.0))).id();
    let crawler = world.spawn((Crawler { seed: 3, ..default() }, Transform::from_xyz(-12.0, 0.0, 6.0))).id();
    let vase = world.spawn(Transform::default()).id();
    let things = [clock, wall, gate, peg, stone, grower, socket, crawler, vase];
    let names = ["clock", "wall", "gate", "peg", "stone", "grower", "socket", "crawler", "vase"];
    for (thing, name) in things.into_iter().zip(names) {
        world.entity_mut(thing).insert(Name::new(name));
    }
    idle(&mut app, 4);
    app
}

fn write_fair(folder: &TempDir) -> String {
    Scene::tower()
        .block("green", [-18.0, -1.0, -10.0], [-4.0, 0.0, 10.0], json!({}))
        .write(folder.path(), "fair.gltf")
}

/// All that the player and the game do in a frame, which depends on nothing but its number.
fn play(app: &mut App, frame: u32) {
    let taps = [(10, KeyCode::KeyE), (90, KeyCode::Digit2), (200, KeyCode::Space), (640, KeyCode::Space)];
    for (when, key_code) in taps {
        if frame == when {
            key(app, key_code, true);
            key(app, key_code, false);
        }
    }
    key(app, KeyCode::KeyD, (150..440).contains(&frame));

    let twist = Quat::from_rotation_z(frame.saturating_sub(300) as f32 * 0.026);
    let parting = 0.5 + 0.002 * frame.saturating_sub(430) as f32;
    let caster = vec3(-15.0, 0.2, -4.0);
    if frame < 400 {
        hold(app, 1, Isometry3d::new(vec3(-12.0, 1.2, -7.88), twist), (300..380).contains(&frame));
    } else {
        hold(app, 0, caster, (420..540).contains(&frame));
        hold(app, 1, caster + Vec3::X * parting, (426..540).contains(&frame));
    }

    if frame == 20 {
        let [timer, crawler] = ["timer", "crawler"].map(|name| node(app, name));
        app.world_mut().get_mut::<ClosingState>(timer).unwrap().is_running = true;
        app.world_mut().get_mut::<CrawlerState>(crawler).unwrap().lure(vec3(3.0, 0.0, 2.0));
    } else if frame == 100 {
        let vase = node(app, "vase");
        app.world_mut().despawn(vase);
    }
    app.update();
}

/// Where each named thing is drawn, and its size.
fn places(app: &mut App) -> Value {
    let world = app.world_mut();
    let mut named = world.query_filtered::<(&Name, &Transform), Without<Node>>();
    let places: BTreeMap<String, _> =
        named.iter(world).map(|(name, place)| (name.to_string(), (place.translation, place.scale))).collect();
    json!(places)
}

/// All that a snapshot holds, and what the map shows.
fn outcome(app: &mut App) -> Value {
    let mut snapshot = json!(saved(app));
    // The fog is cleared every 0.25 m, counting from the load, so its trail is compared by what it has cleared.
    snapshot["players"]["maps"].take();
    // A body that has been woken by a load adds moments to its past until it sleeps again.
    snapshot["states"]["past"].take();
    let map = app.world().resource::<ActiveMap>();
    let spots = (0..1000_u16).map(|step| vec3(f32::from(step) * 0.048 - 18.0, 0.0, 3.0));
    let explored = spots.filter(|&spot| map.fog.at(spot) == Seen::Explored).count() as f32 / 1000.0;
    let markers = json!(map.save())["progress"].take();
    json!({ "places": places(app), "snapshot": snapshot, "explored": explored, "markers": markers })
}

fn differences(pointer: &str, found: &Value, wanted: &Value, within: f64, all: &mut Vec<String>) {
    match (found, wanted) {
        (Value::Object(found), Value::Object(wanted)) if found.keys().eq(wanted.keys()) => {
            for (key, part) in found {
                differences(&format!("{pointer}/{key}"), part, &wanted[key], within, all);
            }
        }
        (Value::Array(found), Value::Array(wanted)) if found.len() == wanted.len() => {
            for (index, part) in found.iter().enumerate() {
                differences(&format!("{pointer}/{index}"), part, &wanted[index], within, all);
            }
        }
        (Value::Number(found), Value::Number(wanted))
            if (found.as_f64().unwrap() - wanted.as_f64().unwrap()).abs() <= within => {}
        _ if found == wanted => {}
        (Value::Array(found), Value::Array(wanted)) => {
            all.push(format!("{pointer}: {} long, not {}", found.len(), wanted.len()))
        }
        _ => all.push(format!("{pointer}: {:.90} is not {:.90}", found.to_string(), wanted.to_string())),
    }
}

#[test]
fn loading_equals_playing_on() {
    let folder = TempDir::new().unwrap();
    let level = write_fair(&folder);
    let mut random = fastrand::Rng::with_seed(19);
    // In mid-line, mid-jump, mid-rewind, mid-spell and on the rising lift; and anywhere.
    let mut breaks = vec![110, 210, 340, 480, 520];
    breaks.extend((0..6).map(|_| random.u32(1..FRAMES)));

    let mut unbroken = fair(crate::app(64, all_plugins()), &level);
    let [player, stone, grower, socket, crawler] =
        ["player", "stone", "grower", "socket", "crawler"].map(|name| node(&mut unbroken, name));
    let mut snapshots = Vec::new();
    let mut film = Vec::new();
    let mut highest: f32 = 0.0;
    set_paused(&mut unbroken, false);
    for frame in 0..FRAMES {
        if breaks.contains(&frame) {
            snapshots.push((frame, saved(&mut unbroken)));
        }
        match frame {
            210 => assert!(feet(&unbroken, player).y > 0.3, "the player is in the air"),
            379 => assert!(place_of(&unbroken, stone).y > 1.0, "the stone's fall is undone"),
            _ => {}
        }
        play(&mut unbroken, frame);
        film.push(places(&mut unbroken));
        highest = highest.max(feet(&unbroken, player).y);
    }
    assert!(highest > 2.9, "the player has ridden the lift, and is at {}", feet(&unbroken, player));
    assert!(size_of(&unbroken, grower) > 1.3 && place_of(&unbroken, crawler).x > -4.0);
    assert!(unbroken.world().get::<SocketState>(socket).unwrap().filled().is_some());
    assert_ne!(unbroken.world().resource::<Variables>()["$luck"], Variable::Number(0.0));
    let wanted = outcome(&mut unbroken);

    let mut faults = Vec::new();
    for (first_frame, snapshot) in snapshots {
        let mut loaded = fair(crate::app(64, all_plugins()), &level);
        snapshot.restore(loaded.world_mut()).unwrap();
        idle(&mut loaded, 3);
        set_paused(&mut loaded, false);
        let mut found = Vec::new();
        for frame in first_frame..FRAMES {
            play(&mut loaded, frame);
            let when = format!("saved at {first_frame}, in frame {frame}: ");
            differences(&when, &places(&mut loaded), &film[frame as usize], 0.01, &mut found);
        }
        // Avian begins again with no contacts, so a body may come to rest a little elsewhere.
        differences(&format!("saved at {first_frame}: "), &outcome(&mut loaded), &wanted, 0.01, &mut found);
        faults.extend(found.into_iter().take(8));
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

/// It was taken before frame 340, while the clock was being turned back.
#[test]
fn the_fairs_snapshot_of_version_2_goes_on_from_where_it_was_taken() {
    let folder = TempDir::new().unwrap();
    let mut app = fair(crate::app(64, all_plugins()), &write_fair(&folder));
    let snapshot: Snapshot = serde_json::from_str(include_str!("fixtures/fair-2.json")).unwrap();
    snapshot.restore(app.world_mut()).unwrap();
    idle(&mut app, 3);
    set_paused(&mut app, false);
    for frame in 340..380 {
        play(&mut app, frame);
    }
    let [player, stone, peg, wall, crawler, host] =
        ["player", "stone", "peg", "wall", "crawler", "Host"].map(|name| node(&mut app, name));
    assert!(feet(&app, player).x > 6.0, "the player is through the door");
    assert!(place_of(&app, stone).y > 1.0 && place_of(&app, crawler).x > -8.0);
    assert_at(&app, peg, [-8.0, 1.0, -8.0], 0.01);
    // It has closed for 360 steps of the 1,280 in which it goes 2 m.
    assert_at(&app, wall, [21.0, 1.5, -8.75 + 2.0 * 360.0 / 1280.0], 0.01);
    assert!(app.world().get::<Conversation>(host).unwrap().said().text.starts_with("It is"));
    assert_eq!(app.world().resource::<Inventory>().count("brass"), 1);
    assert_eq!(app.world().resource::<ActiveMap>().fog.at(Vec3::X * -3.0), Seen::Explored);
    assert_eq!(find(&mut app, "vase"), None);
}

#[test]
fn a_run_on_many_threads_ends_as_one_on_a_single_thread_does() {
    let folder = TempDir::new().unwrap();
    let level = write_fair(&folder);
    let [single, threaded] =
        [crate::app(64, all_plugins()), crate::threaded_app(64, all_plugins())].map(|app| {
            let mut app = fair(app, &level);
            set_paused(&mut app, false);
            for frame in 0..FRAMES {
                play(&mut app, frame);
            }
            outcome(&mut app)
        });
    let mut faults = Vec::new();
    differences("", &threaded, &single, 0.0, &mut faults);
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn save_on_a_raised_lift() {
    let tower = || {
        let mut app = scenes::app();
        Scene::tower().spawn(&mut app);
        let player = walker(&mut app, Vec3::ZERO);
        (app, player)
    };
    let (mut app, player) = tower();
    walk(&mut app, player, Vec2::X, 4.5);
    // The lift's top goes from 0.1 m to 3 m.
    for height in [1.0, 2.0, 2.99] {
        assert!((0..640).any(|_| {
            app.update();
            feet(&app, player).y > height
        }));
        let (mut loaded, rider) = tower();
        saved(&mut app).restore(loaded.world_mut()).unwrap();
        for _ in 0..20 {
            loaded.update();
            assert!(feet(&loaded, rider).y > height, "saved at {height} m");
        }
        let door = node(&mut loaded, "door");
        assert!(place_of(&loaded, door).y > 3.0, "the door stands open");
    }
}

#[test]
fn a_vault_over_a_wall_with_no_name_goes_on_after_a_load() {
    let lane = || {
        let mut app = crate::physics::yard(64);
        block(&mut app, [2.0, 0.0, -3.0], [2.3, 1.0, 3.0]);
        let runner = walker(&mut app, Vec3::ZERO);
        app.world_mut().entity_mut(runner).insert(Vaulter::default());
        app.update();
        (app, runner)
    };
    let (mut app, runner) = lane();
    app.world_mut().get_mut::<Intent>(runner).unwrap().walk = Vec2::X;
    idle(&mut app, 36);
    app.world_mut().get_mut::<CharacterState>(runner).unwrap().press_jump();
    assert!(matches!(crate::run(&mut app, 20)[..], [VaultEvent::Began(..)]));

    let (mut loaded, twin) = lane();
    saved(&mut app).restore(loaded.world_mut()).unwrap();
    for _ in 0..100 {
        app.update();
        loaded.update();
        assert!(feet(&loaded, twin).distance(feet(&app, runner)) < 1e-4);
    }
    assert!(feet(&loaded, twin).x > 3.0);
}

#[test]
fn despawned_things_stay_gone() {
    let furnished = || {
        let mut app = scenes::app();
        Scene::tower().block("vase", [3.0, 0.0, 3.0], [3.3, 0.5, 3.3], json!({})).spawn(&mut app);
        for name in ["cup", "jug"] {
            app.world_mut().spawn((Name::new(name), Transform::default()));
        }
        app.update();
        app
    };
    let mut app = furnished();
    for name in ["vase", "key", "cup"] {
        let thing = node(&mut app, name);
        app.world_mut().despawn(thing);
    }
    // They are gone from the next save too.
    for _ in 0..2 {
        let snapshot = saved(&mut app);
        app = furnished();
        snapshot.restore(app.world_mut()).unwrap();
        idle(&mut app, 100);
        let is_there = ["vase", "key", "cup", "jug", "door"].map(|name| find(&mut app, name).is_some());
        assert_eq!(is_there, [false, false, false, true, true]);
    }
}

#[test]
fn repeated_names_are_saved() {
    let gates = |order: [usize; 4]| {
        let mut app = scenes::app();
        let mut gates = [Entity::PLACEHOLDER; 4];
        for index in order {
            let place = Transform::from_xyz(index as f32 * 5.0, 0.0, 0.0);
            let mut gate = app.world_mut().spawn((Gate::default(), Collider::sphere(1.0), place));
            if index < 2 {
                gate.insert(Name::new("gate"));
            }
            gates[index] = gate.id();
        }
        app.update();
        (app, gates)
    };
    let (mut app, [_, named, nameless, _]) = gates([0, 1, 2, 3]);
    for gate in [named, nameless] {
        app.world_mut().get_mut::<Gate>(gate).unwrap().is_open = true;
    }
    idle(&mut app, 100);

    let (mut loaded, gates) = gates([3, 2, 1, 0]);
    saved(&mut app).restore(loaded.world_mut()).unwrap();
    idle(&mut loaded, 3);
    for (index, height) in [0.0, 2.4, 2.4, 0.0].into_iter().enumerate() {
        assert_at(&loaded, gates[index], [index as f32 * 5.0, height, 0.0], 1e-3);
    }
}
