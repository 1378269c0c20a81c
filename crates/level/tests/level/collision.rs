//! The collision world. Expected values are worked out on paper, or come from a plain scan.

use std::f32::consts::{FRAC_1_SQRT_2, FRAC_PI_2, FRAC_PI_4, SQRT_2, TAU};

use fastrand::Rng;
use glam::{Quat, Vec3, vec3};
use setpiece::world::{Capsule, Filter, Hit, Placement, Purpose, SurfaceId, World};
use setpiece_level::{Collision, Instance, Kind, Level, Shape, Triangle};

use setpiece::world::conformance;

use crate::{blocks::block, corpus};

fn moving() -> Filter {
    Purpose::Moving.into()
}

fn at(position: Vec3) -> Placement {
    Placement { position, rotation: Quat::IDENTITY }
}

fn ray(from: Vec3) -> Capsule {
    Capsule::ball(from, 0.0)
}

fn box_triangles(size: Vec3) -> Vec<Triangle> {
    block((-size / 2.0).into(), (size / 2.0).into()).into_iter().map(Triangle::new).collect()
}

fn box_hull(size: Vec3) -> Shape {
    Shape::convex_hull(box_triangles(size).iter().flat_map(|triangle| triangle.corners))
}

fn scaled(shape: Shape, scale: Vec3) -> Instance {
    Instance { scale, ..Instance::new(shape) }
}

fn world_of(instance: Instance) -> Collision {
    let mut world = Collision::default();
    world.insert(instance);
    world
}

/// The surface that a ray meets on its way down the Y axis.
fn from_above(world: &Collision, purpose: Purpose) -> Option<SurfaceId> {
    world.cast(ray(Vec3::Y * 50.0), Vec3::NEG_Y, 100.0, purpose.into()).map(|hit| hit.surface)
}

#[track_caller]
fn assert_hit(hit: Option<Hit>, distance: f32, point: Vec3, normal: Vec3) {
    let hit = hit.expect("a hit");
    assert!((hit.distance - distance).abs() < 1e-4, "{hit:?}");
    assert!(hit.point.distance(point) < 1e-3 && hit.normal.distance(normal) < 1e-3, "{hit:?}");
    assert!(!hit.is_behind, "{hit:?}");
}

#[test]
fn every_way_of_making_a_box_conforms_to_the_world_trait() {
    let ways: [fn(Vec3) -> Instance; 8] = [
        |size| Instance::new(Shape::mesh(box_triangles(size))),
        |size| Instance::new(Shape::cuboid(size)),
        |size| Instance::new(box_hull(size)),
        |size| scaled(Shape::mesh(box_triangles(Vec3::ONE)), size),
        |size| scaled(Shape::mesh(box_triangles(Vec3::ONE)), size * vec3(-1.0, 1.0, 1.0)),
        |size| scaled(Shape::cuboid(Vec3::ONE), size),
        |size| scaled(box_hull(Vec3::ONE), -size),
        |size| Instance {
            placement: Placement { rotation: Quat::from_rotation_z(FRAC_PI_2), ..Default::default() },
            ..scaled(Shape::cuboid(Vec3::ONE), vec3(size.y, size.x, size.z))
        },
    ];
    for (way, make_box) in ways.into_iter().enumerate() {
        println!("way {way}");
        let mut world = Collision::default();
        let surfaces = conformance::BOXES.map(|(min, max)| {
            let mut instance = make_box(Vec3::from(max) - Vec3::from(min));
            instance.placement.position = Vec3::from(min).midpoint(max.into());
            world.insert(instance)
        });
        let end = world.placement(surfaces[1]).unwrap();
        world.move_to(surfaces[1], Placement { position: end.position - conformance::VELOCITY, ..end }, 0.0);
        world.move_to(surfaces[1], end, 1.0);
        conformance::check(&world, surfaces).unwrap();
    }
}

