//! A crawler's ball and legs, judged by parry's distances to the same triangles.

use glam::{Affine3A, Quat, Vec3, vec3};
use parry3d::{
    query::{PointQuery, Ray, RayCast},
    shape::TriMesh,
};
use setpiece::{
    crawler::{Crawler, CrawlerConfig, CrawlerInput, CrumbConfig, Crumbs, Event, Leg, Prey, Watcher},
    sketch::Sketch,
    world::Placement,
};
use setpiece_level::{Collision, Level, Triangle};

use crate::{
    scenes::{Faces, assert_near, assert_says, block, placed, room},
    trials::{STEP, mesh_of},
};

/// A crawler in a scene. Each step checks that it crosses nothing, and that its feet behave.
pub struct Den {
    pub config: CrawlerConfig,
    pub world: Collision,
    pub crumbs: Crumbs,
    pub crawler: Crawler,
    pub prey: Vec<Prey>,
    pub watchers: Vec<Watcher>,
    pub events: Vec<Event>,
    mesh: TriMesh,
}

impl Den {
    /// With a crawler on the plain chase.
    pub fn new(faces: &[Faces], start: [f32; 3]) -> Self {
        Self::of(CrawlerConfig::plain(), faces, start)
    }

    pub fn of(config: CrawlerConfig, faces: &[Faces], start: [f32; 3]) -> Self {
        config.check().unwrap();
        let world = Collision::new(&Level::new(faces.concat()));
        let crumbs = Crumbs::lay(&CrumbConfig::default(), &config, start.into(), &world);
        let crawler = Crawler::released(&config, start.into(), 1, &world).unwrap();
        Self {
            mesh: mesh_of(&faces.concat()),
            config,
            world,
            crumbs,
            crawler,
            prey: vec![],
            watchers: vec![],
            events: vec![],
        }
    }

    pub fn add(&mut self, faces: Faces) -> setpiece::world::SurfaceId {
        self.world.add(faces.into_iter().map(Triangle::new))
    }

    pub fn step_by(&mut self, seconds: f32) {
        let (input, was) = (CrawlerInput { crumbs: &self.crumbs, prey: &self.prey }, self.crawler.position());
        self.events.extend(self.crawler.step_watched(
            &self.config,
            &input,
            &self.watchers,
            seconds,
            &self.world,
            &mut Sketch::default(),
        ));
        let now = self.crawler.position();
        assert!(
            now == was || !self.mesh.intersects_local_ray(&Ray::new(was, now - was), 1.0),
            "it crossed at {now}"
        );
        for (foot, leg) in self.crawler.feet().iter().zip(&self.config.legs) {
            let stretch = foot.position.distance(now + self.crawler.rotation() * leg.hip);
            assert!(stretch <= leg.length, "a leg is stretched to {stretch} at {now}");
        }
    }

    pub fn run(&mut self, seconds: f32, mut watch: impl FnMut(&Crawler)) {
        for _ in 0..(seconds / STEP) as u32 {
            self.step_by(STEP);
            watch(&self.crawler);
        }
    }

    /// Lures it, and says whether it found a way.
    pub fn send(&mut self, to: [f32; 3], mut watch: impl FnMut(&Crawler)) -> bool {
        let first = self.events.len();
        assert!(self.crawler.lure(to.into()));
        for _ in 0..3600 {
            self.step_by(STEP);
            watch(&self.crawler);
            if let Some(end) =
                self.events[first..].iter().find(|event| matches!(event, Event::Arrived | Event::NoWay))
            {
                return *end == Event::Arrived && self.crawler.position().distance(to.into()) < 1.0;
            }
        }
        panic!("it is still at {} on its way to {to:?}", self.crawler.position())
    }

    pub fn count(&self, event: Event) -> usize {
        self.events.iter().filter(|&&other| other == event).count()
    }

    /// Metres from its centre to the scene.
    pub fn clearance(&self) -> f32 {
        self.mesh.distance_to_local_point(self.crawler.position(), false)
    }

    fn up(&self) -> Vec3 {
        self.crawler.rotation() * Vec3::Y
    }
}

/// A closed room with its ceiling at 3 m.
pub fn cell(x: f32, z: f32) -> Faces {
    [room(x, z), block([-0.2, 3.0, -0.2], [x + 0.2, 3.2, z + 0.2])].concat()
}

fn ground() -> Faces {
    block([-9.0, -1.0, -9.0], [9.0, 0.0, 9.0])
}

/// A twelve-sided pipe up from the origin.
fn pipe(radius: f32, length: f32) -> Faces {
    let at =
        |i: u8, y| Quat::from_rotation_y(f32::from(i) * std::f32::consts::TAU / 12.0) * vec3(radius, y, 0.0);
    let side =
        |i| [[at(i, 0.0), at(i + 1, 0.0), at(i, length)], [at(i + 1, 0.0), at(i + 1, length), at(i, length)]];
    (0..12).flat_map(side).collect()
}

