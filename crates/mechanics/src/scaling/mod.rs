//! The scaling spell: one hand points at a thing, and the distance between both sets its size.

mod config;
mod growth;
mod room;

use glam::Vec3;
use serde::{Deserialize, Serialize};

pub use self::{
    config::{SizeConfig, SpellConfig},
    growth::{Crowd, Growth},
    room::{Contact, make_room},
};
use crate::{
    Side,
    curves::damping,
    tracking::{Pulse, TrackedInput},
    world::{Capsule, Purpose, SurfaceId, World},
};

/// The factor by which a thing must leave a limit before it is felt to meet one again.
const REARM: f32 = 1.03;

/// What a step is given.
#[derive(Clone, Copy)]
pub struct SpellInput<'a> {
    /// Left and right.
    pub hands: [TrackedInput; 2],
    /// The size of a thing that can be scaled, and its bounds. None for anything else.
    pub sizes: &'a dyn Fn(SurfaceId) -> Option<(f32, SizeConfig)>,
}

/// Why a thing's size has stopped changing.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Limit {
    /// It is as small as it may be.
    Least,
    /// It is as large as it may be.
    Most,
    /// It has no room.
    Wedged,
}

/// What the spell did.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Event {
    /// The laser came on to a thing that can be scaled.
    Hovered(SurfaceId),
    /// It left it, or went off.
    Unhovered(SurfaceId),
    /// Scaling began.
    Began(SurfaceId),
    /// It met a limit.
    Stopped(SurfaceId, Limit),
    /// Scaling ended, and the thing keeps its size.
    Ended(SurfaceId),
}

/// A hand's laser.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Laser {
    /// Whose it is.
    pub hand: Side,
    /// Where it ends.
    pub end: Vec3,
    /// The thing that it is on, if that can be scaled.
    pub on: Option<SurfaceId>,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
struct Pull {
    /// Metres between the hands: smoothed, and then held still through what jitter is left.
    smooth: f32,
    steady: f32,
    /// The logarithm of the growth that is still to come.
    owed: f32,
    /// The size that the last step asked for.
    asked: f32,
    /// The size at which a limit was last felt.
    stopped_at: Option<f32>,
}

/// The spell of a pair of hands.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Spell {
    stage: Stage,
    was_down: [bool; 2],
    #[serde(skip)]
    events: Vec<Event>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
enum Stage {
    #[default]
    Idle,
    Aiming(Laser),
    Scaling(Laser, Pull),
}

/// What a step asks of the engine.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Outcome<'a> {
    /// The size to give a thing. Give it less if [`make_room`] fails, and the next step reports it as wedged.
    pub resize: Option<(SurfaceId, f32)>,
    /// For both hands.
    pub pulse: Option<Pulse>,
    /// In order.
    pub events: &'a [Event],
}

impl Spell {
    /// The laser that is on. While a thing is scaled, it stays on that.
    pub fn laser(&self) -> Option<Laser> {
        match self.stage {
            Stage::Idle => None,
            Stage::Aiming(laser) | Stage::Scaling(laser, _) => Some(laser),
        }
    }

    /// The thing that is being scaled.
    pub fn scaled(&self) -> Option<SurfaceId> {
        self.laser()?.on.filter(|_| matches!(self.stage, Stage::Scaling(..)))
    }

    /// Each surface that it remembers, to be renamed when it is loaded into another run.
    pub fn surfaces_mut(&mut self) -> Vec<&mut SurfaceId> {
        match &mut self.stage {
            Stage::Idle => Vec::new(),
            Stage::Aiming(laser) | Stage::Scaling(laser, _) => laser.on.iter_mut().collect(),
        }
    }

