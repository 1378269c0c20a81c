//! The room that movers take up at each of their poses.

use glam::IVec2;
use rayon::prelude::*;
use smallvec::SmallVec;

use super::{
    Field, NodeId, Pose, SLACK,
    raster::Fragment,
    square,
    tile::{Draft, TILE, wall_reach},
};

/// The heights that a mover takes up at one pose, in some columns of a row.
#[derive(Debug, Clone, Copy)]
struct Solid {
    first: IVec2,
    last_x: i32,
    pose: Pose,
    low: f32,
    high: f32,
}

/// Those of a tile and its margin.
#[derive(Clone, Default)]
pub struct Solids {
    /// Row by row.
    all: Vec<Solid>,
    /// For each row of the tile, a bit for each column from which a body could touch one. Empty with no movers.
    near: Vec<u64>,
}

impl Solids {
    pub fn is_near(&self, cell: IVec2) -> bool {
        let within = cell & (TILE - 1);
        self.near.get(within.y as usize).is_some_and(|row| row >> within.x & 1 != 0)
    }
}

impl Draft<'_> {
    /// The poses of the movers in a column, in order.
    pub fn poses(&self, cell: IVec2) -> SmallVec<[Pose; 8]> {
        let mut poses = SmallVec::new();
        for part in self.raster.column(self.index(cell)).iter().filter(|part| part.face >= self.fixed) {
            let pose = self.faces[part.face as usize].pose;
            if let Err(place) = poses.binary_search(&pose) {
                poses.insert(place, pose);
            }
        }
        poses
    }

    pub fn solids(&self) -> Solids {
        let (all, reach, inner) = (self.runs_of_solids(), self.reach, self.inner);
        let mut near = vec![0; TILE as usize];
        for solid in &all {
            let from = (solid.first - reach - inner).max(IVec2::ZERO);
            let to = (solid.first.with_x(solid.last_x) + reach - inner).min(IVec2::splat(TILE - 1));
            let columns = (from.x..=to.x).fold(0, |bits, x| bits | 1 << x);
            (from.y..=to.y).for_each(|z| near[z as usize] |= columns);
        }
        Solids { all, near }
    }

    fn runs_of_solids(&self) -> Vec<Solid> {
        let (mut solids, mut of_column, mut growing) =
            (Vec::<Solid>::new(), Vec::<Solid>::new(), Vec::<Solid>::new());
        for cell in square(self.corner, self.side) {
            if growing.is_empty() && !self.raster.moves(self.index(cell)) {
                continue;
            }
            if self.raster.repeats(self.index(cell)) {
                growing.iter_mut().for_each(|solid| solid.last_x = cell.x);
                continue;
            }
            for pose in self.poses(cell) {
                for (&Fragment { low, high, .. }, _) in
                    self.fragments(cell, pose).filter(|part| !part.1.is_fixed())
                {
                    match of_column.last_mut() {
                        Some(last) if last.pose == pose && low - last.high < self.walker.height => {
                            last.high = last.high.max(high);
                        }
                        _ => of_column.push(Solid { first: cell, last_x: cell.x, pose, low, high }),
                    }
                }
            }
            let key = |solid: &Solid| (solid.first.y, solid.pose, solid.low, solid.high);
            for before in growing.drain(..) {
                match of_column.iter_mut().find(|solid| key(solid) == key(&before)) {
                    Some(solid) => solid.first = before.first,
                    None => solids.push(before),
                }
            }
            growing.append(&mut of_column);
        }
        solids.append(&mut growing);
        solids
    }
}

impl Field {
    /// The nodes that are on movers or beside them, at any height, in order.
    pub fn by_movers(&self) -> impl ParallelIterator<Item = NodeId> {
        let tiles = self.solids.par_iter().enumerate().filter(|(_, solids)| !solids.all.is_empty());
        tiles.flat_map_iter(move |(tile, solids)| {
            let cells = square(self.corners[tile], TILE).filter(move |&cell| solids.is_near(cell));
            cells.flat_map(move |cell| self.column_in(tile, cell))
        })
    }

    /// The poses at which movers are near enough to a column to touch a body in it, between two heights, each with
    /// whether it is in the column itself. One may come more than once.
    pub fn poses_near(&self, cell: IVec2, low: f32, high: f32) -> impl Iterator<Item = (Pose, bool)> {
        let reach = wall_reach(&self.walker);
        self.solids_in(cell, [cell - reach, cell + reach], low, high).map(move |solid| {
            (solid.pose, solid.first.y == cell.y && (solid.first.x..=solid.last_x).contains(&cell.x))
        })
    }

    /// The poses at which movers are in the way of a body in flight, between two heights. One may come more than once.
    pub fn poses_in(&self, cell: IVec2, low: f32, high: f32) -> impl Iterator<Item = Pose> {
        let square = [cell + self.girth + 1 - self.width, cell + self.girth];
        self.solids_in(cell, square, low, high).map(|solid| solid.pose)
    }

    /// Those in a rectangle of columns around a cell.
    fn solids_in(
        &self,
        cell: IVec2,
        [from, to]: [IVec2; 2],
        low: f32,
        high: f32,
    ) -> impl Iterator<Item = &Solid> {
        let near = self.tile_at(cell).map(|tile| &self.solids[tile]).filter(|solids| solids.is_near(cell));
        let solids = near.map_or(&[][..], |solids| &solids.all);
        let rows = solids[solids.partition_point(|solid| solid.first.y < from.y)..].iter();
        rows.take_while(move |solid| solid.first.y <= to.y)
            .filter(move |solid| solid.first.x <= to.x && solid.last_x >= from.x)
            .filter(move |solid| solid.high > low + SLACK && solid.low < high - SLACK)
    }
}
