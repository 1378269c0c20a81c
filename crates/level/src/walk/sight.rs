//! Where a thing can be shot from, and whether a solid lies between it and a hand.

use glam::{IVec2, Vec3};
use parry3d::{
    partitioning::{Bvh, TraversalAction},
    query::{Ray, RayCast},
    shape::Triangle,
};
use setpiece::logic::{Logic, Outlook};

use super::movers::{InTheWay, Poses};
use crate::{
    Bounds, Kind, Level, Walker,
    field::{FIXED, Field, NodeId, Part, Pose},
    tree::{Passage, tree},
};

/// The share of the player's height at which their eyes are.
const EYE_LEVEL: f32 = 0.85;
/// How far the player shoots, in metres.
const RANGE: f32 = 32.0;
/// Metres between the places that a shot is tried from.
const SPACING: f32 = 1.0;
/// The most triangles in a leaf of the tree, each of which touches the last.
const LEAF: usize = 6;

/// Metres by which a shot stops short of its target's box, so that a wall which is flush with it does not hide it.
const FLUSH: f32 = 0.02;

pub struct Sight<'a> {
    logic: &'a Logic,
    poses: &'a Poses,
    /// The fixed ones that can be seen.
    triangles: Vec<Triangle>,
    /// The first triangle of each leaf, and the end of the last.
    leaves: Vec<usize>,
    tree: Bvh,
    /// Over the boxes of the poses.
    pose_tree: Bvh,
}

impl<'a> Sight<'a> {
    pub fn new(level: &Level, logic: &'a Logic, poses: &'a Poses) -> Self {
        let is_needed = logic.things().iter().any(|thing| thing.kind.is_set_off_by_players());
        let fixed = poses.parts(level).into_iter().filter(|part| is_needed && part.pose == FIXED);
        // What cannot be seen, such as a clip brush, does not stop a shot.
        let visible = fixed.flat_map(Part::placed).filter(|triangle| triangle.colour.is_some());
        let triangles = Vec::from_iter(visible.map(|triangle| Triangle::from(triangle.corners)));
        let touch =
            |a: &Triangle, b: &Triangle| a.vertices().iter().any(|corner| b.vertices().contains(corner));
        let mut leaves = vec![0];
        let boxes = triangles.chunk_by(touch).flat_map(|run| run.chunks(LEAF)).map(|leaf| {
            leaves.push(leaves[leaves.len() - 1] + leaf.len());
            Bounds::around(leaf.iter().flat_map(|triangle| *triangle.vertices()))
        });
        let fixed_tree = tree(boxes);
        let pose_tree = tree(poses.all.iter().map(|placing| placing.bounds));
        Self { logic, poses, triangles, leaves, tree: fixed_tree, pose_tree }
    }

    /// The poses of movers that would lie between a body and a thing that has been carried by some offset.
    /// None when something fixed does.
    pub fn reaches(&self, thing: usize, offset: Vec3, body: &Bounds) -> Option<InTheWay> {
        let mut fewest: Option<InTheWay> = None;
        for [hand, goal] in self.logic.lines_of_reach(thing, offset, body) {
            if hand == goal {
                return Some(InTheWay::new());
            }
            let shot = Shot::new(hand, goal);
            if self.blocker(&shot).is_some() {
                continue;
            }
            let hiders = self.hiders(&shot, Some(thing));
            if hiders.is_empty() {
                return Some(hiders);
            }
            if fewest.as_ref().is_none_or(|fewest| hiders.len() < fewest.len()) {
                fewest = Some(hiders);
            }
        }
        fewest
    }

