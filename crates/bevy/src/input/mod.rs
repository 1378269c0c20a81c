//! Mouse, keyboard and gamepad, any of which may be missing; and whose they are.
//!
//! Each [seat](crate::seat) has its devices and its [`Controls`]. Mechanics read them through [`Presses`], which gives
//! nothing in a pause or while the player's map is open.

mod devices;
mod labels;
mod seating;

use bevy::{input::keyboard::NativeKeyCode, prelude::*};

pub use self::{
    devices::{Devices, PlayerInput, Presses},
    labels::{KeyLabels, Layout},
    seating::{Device, InputSource},
};
use crate::{
    schedule::{AddInTurn, SetpieceSystems, Turn},
    seat::{InitPerSeat, Seated},
};

/// A key, a mouse button and a gamepad's button that do the same.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Reflect)]
pub struct Binding {
    /// The key.
    pub key: KeyCode,
    /// The gamepad's button.
    pub button: GamepadButton,
    /// The mouse's button.
    pub mouse: Option<MouseButton>,
}

impl Binding {
    /// Stands for no key.
    const NO_KEY: KeyCode = KeyCode::Unidentified(NativeKeyCode::Unidentified);

    /// A key, and a gamepad's button.
    pub const fn new(key: KeyCode, button: GamepadButton) -> Self {
        Self { key, button, mouse: None }
    }

    /// A mouse button in place of the key.
    pub const fn mouse(mouse: MouseButton, button: GamepadButton) -> Self {
        Self { key: Self::NO_KEY, button, mouse: Some(mouse) }
    }

    /// The same, with a mouse button as well as its key.
    pub const fn or_mouse(self, mouse: MouseButton) -> Self {
        Self { mouse: Some(mouse), ..self }
    }

    /// What is printed on it: on a US keyboard, or an Xbox pad. [`Looks::label`](crate::theme::Looks::label) knows the
    /// player's own keyboard and language.
    pub fn label(&self, device: Device) -> String {
        KeyLabels::default().of(*self, device, &default())
    }
}

/// The bindings that every mechanic shares. Prompts follow any change.
#[derive(Resource, Debug, Clone, PartialEq, Reflect)]
#[reflect(Resource, Default)]
pub struct Controls {
    /// Uses what has the focus, goes on with a dialogue, and puts a thing back.
    pub interact: Binding,
    /// Leaves a puzzle or a conversation, and skips a cutscene.
    pub back: Binding,
    /// Pick out the choice before, and the next.
    pub choose: [Binding; 2],
    /// Forward, left, back and right. They also turn what is inspected, point in a puzzle, and pan the map.
    /// A character's `PlayerControls` sets this and the next two; set them yourself if you have a controller of your own.
    pub walk: [KeyCode; 4],
    /// Up, left, down and right. They also turn what is inspected, a puzzle and the map.
    pub look: [KeyCode; 4],
    /// It also picks in a puzzle.
    pub jump: Binding,
}

impl Default for Controls {
    fn default() -> Self {
        use KeyCode::*;
        Self {
            interact: Binding::new(KeyE, GamepadButton::West),
            back: Binding::new(KeyQ, GamepadButton::East),
            choose: [
                Binding::new(KeyZ, GamepadButton::DPadLeft),
                Binding::new(KeyX, GamepadButton::DPadRight),
            ],
            walk: [KeyW, KeyA, KeyS, KeyD],
            look: [ArrowUp, ArrowLeft, ArrowDown, ArrowRight],
            jump: Binding::new(Space, GamepadButton::South),
        }
    }
}

impl Seated for Controls {
    fn for_another_seat(&self) -> Self {
        self.clone()
    }
}

pub(crate) fn plugin(app: &mut App) {
    app.init_per_seat::<Controls>()
        .init_per_seat::<Device>()
        .init_per_seat::<seating::Assigned>()
        .init_resource::<KeyLabels>()
        .add_message::<bevy::input::keyboard::KeyboardInput>()
        .add_in_turn(
            SetpieceSystems::Prepare,
            Turn::Input,
            (seating::assign, seating::notice_device, labels::learn),
        );
}
