//! The four edits of a sheet: remove a vertex, move one, flip an edge, split one.

use glam::{Vec3, Vec3Swizzles};

use super::{Sheet, turn};

/// Metres. No edit makes a triangle narrower.
const NARROWEST: f32 = 0.002;
/// Metres between the points at which a new triangle is compared with the real floor.
const PROBE_SPACING: f32 = 0.35;
const MOST_PROBES_ACROSS: f32 = 20.0;

/// Says whether a point is near enough to the real floor.
pub type Fits<'a> = &'a (dyn Fn(Vec3) -> bool + Sync);

fn longest_side([a, b, c]: [Vec3; 3]) -> f32 {
    [b - a, c - b, a - c].map(|side| side.xz().length_squared()).into_iter().fold(0.0, f32::max).sqrt()
}

fn is_sound(points: [Vec3; 3]) -> bool {
    turn(points) > NARROWEST * longest_side(points)
}

/// The sine of the smallest angle, from above.
pub fn sharpness([a, b, c]: [Vec3; 3]) -> f32 {
    let sides = Vec3::from([b - a, c - b, a - c].map(|side| side.xz().length_squared()));
    turn([a, b, c]) * (sides.min_element() / sides.element_product().max(1e-30)).sqrt()
}

fn follows_floor([a, b, c]: [Vec3; 3], fits: Fits) -> bool {
    // Rows run across the two longer sides, so that a thin triangle takes few probes.
    let base = |[_, b, c]: &[Vec3; 3]| b.distance_squared(*c);
    let turns = [[a, b, c], [b, c, a], [c, a, b]].into_iter();
    let [a, b, c] = turns.min_by(|p, q| base(p).total_cmp(&base(q))).unwrap_or([a, b, c]);
    let parts = |length: f32| ((length / PROBE_SPACING).min(MOST_PROBES_ACROSS) as u32) + 1;
    let rows = parts(longest_side([a, b, c])).max(2);
    (1..=rows).all(|row| {
        let [left, right] = [b, c].map(|end| a.lerp(end, row as f32 / rows as f32));
        let across = parts(left.distance(right));
        let last_row = u32::from(row == rows);
        (last_row..=across - last_row).all(|i| fits(left.lerp(right, i as f32 / across as f32)))
    })
}

/// The height of a triangle's plane over a point, less the point's own.
fn gap([a, b, c]: [Vec3; 3], point: Vec3) -> f32 {
    let normal = (b - a).cross(c - a);
    normal.dot(a - point) / normal.y
}

fn covers([a, b, c]: [Vec3; 3], point: Vec3) -> bool {
    [[a, b, point], [b, c, point], [c, a, point]].into_iter().all(|part| turn(part) >= 0.0)
}

impl Sheet {
    /// Merges a vertex into a neighbour, and returns that.
    pub(super) fn remove(&mut self, vertex: usize, fits: Fits) -> Option<usize> {
        let at = self.vertices[vertex].at;
        let mut heirs: Vec<usize> = match self.vertices[vertex].ties[..] {
            [] => self.fan(vertex).map(|(_, [next, _])| next).collect(),
            [a, b] if self.is_tied(a, b) => return self.close_hole(vertex, a, b),
            [a, b] => vec![a, b],
            _ => return None,
        };
        let distance = |&heir: &usize| self.vertices[heir].at.distance_squared(at);
        heirs.sort_unstable_by(|a, b| distance(a).total_cmp(&distance(b)));
        let sound = heirs.into_iter().filter(|&heir| self.can_merge(vertex, heir));
        let heir = sound.take(3).find(|&heir| self.merge_fits(vertex, heir, fits))?;
        for face in std::mem::take(&mut self.vertices[vertex].faces) {
            if self.faces[face].corners.contains(&heir) {
                self.remove_face(face);
            } else {
                self.faces[face].corners =
                    self.faces[face].corners.map(|v| if v == vertex { heir } else { v });
                self.vertices[heir].faces.push(face);
            }
        }
        if let [a, b] = std::mem::take(&mut self.vertices[vertex].ties)[..] {
            self.retie(a, vertex, b);
            self.retie(b, vertex, a);
        }
        Some(heir)
    }

    fn retie(&mut self, vertex: usize, old: usize, new: usize) {
        self.vertices[vertex].ties.iter_mut().filter(|tie| **tie == old).for_each(|tie| *tie = new);
    }

    fn merged(&self, vertex: usize, heir: usize) -> impl Iterator<Item = [Vec3; 3]> {
        let kept = self.fan(vertex).filter(move |(_, others)| !others.contains(&heir));
        kept.map(move |(_, [b, c])| self.points([heir, b, c]))
    }

