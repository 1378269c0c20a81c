//! Finds a way through the crumbs, a slice in each step.

use std::{cmp::Reverse, collections::BinaryHeap};

use glam::Vec3;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::{Crumbs, ball::Ball, knowledge::Knowledge};

/// How much farther a way over invisible surfaces seems, and a way through a place that it dreads.
const ON_NOTHING: f32 = 4.0;
const DREADED: f32 = 12.0;
/// Overrating the distance that is left looks at far fewer crumbs, for a way that is little longer.
const HASTE: f32 = 1.3;

/// What a search is for.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum Quest {
    To(Goal),
    Uneaten,
    Safety,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Goal {
    /// What it wants to get at.
    pub point: Vec3,
    /// A place for its centre beside that.
    pub centre: Vec3,
    /// The most crumbs to look at.
    pub effort: u32,
}

impl Goal {
    /// Where to go from a place, and whether that will do. It will if it is the goal's own place, or else is
    /// close to the point with nothing between, for the ball may not fit there.
    pub fn last_leg(&self, from: Vec3, ball: Ball) -> (Vec3, bool) {
        let is_near = from.distance(self.centre) < 16.0 * ball.reach;
        if is_near && ball.leads(from, self.centre) {
            return (self.centre, true);
        }
        let point = self.point + Vec3::Y * ball.radius / 2.0;
        let end = Some(ball.nose(from, from.move_towards(point, 2.0 * ball.reach)));
        let end = end.filter(|&end| ball.is_held(from, end)).unwrap_or(from);
        (end, end.distance(self.point) < 2.2 * ball.radius && ball.cast_of(0.0, end, point - end).is_none())
    }
}

/// How a search ended. With no way, the route leads as near as it can.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Found {
    Way,
    NoWay,
}

/// A* over crumbs. It is not saved: a loaded crawler begins its search again.
#[derive(Debug, Clone, Default)]
pub struct Search {
    quest: Option<Quest>,
    /// The bits of a float that is not negative sort as it does.
    open: BinaryHeap<Reverse<(u32, u32)>>,
    visits: FxHashMap<u32, Visit>,
    /// The distance left from the most promising crumb, and that crumb.
    best: Option<(f32, u32)>,
    looked_at: u32,
}

#[derive(Debug, Clone, Copy)]
struct Visit {
    cost: f32,
    from: Option<u32>,
    is_closed: bool,
}

impl Search {
    pub fn is_running(&self) -> bool {
        self.quest.is_some()
    }

    pub fn stop(&mut self) {
        self.quest = None;
    }

    /// Begins from the crumbs that can be got to from a place.
    pub fn begin(&mut self, quest: Quest, from: Vec3, crumbs: &Crumbs, known: &Knowledge, ball: Ball) {
        self.open.clear();
        self.visits.clear();
        (self.quest, self.best, self.looked_at) = (Some(quest), None, 0);
        // Wedged or far from any, it tries for one that it can only see.
        for (radius, range) in [(ball.radius, crumbs.span()), (0.0, 2.0 * crumbs.span())] {
            for index in crumbs
                .around(from)
                .chain(crumbs.within(from, range).filter(|&index| !crumbs.is_around(index, from)))
            {
                let travel = crumbs.at(index) - from;
                if !known.shuns(index)
                    && ball.cast_of(radius, from, travel).is_none()
                    && (crumbs.all[index as usize].is_by_hand || ball.is_held(from, from + travel))
                {
                    self.offer(index, None, travel.length() * 1.1, crumbs);
                }
            }
            if !self.open.is_empty() {
                break;
            }
        }
    }

    fn left(&self, index: u32, crumbs: &Crumbs) -> f32 {
        if let Some(Quest::To(goal)) = self.quest { crumbs.at(index).distance(goal.centre) } else { 0.0 }
    }

    fn offer(&mut self, index: u32, from: Option<u32>, cost: f32, crumbs: &Crumbs) {
        self.visits.insert(index, Visit { cost, from, is_closed: false });
        self.open.push(Reverse(((cost + HASTE * self.left(index, crumbs)).to_bits(), index)));
    }

    /// Looks at up to so many crumbs. When it ends, it leaves the way in `route`, with the first crumb last.
    pub fn run(
        &mut self,
        count: u32,
        crumbs: &Crumbs,
        known: &Knowledge,
        ball: Ball,
        route: &mut Vec<u32>,
    ) -> Option<Found> {
        let quest = self.quest?;
        let most = if let Quest::To(goal) = quest { goal.effort } else { u32::MAX };
        for _ in 0..count {
            let Some(Reverse((_, index))) = self.open.pop().filter(|_| self.looked_at < most) else {
                return Some(self.end(self.best.map(|(_, index)| index), Found::NoWay, route));
            };
            let Some(visit) = self.visits.get_mut(&index).filter(|visit| !visit.is_closed) else { continue };
            visit.is_closed = true;
            self.looked_at += 1;
            let (cost, at) = (visit.cost, crumbs.at(index));
            let (is_there, left) = match quest {
                Quest::To(goal) if crumbs.is_around(index, goal.centre) && !known.dreads(goal.centre) => {
                    let (end, will_do) = goal.last_leg(at, ball);
                    (will_do, end.distance(goal.point))
                }
                Quest::To(goal) => (false, at.distance(goal.point)),
                Quest::Uneaten => (!known.has_eaten(index) && !crumbs.is_on_nothing(index), 0.0),
                Quest::Safety => (known.safety(at) > crumbs.spacing(), -known.safety(at)),
            };
            if is_there {
                return Some(self.end(Some(index), Found::Way, route));
            }
            if self.best.is_none_or(|(least, _)| left < least) {
                self.best = Some((left, index));
            }
            let is_doubted = known.doubts(at, crumbs);
            for &next in &crumbs.all[index as usize].links {
                let to = crumbs.at(next);
                let toll = match known.dreads(to) {
                    true if quest != Quest::Safety => continue,
                    true if known.safety(to) < known.safety(at) => DREADED,
                    _ if crumbs.is_on_nothing(next) => ON_NOTHING,
                    _ => 1.0,
                };
                let cost = cost + at.distance(to) * toll;
                let is_better =
                    self.visits.get(&next).is_none_or(|visit| !visit.is_closed && cost < visit.cost);
                if is_better && !known.shuns(next) && (!is_doubted || ball.passes(at, to)) {
                    self.offer(next, Some(index), cost, crumbs);
                }
            }
        }
        None
    }

    fn end(&mut self, last: Option<u32>, found: Found, route: &mut Vec<u32>) -> Found {
        route.clear();
        route.extend(std::iter::successors(last, |index| self.visits[index].from));
        self.quest = None;
        found
    }
}
