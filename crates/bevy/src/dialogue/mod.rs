//! Conversations, from Yarn scripts. Add [`DialoguePlugin`], put a [`Viewer`](crate::viewer::Viewer) on the camera,
//! and a [`Speaker`] on whoever talks.

#[cfg(feature = "parts")]
mod items;
mod listen;
mod panel;
mod script;
mod talk;
mod voice;

use std::collections::BTreeMap;

use bevy::prelude::*;
use serde::{Deserialize, Serialize};
pub use setpiece::dialogue::{Said, ScriptError, TypewriterConfig, Variable};

#[cfg(feature = "parts")]
pub use self::items::YarnInventoryPlugin;
pub use self::{
    script::Script,
    talk::{AddYarnFunction, Choice, Conversation, YarnCall},
};
use crate::{
    events::AddEntityMessage,
    interaction::{InteractPlugin, Interactable},
    pause::is_playing,
    save::Keep,
    schedule::{AddInTurn, SetpieceSystems, Turn},
    seat::InitPerSeat,
    sound::{Sound, SoundPlugin},
};

/// Runs conversations. It brings [`InteractPlugin`] and [`SoundPlugin`].
pub struct DialoguePlugin;

/// One who can be talked to. A line that begins with another speaker's `Name` is said by that one.
#[derive(Component, Debug, Clone, Reflect)]
#[reflect(Component, Default)]
#[require(Interactable = Interactable::new("Talk"), Conversation)]
pub struct Speaker {
    /// A `.yarn` file.
    pub script: Handle<Script>,
    /// The node that a conversation begins at.
    pub node: String,
    /// What blips as their lines are typed.
    pub voice: Sound,
    /// How their lines are typed.
    pub typewriter: TypewriterConfig,
    /// From their origin to their head, which the panel is beside.
    pub head: Vec3,
    /// Metres beyond which the panel closes, and the conversation waits for the player to come back.
    pub range: f32,
    /// Whether the player may end it with their key.
    pub can_leave: bool,
}

impl Default for Speaker {
    fn default() -> Self {
        Self::new(default(), "Start")
    }
}

impl Speaker {
    /// One of a person's height, with no voice.
    pub fn new(script: Handle<Script>, node: impl Into<String>) -> Self {
        Self {
            script,
            node: node.into(),
            voice: default(),
            typewriter: default(),
            head: Vec3::Y * 1.6,
            range: 4.5,
            can_leave: true,
        }
    }
}

/// The variables that all scripts share, by names such as `$gold`. Read and write them at any time.
#[derive(Resource, Debug, Clone, Default, PartialEq, Deref, DerefMut, Serialize, Deserialize)]
pub struct Variables(pub BTreeMap<String, Variable>);

/// What happened in the conversation with the speaker that each names.
#[derive(Message, Debug, Clone, PartialEq)]
#[non_exhaustive]
pub enum DialogueEvent {
    /// It began.
    Began(Entity),
    /// The script has a command, such as `<<give key 2>>`: its name, and then its words.
    Command(Entity, String, Vec<String>),
    /// The player made the choice with this text.
    Chose(Entity, String),
    /// It ended, or was left.
    Ended(Entity),
    /// The script cannot go on, and the conversation is over. This names the file and the line.
    Failed(Entity, String),
}

crate::events::entity_event!(DialogueEvent: Began, Command, Chose, Ended, Failed);

crate::base::plugin!(DialoguePlugin, build);

fn build(app: &mut App) {
    use SetpieceSystems::*;
    app.add_plugins(SoundPlugin::default());
    let talking = (talk::begin, talk::run.run_if(is_playing.and_then(talk::has_work)), voice::type_out);
    app.add_plugins(InteractPlugin)
        .init_asset::<Script>()
        .register_asset_loader(script::Loader)
        .init_resource::<Variables>()
        .init_resource::<talk::Functions>()
        .init_per_seat::<listen::Pointed>()
        .add_entity_message::<DialogueEvent>()
        .keep_global("variables", |world| world.resource::<Variables>().clone(), World::insert_resource)
        .keep::<Conversation, _>("conversation", talk::save, talk::restore)
        .add_in_turn(Attend, Turn::DialogueInput, (panel::point, listen::listen))
        .add_in_turn(Attend, Turn::Dialogue, talking)
        .add_in_turn(Draw, Turn::Dialogue, (panel::build, panel::write, panel::place));
}
