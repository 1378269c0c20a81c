//! Reads `[classes]`, `[walker]` and `[levels]` from a rules file, and names each slip with its line.

use std::collections::BTreeMap;

use glam::Vec3;
use toml::{Spanned, Value};

use super::{
    LevelSettings, Setup, WalkerSettings,
    classes::{ClassRule, Classes, MAP_PROPERTIES, Role, specificity},
    slip::Slip,
    walker_in_level,
};
use crate::{
    Bounds, Crop, Walker,
    error::suggestion,
    extras::{self, PROPERTIES},
    read,
};

const WALKER_KEYS: [&str; 16] = [
    "height",
    "radius",
    "step",
    "slope",
    "jump",
    "speed",
    "gravity",
    "drop",
    "cell",
    "crouch",
    "vault",
    "mantle",
    "grip",
    "air_grip",
    "swim_speed",
    "climb_speed",
];
/// A level has these, and the walker's keys too.
const LEVEL_KEYS: [&str; 5] = ["scale", "up", "skill", "start", "crop"];

/// A table whose keys know their place in the file.
pub type Table<T = Value> = BTreeMap<Spanned<String>, T>;

/// A line of `[classes]`: the word for a kind, or a table with a `kind` in it.
pub enum ClassEntry {
    Kind(String),
    Table(Table),
}

/// Serde's own way to take one of two shapes would lose the places of the table's keys.
impl<'de> serde::Deserialize<'de> for ClassEntry {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Visitor;
        impl<'de> serde::de::Visitor<'de> for Visitor {
            type Value = ClassEntry;

            fn expecting(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
                out.write_str(r#"a kind such as "door", or a table such as { kind = "door", wait = 5 }"#)
            }

            fn visit_str<E>(self, word: &str) -> Result<ClassEntry, E> {
                Ok(ClassEntry::Kind(word.into()))
            }

            fn visit_map<A: serde::de::MapAccess<'de>>(self, map: A) -> Result<ClassEntry, A::Error> {
                let table =
                    serde::Deserialize::deserialize(serde::de::value::MapAccessDeserializer::new(map));
                table.map(ClassEntry::Table)
            }
        }
        deserializer.deserialize_any(Visitor)
    }
}

impl Setup {
    pub fn from_tables(
        classes: &Table<ClassEntry>,
        walker: &Table,
        levels: &Table<Table>,
    ) -> Result<Self, Slip> {
        let mut rules = Vec::new();
        for (class, entry) in classes {
            rules.push((class.get_ref().clone(), class_rule(class, entry)?));
        }
        let mut setup = Self::of_classes(Classes::new(rules));

        for (key, value) in walker {
            set_walker(&mut setup.walker, key.get_ref(), value, &[]).map_err(|cause| Slip::at(key, cause))?;
        }
        check_walker(walker, |usual| setup.walker.applied_to(usual))?;

        for (name, table) in levels {
            let mut settings = LevelSettings::default();
            for (key, value) in table {
                set_level(&mut settings, key.get_ref(), value).map_err(|cause| Slip::at(key, cause))?;
            }
            check_walker(table, |usual| walker_in_level(setup.walker.applied_to(usual), &settings.walker))?;
            setup.levels.push((name.get_ref().clone(), settings));
        }
        setup.levels.sort_by_key(|(name, _)| (!name.contains(['*', '?']), specificity(name)));
        Ok(setup)
    }
}

fn class_rule(class: &Spanned<String>, entry: &ClassEntry) -> Result<ClassRule, Slip> {
    let table = match entry {
        ClassEntry::Kind(word) => {
            return role(word).map(ClassRule::new).map_err(|cause| Slip::at(class, cause));
        }
        ClassEntry::Table(table) => table,
    };
    // The other keys are read first, so that a misspelt `kind` is named as such.
    let mut rule = ClassRule::new(Role::Ignored);
    for (key, value) in table {
        set_class(&mut rule, key.get_ref(), value).map_err(|cause| Slip::at(key, cause))?;
    }
    if !table.contains_key("kind") {
        return Err(Slip::at(class, format!("the class `{class}` needs a `kind`")));
    }
    Ok(rule)
}

