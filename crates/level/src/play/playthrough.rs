//! One player in one level, stepped with no engine.

use glam::Vec3;
use setpiece::{
    character::CharacterInput,
    logic::{Attack, Event, EventKind, Inventory, Logic, LogicState, ThingId, ThingState, Visitor},
    player::{Player, PlayerConfig, PlayerOutcome, Surroundings},
};

use crate::{Bounds, Collision, Kind, Level};

/// Seconds in one step of a [`Playthrough`]. It is Bevy's fixed step too.
pub const STEP: f32 = 1.0 / 64.0;
/// Metres under the level's lowest point at which a player has fallen out of it.
const ABYSS: f32 = 20.0;

/// What a player does in one step.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Control {
    /// The stick and the buttons.
    pub input: CharacterInput,
    /// A shot or a fight.
    pub attack: Option<Attack>,
}

/// All that changes as a level is played.
#[derive(Clone)]
pub(crate) struct Moment {
    player: Player,
    visitor: Visitor,
    state: LogicState,
    /// The exit that the player has got to.
    exit: Option<ThingId>,
    is_dead: bool,
}

/// A solid thing, and the state in which it was last put in the collision world.
struct Solid {
    thing: ThingId,
    placed: ThingState,
    has_velocity: bool,
}

/// The level's logic, its collision world and a player, stepped together.
pub struct Playthrough {
    logic: Logic,
    config: PlayerConfig,
    world: Collision,
    solids: Vec<Solid>,
    lowest: f32,
    now: Moment,
    events: Vec<Event>,
}

impl Playthrough {
    /// A level at its beginning, with a player whose feet are at `start`.
    pub fn new(level: &Level, config: PlayerConfig, start: Vec3) -> Self {
        Self::in_world(level, Collision::new(level), config, start)
    }

    /// The same, where the level's collision world has been made already.
    pub(crate) fn in_world(level: &Level, world: Collision, config: PlayerConfig, start: Vec3) -> Self {
        let logic = level.logic();
        let things = &level.things;
        let facing = things.iter().find(|thing| thing.kind == Kind::Start).map_or(0.0, |start| start.facing);
        let solids = (0..things.len()).filter(|&thing| things[thing].kind.is_solid());
        let corners = level.triangles.iter().flat_map(|triangle| triangle.corners);
        let volumes = things.iter().map(|thing| thing.volume.bounds().min);
        Self {
            now: Moment {
                player: Player::new(start, facing),
                visitor: Visitor::default(),
                state: logic.begin(),
                exit: None,
                is_dead: false,
            },
            solids: solids
                .map(|thing| Solid { thing, placed: ThingState::default(), has_velocity: false })
                .collect(),
            lowest: Bounds::around(corners.chain(volumes)).min.y - ABYSS,
            events: Vec::new(),
            logic,
            config,
            world,
        }
    }

    /// Moves everything on by [`STEP`].
    pub fn step(&mut self, control: &Control) -> PlayerOutcome {
        let now = &mut self.now;
        now.visitor.body = now.player.body(&self.config);
        now.visitor.attack = control.attack;
        self.events.clear();
        self.logic.step(
            &mut now.state,
            std::slice::from_mut(&mut now.visitor),
            STEP,
            &self.world,
            &mut self.events,
        );
        self.place_solids(STEP);

        let now = &mut self.now;
        let outcome =
            now.player.step(&self.config, &control.input, &now.visitor.surroundings, STEP, &self.world);
        for event in &self.events {
            match event.kind {
                EventKind::Killed => now.is_dead = true,
                EventKind::SetOff if self.logic.things()[event.thing].kind == Kind::Exit && !now.is_dead => {
                    now.exit = Some(event.thing);
                }
                _ => {}
            }
        }
        now.is_dead |= now.player.character.feet().y < self.lowest;
        outcome
    }

    /// Puts the solids that have changed where the logic has them. They took some seconds to get there.
    fn place_solids(&mut self, seconds: f32) {
        for solid in &mut self.solids {
            let (was, is) = (solid.placed, self.now.state.thing(solid.thing));
            let surface = Collision::surface_of(solid.thing);
            let has_moved = (was.from, was.to, was.share) != (is.from, is.to, is.share);
            if has_moved || solid.has_velocity {
                self.world.move_to(surface, self.logic.placement(&self.now.state, solid.thing), seconds);
            }
            if was.is_gone != is.is_gone {
                self.world.set_enabled(surface, !is.is_gone);
            }
            solid.placed = is;
            solid.has_velocity = has_moved;
        }
    }

    /// This moment, to go back to.
    pub(crate) fn moment(&self) -> Moment {
        self.now.clone()
    }

    /// Goes back to an earlier moment.
    pub(crate) fn restore(&mut self, moment: &Moment) {
        self.now.clone_from(moment);
        self.events.clear();
        self.place_solids(0.0);
    }

    /// The player.
    pub fn player(&self) -> &Player {
        &self.now.player
    }

    /// What the level did to the player's movement in the last step.
    pub fn surroundings(&self) -> &Surroundings {
        &self.now.visitor.surroundings
    }

    /// What the player can do.
    pub fn config(&self) -> &PlayerConfig {
        &self.config
    }

    /// What the player has taken.
    pub fn inventory(&self) -> &Inventory {
        &self.now.visitor.inventory
    }

    /// The level's logic.
    pub fn logic(&self) -> &Logic {
        &self.logic
    }

    /// The state of the level's things.
    pub fn state(&self) -> &LogicState {
        &self.now.state
    }

    /// The level's solids, where they are now.
    pub fn world(&self) -> &Collision {
        &self.world
    }

    /// What happened in the last step.
    pub fn events(&self) -> &[Event] {
        &self.events
    }

    /// The exit that the player has got to alive.
    pub fn exit(&self) -> Option<ThingId> {
        self.now.exit
    }

    /// Whether the player has been burnt or crushed, or has fallen out of the level.
    pub fn is_dead(&self) -> bool {
        self.now.is_dead
    }
}
