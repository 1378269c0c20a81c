//! Water, slime and lava.

use glam::Vec3;
use setpiece::{logic::Logic, world::Hull};

use crate::{
    Kind,
    field::{ANKLE, Liquid},
};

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
    pub fn bounds(&self) -> impl Iterator<Item = crate::Bounds> {
        self.0.iter().filter(|(_, liquid)| *liquid != Liquid::Lava).map(|(hull, _)| hull.bounds)
    }

    /// Whether a fall from a height to some feet passes through lava.
    pub fn burns(&self, feet: Vec3, from: f32) -> bool {
        let fall = crate::Bounds { min: feet + Vec3::Y * ANKLE, max: feet.with_y(from.max(feet.y + ANKLE)) };
        self.0.iter().any(|&(hull, liquid)| liquid == Liquid::Lava && hull.touches(&fall))
    }
}
