//! The parts of a puzzle room: plates, sockets, closing walls, gates and what opens them. Add [`PartsPlugin`].
//!
//! Any parent of a part must not be moved or scaled.

mod closing;
mod gate;
mod inventory;
mod pickup;
mod plate;
mod socket;
mod visit;

use avian3d::prelude::*;
use bevy::prelude::*;
pub use setpiece::parts::Misfit;

pub(crate) use self::inventory::InventoryPlugin;
pub use self::{
    closing::{ClosingRoom, ClosingState, ClosingWall},
    gate::Gate,
    inventory::Inventory,
    pickup::Pickup,
    plate::{Plate, PlateState},
    socket::{Socket, SocketState},
};
use crate::{save::Keep, viewer::ViewerPlugin};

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

/// Where a sliding part began.
#[derive(Component, Default)]
struct Home(Option<Vec3>);

impl Home {
    /// The velocity that takes it to an offset in one step. A body that has one pushes what is in its way.
    fn velocity(&mut self, place: &Transform, offset: Vec3, time: &Time) -> LinearVelocity {
        let left = *self.0.get_or_insert(place.translation) + offset - place.translation;
        LinearVelocity(if left.length() > 1e-4 && time.delta_secs() > 0.0 {
            left / time.delta_secs()
        } else {
            Vec3::ZERO
        })
    }
}

impl Plugin for PartsPlugin {
    fn build(&self, app: &mut App) {
        crate::add_once(app, ViewerPlugin);
        crate::add_once(app, InventoryPlugin);
        let weighing = plate::weigh.run_if(any_with_component::<Plate>);
        app.add_message::<PartEvent>()
            .keep_component::<ClosingState>("closing")
            .keep::<Gate, _>("gate", gate::save, gate::restore)
            .keep::<Pickup, _>("pickup", pickup::save, pickup::restore)
            .add_systems(
                FixedUpdate,
                (weighing, socket::take, closing::close, pickup::pick_up, gate::open, gate::slide).chain(),
            );
    }
}
