//! Several players. Put [`Seat`] on each further player's character, and they have their own devices, bindings, camera,
//! focus, inventory and fog.
//!
//! The first player's are the resources themselves, so a game with one player need not know of seats. [`PerSeat`] reads
//! anyone's. They belong to the seat and not to an entity, so they outlast a level and its characters.

use bevy::{
    ecs::{component::Mutable, lifecycle::HookContext, system::SystemParam, world::DeferredWorld},
    prelude::*,
};
use serde::{Deserialize, Serialize};

use crate::{
    schedule::{AddInTurn, SetpieceSystems, Turn},
    viewer::Viewer,
};

/// Which player a character or a camera is, counting from 0. A camera shares the seat of the character that it follows,
/// and an entity that of its parent. With none, it is the first player's.
#[derive(
    Component,
    Debug,
    Clone,
    Copy,
    Default,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    Reflect,
    Serialize,
    Deserialize,
)]
#[reflect(Component, Default)]
#[component(immutable, on_insert = on_insert)]
pub struct Seat(pub u8);

impl Seat {
    /// The first player's.
    pub const FIRST: Self = Self(0);

    /// This seat's copy of a resource, such as its `Inventory`.
    pub fn get<R: Seated>(self, world: &World) -> &R {
        pick(world.resource::<R>(), world.resource::<OtherSeats<R>>(), self)
    }

    /// The same, to change.
    pub fn get_mut<R: Seated>(self, world: &mut World) -> Mut<'_, R> {
        let Some(index) = self.index_among_others() else { return world.resource_mut::<R>() };
        add_seats(world, self);
        world.resource_mut::<OtherSeats<R>>().map_unchanged(|others| &mut others.0[index])
    }

    /// Every seat that there is.
    pub fn all(world: &World) -> impl Iterator<Item = Self> + use<> {
        (0..=world.resource::<Seating>().last.0).map(Self)
    }

    fn index_among_others(self) -> Option<usize> {
        usize::from(self.0).checked_sub(1)
    }
}

/// On what a player has used last. Its conversation, inspection, assembly, cutscene or transition is that player's.
/// With none, it is the first player's.
#[derive(Component, Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct UsedBy(pub Seat);

impl UsedBy {
    /// The seat of whoever has used a thing.
    pub fn seat(used_by: Option<&Self>) -> Seat {
        used_by.map_or(Seat::FIRST, |used_by| used_by.0)
    }
}

/// A resource that each seat has one of.
pub trait Seated: Resource<Mutability = Mutable> {
    /// What a new seat begins with, when this is the first player's.
    fn for_another_seat(&self) -> Self;
}

#[derive(Resource)]
struct OtherSeats<R: Seated>(Vec<R>);

#[derive(Resource, Default)]
struct Seating {
    last: Seat,
    /// For each kind of resource, what gives every seat up to the last its own.
    furnishers: Vec<fn(&mut World)>,
}

fn pick<'a, R: Seated>(first: &'a R, others: &'a OtherSeats<R>, seat: Seat) -> &'a R {
    seat.index_among_others().and_then(|index| others.0.get(index)).unwrap_or(first)
}

/// A system parameter for every seat's copy of a resource.
#[derive(SystemParam)]
pub struct PerSeat<'w, R: Seated> {
    first: Res<'w, R>,
    others: Res<'w, OtherSeats<R>>,
}

impl<R: Seated> PerSeat<'_, R> {
    /// One seat's. A seat that nobody has taken has the first player's.
    pub fn get(&self, seat: Seat) -> &R {
        pick(&*self.first, &self.others, seat)
    }

    /// Each seat's.
    pub fn iter(&self) -> impl Iterator<Item = (Seat, &R)> {
        (0..=u8::MAX).map(Seat).zip([&*self.first].into_iter().chain(&self.others.0))
    }

    /// Whether any has changed.
    pub fn is_changed(&self) -> bool {
        self.first.is_changed() || self.others.is_changed()
    }
}

