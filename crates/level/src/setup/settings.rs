//! What flags and rules can say about a level and its walker. Whatever is left out stays as it was.

use glam::Vec3;
use setpiece::vault::VaultConfig;

use crate::{Crop, ReadOptions, Skill, Up, Walker};

/// Changes to a [`Walker`], whose fields say what each means and what it may be.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
#[non_exhaustive]
pub struct WalkerSettings {
    /// Metres.
    pub height: Option<f32>,
    /// Metres.
    pub radius: Option<f32>,
    /// The highest step in metres. Without it, a short walker's step is at most half of its height.
    pub step: Option<f32>,
    /// The steepest floor, in degrees and not radians.
    pub slope: Option<f32>,
    /// The highest jump in metres.
    pub jump: Option<f32>,
    /// Running speed in metres a second.
    pub speed: Option<f32>,
    /// Metres a second squared.
    pub gravity: Option<f32>,
    /// The deepest one-way drop in metres.
    pub drop: Option<f32>,
    /// The horizontal resolution in metres.
    pub cell: Option<f32>,
    /// The height in metres that it can crouch to.
    pub crouch: Option<f32>,
    /// Whether it has the usual vault for its size.
    pub vault: Option<bool>,
    /// The highest ledge that it pulls itself onto, in metres.
    pub mantle: Option<f32>,
    /// How quickly its speed follows the stick on the ground, in 1/s.
    pub grip: Option<f32>,
    /// The same in the air.
    pub air_grip: Option<f32>,
    /// Metres a second.
    pub swim_speed: Option<f32>,
    /// Metres a second on a ladder.
    pub climb_speed: Option<f32>,
}

impl WalkerSettings {
    /// A walker with these changes. [`Walker::check`] says whether it is in range.
    pub fn applied_to(&self, walker: Walker) -> Walker {
        // A short walker cannot take the usual step.
        let usual_step = match self.crouch.or(self.height) {
            Some(lowest) => walker.step.min(lowest / 2.0),
            None => walker.step,
        };
        let mut changed = Walker {
            height: self.height.unwrap_or(walker.height),
            radius: self.radius.unwrap_or(walker.radius),
            step: self.step.unwrap_or(usual_step),
            slope: self.slope.map_or(walker.slope, f32::to_radians),
            jump: self.jump.unwrap_or(walker.jump),
            speed: self.speed.unwrap_or(walker.speed),
            gravity: self.gravity.unwrap_or(walker.gravity),
            drop: self.drop.unwrap_or(walker.drop),
            cell: self.cell.unwrap_or(walker.cell),
            crouch: self.crouch.or(walker.crouch),
            vaulting: None,
            grip: self.grip.unwrap_or(walker.grip),
            air_grip: self.air_grip.unwrap_or(walker.air_grip),
            swim_speed: self.swim_speed.unwrap_or(walker.swim_speed),
            climb_speed: self.climb_speed.unwrap_or(walker.climb_speed),
        };
        let vaults = self.vault.unwrap_or(walker.vaulting.is_some_and(|config| config.vaults));
        let mantle = self.mantle.or(walker.vaulting.and_then(|config| config.mantle));
        if vaults || mantle.is_some() {
            // Whatever is too high to jump is mantled.
            let usual = changed.vault();
            let min_mantle = usual.min_mantle.min(changed.jump.max(usual.min_height));
            changed.vaulting = Some(VaultConfig { vaults, mantle, min_mantle, ..usual });
        }
        changed
    }
}

/// How to read one level, and how to walk it. These are the command's flags, and the keys of `[levels.NAME]` in rules.
#[derive(Debug, Clone, Default, PartialEq)]
#[non_exhaustive]
pub struct LevelSettings {
    /// Metres in one unit of the file.
    pub scale: Option<f32>,
    /// The up axis of a glTF or OBJ file.
    pub up: Option<Up>,
    /// Things that do not appear on this skill are left out.
    pub skill: Option<Skill>,
    /// Where the player may start, in place of the level's own start.
    pub starts: Vec<Vec3>,
    /// The part of the level to look at.
    pub crop: Option<Crop>,
    /// See [`ReadOptions::reads_outside`]. No rules file can set it.
    pub reads_outside: bool,
    /// Changes to the walker.
    pub walker: WalkerSettings,
}

impl LevelSettings {
    /// These settings, with those of `fallback` for what they leave out. The walker's are not merged, since each set
    /// of those is applied in its turn.
    pub(crate) fn or(&self, fallback: &Self) -> Self {
        Self {
            scale: self.scale.or(fallback.scale),
            up: self.up.or(fallback.up),
            skill: self.skill.or(fallback.skill),
            starts: if self.starts.is_empty() { fallback.starts.clone() } else { self.starts.clone() },
            crop: self.crop.or(fallback.crop),
            reads_outside: self.reads_outside,
            walker: self.walker,
        }
    }

    pub(crate) fn read_options(&self) -> ReadOptions {
        ReadOptions {
            scale: self.scale,
            up: self.up.unwrap_or_default(),
            skill: self.skill.unwrap_or_default(),
            reads_outside: self.reads_outside,
        }
    }
}
