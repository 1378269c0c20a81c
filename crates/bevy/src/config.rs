//! What happens to a config that is out of range: the default is used in its place, and the game is told once.

use std::borrow::Cow;

use bevy::{ecs::system::SystemParam, platform::collections::HashMap, prelude::*};
use setpiece::mechanic::Config;

/// A config is out of range. Its mechanic runs with the default one until it is mended. This is logged too.
#[derive(Message, Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct BadConfig {
    /// Whose it is. None for a resource's.
    pub entity: Option<Entity>,
    /// The field, what it holds, and what it may hold.
    pub reason: String,
}

pub(crate) fn plugin(app: &mut App) {
    app.add_message::<BadConfig>();
}

#[derive(SystemParam)]
pub(crate) struct Checker<'w, 's> {
    /// The field that has been reported, by the owner and the kind of config.
    reported: Local<'s, HashMap<(Option<Entity>, &'static str), &'static str>>,
    commands: Commands<'w, 's>,
}

impl Checker<'_, '_> {
    /// A config if it passes its check, and otherwise the default.
    pub fn valid<'a, C: Config>(&mut self, owner: impl Into<Option<Entity>>, config: &'a C) -> Cow<'a, C> {
        let entity = owner.into();
        let key = (entity, std::any::type_name::<C>());
        let Err(error) = config.check() else {
            if !self.reported.is_empty() {
                self.reported.remove(&key);
            }
            return Cow::Borrowed(config);
        };
        if self.reported.insert(key, error.field) != Some(error.field) {
            let whose = entity.map_or(String::new(), |entity| format!(" {entity}"));
            let reason = format!("the {}{whose} runs with the default config, since its {error}", C::OF);
            error!("{reason}");
            self.commands.write_message(BadConfig { entity, reason });
        }
        Cow::Owned(C::default())
    }
}

/// The same as [`Checker::valid`], for a config that another system reports.
pub(crate) fn or_default<C: Config>(config: &C) -> Cow<'_, C> {
    if config.check().is_ok() { Cow::Borrowed(config) } else { Cow::Owned(C::default()) }
}
