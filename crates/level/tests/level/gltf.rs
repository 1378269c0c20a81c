//! glTF as exporters write it, and things from node extras.

use base64::{Engine, engine::general_purpose::STANDARD};
use glam::{Vec3, vec3};
use serde_json::{Value, json};
use setpiece::automap::MarkerKind;
use setpiece_level::{Bounds, FileError, Level, ReadOptions, WalkOptions, Walker, audit::FindingKind};

use crate::{
    quake::audit_level,
    scenes::{assert_near, assert_says, block, from, shows},
};

fn floats(numbers: impl IntoIterator<Item = f32>) -> Vec<u8> {
    numbers.into_iter().flat_map(f32::to_le_bytes).collect()
}

fn buffer(bytes: &[u8]) -> Value {
    let uri = format!("data:application/octet-stream;base64,{}", STANDARD.encode(bytes));
    json!({ "byteLength": bytes.len(), "uri": uri })
}

fn add_points(file: &mut Value, points: &[Vec3]) -> usize {
    add_accessor(file, (5126, "VEC3", points.len()), &floats(points.iter().flat_map(Vec3::to_array)))
}

/// Adds an accessor, in a buffer of its own, and returns its index.
fn add_accessor(file: &mut Value, (kind, shape, count): (u32, &str, usize), bytes: &[u8]) -> usize {
    let index = file["accessors"].as_array().unwrap().len();
    let accessor = json!({ "bufferView": index, "componentType": kind, "type": shape, "count": count });
    let view = json!({ "buffer": index, "byteLength": bytes.len() });
    for (list, entry) in [("buffers", buffer(bytes)), ("bufferViews", view), ("accessors", accessor)] {
        file[list].as_array_mut().unwrap().push(entry);
    }
    index
}

/// A file whose mesh 0 is the cube from 0 to 1.
pub fn cubes(nodes: Value) -> Value {
    let meshes = json!([{ "primitives": [{ "attributes": { "POSITION": 0 } }] }]);
    let mut file = json!({ "asset": { "version": "2.0" }, "nodes": nodes, "meshes": meshes, "buffers": [], "bufferViews": [], "accessors": [] });
    add_points(&mut file, block([0.0; 3], [1.0; 3]).as_flattened());
    file
}

pub fn cube(name: &str, min: [f32; 3], size: [f32; 3], extras: Value) -> Value {
    json!({ "name": name, "mesh": 0, "translation": min, "scale": size, "extras": extras })
}

pub fn empty(name: &str, at: [f32; 3], extras: Value) -> Value {
    json!({ "name": name, "translation": at, "extras": extras })
}

pub fn read(file: &Value) -> Result<Level, FileError> {
    Level::from_bytes(file.to_string().as_bytes(), "level.gltf", ReadOptions::default())
}

fn area_from(file: &Value, start: [f32; 3]) -> f32 {
    read(file).unwrap().bake(&from(start, Walker::default())).unwrap().map.area()
}

pub fn bounds(level: &Level) -> [Vec3; 2] {
    let Bounds { min, max } = Bounds::around(level.triangles.iter().flat_map(|face| face.corners));
    [min, max]
}

#[test]
fn mirrored_node_keeps_its_floor() {
    let slab = |mirror: f32| cube("slab", [0.0, -1.0, 0.0], [8.0 * mirror, 1.0, 5.0], json!({}));
    let parent = json!({ "scale": [-1, 1, 1], "children": [1] });
    for (nodes, x) in
        [(json!([slab(-1.0)]), -4.0), (json!([parent, slab(1.0)]), -4.0), (json!([parent, slab(-1.0)]), 4.0)]
    {
        let map = read(&cubes(nodes)).unwrap().bake(&from([x, 0.0, 2.0], Walker::default())).unwrap().map;
        assert_near(map.area(), 40.0, 2.0);
        assert_near(map.start.y, 0.0, 0.01);
    }
}

#[test]
fn a_floor_wound_inside_out_is_floor_under_a_double_sided_material() {
    let mut file = cubes(json!([{ "mesh": 0 }]));
    let face_down = add_points(&mut file, &[Vec3::ZERO, Vec3::X * 10.0, Vec3::Z * 10.0]);
    file["meshes"][0]["primitives"][0] = json!({ "attributes": { "POSITION": face_down }, "material": 0 });
    file["materials"] = json!([{ "doubleSided": true }]);
    assert_near(area_from(&file, [2.0, 0.0, 2.0]), 50.0, 3.0);
}

