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

    /// The parser's own error about some text, with what it leaves unsaid.
    pub fn from_parser(error: &toml::de::Error, text: &str) -> Self {
        let span = error.span().unwrap_or_default();
        let mut cause = error.message().to_owned();
        if cause == "duplicate key" {
            let key = text.get(span.clone()).unwrap_or_default();
            cause = format!("`{key}` is written twice: put all that it has in one place");
        } else if cause.starts_with("unknown ") {
            // Serde lists every word that it expected, each between backticks.
            let mut quoted_words = error.message().split('`').skip(1).step_by(2);
            let unknown = quoted_words.next().unwrap_or_default();
            cause += &suggestion(unknown, quoted_words);
        }
        Self { span, cause }
    }
}
