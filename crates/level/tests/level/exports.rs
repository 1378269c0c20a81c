//! What Godot, Blender and Unreal mean by the files that they export.

use glam::{Vec3, vec3};
use serde_json::{Value, json};
use setpiece_level::{Bounds, Kind, Level, ReadOptions, Up, WalkOptions};

use crate::{
    gltf::{bounds, cube, cubes, empty, read},
    quake::audit_level,
    scenes::{assert_says, shows},
};

/// A floor of 30 by 3 m, with the start at one end and the exit at the other, and then more nodes from index 3 on.
fn bridge(more: Value) -> Value {
    let mut nodes = vec![
        cube("Floor", [0.0, -1.0, -1.5], [30.0, 1.0, 3.0], json!({})),
        empty("Start", [1.0, 0.0, 0.0], json!({ "setpiece": "start" })),
        empty("Exit", [29.0, 1.0, 0.0], json!({ "setpiece": "exit" })),
    ];
    nodes.extend(more.as_array().unwrap().clone());
    cubes(nodes.into())
}

/// What cannot be jumped over or round, at a length along the bridge.
fn barrier(name: &str, x: f32, extras: Value) -> Value {
    cube(name, [x, 0.0, -8.0], [0.2, 5.0, 16.0], extras)
}

/// The bridge as Godot writes it, where the floor's body has shape 0 and any other node may have shape 1.
fn godot_bridge(shape: Value, more: Value) -> Value {
    let mut file = bridge(more);
    let floor = json!({ "type": "box", "box": { "size": [30, 1, 3] } });
    file["extensions"] = json!({ "OMI_physics_shape": { "shapes": [floor, shape] } });
    let collider = json!({ "OMI_physics_body": { "collider": { "shape": 0 } } });
    file["nodes"][0] = json!({ "translation": [15, -0.5, 0], "extensions": collider });
    file
}

fn omi(body: Value) -> Value {
    json!({ "translation": [15, 0, 0], "extensions": { "OMI_physics_body": body } })
}

fn is_played(file: &Value) -> bool {
    audit_level(&read(file).unwrap(), "").played
}

#[test]
fn in_a_file_with_colliders_they_are_what_is_solid() {
    let wall = json!({ "type": "box", "box": { "size": [0.2, 10, 16] } });
    let with = |node: Value| is_played(&godot_bridge(wall.clone(), json!([node])));
    assert!(!with(omi(json!({ "collider": { "shape": 1 } }))), "a collider with no mesh bars the way");
    assert!(with(barrier("Curtain", 15.0, json!({}))), "a mesh with no collider does not");
    assert!(with(omi(json!({ "trigger": { "shape": 1 } }))), "nor does an area");
    assert!(with(omi(json!({ "collider": { "shape": 1 }, "motion": { "type": "dynamic" } }))), "nor a crate");
    assert!(
        !is_played(&bridge(json!([barrier("Curtain", 15.0, json!({}))]))),
        "with no colliders, meshes do"
    );
}

#[test]
fn meshes_stay_solid_when_only_marked_things_have_colliders() {
    let mut door = omi(json!({ "collider": { "shape": 0 } }));
    door["extras"] = json!({ "setpiece": "door" });
    let mut file = bridge(json!([door]));
    let leaf = json!({ "type": "box", "box": { "size": [0.2, 6, 3] } });
    file["extensions"] = json!({ "OMI_physics_shape": { "shapes": [leaf] } });
    assert!(is_played(&file));
}