#[test]
fn it_turns_its_underside_smoothly_from_floor_to_wall_to_ceiling() {
    let hall =
        [ground(), block([4.0, 0.0, -9.0], [5.0, 7.0, 9.0]), block([-9.0, 7.0, -9.0], [5.0, 8.0, 9.0])];
    let mut den = Den::new(&hall, [0.0; 3]);
    for (to, normal) in [([4.0, 3.5, 0.0], Vec3::NEG_X), ([-3.0, 6.6, 0.0], Vec3::NEG_Y), ([0.0; 3], Vec3::Y)]
    {
        let mut last = den.up();
        assert!(den.send(to, |crawler| {
            let up = crawler.rotation() * Vec3::Y;
            assert!(std::mem::replace(&mut last, up).angle_between(up) < 0.2);
        }));
        assert!(den.up().dot(normal) > 0.95, "its up is {} at {to:?}", den.up());
    }
    assert_eq!(den.count(Event::Fell), 0);
}

#[test]
fn crawler_keeps_its_grip_on_edges() {
    let leaning = Affine3A::from_translation(Vec3::X * 6.0) * Affine3A::from_rotation_z(1.0);
    let lying =
        Affine3A::from_translation(Vec3::Y * 5.0) * Affine3A::from_rotation_z(-std::f32::consts::FRAC_PI_2);
    let [a, b, c, d] = [[2.0, 0.0, -9.0], [2.0, 0.0, 9.0], [2.0, 5.0, 9.0], [2.0, 5.0, -9.0]].map(Vec3::from);
    let scenes = [
        (
            "overhang",
            [block([3.0, 0.0, -2.0], [4.0, 5.0, 2.0]), block([-1.0, 5.0, -6.0], [8.0, 5.3, 6.0])].concat(),
            [0.0, 5.3, 0.0],
        ),
        ("thin wall", block([2.0, 0.0, -9.0], [2.02, 5.0, 9.0]), [2.4, 4.0, 0.0]),
        ("sheet", vec![[a, b, c], [a, c, d]], [2.4, 4.0, 0.0]),
        ("acute corner", placed(&block([0.0, 0.0, -4.0], [0.1, 9.0, 4.0]), leaning), [0.5, 3.1, 0.0]),
        ("pillar", pipe(0.5, 7.0), [0.9, 6.0, 0.0]),
        ("pipes", [pipe(0.05, 5.0), placed(&pipe(0.05, 6.0), lying)].concat(), [5.5, 5.5, 0.0]),
    ];
    for (name, faces, to) in scenes {
        let mut den = Den::new(&[ground(), faces], [-3.0, 0.0, 1.0]);
        assert!(den.send(to, |_| {}), "{name}: it stopped at {}", den.crawler.position());
        assert!(den.send([-3.0, 0.0, 1.0], |_| {}), "{name}: it did not come back");
        den.run(60.0, |_| {});
        assert_eq!(den.count(Event::Fell), 0, "{name}");
    }
}

#[test]
fn it_goes_through_a_vent_little_wider_than_itself_and_not_through_a_narrower() {
    for (width, fits) in [(0.86, true), (0.92, true), (1.0, true), (1.2, true), (0.75, false)] {
        let (top, side) = (1.3 + width, 2.7 + width);
        let wall = |min: [f32; 2], max: [f32; 2]| block([5.0, min[0], min[1]], [7.0, max[0], max[1]]);
        let walls = [
            wall([0.0, 0.0], [1.3, 6.0]),
            wall([top, 0.0], [3.0, 6.0]),
            wall([1.3, 0.0], [top, 2.7]),
            wall([1.3, side], [top, 6.0]),
        ];
        let mut den = Den::new(&[cell(12.0, 6.0), walls.concat()], [1.0, 0.0, 1.0]);
        assert_eq!(den.send([11.0, 0.0, 5.0], |_| {}), fits, "{width} m");
    }
}

#[test]
fn with_nothing_in_reach_it_falls_and_grips_again() {
    let mut den = Den::new(&[ground()], [0.0, 12.0, 0.0]);
    den.run(0.5, |_| {});
    assert!(den.crawler.is_falling());
    assert_near(den.crawler.position().y, 12.0 - 20.0 * 0.5 * 0.5 / 2.0, 0.2);
    den.run(3.0, |_| {});
    assert_eq!([den.count(Event::Fell), den.count(Event::Gripped)], [1, 1]);
    assert_near(den.crawler.position().y, 0.62, 0.05);
}

#[test]
fn it_rides_a_surface_that_moves_and_turns_over() {
    let mut den = Den::new(&[ground()], [0.0, 20.0, 0.0]);
    let raft = den.add(block([-2.0, -0.2, -2.0], [2.0, 0.0, 2.0]));
    let at = |t: f32| Placement { position: vec3(4.0 * t, 19.4, 0.0), rotation: Quat::from_rotation_x(t) };
    for step in 0..200 {
        den.world.move_to(raft, at(step as f32 * STEP), STEP);
        den.step_by(STEP);
    }
    let last = at(199.0 * STEP);
    let local = |point: Vec3| last.rotation.inverse() * (point - last.position);
    assert!(local(den.crawler.position()).distance(Vec3::Y * 0.62) < 0.1);
    assert!(den.crawler.feet().iter().all(|foot| foot.is_planted() && local(foot.position).y.abs() < 0.01));
    assert!(den.up().y < -0.9 && den.count(Event::Fell) == 0);
}

