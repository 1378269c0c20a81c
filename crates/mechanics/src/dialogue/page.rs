//! One page of a conversation: a line that types itself out, and the choices under it.
//!
//! What is said, and what comes next, is for a script's runner to know.

use serde::{Deserialize, Serialize};
use unicode_segmentation::UnicodeSegmentation;

use crate::ConfigError;

/// How a line is typed.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "bevy_reflect", derive(bevy_reflect::Reflect))]
#[serde(default)]
pub struct TypewriterConfig {
    /// Graphemes a second, 1 to 10,000.
    pub speed: f32,
    /// Seconds of rest after a comma, colon or dash, 0 to 5.
    pub comma: f32,
    /// Seconds of rest after a sentence, 0 to 5.
    pub stop: f32,
    /// The least seconds between two blips, 0 to 5.
    pub blip: f32,
    /// Seconds after a line's end in which a press does nothing, 0 to 5. It was meant to hurry the line.
    pub guard: f32,
}

impl Default for TypewriterConfig {
    fn default() -> Self {
        Self { speed: 40.0, comma: 0.14, stop: 0.32, blip: 0.07, guard: 0.18 }
    }
}

impl TypewriterConfig {
    /// Names the first field that is out of range.
    pub fn check(&self) -> Result<(), ConfigError> {
        ConfigError::check("speed", self.speed, 1.0..=1.0e4)?;
        let rests = [("comma", self.comma), ("stop", self.stop), ("blip", self.blip), ("guard", self.guard)];
        rests.into_iter().try_for_each(|(field, value)| ConfigError::check(field, value, 0.0..=5.0))
    }

    /// The rest after some text. A mark inside a word or a number, as in 3.14, has none.
    fn rest(&self, shown: &str, next: &str) -> f32 {
        let is_break = next.starts_with(char::is_whitespace);
        let closed =
            if is_break { shown.trim_end_matches(['"', '\'', ')', '”', '’', '»']) } else { shown };
        match closed.chars().next_back() {
            Some('.' | '!' | '?' | '؟' | '।') if is_break => self.stop,
            Some(',' | ';' | ':' | '،') if is_break => self.comma,
            Some('…' | '。' | '！' | '？') => self.stop,
            Some('—' | '、' | '，') => self.comma,
            _ => 0.0,
        }
    }
}

/// What a press did. It is never more than one of these.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Press {
    /// It showed the rest of the line.
    Hurried,
    /// It came too soon after the line's end, or no choice is picked out.
    Ignored,
    /// It asks for what comes next.
    Next,
    /// It made the choice with this index.
    Chose(usize),
}

/// A line, and the number of choices that follow it.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Page {
    text: String,
    /// Bytes.
    shown: usize,
    /// Seconds until the next grapheme; under zero, since the last.
    wait: f32,
    until_blip: f32,
    choices: usize,
    picked: Option<usize>,
}

impl Page {
    /// With nothing shown yet. No choice is picked out at first, so that one who hammers a key makes none by mistake.
    pub fn new(text: String, choices: usize) -> Self {
        Self { text, choices, ..Self::default() }
    }

    /// Goes on from where a saved page had got to, if it has the same line and as many choices.
    pub fn resume(&mut self, saved: Self) {
        if saved.text == self.text && saved.choices == self.choices {
            *self = Self { picked: saved.picked.filter(|&picked| picked < saved.choices), ..saved };
        }
    }

    /// What is shown, and what is still to come. Lay out both, with the second unseen, and no word will jump.
    pub fn parts(&self) -> (&str, &str) {
        self.text.split_at_checked(self.shown).unwrap_or((&self.text, ""))
    }

    /// Whether all of it is shown.
    pub fn is_typed(&self) -> bool {
        self.parts().1.is_empty()
    }

    /// Types on, and says whether the speaker's voice blips.
    pub fn step(&mut self, config: &TypewriterConfig, seconds: f32) -> bool {
        let (seconds, mut blips) = (crate::curves::elapsed(seconds), false);
        let longest = config.speed.recip() + config.stop.max(config.comma);
        (self.wait, self.until_blip) =
            (self.wait.min(longest) - seconds, (self.until_blip - seconds).max(0.0));
        while let Some(grapheme) = self.parts().1.graphemes(true).next().filter(|_| self.wait <= 0.0) {
            blips |= grapheme.starts_with(char::is_alphanumeric) && self.until_blip == 0.0;
            self.shown += grapheme.len();
            let (shown, next) = self.parts();
            self.wait += if next.is_empty() { 0.0 } else { config.speed.recip() + config.rest(shown, next) };
        }
        if blips {
            self.until_blip = config.blip;
        }
        self.wait = self.wait.max(-config.guard);
        blips
    }

    /// The player's key.
    pub fn press(&mut self, config: &TypewriterConfig) -> Press {
        if !self.is_typed() {
            (self.shown, self.wait) = (self.text.len(), 0.0);
            return Press::Hurried;
        }
        match self.picked {
            _ if -self.wait < config.guard => Press::Ignored,
            _ if self.choices == 0 => Press::Next,
            picked => picked.map_or(Press::Ignored, Press::Chose),
        }
    }

    /// The choice that a press would make.
    pub fn picked(&self) -> Option<usize> {
        self.picked
    }

    /// Picks a choice out, once the line is typed.
    pub fn pick(&mut self, choice: usize) {
        if self.is_typed() && choice < self.choices {
            self.picked = Some(choice);
        }
    }

    /// Picks out the next choice or the one before, going round.
    pub fn pick_next(&mut self, is_forward: bool) {
        let last = self.choices.saturating_sub(1);
        self.pick(match (self.picked, is_forward) {
            (Some(picked), true) if picked < last => picked + 1,
            (Some(picked), false) if picked > 0 => picked - 1,
            (_, true) => 0,
            (_, false) => last,
        });
    }
}
