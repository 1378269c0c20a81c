//! Rules that name a game's own classes, its walker, and what differs in one level.

use glam::{Vec3, vec3};
use serde_json::{Value, json};
use setpiece_level::{
    Crop, FileError, Kind, Level, LevelSettings, Skill, Thing, Trip, WalkGraph, WalkOptions, Walker,
    audit::{Audit, Campaign, Rules},
};

use crate::{
    blocks::block,
    gltf::{cube, cubes, empty},
    quake::{Corridor, audit_level},
    scenes::{assert_near, assert_says},
};

fn read_as(
    name: &str,
    text: &str,
    rules: &str,
    flags: &LevelSettings,
) -> Result<(Level, WalkOptions), FileError> {
    Rules::from_toml(rules, "game.toml")?.level_from_bytes(text.as_bytes(), name, flags)
}

fn read(name: &str, text: &str, rules: &str) -> Level {
    read_as(name, text, rules, &LevelSettings::default()).unwrap().0
}

pub fn audit(name: &str, text: &str, rules: &str) -> Audit {
    let (level, options) = read_as(name, text, rules, &LevelSettings::default()).unwrap();
    let rules = Rules::from_toml(rules, "game.toml").unwrap();
    Campaign::new(&rules).audit(&WalkGraph::new(&level, &options).unwrap(), name, None)
}

fn is_played(corridor: &Corridor, classes: &str) -> bool {
    audit("test.map", &corridor.text(), &format!("[classes]\n{classes}")).played
}

fn things(level: &Level, kind: Kind) -> Vec<&Thing> {
    level.things.iter().filter(|thing| thing.kind == kind).collect()
}

/// A wall with a door of some class in it.
fn gated(corridor: Corridor, class: &str, x: f32, keys: &str) -> Corridor {
    corridor.solid(x, x + 0.5, 3.0, 12.0).across(class, [x, x + 0.5, 0.0, 3.0], keys)
}

/// The text of a map in which no class is Quake's, with a red door at x = 12.
pub fn own_game(key_at: f32) -> String {
    let corridor = gated(Corridor::new(30.0), "door_sliding", 12.0, "angle=-1,wait=-1,key=red")
        .point("pickup_keycard", [key_at, 0.75, 0.0], "key=red")
        .put("pickup_slugs", 9.0)
        .put("enemy_cultist", 22.0);
    corridor.text().replace("info_player_start", "player_spawn").replace("trigger_changelevel", "level_exit")
}

const OWN_RULES: &str = r#"
[start]
weapons = ["pistol"]
[ammo]
slugs = { limit = 40 }
[weapons]
pistol = { ammo = "slugs", damage = 1000 }
[pickups]
pickup_slugs = { ammo = { slugs = 8 } }
[monsters]
enemy_cultist = { health = 900 }
[classes]
player_spawn = "start"
level_exit = "exit"
door_sliding = "door"
"pickup_*" = "key"
"#;

#[test]
fn a_map_in_a_game_s_own_classes_is_played_and_its_ammo_counted() {
    let audit_with_key_at = |x: f32| audit("test.map", &own_game(x), OWN_RULES);
    let sound = audit_with_key_at(6.0);
    assert!(sound.played && sound.warnings.is_empty(), "{:?}", sound.warnings);
    let steps = sound.route.steps.iter().filter(|step| step.kind != "pickup");
    assert_eq!(steps.map(|step| step.label()).collect::<Vec<_>>(), ["red key", "red door", "exit"]);
    assert_eq!(sound.ammo.keys().collect::<Vec<_>>(), ["slugs"]);
    let slugs = &sound.ammo["slugs"];
    assert!(slugs.amount == 8 && (1..8).contains(&slugs.left), "the cultist costs some of the slugs");
    assert!(!audit_with_key_at(18.0).completable);
}

#[test]
fn with_no_rules_an_unknown_class_points_to_init() {
    assert_says(
        read("test.map", &own_game(6.0), "").warnings.join("\n"),
        &["`door_sliding`", "setpiece init"],
    );
    let file = cubes(json!([cube("Gate", [0.0; 3], [1.0; 3], json!({ "classname": "gate" }))]));
    assert_says(read("test.gltf", &file.to_string(), "").warnings.join("\n"), &["`gate`", "setpiece init"]);
}

