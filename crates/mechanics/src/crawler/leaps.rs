//! Lays leaps between crumbs.
//!
//! This runs once the crumbs have spread as far as crawling takes them. From each crumb it looks out into the air for
//! a surface. A surface with no crumbs gets one, from which they spread again. One that has crumbs gets a leap only if
//! that saves a long way round.

use std::{cmp::Reverse, collections::BinaryHeap};

use glam::{Quat, Vec3};
use rustc_hash::FxHashSet;

use super::{Crumbs, ball::Ball, crumbs::Leap, lay::Spot, trajectory::Trajectory};
use crate::directions::direction;

/// Directions over the whole sphere that are looked in from a crumb at an edge. About half point into its surface.
const LOOKS: usize = 16;
/// A look is made if the cosine between it and the crumb's normal is more than this. It is a little below zero,
/// so that a lower ledge is found from the top of a higher one.
const LOWEST_LOOK: f32 = -0.2;
/// A look goes out this share of the range, and finds the nearest surface within the second share from there.
const LOOK_OUT: f32 = 0.65;
const LOOK_AROUND: f32 = 0.5;
/// A leap is laid if crawling would be more than this many times as far, counting what a leap costs.
const DETOUR: f32 = 1.8;
/// The most crumbs that are looked at to find how far crawling would be. It bounds the cost of a long range.
const DETOUR_CRUMBS: usize = 600;

impl Crumbs {
    pub(super) fn leap_from(&mut self, index: u32, ball: Ball) {
        if self.is_on_nothing(index) {
            return;
        }
        let normal = self.all[index as usize].normal;
        self.look_for_leap(index, normal, ball);
        if !self.all[index as usize].is_at_edge {
            return;
        }
        // Each crumb turns its looks by a different angle, or all would share the same blind spots.
        let turn = Quat::from_rotation_y(index as f32);
        for look in 0..LOOKS {
            let way = turn * direction(look, LOOKS);
            if way.dot(normal) > LOWEST_LOOK {
                self.look_for_leap(index, way, ball);
            }
        }
    }

    fn look_for_leap(&mut self, from: u32, way: Vec3, ball: Ball) {
        let range = self.crawler.leap.longest();
        let takeoff = self.at(from);
        let lookout = ball.advance(takeoff, way * range * LOOK_OUT);
        let Some(surface) = ball.nearest(lookout, range * LOOK_AROUND) else { return };
        let Some((position, hit)) = ball.settle(surface.point + surface.normal * ball.height) else { return };
        let spot = Spot { position, hit };
        let known = self.cover(spot, ball).or_else(|| {
            self.within(position, self.span()).find(|&other| ball.leads(position, self.at(other)))
        });
        let landing = known.map_or(position, |other| self.at(other));
        if takeoff.distance(landing) > range {
            return;
        }
        let is_wanted = match known {
            Some(other) => !self.is_on_nothing(other) && self.is_a_long_way(from, other),
            None => {
                self.may_lie_at(spot, ball) && (!self.has_visible || ball.is_by_something_visible(position))
            }
        };
        if !is_wanted {
            return;
        }
        // A crawler takes off from near a crumb, and not from the very point.
        let spare = (ball.radius / 4.0).min((ball.height - ball.radius) / 2.0);
        let Some(arc) = Trajectory::find(takeoff, landing, spare, ball) else { return };
        let to = known.unwrap_or_else(|| self.join(spot, ball));
        self.all[from as usize].leaps.push(Leap { to, lift: arc.lift });
        self.all[to as usize].leaps.push(Leap { to: from, lift: arc.lift });
    }

    /// Whether the links and leaps so far make a long detour between two crumbs. It is a bounded A* search.
    fn is_a_long_way(&self, from: u32, to: u32) -> bool {
        let left = |index: u32| self.at(index).distance(self.at(to));
        let limit = DETOUR * (left(from) + self.leap_cost());
        // The bits of a float that is not negative sort as it does.
        let mut open = BinaryHeap::from([Reverse((left(from).to_bits(), from))]);
        let mut closed = FxHashSet::default();
        while let Some(Reverse((estimate, index))) = open.pop() {
            if index == to || closed.len() >= DETOUR_CRUMBS {
                return false;
            }
            if !closed.insert(index) {
                continue;
            }
            let gone = (f32::from_bits(estimate) - left(index)).max(0.0);
            let crumb = &self.all[index as usize];
            let links = crumb.links.iter().map(|&next| (next, 0.0));
            let leaps = crumb.leaps.iter().map(|leap| (leap.to, self.leap_cost()));
            for (next, extra) in links.chain(leaps) {
                let estimate = gone + extra + crumb.position.distance(self.at(next)) + left(next);
                if estimate <= limit && !closed.contains(&next) {
                    open.push(Reverse((estimate.to_bits(), next)));
                }
            }
        }
        true
    }
}
