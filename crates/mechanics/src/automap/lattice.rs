//! The map's floor cut along a one-metre grid, which gives the fog a resolution of its own.
//!
//! Fog lives on the vertices of the cut mesh. Two vertices are neighbours only where floor joins
//! them, so nothing that spreads from one to the next can cross a wall or a ceiling.

use std::ops::Range;

use glam::{DVec3, I64Vec3, IVec2, Vec2, Vec3, Vec3Swizzles};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Automap, Surface};

/// Grid lines lie off the round numbers that levels are built on, so that cuts miss vertices.
const PHASE: f64 = 0.381_966_011;
/// Vertices are welded when they agree to one part in this many of a metre.
const WELD: f64 = 5000.0;
/// The side of a block of vertices, in metres.
const BLOCK: f32 = 8.0;
/// How far above the floor a position may be, and still count as on it: an eye, or a jump.
const HOVER: f32 = 2.5;
/// How far under the floor, since the map runs over steps as a ramp.
const SINK: f32 = 0.6;

/// The mesh that carries the fog, and that a renderer draws.
#[derive(Debug, Default)]
pub struct Lattice {
    positions: Vec<Vec3>,
    /// Sorted by grid cell.
    facets: Vec<Facet>,
    cells: FxHashMap<IVec2, Range<usize>>,
    pub(super) blocks: Vec<Block>,
    block_columns: FxHashMap<IVec2, Range<usize>>,
    /// Vertex `v` has the neighbours from `first_neighbour[v]` up to that of `v + 1`.
    first_neighbour: Vec<u32>,
    neighbours: Vec<(u32, f32)>,
    pub(super) secrets: Vec<String>,
}

/// One triangle of a [`Lattice`].
#[derive(Debug, Clone, Copy)]
#[non_exhaustive]
pub struct Facet {
    /// Indices into [`Lattice::positions`], anticlockwise from above.
    pub vertices: [u32; 3],
    /// What covers it.
    pub surface: Surface,
    pub(super) secret: Option<u16>,
}

/// A run of vertices that lie close together, and share a secret or have none.
#[derive(Debug)]
pub(super) struct Block {
    pub vertices: Range<usize>,
    pub min: Vec3,
    pub max: Vec3,
    pub secret: Option<u16>,
}

impl Lattice {
    /// More would take gigabytes.
    pub(super) const MOST_CELLS: f32 = 4.0e6;

    /// About how many pieces a map would be cut into. A sliver makes them by its length.
    pub(super) fn cells_of(map: &Automap) -> f32 {
        let all = map.floors.iter().flat_map(|floor| floor.corners());
        let cells = |corners: [Vec3; 3]| {
            let [a, b, c] = corners.map(|corner| corner.as_dvec3().xz());
            ((b - a).perp_dot(c - a).abs() / 2.0).max(a.distance(b) + a.distance(c))
        };
        all.filter(|corners| corners.iter().all(|p| p.is_finite())).map(cells).sum::<f64>() as f32
    }

    pub(super) fn new(map: &Automap) -> Self {
        let mut lattice = Self::default();
        let mut vertices = Vec::new();
        let mut welded = FxHashMap::<(I64Vec3, Option<u16>), u32>::default();
        let mut facets = Vec::new();
        let mut pairs = Vec::new();
        for floor in &map.floors {
            let secret = floor.secret.as_ref().map(|name| lattice.secret_index(name));
            for corners in floor.corners().filter(|c| c.iter().all(|p| p.is_finite())) {
                cut(corners, |cell, polygon| {
                    let mut ring: Vec<u32> = (polygon.iter())
                        .map(|&p| {
                            *welded.entry(((p * WELD).round().as_i64vec3(), secret)).or_insert_with(|| {
                                vertices.push((p.as_vec3(), secret));
                                vertices.len() as u32 - 1
                            })
                        })
                        .collect();
                    ring.dedup();
                    if ring.first() == ring.last() {
                        ring.pop();
                    }
                    for (i, &a) in ring.iter().enumerate() {
                        pairs.extend(ring[..i].iter().flat_map(|&b| [(a, b), (b, a)]));
                        if i >= 2 {
                            let vertices = [ring[0], ring[i - 1], a];
                            facets.push((cell, Facet { vertices, surface: floor.surface, secret }));
                        }
                    }
                });
            }
        }
        let moved = lattice.sort_into_blocks(&vertices);
        let moved = |vertex: u32| moved[vertex as usize];
        facets.sort_by_key(|(cell, _)| cell.to_array());
        for (i, (cell, facet)) in facets.into_iter().enumerate() {
            lattice.cells.entry(cell).or_insert(i..i).end = i + 1;
            lattice.facets.push(Facet { vertices: facet.vertices.map(moved), ..facet });
        }
        lattice.join(pairs.into_iter().map(|(a, b)| (moved(a), moved(b))).collect());
        lattice
    }

