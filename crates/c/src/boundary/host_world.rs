//! The host's own physics as a [`World`], through its callbacks.

use std::cell::Cell;

use glam::Vec3;
use mechanics::world::{Capsule, Filter, Hit, Placement, Purpose, SurfaceId, World};

use super::{Error, Result, frame::Frame};
use crate::api::{
    basics::{SpResult, SpTransform},
    body::SpPurpose,
    vaulter::{SpCallbacks, SpQuery, SpQueryHit},
};

pub struct HostWorld {
    pub frame: Frame,
    callbacks: SpCallbacks,
    /// What was wrong with an answer. A query cannot fail, so the error waits here for the call to end.
    error: Cell<Option<Error>>,
}

// SAFETY: only the host's `user` pointer is not `Send`. It is never read here, and goes back to the host on whichever
// thread the host itself makes a call from.
unsafe impl Send for HostWorld {}

impl HostWorld {
    pub fn new(frame: Frame, callbacks: SpCallbacks) -> Result<Self> {
        if callbacks.cast.is_none() || callbacks.overlaps.is_none() {
            return Err(Error::new(SpResult::NullPointer, "the callback `cast` or `overlaps` is null"));
        }
        Ok(Self { frame, callbacks, error: Cell::new(None) })
    }

    /// Fails if a callback has given a wrong answer since the last time.
    pub fn take_error(&self) -> Result {
        self.error.take().map_or(Ok(()), Err)
    }

    fn accept<T>(&self, callback: &str, answer: Result<T>) -> Option<T> {
        match answer {
            Ok(value) => Some(value),
            Err(error) => {
                self.error
                    .set(Some(Error::argument(format!("from the callback `{callback}`, {}", error.message))));
                None
            }
        }
    }

    fn query(&self, shape: Capsule, direction: Vec3, reach: f32, filter: Filter) -> SpQuery {
        SpQuery {
            ignored_surface: filter.ignore.map_or(0, |surface| surface.0),
            shape: self.frame.capsule_out(shape),
            direction: self.frame.direction_out(direction),
            reach: self.frame.length_out(reach),
            purpose: match filter.purpose {
                Purpose::Vaulting => SpPurpose::Vaulting,
                Purpose::Seeing => SpPurpose::Seeing,
                _ => SpPurpose::Moving,
            },
        }
    }

    fn hit_in(&self, hit: SpQueryHit) -> Result<Hit> {
        if hit.surface == 0 {
            return Err(Error::argument("`surface` is 0, and must name the collider"));
        }
        Ok(Hit {
            distance: self.frame.length_in("distance", hit.distance)?,
            point: self.frame.vector_in("point", hit.point)?,
            normal: self.frame.unit_direction_in("normal", hit.normal)?,
            is_behind: false,
            surface: SurfaceId(hit.surface),
            velocity: self.frame.vector_in("velocity", hit.velocity)?,
        })
    }
}

impl World for HostWorld {
    fn cast(&self, shape: Capsule, direction: Vec3, reach: f32, filter: Filter) -> Option<Hit> {
        let query = self.query(shape, direction, reach, filter);
        let mut hit = SpQueryHit::default();
        // SAFETY: the host gave a function of this type, and both pointers are valid until it returns.
        let is_hit = unsafe { self.callbacks.cast?(self.callbacks.user, &query, &mut hit) };
        if is_hit == 0 {
            return None;
        }
        self.accept("cast", self.hit_in(hit))
    }

    /// Few engines can answer this, and a vault never asks it.
    fn nearest(&self, _: Capsule, _: f32, _: Filter) -> Option<Hit> {
        self.error
            .set(Some(Error::new(SpResult::Internal, "the host has no callback for the nearest surface")));
        None
    }

    fn overlaps(&self, shape: Capsule, filter: Filter) -> bool {
        let Some(overlaps) = self.callbacks.overlaps else { return false };
        let query = self.query(shape, Vec3::ZERO, 0.0, filter);
        // SAFETY: the host gave a function of this type, and the pointer is valid until it returns.
        unsafe { overlaps(self.callbacks.user, &query) != 0 }
    }

    fn placement(&self, surface: SurfaceId) -> Option<Placement> {
        let Some(locate) = self.callbacks.locate else { return Some(Placement::default()) };
        let mut transform = SpTransform::IDENTITY;
        // SAFETY: the host gave a function of this type, and the pointer is valid until it returns.
        let is_present = unsafe { locate(self.callbacks.user, surface.0, &mut transform) };
        if is_present == 0 {
            return None;
        }
        self.accept("locate", self.frame.placement_in(transform))
    }
}
