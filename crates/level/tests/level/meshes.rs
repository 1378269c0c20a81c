//! The shape of the map: its outline, its triangles and its storeys.

use std::collections::BTreeMap;

use glam::{Affine3A, Vec3, vec3};
use setpiece::automap::Floor;
use setpiece_level::{Level, WalkOptions};

use crate::{
    corpus, measure,
    scenes::{Faces, assert_near, bake, block, placed, room, shows},
};

/// The length of the edges that have floor on one side only. A crack adds to it.
fn perimeter(floor: &Floor) -> f32 {
    let mut uses = BTreeMap::<[u32; 2], u32>::new();
    for (a, b) in floor.triangles.iter().flat_map(|&[a, b, c]| [(a, b), (b, c), (c, a)]) {
        *uses.entry([a.min(b), a.max(b)]).or_default() += 1;
    }
    assert!(uses.values().all(|&count| count <= 2));
    let length = |[a, b]: [u32; 2]| floor.positions[a as usize].distance(floor.positions[b as usize]);
    uses.into_iter().filter(|(_, count)| *count == 1).map(|(edge, _)| length(edge)).sum()
}

#[test]
fn a_rectangular_room_is_a_few_triangles_that_reach_its_walls_at_any_angle() {
    for degrees in [0.0_f32, 7.0, 20.0, 33.0, 45.0, 71.0] {
        let turn = Affine3A::from_rotation_y(degrees.to_radians());
        let map = bake(placed(&room(30.0, 11.0), turn), turn.transform_point3(vec3(2.0, 0.0, 2.0)));
        assert!(map.floors[0].triangles.len() <= 8, "{} at {degrees}°", map.floors[0].triangles.len());
        assert_near(map.area(), 330.0, 6.0);
        assert_near(perimeter(&map.floors[0]), 82.0, 1.0);
    }
}

#[test]
fn a_pillar_is_a_hole_in_the_map() {
    let map = bake([room(10.0, 10.0), block([5.0, 0.0, 5.0], [5.6, 3.0, 5.6])].concat(), [2.0, 0.0, 2.0]);
    assert_eq!([4.85, 5.3, 5.75].map(|x| shows(&map, [x, 0.0, 5.3])), [true, false, true]);
}

#[test]
fn stairs_join_two_storeys_and_show_their_steps() {
    let step = |i: u8| block([2.0 + f32::from(i) * 0.4, 0.0, 0.0], [8.0, f32::from(i + 1) * 0.2, 2.0]);
    let gallery = block([8.0, 2.8, 0.0], [20.0, 3.0, 10.0]);
    let faces = [block([0.0, -0.2, 0.0], [20.0, 0.0, 10.0]), gallery, (0..15).flat_map(step).collect()];
    let map = bake(faces.concat(), [1.0, 0.0, 5.0]);
    assert!([[14.0, 0.0, 5.0], [14.0, 3.0, 5.0], [5.0, 1.6, 1.0]].iter().all(|&place| shows(&map, place)));
    assert_eq!((map.storeys.len(), map.storey_at(0.0), map.storey_at(3.0)), (2, 0, 1));
    let crosses_the_flight = |[a, b]: &&[Vec3; 2]| a.z.min(b.z) < 1.0 && a.z.max(b.z) > 1.0;
    assert_eq!(map.steps.iter().filter(crosses_the_flight).count(), 15);
}

#[test]
fn a_whole_level_has_no_slivers_or_loose_vertices_and_faces_up() {
    let map = Level::read(corpus::KEEP).unwrap().bake(&WalkOptions::default()).unwrap().map;
    assert!(measure::density(&map) < 1.0);
    for floor in &map.floors {
        assert!(
            (0..floor.positions.len() as u32).all(|vertex| floor.triangles.as_flattened().contains(&vertex))
        );
        for [a, b, c] in floor.corners() {
            assert!((b - a).cross(c - a).y > 0.0 && measure::sharpest([a, b, c]) >= 1.0, "{a} {b} {c}");
        }
    }
}

#[test]
fn a_navmesh_is_welded_at_its_seams_and_loses_its_islands() {
    let tile = |x: f32, z: f32, side: f32| -> Faces {
        let [a, b, c, d] =
            [[0.0, 0.0], [0.0, side], [side, side], [side, 0.0]].map(|[i, j]| vec3(x + i, 0.0, z + j));
        vec![[a, b, c], [a, c, d]]
    };
    // The small tiles meet the large one in a T-junction, and one lies a hair off.
    let tiles = [tile(0.0, 0.0, 8.0), tile(8.0, 0.0, 4.0), tile(8.002, 4.0, 4.0), tile(20.0, 0.0, 3.0)];
    let baked = Level::new(tiles.concat()).bake_navmesh(&[vec3(1.0, 0.0, 1.0)], 0.5).unwrap();
    let floor = &baked.map.floors[0];
    assert_near(floor.area(), 96.0, 0.1);
    assert_near(perimeter(floor), 40.0, 0.1);
    assert_near(baked.dropped_area, 9.0, 0.1);
    assert_eq!(floor.triangles.len(), 2);
}

#[test]
fn a_tower_has_as_many_storeys_as_floors() {
    for count in [20, 70] {
        let heights = || (0..count).map(|floor| floor as f32 * 3.0);
        let level = Level::new(heights().flat_map(|y| block([0.0, y - 0.2, 0.0], [8.0, y, 8.0])));
        let mut options = WalkOptions::default();
        options.starts = heights().map(|y| vec3(4.0, y, 4.0)).collect();
        let map = level.bake(&options).unwrap().map;
        assert_eq!(map.storeys.len(), count);
        assert!(heights().enumerate().all(|(floor, y)| map.storey_at(y) == floor));
    }
}
