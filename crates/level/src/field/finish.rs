//! Packs a draft into the tile that is kept.

use std::ops::Range;

use glam::IVec2;
use rustc_hash::FxHashMap;

use super::{
    Node, NodeId, Rim, RimKind,
    packed::{Form, Gap, Packed},
    store::{BLOCK, Block, PAGE, Row, Rows, Side, Store},
    tile::{Draft, TILE},
};

const PAST_THE_END: usize = usize::MAX / 2;

/// A tile while it is packed.
struct Packer<'a> {
    draft: &'a Draft<'a>,
    done: Store,
    /// What the blocks of the open page have in common, and its first node.
    page: Block,
    first: usize,
    /// The open page's forms and edges, by their places.
    forms: FxHashMap<Form, u16>,
    edges: FxHashMap<(RimKind, [u32; 4]), u32>,
}

impl Draft<'_> {
    /// Cuts the margin away, and packs the rest.
    pub fn finish(&self, rims: &[Rim]) -> Store {
        let corner = self.inner;
        let columns = |z: i32| self.index(corner + IVec2::Y * z)..self.index(corner + IVec2::new(TILE, z));
        let ids = |z: i32| self.first[columns(z).start]..self.first[columns(z).end];
        let page = Block { corner, tile: 0, gaps: 0, forms: 0, edges: 0, rims: 0 };
        let (done, forms, edges) = Default::default();
        let mut packer = Packer { draft: self, done, page, first: 0, forms, edges };
        packer.done.nodes.reserve_exact((0..TILE).map(|z| ids(z).len()).sum::<usize>() + BLOCK);
        packer.open_page();
        let mut rows: Rows = [Row::default(); _];
        for z in 0..TILE {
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
        packer.done
    }
}

impl Packer<'_> {
    fn open_page(&mut self) {
        let done = &mut self.done;
        let [gaps, forms, edges] =
            [done.gaps.len(), done.forms.len(), done.edges.len()].map(|count| count as u32);
        self.page = Block { gaps, forms, edges, ..self.page };
        self.first = done.nodes.len();
        self.forms.clear();
        self.edges.clear();
        done.gaps.push(Gap::default());
        done.forms.push(Form::FILLER);
    }

    fn close_page(&mut self) {
        self.done.nodes.resize(self.done.nodes.len().next_multiple_of(BLOCK), Packed::default());
        self.open_blocks(self.done.nodes.len());
    }

    /// Opens those of the nodes before one. Any rims that they have are yet to come.
    fn open_blocks(&mut self, before: usize) {
        let block = Block { rims: self.done.rims.len() as u32, ..self.page };
        self.done.blocks.resize(before.div_ceil(BLOCK), block);
    }

    /// Adds those of the next row, which begins at a node of the draft.
    fn add_rims(&mut self, rims: &[Rim], first: NodeId) {
        for &Rim { node, side, kind, segment } in rims {
            let ends = [segment.0.x, segment.0.y, segment.1.x, segment.1.y].map(f32::to_bits);
            let next = self.edges.len() as u32;
            let edge = *self.edges.entry((kind, ends)).or_insert_with(|| {
                self.done.edges.push((kind, segment));
                next
            });
            let node = node - first + self.done.nodes.len() as NodeId;
            self.open_blocks(node as usize + 1);
            self.done.rims.push(Side::new(node, side.into(), edge));
        }
    }

    fn add_row(&mut self, columns: Range<usize>, above: Option<Row>) -> Row {
        let (draft, first) = (self.draft, self.done.nodes.len() as NodeId);
        let above = above.filter(|row| row.first as usize >= self.first);
        let above = above.map(|row| (row.first as usize, self.done.layouts[row.layout as usize]));
        for (x, column) in columns.clone().enumerate() {
            let above = above.as_ref().map_or(PAST_THE_END, |(first, layout)| first + usize::from(layout[x]));
            self.add_column(column, x > 0, above);
        }
        let starts = &draft.first[columns.start..=columns.end];
        let layout = std::array::from_fn(|x| (starts[x] - starts[0]) as u16);
        if self.done.layouts.last() != Some(&layout) {
            self.done.layouts.push(layout);
        }
        Row { first, layout: self.done.layouts.len() as u32 - 1 }
    }

    /// `above` is the first node of the same column in the row before. It `follows` another unless it begins its row.
    #[inline(always)]
    fn add_column(&mut self, column: usize, follows: bool, above: usize) {
        let (draft, ids) = (self.draft, self.draft.ids(column));
        let room = |node: &Node| (node.nudge, node.footing, node.liquid);
        let shape = |node: &Node| (node.y, node.ceiling, node.slope, node.pose, node.enclosed);
        let repeats = draft.repeats[column];
        // The column before, when it has as many layers.
        let earlier = follows.then(|| draft.ids(column - 1)).filter(|earlier| earlier.len() == ids.len());
        let (earlier, own) = (&draft.nodes[earlier.unwrap_or_default()], &draft.nodes[ids.clone()]);
        for (layer, (node, &links)) in own.iter().zip(&draft.links[ids.clone()]).enumerate() {
            let nodes = &self.done.nodes[self.first..];
            let before = nodes.get(nodes.len().wrapping_sub(ids.len())).map_or(0, |before| before.gap);
            let is_alike = |other: &Node| {
                room(node) == room(other)
                    && (repeats || (layer > 0 && shape(node) == shape(other) && node.slope.x == 0.0))
            };
            let gap = if earlier.get(layer).is_some_and(is_alike) {
                before
            } else {
                let base = (layer == 0)
                    .then(|| draft.raster.column(column).iter().find(|part| part.face < draft.fixed))
                    .flatten();
                let form = Form::new(node, base.map_or(0.0, |base| node.y - base.low));
                let above = self.done.nodes.get(above + layer).map_or(0, |above| above.gap);
                self.gap(Gap::new(node), &form, [above, before])
            };
            self.done.nodes.push(Packed::new(node, links, gap));
        }
    }

    /// The place of a gap of a form. Only the `likely` ones are shared, which is nearly all that could be.
    #[inline(always)]
    fn gap(&mut self, mut gap: Gap, form: &Form, likely: [u16; 2]) -> u16 {
        let (gaps, forms) =
            (&self.done.gaps[self.page.gaps as usize..], &self.done.forms[self.page.forms as usize..]);
        let ([above, before], counts) =
            (likely.map(|index| gaps[usize::from(index)]), [gaps.len(), forms.len()]);
        let is_above = forms[usize::from(above.form)] == *form;
        if is_above && above.suits(&gap) {
            return likely[0];
        }
        let is_before =
            if before.form == above.form { is_above } else { forms[usize::from(before.form)] == *form };
        if is_before && before.suits(&gap) {
            return likely[1];
        }
        gap.form = match (is_above, is_before) {
            (true, _) => above.form,
            (_, true) => before.form,
            _ => *self.forms.entry(*form).or_insert_with(|| {
                self.done.forms.push(*form);
                counts[1] as u16
            }),
        };
        self.done.gaps.push(gap);
        counts[0] as u16
    }
}
