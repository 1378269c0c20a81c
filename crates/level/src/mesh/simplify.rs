//! The order of the edits that take a sheet down to few, well-shaped triangles.

use glam::Vec3;
use index_vec::{IndexVec, index_vec};
use rustc_hash::FxHashSet;

use super::{
    FaceId, Mesh, VertexId,
    edit::{sharpness, width},
    gauge::Gauge,
    sheet::Sheet,
};

/// Metres by which the outline, and the height, may stray. Each pair is tried while the mesh is too dense.
const TOLERANCES: [(f32, f32); 3] = [(0.05, 0.1), (0.09, 0.12), (0.14, 0.14)];
/// Vertices in each m² that are aimed for before slivers are split, and that splitting stops at.
const DENSITY: [f32; 2] = [0.75, 0.95];
/// The sines of 1, 2.5 and 5 degrees. The sharpest triangles are mended first, and last, since mending can make one.
const SLIVERS: [f32; 4] = [0.0175, 0.0436, 0.0872, 0.0175];
/// A sliver narrower than this is removed, where a wider one is split. In metres.
const HAIRLINE: f32 = 0.06;
/// A shorter side is not split, in metres.
const SHORTEST_SPLIT: f32 = 0.5;

/// Simplifies a mesh. `error` is how far a point is above or below the real floor.
pub fn simplify(mut mesh: Mesh, error: impl Fn(Vec3) -> f32 + Sync) -> Mesh {
    let area = mesh.area();
    for (round, (aside, height)) in TOLERANCES.into_iter().enumerate() {
        let (gauge, mut ties) = (Gauge { error: &error, tolerance: height }, mesh.ties());
        mesh.pin(&ties, aside);
        mesh.vertices.iter_mut().for_each(|vertex| vertex.waits = true);
        for shift in [0.0, 0.5].into_iter().filter(|_| round == 0) {
            mesh = mesh.in_blocks(&ties, shift, |block| block.thin(&gauge));
            ties = mesh.ties();
        }
        let mut sheet = Sheet::new(mesh);
        sheet.stars.iter_mut_enumerated().for_each(|(vertex, star)| star.ties = ties.of(vertex).into());
        sheet.thin(&gauge);
        sheet.settle(&gauge);
        if sheet.vertex_count() as f32 <= area * DENSITY[0] || round + 1 == TOLERANCES.len() {
            sheet.mend_slivers((area * DENSITY[1]) as usize, &gauge);
            return sheet.into_mesh();
        }
        mesh = sheet.into_mesh();
    }
    mesh
}

impl Sheet {
    /// Removes every waiting vertex that can go, and moves the rest to their targets. Neighbours wait for the
    /// next round, so that no vertex gathers a great fan of triangles.
    fn thin(&mut self, gauge: &Gauge) {
        let mut waiting =
            Vec::from_iter(self.vertices.indices().filter(|&vertex| self.vertices[vertex].waits));
        let mut touched_in: IndexVec<VertexId, u32> = index_vec![0; self.vertices.len()];
        let (mut ring, mut edges) = (Vec::new(), Vec::new());
        for round in 1.. {
            for vertex in std::mem::take(&mut waiting) {
                if touched_in[vertex] == round
                    || self.stars[vertex].frozen
                    || self.stars[vertex].faces.is_empty()
                {
                    continue;
                }
                ring.clear();
                ring.extend(self.neighbours(vertex).chain([vertex]));
                let removed = !self.vertices[vertex].pinned && self.remove(vertex, gauge, &mut edges);
                if !removed && !self.shift(vertex, 1.0, &mut edges) {
                    continue;
                }
                self.relax(gauge, &mut edges);
                waiting.extend(
                    ring.iter().filter(|&&other| std::mem::replace(&mut touched_in[other], round) != round),
                );
            }
            if waiting.is_empty() {
                break;
            }
        }
    }

    /// Gets each vertex that could not reach its target at least nearer, and flips what is left to flip.
    fn settle(&mut self, gauge: &Gauge) {
        let mut edges = Vec::new();
        for vertex in self.vertices.indices() {
            edges.extend(self.edges_around(vertex).step_by(2).filter(|[a, b]| a < b));
            for share in [0.5, 1.0] {
                self.shift(vertex, share, &mut edges);
                self.relax(gauge, &mut edges);
            }
        }
    }

    fn mend_slivers(&mut self, most_vertices: usize, gauge: &Gauge) {
        let (mut room, mut edges) = (most_vertices.saturating_sub(self.vertex_count()), Vec::new());
        let loose = Gauge { tolerance: gauge.tolerance * 2.0, ..*gauge };
        let mut once_split = FxHashSet::default();
        for limit in SLIVERS {
            let mut next = FaceId::new(0);
            while let Some(&face) = self.faces.get(next) {
                let (index, points) = (next, self.points(face.corners));
                next += 1;
                if !face.alive || sharpness(points) >= limit {
                    continue;
                }
                if width(points) < HAIRLINE {
                    self.middle_first(face.corners)
                        .into_iter()
                        .any(|corner| self.is_slight(corner) && self.remove(corner, &loose, &mut edges));
                    edges.extend([[0, 1], [1, 2], [2, 0]].map(|ends| ends.map(|i| face.corners[i])));
                    self.relax(&loose, &mut edges);
                } else if room > 0
                    && let Some([a, b]) = self.longest_side(index, SHORTEST_SPLIT)
                    // A split may leave a hairline, whose removal brings the side back.
                    && once_split.insert([a.min(b), a.max(b)])
                {
                    let vertex = self.split(a, b);
                    edges.extend(self.edges_around(vertex));
                    self.relax(gauge, &mut edges);
                    room -= 1;
                }
            }
        }
    }

    /// The corners of a hairline, in the order in which their loss disturbs least.
    fn middle_first(&self, mut corners: [VertexId; 3]) -> [VertexId; 3] {
        let points = self.points(corners);
        let spread = |&corner: &VertexId| -> f32 {
            points.iter().map(|point| point.distance(self.vertices[corner].at)).sum()
        };
        corners.sort_by(|a, b| spread(a).total_cmp(&spread(b)));
        corners
    }

    /// Whether the outline would hardly change without a vertex.
    fn is_slight(&self, vertex: VertexId) -> bool {
        match self.stars[vertex].ties[..] {
            [a, b] => width(self.points([a, vertex, b])) < HAIRLINE,
            _ => true,
        }
    }
}
