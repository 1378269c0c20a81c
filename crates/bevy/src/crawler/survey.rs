//! Finds where the static colliders have changed, by comparing them with how they were.

use std::sync::Arc;

use bevy::ecs::entity::EntityHashMap;
use setpiece::world::Bounds;

use crate::world::fixed::FixedCollider;

/// With more changes than this, as when a level is spawned, mending one box round them all is quicker.
const MOST_BOXES: usize = 64;

#[derive(Default)]
pub struct Survey {
    /// Every static collider at the last look.
    seen: Vec<FixedCollider>,
    /// Those that crumbs lie on. One that a game is moving is left out until it comes to rest.
    pub resting: Arc<Vec<FixedCollider>>,
    /// The boxes in which `resting` has changed, and crumbs are yet to be mended.
    pub changes: Vec<Bounds>,
}

impl Survey {
    pub fn look(&mut self, now: Vec<FixedCollider>) {
        if now == self.seen && now.len() == self.resting.len() {
            return;
        }
        let earlier = std::mem::take(&mut self.seen);
        let seen = by_entity(&earlier);
        let is_at_rest =
            |collider: &&FixedCollider| seen.get(&collider.entity).is_none_or(|then| then == collider);
        let resting: Vec<FixedCollider> = now.iter().filter(is_at_rest).cloned().collect();
        self.changes.extend(boxes_missing_from(&resting, &self.resting));
        self.changes.extend(boxes_missing_from(&self.resting, &resting));
        if self.changes.len() > MOST_BOXES {
            let corners = self.changes.iter().flat_map(|change| [change.min, change.max]);
            self.changes = vec![Bounds::around(corners)];
        }
        self.resting = Arc::new(resting);
        self.seen = now;
    }
}

fn by_entity(colliders: &[FixedCollider]) -> EntityHashMap<&FixedCollider> {
    colliders.iter().map(|collider| (collider.entity, collider)).collect()
}

/// The boxes of those colliders that a list lacks, or has otherwise.
fn boxes_missing_from(list: &[FixedCollider], colliders: &[FixedCollider]) -> Vec<Bounds> {
    let list = by_entity(list);
    let missing = colliders.iter().filter(|collider| list.get(&collider.entity) != Some(collider));
    missing.map(FixedCollider::bounds).collect()
}
