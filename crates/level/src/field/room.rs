//! Where the walker's body fits between walls.
//!
//! It is measured to the walls themselves, and the walker may stand anywhere in a cell. So a doorway
//! that just fits stays open at any angle, which it does not when whole cells are eroded.

use glam::{IVec2, Vec2};

use super::{
    Footing, Node, SLACK,
    rim::{Rim, RimKind, Segment},
    tile::{Draft, TILE, margin, square, wall_reach},
};

/// How far from the middle of its cell the walker may stand, in cells: just past the corner.
const NUDGE: f32 = 0.75;

/// The walls of a tile, by column.
struct Walls {
    first: Vec<u32>,
    walls: Vec<Wall>,
    /// Whether each column has a wall within reach.
    near: Vec<bool>,
}

struct Wall {
    /// The node that it was found from.
    beside: Node,
    low: f32,
    high: f32,
    segment: Segment,
}

impl Draft<'_> {
    /// Marks the nodes and links that are too near walls.
    pub fn make_room(&mut self, rims: &[Rim]) {
        let walls = self.walls(rims);
        if walls.walls.is_empty() {
            return;
        }
        let radius = (self.walker.radius - SLACK) / self.walker.cell;
        let inner = self.corner + margin(self.walker);
        let (mut near, mut beside_walls) = (Vec::new(), Vec::new());
        for cell in square(inner, TILE + 1) {
            if !walls.near[self.index(cell)] {
                continue;
            }
            for id in self.column(cell) {
                let node = self.nodes[id];
                let start = near.len();
                self.gather(&walls, &node, &mut near);
                if near.len() == start {
                    continue;
                }
                match stance(node.middle(), &near[start..], radius) {
                    Some(at) => {
                        self.nodes[id].nudge = ((at - node.middle()) * 100.0).to_array().map(|x| x as i8);
                        beside_walls.push((id, start..near.len()));
                    }
                    None => self.nodes[id].footing = Footing::Cramped,
                }
            }
        }
        for (id, range) in beside_walls {
            let node = self.nodes[id];
            for side in 0..2 {
                let Some(next) = self.nodes.get(node.links[side] as usize) else { continue };
                if next.footing == Footing::Free
                    && !passes(node.stance(), next.stance(), &near[range.clone()], radius)
                {
                    self.nodes[id].pinched |= 1 << side;
                }
            }
        }
    }

    fn walls(&self, rims: &[Rim]) -> Walls {
        let mut first = vec![0; (self.side * self.side) as usize + 1];
        let (mut walls, mut near, reach) = (Vec::new(), vec![false; first.len()], wall_reach(self.walker));
        for rim in rims {
            if let RimKind::Wall { low, high } = rim.kind {
                let beside = self.nodes[rim.node as usize];
                first[self.index(beside.cell) + 1] += 1;
                let [from, to] = [-reach, reach]
                    .map(|by| (beside.cell + by).clamp(self.corner, self.corner + self.side - 1));
                (from.y..=to.y)
                    .for_each(|z| near[self.index(from.with_y(z))..=self.index(to.with_y(z))].fill(true));
                walls.push(Wall { beside, low, high, segment: rim.segment });
            }
        }
        (1..first.len()).for_each(|column| first[column] += first[column - 1]);
        Walls { first, walls, near }
    }

    /// Adds the walls that a node's body could touch.
    fn gather(&self, walls: &Walls, node: &Node, near: &mut Vec<Segment>) {
        if !node.is_floor() {
            return;
        }
        let (walker, reach, start) = (self.walker, wall_reach(self.walker), near.len());
        for z in -reach..=reach {
            let left = self.index(node.cell + IVec2::new(-reach, z));
            let row = walls.first[left] as usize..walls.first[left + 2 * reach as usize + 1] as usize;
            for wall in &walls.walls[row] {
                if wall.beside.pose == node.pose
                    && (wall.beside.y - node.y).abs() <= walker.step + SLACK
                    && wall.high > node.y + walker.step + SLACK
                    && wall.low < node.y + walker.height - SLACK
                    && !near[start..].contains(&wall.segment)
                {
                    near.push(wall.segment);
                }
            }
        }
    }
}

/// The way out from the nearest wall, and how far the body is into it.
fn intrusion(point: Vec2, walls: &[Segment], radius: f32) -> Option<(Vec2, f32)> {
    let offsets = walls.iter().map(|wall| point - wall.nearest(point));
    let offset = offsets.min_by(|a, b| a.length_squared().total_cmp(&b.length_squared()))?;
    (offset.length() < radius).then(|| (offset.normalize_or_zero(), radius - offset.length()))
}

/// Moves a point until the body is clear, by no more than [`NUDGE`].
fn settle(start: Vec2, walls: &[Segment], radius: f32, push: impl Fn(Vec2, f32) -> Vec2) -> Option<Vec2> {
    let mut point = start;
    for _ in 0..6 {
        let Some((out, depth)) = intrusion(point, walls, radius) else { return Some(point) };
        point += push(out, depth + 0.01);
        if point.distance(start) > NUDGE {
            break;
        }
    }
    None
}

fn stance(middle: Vec2, walls: &[Segment], radius: f32) -> Option<Vec2> {
    settle(middle, walls, radius, |out, depth| out * depth)
}

/// Whether the body can get from one stance to the next, if need be by stepping aside half way.
fn passes(from: Vec2, to: Vec2, walls: &[Segment], radius: f32) -> bool {
    let aside = (to - from).perp().normalize_or_zero();
    let push = |out: Vec2, depth: f32| aside * depth / out.dot(aside).abs().max(0.5).copysign(out.dot(aside));
    from.distance(to) < 0.25 || settle(from.midpoint(to), walls, radius - 0.02, push).is_some()
}
