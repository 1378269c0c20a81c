//! Writes the text of a first rules file.

use std::collections::{BTreeMap, BTreeSet};

use super::{
    guess::{Guess, property_among},
    survey::{Sighting, Survey},
    words::Words,
};
use crate::{
    Kind,
    audit::Rules,
    read::outline::{BuiltIn, Label},
    setup::classes::{ClassRule, Role},
};

const AMMO_WORDS: &str = "ammo bullet bullets shell shells slug slugs round rounds arrow arrows bolt bolts rocket \
                          rockets grenade grenades cell cells nail nails";
const WEAPON_WORDS: &str = "weapon gun pistol rifle shotgun launcher bow";
/// The words of a pickup's class that do not say what its ammo is.
const PACKAGING: &str = "item pickup ammo box pack crate small medium large big";
/// What a pickup holds, and what a player carries, until the user says.
const USUAL_AMOUNT: u32 = 10;
const USUAL_LIMIT: u32 = 100;

/// All that goes into the file.
pub struct Contents<'a> {
    /// The names of the files that were read.
    pub files: Vec<String>,
    pub survey: &'a Survey,
    pub guesses: &'a BTreeMap<String, Option<Guess>>,
    /// For a level whose unit or up axis seems wrong, by its file's name, the lines that mend it.
    pub levels: &'a BTreeMap<String, Vec<&'static str>>,
}

/// A rules file as it is written, with a count of the lines that want the user's eye.
#[derive(Default)]
pub struct Page {
    pub text: String,
    pub guesses: usize,
    pub blanks: usize,
}

impl Page {
    fn line(&mut self, line: &str) {
        self.text += line;
        self.text.push('\n');
    }

    fn guess(&mut self, setting: &str, comment: &str) {
        self.guesses += 1;
        self.line(&format!("{setting} # GUESS: {}", escaped(comment)));
    }

    fn blank(&mut self, setting: &str, comment: &str) {
        self.blanks += 1;
        self.line(&format!("{setting} # FILL IN: {}", escaped(comment)));
    }
}

