//! How much of the size that a spell asks for a thing gets, and what that moves.

use glam::Vec3;

use super::{Contact, make_room};
use crate::world::{Bounds, SurfaceId};

/// The most things that growth moves, with the one that grows. Any more stand firm.
const MOST_MOVED: usize = 12;
/// The powers of the growth that is asked for which are tried, in order.
const TRIES: [f32; 4] = [1.0, 0.5, 0.25, 0.1];
/// Metres that anything may be moved, and the share of the thing's gain in size that it may be moved besides.
const SLACK: f32 = 0.005;
const SLACK_OF_GAIN: f32 = 1.2;

/// A change of size.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Growth {
    /// The point that stays where it is: the middle of the thing's underside.
    pub pivot: Vec3,
    /// The factor on its size.
    pub factor: f32,
    /// The most metres that anything may be moved to make room. Contacts are sought within this.
    pub reach: f32,
}

impl Growth {
    /// The most of a factor that there is room for. `has_room` finds a [`Crowd`]'s contacts, and asks it.
    pub fn largest(bounds: Bounds, wanted: f32, mut has_room: impl FnMut(&Self) -> bool) -> Option<Self> {
        let pivot = bounds.min.midpoint(bounds.max).with_y(bounds.min.y);
        for power in TRIES {
            let factor = wanted.powf(power);
            let gain = (factor - 1.0) * bounds.min.distance(bounds.max);
            let growth = Self { pivot, factor, reach: SLACK + gain * SLACK_OF_GAIN };
            if wanted < 1.0 || has_room(&growth) {
                return Some(growth);
            }
        }
        None
    }

    /// Where a point of the thing goes.
    pub fn carry(&self, point: Vec3) -> Vec3 {
        self.pivot + (point - self.pivot) * self.factor
    }
}

/// What growth would move: the thing first, and then the loose things that it pushes, and those that they push.
#[derive(Debug, Clone, Default)]
pub struct Crowd {
    members: Vec<SurfaceId>,
    contacts: Vec<Contact>,
    moves: Vec<Vec3>,
}

impl Crowd {
    /// Begins again with only the thing that grows.
    pub fn begin(&mut self, thing: SurfaceId) {
        self.members.clear();
        self.contacts.clear();
        self.moves.clear();
        self.members.push(thing);
    }

    /// The member with an index. Find each one's contacts in turn, until there is none.
    pub fn member(&self, index: usize) -> Option<SurfaceId> {
        self.members.get(index).copied()
    }

    /// Whether a member's contacts with another thing have been found already, or it is that thing.
    pub fn has_met(&self, member: usize, other: SurfaceId) -> bool {
        self.members.iter().take(member + 1).any(|&earlier| earlier == other)
    }

    /// Adds a contact of a member's. The normal points towards the member, and a gap is a negative depth.
    pub fn touch(&mut self, member: usize, other: SurfaceId, is_loose: bool, normal: Vec3, depth: f32) {
        let mut index = self.members.iter().position(|&known| known == other);
        if index.is_none() && is_loose && self.members.len() < MOST_MOVED {
            index = Some(self.members.len());
            self.members.push(other);
        }
        self.contacts.push(Contact { body: member, other: index, normal, depth });
    }

    /// Whether its members can move apart.
    pub fn has_room(&mut self, growth: &Growth) -> bool {
        self.moves.resize(self.members.len(), Vec3::ZERO);
        make_room(&self.contacts, growth.reach, &mut self.moves)
    }

    /// How far each member moves.
    pub fn moves(&self) -> impl Iterator<Item = (SurfaceId, Vec3)> {
        self.members.iter().copied().zip(self.moves.iter().copied()).filter(|(_, moved)| *moved != Vec3::ZERO)
    }
}
