//! Packs a draft into the tile that is kept.

use std::ops::Range;

use glam::IVec2;
use rustc_hash::FxHashMap;

use super::{
    FIXED, Node, NodeId, Rim, RimKind,
    packed::{Form, Gap, Packed},
    store::{BLOCK, Block, PAGE, Row, Rows, Side, Store},
    tile::{Draft, TILE, margin},
};

/// A tile while it is packed.
struct Packer<'a> {
    draft: &'a Draft<'a>,
    done: Store,
    /// What the blocks of the open page have in common, and its first node.
    page: Block,
    first: usize,
    /// The open page's forms, and the tile's edges, by their places.
    forms: FxHashMap<Form, u16>,
    edges: FxHashMap<(RimKind, [u32; 4]), u32>,
}

impl Draft<'_> {
    /// Cuts the margin away, and packs the rest. The error is the first cell of a row that no page would hold.
    pub fn finish(&self, rims: &[Rim]) -> Result<Store, IVec2> {
        let corner = self.corner + margin(self.walker);
        let columns = |z: i32| self.index(corner + IVec2::Y * z)..self.index(corner + IVec2::new(TILE, z));
        let ids = |z: i32| self.first[columns(z).start]..self.first[columns(z).end];
        let page = Block { corner, tile: 0, gaps: 0, forms: 0, rims: 0 };
        let (done, forms, edges) = Default::default();
        let mut packer = Packer { draft: self, done, page, first: 0, forms, edges };
        packer.done.nodes.reserve_exact((0..TILE).map(|z| ids(z).len()).sum::<usize>() + BLOCK);
        packer.open_page();
        let mut rows: Rows = [Row::default(); _];
        for z in 0..TILE {
            if ids(z).len() > PAGE {
                return Err(corner + IVec2::Y * z);
            }
            if packer.done.nodes.len() - packer.first + ids(z).len() > PAGE {
                packer.close_page();
                packer.open_page();
            }
            let [from, to] = [ids(z).start, ids(z).end].map(|id| rims.partition_point(|rim| rim.node < id));
            packer.add_rims(&rims[from..to], ids(z).start);
            rows[z as usize] = packer.add_row(columns(z), rows[..z as usize].last().copied());
        }
        packer.close_page();
        packer.done.tiles = vec![rows];
        Ok(packer.done)
    }
}

impl Packer<'_> {
    fn open_page(&mut self) {
        let done = &mut self.done;
        self.page = Block { gaps: done.gaps.len() as u32, forms: done.forms.len() as u32, ..self.page };
        self.first = done.nodes.len();
        self.forms.clear();
        done.gaps.push(Gap::default());
        done.forms.push(Form::FILLER);
    }

    fn close_page(&mut self) {
        let done = &mut self.done;
        done.nodes.resize(done.nodes.len().next_multiple_of(BLOCK), Packed::default());
        let rims = |first: usize| done.rims.partition_point(|rim| (rim.place as usize) < 4 * first) as u32;
        let firsts = (self.first..done.nodes.len()).step_by(BLOCK);
        done.blocks.extend(firsts.map(|first| Block { rims: rims(first), ..self.page }));
    }

    /// Adds those of the next row, which begins at a node of the draft.
    fn add_rims(&mut self, rims: &[Rim], first: NodeId) {
        let done = &mut self.done;
        for &Rim { node, side, kind, segment } in rims {
            let ends = [segment.0.x, segment.0.y, segment.1.x, segment.1.y].map(f32::to_bits);
            let edge = *self.edges.entry((kind, ends)).or_insert_with(|| {
                done.edges.push((kind, segment));
                done.edges.len() as u32 - 1
            });
            done.rims.push(Side {
                place: 4 * (node - first + done.nodes.len() as NodeId) + u32::from(side),
                edge,
            });
        }
    }

    fn add_row(&mut self, columns: Range<usize>, above: Option<Row>) -> Row {
        let (draft, first) = (self.draft, self.done.nodes.len() as NodeId);
        let above = above.filter(|row| row.first as usize >= self.first);
        draft.runs(columns.clone()).for_each(|run| self.add_run(run.start - columns.start, run, above));
        let starts = &draft.first[columns.start..=columns.end];
        let layout = std::array::from_fn(|x| (starts[x] - starts[0]) as u16);
        if self.done.layouts.last() != Some(&layout) {
            self.done.layouts.push(layout);
        }
        Row { first, layout: self.done.layouts.len() as u32 - 1 }
    }

    /// Adds a run of columns, the first of which is `x` along its row.
    fn add_run(&mut self, x: usize, run: Range<usize>, above: Option<Row>) {
        let (draft, first) = (self.draft, self.draft.ids(run.start));
        let (layers, room) =
            (first.len(), |node: &Node| (node.footing, node.liquid, node.nudge, node.pinched));
        for along in (0..run.len()).filter(|_| layers > 0) {
            for layer in 0..layers {
                let (id, nodes) = (first.start + along * layers + layer, &mut self.done.nodes);
                if along > 0 && room(&draft.nodes[id]) == room(&draft.nodes[id - layers]) {
                    nodes.push(nodes[nodes.len() - layers].repeated());
                    continue;
                }
                let before = nodes.len().checked_sub(layers).filter(|&before| before >= self.first);
                let above = above.map(|row| {
                    row.first as usize
                        + usize::from(self.done.layouts[row.layout as usize][x + along])
                        + layer
                });
                let likely = [above, before]
                    .map(|near| near.and_then(|near| nodes.get(near)).map_or(0, |near| near.gap));
                let gap = self.gap(id, layer == 0, likely);
                self.done.nodes.push(Packed::new(&draft.nodes[id], gap));
            }
        }
    }

    /// The gap of one of the draft's nodes. Only the `likely` ones are shared, which is nearly all that could be.
    fn gap(&mut self, id: usize, is_lowest: bool, likely: [u16; 2]) -> u16 {
        let (draft, node) = (self.draft, &self.draft.nodes[id]);
        let base = if is_lowest { draft.fragments(node.cell, FIXED).next() } else { None };
        let form = Form::new(node, draft.links[id], base.map_or(0.0, |(base, _)| node.y - base.low));
        let [gaps, forms] = [self.page.gaps, self.page.forms].map(|first| first as usize);
        let mut known = None;
        for index in likely {
            let gap = self.done.gaps[gaps + usize::from(index)];
            if known == Some(gap.form) || self.done.forms[forms + usize::from(gap.form)] == form {
                if gap.suits(node) {
                    return index;
                }
                known = Some(gap.form);
            }
        }
        let add = || {
            self.done.forms.push(form);
            (self.done.forms.len() - 1 - forms) as u16
        };
        let form = known.unwrap_or_else(|| *self.forms.entry(form).or_insert_with(add));
        self.done.gaps.push(Gap::new(node, form));
        (self.done.gaps.len() - 1 - gaps) as u16
    }
}
