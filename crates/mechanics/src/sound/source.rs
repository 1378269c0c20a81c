//! One sound in the world: when it plays which clip, and how that reaches the listener.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::{Rolloff, SoundConfig};
use crate::{
    curves::{damping, ramp},
    random::Dice,
    world::{Capsule, Placement, Purpose, SurfaceId, World},
};

/// Metres a second, in air.
const SPEED: f32 = 343.0;
/// Under this it is not heard, and asks for no voice.
const SILENT: f32 = 1e-4;
/// Seconds between looks for a wall.
const LOOK: f32 = 0.12;
/// Hertz that get through to the listener: in the open, and through a wall.
const CUTOFF: [f32; 2] = [24_000.0, 400.0];

/// What a source needs to know in a step.
#[derive(Debug, Clone, Copy)]
pub struct SourceInput<'a> {
    /// Names it. If it is a surface of the world too, that one does not muffle it.
    pub id: SurfaceId,
    /// Where it is.
    pub position: Vec3,
    /// The listener's head, which faces -Z.
    pub listener: Placement,
    /// The seconds that each of its clips lasts.
    pub lengths: &'a [f32],
}

/// What a source did.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Event {
    /// It began the clip with this index.
    Began(usize),
    /// It has played, and will not play again unless it is restarted.
    Finished,
}

/// What a voice should play.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Order {
    /// The source, and which of its plays this is.
    pub play: (SurfaceId, u32),
    /// The clip's index.
    pub clip: usize,
    /// Seconds into the clip, for a voice that takes it up now.
    pub seconds: f32,
    /// Whether it goes round.
    pub loops: bool,
    /// The factor on its samples.
    pub gain: f32,
    /// The factor on its speed.
    pub pitch: f32,
    /// Hertz above which it is dulled.
    pub cutoff: f32,
    /// Towards it, in the listener's frame. It is shorter than 1 for what is inside the head or everywhere.
    pub direction: Vec3,
    /// The share of it that goes to the reverb.
    pub reverb: f32,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
enum Phase {
    #[default]
    New,
    /// With the seconds left.
    Waiting(f32),
    /// With the seconds of the clip that have gone, and this play's factors on volume and pitch.
    Playing(f32, [f32; 2]),
    Finished,
}

/// One sound.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Source {
    phase: Phase,
    dice: Dice,
    clip: Option<usize>,
    plays: u32,
    /// Its distance in the last step, and how fast that grows.
    distance: Option<f32>,
    recession: f32,
    /// How much is in the way: as last found, and as heard. None while it is out of earshot.
    walled: Option<[f32; 2]>,
    until_look: f32,
    #[serde(skip)]
    order: Option<Order>,
}

impl Source {
    /// The seed decides its clips and their variety.
    pub fn new(seed: u64) -> Self {
        Self { dice: Dice(seed), ..Self::default() }
    }

    /// Plays it again, after its delay, with another clip.
    pub fn restart(&mut self) {
        self.phase = Phase::New;
    }

    /// Silences it until it is restarted.
    pub fn stop(&mut self) {
        (self.phase, self.order) = (Phase::Finished, None);
    }

    /// Whether it is in a clip, heard or not.
    pub fn is_playing(&self) -> bool {
        matches!(self.phase, Phase::Playing(..))
    }

    /// What it asked for in its last step. None if it cannot be heard.
    pub fn order(&self) -> Option<&Order> {
        self.order.as_ref()
    }

    /// Changes the seed.
    pub fn reseed(&mut self, seed: u64) {
        self.dice = Dice(seed);
    }

    /// Moves it on by some seconds.
    pub fn step(
        &mut self,
        config: &SoundConfig,
        input: &SourceInput,
        seconds: f32,
        world: &dyn World,
    ) -> Option<Event> {
        let seconds = crate::curves::elapsed(seconds);
        let event = self.keep_time(config, input.lengths, seconds);
        self.order = self.hear(config, input, seconds, world);
        event
    }

    fn doppler(&self, config: &SoundConfig) -> f32 {
        let level = if config.rolloff == Rolloff::Everywhere { 0.0 } else { config.doppler };
        SPEED / (SPEED + level * self.recession).clamp(SPEED / 2.0, SPEED * 2.0)
    }

