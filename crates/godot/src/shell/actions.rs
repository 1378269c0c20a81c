//! The `InputMap` actions that the nodes read. One that the project does not define is added with its usual keys.

use std::sync::atomic::{AtomicBool, Ordering};

use glam::Vec2;
use godot::{
    classes::{
        Input, InputEvent, InputEventJoypadButton, InputEventJoypadMotion, InputEventKey,
        InputEventMouseButton, InputMap,
    },
    global::{JoyAxis, JoyButton, Key, MouseButton},
    prelude::*,
};

use super::{convert::ToCore, words};

/// How far a stick is pushed before it counts.
const DEAD_ZONE: f32 = 0.2;

/// Whether the player last used a gamepad, so that hints name its buttons.
static USES_GAMEPAD: AtomicBool = AtomicBool::new(false);

#[derive(Clone, Copy)]
enum Pad {
    Button(JoyButton),
    /// With the sign of its direction.
    Axis(JoyAxis, f32),
}

#[derive(Clone, Copy)]
pub struct Action {
    name: &'static str,
    key: Key,
    pad: Pad,
}

/// Four actions that make a stick.
#[derive(Clone, Copy)]
pub struct Stick {
    up: Action,
    left: Action,
    down: Action,
    right: Action,
    /// The id of the words for the gamepad's stick.
    words: &'static str,
}

const fn button(name: &'static str, key: Key, button: JoyButton) -> Action {
    Action { name, key, pad: Pad::Button(button) }
}

const fn axis(name: &'static str, key: Key, axis: JoyAxis, sign: f32) -> Action {
    Action { name, key, pad: Pad::Axis(axis, sign) }
}

pub const MOVE: Stick = Stick {
    up: axis("setpiece_move_forward", Key::W, JoyAxis::LEFT_Y, -1.0),
    left: axis("setpiece_move_left", Key::A, JoyAxis::LEFT_X, -1.0),
    down: axis("setpiece_move_back", Key::S, JoyAxis::LEFT_Y, 1.0),
    right: axis("setpiece_move_right", Key::D, JoyAxis::LEFT_X, 1.0),
    words: "control-left-stick",
};
pub const LOOK: Stick = Stick {
    up: axis("setpiece_look_up", Key::UP, JoyAxis::RIGHT_Y, -1.0),
    left: axis("setpiece_look_left", Key::LEFT, JoyAxis::RIGHT_X, -1.0),
    down: axis("setpiece_look_down", Key::DOWN, JoyAxis::RIGHT_Y, 1.0),
    right: axis("setpiece_look_right", Key::RIGHT, JoyAxis::RIGHT_X, 1.0),
    words: "control-right-stick",
};
pub const JUMP: Action = button("setpiece_jump", Key::SPACE, JoyButton::A);
pub const RUN: Action = button("setpiece_run", Key::SHIFT, JoyButton::LEFT_STICK);
pub const CROUCH: Action = button("setpiece_crouch", Key::CTRL, JoyButton::RIGHT_STICK);
pub const INTERACT: Action = button("setpiece_interact", Key::E, JoyButton::X);
pub const BACK: Action = button("setpiece_back", Key::Q, JoyButton::B);
pub const SHRINK: Action = button("setpiece_shrink", Key::F, JoyButton::LEFT_SHOULDER);
pub const GROW: Action = button("setpiece_grow", Key::R, JoyButton::RIGHT_SHOULDER);
pub const MAP: Action = button("setpiece_map", Key::TAB, JoyButton::BACK);
pub const MAP_ZOOM_OUT: Action = axis("setpiece_map_zoom_out", Key::Z, JoyAxis::TRIGGER_LEFT, 1.0);
pub const MAP_ZOOM_IN: Action = axis("setpiece_map_zoom_in", Key::X, JoyAxis::TRIGGER_RIGHT, 1.0);
pub const MAP_DOWN: Action = button("setpiece_map_down", Key::Q, JoyButton::LEFT_SHOULDER);
pub const MAP_UP: Action = button("setpiece_map_up", Key::E, JoyButton::RIGHT_SHOULDER);
pub const MAP_RECENTRE: Action = button("setpiece_map_recentre", Key::C, JoyButton::A);
pub const MAP_FIRST_PERSON: Action = button("setpiece_map_first_person", Key::V, JoyButton::Y);
pub const MAP_PALETTE: Action = button("setpiece_map_palette", Key::P, JoyButton::X);
pub const MAP_MODE: Action = button("setpiece_map_mode", Key::M, JoyButton::B);

/// Adds each action that the project lacks.
pub fn define_missing() {
    let others = [
        JUMP,
        RUN,
        CROUCH,
        INTERACT,
        BACK,
        SHRINK,
        GROW,
        MAP,
        MAP_ZOOM_OUT,
        MAP_ZOOM_IN,
        MAP_DOWN,
        MAP_UP,
        MAP_RECENTRE,
        MAP_FIRST_PERSON,
        MAP_PALETTE,
        MAP_MODE,
    ];
    for action in MOVE.actions().into_iter().chain(LOOK.actions()).chain(others) {
        if !InputMap::singleton().has_action(action.name) {
            action.define();
        }
    }
}

