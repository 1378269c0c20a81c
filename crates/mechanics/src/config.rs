//! The error that every config's check gives.

use std::ops::RangeInclusive;

/// A config field that is outside its range.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[error("`{field}` is {value}, and must be from {} to {}", range.start(), range.end())]
#[non_exhaustive]
pub struct ConfigError {
    /// The field's name.
    pub field: &'static str,
    /// What it holds.
    pub value: f32,
    /// What it may hold.
    pub range: RangeInclusive<f32>,
}

impl ConfigError {
    /// Passes when `value` lies in `range`. NaN never does.
    pub fn check(field: &'static str, value: f32, range: RangeInclusive<f32>) -> Result<(), Self> {
        if range.contains(&value) { Ok(()) } else { Err(Self { field, value, range }) }
    }
}
