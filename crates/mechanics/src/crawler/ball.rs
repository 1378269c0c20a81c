//! What the body, the crumbs and the route all ask of the world about a ball.

use std::f32::consts::PI;

use glam::Vec3;

use super::CrawlerConfig;
use crate::world::{Capsule, Filter, Hit, Purpose, World};

/// The share of its reach within which a way must keep to surfaces.
const HELD: f32 = 0.77;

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

    /// Whether it has something well within reach all the way between two places.
    pub fn is_held(&self, from: Vec3, to: Vec3) -> bool {
        let parts = (from.distance(to) / (self.reach / 2.0)).ceil();
        (1..parts as u32).all(|i| self.nearest(from.lerp(to, i as f32 / parts), self.reach * HELD).is_some())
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

    /// Where the centre goes for a point that is in the air, on a floor or against a wall.
    pub fn place(&self, point: Vec3) -> Option<Vec3> {
        let is_on_floor = |hit: Hit| hit.normal.y.abs() > 0.5 || hit.distance < self.skin();
        let floor = self.nearest(point, self.radius / 3.0).filter(|hit| is_on_floor(*hit));
        let lifted =
            floor.map_or(point, |floor| point.with_y(floor.point.y.max(point.y) + self.radius / 2.0));
        if self.nearest(lifted, self.reach).is_none() {
            return Some(lifted);
        }
        let around = (1..=5).flat_map(|ring| (0..32).map(move |i| direction(i, 32) * ring as f32 * 0.6));
        let mut tries = std::iter::once(Vec3::ZERO).chain(around).map(|offset| offset * self.radius);
        tries.find_map(|offset| {
            let (centre, _) = self.settle(lifted + offset)?;
            self.cast_of(0.0, lifted, centre - lifted).is_none().then_some(centre)
        })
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

/// One of some directions that are spread evenly over a sphere.
pub fn direction(index: usize, count: usize) -> Vec3 {
    let y = 1.0 - (2 * index + 1) as f32 / count as f32;
    let (sin, cos) = (index as f32 * PI * (3.0 - 5_f32.sqrt())).sin_cos();
    let ring = (1.0 - y * y).sqrt();
    Vec3::new(cos * ring, y, sin * ring)
}
