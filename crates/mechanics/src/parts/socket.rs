//! A socket that takes a thing of the right size, and draws it into place.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::{Misfit, fit};
use crate::{
    ConfigError,
    curves::damping,
    world::{Placement, SurfaceId},
};

/// The factor on its reach by which a thing must leave, so that one at the edge is not refused over and over.
const LEAVING_REACH: f32 = 1.3;
/// How quickly a thing is drawn in, in 1/s.
const PULL: f32 = 9.0;
/// Radians and metres within which it is in place.
const SEATED_ANGLE: f32 = 0.01;
const SEATED_DISTANCE: f32 = 1e-4;

/// What a socket takes.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct SocketConfig {
    /// The scale that fits, 0.001 to 1,000,000.
    pub size: f32,
    /// The share by which that may be missed, 0 to 1,000. Raise it if players struggle.
    pub tolerance: f32,
    /// Metres from a thing's surface within which it is tried, 0 to 1,000.
    pub reach: f32,
}

impl Default for SocketConfig {
    fn default() -> Self {
        Self { size: 1.0, tolerance: 0.2, reach: 0.35 }
    }
}

impl SocketConfig {
    /// Names the first field that is out of range.
    pub fn check(&self) -> Result<(), ConfigError> {
        ConfigError::check("size", self.size, 1.0e-3..=1.0e6)?;
        ConfigError::check("tolerance", self.tolerance, 0.0..=1.0e3)?;
        ConfigError::check("reach", self.reach, 0.0..=1.0e3)
    }

    /// The next place and scale of a thing that it has taken. None once that is in place.
    pub fn draw_in(
        &self,
        socket: Placement,
        thing: Placement,
        scale: Vec3,
        seconds: f32,
    ) -> Option<(Placement, Vec3)> {
        let size = Vec3::splat(self.size);
        let is_square = thing.rotation.angle_between(socket.rotation) <= SEATED_ANGLE;
        if is_square && thing.position.distance(socket.position) + scale.distance(size) <= SEATED_DISTANCE {
            return None;
        }
        let share = damping(PULL, seconds);
        let position = thing.position.lerp(socket.position, share);
        let rotation = thing.rotation.slerp(socket.rotation, share);
        Some((Placement { position, rotation }, scale.lerp(size, share)))
    }
}

/// A loose thing that a socket is for.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Offer {
    /// Which it is.
    pub id: SurfaceId,
    /// Metres from its surface to the socket.
    pub distance: f32,
    /// Its scale.
    pub size: f32,
}

/// What a socket made of a thing.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Verdict {
    /// It took it. The engine is to hold that still.
    Filled(SurfaceId),
    /// It would not.
    Refused(SurfaceId, Misfit),
}

/// What a socket has made of what is near it.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Socket(Option<Verdict>);

impl Socket {
    /// What it has taken.
    pub fn filled(&self) -> Option<SurfaceId> {
        if let Some(Verdict::Filled(id)) = self.0 { Some(id) } else { None }
    }

    /// Each surface that it remembers, to be renamed when it is loaded into another run.
    pub fn surfaces_mut(&mut self) -> Vec<&mut SurfaceId> {
        match &mut self.0 {
            Some(Verdict::Filled(id) | Verdict::Refused(id, _)) => vec![id],
            None => Vec::new(),
        }
    }

    /// Tries what is offered, unless it is filled. Gives its verdict when that is new.
    pub fn step(&mut self, config: &SocketConfig, offers: &[Offer]) -> Option<Verdict> {
        if self.filled().is_some() {
            return None;
        }
        let reach = if self.0.is_some() { config.reach * LEAVING_REACH } else { config.reach };
        let mut verdict = None;
        for offer in offers.iter().filter(|offer| offer.distance < reach) {
            match fit(offer.size, config.size, config.tolerance) {
                Ok(()) => {
                    verdict = Some(Verdict::Filled(offer.id));
                    break;
                }
                Err(misfit) => verdict = Some(Verdict::Refused(offer.id, misfit)),
            }
        }
        let earlier = std::mem::replace(&mut self.0, verdict);
        if earlier == verdict { None } else { verdict }
    }
}
