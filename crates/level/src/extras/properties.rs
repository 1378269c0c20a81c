//! The properties of a marked node, and how each sort of value may be written.

use glam::{Affine3A, Vec3};
use serde_json::{Value, json};

use crate::{SceneNode, Skill, Trip};

/// Every property that is read.
pub const PROPERTIES: [&str; 22] = [
    "setpiece", "name", "class", "key", "text", "target", "kills", "reveals", "trip", "count", "delay",
    "wait", "speed", "move", "path", "velocity", "skills", "turn", "toggle", "damage", "amount", "uses_key",
];

/// The word for a kind as [`Kind::NAMES`](crate::Kind::NAMES) spells it, from one such as `Jump_Pad`.
pub fn kind_word(word: &str) -> String {
    word.trim().to_lowercase().replace(['_', ' '], "-")
}

/// Refuses a value that a property cannot have.
pub fn check_value(property: &str, value: &str) -> Result<(), String> {
    let node = SceneNode::new("", Affine3A::IDENTITY, json!({ property: value }));
    match property {
        "count" | "delay" | "wait" | "speed" | "turn" | "damage" | "amount" | "angle" | "lip" | "height" => {
            node.number(property).map(drop)
        }
        "move" | "velocity" => node.vector(property).map(drop),
        "box" => node.numbers::<6>(property, "six numbers").map(drop),
        "toggle" | "uses_key" => node.flag(property).map(drop),
        "trip" => node.trip().map(drop),
        "skills" => node.appears_on(Skill::Normal).map(drop),
        _ => Ok(()),
    }
}

impl SceneNode {
    pub(super) fn trip(&self) -> Result<Option<Trip>, String> {
        match self.word("trip").as_deref() {
            None => Ok(None),
            Some("touch") => Ok(Some(Trip::Touch)),
            Some("shot") => Ok(Some(Trip::Shot)),
            Some("signal") => Ok(Some(Trip::Signal)),
            Some(other) => Err(format!("`trip` is `{other}`: use touch, shot or signal")),
        }
    }

    pub(crate) fn appears_on(&self, skill: Skill) -> Result<bool, String> {
        let skills: Vec<Skill> =
            self.list("skills").iter().map(|word| word.parse()).collect::<Result<_, _>>()?;
        Ok(self.extras.get("skills").is_none() || skills.contains(&skill))
    }

    pub(super) fn word(&self, key: &str) -> Option<String> {
        let value = self.extras.get(key)?;
        let word = value.as_str().map_or_else(|| value.to_string(), |text| text.trim().to_owned());
        (!word.is_empty()).then_some(word)
    }

    /// An array, or a string of words between commas. Blender writes an object that was picked as a table with its name.
    pub(crate) fn list(&self, key: &str) -> Vec<String> {
        let text = |value: &Value| value.as_str().map_or_else(|| value.to_string(), str::to_owned);
        let words: Vec<String> = match self.extras.get(key) {
            Some(Value::Array(items)) => {
                items.iter().map(|item| text(item.get("name").unwrap_or(item))).collect()
            }
            Some(Value::Object(picked)) => picked.get("name").map(text).into_iter().collect(),
            other => other.map(text).unwrap_or_default().split(',').map(str::to_owned).collect(),
        };
        words.iter().map(|word| word.trim().to_owned()).filter(|word| !word.is_empty()).collect()
    }

    /// Numbers may have spaces between them too, as they have in a `.map`.
    pub(crate) fn numbers<const N: usize>(
        &self,
        key: &str,
        wanted: &str,
    ) -> Result<Option<[f32; N]>, String> {
        let Some(value) = self.extras.get(key) else { return Ok(None) };
        let number = |word: &str| word.parse().ok().filter(|number: &f32| number.abs() <= 1.0e4);
        let numbers: Option<Vec<f32>> =
            self.list(key).iter().flat_map(|words| words.split_whitespace()).map(number).collect();
        let numbers = numbers.and_then(|numbers| numbers.try_into().ok());
        numbers.map(Some).ok_or_else(|| format!("`{key}` is {value}, and must be {wanted} within ±10,000"))
    }

    pub(super) fn number(&self, key: &str) -> Result<Option<f32>, String> {
        Ok(self.numbers(key, "a number")?.map(|[number]| number))
    }

    pub(super) fn flag(&self, key: &str) -> Result<bool, String> {
        match self.word(key).map(|word| word.to_lowercase()).as_deref() {
            None | Some("false" | "0" | "0.0" | "no") => Ok(false),
            Some("true" | "1" | "1.0" | "yes") => Ok(true),
            Some(other) => Err(format!("`{key}` is `{other}`: use true or false")),
        }
    }

    pub(crate) fn vector(&self, key: &str) -> Result<Option<Vec3>, String> {
        Ok(self.numbers(key, "three numbers")?.map(Vec3::from))
    }
}
