//! How a crawler stalks, leaps, pounces, hears and minds doors.

use glam::{Quat, Vec3, vec3};
use setpiece::{
    crawler::{CrawlerConfig, Event, Mood, Noise, Posture, Prey, Watcher},
    world::{Capsule, SurfaceId},
};

use crate::{
    crawler_body::{Den, cell},
    crawler_mind::circuit,
    scenes::{Faces, assert_near, assert_says, block},
    trials::STEP,
};

const PLAYER: SurfaceId = SurfaceId(999);
const RATES: [f32; 3] = [30.0, 60.0, 240.0];
/// Metres a second at which the default character walks.
const WALK: f32 = 2.6;

/// A closed room from the origin to a corner.
fn hall(x: f32, y: f32, z: f32) -> Faces {
    [
        block([-1.0, -1.0, -1.0], [x + 1.0, 0.0, z + 1.0]),
        block([-1.0, y, -1.0], [x + 1.0, y + 1.0, z + 1.0]),
        block([-1.0, 0.0, -1.0], [0.0, y, z + 1.0]),
        block([x, 0.0, -1.0], [x + 1.0, y, z + 1.0]),
        block([0.0, 0.0, -1.0], [x, y, 0.0]),
        block([0.0, 0.0, z], [x, y, z + 1.0]),
    ]
    .concat()
}

/// Two slabs 6 m square, with a gap across x = 0. The second is higher by `rise`.
pub fn islands(gap: f32, rise: f32) -> [Faces; 2] {
    let edge = gap / 2.0;
    [
        block([-edge - 6.0, -0.5, -3.0], [-edge, 0.0, 3.0]),
        block([edge, rise - 0.5, -3.0], [edge + 6.0, rise, 3.0]),
    ]
}

impl Den {
    fn put_player(&mut self, feet: Vec3, looking: Vec3) {
        self.prey = vec![Prey { shape: Capsule::upright(feet, 0.3, 1.8), id: PLAYER }];
        self.watchers =
            vec![Watcher { eye: feet + Vec3::Y * 1.65, direction: looking.normalize(), id: PLAYER }];
    }

    /// Steps until an event, and gives the seconds that it took.
    #[track_caller]
    fn until(&mut self, event: Event, within: f32, rate: f32, mut each_step: impl FnMut(&mut Self)) -> f32 {
        let before = self.count(event);
        for step in 1..=(within * rate) as u32 {
            each_step(self);
            self.step_by(rate.recip());
            if self.count(event) > before {
                return step as f32 / rate;
            }
        }
        panic!("no {event:?} in {within} s: it is at {}, after {:?}", self.crawler.position(), self.story());
    }

    fn story(&self) -> Vec<Event> {
        self.events.iter().copied().filter(|&event| event != Event::Footfall).collect()
    }

    /// Adds a surface that crumbs take no notice of.
    fn add_door(&mut self, faces: Faces) -> SurfaceId {
        let door = self.add(faces);
        self.world.set_fixed(door, false);
        door
    }
}

/// A crawler that has just seen a player, 13 m along a hall 5 m high. The player looks along `looking`.
fn sighting(config: CrawlerConfig, looking: Vec3) -> (Den, Vec3) {
    let feet = vec3(16.0, 0.0, 5.0);
    let mut den = Den::of(config, &[hall(22.0, 5.0, 10.0)], [2.0, 0.0, 5.0]);
    den.put_player(feet, looking);
    den.crawler.lure(feet);
    den.until(Event::Spotted(PLAYER), 2.0, 60.0, |_| {});
    (den, feet)
}

