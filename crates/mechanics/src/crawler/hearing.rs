//! The noises that a game reports, and which of them a crawler hears.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::HearingConfig;
use crate::world::{Capsule, Filter, Purpose, SurfaceId, World};

/// How many noises are kept from one step to the next. Only one is heeded, but the loudest may prove muffled.
const KEPT: usize = 4;
/// Metres before a noise at which the line to it ends, so that the floor does not muffle a footstep on it.
const SHORT_OF_SOURCE: f32 = 0.05;

/// A noise that a game reports to [`Crawler::hear`](super::Crawler::hear).
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Noise {
    /// Where it was made.
    pub position: Vec3,
    /// Metres that it carries through open air.
    pub range: f32,
    /// The surface that made it, which does not muffle it.
    pub source: Option<SurfaceId>,
}

impl Noise {
    /// The share of its range at which a listener is. Less is louder.
    fn faintness(&self, listener: Vec3) -> f32 {
        self.position.distance(listener) / self.range
    }

    fn is_muffled(&self, listener: Vec3, world: &dyn World) -> bool {
        let (way, distance) = (self.position - listener).normalize_and_length();
        let filter = Filter { purpose: Purpose::Hearing, ignore: self.source };
        distance > SHORT_OF_SOURCE
            && world.cast(Capsule::ball(listener, 0.0), way, distance - SHORT_OF_SOURCE, filter).is_some()
    }
}

/// The loudest noises since the last step.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Ears {
    noises: [Option<Noise>; KEPT],
}

impl Ears {
    pub fn report(&mut self, noise: Noise, listener: Vec3) {
        if !(noise.position.is_finite() && noise.range.is_finite() && noise.range > 0.0) {
            return;
        }
        let faintness = |slot: &Option<Noise>| slot.map_or(f32::INFINITY, |noise| noise.faintness(listener));
        let faintest = self.noises.iter_mut().max_by(|a, b| faintness(a).total_cmp(&faintness(b)));
        if let Some(slot) = faintest
            && noise.faintness(listener) < faintness(slot)
        {
            *slot = Some(noise);
        }
    }

    /// Forgets the noises, and gives the place of the loudest that can be heard.
    pub fn take_loudest(
        &mut self,
        config: &HearingConfig,
        listener: Vec3,
        world: &dyn World,
    ) -> Option<Vec3> {
        let mut loudest = None;
        // A noise is heard while its faintness is no more than 1.
        let mut least_faintness = 1.0;
        for slot in &mut self.noises {
            let Some(noise) = slot.take() else { continue };
            let mut faintness = noise.faintness(listener) / config.keenness;
            if faintness <= least_faintness && noise.is_muffled(listener, world) {
                faintness /= config.through_walls;
            }
            if config.enabled && faintness <= least_faintness {
                least_faintness = faintness;
                loudest = Some(noise.position);
            }
        }
        loudest
    }
}
