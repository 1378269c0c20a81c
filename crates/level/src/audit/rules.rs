//! A game's ammo, weapons, pickups and monsters, as a TOML file. `quake.toml` explains each key.
//!
//! The tables that say how levels are read are in [`crate::setup`].

use std::{collections::BTreeMap, path::Path};

use glam::Vec3;
use serde::Deserialize;
use toml::Spanned;

use super::{Finding, FindingKind};
use crate::{
    FileError, Kind,
    error::{Flaw, suggestion},
    file,
    setup::{
        Setup,
        slip::Slip,
        tables::{ClassEntry, Table},
    },
};

const VERSION: u32 = 1;
/// A finding this near to an accepted place is the same finding, in metres.
const SAME_PLACE: f32 = 6.0;

/// The name of an ammo type or a weapon, with its place in the file.
pub(super) type Name = Spanned<String>;
pub(super) type Amounts = BTreeMap<Name, u32>;

/// What an audit knows of a game. The default is Quake's.
#[derive(Debug, Clone)]
pub struct Rules {
    pub(super) accuracy: f32,
    pub(super) poor_aim: f32,
    pub(super) supply_reach: f32,
    pub(super) plain_sight: f32,
    pub(super) monster_sight: f32,
    pub(super) low_stock: f32,
    pub(super) melee_blows: f32,
    pub(super) dry_spell: f32,
    pub(super) large_fight: f32,
    pub(super) fight_gap: f32,
    pub(super) nearby: f32,
    pub(super) resupply_within: f32,
    pub(super) start: Start,
    pub(super) ammo: BTreeMap<String, Ammo>,
    pub(super) weapons: BTreeMap<String, Weapon>,
    pub(super) pickups: BTreeMap<String, Pickup>,
    pub(super) monsters: BTreeMap<String, Monster>,
    pub(crate) setup: Setup,
    accept: Vec<Accept>,
}

#[derive(Deserialize, Default)]
#[serde(default, deny_unknown_fields)]
struct RulesFile {
    version: Option<Spanned<u32>>,
    base: Option<Name>,
    accuracy: Option<Spanned<f32>>,
    poor_aim: Option<Spanned<f32>>,
    supply_reach: Option<Spanned<f32>>,
    plain_sight: Option<Spanned<f32>>,
    monster_sight: Option<Spanned<f32>>,
    low_stock: Option<Spanned<f32>>,
    melee_blows: Option<Spanned<f32>>,
    dry_spell: Option<Spanned<f32>>,
    large_fight: Option<Spanned<f32>>,
    fight_gap: Option<Spanned<f32>>,
    nearby: Option<Spanned<f32>>,
    resupply_within: Option<Spanned<f32>>,
    start: Option<Start>,
    ammo: Option<BTreeMap<String, Ammo>>,
    weapons: BTreeMap<String, Weapon>,
    pickups: BTreeMap<String, Pickup>,
    monsters: BTreeMap<String, Monster>,
    classes: Table<ClassEntry>,
    walker: Table,
    levels: Table<Table>,
    accept: Vec<Accept>,
}

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Start {
    pub weapons: Vec<Name>,
    pub ammo: Amounts,
    pub top_up: bool,
}

#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Ammo {
    pub limit: u32,
    pub dry_spell: Option<Spanned<f32>>,
}

#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Weapon {
    /// A melee weapon has none.
    pub ammo: Option<Name>,
    pub damage: Spanned<f32>,
    pub cost: Option<std::num::NonZeroU32>,
}

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Pickup {
    pub weapon: Option<Name>,
    pub ammo: Amounts,
}

impl Pickup {
    /// How much of a type of ammo it holds.
    pub fn holds(&self, ammo: &str) -> u32 {
        self.ammo.get(ammo).copied().unwrap_or(0)
    }
}

#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Monster {
    pub health: Spanned<f32>,
    #[serde(default)]
    pub drops: Amounts,
    /// The share of the damage that it takes, by type of ammo or by melee weapon. All of it, for one that is not named.
    #[serde(default)]
    pub takes: BTreeMap<Name, Spanned<f32>>,
}

#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
struct Accept {
    kind: FindingKind,
    about: Option<String>,
    level: Option<String>,
    near: Option<Vec3>,
    #[serde(default)]
    why: String,
}

