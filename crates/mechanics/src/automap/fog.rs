//! Fog of war at two levels: floor that has been *revealed* from afar, and floor *explored* on foot.
//!
//! Each vertex of the [`Lattice`] keeps how far inside each radius it has ever been. Those are
//! distances, so they interpolate to a smooth, round edge between vertices a metre apart. A visit
//! touches only the floor around the player, and so costs the same on a map of any size.

use std::{collections::BTreeSet, collections::VecDeque, ops::Range};

use glam::{IVec3, Vec3};
use serde::{Deserialize, Serialize};

use super::{Automap, Facet, Lattice, Surface};
use crate::ConfigError;

/// Steps of a fog value in one metre.
const PER_METRE: f32 = 64.0;
/// How far outside a radius values are kept: just over the diagonal of a lattice cell.
const MARGIN: f32 = 1.5;
/// How far the player moves before the fog is updated.
const STRIDE: f32 = 0.25;
/// The greatest distance between two visits on one move.
const SUBSTEP: f32 = 1.0;
/// A path along lattice edges is at most this many times as long as the straight line.
const DETOUR: f32 = 1.083;
/// A longer move is a teleport, however long it took.
const LONGEST_MOVE: f32 = 500.0;

/// How far the player sees.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "bevy_reflect", derive(bevy_reflect::Reflect))]
#[serde(default)]
pub struct FogConfig {
    /// Metres in a straight line, 0 to 500. More gives earlier hints of what lies beyond walls.
    pub reveal_radius: f32,
    /// Metres along the floor, 0 to 100. Less makes the player walk into every corner.
    pub explore_radius: f32,
    /// Metres a second, 1 or more. A faster move is taken for a teleport, and leaves no trail.
    pub teleport_speed: f32,
}

impl Default for FogConfig {
    fn default() -> Self {
        Self { reveal_radius: 25.0, explore_radius: 5.0, teleport_speed: 150.0 }
    }
}

impl FogConfig {
    /// Names the first field that is out of range.
    pub fn check(&self) -> Result<(), ConfigError> {
        ConfigError::check("reveal_radius", self.reveal_radius, 0.0..=500.0)?;
        ConfigError::check("explore_radius", self.explore_radius, 0.0..=100.0)?;
        ConfigError::check("teleport_speed", self.teleport_speed, 1.0..=f32::INFINITY)
    }
}

/// How well the player knows a piece of floor.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Seen {
    /// Not on the map.
    Hidden,
    /// Has been within the reveal radius.
    Revealed,
    /// Has been within the explore radius, along the floor.
    Explored,
}

/// What a step of the fog found.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub enum FogEvent {
    /// The player set foot in the named secret for the first time.
    SecretEntered(String),
}

/// What the player has seen of one [`Automap`].
#[derive(Debug)]
pub struct Fog {
    config: FogConfig,
    lattice: Lattice,
    values: Vec<[u8; 2]>,
    /// The least reveal value in each block: a visit that cannot beat it skips the block.
    least_revealed: Vec<u8>,
    /// Where the fog last changed from, in centimetres. Visiting these again rebuilds it.
    pub(super) trail: Vec<IVec3>,
    pub(super) entered: BTreeSet<String>,
    secret_open: Vec<bool>,
    last_visit: Option<Vec3>,
    last_position: Option<Vec3>,
    changed_rows: Vec<usize>,
    row_changed: Vec<bool>,
    events: Vec<FogEvent>,
    search: Search,
}

/// Scratch space for exploring, kept so that a warm step does not allocate.
#[derive(Debug, Default)]
struct Search {
    distance: Vec<f32>,
    reached: Vec<u32>,
    queue: VecDeque<(u32, f32)>,
}

impl Fog {
    /// A value of this or more is inside its radius.
    pub const EDGE: u8 = 128;
    /// [`take_changes`](Self::take_changes) reports whole rows of this many values.
    pub const ROW: usize = 64;

    /// Fog over all of a map. This cuts the floor into a lattice, so do it once, while loading.
    /// A map of more than four million m² is refused.
    pub fn new(map: &Automap, config: FogConfig) -> Result<Self, ConfigError> {
        config.check()?;
        ConfigError::check("map's area", Lattice::cells_of(map), 0.0..=Lattice::MOST_CELLS)?;
        let lattice = Lattice::new(map);
        let count = lattice.positions().len();
        let rows = count.div_ceil(Self::ROW).max(1);
        Ok(Self {
            config,
            values: vec![[0; 2]; rows * Self::ROW],
            least_revealed: vec![0; lattice.blocks.len()],
            trail: Vec::new(),
            entered: BTreeSet::new(),
            secret_open: vec![false; lattice.secrets.len()],
            last_visit: None,
            last_position: None,
            changed_rows: Vec::with_capacity(rows),
            row_changed: vec![false; rows],
            events: Vec::new(),
            search: Search { distance: vec![f32::INFINITY; count], ..Search::default() },
            lattice,
        })
    }

