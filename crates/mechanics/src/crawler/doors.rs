//! Notices doors that shut across a way, and doors that open. Anything that moves counts as a door.

use serde::{Deserialize, Serialize};

use super::{Crumbs, ball::Ball, knowledge::Knowledge, route::Route, trajectory::Trajectory};

/// Seconds between looks at the doors.
const INTERVAL: f32 = 0.25;
/// How many legs of its route it looks along. That is about ten metres for the usual crawler.
const LEGS_AHEAD: usize = 6;
/// How many blocked links it keeps an eye on.
const BARRIERS: usize = 16;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Doors {
    /// The links that the last search for a goal found blocked.
    barriers: [Option<Trajectory>; BARRIERS],
    /// Seconds since it last looked.
    seconds: f32,
}

impl Doors {
    /// Lets time go by, and says whether to look again.
    pub fn is_due(&mut self, seconds: f32) -> bool {
        self.seconds += seconds;
        let is_due = self.seconds >= INTERVAL;
        if is_due {
            self.seconds = 0.0;
        }
        is_due
    }

    pub fn forget(&mut self) {
        self.barriers.fill(None);
    }

    pub fn bar_the_way(&self) -> bool {
        self.barriers.iter().any(Option::is_some)
    }

    /// Keeps an eye on a blocked link, unless it has one close by. A door blocks many, and there may be several doors.
    pub fn watch(&mut self, link: Trajectory, ball: Ball) {
        let middle = link.at(0.5);
        if self.barriers.iter().flatten().any(|known| known.at(0.5).distance(middle) < 2.0 * ball.radius) {
            return;
        }
        if let Some(free) = self.barriers.iter_mut().find(|slot| slot.is_none()) {
            *free = Some(link);
        }
    }

    pub fn has_one_opened(&self, ball: Ball) -> bool {
        self.barriers.iter().flatten().any(|link| link.is_clear(0.0, ball))
    }
}

/// Whether something now lies across the next legs of a route. If so, that place is doubted.
pub fn has_shut_across(route: &Route, crumbs: &Crumbs, known: &mut Knowledge, ball: Ball) -> bool {
    for leg in route.crumbs.windows(2).rev().take(LEGS_AHEAD) {
        let way = crumbs.way_between(leg[1], leg[0]);
        if !way.is_clear(-ball.skin(), ball) {
            known.doubt(way.from, crumbs);
            return true;
        }
    }
    false
}
