//! Opens the sound device, or stands in for one.

use std::{num::NonZeroU32, time::Duration};

use audioadapter_buffers::direct::InterleavedSlice;
use bevy::{platform::cell::SyncCell, prelude::*};
use bevy_seedling::{
    SeedlingCorePlugin,
    context::SampleRate,
    firewheel::{
        ActivateInfo,
        backend::BackendProcessInfo,
        cpal::cpal::{
            self,
            traits::{DeviceTrait, HostTrait},
        },
        node::StreamStatus,
        processor::FirewheelProcessor,
    },
    platform::{cpal::CpalPlatformPlugin, initialize_stream},
    prelude::*,
};

const BLOCK: usize = 512;

/// With [`SoundPlugin::records`](super::SoundPlugin::records), all that has been rendered: left and right.
/// It keeps pace with the app's clock, and grows until you drain it.
#[derive(Resource, Debug, Default, Deref, DerefMut)]
pub struct Recording(pub Vec<[f32; 2]>);

impl Recording {
    /// Samples a second.
    pub const RATE: u32 = 44_100;
}

/// With the samples that it is behind by.
#[derive(Resource)]
struct StandIn(SyncCell<FirewheelProcessor>, f64);

/// Says that seedling is Setpiece's to open. A game that has added it itself has chosen its own device.
#[derive(Resource)]
struct Unopened;

pub fn add_seedling(app: &mut App) {
    if !app.is_plugin_added::<SeedlingCorePlugin>() {
        app.add_plugins(SeedlingCorePlugin).insert_resource(Unopened);
    }
}

pub fn open(app: &mut App, records: bool) {
    if app.world_mut().remove_resource::<Unopened>().is_none() {
        return;
    }
    if records {
        app.init_resource::<Recording>();
    } else if cpal::default_host()
        .default_output_device()
        .is_some_and(|device| device.default_output_config().is_ok())
    {
        CpalPlatformPlugin.build(app);
        return;
    } else {
        warn!("there is no sound device, so the game is silent");
    }
    app.add_systems(PostStartup, start.in_set(SeedlingStartupSystems::StreamInitialization))
        .add_systems(Last, render.after(SeedlingSystems::Flush));
}

fn start(mut context: ResMut<AudioContext>, mut commands: Commands) -> Result {
    let [sample_rate, max_block_frames] =
        [Recording::RATE, BLOCK as u32].map(|count| NonZeroU32::new(count).unwrap_or(NonZeroU32::MIN));
    let info = ActivateInfo {
        sample_rate,
        max_block_frames,
        num_stream_in_channels: 0,
        num_stream_out_channels: 2,
        input_to_output_latency_seconds: 0.0,
    };
    let processor = context.with(|context| context.activate(info).map_err(|error| error.to_string()))?;
    commands.insert_resource(StandIn(SyncCell::new(processor), 0.0));
    initialize_stream(SampleRate::new(sample_rate), commands);
    Ok(())
}

/// Seedling's own players finish only if their samples are rendered, so this runs even when nobody listens.
fn render(
    stand_in: ResMut<StandIn>,
    time: Res<Time<Real>>,
    mut recording: Option<ResMut<Recording>>,
) -> Result {
    let StandIn(processor, owed) = stand_in.into_inner();
    *owed += time.delta().min(Duration::from_secs(1)).as_secs_f64() * f64::from(Recording::RATE);
    while *owed >= 1.0 {
        let (frames, mut block) = ((*owed as usize).min(BLOCK), [[0.0; 2]; BLOCK]);
        *owed -= frames as f64;
        let info = BackendProcessInfo {
            frames,
            process_timestamp: None,
            duration_since_stream_start: time.elapsed(),
            input_stream_status: StreamStatus::empty(),
            output_stream_status: StreamStatus::empty(),
            dropped_frames: 0,
            process_to_playback_delay: None,
        };
        let input = InterleavedSlice::new(&[0.0_f32; 0], 0, frames)?;
        processor.get().process(
            &input,
            &mut InterleavedSlice::new_mut(block.as_flattened_mut(), 2, frames)?,
            info,
        );
        recording.iter_mut().for_each(|recording| recording.extend(&block[..frames]));
    }
    Ok(())
}
