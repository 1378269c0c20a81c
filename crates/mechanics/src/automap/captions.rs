//! Which words the map shows. Each is named by its id among Setpiece's words, for an engine to translate in its own way.

use super::{Automap, Marker, MarkerKind, Mode, Palette};

/// Some words on the map.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Caption<'a> {
    /// The message with this id.
    Message(&'static str),
    /// The message with this id, whose argument `key` is this name of a key.
    OfKey(&'static str, &'a str),
    /// The message `map-storey`.
    Storey {
        /// Counting from 1.
        storey: usize,
        /// How many there are.
        storeys: usize,
    },
    /// The message `map-legend-storey`, of the storey with this number.
    OneStorey(usize),
    /// Text of the game's own.
    Text(&'a str),
}

#[cfg(feature = "words")]
impl Caption<'_> {
    /// The caption in a language.
    pub fn say(self, words: &crate::words::Words) -> String {
        match self {
            Self::Message(id) => words.say(id),
            Self::OfKey(id, key) => words.say_with(id, &[("key", words.translate(key).into())]),
            Self::Storey { storey, storeys } => {
                words.say_with("map-storey", &[("storey", storey.into()), ("storeys", storeys.into())])
            }
            Self::OneStorey(storey) => words.say_with("map-legend-storey", &[("storey", storey.into())]),
            Self::Text(text) => words.translate(text).into_owned(),
        }
    }
}

impl Marker {
    /// What the open map writes under it.
    pub fn caption(&self) -> Option<Caption<'_>> {
        match (self.kind, &self.key) {
            (MarkerKind::Door, Some(key)) => Some(Caption::OfKey("map-needs-key", key)),
            (MarkerKind::Key, _) => Some(Caption::OfKey("map-key", &self.name)),
            (MarkerKind::Objective | MarkerKind::Note | MarkerKind::Door, _) => {
                Some(Caption::Text(&self.name))
            }
            (MarkerKind::Exit, _) => Some(Caption::Message("map-exit")),
            _ => None,
        }
    }

    /// Its [`caption`](Self::caption) in a language.
    #[cfg(feature = "words")]
    pub fn label(&self, words: &crate::words::Words) -> Option<String> {
        Some(self.caption()?.say(words))
    }
}

impl Caption<'static> {
    /// The open map's title, when it looks at a height.
    pub fn title(map: &Automap, mode: Mode, height: f32) -> Self {
        if mode == Mode::Disabled {
            Self::Message("map-off")
        } else if map.storeys.is_empty() {
            Self::Message("map-none")
        } else {
            Self::Storey { storey: map.storey_at(height) + 1, storeys: map.storeys.len() }
        }
    }

    /// What the open map says of its view, its mode and its palette.
    pub fn status(is_first_person: bool, mode: Mode, palette: &Palette) -> Vec<Self> {
        let mut ids = Vec::new();
        if is_first_person {
            ids.push("map-view-first-person");
        }
        ids.push(match mode {
            Mode::Markers => "map-mode-markers",
            Mode::MapOnly => "map-mode-map-only",
            Mode::Disabled => "map-mode-disabled",
        });
        match *palette {
            Palette::BLUEPRINT => ids.push("map-palette-blueprint"),
            Palette::AMBER => ids.push("map-palette-amber"),
            Palette::PARCHMENT => ids.push("map-palette-parchment"),
            Palette::COLOUR_SAFE => ids.push("map-palette-colour-safe"),
            _ => {}
        }
        ids.into_iter().map(Self::Message).collect()
    }
}