    /// The vertices. [`Fog::values`](super::Fog::values) has one entry for each.
    pub fn positions(&self) -> &[Vec3] {
        &self.positions
    }

    /// The triangles.
    pub fn facets(&self) -> &[Facet] {
        &self.facets
    }

    /// The edges with floor on one side only, each running as it does in its triangle. The way
    /// into a secret is among them, so that it looks like any other wall.
    pub fn outline(&self) -> Vec<[u32; 2]> {
        let edges = || {
            self.facets.iter().flat_map(|facet| {
                let [a, b, c] = facet.vertices;
                [[a, b], [b, c], [c, a]]
            })
        };
        let all: FxHashSet<[u32; 2]> = edges().collect();
        edges().filter(|&[a, b]| !all.contains(&[b, a])).collect()
    }

    /// The nearest vertex of the floor that a position is on or just over, and the floor's height there.
    pub fn locate(&self, position: Vec3) -> Option<(u32, f32)> {
        let (facet, weights) = self.floor_under(position)?;
        let heights = Vec3::from(facet.vertices.map(|v| self.positions[v as usize].y));
        Some((facet.vertices[weights.max_position()], weights.dot(heights)))
    }

    pub(super) fn neighbours(&self, vertex: u32) -> &[(u32, f32)] {
        let at = |v: u32| self.first_neighbour[v as usize] as usize;
        &self.neighbours[at(vertex)..at(vertex + 1)]
    }

    /// The blocks whose columns come within `radius` of a position.
    pub(super) fn blocks_near(&self, position: Vec3, radius: f32) -> impl Iterator<Item = usize> {
        let [low, high] = [-radius, radius].map(|r| block_of(position + r));
        square(low, high).filter_map(|column| self.block_columns.get(&column)).flat_map(Range::clone)
    }

    /// The floor that a position stands on or just beside, and the weights of its corners there.
    pub(super) fn floor_under(&self, position: Vec3) -> Option<(&Facet, Vec3)> {
        let cell = (position.as_dvec3().xz() - PHASE).floor().as_ivec2();
        let best_within = |reach: i32, aside_limit: f32| {
            square(cell.saturating_sub(IVec2::splat(reach)), cell.saturating_add(IVec2::splat(reach)))
                .filter_map(|cell| self.cells.get(&cell))
                .flat_map(|range| &self.facets[range.clone()])
                .filter_map(|facet| {
                    let corners = facet.vertices.map(|v| self.positions[v as usize] - position);
                    let weights = nearest_weights(corners.map(|corner| corner.xz()));
                    let point = corners[0] * weights.x + corners[1] * weights.y + corners[2] * weights.z;
                    let aside = point.xz().length();
                    ((-HOVER..=SINK).contains(&point.y) && aside <= aside_limit).then_some((
                        aside * 10.0 - point.y,
                        facet,
                        weights,
                    ))
                })
                .min_by(|a, b| a.0.total_cmp(&b.0))
        };
        let (_, facet, weights) = best_within(0, 1e-3).or_else(|| best_within(1, 1.0))?;
        Some((facet, weights))
    }

    fn secret_index(&mut self, name: &str) -> u16 {
        let known = self.secrets.iter().position(|secret| secret == name);
        known.unwrap_or_else(|| {
            self.secrets.push(name.to_owned());
            self.secrets.len() - 1
        }) as u16
    }

