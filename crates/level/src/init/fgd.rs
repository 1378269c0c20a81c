//! Reads the classes of an FGD, the file that tells TrenchBroom or Hammer what a game's entities are.

use std::collections::{BTreeMap, BTreeSet};

use crate::{error::Flaw, limits};

/// The characters that are tokens by themselves.
const MARKS: [char; 10] = ['(', ')', '[', ']', '{', '}', ':', '=', ',', '@'];

/// One `@PointClass`, `@SolidClass`, `@BaseClass` or the like.
#[derive(Debug, Clone, Default)]
pub struct Class {
    pub name: String,
    /// Whether it only holds what other classes inherit.
    pub is_base: bool,
    pub has_brushes: bool,
    pub bases: Vec<String>,
    /// The two corners of its `size`.
    pub size: Option<[f32; 6]>,
    pub properties: BTreeMap<String, Property>,
}

#[derive(Debug, Clone)]
pub struct Property {
    /// Such as `integer` or `target_destination`.
    pub value_type: String,
    /// It may be empty.
    pub default: String,
}

/// The classes of some FGD files, by name. A later class replaces an earlier one.
#[derive(Debug, Default)]
pub struct Definitions {
    classes: BTreeMap<String, Class>,
    /// The files that `@include` names.
    pub includes: Vec<String>,
}

impl Definitions {
    /// Adds the classes of one file.
    pub fn read(&mut self, text: &str) -> Result<(), Flaw> {
        let mut parser = Parser { tokens: tokens(text)?, next: 0 };
        let mut is_empty = true;
        while parser.peek().is_some() {
            parser.expect('@', "to begin a class")?;
            let directive = parser.word("after `@`")?.to_lowercase();
            if directive.ends_with("class") {
                let class = parser.class(&directive)?;
                self.classes.insert(class.name.clone(), class);
                limits::THINGS.check(self.classes.len()).map_err(Flaw::new)?;
                is_empty = false;
                continue;
            }
            if directive == "include"
                && let Some(Token::Quoted(file)) = parser.peek()
            {
                self.includes.push(file.into());
                is_empty = false;
            }
            parser.skip_to_next_class();
        }
        if is_empty { Err(Flaw::new("holds no classes")) } else { Ok(()) }
    }

    /// The classes that can be placed in a map, each with what it inherits.
    pub fn placeable(&self) -> Vec<Class> {
        self.classes.values().filter(|class| !class.is_base).map(|class| self.with_inherited(class)).collect()
    }

    fn with_inherited(&self, class: &Class) -> Class {
        let mut whole = class.clone();
        let mut pending: Vec<&String> = class.bases.iter().collect();
        // Bases may name each other in a ring.
        let mut seen = BTreeSet::new();
        while let Some(name) = pending.pop() {
            let Some(base) = self.classes.get(name).filter(|_| seen.insert(name)) else { continue };
            whole.size = whole.size.or(base.size);
            for (key, property) in &base.properties {
                if !whole.properties.contains_key(key) {
                    whole.properties.insert(key.clone(), property.clone());
                }
            }
            pending.extend(&base.bases);
        }
        whole
    }
}

