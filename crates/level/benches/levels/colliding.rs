//! The cost of a query and of a move as the number of instances grows, beside a scan of their boxes.

use std::hint::black_box;

use glam::{Quat, Vec3, vec3};
use setpiece::world::{Capsule, Placement, Purpose, SurfaceId, World};
use setpiece_level::{Bounds, Collision, Instance, Shape, Triangle};

use crate::{best_of_five, blocks::block};

const COUNTS: [usize; 3] = [100, 10_000, 100_000];
/// Square metres of ground for each instance, so that every world is as crowded as the others.
const AREA_EACH: f32 = 16.0;
/// Metres from a prop's origin within which all of it lies.
const PROP_RADIUS: f32 = 1.8;
const REPEATS: usize = 2000;
const TICK: f32 = 1.0 / 64.0;

const ROWS: [&str; 7] = [
    "a scan of every instance's box",
    "a capsule cast of 2 m",
    "the nearest surface within 0.5 m",
    "a move to the same place",
    "a move of 5 cm",
    "a move to anywhere",
    "a removal and an insertion",
];

pub fn run() {
    let columns = COUNTS.map(measure);
    print!("\n{:<44}", "Colliding: µs among this many instances");
    for count in COUNTS {
        print!("{count:>10}");
    }
    println!();
    for (row, name) in ROWS.iter().enumerate() {
        print!("{name:<44}");
        for column in &columns {
            print!("{:>10.3}", column[row]);
        }
        println!();
    }
}

/// The microseconds that each of `ROWS` takes, on one floor that is strewn with props.
fn measure(count: usize) -> [f32; ROWS.len()] {
    let mut random = fastrand::Rng::with_seed(1);
    let width = (count as f32 * AREA_EACH).sqrt();
    let anywhere = |random: &mut fastrand::Rng| vec3(random.f32() * width, 0.5, random.f32() * width);
    let shapes = [
        Shape::cuboid(Vec3::ONE),
        Shape::ball(0.5),
        Shape::cylinder(0.5, 1.0),
        Shape::mesh(block([-0.5; 3], [0.5; 3]).into_iter().map(Triangle::new)),
    ];
    let mut world = Collision::default();
    world.add(block([0.0, -1.0, 0.0], [width, 0.0, width]).into_iter().map(Triangle::new));
    let mut props: Vec<(SurfaceId, Instance)> = Vec::new();
    for index in 1..count {
        let instance = Instance {
            placement: Placement {
                position: anywhere(&mut random),
                rotation: Quat::from_rotation_y(random.f32()),
            },
            scale: Vec3::splat(1.0 + random.f32()),
            is_fixed: false,
            ..Instance::new(shapes[index % shapes.len()].clone())
        };
        props.push((world.insert(instance.clone()), instance));
    }
    let places: Vec<Vec3> = (0..REPEATS).map(|_| anywhere(&mut random)).collect();
    let body = |repeat: usize| Capsule::upright(places[repeat].with_y(0.02), 0.3, 1.8);
    let around = |centre: Vec3| Bounds { min: centre - PROP_RADIUS, max: centre + PROP_RADIUS };
    let boxes: Vec<Bounds> = props.iter().map(|(_, prop)| around(prop.placement.position)).collect();
    let prop_count = props.len();

    let scan =
        microseconds(|repeat| boxes.iter().filter(|prop| prop.overlaps(&around(places[repeat]))).count());
    let cast = microseconds(|repeat| world.cast(body(repeat), Vec3::X, 2.0, Purpose::Moving.into()));
    let nearest = microseconds(|repeat| world.nearest(body(repeat), 0.5, Purpose::Moving.into()));
    let stay = microseconds(|repeat| {
        let (surface, prop) = &props[repeat % prop_count];
        world.move_to(*surface, prop.placement, TICK);
    });
    let slide = microseconds(|repeat| {
        let (surface, prop) = &mut props[repeat % prop_count];
        prop.placement.position.x += 0.05;
        world.move_to(*surface, prop.placement, TICK);
    });
    let teleport = microseconds(|repeat| {
        let (surface, prop) = &mut props[repeat % prop_count];
        prop.placement.position = anywhere(&mut random);
        world.move_to(*surface, prop.placement, 0.0);
    });
    let replace = microseconds(|repeat| {
        let (surface, prop) = &mut props[repeat % prop_count];
        world.remove(*surface);
        *surface = world.insert(prop.clone());
    });
    [scan, cast, nearest, stay, slide, teleport, replace]
}

fn microseconds<T>(mut work: impl FnMut(usize) -> T) -> f32 {
    let milliseconds = best_of_five(|| {
        for repeat in 0..REPEATS {
            black_box(work(repeat));
        }
    });
    milliseconds * 1.0e3 / REPEATS as f32
}
