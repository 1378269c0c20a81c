//! Which floor goes on the map.

use glam::{Affine3A, Vec3, vec3};
use setpiece_level::{BakeError, Bounds, Crop, Kind, Level, Reason, Thing, WalkGraph, WalkOptions, Walker};

use crate::scenes::{assert_near, assert_says, bake, block, from, placed, room, shows, two_rooms};

const START: Vec3 = vec3(2.0, 0.0, 2.0);

fn far_room_is_reached(doorway: f32, degrees: f32) -> bool {
    let turn = Affine3A::from_rotation_y(degrees.to_radians());
    let [start, beyond] = [START, vec3(10.0, 0.0, 3.0)].map(|point| turn.transform_point3(point));
    shows(&bake(placed(&two_rooms(doorway), turn), start), beyond)
}

#[test]
fn a_doorway_that_the_walker_fits_is_open_at_any_angle() {
    for degrees in (0..90).step_by(3) {
        for doorway in [0.9, 0.65] {
            assert!(far_room_is_reached(doorway, degrees as f32), "{doorway} m at {degrees}°");
        }
    }
}

#[test]
fn a_slit_or_a_thin_wall_is_shut_at_any_angle() {
    for degrees in (0..90).step_by(3) {
        for doorway in [0.0, 0.45] {
            assert!(!far_room_is_reached(doorway, degrees as f32), "{doorway} m at {degrees}°");
        }
    }
}

#[test]
fn no_floor_inside_a_solid() {
    // It stands on the floor, is sunk into it, or has no underside.
    let solid = |bottom| block([4.0, bottom, 4.0], [16.0, 5.0, 16.0]);
    let hollow = solid(0.0).into_iter().filter(|face| face.iter().any(|corner| corner.y > 0.0)).collect();
    for solid in [solid(0.0), solid(-0.1), hollow] {
        let level = Level::new([room(20.0, 20.0), solid].concat());
        let map = level.bake(&from(START, Walker::default())).unwrap().map;
        assert_near(map.area(), 400.0 - 144.0, 4.0);
        assert!(!shows(&map, [10.0, 0.0, 10.0]));
        let guessed = level.bake(&WalkOptions::default()).unwrap().map;
        assert!(!shows(&guessed, [10.0, 0.0, 10.0]));
    }
}

#[test]
fn far_triangle_changes_nothing() {
    let stray = [Vec3::ZERO, Vec3::Z, Vec3::X].map(|corner| corner + vec3(2000.0, 0.0, 2000.0));
    let mut options = from(START, Walker::default());
    options.crop = Crop::None;
    // A grid over the bounding box would have 178 million cells, and be refused.
    let with_stray = Level::new([two_rooms(0.9), vec![stray]].concat()).bake(&options).unwrap().map;
    assert!(shows(&with_stray, [10.0, 0.0, 3.0]));
    assert_eq!(with_stray, bake(two_rooms(0.9), START));
}

#[test]
fn far_origin_gives_the_same_map() {
    let shift = vec3(5000.0, 100.0, -5000.0);
    let near = bake(two_rooms(0.9), START);
    let far = bake(placed(&two_rooms(0.9), Affine3A::from_translation(shift)), START + shift);
    assert_eq!(near.floors[0].positions.len(), far.floors[0].positions.len());
    for here in &near.floors[0].positions {
        assert!(
            far.floors[0].positions.iter().any(|there| (*there - shift).distance(*here) < 0.01),
            "{here}"
        );
    }
}

#[test]
fn a_crate_top_is_dropped_unless_it_holds_a_thing_or_leads_somewhere() {
    let top = [5.5, 0.9, 5.5];
    let faces = [room(12.0, 12.0), block([5.0, 0.0, 5.0], [6.0, 0.9, 6.0])].concat();
    let mut level = Level::new(faces.clone());
    let options = from(START, Walker::default());
    let graph = WalkGraph::new(&level, &options).unwrap();
    assert!(!shows(&graph.bake().map, top));
    let perch = graph.dropped().into_iter().find(|(reason, _)| *reason == Reason::Perch).unwrap().1;
    assert_near(perch.area(), 1.0, 0.3);

    level.things.push(Thing::new(Kind::Key, "gold", top.into()));
    assert!(shows(&level.bake(&options).unwrap().map, top));

    let loft = bake([faces, block([6.0, 0.0, 4.0], [11.0, 1.8, 9.0])].concat(), START);
    assert!(shows(&loft, top) && shows(&loft, [9.0, 1.8, 6.0]));
}

#[test]
fn a_roof_is_dropped_and_marked_volumes_overrule_the_baker() {
    let mut level = Level::new([room(12.0, 6.0), block([0.0, 3.0, 0.0], [12.0, 3.2, 6.0])].concat());
    let (options, places) = (from(START, Walker::default()), [[3.0, 3.2, 3.0], [10.0, 0.0, 3.0]]);
    let baked = level.bake(&options).unwrap();
    assert_eq!(places.map(|place| shows(&baked.map, place)), [false, true]);
    assert!(baked.dropped_area > 70.0);
    for (kind, place) in [Kind::ForceFloor, Kind::NoFloor].into_iter().zip(places) {
        level.things.push(Thing::region(
            kind,
            "volume",
            Bounds::body(Vec3::from(place) - Vec3::Y * 0.5, 1.5, 1.0),
        ));
    }
    let map = level.bake(&options).unwrap().map;
    assert_eq!(places.map(|place| shows(&map, place)), [true, false]);
}

