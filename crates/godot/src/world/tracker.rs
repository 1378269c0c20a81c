//! Keeps a [`Mirror`] in step with the colliders of one `World3D`.
//!
//! Godot tells of nodes that come and go, of shapes that are edited and, through a watcher, of moves. It tells nothing of
//! a layer that changes, a shape that is disabled, or a grid map that is edited. So each step also reads again:
//!
//! - the bodies that a mechanic met in the last step, so that a door which is turned off stops blocking at once;
//! - the bodies that are partly off, so that one which is turned on blocks at once;
//! - a few of all the bodies, in turn, for what is left.

use std::{cell::RefCell, collections::VecDeque, mem};

use godot::{classes::World3D, prelude::*};
use rustc_hash::{FxHashMap, FxHashSet};
use setpiece::world::SurfaceId;
use setpiece_level::{Body, Mirror, Motion};

use super::{
    colliders::{Collider, Fingerprint},
    inbox::{SetpieceInbox, SetpieceWatcher},
    shapes::Shapes,
};
use crate::{scene, shell::nodes};

/// Bodies that are read again in each step: of all, and of those that are partly off.
const ROUND_OF_ALL: usize = 8;
const ROUND_OF_OFF: usize = 64;
/// A grid map is compared with how it was once in so many steps as it has hundreds of parts, and this often at least.
const PARTS_PER_STEP: usize = 200;
const MOST_STEPS_BETWEEN: usize = 60;

struct Tracked {
    fingerprint: Option<Fingerprint>,
    /// The step at which its fingerprint is next compared.
    due: u64,
}

/// Ids that take turns, each of which is listed once.
#[derive(Default)]
struct Round {
    queue: VecDeque<InstanceId>,
    members: FxHashSet<InstanceId>,
}

impl Round {
    fn join(&mut self, id: InstanceId) {
        if self.members.insert(id) {
            self.queue.push_back(id);
        }
    }

    /// Takes out those whose turn it is. They join again when they are read.
    fn take(&mut self, count: usize) -> Vec<InstanceId> {
        let taken: Vec<InstanceId> = self.queue.drain(..count.min(self.queue.len())).collect();
        for id in &taken {
            self.members.remove(id);
        }
        taken
    }
}

pub struct Tracker {
    pub mirror: Mirror,
    /// The bodies that queries have met since the last step.
    pub met: RefCell<FxHashSet<SurfaceId>>,
    /// The sum of the square metres of static bodies that have come, gone or been reshaped.
    pub rebuilt_area: f64,
    /// Counts the things of a level that have entered the tree.
    pub things_added: u64,
    world: Gd<World3D>,
    inbox: Gd<SetpieceInbox>,
    pub shapes: Shapes,
    tracked: FxHashMap<InstanceId, Tracked>,
    all: Round,
    partly_off: Round,
    /// CSG and grid maps.
    fingerprinted: Round,
    /// The bodies that have moved lately. They are asked in each step, since a watcher's news is a step late.
    moving: FxHashSet<InstanceId>,
    /// Colliders that need watchers. A node takes no child while it is being set up, so they wait for the step.
    unwatched: Vec<InstanceId>,
    steps: u64,
    /// Bodies that have gone since freed shapes were last thrown out.
    gone: usize,
}

impl Tracker {
    pub fn new(world: Gd<World3D>, mut tree: Gd<SceneTree>) -> Self {
        let mut inbox = SetpieceInbox::new_gd();
        for signal in ["node_added", "node_removed"] {
            tree.connect(signal, &inbox.callable("note_node"));
        }
        let mut waiting: Vec<Gd<Node>> = tree.get_root().into_iter().map(Gd::upcast).collect();
        while let Some(node) = waiting.pop() {
            waiting.extend(node.get_children_ex().include_internal(true).done().iter_shared());
            inbox.bind_mut().changed.push(node.instance_id());
        }
        Self {
            mirror: Mirror::default(),
            met: RefCell::default(),
            rebuilt_area: 0.0,
            things_added: 0,
            world,
            shapes: Shapes::watched(inbox.callable("note_shape")),
            inbox,
            tracked: FxHashMap::default(),
            all: Round::default(),
            partly_off: Round::default(),
            fingerprinted: Round::default(),
            moving: FxHashSet::default(),
            unwatched: Vec::new(),
            steps: 0,
            gone: 0,
        }
    }

    pub fn len(&self) -> usize {
        self.tracked.len()
    }

    pub fn step(&mut self, seconds: f32) {
        self.steps += 1;
        self.mirror.begin_step(seconds);
        // Shapes are freed with their nodes, some time after those have left the tree.
        let has_many_gone = self.gone > self.tracked.len();
        self.shapes.sweep(has_many_gone);
        if has_many_gone {
            self.gone = 0;
        }
        self.catch_up();
        self.read_met_again();
        let mut due = self.all.take(ROUND_OF_ALL);
        due.extend(self.partly_off.take(ROUND_OF_OFF));
        due.extend(self.fingerprinted.take(ROUND_OF_OFF));
        for id in due {
            self.read(id);
        }
        for id in mem::take(&mut self.unwatched) {
            for node in self.find(id).iter().flat_map(Collider::moving_nodes) {
                SetpieceWatcher::watch(node, id, &self.inbox);
            }
        }
    }

