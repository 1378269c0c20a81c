//! All that the command prints. Text from a user's file stays text: no control character of it reaches the terminal.

use std::io::{self, Write};

use crate::Outcome;

/// Writes lines to standard output.
pub fn print(text: &str) -> Outcome<()> {
    print_verbatim((lines(text) + "\n").as_bytes())
}

/// Writes what holds no text of a user's, as it is. A reader that has gone, as `head` does, is no error.
pub fn print_verbatim(bytes: &[u8]) -> Outcome<()> {
    match io::stdout().write_all(bytes) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(error.into()),
        _ => Ok(()),
    }
}

/// Writes to standard error. If that is closed, there is nobody left to tell.
pub fn tell(text: &str) {
    let _ = writeln!(io::stderr(), "{}", lines(text));
}

/// Text as one line, with each control character written as JSON and TOML escape it.
pub fn line(text: &str) -> String {
    let mut plain = String::with_capacity(text.len());
    for character in text.chars() {
        if character.is_control() {
            plain += &format!("\\u{:04x}", u32::from(character));
        } else {
            plain.push(character);
        }
    }
    plain
}

fn lines(text: &str) -> String {
    text.split('\n').map(line).collect::<Vec<_>>().join("\n")
}
