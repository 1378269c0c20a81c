//! Feet, which follow the body and never move it.

use std::f32::consts::PI;

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::{
    CrawlerConfig, Leg, Posture,
    ball::Ball,
    body::{Body, Mount},
};
use crate::{
    curves::{damping, ramp},
    sketch::{Shape, Sketch, Tone},
    world::SurfaceId,
    world::{Capsule, Hit},
};

/// The share of a leg's length within which a foot is put down.
const EASY: f32 = 0.88;
/// The share at which it is taken up, whatever its neighbours are doing.
const LIMIT: f32 = 0.97;
/// How quickly a foot goes to where a posture holds it, in 1/s. It must get there early in a leap of half a second.
const RAISING: f32 = 14.0;

/// The end of a leg.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Foot {
    /// Where it is.
    pub position: Vec3,
    /// Out of the surface that it stands on, or is making for.
    pub normal: Vec3,
    phase: Phase,
    /// The legs on either side of it.
    neighbours: [usize; 2],
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
enum Phase {
    Planted(Hold),
    Stepping { from: Vec3, to: Hold, progress: f32 },
    Dangling,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
struct Hold {
    point: Vec3,
    /// Where it would be on a flat floor.
    aim: Vec3,
    mount: Mount,
}

impl Foot {
    /// Whether it stands on a surface.
    pub fn is_planted(&self) -> bool {
        matches!(self.phase, Phase::Planted(_))
    }

    pub(super) fn surface_mut(&mut self) -> Option<&mut SurfaceId> {
        match &mut self.phase {
            Phase::Planted(hold) | Phase::Stepping { to: hold, .. } => Some(hold.mount.surface_mut()),
            Phase::Dangling => None,
        }
    }

    fn is_stepping(&self) -> bool {
        matches!(self.phase, Phase::Stepping { .. })
    }

    fn plant(&mut self, hold: Option<(Hold, Vec3)>) {
        self.phase = Phase::Dangling;
        if let Some((hold, normal)) = hold {
            (self.position, self.normal, self.phase) = (hold.point, normal, Phase::Planted(hold));
        }
    }

    /// Goes where its surface has gone.
    fn ride(&mut self, ball: Ball) {
        let (Phase::Planted(hold) | Phase::Stepping { to: hold, .. }) = &mut self.phase else { return };
        let Some((was, now)) = hold.mount.follow(ball.world) else { return self.plant(None) };
        if was != now {
            [hold.point, hold.aim, self.position] =
                [hold.point, hold.aim, self.position].map(|at| was.carry(&now, at));
            self.normal = now.rotation * was.rotation.inverse() * self.normal;
            if let Phase::Stepping { from, .. } = &mut self.phase {
                *from = was.carry(&now, *from);
            }
        }
    }
}

/// What every leg needs to know in one step.
pub struct Gait<'a> {
    config: &'a CrawlerConfig,
    body: &'a Body,
    ball: Ball<'a>,
    posture: Posture,
    /// Seconds that a step takes at this speed.
    swing: f32,
    /// From a foot's resting place to where it lands.
    lead: Vec3,
}

impl<'a> Gait<'a> {
    pub fn new(config: &'a CrawlerConfig, body: &'a Body, posture: Posture, ball: Ball<'a>) -> Self {
        // Round an even ring of legs a foot waits out one step of its neighbours, and round an odd one two.
        let waits = if config.legs.len().is_multiple_of(2) { 1.15 } else { 2.0 };
        let swing = (config.stride / (waits * body.velocity.length()).max(1e-6)).min(config.step_time);
        Self { config, body, ball, posture, swing, lead: body.velocity * swing * waits / 2.0 }
    }

    /// Moves the feet, and counts those that came down.
    pub fn step(&self, feet: &mut Vec<Foot>, seconds: f32, sketch: &mut Sketch) -> u32 {
        let legs = &self.config.legs;
        if feet.len() != legs.len()
            || feet.iter().flat_map(|foot| foot.neighbours).any(|leg| leg >= legs.len())
        {
            *feet = (0..legs.len()).map(|index| self.new_foot(index)).collect();
        }
        let mut footfalls = 0;
        for (foot, leg) in feet.iter_mut().zip(legs) {
            foot.ride(self.ball);
            if let Some(raised) = self.posture.raised_foot(leg) {
                self.hold_up(foot, leg, raised, seconds);
            } else if self.swing(foot, leg, seconds) {
                footfalls += 1;
            }
        }
        for (index, leg) in legs.iter().enumerate() {
            if self.posture.raised_foot(leg).is_none() {
                self.take_turn(feet, index);
            }
        }
        for (foot, leg) in feet.iter_mut().zip(legs) {
            let hip = self.hip(leg);
            if !foot.is_planted() {
                foot.position = hip + (foot.position - hip).clamp_length_max(leg.length * LIMIT);
            }
            let tone = if foot.is_planted() { Tone::Passed } else { Tone::Chosen };
            sketch.add_in(tone, Shape::Line([hip, foot.position]));
            sketch.add_in(tone, Shape::Capsule(Capsule::ball(foot.position, leg.length / 30.0)));
        }
        footfalls
    }

    fn new_foot(&self, index: usize) -> Foot {
        let legs = &self.config.legs;
        let mut ring: Vec<usize> = (0..legs.len()).collect();
        ring.sort_by(|&a, &b| {
            legs[a].foot.x.atan2(legs[a].foot.z).total_cmp(&legs[b].foot.x.atan2(legs[b].foot.z))
        });
        let place = ring.iter().position(|&other| other == index).unwrap_or(0);
        let neighbours = [1, legs.len() - 1].map(|on| ring[(place + on) % legs.len()]);
        let mut foot = Foot {
            position: self.home(&legs[index]),
            normal: self.body.up(),
            phase: Phase::Dangling,
            neighbours,
        };
        foot.plant(self.find_hold(&legs[index], 0.0));
        foot
    }

