//! Turns a mood into a way to go.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::{
    CrawlerConfig, Crumbs, Event, Mood,
    ball::Ball,
    body::{Body, Wish},
    doors::{Doors, has_shut_across},
    knowledge::Knowledge,
    mind::Mind,
    route::{Progress, Route},
    search::{Found, Goal, Quest, Search, Terrain},
    stalk::{Ambush, Tactic, Watcher},
};
use crate::random::Dice;

/// Crumbs that a search looks at in a second, which bounds the cost of a step.
const THINKING: f32 = 30_000.0;
/// The most that it looks at for a way to prey that is in sight.
const CHASE_CRUMBS: u32 = 1500;
/// Seconds between choosing ways to prey.
const RETHINK: f32 = 0.3;
/// How many times in a row a way may fail without a crumb being eaten.
const TRIES: u32 = 6;
/// Seconds that it takes to get back to its height from the end of its reach.
const SINKING_BACK: f32 = 0.6;
/// The length of route for which room is made at once, so that short ones never allocate.
const USUAL_ROUTE: usize = 32;

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Pilot {
    pub route: Route,
    pub known: Knowledge,
    #[serde(default, skip_serializing_if = "Search::is_idle")]
    search: Search,
    goal: Option<Goal>,
    pub dice: Dice,
    /// Seconds for which it stays still.
    pause: f32,
    /// Seconds since it chose a way.
    age: f32,
    /// Whether the route is all that its last search found, and whether that leads all the way.
    is_planned: bool,
    is_short: bool,
    /// Whether crumbs were still being laid when it searched.
    is_early: bool,
    failures: u32,
    /// Whether the game has said that more crumbs are on their way.
    #[serde(default)]
    pub expects_crumbs: bool,
    /// The edition of the crumbs that its indices belong to.
    #[serde(default)]
    edition: u32,
    /// What its way was chosen for, if it stalks.
    #[serde(default)]
    ambush: Option<Ambush>,
    #[serde(default)]
    doors: Doors,
    /// The mood that a shut door put an end to. It is taken up again if the door opens while it still searches there.
    #[serde(default)]
    errand: Option<Mood>,
}

/// What the pilot asks for.
pub enum Order {
    Crawl(Wish),
    /// A leap to the crumb with this index.
    Leap(u32),
}

/// What does not change in a step.
#[derive(Clone, Copy)]
pub struct Scene<'a> {
    pub config: &'a CrawlerConfig,
    pub body: &'a Body,
    pub crumbs: &'a Crumbs,
    pub watchers: &'a [Watcher],
    pub ball: Ball<'a>,
    pub seconds: f32,
}

impl<'a> Scene<'a> {
    fn terrain(&self, known: &'a Knowledge) -> Terrain<'a> {
        Terrain { crumbs: self.crumbs, known, ball: self.ball, longest_leap: self.config.leap.longest() }
    }
}

impl Pilot {
    pub fn new(seed: u64) -> Self {
        Self { dice: Dice(seed), ..Self::default() }
    }

    fn forget(&mut self) {
        self.route.clear();
        self.search.stop();
        self.goal = None;
        self.ambush = None;
        self.is_planned = false;
        self.is_short = false;
    }

    /// What must be done in every step, even in the air: it keeps up with its crumbs, and with what it dreads.
    pub fn keep_up(&mut self, mind: &mut Mind, scene: Scene, events: &mut Vec<Event>) {
        let Scene { body, crumbs, seconds, .. } = scene;
        self.search.make_room();
        if self.route.crumbs.capacity() == 0 {
            self.route.crumbs.reserve(USUAL_ROUTE);
            self.route.ends.reserve(2);
        }
        self.known.step(seconds, crumbs);
        if self.known.dreads(body.position) && mind.mood != Mood::Flee {
            mind.turn_to(Mood::Flee, events);
        }
        let mut indices = self.route.crumbs.iter().chain(&self.route.last);
        let has_lost_crumbs = indices.any(|&index| index as usize >= crumbs.all.len());
        if self.edition != crumbs.edition || has_lost_crumbs || !self.search.fits(crumbs) {
            self.edition = crumbs.edition;
            self.known.forgive();
            self.start_afresh();
        }
    }

    pub fn start_afresh(&mut self) {
        self.forget();
        self.pause = 0.0;
        self.failures = 0;
        self.route.last = None;
    }