fn ring(count: usize) -> Vec<Leg> {
    let way = |i| Quat::from_rotation_y(i as f32 * std::f32::consts::TAU / count as f32 + 0.3) * Vec3::Z;
    (0..count).map(|i| Leg { hip: way(i) * 0.25, foot: way(i) * 0.9, length: 1.7 }).collect()
}

#[test]
fn feet_take_turns_lift_in_an_arc_land_ahead_and_never_slide() {
    for count in [3, 4, 5, 6, 7, 8, 11] {
        let config = CrawlerConfig { legs: ring(count), chase_speed: 2.0, ..CrawlerConfig::default() };
        let mut den = Den::of(config, &[ground()], [-7.0, 0.0, 0.0]);
        den.step_by(STEP);
        let (mut last, mut highest, mut leads) = (den.crawler.feet().to_vec(), vec![0.0; count], vec![]);
        let legs = den.config.legs.clone();
        assert!(den.send([7.0, 0.0, 0.0], |crawler| {
            for (i, foot) in crawler.feet().iter().enumerate() {
                assert!(foot.is_planted() || crawler.feet()[(i + 1) % count].is_planted(), "{count} legs");
                highest[i] = foot.position.y.max(highest[i]);
                if foot.is_planted() && last[i].is_planted() {
                    assert_eq!(foot.position, last[i].position);
                } else if foot.is_planted() {
                    assert_near(foot.position.y, 0.0, 1e-3);
                    leads.push((foot.position - crawler.position() - crawler.rotation() * legs[i].foot).x);
                }
            }
            last = crawler.feet().to_vec();
        }));
        assert!(highest.iter().all(|&height| height > 0.2), "{highest:?}");
        assert!(leads.iter().sum::<f32>() / leads.len() as f32 > 0.15, "{count} legs land at {leads:?}");
    }
}

#[test]
fn feet_keep_up_at_speed() {
    let mut den = Den::new(&[block([-30.0, -1.0, -3.0], [30.0, 0.0, 3.0])], [-28.0, 0.0, 0.0]);
    for (speed, to) in [(4.6, 28.0), (13.8, -28.0)] {
        den.config.chase_speed = speed;
        let (mut fastest, mut planted, mut steps) = (0.0, 0, 0);
        assert!(den.send([to, 0.0, 0.0], |crawler| {
            fastest = crawler.velocity().length().max(fastest);
            planted += crawler.feet().iter().filter(|foot| foot.is_planted()).count();
            steps += 1;
        }));
        assert!(fastest > speed * 0.95 && planted >= 2 * steps, "{fastest} m/s on {planted}/{steps} feet");
    }
}

#[test]
fn planted_feet_are_on_surfaces_in_a_cluttered_room() {
    let mut den = Den::new(
        &[cell(8.0, 8.0), block([2.0, 0.0, 2.0], [3.0, 1.1, 5.0]), block([0.0, 2.2, 6.0], [8.0, 2.5, 6.2])],
        [6.0, 0.0, 2.0],
    );
    let mesh = den.mesh.clone();
    den.run(60.0, |crawler| {
        for foot in crawler.feet().iter().filter(|foot| foot.is_planted()) {
            assert!(mesh.distance_to_local_point(foot.position, false) < 0.005);
        }
    });
    assert!(den.count(Event::Footfall) > 300);
}

#[test]
fn a_journey_takes_as_long_at_any_frame_rate_and_odd_steps_do_no_harm() {
    for rate in [15.0_f32, 60.0, 240.0] {
        let mut den = Den::new(&[ground()], [-7.0, 0.0, 0.0]);
        [0.0, 1e-9, f32::NAN, -1.0].into_iter().for_each(|seconds| den.step_by(seconds));
        assert!(!den.crawler.lure(Vec3::NAN) && den.crawler.lure(vec3(7.0, 0.0, 0.0)));
        (0..2 * rate as u32).for_each(|_| den.step_by(rate.recip()));
        // It loses a tenth of a second in getting up to 4.6 m/s, and a little by the crumbs' zigzag.
        assert_near(den.crawler.position().x, -7.0 + 4.6 * 1.9, 0.9);
        [1e9, f32::INFINITY].into_iter().for_each(|seconds| den.step_by(seconds));
        assert_near(den.crawler.position().y, 0.62, 0.1);
    }
}

#[test]
fn a_leg_too_short_for_its_resting_place_is_named() {
    let legs = vec![Leg { hip: Vec3::ZERO, foot: Vec3::X, length: 1.0 }];
    assert_says(
        CrawlerConfig { legs, ..CrawlerConfig::default() }.check().unwrap_err(),
        &["legs.length", "1.17"],
    );
}
