//! Where a level can be vaulted, and where it just cannot.

mod picture;
mod probe;
mod section;
mod walls;

use glam::Vec3;
use rayon::prelude::*;
use setpiece::{
    automap::Automap,
    vault::{Refusal, Vault, VaultConfig},
};

use self::probe::Probe;
pub use self::{section::section_svg, walls::Wall};
use crate::{BakeError, Collision, Level, WalkGraph, WalkOptions, plan::outline, walk::floor_near};

/// One place that was tried.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Attempt {
    /// The feet.
    pub at: Vec3,
    /// The direction.
    pub facing: Vec3,
    /// What the sensor said.
    pub answer: Result<Vault, Refusal>,
}

/// The vaults of a level.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Survey {
    /// Each run of like answers along one wall. Those that can be vaulted come first.
    pub walls: Vec<Wall>,
    /// The places at which a vault works.
    pub vaults: Vec<Attempt>,
    /// Obstacles within 0.3 m of the right size, and those of the right size that cannot be crossed.
    pub near_misses: Vec<Attempt>,
    /// What was skipped, cropped or guessed.
    pub warnings: Vec<String>,
    map: Automap,
}

impl Level {
    /// Tries a vault at every metre along the edge of the floor that a player can reach, by vaulting too.
    pub fn survey_vaults(&self, config: &VaultConfig, options: &WalkOptions) -> Result<Survey, BakeError> {
        config.check()?;
        let world = Collision::new(self);
        let mut options = options.clone();
        let mut graph = WalkGraph::new(self, &options)?;
        let warnings = graph.warnings.clone();
        // Floor that only a vault leads to is surveyed in the next round, until no new floor is found.
        loop {
            let map = graph.bake().map;
            let probes: Vec<Probe> = outline(&map)
                .into_par_iter()
                .flat_map_iter(|edge| probe::along(edge, config, &world))
                .collect();
            let mut new_landings = Vec::new();
            for vault in probes.iter().filter_map(|probe| probe.attempt.answer.ok()) {
                let is_new =
                    floor_near(&graph.field, vault.landing).is_some_and(|floor| !graph.is_reached(floor));
                if is_new && !options.starts.contains(&vault.landing) {
                    new_landings.push(vault.landing);
                }
            }
            if new_landings.is_empty() {
                let walls = walls::gather(&probes, config);
                let attempts = probes.iter().map(|probe| probe.attempt);
                let (vaults, near_misses) = attempts.partition(|attempt| attempt.answer.is_ok());
                return Ok(Survey { walls, vaults, near_misses, warnings, map });
            }
            options.starts.push(map.start);
            options.starts.extend(new_landings);
            graph = WalkGraph::new(self, &options)?;
        }
    }
}