#[test]
fn quake_s_own_door_and_key_may_name_any_key() {
    for (class, keys) in [("item_key", "key=red"), ("item_key_red", ""), ("item_key1", "key=red")] {
        let with_key_at =
            |x: f32| Corridor::new(30.0).door(12.0, "key=red").point(class, [x, 0.75, 0.0], keys);
        assert!(with_key_at(6.0).audit().played, "{class}");
        assert!(!with_key_at(18.0).audit().completable, "{class}");
    }
}

#[test]
fn there_may_be_any_number_of_keys() {
    const KEYS: usize = 70;
    let corridor = |missing: Option<usize>| {
        let mut corridor = Corridor::new(10.0 + 4.0 * KEYS as f32);
        for number in 0..KEYS {
            let x = 4.0 + 4.0 * number as f32;
            corridor = gated(corridor, "gate", x + 2.0, &format!("key=k{number}"));
            if missing != Some(number) {
                corridor = corridor.point("card", [x, 0.75, 0.0], &format!("key=k{number}"));
            }
        }
        corridor
    };
    let classes = "gate = 'door'\ncard = 'key'";
    assert!(is_played(&corridor(None), classes));
    assert!(!is_played(&corridor(Some(KEYS - 1)), classes));
}

#[test]
fn a_key_is_kept_unless_the_door_uses_it() {
    let one_key = Corridor::new(30.0).point("card", [5.0, 0.75, 0.0], "key=red");
    let two_doors = gated(gated(one_key, "gate", 10.0, "key=red"), "gate", 20.0, "key=red");
    assert!(is_played(&two_doors, "gate = 'door'\ncard = 'key'"));
    assert!(!is_played(&two_doors, "gate = { kind = 'door', uses_key = true }\ncard = 'key'"));
}

#[test]
fn the_longer_form_renames_properties_and_gives_defaults() {
    let corridor = Corridor::new(40.0)
        .across("gate", [10.0, 11.0, 0.0, 3.0], "lock=blue,key=painted,id=north,speed=fast")
        .across("gate", [20.0, 21.0, 0.0, 3.0], "wait=9");
    let rules = "[classes.gate]\nkind = 'door'\nwait = 5\nkey = 'iron'\nfrom = { key = 'lock', targetname = 'id', speed = '' }";
    let level = read("test.map", &corridor.text(), rules);
    let [first, second] = things(&level, Kind::Door)[..] else { panic!() };
    assert_eq!(
        (first.key.as_deref(), first.listens.as_deref(), first.wait),
        (Some("blue"), Some("north"), Some(5.0))
    );
    assert_eq!((second.key.as_deref(), second.wait), (Some("iron"), Some(9.0)));
}

#[test]
fn quake_s_key_for_a_property_wins_over_the_rule_s_default() {
    let corridor = Corridor::new(30.0).across("fire", [9.0, 10.0, 0.0, 1.0], "dmg=7").across(
        "fire",
        [19.0, 20.0, 0.0, 1.0],
        "",
    );
    let level = read("test.map", &corridor.text(), "[classes]\nfire = { kind = 'hazard', damage = 20 }");
    assert_eq!(things(&level, Kind::Hazard).iter().map(|fire| fire.damage).collect::<Vec<_>>(), [7.0, 20.0]);
}

#[test]
fn a_mover_goes_by_quake_s_keys_axes_and_units() {
    let travel = |kind: &str, keys: &str| {
        let corridor = Corridor::new(30.0).across("mover", [10.0, 12.0, 0.0, 3.0], keys);
        let level = read("test.map", &corridor.text(), &format!("[classes]\nmover = '{kind}'"));
        let mover = level.things.last().unwrap();
        (mover.stops[1] - mover.stops[0], mover.speed)
    };
    // It is 2 m long, 3 m high and 4 m wide, and a metre is 32 units.
    for (kind, keys, offset) in [
        ("door", "", vec3(0.0, 3.0, 0.0)),
        ("door", "angle=-2", vec3(0.0, -2.75, 0.0)),
        ("door", "angle=0,lip=16", vec3(1.5, 0.0, 0.0)),
        ("door", "angle=90,lip=32", vec3(0.0, 0.0, -3.0)),
        ("door", "move=32 64 96", vec3(1.0, 3.0, -2.0)),
        ("lift", "height=160", vec3(0.0, 5.0, 0.0)),
    ] {
        assert!(travel(kind, keys).0.distance(offset) < 0.001, "{kind} with {keys}");
    }
    assert_eq!(travel("door", "speed=64").1, 2.0);
}

