//! The walk graph: every way that a player can move through a level. The automap and the audit read it.

mod clearance;
pub(crate) mod crop;
mod edges;
mod ladders;
mod landing;
mod leap;
mod liquid;
mod movers;
mod queue;
mod reach;
mod rides;
mod search;
mod sight;
mod spots;
mod start;
mod state;
mod sweep;
pub(crate) mod throws;
mod vaults;
mod zones;

use std::sync::OnceLock;

use glam::Vec3;
use rayon::prelude::*;
use setpiece::{
    ConfigError,
    logic::{Inventory, Logic},
};

pub use self::{crop::Crop, edges::Way};
use self::{
    edges::Edges,
    liquid::Pools,
    movers::{Gates, Poses},
    zones::Zones,
};
pub(crate) use self::{
    edges::{Edge, thing_id},
    reach::Reach,
    search::{Errand, Search},
    sight::Sight,
    spots::Spot,
    start::{floor_near, nearest},
    state::{Lessons, State},
    zones::ZoneId,
};
use crate::{
    Bounds, Collision, Kind, Level, Walker,
    field::{Field, NodeId, SLACK},
    metres,
};

/// Who walks a level, and from where.
#[derive(Debug, Clone, Default, PartialEq)]
#[non_exhaustive]
pub struct WalkOptions {
    /// The player. The default is the level's own [`walker`](Level::walker).
    pub walker: Option<Walker>,
    /// Where they may start. The default is the level's own start, or else the best guess.
    pub starts: Vec<Vec3>,
    /// Places where a player has stood, however they got there. Each counts as a further start, unless the walker
    /// cannot stand there.
    pub visited: Vec<Vec3>,
    /// The part of the level to look at.
    pub crop: Crop,
}

/// Why a level has no walk graph or no map.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum BakeError {
    /// A field of the walker is out of range.
    #[error(transparent)]
    Walker(#[from] ConfigError),
    /// The walker can stand nowhere.
    #[error("it has no floor: no surface faces up, is level enough and has room for the walker")]
    NoFloor,
    /// The walker cannot stand at a start.
    #[error("there is no floor at the start {start}: {cause}")]
    NoFloorAtStart {
        /// The start, as `X,Y,Z`.
        start: String,
        /// What is there instead.
        cause: String,
    },
    /// It would take gigabytes.
    #[error(
        "it covers more than 40 million cells of {cell} m: crop it, use larger cells, or check its scale"
    )]
    TooLarge {
        /// The cell size that was asked for.
        cell: f32,
    },
    /// So many floors lie over each other that it would take gigabytes.
    #[error("hundreds of floors lie over each other at {near}: crop it, or check its scale")]
    TooTall {
        /// A point in line with them, as `X,Y,Z`.
        near: String,
    },
}

/// Where a player can go in a level: by walking, jumping, dropping, swimming, riding and teleporting.
pub struct WalkGraph<'a> {
    pub(crate) level: &'a Level,
    pub(crate) walker: Walker,
    /// Its own walker is as low as that one can crouch.
    pub(crate) field: Field,
    pub(crate) poses: Poses,
    pub(crate) gates: Gates,
    /// Sorted by where they start.
    pub(crate) edges: Vec<Edge>,
    pub(crate) spots: Vec<Vec<Spot>>,
    pub(crate) zones: Zones,
    pub(crate) logic: Logic,
    /// The level as it begins.
    pub(crate) fresh: State,
    collision: OnceLock<Collision>,
    pub(crate) starts: Vec<NodeId>,
    /// Where play begins: at the first of those, or over the teleporter that leads there.
    pub(crate) spawn: Vec3,
    /// All that the starts lead to.
    pub(crate) reach: Reach,
    /// For each zone, the secret that hides it.
    pub(crate) secrets: Vec<Option<usize>>,
    pub(crate) warnings: Vec<String>,
}

impl<'a> WalkGraph<'a> {
    /// Finds the floor of a level and the ways over it, on every core.
    pub fn new(level: &'a Level, options: &WalkOptions) -> Result<Self, BakeError> {
        // On one of the pool's threads, a stage starts without a wait, and uses the memory that the last has freed.
        rayon::scope(|_| Self::find(level, options))
    }

