//! The lines that show stairs.

use std::collections::BTreeMap;

use glam::{Vec2, Vec3};

use super::choose::OFF;
use crate::{
    field::{Field, NodeId, RimKind, SIDES, Segment},
    mesh::Label,
};

/// A shorter edge is a bump and not a step, in metres.
const SHORTEST: f32 = 0.5;

/// The front edge of each step that has mapped floor on both sides.
pub fn lines(field: &Field, labels: &[Label]) -> Vec<[Vec3; 2]> {
    let mut seen = BTreeMap::<[u32; 5], Vec<(f32, Vec3)>>::new();
    for rim in field.rims().filter(|rim| rim.kind == RimKind::Step) {
        let (node, side) = (field.node(rim.node), usize::from(rim.side));
        let is_mapped = |id: NodeId| labels[id as usize] != OFF;
        if !(is_mapped(rim.node) && field.link(rim.node, side).is_some_and(is_mapped)) {
            continue;
        }
        let Segment(a, b) = rim.segment;
        let key = [a.x, a.y, b.x, b.y, (node.height_at(a) * 10.0).round()].map(f32::to_bits);
        let ends = [-0.9, 0.9]
            .map(|aside| rim.segment.nearest(node.middle() + SIDES[side].perp().as_vec2() * aside));
        let place = |end: Vec2| (end.distance(a), field.grid.world(end, node.height_at(end)));
        seen.entry(key).or_default().extend(ends.map(place));
    }
    let mut lines = Vec::new();
    for mut points in seen.into_values() {
        points.sort_by(|a, b| a.0.total_cmp(&b.0));
        lines.extend(points.chunk_by(|a, b| b.0 - a.0 < 3.0).map(|run| [run[0].1, run[run.len() - 1].1]));
    }
    lines.retain(|[a, b]| a.distance(*b) >= SHORTEST);
    lines
}
