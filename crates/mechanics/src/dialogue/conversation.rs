//! One speaker's conversation: where it is in its script, and what the player may do with it.

use serde::{Deserialize, Serialize};

use super::{
    Call, Choice, Page, Press, Said, Script, TypewriterConfig, Variable, Variables,
    runner::{Next, Reply, Runner, Way},
};
use crate::{curves::elapsed, words::Words};

/// The most of the game's functions that a script may call between two lines.
const MOST_CALLS: u32 = 1000;

/// What happened in a conversation.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub enum Event {
    /// It began.
    Began,
    /// The script has a command, such as `<<give key 2>>`: its name, and then its words.
    Command(String, Vec<String>),
    /// The player made the choice with this text.
    Chose(String),
    /// It ended, or was left.
    Ended,
    /// The script cannot go on, and the conversation is over. This names the file and the line.
    Failed(String),
}

/// What a step is given.
pub struct ConversationInput<'a> {
    /// The speaker's script.
    pub script: &'a Script,
    /// The player's language.
    pub words: &'a Words,
    /// The script reads and writes them.
    pub variables: &'a mut Variables,
    /// Decides the script's dice, with the number of conversations that this speaker has had.
    pub seed: u64,
}

/// A speaker's conversation with a player.
#[derive(Default)]
pub struct Conversation {
    stage: Stage,
    said: Said,
    page: Page,
    /// How many have begun, and how many pages have been turned.
    count: u64,
    turns: u64,
    /// How many functions have been called since the last page or wait.
    calls: u32,
    events: Vec<Event>,
}

#[derive(Default)]
enum Stage {
    #[default]
    Silent,
    /// At this node, in the next step.
    Beginning(String),
    Restoring(Way, Option<Turn>),
    Talking(Box<Runner>, Turn),
    /// It waits for the game's answer.
    Calling(Box<Runner>, Call),
    /// It ends in the next step, with this event.
    Ending(Event),
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
enum Turn {
    Reading,
    /// With its seconds left.
    Waiting(f32),
    /// The next step goes on from the line, or from the choice with this index.
    Going(Option<usize>),
    Answered(Variable),
}

/// What a snapshot keeps of a [`Conversation`].
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct SavedConversation {
    count: u64,
    way: Option<Way>,
    page: Page,
    #[serde(default)]
    turn: Option<Turn>,
}

impl Conversation {
    /// Begins at a node, without waiting for the player to ask.
    pub fn begin(&mut self, node: impl Into<String>) {
        self.stage = Stage::Beginning(node.into());
    }

    /// Goes on from a line, whether or not it has been typed. False if there is none, or it has choices.
    pub fn advance(&mut self) -> bool {
        self.said.choices.is_empty() && self.go(None)
    }

    /// Makes the choice with an index. False if there is no such choice.
    pub fn choose(&mut self, index: usize) -> bool {
        index < self.said.choices.len() && self.go(Some(index))
    }

    /// Ends it where it is.
    pub fn leave(&mut self) {
        match self.stage {
            Stage::Silent | Stage::Ending(_) => {}
            Stage::Beginning(_) => self.stage = Stage::Silent,
            _ => self.stage = Stage::Ending(Event::Ended),
        }
    }

    /// The player's key. It hurries the line, goes on, or makes the choice that is picked out.
    pub fn press(&mut self, config: &TypewriterConfig) {
        match self.page.press(config) {
            Press::Next => _ = self.advance(),
            Press::Chose(index) => _ = self.choose(index),
            Press::Hurried | Press::Ignored => {}
        }
    }

    fn go(&mut self, choice: Option<usize>) -> bool {
        let Stage::Talking(_, turn @ Turn::Reading) = &mut self.stage else { return false };
        *turn = Turn::Going(choice);
        true
    }

    /// Whether it has begun and not ended. The player may have walked away.
    pub fn is_open(&self) -> bool {
        !matches!(self.stage, Stage::Silent)
    }

    /// Whether it has a page for the player to read.
    pub fn is_reading(&self) -> bool {
        matches!(self.stage, Stage::Talking(_, Turn::Reading))
    }

    /// Whether a step has anything to do.
    pub fn is_due(&self) -> bool {
        !matches!(self.stage, Stage::Silent | Stage::Calling(..) | Stage::Talking(_, Turn::Reading))
    }

    /// The whole line, and its choices.
    pub fn said(&self) -> &Said {
        &self.said
    }

    /// The choices, once the line is typed.
    pub fn choices(&self) -> &[Choice] {
        if self.page.is_typed() { &self.said.choices } else { &[] }
    }

    /// The line as it is typed.
    pub fn page(&self) -> &Page {
        &self.page
    }

    /// The page, to type on or to pick a choice out.
    pub fn page_mut(&mut self) -> &mut Page {
        &mut self.page
    }

    /// Changes whenever the page does.
    pub fn turns(&self) -> u64 {
        self.turns
    }

    /// The function of the game's that the script waits for. Carry out the commands that came before it, and then
    /// [`answer`](Self::answer).
    pub fn call(&self) -> Option<&Call> {
        if let Stage::Calling(_, call) = &self.stage { Some(call) } else { None }
    }

    /// Gives the [`call`](Self::call) its value. None says that the game has no such function.
    pub fn answer(&mut self, value: Option<Variable>) {
        self.stage = match (std::mem::take(&mut self.stage), value) {
            (Stage::Calling(runner, _), Some(value)) => Stage::Talking(runner, Turn::Answered(value)),
            (Stage::Calling(runner, call), None) => {
                let cause = format!("after this line, there is no function `{}`", call.name);
                Stage::Ending(Event::Failed(runner.fault(&cause)))
            }
            (other, _) => other,
        };
    }

