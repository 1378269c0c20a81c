//! One crawler, let loose in a level with no engine.

mod coverage;
mod picture;
mod reach;
mod verdicts;

use glam::{Vec3, Vec3Swizzles};
use setpiece::{
    ConfigError,
    crawler::{Crawler, CrawlerConfig, CrawlerInput, CrumbConfig, Crumbs, Event},
    sketch::Sketch,
    world::{Capsule, Purpose, World},
};

pub use self::coverage::{Coverage, CoverageOptions, Place};
use crate::{BakeError, Collision, Crop, Kind, Level, metres, walk::crop};

/// Steps in a second.
const RATE: f64 = 60.0;
/// Metres from its goal within which it has arrived. For a larger crawler it is the width of its ball.
const NEAR: f32 = 1.0;

/// Where a crawler goes, and for how long.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct CrawlOptions {
    /// Where it is let go: on a floor, by any surface, or in the air.
    pub from: Vec3,
    /// Where it is lured to. With none, it roams.
    pub to: Option<Vec3>,
    /// The longest that it runs.
    pub seconds: f32,
    /// Decides where it roams.
    pub seed: u64,
    /// The part of the level to lay crumbs on.
    pub crop: Crop,
}

impl CrawlOptions {
    /// Five minutes of roaming.
    pub fn new(from: Vec3) -> Self {
        Self { from, to: None, seconds: 300.0, seed: 0, crop: Crop::Auto }
    }
}

/// Why a crawler cannot be let go.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum CrawlError {
    /// A field of its config is out of range.
    #[error("the crawler's {0}")]
    Config(#[from] ConfigError),
    /// Its ball does not fit at the start, which is given as `X,Y,Z`.
    #[error("there is no room for the crawler at {0}")]
    NoRoom(String),
    /// It would fall for ever.
    #[error("there is nothing to grip at {0}, or below it")]
    NoGrip(String),
    /// The player's floor cannot be found, so there is none to check.
    #[error(transparent)]
    Floor(#[from] BakeError),
    /// Laying stopped at this many crumbs, so what lies beyond them is not known.
    #[error("{0} crumbs do not cover it, so the crawler's reach is not known: crop it, or check its scale")]
    TooManyCrumbs(u32),
}

/// What becomes of a level's doors, which do not move in a crawl.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Doors {
    Shut,
    LeftOut,
}

/// What came of a crawl.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Crawl {
    /// Whether it came within 1 m of its goal, with nothing between them.
    pub arrived: bool,
    /// How long it ran.
    pub seconds: f32,
    /// The crumbs that were laid.
    pub crumbs: Crumbs,
    /// The crawler at the end.
    pub crawler: Crawler,
    /// What was assumed, and why it did not arrive.
    pub warnings: Vec<String>,
    options: CrawlOptions,
    /// Its centre and its up, at about every radius of its way.
    track: Vec<[Vec3; 2]>,
}

/// Whether a crawler is near its goal, and not on the far side of a wall or a floor from it.
fn is_beside(world: &Collision, config: &CrawlerConfig, crawler: Vec3, goal: Vec3) -> bool {
    /// Metres by which a goal may be in the surface that it is on, and under the floor that it is meant to be on.
    const IN_SURFACE: f32 = 0.02;
    const UNDER_FLOOR: f32 = 0.25;
    let is_clear = |point: Vec3| {
        let (direction, distance) = (point - crawler).normalize_and_length();
        world
            .cast(
                Capsule::ball(crawler, 0.0),
                direction,
                (distance - IN_SURFACE).max(0.0),
                Purpose::Moving.into(),
            )
            .is_none()
    };
    crawler.distance(goal) <= NEAR.max(2.0 * config.radius)
        && (is_clear(goal) || is_clear(goal + Vec3::Y * UNDER_FLOOR))
}

impl Level {
    /// The usual crumbs, kept off any ground plane that runs on far beyond the level and these places.
    pub fn crumb_config(&self, crop: Crop, places: &[Vec3]) -> CrumbConfig {
        let bounds = match crop {
            Crop::None => None,
            Crop::To(bounds) => Some(bounds),
            Crop::Auto => crop::find(self, places),
        };
        let usual = CrumbConfig::default();
        let bounds = bounds
            .map(|crop| [usual.bounds[0].with_xz(crop.min.xz()), usual.bounds[1].with_xz(crop.max.xz())]);
        CrumbConfig { bounds: bounds.unwrap_or(usual.bounds), ..usual }
    }

