//! Lays crumbs over all that a crawler can get to.
//!
//! From each crumb a ball is rolled a short way in eight directions, touching the surface. A rolling ball
//! goes up every wall, round every edge and into every hole that it fits, so the crumbs spread through gaps
//! that a grid or a scatter would miss, and never reach the inside of a wall. Where a ball stops, it leaves
//! a crumb unless one is there already.

use std::f32::consts::TAU;

use glam::{Quat, Vec3};

use super::{
    CrawlerConfig, CrumbConfig, Crumbs,
    ball::{ABYSS, Ball},
};
use crate::{
    directions::direction,
    world::{Hit, World},
};

const ROLLS: usize = 8;
/// The farthest that a ball rolls between two looks at the world, in radii.
const STRIDE: f32 = 0.75;
/// Crumbs that are this many links apart need no shortcut.
const FEW_LINKS: u32 = 3;

/// A place that might become a crumb.
#[derive(Clone, Copy)]
pub(super) struct Spot {
    pub position: Vec3,
    pub hit: Hit,
}

impl Crumbs {
    /// Lays them all at once, from a point on the floor or in the air.
    pub fn lay(config: &CrumbConfig, crawler: &CrawlerConfig, start: Vec3, world: &dyn World) -> Self {
        let mut crumbs = Self::new(config, crawler);
        crumbs.sow(start, world);
        crumbs.spread(usize::MAX, world);
        crumbs
    }

    /// Gives [`spread`](Self::spread) somewhere to begin: where a crawler that is let go at a point would
    /// come to rest. False if there is no such place.
    pub fn sow(&mut self, point: Vec3, world: &dyn World) -> bool {
        let ball = self.ball(world);
        let rest =
            |centre| ball.settle(centre).or_else(|| ball.settle(ball.advance(centre, Vec3::NEG_Y * ABYSS)));
        let Some((position, hit)) = ball.place(point).and_then(rest) else { return false };
        if self.cover(Spot { position, hit }, ball).is_none() {
            self.join(Spot { position, hit }, ball);
        }
        true
    }

    /// Lays more around at most so many crumbs, nearest to the start first, and then the leaps from them. True once
    /// there are no more to lay.
    pub fn spread(&mut self, count: usize, world: &dyn World) -> bool {
        let ball = self.ball(world);
        let mut trail = Vec::new();
        for _ in 0..count {
            if self.is_laid() {
                break;
            }
            if let Some(index) = self.spread_queue.pop_front() {
                self.all[index as usize].awaits_spread = false;
                self.spread_from(index, ball, &mut trail);
                self.queue_for_leaps(index);
            } else if let Some(index) = self.leap_queue.pop_front() {
                self.all[index as usize].awaits_leaps = false;
                self.leap_from(index, ball);
            }
        }
        self.is_laid()
    }

    /// Whether there are no more to lay.
    pub fn is_laid(&self) -> bool {
        self.spread_queue.is_empty() && self.leap_queue.is_empty()
            || self.all.len() >= self.config.most as usize
    }

    fn spread_from(&mut self, index: u32, ball: Ball, trail: &mut Vec<Vec3>) {
        let origin = self.at(index);
        let Some(hit) = ball.nearest(origin, ball.reach) else { return };
        let (tangent, mut is_flat) = (hit.normal.any_orthonormal_vector(), true);
        for roll in 0..ROLLS {
            // Each crumb turns its rolls by a different angle, or all would share the same blind spots.
            let angle = (roll as f32 + (index as f32 * 0.618_034).fract()) * TAU / ROLLS as f32;
            let way = Quat::from_axis_angle(hit.normal, angle) * tangent;
            let was_flat = self.roll(hit, way, ball, trail);
            self.follow(index, trail, ball);
            if !was_flat && let Some(way_in) = self.plumb(hit, way, ball, trail) {
                self.thread(index, &way_in, ball);
            }
            is_flat &= was_flat;
        }
        self.all[index as usize].is_at_edge = !is_flat;
        // In a tight passage it goes straight on as well, since a ball that rolls out of one leaves no room to turn.
        if let Some(&last) =
            self.all[index as usize].links.first().filter(|_| hit.distance < ball.height * 0.9)
        {
            let mut at = origin;
            let on = [0; 4].map(|_| {
                at = ball.nose(at, at + (origin - self.at(last)).normalize_or_zero() * self.spacing() / 4.0);
                at
            });
            let is_out = |at: &Vec3| ball.nearest(*at, ball.height).is_none();
            self.thread(index, &on[..=on.iter().position(is_out).unwrap_or(3)], ball);
        }
        // Across gaps: to the roof of a low room, and from an edge to the next thing.
        let turn = Quat::from_rotation_y(index as f32);
        let across = (0..if is_flat { 0 } else { 12 }).map(|i| turn * direction(i, 12));
        for way in across.filter(|way| way.dot(hit.normal) > -0.4).chain([hit.normal]) {
            let end = ball.advance(origin, way * self.spacing());
            let spot = ball.settle(end).map(|(position, hit)| Spot { position, hit });
            if let Some(spot) = spot.filter(|spot| spot.hit.normal.dot(hit.normal) < 0.9 || !is_flat)
                && let Some(cover) = self.need(index, spot, ball)
                && ball.leads(origin, spot.position)
            {
                self.lay_chain(index, &[spot], cover, ball);
            }
        }
    }