    fn find(level: &'a Level, options: &WalkOptions) -> Result<Self, BakeError> {
        let walker = options.walker.unwrap_or(level.walker);
        walker.check()?;
        let mut warnings = level.warnings.clone();
        let given = level.starts(&options.starts);
        let known = [&given[..], &options.visited].concat();
        let anchor = known.first().copied().or_else(|| median(level)).ok_or(BakeError::NoFloor)?;
        let crop = match options.crop {
            Crop::None => None,
            Crop::To(bounds) => Some(bounds),
            Crop::Auto => {
                crop::find(level, if known.is_empty() { std::slice::from_ref(&anchor) } else { &known })
                    .inspect(|crop| warnings.push(cropped(crop)))
            }
        };
        let logic = level.logic();
        let mut poses = Poses::new(&logic, &walker);
        warnings.append(&mut poses.warnings);
        let pools = Pools::new(&logic);
        // The field lets an exact fit pass with some slack, and the character's skin gives only half as much.
        let crouched = Walker { height: walker.lowest() + SLACK / 2.0, ..walker };
        let field = Field::new(&poses.parts(level), &pools.0, crouched, anchor, crop)?;
        let landed: Vec<Vec3> =
            given.iter().map(|&start| start::after_teleports(&field, &logic, start)).collect();
        let mut starts =
            landed.iter().map(|&start| start::stand(&field, start)).collect::<Result<Vec<_>, _>>()?;
        starts.extend(options.visited.iter().filter_map(|&place| start::stand(&field, place).ok()));
        let mut gates = Gates::default();
        let sight = Sight::new(level, &logic, &poses);
        let mut spots = spots::all(&logic, &field, &poses, &sight, walker.height, &mut gates);
        let mut zones = Zones::new(&field, &logic, &poses, &mut gates, &spots);
        if starts.is_empty() {
            starts.push(start::guess(&field, &zones, &level.triangles).ok_or(BakeError::NoFloor)?);
            warnings.push(guessed(field.feet(starts[0])));
        }
        let spawn = if given.first() == landed.first() { field.feet(starts[0]) } else { given[0] };
        let collision = OnceLock::new();
        let throws = throws::played(level, &field, &spots, &walker, &collision);
        let vault = walker.player().vault;
        let edges = Edges {
            vault: vault.as_ref(),
            field: &field,
            logic: &logic,
            sight: &sight,
            collision: walker.vaulting.map(|_| collision.get_or_init(|| Collision::new(level))),
            poses: &poses,
            pools: &pools,
            gates: &mut gates,
            spots: &mut spots,
            found: vec![throws],
        };
        let edges = edges.find(&mut zones, &starts);
        zones.spots = spots.par_iter().map(|spots| zones.gather(spots)).collect();
        drop(sight);
        let outlook = logic.outlook(&logic.begin(), &Inventory::default());
        let fresh = State { outlook, daring: true, lessons: Default::default() };
        let reach = Reach { zones: Vec::new(), state: fresh.clone(), deeds: Vec::new() };
        let secrets = Vec::new();
        let mut graph = Self {
            level,
            walker,
            field,
            poses,
            gates,
            edges,
            spots,
            zones,
            logic,
            fresh,
            collision,
            starts,
            spawn,
            reach,
            secrets,
            warnings,
        };
        graph.reach = graph.explore_all();
        graph.secrets = graph.find_secrets();
        Ok(graph)
    }

    /// Where the player's feet are at the first start.
    pub fn start(&self) -> Vec3 {
        self.field.feet(self.starts[0])
    }

    /// Whether a player who has got to one point can go on to another, with every key that the level yields.
    pub fn connects(&self, from: Vec3, to: Vec3) -> bool {
        let [from, to] = [from, to].map(|point| self.zones.of(floor_near(&self.field, point)?));
        let mut reached = self.only(from);
        self.spread(&mut reached, &self.reach.state, |_, _| true);
        to.is_some_and(|to| reached[to])
    }

    /// What was skipped, cropped or guessed, by the reader too.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    /// The level's triangles as they are at its start.
    pub(crate) fn collision(&self) -> &Collision {
        self.collision.get_or_init(|| Collision::new(self.level))
    }

    pub(crate) fn is_reached(&self, node: NodeId) -> bool {
        self.zones.of(node).is_some_and(|zone| self.reach.zones[zone])
    }

    /// Whether a thing can be got at only from inside a secret.
    pub(crate) fn is_secret(&self, thing: usize) -> bool {
        let mut zones = self.zones.spots[thing].iter().filter(|(zone, _)| self.reach.zones[*zone]).peekable();
        zones.peek().is_some() && zones.all(|(zone, _)| self.secrets[*zone].is_some())
    }

    pub(crate) fn edges_from(&self, node: NodeId) -> impl Iterator<Item = &Edge> {
        let first = self.edges.partition_point(|edge| edge.from < node);
        self.edges[first..].iter().take_while(move |edge| edge.from == node)
    }
}

impl Level {
    /// The starts that were given, or else the level's own first one.
    pub(crate) fn starts(&self, given: &[Vec3]) -> Vec<Vec3> {
        if !given.is_empty() {
            return given.to_vec();
        }
        let marked = self.things.iter().find(|thing| thing.kind == Kind::Start);
        marked.map(|start| start.position).into_iter().collect()
    }
}

/// A point amid the triangles, which a stray one does not move far.
fn median(level: &Level) -> Option<Vec3> {
    let along = |axis: usize| {
        let mut values: Vec<f32> =
            level.triangles.iter().map(|face| Bounds::around(face.corners).centre()[axis]).collect();
        let middle = values.len() / 2;
        (!values.is_empty()).then(|| *values.select_nth_unstable_by(middle, f32::total_cmp).1)
    };
    Some(Vec3::new(along(0)?, along(1)?, along(2)?))
}

pub(crate) fn guessed(start: Vec3) -> String {
    format!(
        "the level has no start, so {} is a guess, on its main floor; --start X,Y,Z sets one",
        metres(start)
    )
}

fn cropped(Bounds { min, max }: &Bounds) -> String {
    format!(
        "the ground runs on far beyond the level, so it is cropped as by --crop {:.0},{:.0},{:.0},{:.0}; --crop none keeps it all",
        min.x, min.z, max.x, max.z
    )
}