#[test]
fn it_stalks_off_the_floor_and_pounces_where_the_plain_chase_runs_along_it() {
    let share_on_the_floor = |config: CrawlerConfig| {
        let (mut den, feet) = sighting(config, Vec3::X);
        let (mut on_the_floor, mut steps) = (0, 0);
        den.until(Event::Caught(PLAYER), 20.0, 60.0, |den| {
            if den.crawler.position().distance(feet) > 5.5 {
                steps += 1;
                on_the_floor += u32::from((den.crawler.rotation() * Vec3::Y).y > 0.7);
            }
        });
        (on_the_floor as f32 / steps as f32, den.story())
    };
    let (share, story) = share_on_the_floor(CrawlerConfig::plain());
    assert_eq!((share, story), (1.0, vec![Event::Spotted(PLAYER), Event::Caught(PLAYER)]));
    let (share, mut story) = share_on_the_floor(CrawlerConfig::default());
    assert!(share < 0.5, "{share} of its stalk is on the floor");
    story.retain(|event| !matches!(event, Event::Leapt | Event::Landed));
    let expected =
        [Event::Spotted, Event::Stalked, Event::Charged, Event::Reared, Event::Pounced, Event::Caught];
    assert_eq!(story, expected.map(|event| event(PLAYER)));
}

#[test]
fn it_stalks_along_the_side_that_the_player_is_not_looking_at() {
    for side in [-1.0, 1.0] {
        // The view takes in one half of the hall, and stops just short of the crawler.
        let (mut den, feet) = sighting(CrawlerConfig::default(), vec3(-1.0, 0.0, side * 0.9));
        let mut places = Vec::new();
        den.until(Event::Reared(PLAYER), 20.0, 60.0, |den| places.push(den.crawler.position()));
        let mean = places.iter().map(|place| place.z - feet.z).sum::<f32>() / places.len() as f32;
        assert!(mean * side < 0.0 && den.count(Event::Froze(PLAYER)) == 0, "{mean}: {:?}", den.story());
    }
}

#[test]
fn it_freezes_while_it_is_watched_from_afar_and_closes_in_when_it_is_not() {
    for rate in RATES {
        let (mut den, feet) = sighting(CrawlerConfig::default(), Vec3::X);
        let stare = |den: &mut Den| den.put_player(feet, den.crawler.position() - den.watchers[0].eye);
        for _ in 0..2 {
            den.until(Event::Froze(PLAYER), 0.1, rate, stare);
            // It finishes any leap that it has begun.
            (0..rate as u32).for_each(|_| {
                stare(&mut den);
                den.step_by(rate.recip());
            });
            let frozen_at = den.crawler.position();
            (0..3 * rate as u32).for_each(|_| den.step_by(rate.recip()));
            assert_eq!(den.crawler.posture(), Posture::Freeze);
            assert!(den.crawler.position().distance(frozen_at) < 0.01 && den.crawler.carriage().rise < -0.1);

            den.put_player(feet, Vec3::X);
            assert_near(den.until(Event::Stalked(PLAYER), 1.0, rate, |_| {}), 0.2, 0.1);
            (0..rate as u32).for_each(|_| den.step_by(rate.recip()));
            assert!(den.crawler.position().distance(frozen_at) > 1.0, "at {rate} Hz: {:?}", den.story());
        }
        den.until(Event::Caught(PLAYER), 15.0, rate, |_| {});
    }
}

#[test]
fn a_stare_holds_it_only_for_its_patience_and_not_through_a_wall() {
    let (mut den, _) = sighting(CrawlerConfig::default(), Vec3::NEG_X);
    den.until(Event::Froze(PLAYER), 0.1, 60.0, |_| {});
    assert_near(den.until(Event::Charged(PLAYER), 20.0, 60.0, |_| {}), 8.0, 0.1);
    den.until(Event::Caught(PLAYER), 5.0, 60.0, |_| {});
    assert_eq!(den.count(Event::Froze(PLAYER)), 1);

    let (mut den, _) = sighting(CrawlerConfig::default(), Vec3::X);
    den.watchers.push(Watcher { eye: vec3(25.0, 1.0, 5.0), direction: Vec3::NEG_X, id: SurfaceId(998) });
    den.until(Event::Caught(PLAYER), 20.0, 60.0, |_| {});
    assert_eq!(den.count(Event::Froze(PLAYER)), 0);
}

