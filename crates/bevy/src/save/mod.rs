//! Takes the state of every mechanic at any moment, and puts it back.
//!
//! An entity is saved if it has a `Name`, and is found again by it. Build your level as usual, and restore
//! at any time: what has not been spawned or loaded yet gets its state when it has.

mod file;

use std::collections::BTreeMap;

use bevy::prelude::*;
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use serde_json::Value;

pub use self::file::{Loaded, SaveFile, SaveFileError};

const VERSION: u32 = 1;

/// The state of the mechanics. Store it as JSON, or in any serde format that describes itself.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Snapshot {
    version: u32,
    /// By the kind of state, and then by name. A resource has an empty name.
    states: BTreeMap<String, BTreeMap<String, Value>>,
}

/// Why a snapshot cannot be taken or restored. Nothing has been changed.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum SaveError {
    /// It is from a later release.
    #[error("the snapshot has version {0}, and this release reads up to {VERSION}")]
    Newer(u32),
    /// Two entities with the same kind of state have one name.
    #[error("two entities with a {0} are named `{1}`, so a snapshot cannot tell them apart")]
    SameName(String, String),
    /// A state is not what it should be.
    #[error("the {0} of `{1}` is damaged: {2}")]
    Damaged(String, String, String),
}

type States = BTreeMap<String, Value>;

struct Kind {
    name: &'static str,
    take: Box<dyn Fn(&mut World) -> Vec<(String, serde_json::Result<Value>)> + Send + Sync>,
    check: fn(&Value) -> serde_json::Result<()>,
    /// Leaves those that cannot be given yet.
    give: Box<dyn Fn(&mut World, &mut States) + Send + Sync>,
}

#[derive(Resource, Default)]
struct Kinds(Vec<Kind>);

/// States that wait for their entities.
#[derive(Resource, Default)]
struct Waiting(BTreeMap<String, States>);

/// Adds kinds of state to snapshots: the mechanics' own, and yours.
pub trait Keep {
    /// For each named entity with a component `C`, keeps what `take` gives. `give` puts it back.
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

    /// Keeps what `take` gives of the whole world, such as a resource.
    fn keep_global<T: Serialize + DeserializeOwned + 'static>(
        &mut self,
        kind: &'static str,
        take: fn(&World) -> T,
        give: fn(&mut World, T),
    ) -> &mut Self;
}

/// What could not be restored is refused at once: JSON writes a number that is not finite as null.
fn write<T: Serialize + DeserializeOwned>(state: T) -> serde_json::Result<Value> {
    let value = serde_json::to_value(state)?;
    T::deserialize(&value)?;
    Ok(value)
}

/// Writing it again finds a number that was too large for its type, and so became infinite.
fn check<T: Serialize + DeserializeOwned>(state: &Value) -> serde_json::Result<()> {
    let written = write(T::deserialize(state)?);
    written.map(drop).map_err(|_| serde::de::Error::custom("a number in it is too large"))
}

fn add(app: &mut App, kind: Kind) -> &mut App {
    if !app.world().contains_resource::<Kinds>() {
        let waits = |waiting: Res<Waiting>| !waiting.0.is_empty();
        app.init_resource::<Kinds>()
            .init_resource::<Waiting>()
            .add_systems(PreUpdate, give_waiting.run_if(waits));
    }
    app.world_mut().resource_mut::<Kinds>().0.push(kind);
    app
}

impl Keep for App {
    fn keep<C: Component, T: Serialize + DeserializeOwned + 'static>(
        &mut self,
        name: &'static str,
        take: fn(EntityRef) -> Option<T>,
        give: fn(EntityWorldMut, T),
    ) -> &mut Self {
        let named = |world: &mut World| {
            Vec::from_iter(
                world
                    .query_filtered::<(Entity, &Name), With<C>>()
                    .iter(world)
                    .map(|(entity, name)| (entity, name.to_string())),
            )
        };
        let take = move |world: &mut World| {
            let states = named(world)
                .into_iter()
                .filter_map(|(entity, name)| Some((name, write(take(world.entity(entity))?))));
            states.collect()
        };
        let give = move |world: &mut World, states: &mut States| {
            for (entity, name) in named(world) {
                if let Some(Ok(state)) = states.remove(&name).map(T::deserialize) {
                    give(world.entity_mut(entity), state);
                }
            }
        };
        add(self, Kind { name, take: Box::new(take), check: check::<T>, give: Box::new(give) })
    }

    fn keep_global<T: Serialize + DeserializeOwned + 'static>(
        &mut self,
        name: &'static str,
        take: fn(&World) -> T,
        give: fn(&mut World, T),
    ) -> &mut Self {
        let take = move |world: &mut World| vec![(String::new(), write(take(world)))];
        let give = move |world: &mut World, states: &mut States| {
            if let Some(Ok(state)) = states.remove("").map(T::deserialize) {
                give(world, state);
            }
        };
        add(self, Kind { name, take: Box::new(take), check: check::<T>, give: Box::new(give) })
    }
}

fn give_waiting(world: &mut World) {
    world.try_resource_scope(|world, kinds: Mut<Kinds>| {
        let mut waiting = std::mem::take(&mut world.resource_mut::<Waiting>().0);
        for kind in &kinds.0 {
            waiting.get_mut(kind.name).into_iter().for_each(|states| (kind.give)(world, states));
        }
        waiting.retain(|_, states| !states.is_empty());
        world.resource_mut::<Waiting>().0 = waiting;
    });
}

impl Snapshot {
    /// Takes one. States that were restored and still wait for their entities are in it too.
    pub fn take(world: &mut World) -> Result<Self, SaveError> {
        let mut states = world.get_resource::<Waiting>().map(|waiting| waiting.0.clone()).unwrap_or_default();
        let taken = world.try_resource_scope(|world, kinds: Mut<Kinds>| {
            Vec::from_iter(kinds.0.iter().map(|kind| (kind.name, (kind.take)(world))))
        });
        for (kind, mut named) in taken.into_iter().flatten().filter(|(_, named)| !named.is_empty()) {
            named.sort_by(|a, b| a.0.cmp(&b.0));
            if let Some(pair) = named.windows(2).find(|pair| pair[0].0 == pair[1].0) {
                return Err(SaveError::SameName(kind.into(), pair[0].0.clone()));
            }
            let own = states.entry(kind.into()).or_default();
            for (name, state) in named {
                let state = state
                    .map_err(|error| SaveError::Damaged(kind.into(), name.clone(), error.to_string()))?;
                own.entry(name).or_insert(state);
            }
        }
        Ok(Self { version: VERSION, states })
    }

    /// Says why it could not be restored. The world needs its plugins, and no level yet.
    pub fn check(&self, world: &World) -> Result<(), SaveError> {
        if self.version > VERSION {
            return Err(SaveError::Newer(self.version));
        }
        for kind in world.get_resource::<Kinds>().into_iter().flat_map(|kinds| &kinds.0) {
            for (name, state) in self.states.get(kind.name).into_iter().flatten() {
                (kind.check)(state)
                    .map_err(|error| SaveError::Damaged(kind.name.into(), name.clone(), error.to_string()))?;
            }
        }
        Ok(())
    }

    /// Puts it back.
    pub fn restore(&self, world: &mut World) -> Result<(), SaveError> {
        self.check(world)?;
        world.insert_resource(Waiting(self.states.clone()));
        give_waiting(world);
        Ok(())
    }
}
