//! The map's floor as a mesh, with its thickness, its outline and its steps.

use glam::{Vec3, Vec4};
use rustc_hash::FxHashMap;

use super::{Automap, Lattice, Surface};

/// Metres that a floor is drawn thick.
const THICKNESS: f32 = 0.25;
/// Metres that a lift is drawn over its place, since at rest it is level with the floor under it.
const LIFT_PROUD: f32 = 0.03;
/// The most pieces, each about a metre long, that a step's line is cut into.
const MOST_PIECES: f32 = 1000.0;

/// What a vertex belongs to. A shader knows it by its number.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum MeshPart {
    /// Plain floor.
    Ground,
    /// Floor under water.
    Water,
    /// A lift's floor.
    Lift,
    /// Floor that hurts.
    Hazard,
    /// The wall at a floor's edge. It hangs from there, and a shader raises its top.
    Side,
    /// The line along that edge.
    Outline,
    /// The line along a step.
    Step,
}

/// Triangles for any engine to draw, with one entry in each list for each vertex.
#[derive(Debug, Clone, Default, PartialEq)]
#[non_exhaustive]
pub struct FloorMesh {
    /// In the world.
    pub positions: Vec<Vec3>,
    /// The index of its value in the fog, times eight, plus its [`MeshPart`].
    pub fog: Vec<u32>,
    /// For a line, which the shader widens: its direction, and the side that this vertex moves out to. For a wall: its
    /// direction, and then -1 at its top, or how far the vertex is below its floor.
    pub lines: Vec<Vec4>,
    /// Three to a triangle.
    pub indices: Vec<u32>,
}

/// A point, and the vertex of the lattice whose fog it has.
#[derive(Clone, Copy)]
struct End {
    position: Vec3,
    fog: u32,
}

impl FloorMesh {
    /// From a map, and the lattice of its fog.
    pub fn new(map: &Automap, lattice: &Lattice) -> Self {
        let mut mesh = Self::default();
        let end_at = |vertex: u32| End { position: lattice.positions()[vertex as usize], fog: vertex };
        let mut shared = FxHashMap::default();
        for facet in lattice.facets() {
            let (part, rise) = match facet.surface {
                Surface::Water => (MeshPart::Water, 0.0),
                Surface::Lift => (MeshPart::Lift, LIFT_PROUD),
                Surface::Hazard => (MeshPart::Hazard, 0.0),
                _ => (MeshPart::Ground, 0.0),
            };
            for vertex in facet.vertices {
                let add = || mesh.add_vertex(end_at(vertex), rise, part, Vec4::ZERO);
                let index = *shared.entry((vertex, part)).or_insert_with(add);
                mesh.indices.push(index);
            }
        }
        for edge in lattice.outline() {
            mesh.add_strip(edge.map(end_at), MeshPart::Side);
            mesh.add_strip(edge.map(end_at), MeshPart::Outline);
        }
        for &[from, to] in &map.steps {
            let pieces = from.distance(to).ceil().clamp(1.0, MOST_PIECES);
            let end = |piece: u32| {
                let position = from.lerp(to, piece as f32 / pieces);
                Some(End { position, fog: lattice.locate(position)?.0 })
            };
            for piece in 0..pieces as u32 {
                if let (Some(first), Some(second)) = (end(piece), end(piece + 1)) {
                    mesh.add_strip([first, second], MeshPart::Step);
                }
            }
        }
        mesh
    }

    fn add_vertex(&mut self, end: End, rise: f32, part: MeshPart, line: Vec4) -> u32 {
        self.positions.push(end.position + Vec3::Y * rise);
        self.fog.push(end.fog * 8 + part as u32);
        self.lines.push(line);
        self.positions.len() as u32 - 1
    }

    /// A wall that hangs from an edge, or a line along it.
    fn add_strip(&mut self, ends: [End; 2], part: MeshPart) {
        let along = (ends[1].position - ends[0].position).normalize_or_zero();
        let (drop, second) = if part == MeshPart::Side { (THICKNESS, THICKNESS) } else { (0.0, 1.0) };
        let first = self.positions.len() as u32;
        for end in ends {
            self.add_vertex(end, 0.0, part, along.extend(-1.0));
            self.add_vertex(end, -drop, part, along.extend(second));
        }
        self.indices.extend([0, 1, 2, 2, 1, 3].map(|corner| first + corner));
    }
}
