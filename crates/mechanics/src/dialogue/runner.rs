//! Yarn's runner, a page at a time.
//!
//! Yarn cannot save its place in a node. So the way there is kept: the dice's seed, and for each turn what was chosen
//! before it and what the game had changed or answered. Going that way again, silently, ends in the same place.

use std::{
    any::Any,
    collections::{HashMap, VecDeque},
    sync::{
        Arc, Mutex, PoisonError,
        atomic::{AtomicUsize, Ordering},
    },
};

use glam::FloatExt;
use serde::{Deserialize, Serialize};
use yarnspinner::{
    prelude::{
        Dialogue, DialogueEvent, DialogueOption, Language, LineId, OptionId, StringInfo, TextProvider,
        YarnLine, YarnValue,
    },
    runtime::{Command, MemoryVariableStorage},
};

use super::{
    Event, Script, Variable, Variables,
    program::{ANSWER, CALLS, ENTERED, PRIVATE, argument},
    script::icon_of,
    variables::{VISITS, seen_by, shared_name},
};
use crate::words::Words;

/// The most of Yarn's events between two lines. A command is one, and a jump is three.
const PATIENCE: usize = 6000;

/// Something that the player may say.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Choice {
    /// Its words, which are the icon's text alternative.
    pub text: String,
    /// The name in its `#icon:` tag.
    pub icon: Option<String>,
    pub(super) option: usize,
}

/// A line, and the choices under it.
#[derive(Debug, Clone, Default, PartialEq)]
#[non_exhaustive]
pub struct Said {
    /// Who says it, as it is shown.
    pub name: String,
    /// The same, as the script has it before it is translated.
    pub speaker: String,
    /// What they say.
    pub text: String,
    /// What the player may answer.
    pub choices: Vec<Choice>,
}

/// A script's call of one of the game's functions.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Call {
    /// The function's name.
    pub name: String,
    /// What it is given.
    pub arguments: Vec<Variable>,
}

/// What comes next.
#[derive(Debug, Clone, PartialEq)]
pub enum Next {
    Page(Said),
    /// Seconds, from `<<wait 2>>`.
    Wait(f32),
    Call(Call),
    End,
}

/// What a turn begins with.
pub enum Reply {
    Nothing,
    Option(usize),
    Answer(Variable),
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Way {
    pub node: String,
    pub seed: u64,
    /// The option that was chosen before each, and the variables that were changed.
    pub turns: Vec<(Option<usize>, Variables)>,
}

pub struct Runner {
    dialogue: Dialogue,
    file: String,
    lines: Lines,
    pub way: Way,
    /// What Yarn has told of, and no page has used yet.
    events: VecDeque<DialogueEvent>,
    /// A line that is the last before some choices. It waits for them, to share its page.
    held: Option<Said>,
    /// The variable that counts the visits to this node, and what it held when the node was entered.
    visits: Option<(String, f32)>,
}

#[derive(Debug, Clone)]
struct Lines {
    written: Arc<HashMap<LineId, StringInfo>>,
    translated: Arc<HashMap<String, String>>,
    /// The number of the last line that was asked for, which is where any fault is.
    last_number: Arc<AtomicUsize>,
}

impl Lines {
    fn text(&self, id: &LineId) -> Option<&String> {
        self.translated.get(&id.0).or(self.written.get(id).map(|line| &line.text))
    }
}

impl TextProvider for Lines {
    fn clone_shallow(&self) -> Box<dyn TextProvider> {
        Box::new(self.clone())
    }

    fn get_text(&self, id: &LineId) -> Option<String> {
        self.last_number.store(self.written.get(id)?.line_number, Ordering::Relaxed);
        self.text(id).cloned()
    }

    fn accept_line_hints(&mut self, _: &[LineId]) {}

    fn set_language(&mut self, _: Option<Language>) {}

    fn get_language(&self) -> Option<Language> {
        None
    }

    fn are_lines_available(&self) -> bool {
        true
    }

    fn as_any(&self) -> &dyn Any {
        self
    }

