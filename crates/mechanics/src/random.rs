//! Chance that can be saved.

use fastrand::Rng;
use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Dice(pub u64);

impl Dice {
    /// From 0 up to, and not including, 1.
    pub fn roll(&mut self) -> f32 {
        let mut generator = Rng::with_seed(self.0);
        let value = generator.f32();
        self.0 = generator.get_seed();
        value
    }

    pub fn between(&mut self, least: f32, most: f32) -> f32 {
        least + (most - least) * self.roll()
    }

    /// An index into so many things.
    pub fn pick(&mut self, count: usize) -> usize {
        (self.roll() * count as f32) as usize
    }
}