#[test]
fn a_ball_is_met_exactly() {
    // Radii of 4 and 1 put the centres 5 apart. With 3 between their heights, that is 4 along X.
    for ball in [Instance::new(Shape::ball(4.0)), scaled(Shape::ball(2.0), vec3(2.0, -2.0, 2.0))] {
        let world = world_of(ball);
        let probe = Capsule::ball(vec3(-10.0, 3.0, 0.0), 1.0);
        let normal = vec3(-0.8, 0.6, 0.0);
        assert_hit(world.cast(probe, Vec3::X, 20.0, moving()), 6.0, normal * 4.0, normal);
        assert_eq!(world.cast(probe, Vec3::X, 5.9, moving()), None);
        assert_eq!(world.cast(probe.moved(Vec3::Y * 2.01), Vec3::X, 20.0, moving()), None);
        assert_hit(world.nearest(Capsule::ball(normal * 7.0, 1.0), 3.0, moving()), 2.0, normal * 4.0, normal);
        assert_hit(world.nearest(Capsule::ball(normal, 1.0), 0.0, moving()), -4.0, normal * 4.0, normal);
    }
}

#[test]
fn a_capsule_is_met_exactly_on_its_side_and_its_caps() {
    // Its segment runs from -2 to 2.
    let world = world_of(Instance::new(Shape::capsule(1.0, 6.0)));
    let bar = Capsule { ends: [vec3(-5.0, 0.5, -3.0), vec3(-5.0, 1.5, 3.0)], radius: 0.5 };
    assert_hit(world.cast(bar, Vec3::X, 9.0, moving()), 3.5, vec3(-1.0, 1.0, 0.0), Vec3::NEG_X);
    let over_cap = ray(vec3(0.6, 5.0, 0.0));
    assert_hit(
        world.cast(over_cap, Vec3::NEG_Y, 9.0, moving()),
        2.2,
        vec3(0.6, 2.8, 0.0),
        vec3(0.6, 0.8, 0.0),
    );
    let parallel = Capsule { ends: [vec3(3.0, 9.0, 0.0), vec3(3.0, 6.0, 0.0)], radius: 0.5 };
    assert_hit(world.nearest(parallel, 9.0, moving()), 3.5, vec3(0.6, 2.8, 0.0), vec3(0.6, 0.8, 0.0));
    // A bar through the axis has to move by both radii.
    let through = world.nearest(bar.moved(Vec3::X * 5.0), 0.0, moving()).unwrap();
    assert!((through.distance + 1.5).abs() < 1e-4 && through.normal.x.abs() > 0.999, "{through:?}");
}

#[test]
fn faceted_shapes_lie_within_their_stated_error() {
    let cylinder = world_of(Instance::new(Shape::cylinder(2.0, 3.0)));
    let top = vec3(1.0, 1.5, 1.0);
    assert_hit(cylinder.cast(ray(top + Vec3::Y), Vec3::NEG_Y, 9.0, moving()), 1.0, top, Vec3::Y);
    let semi_axes = vec3(3.0, 1.0, 2.0);
    let ellipsoid = world_of(scaled(Shape::ball(1.0), semi_axes));
    let mut random = Rng::with_seed(1);
    for _ in 0..300 {
        let outward = random_direction(&mut random);
        let hit = ellipsoid.cast(ray(outward * 9.0), -outward, 9.0, moving()).unwrap();
        assert!((0.99..1.0001).contains(&(hit.point / semi_axes).length()), "{hit:?}");
        let sideways = outward.with_y(0.0).normalize();
        let hit = cylinder.cast(ray(sideways * 9.0), -sideways, 9.0, moving()).unwrap();
        assert!((0.995..1.0001).contains(&(hit.point.length() / 2.0)), "{hit:?}");
    }
}

#[test]
fn a_hull_has_the_slanted_face_of_its_points_under_any_scale() {
    // The face through the three unit points is x + y + z = 1. Halving Z makes it x + y + 2z = 1.
    let hull = Shape::convex_hull([Vec3::ZERO, Vec3::X, Vec3::Y, Vec3::Z, Vec3::splat(0.1), Vec3::NAN]);
    let world = world_of(scaled(hull, vec3(1.0, 1.0, 0.5)));
    let normal = vec3(1.0, 1.0, 2.0).normalize();
    let on_face = vec3(0.3, 0.3, 0.2);
    assert_hit(world.cast(ray(on_face + Vec3::Y * 2.0), Vec3::NEG_Y, 9.0, moving()), 2.0, on_face, normal);
    assert_hit(
        world.nearest(Capsule::ball(on_face - normal * 0.05, 0.1), 0.0, moving()),
        -0.15,
        on_face,
        normal,
    );

    let flat = world_of(Instance::new(box_hull(vec3(2.0, 0.0, 2.0))));
    let hit = flat.cast(ray(vec3(0.9, 3.0, -0.8)), Vec3::NEG_Y, 9.0, moving()).unwrap();
    assert!((hit.distance - 3.0).abs() < 1e-4, "{hit:?}");
}

