//! What a pair of tracked hands takes hold of, carries and throws.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::{Carry, GrabConfig, Pulse, TrackedInput};
use crate::{
    Side,
    world::{Placement, SurfaceId},
};

/// Something that a hand touches or holds.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Load {
    /// Which it is.
    pub id: SurfaceId,
    /// Where it is.
    pub placement: Placement,
    /// Its kilograms, if it can be moved. With none it is a handle, and stays put.
    pub mass: Option<f32>,
    /// Whether a character stands on it. Nobody lifts what they stand on.
    pub is_stood_on: bool,
}

/// What a step is given. Each pair has the left hand's first.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct GraspInput {
    /// The hands.
    pub hands: [TrackedInput; 2],
    /// The nearest thing within each one's reach.
    pub touched: [Option<Load>; 2],
    /// What each [holds](Grasp::held), as it is now. None if it is no longer there.
    pub held: [Option<Load>; 2],
}

/// What a hand did with a thing.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum GraspEvent {
    /// It took hold.
    Grabbed(Side, SurfaceId),
    /// It let go, lost it, or gave it to the other hand.
    Released(Side, SurfaceId),
    /// It could not lift it.
    TooHeavy(Side, SurfaceId),
}

impl GraspEvent {
    /// The hand that feels it, and what it feels.
    pub fn pulse(&self) -> Option<(Side, Pulse)> {
        let (side, seconds) = match *self {
            Self::Grabbed(side, _) => (side, 0.03),
            Self::TooHeavy(side, _) => (side, 0.2),
            Self::Released(..) => return None,
        };
        Some((side, Pulse { strength: 0.4, frequency: 160.0, seconds }))
    }
}

/// The motion to give a load.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Push {
    /// Which it is.
    pub id: SurfaceId,
    /// Its velocity.
    pub linear: Vec3,
    /// Its angular velocity. One that is thrown keeps its own.
    pub angular: Option<Vec3>,
}

/// What a step asks of the engine.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct GraspOutcome<'a> {
    /// For each hand's load.
    pub pushes: [Option<Push>; 2],
    /// In order.
    pub events: &'a [GraspEvent],
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
struct Hold {
    id: SurfaceId,
    /// None for a handle.
    carry: Option<Carry>,
}

/// What a pair of hands holds.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Grasp {
    was_down: [bool; 2],
    holds: [Option<Hold>; 2],
    #[serde(skip)]
    events: Vec<GraspEvent>,
}

impl Grasp {
    /// What the left hand holds, and the right.
    pub fn held(&self) -> [Option<SurfaceId>; 2] {
        self.holds.map(|hold| Some(hold?.id))
    }

    /// Each surface that it remembers, to be renamed when it is loaded into another run.
    pub fn surfaces_mut(&mut self) -> Vec<&mut SurfaceId> {
        self.holds.iter_mut().flatten().map(|hold| &mut hold.id).collect()
    }

    /// Moves it on by some seconds.
    pub fn step(&mut self, config: &GrabConfig, input: &GraspInput, seconds: f32) -> GraspOutcome<'_> {
        self.events.clear();
        let mut pushes = [None; 2];
        for side in Side::BOTH {
            let hand = input.hands[side];
            let pose = hand.tracked().filter(|_| hand.is_down);
            let was_down = std::mem::replace(&mut self.was_down[side], hand.is_down);
            let mut load = input.held[side];
            if !was_down
                && let Some(pose) = pose
                && let Some(touched) = input.touched[side]
            {
                self.take(config, side, pose, touched);
                load = Some(touched);
            }
            pushes[side] = self.carry(config, side, pose, load, seconds);
        }
        GraspOutcome { pushes, events: &self.events }
    }

    fn take(&mut self, config: &GrabConfig, side: Side, hand: Placement, load: Load) {
        if self.holds[side.other()].take_if(|hold| hold.id == load.id).is_some() {
            self.events.push(GraspEvent::Released(side.other(), load.id));
        }
        if load.mass.is_some_and(|mass| mass > config.strength) {
            self.holds[side] = None;
            self.events.push(GraspEvent::TooHeavy(side, load.id));
        } else {
            let carry = load.mass.map(|_| Carry::new(hand, load.placement));
            self.holds[side] = Some(Hold { id: load.id, carry });
            self.events.push(GraspEvent::Grabbed(side, load.id));
        }
    }

    fn carry(
        &mut self,
        config: &GrabConfig,
        side: Side,
        hand: Option<Placement>,
        load: Option<Load>,
        seconds: f32,
    ) -> Option<Push> {
        let Hold { id, carry } = self.holds[side].as_mut()?;
        let id = *id;
        let mut throw = None;
        match (load, carry) {
            (Some(_), None) if hand.is_some() => return None,
            (Some(load), Some(carry)) if load.mass.is_some() => {
                if !load.is_stood_on
                    && let Some(hand) = hand
                    && let Some([linear, angular]) = carry.step(config, hand, load.placement, seconds)
                {
                    return Some(Push { id, linear, angular: Some(angular) });
                }
                throw = Some(Push { id, linear: carry.throw(), angular: None });
            }
            _ => {}
        }
        self.holds[side] = None;
        self.events.push(GraspEvent::Released(side, id));
        throw
    }
}