    /// Ends it because its script cannot be had.
    pub fn fail(&mut self, reason: String) -> &[Event] {
        self.events.clear();
        self.end(Event::Failed(reason));
        &self.events
    }

    /// Has the next step put its page into the words that it is given then.
    pub fn reword(&mut self) {
        if matches!(self.stage, Stage::Talking(..)) {
            self.restore(self.save());
        }
    }

    /// Its state as plain data.
    pub fn save(&self) -> SavedConversation {
        let (way, turn) = match &self.stage {
            Stage::Silent | Stage::Ending(_) => (None, None),
            Stage::Beginning(node) => (Some(Way { node: node.clone(), ..Way::default() }), None),
            Stage::Restoring(way, turn) => (Some(way.clone()), turn.clone()),
            Stage::Talking(runner, turn) => (Some(runner.way.clone()), Some(turn.clone())),
            Stage::Calling(runner, _) => (Some(runner.way.clone()), None),
        };
        SavedConversation { count: self.count, way, page: self.page.clone(), turn }
    }

    /// Puts it back. The next step finds its place in the script, or begins the node again if that has been rewritten.
    pub fn restore(&mut self, saved: SavedConversation) {
        let stage = match saved.way {
            None => Stage::Silent,
            Some(way) if way.turns.is_empty() => Stage::Beginning(way.node),
            Some(way) => Stage::Restoring(way, saved.turn),
        };
        *self = Self { stage, count: saved.count, page: saved.page, turns: self.turns, ..Self::default() };
    }

    /// Runs the script on, if that is due, and says what happened.
    pub fn step(&mut self, mut input: ConversationInput, seconds: f32) -> &[Event] {
        self.events.clear();
        let mut ran = Ok(());
        if matches!(self.stage, Stage::Restoring(..)) {
            ran = self.find_place(&mut input);
        }
        if let Err(reason) = ran.and_then(|()| self.run(&mut input, elapsed(seconds))) {
            self.end(Event::Failed(reason));
        }
        &self.events
    }

    fn find_place(&mut self, input: &mut ConversationInput) -> Result<(), String> {
        let Stage::Restoring(way, saved_turn) = std::mem::take(&mut self.stage) else { return Ok(()) };
        let retraced = Runner::retrace(input.script, input.words, &way).ok();
        let Some((runner, next)) = retraced.filter(|(_, next)| *next != Next::End) else {
            let runner = Runner::new(input.script, input.words, &way.node, way.seed)?;
            return self.take_turn(Box::new(runner), Reply::Nothing, input);
        };
        let saved_page = self.page.clone();
        self.turn_to(Box::new(runner), next)?;
        self.page.resume(saved_page);
        match (saved_turn, &mut self.stage) {
            (Some(Turn::Waiting(saved)), Stage::Talking(_, Turn::Waiting(left))) => *left = left.min(saved),
            (Some(Turn::Going(Some(index))), _) => _ = self.choose(index),
            (Some(Turn::Going(None)), _) => _ = self.advance(),
            (Some(Turn::Answered(value)), _) => self.answer(Some(value)),
            _ => {}
        }
        Ok(())
    }

    fn run(&mut self, input: &mut ConversationInput, seconds: f32) -> Result<(), String> {
        match std::mem::take(&mut self.stage) {
            Stage::Beginning(node) => {
                self.count = self.count.wrapping_add(1);
                self.events.push(Event::Began);
                let runner = Runner::new(input.script, input.words, &node, self.count ^ input.seed)?;
                self.take_turn(Box::new(runner), Reply::Nothing, input)?;
            }
            Stage::Talking(runner, Turn::Waiting(left)) if left > seconds => {
                self.stage = Stage::Talking(runner, Turn::Waiting(left - seconds));
            }
            Stage::Talking(runner, Turn::Waiting(_) | Turn::Going(None)) => {
                self.take_turn(runner, Reply::Nothing, input)?;
            }
            Stage::Talking(runner, Turn::Going(Some(index))) => {
                let choice = &self.said.choices[index];
                self.events.push(Event::Chose(choice.text.clone()));
                self.take_turn(runner, Reply::Option(choice.option), input)?;
            }
            Stage::Talking(runner, Turn::Answered(value)) => {
                self.take_turn(runner, Reply::Answer(value), input)?;
            }
            Stage::Ending(event) => self.end(event),
            resting => self.stage = resting,
        }
        Ok(())
    }

    fn take_turn(
        &mut self,
        mut runner: Box<Runner>,
        reply: Reply,
        input: &mut ConversationInput,
    ) -> Result<(), String> {
        let next = runner.advance(reply, input.variables, &mut self.events)?;
        self.turn_to(runner, next)
    }

    fn turn_to(&mut self, runner: Box<Runner>, next: Next) -> Result<(), String> {
        self.calls = if matches!(next, Next::Call(_)) { self.calls + 1 } else { 0 };
        if self.calls > MOST_CALLS {
            return Err(runner.fault("after this line, the script jumps round and round and says nothing"));
        }
        self.show(Said::default());
        match next {
            Next::Page(said) => {
                self.show(said);
                self.stage = Stage::Talking(runner, Turn::Reading);
            }
            Next::Wait(seconds) => self.stage = Stage::Talking(runner, Turn::Waiting(seconds)),
            Next::Call(call) => self.stage = Stage::Calling(runner, call),
            Next::End => self.end(Event::Ended),
        }
        Ok(())
    }

    fn show(&mut self, said: Said) {
        self.page = Page::new(said.text.clone(), said.choices.len());
        self.said = said;
        self.turns += 1;
    }

    fn end(&mut self, event: Event) {
        self.stage = Stage::Silent;
        self.calls = 0;
        self.show(Said::default());
        self.events.push(event);
    }
}