#[test]
fn the_way_out_of_a_hull_leaves_a_capsule_just_touching() {
    let mut random = Rng::with_seed(5);
    for _ in 0..300 {
        let points: Vec<Vec3> = (0..12).map(|_| random_point(&mut random, 2.0)).collect();
        let start = points.iter().sum::<Vec3>() / 12.0;
        let world = world_of(Instance::new(Shape::convex_hull(points)));
        let probe = Capsule { ends: [start, start + random_point(&mut random, 3.0)], radius: 0.2 };
        let overlap = world.nearest(probe, 0.0, moving()).unwrap();
        let freed = world.nearest(probe.moved(overlap.normal * -overlap.distance), 1.0, moving()).unwrap();
        assert!(overlap.distance < -0.2 && freed.distance.abs() < 1e-3, "{overlap:?} {freed:?}");
    }
}

#[test]
fn a_solid_has_an_inside_and_a_mesh_has_none() {
    let size = vec3(10.0, 4.0, 10.0);
    let inside = vec3(0.0, 1.0, 0.0);
    let ball = Capsule::ball(inside, 0.25);
    for shape in [Shape::cuboid(size), box_hull(size), Shape::cylinder(5.0, 4.0), Shape::ball(2.0)] {
        let world = world_of(Instance::new(shape));
        assert_hit(world.nearest(ball, 0.0, moving()), -1.25, Vec3::Y * 2.0, Vec3::Y);
        assert_hit(world.cast(ray(inside), Vec3::Y, 9.0, moving()), 0.0, inside, Vec3::NEG_Y);
        assert_hit(world.cast(ball, Vec3::NEG_Y, 9.0, moving()), 0.0, Vec3::Y * 2.0, Vec3::Y);
        assert_eq!(world.cast(ball, Vec3::Y, 9.0, moving()), None);
        assert_eq!(world.cast(ray(Vec3::Y * 2.0), Vec3::Y, 9.0, moving()), None);
        // A ball that is sunk a little into the top slides over the edges between its triangles.
        assert_eq!(world.cast(Capsule::ball(vec3(0.0, 2.2, 0.1), 0.25), Vec3::Z, 3.0, moving()), None);
    }
    for mirror in [Vec3::ONE, vec3(1.0, -1.0, 1.0), vec3(-1.0, -1.0, 1.0)] {
        let world = world_of(scaled(Shape::mesh(box_triangles(size)), mirror));
        assert!(!world.overlaps(ball, moving()));
        assert!(world.cast(ray(inside), Vec3::Y, 9.0, moving()).unwrap().is_behind);
        assert!(!world.cast(ray(inside * 5.0), Vec3::NEG_Y, 9.0, moving()).unwrap().is_behind);
    }
}

#[test]
fn a_capsule_that_cuts_an_edge_leaves_across_that_edge() {
    // The segment lies on x + y = 1.8, and the edge on x + y = 2.
    let world = world_of(Instance::new(Shape::cuboid(Vec3::splat(2.0))));
    let bar = Capsule { ends: [vec3(-2.0, 3.8, 0.0), vec3(3.8, -2.0, 0.0)], radius: 0.1 };
    let edge = vec3(1.0, 1.0, 0.0);
    assert_hit(world.nearest(bar, 0.0, moving()), -0.2 * FRAC_1_SQRT_2 - 0.1, edge, edge * FRAC_1_SQRT_2);
}

#[test]
fn a_shape_is_scaled_then_turned_then_moved() {
    // The mirror takes the block from 1..2 to -6..-3 on X, and the turn takes that to 3..6 on Z.
    let shape = Shape::mesh(block([1.0, -1.0, -1.0], [2.0, 1.0, 1.0]).into_iter().map(Triangle::new));
    let placement = Placement { position: Vec3::Z * 10.0, rotation: Quat::from_rotation_y(FRAC_PI_2) };
    let mut world = Collision::default();
    let surface = world.insert(Instance { placement, ..scaled(shape, vec3(-3.0, 1.0, 1.0)) });
    assert_hit(world.cast(ray(Vec3::ZERO), Vec3::Z, 99.0, moving()), 13.0, Vec3::Z * 13.0, Vec3::NEG_Z);
    world.set_scale(surface, vec3(4.0, 1.0, 1.0));
    assert_hit(world.nearest(ray(Vec3::ZERO), 99.0, moving()), 2.0, Vec3::Z * 2.0, Vec3::NEG_Z);
}