    /// Follows the player to `position`, which may be the feet or anywhere up to the eyes.
    pub fn step(&mut self, position: Vec3, seconds: f32) -> &[FogEvent] {
        self.events.clear();
        if !position.is_finite() {
            return &self.events;
        }
        let reach = (self.config.teleport_speed * seconds).clamp(SUBSTEP, LONGEST_MOVE);
        if self.last_position.replace(position).is_some_and(|last| last.distance(position) > reach) {
            self.last_visit = None;
        }
        let from = self.last_visit.unwrap_or(position);
        let length = from.distance(position);
        if self.last_visit.is_none() || length >= STRIDE {
            let visits = (length / SUBSTEP).ceil().max(1.0);
            for i in 1..=visits as u32 {
                self.visit((from.lerp(position, i as f32 / visits) * 100.0).round().as_ivec3());
            }
            self.last_visit = Some(position);
        }
        &self.events
    }

    /// Says that the next move is a teleport, however short or slow.
    pub fn teleport(&mut self) {
        self.last_visit = None;
    }

    /// How well the player knows the floor under a position.
    pub fn at(&self, position: Vec3) -> Seen {
        let Some((facet, weights)) = self.lattice.floor_under(position) else { return Seen::Hidden };
        let inside = |level: usize| {
            let corners = facet.vertices.map(|v| f32::from(self.values[v as usize][level]));
            weights.dot(corners.into()) >= f32::from(Self::EDGE) - 0.5
        };
        match (inside(0), inside(1)) {
            (_, true) => Seen::Explored,
            (true, false) => Seen::Revealed,
            (false, false) => Seen::Hidden,
        }
    }

    /// Whether the player has set foot in the named secret.
    pub fn has_entered(&self, secret: &str) -> bool {
        self.entered.contains(secret)
    }

    /// Whether any floor that has a surface is on the player's map.
    pub(super) fn has_revealed(&self, surface: Surface) -> bool {
        let is_revealed = |&vertex: &u32| self.values[vertex as usize][0] >= Self::EDGE;
        self.lattice
            .facets()
            .iter()
            .any(|facet| facet.surface == surface && facet.vertices.iter().any(is_revealed))
    }

    /// The mesh to draw.
    pub fn lattice(&self) -> &Lattice {
        &self.lattice
    }

    /// `[revealed, explored]` for each vertex of the lattice, padded to whole rows. Interpolate
    /// them over a triangle, and compare with [`EDGE`](Self::EDGE).
    pub fn values(&self) -> &[[u8; 2]] {
        &self.values
    }

    /// The runs of [`values`](Self::values) that have changed since the last call: all that a
    /// renderer has to upload.
    pub fn take_changes(&mut self, mut changed: impl FnMut(Range<usize>, &[[u8; 2]])) {
        self.changed_rows.sort_unstable();
        for run in self.changed_rows.chunk_by(|a, b| a + 1 == *b) {
            let rows = run[0]..run[0] + run.len();
            self.row_changed[rows.clone()].fill(false);
            let range = rows.start * Self::ROW..rows.end * Self::ROW;
            changed(range.clone(), &self.values[range]);
        }
        self.changed_rows.clear();
    }

    /// Forgets everything, and walks a saved trail again.
    pub(super) fn replay(&mut self, trail: &[IVec3], entered: &BTreeSet<String>) {
        self.values.fill([0; 2]);
        self.least_revealed.fill(0);
        (0..self.values.len()).step_by(Self::ROW).for_each(|vertex| self.mark(vertex));
        self.secret_open.fill(false);
        self.entered.clear();
        trail.iter().for_each(|&point| self.visit(point));
        // Keep all that was saved: floor that an edit took away may come back with the next.
        self.trail = trail.to_vec();
        self.entered.extend(entered.iter().cloned());
        for (open, name) in self.secret_open.iter_mut().zip(&self.lattice.secrets) {
            *open = self.entered.contains(name);
        }
        self.teleport();
    }

