use glam::{Vec2, Vec3, vec3};
use setpiece::automap::{Automap, Floor, Fog, FogConfig, Seen};

use crate::floors::{field, rectangle};

pub fn over(map: &Automap) -> Fog {
    Fog::new(map, FogConfig::default()).unwrap()
}

/// At 5 m/s and 60 frames a second.
pub fn walk(fog: &mut Fog, from: Vec3, to: Vec3) {
    let frames = (from.distance(to) * 12.0).ceil().max(1.0);
    (0..=frames as u32).for_each(|frame| _ = fog.step(from.lerp(to, frame as f32 / frames), 1.0 / 60.0));
}

fn changed_values(fog: &mut Fog) -> usize {
    let mut count = 0;
    fog.take_changes(|range, _| count += range.len());
    count
}

#[test]
fn both_edges_are_true_circles_on_one_huge_triangle() {
    let (mut fog, player) = (over(&field(40_000.0)), vec3(40.3, 0.0, -40.9));
    fog.step(player, 0.0);
    for degrees in 0..360 {
        let way = Vec2::from_angle((degrees as f32).to_radians());
        let seen = [4.75, 5.25, 24.75, 25.25].map(|metres| fog.at(player + vec3(way.x, 0.0, way.y) * metres));
        assert_eq!(seen, [Seen::Explored, Seen::Revealed, Seen::Revealed, Seen::Hidden], "at {degrees}°");
    }
}

#[test]
fn a_random_walk_clears_what_the_plain_method_clears() {
    let (mut fog, mut random) = (over(&field(40_000.0)), fastrand::Rng::with_seed(7));
    let mut point = |reach: f32| vec3(random.f32() - 0.5, 0.0, random.f32() - 0.5) * reach;
    let path: Vec<Vec3> = (0..6).map(|_| point(120.0)).collect();
    path.windows(2).for_each(|leg| walk(&mut fog, leg[0], leg[1]));
    for probe in (0..20_000).map(|_| point(198.0)) {
        let to_leg = |leg: &[Vec3]| {
            let share = (probe - leg[0]).dot(leg[1] - leg[0]) / leg[0].distance_squared(leg[1]);
            leg[0].lerp(leg[1], share.clamp(0.0, 1.0)).distance(probe)
        };
        let distance = path.windows(2).map(to_leg).fold(f32::MAX, f32::min);
        let plain = |distance: f32| match distance {
            ..=5.0 => Seen::Explored,
            ..=25.0 => Seen::Revealed,
            _ => Seen::Hidden,
        };
        assert!((plain(distance + 0.75)..=plain(distance - 0.75)).contains(&fog.at(probe)), "{distance} m");
    }
}

#[test]
fn exploring_stays_on_its_storey() {
    let map = Automap::new([0.0, 3.0].map(|y| rectangle([-10.0; 2], [10.0; 2], y)).to_vec());
    for height in [0.0, 1.7] {
        let mut fog = over(&map);
        walk(&mut fog, vec3(-5.0, height, 0.0), vec3(5.0, height, 0.0));
        assert_eq!([0.0, 3.0].map(|y| fog.at(Vec3::Y * y)), [Seen::Explored, Seen::Revealed]);
    }
}

#[test]
fn exploring_stops_at_a_thin_wall_and_revealing_does_not() {
    let rooms = [[-10.0, -0.05], [0.05, 10.0]].map(|[x0, x1]| rectangle([x0, -10.0], [x1, 10.0], 0.0));
    let mut fog = over(&Automap::new(rooms.to_vec()));
    walk(&mut fog, vec3(-0.3, 1.6, -3.0), vec3(-0.3, 1.6, 3.0));
    assert_eq!([-0.1, 0.1].map(|x| fog.at(Vec3::X * x)), [Seen::Explored, Seen::Revealed]);
}

#[test]
fn fast_movement_leaves_no_gaps() {
    let mut fog = over(&field(40_000.0));
    [-60.0, -30.0, 0.0, 30.0].into_iter().for_each(|x| _ = fog.step(Vec3::X * x, 0.25));
    assert!((-60..30).all(|x| fog.at(vec3(x as f32, 0.0, 4.5)) == Seen::Explored));
}

#[test]
fn a_teleport_leaves_no_trail() {
    let mut fog = over(&field(40_000.0));
    [-60.0, 60.0].into_iter().for_each(|x| _ = fog.step(Vec3::X * x, 1.0 / 60.0));
    assert_eq!([0.0, 60.0].map(|x| fog.at(Vec3::X * x)), [Seen::Hidden, Seen::Explored]);
    fog.teleport();
    fog.step(Vec3::X * 40.0, 10.0);
    assert_eq!(fog.at(Vec3::X * 50.0), Seen::Revealed);
}

#[test]
fn standing_still_changes_nothing_and_a_step_changes_little() {
    let mut fog = over(&field(100_000.0));
    fog.step(Vec3::ZERO, 0.0);
    assert!(changed_values(&mut fog) > 0);
    walk(&mut fog, Vec3::ZERO, Vec3::ZERO);
    assert_eq!(changed_values(&mut fog), 0);
    fog.step(Vec3::X * 0.3, 0.06);
    assert!((1..fog.values().len() / 40).contains(&changed_values(&mut fog)));
}

#[test]
fn the_changes_alone_keep_a_copy_up_to_date() {
    let mut fog = over(&field(10_000.0));
    let mut copy = fog.values().to_vec();
    for step in 0..40 {
        fog.step(vec3(step as f32 - 20.0, 0.0, (step as f32).sin() * 3.0), 0.1);
        fog.take_changes(|range, values| copy[range].copy_from_slice(values));
        assert!(copy == fog.values(), "after step {step}");
    }
}

#[test]
fn a_position_that_is_not_a_place_changes_nothing() {
    let mut fog = over(&field(100.0));
    [Vec3::NAN, Vec3::INFINITY, Vec3::MAX, Vec3::MIN].into_iter().for_each(|place| _ = fog.step(place, 1.0));
    assert_eq!(fog.at(Vec3::ZERO), Seen::Hidden);
}

#[test]
fn a_bad_config_names_its_field() {
    let config = FogConfig { explore_radius: f32::NAN, ..FogConfig::default() };
    assert_eq!(Fog::new(&field(1.0), config).unwrap_err().field, "explore_radius");
}

#[test]
fn a_vast_floor_or_a_vast_sliver_is_refused() {
    for (far, wide) in [(1.0e4, 1.0e4), (9.0e5, 0.0)] {
        let floor = Floor::new(vec![Vec3::ZERO, Vec3::Z * wide, Vec3::X * far], vec![[0, 1, 2]; 5]);
        let refusal = Fog::new(&Automap::new(vec![floor]), FogConfig::default()).err().unwrap();
        assert_eq!(refusal.field, "map's area");
    }
}
