//! How a crawler roams, finds its way and hunts.

use std::path::Path;

use glam::{Vec3, vec3};
use setpiece::{
    crawler::{Crawler, CrawlerConfig, CrumbConfig, Crumbs, Event, Mood, Prey},
    world::{Capsule, SurfaceId},
};
use setpiece_level::{Level, crawl::CrawlOptions};
use test_with_env::test_with_env;

use crate::{
    corpus,
    crawler_body::{Den, cell},
    scenes::{Faces, assert_near, block, room},
    trials::{Ground, STEP},
};

const PLAYER: SurfaceId = SurfaceId(999);

fn player(x: f32, z: f32) -> Vec<Prey> {
    vec![Prey { shape: Capsule::upright(vec3(x, 0.0, z), 0.3, 1.8), id: PLAYER }]
}

/// A corridor 3 m wide, round a core.
pub fn circuit() -> [Faces; 2] {
    [cell(16.0, 16.0), block([3.0, 0.0, 3.0], [13.0, 3.0, 13.0])]
}

#[test]
fn crumbs_spread_over_floor_walls_and_ceiling_and_never_into_a_solid() {
    let den = Den::new(&circuit(), [1.0, 0.0, 1.0]);
    for normal in [Vec3::X, Vec3::Y, Vec3::Z].into_iter().flat_map(|axis| [axis, -axis]) {
        assert!(
            den.crumbs.all().iter().filter(|crumb| crumb.normal.dot(normal) > 0.99).count() >= 8,
            "{normal}"
        );
    }
    for at in den.crumbs.all().iter().map(|crumb| crumb.position) {
        let from_middle = (at - 8.0).with_y(0.0).abs().max_element();
        assert!((5.0..=7.6).contains(&from_middle) && (0.4..=2.6).contains(&at.y), "{at}");
    }
}

#[test]
fn crumbs_placed_by_hand_lead_it_round_corners_and_are_eaten_again() {
    let mut den = Den::new(&circuit(), [1.5, 0.0, 5.0]);
    den.crumbs = Crumbs::new(&CrumbConfig::default(), &den.config);
    let corners =
        [vec3(1.5, 0.0, 1.5), vec3(14.5, 3.0 - 0.3, 1.5), vec3(14.5, 0.0, 14.5), vec3(1.5, 0.0, 14.5)];
    assert!(corners.iter().all(|&corner| den.crumbs.place(corner, &den.world)));
    assert!(den.crumbs.all().iter().all(|crumb| crumb.links().count() == 2));
    let mut visits = Vec::new();
    den.run(90.0, |crawler| {
        visits.extend(corners.iter().position(|corner| corner.distance(crawler.position()) < 1.5));
    });
    visits.dedup();
    assert!((0..4).all(|corner| visits.iter().filter(|&&visit| visit == corner).count() >= 2), "{visits:?}");
}

#[test]
fn it_goes_round_a_door_that_has_closed_and_through_it_once_it_opens() {
    let mut den = Den::new(&circuit(), [4.0, 0.0, 1.5]);
    let (door, mut farthest) = (den.add(block([7.9, 0.0, 0.0], [8.1, 3.0, 3.0])), 0.0);
    assert!(den.send([12.0, 0.0, 1.5], |crawler| farthest = crawler.position().z.max(farthest)));
    assert!(farthest > 13.0);
    den.world.remove(door);
    assert!(den.send([4.0, 0.0, 1.5], |crawler| assert!(crawler.position().z < 3.0)));
}

#[test]
fn shut_in_by_doors_it_says_that_there_is_no_way() {
    let mut den = Den::new(&circuit(), [8.0, 0.0, 1.5]);
    for x in [4.0, 12.0] {
        den.add(block([x, 0.0, 0.0], [x + 0.1, 3.0, 3.0]));
    }
    assert!(!den.send([8.0, 0.0, 14.5], |_| {}));
    assert_eq!(den.count(Event::NoWay), 1);
}

#[test]
fn lured_while_crumbs_are_still_being_laid_it_waits_for_them() {
    let mut den = Den::new(&circuit(), [1.5, 0.0, 1.5]);
    den.crumbs = Crumbs::new(&CrumbConfig::default(), &den.config);
    assert!(den.crumbs.sow(vec3(1.5, 0.0, 1.5), &den.world) && den.crawler.lure(vec3(14.5, 0.0, 14.5)));
    for _ in 0..300 {
        den.crumbs.spread(1, &den.world);
        den.run(0.1, |_| {});
    }
    assert_eq!([den.count(Event::Arrived), den.count(Event::NoWay)], [1, 0]);
}

