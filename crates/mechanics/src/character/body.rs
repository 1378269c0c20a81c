//! A capsule that is swept through the world: it slides, settles on floors, and is pushed out of things.
//!
//! What is cast is thinner than the character by a skin, and is kept that far from every surface. So a
//! sweep along a floor touches nothing, and the seams between its tiles are never met.

use glam::Vec3;

use super::CharacterConfig;
use crate::world::{Capsule, Filter, Hit, Purpose, World};

/// Metres that the swept capsule is kept from every surface. A thinner skin snags on seams, and a thicker one shows.
pub const SKIN: f32 = 0.01;
/// Below this sine, a surface is met at a graze, and the skin is kept by pushing out instead.
pub const GRAZE: f32 = 0.1;
/// The most surfaces that one slide follows. A corner of a floor and two walls takes three, and a curve a few more.
const MOST_SLIDES: usize = 5;
/// The most times in one step that the body is pushed out of something.
const MOST_PUSHES: usize = 6;
/// Metres of travel that are not worth a cast.
const LEAST_TRAVEL: f32 = 1e-5;
/// Two normals whose dot product is over this are of one surface.
const SAME_SURFACE: f32 = 0.999;
/// The share of its length by which a slide leaves its surface, so that rounding does not meet that surface again.
const PARTING: f32 = 2e-3;
/// The share of the skin that may be lost before the body is pushed out.
const SKIN_SLACK: f32 = 0.2;
/// A standing body is pushed aside, and not along the normal, when the normal's level part is longer than this.
const LEAST_ASIDE: f32 = 0.2;
/// Metres that a bank may move the body aside as it settles. From higher up the bank, it takes its time to slide.
const MOST_SHIFT: f32 = 0.04;

#[derive(Clone, Copy)]
pub struct Body<'a> {
    pub world: &'a dyn World,
    pub config: &'a CharacterConfig,
    pub feet: Vec3,
    pub height: f32,
}

/// What a sweep ran into.
#[derive(Default, Clone, Copy)]
pub struct Blocks {
    /// The last two surfaces that were not floor, the later one first.
    pub hits: [Option<Hit>; 2],
}

/// What a body may come to rest on.
#[derive(Clone, Copy)]
pub enum Footing {
    /// Only a floor.
    Floor,
    /// Also the edge or the face of a step, whose tread is no higher in the world than this.
    StepsUpTo(f32),
}

/// What a body was pushed out of.
pub struct Overlaps {
    /// The thing that was deepest in it.
    pub first: Option<Hit>,
    /// What is still in it.
    pub left: Option<Hit>,
}

