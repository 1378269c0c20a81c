//! Yarn's runner, a page at a time.
//!
//! Yarn cannot save its place in a node. So the way there is kept: the dice's seed, and for each page what
//! was chosen before it and what the game had changed. Going that way again, silently, ends in the same place.

use std::{
    any::Any,
    collections::{BTreeMap, HashMap, VecDeque},
    sync::{Arc, Mutex, PoisonError},
};

use bevy::prelude::*;
use serde::{Deserialize, Serialize};
use yarnspinner::{
    prelude::{
        Dialogue, DialogueError, DialogueEvent, DialogueOption, Language, LineId, OptionId, StringInfo,
        TextProvider, YarnLibrary, YarnLine, YarnValue,
    },
    runtime::MemoryVariableStorage,
};

use super::{
    Script, Variable, Variables,
    script::{ENTERED, icon_of},
};

/// The most of Yarn's events between two lines. A command is one, and a jump is three.
const PATIENCE: usize = 6000;

/// Something that the player may say.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Choice {
    /// Its words, which are the icon's text alternative.
    pub text: String,
    /// From its `#icon:` tag.
    pub icon: Option<Handle<Image>>,
    option: usize,
}

/// A line, and the choices under it.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Said {
    pub name: String,
    pub text: String,
    pub choices: Vec<Choice>,
}

/// What comes next.
#[derive(Debug, Clone, PartialEq)]
pub enum Next {
    Page(Said),
    /// Seconds, from `<<wait 2>>`.
    Wait(f32),
    End,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Way {
    pub node: String,
    pub seed: u64,
    pub turns: Vec<(Option<usize>, BTreeMap<String, Variable>)>,
}

pub struct Runner {
    dialogue: Dialogue,
    script: Script,
    lines: Lines,
    pub way: Way,
    /// The variables as they were after the last turn.
    known: Variables,
    /// What Yarn has told of, and no page has used yet.
    events: VecDeque<DialogueEvent>,
    /// The variable that counts the visits to this node, and what it held when the node was entered.
    visits: Option<(String, f32)>,
}

/// The script's lines, and the last that was asked for, which is where any fault is.
#[derive(Debug, Clone)]
struct Lines(Arc<HashMap<LineId, StringInfo>>, Arc<Mutex<usize>>);

impl TextProvider for Lines {
    fn clone_shallow(&self) -> Box<dyn TextProvider> {
        Box::new(self.clone())
    }

