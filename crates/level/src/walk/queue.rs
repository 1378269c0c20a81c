//! The nodes that a search has yet to settle, cheapest first.

use std::{cmp::Reverse, collections::BinaryHeap};

use crate::field::NodeId;

/// A plain step costs one cell or a little more. So costs are cut into bands of a cell, and nearly every node is put in
/// one of the next two, which is sorted once when its turn comes. That is far less work than a heap's.
pub struct Queue {
    bands_per_metre: f32,
    band: u64,
    /// That band's, from the dearest down, and the next two in no order.
    bands: [Vec<u64>; 3],
    others: BinaryHeap<Reverse<u64>>,
}

impl Queue {
    pub fn new(cell: f32) -> Self {
        Self { bands_per_metre: cell.recip(), band: 0, bands: Default::default(), others: BinaryHeap::new() }
    }

    pub fn clear(&mut self) {
        self.bands.iter_mut().for_each(Vec::clear);
        self.others.clear();
    }

    fn band_of(&self, cost: f32) -> u64 {
        u64::from((cost * self.bands_per_metre) as u32)
    }

    /// The cost is not negative.
    pub fn push(&mut self, cost: f32, id: NodeId) {
        // One number is compared without a branch, where a pair is not.
        let entry = u64::from(cost.to_bits()) << 32 | u64::from(id);
        match self.band_of(cost).wrapping_sub(self.band) {
            ahead @ 1..=2 => self.bands[ahead as usize].push(entry),
            _ => self.others.push(Reverse(entry)),
        }
    }

    pub fn pop(&mut self) -> Option<(f32, NodeId)> {
        while self.bands[0].is_empty() && self.bands.iter().any(|band| !band.is_empty()) {
            self.bands.rotate_left(1);
            self.bands[0].sort_unstable_by_key(|&entry| Reverse(entry));
            self.band += 1;
        }
        let other = self.others.peek().map_or(u64::MAX, |other| other.0);
        let is_drained = self.bands[0].is_empty();
        let entry = self.bands[0].pop_if(|own| *own < other).or_else(|| Some(self.others.pop()?.0))?;
        let cost = f32::from_bits((entry >> 32) as u32);
        if is_drained {
            self.band = self.band_of(cost);
        }
        Some((cost, entry as NodeId))
    }
}