    fn keep_time(&mut self, config: &SoundConfig, lengths: &[f32], seconds: f32) -> Option<Event> {
        let left = match self.phase {
            Phase::Finished => return None,
            Phase::New => config.delay,
            // A play that was waited for begins at its first sample, however long the step was.
            Phase::Waiting(left) => (left - seconds).max(0.0),
            Phase::Playing(at, spread) => {
                let length = self.clip.and_then(|clip| lengths.get(clip)).copied().unwrap_or(0.0);
                let at = at + seconds * config.pitch * spread[1] * self.doppler(config);
                if at < length || config.loops && length > 0.0 {
                    self.phase = Phase::Playing(at % length, spread);
                    return None;
                }
                self.distance = None;
                let Some([soonest, latest]) = config.repeat else { return Some(self.finish()) };
                self.dice.between(soonest, latest).max(1e-6)
            }
        };
        let is_past_every_clip = !config.loops && lengths.iter().all(|length| -left > *length);
        if lengths.is_empty() || is_past_every_clip {
            return Some(self.finish());
        } else if left > 0.0 {
            self.phase = Phase::Waiting(left);
            return None;
        }
        let last = self.clip.filter(|&last| last < lengths.len() && lengths.len() > 1);
        let pick = self.dice.pick(lengths.len() - usize::from(last.is_some()));
        let clip = pick + usize::from(last.is_some_and(|last| pick >= last));
        let spread = [
            1.0 - config.volume_spread * self.dice.roll(),
            ((2.0 * self.dice.roll() - 1.0) * config.pitch_spread / 12.0).exp2(),
        ];
        (self.phase, self.clip, self.plays) =
            (Phase::Playing(-left, spread), Some(clip), self.plays.wrapping_add(1));
        Some(Event::Began(clip))
    }

    fn finish(&mut self) -> Event {
        self.phase = Phase::Finished;
        Event::Finished
    }

    fn hear(
        &mut self,
        config: &SoundConfig,
        input: &SourceInput,
        seconds: f32,
        world: &dyn World,
    ) -> Option<Order> {
        let Phase::Playing(at, [volume, pitch]) = self.phase else {
            (self.walled, self.recession) = (None, 0.0);
            return None;
        };
        let is_placed = config.rolloff != Rolloff::Everywhere;
        let offset = if is_placed { input.position - input.listener.position } else { Vec3::ZERO };
        let distance = offset.length();
        let speed = self.distance.replace(distance).map(|last| (distance - last) / seconds);
        // Anything faster is a teleport, or a cut of the camera.
        if let Some(speed) = speed.filter(|speed| speed.abs() < SPEED / 3.0) {
            self.recession += (speed - self.recession) * damping(15.0, seconds);
        }
        let gain = config.volume * volume * config.carry(distance);
        if gain < SILENT || !distance.is_finite() {
            self.walled = None;
            return None;
        }
        let muffling = if is_placed && config.muffling > 0.0 {
            config.muffling * self.muffle(input, seconds, world)
        } else {
            0.0
        };
        Some(Order {
            play: (input.id, self.plays),
            clip: self.clip?,
            seconds: at,
            loops: config.loops,
            gain: gain * (1.0 - 0.6 * muffling),
            pitch: config.pitch * pitch * self.doppler(config),
            cutoff: CUTOFF[0] * (CUTOFF[1] / CUTOFF[0]).powf(muffling),
            direction: input.listener.rotation.inverse()
                * offset.normalize_or_zero()
                * ramp(0.0, 0.3, distance),
            reverb: config.reverb * f32::from(is_placed),
        })
    }

    /// The share of three rays that is blocked, so that a doorpost muffles a little and a wall a lot.
    fn muffle(&mut self, input: &SourceInput, seconds: f32, world: &dyn World) -> f32 {
        self.until_look -= seconds;
        let [mut found, heard] = self.walled.unwrap_or([0.0, f32::NAN]);
        if self.walled.is_none() || self.until_look <= 0.0 {
            // Spread out, so that sources that began together do not all look in the same step.
            self.until_look = LOOK * (0.75 + (input.position.element_sum() * 7.3).fract().abs() / 2.0);
            let aside =
                (input.position - input.listener.position).cross(Vec3::Y).normalize_or(Vec3::X) * 0.25;
            let is_blocked = |side: &f32| {
                let from = input.listener.position + aside * *side;
                let (way, distance) = (input.position - from).normalize_and_length();
                world
                    .cast(
                        Capsule::ball(from, 0.0),
                        way,
                        (distance - 0.15).max(0.0),
                        Purpose::Hearing.but(input.id),
                    )
                    .is_some()
            };
            found = [0.0, -1.0, 1.0].into_iter().filter(is_blocked).count() as f32 / 3.0;
        }
        let heard = if heard.is_nan() { found } else { heard + (found - heard) * damping(9.0, seconds) };
        self.walled = Some([found, heard]);
        heard
    }
}