#[test]
fn a_village_on_a_huge_plane_is_cropped_with_a_note() {
    let house = |i: u8| {
        placed(
            &room(6.0, 6.0),
            Affine3A::from_translation(
                vec3(f32::from(i % 4), 0.05, f32::from(i / 4)) * vec3(12.0, 1.0, 12.0),
            ),
        )
    };
    let plane = block([-1000.0, -1.0, -1000.0], [1000.0, 0.0, 1000.0]);
    let level = Level::new((0..16).flat_map(house).chain(plane));
    let mut options = from([9.0, 0.0, 9.0], Walker::default());
    let baked = level.bake(&options).unwrap();
    assert!(shows(&baked.map, [43.0, 0.0, 43.0]) && !shows(&baked.map, [200.0, 0.0, 0.0]));
    assert_says(&baked.warnings[0], &["cropped", "--crop"]);
    options.crop = Crop::None;
    assert!(matches!(level.bake(&options), Err(BakeError::TooLarge { .. })));
}

#[test]
fn thousands_of_floors_over_each_other_are_refused_with_their_place() {
    let shelf = |i: u16| block([40.0, f32::from(i) * 3.0 - 0.5, 7.0], [60.0, f32::from(i) * 3.0, 8.0]);
    let level = Level::new((0..2000).flat_map(shelf));
    let error = level.bake(&from([50.0, 0.0, 7.5], Walker::default())).unwrap_err();
    let BakeError::TooTall { near } = &error else { panic!("{error}") };
    let place: Vec<f32> = near.split(',').map(|number| number.parse().unwrap()).collect();
    assert_near(place[0], 50.0, 10.2);
    assert_near(place[2], 7.5, 0.7);
}

#[test]
fn a_long_slope_keeps_its_heights() {
    let height = |point: Vec3| 0.3 * point.x - 0.2 * point.z + 700.0;
    let [a, b, c, d] = [[0.0, 0.0], [0.0, 50.0], [50.0, 50.0], [50.0, 0.0]]
        .map(|[x, z]| vec3(x, height(vec3(x, 0.0, z)), z));
    let map =
        Level::new([[a, b, c], [a, c, d]]).bake(&from([25.0, 702.5, 25.0], Walker::default())).unwrap().map;
    assert_near(map.start.y, height(map.start), 0.002);
    map.floors[0].positions.iter().for_each(|&point| assert_near(point.y, height(point), 0.002));
    assert_near(map.floors[0].corners().map(|[a, b, c]| (b - a).cross(c - a).y / 2.0).sum(), 2500.0, 1.0);
}

#[test]
fn with_no_start_the_floor_is_guessed_and_not_the_roof() {
    let level = Level::new([two_rooms(0.9), block([-2.0, 3.0, -2.0], [14.0, 3.2, 8.0])].concat());
    let baked = level.bake(&WalkOptions::default()).unwrap();
    assert_near(baked.map.start.y, 0.0, 0.01);
    assert_says(&baked.warnings[0], &["guess", "--start"]);
}

#[test]
fn with_no_start_the_bottom_of_a_sky_box_is_not_guessed() {
    let sky = block([-100.0; 3], [100.0; 3]).into_iter().map(|[a, b, c]| [a, c, b]);
    let level = Level::new(sky.chain(room(20.0, 20.0)));
    assert_near(level.bake(&WalkOptions::default()).unwrap().map.area(), 400.0, 4.0);
    // With only a lamp over it, a wide floor is the level.
    let field = [block([-50.0, -1.0, -50.0], [50.0, 0.0, 50.0]), block([0.0, 20.0, 0.0], [2.0, 21.0, 2.0])];
    assert_near(Level::new(field.concat()).bake(&WalkOptions::default()).unwrap().map.start.y, 0.0, 0.01);
}

#[test]
fn a_start_with_no_floor_and_a_level_with_none_are_refused() {
    let error = Level::new(room(6.0, 6.0)).bake(&from([50.0, 0.0, 0.0], Walker::default())).unwrap_err();
    assert_says(error, &["no floor at the start 50,0,0"]);
    let wall = Level::new([[Vec3::ZERO, Vec3::X, Vec3::Y]]);
    assert_eq!(wall.bake(&WalkOptions::default()).unwrap_err(), BakeError::NoFloor);
    let prop = Level::new(block([0.0; 3], [0.2; 3]));
    assert_eq!(prop.bake(&WalkOptions::default()).unwrap_err(), BakeError::NoFloor);
    assert_eq!(Level::default().bake(&WalkOptions::default()).unwrap_err(), BakeError::NoFloor);
}

#[test]
fn the_same_level_gives_the_same_map_on_any_number_of_threads() {
    let level = Level::read(crate::corpus::KEEP).unwrap();
    let [one, five] = [1, 5].map(|threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| level.bake(&WalkOptions::default()).unwrap().map)
    });
    assert!(one == five);
}
