//! Compiles a Yarn file, and finds what is wrong with it before it is run.

use std::{collections::HashMap, sync::Arc};

use bevy::{
    asset::{AssetLoader, LoadContext, io::Reader},
    prelude::*,
};
use yarnspinner::prelude::{
    Compilation, LineId, StringInfo, YarnCompiler, YarnCompilerResult, YarnFile, YarnLibrary, YarnProgram,
};

/// A command that is put at the start of every node, so that a ring of jumps can be stopped.
pub const ENTERED: &str = "setpiece_entered";

/// A compiled `.yarn` file, with the icons that it names.
#[derive(Asset, TypePath, Debug, Clone)]
pub struct Script {
    pub(super) file: String,
    pub(super) program: YarnProgram,
    pub(super) lines: Arc<HashMap<LineId, StringInfo>>,
    /// By the names in its `#icon:` tags.
    pub(super) icons: HashMap<String, Handle<Image>>,
}

/// What is wrong with a script: one line for each fault, as `file:line: cause`.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct ScriptError(String);

/// None if the compiler panics, as it does on some errors of syntax.
fn try_compile(file: &str, source: &str) -> Option<YarnCompilerResult<Compilation>> {
    let yarn = YarnFile { file_name: file.into(), source: source.into() };
    let compiled = std::panic::catch_unwind(|| {
        // Only the runner has these two, and the compiler would have to guess their types.
        let mut library = YarnLibrary::new();
        library.add_function("visited", |_: String| false).add_function("visited_count", |_: String| 0.0_f32);
        YarnCompiler::new().extend_library(library).add_file(yarn).compile()
    });
    compiled.ok()
}

fn compile(file: &str, source: &str) -> Result<Compilation, ScriptError> {
    let compiled = try_compile(file, source).ok_or_else(|| {
        let (line, what) = first_unreadable(source);
        ScriptError(format!("{file}:{line}: Yarn's compiler cannot read {what}"))
    })?;
    compiled.map_err(|error| {
        let faults = error.0.iter().map(|fault| {
            format!(
                "{file}:{}: {}",
                fault.range.as_ref().map_or(1, |range| range.start.line + 1),
                fault.message
            )
        });
        ScriptError(Vec::from_iter(faults).join("\n"))
    })
}

/// In the first node that the compiler panics on, the line without which it does not; or else the node's first.
fn first_unreadable(source: &str) -> (usize, &'static str) {
    let panics = |lines: &[&str]| try_compile("", &lines.join("\n")).is_none();
    let (lines, mut first) = (Vec::from_iter(source.lines()), 1);
    for node in lines.split_inclusive(|line| *line == "===") {
        if panics(node) {
            let mut suspects = (0..node.len()).filter(|&line| node[line].contains(['<', '{']));
            return match suspects.find(|&line| !panics(&[&node[..line], &node[line + 1..]].concat())) {
                Some(line) => (first + line, "this line"),
                None => (first + node.iter().take_while(|line| line.is_empty()).count(), "this node"),
            };
        }
        first += node.len();
    }
    (1, "this file")
}

pub fn icon_of(line: &StringInfo) -> Option<&str> {
    line.metadata.iter().find_map(|tag| tag.strip_prefix("icon:"))
}

impl Script {
    /// Compiles one from text. `icon` is given the name in each `#icon:` tag.
    pub fn new(
        file: &str,
        source: &str,
        mut icon: impl FnMut(&str) -> Handle<Image>,
    ) -> Result<Self, ScriptError> {
        let source =
            Vec::from_iter(source.trim_start_matches('\u{feff}').lines().map(str::trim_end).chain([""]))
                .join("\n");
        let Compilation { program, string_table, .. } = compile(file, &source)?;
        let mut program = program
            .filter(|program| !program.nodes.is_empty())
            .ok_or(ScriptError(format!("{file}:1: it has no node")))?;
        for (line, text) in (1..).zip(source.lines()) {
            let jump = text
                .trim()
                .strip_prefix("<<jump ")
                .and_then(|rest| rest.split_once(">>"))
                .map(|(node, _)| node.trim());
            if let Some(node) =
                jump.filter(|node| !node.starts_with('{') && !program.nodes.contains_key(*node))
            {
                return Err(ScriptError(format!(
                    "{file}:{line}: there is no node `{node}` to jump to, or it is empty"
                )));
            }
        }
        let marker = compile(file, &format!("title: T\n---\n<<{ENTERED}>>\n===\n"))?.program;
        let marker =
            marker.and_then(|program| program.nodes.into_values().next()?.instructions.into_iter().next());
        for (node, marker) in program.nodes.values_mut().zip(marker.into_iter().cycle()) {
            node.instructions.insert(0, marker);
            node.labels.values_mut().for_each(|label| *label += 1);
        }
        let icons = string_table.values().filter_map(icon_of).map(|name| (name.into(), icon(name))).collect();
        Ok(Self { file: file.into(), program, lines: Arc::new(string_table), icons })
    }
}

#[derive(TypePath)]
pub struct Loader;

impl AssetLoader for Loader {
    type Asset = Script;
    type Settings = ();
    type Error = BevyError;

    async fn load(&self, reader: &mut dyn Reader, _: &(), context: &mut LoadContext<'_>) -> Result<Script> {
        let (path, source) = (context.path().clone(), crate::read_text(reader).await?);
        let icon =
            |name: &str| path.resolve_embed_str(name).map(|path| context.load(path)).unwrap_or_default();
        Ok(Script::new(&path.to_string(), &source, icon)?)
    }

    fn extensions(&self) -> &[&str] {
        &["yarn", "YARN"]
    }
}