#[test]
fn a_move_gives_each_point_its_velocity() {
    let mut world = Collision::default();
    let table = world.insert(Instance::new(Shape::cuboid(vec3(8.0, 2.0, 8.0))));
    let velocity = |world: &Collision| {
        world.cast(ray(vec3(SQRT_2, 9.0, 0.0)), Vec3::NEG_Y, 99.0, moving()).unwrap().velocity
    };
    // The negated quaternion is the same eighth of a turn, which moves +X towards -Z.
    let placement = Placement { position: Vec3::Y, rotation: -Quat::from_rotation_y(FRAC_PI_4) };
    world.move_to(table, placement, 0.5);
    assert!(velocity(&world).distance(vec3(0.0, 2.0, -FRAC_PI_2 * SQRT_2)) < 1e-4, "{}", velocity(&world));
    world.move_to(table, placement, 0.5);
    assert_eq!(velocity(&world), Vec3::ZERO);
    world.move_to(table, Placement::default(), 0.0);
    assert_eq!(velocity(&world), Vec3::ZERO);
}

#[test]
fn each_purpose_meets_its_own_layers() {
    let mut world = Collision::default();
    let slab = |height: f32, layers: u32| Instance {
        placement: at(Vec3::Y * height),
        layers,
        ..Instance::new(Shape::cuboid(Vec3::ONE))
    };
    let floor = world.insert(slab(0.0, 0b01));
    let glass = world.insert(slab(2.0, 0b10));
    assert_eq!(from_above(&world, Purpose::Seeing), Some(glass));
    world.set_mask(Purpose::Seeing, 0b100);
    assert_eq!(from_above(&world, Purpose::Seeing), None);
    world.set_mask(Purpose::Seeing, 0b01);
    assert_eq!(from_above(&world, Purpose::Seeing), Some(floor));
    assert_eq!(from_above(&world, Purpose::Hearing), Some(glass));
    world.set_layers(glass, 0b11);
    assert_eq!(from_above(&world, Purpose::Seeing), Some(glass));

    world.move_to(glass, at(Vec3::Y * 2.0), 1.0);
    assert_eq!(from_above(&world, Purpose::Fixed), Some(glass));
    world.move_to(glass, at(Vec3::Y * 3.0), 1.0);
    assert_eq!(from_above(&world, Purpose::Fixed), Some(floor));
    world.set_fixed(glass, true);
    assert_eq!(from_above(&world, Purpose::Fixed), Some(glass));
}

#[test]
fn triangles_with_no_colour_block_neither_sight_nor_hearing() {
    let mut triangles = box_triangles(Vec3::ONE);
    for triangle in &mut triangles {
        triangle.colour = None;
    }
    let mut world = Collision::default();
    let clip = world.add(triangles);
    assert_eq!(from_above(&world, Purpose::Moving), Some(clip));
    assert_eq!(from_above(&world, Purpose::Seeing), None);
    assert_eq!(from_above(&world, Purpose::Hearing), None);
}

#[test]
fn a_disabled_surface_comes_back_and_a_removed_one_does_not() {
    let mut world = Collision::default();
    let cube = Instance::new(Shape::cuboid(Vec3::ONE));
    let first = world.insert(cube.clone());
    let snapshot = world.clone();
    world.set_enabled(first, false);
    world.move_to(first, at(Vec3::Y), 0.0);
    assert_eq!((from_above(&world, Purpose::Moving), world.placement(first)), (None, None));
    world.set_enabled(first, true);
    assert_eq!(
        (from_above(&world, Purpose::Moving), world.placement(first)),
        (Some(first), Some(at(Vec3::Y)))
    );

    world.remove(first);
    let second = world.insert(cube);
    assert_ne!(first, second);
    assert_eq!(first.0 as u32, second.0 as u32, "the slot is reused");
    for stale in [first, SurfaceId(7), SurfaceId(u64::MAX)] {
        world.move_to(stale, at(Vec3::X * 9.0), 1.0);
        world.set_scale(stale, Vec3::ZERO);
        world.set_layers(stale, 0);
        world.set_fixed(stale, false);
        world.set_enabled(stale, false);
        world.remove(stale);
        assert!(world.placement(stale).is_none() && world.instance(stale).is_none());
    }
    assert_eq!(from_above(&world, Purpose::Fixed), Some(second));
    assert_eq!(snapshot.placement(first), Some(Placement::default()));
}

