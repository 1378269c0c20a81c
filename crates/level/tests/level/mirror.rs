//! An engine's bodies in a mirror. Every expected place is worked out on paper.

use std::f32::consts::{FRAC_PI_2, FRAC_PI_4, SQRT_2};

use setpiece::{
    glam::{Affine3A, Vec3, vec3},
    scaling::Crowd,
    world::{Capsule, Hit, Purpose, SurfaceId, World, conformance},
};
use setpiece_level::{Body, BodyPart, Masks, Mirror, Motion, Shape};

const FLOOR: SurfaceId = SurfaceId(70);
const CRATE: SurfaceId = SurfaceId(5);
const OTHER: SurfaceId = SurfaceId(900);

fn body(shape: Shape, transform: Affine3A, motion: Motion) -> Body {
    Body { parts: vec![BodyPart { shape, transform: Affine3A::IDENTITY }], transform, layers: 1, motion }
}

fn block(min: [f32; 3], max: [f32; 3], motion: Motion) -> Body {
    let (min, max) = (Vec3::from(min), Vec3::from(max));
    body(Shape::cuboid(max - min), Affine3A::from_translation(min.midpoint(max)), motion)
}

fn ray(mirror: &Mirror, from: Vec3, direction: Vec3, purpose: Purpose) -> Option<Hit> {
    mirror.view(Masks::all(1), &[]).cast(Capsule::ball(from, 0.0), direction, 100.0, purpose.into())
}

#[track_caller]
fn assert_distance(hit: Option<Hit>, distance: f32) {
    assert!(hit.is_some_and(|hit| (hit.distance - distance).abs() < 1e-3), "{hit:?} is not at {distance}");
}

#[test]
fn a_mirror_conforms_and_the_check_notices_a_crate_that_is_misplaced() {
    let mut mirror = Mirror::default();
    let [floor, moving] = conformance::BOXES.map(|(min, max)| block(min, max, Motion::Static));
    let end = moving.transform;
    mirror.set(FLOOR, floor);
    mirror.set(CRATE, Body { transform: Affine3A::from_translation(-conformance::VELOCITY) * end, ..moving });
    mirror.begin_step(1.0);
    mirror.move_to(CRATE, end);
    assert_eq!(conformance::check(&mirror.view(Masks::all(1), &[]), [FLOOR, CRATE]), Ok(()));

    mirror.begin_step(1.0);
    let wrong = conformance::check(&mirror.view(Masks::all(1), &[]), [FLOOR, CRATE]).unwrap_err();
    assert_eq!(wrong.query, "the velocity of the crate");
    mirror.move_to(CRATE, Affine3A::from_translation(Vec3::X * 0.01) * end);
    let wrong = conformance::check(&mirror.view(Masks::all(1), &[]), [FLOOR, CRATE]).unwrap_err();
    assert_eq!(wrong.query, "a ray at the crate");
}

#[test]
fn every_part_answers_for_its_body_and_is_ignored_with_it() {
    let cube = Shape::cuboid(Vec3::ONE);
    let part = |x| BodyPart { shape: cube.clone(), transform: Affine3A::from_translation(Vec3::X * x) };
    let mut mirror = Mirror::default();
    // A quarter turn about Y takes +X to -Z.
    let turned = Affine3A::from_rotation_y(FRAC_PI_2);
    mirror
        .set(CRATE, Body { parts: vec![part(2.0), part(5.0)], ..body(cube.clone(), turned, Motion::Static) });
    for (from, distance) in [(0.0, 1.5), (-3.0, 1.5)] {
        let hit = ray(&mirror, Vec3::Z * from, Vec3::NEG_Z, Purpose::Moving);
        assert_distance(hit, distance);
        assert_eq!(hit.unwrap().surface, CRATE);
    }
    let point = Capsule::ball(Vec3::ZERO, 0.0);
    assert_eq!(
        mirror.view(Masks::all(1), &[]).cast(point, Vec3::NEG_Z, 9.0, Purpose::Moving.but(CRATE)),
        None
    );
    assert_eq!(
        mirror.view(Masks::all(1), &[CRATE]).cast(point, Vec3::NEG_Z, 9.0, Purpose::Moving.into()),
        None
    );
    assert_eq!(mirror.view(Masks::all(2), &[]).cast(point, Vec3::NEG_Z, 9.0, Purpose::Moving.into()), None);
}

#[test]
fn a_turned_shape_under_an_uneven_or_mirroring_scale_is_met_where_it_is_drawn() {
    // A unit cube that is turned by 45 degrees is the diamond |x| + |z| = 0.707, which is then stretched along X.
    for stretch in [3.0, -3.0] {
        let mut sheared =
            body(Shape::cuboid(Vec3::ONE), Affine3A::from_scale(vec3(stretch, 1.0, 1.0)), Motion::Static);
        sheared.parts[0].transform = Affine3A::from_rotation_y(FRAC_PI_4);
        let mut mirror = Mirror::default();
        mirror.set(CRATE, sheared);
        let hit = ray(&mirror, vec3(10.0, 0.0, 0.2), Vec3::NEG_X, Purpose::Moving);
        assert_distance(hit, 10.0 - 3.0 * (SQRT_2 / 2.0 - 0.2));
        assert_distance(ray(&mirror, Vec3::ZERO, Vec3::X, Purpose::Moving), 0.0);
    }
}

