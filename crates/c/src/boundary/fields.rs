//! Copies the numbers of a def to and from one of the core's configs. Each def lists its fields once, for both ways.

use mechanics::ConfigError;

use super::{Error, frame::Frame};

/// One number, where the def has it and where the config does.
pub struct Field<'a> {
    name: &'static str,
    in_def: &'a mut f32,
    in_config: &'a mut f32,
    has_length: bool,
}

impl<'a> Field<'a> {
    /// A length, a speed or an acceleration, which is in the host's unit.
    pub fn length(name: &'static str, in_def: &'a mut f32, in_config: &'a mut f32) -> Self {
        Self { name, in_def, in_config, has_length: true }
    }

    /// A time, an angle or a factor, which is the same on both sides.
    pub fn plain(name: &'static str, in_def: &'a mut f32, in_config: &'a mut f32) -> Self {
        Self { name, in_def, in_config, has_length: false }
    }

    fn factor(&self, frame: &Frame) -> f32 {
        if self.has_length { frame.units_per_metre } else { 1.0 }
    }
}

impl Frame {
    /// Fills in a config from a def. The config's own check then finds what is out of range.
    pub fn fields_in(&self, fields: Vec<Field>) {
        for field in fields {
            *field.in_config = *field.in_def / field.factor(self);
        }
    }

    /// Fills in a def from a config.
    pub fn fields_out(&self, fields: Vec<Field>) {
        for field in fields {
            *field.in_def = *field.in_config * field.factor(self);
        }
    }

    /// A config's error, with the def's name for the field and in the host's unit.
    pub fn explain(&self, error: &ConfigError, fields: &[Field]) -> Error {
        let name = error.field.replace('.', "_");
        let Some(field) = fields.iter().find(|field| field.name == name) else {
            return Error::argument(format!("{error}, where lengths are in metres"));
        };
        let least = error.range.start() * field.factor(self);
        let most = error.range.end() * field.factor(self);
        Error::argument(format!("`{name}` is {}, and must be from {least} to {most}", field.in_def))
    }
}
