//! The floor that a crawler cannot get to.
//!
//! Each place where a player can stand is put to the crawler's crumbs. Those that no crumb leads to are gathered into
//! connected places, which take in their floor up to the walls. The crawler itself is then sent to each of them.

use glam::Vec3;
use rayon::prelude::*;
use setpiece::{
    automap::{Automap, Floor, Surface},
    crawler::{Crawler, CrawlerConfig, CrumbConfig},
};

use super::{
    CrawlError, Doors,
    reach::Reach,
    verdicts::{Verdict, confirm, depths, extend_to_the_walls, innermost, judge, missed_places},
};
use crate::{Bounds, Level, WalkGraph, WalkOptions, field::NodeId, metres, walk::floor_near};

/// Which floor is checked, and what is let pass.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct CoverageOptions {
    /// Where the crawler is let go.
    pub from: Vec3,
    /// The player. If neither this nor the level gives a start, the player starts where the crawler does.
    pub walking: WalkOptions,
    /// A place with less floor than this is counted, and not listed. In m².
    pub min_area: f32,
    /// A point on the floor of each place that the crawler is meant to be kept out of.
    pub allowed: Vec<Vec3>,
    /// Whether to check indoor floor that no player can reach too.
    pub includes_sealed: bool,
}

impl CoverageOptions {
    /// Checks the floor that a player can reach, and lists the places of 1 m² or more.
    pub fn new(from: Vec3) -> Self {
        Self {
            from,
            walking: WalkOptions::default(),
            min_area: 1.0,
            allowed: Vec::new(),
            includes_sealed: false,
        }
    }
}

/// Connected floor that the crawler cannot get to.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Place {
    /// The point of its floor that is farthest from its edges.
    pub position: Vec3,
    /// In m².
    pub area: f32,
    /// The box around its floor.
    pub bounds: Bounds,
    /// Whether a player can get there.
    pub has_player: bool,
    /// Whether one of the [allowed](CoverageOptions::allowed) points lies in it.
    pub is_allowed: bool,
}

/// Where a crawler cannot go.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Coverage {
    /// The largest first.
    pub places: Vec<Place>,
    /// How many more places were under the least area.
    pub small_places: usize,
    /// The floor of those, in m².
    pub small_area: f32,
    /// All the floor that was checked, in m².
    pub checked_area: f32,
    /// What was assumed, and each allowed point that allows nothing.
    pub warnings: Vec<String>,
    pub(super) from: Vec3,
    pub(super) map: Automap,
    /// The floor of each place.
    pub(super) floors: Vec<Floor>,
}

impl Level {
    /// Finds the floor that a player can reach and a crawler cannot. Doors count as open, and lifts stand still.
    pub fn crawl_coverage(
        &self,
        config: &CrawlerConfig,
        options: &CoverageOptions,
    ) -> Result<Coverage, CrawlError> {
        config.check()?;
        let graph = self.player_graph(options)?;
        let field = &graph.field;
        // Crumbs must be laid wherever the floor was looked at.
        let laying = self.crumb_config(options.walking.crop, &[options.from, graph.start()]);
        let reaches = self.reaches(config, &laying, options.from)?;

        let is_mapped = graph.mapped_ground();
        let is_sealed =
            if options.includes_sealed { graph.sealed_floor() } else { vec![false; is_mapped.len()] };
        let is_checked = |id: NodeId| is_mapped[id as usize] || is_sealed[id as usize];
        let mut verdicts = judge(&graph, &reaches, is_checked);
        confirm(field, &mut verdicts, &reaches, options, is_checked);
        let depths = depths(field, &verdicts);
        extend_to_the_walls(field, &mut verdicts, is_checked);

        let mut warnings = graph.warnings.clone();
        // The reader's are a crawl's too.
        warnings.retain(|warning| !self.warnings.contains(warning));
        let mut allowed_nodes = Vec::new();
        for &point in &options.allowed {
            match floor_near(field, point) {
                Some(id) if verdicts[id as usize] == Verdict::Missed => allowed_nodes.push(id),
                _ => warnings.push(format!(
                    "{} is allowed, but is on no floor that the crawler misses",
                    metres(point)
                )),
            }
        }

        let groups = missed_places(field, &verdicts);
        let mut found = Vec::new();
        for (nodes, floor) in groups.iter().zip(graph.floors_of(&groups)) {
            let place = Place {
                position: field.feet(innermost(field, nodes, &depths)),
                area: floor.area(),
                bounds: Bounds::around(floor.positions.iter().copied()),
                has_player: nodes.iter().any(|&id| is_mapped[id as usize]),
                is_allowed: allowed_nodes.iter().any(|id| nodes.contains(id)),
            };
            found.push((place, floor));
        }
        found.sort_by(|(a, _), (b, _)| b.area.total_cmp(&a.area));
        let small = found.split_off(found.partition_point(|(place, _)| place.area >= options.min_area));
        let (places, floors) = found.into_iter().unzip();

        let map = graph.map_with(field.ids().filter(|&id| is_sealed[id as usize]).collect());
        Ok(Coverage {
            places,
            small_places: small.len(),
            small_area: small.iter().map(|(place, _)| place.area).sum(),
            checked_area: map
                .walkable()
                .filter(|floor| floor.surface != Surface::Lift)
                .map(Floor::area)
                .sum(),
            warnings,
            from: options.from,
            map,
            floors,
        })
    }

    fn player_graph(&self, options: &CoverageOptions) -> Result<WalkGraph<'_>, CrawlError> {
        if self.starts(&options.walking.starts).is_empty() {
            let from_here = WalkOptions { starts: vec![options.from], ..options.walking.clone() };
            // The crawler may start where no player can stand, and then the player's start is guessed.
            if let Ok(graph) = WalkGraph::new(self, &from_here) {
                return Ok(graph);
            }
        }
        Ok(WalkGraph::new(self, &options.walking)?)
    }

    /// What the crawler reaches without the level's doors, and with them shut, since a door may be its bridge.
    fn reaches<'a>(
        &self,
        config: &'a CrawlerConfig,
        laying: &CrumbConfig,
        from: Vec3,
    ) -> Result<Vec<Reach<'a>>, CrawlError> {
        let cases: &[Doors] = if self.has_doors() { &[Doors::LeftOut, Doors::Shut] } else { &[Doors::Shut] };
        let laid: Vec<_> =
            cases.par_iter().map(|&doors| self.lay_crumbs(config, laying, from, doors)).collect();
        let mut reaches = Vec::new();
        for (world, crumbs) in laid {
            if Crawler::released(config, from, 0, &world).is_none() {
                return Err(CrawlError::NoRoom(metres(from)));
            }
            if crumbs.all().len() >= laying.most as usize {
                return Err(CrawlError::TooManyCrumbs(laying.most));
            }
            if !crumbs.all().is_empty() {
                reaches.push(Reach::new(config, world, crumbs, laying.spacing));
            }
        }
        if reaches.is_empty() {
            return Err(CrawlError::NoGrip(metres(from)));
        }
        Ok(reaches)
    }
}
