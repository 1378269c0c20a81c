//! Breadcrumbs: places where a crawler's centre can be, and which lead straight to which.

use glam::{IVec3, Vec3};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::{CrawlerConfig, ball::Ball};
use crate::{
    ConfigError,
    sketch::{Shape, Sketch, Tone},
    world::{Capsule, Purpose, World},
};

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
    pub(super) links: Vec<u32>,
}

impl Crumb {
    /// The indices of the crumbs that it leads straight to.
    pub fn links(&self) -> impl Iterator<Item = usize> {
        self.links.iter().map(|&link| link as usize)
    }
}

/// The crumbs of a level, which any number of crawlers of one size can share.
#[derive(Debug, Clone)]
pub struct Crumbs {
    pub(super) config: CrumbConfig,
    pub(super) crawler: CrawlerConfig,
    pub(super) all: Vec<Crumb>,
    /// How many have been spread from.
    pub(super) spread: usize,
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
    /// None yet, for crawlers of a size.
    pub fn new(config: &CrumbConfig, crawler: &CrawlerConfig) -> Self {
        let (all, by_hand, cells) = Default::default();
        Self { config: *config, crawler: crawler.clone(), all, spread: 0, has_visible: false, by_hand, cells }
    }

    /// Every crumb, in the order that they were laid.
    pub fn all(&self) -> &[Crumb] {
        &self.all
    }

    /// Places one by hand, at a point on or near any surface. False if a crawler does not fit or grip there.
    pub fn place(&mut self, point: Vec3, world: &dyn World) -> bool {
        let ball = self.ball(world);
        let Some((position, hit)) = ball.place(point).and_then(|centre| ball.settle(centre)) else {
            return false;
        };
        let mut others: Vec<u32> = self.around(position).collect();
        others.sort_unstable();
        others.dedup();
        let index = self.add(position, hit.normal, ball);
        self.all[index as usize].is_by_hand = true;
        self.by_hand.push(index);
        others.retain(|&other| ball.passes(position, self.at(other)));
        others.into_iter().for_each(|other| self.link(index, other));
        true
    }

    /// Whether some crumb leads straight to a point on a floor, by any surface or in the air.
    pub fn lead_to(&self, point: Vec3, world: &dyn World) -> bool {
        let ball = self.ball(world);
        ball.place(point).is_some_and(|goal| self.around(goal).any(|index| ball.passes(self.at(index), goal)))
    }

    /// Draws those within some metres of a point, and their links.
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
        let seen =
            Ball { filter: Purpose::Seeing.into(), ..ball }.nearest(position, ball.height + ball.radius);
        self.has_visible |= seen.is_some();
        self.all.push(Crumb {
            position,
            normal,
            is_on_nothing: seen.is_none(),
            is_by_hand: false,
            links: Vec::new(),
        });
        self.cells.entry(self.cell(position)).or_default().push(index);
        index
    }

    pub(super) fn link(&mut self, a: u32, b: u32) {
        if a != b && !self.all[a as usize].links.contains(&b) {
            self.all[a as usize].links.push(b);
            self.all[b as usize].links.push(a);
        }
    }
}
