//! Guesses a rule for each class, from its words and its properties.

use std::collections::BTreeMap;

use super::{
    survey::{Sighting, Survey},
    words::Words,
};
use crate::{
    Kind, extras,
    read::outline::{BuiltIn, Label},
    setup::classes::{ClassRule, Role},
};

const COLOURS: &str = "red green blue yellow orange purple white black gold silver bronze";
/// For a property of Setpiece's, the names that games often have for it.
const KEY_NAMES: &str = "key_id key_name key_type key_color key_colour required_key requires_key needs_key \
                         keycard requires needs lock color colour";
const TARGET_NAMES: &str = "targets opens activates fires triggers destination dest";
const NEXT_LEVEL_NAMES: &str = "level next_level nextlevel next_map nextmap next scene";
/// The numbers whose defaults are taken from an FGD, since an editor writes only what has been changed.
const NUMBERS: [&str; 8] = ["wait", "speed", "delay", "count", "lip", "height", "damage", "dmg"];

/// What is written for one class.
#[derive(Debug, Clone)]
pub struct Guess {
    pub rule: ClassRule,
    /// The word or the property that it rests on.
    pub reason: String,
    /// Why a level cannot be read with the rule as it stands.
    pub refusal: Option<String>,
}

/// The guess for each class that needs one, and None for a class that the user has to name.
pub fn guesses(survey: &Survey) -> BTreeMap<String, Option<Guess>> {
    let has_quake_start = survey.0.values().any(|sighting| sighting.built_in == BuiltIn::Thing(Kind::Start));
    let mut guesses = BTreeMap::new();
    for (class, sighting) in &survey.0 {
        let guess = guess(class, sighting);
        let role = guess.as_ref().map(|guess| guess.rule.role);
        let is_wanted = match sighting.built_in {
            // A mesh whose name says nothing is just a part of the level.
            BuiltIn::Unknown => guess.is_some() || sighting.label != Label::Name || !sighting.has_geometry,
            BuiltIn::PassedOver if role == Some(Role::Thing(Kind::Start)) => !has_quake_start,
            BuiltIn::PassedOver if role == Some(Role::Thing(Kind::Trigger)) => false,
            BuiltIn::PassedOver => sighting.has_geometry && matches!(role, Some(Role::Thing(_))),
            // The reader takes any `item_` for a pickup, though it may be a key.
            BuiltIn::Thing(Kind::Pickup) => {
                sighting.label == Label::EntityClass && role == Some(Role::Thing(Kind::Key))
            }
            BuiltIn::Thing(_) | BuiltIn::Understood => false,
        };
        if is_wanted {
            guesses.insert(class.clone(), guess);
        }
    }
    drop_doubtful_starts(has_quake_start, &mut guesses);
    pair_by_colour(survey, &mut guesses);
    guesses
}

/// A class is taken for the start by the word `player` alone only if no other class says `start` or `spawn`. A false
/// start would let the audit begin behind a locked door.
fn drop_doubtful_starts(has_quake_start: bool, guesses: &mut BTreeMap<String, Option<Guess>>) {
    let is_start = |guess: &Option<Guess>| {
        guess.as_ref().is_some_and(|guess| guess.rule.role == Role::Thing(Kind::Start))
    };
    let is_sure =
        |class: &str| Words::of(class).among("start spawn spawnpoint playerstart playerspawn").is_some();
    if !has_quake_start && !guesses.iter().any(|(class, guess)| is_start(guess) && is_sure(class)) {
        return;
    }
    for (class, guess) in guesses {
        if is_start(guess) && !is_sure(class) {
            *guess = None;
        }
    }
}

fn guess(class: &str, sighting: &Sighting) -> Option<Guess> {
    let words = Words::of(class);
    let by_word = words.role(sighting).map(|(role, word)| (role, format!("the word \"{word}\"")));
    let by_property =
        kind_by_property(sighting).map(|(kind, key)| (Role::Thing(kind), format!("its `{key}`")));
    let (role, reason) = match by_word {
        // Any trigger is one, so its properties say more.
        Some((Role::Thing(Kind::Trigger), _)) | None => by_property.or(by_word)?,
        Some(found) => found,
    };
    let mut rule = ClassRule::new(role);
    if let Role::Thing(kind) = role {
        rename_properties(&mut rule, kind, sighting);
        add_defaults(&mut rule, kind, &words, sighting);
    }
    Some(Guess { rule, reason, refusal: None })
}

