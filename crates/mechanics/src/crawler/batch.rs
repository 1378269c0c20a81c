//! One batch of work on a level's crumbs, which an engine runs on another thread while crawlers go by the old ones.

use glam::Vec3;

use super::Crumbs;
use crate::world::{Bounds, World};

/// All that has happened to a set of crumbs since its last batch.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct CrumbBatch {
    /// Whether the crumbs have yet to be tried against this level. They are empty, or were baked from a level that may
    /// have been edited since.
    pub is_new: bool,
    /// The boxes in which fixed surfaces have come or gone.
    pub changes: Vec<Bounds>,
    /// The crumbs that are placed by hand.
    pub by_hand: Vec<Vec3>,
    /// Places that the crumbs must lead to, such as where a crawler has just been let go.
    pub seeds: Vec<Vec3>,
    /// How many crumbs to spread from.
    pub count: usize,
}

impl CrumbBatch {
    /// Mends the crumbs, and lays more. The first batch gives the places by hand at which a crawler does not fit, or has
    /// nothing to grip.
    pub fn run(&self, crumbs: &mut Crumbs, world: &dyn World) -> Vec<Vec3> {
        if self.is_new {
            crumbs.mend_everywhere(world);
        } else {
            for &change in &self.changes {
                crumbs.mend(change, world);
            }
        }
        let mut left_out = Vec::new();
        if self.is_new || !self.changes.is_empty() {
            for &point in &self.by_hand {
                if !crumbs.place(point, world) && self.is_new {
                    left_out.push(point);
                }
            }
        }
        for &seed in &self.seeds {
            crumbs.sow(seed, world);
        }
        crumbs.spread(self.count, world);
        left_out
    }

    /// Adds a box to a list of changes. Where there are many, as when a level is spawned, one box round them all is
    /// quicker to mend.
    pub fn note_change(changes: &mut Vec<Bounds>, change: Bounds) {
        const MOST_BOXES: usize = 64;
        changes.push(change);
        if changes.len() > MOST_BOXES {
            let whole = Bounds::around(changes.drain(..).flat_map(|change| [change.min, change.max]));
            changes.push(whole);
        }
    }
}
