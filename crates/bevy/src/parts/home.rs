//! Moves a sliding part by its velocity, so that it pushes what is in its way.

use avian3d::prelude::*;
use bevy::{ecs::query::QueryData, prelude::*};

use crate::save::PlacedByMechanic;

/// Metres from its place within which it is there.
const NEAR_ENOUGH: f32 = 1e-4;

/// Metres beyond which a saved offset is damage.
const FARTHEST: f32 = 1e5;

/// Where a sliding part began.
#[derive(Component, Default)]
#[require(PlacedByMechanic)]
pub struct Home {
    place: Option<Vec3>,
    /// How far it is from there after the last step.
    offset: Vec3,
    /// Whether it is to jump to its place in the next step, and not travel: a snapshot of version 1 has no offset.
    pub jumps: bool,
}

impl Home {
    pub fn place(&mut self, transform: &Transform) -> Vec3 {
        *self.place.get_or_insert(transform.translation)
    }
}

#[derive(QueryData)]
#[query_data(mutable)]
pub struct Slider {
    transform: &'static mut Transform,
    home: &'static mut Home,
    velocity: &'static mut LinearVelocity,
}

impl SliderItem<'_, '_> {
    /// Has it at an offset from its home by the end of this step.
    pub fn slide_to(&mut self, offset: Vec3, seconds: f32) {
        self.home.offset = offset;
        let goal = self.home.place(&self.transform) + offset;
        if std::mem::take(&mut self.home.jumps) {
            self.transform.translation = goal;
        }
        let left = goal - self.transform.translation;
        let velocity = if left.length() > NEAR_ENOUGH && seconds > 0.0 { left / seconds } else { Vec3::ZERO };
        self.velocity.set_if_neq(LinearVelocity(velocity));
    }
}

pub fn save(entity: EntityRef) -> Option<Vec3> {
    Some(entity.get::<Home>()?.offset)
}

pub fn restore(mut entity: EntityWorldMut, offset: Vec3) {
    let Some(&transform) = entity.get::<Transform>() else { return };
    let Some(mut home) = entity.get_mut::<Home>() else { return };
    home.jumps = false;
    home.offset = offset.clamp(Vec3::splat(-FARTHEST), Vec3::splat(FARTHEST));
    let place = home.place(&transform) + home.offset;
    entity.insert(transform.with_translation(place));
}
