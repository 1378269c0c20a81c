//! Fits a leg of a model to the crawler that it carries.

use glam::Vec3;

use super::Leg;

/// The highest that an ankle is taken to be, as a share of its leg's length, where no bone shows the foot.
const HIGHEST_ANKLE: f32 = 0.5;
/// Metres that cover the rounding in the length of a leg that is modelled straight.
const ROUNDING: f32 = 1.0e-4;

/// A leg of a model, as a crawler uses it.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct FittedLeg {
    /// For [`CrawlerConfig::legs`](super::CrawlerConfig::legs).
    pub leg: Leg,
    /// Metres from a surface at which the leg's last joint is to be drawn. It is zero unless that joint is an ankle.
    pub ankle_height: f32,
}

impl FittedLeg {
    /// Fits the joints of a leg at rest, from the hip down, to a crawler that rides at some height. `foot_depth` is how
    /// far the model's foot goes below the last joint, where that is known.
    ///
    /// A leg that stops a little short of the ground is taken to end at its ankle. None if it cannot reach even so.
    pub fn new(joints: &[Vec3], foot_depth: Option<f32>, height: f32) -> Option<Self> {
        let (&hip, &last) = (joints.first()?, joints.last()?);
        let bones: f32 = joints.windows(2).map(|pair| pair[0].distance(pair[1])).sum();
        let with_ankle_at = |ankle_height: f32| {
            if hip.distance(last.with_y(ankle_height - height)) > bones + ROUNDING {
                return None;
            }
            // The crawler measures a leg to the ground, so the length is that at which the bones are straight.
            let to_ground = hip.y + height;
            let spread_squared = bones.powi(2) - (to_ground - ankle_height).powi(2);
            let length = (spread_squared + to_ground.powi(2)).sqrt().max(hip.distance(last.with_y(-height)));
            Some(Self { leg: Leg { hip, foot: last, length }, ankle_height })
        };
        if let Some(depth) = foot_depth {
            return with_ankle_at(depth.max(0.0));
        }
        let above_ground = last.y + height;
        let may_be_an_ankle = (0.0..=HIGHEST_ANKLE * bones).contains(&above_ground);
        with_ankle_at(0.0).or_else(|| if may_be_an_ankle { with_ankle_at(above_ground) } else { None })
    }
}
