//! The survey's walls: each run of like answers is one.

use glam::{Affine3A, Vec3, vec3};
use setpiece::vault::{Refusal, VaultConfig};
use setpiece_level::{Level, Walker, vault::Wall};

use crate::scenes::{Faces, assert_near, block, from, placed, room};

fn walls(faces: Faces, start: Vec3) -> Vec<Wall> {
    Level::new(faces).survey_vaults(&VaultConfig::default(), &from(start, Walker::default())).unwrap().walls
}

#[test]
fn twelve_hurdles_are_twelve_walls_at_any_angle() {
    let mut faces = room(52.0, 5.0);
    for hurdle in 1..=12 {
        faces.extend(block([hurdle as f32 * 4.0, 0.0, 0.0], [hurdle as f32 * 4.0 + 0.3, 1.2, 5.0]));
    }
    for degrees in [0.0_f32, 31.0] {
        let turn = Affine3A::from_rotation_y(degrees.to_radians());
        let found = walls(placed(&faces, turn), turn.transform_point3(vec3(2.0, 0.0, 2.0)));
        assert_eq!(found.len(), 12, "at {degrees} degrees: {found:#?}");
        for (index, wall) in found.iter().enumerate() {
            assert!(wall.refusal().is_none() && wall.is_two_sided, "{wall:?}");
            let ends = wall.ends.map(|end| turn.inverse().transform_point3(end));
            for end in ends {
                assert_near(end.x, (index + 1) as f32 * 4.0 + 0.15, 0.2);
            }
            assert_near(ends[0].z.min(ends[1].z), 0.0, 0.15);
            assert_near(ends[0].z.max(ends[1].z), 5.0, 0.15);
            assert_near(wall.height.unwrap(), 1.2, 0.01);
            assert_near(wall.thickness.unwrap(), 0.3, 0.01);
        }
    }
}

#[test]
fn a_wall_is_parted_where_its_answer_or_its_size_changes() {
    let part = |z: f32, height: f32| block([6.0, 0.0, z], [6.2, height, z + 6.0]);
    let found = walls(
        [room(12.0, 18.0), part(0.0, 1.05), part(6.0, 1.28), part(12.0, 1.5)].concat(),
        vec3(2.0, 0.0, 2.0),
    );
    let answers: Vec<_> = found.iter().map(Wall::refusal).collect();
    assert_eq!(answers, [None, None, Some(Refusal::TooHigh)], "{found:#?}");
    for (wall, height) in found.iter().zip([1.05, 1.28, 1.5]) {
        assert_near(wall.height.unwrap(), height, 0.01);
        // It is tried at every metre.
        assert_near(wall.length(), 6.0, 1.05);
    }
}

#[test]
fn the_arms_of_a_corner_and_fences_with_a_gate_between_are_walls_of_their_own() {
    let fences = [
        block([4.0, 0.0, 4.0], [10.0, 1.2, 4.2]),
        block([4.0, 0.0, 4.2], [4.2, 1.2, 9.0]),
        block([11.2, 0.0, 4.0], [15.2, 1.2, 4.2]),
    ];
    let found = walls([room(20.0, 14.0), fences.concat()].concat(), vec3(2.0, 0.0, 2.0));
    assert_eq!(found.len(), 3, "{found:#?}");
    for (wall, length) in found.iter().zip([5.0, 6.0, 4.0]) {
        assert_near(wall.length(), length, 0.15);
    }
}

#[test]
fn two_fences_side_by_side_are_not_taken_for_the_two_sides_of_one() {
    let fence = |x: f32| block([x, 0.0, 0.0], [x + 0.1, 1.2, 6.0]);
    let found = walls([room(12.0, 6.0), fence(4.0), fence(5.6)].concat(), vec3(2.0, 0.0, 2.0));
    assert_eq!(found.iter().map(|wall| wall.is_two_sided).collect::<Vec<_>>(), [true, true], "{found:#?}");
}
