//! Levels of boxes, whose answers can be worked out on paper.

use glam::{Affine3A, Vec3};
use setpiece::automap::Automap;
use setpiece_level::{Collision, Level, WalkOptions, Walker};

pub use crate::blocks::{Corner, Faces, block};
use crate::measure::{self, Surfaces};

/// A floor from the origin to (`x`, `z`), with walls 3 m high around it.
pub fn room(x: f32, z: f32) -> Faces {
    [
        block([-0.2, -0.2, -0.2], [x + 0.2, 0.0, z + 0.2]),
        block([-0.2, 0.0, -0.2], [0.0, 3.0, z + 0.2]),
        block([x, 0.0, -0.2], [x + 0.2, 3.0, z + 0.2]),
        block([0.0, 0.0, -0.2], [x, 3.0, 0.0]),
        block([0.0, 0.0, z], [x, 3.0, z + 0.2]),
    ]
    .concat()
}

/// A room of 12 by 6 m, parted at x = 6 by a wall with a doorway at z = 3.
pub fn two_rooms(doorway: f32) -> Faces {
    let wall = |from, to| block([5.9, 0.0, from], [6.1, 3.0, to]);
    [room(12.0, 6.0), wall(0.0, 3.0 - doorway / 2.0), wall(3.0 + doorway / 2.0, 6.0)].concat()
}

pub fn placed(faces: &[[Vec3; 3]], transform: Affine3A) -> Faces {
    faces.iter().map(|face| face.map(|corner| transform.transform_point3(corner))).collect()
}

/// Some faces, on ground that reaches 200 m each way.
pub fn on_the_ground(faces: &[Faces]) -> Collision {
    Collision::new(&Level::new([block([-200.0, -1.0, -200.0], [200.0, 0.0, 200.0]), faces.concat()].concat()))
}

/// A slope up from `foot` towards +X, 10 m wide.
pub fn bank(foot: f32, degrees: f32, length: f32) -> Faces {
    let turn = Affine3A::from_translation(Vec3::X * foot) * Affine3A::from_rotation_z(degrees.to_radians());
    placed(&block([0.0, -1.0, -5.0], [length, 0.0, 5.0]), turn)
}

pub fn from(start: impl Into<Vec3>, walker: Walker) -> WalkOptions {
    let mut options = WalkOptions::default();
    (options.starts, options.walker) = (vec![start.into()], Some(walker));
    options
}

pub fn bake(faces: Faces, start: impl Into<Vec3>) -> Automap {
    Level::new(faces).bake(&from(start, Walker::default())).unwrap().map
}

pub fn shows(map: &Automap, point: impl Into<Vec3>) -> bool {
    Surfaces::new(&measure::triangles(map)).are_at(point.into(), 0.25)
}

#[track_caller]
pub fn assert_near(found: f32, expected: f32, within: f32) {
    assert!((found - expected).abs() <= within, "{found} is not within {within} of {expected}");
}

#[track_caller]
pub fn assert_says(message: impl ToString, parts: &[&str]) {
    let message = message.to_string();
    assert!(parts.iter().all(|part| message.contains(part)), "`{message}` lacks some of {parts:?}");
}
