//! Water, slime and lava.

use setpiece::{logic::Logic, world::Hull};

use crate::{Bounds, Kind, field::Liquid};

/// What a thing does to the floor that it covers. A hazard that can be removed bars the way by its pose instead.
fn liquid(logic: &Logic, index: usize) -> Option<Liquid> {
    let thing = &logic.things()[index];
    match thing.kind {
        Kind::Hazard if thing.is_deadly() && !logic.is_removable(index) => Some(Liquid::Lava),
        kind if kind.is_liquid() && thing.is_deadly() => Some(Liquid::Lava),
        Kind::Water => Some(Liquid::Water),
        Kind::Slime | Kind::Lava => Some(Liquid::Slime),
        _ => None,
    }
}

/// The liquids of a level.
pub struct Pools<'a>(pub Vec<(&'a Hull, Liquid)>);

impl<'a> Pools<'a> {
    pub fn new(logic: &'a Logic) -> Self {
        let mut pools = Vec::new();
        for (index, thing) in logic.things().iter().enumerate() {
            if let Some(liquid) = liquid(logic, index) {
                pools.extend(thing.volume.hulls.iter().map(|hull| (hull, liquid)));
            }
        }
        Self(pools)
    }

    /// The boxes around all that can be swum in.
    pub fn bounds(&self) -> impl Iterator<Item = Bounds> {
        self.0.iter().filter(|(_, liquid)| *liquid != Liquid::Lava).map(|(hull, _)| hull.bounds)
    }

    /// Whether any lava reaches into a box.
    pub fn has_lava_in(&self, bounds: &Bounds) -> bool {
        self.0.iter().any(|&(hull, liquid)| liquid == Liquid::Lava && hull.touches(bounds))
    }
}
