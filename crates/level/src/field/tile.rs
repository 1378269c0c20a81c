//! One square of the field, built on its own with a margin of its neighbours' columns.

use std::ops::Range;

use glam::IVec2;
use rustc_hash::FxHashMap;

use super::{
    FIXED, Footing, Liquid, NONE, Node, NodeId, Pose, Rim, SIDES, SLACK,
    packed::{Form, Layer, NO_LAYER, Packed},
    raster::{Face, Fragment, Raster},
    solids::Solid,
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
    pub solids: Vec<Solid>,
}

/// A tile and its margin, while it is worked on.
pub struct Draft<'a> {
    pub faces: &'a [Face],
    pub walker: &'a Walker,
    pub raster: Raster,
    pub corner: IVec2,
    pub side: i32,
    pub nodes: Vec<Node>,
    /// For each node, the one of the same pose that is one step away on each side.
    pub links: Vec<[NodeId; 4]>,
    first: Vec<u32>,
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
    let (nodes, links) = (Vec::with_capacity(2 * (side * side) as usize), Vec::new());
    let mut draft = Draft { faces, walker, raster, corner, side, nodes, links, first: vec![0] };
    let has_movers = chosen.iter().any(|&face| !faces[face as usize].is_fixed());
    for (index, cell) in square(corner, side).enumerate() {
        let start = draft.nodes.len();
        if cell.cmplt(kept[0]).any() || cell.cmpgt(kept[1]).any() {
            // Cropped away.
        } else if cell.x > kept[0].x && draft.raster.repeats(index) {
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
        draft.first.push(draft.nodes.len() as u32);
    }
    draft.link();
    let (rims, walls) = draft.rims();
    draft.make_room(&walls);
    Tile { solids: if has_movers { draft.solids() } else { Vec::new() }, ..draft.finish(tile, &rims) }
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

    pub fn column(&self, cell: IVec2) -> Range<usize> {
        let index = self.index(cell);
        self.first[index] as usize..self.first[index + 1] as usize
    }

    /// The fragments of a column that are there when a mover is at `pose`.
    pub fn fragments(&self, cell: IVec2, pose: Pose) -> impl Iterator<Item = (&Fragment, &Face)> {
        let all = self.raster.column(self.index(cell)).iter();
        all.map(|fragment| (fragment, &self.faces[fragment.face as usize]))
            .filter(move |(_, face)| face.is_fixed() || face.pose == pose)
    }

    /// Links each node to whichever of the next columns' nodes it joins, and that one back.
    fn link(&mut self) {
        let (side, mut links) = (self.side as usize, vec![[NONE; 4]; self.nodes.len()]);
        let ids = |column: usize| self.first[column] as usize..self.first[column + 1] as usize;
        for column in (0..side - 1).flat_map(|z| z * side..z * side + side - 1) {
            for (way, beside) in [ids(column + 1), ids(column + side)].into_iter().enumerate() {
                for id in ids(column) {
                    let (node, across) = (&self.nodes[id], SIDES[way].as_vec2());
                    let joins = |&next: &usize| {
                        let other = &self.nodes[next];
                        links[next][way + 2] == NONE
                            && other.pose == node.pose
                            && node.joins(other, across, self.walker)
                    };
                    if let Some(next) = beside.clone().find(joins) {
                        (links[id][way], links[next][way + 2]) = (next as NodeId, id as NodeId);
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
                let enclosed = face.facing > 0.1;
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
            if face.is_floor() && pile.floor.is_none_or(|floor| rank(fragment) > rank(floor)) {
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
            None => (if face.gentle { Footing::Backface } else { Footing::Steep }, fragment.high),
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
    fn finish(&self, tile: IVec2, rims: &[Rim]) -> Tile {
        let rows = (0..TILE).map(|z| [0, TILE].map(|x| self.column(tile * TILE + IVec2::new(x, z)).start));
        let mut done = Tile::default();
        done.nodes.reserve_exact(rows.clone().map(|[first, end]| end - first).sum());
        done.columns.reserve_exact((TILE * TILE) as usize);
        let (mut known, side) = (FxHashMap::default(), self.side as usize);
        for (z, [first, end]) in rows.enumerate() {
            let moved = |id: usize| (id - first + done.nodes.len()) as NodeId;
            let [from, to] = [first, end].map(|id| rims.partition_point(|rim| (rim.node as usize) < id));
            done.rims.extend(rims[from..to].iter().map(|rim| Rim { node: moved(rim.node as usize), ..*rim }));
            let row = self.index(tile * TILE + IVec2::new(0, z as i32));
            for index in row..row + TILE as usize {
                let (column, ids) =
                    (done.columns.len() as u32, self.first[index] as usize..self.first[index + 1] as usize);
                let beside =
                    [index + 1, index + side, index - 1, index - side].map(|other| self.first[other]);
                done.columns.push(done.nodes.len() as NodeId);
                for id in ids.clone() {
                    let (node, links) = (&self.nodes[id], self.links[id]);
                    let layer = |way: usize| {
                        if links[way] == NONE { NO_LAYER } else { (links[way] - beside[way]) as Layer }
                    };
                    let base = if id == ids.start { self.fragments(node.cell, FIXED).next() } else { None };
                    let form = Form::new(
                        node,
                        std::array::from_fn(layer),
                        base.map_or(0.0, |base| node.y - base.0.low),
                    );
                    // Most often it is that of the same layer in the column before.
                    let likely =
                        done.nodes.len().checked_sub(ids.len()).map(|before| done.nodes[before].form);
                    let form =
                        likely.filter(|&likely| done.forms[likely as usize] == form).unwrap_or_else(|| {
                            *known.entry(form).or_insert_with(|| {
                                done.forms.push(form);
                                done.forms.len() as u32 - 1
                            })
                        });
                    done.nodes.push(Packed { y: node.y, ceiling: node.ceiling, column, form });
                }
            }
        }
        done
    }
}
