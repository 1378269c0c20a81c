//! A map from another engine's navmesh: welded at its seams, cut down to what is connected, simplified.

use glam::{IVec2, Vec2, Vec3, Vec3Swizzles};
use rustc_hash::{FxHashMap, FxHashSet};
use setpiece::automap::{Automap, Floor};

use super::Baked;
use crate::{
    BakeError, Bounds, Level, Triangle,
    field::Segment,
    mesh::{self, Face, Vertex, simplify, turn},
    metres,
};

/// Points this near, from above, are the same point. In metres.
const WELD: f32 = 0.02;
/// How far from the navmesh a start may be, in metres.
const START_REACH: f32 = 2.0;

impl Level {
    /// Bakes a level that is already a navmesh, or its node named `navmesh`.
    ///
    /// It keeps what is connected to the starts. With none given, that is the level's own start, or
    /// else the largest piece. Tiles are joined where they differ in height by up to `step` metres.
    pub fn bake_navmesh(&self, starts: &[Vec3], step: f32) -> Result<Baked, BakeError> {
        let source = if self.navmesh.is_empty() { &self.triangles } else { &self.navmesh };
        let origin = source.first().ok_or(BakeError::NoFloor)?.corners[0].with_y(0.0);
        let mut mesh = Welded::new(source, origin, step);
        mesh.close_junctions(step);
        let pieces = mesh.pieces();
        let area = |face: usize| turn(mesh.corners(face)) / 2.0;
        let mut areas = vec![0.0; pieces.len()];
        pieces.iter().enumerate().for_each(|(face, &piece)| areas[piece] += area(face));
        let (mut starts, mut warnings) = (self.starts(starts), self.warnings.clone());
        if starts.is_empty() {
            let rank = |&face: &usize| (areas[pieces[face]], area(face));
            let best = (0..pieces.len())
                .max_by(|a, b| rank(a).partial_cmp(&rank(b)).unwrap_or(std::cmp::Ordering::Equal));
            starts
                .push(mesh.corners(best.ok_or(BakeError::NoFloor)?).into_iter().sum::<Vec3>() / 3.0 + origin);
            warnings.push(crate::walk::guessed(starts[0]));
        }
        let piece_at = |&start: &Vec3| {
            let distances =
                (0..pieces.len()).map(|face| (distance(mesh.corners(face), start - origin), pieces[face]));
            match distances.min_by(|a, b| a.0.total_cmp(&b.0)).ok_or(BakeError::NoFloor)? {
                (distance, piece) if distance <= START_REACH => Ok(piece),
                (distance, _) => Err(BakeError::NoFloorAtStart {
                    start: metres(start),
                    cause: format!("the navmesh is {distance:.1} m away"),
                }),
            }
        };
        let kept: Vec<usize> = starts.iter().map(piece_at).collect::<Result<_, _>>()?;
        let faces: Vec<usize> = (0..pieces.len()).filter(|&face| kept.contains(&pieces[face])).collect();
        let (positions, triangles) = mesh.simplified(&faces).part(0);
        let floor = Floor::new(positions.into_iter().map(|position| position + origin).collect(), triangles);
        let dropped_area =
            (0..areas.len()).filter(|piece| !kept.contains(piece)).fold(0.0, |sum, piece| sum + areas[piece]);
        let markers =
            self.markers(&self.logic(), &self.marker_ids()).into_iter().map(|(_, marker)| marker).collect();
        Ok(Baked {
            map: super::finish(Automap::new(vec![floor]), starts[0], markers),
            dropped_area,
            warnings,
        })
    }
}

fn distance([a, b, c]: [Vec3; 3], point: Vec3) -> f32 {
    use parry3d::query::PointQuery;
    parry3d::shape::Triangle::new(a, b, c).distance_to_local_point(point, true)
}

/// Indices by the squares that they lie in, from above.
struct Buckets {
    side: f32,
    all: FxHashMap<IVec2, Vec<usize>>,
}

impl Buckets {
    /// About as many squares as there are triangles, whatever the size of the mesh.
    fn for_mesh(triangles: impl Iterator<Item = [Vec3; 3]>) -> Self {
        let width = |corners| Bounds::around(corners).size().xz().max_element();
        let (sum, count) =
            triangles.fold((0.0, 1.0), |(sum, count), corners| (sum + width(corners).powi(2), count + 1.0));
        Self { side: f32::sqrt(sum / count).max(0.1), all: FxHashMap::default() }
    }

    fn squares<const N: usize>(&self, points: [Vec3; N]) -> impl Iterator<Item = IVec2> + use<N> {
        let Bounds { min, max } = Bounds::around(points).grown(Vec3::splat(WELD));
        let [low, high] = [min, max].map(|corner| (corner.xz() / self.side).floor().as_ivec2());
        (low.x..=high.x).flat_map(move |x| (low.y..=high.y).map(move |z| IVec2::new(x, z)))
    }

    fn add<const N: usize>(&mut self, index: usize, points: [Vec3; N]) {
        self.squares(points).for_each(|square| self.all.entry(square).or_default().push(index));
    }

    fn near<const N: usize>(&self, points: [Vec3; N]) -> impl Iterator<Item = usize> {
        self.squares(points).filter_map(|square| self.all.get(&square)).flatten().copied()
    }
}