    pub fn step(&mut self, mind: &mut Mind, scene: Scene, events: &mut Vec<Event>) -> Order {
        let Scene { config, body, crumbs, ball, seconds, .. } = scene;
        self.mind_the_doors(mind, scene, events);
        let is_barred = mind.mood != Mood::Flee
            && self.route.points(crumbs).next().is_some_and(|next| self.known.dreads(next));
        if mind.is_fresh || body.grip.is_none() || is_barred {
            self.start_afresh();
            mind.is_fresh = false;
        }
        self.pause -= seconds;
        self.age += seconds;
        if mind.tactic.is_frozen() {
            return Order::Crawl(Wish { squeezes: true, ..Wish::default() });
        }
        let still = Wish {
            facing: if mind.mood == Mood::Chase { mind.place - body.position } else { Vec3::ZERO },
            ..Wish::default()
        };
        if body.grip.is_none() || self.pause > 0.0 || mind.holds_prey() {
            return Order::Crawl(still);
        }
        self.choose(mind, scene);
        let slice = (THINKING * seconds).ceil() as u32;
        let terrain = scene.terrain(&self.known);
        if let Some(found) = self.search.run(slice, terrain, &mut self.doors, &mut self.route.crumbs) {
            self.settle_on(found, mind, scene);
        }
        if self.search.is_running() {
            return Order::Crawl(Wish { velocity: body.velocity / 2.0, ..still });
        }
        let speed = match mind.mood {
            Mood::Roam | Mood::Search => config.roam_speed,
            _ if mind.tactic.is_stealthy() => config.stalk.speed,
            _ => config.chase_speed,
        };
        let (wish, progress) =
            self.route.follow(body.position, speed, seconds, crumbs, &mut self.known, ball);
        match progress {
            Progress::Going => return Order::Crawl(wish),
            Progress::Leap(landing) => return Order::Leap(landing),
            Progress::Ate => {
                self.failures = 0;
                self.maybe_hesitate(mind.mood, config);
                return Order::Crawl(wish);
            }
            Progress::Blocked if self.failures < TRIES && !self.is_short => {
                self.failures += 1;
                // A way is judged from its usual height, so if it has stretched far out it sinks back first.
                if body.grip.is_some_and(|grip| grip.distance > ball.height + ball.radius) {
                    self.pause = SINKING_BACK;
                }
            }
            Progress::Blocked | Progress::Done => self.finish(mind, scene, progress, events),
        }
        self.forget();
        Order::Crawl(still)
    }

    fn maybe_hesitate(&mut self, mood: Mood, config: &CrawlerConfig) {
        let chance = match mood {
            Mood::Roam => config.hesitation,
            Mood::Search => 4.0 * config.hesitation,
            _ => return,
        };
        if self.dice.roll() < chance && self.age > 1.5 {
            self.pause = 0.3 + 0.8 * self.dice.roll();
            self.age = -1.0;
        }
    }

    /// Chooses its way again when a door has opened that was in the way, or has shut across it.
    fn mind_the_doors(&mut self, mind: &mut Mind, scene: Scene, events: &mut Vec<Event>) {
        if mind.mood != Mood::Search {
            self.errand = None;
        }
        let has_goal = self.is_planned && (self.goal.is_some() || self.ambush.is_some());
        if !self.doors.is_due(scene.seconds) || !(has_goal || self.errand.is_some()) {
            return;
        }
        if self.doors.has_one_opened(scene.ball) {
            self.doors.forget();
            self.forget();
            if let Some(mood) = self.errand.take() {
                mind.turn_to(mood, events);
            }
        } else if has_goal
            && self.failures < TRIES
            && has_shut_across(&self.route, scene.crumbs, &mut self.known, scene.ball)
        {
            self.failures += 1;
            self.forget();
        }
    }

    /// Takes up the route that a search left, and adds its way from the last crumb to the goal.
    fn settle_on(&mut self, found: Found, mind: &Mind, Scene { body, crumbs, ball, .. }: Scene) {
        self.route.restart();
        self.is_planned = true;
        self.is_short = found == Found::NoWay;
        if matches!(mind.mood, Mood::Roam | Mood::Search) && self.is_short {
            self.known.hunger();
        }
        let Some(goal) = self.goal.filter(|goal| !self.known.dreads(goal.centre)) else { return };
        let (end, _) =
            goal.last_leg(self.route.crumbs.first().map_or(body.position, |&last| crumbs.at(last)), ball);
        if mind.mood == Mood::Lured && end.distance(goal.point) < ball.reach {
            self.route.ends.push(ball.nose(end, goal.point));
        }
        self.route.ends.push(end);
    }

