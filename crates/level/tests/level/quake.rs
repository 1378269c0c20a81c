//! Writes Quake maps, from metres with Y up.

use setpiece_level::{
    Level, ReadOptions, WalkGraph, WalkOptions,
    audit::{Audit, Campaign, FindingKind, Rules},
};

pub use crate::brush::brush;
use crate::scenes::Corner;

/// A corridor along X, 4 m wide and 12 m high, with the start at x = 2 and the exit 2 m from its end.
#[derive(Clone)]
pub struct Corridor {
    world: String,
    entities: String,
}

impl Corridor {
    pub fn new(length: f32) -> Self {
        Self::floorless(length).solid(0.0, length, -9.0, 0.0)
    }

    /// Its bottom is at y = -8.
    pub fn floorless(length: f32) -> Self {
        let shell = [
            ([-1.0, -9.0, -3.0], [length + 1.0, 12.0, -2.0]),
            ([-1.0, -9.0, 2.0], [length + 1.0, 12.0, 3.0]),
            ([-1.0, -9.0, -2.0], [0.0, 12.0, 2.0]),
            ([length, -9.0, -2.0], [length + 1.0, 12.0, 2.0]),
            ([0.0, -9.0, -2.0], [length, -8.0, 2.0]),
        ];
        let world = shell.map(|(min, max)| brush(min, max, "wall")).concat();
        Self { world, entities: String::new() }
            .fill(-1.0, length + 1.0, 12.0, 13.0, "sky1")
            .point("info_player_start", [2.0, 0.75, 0.0], "")
            .across("trigger_changelevel", [length - 2.0, length, -8.0, 12.0], "map=next")
    }

    /// A brush from wall to wall.
    pub fn fill(mut self, x0: f32, x1: f32, y0: f32, y1: f32, texture: &str) -> Self {
        self.world += &brush([x0, y0, -2.0], [x1, y1, 2.0], texture);
        self
    }

    pub fn solid(self, x0: f32, x1: f32, y0: f32, y1: f32) -> Self {
        self.fill(x0, x1, y0, y1, "stone")
    }

    /// `keys` is `key=value` pairs between commas.
    pub fn entity(mut self, class: &str, keys: &str, brushes: &str) -> Self {
        let pairs = keys.split(',').filter_map(|pair| pair.split_once('='));
        let keys: String = pairs.map(|(key, value)| format!("\"{key}\" \"{value}\"\n")).collect();
        self.entities += &format!("{{\n\"classname\" \"{class}\"\n{keys}{brushes}}}\n");
        self
    }

    pub fn point(self, class: &str, [x, y, z]: Corner, keys: &str) -> Self {
        self.entity(class, &format!("origin={} {} {},{keys}", x * 32.0, -z * 32.0, y * 32.0), "")
    }

    /// Something on the middle of the floor.
    pub fn put(self, class: &str, x: f32) -> Self {
        let is_box = ["item_shells", "item_spikes", "item_rockets", "item_cells"].contains(&class);
        self.point(class, if is_box { [x - 0.5, 0.0, 0.5] } else { [x, 0.75, 0.0] }, "")
    }

    /// A brush entity from wall to wall, between two lengths and two heights.
    pub fn across(self, class: &str, [x0, x1, y0, y1]: [f32; 4], keys: &str) -> Self {
        let texture = if class.starts_with("trigger") { "trigger" } else { "metal" };
        self.entity(class, keys, &brush([x0, y0, -2.0], [x1, y1, 2.0], texture))
    }

    /// A wall with a door in it that rises.
    pub fn door(self, x: f32, keys: &str) -> Self {
        self.solid(x, x + 0.5, 3.0, 12.0).across(
            "func_door",
            [x, x + 0.5, 0.0, 3.0],
            &format!("angle=-1,{keys}"),
        )
    }

    /// A button on the side wall, at a height.
    pub fn button(self, x: f32, y: f32, keys: &str) -> Self {
        self.entity("func_button", keys, &brush([x - 0.25, y, 1.75], [x + 0.25, y + 0.5, 2.0], "+0button"))
    }

    pub fn text(&self) -> String {
        format!("{{\n\"classname\" \"worldspawn\"\n{}}}\n{}", self.world, self.entities)
    }

    pub fn level(&self) -> Level {
        Level::from_bytes(self.text().as_bytes(), "test.map", ReadOptions::default()).unwrap()
    }

    pub fn audit(&self) -> Audit {
        audit_level(&self.level(), "")
    }
}

pub fn audit_level(level: &Level, rules: &str) -> Audit {
    let graph = WalkGraph::new(level, &WalkOptions::default()).unwrap();
    Campaign::new(&Rules::from_toml(rules, "rules.toml").unwrap()).audit(&graph, "maps/test.map", None)
}

/// Checks each finding's kind, subject and place along the corridor.
#[track_caller]
pub fn assert_findings(audit: &Audit, expected: &[(FindingKind, &str, f32)]) {
    let is_met = |(found, (kind, about, x)): (&setpiece_level::audit::Finding, &(FindingKind, &str, f32))| {
        found.kind == *kind && found.about == *about && (found.position.x - x).abs() <= 1.0
    };
    let findings = &audit.findings;
    assert!(findings.len() == expected.len() && findings.iter().zip(expected).all(is_met), "{findings:#?}");
}
