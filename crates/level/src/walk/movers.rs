//! Doors, lifts and trains as a few fixed poses each, and the gates that they make.

use std::{ops::Range, sync::Arc};

use glam::Vec3;
use rustc_hash::FxHashMap;
use setpiece::logic::Logic;
use smallvec::SmallVec;

use crate::{
    Bounds, Kind, Level, Thing, Triangle, Walker,
    field::{FIXED, Part, Pose},
};

/// Lifts and trains can be left between stops, at poses this many metres apart.
const POSE_SPACING: f32 = 2.0;
const MOST_POSES_BETWEEN_STOPS: f32 = 64.0;

/// One mover at one place. A deadly hazard has one too, with no triangles, so that it bars the way as a door does.
#[derive(Debug, Clone)]
pub struct Placing {
    pub thing: usize,
    pub triangles: Arc<[Triangle]>,
    /// Of the triangles. Those of a turning door are already where they belong.
    pub offset: Vec3,
    /// The box around them, where they are.
    pub bounds: Bounds,
    /// The stop that this is. None where the mover only passes.
    pub stop: Option<u16>,
}

/// The poses of all movers. Those of one mover are together, in the order of its way.
#[derive(Default)]
pub struct Poses {
    pub all: Vec<Placing>,
    of_thing: Vec<Range<usize>>,
    /// Solid things that nothing moves far or removes, and so are plain geometry.
    fixed: Vec<Placing>,
    /// The poses of the deadly hazards.
    pub hazards: Vec<Pose>,
    /// Where a limit has left something out.
    pub warnings: Vec<String>,
}

impl Poses {
    pub fn new(logic: &Logic, walker: &Walker) -> Self {
        let mut poses = Self::default();
        let mut is_full = false;
        for (index, thing) in logic.things().iter().enumerate() {
            let first = poses.all.len();
            if thing.kind.is_solid() {
                let mut way = way(index, thing);
                let travel = way[0].offset.distance(way[way.len() - 1].offset);
                if thing.kind == Kind::Button && travel <= walker.step {
                    way.truncate(1);
                }
                let moves = way.len() > 1 || logic.is_removable(index);
                is_full |= moves && first + way.len() >= usize::from(FIXED);
                if moves && !is_full {
                    poses.all.extend(way);
                } else {
                    poses.fixed.push(way.swap_remove(0));
                }
            } else if thing.kind == Kind::Hazard && thing.is_deadly() && first < usize::from(FIXED) {
                let bounds = thing.volume.bounds();
                let triangles = Arc::default();
                poses.all.push(Placing {
                    thing: index,
                    triangles,
                    offset: Vec3::ZERO,
                    bounds,
                    stop: Some(0),
                });
                poses.hazards.push(first as Pose);
            }
            poses.of_thing.push(first..poses.all.len());
            if poses.all[first..]
                .windows(2)
                .any(|pair| pair[0].offset.distance(pair[1].offset) > 2.0 * POSE_SPACING)
                && thing.kind != Kind::Door
            {
                let name = &thing.name;
                poses.warnings.push(format!(
                    "`{name}` goes so far between two stops that places to step off it may be missed"
                ));
            }
        }
        if is_full {
            poses
                .warnings
                .push("there are too many movers to follow, so the last are taken to stand still".into());
        }
        poses
    }

    pub fn of(&self, thing: usize) -> Range<usize> {
        self.of_thing[thing].clone()
    }

    /// The pose of a mover that stands at one of its stops.
    pub fn at_stop(&self, thing: usize, stop: u16) -> usize {
        let poses = self.of(thing);
        poses.clone().find(|&pose| self.all[pose].stop == Some(stop)).unwrap_or(poses.start)
    }

    pub fn mover(&self, pose: Pose) -> Option<usize> {
        self.all.get(usize::from(pose)).map(|placing| placing.thing)
    }

    /// Whether a mover goes straight from one of its poses to another.
    pub fn leads(&self, thing: &Thing, from: usize, to: usize) -> bool {
        let mover = self.all[from].thing;
        match thing.kind {
            Kind::Train if from + 1 == self.of(mover).end => {
                thing.loops_to.is_some_and(|stop| to == self.at_stop(mover, stop as u16) && to != from)
            }
            Kind::Train => to == from + 1,
            _ => to == from + 1 || (to + 1 == from && (thing.kind == Kind::Lift || thing.repeats())),
        }
    }

    /// All that is solid: what never moves, and then a copy of each mover at each pose.
    pub fn parts<'a>(&'a self, level: &'a Level) -> Vec<Part<'a>> {
        let part =
            |placing: &'a Placing, pose| Part { triangles: &placing.triangles, offset: placing.offset, pose };
        let mut parts = vec![Part { triangles: &level.triangles, offset: Vec3::ZERO, pose: FIXED }];
        parts.extend(self.fixed.iter().map(|placing| part(placing, FIXED)));
        parts.extend(self.all.iter().zip(0..).map(|(placing, pose)| part(placing, pose)));
        parts
    }
}

fn way(index: usize, thing: &Thing) -> Vec<Placing> {
    let extent = thing.bounds();
    let placing = |from: usize, to: usize, share: f32| {
        let placement = thing.placement_between(from, to, share);
        let stop = (share == 0.0).then_some(from as u16);
        if thing.hinge.is_none() {
            let offset = placement.position;
            return Placing {
                thing: index,
                triangles: thing.triangles.clone(),
                offset,
                bounds: extent.moved(offset),
                stop,
            };
        }
        let triangles: Arc<[Triangle]> = thing.triangles_at(placement).collect();
        let bounds = Bounds::around(triangles.iter().flat_map(|triangle| triangle.corners));
        Placing { thing: index, triangles, offset: Vec3::ZERO, bounds, stop }
    };
    let mut way = Vec::new();
    for stop in 0..=thing.last_stop() {
        way.push(placing(stop, stop, 0.0));
        let next = if stop < thing.last_stop() { Some(stop + 1) } else { thing.loops_to };
        if let Some(next) = next.filter(|_| matches!(thing.kind, Kind::Lift | Kind::Train)) {
            let metres = thing.placement_at(stop).position.distance(thing.placement_at(next).position);
            let parts = (metres / POSE_SPACING).ceil().min(MOST_POSES_BETWEEN_STOPS);
            way.extend((1..parts as u32).map(|part| placing(stop, next, part as f32 / parts)));
        }
    }
    way
}

/// Poses that are in the way, in any order. There are seldom more than a few.
pub type InTheWay = SmallVec<[Pose; 8]>;
/// A set of poses that are in the way. It is open when each of their movers can be elsewhere.
pub type Gate = u32;
/// The gate with nothing in the way.
pub const OPEN: Gate = 0;

/// Every distinct gate of a level.
#[derive(Default)]
pub struct Gates {
    lists: Vec<InTheWay>,
    known: FxHashMap<InTheWay, Gate>,
}

impl Gates {
    pub fn add(&mut self, mut poses: InTheWay) -> Gate {
        if poses.is_empty() {
            return OPEN;
        }
        poses.sort_unstable();
        poses.dedup();
        *self.known.entry(poses).or_insert_with_key(|poses| {
            self.lists.push(poses.clone());
            self.lists.len() as Gate
        })
    }

    /// Sorted, so that the poses of one mover are together.
    pub fn poses(&self, gate: Gate) -> &[Pose] {
        if gate == OPEN { &[] } else { &self.lists[gate as usize - 1] }
    }
}
