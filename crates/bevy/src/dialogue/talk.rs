//! Runs the core's conversations, and answers their calls of the game's functions.

use std::hash::BuildHasher;

use bevy::{
    asset::LoadState,
    ecs::system::{SystemId, SystemParam},
    platform::{collections::HashMap, hash::FixedHasher},
    prelude::*,
};
use setpiece::dialogue::{self, ConversationInput, Event, SavedConversation};

use super::{DialogueEvent, Script, Speaker, Variable, Variables};
use crate::{
    interaction::Interacted,
    seat::{Seat, UsedBy},
    words::Words,
};

/// The frames that a call waits after a command, so that every system has read that and its effect can be asked about.
const FRAMES_AFTER_COMMAND: u8 = 2;

/// Something that the player may say.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Choice {
    /// Its words, which are the icon's text alternative.
    pub text: String,
    /// From its `#icon:` tag.
    pub icon: Option<Handle<Image>>,
}

/// A [`Speaker`]'s conversation with a player. Its methods do what the panel and the keys do.
#[derive(Component, Default)]
pub struct Conversation {
    pub(super) core: dialogue::Conversation,
    /// Those of the core's page, with their icons.
    pub(super) choices: Vec<Choice>,
    pub(super) is_shown: bool,
    /// Whether it has turned its speaker's prompt off, and so must turn it on again.
    pub(super) hides_prompt: bool,
    frames_to_call: u8,
}

impl Conversation {
    /// Begins at a node, without waiting for the player to ask.
    pub fn begin(&mut self, node: impl Into<String>) {
        self.core.begin(node);
    }

    /// Goes on from a line, whether or not it has been typed. False if there is none, or it has choices.
    pub fn advance(&mut self) -> bool {
        self.core.advance()
    }

    /// Makes the choice with an index. False if there is no such choice.
    pub fn choose(&mut self, index: usize) -> bool {
        self.core.choose(index)
    }

    /// Ends it where it is.
    pub fn leave(&mut self) {
        self.core.leave();
    }

    /// Whether it has begun and not ended. The player may have walked away.
    pub fn is_open(&self) -> bool {
        self.core.is_open()
    }

    /// Whether its player is near, and is reading it.
    pub fn is_shown(&self) -> bool {
        self.is_shown
    }

    /// Who speaks, and the part of their line that has been typed.
    pub fn line(&self) -> (&str, &str) {
        (&self.core.said().name, self.core.page().parts().0)
    }

    /// The choices, once the line is typed.
    pub fn choices(&self) -> &[Choice] {
        if self.core.page().is_typed() { &self.choices } else { &[] }
    }

    /// The whole line and its choices, however much has been typed.
    pub fn said(&self) -> &dialogue::Said {
        self.core.said()
    }

    /// The index of the choice that a press would make.
    pub fn picked(&self) -> Option<usize> {
        self.core.page().picked()
    }
}

pub fn save(entity: EntityRef) -> Option<SavedConversation> {
    Some(entity.get::<Conversation>()?.core.save())
}

pub fn restore(mut entity: EntityWorldMut, saved: SavedConversation) {
    if let Some(mut conversation) = entity.get_mut::<Conversation>() {
        conversation.core.restore(saved);
        conversation.choices.clear();
        conversation.is_shown = false;
    }
}

/// A script's call of one of the game's functions.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct YarnCall {
    /// Whose conversation it is.
    pub speaker: Entity,
    /// The player who talks to them.
    pub seat: Seat,
    /// What the function is given.
    pub arguments: Vec<Variable>,
}

#[derive(Resource, Default)]
pub struct Functions(HashMap<String, SystemId<In<YarnCall>, Variable>>);

/// Lets scripts call the game's own functions.
pub trait AddYarnFunction {
    /// Adds a system as a function. It takes `In<YarnCall>`, and returns a `bool`, a number or some text.
    fn add_yarn_function<Out: Into<Variable> + 'static, M>(
        &mut self,
        name: &str,
        function: impl IntoSystem<In<YarnCall>, Out, M> + 'static,
    ) -> &mut Self;
}

impl AddYarnFunction for App {
    fn add_yarn_function<Out: Into<Variable> + 'static, M>(
        &mut self,
        name: &str,
        function: impl IntoSystem<In<YarnCall>, Out, M> + 'static,
    ) -> &mut Self {
        let system = IntoSystem::into_system(function.map(Out::into));
        let id = self.world_mut().register_boxed_system::<In<YarnCall>, Variable>(Box::new(system));
        self.world_mut().get_resource_or_init::<Functions>().0.insert(name.into(), id);
        self
    }
}

