//! Conversations. A [`Page`] is one line and its choices. With the feature `yarn`, a `Conversation` runs a Yarn `Script`.

#[cfg(feature = "yarn")]
mod conversation;
mod page;
#[cfg(feature = "yarn")]
mod program;
#[cfg(feature = "yarn")]
mod runner;
#[cfg(feature = "yarn")]
mod script;
#[cfg(feature = "yarn")]
mod variables;

pub use self::page::{Page, Press, TypewriterConfig};
#[cfg(feature = "yarn")]
pub use self::{
    conversation::{Conversation, ConversationInput, Event, SavedConversation},
    runner::{Call, Choice, Said},
    script::{Script, ScriptError},
    variables::{Variable, Variables},
};

/// The factor on a speaker's range within which a conversation that is shown stays so. It does not blink at the edge.
const LINGERING_RANGE: f32 = 1.1;

/// How far a player is from a speaker, as a share of the speaker's range. None beyond it. The least is shown.
pub fn share_of_range(distance: f32, range: f32, is_shown: bool) -> Option<f32> {
    let range = if is_shown { range * LINGERING_RANGE } else { range };
    let share = distance / range;
    (share < 1.0).then_some(share)
}
