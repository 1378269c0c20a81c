//! The Firewheel node that renders every voice. Its outputs are left, right, and what goes to the reverb.

use std::sync::{Arc, Mutex, PoisonError};

use bevy::prelude::*;
use bevy_seedling::{
    firewheel::{
        StreamInfo,
        channel_config::ChannelConfig,
        node::{
            AudioNode, AudioNodeInfo, AudioNodeProcessor, ConstructProcessorContext, EmptyConfig, NodeError,
            ProcBuffers, ProcExtra, ProcInfo, ProcStreamCtx, ProcessStatus,
        },
    },
    prelude::hrtf::Subject,
};
use hrtf::{HrirSphere, HrtfContext, HrtfProcessor};
use setpiece::sound::{Order, Voice, pan};

use super::SoundSettings;

/// Puts the level through the head's filters near to that without them.
const HEAD_GAIN: f32 = 1.0;
/// Keeps the fullest reverb under the direct sound, which carries the direction.
const ECHO_GAIN: f32 = 0.25;

#[derive(Clone)]
pub struct Clip {
    pub samples: Arc<[f32]>,
    pub rate: f32,
}

#[derive(Clone, Default)]
struct Board {
    orders: Vec<Option<(Order, Clip)>>,
    volume: f32,
    echo: f32,
    headphones: bool,
}

/// What the game writes and the audio thread reads. That one never waits for it.
#[derive(Clone)]
pub struct Desk(Arc<Mutex<Board>>);

impl Desk {
    pub fn new(voices: usize) -> Self {
        Self(Arc::new(Mutex::new(Board { orders: vec![None; voices], ..default() })))
    }

    fn board(&self) -> std::sync::MutexGuard<'_, Board> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn set(&self, orders: impl Iterator<Item = Option<(Order, Clip)>>, settings: &SoundSettings) {
        let mut board = self.board();
        board.orders.iter_mut().zip(orders).for_each(|(own, order)| *own = order);
        (board.volume, board.headphones) =
            (if settings.volume > 0.0 { settings.volume.min(16.0) } else { 0.0 }, settings.headphones);
    }

    pub fn set_echo(&self, level: f32) {
        self.board().echo = level * ECHO_GAIN;
    }
}

#[derive(Component, Clone)]
pub struct Mixer(pub Desk);

impl AudioNode for Mixer {
    type Configuration = EmptyConfig;

    fn info(&self, _: &EmptyConfig) -> Result<AudioNodeInfo, NodeError> {
        Ok(AudioNodeInfo::new().debug_name("setpiece").channel_config(ChannelConfig::new(0, 3)))
    }

    fn construct_processor(
        &self,
        _: &EmptyConfig,
        context: ConstructProcessorContext,
    ) -> Result<impl AudioNodeProcessor, NodeError> {
        Ok(Processor::new(self.0.clone(), context.stream_info.sample_rate.get()))
    }
}

/// A voice, and the last samples that went through the filter of each ear.
type Channel = (Voice<Arc<[f32]>>, [Vec<f32>; 2]);

struct Processor {
    desk: Desk,
    board: Board,
    rate: f32,
    channels: Vec<Channel>,
    head: Option<HrtfProcessor>,
    /// The volume and the echo that the last block ended with.
    levels: Option<[f32; 2]>,
    /// One voice's block, the mix of all, and what goes to the reverb; and how much of them has been played.
    block: Vec<f32>,
    mix: Vec<(f32, f32)>,
    send: Vec<f32>,
    played: usize,
}

impl Processor {
    fn new(desk: Desk, rate: u32) -> Self {
        let sphere = HrirSphere::new(AsRef::<[u8]>::as_ref(&Subject::Irc1040), rate).ok();
        let taps = sphere.as_ref().map_or(512, HrirSphere::len);
        // With this many samples in a block, the filters' FFT has a power of two.
        let size = (taps + taps / 2).next_power_of_two() + 1 - taps;
        let board = desk.board().clone();
        Self {
            channels: vec![
                (Voice::default(), [vec![0.0; taps - 1], vec![0.0; taps - 1]]);
                board.orders.len()
            ],
            head: sphere.map(|sphere| HrtfProcessor::new(sphere, 1, size)),
            levels: None,
            rate: rate as f32,
            block: vec![0.0; size],
            mix: vec![(0.0, 0.0); size],
            send: vec![0.0; size],
            played: size,
            desk,
            board,
        }
    }

    fn render(&mut self) {
        if let Ok(board) = self.desk.0.try_lock() {
            self.board.orders.clone_from(&board.orders);
            (self.board.volume, self.board.echo, self.board.headphones) =
                (board.volume, board.echo, board.headphones);
        }
        self.mix.fill((0.0, 0.0));
        self.send.fill(0.0);
        let count = self.block.len();
        let between = |[from, to]: [f32; 2], i: usize| from + (to - from) * (i + 1) as f32 / count as f32;
        for ((voice, [left, right]), wanted) in self.channels.iter_mut().zip(&self.board.orders) {
            let wanted = wanted.as_ref().map(|(order, clip)| (order, &clip.samples, clip.rate));
            let Some(orders) = voice.render(wanted, self.rate, &mut self.block) else {
                [left, right].into_iter().for_each(|ear| ear.fill(0.0));
                continue;
            };
            self.send
                .iter_mut()
                .zip(&self.block)
                .for_each(|(send, sample)| *send += sample * orders[1].reverb);
            if let Some((head, way)) =
                self.head.as_mut().filter(|_| self.board.headphones).zip(orders[1].direction.try_normalize())
            {
                let way = hrtf::Vec3::new(way.x, way.y, way.z);
                head.process_samples(HrtfContext {
                    source: &self.block,
                    output: &mut self.mix,
                    new_sample_vector: way,
                    prev_sample_vector: way,
                    prev_left_samples: left,
                    prev_right_samples: right,
                    new_distance_gain: HEAD_GAIN,
                    prev_distance_gain: HEAD_GAIN,
                });
                continue;
            }
            let [from, to] = orders.map(|order| pan(order.direction));
            for (i, (mix, sample)) in self.mix.iter_mut().zip(&self.block).enumerate() {
                *mix = (
                    mix.0 + sample * between([from[0], to[0]], i),
                    mix.1 + sample * between([from[1], to[1]], i),
                );
            }
        }
        let to = [self.board.volume, self.board.volume * self.board.echo];
        let from = self.levels.replace(to).unwrap_or(to);
        for (i, (mix, send)) in self.mix.iter_mut().zip(&mut self.send).enumerate() {
            let [volume, echo] = [0, 1].map(|level| between([from[level], to[level]], i));
            (*mix, *send) = ((mix.0 * volume, mix.1 * volume), *send * echo);
        }
        self.played = 0;
    }
}

impl AudioNodeProcessor for Processor {
    fn process(
        &mut self,
        info: &ProcInfo,
        ProcBuffers { outputs, .. }: ProcBuffers,
        _: &mut ProcExtra,
    ) -> ProcessStatus {
        let [left, right, send] = outputs else { return ProcessStatus::ClearAllOutputs };
        for frame in 0..info.frames {
            if self.played == self.mix.len() {
                self.render();
            }
            ((left[frame], right[frame]), send[frame]) = (self.mix[self.played], self.send[self.played]);
            self.played += 1;
        }
        ProcessStatus::OutputsModified
    }

    fn new_stream(&mut self, stream: &StreamInfo, _: &mut ProcStreamCtx) {
        if stream.sample_rate != stream.prev_sample_rate {
            *self = Self::new(self.desk.clone(), stream.sample_rate.get());
        }
    }
}