    fn hip(&self, leg: &Leg) -> Vec3 {
        self.body.position + self.body.rotation * leg.hip
    }

    fn home(&self, leg: &Leg) -> Vec3 {
        self.body.position + self.body.rotation * leg.foot.with_y(-self.config.height)
    }

    /// Takes a foot off its surface, and moves it towards a place in the body's frame.
    fn hold_up(&self, foot: &mut Foot, leg: &Leg, place: Vec3, seconds: f32) {
        let share = damping(RAISING, seconds);
        foot.phase = Phase::Dangling;
        foot.position += self.body.velocity * seconds;
        foot.position = foot.position.lerp(self.body.position + self.body.rotation * place, share);
        // The higher that a foot is held, the more its sole is shown to what is ahead.
        let raised = (place - leg.hip).normalize_or_zero().y.max(0.0);
        let normal = self.body.up().lerp(-self.body.forward(), raised);
        foot.normal = foot.normal.lerp(normal, share).normalize_or(self.body.up());
    }

    /// Moves a foot that is in the air, and says whether it landed.
    fn swing(&self, foot: &mut Foot, leg: &Leg, seconds: f32) -> bool {
        match &mut foot.phase {
            Phase::Planted(_) => {}
            Phase::Dangling => {
                let splayed = self.home(leg) + self.body.up() * self.config.height / 2.0;
                foot.position += self.body.velocity * seconds;
                foot.position = foot.position.lerp(splayed, damping(3.0 / self.config.step_time, seconds));
            }
            Phase::Stepping { from, to, progress } => {
                *progress += seconds / self.swing;
                // It lands in the step that is nearest to its time.
                if *progress + seconds / self.swing / 2.0 >= 1.0 {
                    let hold = *to;
                    foot.plant(Some((hold, foot.normal)));
                    return true;
                }
                let lift =
                    self.config.step_height * (from.distance(to.point) / self.config.stride).clamp(0.3, 1.0);
                let out = (foot.normal + self.body.up()).normalize_or(foot.normal);
                foot.position =
                    from.lerp(to.point, ramp(0.0, 1.0, *progress)) + out * lift * (*progress * PI).sin();
            }
        }
        false
    }

    /// How badly a foot wants to step. At 1 it does, when it may.
    fn urge(&self, foot: &Foot, leg: &Leg) -> f32 {
        match foot.phase {
            Phase::Planted(hold) => {
                let patience = (self.lead.length() * 1.6).max(self.config.stride / 6.0);
                let stretch = foot.position.distance(self.hip(leg)) / leg.length;
                hold.aim.distance(self.home(leg) + self.lead) / patience + 3.0 * ramp(EASY, LIMIT, stretch)
            }
            Phase::Stepping { .. } | Phase::Dangling => 0.0,
        }
    }

    fn take_turn(&self, feet: &mut [Foot], index: usize) {
        let (legs, foot) = (&self.config.legs, feet[index]);
        if foot.is_stepping() {
            return;
        }
        let (leg, urge) = (&legs[index], self.urge(&foot, &legs[index]));
        let must = match foot.phase {
            Phase::Planted(_) => foot.position.distance(self.hip(leg)) > leg.length * LIMIT,
            _ => self.body.grip.is_some(),
        };
        let others = foot.neighbours.into_iter().filter(|&other| other != index);
        let goes_first =
            |other: usize| feet[other].is_stepping() || self.urge(&feet[other], &legs[other]) > urge;
        if !must && (urge < 1.0 || others.clone().any(goes_first)) {
            return;
        }
        if foot.phase == Phase::Dangling {
            return feet[index].plant(self.find_hold(leg, 0.0));
        }
        for other in others {
            if feet[other].is_stepping() {
                feet[other].plant(self.find_hold(&legs[other], 0.0));
            }
        }
        let Some((to, normal)) = self.find_hold(leg, self.swing).or_else(|| self.find_hold(leg, 0.0)) else {
            if must {
                feet[index].plant(None);
            }
            return;
        };
        (feet[index].phase, feet[index].normal) =
            (Phase::Stepping { from: foot.position, to, progress: 0.0 }, normal);
    }

    /// A place for a foot that lands in some seconds: what lies that way from the body, or else the
    /// nearest edge, or else the surface that the body grips.
    fn find_hold(&self, leg: &Leg, seconds: f32) -> Option<(Hold, Vec3)> {
        let (ball, grip, ahead) = (self.ball, self.body.grip?, self.body.velocity * seconds);
        let (hip, aim) = (self.hip(leg) + ahead, self.home(leg) + ahead + self.lead);
        let is_within = |hit: &Hit, share: f32| hit.point.distance(hip) <= leg.length * share;
        let hit = ball.cast_of(0.0, self.body.position, (aim - self.body.position) * 1.25);
        let hit = hit.filter(|hit| is_within(hit, EASY));
        let hit = hit.or_else(|| {
            let from = aim.lerp(self.body.position, 0.25);
            ball.nearest(from, leg.length).filter(|hit| is_within(hit, EASY))
        });
        let hit = hit
            .or_else(|| ball.nearest(hip, leg.length * LIMIT))
            .or(Some(grip).filter(|grip| is_within(grip, LIMIT)))?;
        Some((Hold { point: hit.point, aim, mount: Mount::new(hit.surface, ball.world)? }, hit.normal))
    }
}
