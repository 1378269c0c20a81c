//! Water, slime and lava.

use glam::Vec3;

use crate::{
    Kind, Thing,
    field::{ANKLE, Liquid},
    volume::Hull,
};

fn liquid(thing: &Thing) -> Option<Liquid> {
    match thing.kind {
        Kind::Water => Some(Liquid::Water),
        Kind::Slime => Some(Liquid::Slime),
        Kind::Lava => Some(Liquid::Lava),
        _ => None,
    }
}

/// The liquids of a level.
pub struct Pools<'a>(pub Vec<(&'a Hull, Liquid)>);

impl<'a> Pools<'a> {
    pub fn new(things: &'a [Thing]) -> Self {
        let liquids = things.iter().filter_map(|thing| Some((thing, liquid(thing)?)));
        Self(
            liquids
                .flat_map(|(thing, liquid)| thing.volume.hulls.iter().map(move |hull| (hull, liquid)))
                .collect(),
        )
    }

    /// The boxes around all that can be swum in.
    pub fn bounds(&self) -> impl Iterator<Item = crate::Bounds> {
        self.0.iter().filter(|(_, liquid)| *liquid != Liquid::Lava).map(|(hull, _)| hull.bounds)
    }

    /// The height to which a swimmer can rise from some feet; their own height when they are dry.
    pub fn surface(&self, feet: Vec3) -> f32 {
        let mut top = feet.y;
        let over = |top: f32| {
            let point = feet.with_y(top + ANKLE);
            self.0.iter().find(|(hull, _)| hull.bounds.max.y > top && hull.contains(point))
        };
        while let Some((hull, _)) = over(top) {
            top = hull.bounds.max.y;
        }
        top
    }

    /// Whether a fall from a height to some feet passes through lava.
    pub fn burns(&self, feet: Vec3, from: f32) -> bool {
        let fall = crate::Bounds { min: feet + Vec3::Y * ANKLE, max: feet.with_y(from.max(feet.y + ANKLE)) };
        self.0.iter().any(|&(hull, liquid)| liquid == Liquid::Lava && hull.touches(&fall))
    }
}
