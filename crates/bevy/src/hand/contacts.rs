//! Keeps the parts of one hand from colliding with each other, which would jam its fingers.
//!
//! Collision layers cannot say that and also let two hands touch, and a game has only one set of collision hooks.

use avian3d::prelude::*;
use bevy::prelude::*;

use super::PartOf;

/// Runs after Avian's broad phase, so that the pairs that it drops have no contacts yet.
pub fn drop_pairs_within_a_hand(
    parts: Query<&PartOf>,
    mut contacts: ResMut<ContactGraph>,
    mut dropped: Local<Vec<[Entity; 2]>>,
) {
    if parts.is_empty() {
        return;
    }
    let palm_of = |collider: Entity| parts.get(collider).map_or(collider, |part| part.0);
    for pair in contacts.active_pairs() {
        if !pair.is_touching() && palm_of(pair.collider1) == palm_of(pair.collider2) {
            dropped.push([pair.collider1, pair.collider2]);
        }
    }
    for [first, second] in dropped.drain(..) {
        contacts.remove_edge(first, second);
    }
}
