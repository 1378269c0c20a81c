//! A monster that hunts over floors, walls and ceilings.
//!
//! A [`Crawler`] is a ball that keeps its height from whatever is near, with feet that follow it. It finds
//! its way by [`Crumbs`], which spread over a level by themselves.

mod ball;
mod body;
mod config;
mod crumbs;
mod knowledge;
mod lay;
mod legs;
mod mind;
mod pilot;
mod route;
mod search;
mod sight;

use glam::{Quat, Vec3};
use serde::{Deserialize, Serialize};

use self::{
    ball::Ball,
    body::Body,
    legs::Gait,
    mind::Mind,
    pilot::{Pilot, Scene},
    sight::Head,
};
pub use self::{
    config::{CrawlerConfig, Leg},
    crumbs::{Crumb, CrumbConfig, Crumbs},
    legs::Foot,
    mind::{Event, Mood},
    sight::{Cone, Prey},
};
use crate::{
    sketch::Sketch,
    world::{Purpose, World},
};

/// A longer step is taken in parts of this many seconds, and what is left after so many parts is dropped.
const LONGEST_PART: f32 = 1.0 / 29.0;
const MOST_PARTS: f32 = 8.0;

/// What a crawler goes by and goes after.
#[derive(Debug, Clone, Copy)]
pub struct CrawlerInput<'a> {
    /// They may grow between steps.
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
        (self.body, self.mind.is_fresh) = (Body::new(centre), true);
        if let Some(hit) = ball.nearest(centre, ball.reach) {
            self.body.rotation = Quat::from_rotation_arc(Vec3::Y, hit.normal);
        }
        self.feet.clear();
        true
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
        self.mind.is_fresh = true;
    }

    /// Moves it on by some seconds, and says what happened.
    pub fn step(
        &mut self,
        config: &CrawlerConfig,
        input: &CrawlerInput,
        seconds: f32,
        world: &dyn World,
        sketch: &mut Sketch,
    ) -> &[Event] {
        self.events.clear();
        let parts = (seconds / LONGEST_PART).ceil().min(MOST_PARTS);
        if seconds > 1e-6 {
            for part in 1..=parts as u32 {
                let sketch = if part == parts as u32 { &mut *sketch } else { &mut Sketch::default() };
                self.step_part(config, input, (seconds / parts).min(LONGEST_PART), world, sketch);
            }
        }
        &self.events
    }

    fn step_part(
        &mut self,
        config: &CrawlerConfig,
        input: &CrawlerInput,
        seconds: f32,
        world: &dyn World,
        sketch: &mut Sketch,
    ) {
        let (mind, events) = (&mut self.mind, &mut self.events);
        // Its prey is neither in its way nor something to stand on.
        let gap = |prey: &&Prey| prey.centre().distance(self.body.position);
        let nearest = input.prey.iter().min_by(|a, b| gap(a).total_cmp(&gap(b)));
        let filter = nearest.map_or(Purpose::Moving.into(), |prey| Purpose::Moving.but(prey.id));
        let ball = Ball { filter, ..Ball::new(config, world, Purpose::Moving) };

        let scene = Scene { config, body: &self.body, crumbs: input.crumbs, ball, seconds };
        let wish = self.pilot.step(mind, scene, events);
        self.body.step(config, wish, seconds, ball, sketch);
        if self.is_falling != self.body.grip.is_none() {
            self.is_falling = !self.is_falling;
            events.push(if self.is_falling { Event::Fell } else { Event::Gripped });
        }
        if Gait::new(config, &self.body, ball).step(&mut self.feet, seconds, sketch) > 0 {
            events.push(Event::Footfall);
        }
        let stare = (mind.mood == Mood::Chase || mind.mood == Mood::Track && mind.seconds < 1.0)
            .then_some(mind.place);
        self.head.step(config, &self.body, stare, mind.mood == Mood::Search, seconds);
        mind.seconds += seconds;
        mind.watch(
            config,
            (self.body.position, self.head.cone(config, &self.body)),
            input.prey,
            world,
            events,
        );
        self.pilot.route.sketch(self.body.position, input.crumbs, sketch);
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

    /// Whether it has nothing in reach.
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
