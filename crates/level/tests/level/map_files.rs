//! What is written: the baked map, its plan, the audit's page, and a take's animation.

use glam::{Mat4, vec3};
use serde_json::{Value, json};
use setpiece::automap::{Automap, MarkerKind, Surface};
use setpiece_level::{
    Kind, Level, Thing, WalkOptions, audit::report_html, automap_from_glb, automap_to_glb, plan_svg,
    take::animate,
};

use crate::{
    corpus,
    quake::{Corridor, audit_level},
    scenes::{assert_near, assert_says},
};

#[test]
fn a_baked_map_comes_back_from_its_file_unchanged() {
    let map = Level::read(corpus::KEEP).unwrap().bake(&WalkOptions::default()).unwrap().map;
    assert!(automap_from_glb(&automap_to_glb(&map), "keep.glb").unwrap() == map);
}

#[test]
fn an_empty_map_has_no_empty_list_of_nodes() {
    let bytes = automap_to_glb(&Automap::default());
    assert!(!String::from_utf8_lossy(&bytes).contains("nodes"));
    assert!(automap_from_glb(&bytes, "empty.glb").unwrap().floors.is_empty());
}

/// A corridor of 40 by 4 m, with a secret behind the start, a pool, and a gold key and door.
#[test]
fn a_baked_map_of_version_1_opens_whole() {
    let map = automap_from_glb(include_bytes!("fixtures/automap-1.glb"), "map.glb").unwrap();
    assert_near(map.area(), 160.0, 3.0);
    assert!(
        map.start.distance(vec3(12.0, 0.0, 0.0)) < 0.2 && map.storeys.len() == 1 && !map.steps.is_empty()
    );
    let parts: Vec<_> = map.floors.iter().map(|floor| (floor.surface, floor.secret.is_some())).collect();
    assert_eq!(parts, [(Surface::Ground, false), (Surface::Water, false), (Surface::Ground, true)]);
    let door = map.markers.iter().find(|marker| marker.kind == MarkerKind::Door).unwrap();
    assert_eq!((door.key.as_deref(), map.markers.len()), (Some("gold"), 5));
}

#[test]
fn a_map_that_is_cut_short_or_newer_is_refused() {
    let bytes = include_bytes!("fixtures/automap-1.glb");
    assert!((0..bytes.len()).step_by(7).all(|length| automap_from_glb(&bytes[..length], "map.glb").is_err()));
    let (mut newer, mark) = (bytes.to_vec(), b"\"version\":1");
    newer[bytes.windows(mark.len()).position(|text| text == mark).unwrap() + mark.len() - 1] = b'2';
    assert_says(automap_from_glb(&newer, "map.glb").unwrap_err(), &["map.glb", "version 2"]);
}

#[test]
fn a_users_words_stay_text_in_the_plan_and_the_report() {
    let (words, mut level) = ("<img src=x onerror=\"1\">&", Corridor::new(30.0).level());
    level.things.push(Thing::new(Kind::Key, words, vec3(9.0, 0.0, 0.0)));
    level.things.push(Thing::new(Kind::Objective, words, vec3(9.0, 9.0, 0.0)));
    let plan = plan_svg(&level.bake(&WalkOptions::default()).unwrap().map, words, &[]);
    let rules = format!(
        "base = 'quake'\n[ammo]\n'{words}' = {{ limit = 1 }}\n[[accept]]\nkind = 'unreachable'\nwhy = '{words}'"
    );
    for page in [plan, report_html(&[audit_level(&level, &rules)])] {
        assert!(page.contains("&lt;img") && !page.contains("<img"));
    }
}

#[test]
fn a_bone_that_a_take_moves_has_no_matrix() {
    let take: setpiece::capture::Take = serde_json::from_str(include_str!("fixtures/take-1.json")).unwrap();
    let json_of = |bytes: &[u8]| -> Value {
        serde_json::from_slice(&::gltf::Glb::from_slice(bytes).unwrap().json).unwrap()
    };
    let first = animate(&take, None, "bend").unwrap().glb;
    let mut file = json_of(&first);
    let animation = file["animations"].as_array().unwrap().last().unwrap();
    let bone = animation["channels"][0]["target"]["node"].as_u64().unwrap() as usize;
    file["nodes"][bone]["matrix"] = json!(Mat4::from_translation(vec3(0.0, 0.25, 0.0)).to_cols_array());
    let mut rig = ::gltf::Glb::from_slice(&first).unwrap();
    rig.json = file.to_string().into_bytes().into();
    let folder = tempfile::TempDir::new().unwrap();
    let path = folder.path().join("rig.glb");
    std::fs::write(&path, rig.to_vec().unwrap()).unwrap();
    let written = json_of(&animate(&take, Some(path.as_path()), "bend").unwrap().glb);
    assert!(written["nodes"][bone]["matrix"].is_null());
    assert_eq!(written["nodes"][bone]["translation"], json!([0.0, 0.25, 0.0]));
}

#[cfg(unix)]
#[test]
fn a_file_is_written_through_a_link() {
    let folder = tempfile::TempDir::new().unwrap();
    let [link, target] = ["link.glb", "target.glb"].map(|name| folder.path().join(name));
    std::fs::write(&target, "old").unwrap();
    std::os::unix::fs::symlink(&target, &link).unwrap();
    setpiece_level::write_file(&link, b"new").unwrap();
    assert_eq!(std::fs::read(&target).unwrap(), b"new");
}
