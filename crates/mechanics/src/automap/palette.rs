//! The map's colours.

use std::collections::BTreeMap;

use glam::Vec2;
use oklab::Oklab;
use serde::{Deserialize, Serialize};

use super::{Marker, MarkerKind};

/// The map's colours, as sRGB bytes. In every built-in palette, hidden, revealed and explored floor
/// differ in lightness as well as in hue.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "bevy_reflect", derive(bevy_reflect::Reflect))]
#[serde(default)]
pub struct Palette {
    /// Behind the map, and so the colour of hidden floor.
    pub background: [u8; 3],
    /// Revealed floor.
    pub revealed: [u8; 3],
    /// Explored floor.
    pub explored: [u8; 3],
    /// The floor's edge, and text.
    pub outline: [u8; 3],
    /// The player's arrow.
    pub player: [u8; 3],
    /// Objectives and exits.
    pub goal: [u8; 3],
    /// Keys and locked doors.
    pub lock: [u8; 3],
    /// Notes, pickups and secrets.
    pub item: [u8; 3],
    /// Lifts and teleporters.
    pub transit: [u8; 3],
    /// Floor under water.
    pub water: [u8; 3],
    /// Lava and slime.
    pub hazard: [u8; 3],
}

const fn rgb(hex: u32) -> [u8; 3] {
    let [_, red, green, blue] = hex.to_be_bytes();
    [red, green, blue]
}

/// Radians round the hues from one storey to the next. No two of seven storeys are then alike.
const HUE_PER_STOREY: f32 = -1.8;

/// The keys whose names say their colour.
const KEY_COLOURS: [(&str, [u8; 3]); 10] = [
    ("red", rgb(0xff5a4a)),
    ("orange", rgb(0xff9a4d)),
    ("yellow", rgb(0xffe14d)),
    ("green", rgb(0x5fdc6a)),
    ("blue", rgb(0x6aa5ff)),
    ("purple", rgb(0xc58aff)),
    ("white", rgb(0xffffff)),
    ("gold", rgb(0xffc83d)),
    ("silver", rgb(0xcdd6e0)),
    ("brass", rgb(0xdcb45a)),
];

/// The same lightness in another hue, which is softened so that markers stand out from it. A grey stays as it is.
fn turn_hue(colour: [u8; 3], radians: f32) -> [u8; 3] {
    const SOFTENING: f32 = 0.65;
    let Oklab { l, a, b } = oklab::srgb_to_oklab(colour.into());
    let Vec2 { x: a, y: b } = Vec2::from_angle(radians).rotate(Vec2::new(a, b)) * SOFTENING;
    oklab::oklab_to_srgb(Oklab { l, a, b }).into()
}

impl Palette {
    /// Dark and light blue: the default.
    pub const BLUEPRINT: Self = Self {
        background: rgb(0x070c1a),
        revealed: rgb(0x1c3d80),
        explored: rgb(0x5fa8ee),
        outline: rgb(0xdcedff),
        player: rgb(0xfff36b),
        goal: rgb(0x62f59a),
        lock: rgb(0xff9a4d),
        item: rgb(0xffffff),
        transit: rgb(0xd79bff),
        water: rgb(0x1fc9c0),
        hazard: rgb(0xf0482c),
    };
    /// An amber monitor.
    pub const AMBER: Self = Self {
        background: rgb(0x120a03),
        revealed: rgb(0x5e3710),
        explored: rgb(0xd99128),
        outline: rgb(0xffe6b5),
        player: rgb(0x7df3ff),
        lock: rgb(0xff6b7d),
        ..Self::BLUEPRINT
    };
    /// Ink on paper.
    pub const PARCHMENT: Self = Self {
        background: rgb(0xf1e7cf),
        revealed: rgb(0xcdb98d),
        explored: rgb(0x9a7a4a),
        outline: rgb(0x33240f),
        player: rgb(0xd11f1f),
        goal: rgb(0x0d6b35),
        lock: rgb(0x9c2f00),
        item: rgb(0x1f3f8f),
        transit: rgb(0x6d2a9c),
        water: rgb(0x3f8fa8),
        hazard: rgb(0xc43c1e),
    };
    /// Grey floors, and Okabe and Ito's colours for the rest: safe for colour blindness.
    pub const COLOUR_SAFE: Self = Self {
        background: rgb(0x000000),
        revealed: rgb(0x424242),
        explored: rgb(0x949494),
        outline: rgb(0xffffff),
        player: rgb(0xf0e442),
        goal: rgb(0x56b4e9),
        lock: rgb(0xe69f00),
        item: rgb(0xffffff),
        transit: rgb(0xcc79a7),
        water: rgb(0x0072b2),
        hazard: rgb(0xd55e00),
    };
    /// The built-in palettes, by name.
    pub const ALL: &[(&str, Self)] = &[
        ("Blueprint", Self::BLUEPRINT),
        ("Amber", Self::AMBER),
        ("Parchment", Self::PARCHMENT),
        ("Colour-safe", Self::COLOUR_SAFE),
    ];

    /// The built-in palette after this one, or the first after one of your own.
    pub fn next(&self) -> Self {
        let index = Self::ALL.iter().position(|(_, palette)| palette == self);
        Self::ALL[index.map_or(0, |index| (index + 1) % Self::ALL.len())].1
    }

    /// The same, with its floor in the hue of a storey that is so many above the palette's own.
    pub(super) fn for_storey(&self, storeys_up: i32) -> Self {
        if storeys_up == 0 {
            return *self;
        }
        let turn = HUE_PER_STOREY * storeys_up as f32;
        Self { revealed: turn_hue(self.revealed, turn), explored: turn_hue(self.explored, turn), ..*self }
    }

    /// The colour of one marker. A key and its doors have the key's own, if `key_colours` or its name says what that is.
    /// They do not on a light background, where it might not show, or in the palette for colour blindness.
    pub fn pin(&self, marker: &Marker, key_colours: &BTreeMap<String, [u8; 3]>) -> [u8; 3] {
        let is_dark = oklab::srgb_to_oklab(self.background.into()).l < 0.5;
        let key = if marker.kind == MarkerKind::Key { Some(&marker.name) } else { marker.key.as_ref() };
        if let Some(key) = key.filter(|_| is_dark && *self != Self::COLOUR_SAFE) {
            let named = KEY_COLOURS.iter().find(|(name, _)| key.eq_ignore_ascii_case(name));
            if let Some(&colour) = key_colours.get(key).or(named.map(|(_, colour)| colour)) {
                return colour;
            }
        }
        self.marker(marker.kind)
    }

    /// The colour of a kind of marker.
    pub fn marker(&self, kind: MarkerKind) -> [u8; 3] {
        match kind {
            MarkerKind::Objective | MarkerKind::Exit => self.goal,
            MarkerKind::Key | MarkerKind::Door => self.lock,
            MarkerKind::Teleporter | MarkerKind::Lift => self.transit,
            MarkerKind::Start | MarkerKind::Note | MarkerKind::Secret | MarkerKind::Pickup => self.item,
        }
    }
}

impl Default for Palette {
    fn default() -> Self {
        Self::BLUEPRINT
    }
}
