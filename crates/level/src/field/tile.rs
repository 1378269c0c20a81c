//! One square of the field, built on its own with a margin of its neighbours' columns.

use std::ops::Range;

use glam::{IVec2, Vec3};

use super::{
    ANKLE, FIXED, Footing, Grid, Liquid, Node, Pose, SIDES, SLACK,
    face::Face,
    lesser,
    packed::{Layer, NO_LAYER},
    raster::{Fragment, Raster},
    solids::Solids,
    store::Store,
};
use crate::{Walker, volume::Hull};

/// Columns along one side of a tile.
pub const TILE: i32 = 64;

/// What every tile of a field is built from, beside its faces.
pub struct Plan<'a> {
    pub grid: Grid,
    pub walker: Walker,
    pub pools: &'a [(&'a Hull, Liquid)],
    /// Columns outside these are left empty.
    pub kept: [IVec2; 2],
}

/// A tile and its margin, while it is worked on.
pub struct Draft<'a> {
    pub faces: &'a [Face],
    /// How many of those never move. They come first.
    pub fixed: u32,
    pub walker: &'a Walker,
    pub raster: Raster,
    pub corner: IVec2,
    pub side: i32,
    /// The first cell of the tile itself.
    pub inner: IVec2,
    /// How many cells away a wall can bear on where the walker stands.
    pub reach: i32,
    pub nodes: Vec<Node>,
    /// For each node, the layer of the one of the same pose that is one step away on each side.
    pub links: Vec<[Layer; 4]>,
    /// The first node of each column.
    pub first: Vec<u32>,
    /// Whether each column's nodes began as copies of those of the column before. Most did, and need no new work.
    pub repeats: Vec<bool>,
    /// Whether it and the four beside it all repeat, so that its links are those of the column before.
    pub plain: Vec<bool>,
}

fn wall_reach(walker: &Walker) -> i32 {
    (walker.radius / walker.cell + 0.75).ceil() as i32
}

pub fn margin(walker: &Walker) -> i32 {
    wall_reach(walker) + 2
}

impl Plan<'_> {
    /// Builds a tile from the faces that touch it, fixed ones first. The error is the first cell of a row with too many nodes.
    pub fn build(&self, tile: IVec2, faces: &[Face]) -> Result<(Store, Solids), IVec2> {
        let (walker, kept) = (&self.walker, self.kept);
        let margin = margin(walker);
        let (corner, side) = (tile * TILE - margin, TILE + 2 * margin);
        let raster = Raster::new(faces, corner, side);
        let columns = (side * side) as usize;
        let (nodes, links, repeats) = (Vec::new(), Vec::new(), vec![false; columns]);
        let (first, plain) = (Vec::with_capacity(columns + 1), vec![false; columns]);
        let (inner, reach) = (tile * TILE, wall_reach(walker));
        let fixed = faces.partition_point(Face::is_fixed) as u32;
        let mut draft = Draft {
            faces,
            fixed,
            walker,
            raster,
            corner,
            side,
            inner,
            reach,
            nodes,
            links,
            first,
            repeats,
            plain,
        };
        draft.first.push(0);
        // Row by row, since one list would leave holes in the heap as it grew.
        let mut row = Vec::new();
        let rows = Vec::from_iter((corner.y..corner.y + side).map(|z| draft.row(z, kept, &mut row)));
        draft.nodes = rows.concat();
        drop(rows);
        draft.find_plain();
        draft.link();
        let (rims, walls) = draft.rims();
        draft.make_room(&walls);
        self.pools.iter().for_each(|&(hull, liquid)| draft.soak(&self.grid, hull, liquid));
        Ok((draft.finish(&rims)?, if draft.has_movers() { draft.solids() } else { Solids::default() }))
    }
}

/// Faces too close above each other for the walker to fit between.
struct Pile<'a> {
    top: (&'a Fragment, &'a Face),
    floor: Option<(&'a Fragment, &'a Face)>,
}

