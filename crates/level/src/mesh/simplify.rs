//! The order of the edits that take a sheet down to few, well-shaped triangles.

use glam::Vec3;

use super::{
    Sheet,
    edit::{Fits, sharpness},
};

/// Metres by which the outline, and the height, may stray. Each pair is tried while the mesh is too dense.
const TOLERANCES: [(f32, f32); 4] = [(0.05, 0.1), (0.1, 0.14), (0.16, 0.18), (0.24, 0.2)];
/// Vertices in each m² that are aimed for before slivers are split, and that splitting stops at.
const DENSITY: [f32; 2] = [0.75, 0.95];
/// The sines of 1, 2.5 and 5 degrees. The sharpest triangles are split first.
const SLIVERS: [f32; 3] = [0.0175, 0.0436, 0.0872];
/// A shorter side is not split, in metres.
const SHORTEST_SPLIT: f32 = 0.5;

/// Simplifies a sheet. `error` is how far a point is above or below the real floor.
pub fn simplify(sheet: &mut Sheet, error: impl Fn(Vec3) -> f32 + Sync) {
    sheet.tie();
    let area = sheet.area();
    let mut tolerances = TOLERANCES.into_iter().peekable();
    while let Some((aside, height)) = tolerances.next() {
        let fits = |point| error(point) <= height;
        sheet.pin(aside);
        sheet.thin(&fits);
        if sheet.vertex_count() as f32 <= area * DENSITY[0] || tolerances.peek().is_none() {
            return sheet.mend_slivers((area * DENSITY[1]) as usize, &fits);
        }
    }
}

impl Sheet {
    /// Removes every vertex that can go, and moves the rest to their targets. Neighbours wait for the
    /// next round, so that no vertex gathers a great fan of triangles.
    fn thin(&mut self, fits: Fits) {
        let count = self.vertices.len();
        let (mut waiting, mut touched_in) = ((0..count).collect::<Vec<usize>>(), vec![0; count]);
        let (mut ring, mut edges) = (Vec::new(), Vec::new());
        for round in 1.. {
            for vertex in std::mem::take(&mut waiting) {
                if touched_in[vertex] == round || self.vertices[vertex].faces.is_empty() {
                    continue;
                }
                ring.clear();
                ring.extend(self.neighbours(vertex).chain([vertex]));
                let heir = if self.vertices[vertex].pinned { None } else { self.remove(vertex, fits) };
                let Some(changed) = heir.or_else(|| self.shift(vertex, 1.0).then_some(vertex)) else {
                    continue;
                };
                self.relax(changed, fits, &mut edges);
                waiting.extend(
                    ring.iter().filter(|&&other| std::mem::replace(&mut touched_in[other], round) != round),
                );
            }
            if waiting.is_empty() {
                break;
            }
        }
        for vertex in 0..count {
            self.shift(vertex, 0.5);
            self.relax(vertex, fits, &mut edges);
            self.shift(vertex, 1.0);
        }
    }

    fn mend_slivers(&mut self, most_vertices: usize, fits: Fits) {
        let (mut room, mut edges) = (most_vertices.saturating_sub(self.vertex_count()), Vec::new());
        for limit in SLIVERS {
            let mut face = 0;
            while face < self.faces.len() && room > 0 {
                let is_sliver =
                    self.faces[face].alive && sharpness(self.points(self.faces[face].corners)) < limit;
                if is_sliver && let Some(vertex) = self.split(face, SHORTEST_SPLIT) {
                    self.relax(vertex, fits, &mut edges);
                    room -= 1;
                }
                face += 1;
            }
        }
    }
}
