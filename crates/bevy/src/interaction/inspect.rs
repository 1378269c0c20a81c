//! Picks a thing up, turns it, and shows its text.
//!
//! Only its drawing moves. To physics and to your systems it never leaves its place, so it shoves nothing.

use bevy::{math::Affine3A, prelude::*};
use setpiece::{
    interaction::{Held, Inspection, InspectionInput},
    world::Placement,
};

use super::{InspectConfig, Interactable, Interacted};
use crate::{
    config::Checker,
    input::{Controls, Presses},
    meshes::MeshWorld,
    seat::{PerSeat, UsedBy},
    surface_of,
    viewer::{Engages, Sightline},
};

/// Radians that it turns for a pixel of the mouse, and in a second of a key or a stick.
const TURN_PER_PIXEL: f32 = 0.006;
const TURN_SPEED: f32 = 2.8;

/// Something to pick up and look at.
#[derive(Component, Debug, Clone, Reflect)]
#[reflect(Component, Default)]
#[require(Interactable = Interactable::new("Look"))]
pub struct Inspectable {
    /// Its name.
    pub title: String,
    /// What there is to read.
    pub text: String,
    /// How it is held.
    pub config: InspectConfig,
    /// Lux that a lamp by the player's eye adds to it, so that it can be seen in a dark room.
    pub light: f32,
}

impl Default for Inspectable {
    fn default() -> Self {
        Self { title: String::new(), text: String::new(), config: default(), light: 1500.0 }
    }
}

/// On an [`Inspectable`] while it is held. Insert one to hand it to the player.
#[derive(Component, Debug, Clone, Default)]
pub struct Inspecting {
    core: Inspection,
    /// From where it lies to where it is drawn, and how it is held.
    pub(super) drawn: Option<(Affine3A, Held)>,
    /// What code has asked for since the last step.
    turn: Vec2,
    puts_back: bool,
}

impl Inspecting {
    /// Turns it by some radians, rightward and downward.
    pub fn turn(&mut self, by: Vec2) {
        self.turn += by;
    }

    /// Puts it back, as the player's key does.
    pub fn put_back(&mut self) {
        self.puts_back = true;
    }
}

/// What the player did with the thing that each names.
#[derive(Message, Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum InspectEvent {
    /// They picked it up.
    Began(Entity),
    /// They have inspected it, and it is back in its place.
    Inspected(Entity),
}

crate::events::entity_event!(InspectEvent: Began, Inspected);

/// The true places of what is drawn elsewhere.
#[derive(Resource, Default)]
pub struct Lifted(Vec<(Entity, GlobalTransform)>);

pub fn save(entity: EntityRef) -> Option<Option<Inspection>> {
    Some(entity.get::<Inspecting>().map(|inspecting| inspecting.core))
}

pub fn restore(mut entity: EntityWorldMut, core: Option<Inspection>) {
    match core {
        Some(core) => entity.insert(Inspecting { core, ..default() }),
        None => entity.remove::<(Inspecting, Engages)>(),
    };
}

pub fn begin(
    mut used: MessageReader<Interacted>,
    things: Query<Option<&UsedBy>, (With<Inspectable>, Without<Inspecting>)>,
    sightlines: PerSeat<Sightline>,
    mut events: MessageWriter<InspectEvent>,
    mut commands: Commands,
) {
    for &Interacted(entity) in used.read() {
        if let Ok(used_by) = things.get(entity)
            && let Some(player) = sightlines.get(UsedBy::seat(used_by)).player()
        {
            commands.entity(entity).try_insert((Inspecting::default(), Engages(player)));
            events.write(InspectEvent::Began(entity));
        }
    }
}

#[derive(bevy::ecs::query::QueryData)]
#[query_data(mutable)]
pub struct HeldThing {
    entity: Entity,
    inspectable: &'static Inspectable,
    place: &'static GlobalTransform,
    inspecting: &'static mut Inspecting,
    used_by: Option<&'static UsedBy>,
    is_engaging: Has<Engages>,
}

#[derive(bevy::ecs::system::SystemParam)]
pub struct Holders<'w, 's> {
    sightlines: PerSeat<'w, Sightline>,
    presses: Presses<'w, 's>,
    controls: PerSeat<'w, Controls>,
}

pub fn step(
    mut things: Query<HeldThing>,
    mut holders: Holders,
    world: MeshWorld,
    time: Res<Time>,
    mut checker: Checker,
    mut events: MessageWriter<InspectEvent>,
    mut commands: Commands,
) {
    for HeldThingItem { entity, inspectable, place, mut inspecting, used_by, is_engaging } in &mut things {
        let seat = UsedBy::seat(used_by);
        let sightline = holders.sightlines.get(seat);
        let Some(player) = sightline.player() else { continue };
        if !is_engaging {
            commands.entity(entity).try_insert(Engages(player));
        }
        let controls = holders.controls.get(seat);
        let devices = holders.presses.of(seat);
        let sticks = devices.stick(controls.walk, Gamepad::left_stick)
            + devices.stick(controls.look, Gamepad::right_stick);
        let turn = std::mem::take(&mut inspecting.turn)
            + devices.motion() * TURN_PER_PIXEL
            + sticks * Vec2::new(1.0, -1.0) * TURN_SPEED * time.delta_secs();
        let puts_back = std::mem::take(&mut inspecting.puts_back)
            || holders.presses.take_for(seat, controls.interact)
            || holders.presses.take_for(seat, controls.back);

        let (centre, half) = world.bounds(entity).unwrap_or((Vec3::ZERO, Vec3::splat(0.1)));
        let home = Placement { position: place.transform_point(centre), rotation: place.rotation() };
        let radius = (half * place.scale()).length();
        let input =
            InspectionInput { id: surface_of(entity), home, radius, view: sightline.view, turn, puts_back };
        let config = checker.valid(entity, &inspectable.config);
        let Some(held) = inspecting.core.step(&config, &input, time.delta_secs(), &world) else {
            commands.entity(entity).try_remove::<(Inspecting, Engages)>();
            events.write(InspectEvent::Inspected(entity));
            continue;
        };
        let Placement { position, rotation } = held.placement;
        let in_hand = Affine3A::from_scale_rotation_translation(Vec3::splat(held.scale), rotation, position);
        let at_home = Affine3A::from_rotation_translation(home.rotation, home.position);
        inspecting.drawn = Some((in_hand * at_home.inverse(), held));
    }
}

pub fn lift(
    things: Query<(Entity, &Inspecting)>,
    children: Query<&Children>,
    mut places: Query<&mut GlobalTransform>,
    mut lifted: ResMut<Lifted>,
) {
    for (entity, inspecting) in &things {
        let Some((moved, _)) = inspecting.drawn else { continue };
        for member in [entity].into_iter().chain(children.iter_descendants(entity)) {
            if let Ok(mut place) = places.get_mut(member) {
                lifted.0.push((member, *place));
                *place = (moved * place.affine()).into();
            }
        }
    }
}

pub fn lower(mut lifted: ResMut<Lifted>, mut places: Query<&mut GlobalTransform>) {
    for (entity, true_place) in lifted.0.drain(..) {
        if let Ok(mut place) = places.get_mut(entity) {
            *place = true_place;
        }
    }
}