#[test]
fn each_collision_shape_has_its_size() {
    let omi = |shape: Value| {
        let mut file =
            cubes(json!([{ "extensions": { "OMI_physics_body": { "collider": { "shape": 0 } } } }]));
        file["extensions"] = json!({ "OMI_physics_shape": { "shapes": [shape] } });
        file
    };
    let khr = |geometry: Value, shape: Value| {
        let body = json!({ "collider": { "geometry": geometry } });
        let mut file = cubes(json!([{ "extensions": { "KHR_physics_rigid_bodies": body } }]));
        file["extensions"] = json!({ "KHR_implicit_shapes": { "shapes": [shape] } });
        file
    };
    let first = json!({ "shape": 0 });
    let tapered = json!({ "height": 3, "radiusTop": 0.5, "radiusBottom": 1 });
    let files = [
        (omi(json!({ "type": "sphere", "sphere": { "radius": 2 } })), vec3(4.0, 4.0, 4.0)),
        // Godot's height takes in the caps, and that of Khronos does not.
        (omi(json!({ "type": "capsule", "capsule": { "radius": 1, "height": 3 } })), vec3(2.0, 3.0, 2.0)),
        (khr(first.clone(), json!({ "type": "capsule", "capsule": tapered })), vec3(2.0, 4.5, 2.0)),
        (omi(json!({ "type": "cylinder", "cylinder": { "radius": 1, "height": 3 } })), vec3(2.0, 3.0, 2.0)),
        (omi(json!({ "type": "convex", "convex": { "mesh": 0 } })), Vec3::ONE),
        (omi(json!({ "type": "trimesh", "trimesh": { "mesh": 0 } })), Vec3::ONE),
        (khr(first, json!({ "type": "box", "box": { "size": [1, 2, 3] } })), vec3(1.0, 2.0, 3.0)),
        (khr(json!({ "mesh": 0, "convexHull": true }), json!({})), Vec3::ONE),
    ];
    for (file, size) in files {
        let [min, max] = bounds(&read(&file).unwrap());
        assert!((max - min).abs_diff_eq(size, 0.001), "{min} {max} {}", file["extensions"]);
    }
    assert_says(read(&omi(json!({ "type": "torus" }))).unwrap_err(), &["level.gltf", "shape 0", "torus"]);
}

#[test]
fn a_marked_area_is_as_large_as_its_shape_though_godot_leaves_out_its_index() {
    for trigger in [json!({ "shape": 1 }), Value::Null] {
        let lava = json!({ "children": [4], "extras": { "setpiece": "lava" } });
        let pool = json!({ "type": "box", "box": { "size": [14, 4, 6] } });
        let level = read(&godot_bridge(pool, json!([lava, omi(json!({ "trigger": trigger }))]))).unwrap();
        let lava = level.things.iter().find(|thing| thing.kind == Kind::Lava).unwrap();
        assert_eq!(lava.volume.bounds(), Bounds { min: vec3(8.0, -2.0, -3.0), max: vec3(22.0, 2.0, 3.0) });
        assert!(!audit_level(&level, "").completable);
    }
}

#[test]
fn a_glb_with_no_buffer_may_be_eight_bytes_shorter_than_it_says() {
    let mut text = godot_bridge(json!({}), json!([])).to_string();
    text += &" ".repeat(text.len().next_multiple_of(4) - text.len());
    let glb = |missing: usize| {
        let numbers = [2, 20 + text.len() + missing, text.len()].map(|number| (number as u32).to_le_bytes());
        let bytes = [b"glTF", numbers.as_flattened(), b"JSON", text.as_bytes()].concat();
        Level::from_bytes(&bytes, "level.glb", ReadOptions::default())
    };
    assert_eq!(glb(8).unwrap().triangles.len(), 12);
    assert_says(glb(12).unwrap_err(), &["cut short"]);
}

#[test]
fn a_mesh_that_an_importer_drops_or_replaces_is_not_solid() {
    let pebble = |name: &str| cube(name, [5.0, 0.0, 1.0], [0.1; 3], json!({}));
    let with =
        |wall: &str, other: &str| is_played(&bridge(json!([barrier(wall, 15.0, json!({})), pebble(other)])));
    assert!(
        with("Guide-noimp", "Pebble") && with("Guide_NoImp.001", "Pebble") && with("Fog-occonly", "Pebble")
    );
    assert!(with("Bush", "UCX_Bush") && with("Bush", "UCX_Bush_01") && !with("UCX_Bush", "Bush"));
    assert!(
        with("Rock_LOD1", "Rock_LOD0") && !with("Rock_LOD0", "Rock_LOD1") && !with("Rock_LOD1", "Pebble")
    );
    let rocks = json!([barrier("Rock", 15.0, json!({})), pebble("Rock_01"), pebble("UCX_Rock_01")]);
    assert!(!is_played(&bridge(rocks)), "the collision mesh is that of the other rock");
    assert!(!with("Wall-colonly", "Pebble") && !with("Casinoimp", "Pebble"));
}

