//! Where a level can be vaulted, and where it just cannot.

mod picture;
mod section;

use glam::Vec3;
use rayon::prelude::*;
use setpiece::{
    automap::Automap,
    sketch::Sketch,
    vault::{Refusal, Vault, VaultConfig, sense},
    world::{Capsule, Purpose, World},
};

pub use self::section::section_svg;
use crate::{BakeError, Collision, Level, WalkGraph, WalkOptions, plan::outline, walk::floor_near};

/// Metres between the places that are tried along a wall.
const SPACING: f32 = 1.0;
/// Metres by which a limit may be missed in a near miss.
const NEARLY: f32 = 0.3;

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
    /// Those that work.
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
        let mut warnings = None;
        // Floor that only a vault leads to is surveyed in the next round, until no new floor is found.
        loop {
            let graph = WalkGraph::new(self, &options)?;
            let map = graph.bake().map;
            let tried: Vec<Attempt> =
                outline(&map).into_par_iter().flat_map_iter(|edge| along(edge, config, &world)).collect();
            let is_new = |landing: &Vec3| {
                !options.starts.contains(landing)
                    && floor_near(&graph.field, *landing).is_some_and(|floor| !graph.is_reached(floor))
            };
            let beyond: Vec<Vec3> = tried
                .iter()
                .flat_map(|attempt| attempt.answer)
                .map(|vault| vault.landing)
                .filter(is_new)
                .collect();
            let warnings = warnings.get_or_insert(graph.warnings.clone());
            if beyond.is_empty() {
                let (vaults, near_misses) = tried.into_iter().partition(|attempt| attempt.answer.is_ok());
                return Ok(Survey { vaults, near_misses, warnings: std::mem::take(warnings), map });
            }
            options.starts.extend([map.start].into_iter().chain(beyond));
        }
    }
}

/// The vaults and near misses along one edge of the floor.
fn along([from, to]: [Vec3; 2], config: &VaultConfig, world: &Collision) -> impl Iterator<Item = Attempt> {
    // To the millimetre, as JSON gives them, so that asking again about a place gives the same answer.
    let round = |point: Vec3| (point * 1000.0).round() / 1000.0;
    let (facing, count) =
        (round((to - from).cross(Vec3::Y).normalize_or_zero()), (from.distance(to) / SPACING + 0.2).round());
    let lenient = VaultConfig {
        min_height: config.min_height - NEARLY / 3.0,
        max_height: config.max_height + NEARLY,
        max_thickness: config.max_thickness + NEARLY,
        radius: config.radius - NEARLY / 2.0,
        height: config.height - NEARLY,
        ..*config
    };
    (0..count as u32).filter_map(move |i| {
        let over = from.lerp(to, (i as f32 + 0.5) / count) - facing * config.radius.midpoint(config.reach)
            + Vec3::Y * config.min_height;
        let floor = world.cast(
            Capsule::ball(over, 0.0),
            Vec3::NEG_Y,
            2.0 * config.min_height,
            Purpose::Moving.into(),
        )?;
        let at = round(floor.point);
        let body = Capsule::upright(
            at + Vec3::Y * config.min_height,
            config.radius,
            config.height - config.min_height,
        );
        let ask = |config| sense(config, at, facing, world, &mut Sketch::default());
        let answer = ask(config);
        let counts = match answer {
            Ok(_) | Err(Refusal::NoHandhold | Refusal::NoLanding | Refusal::PathBlocked) => true,
            Err(Refusal::TooHigh | Refusal::TooLow | Refusal::TooThick | Refusal::NoRoom) => {
                ask(&lenient).is_ok()
            }
            Err(_) => false,
        };
        (counts && !world.overlaps(body, Purpose::Moving.into())).then_some(Attempt { at, facing, answer })
    })
}
