//! The bot's playthrough, which can be rewound, and the record of the run that has not been.

use glam::Vec3;
use setpiece::{
    character::CharacterInput,
    logic::{Attack, Event, EventKind, ThingId},
};

use super::{Control, Playthrough, Recording, STEP, controls, playthrough::Moment};
use crate::{Bounds, Kind, WalkGraph};

/// Metres over its start at which the player is put, so that a floor which is not level is not in them.
const START_HEIGHT: f32 = 0.05;
/// The longest fall after a teleporter or a touch in the air, in seconds.
const LONGEST_FALL: f32 = 12.0;

/// A moment that can be gone back to.
#[derive(Clone)]
pub struct Save {
    moment: Moment,
    pub steps: usize,
    events: usize,
}

pub struct Runner<'a> {
    pub graph: &'a WalkGraph<'a>,
    pub game: Playthrough,
    /// The run so far, with every failed try taken out.
    pub recording: Recording,
    /// What has been set off, fired and removed in it, each with its step.
    pub history: Vec<(usize, Event)>,
    /// Every step that has been taken, in failed tries too.
    pub effort: usize,
    exits: &'a [ThingId],
    /// The monsters that matter and must come to the player.
    hunters: Vec<ThingId>,
    /// Each mover, with the box around all its way.
    pub movers: Vec<(ThingId, Bounds)>,
}

impl<'a> Runner<'a> {
    pub fn new(graph: &'a WalkGraph<'a>, exits: &'a [ThingId]) -> Self {
        let start = graph.spawn + Vec3::Y * START_HEIGHT;
        let player = graph.walker.player();
        let mut movers = Vec::new();
        for thing in 0..graph.level.things.len() {
            let way = &graph.poses.all[graph.poses.of(thing)];
            if !way.is_empty() {
                movers.push((
                    thing,
                    Bounds::around(way.iter().flat_map(|pose| [pose.bounds.min, pose.bounds.max])),
                ));
            }
        }
        Self {
            graph,
            game: Playthrough::in_world(graph.level, graph.collision().clone(), player.clone(), start),
            recording: Recording { player, start, ..Recording::default() },
            history: Vec::new(),
            effort: 0,
            exits,
            hunters: graph
                .fresh
                .hunters
                .iter()
                .copied()
                .filter(|&monster| graph.logic.matters(monster))
                .collect(),
            movers,
        }
    }

    pub fn feet(&self) -> Vec3 {
        self.game.player().character.feet()
    }

    pub fn has_finished(&self) -> bool {
        self.game.exit().is_some_and(|exit| self.exits.contains(&exit))
    }

    pub fn save(&self) -> Save {
        Save { moment: self.game.moment(), steps: self.recording.controls.len(), events: self.history.len() }
    }

    /// Goes back to a moment that the run so far has passed through.
    pub fn restore(&mut self, save: &Save) {
        self.game.restore(&save.moment);
        self.recording.controls.truncate(save.steps);
        self.recording.track.truncate(save.steps);
        self.history.truncate(save.events);
    }

    /// Takes one step, and says whether the player was teleported in it.
    pub fn advance(&mut self, mut control: Control) -> bool {
        let (logic, state) = (self.game.logic(), self.game.state());
        let hunter = self.hunters.iter().copied().find(|&monster| logic.is_awake(state, monster));
        control.attack = control.attack.or(hunter.map(Attack::Fight));
        let step = self.recording.controls.len();
        self.recording.track.push(self.feet());
        self.recording.controls.push(control);
        self.effort += 1;
        let outcome = self.game.step(&control);
        for &event in self.game.events() {
            if matches!(event.kind, EventKind::SetOff | EventKind::Fired(_) | EventKind::Removed(_)) {
                self.history.push((step, event));
            }
        }
        outcome.teleported.is_some()
    }

    pub fn was_teleported_since(&self, save: &Save) -> bool {
        let is_teleport = |event: &Event| {
            event.kind == EventKind::SetOff && self.graph.level.things[event.thing].kind == Kind::Teleporter
        };
        self.history[save.events..].iter().any(|(_, event)| is_teleport(event))
    }

    /// Whether the run is spoilt: the player is dead, or has left by an exit that is not wanted.
    pub fn is_lost(&self) -> bool {
        !self.has_finished() && (self.game.is_dead() || self.game.exit().is_some())
    }

    /// Stands still, or treads water, for some seconds. False if that is the end of the player.
    pub fn wait(&mut self, seconds: f32) -> bool {
        let depth = self.feet().y;
        for _ in 0..(seconds / STEP).ceil() as u32 {
            let character = &self.game.player().character;
            let input = CharacterInput {
                walk: controls::stick(&self.game, character.feet(), 1.0),
                jump: controls::swims(&self.game)
                    && character.ground().is_none()
                    && character.feet().y < depth,
                run: true,
                ..CharacterInput::default()
            };
            if self.advance(Control { input, attack: None }) || self.is_lost() {
                return false;
            }
        }
        true
    }

    /// Steers for any goal until the player stands or swims. False if they never do.
    pub fn come_down(&mut self, mut goal: Option<Vec3>) -> bool {
        for _ in 0..(LONGEST_FALL / STEP) as u32 {
            let player = self.game.player();
            if self.has_finished() || controls::is_held_up(&self.game) {
                return true;
            }
            let walk = goal.map(|goal| controls::stick(&self.game, goal, 1.0)).unwrap_or_default();
            let input =
                CharacterInput { walk, run: true, crouch: player.is_climbing(), ..CharacterInput::default() };
            if self.advance(Control { input, attack: None }) {
                goal = None;
            }
            if self.is_lost() {
                break;
            }
        }
        false
    }
}