#[test]
fn a_level_gives_each_mover_the_surface_after_its_index() {
    let level = Level::read(corpus::KEEP).unwrap();
    let world = Collision::new(&level);
    assert!(level.things.iter().any(|thing| thing.kind == Kind::Door));
    assert_eq!(Collision::thing_of(SurfaceId(0)), None);
    for (index, thing) in level.things.iter().enumerate() {
        let surface = Collision::surface_of(index);
        assert_eq!((surface, Collision::thing_of(surface)), (SurfaceId(index as u64 + 1), Some(index)));
        if thing.kind == Kind::Door {
            assert_eq!(world.placement(surface), Some(at(thing.stops[0])));
            assert!(!world.instance(surface).unwrap().is_fixed);
        } else if thing.kind == Kind::Key {
            assert_eq!(world.placement(surface), None);
        }
    }
}

#[test]
fn bad_input_meets_nothing_and_harms_nothing() {
    let mut world = Collision::default();
    let floor = world.insert(Instance { placement: at(Vec3::Y * -9.0), ..Instance::new(Shape::ball(1.0)) });
    let mut shapes = vec![
        Shape::mesh([]),
        Shape::mesh([Triangle::new([Vec3::ZERO, Vec3::X, Vec3::X * 2.0])]),
        Shape::convex_hull([]),
        Shape::convex_hull([Vec3::ONE; 5]),
        Shape::convex_hull([Vec3::ZERO, Vec3::ONE, Vec3::ONE * 2.0, Vec3::ONE * 3.0]),
        Shape::cuboid(Vec3::ZERO),
        Shape::ball(0.0),
        Shape::ball(-1.0),
        Shape::cylinder(0.0, 1.0),
    ];
    let bad_numbers = [f32::NAN, f32::INFINITY, f32::NEG_INFINITY, f32::MAX];
    for bad in bad_numbers {
        shapes.extend([
            Shape::cuboid(vec3(1.0, bad, 1.0)),
            Shape::capsule(1.0, bad),
            Shape::cylinder(bad, 1.0),
        ]);
        shapes.push(Shape::mesh([Triangle::new([Vec3::X, Vec3::Z, vec3(bad, 0.0, -1.0)])]));
    }
    for shape in shapes {
        assert!(shape.is_empty(), "{shape:?}");
        world.insert(Instance::new(shape));
    }
    assert_eq!(from_above(&world, Purpose::Moving), Some(floor));

    let cube = world.insert(Instance::new(Shape::cuboid(Vec3::ONE)));
    for bad in bad_numbers.into_iter().chain([0.0]) {
        world.set_scale(cube, vec3(1.0, bad, 1.0));
        assert_eq!(from_above(&world, Purpose::Moving), Some(floor));
        world.set_scale(cube, Vec3::ONE);
        world.move_to(cube, Placement { position: Vec3::ZERO, rotation: Quat::from_array([bad; 4]) }, 1.0);
        assert_eq!(from_above(&world, Purpose::Moving), Some(floor));
        world.move_to(cube, Placement::default(), bad);
    }
    let above = ray(Vec3::Y * 3.0);
    for bad in bad_numbers {
        world.move_to(cube, at(Vec3::X * bad), 1.0);
        assert_eq!(from_above(&world, Purpose::Moving), Some(floor));
        world.move_to(cube, Placement::default(), 1.0);
        let hit = world.cast(above, Vec3::NEG_Y, f32::INFINITY, moving()).unwrap();
        assert_eq!((hit.surface, hit.velocity), (cube, Vec3::ZERO));
        assert_eq!(world.cast(above, vec3(0.0, -1.0, bad), 9.0, moving()), None);
        assert_eq!(world.nearest(above.moved(Vec3::X * bad), 9.0, moving()), None);
        assert_eq!(world.nearest(Capsule { radius: bad, ..above }, 9.0, moving()), None);
    }
    assert_eq!(world.cast(above, Vec3::ZERO, 9.0, moving()), None);
    assert_eq!(world.nearest(above, f32::NAN, moving()), None);
}

