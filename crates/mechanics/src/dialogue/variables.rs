//! The values that scripts and the game share.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use yarnspinner::prelude::YarnValue;

/// The value of a script's variable.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
pub enum Variable {
    /// True or false.
    Bool(bool),
    /// A number.
    Number(f32),
    /// Words.
    Text(String),
}

/// The variables that all scripts share, by names such as `$gold`.
pub type Variables = BTreeMap<String, Variable>;

impl Variable {
    pub(super) fn from_yarn(value: YarnValue) -> Self {
        match value {
            YarnValue::Boolean(value) => Self::Bool(value),
            YarnValue::Number(value) => Self::Number(value),
            YarnValue::String(value) => Self::Text(value),
        }
    }

    pub(super) fn into_yarn(self) -> YarnValue {
        match self {
            Self::Bool(value) => YarnValue::Boolean(value),
            Self::Number(value) => YarnValue::Number(value),
            Self::Text(value) => YarnValue::String(value),
        }
    }
}

impl std::fmt::Display for Variable {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self {
            Self::Bool(value) => value.fmt(formatter),
            Self::Number(value) => value.fmt(formatter),
            Self::Text(value) => value.fmt(formatter),
        }
    }
}

impl From<bool> for Variable {
    fn from(value: bool) -> Self {
        Self::Bool(value)
    }
}

impl From<f32> for Variable {
    fn from(value: f32) -> Self {
        Self::Number(value)
    }
}

impl From<u32> for Variable {
    fn from(value: u32) -> Self {
        Self::Number(value as f32)
    }
}

impl From<String> for Variable {
    fn from(value: String) -> Self {
        Self::Text(value)
    }
}

impl From<&str> for Variable {
    fn from(value: &str) -> Self {
        Self::Text(value.into())
    }
}

/// What Yarn puts before a node's title to name the variable that counts its visits.
pub(super) const VISITS: &str = "$Yarn.Internal.Visiting.";

/// The name under which a script's variable is shared. Yarn counts visits by a node's title alone, so those get the file.
pub(super) fn shared_name(file: &str, name: &str) -> String {
    match name.strip_prefix(VISITS) {
        Some(node) => format!("{VISITS}{file}#{node}"),
        None => name.to_owned(),
    }
}

/// The shared variables as one script knows them.
pub(super) fn seen_by(file: &str, shared: &Variables) -> Variables {
    let prefix = format!("{VISITS}{file}#");
    let mut seen = Variables::new();
    for (name, value) in shared {
        if let Some(node) = name.strip_prefix(&prefix) {
            seen.insert(format!("{VISITS}{node}"), value.clone());
        } else if !(name.starts_with(VISITS) && name.contains('#')) {
            // A count that names no file is from a snapshot of version 1. It serves until the script has its own.
            seen.entry(name.clone()).or_insert_with(|| value.clone());
        }
    }
    seen
}
