//! Cutscenes. Add [`CutscenePlugin`], and spawn a [`Cutscene`] to play one. Its entity is the stage.

mod file;
mod play;
mod pose;

use bevy::prelude::*;
use serde::{Deserialize, Serialize};
use setpiece::cutscene::Performance;

pub use self::file::Timeline;
use crate::{
    events::AddEntityMessage,
    pause::is_playing,
    save::Keep,
    schedule::{AddInTurn, SetpieceSystems, Turn},
    sound::SoundPlugin,
};

/// Plays each [`Cutscene`]. It brings [`SoundPlugin`].
pub struct CutscenePlugin;

/// A cutscene, whose places are in this entity's frame. The things that it moves are found by `Name`.
/// Despawn it, or remove this, and the player has their camera and control back.
#[derive(Component, Debug, Clone, Reflect)]
#[reflect(Component, Default)]
#[require(Transform, CutsceneState, play::Cast)]
pub struct Cutscene {
    /// A `.cutscene.toml` file. With Bevy's `file_watcher` feature, it may be edited while it plays.
    pub timeline: Handle<Timeline>,
    /// Whether it plays as soon as it has loaded. If not, it waits for [`CutsceneState::play`].
    pub plays_at_once: bool,
    /// Whether the player may skip it.
    pub can_skip: bool,
    /// Seconds in which the camera goes back to the player.
    pub blend_out: f32,
}

impl Default for Cutscene {
    fn default() -> Self {
        Self::new(default())
    }
}

impl Cutscene {
    /// One that plays at once.
    pub fn new(timeline: Handle<Timeline>) -> Self {
        Self { timeline, plays_at_once: true, can_skip: true, blend_out: 0.9 }
    }

    /// One that waits. Spawn it with the level, with a `Name`, and a snapshot will know whether it has been played.
    pub fn waiting(timeline: Handle<Timeline>) -> Self {
        Self { plays_at_once: false, ..Self::new(timeline) }
    }
}

/// Where a [`Cutscene`] has got to: `play` it, pause it, `seek` in it or `skip` it.
#[derive(Component, Debug, Clone, Default, Deref, DerefMut, Serialize, Deserialize)]
#[serde(transparent)]
pub struct CutsceneState(Performance);

impl CutsceneState {
    /// Plays it from the start.
    pub fn play(&mut self) {
        self.0.play();
    }

    /// Whether it has begun, and not ended.
    pub fn is_playing(&self) -> bool {
        self.0.is_playing()
    }

    /// Whether it has ended.
    pub fn is_over(&self) -> bool {
        self.0.is_over()
    }
}

/// What happened in the cutscene that each names.
#[derive(Message, Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub enum CutsceneEvent {
    /// One of its timeline's events. Each fires once, played or skipped.
    Cue(Entity, String),
    /// It is over, and its things are where it leaves them.
    Ended(Entity),
    /// Its file cannot be read, or names something that is not there. In the first case it ends at once.
    Fault(Entity, String),
}

/// In `Update`: all that sends [`CutsceneEvent`]s.
#[derive(SystemSet, Debug, Clone, PartialEq, Eq, Hash)]
pub struct CutsceneSystems;

crate::events::entity_event!(CutsceneEvent: Cue, Ended, Fault);

crate::base::plugin!(CutscenePlugin, build);

fn build(app: &mut App) {
    // Clips write every node of their model, so a track on one of those comes after.
    let steps = (
        play::step,
        play::cast,
        play::sounds.run_if(is_playing),
        pose::clips,
        pose::tracks,
        pose::player,
        play::finish,
    );
    app.add_plugins(SoundPlugin::default())
        .init_asset::<Timeline>()
        .register_asset_loader(file::Loader)
        .add_entity_message::<CutsceneEvent>()
        .keep_component::<CutsceneState>("cutscene")
        .add_observer(play::interrupt)
        .add_in_turn(SetpieceSystems::Attend, Turn::Cutscene, steps.in_set(CutsceneSystems))
        .add_in_turn(SetpieceSystems::Draw, Turn::Cutscene, play::draw);
}
