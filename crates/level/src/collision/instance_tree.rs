//! The dynamic bounding volume hierarchy over the instances.
//!
//! A leaf goes in beside the one that adds least surface area, and each node on the way back up is refitted
//! and rotated if that makes it smaller. Nodes are reused, so the tree never has to be rebuilt or compacted.

use setpiece::world::SurfaceId;

use super::{aabb::Aabb, query::BoxTest};

/// Levels by which a subtree may be taller than twice a perfectly balanced one. Some slack lets one huge
/// instance, such as the level itself, stay by the root. The bound keeps the recursion shallow.
const HEIGHT_SLACK: u32 = 4;

pub type NodeId = u32;

#[derive(Clone, Default)]
pub struct InstanceTree {
    nodes: Vec<Node>,
    vacant: Vec<NodeId>,
    root: Option<NodeId>,
}

#[derive(Clone, Copy)]
struct Node {
    bounds: Aabb,
    content: Content,
    parent: Option<NodeId>,
    /// The levels below it, which is zero for a leaf.
    height: u32,
    leaf_count: u32,
}

#[derive(Clone, Copy)]
enum Content {
    Leaf(SurfaceId),
    Branch([NodeId; 2]),
}

/// A node's child and one of its grandchildren on the other side change places.
#[derive(Clone, Copy)]
struct Rotation {
    /// The child that goes down.
    lowered: NodeId,
    /// The other child, which becomes the parent of `lowered` and `kept`.
    branch: NodeId,
    /// The grandchild that comes up.
    raised: NodeId,
    /// The grandchild that stays.
    kept: NodeId,
}

impl InstanceTree {
    pub fn bounds(&self, id: NodeId) -> Aabb {
        self.node(id).bounds
    }

    /// Adds a leaf, which keeps its id until it is removed.
    pub fn insert(&mut self, surface: SurfaceId, bounds: Aabb) -> NodeId {
        let node = Node { bounds, content: Content::Leaf(surface), parent: None, height: 0, leaf_count: 1 };
        let leaf = self.allocate(node);
        let Some(mut sibling) = self.root else {
            self.root = Some(leaf);
            return leaf;
        };
        while let Content::Branch([left, right]) = self.node(sibling).content {
            let is_left_cheaper = self.insertion_cost(left, bounds) <= self.insertion_cost(right, bounds);
            sibling = if is_left_cheaper { left } else { right };
        }
        let branch = self.allocate(node);
        self.replace(sibling, branch);
        self.join(branch, [sibling, leaf]);
        self.refit_ancestors(branch);
        leaf
    }

    pub fn remove(&mut self, leaf: NodeId) {
        self.vacant.push(leaf);
        let Some(parent) = self.node(leaf).parent else {
            self.root = None;
            return;
        };
        let [left, right] = self.children(parent);
        let sibling = if left == leaf { right } else { left };
        self.replace(parent, sibling);
        self.vacant.push(parent);
        self.refit_ancestors(sibling);
    }

    /// Calls `visit` for each surface whose box may hold a hit within the limit, nearest box first. It is
    /// given the surface and the limit, and gives the distance of a hit, which becomes the limit.
    pub fn search(
        &self,
        test: &BoxTest,
        mut limit: f32,
        mut visit: impl FnMut(SurfaceId, f32) -> Option<f32>,
    ) {
        if let Some(root) = self.root
            && test.lower_bound(self.bounds(root)) <= limit
        {
            self.search_node(root, test, &mut limit, &mut visit);
        }
    }

    fn search_node(
        &self,
        id: NodeId,
        test: &BoxTest,
        limit: &mut f32,
        visit: &mut impl FnMut(SurfaceId, f32) -> Option<f32>,
    ) {
        match self.node(id).content {
            Content::Leaf(surface) => {
                if let Some(distance) = visit(surface, *limit) {
                    *limit = distance;
                }
            }
            Content::Branch([left, right]) => {
                let left_distance = test.lower_bound(self.bounds(left));
                let right_distance = test.lower_bound(self.bounds(right));
                let mut children = [(left, left_distance), (right, right_distance)];
                if right_distance < left_distance {
                    children.reverse();
                }
                for (child, distance) in children {
                    if distance <= *limit {
                        self.search_node(child, test, limit, visit);
                    }
                }
            }
        }
    }

