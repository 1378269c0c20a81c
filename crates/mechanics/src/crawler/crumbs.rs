//! Breadcrumbs: places where a crawler's centre can be, and which lead straight to which.

use std::collections::VecDeque;

use glam::{IVec3, Vec3};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::{
    CrawlerConfig,
    ball::Ball,
    trajectory::{CHORDS, Trajectory},
};
use crate::{
    ConfigError,
    sketch::{Shape, Sketch, Tone},
    world::{Capsule, Purpose, World},
};

/// The smallest crawler that crumbs serve, as a share of the size that they were laid for. A smaller one would lose its
/// grip on a link that crosses a gap.
const SMALLEST_SHARE: f32 = 0.88;
/// What stopping and crouching for a leap costs, as so many of the crumbs' spacings of crawling.
const LEAP_COST: f32 = 2.0;

/// Where and how thickly crumbs are laid.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "bevy_reflect", derive(bevy_reflect::Reflect))]
#[serde(default)]
pub struct CrumbConfig {
    /// Between crumbs on open surfaces, in radii of the crawler, 2 to 10. Tight places get more.
    pub spacing: f32,
    /// Laying stops at this many, 1 to 10 million.
    pub most: u32,
    /// Laying keeps inside the box with these least and greatest corners.
    pub bounds: [Vec3; 2],
    /// Metres within which a crumb that is placed by hand leads to another such, 0 to 1,000.
    pub hand_range: f32,
}

impl Default for CrumbConfig {
    fn default() -> Self {
        Self { spacing: 4.5, most: 100_000, bounds: [Vec3::MIN, Vec3::MAX], hand_range: 15.0 }
    }
}

impl CrumbConfig {
    /// Names the first field that is out of range.
    pub fn check(&self) -> Result<(), ConfigError> {
        ConfigError::check("spacing", self.spacing, 2.0..=10.0)?;
        ConfigError::check("most", self.most as f32, 1.0..=1.0e7)?;
        ConfigError::check("hand_range", self.hand_range, 0.0..=1000.0)
    }
}

/// A place for a crawler's centre.
#[derive(Debug, Clone, PartialEq)]
pub struct Crumb {
    /// Where it is: the crawler's height off a surface, or less in a gap.
    pub position: Vec3,
    /// Out of that surface.
    pub normal: Vec3,
    /// It lies on something invisible, such as the sky of a Quake map, where a crawler would seem to fly.
    pub(super) is_on_nothing: bool,
    pub(super) is_by_hand: bool,
    /// Whether its surface bends or ends close by.
    pub(super) is_at_edge: bool,
    /// Whether it is in the queue to be spread from, and in the queue to be leapt from.
    pub(super) awaits_spread: bool,
    pub(super) awaits_leaps: bool,
    pub(super) links: Vec<u32>,
    pub(super) leaps: Vec<Leap>,
}

/// A way through the air to another crumb, which has the same leap back.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) struct Leap {
    pub to: u32,
    /// Metres by which the middle of its arc is above the straight line.
    pub lift: f32,
}

impl Crumb {
    /// The indices of the crumbs that it leads straight to.
    pub fn links(&self) -> impl Iterator<Item = usize> {
        self.links.iter().map(|&link| link as usize)
    }

    /// The indices of the crumbs that a crawler can leap to from it.
    pub fn leaps(&self) -> impl Iterator<Item = usize> {
        self.leaps.iter().map(|leap| leap.to as usize)
    }
}

/// The crumbs of a level, which any number of crawlers of about one size can share.
#[derive(Debug, Clone)]
pub struct Crumbs {
    pub(super) config: CrumbConfig,
    pub(super) crawler: CrawlerConfig,
    pub(super) all: Vec<Crumb>,
    /// The crumbs that are yet to be spread from, and yet to be leapt from.
    pub(super) spread_queue: VecDeque<u32>,
    pub(super) leap_queue: VecDeque<u32>,
    /// Goes up whenever indices change their meaning.
    pub(super) edition: u32,
    /// Whether any lies on something that can be seen. In a world of bare colliders none does.
    pub(super) has_visible: bool,
    by_hand: Vec<u32>,
    cells: FxHashMap<IVec3, Vec<u32>>,
}

impl Default for Crumbs {
    fn default() -> Self {
        Self::new(&CrumbConfig::default(), &CrawlerConfig::default())
    }
}

