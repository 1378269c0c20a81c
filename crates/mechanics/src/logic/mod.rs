//! A level's logic: doors, lifts, trains, buttons, triggers, teleporters, jump pads, ladders, liquids and keys.
//!
//! [`Logic`] holds the level's [`Thing`]s and how they are wired, and never changes. [`LogicState`] is all that does.
//! In each fixed step:
//!
//! 1. give each [`Visitor`] their player's [`Body`], and call [`Logic::step`];
//! 2. put each solid thing at its [`Logic::placement`], and take away those that are gone;
//! 3. step each [`Player`](crate::player::Player) with their visitor's `surroundings`.
//!
//! [`Outlook`] answers for the same rules what could come of setting a thing off, without playing it.

mod keyed;
mod kind;
mod links;
mod movers;
mod outlook;
mod reach;
mod signals;
mod state;
mod thing;
mod touch;
mod visitor;

use glam::Vec3;
use rustc_hash::FxHashMap;

use self::links::Links;
pub use self::{
    keyed::KeyedState,
    kind::{Kind, Trip},
    outlook::Outlook,
    reach::SHOT_RANGE,
    state::{LogicState, ThingState},
    thing::{Hinge, Thing},
    visitor::{Attack, Body, Inventory, Visitor},
};
use crate::{
    curves::elapsed,
    world::{Bounds, Placement, SurfaceId, World},
};

/// The index of a thing among those that a [`Logic`] was made of.
pub type ThingId = usize;

/// Something that happened in a step.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Event {
    /// What it happened to, or what did it to a player.
    pub thing: ThingId,
    /// The index of the player who did it or suffered it. None when a signal or time did it.
    pub visitor: Option<usize>,
    /// What happened.
    pub kind: EventKind,
}

/// The sorts of event.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub enum EventKind {
    /// It was opened, pressed, entered, taken, read or defeated. A teleporter has sent the player on.
    SetOff,
    /// The player came to it without its key.
    Locked,
    /// This other thing fired it.
    Fired(ThingId),
    /// This other thing removed it.
    Removed(ThingId),
    /// A mover left a stop.
    Departed,
    /// A mover came to rest at this stop.
    Arrived(usize),
    /// The player stepped on a jump pad.
    Threw,
    /// It did the player so much damage in this step.
    Hurt(f32),
    /// It burnt or crushed the player. What comes of that is the game's choice.
    Killed,
}

/// The things of a level, and how they set each other off.
///
/// An id that is out of range stands for a thing that is nowhere and does nothing.
#[derive(Debug, Clone, Default)]
pub struct Logic {
    things: Vec<Thing>,
    links: Vec<Links>,
    /// The box around each thing's geometry, as the file has it.
    extents: Vec<Bounds>,
    /// The things that do something to a player who touches them, each with the box around all that its volume covers.
    touchable: Vec<(ThingId, Bounds)>,
    liquids: Vec<(ThingId, Bounds)>,
    things_by_surface: FxHashMap<SurfaceId, ThingId>,
}

/// One step while it is worked out.
struct Step<'a> {
    logic: &'a Logic,
    state: &'a mut LogicState,
    events: &'a mut Vec<Event>,
    seconds: f32,
    /// Seconds by which the signal that is being delivered is overdue. What it sets off waits that much less, so that
    /// a ring of delays keeps the same time at any rate.
    overdue: f32,
}

impl Logic {
    /// Wires some things together by their names.
    pub fn new(things: Vec<Thing>) -> Self {
        let mut touchable = Vec::new();
        let mut liquids = Vec::new();
        for (id, thing) in things.iter().enumerate() {
            let is_touched = thing.trip == Trip::Touch && thing.kind.is_set_off_by_players();
            if is_touched || matches!(thing.kind, Kind::JumpPad | Kind::Hazard | Kind::Ladder) {
                // A door's volume stays where it is, and that of what is carried goes along.
                let stops = if thing.carrier.is_some() { &thing.stops[..] } else { &[] };
                let offsets = stops.iter().chain([&Vec3::ZERO]);
                let corners = offsets.flat_map(|&offset| thing.volume.bounds().moved(offset).corners());
                let reach = if thing.kind == Kind::Ladder { touch::LADDER_REACH } else { Vec3::ZERO };
                touchable.push((id, Bounds::around(corners).grown(reach)));
            } else if thing.kind.is_liquid() {
                liquids.push((id, thing.volume.bounds()));
            }
        }
        Self {
            links: links::wire(&things),
            extents: things.iter().map(Thing::bounds).collect(),
            touchable,
            liquids,
            things_by_surface: FxHashMap::default(),
            things,
        }
    }

    /// Says that a surface of the world is a thing's own, so that it can be ridden, shot and reached.
    pub fn bind(&mut self, thing: ThingId, surface: SurfaceId) {
        if thing < self.things.len() {
            self.things_by_surface.insert(surface, thing);
        }
    }