#[derive(Debug, Clone, Copy, PartialEq)]
enum Token<'a> {
    Mark(char),
    Word(&'a str),
    Quoted(&'a str),
}

/// The tokens of a file, each with its line.
fn tokens(text: &str) -> Result<Vec<(Token<'_>, usize)>, Flaw> {
    let is_space = |character: char| character <= ' ' || character.is_whitespace();
    let mut tokens = Vec::new();
    let mut rest = text;
    let mut line = 1;
    while let Some(first) = rest.chars().next() {
        let length = if is_space(first) {
            first.len_utf8()
        } else if rest.starts_with("//") {
            rest.find(['\n', '\r']).unwrap_or(rest.len())
        } else if MARKS.contains(&first) {
            tokens.push((Token::Mark(first), line));
            1
        } else if first == '"' {
            let end =
                closing_quote(rest).ok_or_else(|| Flaw::on_line(line, "this string is never closed"))?;
            tokens.push((Token::Quoted(&rest[1..end]), line));
            end + 1
        } else {
            let ends_a_word = |&(at, character): &(usize, char)| {
                is_space(character)
                    || character == '"'
                    || MARKS.contains(&character)
                    || rest[at..].starts_with("//")
            };
            let end = rest.char_indices().find(ends_a_word).map_or(rest.len(), |(at, _)| at);
            tokens.push((Token::Word(&rest[..end]), line));
            end
        };
        limits::TOKENS.check(tokens.len()).map_err(|cause| Flaw::on_line(line, cause))?;
        line += rest[..length].matches('\n').count();
        rest = &rest[length..];
    }
    Ok(tokens)
}

/// Where the string that opens some text is closed. A backslash hides a quote, unless that is the last thing on its
/// line, as it is after a Windows folder.
fn closing_quote(text: &str) -> Option<usize> {
    let mut quotes = text.match_indices('"').map(|(at, _)| at).skip(1);
    quotes.find(|&at| {
        !text[..at].ends_with('\\') || text[at + 1..].trim_start_matches(' ').starts_with(['\n', '\r'])
    })
}

struct Parser<'a> {
    tokens: Vec<(Token<'a>, usize)>,
    next: usize,
}

impl<'a> Parser<'a> {
    /// Reads `helper(..) helper(..) = name : "description" [ properties ]`.
    fn class(&mut self, directive: &str) -> Result<Class, Flaw> {
        let mut class = Class {
            is_base: directive == "baseclass",
            has_brushes: directive == "solidclass",
            ..Class::default()
        };
        while !self.eat('=') {
            let helper = self.word("or `=` before the name of a class")?;
            let arguments =
                if self.peek() == Some(Token::Mark('(')) { self.bracketed('(', ')')? } else { Vec::new() };
            if helper.eq_ignore_ascii_case("base") {
                class.bases.extend(arguments.iter().map(|&base| base.to_owned()));
            } else if helper.eq_ignore_ascii_case("size") {
                class.size = corners(&arguments);
            }
            self.eat(',');
        }
        class.name = self.word("to name the class")?.into();
        self.fields();
        if !self.eat('[') {
            return Ok(class);
        }
        while !self.eat(']') {
            self.property(&mut class)?;
        }
        Ok(class)
    }

    /// Reads `name(type) : "label" : default : "description" = [ choices ]`, of which all but the first may be left out.
    fn property(&mut self, class: &mut Class) -> Result<(), Flaw> {
        let mut name = self.word(&format!("for a property of `{}`, or `]`", class.name))?;
        // Hammer's `input Open(void)` and `output OnOpen(void)` are signals, and not keys.
        let is_signal = matches!(self.peek(), Some(Token::Word(_)));
        if is_signal {
            name = self.word("")?;
        }
        let value_type = self.bracketed('(', ')')?.concat().to_lowercase();
        while matches!(self.peek(), Some(Token::Word("readonly" | "report"))) {
            self.next += 1;
        }
        let default = self.fields().get(1).copied().unwrap_or_default().into();
        if self.eat('=') {
            self.bracketed('[', ']')?;
        }
        if !is_signal {
            class.properties.insert(name.into(), Property { value_type, default });
        }
        Ok(())
    }

    /// The values that each follow a colon. Of strings that `+` joins, only the first is kept.
    fn fields(&mut self) -> Vec<&'a str> {
        let mut fields = Vec::new();
        while self.eat(':') {
            let begins_a_property = self.peek_at(1) == Some(Token::Mark('('));
            match self.peek() {
                Some(Token::Quoted(text) | Token::Word(text)) if !begins_a_property => {
                    fields.push(text);
                    self.next += 1;
                }
                _ => fields.push(""),
            }
            while let (Some(Token::Word("+")), Some(Token::Quoted(_))) = (self.peek(), self.peek_at(1)) {
                self.next += 2;
            }
        }
        fields
    }

    /// Passes a pair of brackets, with any that nest in it, and gives the words inside.
    fn bracketed(&mut self, open: char, close: char) -> Result<Vec<&'a str>, Flaw> {
        let line = self.line();
        self.expect(open, "here")?;
        let mut words = Vec::new();
        let mut depth = 1;
        while depth > 0 {
            match self.peek() {
                None => return Err(Flaw::on_line(line, format!("this `{open}` is never closed"))),
                Some(Token::Mark(mark)) if mark == open => depth += 1,
                Some(Token::Mark(mark)) if mark == close => depth -= 1,
                Some(Token::Word(word)) => words.push(word),
                Some(_) => {}
            }
            self.next += 1;
        }
        Ok(words)
    }

    fn skip_to_next_class(&mut self) {
        while self.peek().is_some_and(|token| token != Token::Mark('@')) {
            self.next += 1;
        }
    }

    fn word(&mut self, purpose: &str) -> Result<&'a str, Flaw> {
        let Some(Token::Word(word)) = self.peek() else {
            return Err(self.unexpected(&format!("a word {purpose}")));
        };
        self.next += 1;
        Ok(word)
    }

    fn expect(&mut self, mark: char, purpose: &str) -> Result<(), Flaw> {
        if self.eat(mark) { Ok(()) } else { Err(self.unexpected(&format!("`{mark}` {purpose}"))) }
    }

    fn eat(&mut self, mark: char) -> bool {
        let is_next = self.peek() == Some(Token::Mark(mark));
        if is_next {
            self.next += 1;
        }
        is_next
    }

    fn unexpected(&self, wanted: &str) -> Flaw {
        /// So many characters of what was found are shown.
        const SHOWN: usize = 24;
        let found = match self.peek() {
            Some(Token::Mark(mark)) => format!("`{mark}`"),
            Some(Token::Word(text) | Token::Quoted(text)) => {
                format!("`{}`", text.chars().take(SHOWN).collect::<String>().escape_debug())
            }
            None => "the end of the file".into(),
        };
        Flaw::on_line(self.line(), format!("expected {wanted}, and found {found}"))
    }

    fn line(&self) -> usize {
        self.tokens.get(self.next).or(self.tokens.last()).map_or(1, |&(_, line)| line)
    }

    fn peek(&self) -> Option<Token<'a>> {
        self.peek_at(0)
    }

    fn peek_at(&self, ahead: usize) -> Option<Token<'a>> {
        self.tokens.get(self.next + ahead).map(|&(token, _)| token)
    }
}

/// `size` has two corners, or the lengths of a box about the origin.
fn corners(arguments: &[&str]) -> Option<[f32; 6]> {
    let numbers: Option<Vec<f32>> = arguments.iter().map(|word| word.parse().ok()).collect();
    match numbers?[..] {
        [x, y, z] => Some([-x, -y, -z, x, y, z].map(|length| length / 2.0)),
        [x0, y0, z0, x1, y1, z1] => Some([x0, y0, z0, x1, y1, z1]),
        _ => None,
    }
}
