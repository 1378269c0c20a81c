//! The exact edges of the floor. The grid finds which edge is where, and the triangles say how it runs.

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::{
    Node, NodeId, SIDES, SLACK,
    polygon::{Polygon, greater, lesser, sides},
    room::Wall,
    tile::{Draft, TILE},
};

/// A smaller difference in height is not drawn as a step, in metres.
const LEAST_STEP: f32 = 0.08;

/// A straight edge, in cells.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Segment(pub Vec2, pub Vec2);

impl Segment {
    pub fn nearest(&self, point: Vec2) -> Vec2 {
        let along = self.1 - self.0;
        self.0
            + along * ((point - self.0).dot(along) / greater(along.length_squared(), 1e-12)).clamp(0.0, 1.0)
    }

    pub fn direction(&self) -> Vec2 {
        (self.1 - self.0).normalize_or_zero()
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum RimKind {
    /// Something is in the walker's way.
    Wall,
    /// The floor ends, or turns steep.
    Ledge,
    /// The floor goes on a step lower.
    Step,
}

/// The edge beside one side of one node.
#[derive(Debug, Clone, Copy)]
pub struct Rim {
    pub node: NodeId,
    pub side: u8,
    pub kind: RimKind,
    pub segment: Segment,
}

impl Draft<'_> {
    /// The tile's rims in the order of their nodes, and the walls that they are at.
    pub fn rims(&self) -> (Vec<Rim>, Vec<Wall>) {
        let (mut rims, mut walls, side) = (Vec::new(), Vec::new(), self.side as usize);
        let mut is_even = false;
        for column in (1..side - 1).flat_map(|z| z * side + 1..z * side + side - 1) {
            // It is as the column before, when it and the four beside it all repeat.
            let repeats = &self.repeats[column - side..=column + side];
            if is_even
                && repeats[side] & repeats[side - 1] & repeats[side + 1] & repeats[0] & repeats[2 * side]
            {
                continue;
            }
            is_even = true;
            for id in self.ids(column).filter(|&id| self.nodes[id].is_floor()) {
                let mut look = |side: usize| {
                    let next = self.next(column, id, side);
                    if next.is_none_or(|next| self.is_lower(next, id)) {
                        is_even = false;
                        rims.extend(self.rim(id, side, next, &mut walls));
                    }
                };
                [0, 1, 2, 3].into_iter().for_each(&mut look);
            }
        }
        (rims, walls)
    }

    /// The rim on a side where the floor ends, or goes on to a `lower` node. In the margin, only walls matter.
    #[inline(never)]
    fn rim(&self, id: usize, side: usize, lower: Option<usize>, walls: &mut Vec<Wall>) -> Option<Rim> {
        let node = &self.nodes[id];
        let is_kept = (node.cell - self.inner).as_uvec2().max_element() < TILE as u32;
        let ledge = || is_kept.then(|| self.ledge(node, side)).flatten();
        let (kind, segment) = if let Some(lower) = lower {
            (self.steps_down(id, lower, side).then_some(RimKind::Step)?, ledge()?)
        } else if let Some(wall) = self.wall(node, side) {
            wall.add_to(walls, self.reach);
            (RimKind::Wall, wall.segment)
        } else {
            (RimKind::Ledge, ledge()?)
        };
        is_kept.then_some(Rim { node: id as NodeId, side: side as u8, kind, segment })
    }

    fn is_lower(&self, id: usize, than: usize) -> bool {
        self.nodes[than].y - self.nodes[id].y >= LEAST_STEP
    }

    /// Whether the floor drops from a node to a lower one and stays down, as it does not on a slope or at a groove.
    fn steps_down(&self, id: usize, lower: usize, side: usize) -> bool {
        self.nodes[id].rise_to(&self.nodes[lower], SIDES[side].as_vec2()) <= -LEAST_STEP
            && self
                .next(self.index(self.nodes[lower].cell), lower, side)
                .is_none_or(|beyond| self.is_lower(beyond, id))
    }

    fn wall(&self, node: &Node, side: usize) -> Option<Wall> {
        let (knee, head) = (node.y + self.walker.step + SLACK, node.y + self.walker.height - SLACK);
        let mut nearest = Nearest::to(node.middle());
        let (mut low, mut high) = (f32::MAX, f32::MIN);
        for (fragment, face) in self.fragments(node.cell + SIDES[side], node.pose) {
            if fragment.high > knee && fragment.low < head {
                (low, high) = (lesser(fragment.low, low), greater(fragment.high, high));
                match face.outline() {
                    [a, _, c, _] if face.is_even && !face.is_gentle => {
                        nearest.offer_one(Segment(a.xz(), c.xz()))
                    }
                    outline if face.is_even => nearest.offer(outline),
                    outline => nearest.offer(Polygon::slab(outline, 1, knee, head).points()),
                }
            }
        }
        // Past these, it is in the way of every floor within a step. So more walls are the same as each other.
        let (low, high) = (low.max(head - self.walker.step - 0.1), high.min(knee + self.walker.step + 0.1));
        let segment = nearest.best?.1;
        Some(Wall { cells: [node.cell; 2], floor: node.y, pose: node.pose, low, high, segment })
    }

    /// The next column has none of this floor, so what is nearest to it is the floor's edge.
    fn ledge(&self, node: &Node, side: usize) -> Option<Segment> {
        let mut nearest = Nearest::to(node.middle() + SIDES[side].as_vec2());
        let band = node.slope.abs().element_sum() + LEAST_STEP / 2.0;
        for (fragment, face) in self.fragments(node.cell, node.pose) {
            if face.is_floor && face.pose == node.pose && (fragment.high - node.y).abs() <= band {
                nearest.offer(face.outline());
            }
        }
        nearest.best.filter(|(distance, _)| *distance < 2.0).map(|(_, segment)| segment)
    }
}

/// The nearest edge to a point, seen from above.
struct Nearest {
    point: Vec2,
    best: Option<(f32, Segment)>,
}

impl Nearest {
    fn to(point: Vec2) -> Self {
        Self { point, best: None }
    }

    fn offer(&mut self, outline: &[Vec3]) {
        sides(outline).for_each(|(a, b)| self.offer_one(Segment(a.xz(), b.xz())));
    }

    #[inline(always)]
    fn offer_one(&mut self, segment: Segment) {
        let offset = segment.nearest(self.point) - self.point;
        if self.best.is_some_and(|(best, _)| offset.length_squared() * 0.95 > best * best) {
            return;
        }
        // Of edges that share the nearest corner, the one that faces the point wins.
        let score = offset.length() - 0.02 * segment.direction().perp_dot(offset).abs();
        if self.best.is_none_or(|(best, _)| score < best) {
            self.best = Some((score, segment));
        }
    }
}