    /// Fills a trail with the centres of a ball that rolls away from a contact. True if it never turned.
    fn roll(&self, from: Hit, mut way: Vec3, ball: Ball, trail: &mut Vec<Vec3>) -> bool {
        let touch = ball.radius + 2.0 * ball.skin();
        let (mut centre, mut normal) = (from.point + from.normal * touch, from.normal);
        let (mut left, mut is_flat) = (self.spacing(), true);
        trail.clear();
        trail.push(centre);
        let stride = self.spacing() / (self.config.spacing / STRIDE).ceil();
        while left > stride / 2.0 && trail.len() < 24 {
            let mut next = centre + way * stride;
            let Some(mut hit) = ball.nearest(next, touch + stride) else { break };
            let met = hit.normal;
            // Onto the nearest surface, and then out of any other that it is in.
            for _ in 0..5 {
                if (hit.distance - touch).abs() < ball.skin() {
                    break;
                }
                next = hit.point + hit.normal * touch;
                hit = ball.nearest(next, touch + ball.skin()).unwrap_or(Hit { distance: touch, ..hit });
            }
            if hit.distance < touch - ball.skin() || next.distance(centre) > 2.0 * stride {
                return false;
            }
            let turns = met.dot(normal) < 0.95;
            way = (Quat::from_rotation_arc(normal, met) * way).reject_from_normalized(met).normalize_or(way);
            // Turning counts for less, so that it gets well past an edge.
            left -= if turns { stride / 2.0 } else { stride };
            (centre, normal, is_flat) = (next, met, is_flat && !turns);
            trail.push(centre);
        }
        is_flat
    }

    /// Where a trail first dips, pushes the ball straight in: the rim of a tight hole then guides it to the
    /// middle, which a rolling ball would pass by. Gives the way into such a hole.
    fn plumb(&self, from: Hit, way: Vec3, ball: Ball, trail: &[Vec3]) -> Option<[Vec3; 3]> {
        let height = |centre: Vec3| (centre - from.point).dot(from.normal);
        let dip = trail.iter().position(|&centre| height(centre) < ball.radius - ball.skin())?;
        let start = trail[dip] + way * ball.radius / 4.0 + from.normal * (ball.height - height(trail[dip]));
        if ball.nearest(start, ball.radius).is_some() {
            return None;
        }
        let (mut at, mut rims) = (start, 0);
        for _ in 0..12 {
            let Some(hit) = ball.cast(at, -from.normal * (height(at) + ball.radius).max(0.0)) else { break };
            let aside = hit.normal.reject_from_normalized(from.normal);
            if aside.length() < 0.05 {
                return None;
            }
            // Far enough aside to clear this part of the rim.
            (at, rims) = (
                ball.advance(
                    at,
                    aside.normalize() * (ball.radius * (1.0 - aside.length()) + 3.0 * ball.skin()),
                ),
                rims + 1,
            );
        }
        let end = ball.advance(at, -from.normal * (height(at) + self.spacing() / 2.0));
        let is_tight = || ball.settle(end).is_some_and(|(_, hit)| ball.is_tight(&hit));
        (rims > 0 && height(end) < 0.0 && is_tight()).then_some([start, at, end])
    }

    /// Lays crumbs at as few of some points as lead to the last, exactly where they are.
    fn thread(&mut self, from: u32, points: &[Vec3], ball: Ball) {
        let spot = |&position: &Vec3| Some(Spot { position, hit: ball.nearest(position, ball.reach / 1.5)? });
        let Some(cover) = points.last().and_then(spot).and_then(|end| self.need(from, end, ball)) else {
            return;
        };
        let (mut chain, mut at, mut rest) = (Vec::new(), self.at(from), points);
        while !rest.is_empty() {
            let leads = rest.iter().rposition(|&to| ball.leads(at, to));
            let Some((i, next)) = leads.and_then(|i| Some((i, spot(&rest[i])?))) else { return };
            (at, rest) = (next.position, &rest[i + 1..]);
            chain.push(next);
        }
        self.lay_chain(from, &chain, cover, ball);
    }

