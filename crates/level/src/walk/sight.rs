//! Where a thing can be shot from.

use glam::{IVec2, Vec3};
use parry3d::{
    partitioning::{Bvh, TraversalAction},
    query::{Ray, RayCast},
    shape::Triangle,
};

use super::{
    movers::{InTheWay, Poses},
    spots::ambush,
};
use crate::{
    Bounds, Kind, Level, Thing,
    field::{FIXED, Field, NodeId, Part, Pose},
    tree::{Passage, tree},
};

/// How far the player shoots, in metres.
const RANGE: f32 = 32.0;
/// Metres between the places that a shot is tried from.
const SPACING: f32 = 1.0;
/// The most triangles in a leaf of the tree, each of which touches the last.
const LEAF: usize = 6;

pub struct Sight<'a> {
    level: &'a Level,
    field: &'a Field,
    triangles: Vec<Triangle>,
    /// The first triangle of each leaf, and the end of the last.
    leaves: Vec<usize>,
    tree: Bvh,
    movers: Vec<(&'a Thing, Bounds)>,
}

impl<'a> Sight<'a> {
    pub fn new(level: &'a Level, field: &'a Field, poses: &Poses) -> Self {
        let fixed = poses.parts(level).into_iter().filter(|part| part.pose == FIXED);
        // What cannot be seen, such as a clip brush, does not stop a shot.
        let visible = fixed.flat_map(Part::placed).filter(|triangle| triangle.colour.is_some());
        let triangles = Vec::from_iter(visible.map(|own| Triangle::from(own.corners)));
        let touch =
            |a: &Triangle, b: &Triangle| a.vertices().iter().any(|corner| b.vertices().contains(corner));
        let mut leaves = vec![0];
        let boxes = triangles.chunk_by(touch).flat_map(|run| run.chunks(LEAF)).map(|leaf| {
            leaves.push(leaves[leaves.len() - 1] + leaf.len());
            Bounds::around(leaf.iter().flat_map(|triangle| *triangle.vertices()))
        });
        let tree = tree(boxes);
        let movers = poses.all.iter().map(|placing| {
            let mover = &level.things[placing.thing];
            (mover, mover.bounds().moved(placing.offset))
        });
        Self { level, field, triangles, leaves, tree, movers: movers.collect() }
    }

    /// The nodes that a thing is seen from, each with the poses of movers that would hide it.
    pub fn of(&self, thing: &Thing) -> Vec<(NodeId, InTheWay)> {
        let field = self.field;
        let target = match ambush(&self.level.things, thing) {
            Some((_, arrival)) => thing.volume.bounds().moved(arrival - thing.position),
            None if thing.kind == Kind::Monster => thing.volume.bounds(),
            None => thing.bounds().moved(thing.stops.first().copied().unwrap_or_default()),
        };
        let (centre, skin) = (target.centre(), target.grown(Vec3::splat(0.02)));
        let mut blockers = [None; 4];
        let sees = |id: NodeId| {
            let eye = field.feet(id) + Vec3::Y * field.walker.height * 0.85;
            let mut shot = (eye.distance(centre) <= RANGE).then(|| Shot::new(eye, centre))?;
            shot.end = shot.entry(skin.min, skin.max)?;
            // What hid it from the last few places most often hides it from this one.
            if blockers.iter().flatten().any(|triangle| shot.hits(triangle)) {
                return None;
            }
            if let Some(blocker) = self.blocker(&shot) {
                blockers.rotate_right(1);
                blockers[0] = Some(blocker);
                return None;
            }
            let hides = |(_, (mover, bounds)): &(usize, &(&Thing, Bounds))| {
                shot.entry(bounds.min, bounds.max).is_some() && mover.position != thing.position
            };
            Some((id, self.movers.iter().enumerate().filter(hides).map(|(pose, _)| pose as Pose).collect()))
        };
        let stride = (SPACING / field.grid.cell).ceil() as i32;
        let [first, last] = [centre - RANGE, centre + RANGE]
            .map(|corner| field.grid.cell_at(corner).div_euclid(IVec2::splat(stride)));
        let cells =
            (first.y..=last.y).flat_map(|z| (first.x..=last.x).map(move |x| IVec2::new(x, z) * stride));
        cells.flat_map(|cell| field.column(cell)).filter(|&id| field.is_safe(id)).filter_map(sees).collect()
    }

    /// Any triangle that stops a shot.
    fn blocker(&self, shot: &Shot) -> Option<Triangle> {
        let mut found = None;
        self.tree.traverse(|node| {
            if shot.entry(node.mins(), node.maxs()).is_none() {
                return TraversalAction::Prune;
            }
            let leaf = node
                .leaf_data()
                .map_or(0..0, |leaf| self.leaves[leaf as usize]..self.leaves[leaf as usize + 1]);
            found = self.triangles[leaf].iter().copied().find(|own| shot.hits(own));
            if found.is_some() { TraversalAction::EarlyExit } else { TraversalAction::Continue }
        });
        found
    }
}

struct Shot {
    ray: Ray,
    passage: Passage,
    /// The share of the way to its aim at which it ends.
    end: f32,
}

impl Shot {
    fn new(eye: Vec3, aim: Vec3) -> Self {
        Self {
            ray: Ray::new(eye, aim - eye),
            passage: Passage::new(Bounds { min: eye, max: eye }, aim - eye),
            end: 1.0,
        }
    }

    /// The share of the way at which it enters a box.
    fn entry(&self, min: Vec3, max: Vec3) -> Option<f32> {
        self.passage.entry(min, max, self.end)
    }

    fn hits(&self, triangle: &Triangle) -> bool {
        triangle.intersects_local_ray(&self.ray, self.end)
    }
}
