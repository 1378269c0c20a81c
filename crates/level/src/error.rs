//! Errors about files, which name the file, the place in it and the cause.

use std::{fmt, path::Path, path::PathBuf};

/// A file that could not be read or written.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub struct FileError {
    /// The file.
    pub file: PathBuf,
    /// Where in it, such as `line 12` or `node 3 "Door"`. Empty when it is the file as a whole.
    pub place: String,
    /// What is wrong.
    pub cause: String,
}

impl fmt::Display for FileError {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{}: ", self.file.display())?;
        if !self.place.is_empty() {
            write!(out, "{}: ", self.place)?;
        }
        out.write_str(&self.cause)
    }
}

/// A [`FileError`] on its way up to the code that knows the file's name.
#[derive(Debug)]
pub(crate) struct Flaw {
    place: String,
    cause: String,
}

impl Flaw {
    pub fn new(cause: impl fmt::Display) -> Self {
        Self { place: String::new(), cause: cause.to_string() }
    }

    pub fn on_line(line: usize, cause: impl fmt::Display) -> Self {
        Self::new(cause).at(format!("line {line}"))
    }

    /// Adds a wider place in front of the one already known.
    pub fn at(mut self, place: impl fmt::Display) -> Self {
        self.place =
            if self.place.is_empty() { place.to_string() } else { format!("{place}, {}", self.place) };
        self
    }

    pub fn in_file(self, file: &Path) -> FileError {
        FileError { file: file.to_owned(), place: self.place, cause: self.cause }
    }
}

/// The known word that is closest to one that may be misspelt, if any is close.
pub(crate) fn nearest_word<'a>(word: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let scored = known.into_iter().map(|candidate| (strsim::damerau_levenshtein(word, candidate), candidate));
    let near = scored.filter(|(edits, _)| *edits <= 2 && *edits < word.len()).min();
    near.map(|(_, candidate)| candidate)
}

/// "; did you mean `x`?" when one of the known words is close, and otherwise nothing.
pub(crate) fn suggestion<'a>(word: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    nearest_word(word, known).map(|candidate| format!("; did you mean `{candidate}`?")).unwrap_or_default()
}
