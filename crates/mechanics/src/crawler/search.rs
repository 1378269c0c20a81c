//! Finds a way through the crumbs, a slice in each step.

use std::{cmp::Reverse, collections::BinaryHeap};

use glam::Vec3;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::{Crumbs, ball::Ball, doors::Doors, knowledge::Knowledge, stalk::Ambush, trajectory::Trajectory};

/// How much farther a way over invisible surfaces seems, and a way through a place that it dreads.
const ON_NOTHING: f32 = 4.0;
const DREADED: f32 = 12.0;
/// Overrating the distance that is left looks at far fewer crumbs, for a way that is little longer.
const HASTE: f32 = 1.3;
/// The most crumbs that are looked at for a way to an ambush. Its tolls make the search wider than a chase's.
const AMBUSH_CRUMBS: u32 = 3000;
/// The crumbs for which room is made at once, so that searches of a room or two never allocate after the first.
const USUAL_VISITS: usize = 200;

/// What a search is for.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum Quest {
    To(Goal),
    Ambush(Ambush),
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

/// What a search goes over.
#[derive(Clone, Copy)]
pub struct Terrain<'a> {
    pub crumbs: &'a Crumbs,
    pub known: &'a Knowledge,
    pub ball: Ball<'a>,
    /// Metres. Crumbs that are shared may hold leaps that this crawler cannot make.
    pub longest_leap: f32,
}

impl Quest {
    /// Whether a crumb ends the search, and otherwise how far it is from doing so.
    fn judge(&self, index: u32, Terrain { crumbs, known, ball, .. }: Terrain) -> (bool, f32) {
        let at = crumbs.at(index);
        match self {
            Self::To(goal) if crumbs.is_around(index, goal.centre) && !known.dreads(goal.centre) => {
                let (end, will_do) = goal.last_leg(at, ball);
                (will_do, end.distance(goal.point))
            }
            Self::To(goal) => (false, at.distance(goal.point)),
            Self::Ambush(ambush) => {
                let distance = at.distance(ambush.prey);
                (distance < ambush.range && ball.cast_of(0.0, at, ambush.prey - at).is_none(), distance)
            }
            Self::Uneaten => (!known.has_eaten(index) && !crumbs.is_on_nothing(index), 0.0),
            Self::Safety => (known.safety(at) > crumbs.spacing(), -known.safety(at)),
        }
    }

    /// How many times its length the way from a place to a crumb seems. None if it may not go there.
    fn toll(&self, from: Vec3, to: u32, Terrain { crumbs, known, .. }: Terrain) -> Option<f32> {
        let crumb = &crumbs.all[to as usize];
        if known.dreads(crumb.position) {
            if *self != Self::Safety {
                return None;
            }
            if known.safety(crumb.position) < known.safety(from) {
                return Some(DREADED);
            }
        }
        let exposure = if let Self::Ambush(ambush) = self { ambush.toll(crumb) } else { 1.0 };
        Some(if crumbs.is_on_nothing(to) { exposure * ON_NOTHING } else { exposure })
    }

    /// The fewest metres that are left from a place.
    fn left(&self, from: Vec3) -> f32 {
        match self {
            Self::To(goal) => from.distance(goal.centre),
            Self::Ambush(ambush) => (from.distance(ambush.prey) - ambush.range).max(0.0),
            Self::Uneaten | Self::Safety => 0.0,
        }
    }

    /// The most crumbs to look at.
    fn effort(&self) -> u32 {
        match self {
            Self::To(goal) => goal.effort,
            Self::Ambush(_) => AMBUSH_CRUMBS,
            Self::Uneaten | Self::Safety => u32::MAX,
        }
    }
}

/// A* over crumbs.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Search {
    quest: Option<Quest>,
    /// The bits of a float that is not negative sort as it does.
    open: BinaryHeap<Reverse<(u32, u32)>>,
    visits: FxHashMap<u32, Visit>,
    /// The distance left from the most promising crumb, and that crumb.
    best: Option<(f32, u32)>,
    looked_at: u32,
    /// False for one that has been loaded, until it has been checked.
    #[serde(skip)]
    is_trusted: bool,
}

#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
struct Visit {
    cost: f32,
    from: Option<u32>,
    is_closed: bool,
}

impl Search {
    pub fn is_running(&self) -> bool {
        self.quest.is_some()
    }

    pub fn is_idle(&self) -> bool {
        !self.is_running()
    }

    /// Whether it can go on over some crumbs. One that was loaded may name crumbs that are not there, or lead in a ring.
    pub fn fits(&mut self, crumbs: &Crumbs) -> bool {
        if self.is_trusted || self.is_idle() {
            return true;
        }
        let leads_back = |visit: &Visit| {
            visit
                .from
                .is_none_or(|from| self.visits.get(&from).is_some_and(|earlier| earlier.cost < visit.cost))
        };
        self.is_trusted = self.best.is_none_or(|(_, index)| self.visits.contains_key(&index))
            && self
                .visits
                .iter()
                .all(|(&index, visit)| (index as usize) < crumbs.all.len() && leads_back(visit));
        self.is_trusted
    }

