//! A level that is running: the core's logic, and the entities that stand for its things.

use std::{collections::BTreeMap, sync::Arc};

use bevy::{math::Affine3A, prelude::*};
use setpiece::{
    logic::{Event, Kind, Logic, LogicState, ThingId, Trip, Visitor},
    world::Placement,
};
use setpiece_level::Level;

use super::{LevelReady, body, save};
use crate::surface_of;

/// On a level's root while its things work.
#[derive(Component)]
pub struct LevelState {
    level: Arc<Level>,
    pub(super) logic: Logic,
    pub(super) state: LogicState,
    /// By the things' ids. A node comes after its ancestors.
    pub(super) nodes: Vec<ThingNode>,
    /// The core's visitors, and the entities that they are, in the same order.
    pub(super) visitors: Vec<Visitor>,
    pub(super) guests: Vec<Guest>,
    /// What a snapshot held of visitors who have not come yet, by their names.
    pub(super) expected: BTreeMap<String, Visitor>,
    /// What has happened and has not been written yet.
    pub(super) events: Vec<Event>,
    /// Whether a snapshot has been restored since the last step.
    pub(super) is_restored: bool,
}

/// On the node of each thing that is in play.
#[derive(Component, Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct LevelThing {
    /// The root, which has the [`LevelState`].
    pub level: Entity,
    /// Its id in that level's logic.
    pub id: ThingId,
}

/// The entity that a visitor is.
pub(super) struct Guest {
    pub entity: Entity,
    pub name: Option<String>,
}

/// The entities of one thing, and where they have been put.
pub(super) struct ThingNode {
    pub entity: Entity,
    /// The node's name, which [`LevelState::begin`] makes unique. A snapshot knows the thing by it.
    pub label: String,
    /// The node, and those below it that belong to no other thing.
    pub members: Vec<Entity>,
    /// Where the node is in the world, as the file has it.
    pub home: Affine3A,
    /// Whether it lies below another thing's node, which would carry it away from where the logic has it.
    pub is_nested: bool,
    pub body: Option<body::Body>,
    /// Where its [anchor](body::anchor) was at the last two steps, and where it was last drawn.
    pub poses: [Placement; 2],
    pub drawn: Placement,
    /// Whether it has been hidden, and its colliders turned off.
    pub is_hidden: bool,
    /// Whether a `Gate` or a `Pickup` runs it, and the logic only follows.
    pub is_handed_over: bool,
}

impl ThingNode {
    pub fn new(entity: Entity, name: String, home: Affine3A) -> Self {
        Self {
            entity,
            label: name,
            members: vec![entity],
            home,
            is_nested: false,
            body: None,
            poses: default(),
            drawn: default(),
            is_hidden: false,
            is_handed_over: false,
        }
    }
}

/// On a root whose `Name` is the plugin's doing, and so follows its file.
#[derive(Component)]
struct NamedAfterFile;

impl LevelState {
    /// The name of a level that has no file.
    pub(crate) const UNNAMED: &str = "level";

    /// Starts a level on its root. There is one node for each of its things, and `file` names the root if nothing else does.
    pub(super) fn begin(
        root: Entity,
        file: String,
        level: Arc<Level>,
        mut nodes: Vec<ThingNode>,
        commands: &mut Commands,
    ) {
        save::make_labels_unique(&mut nodes, &level.things);
        for (id, (thing, node)) in level.things.iter().zip(&mut nodes).enumerate() {
            node.drawn = body::pose(thing, Placement::default());
            node.poses = [body::pose(thing, thing.placement_at(0)); 2];
            // A teleporter may lead to any node, which is then not a thing on that account.
            if thing.kind != Kind::Destination {
                commands.entity(node.entity).try_insert(LevelThing { level: root, id });
            }
            body::furnish(root, thing, node, commands);
        }
        let mut state = Self {
            level,
            nodes,
            logic: default(),
            state: default(),
            visitors: Vec::new(),
            guests: Vec::new(),
            expected: BTreeMap::new(),
            events: Vec::new(),
            is_restored: false,
        };
        state.wire();
        state.state = state.logic.begin();

        let start = state.start();
        commands.entity(root).queue_silenced(move |mut entity: EntityWorldMut| {
            if !entity.contains::<Name>() || entity.contains::<NamedAfterFile>() {
                entity.insert((Name::new(file), NamedAfterFile));
            }
            entity.insert(state).remove::<crate::save::Building>();
            entity.trigger(|entity| LevelReady { entity, start });
        });
    }

    /// Makes the logic, and tells it which surfaces are whose.
    pub(super) fn wire(&mut self) {
        let mut things = self.level.things.clone();
        for (thing, node) in things.iter_mut().zip(&self.nodes) {
            if node.is_handed_over {
                thing.trip = Trip::Signal;
            }
        }
        self.logic = Logic::new(things);
        for (id, node) in self.nodes.iter().enumerate() {
            let body = node.body.as_ref().map(|body| body.entity);
            for &entity in node.members.iter().chain(&body) {
                self.logic.bind(id, surface_of(entity));
            }
        }
    }

    /// What it was made from. That of a scene has only its things, since its fixed geometry is in the scene.
    pub fn level(&self) -> &Arc<Level> {
        &self.level
    }

    /// Its things, and how they are wired.
    pub fn logic(&self) -> &Logic {
        &self.logic
    }

    /// The state of its things.
    pub fn state(&self) -> &LogicState {
        &self.state
    }

    /// The node of the thing with an id.
    pub fn node(&self, id: ThingId) -> Option<Entity> {
        Some(self.nodes.get(id)?.entity)
    }

    /// Where its first start is, and which way that faces.
    pub fn start(&self) -> Option<Transform> {
        let start = self.level.things.iter().find(|thing| thing.kind == Kind::Start)?;
        Some(Transform::from_translation(start.position).with_rotation(Quat::from_rotation_y(start.facing)))
    }

    /// Sets a thing off as a touch would, whatever its key. The next step writes the events.
    pub fn set_off(&mut self, id: ThingId) {
        self.logic.set_off(&mut self.state, id, &mut self.events);
    }
}

/// A thing whose node the game despawns is gone from the logic too.
pub(super) fn forget_despawned(
    removed: On<Remove, LevelThing>,
    things: Query<&LevelThing>,
    mut levels: Query<&mut LevelState>,
) {
    if let Ok(thing) = things.get(removed.entity)
        && let Ok(mut level) = levels.get_mut(thing.level)
        && level.node(thing.id) == Some(removed.entity)
        && let Some(state) = level.state.thing_mut(thing.id)
    {
        state.is_gone = true;
    }
}
