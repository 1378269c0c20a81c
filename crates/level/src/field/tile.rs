//! One square of the field, built on its own with a margin of its neighbours' columns.

use std::ops::Range;

use glam::IVec2;

use super::{
    FIXED, Footing, Liquid, NONE, Node, Pose, Rim, SLACK,
    links::link,
    raster::{Face, Fragment, Raster},
};
use crate::Walker;

/// Columns along one side of a tile.
pub const TILE: i32 = 64;

/// The heights that a mover takes up in one column, at one pose.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Solid {
    pub pose: Pose,
    pub low: f32,
    pub high: f32,
}

/// A finished tile. Node ids count from its own first node.
#[derive(Default)]
pub struct Tile {
    pub nodes: Vec<Node>,
    /// For each column: its first node, and the bottom of its lowest fixed face.
    pub columns: Vec<(u32, f32)>,
    pub rims: Vec<Rim>,
    pub solids: Vec<(IVec2, Solid)>,
}

/// A tile and its margin, while it is worked on.
pub struct Draft<'a> {
    pub faces: &'a [Face],
    pub walker: &'a Walker,
    pub raster: Raster,
    pub corner: IVec2,
    pub side: i32,
    pub nodes: Vec<Node>,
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
    let nodes = Vec::with_capacity((side * side) as usize);
    let mut draft = Draft { faces, walker, raster, corner, side, nodes, first: vec![0] };
    let has_movers = chosen.iter().any(|&face| !faces[face as usize].is_fixed());
    for cell in square(corner, side) {
        if cell.cmpge(kept[0]).all() && cell.cmple(kept[1]).all() {
            draft.add_nodes(cell, FIXED);
            if has_movers {
                draft.poses(cell).into_iter().for_each(|pose| draft.add_nodes(cell, pose));
            }
        }
        draft.first.push(draft.nodes.len() as u32);
    }
    draft.link();
    let rims = draft.rims();
    draft.make_room(&rims);
    draft.finish(tile, &rims, has_movers)
}

/// The cells of a square, row by row.
pub fn square(corner: IVec2, side: i32) -> impl Iterator<Item = IVec2> {
    (0..side).flat_map(move |z| (0..side).map(move |x| corner + IVec2::new(x, z)))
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

    fn link(&mut self) {
        let side = self.side as usize;
        let nodes = |column: usize| self.first[column] as usize..self.first[column + 1] as usize;
        for column in (0..side - 1).flat_map(|z| z * side..z * side + side - 1) {
            for id in nodes(column) {
                link(&mut self.nodes, id, 0, nodes(column + 1), self.walker);
                link(&mut self.nodes, id, 1, nodes(column + side), self.walker);
            }
        }
    }

    fn poses(&self, cell: IVec2) -> Vec<Pose> {
        let all = self.raster.column(self.index(cell)).iter().map(|part| self.faces[part.face as usize].pose);
        let mut poses: Vec<Pose> = all.filter(|&pose| pose != FIXED).collect();
        poses.sort_unstable();
        poses.dedup();
        poses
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
            links: [NONE; 4],
            pose,
            nudge: [0; 2],
            footing,
            liquid: Liquid::Dry,
            enclosed: false,
            pinched: 0,
        })
    }

    /// Cuts the margin away, and with it the links to other tiles.
    fn finish(&self, tile: IVec2, rims: &[Rim], has_movers: bool) -> Tile {
        let mut done = Tile { nodes: Vec::with_capacity(self.nodes.len()), ..Tile::default() };
        done.columns.reserve((TILE * TILE) as usize);
        let mut moved = vec![NONE; self.nodes.len()];
        let mut rims = rims.iter().peekable();
        for cell in square(tile * TILE, TILE) {
            let base = self.fragments(cell, FIXED).next().map_or(f32::INFINITY, |(fragment, _)| fragment.low);
            done.columns.push((done.nodes.len() as u32, base));
            for id in self.column(cell) {
                while let Some(rim) = rims.next_if(|rim| rim.node as usize <= id) {
                    if rim.node as usize == id {
                        done.rims.push(Rim { node: done.nodes.len() as u32, ..*rim });
                    }
                }
                moved[id] = done.nodes.len() as u32;
                done.nodes.push(self.nodes[id]);
            }
            for pose in if has_movers { self.poses(cell) } else { Vec::new() } {
                for (&Fragment { low, high, .. }, _) in
                    self.fragments(cell, pose).filter(|part| !part.1.is_fixed())
                {
                    match done.solids.last_mut() {
                        Some((at, last))
                            if (*at, last.pose) == (cell, pose) && low - last.high < self.walker.height =>
                        {
                            last.high = last.high.max(high);
                        }
                        _ => done.solids.push((cell, Solid { pose, low, high })),
                    }
                }
            }
        }
        for node in &mut done.nodes {
            node.links = node.links.map(|next| moved.get(next as usize).copied().unwrap_or(NONE));
        }
        done
    }
}
