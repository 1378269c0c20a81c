//! A room's past, and a clock that runs it backward.

use std::{collections::VecDeque, f32::consts::TAU};

use glam::{Vec3, Vec3Swizzles};
use serde::{Deserialize, Deserializer, Serialize, de::Error};

use crate::{ConfigError, curves::turn_between, saved::Sane, world::Placement};

/// How much is remembered, and how the clock is geared.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "bevy_reflect", derive(bevy_reflect::Reflect))]
#[serde(default)]
pub struct RewindConfig {
    /// Seconds that are remembered, 0.1 to 3,600.
    pub memory: f32,
    /// Moments kept of each second, 1 to 240. Each takes 60 bytes for each thing.
    pub rate: f32,
    /// Seconds in one turn of the clock's hand, 0.1 to 3,600.
    pub turn: f32,
}

impl Default for RewindConfig {
    fn default() -> Self {
        Self { memory: 120.0, rate: 32.0, turn: 12.0 }
    }
}

impl RewindConfig {
    /// Names the first field that is out of range.
    pub fn check(&self) -> Result<(), ConfigError> {
        ConfigError::check("memory", self.memory, 0.1..=3600.0)?;
        ConfigError::check("rate", self.rate, 1.0..=240.0)?;
        ConfigError::check("turn", self.turn, 0.1..=3600.0)
    }
}

/// One thing at one time.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct Moment {
    /// Where it was.
    pub placement: Placement,
    /// Its size.
    pub size: f32,
    /// Its linear and angular velocity, which it goes on with.
    pub velocity: [Vec3; 2],
}

/// One thing's past. It never holds more than `memory` times `rate` moments, and two.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct History(#[serde(deserialize_with = "possible")] VecDeque<(f32, [f32; 14])>);

/// The largest number in a moment that is read. Far past it, a physics engine's numbers overflow.
const LARGEST: f32 = 1.0e9;

fn possible<'de, D: Deserializer<'de>>(source: D) -> Result<VecDeque<(f32, [f32; 14])>, D::Error> {
    let moments = VecDeque::<(f32, [f32; 14])>::deserialize(source)?;
    for (_, numbers) in &moments {
        if numbers.iter().any(|number| number.abs() > LARGEST) {
            return Err(D::Error::custom("a number in it is too large"));
        }
        if let Some(fault) = Moment::unpacked(numbers).placement.fault() {
            return Err(D::Error::custom(fault));
        }
    }
    Ok(moments)
}

impl Moment {
    /// With no padding, which a quaternion's alignment would add.
    fn packed(&self) -> [f32; 14] {
        let (Placement { position: at, rotation: turn }, [linear, angular]) = (self.placement, self.velocity);
        [
            at.x, at.y, at.z, turn.x, turn.y, turn.z, turn.w, self.size, linear.x, linear.y, linear.z,
            angular.x, angular.y, angular.z,
        ]
    }

    fn unpacked(own: &[f32; 14]) -> Self {
        let placement =
            Placement { position: Vec3::from_slice(own), rotation: glam::Quat::from_slice(&own[3..]) };
        Self { placement, size: own[7], velocity: [8, 11].map(|at| Vec3::from_slice(&own[at..])) }
    }
}

impl History {
    /// Keeps a moment, if one is due.
    pub fn record(&mut self, config: &RewindConfig, now: f32, moment: Moment) {
        let (most, tick) =
            ((config.memory * config.rate) as usize + 2, |at: f32| (at * config.rate + 1e-3).floor());
        while self.0.back().is_some_and(|(at, _)| *at > now) {
            self.0.pop_back();
        }
        if self.0.back().is_none_or(|(at, _)| tick(now) > tick(*at)) {
            // A thing at rest needs only the first moment of its rest, and the last.
            let is_resting =
                self.0.iter().rev().take(2).filter(|(_, kept)| *kept == moment.packed()).count() == 2;
            if is_resting {
                self.0.pop_back();
            }
            self.0.drain(..(self.0.len() + 1).saturating_sub(most));
            self.0.reserve_exact(most - self.0.len());
            self.0.push_back((now, moment.packed()));
        }
    }

    /// The thing at a time, or as near to that as is known.
    pub fn at(&self, time: f32) -> Option<Moment> {
        let next = self.0.partition_point(|(at, _)| *at <= time);
        let (before, after) = (self.0.get(next.saturating_sub(1))?, self.0.get(next).or(self.0.back())?);
        let share = ((time - before.0) / (after.0 - before.0).max(1e-6)).clamp(0.0, 1.0);
        let [from, to] = [before, after].map(|(_, own)| Moment::unpacked(own));
        let placement = Placement {
            position: from.placement.position.lerp(to.placement.position, share),
            rotation: from.placement.rotation.slerp(to.placement.rotation, share),
        };
        Some(Moment { placement, size: from.size + (to.size - from.size) * share, ..from })
    }

    /// Bytes that it has taken.
    pub fn bytes(&self) -> usize {
        self.0.capacity() * size_of::<(f32, [f32; 14])>()
    }
}

/// The room's time. It runs by itself, and stands still while its hand is held.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct Clock {
    now: f32,
    /// The times between which it can be turned.
    span: [f32; 2],
    /// The hand that holds it: its angles round the dial, and about its own wrist.
    grip: Option<[f32; 2]>,
}

impl Clock {
    /// Moves it on, and gives the seconds by which its time changed. `hand` is one that holds it, in the frame of
    /// the dial, which faces +Z. It may stir the clock's hand round, or twist it like a key.
    pub fn step(&mut self, config: &RewindConfig, hand: Option<Placement>, seconds: f32) -> f32 {
        let angles = |hand: Placement| [hand.position, hand.rotation * Vec3::Y].map(|way| way.x.atan2(way.y));
        let (was, grip) = (self.now, hand.map(angles).filter(|[a, b]| (a + b).is_finite()));
        match (self.grip, grip, hand) {
            (Some(from), Some(to), Some(hand)) => {
                let [stir, twist] = [0, 1].map(|index| turn_between(from[index], to[index]));
                // At the very middle, a tremble would be half a turn.
                let turn =
                    if stir.abs() > twist.abs() && hand.position.xy().length() > 0.04 { stir } else { twist };
                self.now = (self.now + turn / TAU * config.turn).max(self.span[0]).min(self.span[1]);
            }
            (_, None, _) => {
                self.now += seconds.max(0.0).min(config.memory);
                self.span = [self.span[0].max(self.now - config.memory), self.now];
            }
            _ => {}
        }
        self.grip = grip;
        self.now - was
    }

    /// Seconds since it was started.
    pub fn now(&self) -> f32 {
        self.now
    }

    /// Whether its hand is held.
    pub fn is_held(&self) -> bool {
        self.grip.is_some()
    }

    /// Whether it has been turned as far back as it goes.
    pub fn is_at_start(&self) -> bool {
        self.now <= self.span[0] && self.now < self.span[1]
    }
}
