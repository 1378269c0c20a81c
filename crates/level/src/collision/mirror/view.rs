//! A mirror as one mechanic sees it: through its own layers, and without its own body.

use glam::Vec3;
use setpiece::world::{Capsule, Filter, Hit, Placement, Purpose, SurfaceId, World};

use super::{Mirror, Motion};
use crate::collision::query::Query;

/// The layers that each sort of query meets, one to a bit.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Masks {
    /// What blocks a body.
    pub solid: u32,
    /// What may be vaulted, of that.
    pub vaultable: u32,
    /// What blocks sight and hearing.
    pub opaque: u32,
    /// Whether characters are met. A crawler passes through them, and would otherwise climb on its prey.
    pub meets_characters: bool,
}

impl Masks {
    /// The same layers for every query.
    pub fn all(mask: u32) -> Self {
        Self { solid: mask, vaultable: mask, opaque: mask, meets_characters: true }
    }

    fn of(&self, purpose: Purpose) -> u32 {
        match purpose {
            Purpose::Vaulting => self.vaultable & self.solid,
            Purpose::Seeing | Purpose::Hearing => self.opaque,
            _ => self.solid,
        }
    }
}

/// A [`World`] whose surfaces are a [`Mirror`]'s bodies.
#[derive(Clone, Copy)]
pub struct MirrorView<'a> {
    mirror: &'a Mirror,
    masks: Masks,
    ignored: &'a [SurfaceId],
}

impl Mirror {
    /// The world that a mechanic sees. It passes through the ignored bodies, such as the mechanic's own.
    pub fn view<'a>(&'a self, masks: Masks, ignored: &'a [SurfaceId]) -> MirrorView<'a> {
        MirrorView { mirror: self, masks, ignored }
    }
}

impl MirrorView<'_> {
    fn best_hit(&self, query: &Query, limit: f32, filter: Filter) -> Option<Hit> {
        let owners = &self.mirror.owners;
        let mask = self.masks.of(filter.purpose);
        let meets_characters = self.masks.meets_characters && filter.purpose != Purpose::Vaulting;
        let hit = self.mirror.collision.best_hit_among(query, limit, |instance, collider| {
            let Some(&(body, motion)) = owners.get(&instance) else { return false };
            let is_ignored = filter.ignore == Some(body) || self.ignored.contains(&body);
            let is_spared = motion == Motion::Character && !meets_characters;
            collider.serves(filter.purpose, mask) && !is_ignored && !is_spared
        })?;
        Some(Hit { surface: owners.get(&hit.surface)?.0, ..hit })
    }
}

impl World for MirrorView<'_> {
    fn cast(&self, shape: Capsule, direction: Vec3, reach: f32, filter: Filter) -> Option<Hit> {
        self.best_hit(&Query::new(shape, Some(direction), filter.purpose), reach, filter)
    }

    fn nearest(&self, shape: Capsule, reach: f32, filter: Filter) -> Option<Hit> {
        self.best_hit(&Query::new(shape, None, filter.purpose), reach.next_down(), filter)
    }

    fn placement(&self, surface: SurfaceId) -> Option<Placement> {
        let mirrored = self.mirror.bodies.get(&surface)?;
        let is_present = !mirrored.instances.is_empty() && mirrored.body.layers != 0;
        is_present.then_some(mirrored.frame.placement)
    }
}
