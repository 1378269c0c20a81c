//! The steps from a node to those beside it.

use std::ops::Range;

use glam::IVec2;

use super::{Field, NodeId, SIDES, packed::LAYERS, tile::TILE};

impl Field {
    /// The floor of the same pose that is one step away from a floor, on a side.
    #[inline(always)]
    pub fn link(&self, id: NodeId, side: usize) -> Option<NodeId> {
        let (block, packed) = (self.store.block(id), self.store.nodes[id as usize]);
        let (layer, beside) = (packed.link(side)?, packed.within() + SIDES[side]);
        let column = match (beside.x | beside.y) & -TILE == 0 {
            true => self.column_in(block.tile as usize, beside),
            false => self.column_afar(block.corner + beside),
        };
        let first = column.start + NodeId::from(layer);
        Some(if first + NodeId::from(LAYERS) < column.end {
            self.most_level(id, first..column.end)
        } else {
            first
        })
    }

    #[cold]
    fn column_afar(&self, cell: IVec2) -> Range<NodeId> {
        self.column(cell)
    }

    /// Of the nodes of a tall column that a link could mean, the one that it does.
    #[cold]
    fn most_level(&self, from: NodeId, column: Range<NodeId>) -> NodeId {
        let own = self.node(from);
        let miss = |id: NodeId| (self.node(id).pose != own.pose, (self.node(id).y - own.y).abs().to_bits());
        column.clone().step_by(LAYERS.into()).min_by_key(|&id| miss(id)).unwrap_or(column.start)
    }

    pub fn links(&self, id: NodeId) -> impl Iterator<Item = NodeId> {
        (0..4).filter_map(move |side| self.link(id, side))
    }

    /// The node that the walker can step to on one side.
    #[inline(always)]
    pub fn walk(&self, id: NodeId, side: usize) -> Option<NodeId> {
        let next = self.link(id, side)?;
        let is_pinched =
            self.store.nodes[if side < 2 { id } else { next } as usize].pinched() & 1 << (side % 2) != 0;
        (self.is_safe(next) && !is_pinched).then_some(next)
    }

    /// Each safe node of some, with what [`walk`](Self::walk) gives on sides 2 and 3, which are earlier nodes.
    #[inline(always)]
    pub fn behind(&self, ids: Range<NodeId>) -> impl Iterator<Item = (NodeId, [Option<NodeId>; 2])> {
        let store = &self.store;
        let safe = store.nodes[ids.start as usize..ids.end as usize]
            .iter()
            .zip(ids)
            .filter(|(node, _)| node.is_safe());
        // The last node's row and the one before it, each as its first node and its layout.
        let (mut end, mut rows) = (0, [(0, &[0; _]); 2]);
        safe.map(move |(node, id)| {
            let [x, z] = node.within().to_array().map(|along| along as usize);
            if id >= end {
                let all = &store.tiles[store.block(id).tile as usize];
                rows =
                    [z, z.saturating_sub(1)].map(|z| (all[z].first, &store.layouts[all[z].layout as usize]));
                end = rows[0].0 + NodeId::from(rows[0].1[TILE as usize]);
            }
            let walk = |side: usize, x: Option<usize>| {
                let (layer, (first, layout)) = (node.link(side)?, rows[side - 2]);
                let Some(x) = x.filter(|&x| layout[x + 1] - layout[x] <= LAYERS) else {
                    return self.walk_far(id, side);
                };
                let next = first + NodeId::from(layout[x] + layer);
                let packed = store.nodes[next as usize];
                (packed.is_safe() && packed.pinched() & 1 << (side % 2) == 0).then_some(next)
            };
            (id, [walk(2, x.checked_sub(1)), walk(3, (z > 0).then_some(x))])
        })
    }

    /// Into another tile, or a tall column.
    #[cold]
    fn walk_far(&self, id: NodeId, side: usize) -> Option<NodeId> {
        self.walk(id, side)
    }
}