    /// Takes in what Godot has told of, and follows the bodies that are on the move.
    pub fn catch_up(&mut self) {
        let mut inbox = self.inbox.bind_mut();
        let mut changed = mem::take(&mut inbox.changed);
        let moved = mem::take(&mut inbox.moved);
        let edited_shapes = mem::take(&mut inbox.edited_shapes);
        drop(inbox);

        for resource in edited_shapes {
            self.forget_shape(resource, &mut changed);
        }
        let mut seen = FxHashSet::default();
        for id in changed {
            if seen.insert(id) {
                self.notice(id);
            }
        }
        for id in moved {
            // If the body itself is where it was, one of its shapes has moved.
            if !self.moving.contains(&id) && !self.follow(id) {
                self.read(id);
            }
        }
        for id in mem::take(&mut self.moving) {
            self.follow(id);
        }
    }

    /// Reads again the bodies that queries have met.
    pub fn read_met_again(&mut self) {
        for surface in self.met.take() {
            if let Some(node) = nodes::node_of(surface) {
                self.read(node.instance_id());
            }
        }
    }

    /// Reads a node afresh, whatever is known of it.
    pub fn refresh(&mut self, id: InstanceId) {
        if let Some(tracked) = self.tracked.get_mut(&id) {
            tracked.due = 0;
        }
        self.read(id);
    }

    fn forget_shape(&mut self, resource: InstanceId, users: &mut Vec<InstanceId>) {
        let Some(shape) = self.shapes.forget(resource) else { return };
        for (&id, tracked) in &mut self.tracked {
            let body = self.mirror.body(nodes::surface_of(id));
            if body.is_some_and(|body| body.parts.iter().any(|part| part.shape == shape)) {
                tracked.fingerprint = None;
                users.push(id);
            }
        }
    }

    /// The node with an id, if it is in this world.
    fn find_node(&self, id: InstanceId) -> Option<Gd<Node3D>> {
        let node = Gd::<Node3D>::try_from_instance_id(id).ok()?;
        (node.is_inside_tree() && node.get_world_3d()? == self.world).then_some(node)
    }

    fn find(&self, id: InstanceId) -> Option<Collider> {
        Collider::of(self.find_node(id)?)
    }

    fn notice(&mut self, id: InstanceId) {
        if self.find_node(id).is_some_and(|node| scene::is_marked(&node)) {
            self.things_added += 1;
        }
        self.read(id);
        if self.tracked.contains_key(&id) {
            self.unwatched.push(id);
        }
    }

    /// Passes on a body's move, and says whether there was one.
    fn follow(&mut self, id: InstanceId) -> bool {
        let surface = nodes::surface_of(id);
        let node = nodes::node_of(surface).filter(|node| node.is_inside_tree());
        let (Some(node), Some(body)) = (node, self.mirror.body(surface)) else { return false };
        let transform = nodes::global_transform(&node);
        let has_moved = transform != body.transform;
        self.mirror.move_to(surface, transform);
        if self.mirror.is_unsettled(surface) {
            self.moving.insert(id);
        }
        has_moved
    }

    /// Brings one collider up to date, or takes it out if it has gone.
    pub fn read(&mut self, id: InstanceId) {
        let surface = nodes::surface_of(id);
        let Some(collider) = self.find(id) else {
            if self.tracked.remove(&id).is_some() {
                self.rebuilt_area += self.mirror.body(surface).map_or(0.0, static_area);
                self.mirror.remove(surface);
                self.gone += 1;
            }
            return;
        };
        if !matches!(collider, Collider::Body(_)) {
            self.fingerprinted.join(id);
        } else if collider.is_partly_off() {
            self.partly_off.join(id);
        }
        self.all.join(id);

        let known = self.mirror.body(surface);
        let tracked = self.tracked.entry(id).or_insert(Tracked { fingerprint: None, due: 0 });
        if let Some(known) = known
            && tracked.fingerprint.is_some()
            && known.layers == collider.layers()
        {
            let is_due = self.steps >= tracked.due;
            if is_due {
                tracked.due =
                    self.steps + (known.parts.len() / PARTS_PER_STEP).min(MOST_STEPS_BETWEEN) as u64;
            }
            if !is_due || tracked.fingerprint == collider.fingerprint() {
                self.follow(id);
                return;
            }
        }
        tracked.fingerprint = collider.fingerprint();
        let body = collider.read(&mut self.shapes);
        if known.is_none_or(|known| known.parts != body.parts || known.layers != body.layers) {
            self.rebuilt_area += static_area(&body).max(known.map_or(0.0, static_area));
        }
        self.mirror.set(surface, body);
        if self.mirror.is_unsettled(surface) {
            self.moving.insert(id);
        }
    }
}

/// The square metres of a static body's box that can be seen from one corner.
pub fn static_area(body: &Body) -> f64 {
    let size = body.bounds().size().as_dvec3();
    let is_solid =
        body.motion == Motion::Static && body.layers != 0 && size.is_finite() && size.min_element() >= 0.0;
    if is_solid { size.x * size.y + size.y * size.z + size.z * size.x } else { 0.0 }
}