impl Crumbs {
    /// Changes whenever the crumbs' indices change their meaning. Keep it with their bytes in a saved game.
    pub fn edition(&self) -> u32 {
        self.edition
    }

    /// The same crumbs, as those that a saved crawler's way led over.
    pub fn with_edition(self, edition: u32) -> Self {
        Self { edition, ..self }
    }

    /// None yet, for crawlers of a size.
    pub fn new(config: &CrumbConfig, crawler: &CrawlerConfig) -> Self {
        Self {
            config: *config,
            crawler: crawler.clone(),
            all: Vec::new(),
            spread_queue: VecDeque::new(),
            leap_queue: VecDeque::new(),
            edition: 0,
            has_visible: false,
            by_hand: Vec::new(),
            cells: FxHashMap::default(),
        }
    }

    /// Every crumb. Until they are mended, they are in the order that they were laid.
    pub fn all(&self) -> &[Crumb] {
        &self.all
    }

    /// Whether a crawler can go by them: it is the size that they were laid for, or up to 12% smaller. So is its longest
    /// leap, unless it does not leap.
    pub fn suit(&self, crawler: &CrawlerConfig) -> bool {
        /// Sizes that were worked out in two ways may differ by this share.
        const ROUNDING: f32 = 1.0e-5;
        let is_about =
            |size: f32, laid: f32| (laid * SMALLEST_SHARE..=laid * (1.0 + ROUNDING)).contains(&size);
        let leap = crawler.leap.longest();
        is_about(crawler.radius, self.crawler.radius)
            && is_about(crawler.height, self.crawler.height)
            && is_about(crawler.reach, self.crawler.reach)
            && (leap == 0.0 || is_about(leap, self.crawler.leap.longest()))
    }

    /// Places one by hand, at a point on or near any surface. False if a crawler does not fit or grip there.
    /// Placing it again only renews its links.
    pub fn place(&mut self, point: Vec3, world: &dyn World) -> bool {
        let ball = self.ball(world);
        let Some((position, hit)) = ball.place(point).and_then(|centre| ball.settle(centre)) else {
            return false;
        };
        let mut others: Vec<u32> = self.around(position).collect();
        others.sort_unstable();
        others.dedup();
        let is_the_same = |index: &u32| self.at(*index).distance(position) < ball.radius / 2.0;
        let index = match self.by_hand.iter().copied().find(is_the_same) {
            Some(index) => index,
            None => {
                let index = self.add(position, hit.normal, ball);
                self.all[index as usize].is_by_hand = true;
                self.by_hand.push(index);
                index
            }
        };
        for other in others {
            if ball.passes(self.at(index), self.at(other)) {
                self.link(index, other);
            }
        }
        true
    }

    /// Whether some crumb leads straight to a point on a floor, by any surface or in the air.
    pub fn lead_to(&self, point: Vec3, world: &dyn World) -> bool {
        let ball = self.ball(world);
        ball.place(point).is_some_and(|goal| self.around(goal).any(|index| ball.passes(self.at(index), goal)))
    }

    /// Draws those within some metres of a point, and their links and leaps.
    pub fn sketch(&self, centre: Vec3, range: f32, sketch: &mut Sketch) {
        for (index, crumb) in
            self.all.iter().enumerate().filter(|(_, crumb)| crumb.position.distance(centre) < range)
        {
            sketch.add_in(
                Tone::Faint,
                Shape::Capsule(Capsule::ball(crumb.position, self.crawler.radius / 8.0)),
            );
            for link in crumb.links().filter(|&link| link < index) {
                sketch.add_in(Tone::Faint, Shape::Line([crumb.position, self.all[link].position]));
            }
            for &leap in crumb.leaps.iter().filter(|leap| (leap.to as usize) < index) {
                let arc = self.trajectory(index as u32, leap);
                for chord in 0..CHORDS {
                    let ends = [chord, chord + 1].map(|end| arc.at(end as f32 / CHORDS as f32));
                    sketch.add_in(Tone::Passed, Shape::Line(ends));
                }
            }
        }
    }

