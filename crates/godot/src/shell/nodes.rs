//! Finding nodes, naming them to the core, and signalling from them.

use glam::Affine3A;
use godot::{
    classes::{Camera3D, Engine, PhysicsBody3D, Viewport, node::InternalMode},
    obj::WithBaseField,
    prelude::*,
};
use setpiece::world::SurfaceId;

use super::convert::ToCore;

/// The physics priority of a level's logic. It is after a game's own nodes, which have 0 unless they say otherwise.
pub const LEVEL_PRIORITY: i32 = 100;
/// That of those who visit the level, who pass on what it did to them.
pub const VISITOR_PRIORITY: i32 = 101;
/// That of the mechanics that move through it.
pub const MECHANIC_PRIORITY: i32 = 102;
/// That of what looks through a camera, which has been placed by then.
pub const VIEWER_PRIORITY: i32 = 103;

/// What each of Setpiece's nodes does.
pub trait ShellNode {
    /// Its own node, which can be used while its fields are borrowed.
    fn to_node(&self) -> Gd<Node>;

    /// Emits one of its signals, once the nodes have had their turn in the frame.
    fn emit_later(&self, signal: &str, arguments: &[Variant]);
}

impl<T: WithBaseField + Inherits<Node>> ShellNode for T {
    fn to_node(&self) -> Gd<Node> {
        self.to_gd().upcast()
    }

    fn emit_later(&self, signal: &str, arguments: &[Variant]) {
        emit_later(self.to_node(), signal, arguments);
    }
}

pub fn emit_later(mut node: Gd<Node>, signal: &str, arguments: &[Variant]) {
    let mut all = vec![StringName::from(signal).to_variant()];
    all.extend_from_slice(arguments);
    node.call_deferred("emit_signal", &all);
}

pub fn is_editor() -> bool {
    Engine::singleton().is_editor_hint()
}

/// The share of the next physics step's time that has gone, for drawing between two steps.
pub fn share_of_step() -> f32 {
    (Engine::singleton().get_physics_interpolation_fraction() as f32).clamp(0.0, 1.0)
}

/// Has a node take its turn after the game's own, unless it has been given a priority.
pub fn set_usual_priority(node: &mut Node, priority: i32) {
    if node.get_physics_process_priority() == 0 {
        node.set_physics_process_priority(priority);
    }
    if node.get_process_priority() == 0 {
        node.set_process_priority(priority);
    }
}

pub fn surface_of(id: InstanceId) -> SurfaceId {
    SurfaceId(id.to_i64() as u64)
}

/// The node that a surface is, if it has not been freed.
pub fn node_of(surface: SurfaceId) -> Option<Gd<Node3D>> {
    Gd::try_from_instance_id(InstanceId::try_from_i64(surface.0 as i64)?).ok()
}

pub fn global_transform(node: &Node3D) -> Affine3A {
    node.get_global_transform().to_core()
}

/// A node and then its ancestors.
pub fn lineage(node: Gd<Node>) -> impl Iterator<Item = Gd<Node>> {
    std::iter::successors(Some(node), |node| node.get_parent())
}

/// The nearest node of a class, among a node and its ancestors.
pub fn at_or_above<T: Inherits<Node>>(node: Gd<Node>) -> Option<Gd<T>> {
    lineage(node).find_map(|node| node.try_cast().ok())
}

/// A node's first child of a class. Internal children count.
pub fn child_of<T: Inherits<Node>>(node: &Node) -> Option<Gd<T>> {
    node.get_children_ex().include_internal(true).done().iter_shared().find_map(|child| child.try_cast().ok())
}

/// Every node of a class at or below a node, in the tree's order. Internal children are left out.
pub fn at_or_below<T: Inherits<Node>>(node: Gd<Node>) -> Vec<Gd<T>> {
    let mut found = Vec::new();
    let mut waiting = vec![node];
    while let Some(node) = waiting.pop() {
        let children: Vec<Gd<Node>> = node.get_children().iter_shared().collect();
        waiting.extend(children.into_iter().rev());
        if let Ok(node) = node.try_cast() {
            found.push(node);
        }
    }
    found
}

/// The surfaces of the physics bodies at or below a node.
pub fn bodies_at_or_below(node: Gd<Node>) -> Vec<SurfaceId> {
    at_or_below::<PhysicsBody3D>(node).iter().map(|body| surface_of(body.instance_id())).collect()
}

/// The nodes of a class that are in a group, and in the same viewport as a node.
pub fn in_group<T: Inherits<Node>>(beside: &Node, group: &str) -> Vec<Gd<T>> {
    let viewport = beside.get_viewport();
    let members = beside.get_tree().get_nodes_in_group(group);
    let near = members.iter_shared().filter(|member| member.get_viewport() == viewport);
    near.filter_map(|member| member.try_cast().ok()).collect()
}

/// The root of the scene that a node is in: its highest ancestor below its viewport.
pub fn scene_root(node: Gd<Node>) -> Gd<Node> {
    let below_viewport =
        lineage(node.clone()).take_while(|node| node.clone().try_cast::<Viewport>().is_err());
    below_viewport.last().unwrap_or(node)
}

/// Adds a child that the game's scripts do not see in `get_children`, and that is never saved.
pub fn add_internal<T: Inherits<Node>>(parent: &mut Node, child: &Gd<T>) {
    parent.add_child_ex(&child.clone().upcast::<Node>()).internal(InternalMode::BACK).done();
}

/// Frees a node from its parent's transform and from physics interpolation, to be placed in each drawn frame.
pub fn place_by_frame(node: &mut Node3D) {
    node.set_as_top_level(true);
    node.set_physics_interpolation_mode(godot::classes::node::PhysicsInterpolationMode::OFF);
}

pub fn current_camera(node: &Node) -> Option<Gd<Camera3D>> {
    node.get_viewport()?.get_camera_3d()
}

/// The name of an enum's variant in lower case, as scripts are given it.
pub fn word_for(variant: impl std::fmt::Debug) -> StringName {
    StringName::from(&format!("{variant:?}").to_lowercase())
}