#[test]
fn a_named_door_waits_for_its_button_or_its_trigger() {
    let classes = "gate = 'door'\nlever = 'button'\nsensor = 'trigger'";
    let shut = gated(Corridor::new(30.0), "gate", 15.0, "targetname=north");
    assert!(!is_played(&shut, classes));
    assert!(is_played(&shut.clone().across("lever", [8.0, 8.5, 0.0, 0.3], "target=north"), classes));
    assert!(is_played(
        &shut.clone().across("sensor", [8.0, 9.0, 0.0, 3.0], "targetname=eye,target=north"),
        classes
    ));
    assert!(is_played(&shut.across("sensor", [8.0, 9.0, 0.0, 3.0], "killtarget=north"), classes));
}

#[test]
fn a_game_s_own_ways_across_are_played() {
    let walled = Corridor::new(30.0).solid(14.0, 15.0, 0.0, 12.0);
    let by_teleporter = walled.across("portal", [8.0, 9.0, 0.0, 3.0], "target=beyond").point(
        "marker",
        [20.0, 0.5, 0.0],
        "targetname=beyond",
    );
    let ledge = Corridor::new(30.0).solid(14.0, 30.0, 0.0, 5.0);
    let by_ladder = ledge.clone().across("rungs", [13.8, 14.0, 0.0, 5.0], "");
    let by_lift = ledge.clone().across("hoist", [11.0, 14.0, 0.0, 0.25], "move=0 0 152");
    let by_pad = ledge.across("spring", [8.0, 10.0, 0.0, 0.25], "target=top").point(
        "marker",
        [14.0, 8.0, 0.0],
        "targetname=top",
    );
    let by_train = Corridor::floorless(40.0)
        .solid(0.0, 8.0, -8.0, 0.0)
        .solid(32.0, 40.0, -8.0, 0.0)
        .across("ferry", [8.0, 11.0, -0.5, 0.0], "target=near")
        .point("path_corner", [8.0, -0.5, 2.0], "targetname=near,target=far,wait=2")
        .point("path_corner", [29.0, -0.5, 2.0], "targetname=far,target=near,wait=2");
    for (corridor, class, kind) in [
        (by_teleporter, "portal", "teleporter"),
        (by_ladder, "rungs", "ladder"),
        (by_lift, "hoist", "lift"),
        (by_pad, "spring", "jump-pad"),
        (by_train, "ferry", "train"),
    ] {
        assert!(is_played(&corridor, &format!("{class} = '{kind}'")), "{kind}");
        assert!(!is_played(&corridor, &format!("{class} = 'ignore'")), "no {kind}");
    }
}

#[test]
fn a_class_may_be_solid_scenery_or_ignored_and_the_most_specific_line_wins() {
    let corridor = Corridor::new(30.0).across("prop_big_screen", [14.0, 15.0, 0.0, 12.0], "");
    let bare = Corridor::new(30.0).level();
    for (classes, solid, seen) in [
        ("'prop_*' = 'solid'", 12, 0),
        ("'prop_*' = 'scenery'", 0, 12),
        ("'prop_*' = 'ignore'", 0, 0),
        ("'prop_*' = 'ignore'\n'prop_big_*' = 'scenery'", 0, 12),
        ("prop_big_screen = 'solid'\n'prop_big_screen*' = 'ignore'", 12, 0),
        ("'*' = 'ignore'", 0, 0),
    ] {
        let level = read("test.map", &corridor.text(), &format!("[classes]\n{classes}"));
        assert_eq!(
            (level.triangles.len() - bare.triangles.len(), level.scenery.len()),
            (solid, seen),
            "{classes}"
        );
        assert_eq!(level.warnings, [""; 0]);
    }
}

#[test]
fn a_point_entity_bars_the_way_only_with_a_box() {
    let corridor = Corridor::new(30.0).point("gate", [15.0, 0.0, 0.0], "key=red,angle=90");
    let bodiless = read("test.map", &corridor.text(), "[classes]\ngate = 'door'");
    assert_says(&bodiless.warnings[0], &["`gate`", "no brushes", "`box`"]);
    // Its angle turns the box across the corridor.
    let classes = "gate = { kind = 'door', box = [-64, -8, 0, 64, 8, 192] }\ncard = 'key'";
    assert!(!is_played(&corridor, classes));
    assert!(is_played(&corridor.point("card", [6.0, 0.75, 0.0], "key=red"), classes));
}