#[test]
fn it_spots_chases_loses_searches_and_goes_back_to_roaming() {
    let mut den = Den::new(&circuit(), [1.5, 0.0, 13.0]);
    den.prey = player(1.5, 1.5);
    den.crawler.lure(vec3(1.5, 0.0, 2.0));
    while den.crawler.mood() != Mood::Chase {
        den.step_by(STEP);
    }
    assert!(den.crawler.sees_prey() && den.crawler.position().z > 6.0);
    den.prey.clear();
    let (mut moods, mut nearest) = (Vec::new(), f32::MAX);
    den.run(14.0, |crawler| {
        moods.push(crawler.mood());
        if crawler.mood() == Mood::Track {
            nearest = nearest.min(crawler.position().distance(vec3(1.5, 0.9, 1.5)));
        }
    });
    moods.dedup();
    assert_eq!(moods, [Mood::Chase, Mood::Track, Mood::Search, Mood::Roam]);
    assert!(nearest < 0.6, "{nearest}");
    assert_eq!([Event::Spotted, Event::Lost, Event::Caught].map(|event| den.count(event(PLAYER))), [1, 1, 0]);
}

#[test]
fn it_catches_once_and_its_closeness_rises_to_one() {
    let mut den = Den::new(&circuit(), [1.5, 0.0, 12.2]);
    den.prey = player(1.5, 1.5);
    den.crawler.lure(vec3(1.5, 0.0, 2.0));
    den.step_by(STEP);
    // 10.7 m less both radii is half of its range.
    assert_near(den.crawler.closeness(), 0.5, 0.01);
    den.run(6.0, |_| {});
    assert_eq!(den.count(Event::Caught(PLAYER)), 1);
    assert!(den.crawler.closeness() > 0.97);
}

#[test]
fn it_sees_just_what_is_in_its_cone_and_not_behind_a_wall() {
    for is_walled in [false, true] {
        let wall = block([0.0, 0.0, 3.0], [16.0, if is_walled { 3.0 } else { 0.01 }, 3.1]);
        let mut den = Den::new(&[cell(16.0, 16.0), wall], [8.0, 0.0, 9.0]);
        den.config.catch_gap = 0.0;
        let (spot, mut sightings) = (vec3(8.0, 1.5, 1.0), 0);
        for _ in 0..2400 {
            // Each look is tried on a twin, so that the crawler itself goes on roaming.
            let roamer = den.crawler.clone();
            den.prey = vec![Prey { shape: Capsule::ball(spot, 0.0), id: PLAYER }];
            den.step_by(STEP);
            let cone = den.crawler.cone(&den.config);
            let is_inside = (spot - cone.apex).angle_between(cone.direction) < 32_f32.to_radians()
                && spot.distance(cone.apex) < 14.0;
            if spot.distance(cone.apex) > 1.0 {
                assert_eq!(den.crawler.sees_prey(), is_inside && !is_walled);
            }
            sightings += u32::from(is_inside);
            (den.crawler, den.prey) = (roamer, vec![]);
            den.step_by(STEP);
        }
        assert!(sightings > 50);
    }
}

#[test]
fn driven_from_a_place_it_drops_its_chase_and_keeps_off_for_so_long() {
    let mut den = Den::new(&circuit(), [1.5, 0.0, 6.0]);
    den.prey = player(1.5, 1.5);
    den.crawler.lure(vec3(1.5, 0.0, 2.0));
    den.run(3.0, |_| {});
    let flare = vec3(1.5, 0.0, 1.5);
    den.crawler.drive_away(flare, 6.0, 20.0);
    den.run(3.0, |_| {});
    assert_eq!(den.count(Event::Lost(PLAYER)), 1);
    den.run(16.0, |crawler| assert!(crawler.position().distance(flare) > 5.0));
    den.run(1.5, |_| {});
    den.crawler.lure(flare);
    den.run(12.0, |_| {});
    assert_eq!(den.count(Event::Caught(PLAYER)), 2);
}

#[test]
fn a_saved_crawler_goes_on_as_the_first_would_and_the_seed_decides_its_way() {
    let mut den = Den::new(&circuit(), [1.5, 0.0, 6.0]);
    den.run(5.0, |_| {});
    let (saved, mut ends) = (serde_json::to_string(&den.crawler).unwrap(), Vec::new());
    let others =
        [1, 2].map(|seed| Crawler::released(&den.config, vec3(1.5, 0.0, 6.0), seed, &den.world).unwrap());
    for (crawler, seconds) in [den.crawler.clone(), serde_json::from_str(&saved).unwrap()]
        .into_iter()
        .chain(others)
        .zip([10.0, 10.0, 15.0, 15.0])
    {
        den.crawler = crawler;
        den.run(seconds, |_| {});
        ends.push(den.crawler.position());
    }
    assert!(
        ends[0] == ends[1] && ends[0].distance(ends[2]) < 0.1 && ends[0].distance(ends[3]) > 0.5,
        "{ends:?}"
    );
}

