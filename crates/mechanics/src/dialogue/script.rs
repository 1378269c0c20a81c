//! Compiles a Yarn file, and finds what is wrong with it before it is run.

use std::{collections::HashMap, sync::Arc};

use yarnspinner::prelude::{
    Compilation, LineId, StringInfo, YarnCompiler, YarnCompilerResult, YarnFile, YarnLibrary, YarnProgram,
};

use super::program::instrument;

/// The commands that Yarn 3 added. Yarn 2 would take them for the game's own.
const YARN_3_COMMANDS: [&str; 7] = ["once", "endonce", "detour", "return", "enum", "case", "endenum"];

/// A compiled `.yarn` file.
#[derive(Debug, Clone)]
pub struct Script {
    pub(super) file: String,
    pub(super) program: YarnProgram,
    pub(super) lines: Arc<HashMap<LineId, StringInfo>>,
}

/// What is wrong with a script: one line for each fault, as `file:line: cause`.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct ScriptError(String);

impl Script {
    /// Compiles one from text. The file's name is for messages, and tells its nodes from another script's.
    pub fn new(file: &str, source: &str) -> Result<Self, ScriptError> {
        let mut lines: Vec<&str> = source.trim_start_matches('\u{feff}').lines().map(str::trim_end).collect();
        refuse_yarn_3(file, &lines)?;
        lines.push("");
        let Compilation { program, string_table, .. } = compile(file, &lines.join("\n"))?;
        let Some(mut program) = program.filter(|program| !program.nodes.is_empty()) else {
            return Err(ScriptError(format!("{file}:1: it has no node")));
        };
        for (number, line) in (1..).zip(&lines) {
            if let Some(rest) = line.trim().strip_prefix("<<jump ")
                && let Some((node, _)) = rest.split_once(">>")
                && let node = node.trim()
                && !node.starts_with('{')
                && !program.nodes.contains_key(node)
            {
                return Err(ScriptError(format!(
                    "{file}:{number}: there is no node `{node}` to jump to, or it is empty"
                )));
            }
        }
        let standard = YarnLibrary::standard_library();
        for node in program.nodes.values_mut() {
            instrument(node, &standard);
        }
        Ok(Self { file: file.into(), program, lines: Arc::new(string_table) })
    }

    /// The name in each of its `#icon:` tags.
    pub fn icons(&self) -> impl Iterator<Item = &str> {
        self.lines.values().filter_map(icon_of)
    }

    /// Its lines as a string table in CSV, for a translator to fill in.
    pub fn string_table(&self) -> String {
        let mut lines: Vec<(&LineId, &StringInfo)> = self.lines.iter().collect();
        lines.sort_by_key(|(_, line)| line.line_number);
        let write = || -> Result<String, Box<dyn std::error::Error>> {
            let mut writer = csv::Writer::from_writer(Vec::new());
            writer.write_record(["id", "text", "node", "lineNumber"])?;
            for (id, line) in lines {
                writer.write_record([&id.0, &line.text, &line.node_name, &line.line_number.to_string()])?;
            }
            Ok(String::from_utf8(writer.into_inner()?)?)
        };
        write().expect("rows of text are written to memory")
    }
}

pub(super) fn icon_of(line: &StringInfo) -> Option<&str> {
    line.metadata.iter().find_map(|tag| tag.strip_prefix("icon:"))
}

fn refuse_yarn_3(file: &str, lines: &[&str]) -> Result<(), ScriptError> {
    let mut faults = Vec::new();
    let mut is_in_body = false;
    for (number, line) in (1..).zip(lines) {
        let line = line.split("//").next().unwrap_or_default().trim();
        if line == "---" || line == "===" {
            is_in_body = line == "---";
        } else if let Some(syntax) = yarn_3_syntax(line, is_in_body) {
            faults.push(format!("{file}:{number}: {syntax} is from Yarn 3, and Setpiece runs Yarn 2"));
        }
    }
    if faults.is_empty() { Ok(()) } else { Err(ScriptError(faults.join("\n"))) }
}

fn yarn_3_syntax(line: &str, is_in_body: bool) -> Option<String> {
    if !is_in_body {
        return line.starts_with("when:").then(|| "a node group's `when:`".into());
    }
    if line.starts_with("=>") {
        return Some("a line group's `=>`".into());
    }
    if line.contains("#shadow:") {
        return Some("a `#shadow:` line".into());
    }
    for (start, _) in line.match_indices("<<") {
        let command = line[start + 2..].split(">>").next().unwrap_or_default();
        let name = command.split_whitespace().next().unwrap_or_default();
        if line[..start].ends_with('\\') {
            continue;
        }
        if YARN_3_COMMANDS.contains(&name) {
            return Some(format!("`<<{name}>>`"));
        }
        let outside_quotes = command.split('"').next().unwrap_or_default();
        if name == "declare" && outside_quotes.matches('$').count() > 1 {
            return Some("a smart variable".into());
        }
    }
    None
}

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
    let Some(compiled) = try_compile(file, source) else {
        let (line, what) = first_unreadable(source);
        return Err(ScriptError(format!("{file}:{line}: Yarn's compiler cannot read {what}")));
    };
    compiled.map_err(|error| {
        let mut faults = Vec::new();
        for fault in &error.0 {
            let line = fault.range.as_ref().map_or(1, |range| range.start.line + 1);
            faults.push(format!("{file}:{line}: {}", fault.message));
        }
        ScriptError(faults.join("\n"))
    })
}

/// In the first node that the compiler panics on, the line without which it does not; or else the node's first.
fn first_unreadable(source: &str) -> (usize, &'static str) {
    let panics = |lines: &[&str]| try_compile("", &lines.join("\n")).is_none();
    let lines: Vec<&str> = source.lines().collect();
    let mut first = 1;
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
