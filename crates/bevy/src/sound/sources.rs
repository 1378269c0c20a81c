//! Steps each source, and tells the mixer which to play.

use std::sync::Arc;

use bevy::{asset::LoadState, platform::collections::HashMap, prelude::*};
use bevy_seedling::{context::SampleRate, prelude::*};
use setpiece::{
    sound::{Event, Pool, Reverb, Source, SourceInput},
    world::Placement,
};

use super::{
    ReverbZone, Sound, SoundEvent, SoundSettings, Unpausable,
    mixer::{Clip, Desk, Mixer},
};
use crate::{config::Checker, entity_of, meshes::MeshWorld, pause::Pause, surface_of, viewer::Sightline};

/// The core's state of a [`Sound`]: `restart` or `stop` it, or read its `order`.
#[derive(Component, Debug, Clone, Default, Deref, DerefMut)]
pub struct SoundState {
    #[deref]
    core: Source,
    /// Those of its clips that are usable, each with its index; and their seconds. None until all have loaded.
    clips: Option<(Vec<(usize, AssetId<AudioSample>)>, Vec<f32>)>,
    is_seeded: bool,
    is_voiced: bool,
    /// Whether it was spawned in a pause, to play once. None until it has been seen.
    is_for_menu: Option<bool>,
    /// Whether its time stands still, by its own `paused` or the game's.
    pub(super) is_held: bool,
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

/// On a sound with a name that stays when it has played. A snapshot keeps how far it has got.
#[derive(Component)]
pub struct Lasting;

pub fn mark_lasting(sounds: Query<(Entity, &Sound), (Added<Sound>, With<Name>)>, mut commands: Commands) {
    for (entity, sound) in &sounds {
        if !sound.despawns {
            commands.entity(entity).try_insert(Lasting);
        }
    }
}

pub fn save(entity: EntityRef) -> Option<Source> {
    Some(entity.get::<SoundState>()?.core.clone())
}

pub fn restore(mut entity: EntityWorldMut, core: Source) {
    if let Some(mut state) = entity.get_mut::<SoundState>() {
        state.core = core;
        state.is_seeded = true;
    }
}

/// Makes the mono copies of each sound's clips, once those have all loaded or failed.
pub fn load(
    mut sounds: Query<(Ref<Sound>, &mut SoundState)>,
    samples: Res<Assets<AudioSample>>,
    server: Res<AssetServer>,
    rate: Res<SampleRate>,
    mut changes: MessageReader<AssetEvent<AudioSample>>,
    voices: ResMut<Voices>,
) {
    let Voices { clips, retired, seeds, .. } = voices.into_inner();
    let mut is_stale = false;
    for change in changes.read() {
        if let AssetEvent::Modified { id } | AssetEvent::Removed { id } = change {
            retired.extend(clips.remove(id));
            is_stale = true;
        }
    }
    retired.retain(|clip| Arc::strong_count(&clip.samples) > 1);
    let is_settled = |clip: &Handle<AudioSample>| {
        samples.contains(clip) || !matches!(server.load_state(clip), LoadState::Loading | LoadState::Loaded)
    };
    for (sound, mut state) in &mut sounds {
        if !state.is_seeded {
            *seeds += 1;
            state.core.reseed(*seeds);
            state.is_seeded = true;
        }
        if !(sound.is_changed() || is_stale || state.clips.is_none()) {
            continue;
        }
        let (mut usable, mut lengths) = state.clips.take().unwrap_or_default();
        if !sound.clips.iter().all(is_settled) {
            continue;
        }
        usable.clear();
        lengths.clear();
        for (index, handle) in sound.clips.iter().enumerate() {
            let Some(sample) = samples.get(handle) else { continue };
            let clip = clips.entry(handle.id()).or_insert_with(|| mono(sample, rate.get().get()));
            usable.push((index, handle.id()));
            lengths.push(clip.samples.len() as f32 / clip.rate);
        }
        state.clips = Some((usable, lengths));
    }
}

pub fn step(
    mut sounds: Query<(Entity, &Sound, &GlobalTransform, &mut SoundState, Has<Unpausable>)>,
    world: MeshWorld,
    sightline: Res<Sightline>,
    time: Res<Time<Real>>,
    pause: Res<Pause>,
    mut checker: Checker,
    mut commands: Commands,
) {
    let listener = Placement { position: sightline.view.eye, rotation: sightline.view.rotation };
    for (entity, sound, place, state, is_unpausable) in &mut sounds {
        let state = state.into_inner();
        let is_for_menu = *state.is_for_menu.get_or_insert(pause.is_paused && sound.despawns);
        state.is_held = sound.paused || (pause.is_paused && !is_unpausable && !is_for_menu);
        let Some((usable, lengths)) = state.clips.as_ref().filter(|_| !state.is_held) else { continue };
        let input = SourceInput { id: surface_of(entity), position: place.translation(), listener, lengths };
        let config = checker.valid(entity, &sound.config);
        let event = match state.core.step(&config, &input, time.delta_secs(), &world) {
            Some(Event::Began(clip)) => SoundEvent::Began(entity, usable[clip].0),
            Some(Event::Finished) => SoundEvent::Finished(entity),
            _ => continue,
        };
        commands.write_message(event);
        // It is triggered here, since its entity may not be there in the next frame.
        commands.trigger(event);
        if sound.despawns && event == SoundEvent::Finished(entity) {
            commands.entity(entity).try_despawn();
        }
    }
}

pub fn voice(
    mut sounds: Query<&mut SoundState, With<Sound>>,
    settings: Res<SoundSettings>,
    voices: ResMut<Voices>,
) {
    let Voices { pool, desk, clips, .. } = voices.into_inner();
    for order in pool.orders().iter().flatten() {
        if let Ok(mut state) = sounds.get_mut(entity_of(order.play.0)) {
            state.is_voiced = false;
        }
    }
    let playing = sounds.iter().filter(|state| !state.is_held && state.clips.is_some());
    pool.step(playing.filter_map(|state| state.order().copied()));
    let orders = pool.orders().iter().map(|order| {
        let order = (*order)?;
        let mut state = sounds.get_mut(entity_of(order.play.0)).ok()?;
        state.is_voiced = true;
        let (usable, _) = state.clips.as_ref()?;
        Some((order, clips.get(&usable.get(order.clip)?.1)?.clone()))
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
