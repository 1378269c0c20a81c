//! Mends crumbs where the level has changed, and leaves the rest as they are.
//!
//! The crumbs by the change are taken up, and the links that pass it are tried again. The crumbs round the hole are
//! then queued, so that spreading fills it.

use glam::Vec3;

use super::{Crumbs, ball::Ball, trajectory::Trajectory};
use crate::world::{Bounds, World};

impl Crumbs {
    /// Takes up the crumbs near a box in which a fixed surface has come or gone. Follow it with
    /// [`spread`](Self::spread), which lays them again. The indices of crumbs change, and crawlers notice that.
    ///
    /// The hole is filled from its rim. In case the change left none, [`sow`](Self::sow) again at each crawler. A crumb
    /// that was placed by hand stays so long as it fits, and [`place`](Self::place) renews its links.
    pub fn mend(&mut self, changed: Bounds, world: &dyn World) {
        let ball = self.ball(world);
        let region = changed.grown(Vec3::splat(ball.reach));
        let mut is_lost = vec![false; self.all.len()];
        for index in 0..self.all.len() as u32 {
            let crumb = &self.all[index as usize];
            let position = crumb.position;
            let distance = changed.nearest(position).distance(position);
            if distance < ball.reach {
                is_lost[index as usize] = !crumb.is_by_hand || !fits(position, ball);
            } else if distance < ball.reach + self.span() {
                self.queue_first(index);
            } else if distance < self.crawler.leap.longest() {
                self.queue_for_leaps(index);
            }
        }
        self.cut(|way, needs_grip| {
            way.bounds().overlaps(&region)
                && (!way.is_clear(-ball.skin(), ball) || needs_grip && !ball.is_held(way.from, way.to))
        });
        self.remove(&is_lost);
    }

    /// Tries every crumb and link against a level, and takes up those that no longer fit it. It is for crumbs that were
    /// baked from an older level, and costs far less than laying them. Follow it with [`spread`](Self::spread).
    pub fn mend_everywhere(&mut self, world: &dyn World) {
        let ball = self.ball(world);
        let is_lost: Vec<bool> = self.all.iter().map(|crumb| !fits(crumb.position, ball)).collect();
        let has_cut = self.cut(|way, _| !way.is_clear(-ball.skin(), ball));
        // Crawlers keep their ways over crumbs that were all still good.
        if has_cut || is_lost.contains(&true) {
            self.remove(&is_lost);
        }
    }

    /// Cuts the links and leaps that are broken, and queues their ends. The test is told whether the way is one on
    /// which a crawler must keep a grip. False if none was broken.
    fn cut(&mut self, is_broken: impl Fn(Trajectory, bool) -> bool) -> bool {
        let mut broken = Vec::new();
        for (from, crumb) in (0..).zip(&self.all) {
            for &to in crumb.links.iter().filter(|&&to| to > from) {
                let needs_grip = !crumb.is_by_hand && !self.all[to as usize].is_by_hand;
                if is_broken(Trajectory::straight(crumb.position, self.at(to)), needs_grip) {
                    broken.push([from, to]);
                }
            }
            for &leap in crumb.leaps.iter().filter(|leap| leap.to > from) {
                if is_broken(self.trajectory(from, leap), false) {
                    broken.push([from, leap.to]);
                }
            }
        }
        for &[from, to] in &broken {
            for (end, other) in [(from, to), (to, from)] {
                self.all[end as usize].links.retain(|&link| link != other);
                self.all[end as usize].leaps.retain(|leap| leap.to != other);
                self.queue_first(end);
            }
        }
        !broken.is_empty()
    }

    /// Removes crumbs, and queues their neighbours. The last crumbs move into the gaps, so that nearly all keep their
    /// indices, and a crawler still knows which it has eaten.
    fn remove(&mut self, is_lost: &[bool]) {
        for index in 0..self.all.len() {
            let crumb = &self.all[index];
            if crumb.links().chain(crumb.leaps()).any(|other| is_lost[other]) {
                self.queue_first(index as u32);
            }
        }
        let mut old_indices: Vec<usize> = (0..self.all.len()).collect();
        for index in (0..self.all.len()).rev().filter(|&index| is_lost[index]) {
            self.all.swap_remove(index);
            old_indices.swap_remove(index);
        }
        let mut new_indices = vec![None; is_lost.len()];
        for (new, old) in (0_u32..).zip(old_indices) {
            new_indices[old] = Some(new);
        }
        // Gives an index its new value, and says whether its crumb is still there.
        let renumber = |index: &mut u32| match new_indices[*index as usize] {
            Some(new) => {
                *index = new;
                true
            }
            None => false,
        };
        for crumb in &mut self.all {
            crumb.links.retain_mut(renumber);
            crumb.leaps.retain_mut(|leap| renumber(&mut leap.to));
        }
        self.spread_queue.retain_mut(renumber);
        self.leap_queue.retain_mut(renumber);
        self.rebuild_lookups();
        self.edition = self.edition.wrapping_add(1);
    }

    /// Has a crumb spread from before all others, so that a hole is filled at once even in a level that is half laid.
    fn queue_first(&mut self, index: u32) {
        let crumb = &mut self.all[index as usize];
        if !crumb.is_by_hand && !crumb.awaits_spread {
            crumb.awaits_spread = true;
            self.spread_queue.push_front(index);
        }
    }
}

/// Whether the ball has room at a place, and something to grip.
fn fits(position: Vec3, ball: Ball) -> bool {
    ball.nearest(position, ball.reach).is_some_and(|hit| hit.distance >= ball.radius - ball.skin())
}
