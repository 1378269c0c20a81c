//! A monster that hunts over floors, walls and ceilings.
//!
//! A [`Crawler`] is a ball that keeps its height from whatever is near, with feet that follow it. It finds
//! its way by [`Crumbs`], which spread over a level by themselves. It stalks, leaps, pounces and hears, and
//! [`CrawlerConfig::plain`] turns all four off.

mod action;
mod baked;
mod ball;
mod batch;
mod body;
mod config;
mod crumbs;
mod doors;
mod fit;
mod habits;
mod hearing;
mod knowledge;
mod lay;
mod leaps;
mod legs;
mod mend;
mod mind;
mod pilot;
mod pose;
mod posture;
mod pounce;
mod puppet;
mod route;
mod search;
mod sight;
mod stalk;
mod trajectory;

use glam::{Quat, Vec3};
use serde::{Deserialize, Serialize};

use self::{
    action::Action,
    ball::Ball,
    body::Body,
    hearing::Ears,
    legs::Gait,
    mind::Mind,
    pilot::{Order, Pilot, Scene},
    sight::Head,
    stalk::Tactic,
};
pub use self::{
    baked::CrumbFileError,
    batch::CrumbBatch,
    config::{CrawlerConfig, Leg},
    crumbs::{Crumb, CrumbConfig, Crumbs},
    fit::FittedLeg,
    habits::{HearingConfig, LeapConfig, PounceConfig, StalkConfig},
    hearing::Noise,
    legs::Foot,
    mind::{Event, Mood},
    pose::{Alertness, DrawnFoot, Pose},
    posture::{Carriage, Posture},
    puppet::{Puppet, PuppetBones, RestBone},
    sight::{Cone, Prey},
    stalk::Watcher,
};
use crate::{
    sketch::Sketch,
    world::{Purpose, SurfaceId, World},
};

/// A longer step is taken in parts of this many seconds, and what is left after so many parts is dropped.
const LONGEST_PART: f32 = 1.0 / 29.0;
const MOST_PARTS: f32 = 8.0;
/// Seconds between tries for a pounce, each of which may cast along several arcs.
const POUNCE_RETRY: f32 = 0.05;
/// More events than a step gives, for which room is made at once.
const USUAL_EVENTS: usize = 16;

/// What a crawler goes by and goes after.
#[derive(Debug, Clone, Copy)]
pub struct CrawlerInput<'a> {
    /// They may grow or be mended between steps.
    pub crumbs: &'a Crumbs,
    /// All that it hunts.
    pub prey: &'a [Prey],
}

/// One crawler.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Crawler {
    body: Body,
    feet: Vec<Foot>,
    head: Head,
    mind: Mind,
    pilot: Pilot,
    is_falling: bool,
    #[serde(default)]
    action: Action,
    #[serde(default)]
    carriage: Carriage,
    #[serde(default)]
    ears: Ears,
    #[serde(skip)]
    events: Vec<Event>,
}

impl Crawler {
    /// One with its centre at a point. The seed decides where it roams.
    pub fn new(centre: Vec3, seed: u64) -> Self {
        let mut pilot = Pilot::new(seed);
        let head = Head::new(pilot.dice.roll() * std::f32::consts::TAU);
        Self {
            body: Body::new(centre),
            feet: Vec::new(),
            head,
            mind: Mind::default(),
            pilot,
            is_falling: false,
            action: Action::Crawl,
            carriage: Carriage::default(),
            ears: Ears::default(),
            events: Vec::new(),
        }
    }

    /// One that is let go at a point on a floor, by any surface or in the air. None if it does not fit there.
    pub fn released(config: &CrawlerConfig, point: Vec3, seed: u64, world: &dyn World) -> Option<Self> {
        let mut crawler = Self::new(point, seed);
        crawler.release(config, point, world).then_some(crawler)
    }

    /// Lets it go again somewhere else, in the same mood. False if it does not fit there.
    pub fn release(&mut self, config: &CrawlerConfig, point: Vec3, world: &dyn World) -> bool {
        let ball = Ball::new(config, world, Purpose::Moving);
        let Some(centre) = point.is_finite().then(|| ball.place(point)).flatten() else { return false };
        self.body = Body::new(centre);
        self.action = Action::Crawl;
        self.mind.is_fresh = true;
        if let Some(hit) = ball.nearest(centre, ball.reach) {
            self.body.rotation = Quat::from_rotation_arc(Vec3::Y, hit.normal);
        }
        self.feet.clear();
        true
    }

    /// Each surface that it remembers, to be renamed when it is loaded into another run.
    pub fn surfaces_mut(&mut self) -> Vec<&mut SurfaceId> {
        let mut surfaces: Vec<&mut SurfaceId> =
            self.mind.prey.iter_mut().chain(&mut self.mind.held).collect();
        if let Action::Rear { prey, .. } | Action::Pounce { prey, .. } = &mut self.action {
            surfaces.push(prey);
        }
        surfaces.extend(self.body.surfaces_mut());
        surfaces.extend(self.feet.iter_mut().filter_map(Foot::surface_mut));
        surfaces
    }

