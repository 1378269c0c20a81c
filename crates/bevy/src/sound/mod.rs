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
use crate::{
    events::AddEntityMessage,
    meshes::MeshesPlugin,
    save::Keep,
    schedule::{AddInTurn, SetpieceSystems, Turn},
};

/// Plays sounds. With no sound device it says so once, and all goes on in silence.
///
/// Other plugins bring the default one. One that you set otherwise takes its place, in whichever order they are added.
#[derive(Resource, Debug, Clone, Copy, PartialEq, Eq)]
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

/// Lets a [`Sound`] play on in a pause, as a menu's music does. So does any that is spawned in one, and `despawns`.
#[derive(Component, Debug, Clone, Copy, Default, Reflect)]
#[reflect(Component, Default)]
pub struct Unpausable;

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

crate::events::entity_event!(SoundEvent: Began, Finished);

impl Plugin for SoundPlugin {
    fn build(&self, app: &mut App) {
        if crate::base::is_first::<Self>(app) {
            app.insert_resource(*self);
            build(app);
        } else if *self != Self::default() {
            app.insert_resource(*self);
        }
    }

    /// By now the game has said which settings it wants.
    fn finish(&self, app: &mut App) {
        if let Some(chosen) = app.world_mut().remove_resource::<Self>() {
            app.insert_resource(sources::Voices::new(chosen.voices));
            device::open(app, chosen.records);
        }
    }

    fn is_unique(&self) -> bool {
        false
    }
}

fn build(app: &mut App) {
    crate::base::need_assets(app);
    device::add_seedling(app);
    let steps = (sources::mark_lasting, sources::load, sources::step, sources::voice, sources::echo);
    app.add_plugins(MeshesPlugin)
        .register_simple_node::<mixer::Mixer>()
        .init_resource::<SoundSettings>()
        .add_entity_message::<SoundEvent>()
        .keep::<sources::Lasting, _>("sound", sources::save, sources::restore)
        .add_systems(Startup, sources::connect)
        .add_in_turn(SetpieceSystems::Draw, Turn::Sound, (captions::list, captions::point))
        .add_in_turn(SetpieceSystems::Finish, Turn::Sound, steps.before(SeedlingSystems::Acquire))
        .init_resource::<captions::Lines>();
}
