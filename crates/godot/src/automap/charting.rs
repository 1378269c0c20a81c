//! Decides when a scene's map is baked, and bakes it on another thread.
//!
//! It is baked once the scene has been still for a moment, and again when a good part of the building has come or gone.
//! It is also baked again when the explorer walks about on floor that it lacks. They may have got there by a door, a lift
//! or a teleporter of the game's own, which nothing has described.

use std::{collections::BTreeMap, sync::Arc};

use setpiece::automap::{Automap, Exploration, FogConfig};
use setpiece_level::{Kind, Skill, WalkOptions, Walker, automap_from_glb};

use crate::{
    scene::Scan,
    shell::{
        job::{Broken, Job},
        prelude::*,
    },
    world::SetpieceWorld,
};

/// Square metres of static colliders that must come or go before the map is baked again. Less is a prop.
const ARCHITECTURE: f64 = 20.0;
/// Seconds that the scene must be still before the first bake and before any other, and the most that a bake waits for it.
const FIRST_SETTLING: f32 = 0.03;
const SETTLING: f32 = 0.3;
const LONGEST_WAIT: f32 = 3.0;
/// Metres that the explorer must walk off the map for it to be extended. On a crate's top they cannot.
const STRAYED: f32 = 2.0;
/// The most places that a level's map is extended from.
const MOST_STARTS: usize = 64;

/// What the world has counted: the area that has been rebuilt, and the things that have been added.
#[derive(Clone, Copy, Default, PartialEq)]
struct Tally {
    area: f64,
    things: u64,
}

pub struct Chart {
    pub level: String,
    pub exploration: Exploration,
    pub warnings: Vec<String>,
}

/// What a bake needs besides the scene.
pub struct Order {
    pub level: String,
    pub walker: Walker,
    pub skill: Skill,
    pub fog: FogConfig,
    /// The floor under the explorer.
    pub ground: Option<Vec3>,
}

#[derive(Default)]
pub struct Charting {
    /// For each level, the places that its map has been extended from.
    pub starts: BTreeMap<String, Vec<Vec3>>,
    job: Option<Job<Result<Chart, String>>>,
    is_asked_for: bool,
    /// The tally at the last bake and at the last step.
    baked_at: Option<Tally>,
    last_seen: Tally,
    /// Seconds since the tally changed, and since a bake became due.
    still_for: f32,
    due_for: f32,
    /// Where the explorer left the map.
    strayed_from: Option<Vec3>,
}

impl Charting {
    pub fn ask(&mut self) {
        self.is_asked_for = true;
    }

    pub fn is_busy(&self) -> bool {
        self.job.is_some()
    }

    /// Drops the bake that is under way, and asks for another.
    pub fn restart(&mut self) {
        self.job = None;
        self.is_asked_for = true;
    }

    /// Whether to bake the scene in this step.
    pub fn is_due(&mut self, world: &SetpieceWorld, has_map: bool, seconds: f32) -> bool {
        let now = Tally { area: world.tracker.rebuilt_area, things: world.tracker.things_added };
        self.still_for = if now == self.last_seen { self.still_for + seconds } else { 0.0 };
        self.last_seen = now;
        let is_outdated = self.baked_at.is_none_or(|then| {
            let rebuilt = (now.area - then.area).abs();
            now.things != then.things || rebuilt >= ARCHITECTURE || (rebuilt > 0.0 && !has_map)
        });
        if !(is_outdated || self.is_asked_for) || self.is_busy() {
            self.due_for = 0.0;
            return false;
        }
        self.due_for += seconds;
        let settling = if has_map { SETTLING } else { FIRST_SETTLING };
        let is_due = self.still_for >= settling || self.due_for >= LONGEST_WAIT;
        if is_due {
            self.baked_at = Some(now);
            self.is_asked_for = false;
        }
        is_due
    }

    /// Follows the floor under the explorer, and asks for a bake when they have walked far enough off the map.
    pub fn follow(&mut self, exploration: &Exploration, ground: Vec3) {
        if exploration.fog.lattice().locate(ground).is_some() || self.is_busy() {
            self.strayed_from = None;
            return;
        }
        if self.strayed_from.get_or_insert(ground).distance(ground) < STRAYED {
            return;
        }
        self.strayed_from = None;
        let starts = self.starts.entry(exploration.level().to_owned()).or_default();
        if starts.len() < MOST_STARTS && starts.iter().all(|start| start.distance(ground) > STRAYED) {
            starts.push(ground);
            self.is_asked_for = true;
        }
    }

    pub fn bake(&mut self, scan: Scan, order: Order) {
        let starts = self.starts.entry(order.level.clone()).or_default();
        let has_start = scan.nodes.iter().any(|node| node.thing_kind() == Some(Kind::Start));
        if starts.is_empty() && !has_start {
            starts.extend(order.ground);
        }
        let starts = starts.clone();
        self.job = Some(Job::start(move || {
            let (mut level, _) = scan.into_level(order.skill).map_err(|error| error.to_string())?;
            level.walker = order.walker;
            let mut options = WalkOptions::default();
            options.visited = starts;
            let baked = level.bake(&options).map_err(|error| error.to_string())?;
            chart_of(order.level, baked.map, order.fog, baked.warnings)
        }));
    }

    pub fn load(&mut self, level: String, bytes: Vec<u8>, fog: FogConfig) {
        self.job = Some(Job::start(move || {
            let map = automap_from_glb(&bytes, &level).map_err(|error| error.to_string())?;
            chart_of(level, map, fog, Vec::new())
        }));
    }

    pub fn collect(&mut self, seconds: f32) -> Option<Result<Chart, String>> {
        let result = self.job.as_mut()?.poll(seconds)?;
        self.job = None;
        Some(result.unwrap_or_else(|Broken| Err("the bake broke off".into())))
    }
}

fn chart_of(level: String, map: Automap, fog: FogConfig, warnings: Vec<String>) -> Result<Chart, String> {
    let exploration = Exploration::new(Arc::new(map), fog).map_err(|error| error.to_string())?;
    Ok(Chart { level, exploration, warnings })
}