#[test]
fn it_leaps_gaps_within_its_range_both_ways_and_no_others() {
    for (gap, rise) in [(3.0, 0.0), (4.0, 0.0), (5.5, 0.0), (3.5, 2.0), (4.0, -3.0), (8.0, 0.0), (6.0, 6.0)] {
        let (here, there) = ([-gap / 2.0 - 3.0, 0.0, 0.0], [gap / 2.0 + 3.0, rise, 0.0]);
        let mut den = Den::of(CrawlerConfig::default(), &islands(gap, rise), here);
        // Its centre may hang 0.62 m out from either side, and goes 6 m.
        let is_in_range = f32::hypot(gap, (rise.abs() - 0.5).max(0.0)) < 6.0 + 2.0 * 0.62;
        assert_eq!(den.send(there, |_| {}), is_in_range, "{gap} m across and {rise} m up");
        assert!(den.send(here, |_| {}), "{gap} m across and {rise} m up: it did not come back");
        let leaps = if is_in_range { 2 } else { 0 };
        assert_eq!(
            [Event::Leapt, Event::Landed, Event::Fell].map(|event| den.count(event)),
            [leaps, leaps, 0]
        );
        assert!(
            !Den::new(&islands(gap, rise), here).send(there, |_| {}),
            "the plain crawler crossed {gap} m"
        );
    }
}

#[test]
fn a_leap_has_its_crouch_and_its_speed_at_any_frame_rate() {
    for rate in RATES {
        let mut den = Den::of(CrawlerConfig::default(), &islands(5.0, 0.0), [-5.0, 0.0, 0.0]);
        den.crawler.lure(vec3(5.0, 0.0, 0.0));
        let mut crouched = 0.0;
        den.until(Event::Leapt, 5.0, rate, |den| {
            if den.crawler.posture() == Posture::Crouch {
                crouched += rate.recip();
            }
        });
        let takeoff = den.crawler.position();
        let seconds = den.until(Event::Landed, 2.0, rate, |den| {
            assert!(den.crawler.posture() == Posture::Leap && !den.crawler.is_falling());
            assert!(den.crawler.feet().iter().all(|foot| !foot.is_planted()));
        });
        assert_near(crouched, 0.25, 1.1 / rate);
        assert_near(seconds, den.crawler.position().distance(takeoff) / 9.0, 2.1 / rate);
    }
}

#[test]
fn it_leaps_through_seeded_clutter_and_never_touches_it() {
    let mut leaps = 0;
    for seed in 0..12 {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut faces = islands(6.5, 0.0).to_vec();
        // It is all in the middle of the gap, too far from either side to be crawled to.
        for _ in 0..5 {
            let corner = vec3(random.f32() * 0.6 - 0.3, random.f32() * 4.0 - 1.0, random.f32() * 6.0 - 3.0);
            let size = vec3(0.02, random.f32(), random.f32() * 2.0) + 0.02;
            faces.push(block(corner.to_array(), (corner + size).to_array()));
        }
        let mut den = Den::of(CrawlerConfig::default(), &faces, [-6.0, 0.0, 0.0]);
        // A player on the far side has it pounce as well.
        den.crawler.lure(vec3(6.0, 0.0, 0.0));
        for step in 0..1800 {
            if step == 1200 {
                den.put_player(vec3(4.0, 0.0, 1.0), Vec3::X);
            }
            den.step_by(STEP);
            assert!(
                den.clearance() > 0.4 - 0.005,
                "seed {seed}: it is in something at {}",
                den.crawler.position()
            );
        }
        assert_eq!(den.count(Event::Arrived), 1, "seed {seed}");
        leaps += den.count(Event::Leapt);
    }
    assert!(leaps >= 12, "{leaps}");
}

