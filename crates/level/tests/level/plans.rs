//! The markers and labels of a plan.

use glam::{Vec2, vec3};
use setpiece::automap::{Marker, MarkerKind};
use setpiece_level::plan_svg;

use crate::scenes::{bake, room};

/// The plan of a room, with some keys all at one point near its corner.
fn plan_with_keys(count: usize) -> String {
    let mut map = bake(room(20.0, 12.0), [10.0, 0.0, 6.0]);
    map.markers = (0..count)
        .map(|index| Marker::new(MarkerKind::Key, format!("<key {index}>"), vec3(0.5, 0.0, 0.5)))
        .collect();
    plan_svg(&map, "room", &[])
}

/// The first two numbers in some text.
fn point(text: &str) -> Vec2 {
    let mut numbers = text.split([' ', '"', ')']).filter_map(|word| word.parse().ok());
    Vec2::new(numbers.next().unwrap(), numbers.next().unwrap())
}

#[test]
fn markers_at_one_point_and_their_labels_do_not_cover_each_other() {
    let svg = plan_with_keys(30);
    // Each is a middle and a size. A symbol is 18 pixels wide, and seven letters of 13 pixels are at least 45.
    let mut boxes = Vec::new();
    for symbol in svg.split("translate(").skip(1).take(30) {
        boxes.push((point(symbol), Vec2::splat(18.0)));
    }
    for label in svg.split("<text x=").filter(|text| text.contains("&lt;key")) {
        boxes.push((point(label) - Vec2::Y * 4.5, Vec2::new(45.0, 13.0)));
    }
    assert_eq!(boxes.len(), 60);
    for (index, (middle, size)) in boxes.iter().enumerate() {
        for (other, other_size) in &boxes[..index] {
            assert!((middle - other).abs().cmpge((size + other_size) / 2.0).any(), "{middle} and {other}");
        }
    }
    assert!(!svg.contains("no room"));
}

#[test]
fn a_plan_says_when_its_labels_do_not_fit() {
    assert!(plan_with_keys(5000).contains("Some labels found no room"));
}

#[test]
fn a_marker_off_the_floor_is_drawn_inside_the_panel() {
    let mut map = bake(room(20.0, 12.0), [10.0, 0.0, 6.0]);
    map.markers = [-6.0, -9000.0].map(|z| Marker::new(MarkerKind::Key, "key", vec3(5.0, 0.0, z))).to_vec();
    let svg = plan_svg(&map, "room", &[]);
    let panel_corner = point(svg.split("<rect x=").nth(1).unwrap());
    for symbol in svg.split("translate(").skip(1).take(2) {
        assert!(point(symbol).cmpgt(panel_corner).all(), "{}", point(symbol));
    }
    assert!(!svg.contains("no room"));
}