    /// The thing that a surface was [bound](Self::bind) to.
    pub fn thing_of(&self, surface: SurfaceId) -> Option<ThingId> {
        self.things_by_surface.get(&surface).copied()
    }

    /// Its things, by their ids.
    pub fn things(&self) -> &[Thing] {
        &self.things
    }

    /// The level as it begins.
    pub fn begin(&self) -> LogicState {
        LogicState { things: vec![ThingState::default(); self.things.len()], signals: Vec::new() }
    }

    /// Moves the level on by some seconds, and adds what happened to `events`.
    pub fn step(
        &self,
        state: &mut LogicState,
        visitors: &mut [Visitor],
        seconds: f32,
        world: &dyn World,
        events: &mut Vec<Event>,
    ) {
        // A saved state may be from before the level was edited.
        state.things.resize(self.things.len(), ThingState::default());
        let mut step = Step { logic: self, state, events, seconds: elapsed(seconds), overdue: 0.0 };
        if step.seconds == 0.0 {
            return;
        }
        for (index, visitor) in visitors.iter_mut().enumerate() {
            step.visit(index, visitor, world);
        }
        step.crush(visitors);
        step.cool_down();
        step.deliver_signals();
        step.move_things(visitors);
    }

    /// Sets a thing off as a player's touch would, whatever its key: for a script, or a monster's death.
    pub fn set_off(&self, state: &mut LogicState, thing: ThingId, events: &mut Vec<Event>) {
        state.things.resize(self.things.len(), ThingState::default());
        if thing < self.things.len() {
            Step { logic: self, state, events, seconds: 0.0, overdue: 0.0 }.set_off(thing, None);
        }
    }

    /// Sends a mover to one of its stops, and fires nothing.
    pub fn send(&self, state: &mut LogicState, thing: ThingId, stop: usize) {
        if let Some(mover) = state.things.get_mut(thing) {
            mover.goal = stop;
        }
    }

    /// What takes a thing from where the file has it to where it is now.
    pub fn placement(&self, state: &LogicState, id: ThingId) -> Placement {
        let Some(thing) = self.things.get(id) else { return Placement::default() };
        if state.thing(id).is_teleported
            && let Some(arrival) = self.ambush_arrival(id)
        {
            return Placement { position: arrival - thing.position, ..Placement::default() };
        }
        let mover = thing.carrier.unwrap_or(id);
        let now = state.thing(mover);
        let ease = self.things.get(mover).unwrap_or(thing).ease;
        thing.placement_between(now.from, now.to, ease.share(0.0, 1.0, now.share))
    }

    /// The box around a thing's geometry, where it is now.
    pub fn bounds(&self, state: &LogicState, id: ThingId) -> Bounds {
        self.bounds_at(id, self.placement(state, id))
    }

    /// The box around a thing's geometry at a placement.
    fn bounds_at(&self, id: ThingId, placement: Placement) -> Bounds {
        let Some(extent) = self.extents.get(id) else { return Bounds::around([]) };
        Bounds::around(extent.corners().map(|corner| placement.transform_point(corner)))
    }

    /// Whether a lift, a train, a teleporter or a dormant trigger is switched on.
    pub fn is_on(&self, state: &LogicState, id: ThingId) -> bool {
        let Some(thing) = self.things.get(id) else { return false };
        let now = state.thing(id);
        let has_lapsed = thing.kind == Kind::Teleporter && thing.wait.is_some() && now.cooldown <= 0.0;
        thing.listens.is_none() || (now.signals >= thing.count.max(1) && !has_lapsed)
    }

    /// Where a teleporter sends the player.
    pub fn destination(&self, teleporter: ThingId) -> Option<&Thing> {
        Some(&self.things[self.links_of(teleporter).destination?])
    }

    /// The teleporter that a monster waits in.
    pub fn ambush(&self, monster: ThingId) -> Option<ThingId> {
        self.links_of(monster).ambush
    }

    /// Where that teleporter sends it.
    pub fn ambush_arrival(&self, monster: ThingId) -> Option<Vec3> {
        Some(self.destination(self.ambush(monster)?)?.position)
    }

    /// The things that a thing fires, of those that take any notice.
    pub fn fires(&self, id: ThingId) -> &[ThingId] {
        &self.links_of(id).fires
    }

    /// The things that a thing removes.
    pub fn removes(&self, id: ThingId) -> &[ThingId] {
        &self.links_of(id).removes
    }

    /// Whether anything can take a thing out of the level.
    pub fn is_removable(&self, id: ThingId) -> bool {
        self.links_of(id).is_removable
    }

    /// A thing's links, for an id that the caller gave.
    fn links_of(&self, id: ThingId) -> &Links {
        self.links.get(id).unwrap_or(&links::NONE)
    }
}

impl Step<'_> {
    fn report(&mut self, thing: ThingId, visitor: Option<usize>, kind: EventKind) {
        self.events.push(Event { thing, visitor, kind });
    }
}
