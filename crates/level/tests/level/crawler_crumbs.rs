//! Crumbs that are mended, baked and shared.

use std::cell::Cell;

use glam::{Vec3, vec3};
use setpiece::{
    crawler::{Crawler, CrawlerConfig, CrumbConfig, CrumbFileError, Crumbs, Event, FittedLeg},
    world::{Bounds, Capsule, Filter, Hit, Placement, SurfaceId, World},
};

use crate::{
    crawler_body::{Den, cell},
    crawler_hunt::islands,
    scenes::{assert_near, assert_says, block},
};

/// Four crumbs along X, with a leap between the middle two. It was written from the format's description.
const BAKED: &[u8] = include_bytes!("fixtures/gap-1.crumbs");

/// A world that counts what it is asked.
struct Counting<'a> {
    world: &'a dyn World,
    queries: Cell<u32>,
}

impl World for Counting<'_> {
    fn cast(&self, shape: Capsule, direction: Vec3, reach: f32, filter: Filter) -> Option<Hit> {
        self.queries.set(self.queries.get() + 1);
        self.world.cast(shape, direction, reach, filter)
    }

    fn nearest(&self, shape: Capsule, reach: f32, filter: Filter) -> Option<Hit> {
        self.queries.set(self.queries.get() + 1);
        self.world.nearest(shape, reach, filter)
    }

    fn placement(&self, surface: SurfaceId) -> Option<Placement> {
        self.world.placement(surface)
    }
}

impl Den {
    /// Mends its crumbs, and gives the count of queries that it took.
    fn mend(&mut self, min: Vec3, max: Vec3) -> u32 {
        let world = Counting { world: &self.world, queries: Cell::new(0) };
        self.crumbs.mend(Bounds { min, max }, &world);
        assert!(self.crumbs.spread(usize::MAX, &world));
        world.queries.get()
    }

    fn places(&self) -> Vec<Vec3> {
        self.crumbs.all().iter().map(|crumb| crumb.position).collect()
    }
}

#[test]
fn new_collider_relays_only_nearby_crumbs() {
    let mut den = Den::of(CrawlerConfig::default(), &[cell(50.0, 50.0)], [2.0, 0.0, 2.0]);
    let whole = Counting { world: &den.world, queries: Cell::new(0) };
    Crumbs::lay(&CrumbConfig::default(), &den.config, vec3(2.0, 0.0, 2.0), &whole);
    let whole = whole.queries.get();
    for (min, size) in
        [(vec3(24.0, 0.0, 24.0), 1.0), (vec3(0.0, 0.0, 10.0), 1.5), (vec3(40.0, 0.0, 8.0), 0.3)]
    {
        let (before, max) = (den.places(), min + size);
        let gap = |place: Vec3| place.clamp(min, max).distance(place);
        den.add(block(min.to_array(), max.to_array()));
        let queries = den.mend(min, max);
        assert!(queries < whole / 10, "{queries} queries of {whole}");

        let after = den.places();
        assert!(before.iter().all(|&place| gap(place) < 1.5 || after.contains(&place)));
        assert!(after.iter().all(|&place| gap(place) < 8.0 || before.contains(&place)));
        for (index, crumb) in den.crumbs.all().iter().enumerate() {
            for link in crumb.links() {
                let mut along = (0..=20).map(|share| crumb.position.lerp(after[link], share as f32 / 20.0));
                assert!(along.all(|place| gap(place) > 0.39), "a link passes through the crate");
                assert!(den.crumbs.all()[link].links().any(|back| back == index));
            }
        }
        assert!(den.send(min.midpoint(max).with_y(size).to_array(), |_| {}), "it did not get on the crate");
    }
}

#[test]
fn crumbs_follow_a_wall_and_an_island_that_come_and_go_while_it_runs() {
    let mut den = Den::of(CrawlerConfig::default(), &[cell(20.0, 4.0)], [2.0, 0.0, 2.0]);
    den.run(2.0, |_| {});
    let (min, max) = (vec3(12.0, 0.0, 0.0), vec3(12.2, 3.0, 4.0));
    let wall = den.add(block(min.to_array(), max.to_array()));
    den.mend(min, max);
    assert!(!den.send([18.0, 0.0, 2.0], |crawler| assert!(crawler.position().x < 12.0)));
    den.world.remove(wall);
    den.mend(min, max);
    assert!(den.send([18.0, 0.0, 2.0], |_| {}));

    let [near, far] = islands(4.0, 0.0);
    let mut den = Den::of(CrawlerConfig::default(), &[near], [-5.0, 0.0, 0.0]);
    let (min, max) = (vec3(2.0, -0.5, -3.0), vec3(8.0, 0.0, 3.0));
    let island = den.add(far);
    den.mend(min, max);
    assert!(den.send([5.0, 0.0, 0.0], |_| {}) && den.send([-5.0, 0.0, 0.0], |_| {}));
    den.world.remove(island);
    den.mend(min, max);
    assert!(den.places().iter().all(|place| place.x < 0.0));
    assert!(!den.send([5.0, 0.0, 0.0], |_| {}) && den.count(Event::Fell) == 0);
}