impl Contents<'_> {
    pub fn page(&self) -> Page {
        let quake = Rules::default();
        let pickups = self.classes_of(Kind::Pickup);
        let monsters = self.classes_of(Kind::Monster);
        let is_quake = is_like_quake(&quake, &[pickups.as_slice(), monsters.as_slice()].concat());
        let needs_a_line = |class: &&str| !(is_quake && quake.has_class(class));
        let pickups: Vec<&str> = pickups.into_iter().filter(needs_a_line).collect();
        let monsters: Vec<&str> = monsters.into_iter().filter(needs_a_line).collect();

        let mut page = Page::default();
        page.line(&format!("# Setpiece's rules for {}.", escaped(&self.files.join(", "))));
        page.line("# Check each guess, and fill in each blank. `setpiece audit --print-rules` explains the ammo's keys.");
        page.line("version = 1");
        if is_quake {
            page.guess(
                "base = \"quake\"",
                "most of the pickups and monsters are Quake's, so its ammo is kept.",
            );
        }
        self.write_classes(&mut page);
        write_walker(&mut page);
        for (file, settings) in self.levels {
            page.line(&format!("\n[levels.{}]", key(file)));
            for setting in settings {
                page.guess(setting, "from the level's shape.");
            }
        }
        if !is_quake {
            write_arsenal(&mut page, &pickups);
        }
        self.write_pickups(&mut page, &pickups, is_quake);
        self.write_monsters(&mut page, &monsters);
        page
    }

    /// The classes that are of a kind, by a guess or to the reader.
    pub fn classes_of(&self, kind: Kind) -> Vec<&str> {
        let is_of_kind = |class: &str, sighting: &Sighting| match self.guesses.get(class) {
            Some(Some(guess)) if guess.refusal.is_none() => guess.rule.role == Role::Thing(kind),
            _ => sighting.built_in == BuiltIn::Thing(kind),
        };
        let sightings = self.survey.0.iter().filter(|(class, sighting)| is_of_kind(class, sighting));
        sightings.map(|(class, _)| class.as_str()).collect()
    }

    fn write_classes(&self, page: &mut Page) {
        page.line("\n# What each class or node is. A name may have * in it. The kinds are:");
        let kinds: Vec<&str> = Role::all().map(|(name, _)| name).collect();
        for half in kinds.chunks(kinds.len().div_ceil(2)) {
            page.line(&format!("#   {}", half.join(" ")));
        }
        page.line("[classes]");
        for (class, guess) in self.guesses {
            let Some(guess) = guess else { continue };
            let sighting = &self.survey.0[class];
            let setting = format!("{} = {}", key(class), rule_text(&guess.rule));
            let seen = description(sighting);
            match &guess.refusal {
                Some(cause) => page.blank(&format!("# {setting}"), &format!("{cause}. {seen}")),
                None => {
                    let advice = advice(&guess.rule, sighting);
                    page.guess(&setting, &format!("from {}. {seen}{advice}", guess.reason));
                }
            }
        }
        let unknown: Vec<&String> =
            self.guesses.iter().filter(|(_, guess)| guess.is_none()).map(|(class, _)| class).collect();
        if !unknown.is_empty() {
            page.line("\n# These were not guessed. Until one has a kind, its brushes or meshes are fixed and solid.");
        }
        for class in unknown {
            let sighting = &self.survey.0[class];
            let as_it_is_now = if sighting.has_geometry { "solid" } else { "ignore" };
            page.blank(&format!("# {} = \"{as_it_is_now}\"", key(class)), &description(sighting));
        }
    }

    fn write_pickups(&self, page: &mut Page, pickups: &[&str], is_quake: bool) {
        page.line("\n# What each pickup holds, as in { ammo = { bullets = 10 } } or { weapon = \"pistol\" }.\n[pickups]");
        for &class in pickups {
            let holds_nothing = format!("{} = {{}}", key(class));
            let words = Words::of(class);
            match ammo_type(class) {
                Some(ammo) if !is_quake => {
                    let written = self.number_of(class, "amount ammo count quantity");
                    let amount = written.map_or(USUAL_AMOUNT, |amount| amount as u32);
                    let setting = format!("{} = {{ ammo = {{ {} = {amount} }} }}", key(class), key(&ammo));
                    page.guess(&setting, "the type of ammo, and the amount.");
                }
                Some(_) => page.blank(&holds_nothing, "its `ammo`."),
                None if words.among(WEAPON_WORDS).is_some() => {
                    page.blank(&holds_nothing, "its `weapon` and `ammo`.")
                }
                None => page.guess(&holds_nothing, "it holds no ammo."),
            }
        }
    }

    /// A monster is given no health, since the player has no weapon yet and would starve at once.
    fn write_monsters(&self, page: &mut Page, monsters: &[&str]) {
        page.line("\n# A monster with no health costs no ammo.\n[monsters]");
        for &class in monsters {
            let comment = match self.number_of(class, "health hp max_health") {
                Some(health) => format!("its health, which seems to be {health}."),
                None => "its health.".into(),
            };
            page.blank(&format!("{} = {{ health = 0 }}", key(class)), &comment);
        }
    }

    /// A number above zero that a class has, by one of several names.
    fn number_of(&self, class: &str, names: &str) -> Option<f32> {
        let sighting = &self.survey.0[class];
        let value = &sighting.properties[property_among(sighting, names)?];
        value.parse().ok().filter(|&number: &f32| number >= 1.0 && number.is_finite())
    }
}

/// Whether at least half of the pickups and monsters that bear on ammo are Quake's.
fn is_like_quake(quake: &Rules, classes: &[&str]) -> bool {
    let of_quake = classes.iter().filter(|class| quake.bears_on_ammo(class)).count();
    let of_others = classes.iter().filter(|class| !quake.has_class(class)).count();
    of_quake > 0 && of_quake >= of_others
}

/// The type of ammo that a pickup's class names, such as `slugs` for `pickup_slugs_big`.
fn ammo_type(class: &str) -> Option<String> {
    let words = Words::of(class);
    let is_weapon = words.among(WEAPON_WORDS).is_some() && words.among("ammo").is_none();
    if is_weapon || words.among(AMMO_WORDS).is_none() {
        return None;
    }
    let name = words.without(PACKAGING);
    Some(if name.is_empty() { "ammo".into() } else { name })
}

fn write_walker(page: &mut Page) {
    page.line(
        "
# Your player, in metres and seconds. These are the defaults for meshes; a .map has Quake's player.
[walker]
# height = 1.8
# radius = 0.3
# step = 0.45
# jump = 1.0
# speed = 5.5
# gravity = 20
# crouch = 1.1 # Without it, the player cannot crouch.",
    );
}

