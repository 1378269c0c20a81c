//! A game's own classes: what each one is, and where its properties are found.

use std::collections::BTreeMap;

use serde_json::Value;
use wildmatch::WildMatch;

use crate::{Kind, extras};

/// The properties that only the entities of a `.map` have.
pub const MAP_PROPERTIES: [&str; 5] = ["targetname", "angle", "lip", "height", "box"];

/// What the things of a class are in the level.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Thing(Kind),
    /// Seen, and not solid.
    Scenery,
    /// Part of the fixed world.
    Solid,
    /// Neither seen nor solid.
    Ignored,
}

impl Role {
    const OTHER_NAMES: [(&str, Self); 3] =
        [("scenery", Self::Scenery), ("solid", Self::Solid), ("ignore", Self::Ignored)];

    /// Every role, with the word that the rules write for it.
    pub fn all() -> impl Iterator<Item = (&'static str, Self)> {
        Kind::NAMES.into_iter().map(|(name, kind)| (name, Self::Thing(kind))).chain(Self::OTHER_NAMES)
    }

    /// The role that a word of the rules names.
    pub fn named(word: &str) -> Option<Self> {
        let word = extras::kind_word(word);
        if extras::SCENERY.contains(&word.as_str()) {
            return Some(Self::Scenery);
        }
        Self::all().find(|(name, _)| *name == word).map(|(_, role)| role)
    }

    pub fn name(self) -> &'static str {
        Self::all().find(|(_, role)| *role == self).map_or("", |(name, _)| name)
    }
}

/// One line of `[classes]`.
#[derive(Debug, Clone, PartialEq)]
pub struct ClassRule {
    pub role: Role,
    /// For a property of Setpiece's, the game's own name for it. An empty name keeps the property from being read.
    pub renamed: BTreeMap<String, String>,
    /// The value of a property that a thing does not set, as a level file would write it.
    pub defaults: BTreeMap<String, String>,
}

impl ClassRule {
    pub fn new(role: Role) -> Self {
        Self { role, renamed: BTreeMap::new(), defaults: BTreeMap::new() }
    }

    /// Each property that the rule renames or gives a default, with the value that it then has for one thing.
    /// `written` looks a property up in the level's file.
    pub fn resolve<'a, V: From<&'a str>>(
        &'a self,
        written: impl Fn(&str) -> Option<V>,
    ) -> Vec<(&'a str, Option<V>)> {
        let mut resolved = Vec::new();
        for property in self.renamed.keys().chain(self.defaults.keys()) {
            let name_in_file = self.renamed.get(property).unwrap_or(property);
            // The `class` that a node has is what chose the rule, so the rule's own takes its place.
            let is_replaced = name_in_file == "class" && property == "class";
            let value = written(name_in_file).filter(|_| !is_replaced && !name_in_file.is_empty());
            let default = self.defaults.get(property).map(|text| V::from(text.as_str()));
            resolved.push((property.as_str(), value.or(default)));
        }
        resolved
    }

    /// Turns a node's extras into those of a thing of this class.
    pub fn mark(&self, kind: Kind, class: &str, extras: &mut Value) {
        let resolved = self.resolve(|property| extras.get(property).cloned());
        let mut properties = extras.as_object().cloned().unwrap_or_default();
        properties.insert("setpiece".into(), kind.name().into());
        properties.insert("class".into(), class.into());
        for (property, value) in resolved {
            match value {
                Some(value) => properties.insert(property.into(), value),
                None => properties.remove(property),
            };
        }
        *extras = Value::Object(properties);
    }
}

/// The `[classes]` of some rules, with those that `[pickups]` and `[monsters]` name.
#[derive(Debug, Clone, Default)]
pub struct Classes {
    named: BTreeMap<String, ClassRule>,
    /// The classes that only `[pickups]` or `[monsters]` names.
    implied: BTreeMap<String, ClassRule>,
    /// The most specific comes first.
    patterns: Vec<(WildMatch, ClassRule)>,
}

impl Classes {
    pub fn new(rules: Vec<(String, ClassRule)>) -> Self {
        let mut classes = Self::default();
        for (name, rule) in rules {
            if name.contains(['*', '?']) {
                classes.patterns.push((WildMatch::new(&name), rule));
            } else {
                classes.named.insert(name, rule);
            }
        }
        classes.patterns.sort_by_key(|(pattern, _)| std::cmp::Reverse(specificity(&pattern.to_string())));
        classes
    }

