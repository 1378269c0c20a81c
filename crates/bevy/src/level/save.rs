//! What a snapshot keeps of a level. It knows things by their names, so it applies after the level has been edited.

use std::collections::BTreeMap;

use bevy::{platform::collections::HashMap, prelude::*};
use serde::{Deserialize, Serialize};
use setpiece::logic::{Inventory, Thing, ThingState, Visitor};

use super::{LevelState, LevelVisitor, body, state::ThingNode};

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct SavedLevel {
    /// Those that are not as they began, by their labels.
    things: BTreeMap<String, ThingState>,
    /// Each thing that has yet to fire, with its seconds to go.
    signals: Vec<(String, f32)>,
    /// What each named visitor was touching, so that a door that toggles is not turned round by a load.
    visitors: BTreeMap<String, Visitor>,
}

/// Adds its position, to the metre, to a label that several things share; and a number, if that is not enough.
pub(super) fn make_labels_unique(nodes: &mut [ThingNode], things: &[Thing]) {
    let mut uses = HashMap::<String, usize>::new();
    for node in &*nodes {
        *uses.entry(node.label.clone()).or_default() += 1;
    }
    let mut placed_uses = HashMap::<String, usize>::new();
    for (node, thing) in nodes.iter_mut().zip(things) {
        if uses[&node.label] > 1 {
            let IVec3 { x, y, z } = thing.position.round().as_ivec3();
            let placed = format!("{}@{x},{y},{z}", node.label);
            let count = placed_uses.entry(placed.clone()).or_default();
            *count += 1;
            node.label = if *count == 1 { placed } else { format!("{placed}#{count}") };
        }
    }
}

pub(super) fn take_level(entity: EntityRef) -> Option<SavedLevel> {
    let level = entity.get::<LevelState>()?;
    let mut saved = SavedLevel { visitors: level.expected.clone(), ..default() };
    for (id, node) in level.nodes.iter().enumerate() {
        let state = level.state.thing(id);
        if state != ThingState::default() {
            saved.things.insert(node.label.clone(), state);
        }
    }
    for (sender, seconds_left) in level.state.pending() {
        saved.signals.push((level.nodes[sender].label.clone(), seconds_left));
    }
    for (guest, visitor) in level.guests.iter().zip(&level.visitors) {
        if let Some(name) = &guest.name {
            saved.visitors.insert(name.clone(), visitor.clone());
        }
    }
    Some(saved)
}

pub(super) fn restore_level(mut entity: EntityWorldMut, saved: SavedLevel) {
    let Some(level) = entity.get_mut::<LevelState>() else { return };
    let level = level.into_inner();
    level.state = level.logic.begin();
    for (id, (thing, node)) in level.logic.things().iter().zip(&level.nodes).enumerate() {
        if let (Some(saved), Some(state)) = (saved.things.get(&node.label), level.state.thing_mut(id)) {
            // The mover may have had more stops then.
            let [from, to, goal] = [saved.from, saved.to, saved.goal].map(|stop| stop.min(thing.last_stop()));
            *state = ThingState { from, to, goal, share: saved.share.clamp(0.0, 1.0), ..*saved };
        }
    }
    for (label, seconds_left) in &saved.signals {
        if let Some(sender) = level.nodes.iter().position(|node| node.label == *label) {
            level.state.schedule(sender, *seconds_left);
        }
    }
    for (id, (thing, node)) in level.logic.things().iter().zip(&mut level.nodes).enumerate() {
        node.poses = [body::pose(thing, level.logic.placement(&level.state, id)); 2];
    }
    level.guests.clear();
    level.visitors.clear();
    level.expected = saved.visitors;
    level.events.clear();
    level.is_restored = true;
}

pub(super) fn take_visitor(entity: EntityRef) -> Option<Inventory> {
    Some(entity.get::<LevelVisitor>()?.inventory.clone())
}

pub(super) fn restore_visitor(mut entity: EntityWorldMut, inventory: Inventory) {
    if let Some(mut visitor) = entity.get_mut::<LevelVisitor>() {
        visitor.inventory = inventory;
    }
}
