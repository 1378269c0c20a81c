//! Config resources, and what is said when one is out of range.

use godot::{
    obj::{Bounds, bounds},
    prelude::*,
};
use setpiece::mechanic::Config;

/// A resource that holds one of the core's configs for the inspector.
pub trait ConfigResource: GodotClass + Bounds<Declarer = bounds::DeclUser> {
    type Config: Default;

    fn to_config(&self) -> Self::Config;
}

/// What a node has complained of, so that a mistake is reported once and not in every frame.
#[derive(Default)]
pub struct Complaints {
    reported: Vec<String>,
}

impl Complaints {
    /// Reports an error under the node's path, unless it has been reported already.
    pub fn report(&mut self, node: &Node, cause: impl Into<String>) {
        /// A value that is animated out of range would give a new message in each frame.
        const MOST_REPORTS: usize = 16;
        let cause = cause.into();
        if self.reported.len() < MOST_REPORTS && !self.reported.contains(&cause) {
            report(node, &cause);
            self.reported.push(cause);
        }
    }

    /// A config if it is in range, and otherwise the default.
    pub fn valid<C: Config>(&mut self, node: &Node, config: C) -> C {
        let Some(fault) = fault_of(&config) else { return config };
        self.report(node, format!("{fault} The default config is used."));
        C::default()
    }
}

/// Prints an error under a node's path.
pub fn report(node: &Node, cause: &str) {
    godot_error!("{}: {cause}", describe(node));
}

pub fn describe(node: &Node) -> String {
    let place = if node.is_inside_tree() { node.get_path().to_string() } else { node.get_name().to_string() };
    format!("{} {place}", node.get_class())
}

/// What is out of range in a config, as a sentence.
pub fn fault_of<C: Config>(config: &C) -> Option<String> {
    let error = config.check().err()?;
    // The inspector has `stalk.speed` as `stalk_speed`.
    let message = error.to_string().replacen(error.field, &error.field.replace('.', "_"), 1);
    Some(format!("In the config of the {}, {message}.", C::OF))
}

/// A node's configuration warnings.
pub fn warnings(all: impl IntoIterator<Item = Option<String>>) -> PackedStringArray {
    all.into_iter().flatten().map(|warning| GString::from(&warning)).collect()
}

/// A warning, if something is wrong.
pub fn warn_if(is_wrong: bool, warning: &str) -> Option<String> {
    is_wrong.then(|| warning.to_owned())
}
