//! The kinds of state that a snapshot holds, and how each is taken and given back.

use std::sync::Arc;

use bevy::prelude::*;
use serde::{Serialize, de::DeserializeOwned};
use serde_json::Value;
use setpiece::{
    snapshot::{self, SaveError, Snapshot},
    world::SurfaceId,
};

use super::{Roster, roster};
use crate::{entity_of, surface_of};

/// Whose a state is that belongs to no entity.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Scope {
    Level,
    Players,
    /// It says which level there is, so it is given before all others, and once.
    Journey,
}

#[derive(Clone, Copy)]
enum Owners {
    World(Scope),
    Entities(fn(&mut World) -> Vec<SurfaceId>),
}

/// An entity is passed only for a kind that entities own.
type Take = dyn Fn(&World, Entity) -> Option<serde_json::Result<Value>> + Send + Sync;
type Give = dyn Fn(&mut World, Entity, Value) + Send + Sync;

pub struct Kind {
    pub name: &'static str,
    pub check: fn(&Value) -> serde_json::Result<()>,
    owners: Owners,
    take: Box<Take>,
    give: Box<Give>,
}

#[derive(Resource, Default)]
struct Kinds(Vec<Arc<Kind>>);

/// In the order in which they are given back.
pub fn all(world: &World) -> Vec<Arc<Kind>> {
    world.get_resource::<Kinds>().map(|kinds| kinds.0.clone()).unwrap_or_default()
}

impl Kind {
    pub fn is_journey(&self) -> bool {
        matches!(self.owners, Owners::World(Scope::Journey))
    }

    /// Adds its states, but for those that the snapshot has already.
    pub fn take_into(&self, snapshot: &mut Snapshot, world: &mut World) -> Result<(), SaveError> {
        let keys = match self.owners {
            Owners::World(_) => vec![(surface_of(Entity::PLACEHOLDER), String::new())],
            Owners::Entities(find) => {
                let owners = find(world);
                world.resource::<Roster>().keys(&owners)
            }
        };
        for (owner, key) in keys {
            let Some(state) = (self.take)(world, entity_of(owner)) else { continue };
            let state = state
                .map_err(|error| SaveError::Damaged(self.name.into(), key.clone(), error.to_string()))?;
            let is_players = match self.owners {
                Owners::World(scope) => scope != Scope::Level,
                Owners::Entities(_) => roster::is_players(world, entity_of(owner)),
            };
            let states = if is_players { &mut snapshot.players } else { &mut snapshot.level };
            states.entry(self.name.into()).or_default().entry(key).or_insert(state);
        }
        Ok(())
    }

    /// Takes out of a snapshot each of its states whose owner is there, and gives it back.
    pub fn give_from(&self, snapshot: &mut Snapshot, world: &mut World) {
        if snapshot.states_of(self.name).next().is_none() {
            return;
        }
        let Owners::Entities(find) = self.owners else {
            if let Some(state) = snapshot.remove(self.name, "") {
                (self.give)(world, Entity::PLACEHOLDER, state);
            }
            return;
        };
        let owners = find(world);
        let mut found = Vec::new();
        for (owner, placed_key, name) in world.resource::<Roster>().placed_keys(&owners) {
            if let Some(state) =
                snapshot.remove(self.name, &placed_key).or_else(|| snapshot.remove(self.name, name))
            {
                found.push((entity_of(owner), state));
            }
        }
        for (owner, state) in found {
            if world.get_entity(owner).is_ok() {
                (self.give)(world, owner, state);
            }
        }
    }
}

fn add<T: Serialize + DeserializeOwned + 'static>(
    app: &mut App,
    name: &'static str,
    owners: Owners,
    take: impl Fn(&World, Entity) -> Option<T> + Send + Sync + 'static,
    give: impl Fn(&mut World, Entity, T) + Send + Sync + 'static,
) {
    if !app.world().contains_resource::<Kinds>() {
        super::add_systems(app.init_resource::<Kinds>());
    }
    let kind = Kind {
        name,
        check: snapshot::check::<T>,
        owners,
        take: Box::new(move |world, entity| Some(snapshot::write(&take(world, entity)?))),
        give: Box::new(move |world, entity, state| {
            if let Ok(state) = T::deserialize(state) {
                give(world, entity, state);
            }
        }),
    };
    app.world_mut().resource_mut::<Kinds>().0.push(Arc::new(kind));
}

