//! A capsule that is swept through the world: it slides, climbs steps, and is pushed out of things.
//!
//! What is cast is thinner than the character by a skin, and is kept that far from every surface. So a
//! sweep along a floor touches nothing, and the seams between its tiles are never met.

use glam::Vec3;

use super::CharacterConfig;
use crate::world::{Capsule, Filter, Hit, Purpose, World};

/// Metres.
const SKIN: f32 = 0.01;
/// Below this sine, a surface is met at a graze, and the skin is kept by pushing out instead.
const GRAZE: f32 = 0.1;
/// The least stride inward that gets the capsule's round foot onto a step, in metres.
const FOOTHOLD: f32 = 0.04;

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
    /// The last two surfaces that were not floor.
    pub hits: [Option<Hit>; 2],
}

impl Body<'_> {
    fn capsule(&self) -> Capsule {
        Capsule {
            radius: self.config.radius - SKIN,
            ..Capsule::upright(self.feet, self.config.radius, self.height)
        }
    }

    pub fn is_floor(&self, normal: Vec3) -> bool {
        normal.y >= self.config.slope.cos() - 1e-3
    }

    /// How far it can go towards `reach`, and what stops it.
    pub fn free(&self, direction: Vec3, reach: f32, filter: Filter) -> (f32, Option<Hit>) {
        let hit = self.world.cast(self.capsule(), direction, reach + SKIN / GRAZE, filter);
        let free = hit.map_or(reach, |hit| hit.distance - SKIN / (-direction.dot(hit.normal)).max(GRAZE));
        (free.min(reach).max(0.0), hit.filter(|_| free < reach))
    }

    /// Moves as far as it can, along whatever is in the way. A slope that is too steep never lifts it.
    pub fn slide(&mut self, mut travel: Vec3, filter: Filter) -> Blocks {
        let (mut blocks, mut last, wish) = (Blocks::default(), None::<Vec3>, travel);
        for _ in 0..5 {
            let (direction, length) = travel.normalize_and_length();
            if length < 1e-5 {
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
            if let Some(last) =
                last.replace(normal).filter(|last| travel.dot(*last) < 0.0 && last.dot(normal) < 0.999)
            {
                travel = travel.project_onto_normalized(last.cross(normal).normalize_or(Vec3::Y));
            }
            if travel.dot(wish) <= 0.0 {
                break;
            }
            // A hair away, so that rounding does not meet the same surface again.
            travel += hit.normal * travel.length() * 2e-3;
        }
        blocks
    }

    /// Goes down onto floor within `depth`, and returns it. The edge of a floor counts only `on_edges`.
    pub fn settle(&mut self, depth: f32, on_edges: bool) -> Option<Hit> {
        let (free, hit) = self.free(Vec3::NEG_Y, depth, Purpose::Moving.into());
        let hit = hit?;
        if self.is_floor(hit.normal) || (on_edges && self.is_edge_of_floor(&hit)) {
            self.feet.y -= free;
            return Some(hit);
        }
        // A bank beside the floor is met first, and must not hide it.
        let heel = Capsule::upright(self.feet + Vec3::Y * SKIN, self.config.radius / 2.0, 0.0);
        let floor = self.world.cast(heel, Vec3::NEG_Y, depth + SKIN, Purpose::Moving.into());
        let floor = floor.filter(|floor| self.is_floor(floor.normal))?;
        self.slide(Vec3::NEG_Y * (floor.distance - SKIN).max(0.0), Purpose::Moving.into());
        Some(floor)
    }

    fn is_edge_of_floor(&self, hit: &Hit) -> bool {
        let over = hit.point - hit.normal.with_y(0.0).normalize_or_zero() * SKIN + Vec3::Y * 0.05;
        let top = self.world.cast(Capsule::ball(over, 0.0), Vec3::NEG_Y, 0.1, Purpose::Moving.into());
        hit.normal.y > 0.02 && top.is_some_and(|top| top.distance > 0.0 && self.is_floor(top.normal))
    }

    /// Walks a level stride from the floor `ground`, up a step or down one. Returns the new floor.
    pub fn walk(&mut self, stride: Vec3, ground: &Hit) -> (Option<Hit>, Blocks) {
        let (start, length) = (*self, stride.length());
        let cling = self.config.step + length * self.config.slope.tan() + SKIN;
        let blocks = self.slide(stride, Purpose::Moving.into());
        let mut lowered = *self;
        let floor = lowered.settle(cling, true);
        let foothold = |wall: Hit| {
            let inward = (-wall.normal).with_y(0.0).normalize_or_zero();
            let more =
                if self.is_floor(ground.normal) { (FOOTHOLD - stride.dot(inward)).max(0.0) } else { 0.0 };
            (stride.dot(inward) > 0.02 * length).then_some(stride + inward * more)
        };
        let climbed = blocks.hits[1]
            .or(blocks.hits[0])
            .and_then(foothold)
            .and_then(|stride| start.climb(stride, ground));
        match climbed.filter(|(body, ..)| (body.feet - self.feet).dot(stride) > length * 1e-4) {
            Some((body, floor, blocks)) => {
                *self = body;
                (Some(floor), blocks)
            }
            None => {
                floor.inspect(|_| *self = lowered);
                (floor, blocks)
            }
        }
    }

    fn climb(mut self, stride: Vec3, ground: &Hit) -> Option<(Self, Hit, Blocks)> {
        let (low, highest) = (self.feet.y, ground.point.y.max(self.feet.y) + self.config.step + SKIN);
        let (rise, _) = self.free(Vec3::Y, highest - low, Purpose::Moving.into());
        self.feet.y += rise;
        let blocks = self.slide(stride, Purpose::Moving.into());
        let floor = self.settle(self.feet.y - low + SKIN, true)?;
        (floor.point.y <= highest && floor.point.y > low + SKIN).then_some((self, floor, blocks))
    }

    /// Gets out of whatever has moved into it, and never through something else to do so.
    /// Returns the deepest thing that was in it, and what still is.
    pub fn push_out(&mut self, is_grounded: bool) -> [Option<Hit>; 2] {
        let deepest = |body: &Self| body.world.nearest(body.capsule(), SKIN * 0.8, Purpose::Moving.into());
        let first = deepest(self);
        let mut left = first;
        for _ in 0..6 {
            let Some(hit) = left else { break };
            let aside = hit.normal.with_y(0.0);
            let way = match hit.normal {
                normal if self.is_floor(normal) => Vec3::Y,
                // Pushed down or steeply up, it would sink or hop, so it is pushed aside.
                _ if is_grounded && aside.length() > 0.2 => aside.normalize(),
                normal => normal,
            };
            self.slide(way * (SKIN - hit.distance) / way.dot(hit.normal), Purpose::Moving.but(hit.surface));
            left = deepest(self);
        }
        [first, left]
    }
}

/// The normal to slide along: a level one where the true one would turn a push into a climb.
pub fn wall_normal(normal: Vec3, travel: Vec3) -> Vec3 {
    let climbs = travel.reject_from_normalized(normal).y > travel.y.max(0.0);
    let dives = travel.y == 0.0 && normal.y < 0.0;
    if climbs || dives { normal.with_y(0.0).normalize_or(normal) } else { normal }
}
