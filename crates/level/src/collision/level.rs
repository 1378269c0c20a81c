//! The collision world of a [`Level`], and which surface each of its things is.

use setpiece::world::SurfaceId;

use super::{Collision, Instance, Shape};
use crate::{Kind, Level};

impl Collision {
    /// A level as it is at the start, with each of its doors, lifts, trains, walls and buttons a surface of its own.
    pub fn new(level: &Level) -> Self {
        let mut collision = Self::default();
        collision.add(level.triangles.iter().copied());
        // A thing that is not solid takes an id too, so that the ids follow the things' indices.
        let nothing = Shape::mesh([]);
        for thing in &level.things {
            let shape = if thing.kind.is_solid() {
                Shape::mesh(thing.triangles.iter().copied())
            } else {
                nothing.clone()
            };
            collision.insert(Instance {
                placement: thing.placement_at(0),
                is_fixed: matches!(thing.kind, Kind::Wall | Kind::Button),
                ..Instance::new(shape)
            });
        }
        collision
    }

    /// The surface that [`new`](Self::new) gives to the thing with an index.
    pub fn surface_of(thing: usize) -> SurfaceId {
        SurfaceId(thing as u64 + 1)
    }

    /// The index of the thing that a surface is. None for the fixed triangles. A surface that was added
    /// later gives none, or an index beyond the level's things.
    pub fn thing_of(surface: SurfaceId) -> Option<usize> {
        let index = u32::try_from(surface.0).ok()?.checked_sub(1)?;
        Some(index as usize)
    }
}