#[test]
fn morph_targets_are_applied_by_the_node_s_weights_or_else_the_mesh_s() {
    for (node, height) in [(json!({ "mesh": 0 }), 2.0), (json!({ "mesh": 0, "weights": [0.25] }), 1.5)] {
        let mut file = cubes(json!([node]));
        let up = add_points(&mut file, &[Vec3::Y * 2.0; 36]);
        file["meshes"][0]["primitives"][0]["targets"] = json!([{ "POSITION": up }]);
        file["meshes"][0]["weights"] = json!([0.5]);
        assert_eq!(bounds(&read(&file).unwrap())[1].y, height);
    }
}

#[test]
fn a_skinned_mesh_follows_its_joints_and_not_its_node() {
    let mut file = cubes(json!([
        { "mesh": 0, "skin": 0, "translation": [100, 0, 0] },
        { "translation": [0, 4, 0], "children": [2] },
        { "translation": [8, 0, 0] },
    ]));
    let doubling = floats(glam::Mat4::from_scale(Vec3::splat(2.0)).to_cols_array()).repeat(2);
    let binds = add_accessor(&mut file, (5126, "MAT4", 2), &doubling);
    file["skins"] = json!([{ "joints": [1, 2], "inverseBindMatrices": binds }]);
    assert_eq!(bounds(&read(&file).unwrap())[0], Vec3::X * 100.0);
    let joints = add_accessor(&mut file, (5121, "VEC4", 36), &[0_u8, 1, 0, 0].repeat(36));
    let weights = add_accessor(&mut file, (5126, "VEC4", 36), &floats([0.75, 0.25, 0.0, 0.0]).repeat(36));
    file["meshes"][0]["primitives"][0]["attributes"] =
        json!({ "POSITION": 0, "JOINTS_0": joints, "WEIGHTS_0": weights });
    assert_eq!(bounds(&read(&file).unwrap()), [vec3(2.0, 4.0, 0.0), vec3(4.0, 6.0, 2.0)]);
}

#[test]
fn an_integer_may_be_written_with_a_point_and_may_not_have_a_fraction() {
    let mut file = cubes(json!([{ "mesh": 0.0 }]));
    file["accessors"][0]["count"] = json!(3.6e1);
    assert_eq!(read(&file).unwrap().triangles.len(), 12);
    file["nodes"][0]["mesh"] = json!(0.5);
    assert_says(read(&file).unwrap_err(), &["level.gltf", "[0].mesh", "0.5", "line 1"]);
}

#[test]
fn gpu_instances_are_all_placed() {
    let mut file = cubes(json!([{ "mesh": 0, "translation": [0, -1, 0] }]));
    let tiles: Vec<Vec3> = (0..30_u8).map(|i| vec3(f32::from(i % 6), 0.0, f32::from(i / 6))).collect();
    let places = add_points(&mut file, &tiles);
    file["nodes"][0]["extensions"] =
        json!({ "EXT_mesh_gpu_instancing": { "attributes": { "TRANSLATION": places } } });
    assert_eq!(read(&file).unwrap().triangles.len(), 30 * 12);
    assert_near(area_from(&file, [2.0, 0.0, 2.0]), 30.0, 2.0);
    file["nodes"][0]["extensions"]["EXT_mesh_gpu_instancing"]["attributes"] = json!({ "_ID": places });
    assert_eq!(read(&file).unwrap().triangles.len(), 12);
}

/// A box of 8 by 1 by 5, whose corners on the unit cube are each stored as four shorts.
fn compressed(filter: &str, encode: fn(&Vec3) -> [u16; 4]) -> Value {
    let mut file = cubes(json!([{ "mesh": 0, "scale": [8, 1, 5] }]));
    let shorts: Vec<[u16; 4]> = block([0.0; 3], [1.0; 3]).as_flattened().iter().map(encode).collect();
    let packed = meshopt::encode_vertex_buffer(&shorts).unwrap();
    let stream = json!({ "buffer": 0, "byteLength": packed.len(), "byteStride": 8, "count": 36, "mode": "ATTRIBUTES", "filter": filter });
    file["extensionsRequired"] =
        json!(["KHR_mesh_quantization", "EXT_meshopt_compression", "EXT_texture_webp"]);
    file["buffers"] = json!([buffer(&packed), { "byteLength": 288 }]);
    file["bufferViews"] = json!([{ "buffer": 1, "byteLength": 288, "byteStride": 8, "extensions": { "EXT_meshopt_compression": stream } }]);
    file["accessors"] =
        json!([{ "bufferView": 0, "componentType": 5123, "normalized": true, "type": "VEC3", "count": 36 }]);
    file
}