fn add_for_entities<C: Component, T: Serialize + DeserializeOwned + 'static>(
    app: &mut App,
    name: &'static str,
    take: impl Fn(&World, Entity) -> Option<T> + Send + Sync + 'static,
    give: impl Fn(&mut World, Entity, T) + Send + Sync + 'static,
) {
    let find =
        |world: &mut World| world.query_filtered::<Entity, With<C>>().iter(world).map(surface_of).collect();
    add(app, name, Owners::Entities(find), take, give);
    app.add_observer(roster::notice_owner::<C>);
}

/// Adds kinds of state to snapshots: the mechanics' own, and yours.
pub trait Keep {
    /// For each entity with a component `C`, keeps what `take` gives. `give` puts it back.
    fn keep<C: Component, T: Serialize + DeserializeOwned + 'static>(
        &mut self,
        kind: &'static str,
        take: fn(EntityRef) -> Option<T>,
        give: fn(EntityWorldMut, T),
    ) -> &mut Self;

    /// Keeps a component whole.
    fn keep_component<C: Component + Clone + Serialize + DeserializeOwned>(
        &mut self,
        kind: &'static str,
    ) -> &mut Self {
        self.keep::<C, C>(kind, |entity| entity.get().cloned(), |mut entity, state| _ = entity.insert(state))
    }

    /// Keeps what `take` gives of the whole world, such as a resource. It goes with the players from level to level.
    fn keep_global<T: Serialize + DeserializeOwned + 'static>(
        &mut self,
        kind: &'static str,
        take: fn(&World) -> T,
        give: fn(&mut World, T),
    ) -> &mut Self;
}

impl Keep for App {
    fn keep<C: Component, T: Serialize + DeserializeOwned + 'static>(
        &mut self,
        kind: &'static str,
        take: fn(EntityRef) -> Option<T>,
        give: fn(EntityWorldMut, T),
    ) -> &mut Self {
        add_for_entities::<C, T>(
            self,
            kind,
            move |world, entity| take(world.entity(entity)),
            move |world, entity, state| give(world.entity_mut(entity), state),
        );
        self
    }

    fn keep_global<T: Serialize + DeserializeOwned + 'static>(
        &mut self,
        kind: &'static str,
        take: fn(&World) -> T,
        give: fn(&mut World, T),
    ) -> &mut Self {
        let owners = Owners::World(Scope::Players);
        add(self, kind, owners, move |world, _| Some(take(world)), move |world, _, state| give(world, state));
        self
    }
}

/// The same as [`Keep`], for states that name other entities.
pub trait KeepInWorld {
    fn keep_in_world<C: Component, T: Serialize + DeserializeOwned + 'static>(
        &mut self,
        kind: &'static str,
        take: fn(&World, Entity) -> Option<T>,
        give: fn(&mut World, Entity, T),
    ) -> &mut Self;

    fn keep_in_scope<T: Serialize + DeserializeOwned + 'static>(
        &mut self,
        kind: &'static str,
        scope: Scope,
        take: fn(&World) -> Option<T>,
        give: fn(&mut World, T),
    ) -> &mut Self;
}

impl KeepInWorld for App {
    fn keep_in_world<C: Component, T: Serialize + DeserializeOwned + 'static>(
        &mut self,
        kind: &'static str,
        take: fn(&World, Entity) -> Option<T>,
        give: fn(&mut World, Entity, T),
    ) -> &mut Self {
        add_for_entities::<C, T>(self, kind, take, give);
        self
    }

    fn keep_in_scope<T: Serialize + DeserializeOwned + 'static>(
        &mut self,
        kind: &'static str,
        scope: Scope,
        take: fn(&World) -> Option<T>,
        give: fn(&mut World, T),
    ) -> &mut Self {
        add(
            self,
            kind,
            Owners::World(scope),
            move |world, _| take(world),
            move |world, _, state| give(world, state),
        );
        self
    }
}