#[test]
fn a_door_that_shuts_across_a_leap_calls_it_off_or_stops_it() {
    for posture in [Posture::Crawl, Posture::Crouch, Posture::Leap] {
        let mut den = Den::of(CrawlerConfig::default(), &islands(5.0, 0.0), [-5.0, 0.0, 0.0]);
        den.crawler.lure(vec3(5.0, 0.0, 0.0));
        for _ in 0..300 {
            if den.crawler.posture() != posture {
                den.step_by(STEP);
            }
        }
        den.add_door(block([0.5, -30.0, -30.0], [0.51, 30.0, 30.0]));
        den.run(8.0, |crawler| assert!(crawler.position().x < 0.5 - 0.39, "{posture:?}"));
        assert_eq!(den.count(Event::Leapt), usize::from(posture == Posture::Leap));
        assert_eq!(den.count(Event::Arrived), 0);
    }
}

/// Whether a pounce catches a player who has one velocity until a moment after the crawler rears, and then another.
fn pounce_catches(distance: f32, rate: f32, before: Vec3, after: Vec3) -> bool {
    /// Seconds that a person takes to react.
    const REACTION: f32 = 0.3;
    let mut config = CrawlerConfig::default();
    config.stalk.enabled = false;
    config.pounce.range = distance;
    let mut den = Den::of(config, &[block([-12.0, -1.0, -12.0], [12.0, 0.0, 12.0])], [-8.0, 0.0, 0.0]);
    let mut feet = vec3(-1.0, 0.0, 0.0);
    den.crawler.lure(feet);
    den.until(Event::Reared(PLAYER), 6.0, rate, |den| {
        feet += before / rate;
        den.put_player(feet, Vec3::X);
    });
    let reared_at = den.crawler.position();
    let mut seconds = 0.0;
    let mut walk = |den: &mut Den| {
        seconds += rate.recip();
        feet += if seconds < REACTION { before } else { after } / rate;
        den.put_player(feet, Vec3::X);
    };
    let rearing = den.until(Event::Pounced(PLAYER), 2.0, rate, |den| {
        assert!(den.crawler.posture() == Posture::Rear && den.crawler.position().distance(reared_at) < 0.01);
        walk(den);
    });
    assert_near(rearing, 0.7, 1.1 / rate);
    for _ in 0..rate as u32 {
        walk(&mut den);
        den.step_by(rate.recip());
    }
    assert_eq!(den.count(Event::Caught(PLAYER)) + den.count(Event::Missed(PLAYER)), 1, "{:?}", den.story());
    if den.count(Event::Missed(PLAYER)) == 1 {
        assert_eq!(den.crawler.posture(), Posture::Recover);
    }
    den.count(Event::Caught(PLAYER)) == 1
}

#[test]
fn a_player_who_steps_aside_dodges_a_pounce_and_one_who_stands_or_carries_on_is_caught() {
    for rate in RATES {
        for distance in [3.0, 4.0, 5.0] {
            let catches = |before, after| pounce_catches(distance, rate, before, after);
            let case = format!("from {distance} m at {rate} Hz");
            assert!(catches(Vec3::ZERO, Vec3::ZERO), "standing, {case}");
            for degrees in [60.0_f32, 90.0, -90.0, -60.0] {
                let aside = Quat::from_rotation_y(degrees.to_radians()) * Vec3::X * WALK;
                assert!(!catches(Vec3::ZERO, aside), "stepping {degrees}° aside, {case}");
            }
            let across = Vec3::Z * WALK / 2.0;
            assert!(catches(across, across), "carrying on, {case}");
            assert!(!catches(across, Vec3::NEG_Z * 2.0 * WALK), "running back, {case}");
        }
    }
}

#[test]
fn it_does_not_pounce_through_bars() {
    let mut faces = vec![cell(12.0, 4.0)];
    faces.extend(
        (0..8).map(|bar| bar as f32 * 0.5 + 0.2).map(|z| block([6.0, 0.0, z], [6.05, 3.0, z + 0.05])),
    );
    let mut den = Den::of(CrawlerConfig::default(), &faces, [2.0, 0.0, 2.0]);
    den.put_player(vec3(8.0, 0.0, 2.0), Vec3::X);
    den.crawler.lure(vec3(5.0, 0.0, 2.0));
    den.run(10.0, |_| {});
    assert!(den.count(Event::Spotted(PLAYER)) > 0);
    assert_eq!([Event::Reared, Event::Caught].map(|event| den.count(event(PLAYER))), [0, 0]);
}