#[test]
fn a_static_body_is_not_fixed_while_it_is_moved() {
    let mut mirror = Mirror::default();
    mirror.set(CRATE, block([0.0; 3], [1.0; 3], Motion::Static));
    assert_eq!(mirror.take_fixed_changes().len(), 1);
    let is_fixed = |mirror: &Mirror| ray(mirror, vec3(-5.0, 0.5, 0.5), Vec3::X, Purpose::Fixed).is_some();

    mirror.begin_step(0.1);
    mirror.move_to(CRATE, Affine3A::from_translation(vec3(4.5, 0.5, 0.5)));
    assert!(!is_fixed(&mirror));
    assert_eq!(mirror.take_fixed_changes()[0].max, Vec3::ONE);
    for _ in 0..5 {
        mirror.begin_step(0.1);
    }
    assert!(is_fixed(&mirror));
    assert_eq!(mirror.take_fixed_changes()[0].max, vec3(5.0, 1.0, 1.0));
    let point = Capsule::ball(vec3(-5.0, 0.5, 0.5), 0.0);
    assert_distance(mirror.fixed_world(1).cast(point, Vec3::X, 20.0, Purpose::Moving.into()), 9.0);
}

#[test]
fn a_character_blocks_and_is_not_vaulted() {
    let mut mirror = Mirror::default();
    mirror.set(OTHER, block([2.0, -1.0, -1.0], [3.0, 1.0, 1.0], Motion::Character));
    assert_distance(ray(&mirror, Vec3::ZERO, Vec3::X, Purpose::Moving), 2.0);
    assert_eq!(ray(&mirror, Vec3::ZERO, Vec3::X, Purpose::Vaulting), None);
}

#[test]
fn a_height_map_is_centred_and_has_holes() {
    let mut mirror = Mirror::default();
    let heights = [0.0, 1.0, 2.0, 0.0, 1.0, 2.0, 0.0, 1.0, f32::NAN];
    mirror.set(FLOOR, body(Shape::height_map(&heights, 3), Affine3A::IDENTITY, Motion::Static));
    assert_distance(ray(&mirror, vec3(-0.5, 5.0, 0.5), Vec3::NEG_Y, Purpose::Moving), 4.5);
    assert_eq!(ray(&mirror, vec3(0.9, 5.0, 0.9), Vec3::NEG_Y, Purpose::Moving), None);
    assert!(Shape::height_map(&heights, 3).triangles().all(|triangle| triangle.normal().y > 0.0));
    assert!(Shape::height_map(&heights, 0).is_empty());
}

/// Grows a metre cube by 2% a step, as the spell does, and gives the size at which it stops.
fn grown_size(mirror: &mut Mirror) -> f32 {
    let mut size = 1.0;
    let mut crowd = Crowd::default();
    while size < 3.0 {
        let Some(growth) = mirror.grow(CRATE, 1.02, 1, &mut crowd) else { break };
        size *= growth.factor;
        let centre = growth.carry(mirror.body(CRATE).unwrap().transform.translation.into());
        mirror.move_to(CRATE, Affine3A::from_translation(centre) * Affine3A::from_scale(Vec3::splat(size)));
        for (id, moved) in crowd.moves() {
            mirror.move_to(id, Affine3A::from_translation(moved) * mirror.body(id).unwrap().transform);
        }
    }
    size
}

#[test]
fn growth_lifts_what_stands_on_it_and_stops_under_a_ceiling() {
    let slab = block([-200.0, -1.0, -200.0], [200.0, 0.0, 200.0], Motion::Static);
    for floor in [slab.clone(), body(Shape::mesh(slab.triangles()), Affine3A::IDENTITY, Motion::Static)] {
        let mut mirror = Mirror::default();
        mirror.set(FLOOR, floor);
        mirror.set(SurfaceId(71), block([-9.0, 2.5, -9.0], [9.0, 3.0, 9.0], Motion::Static));
        mirror.set(CRATE, block([-0.5, 0.0, -0.5], [0.5, 1.0, 0.5], Motion::Dynamic));
        mirror.set(OTHER, block([-0.2, 1.0, -0.2], [0.2, 1.5, 0.2], Motion::Dynamic));
        // The ceiling is 2.5 m up, and the box on top takes half a metre of that.
        let size = grown_size(&mut mirror);
        assert!((1.99..2.005).contains(&size), "{size}");
        assert!((mirror.body(OTHER).unwrap().bounds().min.y - size).abs() < 0.005);
    }
}
