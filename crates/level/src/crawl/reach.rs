//! Whether a crawler can get to a point, judged quickly from its crumbs, or slowly by sending it.

use glam::{IVec3, Vec3};
use rustc_hash::FxHashMap;
use setpiece::{
    crawler::{Crawler, CrawlerConfig, CrawlerInput, Crumbs, Event},
    sketch::Sketch,
    world::{Capsule, Purpose, World},
};

use super::{CrawlOptions, RATE, is_beside};
use crate::Collision;

/// The longest last leg from a crumb, in the crumbs' spacings. It is the longest link between two of them.
const LAST_LEG: f32 = 1.5;
/// The share of its reach within which a crawler keeps to surfaces.
const GRIP: f32 = 0.85;

/// The crumbs that a crawler can get to, which are all that were laid from its start.
pub struct Reach<'a> {
    config: &'a CrawlerConfig,
    world: Collision,
    crumbs: Crumbs,
    /// The longest last leg, in metres, which is also the size of a cell.
    range: f32,
    crumbs_in: FxHashMap<IVec3, Vec<Vec3>>,
}

impl<'a> Reach<'a> {
    /// `spacing` is that of the crumbs, in the crawler's radii.
    pub fn new(config: &'a CrawlerConfig, world: Collision, crumbs: Crumbs, spacing: f32) -> Self {
        let range = LAST_LEG * spacing * config.radius;
        let mut crumbs_in = FxHashMap::<IVec3, Vec<Vec3>>::default();
        for crumb in crumbs.all() {
            crumbs_in.entry((crumb.position / range).floor().as_ivec3()).or_default().push(crumb.position);
        }
        Self { config, world, crumbs, range, crumbs_in }
    }

    /// Whether the crawler would arrive at a point of the floor, by going straight for it from some crumb.
    pub fn includes(&self, floor: Vec3) -> bool {
        let over = floor + Vec3::Y * self.config.height;
        let middle = (over / self.range).floor().as_ivec3();
        let cells = (0..27).map(|cell| middle + IVec3::new(cell % 3, cell / 3 % 3, cell / 9) - 1);
        let mut near: Vec<Vec3> =
            cells.filter_map(|cell| self.crumbs_in.get(&cell)).flatten().copied().collect();
        near.retain(|crumb| crumb.distance(over) <= self.range);
        near.sort_by(|a, b| a.distance_squared(over).total_cmp(&b.distance_squared(over)));
        near.into_iter().any(|crumb| self.leads(crumb, floor))
    }

    /// Whether the crawler would arrive at a point of the floor, by going straight for it from a place.
    pub fn leads(&self, centre: Vec3, floor: Vec3) -> bool {
        let over = floor + Vec3::Y * self.config.height;
        centre.distance(over) <= self.range
            && (self.arrives(centre, over, floor) || self.arrives(centre, floor, floor))
    }

    /// Runs the crawler itself, as a crawl with a goal does. If it arrives, this is where its centre is then.
    pub fn send(&self, from: Vec3, to: Vec3) -> Option<Vec3> {
        let options = CrawlOptions::new(from);
        let mut crawler = Crawler::released(self.config, from, options.seed, &self.world)?;
        crawler.lure(to);
        let input = CrawlerInput { crumbs: &self.crumbs, prey: &[] };
        for _ in 0..(f64::from(options.seconds) * RATE) as u32 {
            let events =
                crawler.step(self.config, &input, RATE.recip() as f32, &self.world, &mut Sketch::default());
            let has_ended = events.iter().any(|event| matches!(event, Event::NoWay | Event::Arrived));
            if is_beside(&self.world, self.config, crawler.position(), to) {
                return Some(crawler.position());
            }
            if has_ended {
                break;
            }
        }
        None
    }

    /// Whether it is beside a goal when it has gone from a crumb as far towards an aim as its ball fits.
    fn arrives(&self, crumb: Vec3, aim: Vec3, goal: Vec3) -> bool {
        let (direction, distance) = (aim - crumb).normalize_and_length();
        let ball = Capsule::ball(crumb, self.config.radius);
        let hit = self.world.cast(ball, direction, distance, Purpose::Moving.into());
        let end = crumb + direction * hit.map_or(distance, |hit| hit.distance);
        let has_grip = || {
            let halfway = Capsule::ball(crumb.midpoint(end), 0.0);
            self.world.nearest(halfway, GRIP * self.config.reach, Purpose::Moving.into()).is_some()
        };
        is_beside(&self.world, self.config, end, goal) && has_grip()
    }
}
