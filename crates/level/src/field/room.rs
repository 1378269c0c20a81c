//! Where the walker's body fits between walls.
//!
//! It is measured to the walls themselves, and the walker may stand anywhere in a cell. So a doorway
//! that just fits stays open at any angle, which it does not when whole cells are eroded.

use std::ops::Range;

use glam::{IVec2, Vec2, Vec4};

use super::{
    Footing, NONE, Pose, SLACK,
    rim::Segment,
    tile::{Draft, TILE},
};

/// How far from the middle of its cell the walker may stand, in cells: just past the corner.
const NUDGE: f32 = 0.75;

/// Walls are looked for among this many of the latest, to be merged with.
const RECENT: usize = 32;

/// Something in the walker's way, between two heights.
#[derive(Clone, Copy)]
pub struct Wall {
    /// The corners of the box around the cells that it was found from, and the height and pose of their floor.
    pub cells: [IVec2; 2],
    pub floor: f32,
    pub pose: Pose,
    pub low: f32,
    pub high: f32,
    pub segment: Segment,
}

/// The walls that each node's body could touch, as lists.
struct Touches {
    /// Those that have any.
    nodes: Vec<u32>,
    /// Each node's latest entry.
    latest: Vec<u32>,
    /// Each is a wall and the entry before.
    entries: Vec<(u32, u32)>,
}

impl Draft<'_> {
    /// Marks the nodes and links that are too near walls.
    pub fn make_room(&mut self, walls: &[Wall]) {
        if walls.is_empty() {
            return;
        }
        let (radius, mut near) = ((self.walker.radius - SLACK) / self.walker.cell, Vec::new());
        let Touches { mut nodes, latest, entries } = self.touches(walls);
        let gather = |near: &mut Vec<Segment>, id: u32| {
            let mut entry = latest[id as usize];
            near.clear();
            while let Some(&(wall, before)) = entries.get(entry as usize) {
                near.push(walls[wall as usize].segment);
                entry = before;
            }
        };
        nodes.retain(|&id| {
            let node = &mut self.nodes[id as usize];
            gather(&mut near, id);
            match stance(node.middle(), &near, radius) {
                Some(at) => node.nudge = ((at - node.middle()) * 100.0).to_array().map(|x| x as i8),
                None => node.footing = Footing::Cramped,
            }
            node.footing == Footing::Free
        });
        for id in nodes {
            gather(&mut near, id);
            let (node, id) = (self.nodes[id as usize], id as usize);
            for side in 0..2 {
                let Some(next) = self.next(self.index(node.cell), id, side).map(|next| &self.nodes[next])
                else {
                    continue;
                };
                if next.footing == Footing::Free && !passes(node.stance(), next.stance(), &near, radius) {
                    self.nodes[id].pinched |= 1 << side;
                }
            }
        }
    }

    fn touches(&self, walls: &[Wall]) -> Touches {
        let (step, height) = (self.walker.step + SLACK, self.walker.height - SLACK);
        let (mut nodes, mut latest, mut entries) = (Vec::new(), vec![NONE; self.nodes.len()], Vec::new());
        // Most nodes are at other heights than a wall, and are passed over four at a time.
        let floors = self.nodes.iter().map(|node| if node.is_floor() { node.y } else { f32::NAN });
        let floors = Vec::from_iter(floors.chain([f32::NAN; 3]));
        for (wall, index) in walls.iter().zip(0..) {
            let from = (wall.cells[0] - self.reach).max(self.inner);
            let to = (wall.cells[1] + self.reach).min(self.inner + TILE);
            let lowest = Vec4::splat((wall.floor - step).max(wall.low - height));
            let highest = Vec4::splat((wall.floor + step).min(wall.high - step));
            let mut touch = |id: usize| match entries.get(latest[id] as usize) {
                _ if self.nodes[id].pose != wall.pose => {}
                Some(&(other, _)) if walls[other as usize].segment == wall.segment => {}
                before => {
                    if before.is_none() {
                        nodes.push(id as u32);
                    }
                    entries.push((index, std::mem::replace(&mut latest[id], entries.len() as u32)));
                }
            };
            for Range { start: mut first, end } in self.rows(from, to) {
                while first < end {
                    let count = (end - first).min(32);
                    let fours = floors[first..first + count + 3]
                        .as_chunks()
                        .0
                        .iter()
                        .map(|&four| Vec4::from_array(four));
                    let is_level =
                        |four: Vec4| u64::from((four.cmpge(lowest) & four.cmple(highest)).bitmask());
                    let mut level =
                        fours.rfold(0, |bits, four| bits << 4 | is_level(four)) & ((1 << count) - 1);
                    while level != 0 {
                        touch(first + level.trailing_zeros() as usize);
                        level &= level - 1;
                    }
                    first += count;
                }
            }
        }
        Touches { nodes, latest, entries }
    }
}

impl Wall {
    /// Adds it to a list, as a part of one that is the same wherever that leaves fewer cells within `reach` to look at.
    pub fn add_to(self, walls: &mut Vec<Self>, reach: i32) {
        let key = |wall: &Self| (wall.segment, wall.floor, wall.pose, wall.low, wall.high);
        let cells = |[first, last]: [IVec2; 2]| (last - first + 2 * reach + 1).element_product();
        let with = |other: &Self| [other.cells[0].min(self.cells[0]), other.cells[1].max(self.cells[1])];
        let saves = |other: &Self| cells(with(other)) < cells(other.cells) + cells(self.cells);
        match walls.iter_mut().rev().take(RECENT).find(|other| key(other) == key(&self) && saves(other)) {
            Some(other) => other.cells = with(other),
            None => walls.push(self),
        }
    }
}

/// The way out from the nearest wall, and how far the body is into it.
fn intrusion(point: Vec2, walls: &[Segment], radius: f32) -> Option<(Vec2, f32)> {
    let offsets = walls.iter().map(|wall| point - wall.nearest(point));
    let offset = offsets.reduce(|a, b| if b.length_squared() < a.length_squared() { b } else { a })?;
    (offset.length_squared() < radius * radius)
        .then(|| (offset.normalize_or_zero(), radius - offset.length()))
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
