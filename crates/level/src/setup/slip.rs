//! A fault in a rules file, and its place there.

use std::ops::Range;

use toml::Spanned;

use crate::error::{Flaw, suggestion};

pub struct Slip {
    /// The bytes of the file that it is in.
    pub span: Range<usize>,
    pub cause: String,
}

impl Slip {
    pub fn at<T>(place: &Spanned<T>, cause: String) -> Self {
        Self { span: place.span(), cause }
    }

    /// The fault with its line, given the text of the file.
    pub fn in_text(self, text: &str) -> Flaw {
        let lines_before = text.bytes().take(self.span.start).filter(|&byte| byte == b'\n').count();
        Flaw::on_line(lines_before + 1, self.cause)
    }
}

impl From<toml::de::Error> for Slip {
    /// Serde lists every word that it expected in place of one that it does not know. The likely one is added.
    fn from(error: toml::de::Error) -> Self {
        let mut cause = error.message().to_owned();
        if cause.starts_with("unknown ") {
            let mut quoted_words = error.message().split('`').skip(1).step_by(2);
            let unknown = quoted_words.next().unwrap_or_default();
            cause += &suggestion(unknown, quoted_words);
        }
        Self { span: error.span().unwrap_or_default(), cause }
    }
}