    /// Changes the seed that decides where it roams.
    pub fn reseed(&mut self, seed: u64) {
        self.pilot.dice.0 = seed;
    }

    /// Sends it to a point, to search there. It will not leave a chase or a flight for that, and then says false.
    pub fn lure(&mut self, point: Vec3) -> bool {
        let heeds = point.is_finite() && !matches!(self.mind.mood, Mood::Chase | Mood::Flee);
        if heeds {
            self.mind.turn_to(Mood::Lured, &mut self.events);
            self.mind.place = point;
        }
        heeds
    }

    /// Keeps it some metres from a point for some seconds. If it is nearer, it drops everything and flees.
    pub fn drive_away(&mut self, point: Vec3, radius: f32, seconds: f32) {
        if point.is_finite() && radius > 0.0 {
            self.pilot.known.dread(point, radius, seconds);
        }
    }

    /// Tells it that its crumbs have been replaced. It keeps its mood, and finds its way again.
    pub fn forget_crumbs(&mut self) {
        self.pilot.known.forget_crumbs();
        self.pilot.start_afresh();
        self.mind.is_fresh = true;
    }

    /// Tells it whether more crumbs are being laid elsewhere, as on another thread. While they are, it waits where it
    /// would have said that there is no way.
    pub fn expect_crumbs(&mut self, are_coming: bool) {
        self.pilot.expects_crumbs = are_coming;
    }

    /// Reports a noise. If it is near enough, the next step gives [`Event::Heard`], and the crawler goes to look.
    /// It does not leave a chase, a flight or a lure for that.
    pub fn hear(&mut self, noise: Noise) {
        self.ears.report(noise, self.body.position);
    }

    /// Moves it on by some seconds, and says what happened. Nobody watches it, so it never freezes.
    pub fn step(
        &mut self,
        config: &CrawlerConfig,
        input: &CrawlerInput,
        seconds: f32,
        world: &dyn World,
        sketch: &mut Sketch,
    ) -> &[Event] {
        self.step_watched(config, input, &[], seconds, world, sketch)
    }

    /// The same as [`step`](Self::step), with those whose gaze it avoids as it stalks.
    pub fn step_watched(
        &mut self,
        config: &CrawlerConfig,
        input: &CrawlerInput,
        watchers: &[Watcher],
        seconds: f32,
        world: &dyn World,
        sketch: &mut Sketch,
    ) -> &[Event] {
        self.events.clear();
        self.events.reserve(USUAL_EVENTS);
        let parts = (seconds / LONGEST_PART).ceil().min(MOST_PARTS);
        if seconds > 1e-6 {
            for part in 1..=parts as u32 {
                let sketch = if part == parts as u32 { &mut *sketch } else { &mut Sketch::default() };
                self.step_part(config, input, watchers, (seconds / parts).min(LONGEST_PART), world, sketch);
            }
        }
        &self.events
    }

    fn step_part(
        &mut self,
        config: &CrawlerConfig,
        input: &CrawlerInput,
        watchers: &[Watcher],
        seconds: f32,
        world: &dyn World,
        sketch: &mut Sketch,
    ) {
        // Its prey is neither in its way nor something to stand on.
        let gap = |prey: &&Prey| prey.centre().distance(self.body.position);
        let nearest = input.prey.iter().min_by(|a, b| gap(a).total_cmp(&gap(b)));
        let filter = nearest.map_or(Purpose::Moving.into(), |prey| Purpose::Moving.but(prey.id));
        let ball = Ball { filter, ..Ball::new(config, world, Purpose::Moving) };

        let scene = Scene { config, body: &self.body, crumbs: input.crumbs, watchers, ball, seconds };
        self.pilot.keep_up(&mut self.mind, scene, &mut self.events);
        self.action = self.action.next(config, &mut self.body, &mut self.mind, ball, &mut self.events);
        self.listen(config, world);
        self.consider_pouncing(config, input.prey, seconds, ball);
        if self.action == Action::Crawl {
            let scene = Scene { config, body: &self.body, crumbs: input.crumbs, watchers, ball, seconds };
            match self.pilot.step(&mut self.mind, scene, &mut self.events) {
                Order::Crawl(wish) => {
                    if self.mind.tactic.is_frozen() {
                        self.body.halt();
                    }
                    self.body.step(config, wish, seconds, ball, sketch);
                }
                Order::Leap(index) => {
                    let Crumb { position: landing, normal, .. } = input.crumbs.all[index as usize];
                    self.body.halt();
                    self.action = Action::Crouch { left: config.leap.crouch_time, landing, normal };
                }
            }
        }
        self.action.step(config, &mut self.body, self.mind.place, seconds, ball, sketch);
        self.notice_falling();

        let posture = self.posture();
        self.carriage.step(posture, config, &self.body, seconds);
        if Gait::new(config, &self.body, posture, ball).step(&mut self.feet, seconds, sketch) > 0 {
            self.events.push(Event::Footfall);
        }
        self.head.step(config, &self.body, self.mind.stare(), self.mind.mood == Mood::Search, seconds);

        let centre = self.body.position;
        // It does not forget prey whose stare holds it, though they may be beyond its own sight.
        if self.mind.sees() || !self.mind.tactic.is_frozen() {
            self.mind.seconds += seconds;
        }
        self.mind.watch(
            config,
            (centre, self.head.cone(config, &self.body)),
            input.prey,
            world,
            &mut self.events,
        );
        self.mind.choose_tactic(config, centre, watchers, seconds, world, &mut self.events);
        self.pilot.route.sketch(centre, input.crumbs, sketch);
    }