    pub(super) fn ball<'a>(&self, world: &'a dyn World) -> Ball<'a> {
        Ball::new(&self.crawler, world, Purpose::Fixed)
    }

    /// Metres between crumbs on open surfaces.
    pub(super) fn spacing(&self) -> f32 {
        self.config.spacing * self.crawler.radius
    }

    /// The longest link between crumbs that were laid.
    pub(super) fn span(&self) -> f32 {
        self.spacing() * 1.5
    }

    pub(super) fn longest_link(&self) -> f32 {
        if self.by_hand.is_empty() { self.span() } else { self.span().max(self.config.hand_range) }
    }

    pub(super) fn at(&self, index: u32) -> Vec3 {
        self.all[index as usize].position
    }

    /// Metres of crawling that a leap is worth, besides its length.
    pub(super) fn leap_cost(&self) -> f32 {
        LEAP_COST * self.spacing()
    }

    pub(super) fn trajectory(&self, from: u32, leap: Leap) -> Trajectory {
        Trajectory { from: self.at(from), to: self.at(leap.to), lift: leap.lift }
    }

    /// The leap from one crumb to another, unless it can crawl straight there.
    pub(super) fn leap_between(&self, from: u32, to: u32) -> Option<Trajectory> {
        let crumb = &self.all[from as usize];
        let leap = crumb.leaps.iter().find(|leap| leap.to == to)?;
        if crumb.links.contains(&to) { None } else { Some(self.trajectory(from, *leap)) }
    }

    /// The way from a crumb to a neighbour, by a link or a leap.
    pub(super) fn way_between(&self, from: u32, to: u32) -> Trajectory {
        self.leap_between(from, to).unwrap_or(Trajectory::straight(self.at(from), self.at(to)))
    }

    pub(super) fn is_on_nothing(&self, index: u32) -> bool {
        self.has_visible && self.all[index as usize].is_on_nothing
    }

    fn cell(&self, point: Vec3) -> IVec3 {
        (point / (2.0 * self.span())).floor().as_ivec3()
    }

    pub(super) fn within(&self, point: Vec3, range: f32) -> impl Iterator<Item = u32> {
        let (min, max) = (self.cell(point - range), self.cell(point + range));
        let cells = (min.x..=max.x).flat_map(move |x| {
            (min.y..=max.y).flat_map(move |y| (min.z..=max.z).map(move |z| IVec3::new(x, y, z)))
        });
        let held = cells.filter_map(|cell| self.cells.get(&cell)).flatten().copied();
        held.filter(move |&index| self.at(index).distance_squared(point) <= range * range)
    }

    /// Those that a point might lead straight to. One that was placed by hand may come twice.
    pub(super) fn around(&self, point: Vec3) -> impl Iterator<Item = u32> {
        let by_hand = self.by_hand.iter().copied().filter(move |&index| self.is_around(index, point));
        self.within(point, self.span()).chain(by_hand)
    }

    pub(super) fn is_around(&self, index: u32, point: Vec3) -> bool {
        let crumb = &self.all[index as usize];
        crumb.position.distance(point) <= if crumb.is_by_hand { self.config.hand_range } else { self.span() }
    }

    pub(super) fn add(&mut self, position: Vec3, normal: Vec3, ball: Ball) -> u32 {
        let index = self.all.len() as u32;
        let is_visible = ball.is_by_something_visible(position);
        self.has_visible |= is_visible;
        self.all.push(Crumb {
            position,
            normal,
            is_on_nothing: !is_visible,
            is_by_hand: false,
            is_at_edge: false,
            awaits_spread: false,
            awaits_leaps: false,
            links: Vec::new(),
            leaps: Vec::new(),
        });
        self.cells.entry(self.cell(position)).or_default().push(index);
        index
    }

    /// Makes the cells and the list of crumbs by hand agree with the crumbs.
    pub(super) fn rebuild_lookups(&mut self) {
        self.cells.clear();
        self.by_hand.clear();
        for index in 0..self.all.len() as u32 {
            self.cells.entry(self.cell(self.at(index))).or_default().push(index);
            if self.all[index as usize].is_by_hand {
                self.by_hand.push(index);
            }
        }
    }

    pub(super) fn queue_for_leaps(&mut self, index: u32) {
        let crumb = &mut self.all[index as usize];
        if self.crawler.leap.longest() > 0.0 && !crumb.is_by_hand && !crumb.awaits_leaps {
            crumb.awaits_leaps = true;
            self.leap_queue.push_back(index);
        }
    }

    pub(super) fn link(&mut self, a: u32, b: u32) {
        if a != b && !self.all[a as usize].links.contains(&b) {
            self.all[a as usize].links.push(b);
            self.all[b as usize].links.push(a);
        }
    }
}