pub fn begin(
    mut speakers: Query<(&Speaker, &mut Conversation)>,
    mut used: MessageReader<Interacted>,
    words: Res<Words>,
) {
    for &Interacted(entity) in used.read() {
        if let Ok((speaker, mut conversation)) = speakers.get_mut(entity) {
            conversation.begin(&speaker.node);
        }
    }
    for (_, mut conversation) in &mut speakers {
        if words.is_changed() {
            conversation.core.reword();
        }
        if conversation.frames_to_call > 0 {
            conversation.frames_to_call -= 1;
        }
    }
}

pub fn has_work(conversations: Query<&Conversation>) -> bool {
    conversations.iter().any(|conversation| conversation.core.is_due() || conversation.core.call().is_some())
}

pub fn run(world: &mut World) -> Result {
    let seconds = world.resource::<Time>().delta_secs();
    world.run_system_cached_with(step, seconds)?;
    while answer(world) {
        world.run_system_cached_with(step, 0.0)?;
    }
    Ok(())
}

/// Answers each call that is due. False if there was none.
fn answer(world: &mut World) -> bool {
    let mut calls = Vec::new();
    for (speaker, conversation, used_by) in
        world.query::<(Entity, &Conversation, Option<&UsedBy>)>().iter(world)
    {
        if let Some(call) = conversation.core.call().filter(|_| conversation.frames_to_call == 0) {
            let asked = YarnCall { speaker, seat: UsedBy::seat(used_by), arguments: call.arguments.clone() };
            calls.push((world.resource::<Functions>().0.get(&call.name).copied(), asked));
        }
    }
    let has_calls = !calls.is_empty();
    for (function, call) in calls {
        let speaker = call.speaker;
        let value = function.and_then(|function| {
            world
                .run_system_with(function, call)
                .inspect_err(|error| error!("a Yarn function failed: {error}"))
                .ok()
        });
        if let Some(mut conversation) = world.get_mut::<Conversation>(speaker) {
            conversation.core.answer(value);
        }
    }
    has_calls
}

#[derive(SystemParam)]
struct Library<'w> {
    scripts: Res<'w, Assets<Script>>,
    server: Res<'w, AssetServer>,
    words: Res<'w, Words>,
}

fn step(
    In(seconds): In<f32>,
    mut speakers: Query<(Entity, &Speaker, Option<&Name>, &mut Conversation)>,
    library: Library,
    mut variables: ResMut<Variables>,
    mut messages: MessageWriter<DialogueEvent>,
) {
    for (entity, speaker, name, conversation) in &mut speakers {
        if !conversation.core.is_due() {
            continue;
        }
        let conversation = conversation.into_inner();
        let script = library.scripts.get(&speaker.script);
        let events = match (script, library.server.load_state(&speaker.script)) {
            (Some(script), _) => {
                let seed = FixedHasher.hash_one(name.map(Name::as_str));
                let input =
                    ConversationInput { script, words: &library.words, variables: &mut variables, seed };
                conversation.core.step(input, seconds)
            }
            (None, LoadState::Failed(error)) => conversation.core.fail(error.to_string()),
            (None, _) => continue,
        };
        if events.iter().any(|event| matches!(event, Event::Command(..))) {
            conversation.frames_to_call = FRAMES_AFTER_COMMAND;
        }
        messages.write_batch(events.iter().filter_map(|event| message_for(entity, event.clone())));

        conversation.is_shown &= conversation.core.is_reading();
        conversation.choices.clear();
        for choice in &conversation.core.said().choices {
            let icon = script.zip(choice.icon.as_ref()).and_then(|(script, name)| script.icons.get(name));
            conversation.choices.push(Choice { text: choice.text.clone(), icon: icon.cloned() });
        }
    }
}

fn message_for(speaker: Entity, event: Event) -> Option<DialogueEvent> {
    Some(match event {
        Event::Began => DialogueEvent::Began(speaker),
        Event::Command(name, words) => DialogueEvent::Command(speaker, name, words),
        Event::Chose(text) => DialogueEvent::Chose(speaker, text),
        Event::Ended => DialogueEvent::Ended(speaker),
        Event::Failed(reason) => {
            error!("{reason}");
            DialogueEvent::Failed(speaker, reason)
        }
        _ => return None,
    })
}
