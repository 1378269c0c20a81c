//! The parts of a puzzle room: plates, sockets, closing walls, gates and what opens them. Add [`PartsPlugin`].
//!
//! Any parent of a part must not be moved or scaled.

mod closing;
mod gate;
mod plate;
mod socket;

use avian3d::prelude::*;
use bevy::prelude::*;
pub use setpiece::parts::Misfit;

pub use self::{
    closing::{ClosingRoom, ClosingState, ClosingWall},
    gate::{Gate, Inventory, Pickup},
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
        let weighing = plate::weigh.run_if(any_with_component::<Plate>);
        app.add_message::<PartEvent>()
            .init_resource::<Inventory>()
            .keep_global("inventory", |world| world.resource::<Inventory>().clone(), World::insert_resource)
            .keep_component::<ClosingState>("closing")
            .keep::<Gate, _>(
                "gate",
                |own| Some(own.get::<Gate>()?.is_open),
                |mut own, is_open| _ = own.get_mut::<Gate>().map(|mut own| own.is_open = is_open),
            )
            .keep::<Pickup, _>(
                "pickup",
                |own| Some(own.get::<Pickup>()?.count),
                |mut own, count| _ = own.get_mut::<Pickup>().map(|mut own| own.count = count),
            )
            .add_systems(
                FixedUpdate,
                (weighing, socket::take, closing::close, gate::pick_up, gate::open).chain(),
            );
    }
}
