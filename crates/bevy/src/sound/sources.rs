//! Steps each source, and tells the mixer which to play.

use std::sync::Arc;

use bevy::{asset::LoadState, platform::collections::HashMap, prelude::*};
use bevy_seedling::{context::SampleRate, prelude::*};
use setpiece::{
    sound::{Event, Pool, Reverb, Source, SourceInput},
    world::Placement,
};

use super::{
    ReverbZone, Sound, SoundEvent, SoundSettings,
    mixer::{Clip, Desk, Mixer},
};
use crate::{entity_of, meshes::MeshWorld, surface_of, viewer::Sightline};

/// The core's state of a [`Sound`]: `restart` or `stop` it, or read its `order`.
#[derive(Component, Debug, Clone, Default, Deref, DerefMut)]
pub struct SoundState {
    #[deref]
    core: Source,
    /// Those of its clips that are usable, each with its index; and their seconds. None until all have loaded.
    clips: Option<(Vec<(usize, AssetId<AudioSample>)>, Vec<f32>)>,
    is_seeded: bool,
    is_voiced: bool,
}

impl SoundState {
    /// One whose clips and variety come from a seed of your own.
    pub fn new(seed: u64) -> Self {
        Self { core: Source::new(seed), is_seeded: true, ..default() }
    }

    /// One that is silent until it is restarted.
    pub fn stopped(seed: u64) -> Self {
        let mut state = Self::new(seed);
        state.stop();
        state
    }

    /// Whether it has one of the voices.
    pub fn is_voiced(&self) -> bool {
        self.is_voiced
    }
}

#[derive(Resource)]
pub struct Voices {
    pool: Pool,
    desk: Desk,
    /// Mono copies. One is dropped here, and never on the audio thread.
    clips: HashMap<AssetId<AudioSample>, Clip>,
    retired: Vec<Clip>,
    seeds: u64,
}

impl Voices {
    pub fn new(count: usize) -> Self {
        Self {
            pool: Pool::new(count),
            desk: Desk::new(count),
            clips: default(),
            retired: default(),
            seeds: 0,
        }
    }
}

#[derive(Component)]
pub struct Echo;

pub fn connect(voices: Res<Voices>, mut commands: Commands) {
    let echo = commands.spawn((Echo, FreeverbNode { width: 1.0, ..default() })).id();
    commands
        .spawn(Mixer(voices.desk.clone()))
        .connect_with(MainBus, &[(0, 0), (1, 1)])
        .connect_with(echo, &[(2, 0), (2, 1)]);
}

fn mono(sample: &AudioSample, rate: u32) -> Clip {
    let sample = sample.get();
    let (frames, channels) = (sample.len_frames() as usize, sample.num_channels().get());
    let mut all = vec![vec![0.0; frames]; channels];
    sample.fill_buffers(&mut Vec::from_iter(all.iter_mut().map(Vec::as_mut_slice)), 0..frames, 0);
    let samples = (0..frames).map(|i| all.iter().map(|channel| channel[i]).sum::<f32>() / channels as f32);
    Clip { samples: samples.collect(), rate: sample.sample_rate().map_or(rate, Into::into) as f32 }
}

type Library<'w, 's> = (
    Res<'w, Assets<AudioSample>>,
    Res<'w, AssetServer>,
    Res<'w, SampleRate>,
    MessageReader<'w, 's, AssetEvent<AudioSample>>,
);