/// Notes which device an event came from.
pub fn notice_device(event: &Gd<InputEvent>) {
    if event.is_pressed() {
        let is_gamepad = event.is_class("InputEventJoypadButton") || event.is_class("InputEventJoypadMotion");
        USES_GAMEPAD.store(is_gamepad, Ordering::Relaxed);
    }
}

pub fn uses_gamepad() -> bool {
    USES_GAMEPAD.load(Ordering::Relaxed)
}

/// Notches that an event turns the mouse's wheel away from the player.
pub fn wheel_of(event: &Gd<InputEvent>) -> f32 {
    let Ok(click) = event.clone().try_cast::<InputEventMouseButton>() else { return 0.0 };
    // A wheel that is not smooth reports a factor of zero.
    let notches = if click.get_factor() > 0.0 { click.get_factor() } else { 1.0 };
    match click.get_button_index() {
        MouseButton::WHEEL_UP if click.is_pressed() => notches,
        MouseButton::WHEEL_DOWN if click.is_pressed() => -notches,
        _ => 0.0,
    }
}

/// From -1 for the first action to 1 for the second.
pub fn axis_between(negative: Action, positive: Action) -> f32 {
    Input::singleton().get_axis(negative.name, positive.name)
}

impl Action {
    fn define(self) {
        /// The device number that stands for every gamepad.
        const ALL_DEVICES: i32 = -1;
        let mut map = InputMap::singleton();
        map.add_action_ex(self.name).deadzone(DEAD_ZONE).done();
        let mut key = InputEventKey::new_gd();
        key.set_physical_keycode(self.key);
        map.action_add_event(self.name, &key);
        let mut pad: Gd<InputEvent> = match self.pad {
            Pad::Button(index) => {
                let mut event = InputEventJoypadButton::new_gd();
                event.set_button_index(index);
                event.upcast()
            }
            Pad::Axis(axis, sign) => {
                let mut event = InputEventJoypadMotion::new_gd();
                event.set_axis(axis);
                event.set_axis_value(sign);
                event.upcast()
            }
        };
        pad.set_device(ALL_DEVICES);
        map.action_add_event(self.name, &pad);
    }

    pub fn is_held(self) -> bool {
        Input::singleton().is_action_pressed(self.name)
    }

    pub fn is_just_pressed(self) -> bool {
        Input::singleton().is_action_just_pressed(self.name)
    }

    pub fn is_pressed_by(self, event: &Gd<InputEvent>) -> bool {
        event.is_action_pressed(self.name)
    }

    /// What it is bound to on the device in use, as a hint shows it.
    pub fn label(self) -> String {
        let events = InputMap::singleton().action_get_events(self.name);
        let of_gamepad = events.iter_shared().find_map(gamepad_label);
        let of_keyboard = events.iter_shared().find_map(keyboard_label);
        let label = if uses_gamepad() { of_gamepad.or(of_keyboard) } else { of_keyboard.or(of_gamepad) };
        label.unwrap_or_default()
    }
}

impl Stick {
    fn actions(self) -> [Action; 4] {
        [self.up, self.left, self.down, self.right]
    }

    /// Right and up, of length 1 at most.
    pub fn read(self) -> Vec2 {
        Input::singleton().get_vector(self.left.name, self.right.name, self.down.name, self.up.name).to_core()
    }

    pub fn label(self) -> String {
        if uses_gamepad() {
            return words::say(self.words);
        }
        let keys = self.actions().map(Action::label);
        if keys == ["Up", "Left", "Down", "Right"] { words::say("control-arrows") } else { keys.concat() }
    }
}

fn keyboard_label(event: Gd<InputEvent>) -> Option<String> {
    if let Ok(click) = event.clone().try_cast::<InputEventMouseButton>() {
        return Some(match click.get_button_index() {
            MouseButton::LEFT => words::say("control-click"),
            MouseButton::RIGHT => words::say("control-right-click"),
            MouseButton::MIDDLE => words::say("control-middle-click"),
            other => words::say_with("control-mouse-button", &[("number", &other.ord().to_string())]),
        });
    }
    let key = event.try_cast::<InputEventKey>().ok()?;
    let mut code = key.get_keycode();
    if code == Key::NONE {
        code = key.get_physical_keycode();
        // The key in W's place says Z on a French keyboard. With no window there is no layout to ask.
        let display = godot::classes::DisplayServer::singleton();
        if display.get_name() != "headless" {
            code = display.keyboard_get_keycode_from_physical(code);
        }
    }
    Some(godot::classes::Os::singleton().get_keycode_string(code).to_string())
}

fn gamepad_label(event: Gd<InputEvent>) -> Option<String> {
    /// In the order of Godot's `JoyButton`.
    const BUTTONS: [&str; 15] = [
        "A", "B", "X", "Y", "Select", "Guide", "Start", "L3", "R3", "LB", "RB", "Up", "Down", "Left", "Right",
    ];
    if let Ok(press) = event.clone().try_cast::<InputEventJoypadButton>() {
        let index = press.get_button_index().ord();
        return Some(
            BUTTONS.get(index as usize).map_or_else(|| index.to_string(), |name| (*name).to_owned()),
        );
    }
    Some(match event.try_cast::<InputEventJoypadMotion>().ok()?.get_axis() {
        JoyAxis::TRIGGER_LEFT => "LT".to_owned(),
        JoyAxis::TRIGGER_RIGHT => "RT".to_owned(),
        _ => words::say("control-stick"),
    })
}
