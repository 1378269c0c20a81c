//! Finds which floors of a draft are one step from each other.

use std::ops::Range;

use super::{
    Node, SIDES,
    packed::{Layer, NO_LAYER},
    tile::Draft,
};

impl Draft<'_> {
    /// Links each floor to whichever of the next columns' floors it joins, and that one back.
    pub fn link(&mut self) {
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
}
