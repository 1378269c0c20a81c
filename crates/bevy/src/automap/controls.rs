//! Mouse, keyboard and gamepad.

use bevy::prelude::*;
use setpiece::automap::ViewInput;

use super::AutomapDisplay;
use crate::input::{Binding, Device, Devices, key_label};

/// Radians, shares of the camera's distance, doublings and metres: in a second of a key or a stick.
const TUMBLE: f32 = 2.0;
const PAN: f32 = 0.9;
const ZOOM: f32 = 1.6;
const RISE: f32 = 8.0;
/// The share of a second's worth that one pixel of the mouse is, and one notch of its wheel.
const PIXEL: f32 = 0.002;
const NOTCH: f32 = 0.15;

/// The map's controls. The help on screen follows them. The mouse and the sticks also pan and tumble.
#[derive(Resource, Debug, Clone, PartialEq, Eq, Reflect)]
#[reflect(Resource, Default)]
pub struct AutomapControls {
    /// Whether input is read at all. Turn it off while a menu is up.
    pub enabled: bool,
    /// Opens and closes the map.
    pub open: Binding,
    /// Up, left, down and right.
    pub pan: [KeyCode; 4],
    /// Up, left, down and right.
    pub tumble: [KeyCode; 4],
    /// Out and in.
    pub zoom: [Binding; 2],
    /// Down and up.
    pub height: [Binding; 2],
    /// Goes back to the player.
    pub recentre: Binding,
    /// Looks from the player's own eyes.
    pub first_person: Binding,
    /// The next palette.
    pub palette: Binding,
    /// The next mode.
    pub mode: Binding,
}

impl Default for AutomapControls {
    fn default() -> Self {
        use {GamepadButton::*, KeyCode as Key};
        let bind = |key, button| Binding { key, button };
        Self {
            enabled: true,
            open: bind(Key::Tab, Select),
            pan: [Key::KeyW, Key::KeyA, Key::KeyS, Key::KeyD],
            tumble: [Key::ArrowUp, Key::ArrowLeft, Key::ArrowDown, Key::ArrowRight],
            zoom: [bind(Key::KeyZ, LeftTrigger2), bind(Key::KeyX, RightTrigger2)],
            height: [bind(Key::KeyQ, LeftTrigger), bind(Key::KeyE, RightTrigger)],
            recentre: bind(Key::KeyC, South),
            first_person: bind(Key::KeyV, North),
            palette: bind(Key::KeyP, West),
            mode: bind(Key::KeyM, East),
        }
    }
}

/// What the player asked of the view this frame.
#[derive(Resource, Default)]
pub struct Steering(pub ViewInput);

pub fn read(
    devices: Devices,
    controls: Res<AutomapControls>,
    time: Res<Time<Real>>,
    mut display: ResMut<AutomapDisplay>,
    mut steering: ResMut<Steering>,
) {
    steering.0 = ViewInput::default();
    if !controls.enabled {
        return;
    }
    if devices.tapped(controls.open) {
        display.open = !display.open;
        // A player may have bound it to one of the map's own keys.
        return;
    }
    if !display.open {
        return;
    }
    if devices.tapped(controls.palette) {
        display.palette = display.palette.next();
    }
    if devices.tapped(controls.mode) {
        display.mode = display.mode.next();
    }
    let (seconds, flip) = (time.delta_secs(), Vec2::new(1.0, -1.0));
    steering.0 = ViewInput {
        tumble: TUMBLE
            * (devices.stick(controls.tumble, Gamepad::right_stick) * flip * seconds
                + devices.drag(MouseButton::Left) * PIXEL),
        pan: PAN
            * (devices.stick(controls.pan, Gamepad::left_stick) * seconds
                - devices.drag(MouseButton::Right) * PIXEL * flip * 0.6),
        zoom: ZOOM * (devices.axis(controls.zoom) * seconds + devices.wheel() * NOTCH),
        rise: RISE * devices.axis(controls.height) * seconds,
        recentre: devices.tapped(controls.recentre),
        toggle_first_person: devices.tapped(controls.first_person),
    };
}

impl AutomapControls {
    /// Each control's name, and what it does.
    pub(super) fn help(&self, device: Device) -> [(String, &'static str); 9] {
        let (name, by_gamepad) = (|binding: Binding| binding.label(device), device == Device::Gamepad);
        let pair = |bindings: [Binding; 2]| bindings.map(name).join(" ");
        let stick = |keys: [KeyCode; 4], stick: &str, mouse: &str| match keys {
            _ if by_gamepad => stick.to_owned(),
            [KeyCode::ArrowUp, ..] => format!("Arrows / {mouse}"),
            _ => format!("{} / {mouse}", keys.map(key_label).concat()),
        };
        [
            (stick(self.pan, "Left stick", "right drag"), "pan"),
            (stick(self.tumble, "Right stick", "drag"), "tumble"),
            (pair(self.zoom) + if by_gamepad { "" } else { " / wheel" }, "zoom"),
            (pair(self.height), "height"),
            (name(self.recentre), "re-centre"),
            (name(self.first_person), "first person"),
            (name(self.palette), "palette"),
            (name(self.mode), "mode"),
            (name(self.open), "close"),
        ]
    }
}