#[test]
fn it_hears_a_noise_within_its_range_and_half_as_far_through_a_wall() {
    let start = [1.5, 0.0, 8.0];
    let (open, walled) = (vec3(1.5, 0.62, 14.0), vec3(14.5, 0.62, 8.0));
    let mut den = Den::of(CrawlerConfig::default(), &circuit(), start);
    let roamer = den.crawler.clone();
    let cases = [
        (open, 6.2, true),
        (open, 5.8, false),
        (walled, 26.5, true),
        (walled, 25.5, false),
        (Vec3::NAN, 9.0, false),
    ];
    for (position, range, is_heard) in cases {
        den.crawler = roamer.clone();
        den.events.clear();
        // Faint noises do not crowd it out.
        for index in 0..20 {
            let range = if index == 10 { range } else { 0.1 };
            den.crawler.hear(Noise { position, range, source: None });
        }
        den.step_by(STEP);
        assert_eq!(den.count(Event::Heard), usize::from(is_heard), "{range} m at {position}");
        if is_heard {
            assert_eq!((den.crawler.mood(), den.crawler.interest()), (Mood::Investigate, Some(position)));
            den.run(0.5, |crawler| {
                assert!(crawler.posture() == Posture::Listen && crawler.velocity().length() < 0.1);
            });
            let mut nearest = f32::MAX;
            den.run(9.0, |crawler| nearest = nearest.min(crawler.position().distance(position)));
            assert!(nearest < 1.0, "{nearest}");
        }
    }
    let mut deaf = Den::new(&circuit(), start);
    deaf.crawler.hear(Noise { position: open, range: 100.0, source: None });
    deaf.step_by(STEP);
    assert_eq!(deaf.crawler.mood(), Mood::Roam);
}

#[test]
fn footsteps_draw_it_on_without_stopping_it_at_each() {
    let mut den = Den::of(CrawlerConfig::default(), &circuit(), [1.5, 0.0, 1.5]);
    let position = vec3(1.5, 0.0, 14.5);
    for _ in 0..12 {
        den.crawler.hear(Noise { position, range: 30.0, source: None });
        den.run(0.3, |_| {});
    }
    // It listens for 0.6 s, and has 3 s left at 4.6 m/s.
    assert!(den.crawler.position().distance(position) < 3.0);
}

#[test]
fn it_neither_arrives_nor_catches_through_a_floor() {
    for thickness in [0.0, 0.02, 0.1, 0.3] {
        let top = 1.3 + thickness;
        let [a, b, c, d] = [[-1.0, -1.0], [-1.0, 7.0], [9.0, 7.0], [9.0, -1.0]].map(|[x, z]| vec3(x, top, z));
        let floor = if thickness == 0.0 {
            vec![[a, b, c], [a, c, d]]
        } else {
            block([-1.0, 1.3, -1.0], [9.0, top, 7.0])
        };
        let mut den = Den::of(CrawlerConfig::default(), &[cell(8.0, 6.0), floor], [1.0, 0.0, 3.0]);
        den.config.catch_gap = 1.0;
        // The player has sunk a little into the floor.
        den.put_player(vec3(6.0, top - 0.05, 3.0), Vec3::X);
        assert!(!den.send([6.0, top, 3.0], |_| {}));
        assert!(den.crawler.position().distance(vec3(6.0, top, 3.0)) < 1.5);
        assert_eq!(den.story(), [Event::NoWay], "{thickness} m thick");
    }
}

