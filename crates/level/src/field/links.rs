//! Joins each node to those that are one step away.

use super::{NONE, Node, NodeId, SIDES};
use crate::Walker;

/// Links a node on side 0 or 1 to whichever of the next column's nodes it joins, and that one back.
#[inline]
pub fn link(nodes: &mut [Node], id: usize, side: usize, column: std::ops::Range<usize>, walker: &Walker) {
    let (node, across) = (&nodes[id], SIDES[side].as_vec2());
    let joins = |next: &Node| {
        next.pose == node.pose && next.links[side + 2] == NONE && node.joins(next, across, walker)
    };
    if let Some(next) = column.into_iter().find(|&next| joins(&nodes[next])) {
        nodes[id].links[side] = next as NodeId;
        nodes[next].links[side + 2] = id as NodeId;
    }
}