#[test]
fn meshopts_colour_filter_is_undone() {
    // YCoCg, at half of full brightness.
    let file = compressed("COLOR", |&Vec3 { x: r, y: g, z: b }| {
        let [y, co, cg] =
            [r + 2.0 * g + b, 2.0 * (r - b), 2.0 * g - r - b].map(|x| (x * 8192.0) as i32 as u16);
        [y, co, cg, u16::MAX]
    });
    let [min, max] = bounds(&read(&file).unwrap());
    assert!(min == Vec3::ZERO && max.abs_diff_eq(vec3(4.0, 0.5, 2.5), 1e-3), "{min} {max}");
}

/// The box of [`compressed`], whose corners are listed by indices that are compressed too.
fn with_compressed_indices(packed: &[u8]) -> Value {
    let mut file = compressed("NONE", |corner| corner.extend(0.0).to_array().map(|x| x as u16 * u16::MAX));
    let stream =
        json!({ "buffer": 2, "byteLength": packed.len(), "byteStride": 2, "count": 6, "mode": "TRIANGLES" });
    let view = json!({ "buffer": 1, "byteLength": 12, "extensions": { "EXT_meshopt_compression": stream } });
    let accessor = json!({ "bufferView": 1, "componentType": 5123, "type": "SCALAR", "count": 6 });
    for (list, entry) in [("buffers", buffer(packed)), ("bufferViews", view), ("accessors", accessor)] {
        file[list].as_array_mut().unwrap().push(entry);
    }
    file["meshes"][0]["primitives"][0]["indices"] = json!(1);
    file
}

#[test]
fn compressed_indices_are_read_and_damaged_ones_refused() {
    let packed = meshopt::encode_index_buffer(&[0, 1, 2, 33, 34, 35], 36).unwrap();
    let level = read(&with_compressed_indices(&packed)).unwrap();
    let faces = block([0.0; 3], [8.0, 1.0, 5.0]);
    let corners: Vec<_> = level.triangles.iter().map(|triangle| triangle.corners).collect();
    assert_eq!(corners, [faces[0], faces[11]]);

    for length in 1..packed.len() {
        assert_says(read(&with_compressed_indices(&packed[..length])).unwrap_err(), &["damaged"]);
    }
}

#[test]
fn compressed_geometry_is_read_or_named() {
    let mut file = compressed("NONE", |corner| corner.extend(0.0).to_array().map(|x| x as u16 * u16::MAX));
    assert_eq!(bounds(&read(&file).unwrap()), [Vec3::ZERO, vec3(8.0, 1.0, 5.0)]);

    assert!(read(&file).unwrap().warnings.is_empty());
    file["extensionsRequired"] = json!(["ACME_mesh_squeezing"]);
    assert_says(read(&file).unwrap().warnings.concat(), &["ACME_mesh_squeezing"]);

    let mut draco = cubes(json!([{ "mesh": 0 }]));
    draco["extensionsRequired"] = json!(["KHR_draco_mesh_compression"]);
    assert_says(read(&draco).unwrap_err(), &["level.gltf", "KHR_draco_mesh_compression", "Export again"]);
}

#[test]
fn a_buffer_may_be_escaped_text_and_a_glb_may_have_an_unknown_chunk() {
    let mut file = cubes(json!([{ "mesh": 0 }]));
    let bytes = floats(block([0.0; 3], [2.0; 3]).as_flattened().iter().flat_map(Vec3::to_array));
    let escaped = percent_encoding::percent_encode(&bytes, percent_encoding::NON_ALPHANUMERIC);
    file["buffers"][0]["uri"] = json!(format!("data:application/gltf-buffer,{escaped}"));
    let mut text = file.to_string().into_bytes();
    text.resize(text.len().next_multiple_of(4), b' ');
    let [version, whole, length] =
        [2, 12 + 8 + text.len() as u32 + 8, text.len() as u32].map(u32::to_le_bytes);
    let parts: [&[u8]; 7] = [b"glTF", &version, &whole, &length, b"JSON", &text, b"\0\0\0\0ACME"];
    let level = Level::from_bytes(&parts.concat(), "level.glb", ReadOptions::default()).unwrap();
    assert_eq!(bounds(&level), [Vec3::ZERO, Vec3::splat(2.0)]);
}

