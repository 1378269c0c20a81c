//! The exact edges of the floor. The grid finds which edge is where, and the triangles say how it runs.

use glam::{IVec2, Vec2, Vec3, Vec3Swizzles};

use super::{Node, NodeId, SIDES, SLACK, raster::Polygon, room::Wall, tile::Draft};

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
    /// The rims in the order of their nodes, and the wall at each rim that has one.
    pub fn rims(&self) -> (Vec<Rim>, Vec<Wall>) {
        let (mut rims, mut walls) = (Vec::new(), Vec::new());
        let rows = (1..self.side - 1)
            .map(|z| [1, self.side - 1].map(|x| self.column(self.corner + IVec2::new(x, z)).start));
        for id in rows.flat_map(|[first, end]| first..end).filter(|&id| self.nodes[id].is_floor()) {
            let node = &self.nodes[id];
            for (side, next) in self.links[id].map(|next| next as usize).into_iter().enumerate() {
                let (kind, segment) = if self.nodes.get(next).is_some_and(Node::is_floor) {
                    if !self.steps_down(node, next, side) {
                        continue;
                    }
                    (RimKind::Step, self.ledge(node, side))
                } else if let Some(wall) = self.wall(node, side) {
                    walls.push(wall);
                    (RimKind::Wall, Some(wall.segment))
                } else {
                    (RimKind::Ledge, self.ledge(node, side))
                };
                rims.extend(segment.map(|segment| Rim {
                    node: id as NodeId,
                    side: side as u8,
                    kind,
                    segment,
                }));
            }
        }
        (rims, walls)
    }

    /// Whether the floor drops from one node to the next and stays down, as it does not at a groove.
    fn steps_down(&self, node: &Node, next: usize, side: usize) -> bool {
        let is_lower = |other: &Node| node.y - other.y >= LEAST_STEP;
        is_lower(&self.nodes[next])
            && node.rise_to(&self.nodes[next], SIDES[side].as_vec2()) <= -LEAST_STEP
            && self.nodes.get(self.links[next][side] as usize).is_none_or(is_lower)
    }

    fn wall(&self, node: &Node, side: usize) -> Option<Wall> {
        let (knee, head) = (node.y + self.walker.step + SLACK, node.y + self.walker.height - SLACK);
        let mut nearest = Nearest::to(node.middle());
        let (mut low, mut high) = (f32::MAX, f32::MIN);
        for (fragment, face) in self.fragments(node.cell + SIDES[side], node.pose) {
            if fragment.high > knee && fragment.low < head {
                (low, high) = (low.min(fragment.low), high.max(fragment.high));
                nearest.offer(Polygon::slab(face.corners, 1, knee, head).points());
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
            if face.is_floor() && face.pose == node.pose && (fragment.high - node.y).abs() <= band {
                nearest.offer(&face.corners);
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
        for (a, b) in outline.iter().zip(outline.iter().cycle().skip(1)) {
            let segment = Segment(a.xz(), b.xz());
            let offset = segment.nearest(self.point) - self.point;
            if self.best.is_some_and(|(best, _)| offset.length_squared() * 0.95 > best * best) {
                continue;
            }
            // Of edges that share the nearest corner, the one that faces the point wins.
            let score = offset.length() - 0.02 * segment.direction().perp_dot(offset).abs();
            if self.best.is_none_or(|(best, _)| score < best) {
                self.best = Some((score, segment));
            }
        }
    }
}
