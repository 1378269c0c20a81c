//! What the body, the crumbs and the route all ask of the world about a ball.

use glam::Vec3;

use super::CrawlerConfig;
use crate::{
    directions::direction,
    world::{Capsule, Filter, Hit, Purpose, World},
};

/// The share of its reach within which a way must keep to surfaces.
const HELD: f32 = 0.85;
/// Metres below an underside within which there must be something, or it is the outside of the world.
pub const ABYSS: f32 = 500.0;

/// A crawler's sizes, and the surfaces that count.
#[derive(Clone, Copy)]
pub struct Ball<'a> {
    pub world: &'a dyn World,
    pub filter: Filter,
    pub radius: f32,
    pub height: f32,
    pub reach: f32,
}

impl<'a> Ball<'a> {
    pub fn new(config: &CrawlerConfig, world: &'a dyn World, purpose: Purpose) -> Self {
        Self {
            world,
            filter: purpose.into(),
            radius: config.radius,
            height: config.height,
            reach: config.reach,
        }
    }

    /// The gap that it keeps from what it slides along.
    pub fn skin(&self) -> f32 {
        self.radius / 80.0
    }

    /// The nearest surface, with its distance from the centre.
    pub fn nearest(&self, centre: Vec3, within: f32) -> Option<Hit> {
        self.world.nearest(Capsule::ball(centre, 0.0), within, self.filter)
    }

    pub fn cast(&self, from: Vec3, travel: Vec3) -> Option<Hit> {
        self.cast_of(self.radius, from, travel)
    }

    pub fn cast_of(&self, radius: f32, from: Vec3, travel: Vec3) -> Option<Hit> {
        let (direction, length) = travel.normalize_and_length();
        (length > 0.0)
            .then(|| self.world.cast(Capsule::ball(from, radius), direction, length, self.filter))?
    }

    /// Where it stops on its way.
    pub fn advance(&self, from: Vec3, travel: Vec3) -> Vec3 {
        let hit = self.cast(from, travel);
        from + hit.map_or(travel, |hit| travel.clamp_length_max((hit.distance - self.skin()).max(0.0)))
    }

    /// Whether it can go straight from one place to another.
    pub fn passes(&self, from: Vec3, to: Vec3) -> bool {
        self.cast(from, to - from).is_none()
    }

    /// Whether it has something well within reach all the way from a place at its height to another.
    pub fn is_held(&self, from: Vec3, to: Vec3) -> bool {
        let (way, length) = (to - from).normalize_and_length();
        let most = self.reach * HELD;
        // The gap grows no faster than the ball moves, so it may skip ahead by all the slack that it has.
        let mut along = most - self.height;
        while along < length {
            let Some(hit) = self.nearest(from + way * along, most) else { return false };
            along += (most - hit.distance).max(self.reach / 16.0);
        }
        true
    }

    /// Whether it can crawl straight from one place to another: nothing is in the way, and it has a grip throughout.
    pub fn leads(&self, from: Vec3, to: Vec3) -> bool {
        self.passes(from, to) && self.is_held(from, to)
    }

    /// Whether nothing lies between the centre and a point, which may be on a surface or a little sunk in one.
    pub fn has_line_to(&self, centre: Vec3, point: Vec3) -> bool {
        let is_clear = |to: Vec3| self.cast_of(0.0, centre, to - centre).is_none();
        // A point that is buried in a step is meant to be on it. One under a thin floor has a room below it.
        let is_by_a_floor = || {
            let below = self.cast_of(0.0, point, Vec3::NEG_Y * 2.0 * self.radius);
            below.is_some_and(|hit| hit.distance > self.skin())
        };
        is_clear(self.off_surface(point)) || is_clear(point + Vec3::Y * self.radius / 2.0) && is_by_a_floor()
    }

    /// Whether a surface that can be seen is near enough to a centre for it to seem to stand there.
    pub fn is_by_something_visible(&self, centre: Vec3) -> bool {
        let seeing = Self { filter: Purpose::Seeing.into(), ..*self };
        seeing.nearest(centre, self.height + self.radius).is_some()
    }

    /// Whether what is nearest to its centre leaves it no room to ride at its height.
    pub fn is_tight(&self, nearest: &Hit) -> bool {
        nearest.distance < self.height - 4.0 * self.skin()
    }

    /// Backs away from surfaces until it rides at its height, or is midway between two. Gives its place and
    /// what is nearest there, unless it does not fit or has nothing in reach.
    pub fn settle(&self, mut centre: Vec3) -> Option<(Vec3, Hit)> {
        let mut hit = self.nearest(centre, self.reach)?;
        if hit.distance > self.height {
            centre = hit.point + hit.normal * self.height;
            return Some((centre, Hit { distance: self.height, ..hit }));
        }
        let mut share = 1.0;
        for _ in 0..6 {
            if hit.distance > self.height - 4.0 * self.skin() {
                break;
            }
            // No farther than the nearest surface is, so that it cannot step through another.
            let stride = ((self.height - hit.distance) * share).min(hit.distance.max(self.skin()) * 1.5);
            let tried = centre + hit.normal * stride;
            let Some(next) = self.nearest(tried, self.reach) else { break };
            if next.distance > hit.distance - self.skin() / 8.0 {
                (centre, hit) = (tried, next);
            } else {
                share /= 2.0;
            }
        }
        (hit.distance >= self.radius).then_some((centre, hit))
    }