#[test]
fn a_bad_value_in_an_entity_is_named_with_its_line() {
    let text = Corridor::new(30.0).across("gate", [10.0, 11.0, 0.0, 3.0], "wait=soon").text();
    let line = text.lines().position(|line| line.contains("gate")).unwrap();
    let error =
        read_as("test.map", &text, "[classes]\ngate = 'door'", &LevelSettings::default()).unwrap_err();
    assert_says(error, &["test.map", &format!("line {line}:"), "gate", "`wait`", "soon"]);
}

/// A bridge of 30 by 3 m as Unity exports it, with no extras. More nodes begin at index 3.
pub fn unity_bridge(more: Value) -> String {
    let mut nodes = vec![
        cube("Floor", [0.0, -1.0, -1.5], [30.0, 1.0, 3.0], json!({})),
        empty("PlayerSpawn", [1.0, 0.0, 0.0], json!({})),
        empty("LevelExit", [29.0, 1.0, 0.0], json!({})),
    ];
    nodes.extend(more.as_array().unwrap().clone());
    cubes(nodes.into()).to_string()
}

pub fn barrier(name: &str, x: f32) -> Value {
    cube(name, [x, 0.0, -8.0], [0.2, 5.0, 16.0], json!({}))
}

const UNITY_RULES: &str = "[classes]\nPlayerSpawn = 'start'\nLevelExit = 'exit'\n";

#[test]
fn a_node_is_marked_by_its_name_whatever_a_copy_adds_to_it() {
    let is_open = |name: &str| {
        audit(
            "test.gltf",
            &unity_bridge(json!([barrier(name, 15.0)])),
            &format!("{UNITY_RULES}Door = 'door'"),
        )
        .played
    };
    for name in ["Door", "Door (1)", "Door.001", "Door(Clone)", "Door2", "Door_2", "Door (2).003"] {
        assert!(is_open(name), "{name}");
    }
    assert!(!is_open("DoorFrame"));
}

#[test]
fn a_node_is_marked_by_its_class_unless_it_has_a_kind_of_its_own() {
    let node = |extras: Value| cube("Door", [9.0, 0.0, 0.0], [1.0; 3], extras);
    let file = unity_bridge(json!([
        node(json!({ "class": "crate" })),
        node(json!({ "classname": "hatch", "lock": "red" })),
        node(json!({ "setpiece": "lava", "class": "hatch" })),
    ]));
    let rules =
        "[classes]\nDoor = 'water'\ncrate = 'wall'\nhatch = { kind = 'door', from = { key = 'lock' } }";
    let level = read("test.gltf", &file, rules);
    assert_eq!(
        level.things.iter().map(|thing| thing.kind).collect::<Vec<_>>(),
        [Kind::Wall, Kind::Door, Kind::Lava]
    );
    assert_eq!(level.things[1].key.as_deref(), Some("red"));
}

#[test]
fn rules_wire_nodes_that_have_no_extras() {
    let file = unity_bridge(json!([
        barrier("Gate_A", 15.0),
        cube("Lever", [8.0, 0.0, 1.0], [0.3, 1.2, 0.3], json!({}))
    ]));
    let rules = format!("{UNITY_RULES}'Gate_*' = 'door'\nLever = {{ kind = 'button', target = 'Gate_A' }}");
    assert_eq!(things(&read("test.gltf", &file, &rules), Kind::Door)[0].trip, Trip::Signal);
    assert!(audit("test.gltf", &file, &rules).played);
}

#[test]
fn a_folder_of_doors_is_no_door_and_a_door_s_handle_is_part_of_it() {
    let mut with_handle = barrier("Door", 10.0);
    with_handle["children"] = json!([6, 7]);
    let file = unity_bridge(json!([
        { "name": "Doors", "children": [4, 5] },
        with_handle,
        barrier("Door (1)", 20.0),
        cube("DoorHandle", [0.0; 3], [0.1; 3], json!({})),
        cube("DoorFrame", [0.0; 3], [0.1; 3], json!({})),
    ]));
    let level = read("test.gltf", &file, "[classes]\n'Door*' = 'door'\nDoorFrame = 'solid'");
    // A cube has 12 triangles.
    assert_eq!(level.things.iter().map(|door| door.triangles.len()).collect::<Vec<_>>(), [24, 12]);
    assert_eq!(level.triangles.len(), 24);
}

