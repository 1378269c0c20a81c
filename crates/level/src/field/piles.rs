//! Fragments to nodes: there is one on each pile of faces that has room above it.

use glam::IVec2;

use super::{
    FIXED, Footing, Liquid, Node, Pose, SLACK, face::Face, lesser, raster::Fragment, store::PAGE, tile::Draft,
};

/// Faces too close above each other for the walker to fit between.
struct Pile<'a> {
    top: (&'a Fragment, &'a Face),
    floor: Option<(&'a Fragment, &'a Face)>,
}

impl Draft<'_> {
    /// Finds the nodes of the columns within `kept`. The error is a cell where they are too many for a page.
    pub fn find_nodes(&mut self, kept: [IVec2; 2]) -> Result<(), IVec2> {
        let (left, right) = (self.corner.x, self.corner.x + self.side);
        let (start, end) = (kept[0].x.clamp(left, right), right.min(kept[1].x.saturating_add(1)));
        // Row by row, since one list would leave holes in the heap as it grew.
        let (mut rows, mut row) = (Vec::<Vec<Node>>::new(), Vec::new());
        for z in (self.corner.y..self.corner.y + self.side).filter(|z| (kept[0].y..=kept[1].y).contains(z)) {
            let mut cell = IVec2::new(start, z);
            self.skip_to(self.index(cell));
            while cell.x < end {
                let length = self.raster.stretch(self.index(cell)..self.index(cell.with_x(end)));
                self.add_stretch(&mut row, cell, length)?;
                cell.x += length as i32;
            }
            rows.push(row.clone());
            row.clear();
        }
        self.skip_to(self.repeats.len());
        self.nodes = rows.concat();
        Ok(())
    }

    /// Leaves the columns before one empty.
    fn skip_to(&mut self, column: usize) {
        self.first.resize(column + 1, self.first.last().copied().unwrap_or(0));
    }

    /// Adds some columns that are the same, from a cell on.
    fn add_stretch(&mut self, nodes: &mut Vec<Node>, cell: IVec2, length: usize) -> Result<(), IVec2> {
        let (start, column) = (nodes.len(), self.index(cell));
        self.add_nodes(nodes, cell, FIXED);
        if self.raster.moves(column) {
            self.poses(cell).into_iter().for_each(|pose| self.add_nodes(nodes, cell, pose));
        }
        let (layers, first) = (nodes.len() - start, self.first[column]);
        if start + length * layers > PAGE {
            return Err(cell);
        }
        for id in start..start + (length - 1) * layers {
            nodes.push(Node { cell: nodes[id].cell + IVec2::X, ..nodes[id] });
        }
        self.first.extend((1..length + 1).map(|count| first + (count * layers) as u32));
        self.repeats[column + 1..column + length].fill(true);
        Ok(())
    }

    fn add_nodes(&self, nodes: &mut Vec<Node>, cell: IVec2, pose: Pose) {
        let tall = self.walker.height - SLACK;
        let mut parts = self.fragments(cell, pose);
        let mut next = parts.next();
        while let Some(mut part) = next {
            let (mut pile, mut best) = (Pile { top: part, floor: None }, f32::MIN);
            loop {
                let (fragment, face) = part;
                if fragment.high > pile.top.0.high {
                    pile.top = part;
                }
                // Of two that meet, as a bevel meets its floor, the flatter wins.
                let rank = fragment.high - (fragment.high - fragment.low) * 0.01;
                if face.is_floor && rank > best {
                    (pile.floor, best) = (Some(part), rank);
                }
                next = parts.next();
                match next {
                    Some(over) if over.0.low - pile.top.0.high < tall => part = over,
                    _ => break,
                }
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
