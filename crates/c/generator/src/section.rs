//! One file of the library's API, as C sees it.

use std::{
    fs,
    path::{Path, PathBuf},
};

use regex::Regex;

use crate::Result;

/// The library takes the host's values as types that it must check before it can use them. Each has the layout of the
/// plain type that takes its place here.
const PLAIN_TYPES: [(&str, &str); 5] = [
    (r"\bIn<(\w+)>", "*const $1"),
    (r"\bOut<(\w+)>", "*mut $1"),
    (r"\bChoice<(\w+)>", "$1"),
    (r": Text([,)])", ": *const c_char$1"),
    (r"(:|->) Bool\b", "$1 bool"),
];

pub struct Section {
    /// A copy of the file that has only plain types.
    pub path: PathBuf,
    /// The lines of the file's opening comment.
    pub heading: Vec<String>,
    /// The structs and enums that it declares.
    pub types: Vec<String>,
}

impl Section {
    pub fn read(original: &Path, scratch: &Path) -> Result<Self> {
        let mut source = fs::read_to_string(original)?;
        for (checked, plain) in PLAIN_TYPES {
            source = Regex::new(checked)?.replace_all(&source, plain).into_owned();
        }
        let path = scratch.join(original.file_name().unwrap_or_default());
        fs::write(&path, &source)?;

        let heading = source.lines().map_while(|line| line.strip_prefix("//!")).map(str::to_owned).collect();
        let declaration = Regex::new(r"(?m)^pub (?:struct|enum) (Sp\w+)")?;
        let types = declaration.captures_iter(&source).map(|found| found[1].to_owned()).collect();
        Ok(Self { path, heading, types })
    }
}