fn kind_by_property(sighting: &Sighting) -> Option<(Kind, &str)> {
    if let Some(key) = property_among(sighting, "map level next_level nextlevel next_map nextmap") {
        // A monster may have a `level` too, which is a number.
        if sighting.has_geometry && sighting.properties[key].parse::<f32>().is_err() {
            return Some((Kind::Exit, key));
        }
    }
    if !sighting.has_geometry {
        return property_among(sighting, "health hp max_health").map(|key| (Kind::Monster, key));
    }
    if let Some(key) = property_among(sighting, "lip") {
        return Some((Kind::Door, key));
    }
    // A mover's damage is what it does to a player who is in its way.
    let damage = property_among(sighting, "dmg damage").filter(|_| !sighting.has("speed"));
    damage.map(|key| (Kind::Hazard, key))
}

/// The first of some names that a class has a property by, whatever its case.
pub fn property_among<'a>(sighting: &'a Sighting, names: &str) -> Option<&'a str> {
    let bare = |name: &str| name.replace('_', "").to_lowercase();
    let find = |name: &str| sighting.properties.keys().find(|key| bare(key) == bare(name));
    names.split_whitespace().find_map(find).map(String::as_str)
}

fn rename_properties(rule: &mut ClassRule, kind: Kind, sighting: &Sighting) {
    let of_type = |value_type: &str| {
        let mut properties = sighting.definition.iter().flat_map(|class| &class.properties);
        let found =
            properties.find(|(key, property)| property.value_type == value_type && !key.contains("kill"));
        found.map(|(key, _)| key.as_str())
    };
    let mut rename = |property: &str, name_in_file: Option<&str>| {
        if let Some(name) = name_in_file.filter(|_| !sighting.has(property)) {
            rule.renamed.insert(property.into(), name.into());
        }
    };
    match kind {
        Kind::Key => rename("key", property_among(sighting, KEY_NAMES).or(property_among(sighting, "id"))),
        // A door's colour may be only its paint, so that is not taken for a lock.
        Kind::Door => rename("key", property_among(sighting, KEY_NAMES.trim_end_matches(" color colour"))),
        Kind::Exit if !sighting.has("map") => rename("name", property_among(sighting, NEXT_LEVEL_NAMES)),
        _ => {}
    }
    rename("target", property_among(sighting, TARGET_NAMES).or(of_type("target_destination")));
    if sighting.label == Label::EntityClass {
        rename("targetname", of_type("target_source"));
    }
    // A game may use one of Setpiece's names for something else, such as a `speed` that is `fast`.
    for (key, value) in &sighting.properties {
        if !value.is_empty() && extras::check_value(key, value).is_err() {
            rule.renamed.insert(key.clone(), String::new());
        }
    }
}

fn add_defaults(rule: &mut ClassRule, kind: Kind, words: &Words, sighting: &Sighting) {
    if kind == Kind::Wall {
        rule.defaults.insert("trip".into(), "shot".into());
    }
    if kind == Kind::Door && words.among("rotating rotate swing swinging hinge hinged").is_some() {
        rule.defaults.insert("turn".into(), "90".into());
    }
    let Some(definition) = sighting.definition.as_ref().filter(|_| !kind.is_point()) else { return };
    for key in NUMBERS {
        let name_in_rules = if key == "dmg" { "damage" } else { key };
        if let Some(property) = definition.properties.get(key)
            && property.default.parse().is_ok_and(|number: f32| number != 0.0)
            && extras::check_value(name_in_rules, &property.default).is_ok()
        {
            rule.defaults.insert(name_in_rules.into(), property.default.clone());
        }
    }
    if let Some(corners) = definition.size.filter(|_| !sighting.has_geometry && kind != Kind::Trigger) {
        let written = corners.map(|number| number.to_string()).join(", ");
        if extras::check_value("box", &written).is_ok() {
            rule.defaults.insert("box".into(), written);
        }
    }
}

/// Names a `Key_Red` for its colour, and locks a `Door_Red` with it, where no property says otherwise.
fn pair_by_colour(survey: &Survey, guesses: &mut BTreeMap<String, Option<Guess>>) {
    let mut key_colours = Vec::new();
    for kind in [Kind::Key, Kind::Door] {
        for (class, guess) in guesses.iter_mut() {
            let Some(Guess { rule, .. }) = guess else { continue };
            if rule.role != Role::Thing(kind)
                || survey.0[class].has("key")
                || rule.renamed.contains_key("key")
            {
                continue;
            }
            let Some(colour) = Words::of(class).among(COLOURS).map(str::to_owned) else { continue };
            if kind == Kind::Key {
                key_colours.push(colour.clone());
            }
            if key_colours.contains(&colour) {
                rule.defaults.insert("key".into(), colour);
            }
        }
    }
}
