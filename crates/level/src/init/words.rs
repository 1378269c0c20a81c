//! What the words of a class or a node's name suggest that it is.

use heck::ToSnakeCase;

use super::survey::Sighting;
use crate::{Kind, read::outline::Label, setup::classes::Role};

/// What has no bearing on a route, when it has no geometry.
const EFFECTS: &str = "light lamp sun sound audio ambient music speaker camera particle particles fx effect fog sky \
                       env probe decal sprite text label waypoint path corner prop model deco decoration";
/// Parts of a building. A `DoorFrame` is no door, and a `BossRoom` no monster.
const BUILDING: &str = "wall walls floor floors ceiling roof frame sign room hall corridor shaft arena tunnel stairs \
                        pillar post way";
const FIXED: &str = "detail static world geo geometry generic solid block brush terrain ground";
const SCENERY: &str =
    "illusionary nonsolid nocollide foliage bush leaves vine vines cobweb decal tuft scenery";
const START: &str = "start spawn spawnpoint playerstart playerspawn player hero";
/// A player who is not the one that begins the level.
const OTHER_PLAYERS: &str = "deathmatch coop team multiplayer clip respawn checkpoint npc";
const DESTINATION: &str = "dest destination target exit out arrival";
const BREAKABLE: &str = "breakable destructible destroyable explosive";

/// The kinds that words name, from the surest to the least. Within a rank the last word wins, since a `KeyDoor` is a
/// door and a `DoorKey` a key.
const RANKS: [&[(Kind, &str)]; 5] = [
    &[(Kind::Button, "button switch lever keypad")],
    &[(Kind::Monster, "monster enemy mob boss zombie turret ai bot")],
    &[
        (Kind::Door, "door gate hatch portcullis"),
        (Kind::Key, "key keycard"),
        (
            Kind::Exit,
            "exit changelevel nextlevel endlevel levelend nextmap changemap changescene finish goal",
        ),
        (Kind::Lift, "lift elevator plat"),
        (Kind::Train, "train movingplatform"),
        (Kind::Ladder, "ladder"),
        (Kind::JumpPad, "jumppad launchpad bouncepad trampoline springboard"),
    ],
    &[(Kind::Pickup, "pickup item ammo weapon health medkit armor armour powerup coin collectible")],
    &[
        (Kind::Water, "water"),
        (Kind::Slime, "slime acid"),
        (Kind::Lava, "lava"),
        (Kind::Hazard, "hazard hurt damage kill killzone death spikes"),
        (Kind::Secret, "secret"),
        (Kind::Note, "note"),
        (Kind::Objective, "objective"),
    ],
];

/// The words of a name in lower case, such as `door` and `big` for `DoorBig_02`.
pub struct Words {
    single: Vec<String>,
    /// Each word, and each joined to the one before it, so that `next_level` is `nextlevel` too.
    with_pairs: Vec<String>,
}

impl Words {
    pub fn of(name: &str) -> Self {
        let snake_case = name.to_snake_case();
        let parts = snake_case.split(|character: char| !character.is_alphabetic());
        let single: Vec<String> = parts.filter(|word| !word.is_empty()).map(str::to_owned).collect();
        let mut with_pairs = Vec::new();
        for (index, word) in single.iter().enumerate() {
            with_pairs.push(word.clone());
            if index > 0 {
                with_pairs.push(format!("{}{word}", single[index - 1]));
            }
        }
        Self { single, with_pairs }
    }

    /// The last of its words that is in a list, which has spaces between its own.
    pub fn among(&self, list: &str) -> Option<&str> {
        self.with_pairs.iter().rev().map(String::as_str).find(|word| is_listed(word, list))
    }

    /// Its words that are not in a list, with underscores between them.
    pub fn without(&self, list: &str) -> String {
        let kept: Vec<&str> =
            self.single.iter().map(String::as_str).filter(|word| !is_listed(word, list)).collect();
        kept.join("_")
    }

    /// The role that the words suggest, and the word that does.
    pub fn role(&self, sighting: &Sighting) -> Option<(Role, &str)> {
        // A mesh with a plain name is solid already, and an empty is nothing, so neither needs a rule.
        let needs_a_rule = sighting.label != Label::Name;
        let as_role = |role: Role, list: &str| self.among(list).map(|word| (role, word));
        if !sighting.has_geometry
            && let Some(effect) = as_role(Role::Ignored, EFFECTS)
        {
            return Some(effect).filter(|_| needs_a_rule);
        }
        if sighting.has_geometry {
            if let Some(found) =
                as_role(Role::Thing(Kind::Wall), BREAKABLE).or(as_role(Role::Scenery, SCENERY))
            {
                return Some(found);
            }
            if let Some(building) = as_role(Role::Solid, BUILDING) {
                return Some(building).filter(|_| needs_a_rule);
            }
        }
        match self.kind(sighting) {
            Some((kind, word)) => Some((Role::Thing(kind), word)),
            None => as_role(Role::Solid, FIXED).filter(|_| sighting.has_geometry && needs_a_rule),
        }
    }

    fn kind(&self, sighting: &Sighting) -> Option<(Kind, &str)> {
        if let Some(word) = self.among("teleport teleporter portal warp") {
            let is_far_end = self.among(DESTINATION).is_some() && !sighting.has_geometry;
            return Some((if is_far_end { Kind::Destination } else { Kind::Teleporter }, word));
        }
        let trigger = self.among("trigger relay counter").map(|word| (Kind::Trigger, word));
        match self.ranked_kind() {
            // A `trigger_door` opens a door, and is not one.
            Some((kind, _)) if trigger.is_some() && (kind.is_solid() || kind.is_point()) => trigger,
            Some(found) => Some(found),
            None if trigger.is_some() => trigger,
            None if self.among(OTHER_PLAYERS).is_some() => None,
            None if sighting.has_geometry && sighting.label == Label::EntityClass => None,
            None => self.start().map(|word| (Kind::Start, word)),
        }
    }

    fn ranked_kind(&self) -> Option<(Kind, &str)> {
        for rank in RANKS {
            for word in self.with_pairs.iter().rev() {
                if let Some(&(kind, _)) = rank.iter().find(|(_, list)| is_listed(word, list)) {
                    return Some((kind, word));
                }
            }
        }
        None
    }

    /// A `PlayerSpawn` or a `SpawnPoint` is the start, and a `CrateSpawn` is not.
    fn start(&self) -> Option<&str> {
        let says_who = self.among("player hero");
        let says_nothing_else = self.without(&format!("{START} info point position marker level")).is_empty();
        says_who.or(self.among(START).filter(|_| says_nothing_else))
    }
}

fn is_listed(word: &str, list: &str) -> bool {
    list.split_whitespace().any(|listed| listed == word)
}