#[test]
fn baked_crumbs_of_version_1_lead_it_over_a_gap() {
    let mut den = Den::of(CrawlerConfig::default(), &islands(4.0, 0.0), [-5.0, 0.0, 0.0]);
    den.crumbs = Crumbs::from_bytes(BAKED).unwrap();
    assert_eq!(den.places(), [-4.5, -2.5, 2.5, 4.5].map(|x| vec3(x, 0.62, 0.0)));
    assert!(den.crumbs.is_laid() && den.crumbs.suit(&den.config));
    assert!(den.send([5.0, 0.0, 0.0], |_| {}) && den.count(Event::Leapt) == 1);
    assert_eq!(den.crumbs.to_bytes(), BAKED);
}

#[test]
fn baked_crumbs_are_read_as_they_were_and_mended_where_the_level_has_changed() {
    let mut den = Den::of(CrawlerConfig::default(), &islands(4.0, 1.0), [-5.0, 0.0, 0.0]);
    let laid = den.crumbs.clone();
    den.crumbs = Crumbs::from_bytes(&laid.to_bytes()).unwrap();
    den.crumbs.mend_everywhere(&den.world);
    assert!(den.crumbs.is_laid() && den.crumbs.all() == laid.all());

    den.add(block([4.0, 1.0, -1.5], [7.0, 4.0, 1.5]));
    den.crumbs.mend_everywhere(&den.world);
    den.crumbs.spread(usize::MAX, &den.world);
    assert!(den.send([5.5, 4.0, 0.0], |_| {}));
}

#[test]
fn baked_crumbs_that_are_foreign_newer_or_cut_short_are_refused() {
    assert_eq!(Crumbs::from_bytes(b"glTF").unwrap_err(), CrumbFileError::NotCrumbs);
    let mut newer = BAKED.to_vec();
    newer[8] = 2;
    assert_says(Crumbs::from_bytes(&newer).unwrap_err(), &["version 2", "up to 1"]);
    assert!((0..BAKED.len()).all(|length| Crumbs::from_bytes(&BAKED[..length]).is_err()));
}

#[test]
fn crawlers_of_about_one_size_share_crumbs() {
    let usual = CrawlerConfig::default();
    let faces = [islands(2.4, 0.0).concat(), block([3.0, 0.0, -3.0], [3.1, 3.0, 3.0])];
    let mut den = Den::of(usual.clone(), &faces, [-5.0, 0.0, 0.0]);
    for (scale, suits) in [(0.8, false), (0.89, true), (0.95, true), (1.0, true), (1.05, false)] {
        den.config = usual.scaled(scale);
        assert_eq!(den.crumbs.suit(&den.config), suits, "{scale}");
        if suits {
            den.crawler = Crawler::released(&den.config, vec3(-5.0, 0.0, 0.0), 1, &den.world).unwrap();
            assert!(den.send([6.0, 0.0, 0.0], |_| {}) && den.count(Event::Fell) == 0, "{scale}");
        }
    }
    assert!(den.crumbs.suit(&CrawlerConfig::plain()));
    assert!(!Crumbs::new(&CrumbConfig::default(), &CrawlerConfig::plain()).suit(&usual));
}

#[test]
fn a_leg_that_ends_at_the_ankle_is_fitted_unless_it_is_far_too_short() {
    let leg = |last: Vec3| [Vec3::ZERO, last / 2.0 + Vec3::Y * 0.05, last];
    for ankle in [0.05, 0.1, 0.2, 0.3] {
        for foot_depth in [None, Some(ankle)] {
            let fitted = FittedLeg::new(&leg(vec3(0.6, ankle - 0.62, 0.0)), foot_depth, 0.62).unwrap();
            assert_near(fitted.ankle_height, ankle, 1e-5);
            CrawlerConfig { legs: vec![fitted.leg], ..CrawlerConfig::default() }.check().unwrap();
        }
    }
    assert_eq!(FittedLeg::new(&leg(vec3(0.6, -0.62, 0.0)), None, 0.62).unwrap().ankle_height, 0.0);
    assert_eq!(FittedLeg::new(&leg(vec3(0.2, -0.1, 0.0)), None, 0.62), None);
}
