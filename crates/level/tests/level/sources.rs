//! A thing is named as its file has it, so that it can be found in the editor.

use glam::{Vec3, vec3};
use serde_json::json;
use setpiece_level::{Kind, Level, ReadOptions, Source, Thing, Up};

use crate::{
    gltf::{cube, cubes, empty, read},
    quake::Corridor,
};

fn source_of_first(level: &Level, kind: Kind) -> Source {
    level.source_of(level.things.iter().position(|thing| thing.kind == kind).unwrap())
}

#[test]
fn a_quake_entity_has_its_class_name_line_and_origin() {
    let corridor = Corridor::new(20.0).door(10.0, "targetname=gate").point("item_key1", [5.0, 3.0, 1.0], "");
    let level = corridor.level();
    let door = source_of_first(&level, Kind::Door);
    assert_eq!((door.class.as_str(), door.name.as_str()), ("func_door", "gate"));
    assert_eq!(door.file_position, vec3(328.0, 0.0, 48.0));
    // Lines count from 1, so the one that has this index is the one after the entity's brace.
    assert_eq!(corridor.text().lines().nth(door.line.unwrap()), Some(r#""classname" "func_door""#));
    // The key has fallen to the floor, and the editor still shows it in the air.
    assert_eq!(source_of_first(&level, Kind::Key).file_position, vec3(160.0, -32.0, 96.0));
    assert_eq!(level.to_file(vec3(1.0, 2.0, 3.0)), vec3(32.0, -96.0, 64.0));
}

#[test]
fn a_node_has_its_path_and_its_position_in_the_file_s_units_and_axes() {
    let file = cubes(json!([
        { "name": "House", "children": [1, 2] },
        cube("Floor", [0.0; 3], [900.0, 900.0, 10.0], json!({})),
        { "name": "Hall", "translation": [100, 0, 0], "children": [3] },
        empty("Quiver", [100.0, 300.0, 10.0], json!({ "setpiece": "pickup", "class": "arrows" })),
    ]));
    let mut options = ReadOptions::default();
    options.scale = Some(0.01);
    options.up = Up::Z;
    let level = Level::from_bytes(file.to_string().as_bytes(), "house.gltf", options).unwrap();
    let quiver = level.source_of(0);
    assert_eq!((quiver.class.as_str(), quiver.name.as_str()), ("arrows", "Quiver"));
    assert_eq!(quiver.node.as_deref(), Some("House/Hall/Quiver"));
    assert!(quiver.file_position.distance(vec3(200.0, 300.0, 10.0)) < 0.01, "{quiver:?}");
}

#[test]
fn the_path_of_a_deep_node_is_cut_short() {
    let mut nodes: Vec<_> = (1..=5000).map(|child| json!({ "name": "Group", "children": [child] })).collect();
    nodes.push(empty("Start", [0.0; 3], json!({ "setpiece": "start" })));
    nodes.push(cube("Floor", [0.0; 3], [1.0; 3], json!({})));
    let path = read(&cubes(nodes.into())).unwrap().source_of(0).node.unwrap();
    assert!(path.starts_with("…/Group/") && path.ends_with("/Start") && path.len() < 100, "{path}");
}

#[test]
fn a_thing_keeps_its_source_when_a_program_edits_the_list() {
    let mut level = Corridor::new(20.0).put("monster_dog", 9.0).level();
    level.things.remove(0);
    level.things.insert(0, Thing::new(Kind::Note, "diary", Vec3::X));
    level.things.insert(0, Thing::new(Kind::Note, "letter", Vec3::Y));
    assert_eq!(source_of_first(&level, Kind::Monster).file_position, vec3(288.0, 0.0, 24.0));
    let letter = level.source_of(0);
    assert_eq!((letter.name.as_str(), letter.line, letter.file_position), ("letter", None, Vec3::Z * 32.0));
}