impl Default for Rules {
    fn default() -> Self {
        let blank = Self {
            accuracy: 0.0,
            poor_aim: 0.0,
            supply_reach: 0.0,
            plain_sight: 0.0,
            monster_sight: 0.0,
            low_stock: 0.0,
            melee_blows: 0.0,
            dry_spell: 0.0,
            large_fight: 0.0,
            fight_gap: 0.0,
            nearby: 0.0,
            resupply_within: 0.0,
            start: Start::default(),
            ammo: BTreeMap::new(),
            weapons: BTreeMap::new(),
            pickups: BTreeMap::new(),
            monsters: BTreeMap::new(),
            setup: Setup::default(),
            accept: Vec::new(),
        };
        let quake = blank.with(Self::QUAKE).expect("the built-in rules are tested");
        // The readers know Quake's classes, and a glTF node is not to be taken for one by its name alone.
        Self { setup: Setup::default(), ..quake }
    }
}

impl Rules {
    /// The text of Quake's rules, with every key explained.
    pub const QUAKE: &str = include_str!("quake.toml");

    /// Reads a rules file.
    pub fn read(path: impl AsRef<Path>) -> Result<Self, FileError> {
        Self::from_toml(&file::text(&file::read(path.as_ref())?), path)
    }

    /// Reads rules from memory. The path is for errors to name.
    pub fn from_toml(text: &str, path: impl AsRef<Path>) -> Result<Self, FileError> {
        Self::default().with(text).map_err(|flaw| flaw.in_file(path.as_ref()))
    }

    /// These rules, changed by the text of a file.
    fn with(self, text: &str) -> Result<Self, Flaw> {
        let changed = match toml::from_str(text) {
            Ok(file) => self.with_file(file),
            Err(error) => Err(Slip::from_parser(&error, text)),
        };
        changed.map_err(|slip| slip.in_text(text))
    }

    /// Thresholds that a file leaves out stay as they are. So do the tables, unless it has `[ammo]` and no `base`.
    fn with_file(mut self, file: RulesFile) -> Result<Self, Slip> {
        file.check_version_and_base()?;
        file.check_tables()?;
        self.set_thresholds(&file)?;

        self.setup = Setup::from_tables(&file.classes, &file.walker, &file.levels)?;
        for class in file.pickups.keys() {
            self.setup.classes.imply(class, Kind::Pickup);
        }
        for class in file.monsters.keys() {
            self.setup.classes.imply(class, Kind::Monster);
        }

        let describes_a_whole_game = file.ammo.is_some() && file.base.is_none();
        if describes_a_whole_game {
            self.start = Start::default();
            self.ammo.clear();
            self.weapons.clear();
            self.pickups.clear();
            self.monsters.clear();
        }
        self.start = file.start.unwrap_or(self.start);
        self.ammo.extend(file.ammo.unwrap_or_default());
        self.weapons.extend(file.weapons);
        self.pickups.extend(file.pickups);
        self.monsters.extend(file.monsters);
        self.accept = file.accept;
        match self.stray_name() {
            Some((name, cause)) => Err(Slip::at(name, cause)),
            None => Ok(self),
        }
    }

    fn set_thresholds(&mut self, file: &RulesFile) -> Result<(), Slip> {
        let thresholds = [
            ("accuracy", &mut self.accuracy, &file.accuracy, 0.01, 1.0),
            ("poor_aim", &mut self.poor_aim, &file.poor_aim, 0.01, 1.0),
            ("supply_reach", &mut self.supply_reach, &file.supply_reach, 0.0, 1000.0),
            ("plain_sight", &mut self.plain_sight, &file.plain_sight, 0.0, 1000.0),
            ("monster_sight", &mut self.monster_sight, &file.monster_sight, 0.0, 1000.0),
            ("low_stock", &mut self.low_stock, &file.low_stock, 0.0, 1.0),
            ("melee_blows", &mut self.melee_blows, &file.melee_blows, 0.0, f32::INFINITY),
            ("dry_spell", &mut self.dry_spell, &file.dry_spell, 0.0, f32::INFINITY),
            ("large_fight", &mut self.large_fight, &file.large_fight, 0.0, f32::INFINITY),
            ("fight_gap", &mut self.fight_gap, &file.fight_gap, 0.0, f32::INFINITY),
            ("nearby", &mut self.nearby, &file.nearby, 0.0, f32::INFINITY),
            ("resupply_within", &mut self.resupply_within, &file.resupply_within, 0.0, f32::INFINITY),
        ];
        for (key, field, value, least, most) in thresholds {
            if let Some(value) = value {
                *field = within(key, value, least, most)?;
            }
        }
        Ok(())
    }