impl Body<'_> {
    fn capsule(&self) -> Capsule {
        Capsule {
            radius: self.config.radius - SKIN,
            ..Capsule::upright(self.feet, self.config.radius, self.height)
        }
    }

    pub fn is_floor(&self, normal: Vec3) -> bool {
        self.config.is_floor(normal)
    }

    /// How far it can go towards `reach`, and what stops it.
    pub fn free(&self, direction: Vec3, reach: f32, filter: Filter) -> (f32, Option<Hit>) {
        let Some(hit) = self.world.cast(self.capsule(), direction, reach + SKIN / GRAZE, filter) else {
            return (reach, None);
        };
        let free = hit.distance - SKIN / (-direction.dot(hit.normal)).max(GRAZE);
        if free < reach { (free.max(0.0), Some(hit)) } else { (reach, None) }
    }

    /// Moves as far as it can, along whatever is in the way. Slopes that are too steep never lift it.
    pub fn slide(&mut self, wish: Vec3, filter: Filter) -> Blocks {
        let mut blocks = Blocks::default();
        let mut travel = wish;
        let mut last_normal: Option<Vec3> = None;
        for _ in 0..MOST_SLIDES {
            let (direction, length) = travel.normalize_and_length();
            if length < LEAST_TRAVEL {
                break;
            }
            let (free, hit) = self.free(direction, length, filter);
            self.feet += direction * free;
            travel -= direction * free;
            let Some(hit) = hit else { break };

            let mut normal = hit.normal;
            if self.is_floor(normal) {
                travel.y -= travel.dot(normal) / normal.y;
            } else {
                blocks.hits = [Some(hit), blocks.hits[0]];
                normal = wall_normal(normal, travel.with_y(travel.y.min(wish.y)));
                travel = travel.reject_from_normalized(normal);
            }
            if let Some(last) = last_normal
                && travel.dot(last) < 0.0
                && last.dot(normal) < SAME_SURFACE
            {
                travel = self.along_crease(travel, [last, normal], wish.y.max(0.0));
            }
            last_normal = Some(normal);
            if travel.dot(wish) <= 0.0 {
                break;
            }
            travel += hit.normal * travel.length() * PARTING;
        }
        blocks
    }

    /// The part of a travel that goes along the line where two surfaces meet.
    /// Where that line is too steep to walk up, the travel rises by no more than `most_rise`.
    fn along_crease(&self, travel: Vec3, [first, second]: [Vec3; 2], most_rise: f32) -> Vec3 {
        let crease = first.cross(second).normalize_or(Vec3::Y);
        let along = travel.project_onto_normalized(crease);
        let is_too_steep =
            !self.is_floor(first) && !self.is_floor(second) && crease.y.abs() > self.config.slope.sin();
        if is_too_steep && along.y > most_rise { along * (most_rise / along.y) } else { along }
    }

    /// Goes down onto a footing within `depth`, and returns it.
    pub fn settle(&mut self, depth: f32, footing: Footing) -> Option<Hit> {
        let (free, hit) = self.free(Vec3::NEG_Y, depth, Purpose::Moving.into());
        let hit = hit?;
        let support = match footing {
            _ if self.is_floor(hit.normal) => Some(hit),
            Footing::StepsUpTo(highest) => self.step_underfoot(&hit, highest),
            Footing::Floor => None,
        };
        if support.is_some() {
            self.feet.y -= free;
            return support;
        }
        // A bank beside the floor is met first, and must not hide it.
        let heel = Capsule::upright(self.feet + Vec3::Y * SKIN, self.config.radius / 2.0, 0.0);
        let floor = self.world.cast(heel, Vec3::NEG_Y, depth + SKIN, Purpose::Moving.into())?;
        if !self.is_floor(floor.normal) || !self.has_room_for_a_foot(floor.point, inward(&hit)) {
            return None;
        }
        let mut lowered = *self;
        lowered.slide(Vec3::NEG_Y * (floor.distance - SKIN).max(0.0), Purpose::Moving.into());
        if (lowered.feet - self.feet).with_y(0.0).length() > MOST_SHIFT {
            return None;
        }
        *self = lowered;
        Some(floor)
    }

    /// Whether banks hold it up between them, so that it would not slide down if it were left alone.
    pub fn is_wedged(&self) -> bool {
        /// Metres that it is let fall to find out.
        const TRIAL_FALL: f32 = 0.05;
        /// Keeps a bank that is only just too steep from counting.
        const MARGIN: f32 = 0.8;
        /// The share of the fall under which it has not moved at all.
        const STUCK: f32 = 0.02;
        let mut fallen = *self;
        fallen.slide(Vec3::NEG_Y * TRIAL_FALL, Purpose::Moving.into());
        // A slope lets a fall go on by the square of its sine.
        let share = (self.feet.y - fallen.feet.y) / TRIAL_FALL;
        share < (MARGIN * self.config.slope.sin().powi(2)).max(STUCK)
    }

    /// Gets out of whatever has moved into it, and never through something else to do so.
    pub fn push_out(&mut self, is_grounded: bool) -> Overlaps {
        let first = self.deepest();
        let mut left = first;
        for _ in 0..MOST_PUSHES {
            let Some(hit) = left else { break };
            let aside = hit.normal.with_y(0.0);
            let way = if self.is_floor(hit.normal) {
                Vec3::Y
            } else if is_grounded && aside.length() > LEAST_ASIDE {
                // Pushed down or steeply up, it would sink or hop.
                aside.normalize()
            } else {
                hit.normal
            };
            self.slide(way * (SKIN - hit.distance) / way.dot(hit.normal), Purpose::Moving.but(hit.surface));
            left = self.deepest();
        }
        Overlaps { first, left }
    }

    fn deepest(&self) -> Option<Hit> {
        self.world.nearest(self.capsule(), SKIN * (1.0 - SKIN_SLACK), Purpose::Moving.into())
    }
}

/// The level direction into a surface.
pub fn inward(hit: &Hit) -> Vec3 {
    -hit.normal.with_y(0.0).normalize_or_zero()
}

/// The normal to slide along: a level one where the true one would turn a push into a climb.
pub fn wall_normal(normal: Vec3, travel: Vec3) -> Vec3 {
    let climbs = travel.reject_from_normalized(normal).y > travel.y.max(0.0);
    let dives = travel.y == 0.0 && normal.y < 0.0;
    if climbs || dives { normal.with_y(0.0).normalize_or(normal) } else { normal }
}