impl Draft<'_> {
    pub fn index(&self, cell: IVec2) -> usize {
        let IVec2 { x, y } = cell - self.corner;
        (y * self.side + x) as usize
    }

    /// The nodes of a column, by its index.
    pub fn ids(&self, column: usize) -> Range<usize> {
        self.first[column] as usize..self.first[column + 1] as usize
    }

    pub fn column(&self, cell: IVec2) -> Range<usize> {
        self.ids(self.index(cell))
    }

    /// The node that is one step away on a side, from one in a column.
    #[inline(always)]
    pub fn next(&self, column: usize, id: usize, side: usize) -> Option<usize> {
        let layer = Some(self.links[id][side]).filter(|&layer| layer != NO_LAYER)?;
        let beside = column.wrapping_add_signed((SIDES[side].x + SIDES[side].y * self.side) as isize);
        Some(self.first[beside] as usize + usize::from(layer))
    }

    /// The fragments of a column that are there when a mover is at `pose`.
    pub fn fragments(&self, cell: IVec2, pose: Pose) -> impl Iterator<Item = (&Fragment, &Face)> {
        let all = self.raster.column(self.index(cell)).iter();
        all.map(|fragment| (fragment, &self.faces[fragment.face as usize]))
            .filter(move |(_, face)| face.is_fixed() || face.pose == pose)
    }

    /// The nodes of the next row of columns, which are gathered in a list that is left empty.
    fn row(&mut self, z: i32, kept: [IVec2; 2], nodes: &mut Vec<Node>) -> Vec<Node> {
        let (left, right) = (self.corner.x, self.corner.x + self.side);
        let (mut x, end) = (kept[0].x.clamp(left, right), right.min(kept[1].x.saturating_add(1)));
        self.skip_to(IVec2::new(x, z));
        while x < end && (kept[0].y..=kept[1].y).contains(&z) {
            let length = self.raster.stretch(self.index(IVec2::new(x, z))..self.index(IVec2::new(end, z)));
            self.add_stretch(nodes, IVec2::new(x, z), length);
            x += length as i32;
        }
        self.skip_to(IVec2::new(right, z));
        nodes.drain(..).collect()
    }

    /// Leaves the columns before a cell empty.
    fn skip_to(&mut self, cell: IVec2) {
        self.first.resize(self.index(cell) + 1, self.first[self.first.len() - 1]);
    }

    /// Adds some columns that are the same, from a cell on.
    fn add_stretch(&mut self, nodes: &mut Vec<Node>, cell: IVec2, length: usize) {
        let (start, column) = (nodes.len(), self.index(cell));
        self.add_nodes(nodes, cell, FIXED);
        if self.raster.moves(column) {
            self.poses(cell).into_iter().for_each(|pose| self.add_nodes(nodes, cell, pose));
        }
        nodes.truncate(start + usize::from(NO_LAYER));
        let (layers, first) = (nodes.len() - start, self.first[column]);
        for id in start..start + (length - 1) * layers {
            nodes.push(Node { cell: nodes[id].cell + IVec2::X, ..nodes[id] });
        }
        self.first.extend((1..length + 1).map(|count| first + (count * layers) as u32));
        self.repeats[column + 1..column + length].fill(true);
    }

    fn has_movers(&self) -> bool {
        self.faces.len() > self.fixed as usize
    }

    fn find_plain(&mut self) {
        let (side, repeats) = (self.side as usize, &self.repeats);
        self.plain[side..].copy_from_slice(&repeats[side..]);
        for beside in [0, side - 1, side + 1, 2 * side] {
            self.plain[side..]
                .iter_mut()
                .zip(&repeats[beside..])
                .for_each(|(plain, repeats)| *plain &= repeats);
        }
    }

    /// Links each floor to whichever of the next columns' floors it joins, and that one back.
    fn link(&mut self) {
        let (side, mut links) = (self.side as usize, vec![[NO_LAYER; 4]; self.nodes.len()]);
        for column in (0..side - 1).flat_map(|z| z * side..z * side + side - 1) {
            let own = self.ids(column);
            if !own.is_empty() {
                self.link_to::<0>(&mut links, own.clone(), column, column + 1);
                self.link_to::<1>(&mut links, own, column, column + side);
            }
        }
        self.links = links;
    }

    #[inline(always)]
    fn link_to<const SIDE: usize>(
        &self,
        links: &mut [[Layer; 4]],
        own: Range<usize>,
        column: usize,
        next: usize,
    ) {
        let theirs = self.ids(next);
        if self.repeats[column] && self.repeats[next] {
            own.clone().for_each(|id| links[id][SIDE] = links[id - own.len()][SIDE]);
            theirs.clone().for_each(|id| links[id][SIDE + 2] = links[id - theirs.len()][SIDE + 2]);
            return;
        }
        let (ahead, back) = links.split_at_mut(theirs.start);
        let (others, back) = (&self.nodes[theirs.clone()], &mut back[..theirs.len()]);
        for (layer, (node, ahead)) in self.nodes[own.clone()]
            .iter()
            .zip(&mut ahead[own])
            .enumerate()
            .filter(|(_, (node, _))| node.is_floor())
        {
            let joins = |(other, back): (&Node, &[Layer; 4])| {
                other.is_floor()
                    && node.joins(other, SIDES[SIDE].as_vec2(), self.walker)
                    && other.pose == node.pose
                    && back[SIDE + 2] == NO_LAYER
            };
            if let Some(other) = others.iter().zip(&*back).position(joins) {
                (ahead[SIDE], back[other][SIDE + 2]) = (other as Layer, layer as Layer);
            }
        }
    }

    /// Puts the nodes that are in a hull under its liquid, unless they are under a worse one.
    fn soak(&mut self, grid: &Grid, hull: &Hull, liquid: Liquid) {
        let inner = self.inner;
        let [from, to] =
            [grid.cell_at(hull.bounds.min).max(inner), grid.cell_at(hull.bounds.max).min(inner + TILE - 1)];
        let heights = hull.bounds.min.y - 1.0..hull.bounds.max.y + 1.0;
        for z in (from.y..=to.y).filter(|_| from.x <= to.x) {
            let row = self.column(from.with_y(z)).start..self.column(to.with_y(z)).end;
            for node in self.nodes[row].iter_mut().filter(|node| heights.contains(&node.y)) {
                if node.liquid < liquid && hull.contains(node.feet(grid) + Vec3::Y * ANKLE) {
                    node.liquid = liquid;
                }
            }
        }
    }

    fn add_nodes(&self, nodes: &mut Vec<Node>, cell: IVec2, pose: Pose) {
        let tall = self.walker.height - SLACK;
        let mut parts = self.fragments(cell, pose);
        let mut next = parts.next();
        while let Some(first) = next {
            let (mut pile, mut best) = (Pile { top: first, floor: None }, f32::MIN);
            while let Some(part @ (fragment, face)) = next.filter(|next| next.0.low - pile.top.0.high < tall)
            {
                if fragment.high > pile.top.0.high {
                    pile.top = part;
                }
                // Of two that meet, as a bevel meets its floor, the flatter wins.
                let rank = fragment.high - (fragment.high - fragment.low) * 0.01;
                if face.is_floor && rank > best {
                    (pile.floor, best) = (Some(part), rank);
                }
                next = parts.next();
            }
            if let Some(node) = self.node(cell, pose, &pile, next) {
                nodes.push(node);
            }
        }
    }

    /// The node on a pile, under the next face.
    fn node(&self, cell: IVec2, pose: Pose, pile: &Pile, next: Option<(&Fragment, &Face)>) -> Option<Node> {
        let floor = pile.floor.filter(|floor| pile.top.0.high - floor.0.high <= self.walker.step + SLACK);
        let (fragment, face) = floor.unwrap_or(pile.top);
        let (ceiling, enclosed) = next.map_or((f32::INFINITY, false), |(over, face)| (over.low, face.is_lid));
        let (footing, y) = match floor {
            Some(_) => (Footing::Free, lesser(face.height_at(cell.as_vec2() + 0.5), fragment.high + 0.05)),
            None => (if face.is_gentle { Footing::Backface } else { Footing::Steep }, fragment.high),
        };
        (face.pose == pose).then_some(Node {
            cell,
            y,
            ceiling,
            slope: face.slope,
            pose,
            nudge: [0; 2],
            footing,
            liquid: Liquid::Dry,
            enclosed,
            pinched: 0,
        })
    }
}