    fn as_any_mut(&mut self) -> &mut dyn Any {
        self
    }
}

/// Replaces Yarn's dice, which cannot be seeded.
fn add_dice(dialogue: &mut Dialogue, seed: u64) {
    let generator = Arc::new(Mutex::new(fastrand::Rng::with_seed(seed)));
    let random = move || generator.lock().unwrap_or_else(PoisonError::into_inner).f32();
    let library = dialogue.library_mut();
    let roll = random.clone();
    library.add_function("dice", move |sides: u32| 1 + (roll() * sides as f32) as u32);
    let roll = random.clone();
    library.add_function("random_range", move |min: f32, max: f32| {
        let are_whole = min.fract() == 0.0 && max.fract() == 0.0;
        if are_whole { min + (roll() * (max - min + 1.0)).floor() } else { min.lerp(max, roll()) }
    });
    let roll = random.clone();
    library.add_function("random_range_float", move |min: f32, max: f32| min.lerp(max, roll()));
    library.add_function("random", random);
}

impl Runner {
    pub fn new(script: &Script, words: &Words, node: &str, seed: u64) -> Result<Self, String> {
        let lines = Lines {
            written: script.lines.clone(),
            translated: words.lines().clone(),
            last_number: Arc::new(AtomicUsize::new(1)),
        };
        let mut dialogue = Dialogue::new(Box::new(MemoryVariableStorage::new()), Box::new(lines.clone()));
        add_dice(&mut dialogue, seed);
        dialogue.replace_program(script.program.clone()).set_language_code(Language::new(words.language()));
        if dialogue.set_node(node).is_err() {
            let mut nodes: Vec<&str> = script.program.nodes.keys().map(String::as_str).collect();
            nodes.sort_unstable();
            return Err(format!("{}: it has no node `{node}`, only {}", script.file, nodes.join(", ")));
        }
        Ok(Self {
            dialogue,
            file: script.file.clone(),
            lines,
            way: Way { node: node.into(), seed, turns: Vec::new() },
            events: VecDeque::new(),
            held: None,
            visits: None,
        })
    }

    /// Goes a way again, with no effect on anything. Gives what its last turn led to.
    pub fn retrace(script: &Script, words: &Words, way: &Way) -> Result<(Self, Next), String> {
        let mut runner = Self::new(script, words, &way.node, way.seed)?;
        let mut next = Next::End;
        for (option, changes) in &way.turns {
            next = runner.take_turn(*option, changes.clone(), &mut Vec::new())?;
        }
        Ok((runner, next))
    }

    /// Runs on to the next page, wait or call. The script's commands are added to `events`.
    pub fn advance(
        &mut self,
        reply: Reply,
        shared: &mut Variables,
        events: &mut Vec<Event>,
    ) -> Result<Next, String> {
        let storage = self.dialogue.variable_storage();
        let mut changes = seen_by(&self.file, shared);
        changes.retain(|name, value| {
            // What a script has only declared is kept as a change too, since it may declare something else by the next load.
            self.way.turns.is_empty() || storage.get(name).ok() != Some(value.clone().into_yarn())
        });
        let mut option = None;
        match reply {
            Reply::Nothing => {}
            Reply::Option(chosen) => option = Some(chosen),
            Reply::Answer(answer) => _ = changes.insert(ANSWER.into(), answer),
        }
        let next = self.take_turn(option, changes, events);
        for (name, value) in self.dialogue.variable_storage().variables() {
            if !name.starts_with(PRIVATE) {
                shared.insert(shared_name(&self.file, &name), Variable::from_yarn(value));
            }
        }
        next
    }

    /// A cause, with the file and the line that it has got to.
    pub fn fault(&self, cause: &str) -> String {
        format!("{}:{}: {cause}", self.file, self.lines.last_number.load(Ordering::Relaxed))
    }

    fn take_turn(
        &mut self,
        option: Option<usize>,
        changes: Variables,
        events: &mut Vec<Event>,
    ) -> Result<Next, String> {
        self.way.turns.push((option, changes.clone()));
        // Yarn panics on `number("many")`, on a `select` with no such case, and on the like.
        let run = std::panic::AssertUnwindSafe(|| self.run(option, changes, events));
        let next = std::panic::catch_unwind(run).unwrap_or_else(|panic| {
            let cause = panic.downcast_ref::<String>().map_or("a value has the wrong type", String::as_str);
            Err(format!("at or after this line, Yarn cannot go on: {cause}"))
        });
        next.map_err(|cause| self.fault(&cause))
    }

    fn run(
        &mut self,
        option: Option<usize>,
        changes: Variables,
        events: &mut Vec<Event>,
    ) -> Result<Next, String> {
        for (name, value) in changes {
            self.set(name, value.into_yarn())?;
        }
        if let Some(option) = option {
            self.dialogue.set_selected_option(OptionId(option)).map_err(|error| error.to_string())?;
        }
        for _ in 0..PATIENCE {
            let event = self.next_event()?;
            if turns_the_page(&event)
                && let Some(said) = self.held.take()
            {
                self.events.push_front(event);
                return Ok(Next::Page(said));
            }
            match event {
                DialogueEvent::Line(line) => {
                    let said = self.said(&line);
                    let tags = self.lines.written.get(&line.id).map_or(&[][..], |line| &line.metadata);
                    if !tags.iter().any(|tag| tag == "lastline") {
                        return Ok(Next::Page(said));
                    }
                    self.held = Some(said);
                }
                DialogueEvent::Options(options) => {
                    let choices = self.choices(&options)?;
                    return Ok(Next::Page(Said { choices, ..self.held.take().unwrap_or_default() }));
                }
                DialogueEvent::Command(command) => {
                    if let Some(next) = self.obey(command, events)? {
                        return Ok(next);
                    }
                }
                DialogueEvent::DialogueComplete => return self.end(),
                _ => {}
            }
        }
        Err("after this line, the script jumps round and round and says nothing".into())
    }