    /// The route has run out, or cannot be followed.
    fn finish(&mut self, mind: &mut Mind, scene: Scene, progress: Progress, events: &mut Vec<Event>) {
        let Scene { body, ball, .. } = scene;
        self.failures = 0;
        match mind.mood {
            Mood::Lured | Mood::Investigate if self.is_short && self.is_early => self.pause = RETHINK,
            Mood::Lured | Mood::Track | Mood::Investigate => {
                let is_near = progress == Progress::Done && !self.is_short
                    || body.position.distance(mind.place) < ball.reach;
                let has_arrived = is_near && ball.has_line_to(body.position, mind.place);
                if mind.mood == Mood::Lured {
                    events.push(if has_arrived { Event::Arrived } else { Event::NoWay });
                }
                if !has_arrived && self.doors.bar_the_way() {
                    self.errand = Some(mind.mood);
                }
                mind.turn_to(Mood::Search, events);
            }
            // It is at its ambush and has not pounced, or there is no way to one.
            Mood::Chase if mind.tactic.is_stealthy() && self.is_short && self.is_early => {
                self.pause = RETHINK
            }
            Mood::Chase if mind.tactic.is_stealthy() => {
                let is_there = progress == Progress::Done && !self.is_short;
                mind.adopt(if is_there { Tactic::Rush } else { Tactic::Charge }, events);
            }
            Mood::Flee if !self.known.dreads(scene.body.position) => mind.turn_to(Mood::Roam, events),
            _ if self.is_short => self.pause = RETHINK,
            _ => {}
        }
    }

    fn choose(&mut self, mind: &Mind, scene: Scene) {
        let Scene { body, crumbs, ball, .. } = scene;
        if self.search.is_running() {
            return;
        }
        let quest = match mind.mood {
            Mood::Roam | Mood::Search => {
                while self.route.crumbs.len() < 2 && self.pick(mind, scene) {}
                if !self.route.crumbs.is_empty() {
                    return;
                }
                Quest::Uneaten
            }
            Mood::Chase if mind.tactic.is_stealthy() => {
                let ambush = Ambush::new(scene.config, mind.place, scene.watchers);
                let is_outdated = self.ambush.is_none_or(|planned| {
                    self.age >= RETHINK && planned.is_outdated_by(&ambush, crumbs.spacing() / 2.0)
                });
                if self.is_planned && !is_outdated {
                    return;
                }
                self.forget();
                self.doors.forget();
                self.age = 0.0;
                self.ambush = Some(ambush);
                Quest::Ambush(ambush)
            }
            _ if self.is_planned && (mind.mood != Mood::Chase || self.age < RETHINK) => return,
            Mood::Flee => Quest::Safety,
            Mood::Chase | Mood::Track | Mood::Lured | Mood::Investigate => {
                let centre = ball.approach(mind.place, scene.config.sight_range);
                let effort = if mind.mood == Mood::Chase { CHASE_CRUMBS } else { u32::MAX };
                let goal = Goal { point: mind.place, centre, effort };
                self.forget();
                self.doors.forget();
                self.age = 0.0;
                self.goal = Some(goal);
                if self.can_go_straight(centre, scene) {
                    return self.settle_on(Found::Way, mind, scene);
                }
                Quest::To(goal)
            }
        };
        self.is_early = self.expects_crumbs || !crumbs.is_laid();
        self.search.begin(quest, body.position, scene.terrain(&self.known));
    }

    /// Whether it needs no crumbs to get to a place.
    fn can_go_straight(&self, place: Vec3, Scene { body, crumbs, ball, .. }: Scene) -> bool {
        let distance = body.position.distance(place);
        if distance >= 3.0 * crumbs.span()
            || self.known.dreads(place)
            || self.known.dreads(body.position.midpoint(place))
        {
            return false;
        }
        // Its legs keep it to its surface, so on a long slant from a ceiling to a floor it would end up over the place.
        let is_on_a_like_surface = || match (body.grip, ball.nearest(place, ball.reach)) {
            (Some(here), Some(there)) => here.normal.dot(there.normal) > 0.5,
            _ => false,
        };
        (distance < crumbs.span() || is_on_a_like_surface()) && ball.leads(body.position, place)
    }

    /// Adds a crumb that is in sight of the route's last, and says whether there was one.
    fn pick(&mut self, mind: &Mind, Scene { body, crumbs, ball, .. }: Scene) -> bool {
        let Some(from) = self.route.crumbs.first().copied().or(self.route.last) else { return false };
        let at = crumbs.at(from);
        if self.route.crumbs.is_empty() && at.distance(body.position) > 2.0 * ball.radius {
            return false;
        }
        let ahead = (at - body.position).normalize_or(body.forward());
        let mut best = None::<(f32, u32)>;
        for &next in &crumbs.all[from as usize].links {
            let (to, is_searching) = (crumbs.at(next), mind.mood == Mood::Search);
            let is_stale =
                if is_searching { self.route.last == Some(next) } else { self.known.has_eaten(next) };
            if is_stale || crumbs.is_on_nothing(next) || self.known.shuns(next) || self.known.dreads(to) {
                continue;
            }
            let (way, distance) = (to - at).normalize_and_length();
            let straying = if is_searching { to.distance(mind.place) / crumbs.span() } else { 0.0 };
            let score = way.dot(ahead) + self.dice.roll() - distance / crumbs.span() / 2.0 - straying;
            if best.is_none_or(|(most, _)| score > most) && ball.passes(at, to) {
                best = Some((score, next));
            }
        }
        let Some((_, next)) = best else { return false };
        self.route.crumbs.insert(0, next);
        true
    }
}
