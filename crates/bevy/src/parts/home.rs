//! Moves a sliding part by its velocity, so that it pushes what is in its way.

use avian3d::prelude::*;
use bevy::{ecs::query::QueryData, prelude::*};

use crate::save::PlacedByMechanic;

/// Metres from its place within which it is there.
const NEAR_ENOUGH: f32 = 1e-4;

/// Where a sliding part began.
#[derive(Component, Default)]
#[require(PlacedByMechanic)]
pub struct Home {
    place: Option<Vec3>,
    /// Whether a snapshot has been restored since the last step, so that it must jump and not travel.
    pub is_restored: bool,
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
        let goal = self.home.place(&self.transform) + offset;
        if std::mem::take(&mut self.home.is_restored) {
            self.transform.translation = goal;
        }
        let left = goal - self.transform.translation;
        let velocity = if left.length() > NEAR_ENOUGH && seconds > 0.0 { left / seconds } else { Vec3::ZERO };
        self.velocity.set_if_neq(LinearVelocity(velocity));
    }
}

pub fn mark_restored(mut entity: EntityWorldMut, (): ()) {
    if let Some(mut home) = entity.get_mut::<Home>() {
        home.is_restored = true;
    }
}
