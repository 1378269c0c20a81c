//! The exact edges of the floor. The grid finds which edge is where, and the triangles say how it runs.

use glam::{IVec2, Vec2, Vec3Swizzles};

use super::{Node, NodeId, SIDES, SLACK, raster::Polygon, tile::Draft};

/// A smaller difference in height is not drawn as a step, in metres.
const LEAST_STEP: f32 = 0.08;

/// A straight edge, in cells.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Segment(pub Vec2, pub Vec2);

impl Segment {
    pub fn nearest(&self, point: Vec2) -> Vec2 {
        let along = self.1 - self.0;
        self.0 + along * ((point - self.0).dot(along) / along.length_squared().max(1e-12)).clamp(0.0, 1.0)
    }

    pub fn direction(&self) -> Vec2 {
        (self.1 - self.0).normalize_or_zero()
    }
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum RimKind {
    /// Something in the walker's way, between two heights.
    Wall { low: f32, high: f32 },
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
    /// In the order of their nodes.
    pub fn rims(&self) -> Vec<Rim> {
        let mut rims = Vec::new();
        let rows = (1..self.side - 1)
            .map(|z| [1, self.side - 1].map(|x| self.column(self.corner + IVec2::new(x, z)).start));
        for id in rows.flat_map(|[first, end]| first..end).filter(|&id| self.nodes[id].is_floor()) {
            let node = &self.nodes[id];
            for side in 0..4 {
                let found = match self.nodes.get(node.links[side] as usize) {
                    Some(next) if next.is_floor() && !self.steps_down(node, next, side) => continue,
                    Some(next) if next.is_floor() => self.ledge(node, side).map(|edge| (RimKind::Step, edge)),
                    _ => self.wall(node, side).or_else(|| Some((RimKind::Ledge, self.ledge(node, side)?))),
                };
                rims.extend(found.map(|(kind, segment)| Rim {
                    node: id as NodeId,
                    side: side as u8,
                    kind,
                    segment,
                }));
            }
        }
        rims
    }

    /// Whether the floor drops from one node to the next and stays down, as it does not at a groove.
    fn steps_down(&self, node: &Node, next: &Node, side: usize) -> bool {
        let is_lower = |other: &Node| node.y - other.y >= LEAST_STEP;
        is_lower(next)
            && node.rise_to(next, SIDES[side].as_vec2()) <= -LEAST_STEP
            && self.nodes.get(next.links[side] as usize).is_none_or(is_lower)
    }

    fn wall(&self, node: &Node, side: usize) -> Option<(RimKind, Segment)> {
        let (knee, head) = (node.y + self.walker.step + SLACK, node.y + self.walker.height - SLACK);
        let mut nearest = Nearest::to(node.middle());
        let (mut low, mut high) = (f32::MAX, f32::MIN);
        for (fragment, face) in self.fragments(node.cell + SIDES[side], node.pose) {
            if fragment.high > knee && fragment.low < head {
                (low, high) = (low.min(fragment.low), high.max(fragment.high));
                nearest.offer(&Polygon::slab(face.corners, 1, knee, head));
            }
        }
        Some((RimKind::Wall { low, high }, nearest.best?.1))
    }

    /// The next column has none of this floor, so what is nearest to it is the floor's edge.
    fn ledge(&self, node: &Node, side: usize) -> Option<Segment> {
        let mut nearest = Nearest::to(node.middle() + SIDES[side].as_vec2());
        let band = node.slope.abs().element_sum() + LEAST_STEP / 2.0;
        for (fragment, face) in self.fragments(node.cell, node.pose) {
            if face.is_floor() && face.pose == node.pose && (fragment.high - node.y).abs() <= band {
                nearest.offer(&Polygon::slab(face.corners, 1, f32::MIN, f32::MAX));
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

    fn offer(&mut self, polygon: &Polygon) {
        for segment in polygon.edges().map(|(a, b)| Segment(a.xz(), b.xz())) {
            let offset = segment.nearest(self.point) - self.point;
            // Of edges that share the nearest corner, the one that faces the point wins.
            let score = offset.length() - 0.02 * segment.direction().perp_dot(offset).abs();
            if self.best.is_none_or(|(best, _)| score < best) {
                self.best = Some((score, segment));
            }
        }
    }
}