#[test]
fn a_name_that_prefabs_repeat_resolves_within_its_instance() {
    let gates = |second_button: f32| {
        let door = |x| barrier("Door", x, json!({ "setpiece": "door", "wait": -1 }));
        let button =
            |x| cube("Button", [x, 1.0, 0.0], [0.2; 3], json!({ "setpiece": "button", "target": "Door" }));
        let [first, second] = [[3, 4], [5, 6]].map(|children| json!({ "children": children }));
        bridge(json!([door(10.0), button(7.0), door(20.0), button(second_button), first, second]))
    };
    assert!(is_played(&gates(17.0)));
    assert!(!is_played(&gates(23.0)), "the second gate's button is behind it");
    let level = read(&gates(17.0)).unwrap();
    assert!(level.warnings.is_empty(), "{:?}", level.warnings);
    assert_eq!(level.things.iter().filter(|thing| thing.name == "Door" && thing.class == "Door").count(), 2);
}

#[test]
fn properties_may_be_on_the_mesh_data_and_may_name_a_picked_object() {
    let button = json!({ "setpiece": "button", "target": { "name": "Door", "type": "Object" } });
    let mut file =
        bridge(json!([barrier("Door", 15.0, json!({})), cube("Button", [5.0, 1.0, 0.0], [0.2; 3], button)]));
    assert!(!is_played(&file));
    let mut door = file["meshes"][0].clone();
    door["extras"] = json!({ "setpiece": "door", "trip": "signal", "wait": -1 });
    file["meshes"].as_array_mut().unwrap().push(door);
    file["nodes"][3]["mesh"] = json!(1);
    assert!(is_played(&file));
}

#[test]
fn an_automatic_crop_never_cuts_off_a_marked_thing() {
    let ground = cube("Ground", [-1000.0, -1.0, -1000.0], [2000.0, 1.0, 2000.0], json!({}));
    let mut file = bridge(json!([ground]));
    file["nodes"][2]["translation"] = json!([200, 1, 0]);
    let baked = read(&file).unwrap().bake(&WalkOptions::default()).unwrap();
    assert!(shows(&baked.map, [198.0, 0.0, 0.0]) && !shows(&baked.map, [300.0, 0.0, 0.0]));
}

#[test]
fn a_file_that_is_not_read_is_named_with_what_to_do() {
    let pointer = "version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 12\n";
    let files = [
        ("town.glb", pointer, "git lfs pull"),
        ("town.map", pointer, "git lfs pull"),
        ("town.FBX", "", "Blender"),
        ("town.blend", "", "Export > glTF"),
        ("town.bsp", "", "the .map"),
        ("town.tscn", "", "Export As > glTF"),
    ];
    for (name, text, advice) in files {
        assert_says(
            Level::from_bytes(text.as_bytes(), name, ReadOptions::default()).unwrap_err(),
            &[name, advice],
        );
    }
}

#[test]
fn in_a_file_with_z_up_things_stand_and_turn_as_they_do_with_y_up() {
    let door = cube("Door", [1.0, 2.0, 3.0], [1.0, 0.1, 2.0], json!({ "setpiece": "door", "turn": 90 }));
    let file = cubes(json!([cube("Floor", [0.0; 3], [4.0, 5.0, 1.0], json!({})), door]));
    let mut options = ReadOptions::default();
    options.up = Up::Z;
    let level = Level::from_bytes(file.to_string().as_bytes(), "level.gltf", options).unwrap();
    assert_eq!(bounds(&level), [vec3(0.0, 0.0, -5.0), vec3(4.0, 1.0, 0.0)]);
    let hinge = level.things[0].hinge.unwrap();
    assert_eq!((hinge.pivot, hinge.axis), (vec3(1.0, 3.0, -2.0), Vec3::Y));
}

#[test]
fn a_warning_that_repeats_is_counted() {
    let button =
        |name: &str, target| empty(name, [0.0; 3], json!({ "setpiece": "button", "target": target }));
    let buttons =
        json!([button("A: 1", "Lost"), button("B", "Gone"), button("C", "Lost"), button("D", "Lost")]);
    assert_eq!(
        read(&bridge(buttons)).unwrap().warnings,
        ["node \"A: 1\": no node is named `Lost` (and 2 more)", "node \"B\": no node is named `Gone`"]
    );
}
