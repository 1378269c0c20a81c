//! One square of the field, built on its own with a margin of its neighbours' columns.

use std::ops::Range;

use glam::{IVec2, Vec3};

use super::{
    ANKLE, FIXED, Footing, Grid, Liquid, Node, Pose, SIDES, SLACK,
    face::Face,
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
    pub walker: &'a Walker,
    pub raster: Raster,
    pub corner: IVec2,
    pub side: i32,
    pub nodes: Vec<Node>,
    /// For each node, the layer of the one of the same pose that is one step away on each side.
    pub links: Vec<[Layer; 4]>,
    /// The first node of each column.
    pub first: Vec<u32>,
    /// Whether each column's nodes began as copies of those of the column before. Most did, and need no new work.
    repeats: Vec<bool>,
    /// Whether it and the four beside it all repeat, so that its links are those of the column before.
    plain: Vec<bool>,
}

/// How many cells away a wall can bear on where the walker stands.
pub fn wall_reach(walker: &Walker) -> i32 {
    (walker.radius / walker.cell + 0.75).ceil() as i32
}

pub fn margin(walker: &Walker) -> i32 {
    wall_reach(walker) + 2
}

impl Plan<'_> {
    /// Builds a tile from the faces that touch it. The error is the first cell of a row with too many nodes.
    pub fn build(&self, tile: IVec2, faces: &[Face]) -> Result<(Store, Solids), IVec2> {
        let (walker, kept) = (&self.walker, self.kept);
        let margin = margin(walker);
        let (corner, side) = (tile * TILE - margin, TILE + 2 * margin);
        let raster = Raster::new(faces, corner, side);
        let columns = (side * side) as usize;
        let (nodes, links, repeats) = (Vec::with_capacity(2 * columns), Vec::new(), vec![false; columns]);
        let (first, plain) = (Vec::with_capacity(columns + 1), vec![false; columns]);
        let mut draft = Draft { faces, walker, raster, corner, side, nodes, links, first, repeats, plain };
        let has_movers = faces.iter().any(|face| !face.is_fixed());
        for (row, z) in (corner.y..corner.y + side).enumerate() {
            let column = |x: i32| row * side as usize + (x - corner.x) as usize;
            let (mut x, end) = (corner.x, (corner.x + side).min(kept[1].x.saturating_add(1)));
            draft.first.resize(column(x.max(kept[0].x).min(x + side)) + 1, draft.nodes.len() as u32);
            x = x.max(kept[0].x);
            while x < end && (kept[0].y..=kept[1].y).contains(&z) {
                let length = draft.raster.stretch(column(x)..column(end));
                draft.add_stretch(IVec2::new(x, z), length, has_movers);
                x += length as i32;
            }
            draft.first.resize(column(corner.x + side) + 1, draft.nodes.len() as u32);
        }
        draft.find_plain();
        draft.link();
        let (rims, walls) = draft.rims();
        draft.make_room(&walls);
        self.pools.iter().for_each(|&(hull, liquid)| draft.soak(&self.grid, hull, liquid));
        Ok((draft.finish(&rims)?, if has_movers { draft.solids() } else { Solids::default() }))
    }
}

/// Cuts a range of columns before each that does not go on from the last.
fn runs(goes_on: &[bool], Range { mut start, end }: Range<usize>) -> impl Iterator<Item = Range<usize>> {
    goes_on[start..end].chunk_by(|_, next| *next).map(move |run| {
        start += run.len();
        start - run.len()..start
    })
}

/// Faces too close above each other for the walker to fit between.
struct Pile {
    top: Fragment,
    floor: Option<Fragment>,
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

    /// The node that is one step away on a side.
    pub fn next(&self, id: usize, side: usize) -> Option<usize> {
        let layer = Some(self.links[id][side]).filter(|&layer| layer != NO_LAYER)?;
        Some(self.first[self.index(self.nodes[id].cell + SIDES[side])] as usize + usize::from(layer))
    }

    /// Cuts a row of columns into runs, in which all but the first are plain.
    pub fn runs(&self, row: Range<usize>) -> impl Iterator<Item = Range<usize>> {
        runs(&self.plain, row)
    }

    /// The fragments of a column that are there when a mover is at `pose`.
    pub fn fragments(&self, cell: IVec2, pose: Pose) -> impl Iterator<Item = (&Fragment, &Face)> {
        let all = self.raster.column(self.index(cell)).iter();
        all.map(|fragment| (fragment, &self.faces[fragment.face as usize]))
            .filter(move |(_, face)| face.is_fixed() || face.pose == pose)
    }

