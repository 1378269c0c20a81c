//! One square of the field, built on its own with a margin of its neighbours' columns.

use std::ops::Range;

use glam::IVec2;
use rustc_hash::FxHashMap;

use super::{
    FIXED, Footing, Liquid, Node, NodeId, Pose, Rim, SIDES, SLACK,
    packed::{Form, Layer, NO_LAYER, Packed},
    face::Face,
    raster::{Fragment, Raster},
    solids::Solids,
    square,
};
use crate::Walker;

/// Columns along one side of a tile.
pub const TILE: i32 = 64;

/// A finished tile. Nodes, columns and forms count from its own first.
#[derive(Default)]
pub struct Tile {
    pub nodes: Vec<Packed>,
    pub forms: Vec<Form>,
    /// The first node of each.
    pub columns: Vec<NodeId>,
    pub rims: Vec<Rim>,
    pub solids: Solids,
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
    links: Vec<[Layer; 4]>,
    /// The first node of each column.
    first: Vec<u32>,
    /// Whether each column's nodes began as copies of those of the column before. Most did, and need no new work.
    repeats: Vec<bool>,
}

/// How many cells away a wall can bear on where the walker stands.
pub fn wall_reach(walker: &Walker) -> i32 {
    (walker.radius / walker.cell + 0.75).ceil() as i32
}

pub fn margin(walker: &Walker) -> i32 {
    wall_reach(walker) + 2
}

/// Builds a tile from the faces that touch it. Columns outside `kept` are left empty.
pub fn build(tile: IVec2, faces: &[Face], chosen: &[u32], walker: &Walker, kept: [IVec2; 2]) -> Tile {
    let margin = margin(walker);
    let (corner, side) = (tile * TILE - margin, TILE + 2 * margin);
    let raster = Raster::new(faces, chosen, corner, side);
    let columns = (side * side) as usize;
    let (nodes, links, repeats) = (Vec::with_capacity(2 * columns), Vec::new(), vec![false; columns]);
    let mut draft =
        Draft { faces, walker, raster, corner, side, nodes, links, first: vec![0; columns + 1], repeats };
    let has_movers = chosen.iter().any(|&face| !faces[face as usize].is_fixed());
    for (index, cell) in square(corner, side).enumerate() {
        let start = draft.nodes.len();
        if cell.cmplt(kept[0]).any() || cell.cmpgt(kept[1]).any() {
            // Cropped away.
        } else if cell.x > kept[0].x && draft.raster.repeats(index) {
            draft.repeats[index] = true;
            for id in draft.first[index - 1] as usize..start {
                draft.nodes.push(Node { cell, ..draft.nodes[id] });
            }
        } else {
            draft.add_nodes(cell, FIXED);
            if has_movers {
                draft.poses(cell).into_iter().for_each(|pose| draft.add_nodes(cell, pose));
            }
            draft.nodes.truncate(start + usize::from(NO_LAYER));
        }
        draft.first[index + 1] = draft.nodes.len() as u32;
    }
    draft.link();
    let (rims, walls) = draft.rims();
    draft.make_room(&walls);
    Tile { solids: if has_movers { draft.solids() } else { Solids::default() }, ..draft.finish(&rims) }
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

    /// Whether a column and the four beside it all repeat, so that its links are those of the column before.
    pub fn is_plain(&self, column: usize) -> bool {
        let side = self.side as usize;
        [column, column + 1, column - 1, column + side, column - side].iter().all(|&own| self.repeats[own])
    }

    /// The fragments of a column that are there when a mover is at `pose`.
    pub fn fragments(&self, cell: IVec2, pose: Pose) -> impl Iterator<Item = (&Fragment, &Face)> {
        let all = self.raster.column(self.index(cell)).iter();
        all.map(|fragment| (fragment, &self.faces[fragment.face as usize]))
            .filter(move |(_, face)| face.is_fixed() || face.pose == pose)
    }

    /// Links each node to whichever of the next columns' nodes it joins, and that one back.
    fn link(&mut self) {
        let (side, mut links) = (self.side as usize, vec![[NO_LAYER; 4]; self.nodes.len()]);
        for column in (0..side - 1).flat_map(|z| z * side..z * side + side - 1) {
            for (way, beside) in [column + 1, column + side].into_iter().enumerate() {
                let (own, theirs) = (self.ids(column), self.ids(beside));
                if self.repeats[column] && self.repeats[beside] {
                    own.clone().for_each(|id| links[id][way] = links[id - own.len()][way]);
                    theirs.clone().for_each(|id| links[id][way + 2] = links[id - theirs.len()][way + 2]);
                    continue;
                }
                for id in own.clone() {
                    let (node, across) = (&self.nodes[id], SIDES[way].as_vec2());
                    let joins = |&next: &usize| {
                        let other = &self.nodes[next];
                        links[next][way + 2] == NO_LAYER
                            && other.pose == node.pose
                            && node.joins(other, across, self.walker)
                    };
                    if let Some(next) = theirs.clone().find(joins) {
                        links[id][way] = (next - theirs.start) as Layer;
                        links[next][way + 2] = (id - own.start) as Layer;
                    }
                }
            }
        }
        self.links = links;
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

    /// Cuts the margin away, and packs the rest.
    fn finish(&self, rims: &[Rim]) -> Tile {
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
            for column in row.clone() {
                self.pack(column, column > row.start && self.is_plain(column), &mut done, &mut known);
            }
        }
        done
    }

    /// Adds a column to a tile, whose forms are `known` by their places.
    fn pack(&self, column: usize, is_plain: bool, done: &mut Tile, known: &mut FxHashMap<Form, u32>) {
        let (ids, place) = (self.ids(column), done.columns.len() as u16);
        done.columns.push(done.nodes.len() as NodeId);
        for id in ids.clone() {
            let (node, room) = (&self.nodes[id], |node: &Node| (node.footing, node.nudge, node.pinched));
            let before = done.nodes.len().checked_sub(ids.len()).map(|before| done.nodes[before]);
            if let Some(mut same) =
                before.filter(|_| is_plain && room(node) == room(&self.nodes[id - ids.len()]))
            {
                same.column = place;
                done.nodes.push(same);
                continue;
            }
            let base = if id == ids.start { self.fragments(node.cell, FIXED).next() } else { None };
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