#[test]
fn a_hull_holds_all_its_points_however_thin_or_repetitive_they_are() {
    let mut random = Rng::with_seed(2);
    for round in 0..3000 {
        let thickness = [1.0, 1e-2, 1e-4, 1e-6, 0.0][round % 5];
        let rotation = if random.bool() { Quat::IDENTITY } else { random_placement(&mut random).rotation };
        // Points of a coarse grid repeat, and share many lines and planes.
        let mut points = vec![Vec3::ZERO, rotation * Vec3::X, rotation * Vec3::Z];
        for _ in 0..random.usize(0..40) {
            points.push(rotation * (random_point(&mut random, 2.0).round() * vec3(1.0, thickness, 1.0)));
        }
        let world = world_of(Instance::new(Shape::convex_hull(points.iter().copied())));
        for &point in &points {
            assert!(world.nearest(ray(point), 1e-3, moving()).is_some(), "round {round}: {point}");
        }
        // Just beyond the farthest point in any direction is outside.
        let outward = rotation * random_direction(&mut random).with_y(0.0).normalize();
        let farthest = points.iter().max_by(|a, b| a.dot(outward).total_cmp(&b.dot(outward))).unwrap();
        let gap = world.nearest(ray(farthest + outward * 0.1), 1.0, moving()).unwrap().distance;
        assert!((gap - 0.1).abs() < 1e-3, "round {round}: {gap}");
        let centre = points.iter().sum::<Vec3>() / points.len() as f32;
        assert!(world.nearest(ray(centre), 1e-3, moving()).is_some(), "round {round}");
        assert!(!world.overlaps(ray(centre + rotation * Vec3::Y * (4.0 * thickness + 0.01)), moving()));
    }
}

#[test]
fn the_lowest_id_wins_a_tie_whatever_the_order_of_moves() {
    let cube = Shape::cuboid(Vec3::ONE);
    let mut world = Collision::default();
    let mut surfaces: Vec<SurfaceId> = (0..2000).map(|_| world.insert(Instance::new(cube.clone()))).collect();
    let lowest = surfaces[0];
    let mut random = Rng::with_seed(3);
    for _ in 0..5 {
        random.shuffle(&mut surfaces);
        for &surface in &surfaces {
            world.move_to(surface, random_placement(&mut random), 0.0);
            world.move_to(surface, Placement::default(), 0.0);
        }
        assert_eq!(from_above(&world, Purpose::Moving), Some(lowest));
        assert_eq!(world.nearest(ray(Vec3::Y), 1.0, moving()).unwrap().surface, lowest);
    }
}

fn random_point(random: &mut Rng, half_width: f32) -> Vec3 {
    (vec3(random.f32(), random.f32(), random.f32()) * 2.0 - 1.0) * half_width
}

/// A third of them lie along an axis, where ties and divisions by zero are.
fn random_direction(random: &mut Rng) -> Vec3 {
    if random.u8(0..3) == 0 {
        return [Vec3::X, Vec3::NEG_X, Vec3::Z, Vec3::NEG_Z][random.usize(0..4)];
    }
    random_point(random, 1.0).normalize()
}

fn random_placement(random: &mut Rng) -> Placement {
    if random.bool() {
        return at(random_point(random, 10.0).round());
    }
    let rotation = Quat::from_axis_angle(random_direction(random), random.f32() * TAU);
    Placement { position: random_point(random, 10.0), rotation }
}

fn random_scale(random: &mut Rng) -> Vec3 {
    let factors = random_point(random, 2.0);
    let uneven = factors + factors.signum() * 0.2;
    [Vec3::ONE, Vec3::splat(uneven.x), uneven][random.usize(0..3)]
}

/// What the plain scan knows of a surface.
struct Entry<'a> {
    surface: SurfaceId,
    instance: Instance,
    /// A mesh's triangles. Any other shape has none.
    triangles: &'a [Triangle],
    is_enabled: bool,
}

impl Entry<'_> {
    /// The distance of a cast, or with no direction the gap. A mesh is tried triangle by triangle, and any
    /// other shape in a world of its own.
    fn distance(&self, probe: Capsule, direction: Option<Vec3>) -> Option<f32> {
        if self.triangles.is_empty() {
            let alone = world_of(self.instance.clone());
            return ask(&alone, probe, direction, f32::INFINITY).map(|hit| hit.distance);
        }
        let Instance { placement, scale, .. } = self.instance;
        let to_local = placement.rotation.inverse();
        let local = Capsule { ends: probe.ends.map(|end| to_local * (end - placement.position)), ..probe };
        let distances = self.triangles.iter().filter_map(|triangle| {
            let corners = triangle.transformed(glam::Affine3A::from_scale(scale)).corners;
            let touch = match direction {
                Some(direction) => local.cast_at(corners, to_local * direction, f32::INFINITY)?,
                None => local.gap_to(corners),
            };
            Some(touch.distance)
        });
        distances.reduce(f32::min)
    }
}