    /// Lays a crumb at the end of a trail if one is needed, and others along it to lead round its bends.
    fn follow(&mut self, from: u32, trail: &[Vec3], ball: Ball) {
        let lift = |centre: &Vec3| ball.settle(*centre).map(|(position, hit)| Spot { position, hit });
        let Some(end) = trail.last().and_then(lift) else { return };
        let Some(cover) = self.need(from, end, ball) else { return };
        let (mut chain, mut at, mut rest) = (Vec::new(), self.at(from), &trail[..trail.len() - 1]);
        while !ball.leads(at, end.position) {
            let mut spots = rest.iter().enumerate().rev().filter_map(|(i, centre)| Some((i, lift(centre)?)));
            let Some((i, spot)) = spots.find(|(_, spot)| ball.leads(at, spot.position)) else {
                return;
            };
            (at, rest) = (spot.position, &rest[i + 1..]);
            chain.push(spot);
        }
        chain.push(end);
        self.lay_chain(from, &chain, cover, ball);
    }

    /// None if a way from a crumb to a spot would add nothing. Otherwise the crumb that is there already, if any.
    fn need(&self, from: u32, spot: Spot, ball: Ball) -> Option<Option<u32>> {
        if !self.is_in_bounds(spot.position) {
            return None;
        }
        match self.cover(spot, ball) {
            Some(other) => (!self.is_linked(from, other, FEW_LINKS)).then_some(Some(other)),
            None => self.may_lie_at(spot, ball).then_some(None),
        }
    }

    fn is_in_bounds(&self, point: Vec3) -> bool {
        let [min, max] = self.config.bounds;
        point.clamp(min.min(max), max) == point
    }

    /// Whether a spot is in bounds, and is not on the underside of the world.
    pub(super) fn may_lie_at(&self, spot: Spot, ball: Ball) -> bool {
        let is_underside = spot.hit.normal.y < -0.3;
        self.is_in_bounds(spot.position)
            && (!is_underside || ball.cast_of(0.0, spot.position, Vec3::NEG_Y * ABYSS).is_some())
    }

    /// The nearest crumb that stands for a spot.
    pub(super) fn cover(&self, spot: Spot, ball: Ball) -> Option<u32> {
        let range = self.spacing() * if ball.is_tight(&spot.hit) { 0.45 } else { 0.8 };
        let mut passed = -1.0;
        loop {
            let near = self
                .within(spot.position, range)
                .map(|index| (self.at(index).distance(spot.position), index));
            let (distance, index) = near.filter(|near| near.0 > passed).min_by(|a, b| a.0.total_cmp(&b.0))?;
            if ball.passes(spot.position, self.at(index)) {
                return Some(index);
            }
            passed = distance;
        }
    }

    fn is_linked(&self, from: u32, to: u32, hops: u32) -> bool {
        let links = &self.all[from as usize].links;
        from == to
            || links.contains(&to)
            || hops > 1 && links.iter().any(|&link| self.is_linked(link, to, hops - 1))
    }

    fn lay_chain(&mut self, mut from: u32, chain: &[Spot], cover: Option<u32>, ball: Ball) {
        for (i, &spot) in chain.iter().enumerate() {
            let leads = |to: &u32| ball.leads(self.at(from), self.at(*to));
            if let Some(cover) = cover.filter(|_| i + 1 == chain.len()).filter(leads) {
                return self.link(from, cover);
            }
            let index = self.join(spot, ball);
            self.link(from, index);
            from = index;
        }
        if let Some(cover) = cover {
            self.link(from, cover);
        }
    }

    /// Adds a crumb, linked to all that it leads to, and queues it to be spread from.
    pub(super) fn join(&mut self, Spot { position, hit }: Spot, ball: Ball) -> u32 {
        let leads = |other: &u32| ball.leads(position, self.at(*other));
        let others: Vec<u32> = self.within(position, self.span()).filter(leads).collect();
        let index = self.add(position, hit.normal, ball);
        for other in others {
            self.link(index, other);
        }
        self.all[index as usize].awaits_spread = true;
        self.spread_queue.push_back(index);
        index
    }
}