    /// Lays crumbs, and runs a crawler at 60 Hz. `watch` is given the time and the crawler after each step.
    ///
    /// Nothing in the level moves. Its doors are shut, unless they bar every way to the goal.
    pub fn crawl(
        &self,
        config: &CrawlerConfig,
        options: &CrawlOptions,
        mut watch: impl FnMut(f32, &Crawler),
    ) -> Result<Crawl, CrawlError> {
        config.check()?;
        let mut warnings = self.warnings.clone();
        let (world, crumbs) = self.prepare(config, options, &mut warnings);
        let mut crawler = Crawler::released(config, options.from, options.seed, &world)
            .ok_or_else(|| CrawlError::NoRoom(metres(options.from)))?;
        if crumbs.all().is_empty() {
            return Err(CrawlError::NoGrip(metres(options.from)));
        }
        if let Some(to) = options.to {
            crawler.lure(to);
        }
        let (input, mut track) = (CrawlerInput { crumbs: &crumbs, prey: &[] }, Vec::<[Vec3; 2]>::new());
        let mut seconds = 0.0;
        let mut arrived = options.to.is_some_and(|to| is_beside(&world, config, crawler.position(), to));
        for step in 1..=(f64::from(options.seconds) * RATE + 1e-3) as u64 {
            let events = crawler.step(config, &input, RATE.recip() as f32, &world, &mut Sketch::default());
            let has_ended = events.iter().any(|event| matches!(event, Event::NoWay | Event::Arrived));
            seconds = (step as f64 / RATE) as f32;
            watch(seconds, &crawler);
            if track.last().is_none_or(|[last, _]| last.distance(crawler.position()) > config.radius) {
                track.push([crawler.position(), crawler.rotation() * Vec3::Y]);
            }
            arrived = options.to.is_some_and(|to| is_beside(&world, config, crawler.position(), to));
            if arrived {
                break;
            }
            if let Some(to) = options.to.filter(|_| has_ended) {
                let (at, gap) = (metres(crawler.position()), crawler.position().distance(to));
                let leaps = if config.leap.enabled && config.leap.range > 0.0 {
                    format!("leaps up to {:.1} m", config.leap.range)
                } else {
                    "does not leap".into()
                };
                warnings.push(format!(
                    "the crawler can get no nearer to {} than {at}, {gap:.1} m away: it needs gaps {} m wide, and {leaps}",
                    metres(to),
                    2.0 * config.radius
                ));
                break;
            }
        }
        Ok(Crawl { arrived, seconds, crumbs, crawler, warnings, options: *options, track })
    }

    /// Lays the crumbs that a game would, for [`Crumbs::to_bytes`]: from a point, over all that never moves. They pass
    /// through doorways, since a crawler minds doors as it goes.
    pub fn bake_crumbs(&self, config: &CrawlerConfig, from: Vec3, crop: Crop) -> Result<Crumbs, CrawlError> {
        config.check()?;
        let laying = self.crumb_config(crop, &[from]);
        let crumbs = Crumbs::lay(&laying, config, from, &Collision::new(self));
        if crumbs.all().is_empty() {
            return Err(CrawlError::NoGrip(metres(from)));
        }
        if crumbs.all().len() >= laying.most as usize {
            return Err(CrawlError::TooManyCrumbs(laying.most));
        }
        Ok(crumbs)
    }

    /// The world and the crumbs of a crawl.
    fn prepare(
        &self,
        config: &CrawlerConfig,
        options: &CrawlOptions,
        warnings: &mut Vec<String>,
    ) -> (Collision, Crumbs) {
        let laying =
            self.crumb_config(options.crop, &Vec::from_iter(options.to.into_iter().chain([options.from])));
        let (mut world, mut crumbs) = self.lay_crumbs(config, &laying, options.from, Doors::Shut);
        if let Some(to) = options.to
            && self.has_doors()
            && !crumbs.lead_to(to, &world)
        {
            let (open_world, open_crumbs) = self.lay_crumbs(config, &laying, options.from, Doors::LeftOut);
            if open_crumbs.lead_to(to, &open_world) {
                warnings.push("doors bar every way there, so the level's doors are left out".into());
                world = open_world;
                crumbs = open_crumbs;
            }
        }
        if crumbs.all().len() >= laying.most as usize {
            warnings.push(format!(
                "laying stopped at {} crumbs: crop the level, or check its scale",
                laying.most
            ));
        }
        (world, crumbs)
    }

    fn has_doors(&self) -> bool {
        self.things.iter().any(|thing| thing.kind == Kind::Door)
    }

    fn lay_crumbs(
        &self,
        config: &CrawlerConfig,
        laying: &CrumbConfig,
        from: Vec3,
        doors: Doors,
    ) -> (Collision, Crumbs) {
        let mut world = Collision::default();
        if doors == Doors::Shut {
            world.add(self.solid_at_start());
        } else {
            let mut open = self.clone();
            open.things.retain(|thing| thing.kind != Kind::Door);
            world.add(open.solid_at_start());
        }
        let crumbs = Crumbs::lay(laying, config, from, &world);
        (world, crumbs)
    }
}