    /// Moves it on by some seconds.
    pub fn step(
        &mut self,
        config: &SpellConfig,
        input: &SpellInput,
        seconds: f32,
        world: &dyn World,
    ) -> Outcome<'_> {
        let before = [self.laser().and_then(|laser| laser.on), self.scaled()];
        let [left, right] = input.hands.map(|hand| hand.tracked().filter(|_| hand.is_down));
        let spread = left.zip(right).map(|(left, right)| left.position.distance(right.position));
        let aim = |hand: Side| {
            let pose = [left, right][hand]?;
            let way = pose.rotation.normalize() * Vec3::NEG_Z;
            let hit =
                world.cast(Capsule::ball(pose.position, 0.0), way, config.range, Purpose::Seeing.into());
            let on = hit.map(|hit| hit.surface).filter(|&id| (input.sizes)(id).is_some());
            Some(Laser { hand, end: pose.position + way * hit.map_or(config.range, |hit| hit.distance), on })
        };
        let holds = |laser: Laser| spread.is_some() && laser.on.and_then(input.sizes).is_some();
        self.stage = match self.stage {
            Stage::Scaling(laser, _) if holds(laser) => self.stage,
            _ => self.laser().and_then(|laser| aim(laser.hand)).map_or(Stage::Idle, Stage::Aiming),
        };
        let mut pressed = Side::BOTH.map(|hand| {
            let (own, was_down) = (input.hands[hand], self.was_down[hand]);
            (own.is_down && !was_down && !own.touches).then(|| aim(hand)).flatten()
        });
        self.was_down = input.hands.map(|hand| hand.is_down);
        // Of two presses at once, the one that points at something leads.
        pressed.sort_by_key(|laser| laser.is_none_or(|laser| laser.on.is_none()));
        for own in pressed.into_iter().flatten() {
            self.stage = match (self.stage, spread) {
                (Stage::Aiming(other), Some(spread)) if other.hand != own.hand && holds(other) => {
                    Stage::Scaling(
                        other,
                        Pull { smooth: spread, steady: spread, owed: 0.0, asked: 0.0, stopped_at: None },
                    )
                }
                _ => Stage::Aiming(own),
            };
        }

        let after = [self.laser().and_then(|laser| laser.on), self.scaled()];
        let changed =
            |own: [Option<SurfaceId>; 2], index: usize| own[index].filter(|_| before[index] != after[index]);
        let changes = [
            changed(before, 1).map(Event::Ended),
            changed(before, 0).map(Event::Unhovered),
            changed(after, 0).map(Event::Hovered),
            changed(after, 1).map(Event::Began),
        ];
        self.events.clear();
        self.events.extend(changes.into_iter().flatten());
        let (mut resize, mut pulse) =
            (None, changed(after, 0).map(|_| Pulse { strength: 0.2, frequency: 300.0, seconds: 0.015 }));
        if let (Stage::Scaling(Laser { on: Some(id), .. }, pull), Some(spread)) = (&mut self.stage, spread)
            && let Some((size, bounds)) = (input.sizes)(*id)
        {
            let seconds = crate::curves::elapsed(seconds).min(1.0);
            let limit = pull.step(config, &bounds, spread, size, seconds);
            self.events.extend(limit.map(|limit| Event::Stopped(*id, limit)));
            resize = (pull.asked != size).then_some((*id, pull.asked));
            let share = bounds.share(size);
            let hum = Pulse {
                strength: 0.1 + 0.4 * share,
                frequency: 260.0 - 160.0 * share,
                seconds: 2.0 * seconds,
            };
            pulse = match limit {
                Some(_) => Some(Pulse { strength: 1.0, frequency: 50.0, seconds: 0.15 }),
                None => resize.filter(|_| pull.stopped_at.is_none()).map(|_| hum),
            };
        }
        Outcome { resize, pulse, events: &self.events }
    }
}

impl Pull {
    fn step(
        &mut self,
        config: &SpellConfig,
        bounds: &SizeConfig,
        spread: f32,
        size: f32,
        seconds: f32,
    ) -> Option<Limit> {
        self.smooth += (spread - self.smooth) * damping(config.smoothing, seconds);
        let steady = self.steady.max(self.smooth - config.slack).min(self.smooth + config.slack);
        let is_wedged = size < self.asked * 0.9999;
        // A difference and not a ratio of distances, so that hands which touch do no harm.
        self.owed = self.owed * f32::from(!is_wedged) + (steady - self.steady) * bounds.speed.ln();
        let most = config.fastest.ln() * seconds;
        let change = self.owed.clamp(-most, most);
        let wanted = size * change.exp();
        (self.steady, self.asked) = (steady, wanted.clamp(bounds.least.min(size), bounds.most.max(size)));
        self.owed = if self.asked == wanted { self.owed - change } else { 0.0 };
        self.stopped_at = self.stopped_at.filter(|at| (size / at).max(at / size) < REARM);
        let limits = [
            (is_wedged, Limit::Wedged),
            (wanted > self.asked, Limit::Most),
            (wanted < self.asked, Limit::Least),
        ];
        let (_, limit) = limits.into_iter().find(|(is_so, _)| *is_so && self.stopped_at.is_none())?;
        self.stopped_at = Some(if is_wedged { size } else { self.asked });
        Some(limit)
    }
}