    fn node(&self, id: NodeId) -> &Node {
        &self.nodes[id as usize]
    }

    fn children(&self, branch: NodeId) -> [NodeId; 2] {
        match self.node(branch).content {
            Content::Branch(children) => children,
            Content::Leaf(_) => unreachable!("a leaf is no node's parent"),
        }
    }

    fn allocate(&mut self, node: Node) -> NodeId {
        if let Some(id) = self.vacant.pop() {
            self.nodes[id as usize] = node;
            return id;
        }
        self.nodes.push(node);
        (self.nodes.len() - 1) as NodeId
    }

    /// The least surface area that a new leaf adds by going under a node. Of equal areas, the lower subtree
    /// is the cheaper.
    fn insertion_cost(&self, id: NodeId, bounds: Aabb) -> (f32, u32) {
        let node = self.node(id);
        let joint_area = node.bounds.union(bounds).area();
        let added_area = match node.content {
            Content::Leaf(_) => joint_area,
            Content::Branch(_) => joint_area - node.bounds.area() + bounds.area(),
        };
        (added_area, node.height)
    }

    /// Hangs `new` where `old` hangs.
    fn replace(&mut self, old: NodeId, new: NodeId) {
        let parent = self.node(old).parent;
        self.nodes[new as usize].parent = parent;
        match parent {
            Some(parent) => {
                let children = self.children(parent).map(|child| if child == old { new } else { child });
                self.nodes[parent as usize].content = Content::Branch(children);
            }
            None => self.root = Some(new),
        }
    }

    /// Makes a node the parent of two others, and fits it around them.
    fn join(&mut self, branch: NodeId, children: [NodeId; 2]) {
        let [left, right] = children.map(|child| self.node(child));
        self.nodes[branch as usize] = Node {
            bounds: left.bounds.union(right.bounds),
            content: Content::Branch(children),
            parent: self.node(branch).parent,
            height: 1 + left.height.max(right.height),
            leaf_count: left.leaf_count + right.leaf_count,
        };
        for child in children {
            self.nodes[child as usize].parent = Some(branch);
        }
    }

    fn refit_ancestors(&mut self, mut id: NodeId) {
        while let Some(parent) = self.node(id).parent {
            self.join(parent, self.children(parent));
            if let Some(Rotation { lowered, branch, raised, kept }) = self.best_rotation(parent) {
                self.join(branch, [lowered, kept]);
                self.join(parent, [raised, branch]);
            }
            id = parent;
        }
    }

    /// The rotation that brings a node nearest to its allowed height, and then saves most surface area. None
    /// when the node is best as it is.
    fn best_rotation(&self, id: NodeId) -> Option<Rotation> {
        let allowed_height = 2 * self.node(id).leaf_count.ilog2() + HEIGHT_SLACK;
        let [left, right] = self.children(id);
        // A cost is the excess height, and then the change in area.
        let mut least_cost = (self.node(id).height.saturating_sub(allowed_height), 0.0);
        let mut best = None;
        for [lowered, branch] in [[left, right], [right, left]] {
            let Content::Branch([first, second]) = self.node(branch).content else { continue };
            for [raised, kept] in [[first, second], [second, first]] {
                let branch_height = 1 + self.node(lowered).height.max(self.node(kept).height);
                let height = 1 + branch_height.max(self.node(raised).height);
                let branch_area = self.bounds(lowered).union(self.bounds(kept)).area();
                let cost = (height.saturating_sub(allowed_height), branch_area - self.bounds(branch).area());
                if cost < least_cost {
                    least_cost = cost;
                    best = Some(Rotation { lowered, branch, raised, kept });
                }
            }
        }
        best
    }
}
