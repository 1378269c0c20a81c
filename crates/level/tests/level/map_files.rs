//! What is written: the baked map, its plan, and the audit's page.

use glam::vec3;
use setpiece::automap::{MarkerKind, Surface};
use setpiece_level::{
    Kind, Level, Thing, WalkOptions, audit::report_html, automap_from_glb, automap_to_glb, plan_svg,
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
