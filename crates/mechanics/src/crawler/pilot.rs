//! Turns a mood into a way to go.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::{
    CrawlerConfig, Crumbs, Event, Mood,
    ball::Ball,
    body::{Body, Wish},
    knowledge::Knowledge,
    mind::Mind,
    route::{Progress, Route},
    search::{Found, Goal, Quest, Search},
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

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Pilot {
    pub route: Route,
    pub known: Knowledge,
    #[serde(skip)]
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
}

/// What does not change in a step.
#[derive(Clone, Copy)]
pub struct Scene<'a> {
    pub config: &'a CrawlerConfig,
    pub body: &'a Body,
    pub crumbs: &'a Crumbs,
    pub ball: Ball<'a>,
    pub seconds: f32,
}

impl Pilot {
    pub fn new(seed: u64) -> Self {
        Self { dice: Dice(seed), ..Self::default() }
    }

    fn forget(&mut self) {
        self.route.clear();
        self.search.stop();
        (self.goal, self.is_planned, self.is_short) = (None, false, false);
    }

    pub fn step(&mut self, mind: &mut Mind, scene: Scene, events: &mut Vec<Event>) -> Wish {
        let Scene { config, body, crumbs, ball, seconds } = scene;
        self.known.step(seconds, crumbs);
        if self.known.dreads(body.position) && mind.mood != Mood::Flee {
            mind.turn_to(Mood::Flee, events);
        }
        let is_stale =
            self.route.crumbs.iter().chain(&self.route.last).any(|&index| index as usize >= crumbs.all.len());
        let is_barred = || {
            mind.mood != Mood::Flee
                && self.route.points(crumbs).next().is_some_and(|next| self.known.dreads(next))
        };
        if mind.is_fresh || is_stale || body.grip.is_none() || is_barred() {
            self.forget();
            (self.pause, self.failures, self.route.last, mind.is_fresh) = (0.0, 0, None, false);
        }
        (self.pause, self.age) = (self.pause - seconds, self.age + seconds);
        let still = Wish {
            facing: if mind.mood == Mood::Chase { mind.place - body.position } else { Vec3::ZERO },
            ..Wish::default()
        };
        if body.grip.is_none() || self.pause > 0.0 || mind.holds_prey() {
            return still;
        }
        self.choose(mind, scene);
        let slice = (THINKING * seconds).ceil() as u32;
        if let Some(found) = self.search.run(slice, crumbs, &self.known, ball, &mut self.route.crumbs) {
            self.settle_on(found, mind, scene);
        }
        if self.search.is_running() {
            return Wish { velocity: body.velocity / 2.0, ..still };
        }
        let speed = match mind.mood {
            Mood::Roam | Mood::Search => config.roam_speed,
            _ => config.chase_speed,
        };
        let (wish, progress) =
            self.route.follow(body.position, speed, seconds, crumbs, &mut self.known, ball);
        match progress {
            Progress::Going => return wish,
            Progress::Ate => {
                self.failures = 0;
                let chance = config.hesitation * if mind.mood == Mood::Search { 4.0 } else { 1.0 };
                if matches!(mind.mood, Mood::Roam | Mood::Search)
                    && self.dice.roll() < chance
                    && self.age > 1.5
                {
                    (self.pause, self.age) = (0.3 + 0.8 * self.dice.roll(), -1.0);
                }
                return wish;
            }
            Progress::Blocked if self.failures < TRIES && !self.is_short => self.failures += 1,
            Progress::Blocked | Progress::Done => self.finish(mind, scene, progress, events),
        }
        self.forget();
        still
    }

    /// Takes up the route that a search left, and adds its way from the last crumb to the goal.
    fn settle_on(&mut self, found: Found, mind: &Mind, Scene { body, crumbs, ball, .. }: Scene) {
        self.route.restart();
        (self.is_planned, self.is_short) = (true, found == Found::NoWay);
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
        self.failures = 0;
        match mind.mood {
            Mood::Lured if self.is_short && self.is_early => self.pause = RETHINK,
            Mood::Lured => {
                let is_there = scene.body.position.distance(mind.place) < scene.ball.reach;
                events.push(if progress == Progress::Done && !self.is_short || is_there {
                    Event::Arrived
                } else {
                    Event::NoWay
                });
                mind.turn_to(Mood::Search, events);
            }
            Mood::Track => mind.turn_to(Mood::Search, events),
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
            _ if self.is_planned && (mind.mood != Mood::Chase || self.age < RETHINK) => return,
            Mood::Flee => Quest::Safety,
            Mood::Chase | Mood::Track | Mood::Lured => {
                let centre = ball.approach(mind.place, scene.config.sight_range);
                let effort = if mind.mood == Mood::Chase { CHASE_CRUMBS } else { u32::MAX };
                let goal = Goal { point: mind.place, centre, effort };
                self.forget();
                (self.age, self.goal) = (0.0, Some(goal));
                let is_straight = body.position.distance(centre) < 3.0 * crumbs.span()
                    && ![centre, body.position.midpoint(centre)]
                        .into_iter()
                        .any(|point| self.known.dreads(point))
                    && ball.leads(body.position, centre);
                if is_straight {
                    return self.settle_on(Found::Way, mind, scene);
                }
                Quest::To(goal)
            }
        };
        self.is_early = !crumbs.is_laid();
        self.search.begin(quest, body.position, crumbs, &self.known, ball);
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
        best.inspect(|(_, next)| self.route.crumbs.insert(0, *next)).is_some()
    }
}