struct Welded {
    points: Vec<Vec3>,
    faces: Vec<[usize; 3]>,
    buckets: Buckets,
}

impl Welded {
    fn new(triangles: &[Triangle], origin: Vec3, step: f32) -> Self {
        let buckets = Buckets::for_mesh(triangles.iter().map(|triangle| triangle.corners));
        let mut mesh = Self { points: Vec::new(), faces: Vec::new(), buckets };
        let mut edges = FxHashSet::default();
        for triangle in triangles {
            let [a, b, c] = triangle.corners.map(|corner| mesh.weld(corner - origin, step));
            // Exporters disagree on winding, and a navmesh has no undersides.
            let area = turn([a, b, c].map(|corner| mesh.points[corner]));
            let face = if area < 0.0 { [a, c, b] } else { [a, b, c] };
            if area.abs() > 1e-5 && !sides(face).iter().any(|side| edges.contains(side)) {
                edges.extend(sides(face));
                mesh.faces.push(face);
            }
        }
        mesh
    }

    fn weld(&mut self, point: Vec3, step: f32) -> usize {
        let same = |&other: &usize| {
            self.points[other].xz().distance(point.xz()) <= WELD
                && (self.points[other].y - point.y).abs() <= step.max(WELD)
        };
        let known = self.buckets.near([point]).find(same);
        known.unwrap_or_else(|| {
            self.buckets.add(self.points.len(), [point]);
            self.points.push(point);
            self.points.len() - 1
        })
    }

    fn corners(&self, face: usize) -> [Vec3; 3] {
        self.faces[face].map(|corner| self.points[corner])
    }

    /// Splits each open edge at the vertices of other open edges that lie on it.
    fn close_junctions(&mut self, step: f32) {
        let edges: FxHashSet<[usize; 2]> = self.faces.iter().flat_map(|&face| sides(face)).collect();
        let mut open: FxHashSet<[usize; 2]> =
            edges.iter().copied().filter(|&[a, b]| !edges.contains(&[b, a])).collect();
        let on_outline: FxHashSet<usize> = open.iter().map(|&[a, _]| a).collect();
        let mut waiting = std::mem::take(&mut self.faces);
        while let Some(face) = waiting.pop() {
            let junction = |[a, b, c]: [usize; 3]| {
                let [from, to, third] = [a, b, c].map(|corner| self.points[corner]);
                let lies_on = |&other: &usize| {
                    let point = self.points[other];
                    let nearest: Vec2 = Segment(from.xz(), to.xz()).nearest(point.xz());
                    let height = from.lerp(to, nearest.distance(from.xz()) / to.xz().distance(from.xz())).y;
                    let between = [from, to].iter().all(|end| end.xz().distance(nearest) > WELD);
                    let sound = turn([from, point, third]).min(turn([point, to, third])) > 0.0;
                    between
                        && sound
                        && nearest.distance(point.xz()) <= WELD
                        && (height - point.y).abs() <= step.max(WELD)
                };
                let near = open.contains(&[a, b]).then(|| self.buckets.near([from, to]))?;
                near.filter(|other| on_outline.contains(other)).find(lies_on).map(|middle| [a, middle, b, c])
            };
            let [a, b, c] = face;
            match [[a, b, c], [b, c, a], [c, a, b]].into_iter().find_map(junction) {
                Some([a, middle, b, c]) => {
                    open.extend([[a, middle], [middle, b]]);
                    waiting.extend([[a, middle, c], [middle, b, c]]);
                }
                None => self.faces.push(face),
            }
        }
    }

    /// For each face, the first face of all that are joined to it by edges.
    fn pieces(&self) -> Vec<usize> {
        let owners =
            self.faces.iter().enumerate().flat_map(|(index, &face)| sides(face).map(|side| (side, index)));
        let owners: FxHashMap<[usize; 2], usize> = owners.collect();
        let mut pieces = vec![usize::MAX; self.faces.len()];
        for first in 0..pieces.len() {
            let mut stack = vec![first];
            while let Some(face) = stack.pop() {
                if pieces[face] == usize::MAX {
                    pieces[face] = first;
                    stack.extend(sides(self.faces[face]).iter().filter_map(|&[a, b]| owners.get(&[b, a])));
                }
            }
        }
        pieces
    }

    fn simplified(&self, faces: &[usize]) -> mesh::Mesh {
        let mut buckets = Buckets::for_mesh(faces.iter().map(|&face| self.corners(face)));
        faces.iter().for_each(|&face| buckets.add(face, self.corners(face)));
        let vertices = self.points.iter().copied().map(Vertex::new).collect();
        let faces = faces.iter().map(|&face| Face::new(self.faces[face].map(Into::into), 0, 0.0)).collect();
        simplify(mesh::Mesh { vertices, faces }, |point| {
            let nearest = buckets.near([point]).map(|face| distance(self.corners(face), point));
            nearest.reduce(f32::min).unwrap_or(f32::INFINITY)
        })
    }
}

fn sides([a, b, c]: [usize; 3]) -> [[usize; 2]; 3] {
    [[a, b], [b, c], [c, a]]
}
