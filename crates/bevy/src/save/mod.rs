//! Takes the state of every mechanic at any moment, and puts it back.
//!
//! An entity is found again by its `Name`, and by where it began if it shares that or has none. Build your level as usual,
//! and restore at any time: what has not been spawned or loaded yet gets its state when it has.

#[cfg(feature = "character")]
pub(crate) mod body;
mod commands;
mod file;
mod kinds;
mod restore;
mod roster;

use bevy::prelude::*;
use serde::{Deserialize, Serialize};
use setpiece::snapshot;
pub use setpiece::snapshot::SaveError;

pub use self::{
    commands::{SaveCommands, SaveEvent},
    file::{Loaded, SaveFile, SaveFileError},
    kinds::Keep,
};
pub(crate) use self::{
    kinds::{KeepInWorld, Scope},
    restore::Building,
    roster::{Linked, Roster, SavedAs},
};
use crate::schedule::{AddInTurn, SetpieceSystems, Turn};

/// On a body that a mechanic puts in its place from a state of its own, so that a snapshot does not keep it as a body.
#[derive(Component, Default)]
pub(crate) struct PlacedByMechanic;

/// The state of the mechanics, the map, and what has been despawned. Store it as JSON, or in any serde format that
/// describes itself.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Snapshot(pub(crate) snapshot::Snapshot);

impl Snapshot {
    /// Takes one. States that were restored and still wait for their entities are in it too.
    pub fn take(world: &mut World) -> Result<Self, SaveError> {
        roster::enrol(world);
        let mut snapshot =
            world.get_resource::<restore::Pending>().map(restore::Pending::held).unwrap_or_default();
        for kind in kinds::all(world) {
            kind.take_into(&mut snapshot, world)?;
        }
        snapshot.gone.extend(roster::gone(world));
        Ok(Self(snapshot))
    }

    /// Says why it could not be restored. The world needs its plugins, and no level yet.
    pub fn check(&self, world: &World) -> Result<(), SaveError> {
        let snapshot = self.0.clone().upgraded()?;
        for kind in kinds::all(world) {
            for (key, state) in snapshot.states_of(kind.name) {
                (kind.check)(state)
                    .map_err(|error| SaveError::Damaged(kind.name.into(), key.clone(), error.to_string()))?;
            }
        }
        Ok(())
    }

    /// Puts it back.
    pub fn restore(&self, world: &mut World) -> Result<(), SaveError> {
        self.check(world)?;
        restore::begin(self.0.clone().upgraded()?, world);
        Ok(())
    }

    /// Puts back only the level, for players who return to it. They stay where they are, and keep their inventory,
    /// variables, chapters and maps.
    pub fn restore_level(&self, world: &mut World) -> Result<(), SaveError> {
        Self(self.0.clone().upgraded()?.without_players()).restore(world)
    }
}

pub(crate) fn plugin(app: &mut App) {
    app.add_message::<SaveEvent>();
}

/// What the first kind of state brings.
fn add_systems(app: &mut App) {
    app.init_resource::<Roster>()
        .init_resource::<restore::Pending>()
        .add_observer(roster::notice_name)
        .add_observer(roster::notice_despawn)
        .add_observer(restore::notice_scene)
        .add_observer(restore::notice_scene_ready)
        .add_in_turn(SetpieceSystems::Prepare, Turn::Saving, (roster::enrol, restore::go_on))
        .add_in_turn(SetpieceSystems::Settle, Turn::Saving, roster::enrol);
}