    /// Carries a command out, or passes it on to the game. Gives what ends the turn, if it does.
    fn obey(&mut self, command: Command, events: &mut Vec<Event>) -> Result<Option<Next>, String> {
        let words: Vec<String> = command.parameters.into_iter().map(String::from).collect();
        match command.name.as_str() {
            "wait" => {
                return match words.first().and_then(|seconds| seconds.parse::<f32>().ok()) {
                    Some(seconds) if seconds.is_finite() => Ok(Some(Next::Wait(seconds))),
                    _ => Err("after this line, `wait` needs a number of seconds".into()),
                };
            }
            // The compiler knows `<<stop>>`, but takes `<<stop >>` for one of the game's.
            "stop" => return self.end().map(Some),
            CALLS => return Ok(self.call(&words).map(Next::Call)),
            ENTERED => {
                let name = format!("{VISITS}{}", self.dialogue.current_node().unwrap_or_default());
                self.visits = self.number(&name).map(|count| (name, count));
            }
            _ => events.push(Event::Command(command.name, words)),
        }
        Ok(None)
    }

    fn call(&self, words: &[String]) -> Option<Call> {
        let [name, count] = words else { return None };
        let mut arguments = Vec::new();
        for index in 0..count.parse().ok()? {
            arguments.push(Variable::from_yarn(self.dialogue.variable_storage().get(&argument(index)).ok()?));
        }
        Some(Call { name: name.clone(), arguments })
    }

    fn next_event(&mut self) -> Result<DialogueEvent, String> {
        if self.events.is_empty() && self.dialogue.can_continue() {
            self.events.extend(self.dialogue.continue_().map_err(|error| error.to_string())?);
        }
        Ok(self.events.pop_front().unwrap_or(DialogueEvent::DialogueComplete))
    }

    /// To stop is to reach the node's end, but Yarn counts a visit only at the end itself or at a jump.
    fn end(&mut self) -> Result<Next, String> {
        if let Some((name, count)) = self.visits.take()
            && self.number(&name) == Some(count)
        {
            self.set(name, YarnValue::Number(count + 1.0))?;
        }
        Ok(Next::End)
    }

    fn set(&mut self, variable: String, value: YarnValue) -> Result<(), String> {
        self.dialogue.variable_storage_mut().set(variable, value).map_err(|error| error.to_string())
    }

    fn number(&self, variable: &str) -> Option<f32> {
        f32::try_from(self.dialogue.variable_storage().get(variable).ok()?).ok()
    }

    fn choices(&self, options: &[DialogueOption]) -> Result<Vec<Choice>, String> {
        let mut choices = Vec::new();
        for option in options.iter().filter(|option| option.is_available) {
            choices.push(Choice {
                text: self.said(&option.line).text,
                icon: self.lines.written.get(&option.line.id).and_then(icon_of).map(String::from),
                option: option.id.0,
            });
        }
        if choices.is_empty() { Err("every one of these choices is shut".into()) } else { Ok(choices) }
    }

    fn said(&self, line: &YarnLine) -> Said {
        let (name, text) = self.name_and_text(line);
        let mut speaker = name.clone();
        if self.lines.translated.contains_key(&line.id.0)
            && let Some(written) = self.lines.written.get(&line.id)
            && let Some((written_name, _)) = written.text.split_once(':')
        {
            speaker = written_name.trim().into();
        }
        Said { name, speaker, text, choices: Vec::new() }
    }

    /// Yarn's own way cuts the line in the wrong place, or panics, if the name has markup or an accent.
    fn name_and_text(&self, line: &YarnLine) -> (String, String) {
        let is_marked = self.lines.text(&line.id).is_some_and(|text| text.contains("[character"));
        let Some(mark) = line.attribute("character").filter(|_| is_marked) else {
            let (name, text) = line.text.split_once(':').unwrap_or(("", line.text.as_str()));
            return (name.trim().into(), text.trim().into());
        };
        let before = line.text.chars().take(mark.position);
        let after = line.text.chars().skip(mark.position + mark.length);
        let text: String = before.chain(after).collect();
        (mark.property("name").map(ToString::to_string).unwrap_or_default(), text.trim().into())
    }
}

fn turns_the_page(event: &DialogueEvent) -> bool {
    match event {
        DialogueEvent::Command(command) => command.name == "wait" || command.name == "stop",
        other => matches!(other, DialogueEvent::Line(_) | DialogueEvent::DialogueComplete),
    }
}