    /// The nodes that a thing is seen from by a player of some height, each with the poses of movers that would hide it.
    pub fn shots_at(
        &self,
        index: usize,
        offset: Vec3,
        field: &Field,
        height: f32,
    ) -> Vec<(NodeId, InTheWay)> {
        let thing = &self.logic.things()[index];
        let target = match self.logic.ambush_arrival(index) {
            Some(arrival) => thing.bounds().moved(arrival - thing.position),
            None => Bounds::around(
                thing.bounds().corners().map(|corner| thing.placement_at(0).transform_point(corner) + offset),
            ),
        };
        let (centre, skin) = (target.centre(), target.grown(Vec3::splat(FLUSH)));
        let mut blockers = [None; 4];
        let sees = |id: NodeId| {
            let node = field.node(id);
            let eye = field.feet(id) + Vec3::Y * height.min(node.ceiling - node.y) * EYE_LEVEL;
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
            Some((id, self.hiders(&shot, Some(index))))
        };
        let stride = (SPACING / field.grid.cell).ceil() as i32;
        let [first, last] = [centre - RANGE, centre + RANGE]
            .map(|corner| field.grid.cell_at(corner).div_euclid(IVec2::splat(stride)));
        let cells =
            (first.y..=last.y).flat_map(|z| (first.x..=last.x).map(move |x| IVec2::new(x, z) * stride));
        cells.flat_map(|cell| field.column(cell)).filter(|&id| field.is_safe(id)).filter_map(sees).collect()
    }

    /// Whether nothing that can be seen lies between an eye and a point. A door is open once it has been set off, and
    /// a lift or a train that works hides only what it would hide wherever it is.
    pub fn is_clear(&self, eye: Vec3, aim: Vec3, outlook: &Outlook) -> bool {
        let shot = Shot::new(eye, aim);
        if self.blocker(&shot).is_some() {
            return false;
        }
        let hiders = self.hiders(&shot, None);
        let hides = |pose: usize| hiders.contains(&(pose as Pose));
        for &pose in &hiders {
            let mover = self.poses.all[usize::from(pose)].thing;
            let mut poses = self.poses.of(mover);
            let is_in_the_way = match self.logic.things()[mover].kind {
                _ if outlook.gone[mover] => false,
                Kind::Door if outlook.done[mover] => poses.next_back().is_some_and(hides),
                Kind::Lift | Kind::Train if outlook.works[mover] => poses.all(hides),
                _ => hides(self.poses.at_stop(mover, outlook.rests_at[mover])),
            };
            if is_in_the_way {
                return false;
            }
        }
        true
    }

    /// The poses of other movers than a thing that would stop a shot at it.
    fn hiders(&self, shot: &Shot, thing: Option<usize>) -> InTheWay {
        let mut hiders = InTheWay::new();
        for pose in self.pose_tree.leaves(|node| shot.entry(node.mins(), node.maxs()).is_some()) {
            let placing = &self.poses.all[pose as usize];
            let mut visible = placing.triangles.iter().filter(|triangle| triangle.colour.is_some());
            if thing.is_none_or(|thing| !self.logic.is_part_of(placing.thing, thing))
                && visible.any(|triangle| shot.hits(&triangle.moved(placing.offset).corners.into()))
            {
                hiders.push(pose as Pose);
            }
        }
        hiders
    }

    /// Any fixed triangle that stops a shot.
    fn blocker(&self, shot: &Shot) -> Option<Triangle> {
        let mut found = None;
        self.tree.traverse(|node| {
            if shot.entry(node.mins(), node.maxs()).is_none() {
                return TraversalAction::Prune;
            }
            let leaf = node
                .leaf_data()
                .map_or(0..0, |leaf| self.leaves[leaf as usize]..self.leaves[leaf as usize + 1]);
            found = self.triangles[leaf].iter().copied().find(|triangle| shot.hits(triangle));
            if found.is_some() { TraversalAction::EarlyExit } else { TraversalAction::Continue }
        });
        found
    }
}

impl Walker {
    /// Where its eyes are when it stands somewhere.
    pub(crate) fn eye(&self, feet: Vec3) -> Vec3 {
        feet + Vec3::Y * self.height * EYE_LEVEL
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