    /// Adds some columns that are the same, from a cell on.
    fn add_stretch(&mut self, cell: IVec2, length: usize, has_movers: bool) {
        let (start, column) = (self.nodes.len(), self.index(cell));
        self.add_nodes(cell, FIXED);
        if has_movers {
            self.poses(cell).into_iter().for_each(|pose| self.add_nodes(cell, pose));
        }
        self.nodes.truncate(start + usize::from(NO_LAYER));
        let layers = self.nodes.len() - start;
        self.nodes.reserve((length - 1) * layers);
        for id in start..start + (length - 1) * layers {
            let before = self.nodes[id];
            self.nodes.push(Node { cell: before.cell + IVec2::X, ..before });
        }
        self.first.extend((1..length + 1).map(|count| (start + count * layers) as u32));
        self.repeats[column + 1..column + length].fill(true);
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

    /// Links each node to whichever of the next columns' nodes it joins, and that one back.
    fn link(&mut self) {
        let (side, mut links) = (self.side as usize, vec![[NO_LAYER; 4]; self.nodes.len()]);
        for (way, step) in [1, side].into_iter().enumerate() {
            let both_repeat =
                Vec::from_iter(self.repeats.iter().zip(&self.repeats[step..]).map(|(a, b)| a & b));
            let across = SIDES[way].as_vec2();
            for run in (0..side - 1).flat_map(|z| runs(&both_repeat, z * side..z * side + side - 1)) {
                let (own, theirs) = (self.ids(run.start), self.ids(run.start + step));
                for id in own.clone() {
                    let node = &self.nodes[id];
                    let joins = |&next: &usize| {
                        let other = &self.nodes[next];
                        links[next][way + 2] == NO_LAYER
                            && other.pose == node.pose
                            && node.joins(other, across, self.walker)
                    };
                    if let Some(next) = theirs.clone().find(joins) {
                        let (ahead, back) = ((next - theirs.start) as Layer, (id - own.start) as Layer);
                        for along in 0..run.len() {
                            links[id + along * own.len()][way] = ahead;
                            links[next + along * theirs.len()][way + 2] = back;
                        }
                    }
                }
            }
        }
        self.links = links;
    }

    /// Puts the nodes that are in a hull under its liquid, unless they are under a worse one.
    fn soak(&mut self, grid: &Grid, hull: &Hull, liquid: Liquid) {
        let inner = self.corner + margin(self.walker);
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

    fn add_nodes(&mut self, cell: IVec2, pose: Pose) {
        let mut nodes = std::mem::take(&mut self.nodes);
        let mut pile: Option<Pile> = None;
        for (&fragment, face) in self.fragments(cell, pose) {
            if let Some(under) =
                pile.take_if(|pile| fragment.low - pile.top.high >= self.walker.height - SLACK)
            {
                let enclosed = face.is_lid;
                nodes.extend(
                    self.node(cell, pose, &under, fragment.low).map(|node| Node { enclosed, ..node }),
                );
            }
            let pile = pile.get_or_insert(Pile { top: fragment, floor: None });
            if fragment.high > pile.top.high {
                pile.top = fragment;
            }
            // Of two that meet, as a bevel meets its floor, the flatter wins.
            let rank = |part: Fragment| part.high - (part.high - part.low) * 0.01;
            if face.is_floor && pile.floor.is_none_or(|floor| rank(fragment) > rank(floor)) {
                pile.floor = Some(fragment);
            }
        }
        nodes.extend(pile.and_then(|pile| self.node(cell, pose, &pile, f32::INFINITY)));
        self.nodes = nodes;
    }

    fn node(&self, cell: IVec2, pose: Pose, pile: &Pile, ceiling: f32) -> Option<Node> {
        let floor = pile.floor.filter(|floor| pile.top.high - floor.high <= self.walker.step + SLACK);
        let fragment = floor.unwrap_or(pile.top);
        let face = &self.faces[fragment.face as usize];
        let (footing, y) = match floor {
            Some(_) => (Footing::Free, face.height_at(cell.as_vec2() + 0.5).min(fragment.high + 0.05)),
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
            enclosed: false,
            pinched: 0,
        })
    }
}
