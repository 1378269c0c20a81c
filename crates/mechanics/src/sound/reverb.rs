//! The echo of the place that the listener is in.

use glam::{Affine3A, Vec3};
use serde::{Deserialize, Serialize};

use crate::curves::ramp;

/// The sound of a room. It is added to a source, which keeps its own level and direction.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "bevy_reflect", derive(bevy_reflect::Reflect))]
#[serde(default)]
pub struct Reverb {
    /// How loud it is, 0 to 1.
    pub level: f32,
    /// How long it rings, from 0 for a cupboard to 1 for a cave.
    pub size: f32,
    /// How quickly its highs die, from 0 for tiles to 1 for curtains.
    pub damping: f32,
}

impl Default for Reverb {
    fn default() -> Self {
        Self { level: 0.5, size: 0.6, damping: 0.5 }
    }
}

impl Reverb {
    /// How much a zone counts at a point: a half on the faces of its box, all `edge / 2` metres inside, and
    /// nothing as far outside. So two zones that abut add up to one.
    pub fn weight(frame: Affine3A, half_size: Vec3, edge: f32, point: Vec3) -> f32 {
        let (scale, rotation, centre) = frame.to_scale_rotation_translation();
        let depth = (half_size * scale).abs() - (rotation.inverse() * (point - centre)).abs();
        ramp(-edge / 2.0, edge / 2.0, depth.min_element())
    }

    /// The mean of some zones, each with its weight. Where those add up to less than one, the rest is dry.
    pub fn blend(zones: impl IntoIterator<Item = (Self, f32)>) -> Self {
        let values = zones
            .into_iter()
            .map(|(zone, weight)| Vec3::new(zone.level, zone.size, zone.damping).extend(1.0) * weight);
        let sum: glam::Vec4 = values.filter(|values| values.is_finite()).sum();
        let mean = (sum / sum.w.max(1e-6)).clamp(glam::Vec4::ZERO, glam::Vec4::ONE);
        Self { level: mean.x * sum.w.min(1.0), size: mean.y, damping: mean.z }
    }
}
