//! Finds where the static colliders have changed, by comparing them with how they were.

use std::sync::Arc;

use bevy::ecs::entity::EntityHashMap;
use setpiece::{crawler::CrumbBatch, world::Bounds};

use crate::world::fixed::FixedCollider;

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
        let gone = boxes_missing_from(&resting, &self.resting);
        let new = boxes_missing_from(&self.resting, &resting);
        for change in gone.into_iter().chain(new) {
            CrumbBatch::note_change(&mut self.changes, change);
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
