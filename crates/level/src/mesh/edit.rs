//! The four edits of a sheet: remove a vertex, move one, flip an edge, split one.

use glam::{Vec3, Vec3Swizzles};
use smallvec::SmallVec;

use super::{FaceId, VertexId, gauge::Gauge, sheet::Sheet, turn};

/// Metres. No edit makes a triangle narrower.
const NARROWEST: f32 = 0.01;

fn squared_sides([a, b, c]: [Vec3; 3]) -> Vec3 {
    Vec3::from([b - a, c - b, a - c].map(|side| side.xz().length_squared()))
}

fn is_sound(points: [Vec3; 3]) -> bool {
    let area = turn(points);
    area > 0.0 && area * area > NARROWEST * NARROWEST * squared_sides(points).max_element()
}

/// Across its longest side, from above.
pub fn width(points: [Vec3; 3]) -> f32 {
    turn(points).abs() / squared_sides(points).max_element().sqrt()
}

/// The sine of the smallest angle, from above.
pub fn sharpness(points: [Vec3; 3]) -> f32 {
    let sides = squared_sides(points);
    turn(points) * (sides.min_element() / sides.element_product().max(1e-30)).sqrt()
}

/// The height of a triangle's plane over a point, less the point's own.
fn gap([a, b, c]: [Vec3; 3], point: Vec3) -> f32 {
    let normal = (b - a).cross(c - a);
    normal.dot(a - point) / normal.y
}

fn covers([a, b, c]: [Vec3; 3], point: Vec3) -> bool {
    [[a, b, point], [b, c, point], [c, a, point]].into_iter().all(|part| turn(part) >= 0.0)
}

/// Delaunay's rule: whether the angles at `c` and `d`, across the edge from `a` to `b`, are too wide.
fn should_flip([a, b, c, d]: [Vec3; 4]) -> bool {
    let (sin_c, sin_d) = (turn([a, b, c]), turn([b, a, d]));
    let [cos_c, cos_d] = [c, d].map(|apex| (a - apex).xz().dot((b - apex).xz()));
    sin_c * cos_d + cos_c * sin_d < -0.02 * (cos_c * cos_d - sin_c * sin_d).abs()
}

impl Sheet {
    /// Merges a vertex into a neighbour, and adds the edges that may now want flipping.
    pub(super) fn remove(&mut self, vertex: VertexId, gauge: &Gauge, edges: &mut Vec<[VertexId; 2]>) -> bool {
        let at = self.vertices[vertex].at;
        let mut heirs = std::mem::take(&mut self.scratch);
        let with_distance = |heir: VertexId| (self.vertices[heir].at.distance_squared(at), heir);
        heirs.clear();
        match self.stars[vertex].ties[..] {
            [] => heirs.extend(self.fan(vertex).map(|(_, [next, _])| with_distance(next))),
            [a, b] if self.is_tied(a, b) => return self.close_hole(vertex, a, b),
            [a, b] => heirs.extend([a, b].map(with_distance)),
            _ => {}
        };
        heirs.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
        let sound = heirs.iter().map(|heir| heir.1).filter(|&heir| self.can_merge(vertex, heir));
        let found = sound.take(2).find_map(|heir| Some((heir, self.merge_error(vertex, heir, gauge)?)));
        self.scratch = heirs;
        let Some((heir, error)) = found else { return false };
        edges.extend(self.fan(vertex).flat_map(|(_, [b, c])| [[heir, b], [b, c]]));
        for face in std::mem::take(&mut self.stars[vertex].faces) {
            let corners = self.faces[face].corners;
            if corners.contains(&heir) {
                self.remove_face(face);
            } else {
                self.faces[face].corners = corners.map(|v| if v == vertex { heir } else { v });
                self.faces[face].error = error;
                self.stars[heir].faces.push(face);
            }
        }
        if let [a, b] = std::mem::take(&mut self.stars[vertex].ties)[..] {
            self.retie(a, vertex, b);
            self.retie(b, vertex, a);
        }
        true
    }

    fn retie(&mut self, vertex: VertexId, old: VertexId, new: VertexId) {
        self.stars[vertex].ties.iter_mut().filter(|tie| **tie == old).for_each(|tie| *tie = new);
    }

    fn merged(&self, vertex: VertexId, heir: VertexId) -> impl Iterator<Item = [Vec3; 3]> {
        let kept = self.fan(vertex).filter(move |(_, others)| !others.contains(&heir));
        kept.map(move |(_, [b, c])| self.points([heir, b, c]))
    }

    fn can_merge(&self, vertex: VertexId, heir: VertexId) -> bool {
        if self.stars[heir].frozen || !self.merged(vertex, heir).all(is_sound) {
            return false;
        }
        // A shared neighbour that makes no face with the two would be joined to the heir twice.
        let (mut wings, mut others) = ([heir; 2], SmallVec::<[VertexId; 16]>::new());
        for (_, [b, c]) in self.fan(vertex) {
            match [b, c].map(|corner| corner == heir) {
                [true, _] => wings[0] = c,
                [_, true] => wings[1] = b,
                _ => others.extend_from_slice(&[b, c]),
            }
        }
        let is_shared =
            |other: &VertexId| *other != vertex && !wings.contains(other) && others.contains(other);
        !self.fan(heir).any(|(_, corners)| corners.iter().any(is_shared))
    }