pub fn step(
    mut sounds: Query<(Entity, Ref<Sound>, &GlobalTransform, &mut SoundState)>,
    (samples, server, rate, mut changes): Library,
    (world, sightline, time, mut voices): (MeshWorld, Res<Sightline>, Res<Time<Real>>, ResMut<Voices>),
    mut events: MessageWriter<SoundEvent>,
    mut commands: Commands,
) {
    let (Voices { clips, retired, seeds, .. }, mut is_stale) = (&mut *voices, false);
    for change in changes.read() {
        if let AssetEvent::Modified { id } | AssetEvent::Removed { id } = change {
            retired.extend(clips.remove(id));
            is_stale = true;
        }
    }
    retired.retain(|clip| Arc::strong_count(&clip.samples) > 1);
    let listener = Placement { position: sightline.view.eye, rotation: sightline.view.rotation };
    for (entity, sound, place, state) in &mut sounds {
        let state = state.into_inner();
        if !std::mem::replace(&mut state.is_seeded, true) {
            *seeds += 1;
            state.core.reseed(*seeds);
        }
        if sound.is_changed() || is_stale || state.clips.is_none() {
            let is_settled = |clip: &Handle<AudioSample>| {
                samples.contains(clip)
                    || !matches!(server.load_state(clip), LoadState::Loading | LoadState::Loaded)
            };
            let (mut usable, mut lengths) = state.clips.take().unwrap_or_default();
            if sound.clips.iter().all(is_settled)
                && crate::is_valid(&sound, "sound", entity, sound.config.check())
            {
                usable.clear();
                lengths.clear();
                for (index, (id, sample)) in sound
                    .clips
                    .iter()
                    .enumerate()
                    .filter_map(|(i, clip)| Some((i, (clip.id(), samples.get(clip)?))))
                {
                    let clip = clips.entry(id).or_insert_with(|| mono(sample, rate.get().get()));
                    usable.push((index, id));
                    lengths.push(clip.samples.len() as f32 / clip.rate);
                }
                state.clips = Some((usable, lengths));
            }
        }
        let Some((usable, lengths)) = state.clips.as_ref().filter(|_| !sound.paused) else { continue };
        let input = SourceInput { id: surface_of(entity), position: place.translation(), listener, lengths };
        match state.core.step(&sound.config, &input, time.delta_secs(), &world) {
            Some(Event::Began(clip)) => _ = events.write(SoundEvent::Began(entity, usable[clip].0)),
            Some(Event::Finished) => {
                events.write(SoundEvent::Finished(entity));
                sound.despawns.then(|| commands.entity(entity).try_despawn());
            }
            _ => {}
        }
    }
}

pub fn voice(
    mut sounds: Query<(&Sound, &mut SoundState)>,
    settings: Res<SoundSettings>,
    voices: ResMut<Voices>,
) {
    let Voices { pool, desk, clips, .. } = voices.into_inner();
    for order in pool.orders().iter().flatten() {
        _ = sounds.get_mut(entity_of(order.play.0)).map(|(_, mut state)| state.is_voiced = false);
    }
    pool.step(
        sounds
            .iter()
            .filter(|(sound, state)| !sound.paused && state.clips.is_some())
            .filter_map(|(_, state)| state.order().copied()),
    );
    let orders = pool.orders().iter().map(|order| {
        let (order, (_, mut state)) =
            order.and_then(|order| Some((order, sounds.get_mut(entity_of(order.play.0)).ok()?)))?;
        state.is_voiced = true;
        Some((order, clips.get(&state.clips.as_ref()?.0.get(order.clip)?.1)?.clone()))
    });
    desk.set(orders, &settings);
}

pub fn echo(
    zones: Query<(&ReverbZone, &GlobalTransform)>,
    mut node: Single<&mut FreeverbNode, With<Echo>>,
    (sightline, voices): (Res<Sightline>, Res<Voices>),
) {
    let weigh = |(zone, place): (&ReverbZone, &GlobalTransform)| {
        (zone.reverb, Reverb::weight(place.affine(), zone.half_size, zone.edge, sightline.view.eye))
    };
    let reverb = Reverb::blend(zones.iter().map(weigh));
    voices.desk.set_echo(reverb.level);
    if reverb.level > 0.0 && (node.room_size, node.damping) != (reverb.size, reverb.damping) {
        (node.room_size, node.damping) = (reverb.size, reverb.damping);
    }
}
