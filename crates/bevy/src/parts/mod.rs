//! The parts of a puzzle room: plates, sockets, closing walls, gates and what opens them. Add [`PartsPlugin`].
//!
//! Any parent of a part must not be moved or scaled.

mod closing;
mod gate;
mod home;
mod inventory;
mod pickup;
mod plate;
mod socket;
mod visit;

use bevy::prelude::*;
pub use setpiece::parts::Misfit;

use self::home::Home;
pub(crate) use self::inventory::InventoryPlugin;
pub use self::{
    closing::{ClosingRoom, ClosingState, ClosingWall, Lurching},
    gate::Gate,
    inventory::Inventory,
    pickup::Pickup,
    plate::{Plate, PlateState},
    socket::{Socket, SocketState},
};
use crate::{
    events::AddEntityMessage,
    save::{Keep, KeepInWorld},
    schedule::{AddInTurn, SetpieceSystems, Turn},
};

/// Runs the parts in the fixed step. It needs Avian's `PhysicsPlugins`.
pub struct PartsPlugin;

/// What happened to the part that each names first.
#[derive(Message, Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum PartEvent {
    /// A plate has enough on it.
    Pressed(Entity),
    /// It no longer has.
    Released(Entity),
    /// A socket took this thing.
    Filled(Entity, Entity),
    /// It would not.
    Refused(Entity, Entity, Misfit),
    /// A room's time is up.
    Closed(Entity),
    /// A pickup went into the [`Inventory`].
    Taken(Entity),
    /// The player came to a gate with its key.
    Unlocked(Entity),
    /// They came without it.
    Locked(Entity),
}

crate::events::entity_event!(PartEvent: Pressed, Released, Filled, Refused, Closed, Taken, Unlocked, Locked);

crate::base::plugin!(PartsPlugin, build);

fn build(app: &mut App) {
    crate::save::body::plugin(app);
    let weighing = plate::weigh.run_if(any_with_component::<Plate>);
    app.add_plugins(InventoryPlugin)
        .add_entity_message::<PartEvent>()
        .keep_component::<ClosingState>("closing")
        .keep::<Gate, _>("gate", gate::save, gate::restore)
        .keep::<Home, _>("slide", home::save, home::restore)
        .keep::<Pickup, _>("pickup", pickup::save, pickup::restore)
        .keep::<Plate, _>("plate", plate::save, plate::restore)
        .keep_in_world::<Socket, _>("socket", socket::save, socket::restore)
        .add_in_turn(
            SetpieceSystems::Puzzles,
            Turn::Parts,
            (weighing, socket::take, closing::close, pickup::pick_up, gate::open, gate::slide),
        );
}
