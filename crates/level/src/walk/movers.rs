//! Doors, lifts and trains as a few fixed poses each, and the gates that they make.

use std::ops::Range;

use glam::Vec3;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::{
    Kind, Level, Thing, Trip,
    field::{FIXED, Part, Pose},
};

/// Lifts and trains can be left between stops, at poses this many metres apart.
const POSE_SPACING: f32 = 2.0;
const MOST_POSES_BETWEEN_STOPS: f32 = 12.0;

/// One mover at one place.
#[derive(Debug, Clone, Copy)]
pub struct Placing {
    pub thing: usize,
    pub offset: Vec3,
    /// Whether it halts here, or only passes.
    pub halts: bool,
}

/// The poses of all movers. Those of one mover are together, in the order of its way.
#[derive(Default)]
pub struct Poses {
    pub all: Vec<Placing>,
    of_thing: Vec<Range<usize>>,
    /// Movers that nothing can move or remove, and so are plain geometry.
    fixed: Vec<usize>,
}

impl Poses {
    pub fn new(things: &[Thing]) -> Self {
        let mut poses = Self::default();
        for (index, thing) in things.iter().enumerate() {
            let first = poses.all.len();
            if thing.kind.is_mover() {
                let way = way(index, thing);
                let removable =
                    thing.trip == Trip::Shot || things.iter().any(|other| thing.answers(&other.kills));
                if (way.len() > 1 || removable) && first + way.len() < usize::from(FIXED) {
                    poses.all.extend(way);
                } else {
                    poses.fixed.push(index);
                }
            }
            poses.of_thing.push(first..poses.all.len());
        }
        poses
    }

    pub fn of(&self, thing: usize) -> Range<usize> {
        self.of_thing[thing].clone()
    }

    pub fn mover(&self, pose: Pose) -> Option<usize> {
        self.all.get(usize::from(pose)).map(|placing| placing.thing)
    }

    /// All that is solid: what never moves, and then a copy of each mover at each pose.
    pub fn parts<'a>(&self, level: &'a Level) -> Vec<Part<'a>> {
        let part = |thing: usize, offset: Vec3, pose: Pose| Part {
            triangles: &level.things[thing].triangles,
            offset,
            pose,
        };
        let first_stop = |thing: usize| level.things[thing].stops.first().copied().unwrap_or_default();
        let mut parts = vec![Part { triangles: &level.triangles, offset: Vec3::ZERO, pose: FIXED }];
        parts.extend(self.fixed.iter().map(|&thing| part(thing, first_stop(thing), FIXED)));
        parts.extend(
            self.all.iter().zip(0..).map(|(placing, pose)| part(placing.thing, placing.offset, pose)),
        );
        parts
    }
}

fn way(index: usize, thing: &Thing) -> Vec<Placing> {
    let mut way = Vec::new();
    for (i, &offset) in thing.stops.iter().enumerate() {
        way.push(Placing { thing: index, offset, halts: true });
        let loops = thing.kind == Kind::Train && thing.wait.is_some() && thing.stops.len() > 2;
        let next = thing.stops.get(i + 1).or(thing.stops.first().filter(|_| loops));
        if let Some(&next) = next.filter(|_| matches!(thing.kind, Kind::Lift | Kind::Train)) {
            let parts = (offset.distance(next) / POSE_SPACING).ceil().min(MOST_POSES_BETWEEN_STOPS);
            let between = (1..parts as u32).map(|part| offset.lerp(next, part as f32 / parts));
            way.extend(between.map(|offset| Placing { thing: index, offset, halts: false }));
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
