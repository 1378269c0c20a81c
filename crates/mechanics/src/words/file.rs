//! Reads a translator's files.

use std::{collections::HashMap, sync::Arc};

use fluent_bundle::FluentResource;

/// What is wrong with a translation, as `file:line: cause`.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct WordsError(pub(super) String);

/// One file of a translation.
#[derive(Debug, Clone)]
pub struct Translation(pub(super) Contents);

#[derive(Debug, Clone)]
pub(super) enum Contents {
    Messages(Arc<FluentResource>),
    Lines(HashMap<String, String>),
}

impl Translation {
    /// From the text of a Fluent file.
    pub fn from_fluent(file: &str, text: &str) -> Result<Self, WordsError> {
        let text = text.trim_start_matches('\u{feff}');
        match FluentResource::try_new(text.to_owned()) {
            Ok(messages) => Ok(Self(Contents::Messages(Arc::new(messages)))),
            Err((_, errors)) => {
                let mut faults = Vec::new();
                for error in errors {
                    let line = 1 + text.bytes().take(error.pos.start).filter(|&byte| byte == b'\n').count();
                    faults.push(format!("{file}:{line}: {error}"));
                }
                Err(WordsError(faults.join("\n")))
            }
        }
    }

    /// From one of Yarn's string tables: a CSV file with the columns `id` and `text`. A row with no text is left out.
    pub fn from_string_table(file: &str, text: &str) -> Result<Self, WordsError> {
        // A spreadsheet writes semicolons in the languages that have a decimal comma.
        let delimiter = text.bytes().find(|byte| b",;\t".contains(byte)).unwrap_or(b',');
        let mut reader = csv::ReaderBuilder::new()
            .delimiter(delimiter)
            .flexible(true)
            .trim(csv::Trim::All)
            .from_reader(text.as_bytes());
        let describe = |error: csv::Error| {
            let line = error.position().map_or(1, csv::Position::line);
            WordsError(format!("{file}:{line}: {error}"))
        };
        let headers = reader.headers().map_err(describe)?.clone();
        let column = |name: &str| {
            let found = headers.iter().position(|header| header.eq_ignore_ascii_case(name));
            found.ok_or_else(|| WordsError(format!("{file}:1: the first row names no column `{name}`")))
        };
        let id_column = column("id")?;
        let text_column = column("text")?;
        let mut lines = HashMap::new();
        for row in reader.records() {
            let row = row.map_err(describe)?;
            if row.iter().all(str::is_empty) {
                continue;
            }
            if row.len() != headers.len() {
                let line = row.position().map_or(1, csv::Position::line);
                let counts = format!("{} fields, and the first row has {}", row.len(), headers.len());
                let cure = format!("put a text that has `{}` in it between quotes", char::from(delimiter));
                return Err(WordsError(format!("{file}:{line}: it has {counts}; {cure}")));
            }
            if !row[text_column].is_empty() {
                let id = format!("line:{}", row[id_column].trim_start_matches("line:"));
                lines.insert(id, row[text_column].to_owned());
            }
        }
        Ok(Self(Contents::Lines(lines)))
    }
}
