//! A model that is put together on a turntable.
//!
//! All is in the frame of a base, whose origin is the middle of the turntable. The model turns about its Y.

mod bench;
mod flight;
mod loose;
mod matching;
mod part;
mod scatter;
mod turntable;

use glam::{Quat, Vec2, Vec3};
use serde::{Deserialize, Serialize};

pub use self::{
    bench::{Bench, BenchInput},
    loose::{ModelError, ModelNode, loose_parts},
    matching::{NodePath, match_nodes},
    part::Part,
    scatter::{Scatter, Zone},
};
use self::{flight::Flight, turntable::Turntable};
use crate::{
    ConfigError,
    curves::{ramp, turn_between, yaw_of},
    saved::sane,
    world::{Placement, SurfaceId, World},
};

/// The feel of the turntable, and of a part's flight.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "bevy_reflect", derive(bevy_reflect::Reflect))]
#[serde(default)]
pub struct AssemblyConfig {
    /// Radians that it turns for a drag as long as the screen is high, 0 to 100.
    pub drag: f32,
    /// How quickly a flick dies away, 0.1 to 100 in 1/s.
    pub friction: f32,
    /// The share of the screen's height that a press may move and still be a click, 0 to 1.
    pub click: f32,
    /// Radians that a slot may face away from its part before the model turns to it, 0 to π.
    pub turn_angle: f32,
    /// Seconds that that turn takes, 0.01 to 10.
    pub turn_time: f32,
    /// Seconds that a flight takes, 0.01 to 10.
    pub flight_time: f32,
    /// Seconds into the flight at which its sound plays, from 0 to `flight_time`.
    pub sound_delay: f32,
}

impl Default for AssemblyConfig {
    fn default() -> Self {
        Self {
            drag: 6.0,
            friction: 2.5,
            click: 0.012,
            turn_angle: 1.1,
            turn_time: 0.55,
            flight_time: 0.95,
            sound_delay: 0.88,
        }
    }
}

impl AssemblyConfig {
    /// Names the first field that is out of range.
    pub fn check(&self) -> Result<(), ConfigError> {
        let fields = [
            ("drag", self.drag, 0.0..=100.0),
            ("friction", self.friction, 0.1..=100.0),
            ("click", self.click, 0.0..=1.0),
            ("turn_angle", self.turn_angle, 0.0..=std::f32::consts::PI),
            ("turn_time", self.turn_time, 0.01..=10.0),
            ("flight_time", self.flight_time, 0.01..=10.0),
            ("sound_delay", self.sound_delay, 0.0..=self.flight_time),
        ];
        fields.into_iter().try_for_each(|(field, value, range)| ConfigError::check(field, value, range))
    }
}

/// What is under the pointer. A slot has the index of the part that was modelled in it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Pick {
    /// A part that is still loose.
    Part(usize),
    /// A slot that is still empty.
    Slot(usize),
}

/// The player's pointer in a step, and the puzzle's place.
#[derive(Debug, Clone, Copy, Default)]
pub struct AssemblyInput<'a> {
    /// Every part, loose or not.
    pub parts: &'a [Part],
    /// Each part's surface, which its own flight ignores.
    pub surfaces: &'a [SurfaceId],
    /// Where the base is in the world.
    pub base: Placement,
    /// The nearest thing under the pointer that [`Assembly::can_pick`]. None if the body is in front.
    pub pick: Option<Pick>,
    /// Whether the button is down.
    pub is_down: bool,
    /// How far the pointer has moved, in heights of the screen.
    pub moved: Vec2,
    /// Radians a second that a stick or the keys turn it.
    pub spin: f32,
}

/// What happened.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Event {
    /// This part was selected.
    Selected(usize),
    /// It no longer is.
    Deselected(usize),
    /// This part does not fit this slot.
    Refused(usize, usize),
    /// It is time for the sound of this part's flight.
    Sound(usize),
    /// This part is in this slot.
    Placed(usize, usize),
    /// Every part is.
    Finished,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
enum Place {
    Loose(#[serde(deserialize_with = "sane")] Placement),
    In(usize),
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
enum Phase {
    #[default]
    Idle,
    Selected(usize),
    Turning {
        part: usize,
        slot: usize,
        #[serde(deserialize_with = "sane")]
        angles: [f32; 2],
        seconds: f32,
    },
    Flying {
        part: usize,
        slot: usize,
        flight: Flight,
        seconds: f32,
    },
}

/// One puzzle.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Assembly {
    places: Vec<Place>,
    phase: Phase,
    turntable: Turntable,
    /// What the game has picked, for the next step.
    #[serde(skip)]
    picked: Vec<Pick>,
    #[serde(skip)]
    events: Vec<Event>,
}

impl Assembly {
    /// With each part lying somewhere, as a [`Scatter`] gives.
    pub fn new(places: &[Placement]) -> Self {
        Self { places: places.iter().copied().map(Place::Loose).collect(), ..Self::default() }
    }

    /// Whether it is a state of so many parts. A saved one may not be, if the model has changed.
    pub fn fits(&self, parts: usize) -> bool {
        let busy = match self.phase {
            Phase::Idle => None,
            Phase::Selected(part) => Some(part),
            Phase::Turning { part, slot, .. } | Phase::Flying { part, slot, .. } => Some(part.max(slot)),
        };
        self.places.len() == parts
            && (0..parts).filter_map(|part| self.slot_of(part)).chain(busy).all(|index| index < parts)
    }

    /// Radians that the model is turned.
    pub fn angle(&self) -> f32 {
        self.turntable.angle
    }

    /// The part that is selected, or on its way.
    pub fn selected(&self) -> Option<usize> {
        match self.phase {
            Phase::Idle => None,
            Phase::Selected(part) | Phase::Turning { part, .. } | Phase::Flying { part, .. } => Some(part),
        }
    }

