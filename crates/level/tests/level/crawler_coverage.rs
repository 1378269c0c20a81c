//! Where the crawler cannot go. Each answer is checked by sending the crawler itself.

use glam::{Affine3A, Vec3, vec3};
use setpiece::crawler::CrawlerConfig;
use setpiece_level::{
    Level,
    crawl::{Coverage, CoverageOptions, CrawlError, CrawlOptions},
};

use crate::{
    corpus::KEEP,
    quake::Corridor,
    scenes::{Faces, assert_near, assert_says, block, placed, room, two_rooms},
};

const FROM: Vec3 = vec3(2.0, 0.0, 3.0);

/// Two rooms of 5.9 by 6 m under a roof, with a doorway between them that is as high as they are.
fn roofed_rooms(doorway: f32) -> Faces {
    [two_rooms(doorway), block([-0.2, 3.0, -0.2], [12.2, 3.2, 6.2])].concat()
}

fn coverage(level: &Level, options: &CoverageOptions) -> Coverage {
    level.crawl_coverage(&CrawlerConfig::default(), options).unwrap()
}

fn arrives(level: &Level, config: &CrawlerConfig, from: Vec3, to: Vec3) -> bool {
    let mut options = CrawlOptions::new(from);
    options.to = Some(to);
    options.seconds = 60.0;
    level.crawl(config, &options, |_, _| {}).unwrap().arrived
}

#[test]
fn a_doorway_that_the_player_passes_and_the_crawler_does_not_cuts_off_a_room() {
    // The player is 0.6 m wide, and the crawler 0.8 m.
    let level = Level::new(roofed_rooms(0.7));
    let found = coverage(&level, &CoverageOptions::new(FROM));
    let [place] = found.places[..] else { panic!("{:?}", found.places) };
    assert_near(place.area, 5.9 * 6.0, 1.5);
    assert_near(found.checked_area, 2.0 * 5.9 * 6.0, 2.0);
    assert!(place.position.distance(vec3(9.05, 0.0, 3.0)) < 0.6 && place.has_player, "{place:?}");
    for x in [0.5, 3.0, 5.4, 7.5, 9.0, 11.5] {
        for z in [0.5, 3.0, 5.5] {
            assert_eq!(
                arrives(&level, &CrawlerConfig::default(), FROM, vec3(x, 0.0, z)),
                x < 6.0,
                "{x}, {z}"
            );
        }
    }
}

#[test]
fn the_answer_follows_the_size_of_the_crawler_and_of_the_doorway() {
    for (radius, doorway, passes) in
        [(0.4, 1.0, true), (0.25, 0.7, true), (0.8, 1.4, false), (0.8, 2.0, true), (1.2, 3.0, true)]
    {
        let level = Level::new(roofed_rooms(doorway));
        let config = CrawlerConfig::default().scaled(radius / 0.4);
        let found = level.crawl_coverage(&config, &CoverageOptions::new(FROM)).unwrap();
        assert_eq!(found.places.is_empty(), passes, "{radius} in {doorway}: {:?}", found.places);
        assert_eq!(arrives(&level, &config, FROM, vec3(10.0, 0.0, 3.0)), passes, "{radius} in {doorway}");
    }
}

#[test]
fn a_sealed_upper_floor_is_missed_though_the_crawler_passes_just_under_it() {
    let upstairs = placed(&room(10.0, 6.0), Affine3A::from_translation(Vec3::Y * 2.6));
    let level = Level::new([room(10.0, 6.0), upstairs, block([-0.2, 5.6, -0.2], [10.2, 5.8, 6.2])].concat());
    let mut options = CoverageOptions::new(FROM);
    assert!(coverage(&level, &options).places.is_empty(), "no player gets there");

    options.includes_sealed = true;
    let sealed = coverage(&level, &options).places[0];
    assert!(!sealed.has_player);
    options.includes_sealed = false;
    options.walking.starts = vec![FROM, vec3(5.0, 2.6, 3.0)];
    let started = coverage(&level, &options).places[0];
    assert!(started.has_player);
    for place in [sealed, started] {
        assert_near(place.area, 60.0, 2.0);
        assert_near(place.position.y, 2.6, 0.02);
        assert!(!arrives(&level, &CrawlerConfig::default(), FROM, place.position));
    }
}

#[test]
fn floor_beyond_a_teleporter_is_missed_and_floor_beyond_a_door_is_not() {
    let level = Corridor::new(40.0)
        .door(8.0, "")
        .across("trigger_teleport", [18.0, 19.0, 0.0, 3.0], "target=there")
        .solid(20.0, 30.0, 0.0, 12.0)
        .point("info_teleport_destination", [33.0, 0.0, 0.0], "targetname=there")
        .level();
    let from = vec3(2.0, 0.0, 0.0);
    let found = coverage(&level, &CoverageOptions::new(from));
    let [place] = found.places[..] else { panic!("{:?}", found.places) };
    assert_near(place.area, 10.0 * 4.0, 3.0);
    assert!(arrives(&level, &CrawlerConfig::default(), from, vec3(15.0, 0.0, 0.0)));
    assert!(!arrives(&level, &CrawlerConfig::default(), from, place.position));
}

#[test]
fn the_keep_with_its_doors_and_its_lift_is_all_in_reach() {
    let found = coverage(&Level::read(KEEP).unwrap(), &CoverageOptions::new(vec3(24.0, 0.0, 40.0)));
    assert_eq!((found.places, found.small_places), (Vec::new(), 0));
}

#[test]
fn small_places_are_counted_and_a_point_that_allows_nothing_is_told_of() {
    let level = Level::new(roofed_rooms(0.7));
    let mut options = CoverageOptions::new(FROM);
    options.allowed = vec![vec3(11.0, 0.0, 1.0), vec3(1.0, 0.0, 1.0)];
    let found = coverage(&level, &options);
    assert!(found.places[0].is_allowed);
    let [warning] = &found.warnings[..] else { panic!("{:?}", found.warnings) };
    assert_says(warning, &["1,0,1 is allowed"]);

    options.min_area = 50.0;
    let found = coverage(&level, &options);
    assert_eq!((found.places.len(), found.small_places), (0, 1));
    assert_near(found.small_area, 5.9 * 6.0, 1.5);
}

#[test]
fn a_crawler_with_nothing_to_grip_has_no_coverage() {
    let options = CoverageOptions::new(vec3(90.0, 0.0, 90.0));
    let found = Level::new(roofed_rooms(1.0)).crawl_coverage(&CrawlerConfig::default(), &options);
    assert!(matches!(found, Err(CrawlError::NoGrip(_))));
}

#[test]
fn a_crawler_that_barely_fits_a_level_arrives_at_no_place_that_is_listed() {
    // It is 3.2 m wide, and the keep's doorways are 3 m. Its few crumbs leave corners that it still slides into.
    let (level, config, from) =
        (Level::read(KEEP).unwrap(), CrawlerConfig::default().scaled(4.0), vec3(24.0, 0.0, 27.0));
    let found = level.crawl_coverage(&config, &CoverageOptions::new(from)).unwrap();
    assert!(!found.places.is_empty());
    for place in found.places {
        assert!(!arrives(&level, &config, from, place.position), "{place:?}");
    }
}