/// The same as [`PerSeat`], to change them.
#[derive(SystemParam)]
pub struct PerSeatMut<'w, R: Seated> {
    first: ResMut<'w, R>,
    others: ResMut<'w, OtherSeats<R>>,
}

impl<R: Seated> PerSeatMut<'_, R> {
    /// One seat's. A seat that nobody has taken has the first player's.
    pub fn get(&self, seat: Seat) -> &R {
        pick(&*self.first, &self.others, seat)
    }

    /// The same, to change.
    pub fn get_mut(&mut self, seat: Seat) -> Mut<'_, R> {
        match seat.index_among_others().filter(|&index| index < self.others.0.len()) {
            Some(index) => self.others.reborrow().map_unchanged(|others| &mut others.0[index]),
            None => self.first.reborrow(),
        }
    }

    /// Every seat that there is.
    pub fn seats(&self) -> impl Iterator<Item = Seat> + use<R> {
        (0..=self.others.0.len() as u8).map(Seat)
    }
}

/// A system parameter that says whose an entity is.
#[derive(SystemParam)]
pub struct Seats<'w, 's> {
    seats: Query<'w, 's, &'static Seat>,
    parents: Query<'w, 's, &'static ChildOf>,
}

impl Seats<'_, '_> {
    /// Its own seat, or its nearest ancestor's, or else the first.
    pub fn of(&self, entity: Entity) -> Seat {
        let lineage = [entity].into_iter().chain(self.parents.iter_ancestors(entity));
        self.seats.iter_many(lineage).next().copied().unwrap_or_default()
    }
}

/// Gives each seat its own copy of a resource.
pub trait InitPerSeat {
    /// As `init_resource`, for a resource that [`PerSeat`] can then read.
    fn init_per_seat<R: Seated + FromWorld>(&mut self) -> &mut Self;
}

impl InitPerSeat for App {
    fn init_per_seat<R: Seated + FromWorld>(&mut self) -> &mut Self {
        if !self.world().contains_resource::<OtherSeats<R>>() {
            self.init_resource::<R>().insert_resource(OtherSeats::<R>(Vec::new())).init_resource::<Seating>();
            self.world_mut().resource_mut::<Seating>().furnishers.push(furnish::<R>);
            furnish::<R>(self.world_mut());
        }
        self
    }
}

fn furnish<R: Seated>(world: &mut World) {
    let wanted = usize::from(world.resource::<Seating>().last.0);
    while world.resource::<OtherSeats<R>>().0.len() < wanted {
        let copy = world.resource::<R>().for_another_seat();
        world.resource_mut::<OtherSeats<R>>().0.push(copy);
    }
}

fn add_seats(world: &mut World, last: Seat) {
    let mut seating = world.get_resource_or_init::<Seating>();
    if last > seating.last {
        seating.last = last;
        for furnish in seating.furnishers.clone() {
            furnish(world);
        }
    }
}

fn on_insert(mut world: DeferredWorld, context: HookContext) {
    if let Some(&seat) = world.get::<Seat>(context.entity) {
        world.commands().queue(move |world: &mut World| add_seats(world, seat));
    }
}

pub(crate) fn plugin(app: &mut App) {
    app.init_resource::<Seating>().add_in_turn(SetpieceSystems::Prepare, Turn::Seats, share_with_bodies);
}

fn share_with_bodies(viewers: Query<(Entity, &Viewer)>, seats: Query<&Seat>, mut commands: Commands) {
    for (camera, viewer) in &viewers {
        if let Some(body) = viewer.body {
            share(camera, body, &seats, &mut commands);
        }
    }
}

/// Gives a camera its body's seat; or the body its camera's, if only that has one.
pub(crate) fn share(camera: Entity, body: Entity, seats: &Query<&Seat>, commands: &mut Commands) {
    let (entity, seat) = match (seats.get(camera).ok(), seats.get(body).ok()) {
        (cameras_seat, Some(seat)) if cameras_seat != Some(seat) => (camera, *seat),
        (Some(seat), None) => (body, *seat),
        _ => return,
    };
    if let Ok(mut entity) = commands.get_entity(entity) {
        entity.try_insert(seat);
    }
}
