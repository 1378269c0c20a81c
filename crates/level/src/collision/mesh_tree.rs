//! The bounding volume hierarchy over a mesh's triangles. It is built once, by the surface area heuristic,
//! with four children to a node so that their boxes are tested together.

use glam::{Vec3A, Vec4};
use smallvec::SmallVec;

use super::{
    aabb::{Aabb, FourBoxes},
    query::BoxTest,
};

/// Children to a node: one for each lane of a vector.
const WIDTH: usize = 4;
/// Bins along each axis, between which a split is tried. More build slower, for hardly a better tree.
const BINS: usize = 8;
/// The depth from which groups are simply halved, so that no mesh can make the recursion deep.
const MAX_HEURISTIC_DEPTH: u32 = 24;

#[derive(Debug)]
pub struct MeshTree {
    nodes: Vec<Node>,
    root: Child,
}

#[derive(Debug)]
struct Node {
    boxes: FourBoxes,
    children: [Child; WIDTH],
}

#[derive(Debug, Clone, Copy)]
enum Child {
    Unused,
    Node(u32),
    Triangle(u32),
}

/// A triangle while the tree is built.
struct Leaf {
    bounds: Aabb,
    triangle: u32,
}

/// Triangles that will share a child of a node.
struct Group<'a> {
    leaves: &'a mut [Leaf],
    bounds: Aabb,
}

impl MeshTree {
    /// Takes each triangle's box, in the order of the triangles' indices.
    pub fn new(boxes: impl Iterator<Item = Aabb>) -> Self {
        let mut leaves: Vec<Leaf> =
            boxes.zip(0..).map(|(bounds, triangle)| Leaf { bounds, triangle }).collect();
        let mut tree = Self { nodes: Vec::new(), root: Child::Unused };
        tree.root = tree.build(Group::new(&mut leaves), 0);
        tree.nodes.shrink_to_fit();
        tree
    }

    fn build(&mut self, group: Group, depth: u32) -> Child {
        match group.leaves {
            [] => return Child::Unused,
            [leaf] => return Child::Triangle(leaf.triangle),
            _ => {}
        }
        let index = self.nodes.len();
        self.nodes.push(Node { boxes: FourBoxes::UNUSED, children: [Child::Unused; WIDTH] });
        for (lane, part) in group.partition(depth).into_iter().enumerate() {
            self.nodes[index].boxes.set(lane, part.bounds);
            self.nodes[index].children[lane] = self.build(part, depth + 1);
        }
        Child::Node(index as u32)
    }

    /// Calls `visit` for each triangle whose box may hold a hit within the limit, nearest box first. It is
    /// given the triangle's index and the limit, and gives the distance of a hit, which becomes the limit.
    pub fn search(&self, test: &BoxTest, mut limit: f32, mut visit: impl FnMut(usize, f32) -> Option<f32>) {
        match self.root {
            Child::Unused => {}
            Child::Node(index) => self.search_node(index, test, &mut limit, &mut visit),
            Child::Triangle(index) => _ = visit(index as usize, limit),
        }
    }

    fn search_node(
        &self,
        index: u32,
        test: &BoxTest,
        limit: &mut f32,
        visit: &mut impl FnMut(usize, f32) -> Option<f32>,
    ) {
        let node = &self.nodes[index as usize];
        let distances = test.lower_bounds(&node.boxes);
        // A bit for each lane that is within the limit and has not been visited.
        let mut pending = distances.cmple(Vec4::splat(*limit)).bitmask();
        while pending != 0 {
            let lane = nearest_lane(distances, pending);
            match node.children[lane] {
                Child::Unused => {}
                Child::Node(child) => self.search_node(child, test, limit, visit),
                Child::Triangle(triangle) => {
                    if let Some(distance) = visit(triangle as usize, *limit) {
                        *limit = distance;
                    }
                }
            }
            pending &= !(1 << lane);
            pending &= distances.cmple(Vec4::splat(*limit)).bitmask();
        }
    }
}