#[test]
fn scenery_and_ignored_nodes_take_their_children_along() {
    let file = unity_bridge(json!([{ "name": "Garden", "children": [4] }, barrier("Hedge", 15.0)]));
    for (kind, seen) in [("scenery", 12), ("ignore", 0)] {
        let level = read("test.gltf", &file, &format!("[classes]\nGarden = '{kind}'"));
        assert_eq!((level.triangles.len(), level.scenery.len()), (12, seen));
    }
}

#[test]
fn a_pickup_or_a_monster_needs_no_line_but_quake_s_names_mark_no_node() {
    let file = unity_bridge(json!([
        empty("Quiver (3)", [5.0, 0.0, 0.0], json!({})),
        empty("Wolf.001", [9.0, 0.0, 0.0], json!({})),
        empty("monster_dog", [9.0, 0.0, 0.0], json!({})),
    ]));
    let level = read("test.gltf", &file, "[pickups]\nQuiver = {}\n[monsters]\nWolf = { health = 9 }");
    let found: Vec<_> = level.things.iter().map(|thing| (thing.kind, thing.class.as_str())).collect();
    assert_eq!(found, [(Kind::Pickup, "Quiver"), (Kind::Monster, "Wolf")]);
}

#[test]
fn an_obj_s_objects_are_marked_by_name() {
    let objects = [
        ("Floor", block([0.0, -1.0, -1.5], [30.0, 0.0, 1.5])),
        ("PlayerSpawn", block([1.0, 0.0, 0.0], [1.2, 0.2, 0.2])),
        ("Door.001", block([15.0, 0.0, -8.0], [15.2, 5.0, 8.0])),
        ("LevelExit", block([28.0, 0.0, -1.0], [29.0, 2.0, 1.0])),
    ];
    let mut text = String::new();
    for (name, faces) in objects {
        text += &format!("o {name}\n");
        for face in faces {
            text += &(face.map(|corner| format!("v {} {} {}\n", corner.x, corner.y, corner.z)).concat()
                + "f -3 -2 -1\n");
        }
    }
    assert!(!audit("test.obj", &text, UNITY_RULES).completable);
    assert!(audit("test.obj", &text, &format!("{UNITY_RULES}Door = 'door'")).played);
}

#[test]
fn quake_s_tables_stay_until_a_file_has_ammo_of_its_own() {
    let corridor = Corridor::new(30.0).point("item_shells", [9.0, 0.0, 0.0], "spawnflags=1");
    let with = |rules: &str| audit("test.map", &corridor.text(), rules).ammo;
    assert_eq!(with("[classes]\ngate = 'door'\n[walker]\njump = 1")["shells"].amount, 40);
    assert_eq!(with(Rules::QUAKE)["shells"].amount, 40, "a copy of Quake's rules still tells a large box");
    assert!(with("[classes]\ngate = 'door'\n[ammo]").is_empty());
    assert_eq!(with("[ammo]\narrows = { limit = 5 }").keys().collect::<Vec<_>>(), ["arrows"]);
}

#[test]
fn the_rules_walker_is_the_one_that_walks() {
    let ledge = Corridor::new(30.0).solid(14.0, 30.0, 0.0, 2.5).text();
    let rules = "[walker]\njump = 2.8";
    assert!(!audit("test.map", &ledge, "").completable);
    assert!(audit("test.map", &ledge, rules).played);
    assert!(audit_level(&read("test.map", &ledge, rules), "").completable, "the level holds that walker too");
}

