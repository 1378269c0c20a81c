//! What each player carries.

use bevy::prelude::*;
use serde::{Deserialize, Serialize};
use setpiece::logic;

use crate::{
    save::Keep,
    seat::{InitPerSeat, Seat, Seated},
};

/// How many of each item a player has: `count` one, `add` some, or `spend` one. Each [`Seat`] has its own.
#[derive(Resource, Debug, Clone, Default, PartialEq, Eq, Deref, DerefMut, Serialize, Deserialize)]
pub struct Inventory(pub logic::Inventory);

impl Seated for Inventory {
    fn for_another_seat(&self) -> Self {
        default()
    }
}

/// Keeps the [`Inventory`]. The mechanics that need it bring it.
pub struct InventoryPlugin;

crate::base::plugin!(InventoryPlugin, build);

fn build(app: &mut App) {
    app.init_per_seat::<Inventory>()
        .keep_global("inventory", |world| world.resource::<Inventory>().clone(), World::insert_resource)
        .keep_global("other inventories", save_others, restore_others);
}

fn save_others(world: &World) -> Vec<Inventory> {
    Seat::all(world).skip(1).map(|seat| seat.get::<Inventory>(world).clone()).collect()
}

fn restore_others(world: &mut World, inventories: Vec<Inventory>) {
    for seat in Seat::all(world).skip(1) {
        *seat.get_mut(world) = Inventory::default();
    }
    for (number, inventory) in (1..=u8::MAX).zip(inventories) {
        *Seat(number).get_mut(world) = inventory;
    }
}
