//! Collects Godot's news of the scene, to be read at the next physics step.
//!
//! It is an object of its own because the news can come at any moment, also while the world is in use.

use godot::{
    classes::{CollisionPolygon3D, CollisionShape3D, notify::Node3DNotification},
    prelude::*,
};
use rustc_hash::FxHashSet;

use crate::shell::nodes;

#[derive(GodotClass)]
#[class(init, internal, base = RefCounted)]
pub struct SetpieceInbox {
    /// Nodes that have entered or left the tree, and bodies whose shapes have.
    pub changed: Vec<InstanceId>,
    /// Colliders that have moved, or whose shapes have.
    pub moved: FxHashSet<InstanceId>,
    /// Shape resources that have been edited.
    pub edited_shapes: FxHashSet<InstanceId>,
}

#[godot_api]
impl SetpieceInbox {
    #[func]
    fn note_node(&mut self, node: Gd<Node>) {
        match_class! { node.clone(),
            _ @ CollisionShape3D => self.changed.extend(node.get_parent().map(|body| body.instance_id())),
            _ @ CollisionPolygon3D => self.changed.extend(node.get_parent().map(|body| body.instance_id())),
            _ @ SetpieceWatcher => {},
            _ @ Node3D => self.changed.push(node.instance_id()),
            _ => {},
        }
    }

    #[func]
    fn note_shape(&mut self, id: i64) {
        self.edited_shapes.extend(InstanceId::try_from_i64(id));
    }
}

/// An internal child that tells of its parent's moves, so that a collider which is still costs nothing.
#[derive(GodotClass)]
#[class(init, internal, base = Node3D)]
pub struct SetpieceWatcher {
    base: Base<Node3D>,
    inbox: Option<InstanceId>,
    collider: Option<InstanceId>,
}

impl SetpieceWatcher {
    /// Has a node's moves reported as those of a collider.
    pub fn watch(mut node: Gd<Node3D>, collider: InstanceId, inbox: &Gd<SetpieceInbox>) {
        let mut watcher = nodes::child_of::<Self>(&node).unwrap_or_else(|| {
            let watcher = Self::new_alloc();
            nodes::add_internal(&mut node, &watcher);
            watcher
        });
        watcher.set_notify_transform(true);
        let mut watcher = watcher.bind_mut();
        watcher.inbox = Some(inbox.instance_id());
        watcher.collider = Some(collider);
    }
}

#[godot_api]
impl INode3D for SetpieceWatcher {
    fn on_notification(&mut self, what: Node3DNotification) {
        if what == Node3DNotification::TRANSFORM_CHANGED
            && let Some(Ok(mut inbox)) = self.inbox.map(Gd::<SetpieceInbox>::try_from_instance_id)
        {
            inbox.bind_mut().moved.extend(self.collider);
        }
    }
}