fn ask(world: &Collision, probe: Capsule, direction: Option<Vec3>, reach: f32) -> Option<Hit> {
    match direction {
        Some(direction) => world.cast(probe, direction, reach, moving()),
        None => world.nearest(probe, reach, moving()),
    }
}

#[test]
fn the_trees_agree_with_a_plain_scan_through_adds_moves_and_removes() {
    let mut random = Rng::with_seed(4);
    let mut rubble = Vec::new();
    for _ in 0..80 {
        let centre = random_point(&mut random, 2.0);
        rubble.push(Triangle::new([(); 3].map(|()| centre + random_point(&mut random, 0.6))));
    }
    let slab = box_triangles(vec3(4.0, 1.0, 2.0));
    let shapes: [(Shape, &[Triangle]); 7] = [
        (Shape::mesh(rubble.clone()), &rubble),
        (Shape::mesh(slab.clone()), &slab),
        (Shape::mesh([slab[0]]), &slab[..1]),
        (Shape::cuboid(Vec3::splat(2.0)), &[]),
        (Shape::ball(1.0), &[]),
        (Shape::capsule(0.5, 3.0), &[]),
        (Shape::cylinder(1.0, 2.0), &[]),
    ];
    let mut world = Collision::default();
    let mut entries: Vec<Entry> = Vec::new();
    let mut hit_count = 0;
    const ROUNDS: usize = 6000;
    for round in 0..ROUNDS {
        // The world fills and empties by turns.
        let wanted_count = if round / 1000 % 2 == 0 { 100 } else { 1 };
        if entries.len() < wanted_count && (entries.is_empty() || random.bool()) {
            let (shape, triangles) = &shapes[random.usize(..shapes.len())];
            let placement = random_placement(&mut random);
            let instance = Instance { placement, ..scaled(shape.clone(), random_scale(&mut random)) };
            entries.push(Entry {
                surface: world.insert(instance.clone()),
                instance,
                triangles,
                is_enabled: true,
            });
        } else {
            change_one(&mut world, &mut entries, &mut random);
        }

        let start = random_point(&mut random, 11.0);
        let length = [0.0, 1.5][random.usize(0..2)];
        let ends = [start, start + random_direction(&mut random) * length];
        let probe = Capsule { ends, radius: [0.0, 0.3, 1.0][random.usize(0..3)] };
        let direction = random.bool().then(|| random_direction(&mut random));
        let reach = [0.0, 2.0, 30.0][random.usize(0..3)];
        let mut expected: Option<(f32, u64)> = None;
        for entry in entries.iter().filter(|entry| entry.is_enabled) {
            let Some(distance) = entry.distance(probe, direction) else { continue };
            let is_in_reach = if direction.is_some() { distance <= reach } else { distance < reach };
            if is_in_reach && expected.is_none_or(|best| (distance, entry.surface.0) < best) {
                expected = Some((distance, entry.surface.0));
            }
        }
        let hit = ask(&world, probe, direction, reach);
        assert_eq!(hit.map(|hit| (hit.distance, hit.surface.0)), expected, "round {round}");
        hit_count += usize::from(hit.is_some());
    }
    assert!((ROUNDS / 5..ROUNDS * 4 / 5).contains(&hit_count), "both hits and misses are tried: {hit_count}");
}

/// Removes, toggles, scales or moves one surface, in the world and in the scan's list alike.
fn change_one(world: &mut Collision, entries: &mut Vec<Entry>, random: &mut Rng) {
    let index = random.usize(..entries.len());
    let entry = &mut entries[index];
    match random.u8(0..6) {
        0 => world.remove(entries.swap_remove(index).surface),
        1 => {
            entry.is_enabled = !entry.is_enabled;
            world.set_enabled(entry.surface, entry.is_enabled);
        }
        2 => {
            entry.instance.scale = random_scale(random);
            world.set_scale(entry.surface, entry.instance.scale);
        }
        3 => {
            entry.instance.placement = random_placement(random);
            world.move_to(entry.surface, entry.instance.placement, 0.0);
        }
        _ => {
            entry.instance.placement.position += random_point(random, 0.3);
            world.move_to(entry.surface, entry.instance.placement, 0.1);
        }
    }
}
