//! A world's players: what the level's logic sees of them, their steps, and their events.

use std::mem;

use glam::Vec3;
use mechanics::{
    character::CharacterInput,
    crawler::{Prey, Watcher},
    curves::heading,
    logic::{Body, Visitor},
    player::{self, PlayerConfig, PlayerOutcome},
    vault::Move,
    world::{Capsule, SurfaceId, World},
};

use super::{Members, Naming, surface_of, things::Things};
use crate::api::{
    events::{SpEvent, SpEventKind},
    vaulter::refusal_out,
};

pub struct Player {
    pub config: PlayerConfig,
    pub state: player::Player,
    pub visitor: Visitor,
    pub input: CharacterInput,
    /// The way that their camera looks. With none it is the way that they face.
    pub look: Option<Vec3>,
    pub is_prey: bool,
    pub is_moved_by_host: bool,
}

impl Player {
    pub fn body(&self) -> Body {
        let mut body = self.state.body(&self.config);
        if self.is_moved_by_host && self.input.crouch {
            body.height = self.config.character.crouch_height;
        }
        body
    }

    /// Where they are drawn, when a share of the next step's time has gone.
    pub fn drawn(&self, share: f32) -> player::Frame {
        // A blend that goes all the way need not round to its end.
        if share == 1.0 { self.state.frame(&self.config) } else { self.state.drawn(&self.config, share) }
    }

    pub fn as_prey(&self, number: u32) -> Prey {
        let body = self.body();
        Prey { shape: Capsule::upright(body.feet, body.radius, body.height), id: surface_of(number) }
    }

    pub fn as_watcher(&self, number: u32) -> Watcher {
        let character = &self.state.character;
        let direction = self.look.unwrap_or_else(|| heading(character.facing()));
        Watcher { eye: character.eyes(&self.config.character), direction, id: surface_of(number) }
    }

    fn step(&mut self, seconds: f32, world: &dyn World) -> PlayerOutcome {
        if !self.is_moved_by_host {
            return self.state.step(&self.config, &self.input, &self.visitor.surroundings, seconds, world);
        }
        let mut outcome = PlayerOutcome::default();
        outcome.teleported = self.visitor.surroundings.teleport;
        outcome
    }
}

pub struct Players {
    pub all: Members<Player>,
    /// The logic takes its visitors side by side, so each step lends them to this list.
    visitors: Vec<Visitor>,
}

impl Default for Players {
    fn default() -> Self {
        Self { all: Members::named("player"), visitors: Vec::new() }
    }
}

impl Players {
    /// Steps the level's logic with the players where they now are.
    pub fn visit(&mut self, things: &mut Things, seconds: f32, world: &dyn World) {
        for player in self.all.values_mut() {
            player.visitor.body = player.body();
            if player.is_moved_by_host {
                player.visitor.body.find_ground(world);
            }
            self.visitors.push(mem::take(&mut player.visitor));
        }
        things.logic.step(&mut things.state, &mut self.visitors, seconds, world, &mut things.events);
        for (player, visitor) in self.all.values_mut().zip(self.visitors.drain(..)) {
            player.visitor = visitor;
        }
    }

    pub fn step(&mut self, seconds: f32, world: &dyn World, naming: Naming, events: &mut Vec<SpEvent>) {
        for (&number, player) in self.all.iter_mut() {
            let outcome = player.step(seconds, world);
            report(&outcome, number, player.state.character.feet(), naming, events);
        }
    }
}

fn report(outcome: &PlayerOutcome, number: u32, feet: Vec3, naming: Naming, events: &mut Vec<SpEvent>) {
    let frame = naming.frame;
    let event = |kind| SpEvent {
        player: naming.player(number),
        position: frame.vector_out(feet),
        ..SpEvent::new(kind)
    };
    let event_at = |kind, surface: SurfaceId| SpEvent {
        thing: naming.thing(surface),
        body: naming.body(surface),
        ..event(kind)
    };

    if let Some(arrival) = outcome.teleported {
        let position = frame.vector_out(arrival.feet);
        events.push(SpEvent {
            position,
            vector: frame.facing_out(arrival.facing),
            ..event(SpEventKind::Teleported)
        });
    }
    match outcome.vault {
        Some(Ok(vault)) => {
            let kind =
                if vault.kind == Move::Mantle { SpEventKind::MantleBegan } else { SpEventKind::VaultBegan };
            events.push(SpEvent { position: frame.vector_out(vault.hand), ..event_at(kind, vault.surface) });
        }
        Some(Err(refusal)) => {
            events.push(SpEvent { refusal: refusal_out(refusal), ..event(SpEventKind::VaultRefused) })
        }
        None => {}
    }
    if let Some(finish) = outcome.vault_finish {
        let kind = if finish.was_blocked { SpEventKind::VaultBlocked } else { SpEventKind::VaultEnded };
        events.push(SpEvent { vector: frame.vector_out(finish.velocity), ..event(kind) });
    }
    if outcome.jumped {
        events.push(event(SpEventKind::Jumped));
    }
    if let Some(speed) = outcome.landed {
        events.push(SpEvent { amount: frame.length_out(speed), ..event(SpEventKind::Landed) });
    }
    if let Some(surface) = outcome.crushed {
        events.push(event_at(SpEventKind::Crushed, surface));
    }
    if let Some(shove) = outcome.shove
        && naming.body(shove.surface).id != 0
    {
        events.push(SpEvent {
            vector: frame.vector_out(shove.closing),
            ..event_at(SpEventKind::Shoved, shove.surface)
        });
    }
}
