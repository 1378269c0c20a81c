//! The scene's colliders, as the mechanics see them.

pub mod colliders;
mod inbox;
pub mod shapes;
mod tracker;

use std::cell::RefCell;

use godot::classes::Engine;
use rustc_hash::{FxHashMap, FxHashSet};
use setpiece::world::{Capsule, Filter, Hit, Placement, Purpose, SurfaceId, World, conformance};
use setpiece_level::{Masks, Mirror, MirrorView};

use self::tracker::Tracker;
pub use self::tracker::static_area;
use crate::{
    crawler::Habitat,
    shell::{actions, prelude::*},
};

thread_local! {
    /// The mirror of each `World3D`. It lives for as long as a node holds it.
    static WORLDS: RefCell<FxHashMap<InstanceId, InstanceId>> = RefCell::default();
}

/// Setpiece's copy of a scene's colliders, which all of its nodes share.
///
/// It is made when the first of those nodes enters the tree, and follows the scene by itself. A game seldom needs it: ask it what a mechanic sees, or tell it of a change that Godot does not signal.
#[derive(GodotClass)]
#[class(no_init, base = RefCounted)]
pub struct SetpieceWorld {
    pub tracker: Tracker,
    pub habitat: Habitat,
    /// The physics frame of the last step.
    frame: Option<u64>,
}

/// A [`World`] that notes which bodies it has met, to have them read again.
pub struct SceneView<'a> {
    view: MirrorView<'a>,
    met: &'a RefCell<FxHashSet<SurfaceId>>,
}

impl SceneView<'_> {
    fn note(&self, hit: Option<Hit>) -> Option<Hit> {
        self.met.borrow_mut().extend(hit.map(|hit| hit.surface));
        hit
    }
}

impl World for SceneView<'_> {
    fn cast(&self, shape: Capsule, direction: Vec3, reach: f32, filter: Filter) -> Option<Hit> {
        self.note(self.view.cast(shape, direction, reach, filter))
    }

    fn nearest(&self, shape: Capsule, reach: f32, filter: Filter) -> Option<Hit> {
        self.note(self.view.nearest(shape, reach, filter))
    }

    fn placement(&self, surface: SurfaceId) -> Option<Placement> {
        self.view.placement(surface)
    }
}

impl SetpieceWorld {
    /// What a node does as it enters the tree. There is no world in the editor, where nodes do nothing.
    pub fn join(node: &mut Node, priority: i32) -> Option<Gd<Self>> {
        if nodes::is_editor() {
            return None;
        }
        nodes::set_usual_priority(node, priority);
        actions::define_missing();
        Self::around(node)
    }

    fn around(node: &Node) -> Option<Gd<Self>> {
        let world_3d = node.get_viewport()?.find_world_3d()?;
        let key = world_3d.instance_id();
        let known = WORLDS.with_borrow(|worlds| worlds.get(&key).copied());
        if let Some(Ok(world)) = known.map(Gd::try_from_instance_id) {
            return Some(world);
        }
        let tracker = Tracker::new(world_3d, node.get_tree());
        let world = Gd::from_object(Self { tracker, habitat: Habitat::default(), frame: None });
        WORLDS.with_borrow_mut(|worlds| {
            worlds.retain(|_, world| world.lookup_validity());
            worlds.insert(key, world.instance_id());
        });
        Some(world)
    }

    /// Brings the mirror up to date, once in each physics frame however many nodes call it.
    pub fn step(&mut self, seconds: f32) {
        let frame = Engine::singleton().get_physics_frames();
        if self.frame.replace(frame) != Some(frame) {
            self.tracker.step(seconds);
            self.habitat.step(&mut self.tracker.mirror, seconds);
        }
    }

    pub fn mirror(&self) -> &Mirror {
        &self.tracker.mirror
    }

    pub fn view<'a>(&'a self, masks: Masks, ignored: &'a [SurfaceId]) -> SceneView<'a> {
        SceneView { view: self.tracker.mirror.view(masks, ignored), met: &self.tracker.met }
    }

    /// Asks a question between steps. It is asked twice, with what it met read again, since a script may just have
    /// moved that or turned it off.
    pub fn ask<T>(
        &mut self,
        masks: Masks,
        ignored: &[SurfaceId],
        mut question: impl FnMut(&SceneView) -> T,
    ) -> T {
        self.tracker.catch_up();
        question(&self.view(masks, ignored));
        self.tracker.read_met_again();
        question(&self.view(masks, ignored))
    }
}

#[godot_api]
impl SetpieceWorld {
    /// The world that a node is in, which must be inside the tree. Keep the result for as long as you use it.
    #[func]
    fn of(node: Option<Gd<Node>>) -> Option<Gd<Self>> {
        let node = node.filter(|node| node.is_inside_tree() && !nodes::is_editor())?;
        Self::around(&node)
    }

    /// Moves a ball from one point to another among the colliders on the layers of `mask`. With a radius of 0 it is a ray.
    ///
    /// The result is empty if nothing is met. Otherwise it has the `collider`, the `position` and `normal` of the contact, the `distance` that the ball went, and the collider's `velocity` there.
    #[func]
    fn cast(&mut self, from: Vector3, to: Vector3, radius: f32, mask: u32) -> VarDictionary {
        let ball = Capsule::ball(from.to_core(), radius);
        let (direction, reach) = (to - from).to_core().normalize_and_length();
        let hit = self
            .ask(Masks::all(mask), &[], |world| world.cast(ball, direction, reach, Purpose::Moving.into()));
        let mut result = VarDictionary::new();
        if let Some(hit) = hit {
            result.set("collider", &nodes::node_of(hit.surface).to_variant());
            result.set("position", hit.point.to_engine());
            result.set("normal", hit.normal.to_engine());
            result.set("distance", hit.distance);
            result.set("velocity", hit.velocity.to_engine());
        }
        result
    }

    /// Brings the copy up to date for this physics frame. Setpiece's nodes do so themselves, so call it only if you use the world without any.
    #[func]
    fn update(&mut self, delta: f32) {
        self.step(delta);
    }

    /// Reads the colliders at and below a node again, now.
    ///
    /// Two changes are otherwise noticed late in a large scene: a move from one layer to another, and an edit of a `GridMap`.
    #[func]
    pub fn refresh(&mut self, node: Option<Gd<Node>>) {
        self.tracker.catch_up();
        let mut waiting: Vec<Gd<Node>> = node.into_iter().collect();
        while let Some(node) = waiting.pop() {
            waiting.extend(node.get_children_ex().include_internal(true).done().iter_shared());
            self.tracker.refresh(node.instance_id());
        }
    }

    /// How many bodies, CSG roots and grid maps there are in the copy.
    #[func]
    fn get_collider_count(&mut self) -> i64 {
        self.tracker.catch_up();
        self.tracker.len() as i64
    }

    /// Runs the check that every Setpiece world must pass, and gives the first wrong answer, or an empty string.
    ///
    /// The floor is a box from (-20, -1, -20) to (20, 0, 20). The crate is one from (4, 0, -1) to (6, 1, 1), and is moving along +Z at 1 m/s.
    #[func]
    fn check_conformance(&self, floor: Gd<Node3D>, moving_crate: Gd<Node3D>) -> GString {
        let surfaces = [floor, moving_crate].map(|body| nodes::surface_of(body.instance_id()));
        match conformance::check(&self.view(Masks::all(u32::MAX), &[]), surfaces) {
            Ok(()) => GString::new(),
            Err(wrong) => GString::from(&wrong.to_string()),
        }
    }
}
