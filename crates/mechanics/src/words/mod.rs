//! The words that a player reads, in their language.
//!
//! Setpiece's own words are [Fluent](https://projectfluent.org) messages. A game's prompts, captions and names are found
//! in the same files, and the lines of its dialogue in Yarn's string tables.

mod file;

use std::{borrow::Cow, collections::HashMap, sync::Arc};

pub use fluent_bundle::FluentValue as Argument;
use fluent_bundle::{FluentArgs, FluentResource, concurrent::FluentBundle};
use unic_langid::LanguageIdentifier;

use self::file::Contents;
pub use self::file::{Translation, WordsError};

type Bundle = FluentBundle<Arc<FluentResource>>;

/// One language's words. What its translations lack stays as it was written.
pub struct Words {
    language: String,
    english: Bundle,
    translated: Bundle,
    /// By Yarn's line ids.
    lines: Arc<HashMap<String, String>>,
}

impl Default for Words {
    fn default() -> Self {
        Self::new("en", []).expect("`en` is a language")
    }
}

impl Words {
    /// The Fluent file of Setpiece's own words, from which a translation starts.
    pub const ENGLISH: &str = include_str!("english.ftl");

    /// The words of a language such as `fr` or `pt-BR`. Where two files have a message, the later one's is used.
    pub fn new<'a>(
        language: &str,
        files: impl IntoIterator<Item = &'a Translation>,
    ) -> Result<Self, WordsError> {
        let Ok(identifier) = language.parse::<LanguageIdentifier>() else {
            return Err(WordsError(format!("{language:?} is not a language's tag, such as `fr` or `pt-BR`")));
        };
        let mut words = Self {
            language: identifier.to_string(),
            english: bundle("en".parse().unwrap_or_default()),
            translated: bundle(identifier),
            lines: Arc::default(),
        };
        if let Contents::Messages(english) = Translation::from_fluent("english.ftl", Self::ENGLISH)?.0 {
            words.english.add_resource_overriding(english);
        }
        for file in files {
            match &file.0 {
                Contents::Messages(messages) => words.translated.add_resource_overriding(messages.clone()),
                Contents::Lines(lines) => Arc::make_mut(&mut words.lines).extend(lines.clone()),
            }
        }
        Ok(words)
    }

    /// The language's tag.
    pub fn language(&self) -> &str {
        &self.language
    }

    /// The message with an id. If there is none in any language, it is the id.
    pub fn say(&self, id: &str) -> String {
        self.say_with(id, &[])
    }

    /// The same, for a message that takes arguments.
    pub fn say_with(&self, id: &str, arguments: &[(&str, Argument)]) -> String {
        let arguments: FluentArgs = arguments.iter().cloned().collect();
        format(&self.translated, id, &arguments)
            .or_else(|| format(&self.english, id, &arguments))
            .unwrap_or_else(|| id.to_owned())
    }

    /// The translated message for some text of the game's: the one with that id, or with its [`id_of`](Self::id_of).
    pub fn find(&self, text: &str) -> Option<String> {
        let no_arguments = FluentArgs::new();
        format(&self.translated, text, &no_arguments)
            .or_else(|| format(&self.translated, &Self::id_of(text), &no_arguments))
    }

    /// What [`find`](Self::find) gives, or else the text itself.
    pub fn translate<'a>(&self, text: &'a str) -> Cow<'a, str> {
        self.find(text).map_or(Cow::Borrowed(text), Cow::Owned)
    }

    /// The id that some text is translated under: its ASCII letters and digits in lower case, with hyphens between.
    pub fn id_of(text: &str) -> String {
        let pieces = text.split(|letter: char| !letter.is_ascii_alphanumeric());
        let pieces: Vec<&str> = pieces.filter(|piece| !piece.is_empty()).collect();
        pieces.join("-").to_ascii_lowercase()
    }

    /// The translated lines of dialogue, by ids such as `line:porter-1`.
    pub fn lines(&self) -> &Arc<HashMap<String, String>> {
        &self.lines
    }
}

fn bundle(language: LanguageIdentifier) -> Bundle {
    let mut bundle = Bundle::new_concurrent(vec![language]);
    // Fonts draw the marks that would isolate an argument as boxes.
    bundle.set_use_isolating(false);
    bundle
}

fn format(bundle: &Bundle, id: &str, arguments: &FluentArgs) -> Option<String> {
    let pattern = bundle.get_message(id)?.value()?;
    // Fluent writes the name of an argument that it lacks, which shows the translator the fault.
    let mut faults = Vec::new();
    Some(bundle.format_pattern(pattern, Some(arguments), &mut faults).into_owned())
}
