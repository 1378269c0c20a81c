//! The parts of an escape room: plates that weigh, sockets that take one size, and walls that close in.

mod socket;

use serde::{Deserialize, Serialize};

pub use self::socket::{Offer, Socket, SocketConfig, Verdict};
use crate::world::SurfaceId;

/// How many things may lie on one another and still be weighed.
const TALLEST: u8 = 12;

/// Kilograms that rest on a thing. `rests` has each body once with each thing that holds it up, and a body on
/// several shares its weight evenly among them.
pub fn load_on(thing: SurfaceId, rests: &[[SurfaceId; 2]], mass: &dyn Fn(SurfaceId) -> f32) -> f32 {
    fn load(
        line: &mut [SurfaceId; TALLEST as usize],
        depth: usize,
        rests: &[[SurfaceId; 2]],
        mass: &dyn Fn(SurfaceId) -> f32,
    ) -> f32 {
        let thing = line[depth];
        let mut sum = 0.0;
        for &[upper, _] in rests.iter().filter(|[_, lower]| *lower == thing) {
            // Things that lean on each other each rest on the other.
            if depth + 1 < line.len() && !line[..=depth].contains(&upper) {
                line[depth + 1] = upper;
                let supports = rests.iter().filter(|[own, _]| *own == upper).count();
                sum += (mass(upper) + load(line, depth + 1, rests, mass)) / supports as f32;
            }
        }
        sum
    }
    load(&mut [thing; TALLEST as usize], 0, rests, mass)
}

/// A plate's needle.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct Plate {
    load: f32,
    is_pressed: bool,
}

impl Plate {
    /// Moves the needle towards a load. Gives whether it is now pressed, when that changes. A thing that bounces
    /// does not press it, and it is released only at nine tenths of what it needs.
    pub fn step(&mut self, needs: f32, load: f32, seconds: f32) -> Option<bool> {
        self.load += (load.max(0.0).min(needs * 2.0) - self.load) * crate::curves::damping(5.0, seconds);
        let is_pressed = self.load >= needs * if self.is_pressed { 0.9 } else { 0.99 };
        (std::mem::replace(&mut self.is_pressed, is_pressed) != is_pressed).then_some(is_pressed)
    }

    /// Kilograms, up to twice what it needs.
    pub fn load(&self) -> f32 {
        self.load
    }

    /// Whether it has enough on it.
    pub fn is_pressed(&self) -> bool {
        self.is_pressed
    }
}

/// Why a socket does not take a thing.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
#[non_exhaustive]
pub enum Misfit {
    /// It must shrink.
    #[error("it is too big")]
    TooBig,
    /// It must grow.
    #[error("it is too small")]
    TooSmall,
}

/// Whether a size is within a share of the one that a socket wants.
pub fn fit(size: f32, wanted: f32, tolerance: f32) -> Result<(), Misfit> {
    match size / wanted {
        ratio if ratio > 1.0 + tolerance => Err(Misfit::TooBig),
        ratio if ratio * (1.0 + tolerance) >= 1.0 => Ok(()),
        _ => Err(Misfit::TooSmall),
    }
}

/// A room's time.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct Countdown {
    /// Seconds gone. Lessen it to give time back.
    pub gone: f32,
    /// Whether it runs.
    pub is_running: bool,
}

/// Seconds that a wall's lurch takes.
const LURCH_TIME: f32 = 0.5;

impl Countdown {
    /// The seconds that a wall has used up, if it stands still and then lurches at the end of each period. With a period
    /// of zero it creeps, and this is [`gone`](Self::gone).
    pub fn lurched(&self, period: f32) -> f32 {
        if period <= LURCH_TIME {
            return self.gone;
        }
        let into_period = self.gone % period;
        self.gone - into_period + period * crate::curves::ramp(period - LURCH_TIME, period, into_period)
    }

    /// Whether such a wall is in the middle of a lurch.
    pub fn is_lurching(&self, period: f32) -> bool {
        self.is_running && period > LURCH_TIME && self.gone % period > period - LURCH_TIME
    }

    /// Moves it on. True in the step in which the limit is reached, and it then stops.
    pub fn step(&mut self, limit: f32, seconds: f32) -> bool {
        self.gone =
            (self.gone + seconds.max(0.0).min(limit) * f32::from(self.is_running)).max(0.0).min(limit);
        self.gone >= limit && std::mem::take(&mut self.is_running)
    }
}