#[test]
fn it_gets_about_the_keep_without_crossing_or_sticking() {
    assert_gets_about(corpus::KEEP.as_ref(), None);
}

#[test_with_env(SETPIECE_LEVELS)]
fn it_gets_about_real_levels_without_crossing_or_sticking() {
    for index in [6, 2, 3, 7] {
        let (file, start) = corpus::MESHES[index];
        assert_gets_about(&corpus::path(file), Some(start.into()));
    }
    assert_gets_about(&corpus::path(corpus::QUAKE[0]), None);
}

fn assert_gets_about(path: &Path, start: Option<Vec3>) {
    let ground = Ground::new(Level::read(path).unwrap(), start);
    let pairs = ground.pairs(25);
    for &[from, to] in &pairs {
        let trip = ground.travel(from, to);
        assert!(
            trip.has_arrived && !trip.denies_arriving && trip.crossings == 0,
            "{path:?}, from {from} to {to}: {trip:?}"
        );
    }
    assert_eq!(pairs.len(), 25, "{path:?}");
    let hunts: Vec<_> = pairs.iter().take(8).map(|&[from, to]| ground.hunt(from, to)).collect();
    assert!(hunts.iter().all(|hunt| hunt.has_arrived && hunt.crossings == 0), "{path:?}: {hunts:?}");
    assert!(hunts.iter().any(|hunt| hunt.pounces > 0), "{path:?}: {hunts:?}");
    let record = ground.roam(&CrawlerConfig::default(), 120.0, 3);
    assert!(
        record.crossings + record.falls == 0 && record.stuck < 5.0 && record.foot_gap < 0.05,
        "{path:?}: {record:?}"
    );
    assert!((0.45..0.8).contains(&(record.heights * STEP / 120.0)), "{path:?}: {record:?}");
}

#[test]
fn a_crawler_on_the_ceiling_under_its_goal_has_not_arrived() {
    let arrives = |floor_from: f32| {
        let upper_floor = block([floor_from, 1.5, -1.0], [11.0, 1.6, 7.0]);
        let mut options = CrawlOptions::new(vec3(1.0, 0.0, 3.0));
        options.to = Some(vec3(8.0, 1.6, 3.0));
        options.seconds = 30.0;
        let level = Level::new([room(10.0, 6.0), upper_floor].concat());
        level.crawl(&CrawlerConfig::default(), &options, |_, _| {}).unwrap().arrived
    };
    assert!(!arrives(-1.0), "the upper floor is sealed");
    assert!(arrives(4.0));
}

#[test]
fn zz_measure() {
    let Ok(which) = std::env::var("ZZ") else { return };
    let mut levels = vec![(std::path::PathBuf::from(corpus::KEEP), None)];
    levels.extend(corpus::MESHES.map(|(file, start)| (corpus::path(file), Some(Vec3::from(start)))));
    levels.extend(corpus::QUAKE.map(|file| (corpus::path(file), None)));
    for (path, start) in levels.into_iter().filter(|level| level.0.to_string_lossy().contains(&which)) {
        let ground = Ground::new(Level::read(&path).unwrap(), start);
        let pairs = ground.pairs(200);
        let trips: Vec<_> = pairs.iter().map(|&[from, to]| ground.travel(from, to)).collect();
        let hunts: Vec<_> = pairs.iter().take(20).map(|&[from, to]| ground.hunt(from, to)).collect();
        let all = || trips.iter().chain(&hunts);
        println!(
            "ZZ {:?} crumbs {} laidleaps {} arrived {}/{} caught {}/{} leaps {} pounces {} cross {} falls {}",
            path.file_name().unwrap(),
            ground.crumbs.all().len(),
            ground.crumbs.all().iter().map(|c| c.leaps().count()).sum::<usize>() / 2,
            trips.iter().filter(|t| t.has_arrived).count(),
            trips.len(),
            hunts.iter().filter(|t| t.has_arrived).count(),
            hunts.len(),
            all().map(|t| t.leaps).sum::<u32>(),
            all().map(|t| t.pounces).sum::<u32>(),
            all().map(|t| t.crossings).sum::<u32>(),
            all().map(|t| t.falls).sum::<u32>()
        );
        for (pair, trip) in pairs
            .iter()
            .zip(&trips)
            .chain(pairs.iter().zip(&hunts))
            .filter(|(_, t)| !t.has_arrived || t.falls > 0 || t.denies_arriving)
            .take(6)
        {
            println!("ZZ    {pair:?} {trip:?}");
        }
    }
}