/// Writes the ammo, the weapons and the start of a game that is not Quake.
fn write_arsenal(page: &mut Page, pickups: &[&str]) {
    page.line(
        "\n# The types of ammo. This table puts Quake's ammo, weapons, pickups and monsters aside.\n[ammo]",
    );
    let types: BTreeSet<String> = pickups.iter().filter_map(|class| ammo_type(class)).collect();
    for ammo in &types {
        page.guess(
            &format!("{} = {{ limit = {USUAL_LIMIT} }}", key(ammo)),
            "the most that a player carries.",
        );
    }
    let example = types.first().map_or("bullets", String::as_str);
    if types.is_empty() {
        page.line(&format!("# {example} = {{ limit = {USUAL_LIMIT} }}"));
    }
    page.line(&format!("\n[weapons]\n# pistol = {{ ammo = {}, damage = 15 }}", quoted(example)));
    page.line(&format!("\n[start]\n# weapons = [\"pistol\"]\n# ammo = {{ {} = 20 }}", key(example)));
}

fn rule_text(rule: &ClassRule) -> String {
    let kind = quoted(rule.role.name());
    if rule.defaults.is_empty() && rule.renamed.is_empty() {
        return kind;
    }
    let mut fields = vec![format!("kind = {kind}")];
    for (property, value) in &rule.defaults {
        let numbers: Option<Vec<String>> = value
            .split(',')
            .map(|word| word.trim().parse().ok().map(|number: f32| number.to_string()))
            .collect();
        fields.push(match numbers.as_deref() {
            Some([number]) => format!("{property} = {number}"),
            Some(numbers) => format!("{property} = [{}]", numbers.join(", ")),
            None => format!("{property} = {}", quoted(value)),
        });
    }
    if !rule.renamed.is_empty() {
        let names: Vec<String> =
            rule.renamed.iter().map(|(property, name)| format!("{property} = {}", quoted(name))).collect();
        fields.push(format!("from = {{ {} }}", names.join(", ")));
    }
    format!("{{ {} }}", fields.join(", "))
}

/// How many of a class there are, and what properties they have.
fn description(sighting: &Sighting) -> String {
    let (one, many) = match (sighting.label, sighting.has_geometry) {
        (Label::EntityClass, true) => ("brush entity", "brush entities"),
        (Label::EntityClass, false) => ("point entity", "point entities"),
        (_, true) => ("node", "nodes"),
        (_, false) => ("empty node", "empty nodes"),
    };
    let count = match sighting.count {
        0 => format!("A {one} of the FGD"),
        1 => format!("1 {one}"),
        count => format!("{count} {many}"),
    };
    let is_telling = |key: &&str| !matches!(*key, "classname" | "class" | "origin");
    let keys: Vec<&str> = sighting.properties.keys().map(String::as_str).filter(is_telling).collect();
    if keys.is_empty() { format!("{count}.") } else { format!("{count}, with {}.", keys.join(", ")) }
}

/// What a rule still lacks.
fn advice(rule: &ClassRule, sighting: &Sighting) -> &'static str {
    let Role::Thing(kind) = rule.role else { return "" };
    let has = |property: &str| {
        sighting.has(property) || rule.renamed.contains_key(property) || rule.defaults.contains_key(property)
    };
    match kind {
        Kind::Button | Kind::Trigger | Kind::Teleporter if !has("target") => " It needs a `target`.",
        _ if kind.is_solid() && sighting.is_point_entity() && !has("box") => {
            " It bars no way until it has a `box`."
        }
        _ => "",
    }
}

fn key(name: &str) -> String {
    let is_bare = |character: char| character.is_ascii_alphanumeric() || matches!(character, '_' | '-');
    if !name.is_empty() && name.chars().all(is_bare) { name.into() } else { quoted(name) }
}

/// A TOML string on one line.
fn quoted(text: &str) -> String {
    format!("\"{}\"", escaped(&text.replace('\\', "\\\\").replace('"', "\\\"")))
}

/// Text with no control character, so that it cannot end the comment or the string that it is in.
fn escaped(text: &str) -> String {
    let mut plain = String::new();
    for character in text.chars() {
        if character.is_control() {
            plain += &format!("\\u{:04x}", u32::from(character));
        } else {
            plain.push(character);
        }
    }
    plain
}