    fn listen(&mut self, config: &CrawlerConfig, world: &dyn World) {
        let Some(noise) = self.ears.take_loudest(&config.hearing, self.body.position, world) else { return };
        let is_startled = self.mind.heed(noise, config.reach, &mut self.events);
        if is_startled && !self.action.is_airborne() {
            self.body.halt();
            self.action = Action::Listen { left: config.hearing.listen_time };
        }
    }

    /// Begins to rear, if it sees prey that it can spring at.
    fn consider_pouncing(&mut self, config: &CrawlerConfig, all_prey: &[Prey], seconds: f32, ball: Ball) {
        let mind = &mut self.mind;
        mind.pounce_delay = (mind.pounce_delay - seconds).max(0.0);
        let is_free = self.action == Action::Crawl && self.body.grip.is_some() && !mind.tactic.is_frozen();
        if !(config.pounce.enabled
            && is_free
            && mind.sees()
            && !mind.has_caught()
            && mind.pounce_delay == 0.0)
        {
            return;
        }
        mind.pounce_delay = POUNCE_RETRY;
        let Some(prey) = all_prey.iter().find(|prey| Some(prey.id) == mind.prey) else { return };
        let Some(landing) = pounce::aim(config, self.body.position, prey, mind.prey_velocity, ball) else {
            return;
        };
        if mind.tactic.is_stealthy() {
            mind.adopt(Tactic::Rush, &mut self.events);
        }
        self.body.halt();
        self.action = Action::Rear { left: config.pounce.rear_time, landing, prey: prey.id };
        self.events.push(Event::Reared(prey.id));
    }

    fn notice_falling(&mut self) {
        let is_falling = self.body.grip.is_none() && !self.action.is_airborne();
        if self.is_falling != is_falling {
            self.is_falling = is_falling;
            self.events.push(if is_falling { Event::Fell } else { Event::Gripped });
        }
    }

    /// Its centre.
    pub fn position(&self) -> Vec3 {
        self.body.position
    }

    /// How it is turned: -Z is forward, and +Y is away from its surface.
    pub fn rotation(&self) -> Quat {
        self.body.rotation
    }

    /// Metres a second, over the surface that it rides.
    pub fn velocity(&self) -> Vec3 {
        self.body.velocity
    }

    /// Whether it has nothing in reach, and is in no leap or pounce.
    pub fn is_falling(&self) -> bool {
        self.is_falling
    }

    /// One for each of the config's legs, from its first step on.
    pub fn feet(&self) -> &[Foot] {
        &self.feet
    }

    /// What it is doing.
    pub fn mood(&self) -> Mood {
        self.mind.mood
    }

    /// What its body is doing.
    pub fn posture(&self) -> Posture {
        self.action.posture(self.mind.tactic)
    }

    /// How far to draw its body from its ball, for its posture.
    pub fn carriage(&self) -> Carriage {
        self.carriage
    }

    /// The place that it makes for or searches: its lure, a noise, or where it last saw its prey. None while it roams
    /// or flees.
    pub fn interest(&self) -> Option<Vec3> {
        if matches!(self.mind.mood, Mood::Roam | Mood::Flee) { None } else { Some(self.mind.place) }
    }

    /// The cone that it saw with in its last step.
    pub fn cone(&self, config: &CrawlerConfig) -> Cone {
        self.head.cone(config, &self.body)
    }

    /// Whether it saw prey in its last step.
    pub fn sees_prey(&self) -> bool {
        self.mind.sees()
    }

    /// From 0, with no prey within `closeness_range`, to 1 when they touch. Walls make no difference.
    pub fn closeness(&self) -> f32 {
        self.mind.closeness
    }

    /// How many crumbs it has eaten. One counts again after it has eaten all.
    pub fn crumbs_eaten(&self) -> u64 {
        self.pilot.known.meals
    }
}