    fn visit(&mut self, centimetres: IVec3) {
        let position = centimetres.as_vec3() / 100.0;
        let mut changed = false;
        if let Some((&facet, weights)) = self.lattice.floor_under(position) {
            let [a, b, c] = facet.vertices.map(|v| self.lattice.positions()[v as usize]);
            let feet = a + (b - a) * weights.y + (c - a) * weights.z;
            // Standing beside a secret's floor, behind its door, is not entering it.
            let beside = feet.with_y(position.y).distance(position) > 0.05;
            match facet.secret.map(usize::from).filter(|&secret| !self.secret_open[secret]) {
                Some(_) if beside => {}
                closed => {
                    closed.inspect(|&secret| self.enter(secret));
                    changed = self.explore(&facet, feet);
                }
            }
        }
        if self.reveal(position) || changed {
            self.trail.push(centimetres);
        }
    }

    fn enter(&mut self, secret: usize) {
        let name = &self.lattice.secrets[secret];
        self.secret_open[secret] = true;
        self.entered.insert(name.clone());
        self.events.push(FogEvent::SecretEntered(name.clone()));
    }

    fn reveal(&mut self, position: Vec3) -> bool {
        let radius = self.config.reveal_radius;
        let mut changed = false;
        for index in self.lattice.blocks_near(position, radius + MARGIN) {
            let block = &self.lattice.blocks[index];
            let nearest = position.clamp(block.min, block.max).distance(position);
            if nearest > radius + MARGIN
                || value(radius, nearest) <= self.least_revealed[index]
                || block.secret.is_some_and(|secret| !self.secret_open[usize::from(secret)])
            {
                continue;
            }
            let (mut least, mut raised) = (u8::MAX, 0);
            let positions = &self.lattice.positions()[block.vertices.clone()];
            for (vertex, pair) in positions.iter().zip(&mut self.values[block.vertices.clone()]) {
                let [old, explored] = *pair;
                let new = value(radius, vertex.distance(position)).max(old);
                (*pair, raised, least) = ([new, explored], raised | (new - old), least.min(new));
            }
            self.least_revealed[index] = least;
            if raised > 0 {
                changed = true;
                for row in block.vertices.start / Self::ROW..block.vertices.end.div_ceil(Self::ROW) {
                    mark_row(row, &mut self.row_changed, &mut self.changed_rows);
                }
            }
        }
        changed
    }

    fn explore(&mut self, facet: &Facet, feet: Vec3) -> bool {
        let radius = self.config.explore_radius;
        self.search.run(&self.lattice, facet, feet, (radius + MARGIN) * DETOUR);
        let mut changed = false;
        while let Some(vertex) = self.search.reached.pop() {
            let vertex = vertex as usize;
            let walked = std::mem::replace(&mut self.search.distance[vertex], f32::INFINITY);
            // On open floor the straight line wins, and the edge is a true circle.
            let distance = self.lattice.positions()[vertex].distance(feet).max(walked / DETOUR - 0.1);
            let new = value(radius, distance);
            if new > self.values[vertex][1] {
                self.values[vertex][1] = new;
                self.mark(vertex);
                changed = true;
            }
        }
        changed
    }

    fn mark(&mut self, vertex: usize) {
        mark_row(vertex / Self::ROW, &mut self.row_changed, &mut self.changed_rows);
    }
}

impl Search {
    /// Finds the distance along lattice edges to each vertex within `limit` of the feet. Edges are
    /// much of a length, so a plain queue settles sooner than a heap would.
    fn run(&mut self, lattice: &Lattice, facet: &Facet, feet: Vec3, limit: f32) {
        let (known, queue) = (&mut self.distance[..], &mut self.queue);
        for corner in facet.vertices {
            known[corner as usize] = lattice.positions()[corner as usize].distance(feet);
            queue.push_back((corner, known[corner as usize]));
            self.reached.push(corner);
        }
        while let Some((vertex, distance)) = queue.pop_front() {
            if distance > known[vertex as usize] {
                continue;
            }
            for &(next, length) in lattice.neighbours(vertex) {
                let (walked, known) = (distance + length, &mut known[next as usize]);
                if walked < limit.min(*known - 0.02) {
                    if known.is_infinite() {
                        self.reached.push(next);
                    }
                    *known = walked;
                    queue.push_back((next, walked));
                }
            }
        }
    }
}

/// Adding 2²³ leaves a float's whole part in its low bits. Unlike a cast, that is done for four at once.
fn value(radius: f32, distance: f32) -> u8 {
    let exact = f32::from(Fog::EDGE) + (radius - distance) * PER_METRE;
    ((exact - 0.499).clamp(0.0, 255.0) + 8_388_608.0).to_bits() as u8
}

fn mark_row(row: usize, marked: &mut [bool], rows: &mut Vec<usize>) {
    if !std::mem::replace(&mut marked[row], true) {
        rows.push(row);
    }
}