#[test]
fn flags_win_over_a_level_s_settings_and_those_over_the_game_s() {
    let rules = "
        [walker]
        height = 1.5
        jump = 1.2
        gravity = 20
        slope = 30
        drop = 'any'
        vault = true
        [levels.'*']
        scale = 2
        skill = 'easy'
        [levels.'moon*']
        scale = 4
        crop = 'none'
        [levels.moon_base]
        gravity = 5
        start = [[1, 2, 3], [4, 5, 6]]
        [levels.'extra/moon_base.gltf']
        scale = 8";
    let file = unity_bridge(json!([]));
    let read = |name: &str, flags: &LevelSettings| read_as(name, &file, rules, flags).unwrap();
    let scale_of = |level: &Level| 1.0 / level.to_file(Vec3::X).x;

    let (town, options) = read("maps/town.gltf", &LevelSettings::default());
    let Walker { height, jump, gravity, drop, .. } = town.walker;
    assert_eq!((height, jump, gravity, drop), (1.5, 1.2, 20.0, f32::INFINITY));
    assert_near(town.walker.slope, std::f32::consts::FRAC_PI_6, 0.001);
    assert_eq!(town.walker.vaulting.unwrap().height, 1.5);
    assert_eq!((scale_of(&town), town.skill, options.starts.len()), (2.0, Skill::Easy, 0));

    // A jump leaves the floor as fast as ever, so a quarter of the gravity lets it rise four times as high.
    let (moon, options) = read("maps/moon_base.gltf", &LevelSettings::default());
    assert_eq!((moon.walker.gravity, moon.walker.jump, scale_of(&moon)), (5.0, 4.8, 4.0));
    assert_eq!((options.starts, options.crop), (vec![vec3(1.0, 2.0, 3.0), vec3(4.0, 5.0, 6.0)], Crop::None));
    assert_eq!(scale_of(&read("game/extra/moon_base.gltf", &LevelSettings::default()).0), 8.0);

    let mut flags = LevelSettings::default();
    flags.scale = Some(1.0);
    flags.starts = vec![Vec3::ONE];
    flags.walker.jump = Some(0.5);
    flags.walker.height = Some(2.0);
    let (moon, options) = read("maps/moon_base.gltf", &flags);
    assert_eq!((moon.walker.gravity, moon.walker.jump, scale_of(&moon)), (5.0, 0.5, 1.0));
    assert_eq!((moon.walker.vaulting.unwrap().height, options.starts), (2.0, vec![Vec3::ONE]));
}

#[test]
fn a_map_s_own_gravity_is_a_share_of_the_rules() {
    let text =
        Corridor::new(30.0).text().replacen("\"worldspawn\"", "\"worldspawn\"\n\"gravity\" \"400\"", 1);
    let walker = read("test.map", &text, "[walker]\ngravity = 10\njump = 1").walker;
    assert_eq!((walker.gravity, walker.jump), (5.0, 2.0));
}

#[test]
fn a_slip_in_classes_walker_or_levels_is_named_with_its_line() {
    let slips = [
        ("[walker]\n[ammo]\n[walker]", 3, "`walker` is written twice"),
        ("[clases]", 1, "did you mean `classes`"),
        ("[classes]\na = 'start'\nb = 'dor'", 3, "did you mean `door`"),
        ("[classes]\nb = 'spaceship'", 2, "use one of start, exit"),
        ("[classes]\nb = 3", 2, "a kind such as"),
        ("[classes]\nb = { wait = 3 }", 2, "needs a `kind`"),
        ("[classes]\nb = { knid = 'door' }", 2, "did you mean `kind`"),
        ("[classes.b]\nkind = 'door'\nwiat = 3", 3, "did you mean `wait`"),
        ("[classes.b]\nkind = 'door'\nwait = 'long'", 3, "must be a number"),
        ("[classes.b]\nkind = 'door'\nmove = [1, 2]", 3, "three numbers"),
        ("[classes.b]\nkind = 'door'\nfrom = { kye = 'lock' }", 3, "did you mean `key`"),
        ("[classes.b]\nkind = 'door'\nfrom = 'lock'", 3, "must be a table"),
        ("[walker]\njump = 1\nhieght = 2", 3, "did you mean `height`"),
        ("[walker]\nheight = 2\njump = -1", 3, "`jump` is -1"),
        ("[walker]\njump = nan", 2, "`jump` is NaN"),
        ("[walker]\nvault = 'yes'", 2, "true or false"),
        ("[levels.a]\nscale = 1\ngravty = 3", 3, "did you mean `gravity`"),
        ("[levels.a]\ngravity = 0", 2, "`gravity` is 0"),
        ("[levels.a]\nscale = 0", 2, "more than zero"),
        ("[levels.a]\nstart = [1, 2]", 2, "three numbers"),
        ("[levels.a]\nup = 'x'", 2, "use y or z"),
        ("[levels.a.map]\ngravity = 3", 1, "needs quotes"),
    ];
    for (text, line, cause) in slips {
        assert_says(
            Rules::from_toml(text, "game.toml").unwrap_err(),
            &[&format!("game.toml: line {line}:"), cause],
        );
    }
}

#[test]
fn the_rules_in_the_manual_load() {
    for page in [include_str!("../../../../docs/own-game.md"), include_str!("../../../../docs/levels.md")] {
        assert!(page.contains("```toml"));
        for block in page.split("```toml").skip(1) {
            Rules::from_toml(block.split("```").next().unwrap(), "manual.toml").unwrap();
        }
    }
}
