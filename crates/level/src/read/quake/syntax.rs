//! The text of a `.map` file: entities, their keys, and the planes of their brushes.

use glam::DVec3;

use crate::{error::Flaw, limits};

pub struct Entity<'a> {
    pub line: usize,
    pub keys: Vec<(&'a str, &'a str)>,
    pub brushes: Vec<Brush<'a>>,
    /// How many curved patches it has. They are not read.
    pub patches: usize,
}

impl<'a> Entity<'a> {
    /// The last value of a key, unless it is blank.
    pub fn get(&self, key: &str) -> Option<&'a str> {
        let pair = self.keys.iter().rev().find(|pair| pair.0.trim_end() == key);
        pair.map(|pair| pair.1.trim()).filter(|value| !value.is_empty())
    }
}

pub struct Brush<'a> {
    pub line: usize,
    pub faces: Vec<Face<'a>>,
}

pub struct Face<'a> {
    /// Three points of its plane, clockwise from outside.
    pub points: [DVec3; 3],
    pub texture: &'a str,
    /// The content flags of Quake II and later games, or 0.
    pub contents: u32,
}

impl Face<'_> {
    /// Its texture, in lower case and without a folder.
    pub fn texture_name(&self) -> String {
        self.texture.rsplit('/').next().unwrap_or_default().to_lowercase()
    }
}

pub fn parse(text: &str) -> Result<Vec<Entity<'_>>, Flaw> {
    let mut tokens = Tokens { rest: text, line: 1 };
    let mut entities = Vec::new();
    while !tokens.at_end() {
        tokens.expect('{', "to open an entity")?;
        entities.push(tokens.entity()?);
        limits::ENTITIES.check(entities.len()).map_err(|cause| Flaw::on_line(tokens.line, cause))?;
    }
    Ok(entities)
}

/// What parts words. Whatever ends a word must also be skipped, or reading would stand still.
fn is_space(c: char) -> bool {
    c <= ' ' || c.is_whitespace()
}

struct Tokens<'a> {
    rest: &'a str,
    line: usize,
}

impl<'a> Tokens<'a> {
    fn entity(&mut self) -> Result<Entity<'a>, Flaw> {
        let mut entity = Entity { line: self.line, keys: Vec::new(), brushes: Vec::new(), patches: 0 };
        while !self.eat('}') {
            if self.rest.starts_with('"') {
                entity.keys.push((self.quoted()?, self.quoted()?));
                continue;
            }
            self.expect('{', &format!("or a key or `}}` in the entity from line {}", entity.line))?;
            if self.at_word("patchDef") {
                self.take(self.rest.find('}').unwrap_or(self.rest.len()));
                self.expect('}', "to close the patch")?;
                entity.patches += 1;
            } else if self.at_word("brushDef") {
                self.word();
                self.expect('{', "after brushDef")?;
                entity.brushes.push(self.brush()?);
                self.expect('}', "to close brushDef")?;
            } else {
                entity.brushes.push(self.brush()?);
            }
            self.expect('}', "or a face in the brush")?;
        }
        Ok(entity)
    }

    fn brush(&mut self) -> Result<Brush<'a>, Flaw> {
        let mut brush = Brush { line: self.line, faces: Vec::new() };
        while self.at_word("(") {
            let points = [self.point()?, self.point()?, self.point()?];
            if self.eat('(') {
                // A brush primitive's texture matrix.
                self.point()?;
                self.point()?;
                self.expect(')', "to close the texture matrix")?;
            }
            let texture = if self.at_word("\"") { self.quoted()? } else { self.word() };
            brush.faces.push(Face { points, texture, contents: self.content_flags() });
            limits::FACES.check(brush.faces.len()).map_err(|cause| Flaw::on_line(brush.line, cause))?;
        }
        brush.faces.shrink_to_fit();
        Ok(brush)
    }

    /// Reads the numbers that end a face. The first align the texture: five of them, eleven in Valve's dialect, and
    /// none in a brush primitive. Later games add three, of which the first is the content flags.
    fn content_flags(&mut self) -> u32 {
        let mut count = 0;
        let mut last_three = [""; 3];
        while !self.at_end() && !self.rest.starts_with(['(', '}', '{', '"']) {
            let word = self.take(self.rest.find(|c| is_space(c) || c == '}').unwrap_or(self.rest.len()));
            if word != "[" && word != "]" {
                count += 1;
                last_three = [last_three[1], last_three[2], word];
            }
        }
        if matches!(count, 3 | 8 | 14) { last_three[0].parse().unwrap_or(0) } else { 0 }
    }

    fn point(&mut self) -> Result<DVec3, Flaw> {
        self.expect('(', "to open a point")?;
        let point = DVec3::new(self.number()?, self.number()?, self.number()?);
        self.expect(')', "to close the point")?;
        Ok(point)
    }

    fn number(&mut self) -> Result<f64, Flaw> {
        self.at_end();
        let length = self.rest.find(|c| is_space(c) || c == ')').unwrap_or(self.rest.len());
        let number = self.rest[..length].parse().ok().filter(|number: &f64| number.abs() < 1.0e9);
        let number = number.ok_or_else(|| self.unexpected("a number"))?;
        self.take(length);
        Ok(number)
    }

    /// Editors do not agree on escapes: `\"` ends a string only where the line ends too.
    fn quoted(&mut self) -> Result<&'a str, Flaw> {
        self.expect('"', "to open a value")?;
        let line = self.rest.lines().next().unwrap_or_default().trim_end();
        let mut quotes = self.rest.match_indices('"').map(|(at, _)| at);
        let is_escaped = |at: usize| (at - self.rest[..at].trim_end_matches('\\').len()) % 2 == 1;
        let end = quotes.find(|&at| !is_escaped(at) || at + 1 == line.len());
        let text = self.take(end.ok_or_else(|| Flaw::on_line(self.line, "this string is never closed"))?);
        self.take(1);
        Ok(text)
    }

    fn word(&mut self) -> &'a str {
        self.take(self.rest.find(is_space).unwrap_or(self.rest.len()))
    }

    fn expect(&mut self, mark: char, purpose: &str) -> Result<(), Flaw> {
        if self.eat(mark) { Ok(()) } else { Err(self.unexpected(&format!("`{mark}` {purpose}"))) }
    }

    fn unexpected(&self, wanted: &str) -> Flaw {
        let found = match self.rest.split_whitespace().next() {
            Some(word) => format!("`{}`", word.chars().take(24).collect::<String>().escape_debug()),
            None => "the end of the file".into(),
        };
        Flaw::on_line(self.line, format!("expected {wanted}, and found {found}"))
    }

    fn eat(&mut self, mark: char) -> bool {
        let found = !self.at_end() && self.rest.starts_with(mark);
        self.take(usize::from(found));
        found
    }

    fn at_word(&mut self, start: &str) -> bool {
        !self.at_end() && self.rest.starts_with(start)
    }

    /// Skips spaces and comments.
    fn at_end(&mut self) -> bool {
        loop {
            self.take(self.rest.len() - self.rest.trim_start_matches(is_space).len());
            if !self.rest.starts_with("//") && !self.rest.starts_with(';') {
                return self.rest.is_empty();
            }
            self.take(self.rest.find(['\n', '\r']).unwrap_or(self.rest.len()));
        }
    }

    fn take(&mut self, length: usize) -> &'a str {
        let (taken, rest) = self.rest.split_at(length);
        self.line += taken.bytes().filter(|&byte| byte == b'\n').count();
        self.rest = rest;
        taken
    }
}