    /// Stores the vertices block by block, and returns where each one went.
    fn sort_into_blocks(&mut self, vertices: &[(Vec3, Option<u16>)]) -> Vec<u32> {
        let key = |&v: &usize| (block_of(vertices[v].0).to_array(), vertices[v].1);
        let mut order: Vec<usize> = (0..vertices.len()).collect();
        order.sort_by_cached_key(key);
        let mut moved = vec![0; vertices.len()];
        for run in order.chunk_by(|a, b| key(a) == key(b)) {
            let (first, secret) = vertices[run[0]];
            let start = self.positions.len();
            let (mut min, mut max) = (first, first);
            for &v in run {
                moved[v] = self.positions.len() as u32;
                self.positions.push(vertices[v].0);
                (min, max) = (min.min(vertices[v].0), max.max(vertices[v].0));
            }
            let index = self.blocks.len();
            self.block_columns.entry(block_of(first)).or_insert(index..index).end = index + 1;
            self.blocks.push(Block { vertices: start..self.positions.len(), min, max, secret });
        }
        moved
    }

    fn join(&mut self, mut pairs: Vec<(u32, u32)>) {
        pairs.sort_unstable();
        pairs.dedup();
        let at = |v: u32| self.positions[v as usize];
        self.neighbours = pairs.iter().map(|&(a, b)| (b, at(a).distance(at(b)))).collect();
        self.first_neighbour = (0..=self.positions.len() as u32)
            .map(|v| pairs.partition_point(|pair| pair.0 < v) as u32)
            .collect();
    }
}

fn block_of(position: Vec3) -> IVec2 {
    (position.xz() / BLOCK).floor().as_ivec2()
}

fn square(low: IVec2, high: IVec2) -> impl Iterator<Item = IVec2> {
    (low.x..=high.x).flat_map(move |x| (low.y..=high.y).map(move |z| IVec2::new(x, z)))
}

/// Hands over the convex piece of a triangle that lies in each grid cell.
fn cut(corners: [Vec3; 3], mut piece: impl FnMut(IVec2, &[DVec3])) {
    slices(&corners.map(|corner| corner.as_dvec3()), 0, &mut |x, strip| {
        slices(strip, 2, &mut |z, polygon| piece(IVec2::new(x, z), polygon));
    });
}

/// Hands over the part of a convex polygon between each pair of grid lines across one axis.
fn slices(polygon: &[DVec3], axis: usize, slice: &mut dyn FnMut(i32, &[DVec3])) {
    let cells = polygon.iter().map(|p| (p[axis] - PHASE + 1e-9).floor() as i32);
    let (Some(first), Some(last)) = (cells.clone().min(), cells.max()) else { return };
    let mut part = Vec::new();
    for cell in first..=last {
        let (low, high) = (f64::from(cell) + PHASE, f64::from(cell) + 1.0 + PHASE);
        part.clear();
        for (&a, &b) in polygon.iter().zip(polygon.iter().cycle().skip(1)) {
            if (low..=high).contains(&a[axis]) {
                part.push(a);
            }
            for line in if a[axis] < b[axis] { [low, high] } else { [high, low] } {
                if (a[axis] - line) * (b[axis] - line) < 0.0 {
                    part.push(a.lerp(b, (line - a[axis]) / (b[axis] - a[axis])));
                }
            }
        }
        if part.len() >= 3 {
            slice(cell, &part);
        }
    }
}

/// The weights of a flat triangle's corners at its nearest point to the origin.
fn nearest_weights([a, b, c]: [Vec2; 3]) -> Vec3 {
    let areas = Vec3::new(b.perp_dot(c), c.perp_dot(a), a.perp_dot(b));
    let weights = areas / areas.element_sum();
    if weights.is_finite() && weights.min_element() >= 0.0 {
        return weights;
    }
    let on_edge = |p: Vec2, q: Vec2, p_weight: Vec3, q_weight: Vec3| {
        let t = (p.dot(p - q) / p.distance_squared(q).max(1e-12)).clamp(0.0, 1.0);
        (p.lerp(q, t).length_squared(), p_weight.lerp(q_weight, t))
    };
    let nearer = |p: (f32, Vec3), q: (f32, Vec3)| if p.0 <= q.0 { p } else { q };
    let first = nearer(on_edge(a, b, Vec3::X, Vec3::Y), on_edge(b, c, Vec3::Y, Vec3::Z));
    nearer(first, on_edge(c, a, Vec3::Z, Vec3::X)).1
}
