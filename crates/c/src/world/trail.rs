//! One set of crumbs, which crawlers of about one size share. They are laid a few in each step, nearest to the crawlers
//! first, so that no thread is needed and the same inputs always give the same game.

use std::mem;

use glam::Vec3;
use mechanics::{
    crawler::{CrawlerConfig, CrumbBatch, CrumbConfig, Crumbs},
    world::{Bounds, World},
};

pub struct Trail {
    pub crumbs: Crumbs,
    /// The box that its crawlers were told to keep inside.
    pub territory: Option<Bounds>,
    /// Whether a crawler has been let go, to which no crumb may lead yet.
    pub needs_sowing: bool,
    /// The boxes in which the fixed world has changed since the last batch.
    changes: Vec<Bounds>,
}

impl Trail {
    pub fn new(config: &CrumbConfig, crawler: &CrawlerConfig, territory: Option<Bounds>) -> Self {
        Self { crumbs: Crumbs::new(config, crawler), territory, needs_sowing: true, changes: Vec::new() }
    }

    pub fn note_change(&mut self, change: Bounds) {
        CrumbBatch::note_change(&mut self.changes, change);
    }

    pub fn has_work(&self) -> bool {
        self.needs_sowing || !self.changes.is_empty() || !self.crumbs.is_laid()
    }

    /// Mends the crumbs, and spreads from so many. `crawlers` are where the trail's own crawlers are.
    pub fn lay(&mut self, count: usize, crawlers: impl Iterator<Item = Vec3>, world: &dyn World) {
        let mut batch = CrumbBatch { count, changes: mem::take(&mut self.changes), ..CrumbBatch::default() };
        // A change may take up every crumb that a crawler had near it.
        if mem::take(&mut self.needs_sowing) || !batch.changes.is_empty() {
            batch.seeds = crawlers.collect();
        }
        batch.run(&mut self.crumbs, world);
    }
}
