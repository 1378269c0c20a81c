//! Turns an order into samples, with every change ramped so that none clicks.

use std::f32::consts::{FRAC_PI_4, TAU};

use glam::Vec3;

use super::Order;

/// Seconds by which the audio thread may be behind the game.
const LAG: f32 = 0.06;

/// One voice, which renders a block at a time. About 10 ms is a good block: a fade takes one.
///
/// `Clip` is a cheap handle to mono samples, such as an `Arc<[f32]>`.
#[derive(Debug, Clone)]
pub struct Voice<Clip> {
    playing: Option<Playing<Clip>>,
}

#[derive(Debug, Clone)]
struct Playing<Clip> {
    clip: Clip,
    /// What the last block ended with.
    order: Order,
    /// In samples of the clip.
    position: f64,
    /// Two low-pass filters in a row.
    filters: [f32; 2],
}

impl<Clip> Default for Voice<Clip> {
    fn default() -> Self {
        Self { playing: None }
    }
}

impl<Clip: AsRef<[f32]> + Clone> Voice<Clip> {
    /// Fills a block. `wanted` is the order, its clip, and that clip's samples in a second; `rate` is the block's.
    /// Gives the order as it was at the block's start and end, for panning; or None, leaving the block as it is.
    pub fn render(
        &mut self,
        wanted: Option<(&Order, &Clip, f32)>,
        rate: f32,
        block: &mut [f32],
    ) -> Option<[Order; 2]> {
        if let (None, Some((order, clip, clip_rate))) = (&self.playing, wanted) {
            // From a clip's start it is at its own level at once; from the middle it fades in.
            let gain = if order.seconds == 0.0 { order.gain } else { 0.0 };
            let (position, order) = (
                f64::from(order.seconds * clip_rate),
                Order { gain, pitch: order.pitch * clip_rate / rate, ..*order },
            );
            self.playing = Some(Playing { clip: clip.clone(), order, position, filters: [0.0; 2] });
        }
        let playing = self.playing.as_mut()?;
        let from = playing.order;
        let kept = wanted.filter(|(order, ..)| order.play == from.play);
        // The game's clock runs a little ahead of this one. What is nearly over is left to end by itself.
        let left = (playing.clip.as_ref().len() as f64 - playing.position) as f32 / from.pitch / rate;
        if wanted.is_none() && !from.loops && (0.0..LAG).contains(&left) {
            playing.fill(from, rate, block);
            return Some([from; 2]);
        }
        let to = kept.map_or(Order { gain: 0.0, ..from }, |(order, _, clip_rate)| Order {
            pitch: order.pitch * clip_rate / rate,
            ..*order
        });
        playing.fill(to, rate, block);
        self.playing.take_if(|_| kept.is_none());
        Some([from, to])
    }
}

impl<Clip: AsRef<[f32]>> Playing<Clip> {
    fn fill(&mut self, to: Order, rate: f32, block: &mut [f32]) {
        let (from, samples) = (std::mem::replace(&mut self.order, to), self.clip.as_ref());
        let openness = [from, to].map(|order| {
            if order.cutoff > 20_000.0 { 1.0 } else { 1.0 - (-TAU * order.cutoff / rate).exp() }
        });
        let (count, step) = (samples.len() as i64, (block.len() as f32).recip());
        let sample = |index: i64| match index {
            _ if (0..count).contains(&index) => samples[index as usize],
            _ if to.loops && count > 0 => samples[index.rem_euclid(count) as usize],
            _ => 0.0,
        };
        for (i, out) in block.iter_mut().enumerate() {
            let between = |from: f32, to: f32| from + (to - from) * (i + 1) as f32 * step;
            let index = self.position as i64;
            let (t, [a, b, c, d]) =
                ((self.position - index as f64) as f32, [-1, 0, 1, 2].map(|on| sample(index + on)));
            let mut value =
                b + 0.5 * t * (c - a + t * (2.0 * a - 5.0 * b + 4.0 * c - d + t * (3.0 * (b - c) + d - a)));
            for filter in &mut self.filters {
                *filter += (value - *filter) * between(openness[0], openness[1]);
                value = *filter;
            }
            *out = value * between(from.gain, to.gain);
            self.position += f64::from(between(from.pitch, to.pitch));
        }
        if to.loops && count > 0 {
            self.position %= count as f64;
        }
        // Tiny numbers are very slow to work with.
        self.filters = self.filters.map(|filter| if filter.abs() < 1e-12 { 0.0 } else { filter });
    }
}

/// The left and right speaker's gains for a direction, with the same power wherever it is.
pub fn pan(direction: Vec3) -> [f32; 2] {
    // Never quite all in one ear, which nothing real is.
    let (right, left) = ((1.0 + 0.85 * direction.x) * FRAC_PI_4).sin_cos();
    [left, right]
}