    fn can_merge(&self, vertex: usize, heir: usize) -> bool {
        let wings =
            [self.beside(vertex, heir), self.beside(heir, vertex)].map(|wing| wing.map(|(_, third)| third));
        // Any other shared neighbour would be joined to the heir twice.
        let shared = |other: usize| {
            !wings.contains(&Some(other)) && other != heir && self.neighbours(other).any(|v| v == heir)
        };
        self.merged(vertex, heir).all(is_sound) && !self.neighbours(vertex).any(shared)
    }

    fn merge_fits(&self, vertex: usize, heir: usize, fits: Fits) -> bool {
        let at = self.vertices[vertex].at;
        let level = |points: &[Vec3; 3]| gap(*points, at).abs() < 0.004;
        let keeps_the_spot = |points: [Vec3; 3]| !covers(points, at) || fits(at + Vec3::Y * gap(points, at));
        // Triangles whose planes all pass through the vertex are the surface that was there.
        self.merged(vertex, heir).all(|points| level(&points))
            || (self.merged(vertex, heir).all(keeps_the_spot)
                && self.merged(vertex, heir).all(|points| follows_floor(points, fits)))
    }

    /// Fills a hole of three corners, none of them pinned.
    fn close_hole(&mut self, vertex: usize, a: usize, b: usize) -> Option<usize> {
        let (a, b) = if self.beside(vertex, a).is_some() { (a, b) } else { (b, a) };
        let (face, _) = self.beside(vertex, a)?;
        let corners = [a, vertex, b];
        let loose = corners.iter().all(|&corner| !self.vertices[corner].pinned);
        (loose && self.beside(a, vertex).is_none() && turn(self.points(corners)) > 0.0).then(|| {
            self.add_face(corners, self.faces[face].label);
            corners.iter().for_each(|&corner| self.vertices[corner].ties.clear());
            vertex
        })
    }

    /// Moves a vertex a share of the way to its target, if it is not there and nothing folds.
    pub(super) fn shift(&mut self, vertex: usize, share: f32) -> bool {
        let super::Vertex { at, target, .. } = self.vertices[vertex];
        let to = if share < 1.0 { at.lerp(target, share) } else { target };
        let sound =
            |(_, [b, c]): (usize, [usize; 2])| is_sound([to, self.vertices[b].at, self.vertices[c].at]);
        let moves = at != to && self.fan(vertex).all(sound);
        if moves {
            self.vertices[vertex].at = to;
        }
        moves
    }

    /// Flips edges, starting from those of a vertex's faces, while that makes triangles less sharp.
    pub(super) fn relax(&mut self, vertex: usize, fits: Fits, edges: &mut Vec<[usize; 2]>) {
        edges.extend(self.fan(vertex).flat_map(|(_, [b, c])| [[vertex, b], [b, c]]));
        while let Some([a, b]) = edges.pop() {
            let (Some((left, c)), Some((right, d))) = (self.beside(a, b), self.beside(b, a)) else {
                continue;
            };
            let (old, new) = ([[a, b, c], [b, a, d]], [[c, a, d], [d, b, c]]);
            let least =
                |pair: [[usize; 3]; 2]| sharpness(self.points(pair[0])).min(sharpness(self.points(pair[1])));
            if self.is_tied(a, b) || least(new) <= least(old) * 1.05 || self.neighbours(c).any(|v| v == d) {
                continue;
            }
            let level = gap(self.points(new[0]), self.vertices[b].at).abs() < 0.004;
            let points = new.map(|corners| self.points(corners));
            if points.into_iter().all(is_sound)
                && (level || points.into_iter().all(|part| follows_floor(part, fits)))
            {
                let label = self.faces[left].label;
                [left, right].into_iter().for_each(|face| self.remove_face(face));
                new.into_iter().for_each(|corners| self.add_face(corners, label));
                edges.extend([[a, d], [d, b], [b, c], [c, a]]);
            }
        }
    }

    /// Splits the longest side of a face, unless that is short, and returns the new vertex.
    pub(super) fn split(&mut self, face: usize, shortest: f32) -> Option<usize> {
        let [a, b, c] = self.faces[face].corners;
        let length = |&[a, b]: &[usize; 2]| self.vertices[a].at.xz().distance(self.vertices[b].at.xz());
        let longest = [[a, b], [b, c], [c, a]].into_iter().max_by(|p, q| length(p).total_cmp(&length(q)));
        let [a, b] = longest.filter(|side| length(side) > shortest)?;
        let middle = self.add_vertex(self.vertices[a].at.midpoint(self.vertices[b].at));
        for (from, to) in [(a, b), (b, a)] {
            if let Some((face, third)) = self.beside(from, to) {
                self.remove_face(face);
                self.add_face([from, middle, third], self.faces[face].label);
                self.add_face([middle, to, third], self.faces[face].label);
            }
        }
        if self.is_tied(a, b) {
            self.retie(a, b, middle);
            self.retie(b, a, middle);
            self.vertices[middle].ties = vec![a, b];
        }
        Some(middle)
    }
}
