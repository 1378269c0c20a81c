//! What the player carries.

use bevy::prelude::*;
use serde::{Deserialize, Serialize};
use setpiece::logic;

use crate::save::Keep;

/// How many of each item the player has: `count` one, `add` some, or `spend` one.
#[derive(Resource, Debug, Clone, Default, PartialEq, Eq, Deref, DerefMut, Serialize, Deserialize)]
pub struct Inventory(pub logic::Inventory);

/// Keeps the [`Inventory`]. The mechanics that need it bring it.
pub struct InventoryPlugin;

impl Plugin for InventoryPlugin {
    fn build(&self, app: &mut App) {
        app.init_resource::<Inventory>().keep_global(
            "inventory",
            |world| world.resource::<Inventory>().clone(),
            World::insert_resource,
        );
    }
}