fn set_class(rule: &mut ClassRule, key: &str, value: &Value) -> Result<(), String> {
    match key {
        "kind" => rule.role = role(word(key, value)?)?,
        "from" => {
            let names = value.as_table().ok_or(r#"`from` must be a table, as in from = { key = "lock" }"#)?;
            for (property, name_in_file) in names {
                check_property_name(property, &[])?;
                rule.renamed.insert(property.clone(), word(property, name_in_file)?.into());
            }
        }
        _ => {
            check_property_name(key, &["kind", "from"])?;
            let text = as_written_in_a_level(key, value)?;
            extras::check_value(key, &text)?;
            rule.defaults.insert(key.into(), text);
        }
    }
    Ok(())
}

fn role(word: &str) -> Result<Role, String> {
    Role::named(word).ok_or_else(|| {
        let names: Vec<&str> = Role::all().map(|(name, _)| name).collect();
        format!("`{word}` is not a kind{}", hint(&word.to_lowercase(), &names))
    })
}

fn check_property_name(name: &str, other_keys: &[&str]) -> Result<(), String> {
    let properties: Vec<&str> =
        PROPERTIES.into_iter().filter(|&property| property != "setpiece").chain(MAP_PROPERTIES).collect();
    if properties.contains(&name) {
        return Ok(());
    }
    Err(format!("`{name}` is not a property that is read{}", hint(name, &[other_keys, &properties].concat())))
}

/// The likely spelling of a word, or else all that it might be.
fn hint(word: &str, known: &[&str]) -> String {
    let likely = suggestion(word, known.iter().copied());
    if likely.is_empty() { format!("; use one of {}", known.join(", ")) } else { likely }
}

/// A default as text, with commas between the items of a list.
fn as_written_in_a_level(key: &str, value: &Value) -> Result<String, String> {
    match value {
        Value::String(text) => Ok(text.clone()),
        Value::Integer(_) | Value::Float(_) | Value::Boolean(_) => Ok(value.to_string()),
        Value::Array(items) => {
            let words: Result<Vec<String>, String> =
                items.iter().map(|item| as_written_in_a_level(key, item)).collect();
            Ok(words?.join(", "))
        }
        _ => Err(format!("`{key}` must be a word, a number or a list")),
    }
}

fn set_walker(
    walker: &mut WalkerSettings,
    key: &str,
    value: &Value,
    other_keys: &[&str],
) -> Result<(), String> {
    match key {
        "height" => walker.height = Some(number(key, value)?),
        "radius" => walker.radius = Some(number(key, value)?),
        "step" => walker.step = Some(number(key, value)?),
        "slope" => walker.slope = Some(number(key, value)?),
        "jump" => walker.jump = Some(number(key, value)?),
        "speed" => walker.speed = Some(number(key, value)?),
        "gravity" => walker.gravity = Some(number(key, value)?),
        "drop" if value.as_str() == Some("any") => walker.drop = Some(f32::INFINITY),
        "drop" => walker.drop = Some(number(key, value)?),
        "cell" => walker.cell = Some(number(key, value)?),
        "crouch" => walker.crouch = Some(number(key, value)?),
        "vault" => walker.vault = Some(value.as_bool().ok_or_else(|| must_be(key, value, "true or false"))?),
        "mantle" => walker.mantle = Some(number(key, value)?),
        "grip" => walker.grip = Some(number(key, value)?),
        "air_grip" => walker.air_grip = Some(number(key, value)?),
        "swim_speed" => walker.swim_speed = Some(number(key, value)?),
        "climb_speed" => walker.climb_speed = Some(number(key, value)?),
        _ => {
            return Err(format!(
                "`{key}` is not a key here{}",
                hint(key, &[other_keys, &WALKER_KEYS].concat())
            ));
        }
    }
    Ok(())
}

fn set_level(level: &mut LevelSettings, key: &str, value: &Value) -> Result<(), String> {
    match key {
        "scale" => match number(key, value)? {
            scale if scale > 0.0 && scale.is_finite() => level.scale = Some(scale),
            _ => return Err(must_be(key, value, "more than zero")),
        },
        "up" => level.up = Some(word(key, value)?.parse()?),
        "skill" => level.skill = Some(word(key, value)?.parse()?),
        "start" => level.starts = starts(value)?,
        "crop" => level.crop = Some(crop(value)?),
        "map" | "glb" | "gltf" | "obj" if value.is_table() => {
            return Err(format!(
                r#"a level's name with a dot in it needs quotes, as in [levels."keep.{key}"]"#
            ));
        }
        _ => set_walker(&mut level.walker, key, value, &LEVEL_KEYS)?,
    }
    Ok(())
}

/// One point, or a list of them.
fn starts(value: &Value) -> Result<Vec<Vec3>, String> {
    let points = match value.as_array() {
        Some(items) if items.first().is_some_and(Value::is_array) => items.as_slice(),
        _ => std::slice::from_ref(value),
    };
    let point = |item: &Value| {
        let numbers =
            numbers(item).ok_or_else(|| must_be("start", value, "three numbers, as in [2, 0, -5]"))?;
        read::in_range(Vec3::from_array(numbers))
    };
    points.iter().map(point).collect()
}

fn crop(value: &Value) -> Result<Crop, String> {
    match (value.as_str(), numbers(value)) {
        (Some("auto"), _) => Ok(Crop::Auto),
        (Some("none"), _) => Ok(Crop::None),
        (_, Some([x0, z0, x1, z1])) => {
            let corners = [read::in_range(Vec3::new(x0, 0.0, z0))?, read::in_range(Vec3::new(x1, 0.0, z1))?];
            Ok(Crop::To(Bounds::around(corners)))
        }
        _ => Err(must_be("crop", value, r#""auto", "none", or two corners as [X0, Z0, X1, Z1]"#)),
    }
}

/// Refuses a table whose walker is out of range, whichever format's walker it is laid over.
fn check_walker(table: &Table, changed: impl Fn(Walker) -> Walker) -> Result<(), Slip> {
    let (Err(error), Err(_)) = (changed(Walker::default()).check(), changed(Walker::QUAKE).check()) else {
        return Ok(());
    };
    let key = table.get_key_value(error.field).or(table.first_key_value());
    Err(Slip {
        span: key.map(|(key, _)| key.span()).unwrap_or_default(),
        cause: format!("the walker's {error}"),
    })
}

fn word<'a>(key: &str, value: &'a Value) -> Result<&'a str, String> {
    value.as_str().ok_or_else(|| must_be(key, value, "a word in quotes"))
}

fn number(key: &str, value: &Value) -> Result<f32, String> {
    as_number(value).ok_or_else(|| must_be(key, value, "a number"))
}

fn numbers<const N: usize>(value: &Value) -> Option<[f32; N]> {
    let numbers: Option<Vec<f32>> = value.as_array()?.iter().map(as_number).collect();
    numbers?.try_into().ok()
}

fn as_number(value: &Value) -> Option<f32> {
    match value {
        Value::Integer(whole) => Some(*whole as f32),
        Value::Float(fraction) => Some(*fraction as f32),
        _ => None,
    }
}

fn must_be(key: &str, value: &Value, wanted: &str) -> String {
    format!("`{key}` is {value}, and must be {wanted}")
}