#[test]
fn strips_and_fans_face_the_way_that_they_were_wound() {
    let [a, b, c, d] = [Vec3::ZERO, Vec3::Z, vec3(1.0, 0.0, 1.0), Vec3::X];
    for (mode, points) in [(5, [a, b, d, c]), (6, [a, b, c, d])] {
        let mut file = cubes(json!([{ "mesh": 0 }]));
        let points = add_points(&mut file, &points);
        file["meshes"][0]["primitives"][0] = json!({ "attributes": { "POSITION": points }, "mode": mode });
        let normals: Vec<Vec3> = read(&file).unwrap().triangles.iter().map(|face| face.normal()).collect();
        assert_eq!(normals, [Vec3::Y; 2]);
    }
}

#[test]
fn a_damaged_file_is_refused_with_its_place_and_cause() {
    let damage = [
        ("/accessors/0/count", json!(4_000_000_000_u32), "accessor 0"),
        ("/nodes/0/mesh", json!(7), "mesh 7"),
        ("/nodes/0/children", json!([1]), "node 1"),
        ("/asset", json!({ "version": "2.1", "minVersion": "2.1" }), "asset.minVersion"),
        ("/buffers/0/uri", json!("lost%20file.bin"), "lost file.bin"),
        ("/buffers/0/uri", json!("parts\\lost.bin"), "parts/lost.bin"),
        ("/buffers/0/uri", json!("https://example.invalid/a.bin"), "only local files"),
        ("/nodes/0/translation", json!([1e30, 0, 0]), "node 0 \"slab\""),
    ];
    for (pointer, value, named) in damage {
        let mut file =
            cubes(json!([{ "name": "slab", "mesh": 0, "children": [], "translation": [0, 0, 0] }]));
        *file.pointer_mut(pointer).unwrap() = value;
        assert_says(read(&file).unwrap_err(), &["level.gltf", named]);
    }
}

#[test]
fn node_extras_say_what_a_quake_map_says() {
    let level = read(&cubes(json!([
        cube("ground", [0.0, -1.0, 0.0], [30.0, 1.0, 4.0], json!({})),
        cube("ledge", [30.0, -1.0, 0.0], [10.0, 6.0, 4.0], json!({})),
        cube("island", [100.0, -1.0, 0.0], [10.0, 1.0, 4.0], json!({})),
        empty("Start", [10.0, 0.0, 2.0], json!({ "setpiece": "start" })),
        empty("Key", [2.0, 0.0, 2.0], json!({ "setpiece": "key", "key": "red" })),
        cube("Gate", [20.0, 0.0, -4.0], [0.3, 3.0, 12.0], json!({ "setpiece": "door", "key": "red" })),
        cube("Lift", [27.0, -0.1, 0.5], [3.0, 0.2, 3.0], json!({ "setpiece": "lift", "move": [0, 4.9, 0] })),
        empty("Portal", [38.0, 6.0, 2.0], json!({ "setpiece": "teleporter", "target": "Arrival" })),
        empty("Arrival", [102.0, 0.0, 2.0], json!({})),
        empty("Box", [104.0, 0.0, 2.0], json!({ "setpiece": "pickup", "class": "item_shells" })),
        empty(
            "Hard box",
            [105.0, 0.0, 2.0],
            json!({ "setpiece": "pickup", "class": "item_shells", "skills": "hard" })
        ),
        empty("Exit", [108.0, 1.0, 2.0], json!({ "setpiece": "exit" })),
    ])))
    .unwrap();
    let map = level.bake(&WalkOptions::default()).unwrap().map;
    assert!(shows(&map, [33.0, 5.0, 2.0]) && shows(&map, [105.0, 0.0, 2.0]));
    let door = map.markers.iter().find(|marker| marker.kind == MarkerKind::Door).unwrap();
    assert_eq!(door.key.as_deref(), Some("red"));
    let audit = audit_level(&level, "");
    let steps: Vec<_> = audit.route.steps.iter().map(|step| step.kind).collect();
    assert_eq!((steps, audit.ammo["shells"].amount), (vec!["key", "door", "exit"], 20));
}

