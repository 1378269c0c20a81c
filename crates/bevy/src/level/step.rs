//! Runs each level's logic for those who are in it.

use bevy::{ecs::query::QueryData, prelude::*};
use setpiece::{
    logic::{self, Attack, Body},
    player::Surroundings,
};

use super::{Inventory, LevelEvent, LevelState, state::Guest};
use crate::{
    character::{CharacterState, PlayerControls},
    viewer::Viewer,
    world::PhysicsWorld,
};

/// One whom a level's things notice. Each [`Character`](crate::character::Character) has it.
///
/// The player's items go into the resource [`Inventory`]. The player is the [`Viewer`]'s body, or else the first
/// visitor with [`PlayerControls`].
#[derive(Component, Debug, Clone)]
pub struct LevelVisitor {
    /// Turn it off for a character who should open no door and take nothing.
    pub enabled: bool,
    /// What they have taken, unless they are the player.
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
    has_controls: Has<PlayerControls>,
}

impl VisitingReadOnlyItem<'_, '_> {
    /// None for one whom things do not notice.
    fn body(&self) -> Option<Body> {
        let body = match self.character {
            Some(state) => state.is_valid.then(|| state.player.body(&state.config)),
            None => self.visitor.body,
        };
        body.filter(|_| self.visitor.enabled)
    }
}

pub(super) fn step(
    mut levels: Query<&mut LevelState>,
    mut visitors: Query<Visiting>,
    viewers: Query<&Viewer>,
    mut inventory: ResMut<Inventory>,
    world: PhysicsWorld,
    time: Res<Time>,
    mut events: MessageWriter<LevelEvent>,
) {
    let with_controls =
        || visitors.iter().filter(|visiting| visiting.has_controls).map(|visiting| visiting.entity);
    let player = viewers
        .iter()
        .find_map(|viewer| viewer.body)
        .or_else(|| with_controls().min_by_key(|entity| entity.index_u32()));
    for mut visiting in &mut visitors {
        visiting.visitor.surroundings = Surroundings::default();
    }

    for level in &mut levels {
        let level = level.into_inner();
        level.admit(&visitors);
        level.swap_inventories(&mut visitors, player, inventory.bypass_change_detection());
        // A character's capsule hides nothing. The player's own controller has a collider that would.
        let world = world.seen_by(player.unwrap_or(Entity::PLACEHOLDER));
        level.logic.step(&mut level.state, &mut level.visitors, time.delta_secs(), &world, &mut level.events);
        level.swap_inventories(&mut visitors, player, inventory.bypass_change_detection());

        for (guest, visitor) in level.guests.iter().zip(&level.visitors) {
            if let Ok(mut visiting) = visitors.get_mut(guest.entity) {
                visiting.visitor.surroundings.add(&visitor.surroundings);
            }
        }
        for event in level.events.iter().filter_map(|event| LevelEvent::of(event, level)) {
            if matches!(event, LevelEvent::SetOff { visitor: Some(visitor), .. } if Some(visitor) == player) {
                inventory.set_changed();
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
    fn admit(&mut self, visitors: &Query<Visiting>) {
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
                let name = visiting.name.map(Name::to_string);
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
        inventory: &mut Inventory,
    ) {
        for (guest, visitor) in self.guests.iter().zip(&mut self.visitors) {
            if Some(guest.entity) == player {
                std::mem::swap(&mut visitor.inventory, &mut inventory.0);
            } else if let Ok(mut visiting) = visitors.get_mut(guest.entity) {
                std::mem::swap(&mut visitor.inventory, &mut visiting.visitor.inventory);
            }
        }
    }
}
