//! OBJ and Quake `.map` files, as editors save them.

use glam::{Vec3, vec3};
use setpiece_level::{FileError, Kind, Level, ReadOptions, Skill, Trip};

use crate::{
    quake::{Corridor, brush},
    scenes::{assert_near, assert_says},
};

fn read(text: &str, name: &str) -> Result<Level, FileError> {
    Level::from_bytes(text.as_bytes(), name, ReadOptions::default())
}

fn area_facing(level: &Level, way: Vec3) -> f32 {
    let area = |[a, b, c]: [Vec3; 3]| (b - a).cross(c - a).dot(way).max(0.0) / 2.0;
    level.triangles.iter().map(|face| area(face.corners)).sum()
}

#[test]
fn an_obj_may_have_concave_faces_negative_indices_and_no_materials() {
    let corners = "v 4 0 2\nv 4 0 0\nv 0 0 0\nv 0 0 4\nv 2 0 4\nv 2e0 0 2\n";
    let text = format!("\u{feff}mtllib lost.mtl\n{corners}f -6/1/1 -5/1/1 -4//1 \\\n -3 -2 -1\nf 1 1 2\n");
    for ending in ["\n", "\r\n", "\r"] {
        let level = read(&text.replace('\n', ending), "L.OBJ").unwrap();
        assert_eq!([Vec3::Y, Vec3::NEG_Y].map(|way| area_facing(&level, way)), [12.0, 0.0]);
    }
}

#[test]
fn a_bad_line_is_named() {
    assert_says(read("v 0 0 0\nv 1 0 x\n", "a.obj").unwrap_err(), &["a.obj: line 2", "`x`"]);
    assert_says(read("v 0 0 0\nf 1 2 3\n", "a.obj").unwrap_err(), &["a.obj: line 2", "vertex 2"]);
    assert_says(
        read("{\n\"classname\" \"worldspawn\"\n{\n( 0 0 x )", "a.map").unwrap_err(),
        &["a.map: line 4"],
    );
    assert_says(read("", "a.map").unwrap_err(), &["a.map", "no solid triangles"]);
    assert_says(read("", "a.fbx").unwrap_err(), &["a.fbx", ".glb"]);
}

#[test]
fn every_dialect_of_map_gives_the_same_level() {
    let plain = Corridor::new(20.0).text();
    let dialects = [
        plain.replace(" 0 0 0 1 1", " [ 1 0 0 0 ] [ 0 -1 0 1.5e-05 ] 0 1 1"),
        plain.replace(" 0 0 0 1 1", " [ 1 0 0 0 ] [ 0 -1 0 0 ] 0 1 1 0 0 0"),
        plain.replace(" 640 ", " 6.4e+02 ").replace("wall", "{grate"),
        plain.replace(" 0 0 0 1 1", "\u{a0}0 0\u{3000}0 1 1\u{85}").replace(" 640 ", "\u{a0}640\u{a0}"),
        plain.replace("\"worldspawn\"", "\"worldspawn\"\n\"wad\" \"c:\\\\quake\\\\\" // a remark"),
        format!("\u{feff}// Game: Quake\n{}", plain.replace("{\n", "{ // a remark\n")).replace('\n', "\r\n"),
    ];
    let shape = |text: &str| -> Vec<_> {
        read(text, "a.map").unwrap().triangles.iter().map(|face| face.corners).collect()
    };
    dialects.iter().for_each(|text| assert!(shape(text) == shape(&plain), "{text}"));
}

#[test]
fn textures_and_classes_say_which_brushes_are_solid() {
    let is_solid = |class: &str, texture: &str| {
        let map = Corridor::new(20.0).entity(class, "", &brush([8.0, 0.0, -1.0], [9.0, 1.0, 1.0], texture));
        area_facing(&map.level(), Vec3::Y) > area_facing(&Corridor::new(20.0).level(), Vec3::Y) + 1.0
    };
    for (class, texture) in [
        ("func_group", "clip"),
        ("func_detail", "sky4"),
        ("func_detail_wall", "+0slip"),
        ("func_group", "hinterwall"),
    ] {
        assert!(is_solid(class, texture), "{class} {texture}");
    }
    for (class, texture) in [
        ("func_group", "*water1"),
        ("func_group", "HINT"),
        ("func_group", "trigger"),
        ("func_illusionary", "stone"),
        ("func_illusionary_visblocker", "stone"),
    ] {
        assert!(!is_solid(class, texture), "{class} {texture}");
    }
}

#[test]
fn map_units_become_metres_with_y_up() {
    let level = Corridor::new(20.0).entity("info_note", "origin=320 32 64", "").level();
    assert_eq!(level.things.last().unwrap().position, vec3(10.0, 2.0, -1.0));
    assert_near(level.things.iter().find(|thing| thing.kind == Kind::Start).unwrap().position.y, 0.0, 1e-6);
}

