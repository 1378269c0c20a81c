//! What interrupts crawling: listening, leaping and pouncing, as one state machine.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::{
    CrawlerConfig, Event, Mood, Posture,
    ball::Ball,
    body::{Body, Wish},
    mind::Mind,
    stalk::Tactic,
    trajectory::Trajectory,
};
use crate::{curves::damping, sketch::Sketch, world::SurfaceId};

/// The share of its speed that it keeps as it lands from a leap, and from a pounce that missed, which skids.
const LEAP_MOMENTUM: f32 = 0.15;
const MISS_MOMENTUM: f32 = 0.4;

/// Each `left` is the seconds until the next state.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub enum Action {
    /// The pilot steers.
    #[default]
    Crawl,
    Listen {
        left: f32,
    },
    Crouch {
        left: f32,
        landing: Vec3,
        normal: Vec3,
    },
    Leap(Flight),
    Rear {
        left: f32,
        landing: Vec3,
        prey: SurfaceId,
    },
    Pounce {
        flight: Flight,
        prey: SurfaceId,
        has_caught: bool,
    },
    Recover {
        left: f32,
    },
}

/// A way through the air, and how far along it the body is.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Flight {
    arc: Trajectory,
    /// Out of the surface that it will land on.
    normal: Vec3,
    /// From 0 to 1.
    share: f32,
    /// Whether something has come into the arc since it was checked.
    is_blocked: bool,
}

impl Flight {
    /// Checks the arc again at the moment of taking off, since a door may have shut meanwhile.
    fn begin(body: &Body, landing: Vec3, normal: Vec3, ball: Ball) -> Option<Self> {
        let arc = Trajectory::find(body.position, landing, 0.0, ball)?;
        Some(Self { arc, normal, share: 0.0, is_blocked: false })
    }

    fn is_over(&self) -> bool {
        self.is_blocked || self.share >= 1.0
    }

    fn step(&mut self, config: &CrawlerConfig, body: &mut Body, speed: f32, seconds: f32, ball: Ball) {
        self.share = (self.share + speed * seconds / self.arc.length()).min(1.0);
        self.is_blocked = !body.fly_to(self.arc.at(self.share), seconds, ball);
        let up = self.normal.normalize_or(Vec3::Y);
        body.turn(up, self.arc.to - self.arc.from, damping(config.turn_rate, seconds));
    }
}

impl Action {
    pub fn is_airborne(&self) -> bool {
        matches!(self, Self::Leap(_) | Self::Pounce { .. })
    }

    pub fn posture(&self, tactic: Tactic) -> Posture {
        match self {
            Self::Crawl if tactic.is_frozen() => Posture::Freeze,
            Self::Crawl if tactic.is_stealthy() => Posture::Stalk,
            Self::Crawl => Posture::Crawl,
            Self::Listen { .. } => Posture::Listen,
            Self::Crouch { .. } => Posture::Crouch,
            Self::Leap(_) => Posture::Leap,
            Self::Rear { .. } => Posture::Rear,
            Self::Pounce { .. } => Posture::Pounce,
            Self::Recover { .. } => Posture::Recover,
        }
    }

    /// The action that follows this one, which is this one until it is over or called off.
    pub fn next(
        self,
        config: &CrawlerConfig,
        body: &mut Body,
        mind: &mut Mind,
        ball: Ball,
        events: &mut Vec<Event>,
    ) -> Self {
        match self {
            Self::Listen { left } if left <= 0.0 || mind.mood != Mood::Investigate => Self::Crawl,
            Self::Recover { left } if left <= 0.0 || mind.mood == Mood::Flee => Self::Crawl,
            Self::Crouch { .. } if mind.is_fresh || body.grip.is_none() || mind.tactic.is_frozen() => {
                mind.is_fresh = true;
                Self::Crawl
            }
            Self::Crouch { left, landing, normal } if left <= 0.0 => {
                let has_hold = ball.nearest(landing, ball.reach).is_some();
                if has_hold && let Some(flight) = Flight::begin(body, landing, normal, ball) {
                    events.push(Event::Leapt);
                    return Self::Leap(flight);
                }
                mind.is_fresh = true;
                Self::Crawl
            }
            Self::Leap(flight) if flight.is_over() => {
                body.land(config, LEAP_MOMENTUM, ball);
                mind.is_fresh |= flight.is_blocked;
                if body.grip.is_some() {
                    events.push(Event::Landed);
                }
                Self::Crawl
            }
            Self::Rear { .. } if mind.has_caught() => Self::Crawl,
            Self::Rear { prey, .. } if mind.prey != Some(prey) || body.grip.is_none() => {
                events.push(Event::Missed(prey));
                Self::Crawl
            }
            Self::Rear { left, landing, prey } if left <= 0.0 => {
                let Some(flight) = Flight::begin(body, landing, Vec3::Y, ball) else {
                    events.push(Event::Missed(prey));
                    return Self::Crawl;
                };
                events.push(Event::Pounced(prey));
                Self::Pounce { flight, prey, has_caught: false }
            }
            Self::Pounce { flight, prey, has_caught } => {
                let has_caught = has_caught || mind.has_caught();
                if !flight.is_over() {
                    return Self::Pounce { flight, prey, has_caught };
                }
                mind.is_fresh = true;
                if has_caught {
                    body.land(config, 0.0, ball);
                    mind.pounce_delay = config.pounce.recovery_time;
                    return Self::Crawl;
                }
                body.land(config, MISS_MOMENTUM, ball);
                events.push(Event::Missed(prey));
                Self::Recover { left: config.pounce.recovery_time }
            }
            _ => self,
        }
    }

    /// Moves the body for any action but crawling, and lets the seconds go by. `interest` is what a listener turns to.
    pub fn step(
        &mut self,
        config: &CrawlerConfig,
        body: &mut Body,
        interest: Vec3,
        seconds: f32,
        ball: Ball,
        sketch: &mut Sketch,
    ) {
        let wish = match self {
            Self::Crawl => return,
            Self::Leap(flight) => return flight.step(config, body, config.leap.speed, seconds, ball),
            Self::Pounce { flight, .. } => {
                return flight.step(config, body, config.pounce.speed, seconds, ball);
            }
            Self::Listen { left } => {
                *left -= seconds;
                Wish { facing: interest - body.position, ..Wish::default() }
            }
            // It holds the very place from which its arc was checked.
            Self::Crouch { left, landing, .. } | Self::Rear { left, landing, .. } => {
                *left -= seconds;
                Wish { velocity: Vec3::ZERO, facing: *landing - body.position, squeezes: true }
            }
            Self::Recover { left } => {
                *left -= seconds;
                Wish::default()
            }
        };
        body.step(config, wish, seconds, ball, sketch);
    }
}