    /// A point that is on a surface, or a little sunk in one, is moved out in front of it.
    fn off_surface(&self, point: Vec3) -> Vec3 {
        let Some(near) = self.nearest(point, self.radius * 0.8) else { return point };
        let out = self.radius / 2.0;
        if near.distance < 0.0 || self.is_on_a_solid_ceiling(&near) {
            return near.point + near.normal * out;
        }
        let through = |way: Vec3| {
            let hit = self.cast_of(0.0, point - way * self.skin(), way * self.radius);
            hit.filter(|hit| hit.is_behind).map(|hit| hit.point + way * out)
        };
        // A floor that is wound the wrong way is no ceiling: that has a solid over it, and a room under it.
        let is_over_a_room = |under: &Vec3| {
            let look = |way: f32| {
                self.cast_of(0.0, *under + Vec3::Y * (out + way * self.skin()), Vec3::Y * way * ABYSS)
            };
            look(1.0).is_some_and(|hit| hit.is_behind)
                && look(-1.0).is_some_and(|hit| hit.distance > 2.0 * self.radius && !hit.is_behind)
        };
        let ceiling = || through(Vec3::NEG_Y).filter(is_over_a_room);
        through(Vec3::Y).or_else(ceiling).unwrap_or(match near.normal.y.abs() > 0.5 {
            _ if near.distance > self.radius / 3.0 => point,
            true if near.normal.y < 0.0
                && is_over_a_room(&(near.point - Vec3::Y * out))
                && !near.is_behind =>
            {
                point
            }
            true => point.with_y(near.point.y.max(point.y) + out),
            false => {
                near.point
                    + near.normal * if near.is_behind && near.distance < self.skin() { -out } else { out }
            }
        })
    }

    /// Whether a point's nearest surface is right by it, and is the underside of a solid. A solid has no back faces to
    /// tell a ceiling from a floor by, but it has an inside.
    fn is_on_a_solid_ceiling(&self, near: &Hit) -> bool {
        let is_under_it = near.normal.y < -0.5 && near.distance <= self.radius / 3.0;
        is_under_it
            && self
                .nearest(near.point - near.normal * self.skin(), self.skin())
                .is_some_and(|hit| hit.distance < 0.0)
    }

    /// Where the centre goes for a point that is in the air, or on any surface.
    pub fn place(&self, point: Vec3) -> Option<Vec3> {
        let lifted = self.off_surface(point);
        if self.nearest(lifted, self.reach).is_none() {
            return Some(lifted);
        }
        let fitting = |rings: u32| {
            let around =
                (1..=rings).flat_map(|ring| (0..32).map(move |i| direction(i, 32) * ring as f32 * 0.6));
            std::iter::once(Vec3::ZERO)
                .chain(around)
                .filter_map(|offset| self.settle(lifted + offset * self.radius))
        };
        let is_in_sight = |(centre, _): &(Vec3, Hit)| self.cast_of(0.0, lifted, centre - lifted).is_none();
        // Below the point and behind a surface is most likely inside a solid. Some levels are inside out, though.
        let is_outside = |(_, hit): &(Vec3, Hit)| !hit.is_behind;
        let best = fitting(0).find(|spot| is_in_sight(spot) && spot.1.distance > self.height * 0.9);
        let best = best
            .or_else(|| fitting(5).filter(|spot| is_outside(spot) || spot.0.y > lifted.y).find(is_in_sight));
        Some(best.or_else(|| fitting(8).find(|spot| is_outside(spot) && spot.0.y > point.y))?.0)
    }

    /// As near to a point as it gets from a place, sliding along what is in the way.
    pub fn nose(&self, from: Vec3, point: Vec3) -> Vec3 {
        let slid = (0..3).scan(from, |at, _| {
            let hit = self.cast(*at, point - *at);
            *at = self.advance(*at, point - *at);
            *at = self.advance(*at, (point - *at).reject_from_normalized(hit?.normal));
            Some(*at)
        });
        let all = slid.filter(|&at| self.passes(from, at)).chain([self.advance(from, point - from)]);
        all.min_by(|a, b| a.distance(point).total_cmp(&b.distance(point))).unwrap_or(from)
    }

    /// The best place from which to get at a point. What has nothing in reach is got at from the nearest
    /// surface within `range`.
    pub fn approach(&self, point: Vec3, range: f32) -> Vec3 {
        let centre = self.place(point).unwrap_or(point);
        if self.nearest(centre, self.reach * HELD).is_some() {
            return centre;
        }
        let surface = self.nearest(centre, range);
        surface
            .and_then(|hit| self.settle(hit.point + hit.normal * self.height))
            .map_or(centre, |(centre, _)| centre)
    }
}