    /// Takes a class to be of a kind, unless it has a line of its own.
    pub fn imply(&mut self, class: &str, kind: Kind) {
        self.implied.insert(class.into(), ClassRule::new(Role::Thing(kind)));
    }

    /// The rule for an entity's class. `built_in_kind` is what the reader would make of it with no rule, which it does
    /// better than a rule that is only implied.
    pub fn of_entity(&self, class: &str, built_in_kind: Option<Kind>) -> Option<&ClassRule> {
        if let Some(rule) = self.named.get(class) {
            return Some(rule);
        }
        match self.implied.get(class) {
            Some(rule) if built_in_kind.map(Role::Thing) == Some(rule.role) => None,
            Some(rule) => Some(rule),
            None => self.by_pattern(class),
        }
    }

    /// The rule for a node, by its `class` or `classname` extra and then by its name. It comes with the class that
    /// the node is then known by.
    pub fn of_node<'a>(&self, name: &'a str, extras: &'a Value) -> Option<(&'a str, &ClassRule)> {
        if let Some(class) = class_extra(extras)
            && let Some(rule) = self.by_name(class).or_else(|| self.by_pattern(class))
        {
            return Some((class, rule));
        }
        let original = without_copy_suffix(name);
        let spellings = [name, original, without_number(original)];
        if let Some(found) = spellings.iter().find_map(|&spelling| Some((spelling, self.by_name(spelling)?)))
        {
            return Some(found);
        }
        let matches = |pattern: &WildMatch| spellings.iter().any(|spelling| pattern.matches(spelling));
        let (_, rule) = self.patterns.iter().find(|(pattern, _)| matches(pattern))?;
        Some((class_extra(extras).unwrap_or(original), rule))
    }

    fn by_name(&self, class: &str) -> Option<&ClassRule> {
        self.named.get(class).or_else(|| self.implied.get(class))
    }

    fn by_pattern(&self, class: &str) -> Option<&ClassRule> {
        self.patterns.iter().find(|(pattern, _)| pattern.matches(class)).map(|(_, rule)| rule)
    }
}

/// How many characters of a pattern are not wildcards. Of two patterns that match, the one with more wins.
pub fn specificity(pattern: &str) -> usize {
    pattern.chars().filter(|character| !matches!(character, '*' | '?')).count()
}

/// The class that a node's extras give it.
pub fn class_extra(extras: &Value) -> Option<&str> {
    let class = ["classname", "class"].iter().find_map(|key| extras.get(key)?.as_str())?;
    Some(class.trim()).filter(|class| !class.is_empty())
}

/// A node's name without what editors add to that of a copy: `Door (1)` and `Door(Clone)` in Unity, and `Door.001` in
/// Blender.
pub fn without_copy_suffix(name: &str) -> &str {
    let mut rest = name.trim();
    loop {
        let in_brackets = rest.strip_suffix(')').and_then(|open| without_digits(open)?.strip_suffix('('));
        let after_dot = without_digits(rest).and_then(|open| open.strip_suffix('.'));
        match rest.strip_suffix("(Clone)").or(in_brackets).or(after_dot) {
            Some(shorter) if !shorter.is_empty() => rest = shorter.trim_end(),
            _ => return rest,
        }
    }
}

/// A name without the number that Godot and Unreal give a copy: `Door2`, `Door_2`.
pub fn without_number(name: &str) -> &str {
    let stem = without_digits(name).map(|stem| stem.trim_end_matches(['_', '-', ' ']));
    stem.filter(|stem| !stem.is_empty()).unwrap_or(name)
}

/// None when the text does not end in a digit.
fn without_digits(text: &str) -> Option<&str> {
    let stem = text.trim_end_matches(|character: char| character.is_ascii_digit());
    (stem.len() < text.len()).then_some(stem)
}

/// The warning for a class that neither the reader nor the rules know.
pub fn unknown_class(class: &str, count: usize, geometry: &str) -> String {
    format!(
        "the class `{class}` is not known ({count} in all); its {geometry}, if any, are taken as fixed; \
         `setpiece init` writes rules for it"
    )
}