    /// The slot that a part is in.
    pub fn slot_of(&self, part: usize) -> Option<usize> {
        if let Place::In(slot) = self.places[part] { Some(slot) } else { None }
    }

    /// Whether every part is placed.
    pub fn is_finished(&self) -> bool {
        self.places.iter().all(|place| matches!(place, Place::In(_)))
    }

    /// Whether a press has become a drag.
    pub fn is_dragged(&self) -> bool {
        self.turntable.is_dragged()
    }

    /// Whether a click on something would do anything. The pointer goes through a slot that cannot be picked.
    pub fn can_pick(&self, pick: Pick) -> bool {
        match (self.phase, pick) {
            (Phase::Idle | Phase::Selected(_), Pick::Part(part)) => {
                matches!(self.places.get(part), Some(Place::Loose(_)))
            }
            (Phase::Selected(_), Pick::Slot(slot)) => {
                slot < self.places.len() && !self.places.contains(&Place::In(slot))
            }
            _ => false,
        }
    }

    /// Lets go of the selection and the turntable, as when the player leaves. A flight goes on.
    pub fn let_go(&mut self) {
        self.turntable.let_go();
        if matches!(self.phase, Phase::Selected(_)) {
            self.phase = Phase::Idle;
        }
    }

    /// Where a part is.
    pub fn placement(&self, config: &AssemblyConfig, parts: &[Part], part: usize) -> Placement {
        match (self.places[part], self.phase) {
            (Place::In(slot), _) => self.turned(&parts[slot]),
            (_, Phase::Flying { part: own, flight, seconds, .. }) if own == part => {
                flight.at(&parts[part], seconds / config.flight_time)
            }
            (Place::Loose(placement), _) => placement,
        }
    }

    fn turned(&self, part: &Part) -> Placement {
        let turn = Quat::from_rotation_y(self.angle());
        Placement { position: turn * part.slot.position, rotation: turn * part.slot.rotation }
    }

    /// Picks something in the next step, as a click on it would.
    pub fn pick(&mut self, pick: Pick) {
        self.picked.push(pick);
    }

    /// Moves it on by some seconds, and says what happened. The world has the model as it was after the last step.
    pub fn step(
        &mut self,
        config: &AssemblyConfig,
        input: &AssemblyInput,
        seconds: f32,
        world: &dyn World,
    ) -> &[Event] {
        let gone = crate::curves::elapsed(seconds);
        self.events.clear();
        match self.phase {
            Phase::Idle | Phase::Selected(_) => {
                let is_click = self.turntable.step(config, input, gone);
                let clicked = input.pick.filter(|_| is_click);
                for pick in std::mem::take(&mut self.picked).into_iter().chain(clicked) {
                    if self.can_pick(pick) {
                        self.click(config, input.parts, pick);
                    }
                }
            }
            Phase::Turning { part, slot, angles, seconds } if self.turntable.angle != angles[1] => {
                let seconds = seconds.max(0.0) + gone;
                let share = ramp(0.0, config.turn_time, seconds);
                self.turntable.angle =
                    if share < 1.0 { angles[0] + (angles[1] - angles[0]) * share } else { angles[1] };
                self.phase = Phase::Turning { part, slot, angles, seconds };
            }
            Phase::Turning { part, slot, .. } => {
                let ends = [self.placement(config, input.parts, part), self.turned(&input.parts[slot])];
                let flight = Flight::plan(&input.parts[part], ends, input.base, input.surfaces[part], world);
                self.phase = Phase::Flying { part, slot, flight, seconds: 0.0 };
                self.events.extend((config.sound_delay == 0.0).then_some(Event::Sound(part)));
            }
            Phase::Flying { part, slot, flight, seconds } => {
                self.events.extend(
                    (seconds < config.sound_delay && seconds + gone >= config.sound_delay)
                        .then_some(Event::Sound(part)),
                );
                self.phase = Phase::Flying { part, slot, flight, seconds: seconds.max(0.0) + gone };
                if seconds + gone >= config.flight_time {
                    (self.phase, self.places[part]) = (Phase::Idle, Place::In(slot));
                    self.events.push(Event::Placed(part, slot));
                    self.events.extend(self.is_finished().then_some(Event::Finished));
                }
            }
        }
        &self.events
    }

    fn click(&mut self, config: &AssemblyConfig, parts: &[Part], pick: Pick) {
        match (self.selected(), pick) {
            (old, Pick::Part(part)) => {
                self.events.extend(
                    old.map(Event::Deselected)
                        .into_iter()
                        .chain((old != Some(part)).then_some(Event::Selected(part))),
                );
                self.phase = if old == Some(part) { Phase::Idle } else { Phase::Selected(part) };
            }
            (Some(part), Pick::Slot(slot)) if !parts[part].is_like(&parts[slot]) => {
                self.events.push(Event::Refused(part, slot))
            }
            (Some(part), Pick::Slot(slot)) => {
                let middle =
                    |own: usize, at: Placement| (at.position + at.rotation * parts[own].centre()).with_y(0.0);
                let (facing, towards): (Vec3, Vec3) = (
                    middle(slot, self.turned(&parts[slot])),
                    middle(part, self.placement(config, parts, part)),
                );
                let turn = turn_between(yaw_of(facing), yaw_of(towards));
                // A slot on the axis faces no way.
                let must_turn =
                    turn.abs() > config.turn_angle && facing.length() > parts[slot].radius() / 10.0;
                self.turntable.stop();
                self.phase = Phase::Turning {
                    part,
                    slot,
                    angles: [self.angle(), self.angle() + turn * f32::from(must_turn)],
                    seconds: 0.0,
                };
            }
            (None, Pick::Slot(_)) => {}
        }
    }
}