/// Of the lanes whose bits are set, the one with the least distance.
#[inline]
fn nearest_lane(distances: Vec4, lanes: u32) -> usize {
    let distances = distances.to_array();
    let mut nearest = lanes.trailing_zeros() as usize;
    let mut others = lanes & !(1 << nearest);
    while others != 0 {
        let lane = others.trailing_zeros() as usize;
        if distances[lane] < distances[nearest] {
            nearest = lane;
        }
        others &= !(1 << lane);
    }
    nearest
}

impl<'a> Group<'a> {
    fn new(leaves: &'a mut [Leaf]) -> Self {
        let bounds = leaves.iter().fold(Aabb::EMPTY, |bounds, leaf| bounds.union(leaf.bounds));
        Self { leaves, bounds }
    }

    /// Divides the group among a node's children, by splitting the costliest part until there are enough.
    fn partition(self, depth: u32) -> SmallVec<[Self; WIDTH]> {
        if self.leaves.len() <= WIDTH {
            return self.leaves.chunks_mut(1).map(Self::new).collect();
        }
        let mut parts = SmallVec::<[Self; WIDTH]>::new();
        parts.push(self);
        while parts.len() < WIDTH {
            let splittable = (0..parts.len()).filter(|&index| parts[index].leaves.len() > 1);
            let costliest = splittable.max_by(|&a, &b| parts[a].cost().total_cmp(&parts[b].cost()));
            let Some(costliest) = costliest else { break };
            let leaves = parts.swap_remove(costliest).leaves;
            let best_split = if depth < MAX_HEURISTIC_DEPTH { split_by_area(leaves) } else { None };
            let (first, second) = leaves.split_at_mut(best_split.unwrap_or(leaves.len() / 2));
            parts.push(Self::new(first));
            parts.push(Self::new(second));
        }
        parts
    }

    fn cost(&self) -> f32 {
        Bin { bounds: self.bounds, count: self.leaves.len() }.cost()
    }
}

/// The triangles whose centres lie in one slice of a group.
#[derive(Clone, Copy)]
struct Bin {
    bounds: Aabb,
    count: usize,
}

impl Bin {
    const EMPTY: Self = Self { bounds: Aabb::EMPTY, count: 0 };

    fn union(self, other: Self) -> Self {
        Self { bounds: self.bounds.union(other.bounds), count: self.count + other.count }
    }

    /// The surface area heuristic: how likely a query is to come here, times the work that it then has.
    fn cost(self) -> f32 {
        self.bounds.area() * self.count as f32
    }
}

/// Reorders leaves into the two runs of least cost, and gives the length of the first. None when all their
/// centres coincide.
fn split_by_area(leaves: &mut [Leaf]) -> Option<usize> {
    let centres = Aabb::around(leaves.iter().map(|leaf| leaf.bounds.centre().into()));
    let bins_per_metre = BINS as f32 / (centres.max - centres.min).max(Vec3A::splat(f32::EPSILON));
    let bins_of = |leaf: &Leaf| {
        let position = (leaf.bounds.centre() - centres.min) * bins_per_metre;
        position.to_array().map(|along| usize::from(along as u8).min(BINS - 1))
    };
    let mut bins = [[Bin::EMPTY; BINS]; 3];
    for leaf in leaves.iter() {
        for (axis, bin) in bins_of(leaf).into_iter().enumerate() {
            bins[axis][bin] = bins[axis][bin].union(Bin { bounds: leaf.bounds, count: 1 });
        }
    }

    let mut least_cost = f32::INFINITY;
    let mut best_split = None;
    for (axis, row) in bins.iter().enumerate() {
        // Each entry is the union of its bin and all those above.
        let mut above = *row;
        for bin in (0..BINS - 1).rev() {
            above[bin] = above[bin].union(above[bin + 1]);
        }
        let mut below = Bin::EMPTY;
        for boundary in 1..BINS {
            below = below.union(row[boundary - 1]);
            let cost = below.cost() + above[boundary].cost();
            if below.count > 0 && above[boundary].count > 0 && cost < least_cost {
                least_cost = cost;
                best_split = Some((axis, boundary));
            }
        }
    }

    let (axis, boundary) = best_split?;
    let mut first_count = 0;
    for index in 0..leaves.len() {
        if bins_of(&leaves[index])[axis] < boundary {
            leaves.swap(first_count, index);
            first_count += 1;
        }
    }
    Some(first_count)
}