    fn get_text(&self, id: &LineId) -> Option<String> {
        let line = self.0.get(id)?;
        *self.1.lock().unwrap_or_else(PoisonError::into_inner) = line.line_number;
        Some(line.text.clone())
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

impl Runner {
    pub fn new(script: &Script, node: &str, seed: u64) -> Result<Self, String> {
        let lines = Lines(script.lines.clone(), Arc::new(Mutex::new(1)));
        let mut dialogue = Dialogue::new(Box::new(MemoryVariableStorage::new()), Box::new(lines.clone()));
        let generator = Arc::new(Mutex::new(fastrand::Rng::with_seed(seed)));
        let random = move || generator.lock().unwrap_or_else(PoisonError::into_inner).f32();
        let [a, b, c] = [random.clone(), random.clone(), random.clone()];
        let ranged = move |min: f32, max: f32| {
            if min.fract() == 0.0 && max.fract() == 0.0 {
                min + (b() * (max - min + 1.0)).floor()
            } else {
                min.lerp(max, b())
            }
        };
        let library = dialogue.library_mut();
        library
            .add_function("random", random)
            .add_function("dice", move |sides: u32| 1 + (a() * sides as f32) as u32);
        library
            .add_function("random_range", ranged)
            .add_function("random_range_float", move |min: f32, max: f32| min.lerp(max, c()));
        dialogue.replace_program(script.program.clone()).set_language_code(Language::new("en"));
        if dialogue.set_node(node).is_err() {
            let mut nodes = Vec::from_iter(script.program.nodes.keys().map(String::as_str));
            nodes.sort_unstable();
            return Err(format!("{}: it has no node `{node}`, only {}", script.file, nodes.join(", ")));
        }
        Ok(Self {
            dialogue,
            script: script.clone(),
            lines,
            way: Way { node: node.into(), seed, turns: Vec::new() },
            known: default(),
            events: default(),
            visits: None,
        })
    }

    /// Goes a way again, with no effect on anything. Gives what its last turn led to.
    pub fn retrace(script: &Script, way: &Way) -> Result<(Self, Next), String> {
        let (mut runner, mut variables, mut next) =
            (Self::new(script, &way.node, way.seed)?, Variables::default(), Next::End);
        for (option, changes) in &way.turns {
            variables.extend(changes.clone());
            next = runner.advance(*option, &mut variables, |_, _| {})?;
        }
        Ok((runner, next))
    }

    pub fn choose(
        &mut self,
        choice: Option<&Choice>,
        variables: &mut Variables,
        command: impl FnMut(String, Vec<String>),
    ) -> Result<Next, String> {
        self.advance(choice.map(|choice| choice.option), variables, command)
    }

    fn advance(
        &mut self,
        option: Option<usize>,
        variables: &mut Variables,
        command: impl FnMut(String, Vec<String>),
    ) -> Result<Next, String> {
        let changes = variables.iter().filter(|(name, value)| self.known.get(*name) != Some(value));
        let changes = BTreeMap::from_iter(changes.map(|(name, value)| (name.clone(), value.clone())));
        self.way.turns.push((option, changes.clone()));
        // Yarn panics on `number("many")`, on a `select` with no such case, and on the like.
        let run = std::panic::AssertUnwindSafe(|| self.run(option, changes, command));
        let next = std::panic::catch_unwind(run).unwrap_or_else(|panic| {
            let cause = panic.downcast_ref::<String>().map_or("a value has the wrong type", String::as_str);
            Err(format!("at or after this line, Yarn cannot go on: {cause}"))
        });
        variables.extend(self.dialogue.variable_storage().variables().into_iter().map(|(name, value)| {
            match value {
                YarnValue::Boolean(value) => (name, Variable::Bool(value)),
                YarnValue::Number(value) => (name, Variable::Number(value)),
                YarnValue::String(value) => (name, Variable::Text(value)),
            }
        }));
        self.known.clone_from(variables);
        next.map_err(|cause| {
            format!(
                "{}:{}: {cause}",
                self.script.file,
                self.lines.1.lock().unwrap_or_else(PoisonError::into_inner)
            )
        })
    }

    fn run(
        &mut self,
        option: Option<usize>,
        changes: BTreeMap<String, Variable>,
        mut command: impl FnMut(String, Vec<String>),
    ) -> Result<Next, String> {
        for (name, value) in changes {
            let value = match value {
                Variable::Bool(value) => YarnValue::Boolean(value),
                Variable::Number(value) => YarnValue::Number(value),
                Variable::Text(value) => YarnValue::String(value),
            };
            self.dialogue.variable_storage_mut().set(name, value).map_err(|error| error.to_string())?;
        }
        if let Some(option) = option {
            self.dialogue.set_selected_option(OptionId(option)).map_err(|error| error.to_string())?;
        }
        // A line that is tagged as the last before some choices waits for them, to share its page.
        let mut held: Option<Said> = None;
        for _ in 0..PATIENCE {
            let event = self.next_event()?;
            if let Some(said) = held.take_if(|_| turns_the_page(&event)) {
                self.events.push_front(event);
                return Ok(Next::Page(said));
            }
            match event {
                DialogueEvent::Line(line) => {
                    let (name, text) = self.name_and_words(&line);
                    let said = Said { name, text, choices: Vec::new() };
                    if !self.info(&line).is_some_and(|info| info.metadata.iter().any(|tag| tag == "lastline"))
                    {
                        return Ok(Next::Page(said));
                    }
                    held = Some(said);
                }
                DialogueEvent::Options(options) => {
                    return Ok(Next::Page(Said {
                        choices: self.choices(&options)?,
                        ..held.unwrap_or_default()
                    }));
                }
                DialogueEvent::Command(own) if own.name == "wait" => {
                    let seconds =
                        own.parameters.first().and_then(|seconds| f32::try_from(seconds.clone()).ok());
                    return seconds
                        .filter(|seconds| seconds.is_finite())
                        .map(Next::Wait)
                        .ok_or("after this line, `wait` needs a number of seconds".into());
                }
                // The compiler knows `<<stop>>`, but takes `<<stop >>` for one of the game's.
                DialogueEvent::Command(own) if own.name == "stop" => return self.end(),
                DialogueEvent::Command(own) if own.name == ENTERED => {
                    let node = self.dialogue.current_node().unwrap_or_default();
                    let name = YarnLibrary::generate_unique_visited_variable_for_node(&node);
                    self.visits = self.number(&name).map(|count| (name, count));
                }
                DialogueEvent::Command(own) => {
                    command(own.name, own.parameters.into_iter().map(String::from).collect())
                }
                DialogueEvent::DialogueComplete => return self.end(),
                _ => {}
            }
        }
        Err("after this line, the script jumps round and round and says nothing".into())
    }

    fn next_event(&mut self) -> Result<DialogueEvent, String> {
        if self.events.is_empty() && self.dialogue.can_continue() {
            let events = self.dialogue.continue_().map_err(|error| match error {
                DialogueError::FunctionNotFound { function_name, .. } => {
                    format!("after this line, there is no function `{function_name}`")
                }
                other => other.to_string(),
            })?;
            self.events.extend(events);
        }
        Ok(self.events.pop_front().unwrap_or(DialogueEvent::DialogueComplete))
    }

    /// To stop is to reach the node's end, but Yarn counts a visit only at the end itself or at a jump.
    fn end(&mut self) -> Result<Next, String> {
        if let Some((name, count)) = self.visits.take()
            && self.number(&name) == Some(count)
        {
            let counted = self.dialogue.variable_storage_mut().set(name, YarnValue::Number(count + 1.0));
            counted.map_err(|error| error.to_string())?;
        }
        Ok(Next::End)
    }

    fn number(&self, variable: &str) -> Option<f32> {
        f32::try_from(self.dialogue.variable_storage().get(variable).ok()?).ok()
    }

    fn choices(&self, options: &[DialogueOption]) -> Result<Vec<Choice>, String> {
        let choice = |option: &DialogueOption| Choice {
            text: self.name_and_words(&option.line).1,
            icon: self
                .info(&option.line)
                .and_then(icon_of)
                .and_then(|name| self.script.icons.get(name))
                .cloned(),
            option: option.id.0,
        };
        let open = Vec::from_iter(options.iter().filter(|option| option.is_available).map(choice));
        if open.is_empty() { Err("every one of these choices is shut".into()) } else { Ok(open) }
    }

    /// Yarn's own way cuts the line in the wrong place, or panics, if the name has markup or an accent.
    fn name_and_words(&self, line: &YarnLine) -> (String, String) {
        let is_marked = self.info(line).is_some_and(|info| info.text.contains("[character"));
        let Some(mark) = line.attribute("character").filter(|_| is_marked) else {
            let (name, words) = line.text.split_once(':').unwrap_or(("", line.text.as_str()));
            return (name.trim().into(), words.trim().into());
        };
        let (before, after) =
            (line.text.chars().take(mark.position), line.text.chars().skip(mark.position + mark.length));
        let words = String::from_iter(before.chain(after));
        (mark.property("name").map(ToString::to_string).unwrap_or_default(), words.trim().into())
    }

    fn info(&self, line: &YarnLine) -> Option<&StringInfo> {
        self.script.lines.get(&line.id)
    }
}

fn turns_the_page(event: &DialogueEvent) -> bool {
    match event {
        DialogueEvent::Command(own) => own.name == "wait" || own.name == "stop",
        other => matches!(other, DialogueEvent::Line(_) | DialogueEvent::DialogueComplete),
    }
}
