//! Packs a draft into the tile that is kept.

use std::ops::Range;

use glam::IVec2;
use rustc_hash::FxHashMap;

use super::{
    FIXED, Node, NodeId, Rim,
    packed::{Form, Packed},
    tile::{Draft, TILE, Tile, margin},
};

impl Draft<'_> {
    /// Cuts the margin away, and packs the rest.
    pub fn finish(&self, rims: &[Rim]) -> Tile {
        let inner = self.corner + margin(self.walker);
        let rows = (0..TILE).map(|z| self.index(inner + IVec2::Y * z)).map(|row| row..row + TILE as usize);
        let ids = |row: &Range<usize>| self.first[row.start]..self.first[row.end];
        let (mut done, mut known) = (Tile::default(), FxHashMap::default());
        done.nodes.reserve_exact(rows.clone().map(|row| ids(&row).len()).sum());
        done.columns.reserve_exact((TILE * TILE) as usize);
        for row in rows {
            let Range { start, end } = ids(&row);
            let moved = |rim: &Rim| Rim { node: rim.node - start + done.nodes.len() as NodeId, ..*rim };
            let [from, to] = [start, end].map(|id| rims.partition_point(|rim| rim.node < id));
            done.rims.extend(rims[from..to].iter().map(moved));
            self.runs(row).for_each(|run| self.pack(run, &mut done, &mut known));
        }
        done
    }

    /// Adds a run of columns to a tile, whose forms are `known` by their places.
    fn pack(&self, run: Range<usize>, done: &mut Tile, known: &mut FxHashMap<Form, u32>) {
        let (first, place, packed) = (self.ids(run.start), done.columns.len(), done.nodes.len());
        let (layers, room) = (first.len(), |node: &Node| (node.footing, node.nudge, node.pinched));
        done.columns.extend((0..run.len()).map(|along| (packed + along * layers) as NodeId));
        if layers == 0 {
            return;
        }
        for along in 0..run.len() {
            for id in first.start + along * layers..first.end + along * layers {
                let (node, place) = (&self.nodes[id], (place + along) as u16);
                let before = done.nodes.len().checked_sub(layers).map(|before| done.nodes[before]);
                if let Some(mut same) =
                    before.filter(|_| along > 0 && room(node) == room(&self.nodes[id - layers]))
                {
                    same.column = place;
                    done.nodes.push(same);
                    continue;
                }
                let is_lowest = id == first.start + along * layers;
                let base = if is_lowest { self.fragments(node.cell, FIXED).next() } else { None };
                let form = Form::new(node, self.links[id], base.map_or(0.0, |(base, _)| node.y - base.low));
                // Even so, it is most often that of the same layer in the column before.
                let likely =
                    before.map(|before| before.form).filter(|&likely| done.forms[likely as usize] == form);
                let add = || {
                    done.forms.push(form);
                    done.forms.len() as u32 - 1
                };
                let form = likely.unwrap_or_else(|| *known.entry(form).or_insert_with(add));
                done.nodes.push(Packed::new(node, place, form));
            }
        }
    }
}