    pub fn stop(&mut self) {
        self.quest = None;
    }

    pub fn make_room(&mut self) {
        if self.open.capacity() == 0 {
            self.open.reserve(2 * USUAL_VISITS);
            self.visits.reserve(USUAL_VISITS);
        }
    }

    /// Begins from the crumbs that can be got to from a place.
    pub fn begin(&mut self, quest: Quest, from: Vec3, terrain: Terrain) {
        let Terrain { crumbs, known, ball, .. } = terrain;
        self.open.clear();
        self.visits.clear();
        self.quest = Some(quest);
        self.best = None;
        self.looked_at = 0;
        self.is_trusted = true;
        // Wedged or far from any, it tries for one that it can only see.
        for (radius, range) in [(ball.radius, crumbs.span()), (0.0, 2.0 * crumbs.span())] {
            let farther = crumbs.within(from, range).filter(|&index| !crumbs.is_around(index, from));
            for index in crumbs.around(from).chain(farther) {
                let crumb = &crumbs.all[index as usize];
                let travel = crumb.position - from;
                if !known.shuns(index)
                    && ball.cast_of(radius, from, travel).is_none()
                    && (crumb.is_by_hand || ball.is_held(from, crumb.position))
                {
                    let toll = if let Quest::Ambush(ambush) = quest { ambush.toll(crumb) } else { 1.0 };
                    self.offer(index, None, travel.length() * 1.1 * toll, quest.left(crumb.position));
                }
            }
            if !self.open.is_empty() {
                break;
            }
        }
    }

    fn offer(&mut self, index: u32, from: Option<u32>, cost: f32, left: f32) {
        self.visits.insert(index, Visit { cost, from, is_closed: false });
        self.open.push(Reverse(((cost + HASTE * left).to_bits(), index)));
    }

    /// Looks at up to so many crumbs. When it ends, it leaves the way in `route`, with the first crumb last.
    pub fn run(
        &mut self,
        count: u32,
        terrain: Terrain,
        doors: &mut Doors,
        route: &mut Vec<u32>,
    ) -> Option<Found> {
        let quest = self.quest?;
        for _ in 0..count {
            let Some(Reverse((_, index))) = self.open.pop().filter(|_| self.looked_at < quest.effort())
            else {
                return Some(self.end(self.best.map(|(_, index)| index), Found::NoWay, route));
            };
            let Some(visit) = self.visits.get_mut(&index).filter(|visit| !visit.is_closed) else { continue };
            visit.is_closed = true;
            let cost = visit.cost;
            self.looked_at += 1;
            let (is_there, left) = quest.judge(index, terrain);
            if is_there {
                return Some(self.end(Some(index), Found::Way, route));
            }
            if self.best.is_none_or(|(least, _)| left < least) {
                self.best = Some((left, index));
            }
            self.offer_neighbours(&quest, index, cost, terrain, doors);
        }
        None
    }

    /// Offers each crumb that a link or a leap leads to, from one that was got to at some cost.
    fn offer_neighbours(
        &mut self,
        quest: &Quest,
        index: u32,
        cost: f32,
        terrain: Terrain,
        doors: &mut Doors,
    ) {
        let Terrain { crumbs, known, ball, longest_leap } = terrain;
        let crumb = &crumbs.all[index as usize];
        let is_doubted = known.doubts(crumb.position, crumbs);
        let links = crumb
            .links
            .iter()
            .map(|&next| (next, Trajectory::straight(crumb.position, crumbs.at(next)), 0.0));
        let leaps =
            crumb.leaps.iter().map(|&leap| (leap.to, crumbs.trajectory(index, leap), crumbs.leap_cost()));
        for (next, way, extra) in links.chain(leaps.filter(|(_, way, _)| way.length() <= longest_leap)) {
            let Some(toll) = quest.toll(crumb.position, next, terrain) else { continue };
            let cost = cost + (way.length() + extra) * toll;
            let is_better = self.visits.get(&next).is_none_or(|visit| !visit.is_closed && cost < visit.cost);
            if !is_better || known.shuns(next) {
                continue;
            }
            if !is_doubted || way.is_clear(0.0, ball) {
                self.offer(next, Some(index), cost, quest.left(way.to));
            } else if matches!(quest, Quest::To(_) | Quest::Ambush(_)) {
                doors.watch(way, ball);
            }
        }
    }

    fn end(&mut self, last: Option<u32>, found: Found, route: &mut Vec<u32>) -> Found {
        route.clear();
        route.extend(std::iter::successors(last, |index| self.visits[index].from));
        self.quest = None;
        found
    }
}
