//! The bake, the audit and the survey of vaults, which run on another thread.

use std::sync::{
    Arc,
    atomic::{AtomicBool, AtomicUsize, Ordering},
};

use glam::Vec3;
use setpiece::automap::{Automap, Floor};
use setpiece_level::{
    Kind, Reason, Skill, WalkGraph, WalkOptions, Walker,
    audit::{Audit, Campaign, Rules},
    vault::Wall,
};

use crate::scene::Scan;

pub const STAGES: [&str; 5] =
    ["Reading the scene", "Finding the floor", "Baking the map", "Playing the route", "Trying vaults"];

/// How far the work has got, and whether it is still wanted.
#[derive(Default)]
pub struct Progress {
    pub stage: AtomicUsize,
    pub is_cancelled: AtomicBool,
}

impl Progress {
    fn advance(&self) -> Result<(), String> {
        self.stage.fetch_add(1, Ordering::Relaxed);
        if self.is_cancelled.load(Ordering::Relaxed) { Err("it was cancelled".into()) } else { Ok(()) }
    }
}

pub struct Order {
    pub scan: Scan,
    /// The scene's file, which chooses among the rules' `[levels]`.
    pub file: String,
    pub rules: Rules,
    pub skill: Skill,
    pub walker: Walker,
    /// The feet of the scene's player, which are the start if no thing is.
    pub player: Option<Vec3>,
    pub progress: Arc<Progress>,
}

pub struct Results {
    pub map: Automap,
    pub dropped: Vec<(Reason, Floor)>,
    pub audit: Audit,
    pub has_exit: bool,
    pub walls: Vec<Wall>,
}

impl Order {
    pub fn run(self) -> Result<Results, String> {
        let (mut level, _) = self.scan.into_level(self.skill).map_err(|error| error.to_string())?;
        level.walker = self.rules.walker_for_scene(&self.file, self.walker);
        let has = |kind: Kind| level.things.iter().any(|thing| thing.kind == kind);
        let mut options = WalkOptions::default();
        options.starts = self.rules.settings_for(&self.file, &Default::default()).starts;
        if options.starts.is_empty() && !has(Kind::Start) {
            options.visited.extend(self.player);
        }
        self.progress.advance()?;
        let graph = WalkGraph::new(&level, &options).map_err(|error| error.to_string())?;
        self.progress.advance()?;
        let map = graph.bake().map;
        let dropped = graph.dropped();
        self.progress.advance()?;
        let audit = Campaign::new(&self.rules).audit(&graph, &self.file, None);
        self.progress.advance()?;
        let vault = level.walker.vaulting.unwrap_or_else(|| level.walker.vault());
        // A body may be too thin or too wide to vault, and its level is audited all the same.
        let walls = level.survey_vaults(&vault, &options).map(|survey| survey.walls).unwrap_or_default();
        Ok(Results { map, dropped, audit, has_exit: has(Kind::Exit), walls })
    }
}
