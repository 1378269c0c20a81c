//! A vault under way.

use glam::{Vec3, vec3};
use setpiece::{
    curves::yaw_of,
    sketch::Sketch,
    vault::{Approach, Finish, Pose, Style, Vaulting},
    world::Placement,
};
use setpiece_level::{Collision, Triangle};

use crate::{
    character::TICK,
    scenes::{assert_near, block, on_the_ground},
    vault_sensor::{FEET, wall},
};

fn begin(style: &Style, feet: Vec3, velocity: Vec3, world: &Collision) -> Vaulting {
    let approach = Approach {
        feet,
        facing: yaw_of(Vec3::X) + 0.5,
        direction: velocity,
        velocity,
        ..Approach::default()
    };
    Vaulting::begin(style, &approach, world, &mut Sketch::default()).unwrap()
}

fn play(style: &Style, feet: Vec3, velocity: Vec3, world: &Collision) -> (Vec<Pose>, Finish) {
    let (mut vaulting, mut poses) = (begin(style, feet, velocity, world), Vec::new());
    loop {
        poses.push(vaulting.pose(style));
        if let Some(finish) = vaulting.step(style, TICK, world) {
            return (poses, finish);
        }
    }
}

#[test]
fn a_standing_vault_goes_smoothly_from_the_feet_to_the_landing_at_any_size() {
    for (height, thickness, feet) in
        [(0.5, 0.05, FEET), (1.3, 0.8, Vec3::X * -0.31), (1.0, 0.4, Vec3::X * -0.85)]
    {
        let (poses, finish) =
            play(&Style::default(), feet, Vec3::ZERO, &on_the_ground(&[wall(height, thickness)]));
        let (first, last) = (poses[0], poses[poses.len() - 1]);
        assert!(first.root.distance(feet) < 1e-4 && last.root.distance(finish.feet) < 0.02);
        assert_near(first.facing, yaw_of(Vec3::X) + 0.5, 1e-4);
        assert_near(poses[13].facing, yaw_of(Vec3::X), 1e-4);
        assert_near(finish.feet.x, thickness + 0.6, 1e-3);
        assert_eq!((finish.velocity, first.hand_weight, last.hand_weight), (Vec3::ZERO, 0.0, 0.0));
        assert!(poses.iter().any(|pose| pose.hand_weight == 1.0));
        for pair in poses.windows(2) {
            assert!(
                pair[1].root.x >= pair[0].root.x - 1e-4 && pair[1].eyes.distance(pair[0].eyes) < 0.12,
                "{pair:?}"
            );
        }
    }
}

#[test]
fn a_running_vault_keeps_its_speed() {
    let (poses, finish) =
        play(&Style::default(), Vec3::X * -1.5, Vec3::X * 5.5, &on_the_ground(&[wall(1.0, 0.3)]));
    poses.windows(2).for_each(|pair| assert_near((pair[1].root.x - pair[0].root.x) / TICK, 5.5, 0.4));
    assert!(finish.velocity.distance(Vec3::X * 5.5) < 1e-3);
}

#[test]
fn a_single_clip_is_played_a_quarter_faster_at_a_run() {
    let (mut style, world) = (Style::default(), on_the_ground(&[wall(1.0, 0.3)]));
    style.clips.truncate(1);
    let [standing, running] =
        [0.0, 5.5].map(|speed| play(&style, FEET, Vec3::X * speed, &world).0.len() as f32);
    assert_near(standing / running, 1.25, 0.03);
}

#[test]
fn a_vault_rides_with_its_obstacle() {
    let (style, mut boat) = (Style::default(), Collision::default());
    let hull = boat.add(
        [block([-5.0, -1.0, -5.0], [5.0, 0.0, 5.0]), wall(1.0, 0.2)].concat().into_iter().map(Triangle::new),
    );
    let (mut vaulting, mut placement) = (begin(&style, FEET, Vec3::ZERO, &boat), Placement::default());
    let finish = std::iter::repeat_with(|| {
        placement.position += vec3(9.0, 1.0, 3.0) * TICK;
        boat.move_to(hull, placement, TICK);
        vaulting.step(&style, TICK, &boat)
    });
    let feet = finish.flatten().next().unwrap().feet;
    assert!((feet - placement.position).with_z(0.0).distance(Vec3::X * 0.8) < 1e-3);
}

#[test]
fn a_door_that_shuts_in_the_way_cuts_a_vault_short() {
    let (style, mut world) = (Style::default(), on_the_ground(&[wall(1.0, 0.2)]));
    let mut vaulting = begin(&style, FEET, Vec3::ZERO, &world);
    world.add(block([0.5, 0.0, -9.0], [0.52, 4.0, 9.0]).into_iter().map(Triangle::new));
    let finish = (0..99).find_map(|_| vaulting.step(&style, TICK, &world)).unwrap();
    assert!(finish.was_blocked && finish.feet.x < 0.3 && finish.feet.y > 0.99, "{finish:?}");
}
