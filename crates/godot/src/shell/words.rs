//! Setpiece's words, through Godot's translations. The English text is the key that `tr()` looks up.

use std::sync::LazyLock;

use godot::{classes::TranslationServer, prelude::*};
use setpiece::{automap::Caption, words::Words};

static ENGLISH: LazyLock<Words> = LazyLock::new(Words::default);

/// Some text in the player's language.
pub fn translate(text: &str) -> String {
    TranslationServer::singleton().translate(text).to_string()
}

/// One of Setpiece's messages in English, for a property that is translated when it is shown.
pub fn english(id: &str) -> String {
    ENGLISH.say(id)
}

/// One of Setpiece's messages, by its id.
pub fn say(id: &str) -> String {
    translate(&ENGLISH.say(id))
}

/// The same with arguments, which a translation holds as `{name}`, as `String.format` does.
pub fn say_with(id: &str, arguments: &[(&str, &str)]) -> String {
    let placeholders: Vec<_> =
        arguments.iter().map(|&(name, _)| (name, format!("{{{name}}}").into())).collect();
    let mut text = translate(&ENGLISH.say_with(id, &placeholders));
    for (name, value) in arguments {
        text = text.replace(&format!("{{{name}}}"), value);
    }
    text
}

pub fn say_caption(caption: Caption) -> String {
    match caption {
        Caption::Message(id) => say(id),
        Caption::OfKey(id, key) => say_with(id, &[("key", &translate(key))]),
        Caption::Storey { storey, storeys } => {
            say_with("map-storey", &[("storey", &storey.to_string()), ("storeys", &storeys.to_string())])
        }
        Caption::OneStorey(storey) => say_with("map-legend-storey", &[("storey", &storey.to_string())]),
        Caption::Text(text) => translate(text),
    }
}
