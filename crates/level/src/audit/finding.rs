//! What a designer should look at, why, and what would cure it.

use std::fmt;

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::Stretch;
use crate::{Level, Source, metres};

/// Something that a designer should look at.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Finding {
    /// What sort it is.
    pub kind: FindingKind,
    /// The ammo, class, key or node that it concerns; for a fight, `nearby` or `after`.
    pub about: String,
    /// What is wrong, in words.
    pub message: String,
    /// Where.
    pub position: Vec3,
    /// Metres along the route, at its nearest point.
    pub at_m: f32,
    /// The part of the route that it covers.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub stretch: Option<Stretch>,
    /// The things in the level's file that it comes of, the chief one first.
    pub causes: Vec<Cause>,
    /// All that cannot be reached because of it.
    pub behind: Vec<Lost>,
    /// The [players](super::Player) who are short of ammo there.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub players: Vec<&'static str>,
    /// The ammo that would see them through.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub cures: Vec<Cure>,
    /// The designer's reason, when the rules list it as accepted.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub accepted: Option<String>,
}

impl Finding {
    pub(super) fn new(kind: FindingKind, about: &str, position: Vec3, message: String) -> Self {
        Self {
            kind,
            about: about.into(),
            message,
            position,
            at_m: 0.0,
            stretch: None,
            causes: Vec::new(),
            behind: Vec::new(),
            players: Vec::new(),
            cures: Vec::new(),
            accepted: None,
        }
    }

    /// Whether it is of a kind. One that has things behind it is `unreachable` too.
    pub fn is(&self, kind: FindingKind) -> bool {
        self.kind == kind || (kind == FindingKind::Unreachable && !self.behind.is_empty())
    }

    pub(super) fn with_causes(self, causes: impl IntoIterator<Item = Cause>) -> Self {
        Self { causes: causes.into_iter().collect(), ..self }
    }

    /// Sets the cures, which are for one place, and ends the message with them.
    pub(super) fn cured_by(&mut self, cures: Vec<Cure>) {
        let mut parts = Vec::new();
        for cure in &cures {
            parts.extend(cure.weapon.as_ref().map(|weapon| format!("the {weapon}")));
            parts.extend((cure.amount > 0).then(|| format!("{} {}", cure.amount, cure.ammo)));
        }
        if let Some(cure) = cures.first() {
            self.message += &format!("; add {} before {}", parts.join(" and "), metres(cure.before.round()));
        }
        self.cures = cures;
    }
}

/// A thing or a mesh, as the level's editor shows it.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Cause {
    /// Its class, such as `func_door`.
    pub class: String,
    /// Its name, which may be empty.
    pub name: String,
    /// The line of a `.map` or `.obj` file on which it begins.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub line: Option<usize>,
    /// The path of its node in a glTF file.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub node: Option<String>,
    /// Where it is, in the file's own units and axes.
    pub file_position: Vec3,
    /// The same in metres, with Y up.
    pub position: Vec3,
}

impl Cause {
    pub(super) fn new(source: Source, position: Vec3) -> Self {
        let Source { class, name, line, node, file_position, .. } = source;
        Self { class, name, line, node, file_position, position }
    }

    pub(super) fn of(level: &Level, thing: usize) -> Self {
        Self::new(level.source_of(thing), level.things[thing].position)
    }
}

/// As in ``func_door `gate`, line 40, at 512 128 64``.
impl fmt::Display for Cause {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&self.class)?;
        if !self.name.is_empty() && self.name != self.class {
            write!(out, " `{}`", self.name)?;
        }
        if let Some(line) = self.line {
            write!(out, ", line {line}")?;
        }
        if let Some(node) = self.node.as_ref().filter(|node| **node != self.name) {
            write!(out, ", node {node}")?;
        }
        write!(out, ", at {}", metres(self.file_position).replace(',', " "))
    }
}

/// An exit, a key, a pickup, a note or an objective that cannot be reached.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Lost {
    /// The [name](crate::Kind::name) of its kind.
    pub kind: &'static str,
    /// What `about` would be in a finding of its own.
    pub about: String,
    /// Where the file has it.
    #[serde(flatten)]
    pub place: Cause,
}

impl Lost {
    pub(super) fn of(level: &Level, id: usize) -> Self {
        let thing = &level.things[id];
        Self { kind: thing.kind.name(), about: thing.name.clone(), place: Cause::of(level, id) }
    }
}

/// Ammo to add to a level.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Cure {
    /// Its type.
    pub ammo: String,
    /// How much.
    pub amount: u32,
    /// A weapon for it, when the player holds none that would do.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub weapon: Option<String>,
    /// The place on the route by which the player must have it.
    pub before: Vec3,
}

/// The sorts of finding.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum FindingKind {
    /// A long way with a weapon and no supply for it, in which the player runs low.
    DrySpell,
    /// Monsters that there is no ammo for.
    Starved,
    /// A large fight that leaves the player low, with no ammo near it or none after it.
    NoResupply,
    /// A thing that no way leads to.
    Unreachable,
    /// A way to be unable to finish.
    SoftLock,
    /// A node that an engine will warp.
    Shear,
    /// A route that the bot could not finish.
    Unplayed,
    /// A place from which the player can neither finish nor die.
    Trap,
    /// A target that matches nothing, a door that nothing opens, or a key that opens nothing.
    Wiring,
}

impl FindingKind {
    /// Every kind.
    pub const ALL: &[Self] = &[
        Self::DrySpell,
        Self::Starved,
        Self::NoResupply,
        Self::Unreachable,
        Self::SoftLock,
        Self::Shear,
        Self::Unplayed,
        Self::Trap,
        Self::Wiring,
    ];

    /// Its name in flags, rules and JSON.
    pub fn name(self) -> &'static str {
        [
            "dry-spell",
            "starved",
            "no-resupply",
            "unreachable",
            "soft-lock",
            "shear",
            "unplayed",
            "trap",
            "wiring",
        ][self as usize]
    }
}