    /// Whether a class is one of these rules' monsters, or a pickup that holds a weapon or ammo.
    pub(crate) fn bears_on_ammo(&self, class: &str) -> bool {
        let arms = |pickup: &Pickup| pickup.weapon.is_some() || !pickup.ammo.is_empty();
        self.monsters.contains_key(class) || self.pickups.get(class).is_some_and(arms)
    }

    /// Whether a class is in `[pickups]` or `[monsters]`.
    pub(crate) fn has_class(&self, class: &str) -> bool {
        self.monsters.contains_key(class) || self.pickups.contains_key(class)
    }

    /// A name that is used and not defined.
    fn stray_name(&self) -> Option<(&Name, String)> {
        fn stray<'a, T>(
            mut used: impl Iterator<Item = &'a Name>,
            known: &BTreeMap<String, T>,
            table: &str,
        ) -> Option<(&'a Name, String)> {
            let name = used.find(|name| !known.contains_key(name.get_ref()))?;
            Some((
                name,
                format!(
                    "`{name}` is not in [{table}]{}",
                    suggestion(name.get_ref(), known.keys().map(String::as_str))
                ),
            ))
        }
        let amounts = self
            .pickups
            .values()
            .map(|pickup| &pickup.ammo)
            .chain(self.monsters.values().map(|monster| &monster.drops));
        let taken = self.monsters.values().flat_map(|monster| monster.takes.keys());
        let is_melee =
            |name: &Name| self.weapons.get(name.get_ref()).is_some_and(|weapon| weapon.ammo.is_none());
        let ammo = amounts
            .chain([&self.start.ammo])
            .flat_map(Amounts::keys)
            .chain(taken.filter(|name| !is_melee(name)))
            .chain(self.weapons.values().flat_map(|weapon| &weapon.ammo));
        let weapons = self.pickups.values().flat_map(|pickup| &pickup.weapon).chain(&self.start.weapons);
        stray(ammo, &self.ammo, "ammo").or_else(|| stray(weapons, &self.weapons, "weapons"))
    }

    /// The designer's reason, when they have accepted a finding.
    pub(super) fn acceptance(&self, finding: &Finding, file: &Path) -> Option<&str> {
        let covers = |accept: &&Accept| {
            accept.kind == finding.kind
                && accept.about.as_ref().is_none_or(|about| *about == finding.about)
                && accept
                    .level
                    .as_ref()
                    .is_none_or(|level| file.ends_with(level) || file.with_extension("").ends_with(level))
                && accept.near.is_none_or(|near| near.distance(finding.position) <= SAME_PLACE)
        };
        self.accept.iter().find(covers).map(|accept| accept.why.as_str())
    }
}

impl RulesFile {
    fn check_version_and_base(&self) -> Result<(), Slip> {
        if let Some(version) = &self.version
            && *version.get_ref() > VERSION
        {
            let cause = format!("these rules are version {version}, and this Setpiece reads up to {VERSION}");
            return Err(Slip::at(version, cause));
        }
        if let Some(base) = &self.base
            && base.get_ref() != "quake"
        {
            return Err(Slip::at(base, format!("`{base}` is not a base: the only one is `quake`")));
        }
        Ok(())
    }

    fn check_tables(&self) -> Result<(), Slip> {
        for ammo in self.ammo.iter().flat_map(BTreeMap::values) {
            if let Some(metres) = &ammo.dry_spell {
                within("dry_spell", metres, 0.0, f32::INFINITY)?;
            }
        }
        for weapon in self.weapons.values() {
            within("damage", &weapon.damage, 0.001, 1.0e9)?;
        }
        for monster in self.monsters.values() {
            within("health", &monster.health, 0.0, 1.0e9)?;
            for share in monster.takes.values() {
                within("takes", share, 0.0, 1000.0)?;
            }
        }
        Ok(())
    }
}

/// A number of the file's, if it is in range.
fn within(key: &str, value: &Spanned<f32>, least: f32, most: f32) -> Result<f32, Slip> {
    let number = *value.get_ref();
    if (least..=most).contains(&number) {
        return Ok(number);
    }
    let range = if most.is_finite() { format!("from {least} to {most}") } else { format!("{least} or more") };
    Err(Slip::at(value, format!("`{key}` is {number}, and must be {range}")))
}
