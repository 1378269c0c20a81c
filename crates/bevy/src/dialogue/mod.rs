//! Conversations, from Yarn scripts. Add [`DialoguePlugin`], put a [`Viewer`](crate::viewer::Viewer) on the camera,
//! and a [`Speaker`] on whoever talks.

mod panel;
mod runner;
mod script;
mod talk;

use std::collections::BTreeMap;

use bevy::prelude::*;
use serde::{Deserialize, Serialize};
pub use setpiece::dialogue::TypewriterConfig;

pub use self::{
    runner::Choice,
    script::{Script, ScriptError},
    talk::Conversation,
};
use crate::{
    interaction::{InteractPlugin, Interactable, InteractionSystems},
    save::Keep,
    sound::{Sound, SoundPlugin},
    viewer::ViewerSystems,
};

/// Runs conversations. It brings [`InteractPlugin`] and [`SoundPlugin`]; to set that one up, add it first.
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
        }
    }
}

/// The value of a script's variable.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
pub enum Variable {
    /// True or false.
    Bool(bool),
    /// A number.
    Number(f32),
    /// Words.
    Text(String),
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
    /// It ended.
    Ended(Entity),
    /// The script cannot go on, and the conversation is over. This names the file and the line.
    Failed(Entity, String),
}

impl Plugin for DialoguePlugin {
    fn build(&self, app: &mut App) {
        crate::add_once(app, InteractPlugin);
        crate::add_once(app, SoundPlugin::default());
        app.init_asset::<Script>()
            .register_asset_loader(script::Loader)
            .init_resource::<Variables>()
            .init_resource::<talk::Pointed>()
            .add_message::<DialogueEvent>()
            .keep_global("variables", |world| world.resource::<Variables>().clone(), World::insert_resource)
            .keep::<Conversation, _>("conversation", talk::save, talk::restore)
            .add_systems(Update, (panel::point, talk::listen).chain().before(InteractionSystems))
            .add_systems(Update, (talk::run, talk::type_out).chain().after(InteractionSystems))
            .add_systems(PostUpdate, (panel::build, panel::place).chain().in_set(ViewerSystems::Overlay));
    }
}