#[test]
fn a_part_of_an_assembly_is_scenery_and_a_button_of_another_skill_is_not_there() {
    let marked = |extras| cube("box", [2.0, 0.0, 0.0], [1.0; 3], extras);
    let part = marked(json!({ "setpiece": "part" }));
    let button = marked(json!({ "setpiece": "button", "skills": "hard" }));
    let level = read(&cubes(json!([{ "mesh": 0 }, part, button]))).unwrap();
    assert_eq!((level.triangles.len(), level.scenery.len(), level.things.len()), (12, 12, 0));
}

#[test]
fn a_slip_in_node_extras_is_named() {
    let with = |extras| read(&cubes(json!([{ "mesh": 0 }, empty("Gate", [0.0; 3], extras)])));
    assert_says(with(json!({ "setpiece": "dor" })).unwrap_err(), &["\"Gate\"", "did you mean `door`"]);
    assert_says(with(json!({ "setpiece": "door", "wait": "long" })).unwrap_err(), &["\"Gate\"", "`wait`"]);
    assert_says(&with(json!({ "setpiece": "door", "kye": "red" })).unwrap().warnings[0], &["`kye`", "`key`"]);
}

#[test]
fn a_turned_child_of_a_stretched_node_is_a_shear() {
    let shears = |scale: [f32; 3], degrees: f32| {
        let turn = glam::Quat::from_rotation_y(degrees.to_radians());
        let level = read(&cubes(json!([
            cube("ground", [-5.0, -1.0, -5.0], [10.0, 1.0, 10.0], json!({})),
            { "name": "Table", "scale": scale, "children": [2] },
            { "name": "Lamp", "mesh": 0, "rotation": turn, "translation": [1, 0, 0] },
        ])));
        let mut findings = audit_level(&level.unwrap(), "").findings;
        findings.retain(|finding| finding.kind == FindingKind::Shear);
        findings
    };
    let found = shears([2.0, 1.0, 1.0], 45.0);
    assert_eq!((found.len(), found[0].position), (1, Vec3::X * 2.0));
    // Its axes become (2, -1) and (2, 1), which are 53° apart.
    assert_says(&found[0].message, &["`Lamp`", "37°", "apply the scale of `Table`"]);
    for (scale, degrees) in [([2.0; 3], 45.0), ([2.0, 1.0, 1.0], 90.0), ([1.0, 2.0, 1.0], 45.0)] {
        assert!(shears(scale, degrees).is_empty(), "{scale:?} at {degrees}°");
    }
}

#[test]
fn a_small_file_that_asks_for_too_much_is_refused_by_its_limit() {
    let zeros = |count: u32| json!({ "componentType": 5126, "type": "VEC3", "count": count });
    let instanced = json!([{ "mesh": 0, "extensions": { "EXT_mesh_gpu_instancing": { "attributes": { "TRANSLATION": 1 } } } }]);
    for (count, named) in
        [(900_000, "10000000 triangles"), (1_000_001, "1000000 instances"), (30_000_000, "20000000 items")]
    {
        let mut file = cubes(instanced.clone());
        file["accessors"].as_array_mut().unwrap().push(zeros(count));
        assert_says(read(&file).unwrap_err(), &["level.gltf", "node 0", named]);
    }
    let crowd = vec![empty("imp", [0.0; 3], json!({ "setpiece": "monster" })); 20_001];
    assert_says(read(&cubes(crowd.into())).unwrap_err(), &["20000 things"]);
    let blanks = format!("{{\"nodes\":[{}{{}}]}}", "{},".repeat(2_000_000));
    assert_says(
        Level::from_bytes(blanks.as_bytes(), "a.gltf", Default::default()).unwrap_err(),
        &["4000000 values"],
    );
    // Nesting has no limit, and takes no stack.
    let chain = (1..=50_000).map(|next| json!({ "children": [next] })).chain([json!({ "mesh": 0 })]);
    assert_eq!(read(&cubes(chain.collect())).unwrap().triangles.len(), 12);
}