#[test]
fn it_turns_back_for_a_door_that_shuts_ahead_and_again_when_it_opens() {
    let mut den = Den::of(CrawlerConfig::default(), &circuit(), [1.5, 0.0, 1.5]);
    let door = den.add_door(block([10.0, 0.0, 0.0], [10.1, 3.0, 3.0]));
    den.world.set_enabled(door, false);
    den.crawler.lure(vec3(14.0, 0.0, 1.5));
    den.run(0.5, |_| {});
    den.world.set_enabled(door, true);
    den.run(2.5, |crawler| assert!(crawler.position().x < 8.5, "it ran up to the door"));
    assert!(den.crawler.position().z > 3.0, "it has not set off round: {}", den.crawler.position());
    den.world.set_enabled(door, false);
    den.until(Event::Arrived, 8.0, 60.0, |den| assert!(den.crawler.position().z < 13.0, "it went on round"));
}

#[test]
fn it_comes_through_a_door_that_opens_while_it_searches_outside() {
    for shut_for in [0.5, 2.0, 5.0] {
        let mut den = Den::of(CrawlerConfig::default(), &[cell(16.0, 3.0)], [1.5, 0.0, 1.5]);
        let door = den.add_door(block([8.0, 0.0, 0.0], [8.1, 3.0, 3.0]));
        assert!(!den.send([14.0, 0.0, 1.5], |_| {}));
        den.run(shut_for, |_| {});
        den.world.remove(door);
        den.until(Event::Arrived, 4.0, 60.0, |_| {});
    }
}

#[test]
fn one_saved_at_any_moment_of_a_hunt_goes_on_as_the_first_would() {
    let (mut den, _) = sighting(CrawlerConfig::default(), Vec3::X);
    let mut postures = Vec::new();
    den.until(Event::Caught(PLAYER), 20.0, 60.0, |den| {
        if postures.contains(&den.crawler.posture()) {
            return;
        }
        postures.push(den.crawler.posture());
        let (first, events) = (den.crawler.clone(), den.events.clone());
        let loaded = serde_json::from_str(&serde_json::to_string(&first).unwrap()).unwrap();
        let ends = [first.clone(), loaded].map(|crawler| {
            den.crawler = crawler;
            den.run(1.0, |_| {});
            den.crawler.position()
        });
        assert!(ends[0].distance(ends[1]) < 1e-3, "{postures:?}");
        den.crawler = first;
        den.events = events;
    });
    assert!(
        [Posture::Stalk, Posture::Rear, Posture::Pounce].iter().all(|posture| postures.contains(posture))
    );
}

#[test]
fn a_crawler_saved_before_it_could_stalk_is_loaded() {
    let mut den = Den::new(&circuit(), [1.5, 0.0, 6.0]);
    den.run(1.0, |_| {});
    let mut saved = serde_json::to_value(&den.crawler).unwrap();
    let keep = |object: &mut serde_json::Value, fields: &str| {
        object.as_object_mut().unwrap().retain(|name, _| fields.split(' ').any(|field| field == name));
    };
    keep(&mut saved, "body feet head mind pilot is_falling");
    keep(&mut saved["mind"], "mood place seconds is_fresh closeness prey held");
    keep(&mut saved["pilot"], "route known goal dice pause age is_planned is_short is_early failures");
    den.crawler = serde_json::from_value(saved).unwrap();
    assert!(den.send([14.5, 0.0, 14.5], |_| {}));
}

#[test]
fn each_setting_that_is_out_of_range_is_named() {
    let usual = serde_json::to_value(CrawlerConfig::default()).unwrap();
    for habit in ["stalk", "leap", "pounce", "hearing"] {
        for field in usual[habit].as_object().unwrap().keys().filter(|&field| field != "enabled") {
            for wrong in [-1.0, 1.0e6] {
                let config = serde_json::json!({ habit: { field: wrong } });
                let error = serde_json::from_value::<CrawlerConfig>(config).unwrap().check().unwrap_err();
                assert_says(error, &[&format!("`{habit}.{field}`")]);
            }
        }
    }
}
