//! Gives the devices to the seats.

use bevy::prelude::*;
use setpiece::attention::PressGate;

use super::Presses;
use crate::{
    pause::Pause,
    seat::{PerSeatMut, Seat, Seated},
};

/// How far a stick, and how many pixels the mouse, must move to be the device in use.
const STICK_NOTICED: f32 = 0.4;
const MOUSE_NOTICED: f32 = 4.0;

/// What a player touched last.
#[derive(Resource, Debug, Clone, Copy, Default, PartialEq, Eq, Reflect)]
#[reflect(Resource, Default)]
#[non_exhaustive]
pub enum Device {
    /// The keyboard, or the mouse.
    #[default]
    Keyboard,
    /// A gamepad.
    Gamepad,
}

impl Seated for Device {
    fn for_another_seat(&self) -> Self {
        Self::Gamepad
    }
}

/// Beside a [`Seat`], names its devices.
///
/// With none, the first seat has the keyboard and the mouse, and gamepads are handed out as they connect. A lone player
/// has them all. Where there are too few to go round, the first seat does without.
#[derive(Component, Debug, Clone, Copy, Default, PartialEq, Eq, Reflect)]
#[reflect(Component, Default)]
#[require(Seat)]
pub struct InputSource {
    /// Whether it reads the keyboard. Two seats may, with different bindings.
    pub keyboard: bool,
    /// Whether it reads the mouse.
    pub mouse: bool,
    /// The entity with its `Gamepad`.
    #[entities]
    pub gamepad: Option<Entity>,
}

/// A seat's devices in this frame, and who has its presses.
#[derive(Resource, Debug, Clone, Default)]
pub struct Assigned {
    pub keyboard: bool,
    pub mouse: bool,
    pub pads: Vec<Entity>,
    pub gate: PressGate,
}

impl Seated for Assigned {
    fn for_another_seat(&self) -> Self {
        default()
    }
}

pub fn assign(
    taken: Query<(&Seat, Option<&InputSource>)>,
    connected: Query<Entity, With<Gamepad>>,
    entities: Query<()>,
    pause: Res<Pause>,
    mut assigned: PerSeatMut<Assigned>,
    mut pads: Local<Vec<Entity>>,
) {
    // Bevy keeps the entity of a pad that is unplugged, so the others do not move up a seat.
    pads.retain(|&pad| entities.contains(pad));
    for pad in connected.iter().sort::<Entity>() {
        if !pads.contains(&pad) {
            pads.push(pad);
        }
    }
    let source_of = |seat: Seat| taken.iter().find_map(|(other, source)| source.filter(|_| *other == seat));
    let is_automatic = |seat: Seat| {
        let is_taken = seat == Seat::FIRST || taken.iter().any(|(other, _)| *other == seat);
        is_taken && source_of(seat).is_none()
    };
    let is_named = |pad: Entity| {
        taken.iter().any(|(_, source)| source.is_some_and(|source| source.gamepad == Some(pad)))
    };
    let mut free = pads.iter().copied().filter(|&pad| !is_named(pad));
    let automatic = assigned.seats().filter(|&seat| is_automatic(seat)).count();
    let are_enough = free.clone().count() >= automatic;

    for seat in assigned.seats() {
        let mut devices = assigned.get_mut(seat);
        devices.gate = PressGate::default();
        devices.gate.is_paused = pause.is_paused;
        devices.pads.clear();
        if let Some(source) = source_of(seat) {
            devices.keyboard = source.keyboard;
            devices.mouse = source.mouse;
            devices.pads.extend(source.gamepad);
            continue;
        }
        devices.keyboard = seat == Seat::FIRST;
        devices.mouse = seat == Seat::FIRST;
        if is_automatic(seat) && automatic == 1 {
            devices.pads.extend(free.by_ref());
        } else if is_automatic(seat) && (are_enough || seat != Seat::FIRST) {
            devices.pads.extend(free.next());
        }
    }
}

pub fn notice_device(presses: Presses, mut devices: PerSeatMut<Device>) {
    let is_handled = |pad: &&Gamepad| {
        pad.get_just_pressed().next().is_some()
            || pad.left_stick().length().max(pad.right_stick().length()) > STICK_NOTICED
    };
    for seat in devices.seats() {
        let input = presses.in_menu(seat);
        let is_typed = input.keys.is_some_and(|keys| keys.get_just_pressed().next().is_some());
        if input.pads.iter().any(is_handled) {
            devices.get_mut(seat).set_if_neq(Device::Gamepad);
        } else if is_typed || input.clicked() || input.motion().length() > MOUSE_NOTICED {
            devices.get_mut(seat).set_if_neq(Device::Keyboard);
        }
    }
}