    /// How far from the real floor a merge would leave the faces, when that is near enough.
    fn merge_error(&self, vertex: VertexId, heir: VertexId, gauge: &Gauge) -> Option<f32> {
        let at = self.vertices[vertex].at;
        let before = self.fan(vertex).map(|(face, _)| self.faces[face].error).fold(0.0, f32::max);
        let change = self.merged(vertex, heir).map(|points| gap(points, at).abs()).fold(0.0, f32::max);
        let spot = self.merged(vertex, heir).filter(|&points| covers(points, at));
        let is_shared = |c: VertexId| self.beside(vertex, c).is_some_and(|(_, third)| third != heir);
        let kept = self.fan(vertex).filter(|(_, others)| !others.contains(&heir));
        let triangles = kept.map(|(_, [b, c])| (self.points([heir, b, c]), is_shared(c)));
        gauge.check(before, change, spot.map(|points| at + Vec3::Y * gap(points, at)), triangles)
    }

    /// Fills a hole of three corners, none of them pinned.
    fn close_hole(&mut self, vertex: VertexId, a: VertexId, b: VertexId) -> bool {
        let (a, b) = if self.beside(vertex, a).is_some() { (a, b) } else { (b, a) };
        let corners = [a, vertex, b];
        let loose = corners.iter().all(|&corner| !self.vertices[corner].pinned && !self.stars[corner].frozen);
        let is_hole = loose && self.beside(a, vertex).is_none() && turn(self.points(corners)) > 0.0;
        let Some((face, _)) = self.beside(vertex, a).filter(|_| is_hole) else { return false };
        self.add_face(corners, self.faces[face].label, self.faces[face].error);
        corners.iter().for_each(|&corner| self.stars[corner].ties.clear());
        true
    }

    /// Moves a vertex a share of the way to its target, if it is not there and nothing folds.
    pub(super) fn shift(&mut self, vertex: VertexId, share: f32, edges: &mut Vec<[VertexId; 2]>) -> bool {
        let super::Vertex { at, target, .. } = self.vertices[vertex];
        let to = if share < 1.0 { at.lerp(target, share) } else { target };
        let sound =
            |(_, [b, c]): (FaceId, [VertexId; 2])| is_sound([to, self.vertices[b].at, self.vertices[c].at]);
        let moves = at != to && self.fan(vertex).all(sound);
        if moves {
            self.vertices[vertex].at = to;
            edges.extend(self.edges_around(vertex));
        }
        moves
    }

    pub(super) fn edges_around(&self, vertex: VertexId) -> impl Iterator<Item = [VertexId; 2]> {
        self.fan(vertex).flat_map(move |(_, [b, c])| [[vertex, b], [b, c]])
    }

    /// Flips some edges, and then those beside them, while that makes triangles less sharp.
    pub(super) fn relax(&mut self, gauge: &Gauge, edges: &mut Vec<[VertexId; 2]>) {
        while let Some([a, b]) = edges.pop() {
            let [Some((left, c)), Some((right, d))] = self.astride(a, b) else { continue };
            let [pa, pb, pc, pd] = [a, b, c, d].map(|corner| self.vertices[corner].at);
            let new = [[pc, pa, pd], [pd, pb, pc]];
            if !should_flip([pa, pb, pc, pd])
                || self.is_tied(a, b)
                || (self.stars[c].frozen && self.stars[d].frozen)
                || !new.into_iter().all(is_sound)
                || self.neighbours(c).any(|other| other == d)
            {
                continue;
            }
            let crossing = pc.lerp(pd, turn([pa, pb, pc]) / (turn([pa, pb, pc]) + turn([pb, pa, pd])));
            let before = self.faces[left].error.max(self.faces[right].error);
            let change = gap([pa, pb, pc], crossing).abs();
            let Some(error) =
                gauge.check(before, change, [crossing].into_iter(), new.into_iter().zip([true, false]))
            else {
                continue;
            };
            for (face, corners, old, new) in [(left, [c, a, d], b, d), (right, [d, b, c], a, c)] {
                (self.faces[face].corners, self.faces[face].error) = (corners, error);
                self.stars[old].faces.retain(|other| *other != face);
                self.stars[new].faces.push(face);
            }
            edges.extend([[a, d], [d, b], [b, c], [c, a]]);
        }
    }

    /// The ends of a face's longest side, unless that is short.
    pub(super) fn longest_side(&self, face: FaceId, shortest: f32) -> Option<[VertexId; 2]> {
        let (corners, sides) =
            (self.faces[face].corners, squared_sides(self.points(self.faces[face].corners)));
        let longest = Some(sides.max_position()).filter(|&side| sides[side] > shortest * shortest)?;
        Some([corners[longest], corners[(longest + 1) % 3]])
    }

    /// Splits an edge, and returns the new vertex.
    pub(super) fn split(&mut self, a: VertexId, b: VertexId) -> VertexId {
        let middle = self.add_vertex(self.vertices[a].at.midpoint(self.vertices[b].at));
        for (from, to) in [(a, b), (b, a)] {
            if let Some((face, third)) = self.beside(from, to) {
                let super::Face { label, error, .. } = self.faces[face];
                self.remove_face(face);
                self.add_face([from, middle, third], label, error);
                self.add_face([middle, to, third], label, error);
            }
        }
        if self.is_tied(a, b) {
            self.retie(a, b, middle);
            self.retie(b, a, middle);
            self.stars[middle].ties = [a, b].into();
        }
        middle
    }
}
