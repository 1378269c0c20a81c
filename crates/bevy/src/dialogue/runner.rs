//! Yarn's runner, a page at a time.
//!
//! Yarn cannot save its place in a node. So the way there is kept: the dice's seed, and for each page what
//! was chosen before it and what the game had changed. Going that way again, silently, ends in the same place.

use std::{
    any::Any,
    collections::{BTreeMap, HashMap},
    sync::{Arc, Mutex, PoisonError},
};

use bevy::prelude::*;
use serde::{Deserialize, Serialize};
use yarnspinner::{
    prelude::{
        Dialogue, DialogueEvent, Language, LineId, OptionId, StringInfo, TextProvider, YarnLine, YarnValue,
    },
    runtime::MemoryVariableStorage,
};

use super::{
    Script, Variable, Variables,
    script::{ENTERED, icon_of},
};

/// The most commands and jumps between two lines.
const PATIENCE: usize = 2000;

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
                (min + b() * (max - min + 1.0)).floor()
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
        // Yarn panics on a value of the wrong type, as in `number("many")`.
        let run = std::panic::AssertUnwindSafe(|| self.run(option, changes, command));
        let next = std::panic::catch_unwind(run)
            .unwrap_or(Err("after this line, a value has the wrong type".into()));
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
        let mut said = Said::default();
        for _ in 0..PATIENCE {
            if !self.dialogue.can_continue() {
                return Ok(Next::End);
            }
            for event in self.dialogue.continue_().map_err(|error| error.to_string())? {
                match event {
                    DialogueEvent::Line(line) => {
                        (said.name, said.text) = (
                            line.character_name().unwrap_or_default().into(),
                            line.text_without_character_name(),
                        );
                        // The compiler marks the line that choices follow, and they share its page.
                        if !self
                            .info(&line)
                            .is_some_and(|info| info.metadata.iter().any(|tag| tag == "lastline"))
                        {
                            return Ok(Next::Page(said));
                        }
                    }
                    DialogueEvent::Options(options) => {
                        let icon = |line| self.script.icons.get(icon_of(self.info(line)?)?).cloned();
                        let open = options.iter().filter(|option| option.is_available);
                        said.choices = open
                            .map(|option| Choice {
                                text: option.line.text.clone(),
                                icon: icon(&option.line),
                                option: option.id.0,
                            })
                            .collect();
                        return if said.choices.is_empty() {
                            Err("every one of these choices is shut".into())
                        } else {
                            Ok(Next::Page(said))
                        };
                    }
                    DialogueEvent::Command(own) if own.name == "wait" => {
                        let seconds =
                            own.parameters.first().and_then(|seconds| f32::try_from(seconds.clone()).ok());
                        return seconds
                            .filter(|seconds| seconds.is_finite())
                            .map(Next::Wait)
                            .ok_or("after this line, `wait` needs a number of seconds".into());
                    }
                    DialogueEvent::Command(own) if own.name != ENTERED => {
                        command(own.name, own.parameters.into_iter().map(String::from).collect())
                    }
                    DialogueEvent::DialogueComplete => return Ok(Next::End),
                    _ => {}
                }
            }
        }
        Err("after this line, the script jumps round and round and says nothing".into())
    }

    fn info(&self, line: &YarnLine) -> Option<&StringInfo> {
        self.script.lines.get(&line.id)
    }
}
