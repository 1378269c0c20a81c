//! The room that movers take up at each of their poses.

use glam::IVec2;

use super::{FIXED, Field, Pose, SLACK, raster::Fragment, square, tile::Draft};

/// The heights that a mover takes up at one pose, in some columns of a row.
#[derive(Debug, Clone, Copy)]
pub struct Solid {
    first: IVec2,
    last_x: i32,
    pose: Pose,
    low: f32,
    high: f32,
}

impl Draft<'_> {
    /// The poses of the movers in a column, in order.
    pub fn poses(&self, cell: IVec2) -> Vec<Pose> {
        let all = self.raster.column(self.index(cell)).iter().map(|part| self.faces[part.face as usize].pose);
        let mut poses: Vec<Pose> = all.filter(|&pose| pose != FIXED).collect();
        poses.sort_unstable();
        poses.dedup();
        poses
    }

    /// Those of the tile and its margin, row by row.
    pub fn solids(&self) -> Vec<Solid> {
        let (mut solids, mut of_column, mut growing) =
            (Vec::<Solid>::new(), Vec::<Solid>::new(), Vec::<Solid>::new());
        for cell in square(self.corner, self.side) {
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
        solids.shrink_to_fit();
        solids
    }
}

impl Field {
    /// The poses at which movers are in the way of a body, between two heights. One may come more than once.
    pub fn poses_in(&self, cell: IVec2, low: f32, high: f32) -> impl Iterator<Item = Pose> {
        let solids = self.tile_at(cell).map_or(&[][..], |tile| &self.solids[tile]);
        let (from, to) = (cell + self.girth + 1 - self.width, cell + self.girth);
        let rows = solids[solids.partition_point(|solid| solid.first.y < from.y)..].iter();
        rows.take_while(move |solid| solid.first.y <= to.y)
            .filter(move |solid| solid.first.x <= to.x && solid.last_x >= from.x)
            .filter(move |solid| solid.high > low + SLACK && solid.low < high - SLACK)
            .map(|solid| solid.pose)
    }
}
