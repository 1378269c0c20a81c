//! A rigid body, as a snapshot keeps it.

use glam::Vec3;
use serde::{Deserialize, Deserializer, Serialize, de::Error};

use crate::{saved::sane, world::Placement};

/// The largest distance, speed or scale that is restored. Far past it, a physics engine's numbers overflow.
const LARGEST: f32 = 1.0e6;

/// Where a body is in the world, how large it is, and how it moves.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct BodyState {
    /// Metres.
    #[serde(deserialize_with = "simulable")]
    pub position: Vec3,
    /// Of unit length.
    #[serde(deserialize_with = "sane")]
    pub rotation: glam::Quat,
    /// Along its own axes.
    #[serde(deserialize_with = "simulable")]
    pub scale: Vec3,
    /// Metres a second.
    #[serde(deserialize_with = "simulable")]
    pub linear: Vec3,
    /// Radians a second.
    #[serde(deserialize_with = "simulable")]
    pub angular: Vec3,
}

impl BodyState {
    /// Where it is.
    pub fn placement(&self) -> Placement {
        Placement { position: self.position, rotation: self.rotation }
    }

    /// The same within what can be restored, as for a body that has fallen out of the level for hours.
    pub fn limited(self) -> Self {
        let limit = |vector: Vec3| vector.clamp(Vec3::splat(-LARGEST), Vec3::splat(LARGEST));
        Self {
            position: limit(self.position),
            rotation: self.rotation,
            scale: limit(self.scale),
            linear: limit(self.linear),
            angular: limit(self.angular),
        }
    }
}

fn simulable<'de, D: Deserializer<'de>>(source: D) -> Result<Vec3, D::Error> {
    let vector = Vec3::deserialize(source)?;
    if vector.abs().max_element() > LARGEST {
        return Err(D::Error::custom(format!("a number in it is over {LARGEST}")));
    }
    Ok(vector)
}
