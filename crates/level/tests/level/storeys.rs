//! Where a map is cut into storeys, and where it is not.

use glam::{Affine3A, Vec3, vec3};
use setpiece::automap::Automap;
use setpiece_level::{Level, WalkOptions};

use crate::scenes::{Faces, bake, block, placed, shows};

/// The map of all the floor that some starts lead to.
fn bake_from(faces: Faces, starts: &[Vec3]) -> Automap {
    let mut options = WalkOptions::default();
    options.starts = starts.to_vec();
    Level::new(faces).bake(&options).unwrap().map
}

/// A ramp along X between two heights, from z = 0 to `width`.
fn ramp([x0, y0]: [f32; 2], [x1, y1]: [f32; 2], width: f32) -> Faces {
    let [a, b, c, d] = [vec3(x0, y0, 0.0), vec3(x0, y0, width), vec3(x1, y1, width), vec3(x1, y1, 0.0)];
    vec![[a, b, c], [a, c, d]]
}

#[test]
fn terraces_that_never_overlap_are_one_storey_at_any_angle() {
    let mut faces = Faces::new();
    for terrace in 0..4 {
        let (x, y) = (terrace as f32 * 30.0, terrace as f32 * 4.0);
        faces.extend(block([x, -1.0, 0.0], [x + 20.0, y, 40.0]));
        faces.extend(block([x + 20.0, -1.0, 3.0], [x + 30.0, y, 40.0]));
        faces.extend(ramp([x + 20.0, y], [x + 30.0, y + 4.0], 3.0));
    }
    for degrees in [0.0_f32, 23.0, 45.0] {
        let turn = Affine3A::from_rotation_y(degrees.to_radians());
        let map = bake(placed(&faces, turn), turn.transform_point3(vec3(5.0, 0.0, 5.0)));
        assert!(shows(&map, turn.transform_point3(vec3(100.0, 12.0, 20.0))));
        assert_eq!(map.storeys.len(), 1, "at {degrees} degrees");
    }
}

#[test]
fn a_hill_with_a_flat_top_is_one_storey() {
    let profile = [[0.0, 0.0], [20.0, 0.0], [40.0, 9.0], [60.0, 9.0], [80.0, 0.0]];
    let faces = profile.windows(2).flat_map(|pair| ramp(pair[0], pair[1], 20.0));
    let map = bake(faces.collect(), [5.0, 0.0, 5.0]);
    assert!(shows(&map, [50.0, 9.0, 10.0]));
    assert_eq!(map.storeys.len(), 1);
}

#[test]
fn a_small_loft_over_wide_ground_is_a_storey_and_a_shelf_is_not() {
    let storeys = |side: f32| {
        let faces = [
            block([0.0, -1.0, 0.0], [100.0, 0.0, 100.0]),
            block([10.0, 2.8, 10.0], [10.0 + side, 3.0, 10.0 + side]),
        ];
        let map = bake_from(faces.concat(), &[vec3(50.0, 0.0, 50.0), vec3(10.5, 3.0, 10.5)]);
        (map.storeys.len(), map.storey_at(1.8), map.storey_at(3.0))
    };
    assert_eq!(storeys(5.0), (2, 0, 1));
    assert_eq!(storeys(1.5), (1, 0, 0));
}

#[test]
fn a_cut_passes_through_a_narrow_ramp_and_not_through_a_wide_hill() {
    // A deck at 8 m lies over the ground. Beside them a ramp 2 m wide rises to 4 m, and a slope 40 m wide goes on up.
    let faces = [
        block([-20.0, -1.0, 0.0], [0.0, 0.0, 20.0]),
        block([-20.0, 7.8, 0.0], [0.0, 8.0, 20.0]),
        ramp([0.0, 0.0], [12.0, 4.0], 2.0),
        ramp([12.0, 4.0], [30.0, 10.0], 40.0),
    ];
    let map = bake_from(faces.concat(), &[vec3(-5.0, 0.0, 5.0), vec3(-5.0, 8.0, 5.0)]);
    assert!(shows(&map, [27.0, 9.0, 30.0]));
    let [lower, upper] = map.storeys[..] else { panic!("{:?}", map.storeys) };
    assert!(lower.top == upper.bottom && (1.8..4.0).contains(&lower.top), "{lower:?}");
}

#[test]
fn one_cut_parts_two_pairs_of_floors_where_it_can() {
    // Floors at 0 and 6 m, and apart from them floors at 3 and 9 m. Any height from 3 to 6 m parts both pairs.
    let floors = [(0.0, 0.0), (0.0, 6.0), (30.0, 3.0), (30.0, 9.0)];
    let faces = floors.iter().flat_map(|&(x, y)| block([x, y - 0.2, 0.0], [x + 10.0, y, 10.0]));
    let map = bake_from(faces.collect(), &floors.map(|(x, y)| vec3(x + 5.0, y, 5.0)));
    assert_eq!(floors.map(|(_, y)| map.storey_at(y)), [0, 1, 0, 1]);
}

#[test]
fn a_winding_ramp_is_cut_once_for_each_turn() {
    // Three and a half turns, 4 m apart. A storey can hold one turn, so it takes four.
    let point = |step: u32, radius: f32| {
        let turns = step as f32 / 32.0;
        let (sin, cos) = (turns * std::f32::consts::TAU).sin_cos();
        vec3(radius * cos, 4.0 * turns, radius * sin)
    };
    let mut faces = Faces::new();
    for step in 0..112 {
        let [a, b, c, d] = [point(step, 4.0), point(step + 1, 4.0), point(step + 1, 8.0), point(step, 8.0)];
        faces.extend([[a, b, c], [a, c, d]]);
    }
    let map = bake(faces, point(2, 6.0));
    assert_eq!(map.storeys.len(), 4, "{:?}", map.storeys);
    assert!(map.storeys.iter().all(|storey| storey.top - storey.bottom <= 4.0 + 0.25), "{:?}", map.storeys);
}
