//! The baked map stays inside the level, as judged by the BSP that Quake's own tools compile from it.

use std::fs;

use glam::{Vec3, vec3};
use setpiece_level::{Level, WalkOptions};
use test_with_env::test_with_env;

use crate::{
    blocks::{Corner, Faces},
    brush::brush,
    corpus, measure,
    qbsp::Bsp,
};

/// The share of a map's floor that may lie in solid or outside. It is not zero, because the floor's outline
/// runs along the walls and is simplified, so that slivers of it lie in them.
const MAX_SHARE: f32 = 0.01;
/// Metres above the floor at which it is sampled. The floor runs over stairs as a ramp, which lies under a
/// tread by up to Quake's step of 0.5625 m. This clears that, and is far below any ceiling that a player fits under.
const SAMPLE_HEIGHT: f32 = 0.6;

/// The share of a floor's area that is in solid or outside the level, and one place where it is.
fn stray_share(floor: &[[Vec3; 3]], bsp: &Bsp) -> (f32, Option<Vec3>) {
    let mut example = None;
    let share = measure::share_where(floor, |point| {
        let is_stray = !bsp.is_open(point + Vec3::Y * SAMPLE_HEIGHT);
        if is_stray {
            example = Some(point);
        }
        is_stray
    });
    (share, example)
}

/// A map's baked floor, and its BSP.
fn bake_and_compile(file: &str) -> (Faces, Bsp) {
    let path = corpus::path(file);
    let bsp = Bsp::compile(&fs::read(&path).unwrap()).unwrap_or_else(|log| panic!("{file}: {log}"));
    let map = Level::read(&path).unwrap().bake(&WalkOptions::default()).unwrap().map;
    (measure::triangles(&map), bsp)
}

#[test_with_env(SETPIECE_LEVELS, SETPIECE_QBSP)]
fn under_one_percent_of_a_quake_maps_floor_is_in_solid_or_outside() {
    let mut failures = Vec::new();
    for file in corpus::LIBREQUAKE {
        let (floor, bsp) = bake_and_compile(file);
        assert!(!floor.is_empty(), "{file} has no floor");
        let (share, example) = stray_share(&floor, &bsp);
        println!("{file}: {:.2}%", share * 100.0);
        if share >= MAX_SHARE {
            failures.push(format!("{file}: {:.2}%, as at {:.1}", share * 100.0, example.unwrap()));
        }
    }
    assert!(failures.is_empty(), "floor in solid or outside the level:\n{}", failures.join("\n"));
}

#[test_with_env(SETPIECE_LEVELS, SETPIECE_QBSP)]
fn a_real_floor_fails_the_check_once_it_is_put_in_the_wrong_place() {
    let (floor, bsp) = bake_and_compile(corpus::LIBREQUAKE[0]);
    let share_when_moved = |offset: Vec3| {
        let moved: Faces = floor.iter().map(|triangle| triangle.map(|corner| corner + offset)).collect();
        stray_share(&moved, &bsp).0
    };
    assert!(share_when_moved(Vec3::X) > MAX_SHARE, "a metre into the walls");
    assert!(share_when_moved(Vec3::NEG_Y) > 0.5, "a metre under the ground");
    assert!(share_when_moved(Vec3::Y * 500.0) > 0.999, "far above the sky");
}

/// The floor and walls of a room whose inside runs from the origin to 10 m on X and Z, and is 4 m high.
const ROOM: [(Corner, Corner); 5] = [
    ([-1.0, -1.0, -1.0], [11.0, 0.0, 11.0]),
    ([-1.0, 0.0, -1.0], [0.0, 4.0, 11.0]),
    ([10.0, 0.0, -1.0], [11.0, 4.0, 11.0]),
    ([0.0, 0.0, -1.0], [10.0, 4.0, 0.0]),
    ([0.0, 0.0, 10.0], [10.0, 4.0, 11.0]),
];

/// The text of a map of that room, with a player in it and some more brushes and entities.
fn room(world_brushes: &str, entities: &str) -> String {
    let walls = ROOM.map(|(min, max)| brush(min, max, "stone")).concat();
    let player = "{\n\"classname\" \"info_player_start\"\n\"origin\" \"288 -288 32\"\n}\n";
    format!("{{\n\"classname\" \"worldspawn\"\n{walls}{world_brushes}}}\n{player}{entities}")
}

/// A level floor from the origin to `width` on X and to 10 m on Z.
fn rectangle(width: f32, height: f32) -> [[Vec3; 3]; 2] {
    let [a, b, c, d] =
        [(0.0, 0.0), (0.0, 10.0), (width, 10.0), (width, 0.0)].map(|(x, z)| vec3(x, height, z));
    [[a, b, c], [a, c, d]]
}

#[test_with_env(SETPIECE_QBSP)]
fn the_check_counts_walls_detail_sky_and_the_outside_by_their_area() {
    let entity = |class: &str, min: Corner, max: Corner| {
        format!("{{\n\"classname\" \"{class}\"\n{}}}\n", brush(min, max, "stone"))
    };
    // Of the room's 100 m², the two solid blocks stand on 10 and 5. The curtain and the pool are open.
    let entities = [
        entity("func_detail", [0.0, 0.0, 0.0], [2.0, 2.0, 5.0]),
        entity("func_detail_wall", [3.0, 0.0, 0.0], [4.0, 2.0, 5.0]),
        entity("func_detail_illusionary", [5.0, 0.0, 0.0], [7.0, 2.0, 5.0]),
    ];
    let sky = brush([-1.0, 4.0, -1.0], [11.0, 5.0, 11.0], "sky1");
    let pool = brush([0.0, 0.0, 6.0], [5.0, 2.0, 10.0], "*water1");
    let bsp = Bsp::compile(room(&(sky + &pool), &entities.concat()).as_bytes()).unwrap();
    let cases = [
        ("the room's floor", rectangle(10.0, 0.0), 0.15),
        ("a floor over the blocks", rectangle(10.0, 2.0), 0.0),
        ("one that runs as far again outside", rectangle(20.0, 2.0), 0.5),
        ("one in the sky", rectangle(10.0, 4.0), 1.0),
        ("one on the roof", rectangle(10.0, 5.0), 1.0),
    ];
    for (name, floor, expected) in cases {
        let (share, _) = stray_share(&floor, &bsp);
        // Some 20,000 samples leave a standard error of at most 0.0035.
        assert!((share - expected).abs() < 0.01, "{name}: {share}");
    }
}

#[test_with_env(SETPIECE_QBSP)]
fn a_map_that_leaks_is_refused_and_not_taken_for_open_space() {
    let log = Bsp::compile(room("", "").as_bytes()).unwrap_err();
    assert!(log.to_lowercase().contains("leak"), "{log}");
}
