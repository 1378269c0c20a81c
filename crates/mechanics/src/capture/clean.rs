//! Takes the jitter and the gaps out of a take.

use glam::{DMat3, DVec3, Vec3, Vec4};
use serde::{Deserialize, Serialize};

use super::{Frame, JOINTS, Joints, ROOTS, Take, WRIST, joint, placement};
use crate::{ConfigError, Side};

/// The most frames to each side that one is smoothed with.
const WIDEST: usize = 128;

/// How hard a take is cleaned.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct CleanConfig {
    /// Seconds to each side over which jitter is averaged, 0 to 1. More is calmer, and blunts a snap of the fingers.
    pub smoothing: f32,
    /// The longest loss of tracking that is bridged, in seconds, 0 to 10.
    pub gap: f32,
}

impl Default for CleanConfig {
    fn default() -> Self {
        Self { smoothing: 0.045, gap: 0.35 }
    }
}

impl CleanConfig {
    /// Names the first field that is out of range.
    pub fn check(&self) -> Result<(), ConfigError> {
        ConfigError::check("smoothing", self.smoothing, 0.0..=1.0)?;
        ConfigError::check("gap", self.gap, 0.0..=10.0)
    }
}

impl Take {
    /// The same frames with jitter filtered, short gaps bridged, and each bone at its median length.
    pub fn cleaned(&self, config: &CleanConfig) -> Self {
        let [left, right] = Side::BOTH.map(|hand| clean(&self.frames, hand, config));
        let frames = self.frames.iter().zip(left).zip(right).map(|((frame, left), right)| Frame {
            t: frame.t,
            left,
            right,
        });
        Self { frames: frames.collect(), ..Self::default() }
    }
}

fn sum<'a>(terms: impl IntoIterator<Item = (f32, &'a Joints)>) -> Joints {
    let mut sum = [[0.0; 7]; JOINTS];
    for (weight, joints) in terms {
        sum.as_flattened_mut()
            .iter_mut()
            .zip(joints.as_flattened())
            .for_each(|(sum, value)| *sum += weight * value);
    }
    sum
}

fn clean(frames: &[Frame], hand: Side, config: &CleanConfig) -> Vec<Option<Box<Joints>>> {
    let mut known = Vec::from_iter(frames.iter().filter_map(|frame| Some((frame.t, *frame.hand(hand)?))));
    // A quaternion and its negative are one rotation, and only neighbours of one sign can be averaged.
    for index in 1..known.len() {
        let before = known[index - 1].1;
        for (own, before) in known[index].1.iter_mut().zip(before) {
            let sign = Vec4::from_slice(&own[3..]).dot(Vec4::from_slice(&before[3..])).signum();
            own[3..].iter_mut().for_each(|value| *value *= sign);
        }
    }
    let fitted = Vec::from_iter((0..known.len()).map(|index| fit(&known, index, config.smoothing)));
    let lengths: [f32; JOINTS] = std::array::from_fn(|own| {
        let length = |[joints, _]: &[Joints; 2]| {
            Vec3::from_slice(&joints[own]).distance(Vec3::from_slice(&joints[parent(own)]))
        };
        let mut all = Vec::from_iter(fitted.iter().map(length));
        all.sort_by(f32::total_cmp);
        all.get(all.len() / 2).copied().unwrap_or(0.0)
    });
    let at = |frame: &Frame| {
        let next = known.partition_point(|(t, _)| *t < frame.t);
        let (after, [to, arriving]) = (known.get(next)?.0, &fitted[next]);
        if after == frame.t {
            return Some(*to);
        }
        let (before, [from, leaving]) = (known.get(next.checked_sub(1)?)?.0, &fitted[next - 1]);
        let (span, t) = (after - before, (frame.t - before) / (after - before));
        let ease = t * t * (3.0 - 2.0 * t);
        let hermite = [
            (1.0 - ease, from),
            (ease, to),
            (span * t * (1.0 - t) * (1.0 - t), leaving),
            (-span * t * t * (1.0 - t), arriving),
        ];
        (span <= config.gap).then(|| sum(hermite))
    };
    frames.iter().map(|frame| Some(Box::new(stiffened(at(frame)?, &lengths)))).collect()
}

/// The value and the slope, at one frame, of the parabola that best fits its neighbours on both sides. So there is no lag.
fn fit(known: &[(f32, Joints)], index: usize, width: f32) -> [Joints; 2] {
    let near = || {
        let all = known[index.saturating_sub(WIDEST)..known.len().min(index + WIDEST + 1)].iter();
        all.map(|(t, joints)| (f64::from((t - known[index].0) / width.max(1e-6)), joints))
            .filter(|(x, _)| x.abs() < 3.0)
            .map(|(x, joints)| (DVec3::new(1.0, x, x * x), (-x * x / 2.0).exp(), joints))
    };
    // With too few neighbours for a parabola, the small diagonal makes it a line or a point.
    let moments =
        near().fold(DMat3::from_diagonal(DVec3::new(0.0, 1e-4, 1e-3)), |sum, (powers, weight, _)| {
            sum + DMat3::from_cols(powers, powers * powers.y, powers * powers.z) * weight
        });
    let inverse = moments.inverse();
    [(0, 1.0), (1, 1.0 / width.max(1e-6))].map(|(row, unit)| {
        sum(near().map(|(powers, weight, joints)| (((inverse * powers)[row] * weight) as f32 * unit, joints)))
    })
}

fn parent(joint: usize) -> usize {
    if joint <= WRIST || ROOTS.contains(&joint) { WRIST } else { joint - 1 }
}

fn stiffened(mut joints: Joints, lengths: &[f32; JOINTS]) -> Joints {
    for own in 0..JOINTS {
        let (from, mut place) = (Vec3::from_slice(&joints[parent(own)]), placement(&joints[own]));
        place.position = from + (place.position - from).normalize_or_zero() * lengths[own];
        joints[own] = joint(place);
    }
    joints
}
