//! Sounds that can be found by ear. Add [`SoundPlugin`], put a [`Viewer`](crate::viewer::Viewer) on the camera,
//! and spawn a [`Sound`]. Bevy's own `bevy_audio` must be off.
//!
//! It plays through bevy_seedling's main bus, so seedling's own players work beside it, as for music in stereo.

mod captions;
mod device;
mod mixer;
mod sources;

use bevy::prelude::*;
pub use bevy_seedling::{self, sample::AudioSample};
use bevy_seedling::{SeedlingSystems, prelude::RegisterNode};
pub use setpiece::sound::{Reverb, Rolloff, SoundConfig};

pub use self::{device::Recording, sources::SoundState};
use crate::{meshes::MeshesPlugin, theme::ThemePlugin, viewer::ViewerSystems};

/// Plays sounds. With no sound device it says so once, and all goes on in silence.
pub struct SoundPlugin {
    /// How many sounds are heard at once.
    pub voices: usize,
    /// Whether to leave the device alone, and render into the [`Recording`]: for tests and trailers.
    pub records: bool,
}

impl Default for SoundPlugin {
    fn default() -> Self {
        Self { voices: 32, records: false }
    }
}

/// A sound at its entity's place. It begins once its clips have loaded, and fades out if it is removed.
#[derive(Component, Debug, Clone, Default, Reflect)]
#[reflect(Component, Default)]
#[require(Transform, SoundState)]
pub struct Sound {
    /// WAV or Ogg files. Each play is one of them at random, never the same twice running.
    pub clips: Vec<Handle<AudioSample>>,
    /// How it plays.
    pub config: SoundConfig,
    /// What it is in words, for a player who cannot hear it. An empty one shows nothing.
    pub caption: String,
    /// Whether it is silent, and its time stands still.
    pub paused: bool,
    /// Whether its entity is despawned when it has finished.
    pub despawns: bool,
}

impl Sound {
    /// One that plays once.
    pub fn new(clips: impl IntoIterator<Item = Handle<AudioSample>>) -> Self {
        Self { clips: clips.into_iter().collect(), ..default() }
    }

    /// The same, with a caption.
    pub fn captioned(self, caption: impl Into<String>) -> Self {
        Self { caption: caption.into(), ..self }
    }

    /// The same, with another config.
    pub fn with(self, config: SoundConfig) -> Self {
        Self { config, ..self }
    }

    /// A copy to spawn at a point, which is gone when it has played.
    pub fn at(&self, point: Vec3) -> (Self, Transform) {
        (Self { despawns: true, ..self.clone() }, Transform::from_translation(point))
    }
}

/// A box around its entity's origin, in which the listener hears an echo.
#[derive(Component, Debug, Clone, Copy, Reflect)]
#[reflect(Component, Default)]
#[require(Transform)]
pub struct ReverbZone {
    /// Metres from its middle to its faces.
    pub half_size: Vec3,
    /// Metres, half inside and half outside, over which it blends with what is beyond.
    pub edge: f32,
    /// Its sound.
    pub reverb: Reverb,
}

impl Default for ReverbZone {
    fn default() -> Self {
        Self { half_size: Vec3::ONE, edge: 1.5, reverb: default() }
    }
}

/// What the player chooses.
#[derive(Resource, Debug, Clone, Copy, PartialEq, Reflect)]
#[reflect(Resource, Default)]
pub struct SoundSettings {
    /// The factor on every [`Sound`]. Captions show even at 0.
    pub volume: f32,
    /// Whether to filter sounds as a head and ears do, so that above, below and behind can be told on headphones.
    pub headphones: bool,
    /// Whether captions show.
    pub captions: bool,
}

impl Default for SoundSettings {
    fn default() -> Self {
        Self { volume: 1.0, headphones: false, captions: true }
    }
}

/// What the sound that each names did.
#[derive(Message, Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum SoundEvent {
    /// It began the clip with this index, heard or not.
    Began(Entity, usize),
    /// It has played, or none of its clips could be loaded.
    Finished(Entity),
}

impl Plugin for SoundPlugin {
    fn build(&self, app: &mut App) {
        crate::add_once(app, MeshesPlugin);
        crate::add_once(app, ThemePlugin);
        device::open(app, self.records);
        let steps = (sources::step, sources::voice, sources::echo).chain().before(SeedlingSystems::Acquire);
        app.register_simple_node::<mixer::Mixer>()
            .init_resource::<SoundSettings>()
            .insert_resource(sources::Voices::new(self.voices))
            .add_message::<SoundEvent>()
            .add_systems(Startup, (sources::connect, captions::spawn))
            .add_systems(PostUpdate, captions::draw.in_set(ViewerSystems::Overlay))
            .add_systems(Last, steps);
    }
}
