//! A moment in a level, as a planner sees it.

use std::{
    ops::{Deref, DerefMut},
    sync::Arc,
};

use rustc_hash::FxHashSet;
use setpiece::logic::Outlook;

use super::{Way, ZoneId};
use crate::field::NodeId;

/// The logic's outlook, and what the player is willing to try.
#[derive(Debug, Clone)]
pub struct State {
    pub outlook: Outlook,
    /// Whether the player makes jumps that are stunts.
    pub daring: bool,
    pub lessons: Arc<Lessons>,
}

/// What the graph allows, and play has shown not to work.
#[derive(Debug, Clone, Default)]
pub struct Lessons {
    /// Floor to keep off.
    pub nodes: FxHashSet<NodeId>,
    pub edges: FxHashSet<(NodeId, NodeId)>,
    /// Pairs of zones between which every edge of some way has failed.
    pub crossings: FxHashSet<(ZoneId, ZoneId, Way)>,
    /// Places from which a thing is not to be set off.
    pub spots: FxHashSet<(usize, NodeId)>,
    /// Zones in which every such place is ruled out.
    pub spot_zones: FxHashSet<(usize, ZoneId)>,
}

impl Deref for State {
    type Target = Outlook;

    fn deref(&self) -> &Outlook {
        &self.outlook
    }
}

impl DerefMut for State {
    fn deref_mut(&mut self) -> &mut Outlook {
        &mut self.outlook
    }
}