#[test]
fn spawnflags_take_a_thing_off_a_skill() {
    let dog = |map: Corridor, flags: u32| {
        map.point("monster_dog", [9.0, 0.75, 0.0], &format!("spawnflags={flags}"))
    };
    let text = [0, 256, 256 + 512, 2048].into_iter().fold(Corridor::new(20.0), dog).text();
    let dogs = Skill::ALL.map(|skill| {
        let mut options = ReadOptions::default();
        options.skill = skill;
        let level = Level::from_bytes(text.as_bytes(), "a.map", options).unwrap();
        level.things.iter().filter(|thing| thing.kind == Kind::Monster).count()
    });
    assert_eq!(dogs, [2, 3, 4]);
}

#[test]
fn an_unknown_class_is_named() {
    let audit = Corridor::new(20.0).put("mushroom", 5.0).put("monster_orge", 9.0).audit();
    assert_says(audit.warnings.join("\n"), &["`mushroom`", "`monster_orge`", "did you mean `monster_ogre`"]);
}

#[test]
fn an_omitted_layer_takes_its_groups_with_it() {
    let slab = brush([8.0, 0.0, -1.0], [9.0, 1.0, 1.0], "stone");
    let layered = |omit: u8| {
        let keys = format!("_tb_type=_tb_layer,_tb_id=1,_tb_layer_omit_from_export={omit}");
        Corridor::new(20.0)
            .entity("func_group", &keys, "")
            .entity("func_group", "_tb_type=_tb_group,_tb_id=2,_tb_layer=1", "")
            .entity("func_group", "_tb_type=_tb_group,_tb_id=3,_tb_group=2", &slab)
            .point("monster_dog", [5.0, 0.75, 0.0], "_tb_group=3")
            .text()
    };
    let counts = |text: &str| read(text, "a.map").map(|level| (level.triangles.len(), level.things.len()));
    assert_eq!(counts(&layered(1)), counts(&Corridor::new(20.0).text()));
    let without_default = "\"worldspawn\"\n\"_tb_layer_omit_from_export\" \"1\"";
    assert_eq!(counts(&layered(0).replace("\"worldspawn\"", without_default)), Ok((12, 1)));
}

#[test]
fn a_brush_that_is_off_the_skill_is_not_there_to_meet() {
    let plain = Corridor::new(20.0).point("item_armor1", [9.0, 3.0, 0.0], "");
    let shelf = plain.clone().across("func_wall", [8.0, 10.0, 0.0, 1.0], "spawnflags=512");
    let level = shelf.button(5.0, 1.0, "spawnflags=512").level();
    assert_eq!(level.triangles.len(), plain.level().triangles.len());
    assert_near(level.things.last().unwrap().position.y, 0.0, 0.01);
}

#[test]
fn a_brush_entity_is_solid_under_any_texture_and_is_moved_by_its_origin() {
    let least_corner = |keys: &str, brushes: &str| {
        let level = Corridor::new(20.0).entity("func_wall", keys, brushes).level();
        let wall = level.things.last().unwrap();
        assert_eq!((wall.kind, wall.triangles.len()), (Kind::Wall, 12));
        wall.bounds().min
    };
    let cube = |texture: &str| brush([8.0, 0.0, 0.0], [9.0, 1.0, 1.0], texture);
    assert_eq!(least_corner("", &cube("*water1")), vec3(8.0, 0.0, 0.0));
    assert_eq!(least_corner("origin=64 0 32", &cube("wall_origin")), vec3(10.0, 1.0, 0.0));
    let pivoted = [cube("stone"), cube("ORIGIN")].concat();
    assert_eq!(least_corner("origin=64 0 32", &pivoted), vec3(8.0, 0.0, 0.0));
}

#[test]
fn doors_pads_and_teleporters_keep_to_quake_s_rules() {
    let last = |map: Corridor| map.level().things.pop().unwrap();
    let door = |keys: &str| last(Corridor::new(20.0).door(10.0, keys));
    assert_eq!([door("").trip, door("spawnflags=4").trip], [Trip::Touch, Trip::Signal]);
    assert_eq!(door("spawnflags=8,health=1").key, None);
    // One that starts open still senses the player 8 units below where it is drawn.
    assert_near(door("spawnflags=1").volume.bounds().min.y, -0.25, 1e-3);
    let across = |class: &str, keys: &str| Corridor::new(20.0).across(class, [8.0, 9.0, 0.0, 3.0], keys);
    assert_eq!(last(across("func_door_secret", "speed=400")).speed, 50.0 / 32.0);
    assert_near(last(across("trigger_push", "angle=360,speed=32")).velocity.x, 10.0, 1e-3);
    assert_says(across("trigger_push", "speed=32").level().warnings.concat(), &["trigger_push", "360"]);
    let spot = last(Corridor::new(20.0).point("info_notnull", [9.0, 0.75, 0.0], "targetname=there"));
    assert_eq!((spot.kind, spot.position.y), (Kind::Destination, 0.0));
}
