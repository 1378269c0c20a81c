//! Runs each level's logic for those who are in it.

use bevy::{ecs::query::QueryData, prelude::*};
use setpiece::{
    logic::{self, Attack, Body},
    player::Surroundings,
};

use super::{Inventory, LevelEvent, LevelState, state::Guest};
use crate::{
    character::{CharacterState, PlayerControls},
    seat::{PerSeatMut, Seat},
    viewer::Viewer,
    world::PhysicsWorld,
};

/// One whom a level's things notice. Each [`Character`](crate::character::Character) has it.
///
/// A player's items go into the [`Inventory`] of their [`Seat`]. With no seat, the first player is the [`Viewer`]'s body,
/// or else the first visitor with [`PlayerControls`].
#[derive(Component, Debug, Clone)]
pub struct LevelVisitor {
    /// Turn it off for a character who should open no door and take nothing.
    pub enabled: bool,
    /// What they have taken, unless they are a player.
    pub inventory: logic::Inventory,
    /// The next step makes it, and clears it.
    pub attack: Option<Attack>,
    /// Where they are. With a controller of your own, set it in `FixedUpdate`; a character needs none.
    pub body: Option<Body>,
    /// What the last step did to their movement, for a controller of your own to obey.
    pub surroundings: Surroundings,
}

impl Default for LevelVisitor {
    fn default() -> Self {
        Self { enabled: true, inventory: default(), attack: None, body: None, surroundings: default() }
    }
}

impl LevelVisitor {
    /// Shoots at the next step. It sets off the first thing that it hits, if that is shootable.
    pub fn shoot(&mut self, from: Vec3, direction: Vec3) {
        self.attack = Some(Attack::Shot { from, direction });
    }
}

#[derive(QueryData)]
#[query_data(mutable)]
pub(super) struct Visiting {
    entity: Entity,
    name: Option<&'static Name>,
    visitor: &'static mut LevelVisitor,
    character: Option<&'static mut CharacterState>,
    seat: Option<&'static Seat>,
    has_controls: Has<PlayerControls>,
}

impl VisitingReadOnlyItem<'_, '_> {
    /// None for one who is no player.
    fn seat(&self, first_player: Option<Entity>) -> Option<Seat> {
        self.seat.copied().or((first_player == Some(self.entity)).then_some(Seat::FIRST))
    }

    /// None for one whom things do not notice.
    fn body(&self) -> Option<Body> {
        let body = match self.character {
            Some(state) => state.is_configured.then(|| state.player.body(&state.config)),
            None => self.visitor.body,
        };
        body.filter(|_| self.visitor.enabled)
    }
}

pub(super) fn step(
    mut levels: Query<&mut LevelState>,
    mut visitors: Query<Visiting>,
    viewers: Query<&Viewer>,
    mut inventories: PerSeatMut<Inventory>,
    world: PhysicsWorld,
    time: Res<Time>,
    mut events: MessageWriter<LevelEvent>,
) {
    let may_be_first = |entity: &Entity| {
        visitors.get(*entity).ok().and_then(|visiting| visiting.seat).is_none_or(|seat| *seat == Seat::FIRST)
    };
    let with_controls =
        visitors.iter().filter(|visiting| visiting.has_controls).map(|visiting| visiting.entity);
    let player = viewers
        .iter()
        .find_map(|viewer| viewer.body.filter(may_be_first))
        .or_else(|| with_controls.filter(may_be_first).min_by_key(|entity| entity.index_u32()));
    for mut visiting in &mut visitors {
        visiting.visitor.surroundings = Surroundings::default();
    }

    for level in &mut levels {
        let level = level.into_inner();
        level.admit(&visitors, player);
        level.swap_inventories(&mut visitors, player, &mut inventories);
        // A character's capsule hides nothing. The player's own controller has a collider that would.
        let world = world.seen_by(player.unwrap_or(Entity::PLACEHOLDER));
        level.logic.step(&mut level.state, &mut level.visitors, time.delta_secs(), &world, &mut level.events);
        level.swap_inventories(&mut visitors, player, &mut inventories);

        for (guest, visitor) in level.guests.iter().zip(&level.visitors) {
            if let Ok(mut visiting) = visitors.get_mut(guest.entity) {
                visiting.visitor.surroundings.add(&visitor.surroundings);
            }
        }
        for event in level.events.iter().filter_map(|event| LevelEvent::of(event, level)) {
            if let LevelEvent::SetOff { visitor: Some(visitor), .. } = event
                && let Some(seat) = visitors.get(visitor).ok().and_then(|visiting| visiting.seat(player))
            {
                inventories.get_mut(seat).set_changed();
            }
            events.write(event);
        }
        level.events.clear();
    }

    for mut visiting in &mut visitors {
        visiting.visitor.attack = None;
        if let Some(mut character) = visiting.character {
            character.surroundings.add(&visiting.visitor.surroundings);
        }
    }
}

impl LevelState {
    /// Brings the core's visitors up to date with who there is, where they are and what they shoot at.
    fn admit(&mut self, visitors: &Query<Visiting>, player: Option<Entity>) {
        for index in (0..self.guests.len()).rev() {
            if !visitors.get(self.guests[index].entity).is_ok_and(|visiting| visiting.body().is_some()) {
                self.guests.remove(index);
                self.visitors.remove(index);
            }
        }
        for visiting in visitors {
            let Some(body) = visiting.body() else { continue };
            let known = self.guests.iter().position(|guest| guest.entity == visiting.entity);
            let index = known.unwrap_or(self.guests.len());
            if known.is_none() {
                let by_seat = visiting.seat(player).map(|Seat(number)| format!("seat {number}"));
                let name = visiting.name.map(Name::to_string).or(by_seat);
                self.visitors
                    .push(name.as_ref().and_then(|name| self.expected.remove(name)).unwrap_or_default());
                self.guests.push(Guest { entity: visiting.entity, name });
            }
            self.visitors[index].body = body;
            self.visitors[index].attack = visiting.visitor.attack;
        }
    }

    /// Lends the logic each visitor's inventory, or takes it back, since an inventory outlasts a level.
    fn swap_inventories(
        &mut self,
        visitors: &mut Query<Visiting>,
        player: Option<Entity>,
        inventories: &mut PerSeatMut<Inventory>,
    ) {
        for (guest, visitor) in self.guests.iter().zip(&mut self.visitors) {
            if let Some(seat) = visitors.get(guest.entity).ok().and_then(|visiting| visiting.seat(player)) {
                std::mem::swap(
                    &mut visitor.inventory,
                    &mut inventories.get_mut(seat).bypass_change_detection().0,
                );
            } else if let Ok(mut visiting) = visitors.get_mut(guest.entity) {
                std::mem::swap(&mut visitor.inventory, &mut visiting.visitor.inventory);
            }
        }
    }
}
